"""The one search: a single mirror-descent step from the policy.

Each option is played on the same guessed worlds, by the policy in every seat, until the critic takes over.
The policy's odds are then tilted towards the options that did better, as far as the evidence warrants.
Without a network the odds start even, and casual or random players finish the deal.
"""

import json
import math
import time
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddhand.bots.beliefs import WORK, Beliefs, is_slow_to_mix, new_beliefs
from oddhand.bots.inputs import MOVE, option_of, structure_of
from oddhand.bots.network import CHANCE, POINTS, Scale, aligned, policy_at, sharpen
from oddhand.bots.rollouts import LONGEST_ROLLOUT, evaluate, roll_out
from oddhand.bots.weights import Network, model_for, network_for, scale_of
from oddhand.core.game import Game
from oddhand.core.history import Memory
from oddhand.core.places import SPECTATOR
from oddhand.core.rng import derive
from oddhand.core.spec import GameSpec
from oddhand.core.state import CardGame
from oddhand.core.view import View
from oddhand.games import Setting
from oddhand.jit import compiled, generators, unpack, why_not_compiled
from oddhand.jit.compiling import run_plain
from oddhand.kernels.sampling import WORLD, draw_worlds, new_chain

Numbers = NDArray[np.float64]

Z_95 = 1.96
# What a unit of points is worth beside a win. It decides only where the chances hardly differ.
POINTS_SHARE, _MOST_UNITS = 0.01, 1.5
# Kinds of rollout: ended by the critic, played out by the network, or played out by quicker players.
SHORT, LONG, QUICK = range(3)
_NO_WEIGHTS = aligned([])
_PLAIN_SLOWDOWN, _ROUGH_WORLDS = 100, 8
_LEVEL_SAMPLES = 500, 2000  # The fewest and the most.
_FIRST_SAMPLES, _FEWEST_SAMPLES, _GROWTH = 16, 4, 0.6
# The lead that makes an option e times as likely: this share of the spread of outcomes, and more for noise.
_TEMPERATURE, _NOISE_TEMPERATURE = 0.02, 2.0
# How much the policy's odds still count under rules that it did not learn.
_TRUST_UNDER_NEW_RULES = 0.2
# An option drops out when this many standard errors would not bring it back into play.
_DOUBT = 2.0
# Where successive worlds are much alike, this many count as one. Hands in Mixture take about six to change.
_WORLDS_ALIKE = 5


class Budget(NamedTuple):
    work: float  # In runs of the network, so that a seed repeats on any machine.
    rounds: int  # How many turns each rival gets before the critic takes over.
    least_odds: float  # Options with less than this share of the favourite's odds are not searched.
    # Where only the best move is played, the share of `_TEMPERATURE` that holds the search to the policy.
    caution: float = 1
    # Where play is mixed, the temperature is higher by this much of a win. A small gain rests on rivals
    # playing just like the network, and against any others it can be a large loss.
    wariness: float = 0


BUDGETS = {
    "strong": Budget(18_000, 4, 0.0001, wariness=0.004),
    "expert": Budget(150_000, 6, 0.00001, caution=0.25, wariness=0.0025),
    "hint": Budget(50_000, 4, 0),
    "review": Budget(800, 2, 0),
}


@dataclass(frozen=True)
class Estimate:
    move: int
    probability: float  # In the improved policy.
    chance: float
    margin: float  # Half the width of its 95% interval.
    # How far it is behind the best, in worth (its chance, and a little for points) and in points alone.
    gap: float = 0
    gap_margin: float = 0
    points_gap: float = 0


@lru_cache(maxsize=256)
def _rollout_for(network: Network | None, spec: GameSpec, rules: str) -> int:
    if network is None:
        return QUICK
    # The length of a game does not count as a new rule, as it changes nothing within a deal.
    setting = Setting(spec, spec.default_players, spec.options.read(json.loads(rules)))
    if set(network.untrained_rules(setting)) <= set(spec.one_deal):
        return SHORT
    # Rules of thumb follow new rules, and are far quicker, but they cannot stand in for mixed play.
    return QUICK if spec.part("casual") and not structure_of(spec).needs_mixing else LONG


def _variance(samples: Numbers) -> float:
    """Several times quicker than numpy's for a few samples."""
    return max(float(samples @ samples - samples.sum() ** 2 / len(samples)), 0) / (len(samples) - 1)


class Search:
    """For the seat on turn, from what it knows. Nothing is compiled until a rollout is needed."""

    def __init__(
        self,
        setting: Setting,
        known: CardGame,
        memory: Memory,
        key: int,
        sees_all: bool = False,
        reads_styles: bool = False,
    ) -> None:
        self.known, self.seat = known, known.to_move
        self._setting, self._memory, self._key, self._sees_all = setting, memory, key, sees_all
        network = network_for(setting)
        self.model = network.model(setting) if network else model_for(setting, {}, _NO_WEIGHTS)
        self.has_network = network is not None
        self._reward = network.about.reward if network else "win"
        self.rollout = _rollout_for(network, setting.spec, json.dumps(setting.options.to_dict()))
        self._style_moves = structure_of(setting.spec).style_moves * (reads_styles and self.rollout == SHORT)
        self._rngs, self._samples = generators(0), 0
        self._usual_points: Any = None  # By seat, in the first sample. Points are counted from these.
        self.spread = 0.0  # Of the outcomes in the latest race.

    @staticmethod
    def from_view(view: View, key: int, reads_styles: bool = False) -> "Search":
        """Unless it `reads_styles`, every rival is taken to play like the network."""
        setting = Setting(view.spec, view.players, view.options)
        return Search(setting, view.known, view.memories_from(-1)[0], key, reads_styles=reads_styles)

    @staticmethod
    def from_above(game: Game, key: int) -> "Search":
        """For one who has seen all that any seat has."""
        setting, memory = Setting(game.spec, game.players, game.options), game.state.history.joint_memory()
        return Search(setting, game.state.copy(), memory, key, sees_all=True)

    @property
    def is_mixed(self) -> bool:
        """Without a network there is no mix to keep."""
        return self.model.needs_mixing and self.has_network

    @property
    def slowdown(self) -> int:
        """As plain Python, this many times less work is done."""
        return _PLAIN_SLOWDOWN if why_not_compiled(roll_out, self._setting.spec.state) else 1

    @cached_property
    def scale(self) -> Scale:
        return scale_of(self._setting, self._reward)

    @cached_property
    def prior(self) -> dict[int, float]:
        count = policy_at(self.known, self.model)
        self._options = self.model.encoder.options[:count].copy()
        return dict(
            zip(self._options[:, MOVE].tolist(), self.model.probabilities[:count].tolist(), strict=True)
        )

    def same_as(self, move: int) -> int:
        """The option that is no different from the move, or else the move."""
        count = len(self.prior)
        option = option_of(self.known, self.model.encoder._replace(options=self._options), count, move)
        return (
            move if option < 0 or move in range(*self.known.amounts()) else int(self._options[option, MOVE])
        )

    @cached_property
    def beliefs(self) -> Beliefs:
        moves_read = structure_of(self._setting.spec).moves_read * (
            self.rollout != QUICK and not self._sees_all
        )
        seat = SPECTATOR if self._sees_all else self.seat
        return new_beliefs(self.known, self._memory, seat, moves_read, not self._sees_all, self._style_moves)

    @property
    def work(self) -> float:
        return float(self.beliefs.counts[WORK])

    def sample(self, moves: list[int], samples: int, rounds: int) -> Numbers:
        """Fresh outcomes, by sample, move and seat."""
        outcomes, players = np.empty((samples, len(moves), self.known.players, 2)), self.known.players
        key = derive(self._key, self._samples)
        self._samples += samples
        kernel, codes = compiled(roll_out, self._setting.spec.state), np.array(moves, np.int64)
        rival_moves = rounds * (players - 1) if self.rollout == SHORT else LONGEST_ROLLOUT
        model = self.model._replace(weights=_NO_WEIGHTS) if self.rollout == QUICK else self.model
        if not kernel(self.beliefs, model, codes, rival_moves, self.scale, key, self._rngs, outcomes):
            # No world was found that fits all that the seat has seen, so nothing is learnt.
            outcomes[:] = 1 / players, 0
            self.beliefs.counts[WORK] = math.inf
        if self._usual_points is None and moves:
            self._usual_points = outcomes[..., POINTS].mean((0, 1))
        if moves:
            outcomes[..., POINTS] -= self._usual_points
        if self._reward == "win":
            outcomes[..., POINTS] -= outcomes[..., POINTS].mean(-1, keepdims=True)
        return outcomes

    def worlds(self, count: int) -> list[Any]:
        worlds = []
        for _ in range(max(count // self.slowdown, min(count, _ROUGH_WORLDS))):
            self.sample([], 1, 0)
            worlds.append(unpack(self._setting.spec.state, self.beliefs.chain.states[WORLD]))
        return worlds if math.isfinite(self.work) else []

    def levelled(self, estimates: list[Estimate], work: float) -> list[Estimate]:
        """The same differences in chance, from a level found by playing the best move to the deal's end.

        The critic is a better judge of differences than of the level. Too little work changes nothing.
        """
        best, before = estimates[0], self.work
        if self.rollout != SHORT or not math.isfinite(before):
            return estimates
        self.sample([best.move], _FEWEST_SAMPLES, LONGEST_ROLLOUT)
        samples = min(int(work / self.slowdown * _FEWEST_SAMPLES / (self.work - before)), _LEVEL_SAMPLES[1])
        if samples < _LEVEL_SAMPLES[0]:
            return estimates
        chances = self.sample([best.move], samples, LONGEST_ROLLOUT)[:, 0, self.seat, CHANCE]
        shift, margin = float(chances.mean()) - best.chance, Z_95 * self.error(chances)
        return [
            replace(
                each, chance=min(max(each.chance + shift, 0), 1), margin=math.hypot(margin, each.gap_margin)
            )
            for each in estimates
        ]

    def rough_chance(self) -> float:
        """The critic's view of a few worlds that fit the cards seen. It runs as plain Python."""
        if not self.has_network:
            return 1 / self.known.players
        chain = new_chain(self.known, self._memory, self.seat)
        worlds = chain.states[:1].repeat(_ROUGH_WORLDS)
        if not run_plain(draw_worlds, chain, worlds, generators(self._key)):
            return 1 / self.known.players
        outcomes = np.empty((len(worlds), self.known.players, 2))
        for world, outcome in zip(worlds, outcomes, strict=True):
            evaluate(unpack(self._setting.spec.state, world), self.model, self.scale, outcome)
        return float(outcomes[:, self.seat, CHANCE].mean())

    def worth(self, outcomes: Numbers) -> Numbers:
        """When playing to win, no number of points makes up for much of a chance."""
        worths: Numbers = outcomes[..., POINTS]
        if self._reward == "win":
            worths = outcomes[..., CHANCE] + POINTS_SHARE * _MOST_UNITS * np.tanh(worths / _MOST_UNITS)
        return worths

    def error(self, samples: Numbers) -> float:
        """The standard error of their mean."""
        alike = _WORLDS_ALIKE if is_slow_to_mix(self.beliefs.counts) else 1
        return math.sqrt(_variance(samples) * min(1, alike / len(samples)))

    def policy(self, budget: Budget, seconds: float | None = None) -> dict[int, float]:
        """The odds to play with. With no work allowed they are the network's alone."""
        odds = self._shortlist(budget)
        if len(odds) > 1 and budget.work > 0:
            # More are needed before any move drops out where a rollout is only won or lost, and where
            # successive guesses at a rival's cards are much alike.
            least = _FIRST_SAMPLES * (8 if self.beliefs.is_weighted else 2 * (self.rollout == QUICK))
            odds = {
                estimate.move: estimate.probability for estimate in self.race(odds, budget, seconds, least)
            }
        probabilities = np.array(list(odds.values()))
        sharpen(probabilities, len(odds), self.is_mixed)
        return {move: chance for move, chance in zip(odds, probabilities.tolist(), strict=True) if chance}

    def _shortlist(self, budget: Budget) -> dict[int, float]:
        least = budget.least_odds * max(self.prior.values()) * (self.rollout == SHORT)
        return {move: odds for move, odds in self.prior.items() if odds >= least}

    def race(
        self, odds: dict[int, float], budget: Budget, seconds: float | None = None, least_samples: int = 0
    ) -> list[Estimate]:
        """The moves, best first. Those that fall clearly behind stop being sampled."""
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        allowed = budget.work / self.slowdown
        running, start = list(odds), self.work
        outcomes = {move: np.empty((0, 2)) for move in odds}
        samples = max(_FEWEST_SAMPLES, int(min(_FIRST_SAMPLES, allowed / 20 / len(odds))))
        while samples >= _FEWEST_SAMPLES:
            before, started = self.work, time.monotonic()
            fresh = self.sample(running, samples, budget.rounds)[:, :, self.seat]
            for place, move in enumerate(running):
                outcomes[move] = np.concatenate([outcomes[move], fresh[:, place]])
            logits, hopeful = self._compare(odds, outcomes, running, budget)
            count, was_running = len(outcomes[running[0]]), len(running)
            if count >= max(least_samples, _FIRST_SAMPLES):
                running = hopeful
            if (len(running) == 1 and count >= least_samples) or not math.isfinite(self.work):
                break
            scale, now = samples * was_running / len(running), time.monotonic()
            affordable = scale * (allowed + start - self.work) / (self.work - before)
            in_time = scale * (deadline - now) / (now - started + 1e-6)
            samples = int(max(0, min(max(count * _GROWTH, _FIRST_SAMPLES), affordable, in_time)))
        return self._estimates(logits, outcomes)

    def _compare(
        self, odds: dict[int, float], outcomes: dict[int, Numbers], running: list[int], budget: Budget
    ) -> tuple[dict[int, float], list[int]]:
        """Each move's logit in the improved policy, and those that may yet win.

        A move is measured against the leader on the samples that they share.
        """
        wariness = budget.wariness * (self.is_mixed and self.rollout == SHORT and self._reward == "win")
        # A wary bot does not give up a slim chance for points, as it may be far better than it seems.
        worths = {move: each[:, CHANCE] if wariness else self.worth(each) for move, each in outcomes.items()}
        spread = self.spread = math.sqrt(max(_variance(worths[move]) for move in running)) + 1e-9
        trust = 1 if self.rollout == SHORT else _TRUST_UNDER_NEW_RULES
        logs = {move: trust * math.log(max(odds[move], 1e-4)) for move in odds}
        coolest = wariness + _TEMPERATURE * spread * (1 if self.model.needs_mixing else budget.caution)
        leader = max(running, key=lambda move: worths[move].mean() + coolest * logs[move])
        rows = {}
        for move, worth in worths.items():
            behind = worths[leader][: len(worth)] - worth
            # Moves that have not yet differed may still do so rarely: allow for one sample in which they do.
            error = math.hypot(self.error(behind), spread / len(worth)) * (move != leader)
            temperature = coolest + _NOISE_TEMPERATURE * error**2 / spread
            gap = float(behind.mean())
            rows[move] = gap, error, temperature, logs[move] - logs[leader] - gap / temperature
        # Where play is mixed, a move matters until it is too rare to be played.
        slack = 3.0 if self.is_mixed else -0.3
        hopeful = [
            move
            for move in running
            if move == leader or rows[move][3] + _DOUBT * rows[move][1] / rows[move][2] > -slack
        ]
        # A move that dropped out early cannot come back by the luck of its few samples.
        logits = {
            move: row[3] if move in running else min(row[3], -slack - 0.5) for move, row in rows.items()
        }
        return logits, hopeful

    def _estimates(self, logits: dict[int, float], outcomes: dict[int, Numbers]) -> list[Estimate]:
        worths = {move: self.worth(outcome) for move, outcome in outcomes.items()}
        best = max(logits, key=logits.__getitem__)
        total = sum(math.exp(logit - logits[best]) for logit in logits.values())
        estimates, top = [], outcomes[best]
        for move in sorted(logits, key=lambda move: -logits[move]):
            behind = top[: len(outcomes[move])] - outcomes[move]
            worth_behind = worths[best][: len(behind)] - worths[move]
            estimates.append(
                Estimate(
                    move,
                    math.exp(logits[move] - logits[best]) / total,
                    min(max(float(top[:, CHANCE].mean() - behind[:, CHANCE].mean()), 0), 1),
                    Z_95 * math.hypot(self.error(top[:, CHANCE]), self.error(behind[:, CHANCE])),
                    float(worth_behind.mean()),
                    Z_95 * self.error(worth_behind),
                    float(behind[:, POINTS].mean()) * abs(self.scale.unit),
                )
            )
        return estimates

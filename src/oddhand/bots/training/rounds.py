"""A training run: play, learn from the steps, and repeat."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np

from oddhand import bots
from oddhand.bots.inputs import MOVE, Floats, Varied, list_options
from oddhand.bots.network import POINTS, Model, aligned, weight_count
from oddhand.bots.training import ppo, selfplay
from oddhand.bots.training.selfplay import DEAL_ENDED, GAME_ENDED, PLAY_WENT_ON, SELF, Steps
from oddhand.bots.weights import About, Network, model_for, points_unit
from oddhand.core.errors import OddhandError, RuleError
from oddhand.core.game import Game, shuffler_for
from oddhand.core.rng import derive, key_of
from oddhand.games import Setting
from oddhand.jit import compiled, generators, pack
from oddhand.kernels.playout import CASUAL

_MINIBATCH = 512
# A round plays at this many tables, and this many steps at each.
_TABLES, _STEPS = 4, 4096
ROUND = _TABLES * _STEPS
_RATE = 2.5e-3
# These two fade from the first value to the second. Points lead the way while wins are hard to explain.
_ENTROPY_BONUS, _POINTS_SHARE = (0.1, 0.02), (0.5, 0.03)
# The lambdas of the policy's advantages and of the critic's targets.
_DECAY, _CRITIC_DECAY = 0.75, 0.85
_WARM_RATE, _WARM_START = 0.5, 0.6
_VARIED_SHARE = 0.6
# A deal between Python bots takes about as long as this many compiled moves.
_SLOW_DEAL = 10_000


@dataclass(frozen=True)
class Plan:
    """What to learn. Each table is drawn from `players`, and may take other values of the `varied` rules."""

    setting: Setting
    players: Sequence[int]
    varied: Varied = field(default_factory=dict)
    reward: str = "win"
    seed: int = 0
    sparring: float = 0  # The share of tables at which the rivals are casual bots.
    start: Network | None = None
    # For a best response, who has the other seats: a quick level or FROZEN, unless a bot in Python is given.
    rivals: int = SELF
    frozen: Network | None = None
    python_rival: Any = None
    damping: float = 1  # Divides the step size.


@dataclass
class _Table:
    setting: Setting
    model: Model
    frozen: Model
    unit: float


class Run:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.rounds, self.entropy = plan, 0, 0.0
        self._key = key_of(plan.seed)
        self._inputs_vary = plan.start.about.varied if plan.start else plan.varied
        self.shape = model_for(plan.setting, self._inputs_vary, aligned([])).shape
        self._weights = aligned(plan.start.weights if plan.start else np.zeros(weight_count(self.shape)))
        self._tables: dict[str, _Table] = {}
        self._most_options = 2
        rng = np.random.default_rng(self._key)
        steps, count = self._play(self._table(plan.setting.players, {}), plan.rivals, self._key)
        inputs, rows = (
            steps.inputs[:count].reshape(-1, steps.inputs.shape[-1]),
            steps.rows[: steps.first_options[count]],
        )
        self.learner = jax.device_put(
            ppo.start(self.shape, inputs, rows, plan.start.weights if plan.start else None, rng)
        )

    @property
    def network(self) -> Network:
        plan = self.plan
        about = About(
            game=plan.setting.spec.name,
            players=sorted(set(plan.players)),
            rules=plan.setting.options.to_dict(),
            varied={key: list(values) for key, values in self._inputs_vary.items()},
            reward=plan.reward,
            shape=self.shape,
            steps=self.rounds * ROUND + (plan.start.about.steps if plan.start else 0),
        )
        return Network(about, aligned(self.learner.weights))

    def advance(self, progress: float) -> None:
        """One round. The step size, the entropy bonus and the share of points fade as `progress` nears 1."""
        self.rounds += 1
        rng = np.random.default_rng([self._key, self.rounds])
        self._weights[:] = self.learner.weights
        # A network that is already trained goes on from part of the way along.
        pace, stage = (
            (_WARM_RATE, _WARM_START + (1 - _WARM_START) * progress) if self.plan.start else (1, progress)
        )
        batches = []
        for _ in range(_TABLES):
            table = self._draw_table(rng)
            rivals = CASUAL if rng.random() < self.plan.sparring else self.plan.rivals
            steps, count = self._play(table, rivals, int(rng.integers(1 << 62)))
            batches.append(self._minibatches(table, steps, count, _fade(_POINTS_SHARE, stage), rng))
        rate = _RATE / self.plan.damping * pace * min(1, self.rounds / 10) * (1.01 - progress)
        # A best response has no need to stay mixed.
        bonus = _fade(_ENTROPY_BONUS, stage) * (1 if self.plan.rivals == SELF else 1 - progress)
        entropies = []
        for turn in zip(*batches, strict=True):
            for batch in turn:
                self.learner, entropy = ppo.improve(self.learner, self.shape, batch, rate, bonus)
                entropies.append(entropy)
        self.entropy = float(np.mean(entropies))

    def test(self, moves: int, deals: int, key: int) -> Floats:
        """By deal, the network's share of the wins and its gain.

        The rivals are casual, unless they are fixed.
        """
        table, plan = self._table(self.plan.setting.players, {}), self.plan
        if plan.python_rival:
            return play_bots(
                table.setting, self.network, plan.python_rival, min(deals, 2 + moves // _SLOW_DEAL), key
            )
        self._weights[:] = self.learner.weights
        results, rivals = np.zeros((deals, 2), np.float32), CASUAL if plan.rivals == SELF else plan.rivals
        play, states = (
            compiled(selfplay.play_matches, table.setting.spec.state),
            pack(table.setting.start(), 2),
        )
        return results[
            : play(states, (table.model, table.frozen), rivals, key, generators(0, 0), results, moves)
        ]

    def saved(self) -> dict[str, Any]:
        """All that `restore` needs to go on exactly as this run would."""
        arrays = [np.array([self.rounds, self._most_options]), *jax.tree.leaves(self.learner)]
        return {str(index): np.asarray(array) for index, array in enumerate(arrays)}

    def restore(self, saved: dict[str, Any]) -> None:
        counts, *leaves = (saved[str(index)] for index in range(len(saved)))
        self.rounds, self._most_options = counts.tolist()
        self.learner = jax.device_put(jax.tree.unflatten(jax.tree.structure(self.learner), leaves))

    def _draw_table(self, rng: np.random.Generator) -> _Table:
        players = int(rng.choice(self.plan.players))
        varied = self.plan.varied if rng.random() < _VARIED_SHARE else {}
        # The first rule is always drawn, and about one of the others.
        changes = {
            key: values[int(rng.integers(len(values)))]
            for place, (key, values) in enumerate(varied.items())
            if place == 0 or rng.random() < 1 / len(varied)
        }
        try:
            return self._table(players, changes)
        except RuleError:
            return self._table(players, {})

    def _table(self, players: int, changes: dict[str, Any]) -> _Table:
        spec, rules = self.plan.setting.spec, self.plan.setting.options.to_dict() | changes
        name = json.dumps([players, rules])
        if name not in self._tables:
            setting = Setting(spec, players, spec.options.read(rules))
            model = model_for(setting, self._inputs_vary, self._weights)
            if model.shape != self.shape:
                raise OddhandError(
                    f"One network cannot learn {spec.name} at all these tables: its observations differ."
                )
            frozen = self.plan.frozen.model(setting) if self.plan.frozen else model
            self._tables[name] = _Table(setting, model, frozen, points_unit(setting))
        return self._tables[name]

    def _play(self, table: _Table, rivals: int, key: int) -> tuple[Steps, int]:
        setting = table.setting
        steps = selfplay.blank_steps(table.model, _STEPS, running_share=float(self.plan.reward == "win"))
        if self.plan.python_rival:
            return steps, _play_in_python(table, self.plan.python_rival, steps, key)
        states = pack(setting.start(), 2)
        play = compiled(selfplay.play, setting.spec.state)
        return steps, play(states, (table.model, table.frozen), rivals, steps, key, generators(0, 0))

    def _minibatches(
        self, table: _Table, steps: Steps, count: int, points_share: float, rng: np.random.Generator
    ) -> list[ppo.Minibatch]:
        points = steps.outcomes[..., POINTS]
        points /= table.unit
        if self.plan.reward == "win":
            points -= points.mean(-1, keepdims=True)
        returns, targets = (self._returns(table, steps, count, decay) for decay in (_DECAY, _CRITIC_DECAY))
        counts = np.diff(steps.first_options[:count])
        choices = np.flatnonzero(counts)
        surprise = (returns - steps.values)[choices, steps.seats[choices]]
        advantages = np.zeros(count, np.float32)
        advantages[choices] = surprise @ np.array((1, points_share) if self.plan.reward == "win" else (0, 1))
        advantages = (advantages - advantages[choices].mean()) / (advantages[choices].std() + 1e-8)

        self._most_options = max(self._most_options, int(counts.max()))
        places, batches = np.arange(self._most_options), []
        judged = rng.permutation(count - 1)
        per_batch = _MINIBATCH // max(2, table.setting.players // 2)
        for index, rows in enumerate(np.resize(rng.permutation(choices), (_STEPS // _MINIBATCH, _MINIBATCH))):
            is_option = places < counts[rows, None]
            options = steps.first_options[rows, None] + places * is_option
            others = judged.take(np.arange(per_batch) + index * per_batch, mode="wrap")
            batches.append(
                ppo.Minibatch(
                    steps.inputs[rows, steps.seats[rows]],
                    np.where(is_option, steps.kinds[options], -1),
                    steps.rows.take(options, axis=0),
                    steps.chosen[rows].astype(np.int32),
                    steps.log_probabilities[rows],
                    advantages[rows],
                    steps.inputs[others],
                    steps.outsiders[others],
                    targets[others],
                )
            )
        return batches

    def _returns(self, table: _Table, steps: Steps, count: int, decay: float) -> Floats:
        returns = np.zeros_like(steps.values)
        compiled(selfplay.write_returns, table.setting.spec.state)(steps, count, decay, returns)
        return returns


def _fade(ends: tuple[float, float], progress: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** progress)


def _play_in_python(table: _Table, rival: Any, steps: Steps, key: int) -> int:
    """As `selfplay.play`, for rivals that need views."""
    setting, step, games = table.setting, 0, 0
    take_step, rngs = compiled(selfplay.take_step, setting.spec.state), generators(key)
    while True:
        games += 1
        seed, first_step, deals_done = derive(key, games), step, 0
        game = Game(
            setting.spec, setting.options, setting.players, seed % setting.players, shuffler_for(seed)
        )
        rivals = [_made(rival, derive(seed, seat)) for seat in range(setting.players)]
        while not game.is_over:
            state = game.state
            if selfplay.is_full(steps, step):
                return step
            if state.to_move:
                _play_move(game, rivals[state.to_move])
                continue
            count = list_options(state, table.model.encoder)
            move = int(table.model.encoder.options[0, MOVE])
            if count > 1:
                ending = (
                    -1
                    if step == first_step
                    else DEAL_ENDED
                    if state.deals_done > deals_done
                    else PLAY_WENT_ON
                )
                move = take_step(pack(state), table.model, steps, step, ending, rngs)
                step, deals_done = step + 1, state.deals_done
            game.play(setting.spec.notation.write(state, move))
        if step > first_step:
            selfplay.close_step(game.state, steps, step - 1, GAME_ENDED)


def play_bots(setting: Setting, hero: Any, rival: Any, deals: int, key: int) -> Floats:
    """As `selfplay.play_matches`, for any two bots that `bots.resolve` gives."""
    results = np.zeros((deals, setting.players, 2), np.float32)
    for deal, seat in np.ndindex(deals, setting.players):
        seed = derive(key, deal)
        game = Game(setting.spec, setting.options, setting.players, 0, shuffler_for(seed))
        table = [
            _made(hero if other == seat else rival, derive(seed, other)) for other in range(setting.players)
        ]
        while not game.is_over:
            _play_move(game, table[game.state.to_move])
        results[deal, seat] = (
            (seat in game.winners) / len(game.winners),
            game.scores[seat] - setting.start().scores[seat],
        )
    means: Floats = results.mean(1)
    return means


def _made(source: Any, seed: int) -> Any:
    try:
        return bots.make(source, seed)
    except Exception as error:
        raise OddhandError(f"The bot could not be made. {bots.described(error)}") from error


def _play_move(game: Game, bot: bots.Bot) -> None:
    try:
        game.play(bot.choose(game.view(game.to_move)))
    except Exception as error:
        raise OddhandError(
            f"The bot failed at move {game.move_count + 1}. {bots.described(error)}"
        ) from error

"""A training run: play, learn from the steps, and repeat."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np

from oddhand import bots
from oddhand.bots.inputs import MOVE, Floats, Varied, list_options, structure_of
from oddhand.bots.network import CHANCE, POINTS, Model, Scale, aligned, weight_count
from oddhand.bots.standings import has_pot
from oddhand.bots.training import gradients, selfplay
from oddhand.bots.training.selfplay import END, PAUSE, SELF, STATES, Steps
from oddhand.bots.weights import MOST_BYTES, About, Network, model_for, scale_of
from oddhand.core.errors import OddhandError, RuleError
from oddhand.core.game import Game, shuffler_for
from oddhand.core.notation import read_move
from oddhand.core.rng import derive, key_of
from oddhand.games import Setting
from oddhand.jit import compiled, generators, pack
from oddhand.kernels.playout import CASUAL

# A minibatch is made from this many steps: it has up to this many pairs, and this many seats for the critic.
_MINIBATCH, _PAIRS, _CRITIC_ROWS = 1024, 640, 512
# A round plays at this many tables, and this many steps at each.
_TABLES, _STEPS = 4, 4096
ROUND = _TABLES * _STEPS
_RATE, _FIRST_ROUNDS = 5e-3, 4
# The saved weights are an average over about this share of the steps so far.
_AVERAGED_SHARE = 0.12
# These fade from the first value to the second. Points lead the way while wins are hard to explain.
_POINTS_SHARE = 0.4, 0.003
# In units of the stakes. Where only the best move is played, a warmer policy learns it sooner.
_TEMPERATURE = 0.15, 0.05
# Where play is mixed, the temperature starts here and falls as a power of the steps taken. Heat damps the
# circles that mixed play runs in, so only a long run can afford to be cold.
_MIXED_TEMPERATURE, _COOLING_STEPS, _COOLING_POWER = 0.02, 100_000, 0.42
# The pull grows over the first steps, when it would only hold back the learning of plain lessons.
_BARRIER, _PULL, _FULL_PULL_STEPS = 1.5, 1.5, 500_000
# Slow circles remain, and only their average comes near an equilibrium. So copies of the policy are kept,
# more of them later on, and in the last part of a run the network learns to play as their mixture does.
_SNAPSHOTS, _SNAPSHOT_CROWDING, _DISTILLED_SHARE, _DISTILLING_RATE = 144, 3, 0.07, 0.3
_SNAPSHOT_BYTES = MOST_BYTES // 2
_PAUSE_WEIGHT = 6
_HORIZON = 3  # How many more choices follow a move before the critic judges it.
_DECAY, _TARGETS_A_GAME = 0.8, 25  # For the lambda of the critic's targets.
_WARM_RATE, _WARM_START = 0.4, 0.6
_VARIED_SHARE = 0.25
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
    distils: bool = False


@dataclass
class _Table:
    setting: Setting
    model: Model
    frozen: Model
    scale: Scale


class Run:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.rounds = plan, 0
        self._key = key_of(plan.seed)
        self._inputs_vary = plan.start.about.varied if plan.start else plan.varied
        self._has_standings = plan.start.about.has_standings if plan.start else has_pot(plan.setting.spec)
        self.shape = model_for(plan.setting, self._inputs_vary, aligned([]), self._has_standings).shape
        self._weights = aligned(plan.start.weights if plan.start else np.zeros(weight_count(self.shape)))
        self._tables: dict[str, _Table] = {}
        self._needs_mixing = structure_of(plan.setting.spec).needs_mixing
        self._snapshots = np.empty((0, len(self._weights)), np.float16)
        rng = np.random.default_rng(self._key)
        steps = self._play(self._table(plan.setting.players, {}), plan.rivals, self._key)
        if not (steps.seats >= 0).any():
            raise OddhandError(f"There is nothing to learn: nobody had a choice in {_STEPS:,} deals.")
        inputs, rows = steps.inputs[steps.seats != END], steps.rows[steps.kinds[:, 0] >= 0]
        self.learner = jax.device_put(
            gradients.start(self.shape, inputs, rows, plan.start.weights if plan.start else None, rng)
        )
        # A table is played with the weights from before the last one's steps, while JAX takes those.
        self._playing = self.learner.weights

    @property
    def _steps(self) -> int:
        return self.rounds * ROUND + (self.plan.start.about.steps if self.plan.start else 0)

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
            steps=self._steps,
            has_standings=self._has_standings,
            is_best_response=plan.rivals != SELF,
        )
        return Network(about, aligned(self.learner.average))

    def advance(self, progress: float) -> None:
        """One round. The step size, the temperature and the share of points fade as `progress` nears 1."""
        self.rounds += 1
        rng = np.random.default_rng([self._key, self.rounds])
        if not (self._needs_mixing and self.plan.distils):
            self._learn(progress, rng)
        elif (learnt := progress / (1 - _DISTILLED_SHARE)) < 1:
            self._learn(learnt, rng)
            most = min(_SNAPSHOTS, _SNAPSHOT_BYTES // (2 * len(self._weights)))
            if len(self._snapshots) < int(most * learnt**_SNAPSHOT_CROWDING):
                self._snapshots = np.vstack([self._snapshots, np.asarray(self._playing, np.float16)])
        else:
            self._distil(1 - (1 - progress) / _DISTILLED_SHARE, rng)

    def _learn(self, progress: float, rng: np.random.Generator) -> None:
        # A network that is already trained goes on from part of the way along.
        stage = _WARM_START + (1 - _WARM_START) * progress if self.plan.start else progress
        pace, points_share = self._pace(progress, stage), _fade(_POINTS_SHARE, stage)
        for _ in range(_TABLES):
            weights, self._playing = self._playing, self.learner.weights
            for batch in self._batches_of(weights, points_share, rng):
                self._improve(batch._replace(odds=0 * batch.odds), pace)

    def _distil(self, progress: float, rng: np.random.Generator) -> None:
        averaging = min(self._pace(1, 1).averaging / _DISTILLED_SHARE, 1.0)
        pace = gradients.Pace(_RATE * _DISTILLING_RATE * (1 - progress), averaging, 0.0, 0.0, 0.0)
        for _ in range(_TABLES if len(self._snapshots) else 0):
            batches = self._batches_of(rng.choice(self._snapshots), 0, rng)
            # Else the games would run ever further ahead of JAX.
            jax.block_until_ready(self.learner.weights)
            for batch in batches:
                self._improve(batch._replace(gaps=0 * batch.gaps), pace)

    def _improve(self, batch: gradients.Minibatch, pace: gradients.Pace) -> None:
        self.learner = gradients.improve(self.learner, self.shape, batch, pace)

    def _batches_of(
        self, weights: Any, points_share: float, rng: np.random.Generator
    ) -> Iterator[gradients.Minibatch]:
        self._weights[:] = weights
        table = self._draw_table(rng)
        rivals = CASUAL if rng.random() < self.plan.sparring else self.plan.rivals
        return self._minibatches(
            table, self._play(table, rivals, int(rng.integers(1 << 62))), points_share, rng
        )

    def _pace(self, progress: float, stage: float) -> gradients.Pace:
        rate = _RATE * min(1, self.rounds / _FIRST_ROUNDS) * (_WARM_RATE if self.plan.start else 1)
        averaging = 1 / (1 + _AVERAGED_SHARE * self.rounds * ROUND / _MINIBATCH)
        if not self._needs_mixing:
            return gradients.Pace(rate * (1.01 - progress), averaging, _fade(_TEMPERATURE, stage), 0.0, None)
        temperature = _MIXED_TEMPERATURE / (1 + self._steps / _COOLING_STEPS) ** _COOLING_POWER
        # A best response has no circles to run in.
        pull = _PULL * min(1, self._steps / _FULL_PULL_STEPS) if self.plan.rivals == SELF else None
        return gradients.Pace(rate * (1.05 - progress), averaging, temperature, _BARRIER * temperature, pull)

    def test(self, moves: int, deals: int, key: int) -> Floats:
        """By deal, the network's share of the wins and its gain.

        The rivals are casual, unless they are fixed.
        """
        table, plan = self._table(self.plan.setting.players, {}), self.plan
        if plan.python_rival:
            return play_bots(
                table.setting, self.network, plan.python_rival, min(deals, 2 + moves // _SLOW_DEAL), key
            )
        hero = self.network.model(table.setting)
        results, rivals = np.zeros((deals, 2), np.float32), CASUAL if plan.rivals == SELF else plan.rivals
        play, states = (
            compiled(selfplay.play_matches, table.setting.spec.state),
            pack(table.setting.start(), 2),
        )
        return results[: play(states, (hero, table.frozen), rivals, key, generators(0, 0), results, moves)]

    def saved(self) -> dict[str, Any]:
        """All that `restore` needs to go on exactly as this run would."""
        arrays = [np.array(self.rounds), self._snapshots, self._playing, *jax.tree.leaves(self.learner)]
        return {str(index): array for index, array in enumerate(arrays)}

    def restore(self, saved: dict[str, Any]) -> None:
        rounds, self._snapshots, self._playing, *leaves = (saved[str(index)] for index in range(len(saved)))
        self.rounds = int(rounds)
        self.learner = jax.device_put(jax.tree.unflatten(jax.tree.structure(self.learner), leaves))

    def _draw_table(self, rng: np.random.Generator) -> _Table:
        players = int(rng.choice(self.plan.players))
        varied = self.plan.varied if rng.random() < _VARIED_SHARE else {}
        # The first rule is always drawn, and about two of the others.
        changes = {
            key: values[int(rng.integers(len(values)))]
            for place, (key, values) in enumerate(varied.items())
            if place == 0 or rng.random() < min(0.5, 2 / len(varied))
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
            model = model_for(setting, self._inputs_vary, self._weights, self._has_standings)
            if model.shape != self.shape:
                raise OddhandError(
                    f"One network cannot learn {spec.name} at all these tables: its observations differ."
                )
            frozen = self.plan.frozen.model(setting) if self.plan.frozen else model
            self._tables[name] = _Table(setting, model, frozen, scale_of(setting, self.plan.reward))
        return self._tables[name]

    def _play(self, table: _Table, rivals: int, key: int) -> Steps:
        setting, python_rival = table.setting, self.plan.python_rival
        outsiders = 0 if rivals == SELF else (1 << setting.players) - 2
        # A bot in Python cannot be asked about a copy of the game.
        horizon = 0 if python_rival else _HORIZON
        steps = selfplay.blank_steps(table.model, _STEPS, outsiders, table.scale, horizon)
        if python_rival:
            _play_in_python(table, python_rival, steps, key)
        else:
            play, states = compiled(selfplay.play, setting.spec.state), pack(setting.start(), STATES)
            play(states, (table.model, table.frozen), rivals, steps, key, generators(key))
        return steps

    def _worth(self, values: Floats, seats: Any, points_share: float) -> Floats:
        """What each row of values is worth to its seat."""
        own = values[np.arange(len(seats)), seats]
        lead = own[:, POINTS] - values[..., POINTS].mean(-1)
        worth: Floats = own[:, CHANCE] + points_share * lead if self.plan.reward == "win" else own[:, POINTS]
        return worth

    def _minibatches(
        self, table: _Table, steps: Steps, points_share: float, rng: np.random.Generator
    ) -> Iterator[gradients.Minibatch]:
        returns, players, seats = np.zeros_like(steps.values), table.setting.players, steps.seats
        # The critic's errors add up over a long game, unless its targets look further ahead there.
        decay = max(_DECAY, 1 - _TARGETS_A_GAME * max(1, int((seats == END).sum())) / _STEPS)
        compiled(selfplay.write_returns, table.setting.spec.state)(steps, decay, returns)
        spread = self._worth((returns - steps.values)[seats >= 0], seats[seats >= 0], points_share).std()
        returns[..., POINTS] -= steps.points

        pairs = rng.permutation(np.flatnonzero(steps.kinds[: -1 - steps.horizon, 0] >= 0))
        after = pairs + 1
        for _ in range(steps.horizon):
            after += seats[after] >= 0
        gaps = np.zeros(_STEPS, np.float32)
        gaps[pairs] = self._worth(steps.values[after] - steps.other_values[pairs], seats[pairs], points_share)

        count, room = _STEPS // _MINIBATCH, _PAIRS
        padded = np.resize(pairs, room * count)
        # Steps that follow one another are much alike, so at a large table the critic learns from a sample.
        # Pauses are few, and every look past the end of a deal rests on them.
        pool = np.repeat(
            np.arange(_STEPS - 1), np.select([seats >= 0, seats == PAUSE], [1, _PAUSE_WEIGHT])[:-1]
        )
        judged = np.resize(rng.permutation(pool), (count, _CRITIC_ROWS // players))
        outsiders = np.array([steps.outsiders >> seat & 1 for seat in range(players)], bool)
        for index, others in enumerate(judged):
            rows, is_pair = padded[index::count], np.arange(index, len(padded), count) < len(pairs)
            yield gradients.Minibatch(
                steps.inputs[rows, seats[rows]],
                steps.kinds[rows],
                steps.rows[rows],
                gaps[rows] / (spread + 1e-6),
                steps.odds[rows],
                is_pair / np.float32(room),
                steps.inputs[others],
                steps.points[others],
                outsiders,
                returns[others],
            )


def _fade(ends: tuple[float, float], progress: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** progress)


def _play_in_python(table: _Table, rival: Any, steps: Steps, key: int) -> None:
    """As `selfplay.play`, for rivals that need views."""
    spec, players, step = table.setting.spec, table.setting.players, 0
    kernel, rngs = compiled(selfplay.write_step_after, spec.state), generators(key)

    def write(states: Any, seat: int, move: int = -1) -> int:
        nonlocal step
        step += 1
        models = table.model, table.frozen
        return int(kernel(states, models, steps, step - 1, seat, move, key, rngs))

    while step < _STEPS:
        seed = derive(key, step)
        game = Game(spec, table.setting.options, players, seed % players, shuffler_for(seed))
        rivals = [_made(rival, derive(seed, seat)) for seat in range(players)]
        while not game.is_over and step < _STEPS:
            seat, before, encoder = game.state.to_move, game.state.copy(), table.model.encoder
            is_forced = list_options(before, encoder) == 1
            move = int(encoder.options[0, MOVE]) if is_forced else write(pack(before, STATES), seat)
            if seat:
                move = read_move(spec.notation, before, _play_move(game, rivals[seat]))
            else:
                game.play(spec.notation.write(before, move))
            if step < _STEPS and game.is_over:
                write(pack(game.state, STATES), END)
            elif step < _STEPS and game.state.deals_done > before.deals_done:
                write(pack(before, STATES), PAUSE, move)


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


def _play_move(game: Game, bot: bots.Bot) -> str:
    try:
        return game.play(bot.choose(game.view(game.to_move)))
    except Exception as error:
        raise OddhandError(
            f"The bot failed at move {game.move_count + 1}. {bots.described(error)}"
        ) from error

"""Thousands of games stepped by one compiled call, for reinforcement learning."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddhand.bots import network_behind
from oddhand.bots.network import Model, network_moves
from oddhand.core.errors import MoveError, RuleError, quote
from oddhand.core.moves import NO_MOVES
from oddhand.core.options import plain_key, whole_number
from oddhand.core.rng import derive, key_of
from oddhand.games import Setting
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack, unpack
from oddhand.kernels.playout import QUICK_LEVELS
from oddhand.kernels.stepping import ALL_LEGAL, choose_actions, step_games
from oddhand.research import Task

__all__ = ["Batch", "Step", "env"]

_MOST_BYTES = 4 << 30


class Step(NamedTuple):
    """Arrays with a row for each game. Where `done` is set, the first three are of the next game."""

    observations: NDArray[Any]  # float32, or int32 if compact.
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]  # On turn: the observation and the mask are this seat's.
    rewards: NDArray[np.float32]  # By seat.
    done: NDArray[np.bool_]


def env(
    game: str,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    *,
    games: int = 1024,
    reward: str = "win",
    copy: bool = True,
    compact: bool = False,
) -> "Batch":
    """That many games side by side. Each starts again as soon as it ends.

    Without `copy`, every step fills and returns the same arrays, which is quicker. `compact`
    observations are the game's own fields as whole numbers, and are quicker at large tables.
    """
    return Batch(Task(game, players, rules, reward, bool(compact)), games, copy)


class Batch:
    """Make one with `oddhand.batch.env`."""

    def __init__(self, task: Task, games: int, copy: bool = True) -> None:
        self.games = _read_size(task, games)
        self.players = task.players
        self.observation_size = task.observation_size
        self.action_count = task.action_count
        self._task = task
        self._start = pack(task.start)
        self._states = self._start.repeat(self.games)
        self._paid = np.zeros((self.games, self.players))
        self._legal = np.zeros((self.games, len(NO_MOVES)), np.int64)
        self._shuffler = generators(0)
        self._is_dealt = False
        self._reused = None if copy else self._new_step()
        self._models: dict[str, Model] = {}

    def reset(self, seed: int | None = None) -> Step:
        """Start every game. Row n gets the deals of a PettingZoo environment reset with `seed + n`."""
        key_of(seed)  # Refuses what is not a seed.
        keys = [key_of(None if seed is None else int(seed) + game) for game in range(self.games)]
        self._keys = np.array(keys, np.int64)
        self._bot_rngs = generators(*(derive(key, 1) for key in keys))
        self._is_dealt = True
        return self._advance(np.zeros(self.games, np.int64), restart=True)

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each game. If any is illegal, no game changes."""
        self._check_dealt()
        given = np.asarray(actions)
        if given.shape != (self.games,) or given.dtype.kind not in "iu":
            raise MoveError(
                f"Actions are {self.games} whole numbers, one for each game, "
                f"not {given.dtype} of shape {given.shape}."
            )
        return self._advance(given.astype(np.int64), restart=False)

    def choose(self, level: str) -> NDArray[np.int64]:
        """The action of a bot in each game: a level, or a file from `oddhand train`.

        A batch keeps no history to search from, so `strong` and `expert` play their network alone.
        """
        self._check_dealt()
        actions = np.empty(self.games, np.int64)
        if plain_key(level) not in QUICK_LEVELS:
            compiled(network_moves, self._task.spec.state)(
                self._states, self._model(level), self._bot_rngs, actions
            )
            return actions
        choose = compiled(choose_actions, self._task.spec.state)
        choose(self._states, QUICK_LEVELS.index(plain_key(level)), self._bot_rngs, actions)
        return actions

    def features(self, observations: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """The parts of observations, by name."""
        return self._task.split(observations)

    def _model(self, name: str) -> Model:
        if str(name) not in self._models:
            setting = Setting(self._task.spec, self.players, self._task.options)
            network = network_behind(name, setting)
            if network is None:
                raise RuleError(
                    f"A batch plays random, casual or a network, and {quote(name)} has none for "
                    f"{setting.spec.name}. "
                    "Name a file from `oddhand train`."
                )
            self._models[str(name)] = network.model(setting)
        return self._models[str(name)]

    def _new_step(self) -> Step:
        return Step(
            np.empty((self.games, self.observation_size), np.int32 if self._task.compact else np.float32),
            np.empty((self.games, self.action_count), np.bool_),
            np.empty(self.games, np.int64),
            np.empty((self.games, self.players), np.float32),
            np.empty(self.games, np.bool_),
        )

    def _advance(self, actions: NDArray[np.int64], restart: bool) -> Step:
        task, step = self._task, self._reused or self._new_step()
        tables = (self._states, self._start, self._keys, self._paid, self._legal, self._shuffler)
        outcome = (None, *step) if task.compact else (step.observations, None, *step[1:])
        refused = compiled(step_games, task.spec.state)(tables, actions, outcome, task.by_score, restart)
        if refused != ALL_LEGAL:
            state = unpack(task.spec.state, self._states[refused])
            raise MoveError(f"Game {refused}: {task.refusal(state, int(actions[refused]))}")
        return step

    def _check_dealt(self) -> None:
        if not self._is_dealt:
            raise MoveError("No games are dealt yet. Call reset() first.")


def _read_size(task: Task, games: object) -> int:
    bytes_each = pack(task.start).nbytes + 4 * task.observation_size + task.action_count
    size, most = whole_number(games), _MOST_BYTES // bytes_each
    if size is None or not 1 <= size <= most:
        raise RuleError(
            f"A batch holds 1 to {most} games with these rules ({_MOST_BYTES >> 30} GiB), not {quote(games)}."
        )
    return size

"""Playing a stretch of a run's games. This is all that a worker does."""

import random
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from oddhand.bots import Bot, warming
from oddhand.core.errors import MoveError, quote
from oddhand.core.game import Game
from oddhand.core.rng import Rng, derive
from oddhand.core.shuffling import dealer_by_lot, shuffle_by_key
from oddhand.games import Setting
from oddhand.games.policies import QUICK_LEVELS
from oddhand.kernels import simulate as kernel
from oddhand.kernels.cache import folder_for
from oddhand.kernels.compiling import compiled
from oddhand.kernels.packing import generators, pack
from oddhand.kernels.playout import early_leaders
from oddhand.kernels.reach import reach_of
from oddhand.lab.entrants import Entrant, Fault, described
from oddhand.lab.measures import Totals, blank_sums, histograms_of

Ints = NDArray[np.int64]

# Outcomes are held game by game for no more than this many.
_BATCH = 2**15


@dataclass(frozen=True)
class Run:
    """An endless series of games. Runs with the same key meet the same dealers and deals, game by game."""

    setting: Setting
    lineup: tuple[Entrant, ...]
    keeps_histograms: bool = False

    @property
    def is_compiled(self) -> bool:
        return all(entrant.is_built_in and entrant.name in QUICK_LEVELS for entrant in self.lineup)


def play_chunk(run: Run, key: int, start: int, count: int) -> tuple[Totals, float]:
    """The totals of `count` games from number `start`, and the seconds that they took."""
    began, totals = time.perf_counter(), Totals()
    for first in range(start, start + count, _BATCH):
        totals += _play_batch(run, key, first, min(_BATCH, start + count - first))
    return totals, time.perf_counter() - began


def warm_up(runs: list[Run]) -> None:
    """Compile or load what the runs need, so that it is not timed."""
    if quick := next((run for run in runs if run.is_compiled), None):
        _play_batch(quick, 0, 0, 0)
    if any(e.is_built_in and e.name not in QUICK_LEVELS for run in runs for e in run.lineup):
        warming.load(runs[0].setting.spec.name)


def code_version(run: Run) -> str:
    """Changes whenever the same seed might give other games."""
    state: type = run.setting.spec.state
    return f"{version('oddhand')} ({reach_of(kernel.play_games, state).fingerprint[:8]})"


def cache_folder(run: Run) -> Path:
    return folder_for(kernel.play_games, run.setting.spec.state)


def _play_batch(run: Run, key: int, start: int, count: int) -> Totals:
    sums = blank_sums()
    outcomes = np.empty((kernel.OUTCOME_SCORES + run.setting.players, count), np.int64)
    if run.is_compiled:
        _play_compiled(run, key, start, sums, outcomes)
    elif fault := _play_plain(run, key, start, sums, outcomes):
        return Totals(sums, fault=fault)
    return Totals(sums, histograms_of(outcomes) if run.keeps_histograms else {})


def _play_compiled(run: Run, key: int, start: int, sums: Ints, outcomes: Ints) -> None:
    spec = run.setting.spec
    states = pack(spec.set_up(run.setting.options, run.setting.players))
    cells = states.view(np.int64)
    levels = np.array([QUICK_LEVELS.index(entrant.name) for entrant in run.lineup], np.int64)
    play_games = compiled(kernel.play_games, spec.state)
    play_games(states, cells, cells.copy(), generators(0, 0), levels, key, start, sums, outcomes)


def _play_plain(run: Run, run_key: int, start: int, sums: Ints, outcomes: Ints) -> Fault | None:
    setting, makers = run.setting, [entrant.maker() for entrant in run.lineup]
    # What a bot prints must not end up in the JSON.
    with _global_generators_kept(), redirect_stdout(sys.stderr):
        for column in range(outcomes.shape[1]):
            number = start + column
            key = derive(run_key, number)
            dealer = dealer_by_lot(key, setting.players, Rng())
            game = Game(setting.spec, setting.options, setting.players, dealer, partial(shuffle_by_key, key))
            try:
                early = _play_out(game, makers, derive(key, 1))
            except _Misplay as problem:
                seat = game.state.to_move
                return Fault(run.lineup[seat].name, seat, number + 1, str(problem), game.record())
            kernel.add_game(sums[number % kernel.GROUPS], game.state, game.move_count, dealer, early)
            kernel.note_outcome(outcomes, column, game.state, game.move_count)
    return None


class _Misplay(Exception):
    """What the bot on turn did wrong."""


def _play_out(game: Game, makers: list[Callable[[int], Bot]], key: int) -> int:
    """Returns the early leaders."""
    # Bots that draw from the global generators repeat too.
    random.seed(key)
    np.random.seed(key % 2**32)
    seated: dict[int, Bot] = {}
    early = 0
    while (seat := game.to_move) is not None:
        early = early or early_leaders(game.state)
        view = game.view(seat)
        try:
            if seat not in seated:
                seated[seat] = makers[seat](derive(key, seat) % 2**32)
            move = seated[seat].choose(view)
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}, line {place.lineno}"
            raise _Misplay(f"raised {described(error)} ({where}).") from None
        try:
            game.play(move)
        except MoveError as error:
            raise _Misplay(f"played {quote(move)}, which is illegal. {error}") from None
    return early


@contextmanager
def _global_generators_kept() -> Iterator[None]:
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)

"""Playing a stretch of a run's games. This is all that a worker does."""

import json
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand.bots import Bot, warming
from oddhand.core.errors import MoveError, quote
from oddhand.core.game import Game, dealer_by_lot, shuffle_by_key
from oddhand.core.rng import Rng, derive
from oddhand.games import Setting
from oddhand.jit.cache import fingerprint, folder_for
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack
from oddhand.kernels import simulate as kernel
from oddhand.kernels.playout import QUICK_LEVELS, early_leaders, quick_move
from oddhand.lab.entrants import Entrant, Fault, Metric, described, where_raised
from oddhand.lab.measures import AMOUNT, LEAD, LEAD_SQUARED, OWN, TRIALS, Totals, blank_sample, blank_sums
from oddhand.lab.report import kept_as_text
from oddhand.lab.single_games import Value, csv_lines, values_of

Ints = NDArray[np.int64]

# Outcomes are held game by game for no more than this many.
_BATCH = 2**15


@dataclass(frozen=True)
class Run:
    """An endless series of games. Runs with the same key meet the same dealers and deals, game by game."""

    setting: Setting
    lineup: tuple[Entrant, ...]
    metrics: tuple[Metric, ...] = ()
    keeps: tuple[str, ...] = ()  # Any of "histograms", "lead", "rows" and "records".

    @property
    def is_compiled(self) -> bool:
        return all(entrant.is_built_in and entrant.name in QUICK_LEVELS for entrant in self.lineup)

    @property
    def own_metrics(self) -> list[Metric]:
        return [metric for metric in self.metrics if not metric.is_built_in]

    @property
    def needs_games(self) -> bool:
        """Whether each game must exist as a `Game`, which takes Python's time."""
        return not self.is_compiled or "records" in self.keeps or bool(self.own_metrics)

    def identity(self) -> tuple[object, ...]:
        names = [code.name for code in (*self.lineup, *self.metrics)]
        return self.setting.spec.name, self.setting.players, self.setting.options, names, self.keeps


@dataclass(frozen=True)
class Stretch:
    """What some consecutive games of a run gave."""

    totals: Totals
    rows: bytes = b""
    records: bytes = b""
    seconds: float = 0


def play_chunk(run: Run, key: int, start: int, count: int) -> Stretch:
    """Play `count` games from number `start`."""
    began, totals, rows, records = time.perf_counter(), Totals(), [], []
    # A batch of one game for each group has every game's figures in a row of its own.
    size = kernel.GROUPS if "rows" in run.keeps or run.needs_games else _BATCH
    for first in range(start, start + count, size):
        batch = _play_batch(run, key, first, min(size, start + count - first))
        totals += batch.totals
        rows.append(batch.rows)
        records.append(batch.records)
        if totals.fault:
            break
    return Stretch(totals, b"".join(rows), b"".join(records), time.perf_counter() - began)


def warm_up(runs: list[Run]) -> None:
    """Compile or load what the runs need, so that it is not timed."""
    for run in runs:
        if run.is_compiled:
            _play_batch(run, 0, 0, 0)
    for spec in {run.setting.spec for run in runs if any(map(_searches, run.lineup))}:
        warming.load(spec)


def _searches(entrant: Entrant) -> bool:
    return entrant.is_built_in and entrant.name not in QUICK_LEVELS


def code_version(run: Run) -> str:
    """Changes whenever the same seed might give other games."""
    state: type = run.setting.spec.state
    return f"{version('oddhand')} ({fingerprint(kernel.play_games, state)[:8]})"


def cache_folder(run: Run) -> Path:
    return folder_for(kernel.play_games, run.setting.spec.state)


def _play_batch(run: Run, key: int, start: int, count: int) -> Stretch:
    sums, fault = blank_sums(), None
    outcomes = np.empty((kernel.OUTCOME_SCORES + run.setting.players, count), np.int64)
    samples: dict[str, NDArray[Any]] = defaultdict(blank_sample)
    records: list[str] = []
    values: list[list[Value | list[Value]]] = []
    if run.is_compiled:
        _play_compiled(run, key, start, sums, outcomes)
    if run.needs_games:
        # What a bot or a metric prints must not end up in the JSON.
        with _global_generators_kept(), redirect_stdout(sys.stderr):
            for number, game in enumerate(_games(run, key, start, sums, outcomes), start):
                if isinstance(game, Fault):
                    fault, outcomes = game, outcomes[:, : number - start]
                    break
                if "records" in run.keeps:
                    records.append(json.dumps(game.record(), separators=(",", ":")) + "\n")
                values.append([values_of(metric, game, number) for metric in run.own_metrics])
                _add_values(samples, run, number, values[-1])
    if "lead" in run.keeps:
        _add_leads(samples, start, outcomes)
    histograms = _histograms(outcomes) if "histograms" in run.keeps else {}
    rows = (
        _rows(run, key, range(start, start + outcomes.shape[1]), sums, values) if "rows" in run.keeps else b""
    )
    return Stretch(Totals(sums, histograms, dict(samples), fault), rows, "".join(records).encode())


def _add_values(samples: dict[str, Any], run: Run, number: int, values: list[Value | list[Value]]) -> None:
    for metric, result in zip(run.own_metrics, values, strict=True):
        by_name = (
            {f"[{seat}]": v for seat, v in enumerate(result)} if isinstance(result, list) else {"": result}
        )
        for suffix, value in by_name.items():
            sample = samples[OWN + metric.name + suffix]
            if value is not None:
                sample[:, number % kernel.GROUPS] += np.array([value, 1, isinstance(value, bool)], object)


def _add_leads(samples: dict[str, Any], start: int, outcomes: Ints) -> None:
    scores = outcomes[kernel.OUTCOME_SCORES :]
    leads = len(scores) * scores[0] - scores.sum(axis=0)
    groups = (start + np.arange(len(leads))) % kernel.GROUPS
    for name, amounts in ((LEAD, leads), (LEAD_SQUARED, leads**2)):
        sums = np.zeros(kernel.GROUPS, np.int64)
        np.add.at(sums, groups, amounts)
        samples[name][AMOUNT] = sums.tolist()
        samples[name][TRIALS] = np.bincount(groups, minlength=kernel.GROUPS).tolist()


def _histograms(outcomes: Ints) -> dict[str, Counter[int]]:
    return {
        "moves": _counted(outcomes[kernel.OUTCOME_MOVES]),
        "deals": _counted(outcomes[kernel.OUTCOME_DEALS]),
        "scores": _counted(outcomes[kernel.OUTCOME_SCORES :].ravel()),
    }


def _counted(values: Ints) -> Counter[int]:
    least = int(values.min(initial=0))
    counts = np.bincount(values - least if least else values)
    found = np.flatnonzero(counts)
    return Counter(dict(zip((found + least).tolist(), counts[found].tolist(), strict=True)))


def _rows(run: Run, key: int, numbers: range, sums: Ints, values: list[list[Value | list[Value]]]) -> bytes:
    """A row for each game and seat, in the order of `single_games.COLUMNS`, then events and metrics."""
    players, by_group, rows = run.setting.players, sums.tolist(), []
    names = [kept_as_text(entrant.name) for entrant in run.lineup]
    for place, number in enumerate(numbers):
        game, dealer = by_group[number % kernel.GROUPS], dealer_by_lot(derive(key, number), players, Rng())
        events = game[kernel.TALLIES : kernel.TALLIES + len(run.setting.spec.tallies)]
        shared = [game[kernel.MOVES], game[kernel.DEALS], *events]
        for seat in range(players):
            own = [each[seat] if isinstance(each, list) else each for each in values[place]] if values else []
            result = game[kernel.SCORES + seat], game[kernel.WINS + seat] / kernel.WHOLE_WIN
            position = (seat - dealer) % players
            cells = (None if value is None else float(value) for value in own)
            rows.append([number, seat, *result, names[seat], position, *shared, *cells])
    return csv_lines(rows)


def _play_compiled(run: Run, key: int, start: int, sums: Ints, outcomes: Ints) -> None:
    spec = run.setting.spec
    states = pack(run.setting.start(), copies=2)
    levels = np.array([QUICK_LEVELS.index(entrant.name) for entrant in run.lineup], np.int64)
    play_games = compiled(kernel.play_games, spec.state)
    play_games(states, generators(0, 0), levels, key, start, sums, outcomes)


def _games(run: Run, run_key: int, start: int, sums: Ints, outcomes: Ints) -> Iterator[Game | Fault]:
    """Play in Python. Games that were played compiled are played again, and not counted twice."""
    setting, makers = run.setting, [entrant.maker() for entrant in run.lineup]
    for column in range(outcomes.shape[1]):
        number = start + column
        key = derive(run_key, number)
        dealer = dealer_by_lot(key, setting.players, Rng())
        game = Game(setting.spec, setting.options, setting.players, dealer, partial(shuffle_by_key, key))
        # Bots and metrics that draw from the global generators repeat too.
        random.seed(derive(key, 1))
        np.random.seed(derive(key, 1) % 2**32)
        if run.is_compiled:
            _play_again(game, run, Rng(derive(key, 1)))
        else:
            try:
                early = _play_out(game, makers, derive(key, 1))
            except _Misplay as problem:
                seat = game.state.to_move
                yield Fault(run.lineup[seat].name, seat, number + 1, str(problem), game.record())
                return
            kernel.add_game(sums[number % kernel.GROUPS], game.state, game.move_count, dealer, early)
            kernel.note_outcome(outcomes, column, game.state, game.move_count)
        yield game


def _play_again(game: Game, run: Run, rng: Rng) -> None:
    levels = [QUICK_LEVELS.index(entrant.name) for entrant in run.lineup]
    while (seat := game.to_move) is not None:
        game.play(game.spec.notation.write(game.state, quick_move(game.state, levels[seat], rng)))


class _Misplay(Exception):
    """What the bot on turn did wrong."""


def _play_out(game: Game, makers: list[Callable[[int], Bot]], key: int) -> int:
    """Returns the early leaders."""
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
            raise _Misplay(f"raised {described(error)} ({where_raised(error)}).") from None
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

"""Playing a stretch of a run's games. This is all that a worker does."""

import json
import random
import sys
import textwrap
import time
import zlib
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

from oddhand.bots import Bot, described, warming
from oddhand.bots.weights import Network, network_for, network_of
from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.errors import MoveError, quote
from oddhand.core.game import Game, dealer_by_lot, shuffle_by_key
from oddhand.core.notation import read_move
from oddhand.core.rng import Rng, derive
from oddhand.core.state import CardGame
from oddhand.games import Setting
from oddhand.jit import compiled, generators, pack, why_not_compiled
from oddhand.jit.cache import fingerprint, folder_for
from oddhand.kernels.playout import QUICK_LEVELS
from oddhand.lab import design, kernel
from oddhand.lab.design import PlayedGame
from oddhand.lab.entrants import Entrant, Fault, Metric, where_raised
from oddhand.lab.measures import (
    AMOUNT,
    LEAD,
    LEAD_SQUARED,
    OWN,
    TRIALS,
    YES_OR_NO,
    Totals,
    blank_sample,
    blank_sums,
)
from oddhand.lab.report import kept_as_text, rules_text
from oddhand.lab.single_games import Value, csv_lines, values_of
from oddhand.words import say

Ints = NDArray[np.int64]

# Outcomes are held game by game for no more than this many.
_LARGEST_BATCH = 2**15
# Room in the log for each game's moves. Longer games are played again with a longer log.
_USUAL_MOVES = 2000
_NEED_COURSE = {"lead_changes", "comebacks", "decided_at"}


@dataclass(frozen=True)
class Run:
    """An endless series of games. Runs with the same key meet the same dealers and deals, game by game."""

    setting: Setting
    lineup: tuple[Entrant, ...]
    metrics: tuple[Metric, ...] = ()
    keeps: tuple[str, ...] = ()  # Any of "histograms", "lead", "rows" and "records".

    @property
    def has_compiled_bots(self) -> bool:
        return all(entrant.is_compiled for entrant in self.lineup) and len(self.networks) <= kernel.MODELS

    @property
    def networks(self) -> list[Network]:
        return list({e.name: e.network for e in self.lineup if e.network}.values())

    @property
    def replays_games(self) -> bool:
        return "records" in self.keeps or bool(self.metrics)

    def why_not_compiled(self) -> str | None:
        return why_not_compiled(
            kernel.play_trained_games if self.networks else kernel.play_games, self.setting.spec.state
        )

    def runs_python(self) -> bool:
        return not self.has_compiled_bots or self.replays_games or bool(self.why_not_compiled())

    def identity(self) -> tuple[object, ...]:
        """With the code's version and the bots' fingerprints, this decides the games."""
        setting, names = self.setting, [code.name for code in (*self.lineup, *self.metrics)]
        start = zlib.crc32(pack(setting.start()).tobytes())
        return setting.spec.name, setting.players, setting.options, start, names, self.keeps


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
    # In a batch of one game for each group, each game's figures are in a row of their own.
    size = kernel.GROUPS if "rows" in run.keeps or run.replays_games else _LARGEST_BATCH
    for first in range(start, start + count, size):
        stretch = _Batch(run, key, first, min(size, start + count - first)).stretch()
        totals += stretch.totals
        rows.append(stretch.rows)
        records.append(stretch.records)
        if totals.fault:
            break
    return Stretch(totals, b"".join(rows), b"".join(records), time.perf_counter() - began)


def warm_up(runs: list[Run]) -> None:
    """Compile or load what the runs need, so that it is not timed."""
    for run in runs:
        if run.has_compiled_bots:
            _Batch(run, 0, 0, 0)
    for spec in {run.setting.spec for run in runs if any(entrant.searches for entrant in run.lineup)}:
        warming.load(spec)
    for setting in {r.setting.spec: r.setting for r in runs if Metric("key_decisions") in r.metrics}.values():
        design.is_key_decision(design.new_game(setting, 0), 0)


def caveats(runs: list[Run], retrained: int | None) -> list[str]:
    """What a reader of these runs' figures should know."""
    untrained: dict[str, dict[str, None]] = defaultdict(dict)
    for run in runs:
        for entrant in run.lineup:
            network = network_for(run.setting) if entrant.searches else entrant.network
            network = None if retrained and entrant.network else network
            strays = network.untrained_rules(run.setting) if network else {}
            if network and network.about.game != run.setting.spec.name:
                strays["game"] = run.setting.spec.name
            untrained[entrant.name] |= dict.fromkeys(
                rules_text({key: value}) for key, value in strays.items()
            )
    lines = [say("lab.caveat.retrained", steps=f"{retrained:,}")] if retrained else []
    lines += [
        say("lab.caveat.untrained", bot=bot, rules=textwrap.shorten(" ".join(rules), 160, placeholder=" ..."))
        for bot, rules in untrained.items()
        if rules
    ]
    if set(untrained) <= set(QUICK_LEVELS) and "casual" in untrained and network_of(runs[0].setting.spec):
        lines.append(say("lab.caveat.casual"))
    reasons = {run.setting.spec.name: run.why_not_compiled() for run in runs if run.has_compiled_bots}
    return lines + [
        say("lab.caveat.not_compiled", game=game, reason=why) for game, why in reasons.items() if why
    ]


def code_version(run: Run) -> str:
    """Changes whenever the same seed might give other games."""
    state: type = run.setting.spec.state
    return f"{version('oddhand')} ({fingerprint(kernel.play_trained_games, state)[:8]})"


def cache_folder(run: Run) -> Path:
    return folder_for(kernel.play_games, run.setting.spec.state)


class _Batch:
    """Consecutive games, played as it is made. It ends early at a bot's fault."""

    def __init__(self, run: Run, key: int, start: int, count: int, are_twins: bool = False) -> None:
        self.run, self.key, self.start, self.are_twins = run, key, start, are_twins
        self.sums = blank_sums()
        self.outcomes = np.empty((kernel.OUTCOME_SCORES + run.setting.players, count), np.int64)
        self.samples: dict[str, NDArray[Any]] = defaultdict(blank_sample)
        self.moves: list[list[int]] = []  # By game, if the run replays them.
        self.fault: Fault | None = None
        if run.has_compiled_bots:
            self._play_compiled(count * _USUAL_MOVES * run.replays_games)
        else:
            self._play_plain()
        self.numbers = range(start, start + self.outcomes.shape[1])

    def stretch(self) -> Stretch:
        run, records, values = self.run, [], []
        if run.replays_games:
            with _users_code_contained():
                for number, moves in zip(self.numbers, self.moves, strict=True):
                    played = PlayedGame(run.setting, derive(self.key, number), moves)
                    values.append(self._measure(played, number))
                    if "records" in run.keeps:
                        records.append(json.dumps(played.game.record(), separators=(",", ":")) + "\n")
        if Metric("deal_share") in run.metrics:
            self._add_twins()
        if "lead" in run.keeps:
            self._add_leads()
        histograms = _histograms(self.outcomes) if "histograms" in run.keeps else {}
        totals = Totals(self.sums, histograms, dict(self.samples), self.fault)
        return Stretch(totals, self._rows(values) if "rows" in run.keeps else b"", "".join(records).encode())

    def _play_compiled(self, log_size: int) -> None:
        setting, log = self.run.setting, np.empty(log_size, np.int64)
        names = [*QUICK_LEVELS, *dict.fromkeys(e.name for e in self.run.lineup if e.network)]
        levels = np.array([names.index(entrant.name) for entrant in self.run.lineup], np.int64)
        table = pack(setting.start(), copies=2), generators(0, 0), levels
        games, results = (self.key, self.start, self.are_twins), (self.sums, self.outcomes, log)
        if models := [network.model(setting) for network in self.run.networks]:
            filled = tuple(models * kernel.MODELS)[: kernel.MODELS]
            compiled(kernel.play_trained_games, setting.spec.state)(*table, filled, games, *results)
        else:
            compiled(kernel.play_games, setting.spec.state)(*table, games, *results)
        if log_size:
            ends = self.outcomes[kernel.OUTCOME_MOVES].cumsum()
            if ends[-1] > log_size:
                self.sums[:] = 0
                self._play_compiled(int(ends[-1]))
            else:
                self.moves = [moves.tolist() for moves in np.split(log, ends)[:-1]]

    def _play_plain(self) -> None:
        setting, makers = self.run.setting, [entrant.maker() for entrant in self.run.lineup]
        with _users_code_contained():
            for column in range(self.outcomes.shape[1]):
                number = self.start + column
                key = derive(self.key, number)
                luck = derive(key, kernel.TWIN_STREAM) if self.are_twins else key
                dealer = dealer_by_lot(key, setting.players, Rng())
                shuffler = (
                    partial(_shuffle_twin, key, luck) if self.are_twins else partial(shuffle_by_key, key)
                )
                game = Game(setting.spec, setting.options, setting.players, dealer, shuffler)
                try:
                    moves, early = _play_out(game, makers, derive(luck, kernel.BOT_STREAM))
                except _Misplay as problem:
                    seat, self.outcomes = game.state.to_move, self.outcomes[:, :column]
                    self.fault = Fault(
                        self.run.lineup[seat].name, seat, number + 1, str(problem), game.record()
                    )
                    return
                self.moves += [moves] * self.run.replays_games
                kernel.add_game(self.sums[number % kernel.GROUPS], game.state, game.move_count, dealer, early)
                kernel.note_outcome(self.outcomes, column, game.state, game.move_count)

    def _measure(self, played: PlayedGame, number: int) -> list[Value | list[Value]]:
        """Add a game to the samples of the run's metrics, and return the values that its rows show."""
        asked = {metric.name for metric in self.run.metrics if metric.is_built_in}
        known: dict[str, Value] = {}
        if asked & {*_NEED_COURSE, "cards"}:
            course = design.course_of(played, first_deal_only=not asked & _NEED_COURSE)
            known = {
                "lead_changes": course.lead_changes(),
                "comebacks": course.is_comeback(),
                "decided_at": course.decided_at(),
            }
            if "cards" in asked:
                self._add_cards(number, course)
        if "key_decisions" in asked and number < design.GAMES_WITH_A_DECISION:
            known["key_decisions"] = design.has_key_decision(played)
        values: list[Value | list[Value]] = []
        for metric in self.run.metrics:
            if not metric.has_values:
                continue
            if metric.is_built_in:
                values.append(known.get(metric.name))
            else:
                _seed_global_generators(played.key)
                values.append(values_of(metric, played.game, number))
            name, result = metric.name if metric.is_built_in else OWN + metric.name, values[-1]
            for seat, value in enumerate(result) if isinstance(result, list) else [(None, result)]:
                self._add(name if seat is None else f"{name}[{seat}]", number, value)
        return values

    def _add(self, name: str, number: int, value: Value) -> None:
        group = self.samples[name][:, number % kernel.GROUPS]
        if value is not None:
            group[AMOUNT] += value
            group[TRIALS] += 1
            group[YES_OR_NO] += isinstance(value, bool)

    def _add_cards(self, number: int, course: design.Course) -> None:
        ranks = set(map(rank_of, self.run.setting.spec.state.deck))
        share = kernel.WHOLE_WIN // bits.count(course.first_winners)
        for moment, hands in (("held", course.held), ("dealt", course.dealt)):
            for seat, hand in enumerate(hands):
                for rank in ranks:
                    self._add(
                        f"{moment} {rank} {hand[rank]}", number, share * (course.first_winners >> seat & 1)
                    )

    def _add_twins(self) -> None:
        twins = _Batch(self.run, self.key, self.start, len(self.numbers), are_twins=True)
        self.fault = twins.fault or self.fault
        for number in twins.numbers:
            own, other = (
                b.sums[number % kernel.GROUPS, kernel.WINS : kernel.POSITION_WINS] for b in (self, twins)
            )
            self._add("same_winner", number, int(own @ other))
            self._add("own_winner", number, int(own @ own))

    def _add_leads(self) -> None:
        scores = self.outcomes[kernel.OUTCOME_SCORES :]
        leads = len(scores) * scores[0] - scores.sum(axis=0)
        groups = (self.start + np.arange(len(leads))) % kernel.GROUPS
        for name, amounts in ((LEAD, leads), (LEAD_SQUARED, leads**2)):
            sums = np.zeros(kernel.GROUPS, np.int64)
            np.add.at(sums, groups, amounts)
            self.samples[name][AMOUNT] = sums.tolist()
            self.samples[name][TRIALS] = np.bincount(groups, minlength=kernel.GROUPS).tolist()

    def _rows(self, values: list[list[Value | list[Value]]]) -> bytes:
        """A row for each game and seat, in the order of `single_games.COLUMNS`, then events and metrics."""
        players, by_group, rows = self.run.setting.players, self.sums.tolist(), []
        names = [kept_as_text(entrant.name) for entrant in self.run.lineup]
        for place, number in enumerate(self.numbers):
            game = by_group[number % kernel.GROUPS]
            dealer = dealer_by_lot(derive(self.key, number), players, Rng())
            events = game[kernel.TALLIES : kernel.TALLIES + len(self.run.setting.spec.tallies)]
            shared = [game[kernel.MOVES], game[kernel.DEALS], *events]
            for seat in range(players):
                own = (
                    [each[seat] if isinstance(each, list) else each for each in values[place]]
                    if values
                    else []
                )
                result = game[kernel.SCORES + seat], game[kernel.WINS + seat] / kernel.WHOLE_WIN
                cells = (None if value is None else float(value) for value in own)
                rows.append([number, seat, *result, names[seat], (seat - dealer) % players, *shared, *cells])
        return csv_lines(rows)


def _histograms(outcomes: Ints) -> dict[str, Counter[int]]:
    return {
        "moves": _counted(outcomes[kernel.OUTCOME_MOVES]),
        "deals": _counted(outcomes[kernel.OUTCOME_DEALS]),
        "scores": _counted(outcomes[kernel.OUTCOME_SCORES :].ravel()),
    }


def _counted(values: Ints) -> Counter[int]:
    least = int(values.min(initial=0))
    if int(values.max(initial=0)) - least > _LARGEST_BATCH:
        return Counter(values.tolist())
    counts = np.bincount(values - least if least else values)
    found = np.flatnonzero(counts)
    return Counter(dict(zip((found + least).tolist(), counts[found].tolist(), strict=True)))


def _shuffle_twin(key: int, luck: int, state: CardGame) -> None:
    """The hands that `key` deals, and all other cards by `luck`."""
    is_deal = state.shuffles_in_deal == 1
    shuffle_by_key(key if is_deal else luck, state)
    if is_deal:
        dealt = state.copy()
        dealt.shuffled()
        left = dealt.stock.size if dealt.to_move >= 0 else 0
        Rng(derive(luck, state.deals_begun << 8)).shuffle(state.stock.cells, left, left)


class _Misplay(Exception):
    """What the bot on turn did wrong."""


def _play_out(game: Game, makers: list[Callable[[int], Bot]], key: int) -> tuple[list[int], int]:
    """Returns the moves and the early leaders."""
    _seed_global_generators(key)
    seated: dict[int, Bot] = {}
    moves, early = [], 0
    while (seat := game.to_move) is not None:
        early = early or kernel.early_leaders(game.state)
        view = game.view(seat)
        try:
            if seat not in seated:
                seated[seat] = makers[seat](derive(key, seat) % 2**32)
            move = seated[seat].choose(view)
        except (Exception, SystemExit) as error:
            raise _Misplay(f"raised {described(error)} ({where_raised(error)}).") from None
        try:
            moves.append(read_move(game.spec.notation, game.state, move))
        except MoveError as error:
            raise _Misplay(f"played {quote(move)}, which is illegal. {error}") from None
        game.play(move)
    return moves, early


def _seed_global_generators(key: int) -> None:
    """So that bots and metrics which draw from them repeat too."""
    random.seed(key)
    np.random.seed(key % 2**32)


@contextmanager
def _users_code_contained() -> Iterator[None]:
    """What it prints stays out of the JSON, and the global generators are put back afterwards."""
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)

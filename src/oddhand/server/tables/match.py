"""A game at the table or in a replay: the only user of its state, and the checkpoints it resumes from."""

import asyncio
import copy
import inspect
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.json import decode
from pydantic import BaseModel

from oddhand.core.game import Game, shuffler_for
from oddhand.core.places import SPECTATOR
from oddhand.core.record import replay_steps
from oddhand.core.sentences import Transcript
from oddhand.core.spec import GameSpec
from oddhand.core.view import Views, without_look
from oddhand.games import find
from oddhand.server import storage
from oddhand.server.identity import digest
from oddhand.server.refusals import Refusal, refused_as
from oddhand.server.storage import Database

Json = dict[str, Any]

MOVES_BETWEEN_CHECKPOINTS = 60
# A compact view tells of two deals. A checkpoint is used only once they both come after its own.
DEALS_BEFORE_USE = 2


class Checkpoint(BaseModel):
    """The start of a deal, from which the rest of a long game can be replayed."""

    code: str  # Of the rules that wrote it.
    lasting: Json
    decks: list[list[str]]  # Those that the deal began with.
    # How many of each there had been, once it was dealt.
    moves: int
    shuffles: int
    events: int
    last_moves: dict[int, int]


class Played(NamedTuple):
    number: int
    seat: int
    move: str
    decks: list[list[str]]


class Tail(NamedTuple):
    """A record from a checkpoint on, or from its start."""

    record: Json
    start: Checkpoint | None = None
    # When the game was over, as the database had it.
    finished: float | None = None


class Match:
    def __init__(self, game: Game, seed: int | None = None, start: Checkpoint | None = None) -> None:
        self.game, self.seed, self._start = game, seed, start
        self._history = game.state.history
        self.number = self._history.move_count = start.moves if start else 0
        self.last_moves = dict(start.last_moves) if start else {}
        # "trick" or "deal", if the move just made here ended one.
        self.just_ended: str | None = None
        # How many moves had been made when the present turn began. A turn is one seat's run of moves.
        self.turn_began = self.number
        # Tells this run of moves from any other, such as the one after an undo.
        self.identity = object()
        # Checkpoints yet to be stored, by the number of moves from which each can be used.
        self.checkpoints: dict[int, str] = {}
        self._unripe: list[tuple[int, Checkpoint]] = []
        self._last_checkpoint = self.number
        self._transcript = Transcript(game)
        self._events_before = start.events - len(self._history.logs[SPECTATOR]) if start else 0
        self._shuffles_before = start.shuffles - len(game.decks) if start else 0
        self.views = Views(game.spec, game.options, game.state, self._events_before)
        self._mark_position()

    @property
    def mover(self) -> int:
        assert self.on_turn >= 0
        return self.on_turn

    def play(self, move: str) -> Played:
        number, seat, shuffles = self.number, self.mover, self._shuffles
        if move in self.views.offered:
            text = self.game._play_legal(self.views.offered[move])
        else:
            with refused_as("illegal_move"):
                text = self.game.play(move)
        self._note_move()
        return Played(number, seat, text, [list(deck) for deck in self.game.decks[shuffles:]])

    def present(self, seat: int | None, look: bool) -> Json:
        """A seat's compact view without its history. Its values are shared, and must not be changed."""
        return self.views.shared() | self.views.own(seat, look)

    @property
    def events_told(self) -> int:
        return self._events_before + self._events

    def events(self, seat: int | None, start: int) -> list[str]:
        return self._history.logs[SPECTATOR if seat is None else seat][start - self._events_before :]

    def events_json(self, seat: int | None, start: int, look: bool) -> str:
        events = self.events(seat, start)
        return f"[{','.join(events if look else map(without_look, events))}]"

    def sentences_json(self, seat: int | None, start: int) -> str:
        return self._transcript.to_json(seat, start - self._events_before)

    @property
    def mark(self) -> tuple[int, int]:
        """For `back_at`."""
        return self.game.move_count, len(self.game.decks)

    async def back_at(self, mark: tuple[int, int]) -> "Match":
        """The game as it was, without asking the disk."""
        if mark == self.mark:
            return self
        record = self.game.record()
        record.update(moves=record["moves"][: mark[0]], decks=record["decks"][: mark[1]])
        return await asyncio.to_thread(replayed, Tail(record, self._start), self.seed)

    def take_checkpoints(self) -> dict[int, str]:
        taken, self.checkpoints = self.checkpoints, {}
        return taken

    def _mark_position(self) -> None:
        self.on_turn: int = self.game.state.to_move  # Below 0 once the game is over.
        self._shuffles = len(self.game.decks)
        self._events, self._deals = len(self._history.logs[SPECTATOR]), len(self._history.deal_starts)

    def _note_move(self) -> None:
        seat, events, deals = self.on_turn, self._events, self._deals
        self._mark_position()
        self.views.note_move(seat, events, self._deals > deals)
        self.last_moves[seat] = self.number
        self.number += 1
        told = self._history.logs[SPECTATOR][events:]
        endings = [decode(event).get("ends") for event in told if '"ends"' in event]
        self.just_ended = "deal" if "deal" in endings else "trick" if "trick" in endings else None
        if self.just_ended or self.on_turn != seat:
            self.turn_began = self.number
        if self._deals > deals and not self.game.is_over:
            self._note_deal()

    def _note_deal(self) -> None:
        while self._unripe and self._deals >= self._unripe[0][0] + DEALS_BEFORE_USE:
            self.checkpoints[self.number] = self._unripe.pop(0)[1].model_dump_json()
        if self.number - self._last_checkpoint >= MOVES_BETWEEN_CHECKPOINTS:
            checkpoint = Checkpoint(
                code=code_of(self.game.spec),
                lasting=self._history.lasting,
                decks=[list(deck) for deck in self.game.decks[-self.game.state.shuffles_in_deal :]],
                moves=self.number,
                shuffles=self._shuffles_before + self._shuffles,
                events=self.events_told,
                last_moves=self.last_moves,
            )
            self._last_checkpoint = self.number
            self._unripe.append((self._deals, checkpoint))


@cache
def code_of(spec: GameSpec) -> str:
    sources = [version("oddhand")]
    for kind in spec.state.__mro__:
        with suppress(TypeError, OSError):
            sources.append(Path(inspect.getfile(kind)).read_bytes().decode(errors="replace"))
    return digest("".join(sources))[:12]


def replaying(tail: Tail, seed: int | None = None) -> Iterator[Match]:
    """One match, yielded at the tail's start and again after each of its moves."""
    games = replay_steps(tail.record, find, copy.deepcopy(tail.start.lasting) if tail.start else None)
    yield (match := Match(next(games), seed, tail.start))
    for _ in games:
        match._note_move()
        yield match


def replayed(tail: Tail, seed: int | None) -> Match:
    """Ready to be played on."""
    *_, match = islice(replaying(tail, seed), len(tail.record["moves"]) + 1)
    match.game.shuffler = shuffler_for(seed)
    match.just_ended, match.turn_began = None, match.number
    return match


async def tail_of(database: Database, game: str, first: int, last: int) -> Tail:
    """What it takes to replay the positions after `first` to `last` moves."""
    record, finished = await storage.opening(database, game)
    text = await storage.checkpoint(database, game, first)
    start = None
    if text and json.loads(text)["code"] == code_of(find(record["game"])):
        start = Checkpoint.model_validate_json(text)
        # An uploaded game is all in its opening.
        record["moves"] = record["moves"][start.moves :]
        record["decks"] = start.decks + record["decks"][start.shuffles :]
        record["dealer"] = start.lasting["dealer"]
    elif text:
        await database.write([storage.drop_checkpoints(game, -1)])
    moves = start.moves if start else 0
    del record["moves"][last - moves :]
    await storage.add_moves(database, game, record, moves, last)
    return Tail(record, start, finished)


async def load(
    database: Database, game: str, seed: int | None, moves: int = storage.ALL_MOVES, *, whole: bool = False
) -> Match:
    """A `whole` one is replayed from its first move, and not from a checkpoint."""
    tail = await tail_of(database, game, 0 if whole else moves, moves)
    match = await asyncio.to_thread(replayed, tail, seed)
    await keep_checkpoints(database, game, match, tail)
    return match


async def keep_checkpoints(database: Database, game: str, match: Match, tail: Tail) -> None:
    """Those that a replay has found, if the game was stored without them. It can do without."""
    if checkpoints := match.take_checkpoints():
        with suppress(Refusal):
            await database.write([storage.add_checkpoints(game, checkpoints, tail.finished)])

"""A table's state. `Match` holds the moves. The rest is stored as JSON, so a new field needs a default."""

import asyncio
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

import oddhand
from oddhand.core.game import Game
from oddhand.core.places import SPECTATOR
from oddhand.core.sentences import Transcript
from oddhand.core.view import without_look
from oddhand.server.refusals import refused_as

Rules = dict[str, Any]
NoticeKind = Literal["host", "removed", "seat_moved", "stand_in", "timed_out"]
Pace = Literal["slow", "normal", "fast"]
Seconds = Annotated[int, Field(ge=5, le=3600)]

NOTICES_KEPT = 5


class Member(BaseModel):
    id: str
    name: str
    person: str
    plays: bool = True
    # Someone who left is remembered, so that they can come back even to a locked table.
    left: bool = False
    claim: str | None = None
    claim_until: float = 0


class Player(BaseModel):
    """A member, or a bot of some level with its number among the table's bots.

    A bot has a name only in the seat of a guest who was removed.
    """

    member: str | None = None
    name: str | None = None
    bot: str | None = None
    number: int | None = None

    def identity(self) -> dict[str, Any]:
        return {"member": self.member, "name": self.name, "bot": self.bot, "number": self.number}


class Seat(Player):
    stand_in: bool = False
    hints: int = 0
    # Does not want to watch the bots play, until this seat's next turn.
    skipping: bool = False

    @property
    def automatic(self) -> bool:
        return self.bot is not None or self.stand_in


class Standing(Player):
    games: int = 0
    wins: int = 0


class Settings(BaseModel):
    locked: bool = False
    hints: bool = False
    open_look: bool = False
    turn_seconds: Seconds | None = None
    stand_in_seconds: Seconds | None = 60
    pace: Pace = "normal"


class NextGame(BaseModel):
    game: str
    rules: Rules
    changed: list[str]
    lineup: list[Player] = []


class CurrentGame(BaseModel):
    """The game being played, or the one just over."""

    id: str
    name: str
    changed: list[str]
    seats: list[Seat]
    guide_seed: int | None = None
    paused: bool = False
    over: bool = False
    ended_early: bool = False
    # The seats that have moved in this deal, and, while its score is up, those of them still reading it.
    in_deal: list[int] = []
    reading: list[int] | None = None
    # The members who joined after the deal, and those who have not yet left the result for the lobby.
    latecomers: list[str] = []
    at_result: list[str] = []
    # The numbers of the latest moves that a bot made because the turn timer ran out.
    timed_out: list[int] = []

    def seat_of(self, member: Member | None) -> int | None:
        if member is None:
            return None
        return next((index for index, seat in enumerate(self.seats) if seat.member == member.id), None)

    @property
    def solo(self) -> bool:
        return len([seat for seat in self.seats if seat.member]) == 1


class ChatLine(BaseModel):
    id: int
    member: str
    name: str
    text: str
    at: float


class Notice(BaseModel):
    """Something that happened to a member, which everyone is told."""

    id: int
    kind: NoticeKind
    member: str
    name: str


class TableState(BaseModel):
    id: str
    host: str
    members: list[Member]
    next: NextGame
    for_friends: bool = True
    settings: Settings = Settings()
    game: CurrentGame | None = None
    tally: list[Standing] = []
    chat: list[ChatLine] = []
    notices: list[Notice] = []

    @property
    def stage(self) -> str:
        if self.game is None:
            return "lobby"
        return "over" if self.game.over else "playing"

    @property
    def running(self) -> CurrentGame | None:
        return self.game if self.game and not self.game.over else None

    @property
    def active(self) -> list[Member]:
        return [member for member in self.members if not member.left]

    def known_as(self, person: str) -> Member | None:
        """This person's membership, even if they have left."""
        return next((member for member in self.members if member.person == person), None)

    def is_playing(self, member: Member) -> bool:
        return self.running is not None and self.running.seat_of(member) is not None

    def has_place(self, member: Member) -> bool:
        """Whether they keep their name, and count towards the table's limit."""
        return not member.left or member.id == self.host or self.is_playing(member)

    def announce(self, kind: NoticeKind, member: Member) -> None:
        number = self.notices[-1].id + 1 if self.notices else 1
        self.notices.append(Notice(id=number, kind=kind, member=member.id, name=member.name))
        del self.notices[:-NOTICES_KEPT]

    def mentions(self, member: Member) -> Iterator[Player]:
        players: list[Player] = [*self.next.lineup, *self.tally, *(self.game.seats if self.game else [])]
        return (player for player in players if player.member == member.id)

    def summary(self, updated: float) -> dict[str, Any]:
        return {
            "id": self.id,
            "game": self.running.name if self.running else self.next.game,
            "stage": self.stage,
            "names": [member.name for member in self.active],
            "for_friends": self.for_friends,
            "updated": updated,
        }


class Played(NamedTuple):
    number: int
    seat: int
    move: str
    decks: list[list[str]]


@dataclass(slots=True)
class Match:
    game: Game
    # For each move, the seat that made it and the number of shuffles before it.
    steps: list[tuple[int, int]]
    seed: int | None = None
    # "trick" or "deal", if the move just made here ended one.
    just_ended: str | None = None
    # How many moves had been made when the present turn began. A turn is one seat's run of moves.
    turn_began: int = 0
    # Tells this run of moves from any other, such as the one after an undo.
    identity: object = field(default_factory=object)
    last_moves: dict[int | None, int] = field(init=False)
    transcript: Transcript = field(init=False)

    def __post_init__(self) -> None:
        self.last_moves = {seat: number for number, (seat, _) in enumerate(self.steps)}
        self.transcript = Transcript(self.game)

    @classmethod
    async def replayed(
        cls, record: dict[str, Any], steps: list[tuple[int, int]], seed: int | None
    ) -> "Match":
        return cls(await asyncio.to_thread(oddhand.replay, record, seed=seed), steps, seed, None, len(steps))

    @property
    def number(self) -> int:
        return len(self.steps)

    @property
    def mover(self) -> int:
        assert self.game.to_move is not None
        return self.game.to_move

    def play(self, move: str) -> Played:
        game, seat, shuffles = self.game, self.mover, len(self.game.decks)
        public_events = game.state.history.logs[SPECTATOR]
        told = len(public_events)
        with refused_as("illegal_move"):
            text = game.play(move)
        self.last_moves[seat] = self.number
        self.steps.append((seat, shuffles))
        endings = [json.loads(event).get("ends") for event in public_events[told:] if '"ends"' in event]
        self.just_ended = next((ending for ending in ("deal", "trick") if ending in endings), None)
        if self.just_ended or game.to_move != seat:
            self.turn_began = self.number
        return Played(self.number - 1, seat, text, [list(deck) for deck in game.decks[shuffles:]])

    def present(self, seat: int | None, look: bool) -> dict[str, Any]:
        """A seat's compact view without its history."""
        return self.game.view(seat)._present(True, look)

    @property
    def events_told(self) -> int:
        return len(self.game.state.history.logs[SPECTATOR])

    def events_json(self, seat: int | None, start: int, look: bool) -> str:
        events = self.game.state.history.logs[SPECTATOR if seat is None else seat][start:]
        return f"[{','.join(events if look else map(without_look, events))}]"

    def sentences_json(self, seat: int | None, start: int) -> str:
        return self.transcript.to_json(seat, start)

    async def cut(self, number: int) -> "Match":
        """The game as it was after that many moves."""
        record = self.game.record()
        record.update(moves=record["moves"][:number], decks=record["decks"][: self.steps[number][1]])
        return await Match.replayed(record, self.steps[:number], self.seed)

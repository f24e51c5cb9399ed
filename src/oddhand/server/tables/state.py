"""A table's state, apart from the moves. It is stored as JSON, so a new field needs a default."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

Rules = dict[str, Any]
NoticeKind = Literal["host", "removed", "seat_moved", "stand_in", "timed_out"]
Pace = Literal["slow", "normal", "fast"]

NOTICES_KEPT = 5


@dataclass(slots=True)
class Member:
    id: str
    name: str
    person: str
    plays: bool = True
    # Someone who left is remembered, so that they can come back even to a locked table.
    left: bool = False
    claim: str | None = None
    claim_until: float = 0
    # The member whose device they play on. Their own `person` is then one that no token gives.
    beside: str | None = None


@dataclass(slots=True)
class Player:
    """A member, or a bot of some level with its number among the table's bots.

    A bot has a name only in the seat of a guest who was removed.
    """

    member: str | None = None
    name: str | None = None
    bot: str | None = None
    number: int | None = None

    def identity(self) -> dict[str, Any]:
        return {"member": self.member, "name": self.name, "bot": self.bot, "number": self.number}


@dataclass(slots=True)
class Seat(Player):
    stand_in: bool = False
    hints: int = 0
    undos: int = 0
    # Does not want to watch the bots play, until this seat's next turn.
    skipping: bool = False

    @property
    def automatic(self) -> bool:
        return self.bot is not None or self.stand_in


@dataclass(slots=True)
class Standing(Player):
    games: int = 0
    wins: int = 0


@dataclass(slots=True)
class Settings:
    locked: bool = False
    hints: bool = False
    open_look: bool = False
    turn_seconds: int | None = None
    stand_in_seconds: int | None = 60
    pace: Pace = "normal"


@dataclass(slots=True)
class NextGame:
    game: str
    rules: Rules
    changed: list[str]
    lineup: list[Player] = field(default_factory=list)


@dataclass(slots=True)
class CurrentGame:
    """The game being played, or the one just over."""

    id: str
    name: str
    changed: list[str]
    seats: list[Seat]
    guide_seed: int | None = None
    # The challenge that has its cards. Only its player is shown it, and its result is final.
    challenge: str | None = None
    paused: bool = False
    over: bool = False
    ended_early: bool = False
    # The seats that have moved in this deal, and, while its score is up, those of them still reading it.
    in_deal: list[int] = field(default_factory=list)
    reading: list[int] | None = None
    # The members who joined after the deal, and those who have not yet left the result for the lobby.
    latecomers: list[str] = field(default_factory=list)
    at_result: list[str] = field(default_factory=list)
    # The numbers of the latest moves that a bot made because the turn timer ran out.
    timed_out: list[int] = field(default_factory=list)

    def seat_of(self, member: Member | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if member and seat.member == member.id:
                return index
        return None

    @property
    def solo(self) -> bool:
        return len([seat for seat in self.seats if seat.member]) == 1


@dataclass(slots=True)
class ChatLine:
    id: int
    member: str
    name: str
    text: str
    at: float


@dataclass(slots=True)
class Notice:
    """Something that happened to a member, which everyone is told."""

    id: int
    kind: NoticeKind
    member: str
    name: str


@dataclass(slots=True)
class TableState:
    id: str
    host: str
    members: list[Member]
    next: NextGame
    for_friends: bool = True
    # The table is for one try at this challenge, and nothing else. A daily deal has a day.
    challenge: str | None = None
    day: str | None = None
    settings: Settings = field(default_factory=Settings)
    game: CurrentGame | None = None
    tally: list[Standing] = field(default_factory=list)
    chat: list[ChatLine] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    @staticmethod
    def from_json(text: str) -> "TableState":
        return msgspec.json.decode(text, type=TableState)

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
        for member in self.members:
            if member.person == person:
                return member
        return None

    def party(self, member: Member) -> list[Member]:
        """The member, and those who play on their device."""
        return [member] + [other for other in self.members if other.beside == member.id]

    @property
    def with_devices(self) -> list[Member]:
        return [member for member in self.active if not member.beside]

    def is_playing(self, member: Member) -> bool:
        """Whether the running game has a seat for them, or for someone at their device."""
        current = self.running
        return current is not None and any(current.seat_of(each) is not None for each in self.party(member))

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
            "devices": len(self.with_devices),
            "for_friends": self.for_friends,
            "challenge": self.challenge,
            "day": self.day,
            "updated": updated,
        }

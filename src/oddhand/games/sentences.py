"""What is said about each event, for the page and the terminal alike.

A sentence is a catalogue key and typed values. Each front end looks the key up in its reader's language, and
writes cards and seats in its own way. If the value `name` is the reader's own seat, `<key>.you` is used.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeAlias

from pydantic_core import from_json, to_json

from oddhand.core.cards import NAMES
from oddhand.core.game import Game
from oddhand.core.places import SPECTATOR
from oddhand.core.spec import GameSpec
from oddhand.words import catalogue

Event = dict[str, Any]


@dataclass(frozen=True)
class CardName:
    card: str  # Such as "10H".
    subject: bool = False  # Russian declines a card. Without this it takes the form that follows a verb.
    special: bool = False  # Whether the Angel and the Devil go by those names.


@dataclass(frozen=True)
class SeatName:
    seat: int


# A list of cards or seats is joined with "and", and any other list with commas.
Value: TypeAlias = "int | str | CardName | SeatName | Sentence | Sequence[Value]"


@dataclass(frozen=True)
class Sentence:
    key: str
    values: dict[str, Value] = field(default_factory=dict)
    urgent: bool = False  # It must not be missed.


class Wording(Protocol):
    """How a game's events are put into words."""

    def sentences(self, event: Event, earlier: Sequence[Event]) -> Iterable[Sentence]:
        """What to say about the event, if anything. `earlier` holds the deal's public events before it."""


class DefaultWording:
    """Says `<game>.event.<type>`, with the event's fields as its values, if the game has such an entry."""

    def __init__(self, game: str) -> None:
        self.game = game

    def sentences(self, event: Event, earlier: Sequence[Event]) -> Iterable[Sentence]:
        kind = event["type"]
        # Naming the cards of a look would leave a crib for what is meant to be remembered.
        fields = (
            {} if kind == "look" else {k: v for k, v in event.items() if k not in ("type", "move", "ends")}
        )
        values = {"name" if key == "seat" else key: _typed(key, value) for key, value in fields.items()}
        if (key := f"{self.game}.event.{kind}") in catalogue("en"):
            return [Sentence(key, values)]
        if kind == "deal":
            return [sentence("event.deal", deal=event["deal"])]
        if kind == "result":
            return [sentence("event.result", scores=by_seat(event["change"]))]
        name = values.pop("name", None)
        what = [kind.replace("_", " "), *values.values()]
        return [
            sentence("event.other.seat", name=name, what=what) if name else sentence("event.other", what=what)
        ]


def wording_of(spec: GameSpec) -> Wording:
    own = spec.part("text")
    wording: Wording = own.WORDING if own else DefaultWording(spec.name)
    return wording


class Transcript:
    """Words a game's events as it goes on: each of them once, however many seats saw it alike."""

    def __init__(self, game: Game) -> None:
        self._history = game.state.history
        self._wording = wording_of(game.spec)
        # By an event's index and text, for the present deal and the one before.
        self._said: dict[tuple[int, str], str] = {}
        self._recent = 0

    def to_json(self, seat: int | None, start: int | None = None) -> str:
        """A list of sentences for each event from `start`, or for each in the seat's compact history."""
        recent = min(self._history.deal_starts[-2:], default=0)
        if recent != self._recent:
            self._recent, self._said = recent, {k: said for k, said in self._said.items() if k[0] >= recent}
        start = recent if start is None else start
        events = enumerate(self._history.logs[SPECTATOR if seat is None else seat][start:], start)
        return f"[{','.join([self._said.get(event) or self._say(*event) for event in events])}]"

    def _say(self, index: int, text: str) -> str:
        starts = self._history.deal_starts
        dealt = starts[bisect_right(starts, index) - 1] if starts and starts[0] <= index else 0
        earlier = _Events(self._history.logs[SPECTATOR], dealt, index)
        said = self._wording.sentences(from_json(text), earlier)
        self._said[index, text] = to_json([_plain(each) for each in said]).decode()
        return self._said[index, text]


class _Events(Sequence[Event]):
    """Part of a log, parsed only if it is read."""

    def __init__(self, log: list[str], start: int, stop: int) -> None:
        self._log, self._start, self._stop = log, start, stop

    def __len__(self) -> int:
        return self._stop - self._start

    def __getitem__(self, index: Any) -> Any:
        return self._parsed[index]

    @cached_property
    def _parsed(self) -> list[Event]:
        return [from_json(text) for text in self._log[self._start : self._stop]]


def sentence(key: str, /, **values: Value) -> Sentence:
    return Sentence(key, values)


def about(key: str, seat: int, /, **values: Value) -> Sentence:
    return Sentence(key, {"name": SeatName(seat), **values})


def ranked(figures: Sequence[int]) -> list[int]:
    """The seats, from the highest figure down."""
    return sorted(range(len(figures)), key=lambda seat: -figures[seat])


def by_seat(figures: Sequence[int]) -> list[Sentence]:
    """As in "Ann 120, Bo 96"."""
    return [about("list.score", seat, score=figures[seat]) for seat in ranked(figures)]


def _plain(value: Value) -> object:
    """Ready for JSON, with nothing that the page does not need."""
    if isinstance(value, Sentence):
        return {"key": value.key, "values": {name: _plain(item) for name, item in value.values.items()}}
    if isinstance(value, CardName):
        return {name: item for name, item in vars(value).items() if item}
    if isinstance(value, SeatName):
        return vars(value)
    return value if isinstance(value, int | str) else [_plain(item) for item in value]


def _typed(key: str, value: Any) -> Value:
    if isinstance(value, list | dict):
        return list(_typed_items(key, value))
    if key in ("seat", "seats", "dealer") and isinstance(value, int):
        return SeatName(value)
    if isinstance(value, str):
        return CardName(value) if value in NAMES else value.replace("_", " ")
    return "-" if value is None else int(value)


def _typed_items(key: str, items: list[Any] | dict[str, Any]) -> Iterator[Value]:
    for name, item in items.items() if isinstance(items, dict) else ((key, item) for item in items):
        yield _typed(name, item)

"""What is said about each event, for the page and the terminal alike.

A sentence is a catalogue key and typed values. Each front end looks the key up in its reader's language, and
writes cards and seats in its own way. If the value `name` is the reader's own seat, `<key>.you` is used.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from pydantic_core import to_json

from oddhand.core.cards import NAMES
from oddhand.core.spec import GameSpec
from oddhand.core.view import View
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
        """What to say about the event, if anything. `earlier` holds the deal's events before it."""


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
    """Words one seat's events as a game goes on, each of them once."""

    def __init__(self) -> None:
        self._count = 0
        self._deal: list[Event] = []
        self._recent: deque[list[str]] = deque([[]], maxlen=2)

    def to_json(self, view: View) -> str:
        """A list of sentences for each event of the view's compact history. Views must come in order."""
        events = view.events_from(self._count)
        self._count += len(events)
        starts = [index for index, event in enumerate(events) if event["type"] == "deal"]
        wording = wording_of(view.spec)
        for event in events[starts[-2] if starts[1:] else 0 :]:
            if event["type"] == "deal":
                self._deal = []
                self._recent.append([])
            said = list(wording.sentences(event, self._deal))
            self._recent[-1].append(to_json(_plain(said)).decode())
            self._deal.append(event)
        return f"[{','.join(said for deal in self._recent for said in deal)}]"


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

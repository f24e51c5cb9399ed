"""How a game looks in the terminal: what its display is given, the blocks it draws with, and the default."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from oddhand.core.cards import NAMES, SUITS
from oddhand.core.spec import GameSpec
from oddhand.games.sentences import CardName, Event, SeatName, Sentence, Value, ranked
from oddhand.words import entry, join, say

SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
FACE_DOWN = "░░░"
SPECIAL_CARDS = {"QH": "angel", "JS": "devil"}

_IN_EVERY_VIEW = re.compile(
    "game|seat|players|rules|dealer|deal|to_move|is_over|scores|winners|move_count|legal_moves|ranges|history.*"
)


@dataclass(frozen=True)
class Scene:
    """One seat's or a spectator's `view.to_dict()`, and what the seats are called."""

    view: dict[str, Any]
    names: Sequence[str]
    keeps_look: bool = False  # Whether cards that are meant to be remembered stay in sight.

    @property
    def seat(self) -> Any:
        return self.view["seat"]

    @property
    def seats(self) -> range:
        return range(len(self.names))

    def name(self, seat: int) -> str:
        return say("terminal.you") if seat == self.seat else self.names[seat]

    def label(self, seat: int) -> str:
        """A seat's name, marked if it deals."""
        is_dealer = seat == self.view["dealer"]
        return say("terminal.dealer", name=self.name(seat)) if is_dealer else self.name(seat)

    def write(self, *sentences: Sentence) -> str:
        return " ".join(write(sentence, self.names, self.seat) for sentence in sentences)


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Notice:
    """A line that must not be missed."""

    text: str


@dataclass(frozen=True)
class Aside:
    """A reminder that a practised player can skip."""

    text: str


@dataclass(frozen=True)
class Grid:
    """Columns of text. Those that hold only numbers are aligned to the right."""

    rows: Sequence[Sequence[object]]
    headings: Sequence[object] = ()


@dataclass(frozen=True)
class Place:
    """A card drawn large. One that lies face down can still be named, for a seat that knows it."""

    card: str | None
    label: object = ""
    face_up: bool = True
    caption: str = ""


@dataclass(frozen=True)
class Spread:
    """A row of large cards. None leaves a gap."""

    places: Sequence[Place | None]


Block = str | Heading | Notice | Aside | Grid | Spread


class Display(Protocol):
    """A game's part of the terminal. Subclass `DefaultDisplay` to replace only some of it."""

    def table(self, scene: Scene) -> Iterable[Block]:
        """The table as it lies now."""

    def sheet(self, scene: Scene, result: Event, earlier: Sequence[Event]) -> Iterable[Block]:
        """A deal's score sheet. `earlier` holds the deal's events before its result."""

    def score(self, scored: dict[str, Any]) -> Iterable[Block]:
        """The items of a score that `oddhand score` gives."""

    def question(self, scene: Scene) -> str:
        """What the seat on turn is asked."""

    def choices(self, scene: Scene) -> list[tuple[str, str]]:
        """What may be typed, and what each means."""

    def aliases(self, scene: Scene) -> dict[str, str]:
        """Other first words for a move, and what each stands for now."""

    def tips(self, scene: Scene) -> Iterable[Sentence]:
        """The tips of a guided deal that fit this moment. Each is shown once."""

    def is_out(self, scene: Scene, seat: int) -> bool:
        """Whether the seat will never move again, though the game goes on."""


class DefaultDisplay:
    """Draws any game from its view alone."""

    def table(self, scene: Scene) -> Iterator[Block]:
        view = scene.view
        yield Heading(say("terminal.deal", deal=view["deal"]))
        scores = [[scene.label(seat), view["scores"][seat]] for seat in scene.seats]
        yield Grid(scores, ["", say("terminal.column.total")])
        own = [key for key in view if not _IN_EVERY_VIEW.fullmatch(key)]
        yield Grid([[_plain(key), _plain(view[key])] for key in own])

    def sheet(self, scene: Scene, result: Event, earlier: Sequence[Event]) -> Iterator[Block]:
        yield Heading(say("terminal.sheet", deal=say("terminal.deal", deal=result["deal"])))
        change, scores = result["change"], result["scores"]
        rows = [[scene.name(seat), signed(change[seat]), scores[seat]] for seat in ranked(change)]
        yield Grid(rows, ["", say("terminal.column.change"), say("terminal.column.total")])
        yield _fields(result, "type", "move", "ends", "deal", "change", "scores")

    def score(self, scored: dict[str, Any]) -> Iterator[Block]:
        yield _fields(scored, "score")

    def question(self, scene: Scene) -> str:
        return say("terminal.turn")

    def choices(self, scene: Scene) -> list[tuple[str, str]]:
        runs = [f"{run['verb']} {run['min']}-{run['max']}" for run in scene.view["ranges"]]
        return [(typed, "") for typed in (*scene.view["legal_moves"], *runs)]

    def aliases(self, scene: Scene) -> dict[str, str]:
        return {}

    def tips(self, scene: Scene) -> Iterator[Sentence]:
        yield from ()

    def is_out(self, scene: Scene, seat: int) -> bool:
        return False


def display_of(spec: GameSpec) -> Display:
    own = spec.part("text")
    display: Display = own.DISPLAY if own else DefaultDisplay()
    return display


def write(value: Value, names: Sequence[str] = (), viewer: int | None = None) -> Any:
    """A sentence, or one of its values, as the terminal shows it."""
    match value:
        case int() | str():
            return value
        case CardName(name, subject, special):
            is_titled = special and not subject and name in SPECIAL_CARDS
            return f"{say(f'felt.the.{SPECIAL_CARDS[name]}')} {card(name)}" if is_titled else card(name)
        case SeatName(seat):
            return names[seat]
        case Sentence(key, values):
            if viewer is not None and values.get("name") == SeatName(viewer) and entry(f"{key}.you"):
                key = f"{key}.you"
            return say(key, **{name: write(item, names, viewer) for name, item in values.items()})
    items = [str(write(item, names, viewer)) for item in value]
    if value and isinstance(value[0], SeatName):
        return join(items)
    return (" " if value and isinstance(value[0], CardName) else ", ").join(items)


def card(name: str) -> str:
    """`10H` as `10♥`, which the screen colours wherever it stands."""
    return name[:-1] + SUIT_SYMBOLS[name[-1]]


def cards(names: Iterable[str]) -> str:
    return " ".join(map(card, names))


def signed(number: int) -> str:
    return f"{number:+}" if number else "0"


def _fields(fields: Mapping[str, Any], *left_out: str) -> str:
    return "; ".join(f"{_plain(key)} {_plain(fields[key])}" for key in fields if key not in left_out)


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return f"({_fields(value)})"
    if isinstance(value, list):
        return (" | " if value and isinstance(value[0], list) else " ").join(map(_plain, value))
    if isinstance(value, str):
        return card(value) if value in NAMES else value.replace("_", " ")
    return "-" if value is None else str(value)

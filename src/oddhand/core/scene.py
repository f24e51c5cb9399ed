"""How a game looks in the terminal: what its display is given, and the blocks that it draws with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from oddhand.core.cards import JOKERS, SUITS, names_of
from oddhand.core.sentences import CardName, Event, SeatName, Sentence, Value, own_key, ranked
from oddhand.core.spec import GameSpec
from oddhand.words import entry, join, say

SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
JOKER_NAMES = names_of(JOKERS)
FACE_DOWN = "░░░"
SPECIAL_CARDS = {"QH": "angel", "JS": "devil"}


@dataclass(frozen=True)
class Scene:
    """One seat's or a spectator's `view.to_dict()`, and what the seats are called."""

    spec: GameSpec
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

    def label(self, seat: int, marks_dealer: bool = True) -> str:
        """A seat's name, with its team and whether it deals."""
        teams, marks = self.spec.state.teams, []
        if teams and (self.seat is None or teams > 2):
            marks.append(say("terminal.team", number=seat % teams + 1))
        elif teams and seat != self.seat and seat % teams == self.seat % teams:
            marks.append(say("terminal.partner"))
        if marks_dealer and seat == self.view["dealer"]:
            marks.append(say("terminal.dealer"))
        return f"{self.name(seat)} ({', '.join(marks)})" if marks else self.name(seat)

    def ranked(self, figures: Sequence[int]) -> list[int]:
        return ranked(figures, self.spec.lowest_wins)

    def say(self, key: str, /, **values: object) -> str:
        """For an entry that states a rule, which a variant may have reworded."""
        return say(own_key(self.spec, key), **values)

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
class BigCard:
    """A card drawn large. One that lies face down can still be named, for a seat that knows it."""

    card: str | None
    label: object = ""
    face_up: bool = True
    caption: str = ""


@dataclass(frozen=True)
class Spread:
    """A row of large cards. None leaves a gap."""

    places: Sequence[BigCard | None]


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
        return {}

    def tips(self, scene: Scene) -> Iterable[Sentence]:
        """The tips of a guided deal that fit this moment. Each is shown once."""
        return ()

    def is_out(self, scene: Scene, seat: int) -> bool:
        """Whether the seat will never move again, though the game goes on."""
        return False


def write(value: Value, names: Sequence[str] = (), viewer: int | None = None) -> Any:
    """A sentence, or one of its values, as the terminal shows it."""
    match value:
        case int() | float() | str():
            return value
        case None:
            return "-"
        case CardName(name, subject, special):
            if name in JOKER_NAMES:
                return f"{name} ({say('terminal.joker').lower()})"
            is_titled = special and not subject and name in SPECIAL_CARDS
            return f"{say(f'felt.the.{SPECIAL_CARDS[name]}')} {card(name)}" if is_titled else card(name)
        case SeatName(seat):
            return names[seat]
        case Sentence(key, values):
            if viewer is not None and values.get("name") == SeatName(viewer) and entry(f"{key}.you"):
                key = f"{key}.you"
            written = {name: write(item, names, viewer) for name, item in values.items()}
            if viewer is not None and values.get("what") == SeatName(viewer):
                written["what"] = say("terminal.you")
            return say(key, **written)
    items = [str(write(item, names, viewer)) for item in value]
    if value and isinstance(value[0], SeatName):
        return join(items)
    return (" " if value and isinstance(value[0], CardName) else ", ").join(items)


def card(name: str) -> str:
    """`10H` as `10♥`, which the screen colours wherever it stands."""
    return name if name in JOKER_NAMES else name[:-1] + SUIT_SYMBOLS[name[-1]]


def cards(names: Iterable[str]) -> str:
    return " ".join(map(card, names))


def signed(number: int) -> str:
    return f"{number:+}" if number else "0"

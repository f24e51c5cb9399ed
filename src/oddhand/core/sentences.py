"""What is said about each event, for the page and the terminal alike.

A sentence is a catalogue key and typed values. Each front end looks the key up in its reader's language, and
writes cards and seats in its own way. If the value `name` is the reader's own seat, `<key>.you` is used.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Protocol, TypeAlias

from msgspec.json import decode

from oddhand.core.cards import NAMES, SUITS
from oddhand.core.game import Game
from oddhand.core.history import encode
from oddhand.core.places import SPECTATOR
from oddhand.core.schema import Verb
from oddhand.core.spec import GameSpec, name_of_game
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
Value: TypeAlias = "int | float | str | CardName | SeatName | Sentence | Sequence[Value] | None"


@dataclass(frozen=True)
class Sentence:
    key: str
    values: dict[str, Value] = field(default_factory=dict)
    urgent: bool = False  # It must not be missed.


class Wording(Protocol):
    """Chooses the sentences for some types of event. The others get those of `default_sentences`."""

    @property
    def types(self) -> Collection[str]: ...

    def sentences(self, event: Event, earlier: Sequence[Event]) -> Iterable[Sentence]:
        """What to say about the event, if anything. `earlier` holds the deal's public events before it."""


def sentences_for(spec: GameSpec, event: Event, earlier: Sequence[Event]) -> list[Sentence]:
    wording = _wording_of(spec)
    if wording is None or event["type"] not in wording.types:
        return list(default_sentences(spec, event, earlier))
    said = list(wording.sentences(event, earlier))
    return [one if (key := own_key(spec, one.key)) == one.key else replace(one, key=key) for one in said]


@cache
def _wording_of(spec: GameSpec) -> Wording | None:
    wording: Wording | None = spec.part("wording")
    return wording


def own_key(spec: GameSpec, key: str) -> str:
    """A variant has its parent's entries under its own name, where it may have reworded them."""
    topic, _, rest = key.partition(".")
    is_parents = topic != spec.name and topic in map(name_of_game, spec.state.__mro__[:-2])
    return f"{spec.name}.{rest}" if is_parents else key


def default_sentences(spec: GameSpec, event: Event, earlier: Sequence[Event]) -> Iterator[Sentence]:
    """The game's own `event.<type>`, with the event's fields as its values, or else a general sentence."""
    kind = event["type"]
    verb = next((verb for verb in spec.state.schema.verbs.values() if verb.event == kind), None)
    values = _values_of(spec, event, verb)
    if (key := f"{spec.name}.event.{kind}") in catalogue("en"):
        numbers = [value for value in values.values() if isinstance(value, int)]
        yield Sentence(key, {"count": numbers[0], **values} if numbers else values)
    elif verb and "seat" in event:
        yield _move(spec, event, verb, values)
    elif kind == "cards" and "target" in event:
        yield from _card_movement(spec, event, earlier)
    elif kind == "reveal":
        if "cards" in event:
            yield _revealed(event, values["source"])
    elif kind in ("deal", "shuffle", "trick"):
        yield Sentence(f"event.{kind}", {name: values[name] for name in ("deal", "name") if name in values})
    elif kind == "result":
        is_void = event.get("void")
        yield sentence("event.void") if is_void else sentence("event.result", scores=values["change"])
    else:
        yield _labelled(kind.replace("_", " ").capitalize(), values)


class Transcript:
    """Words a game's events as it goes on: each of them once, however many seats saw it alike."""

    def __init__(self, game: Game) -> None:
        self._history = game.state.history
        self._spec = game.spec
        # By an event's index and text, for the present deal and the one before.
        self._said: dict[tuple[int, str], str] = {}
        self._recent = 0

    def to_json(self, seat: int | None, start: int | None = None) -> str:
        """A list of sentences for each event from `start`, or for each in the seat's compact history."""
        start = self._history.recent if start is None else start
        events = enumerate(self._history.logs[SPECTATOR if seat is None else seat][start:], start)
        return f"[{','.join([self._said.get(event) or self._say(*event) for event in events])}]"

    def _say(self, index: int, text: str) -> str:
        if (recent := self._history.recent) != self._recent:
            self._recent, self._said = recent, {k: said for k, said in self._said.items() if k[0] >= recent}
        starts = self._history.deal_starts
        dealt = starts[bisect_right(starts, index) - 1] if starts and starts[0] <= index else 0
        earlier = _Events(self._history.logs[SPECTATOR], dealt, index)
        said = sentences_for(self._spec, decode(text), earlier)
        self._said[index, text] = encode([_plain(each) for each in said])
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
        return [decode(text) for text in self._log[self._start : self._stop]]


def sentence(key: str, /, **values: Value) -> Sentence:
    return Sentence(key, values)


def about(key: str, seat: int, /, **values: Value) -> Sentence:
    return Sentence(key, {"name": SeatName(seat), **values})


def ranked(figures: Sequence[int], lowest_wins: bool = False) -> list[int]:
    """The seats, from the best figure to the worst."""
    return sorted(range(len(figures)), key=lambda seat: figures[seat] if lowest_wins else -figures[seat])


def by_seat(figures: Sequence[int], lowest_wins: bool = False) -> list[Sentence]:
    """As in "Ann 120, Bo 96"."""
    return [about("list.score", seat, score=figures[seat]) for seat in ranked(figures, lowest_wins)]


def typed(kind: str, value: Any) -> Value:
    """A field of a view or an event as a sentence's value. The kind tells seats and suits from the rest."""
    if value is None:
        return "-"
    if isinstance(value, list | dict):
        items = value.items() if isinstance(value, dict) else ((kind, item) for item in value)
        return [typed(name, item) for name, item in items]
    if isinstance(value, bool):
        return sentence("event.yes" if value else "event.no")
    if isinstance(value, int):
        return SeatName(value) if kind in ("seat", "seats", "dealer") and value >= 0 else value
    if kind == "suit" and value in SUITS:
        return sentence(f"event.suit.{value}")
    return CardName(value) if value in NAMES else str(value).replace("_", " ")


def field_label(game: str, name: str) -> Value:
    key = f"{game}.field.{name}"
    return sentence("event.stock") if name == "stock" else sentence(key) if key in catalogue("en") else name


def _values_of(spec: GameSpec, event: Event, verb: Verb | None) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for key, value in event.items():
        # Naming the cards of a look would leave a crib for what is meant to be remembered.
        if key in ("type", "move", "ends", "table") or (event["type"], key) == ("look", "cards"):
            continue
        if key in ("source", "target") and isinstance(value, dict) and "place" in value:
            values[key] = field_label(spec.name, value["place"])
        elif key in ("change", "scores") and event["type"] == "result":
            values[key] = by_seat(value, spec.lowest_wins)
        else:
            kind = verb.kind if verb and key == verb.parameter else key
            values["name" if key == "seat" else key] = typed(kind, value)
    if event["type"] == "deal":
        values["name"] = values["dealer"]
    return values


def _move(spec: GameSpec, event: Event, verb: Verb, values: dict[str, Value]) -> Sentence:
    """Common verbs have sentences of their own, such as `event.verb.play.card`."""
    what = values.get(verb.parameter)
    if verb.kind in ("card", "cards"):
        kind, what = "card", what or _cards_of({"count": event.get("count", 1)})
    else:
        kind = "number" if verb.kind == "amount" else verb.kind
    if kind == "slot" and what:
        what = sentence("event.slot", slot=what)
    details = {name: value for name, value in values.items() if name not in ("count", verb.parameter)}
    key = f"event.verb.{verb.text}.{kind}"
    if key in catalogue("en") and (what is not None or kind == "none"):
        return about(key, event["seat"], **({} if what is None else {"what": what}))
    label = f"{spec.name}.verb.{verb.text}"
    shown = details if what is None else {**details, "what": what}
    return _labelled(sentence(label) if label in catalogue("en") else verb.text, shown)


def _card_movement(spec: GameSpec, event: Event, earlier: Sequence[Event]) -> Iterator[Sentence]:
    giver, taker = event["source"]["seat"], event["target"]["seat"]
    source, target = (field_label(spec.name, event[end]["place"]) for end in ("source", "target"))
    is_dealing = bool(earlier) and earlier[0]["move"] == event["move"]
    if taker is not None and giver is not None and giver != taker:
        # If the move named the cards, its sentence has said whose they were.
        key = "event.cards.get" if event["named"] else "event.cards.receive"
        yield about(key, taker, cards=_cards_of(event), giver=SeatName(giver))
    elif event["named"] or (is_dealing and "cards" not in event):
        return  # The move's sentence has named them, or they were dealt unseen.
    elif giver is not None:
        yield about("event.cards.put", giver, cards=_cards_of(event), place=target)
    elif taker is None:
        yield _laid(target, _cards_of(event, subject=True))
    elif event["source"]["place"] == "stock":
        yield about("event.cards.get", taker, cards=_cards_of(event))
    else:
        yield about("event.cards.take", taker, cards=_cards_of(event), place=source)


def _revealed(event: Event, place: Value) -> Sentence:
    shown: list[Value] = [CardName(name, subject=True) for name in event["cards"]]
    if len(event.get("slots", ())) == len(shown):
        pairs = zip(shown, event["slots"], strict=True)
        shown = [sentence("event.in_slot", card=card, slot=slot) for card, slot in pairs]
    owner = event["source"]["seat"]
    return _laid(place, shown) if owner is None else about("event.reveal", owner, cards=shown)


def _cards_of(event: Event, subject: bool = False) -> Value:
    """Those that the viewer saw, and the number of the rest."""
    seen = [CardName(name, subject) for name in event.get("cards", ())]
    if not (unseen := event["count"] - len(seen)):
        return seen
    number = sentence("event.count.subject" if subject else "event.count", count=unseen)
    return sentence("list.and", first=seen, last=number) if seen else number


def _laid(place: Value, cards: Value) -> Sentence:
    return sentence("event.cards.laid", place=place, cards=cards)


def _labelled(label: Value, values: dict[str, Value]) -> Sentence:
    """For what has no sentence: "Ann: Knock (7)."."""
    details = [_as_subject(value) for name, value in values.items() if name != "name"]
    what = sentence("event.details", label=label, details=details) if details else label
    if isinstance(name := values.get("name"), SeatName):
        return about("event.other.seat", name.seat, what=what)
    return sentence("event.other", what=what)


def _as_subject(value: Value) -> Value:
    if isinstance(value, list):
        return list(map(_as_subject, value))
    return replace(value, subject=True) if isinstance(value, CardName) else value


def _plain(value: Value) -> object:
    """Ready for JSON, with nothing that the page does not need."""
    if value is None:
        return "-"
    if isinstance(value, (int, float, str)):
        return value
    if isinstance(value, Sentence):
        return {"key": value.key, "values": {name: _plain(item) for name, item in value.values.items()}}
    if isinstance(value, CardName):
        return {name: item for name, item in vars(value).items() if item}
    if isinstance(value, SeatName):
        return vars(value)
    return [_plain(item) for item in value]

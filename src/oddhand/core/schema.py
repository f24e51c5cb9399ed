"""What a game's class declares, read and checked once: its fields, options, verbs and phases."""

import inspect
import re
import types
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from oddhand.core.cards import ACE, KING, NAMES, NO_SEAT
from oddhand.core.errors import GameError
from oddhand.core.fields import PER_SEAT, Audience, FieldDeclaration, OptionDeclaration
from oddhand.core.moves import MOST_CHOICES, MOST_TO_CHOOSE_FROM, WORD, MoveDeclaration
from oddhand.core.places import (
    EVERYONE,
    MOST_COPIES,
    MOST_SEATS,
    NOBODY,
    Hand,
    HandWithCopies,
    Pile,
    Place,
    Row,
    Trick,
    viewer,
)

LONGEST_ROW = 32
MOST_AMOUNT = 100_000
_PLACES: dict[str, type[Place]] = {"hand": Hand, "pile": Pile, "trick": Trick, "row": Row}
_STARTS_AS_NONE = ("card", "suit", "seat", "slot")
# A view's and an event's own keys.
_VIEW_KEYS = ("game", "seat", "rules", "is_over", "winners", "move_count", "ranges", "history", "layout")
_EVENT_TYPES = ("deal", "result", "cards", "reveal", "shuffle", "trick")
_EVENT_KEYS = ("type", "move", "seat", "ends", "count")


@dataclass(frozen=True)
class Field:
    name: str
    # "hand", "pile", "trick" or "row"; or "number", "flag", or a kind of value from `cards.py`.
    kind: str
    audience: Audience
    per_seat: bool
    size: int | None  # Of a list of numbers, or the most cards that a place holds.
    start: int
    lasting: bool
    face_down: bool
    place: type[Place] | None
    is_engines: bool

    def viewers(self, owner: int) -> int:
        return {"public": EVERYONE, "private": viewer(owner), "hidden": NOBODY}[self.audience]

    def blank(self, players: int, most_players: int) -> Any:
        if self.place is None:
            length = players if self.per_seat else self.size
            return self.start if length is None else [self.start] * length
        owners = range(players) if self.per_seat else [NO_SEAT]
        places = [self.place(self.size or 0, most_players, owner) for owner in owners]
        for owner, place in zip(owners, places, strict=True):
            place._clear(self.viewers(owner))
        return places if self.per_seat else places[0]


@dataclass(frozen=True)
class Option:
    name: str
    annotation: Any
    declaration: OptionDeclaration
    choices: tuple[str, ...]  # Of a Literal.

    @property
    def is_number(self) -> bool:
        return self.annotation in (int, bool)


@dataclass(frozen=True)
class Verb:
    name: str  # Of its method.
    text: str
    kind: str  # What it takes: "none", "number", "amount", or a kind of value such as "card" or "suit".
    parameter: str
    least: int  # The argument of its first move. For "cards" that is a set of positions in the sorted hand.
    size: int
    declaration: MoveDeclaration
    first: int = 0

    @cached_property
    def stop(self) -> int:
        return self.first + self.size

    @cached_property
    def event(self) -> str:
        return self.name.rstrip("_")

    @cached_property
    def numbering(self) -> tuple[int, int, int, int]:
        return self.first, self.least, self.size, int(self.kind == "amount")


class ByAudience(NamedTuple):
    """A game's options and fields, sorted by what a view must do with them."""

    public_values: list[str]
    public_lists: list[str]
    shared_places: list[str]
    seats_places: list[str]
    private: list[Field]
    hidden: list[Field]


class Schema:
    spec: Any  # The GameSpec that was made from it.

    def __init__(self, game: Any, engine: type) -> None:
        self.game = game
        self.deck: tuple[int, ...] = _read_deck(game)
        self.has_copies = len(set(self.deck)) < len(self.deck)
        self.card_limit = max(self.deck) + 1
        if not 2 <= game.min_players <= game.max_players <= MOST_SEATS:
            raise mistake(game, f"min_players and max_players must rise, and lie from 2 to {MOST_SEATS}.")
        self.fields: dict[str, Field] = {}
        self.options: dict[str, Option] = {}
        self.phases: dict[str, int] = {}
        self._engine, self._moves = engine, dict[str, MoveDeclaration]()
        self._hints = _hints_of(game, game)
        for owner in reversed(game.__mro__):
            for name, value in vars(owner).items():
                self._read(owner, name, value)
        if not self.phases or not self._moves:
            raise mistake(game, "a game needs at least one @phase method and one @move method.")
        self.verbs = self._numbered([self._verb(name, declared) for name, declared in self._moves.items()])
        self.places = [field for field in self.fields.values() if field.place]
        self.own_fields = [field for field in self.fields.values() if not field.is_engines]

    @property
    def shape(self) -> tuple[Any, ...]:
        fields = [(field.name, field.kind, field.audience, field.per_seat) for field in self.own_fields]
        return fields, list(self.verbs), list(self.phases), self.game.max_players

    @cached_property
    def authors_methods(self) -> list[Any]:
        """Every function of the class and its parents, apart from the engine's and those derived."""
        members = (
            value
            for owner in self.game.__mro__
            if owner is not self._engine
            for value in vars(owner).values()
        )
        return [
            f for f in members if inspect.isfunction(f) and not f.__code__.co_filename.startswith("<derived")
        ]

    def uses(self, *names: str) -> bool:
        """Whether the author's methods mention any of the names."""
        return any(names_in(method.__code__) & set(names) for method in self.authors_methods)

    def near_miss(self, name: str) -> str:
        """A further sentence, if one of the author's methods looks like a misspelling of the name."""
        unused = [method.__name__ for method in self.authors_methods if not self.uses(method.__name__)]
        close = get_close_matches(name, unused, n=1, cutoff=0.5)
        return f" Is {close[0]} meant to be it?" if close else ""

    def places_in(self, cells: Mapping[str, Any]) -> Iterator[tuple[str, int | None, Place]]:
        """Each place in a position's attributes, with its field's name and its owner."""
        for field in self.places:
            if field.per_seat:
                yield from ((field.name, owner, place) for owner, place in enumerate(cells[field.name]))
            else:
                yield field.name, None, cells[field.name]

    @cached_property
    def by_audience(self) -> ByAudience:
        values = [field for field in self.fields.values() if not field.place]
        public = [field for field in values if field.audience == "public"]
        lists = [field.name for field in public if field.per_seat or field.size is not None]
        return ByAudience(
            [*self.options, *(field.name for field in public if field.name not in lists)],
            lists,
            [field.name for field in self.places if not field.per_seat],
            [field.name for field in self.places if field.per_seat],
            [field for field in values if field.audience == "private"],
            [field for field in values if field.audience == "hidden"],
        )

    def verb_of(self, phase: int, move: int) -> Verb:
        for first, stop, verb in self._runs_by_phase[phase]:
            if first <= move < stop:
                return verb
        raise GameError(f"No move has the number {move}.")

    @cached_property
    def _runs_by_phase(self) -> list[list[tuple[int, int, Verb]]]:
        return [
            [
                (verb.first, verb.stop, verb)
                for verb in self.by_priority
                if verb.declaration.during in (None, name)
            ]
            for name in self.phases
        ]

    @cached_property
    def by_priority(self) -> list[Verb]:
        """A verb that borrows another's numbers during a phase comes before it."""
        return sorted(self.verbs.values(), key=lambda verb: verb.declaration.during is None)

    def _read(self, owner: type, name: str, value: Any) -> None:
        is_move, is_phase = hasattr(value, "declared_move"), hasattr(value, "declared_phase")
        is_field = isinstance(value, FieldDeclaration | OptionDeclaration)
        if (is_move or is_phase or is_field) and owner is not self._engine:
            is_taken = hasattr(self._engine, name) and name != "deals"
            if is_taken or name in (_VIEW_KEYS if is_field else _EVENT_TYPES if is_move else ()):
                raise mistake(owner, f"oddhand uses the name {name!r} itself. Choose another.", name)
            if name in (self._moves | self.phases if is_field else self.fields | self.options):
                raise mistake(owner, f"{name!r} names both a field and a method. Rename one.", name)
        if is_field and name not in self._hints:
            raise mistake(owner, f"{name} needs a type, as in `{name}: int = public()`.", name)
        if isinstance(value, FieldDeclaration):
            self.fields[name] = self._field(owner, name, value)
        elif isinstance(value, OptionDeclaration):
            self.options[name] = _option(owner, name, self._hints[name], value)
        elif name in self.options:
            # A variant gives an option a new default.
            old = self.options[name]
            self.options[name] = replace(old, declaration=replace(old.declaration, default=value))
        elif name == "players" and owner is not self._engine:
            raise mistake(owner, "give the table's sizes as min_players and max_players.", name)
        elif name in self.fields:
            raise mistake(
                owner, f"{name} is a field, so it is declared with public, private or hidden.", name
            )
        elif is_move:
            self._moves[name] = value.declared_move
        elif is_phase:
            self.phases.setdefault(name, len(self.phases))

    def _field(self, owner: type, name: str, declared: FieldDeclaration) -> Field:
        hint, size = self._hints[name], declared.size
        per_seat = get_origin(hint) is Annotated and PER_SEAT in get_args(hint)
        is_list = not per_seat and get_origin(hint) is list
        kind = _kind_of(get_args(get_args(hint)[0] if per_seat else hint)[0] if per_seat or is_list else hint)
        place, problem = _PLACES.get(kind), ""
        if not kind or (place and is_list):
            problem = (
                "must be a Hand, Pile, Trick or Row; an int, bool, Card, CardSet, Suit, Seat or SeatSet; "
                "PerSeat of one of those; or a list[int] with a size"
            )
        elif declared.audience == "private" and not per_seat:
            problem = "is private, so it must be PerSeat: each seat sees its own"
        elif place and declared.lasting:
            problem = "cannot be lasting: each deal gathers all the cards"
        elif place is Trick and (declared.audience != "public" or per_seat):
            problem = "is a Trick, so it must be public and not PerSeat"
        elif (is_list or place is Row) and not size:
            problem = "needs a size, as in public(size=5)"
        elif place is Row and size and size > LONGEST_ROW:
            problem = f"is a Row, which has {LONGEST_ROW} slots at most"
        if problem:
            raise mistake(owner, f"{name} {problem}.", name)
        if place and not size:
            size = self.game.max_players if place is Trick else len(self.deck)
        start = declared.start if declared.start is not None else -1 if kind in _STARTS_AS_NONE else 0
        return Field(
            name,
            kind,
            declared.audience,
            per_seat,
            size if place or is_list else None,
            bool(start) if kind == "flag" else start,
            declared.lasting,
            declared.face_down,
            HandWithCopies if place is Hand and self.has_copies else place,
            owner is self._engine,
        )

    def _verb(self, name: str, declared: MoveDeclaration) -> Verb:
        method = getattr(self.game, name)
        parameters = list(inspect.signature(method).parameters)[2:]
        text = declared.verb or name.rstrip("_")
        if len(inspect.signature(method).parameters) not in (2, 3):
            raise mistake(method, f"a move takes self, the seat and at most one argument; {name} does not.")
        if not re.fullmatch("[a-z][a-z_]*", text):
            raise mistake(method, f"a move's verb is made of a to z and _, unlike {text!r}.")
        if not parameters:
            return Verb(name, text, "none", "", 0, 1, declared)
        # An override need not repeat the annotation.
        first = next(vars(c)[name] for c in self.game.__mro__ if hasattr(vars(c).get(name), "declared_move"))
        parameter = list(inspect.signature(first).parameters)[-1]
        if parameter in _EVENT_KEYS:
            raise mistake(first, f"oddhand uses the name {parameter!r} in events. Rename that argument.")
        kind = "number" if declared.numbers else _kind_of(_hints_of(first, self.game).get(parameter))
        least, stop = self._arguments(first, kind, declared)
        kind = "amount" if kind == "number" and stop - least > WORD else kind
        return Verb(name, text, kind, parameter, least, stop - least, declared)

    def _arguments(self, method: Any, kind: str, declared: MoveDeclaration) -> tuple[int, int]:
        rows = [field.size or 0 for field in self.fields.values() if field.kind == "row"]
        sizes = {
            "card": self.card_limit,
            "suit": 4,
            "seat": self.game.max_players,
            "slot": max(rows, default=0),
        }
        if sizes.get(kind):
            return 0, sizes[kind]
        if kind == "rank":
            return ACE, KING + 1
        if numbers := declared.numbers:
            if numbers.step != 1 or numbers.start < 0 or numbers.stop > MOST_AMOUNT + 1:
                raise mistake(method, f"numbers is a range within 0 to {MOST_AMOUNT}, in steps of 1.")
            return numbers.start, numbers.stop
        if kind != "cards":
            raise mistake(
                method,
                "annotate the move's argument as Card, CardSet, Rank, Suit, Seat or (in a game with a Row) "
                "Slot, or list its values with @move(numbers=range(...)).",
            )
        hand = self.fields.get(declared.among or "")
        if (
            hand is None
            or hand.place is not Hand
            or not hand.per_seat
            or declared.hand_size > MOST_TO_CHOOSE_FROM
        ):
            raise mistake(
                method,
                f"a move names several cards only from a PerSeat[Hand] of up to {MOST_TO_CHOOSE_FROM} cards "
                'of a single deck, as in @move(among="hands"). Otherwise take one card a move.',
            )
        return int(not declared.may_be_none), 1 << declared.hand_size

    def _numbered(self, verbs: list[Verb]) -> dict[str, Verb]:
        """In the order of declaration, with amounts last."""
        numbered: dict[str, Verb] = {}
        free = 0
        for verb in sorted(verbs, key=lambda verb: verb.kind == "amount"):
            method, like = getattr(self.game, verb.name), verb.declaration.numbered_like
            if like or verb.declaration.during:
                if like not in numbered or verb.declaration.during not in self.phases:
                    raise mistake(
                        method, "numbered_like names an earlier move, and goes with during, a phase."
                    )
                if verb.size > numbered[like].size:
                    raise mistake(method, f"{like} has too few action numbers to share with {verb.name}.")
                numbered[verb.name] = replace(verb, first=numbered[like].first)
                continue
            numbered[verb.name] = replace(verb, first=free)
            free += verb.size
            if verb.kind != "amount" and free > MOST_CHOICES:
                raise mistake(
                    method,
                    f"with {verb.name} the game has {free} different moves, and {MOST_CHOICES} is the most. "
                    f"A move that takes a card counts {self.card_limit}.",
                )
        return numbered


def mistake(culprit: Any, problem: str, name: str = "") -> GameError:
    """An error that points to the author's class or function, or to where the class declares `name`."""
    try:
        lines, first = inspect.getsourcelines(culprit)
        declares = re.compile(rf"\s*(def |self\.)?{name}\b" if name else r"\s*(def|class) ")
        offset = next((number for number, line in enumerate(lines) if declares.match(line)), 0)
        return GameError(f"{inspect.getsourcefile(culprit)}, line {first + offset}: {problem}")
    except (OSError, TypeError):
        return GameError(f"{culprit.__qualname__}: {problem}")


def names_in(code: types.CodeType) -> set[str]:
    """The globals and attributes that some code names, nested functions included."""
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return set(code.co_names).union(*inner)


def _hints_of(thing: Any, game: type) -> dict[str, Any]:
    try:
        return get_type_hints(thing, include_extras=True)
    except NameError as error:
        raise mistake(game, f"an annotation cannot be read: {error}.") from None


def _kind_of(hint: Any) -> str:
    if get_origin(hint) is Annotated:
        return str(get_args(hint)[1]) if get_args(hint)[0] is int else ""
    plain: dict[Any, str] = {int: "number", bool: "flag"} | {place: kind for kind, place in _PLACES.items()}
    return plain.get(hint, "")


def _read_deck(game: Any) -> tuple[int, ...]:
    deck = game.deck
    if not isinstance(deck, tuple | list) or not deck or any(card not in range(len(NAMES)) for card in deck):
        raise mistake(game, 'deck is a tuple of cards, such as STANDARD_DECK or deck_of("9 10 J").', "deck")
    card, copies = Counter(deck).most_common(1)[0]
    if copies > MOST_COPIES:
        raise mistake(game, f"the deck has {NAMES[card]} {copies} times; {MOST_COPIES} is the most.", "deck")
    return tuple(deck)


def _option(owner: type, name: str, hint: Any, declared: OptionDeclaration) -> Option:
    choices = get_args(hint) if get_origin(hint) is Literal else ()
    may_be_none = get_origin(hint) in (Union, types.UnionType) and set(get_args(hint)) == {int, type(None)}
    if hint is int or may_be_none:
        if not {"ge", "le"} <= set(declared.limits):
            raise mistake(owner, f"the option {name} needs limits, as in option(3, ge=1, le=10).", name)
    elif choices:
        if not all(isinstance(choice, str) and re.fullmatch("[a-z][a-z0-9_]*", choice) for choice in choices):
            raise mistake(owner, f"the choices of the option {name} are single lower-case words.", name)
    elif hint is not bool and not isinstance(declared.default, tuple):
        raise mistake(owner, f"the option {name} must be an int, a bool or a Literal of words.", name)
    return Option(name, hint, declared, choices)

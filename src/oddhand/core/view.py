"""All that one seat knows, and nothing else."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NotRequired

from typing_extensions import TypedDict

from oddhand.core import bits
from oddhand.core.cards import NO_CARD, SUITS, Card, Seat, high_rank_of, name_of, suit_of
from oddhand.core.history import Memory, Recorder, encode, readable
from oddhand.core.notation import amount_ranges
from oddhand.core.options import Options
from oddhand.core.places import SPECTATOR, Hand, Place, Row, Trick, viewer
from oddhand.core.schema import Field, Schema
from oddhand.core.state import OVER, CardGame

if TYPE_CHECKING:
    from oddhand.core.spec import GameSpec

Json = dict[str, Any]


class AmountRange(TypedDict):
    verb: str
    min: int
    max: int


class CommonView(TypedDict):
    """The keys of every game's `view.to_dict()`, apart from its own fields and `history`."""

    game: str
    seat: Seat | None
    players: int
    rules: dict[str, Any]
    dealer: Seat
    deal: int
    to_move: Seat | None
    is_over: bool
    scores: list[int]
    winners: list[Seat]
    move_count: int
    legal_moves: list[str]
    ranges: list[AmountRange]
    history_from: int


class Event(TypedDict):
    move: int  # How many moves had been made.


class MoveEvent(Event):
    seat: Seat


class DealEvent(Event):
    type: Literal["deal"]
    deal: int
    dealer: Seat


class ResultEvent(Event):
    type: Literal["result"]
    ends: Literal["deal"]
    deal: int
    change: list[int]
    scores: list[int]
    void: NotRequired[bool]
    table: NotRequired[dict[str, Any]]


class View:
    """A snapshot for one seat, or for a spectator when `seat` is None.

    The game's own fields, such as `hand`, are attributes too; `to_dict()` lists them.
    """

    def __init__(self, spec: "GameSpec", options: Options, state: Recorder, seat: int | None) -> None:
        self.game = spec.name
        self.seat = seat
        self.players = state.players
        self.dealer = state.dealer
        self.to_move = state.to_move if state.to_move >= 0 else None
        self.is_over = state.to_move == OVER
        self.scores = state.scores[:]
        self.winners = bits.listed(state.leaders()) if self.is_over else []
        self.move_count = state.history.move_count
        # For oddhand's own bots and adapters; not part of the public API.
        self.spec, self.options = spec, options
        self._viewer = SPECTATOR if seat is None else seat
        self.known = state.seen_by(self._viewer)
        # These only grow, so their lengths mark this moment and a view costs the same in a long game.
        self._log, self._memories = state.history.logs[self._viewer], state.history.memories[self._viewer]
        self._log_length, self._deals = len(self._log), len(self._memories)
        self._memory_lengths = list(map(len, self._memories[-1][1:]))
        self._recent = state.history.recent

    @property
    def rules(self) -> dict[str, Any]:
        return self.options.to_dict()

    @property
    def history(self) -> list[dict[str, Any]]:
        """Every event of the game so far, as this seat saw it."""
        return self.events_from(0)

    def events_from(self, start: int) -> list[dict[str, Any]]:
        events: list[dict[str, Any]] = json.loads(f"[{','.join(self._log[start : self._log_length])}]")
        return events

    def memories_from(self, start: int) -> list[Memory]:
        """How the cards moved in each deal, as this seat saw it. -1 gives the present deal alone."""
        *earlier, now = self._memories[start % self._deals : self._deals]
        cut = (rows[:length] for rows, length in zip(now[1:], self._memory_lengths, strict=True))
        return [*earlier, Memory(now.start, *cut)]

    def legal_moves(self) -> list[str]:
        return _written(self.spec, self.known, self.known.legal_moves()) if self._on_turn else []

    def to_dict(self, *, compact: bool = False, look: bool = True) -> dict[str, Any]:
        """The view, ready for JSON.

        `compact` bounds its size: history starts at the previous deal, and amounts are only in `ranges`.
        Without `look`, cards that the seat looked at once and is meant to remember are left out.
        """
        return {
            **self.without_history(compact, look),
            "history": json.loads(self._history_json(compact, look)),
        }

    def to_json(self, *, compact: bool = False, look: bool = True) -> str:
        """`to_dict()` as JSON text, without the cost of parsing the history first."""
        present = encode(self.without_history(compact, look))
        return f'{present[:-1]},"history":{self._history_json(compact, look)}}}'

    def _history_json(self, compact: bool, look: bool) -> str:
        events = self._log[self._recent if compact else 0 : self._log_length]
        return f"[{','.join(events if look else map(without_look, events))}]"

    def without_history(self, compact: bool, look: bool, rules: object = None) -> dict[str, Any]:
        """For oddhand's own use; not part of the public API. `rules` saves making them again."""
        spec, known = self.spec, self.known
        return {
            **_common(spec, known, rules or self.rules, self.winners[:], self.move_count),
            "seat": self.seat,
            **(_choices(spec, known, compact)[0] if self._on_turn else _no_choices()),
            **spec.view_fields.describe(known, self._viewer, look),
            "history_from": self._recent if compact else 0,
        }

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"A view has no {name!r}.")
        return self._fields[name]

    def __repr__(self) -> str:
        return f"<View of {self.game} for {'a spectator' if self.seat is None else f'seat {self.seat}'}>"

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return {**self.without_history(compact=True, look=True), "history_from": 0}

    @property
    def _on_turn(self) -> bool:
        return self.seat is not None and self.seat == self.to_move


def _common(spec: "GameSpec", known: CardGame, rules: object, winners: list[Seat], move_count: int) -> Json:
    to_move = known.to_move
    return {
        "game": spec.name,
        "players": known.players,
        "rules": rules,
        "dealer": known.dealer,
        "deal": known.deals_done + (to_move != OVER),
        "to_move": to_move if to_move >= 0 else None,
        "is_over": to_move == OVER,
        "scores": known.scores[:],
        "winners": winners,
        "move_count": move_count,
    }


def _choices(spec: "GameSpec", state: CardGame, compact: bool) -> tuple[Json, list[int]]:
    """The keys for the seat on turn, and the number of each move in `legal_moves`."""
    moves = state.moves()
    listed = moves.listed(amounts=not compact)
    ranges = amount_ranges(spec.notation, state) if moves.start != moves.stop else []
    return {"legal_moves": _written(spec, state, listed), "ranges": ranges}, listed


def _no_choices() -> Json:
    return {"legal_moves": [], "ranges": []}


def _written(spec: "GameSpec", state: CardGame, moves: list[int]) -> list[str]:
    write = spec.notation.write
    return [write(state, move) for move in moves]


@dataclass(frozen=True)
class SplitFields:
    """A view's fields in two parts, so that a table need not make them all for each seat at each move.

    To save copying it, a table gives both functions the whole position. They must give what they would for
    `seen_by` of it. A seat's `own` may change only when it moves, when it is told more than a spectator, or
    at a new deal. tests/server/test_changes.py holds each game to both rules.
    """

    public: Callable[[Any], Any]
    own: Callable[[Any, Seat, bool], Any]
    # Public lists with an entry for each seat. Under such a key, `own` has what replaces the seat's entry.
    by_seat: tuple[str, ...] = ()

    def describe(self, known: CardGame, seat: Seat, look: bool) -> Mapping[str, Any]:
        public = self.public(known)
        return {**public, **self.completed(self.own(known, seat, look), public, seat)}

    def completed(self, own: Json, public: Json, seat: Seat) -> Json:
        for key in self.by_seat:
            entries = public[key][:]
            if seat != SPECTATOR:
                entries[seat] = own[key]
            own = {**own, key: entries}
        return own


class Views:
    """Every seat's compact view without its history, as a game goes on. Each is `shared() | own(seat)`.

    Those are kept until they change, so a caller must not alter them.
    """

    def __init__(self, spec: "GameSpec", options: Options, state: Recorder, events_before: int = 0) -> None:
        self._spec, self._options, self._rules, self._state = spec, options, options.to_dict(), state
        self._history, self._events_before = state.history, events_before
        # A variant may hide other cards than its parent does, or change a seat's own fields at other times.
        fields, is_own = spec.view_fields, spec.owner_of("view") is spec.state
        self._split = fields if is_own and isinstance(fields, SplitFields) else None
        self._shared: Json | None = None
        self._by_seat: Json = {}
        # The moves that the seat on turn has been shown, by their text. These need no second check.
        self.offered: dict[str, int] = {}
        self._own: dict[tuple[Seat, bool], Json] = {}

    @property
    def history_from(self) -> int:
        return self._events_before + self._history.recent

    def note_move(self, mover: Seat, first_event: int, is_new_deal: bool) -> None:
        self._shared, self.offered, logs = None, {}, self._history.logs
        if is_new_deal or not self._split:
            self._own.clear()
        public = logs[SPECTATOR][first_event:]
        for seat, look in list(self._own):
            if seat == mover or logs[seat][first_event:] != public:
                del self._own[seat, look]

    def shared(self) -> Json:
        if self._shared is None:
            self._shared = self._public(self._split) if self._split else {}
        return self._shared

    def own(self, seat: Seat | None, look: bool) -> Json:
        viewer = SPECTATOR if seat is None else seat
        own = self._own.get((viewer, look))
        if own is None:
            own = self._own[viewer, look] = self._private(seat, viewer, look)
        if split := self._split:
            if split.by_seat:
                self.shared()
                own = split.completed(own, self._by_seat, viewer)
            if seat == self._state.to_move:
                choices, numbers = _choices(self._spec, self._state, True)
                own, self.offered = own | choices, dict(zip(choices["legal_moves"], numbers, strict=True))
        return own

    def _public(self, split: SplitFields) -> Json:
        state = self._state
        winners = bits.listed(state.leaders()) if state.to_move == OVER else []
        shared = _common(self._spec, state, self._rules, winners, self._history.move_count)
        shared.update(split.public(state), history_from=self.history_from)
        for key in split.by_seat:
            self._by_seat[key] = shared.pop(key)
        return shared

    def _private(self, seat: Seat | None, viewer: Seat, look: bool) -> Json:
        if self._split:
            return {"seat": seat, **_no_choices(), **self._split.own(self._state, viewer, look)}
        view = View(self._spec, self._options, self._state, seat)
        return view.without_history(True, look, self._rules) | {"history_from": self.history_from}


def without_look(event: str) -> str:
    """A `look` event with its cards left out; any other event as it is."""
    if not event.startswith('{"type":"look"'):
        return event
    return f'{{"type":"look","move":{json.loads(event)["move"]}}}'


class DerivedViewFields:
    """Each declared field under its own name, with a `layout` that tells a table how to draw them."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._fields = [field for field in schema.own_fields if field.place or field.audience != "hidden"]
        hands = (field for field in self._fields if field.kind == "hand" and field.audience == "private")
        self._own_hand = next((field.name for field in hands), None)
        self._sorts_by_suit = any(field.kind == "trick" for field in self._fields)

    def describe(self, known: CardGame, seat: Seat, look: bool) -> Mapping[str, Any]:
        fields: dict[str, Any] = {
            "phase": list(self._schema.phases)[known.phase],
            "stock": known.stock.size,
            "stock_top": name_of(known.stock.top()),
        }
        for field in self._fields:
            cell = getattr(known, field.name)
            if field.per_seat:
                is_secret = field.audience == "private" and not field.place
                shown = [self._shown(field, entry, seat) for entry in cell]
                fields[field.name] = [None if is_secret and n != seat else one for n, one in enumerate(shown)]
            else:
                fields[field.name] = self._shown(field, cell, seat)
        if self._own_hand:
            fields.setdefault("hand", [] if seat == SPECTATOR else fields[self._own_hand][seat])
        return {**fields, "layout": self._layout()}

    def _layout(self) -> dict[str, Any]:
        def entry(field: Field) -> dict[str, Any]:
            about = {
                "name": field.name,
                "kind": field.kind,
                "per_seat": field.per_seat,
                "seen": field.audience,
            }
            return about | {"face_down": field.face_down} if field.place else about

        game, verbs = self._schema.game, self._schema.verbs.values()
        return {
            "places": [entry(field) for field in self._fields if field.place],
            "values": [entry(field) for field in self._fields if not field.place],
            "moves": [{"verb": v.text, "event": v.event, "takes": v.kind, "key": v.parameter} for v in verbs],
            "lowest_wins": game.lowest_wins,
            "teams": game.teams,
        }

    def _shown(self, field: Field, cell: Any, seat: Seat) -> Any:
        if isinstance(cell, Trick):
            return [{"seat": cell.seat(index), "card": name_of(card)} for index, card in enumerate(cell)]
        if isinstance(cell, Row):
            return [
                {"card": name_of(card), "face_up": bits.has(cell.face_up(), slot)}
                if bits.has(cell.filled, slot)
                else None
                for slot, card in enumerate(cell.cells)
            ]
        if isinstance(cell, Hand):
            cards = list(cell) if cell.viewers & viewer(seat) else [NO_CARD] * cell.size
            return [name_of(card) for card in (sorted(cards, key=_by_suit) if self._sorts_by_suit else cards)]
        if isinstance(cell, Place):
            return [name_of(card) for card in cell]
        return [readable(field.kind, value) for value in cell] if field.size else readable(field.kind, cell)


def _by_suit(card: Card) -> tuple[int, int]:
    """Black and red suits in turn, aces high, jokers last."""
    return "CDSH*".index((*SUITS, "*")[suit_of(card)]), high_rank_of(card)

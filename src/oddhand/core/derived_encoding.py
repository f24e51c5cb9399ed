"""Observations worked out from a game's declared fields: for a game that writes none, and compact ones."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from oddhand.core import bits, encoding
from oddhand.core.cards import RANKS, Seat
from oddhand.core.codegen import define
from oddhand.core.encoding import counted_from, put_choice
from oddhand.core.parts import Feature, in_vectors
from oddhand.core.places import MOST_COPIES, Hand, Pile, Place, Row, Trick, viewer
from oddhand.core.schema import Field, Schema
from oddhand.core.state import CardGame

# Nothing says how large a game's numbers grow, so each is given twice: x / (|x| + scale), at these scales.
_SMALL, _LARGE = 3, 30


def _put_scaled(row: Any, at: int, number: int) -> int:
    row[at], row[at + 1] = number / (abs(number) + _SMALL), number / (abs(number) + _LARGE)
    return at + 2


def _put_member(row: Any, at: int, size: int, member: int) -> int:
    """As `put_choice`, for a value that an author's mistake could put out of range."""
    return put_choice(row, at, size, member if member < size else -1)


def _put_cards(row: Any, at: int, size: int, place: Place, seat: Seat) -> int:
    if place.viewers & viewer(seat):
        for card in place:
            row[at + card] += 1
    return at + size


def _put_top(row: Any, at: int, size: int, pile: Pile, seat: Seat) -> int:
    return put_choice(row, at, size, pile.top() if (pile.viewers | pile.peekers) & viewer(seat) else -1)


def _put_trick(row: Any, at: int, size: int, trick: Trick, state: CardGame, seat: Seat) -> int:
    for index in range(trick.size):
        row[at + size * counted_from(state, seat, trick.seat(index)) + trick.card(index)] = 1
    return at + size * state.players


def _put_slots(row: Any, at: int, size: int, slots: Row, seat: Seat) -> int:
    for slot in bits.each(slots.seen_by(seat)):
        row[at + size * slot + slots.card(slot)] = 1
    return at + size * len(slots.cells)


def _put_counts(row: Any, at: int, size: int, counts: list[int], start: int) -> int:
    for index in range(size):
        row[at + index] = counts[start + index] / (counts[start + index] + 1)
    return at + size


_PLAYERS = -1  # In a shape, the number of players.
# A feature, and the call that writes it.
_Piece = tuple[Feature, str]


class DerivedEncoding:
    """All that the seat sees, field by field. A card's position within a feature is the card's number."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._pieces = list(self._all_pieces())
        names = vars(encoding) | globals()
        self.observe_game = define("observe_game", "state, seat, row, at", self._source(), names)

    def features(self, start: CardGame) -> list[Feature]:
        return [
            feature._replace(
                shape=tuple(start.players if size == _PLAYERS else size for size in feature.shape)
            )
            for feature, _, _ in self._pieces
        ]

    def _may_be_shown(self, field: Field) -> bool:
        return field.place is not None and self._schema.uses("expose", "show_to")

    def _is_seen(self, field: Field) -> bool:
        return field.audience != "hidden" or self._may_be_shown(field)

    def _source(self) -> Iterator[str]:
        for _, call, is_by_seat in self._pieces:
            if is_by_seat:
                yield "for distance in range(state.players):"
                yield "    other = seat_at(state, seat, distance)"
            yield f"{'    ' * is_by_seat}at = {call}"
        yield "return at"

    def _all_pieces(self) -> Iterator[tuple[Feature, str, bool]]:
        schema, cards = self._schema, self._schema.card_limit
        phases = len(schema.phases)
        yield Feature("phase", (phases,)), f"put_choice(row, at, {phases}, state.phase)", False
        for field in [*map(schema.fields.__getitem__, ("stock", "scores", "deals_done")), *schema.own_fields]:
            is_own_only = field.audience == "private" and not self._may_be_shown(field)
            cell = f"state.{field.name}{'[other]' * field.per_seat}"
            pieces = list(
                self._about_cards(field, cell.replace("[other]", "[seat]") if is_own_only else cell)
            )
            for feature, call in pieces:
                yield _by_seat(feature, call, field.per_seat and not is_own_only)
            if field.place:
                size = Feature(f"{field.name}_size", (2,))
                yield _by_seat(size, f"_put_scaled(row, at, {cell}.size)", field.per_seat)
            if field.kind == "trick":
                played = Feature(f"{field.name}_played", (cards,))
                yield _by_seat(played, f"put_set(row, at, {cards}, {cell}.played[other])", True)
                renounced = Feature(f"{field.name}_renounced", (4,))
                yield _by_seat(renounced, f"put_small_set(row, at, 4, {cell}.renounced[other])", True)
        kinds = phases * len(schema.verbs)
        made = Feature("moves_made", (kinds,))
        yield _by_seat(made, f"_put_counts(row, at, {kinds}, state.moves_made, other * {kinds})", True)

    def _about_cards(self, field: Field, cell: str) -> Iterator[_Piece]:
        name, cards, uses = field.name, self._schema.card_limit, self._schema.uses
        is_seen = self._is_seen(field)
        if field.kind == "row":
            slots = field.size or 0
            yield Feature(name, (slots, cards)), f"_put_slots(row, at, {cards}, {cell}, seat)"
            yield Feature(f"{name}_face_down", (slots,)), f"put_small_set(row, at, {slots}, {cell}.face_down)"
        elif field.kind == "trick":
            yield Feature(name, (_PLAYERS, cards)), f"_put_trick(row, at, {cards}, {cell}, state, seat)"
            yield Feature(f"{name}_led_suit", (4,)), f"put_choice(row, at, 4, {cell}.led_suit())"
        elif field.place:
            if is_seen:
                most = MOST_COPIES if self._schema.has_copies else 1
                yield Feature(name, (cards,), most), f"_put_cards(row, at, {cards}, {cell}, seat)"
            if field.kind == "pile" and (is_seen or uses("peek_top")):
                yield Feature(f"{name}_top", (cards,)), f"_put_top(row, at, {cards}, {cell}, seat)"
        elif is_seen:
            for index in range(field.size or 1):
                listed = (f"{name}_{index}", f"{cell}[{index}]") if field.size else (name, cell)
                yield _about_value(field.kind, *listed, cards)


def _about_value(kind: str, name: str, cell: str, cards: int) -> _Piece:
    match kind:
        case "flag":
            return Feature(name, (1,)), f"put_number(row, at, int({cell} != 0))"
        case "card":
            return Feature(name, (cards,)), f"_put_member(row, at, {cards}, {cell})"
        case "cards":
            return Feature(name, (cards,)), f"put_set(row, at, {cards}, {cell} & {bits.first(cards)})"
        case "rank":
            return Feature(name, (len(RANKS),)), f"_put_member(row, at, {len(RANKS)}, {cell} - 1)"
        case "suit":
            return Feature(name, (4,)), f"_put_member(row, at, 4, {cell})"
        case "seat":
            call = f"_put_member(row, at, state.players, counted_from(state, seat, {cell}))"
            return Feature(name, (_PLAYERS,)), call
        case "seats":
            return Feature(name, (_PLAYERS,)), f"put_seats(row, at, state, seat, {cell})"
    return Feature(name, (2,), low=-1), f"_put_scaled(row, at, {cell})"


def _by_seat(feature: Feature, call: str, is_by_seat: bool) -> tuple[Feature, str, bool]:
    return feature._replace(shape=(_PLAYERS, *feature.shape)) if is_by_seat else feature, call, is_by_seat


# Compact observations: the same fields as whole numbers. docs/research.md has the layout.

_HALF_DECK = 27
_LARGEST = (1 << 31) - 1


def _put_whole(row: Any, at: int, number: int) -> int:
    row[at] = max(-_LARGEST, min(number, _LARGEST))
    return at + 1


@in_vectors
def _put_wholes(row: Any, at: int, state: CardGame, seat: Seat, numbers: list[int]) -> int:
    players = state.players
    for other in range(seat, players):
        _put_whole(row, at + other - seat, numbers[other])
    for other in range(seat):
        _put_whole(row, at + players + other - seat, numbers[other])
    return at + players


def _put_halves(row: Any, at: int, cards: int) -> int:
    row[at], row[at + 1] = cards & bits.first(_HALF_DECK), cards >> _HALF_DECK & bits.first(_HALF_DECK)
    return at + 2


def _if_seen(hand: Hand, seat: Seat, cards: int) -> int:
    return cards if hand.viewers & viewer(seat) else 0


@in_vectors
def _put_pile(row: Any, at: int, pile: Pile, seat: Seat) -> int:
    for index in range(pile.size if pile.viewers & viewer(seat) else 0):
        row[at + index] = pile.cells[index] + 1
    return at + len(pile.cells)


@in_vectors
def _put_row(row: Any, at: int, slots: Row, seat: Seat) -> int:
    seen = slots.seen_by(seat)
    for slot in range(len(slots.cells)):
        row[at + slot] = (seen >> slot & 1) * (slots.cells[slot] + 1)
    return at + len(slots.cells)


class CompactEncoding(DerivedEncoding):
    def _all_pieces(self) -> Iterator[tuple[Feature, str, bool]]:
        schema = self._schema
        shared = map(schema.fields.__getitem__, ("dealer", "phase", "deals_done", "scores", "stock"))
        for field in [*shared, *schema.own_fields]:
            is_by_seat = field.per_seat and (field.audience != "private" or self._may_be_shown(field))
            if is_by_seat and field.kind == "number" and field.audience == "public":
                call = f"_put_wholes(row, at, state, seat, state.{field.name})"
                yield Feature(field.name, (_PLAYERS, 1)), call, False
                continue
            cell = f"state.{field.name}{'[other]' if is_by_seat else '[seat]' * field.per_seat}"
            is_seen = self._is_seen(field)
            for feature, call in (self._of_place if field.place else self._of_value)(field, cell, is_seen):
                yield _by_seat(feature, call, is_by_seat)
            if field.kind == "trick":
                played = Feature(f"{field.name}_played", (2,))
                yield _by_seat(played, f"_put_halves(row, at, {cell}.played[other])", True)

    def _of_place(self, field: Field, cell: str, is_seen: bool) -> Iterator[_Piece]:
        name, size = field.name, field.size or 0
        if field.kind == "row":
            yield Feature(name, (size,)), f"_put_row(row, at, {cell}, seat)"
            yield _number(f"{name}_face_down", f"{cell}.face_down")
        elif field.kind == "hand":
            layers = [f"layers[{n}]" for n in range(MOST_COPIES)] if self._schema.has_copies else ["cards"]
            for copy, layer in enumerate(layers if is_seen else [], start=1):
                call = f"_put_halves(row, at, _if_seen({cell}, seat, {cell}.{layer}))"
                yield Feature(f"{name}_{copy}" if copy > 1 else name, (2,)), call
        else:
            if is_seen:
                yield Feature(name, (size,)), f"_put_pile(row, at, {cell}, seat)"
            sees_top = f"(({cell}.viewers | {cell}.peekers) & viewer(seat) != 0)"
            yield _number(f"{name}_top", f"({cell}.top() + 1) * {sees_top}")
            if field.kind == "trick":
                leader = f"counted_from(state, seat, {cell}.seats[0]) if {cell}.size else -1"
                yield _number(f"{name}_leader", leader)
        yield Feature(f"{name}_size", (1,)), f"put_number(row, at, {cell}.size)"

    def _of_value(self, field: Field, cell: str, is_seen: bool) -> Iterator[_Piece]:
        # A lasting list is most often a table made from the rules.
        if not is_seen or (field.size and field.lasting):
            return
        for index in range(field.size or 1):
            name, value = (f"{field.name}_{index}", f"{cell}[{index}]") if field.size else (field.name, cell)
            if field.kind == "cards":
                yield Feature(name, (2,)), f"_put_halves(row, at, {value})"
                continue
            forms = {"card": "{} + 1", "seat": "counted_from(state, seat, {})"}
            forms["seats"] = "seats_from(state, seat, {})"
            yield _number(name, forms.get(field.kind, "{}").format(value))


def _number(name: str, value: str) -> _Piece:
    return Feature(name, (1,)), f"_put_whole(row, at, {value})"


@cache
def compact_encoding(spec: Any) -> CompactEncoding:
    return CompactEncoding(spec.state.schema)


def observe_compactly(state: CardGame, seat: Seat, row: Any, at: int) -> int:
    """Write into a row of zeros."""
    written: int = compact_encoding(state.schema.spec).observe_game(state, seat, row, at)
    return written


observe_compactly.for_game = lambda game: compact_encoding(game.schema.spec).observe_game  # type: ignore[attr-defined]

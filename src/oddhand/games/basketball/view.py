"""Basketball's own fields of a view, and its events. docs/views.md says what each holds."""

from functools import cache, lru_cache
from itertools import compress
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from oddhand.core.view import DealEvent, Event, MoveEvent, ResultEvent, SplitFields
from oddhand.games.basketball.rules import Basketball
from oddhand.games.basketball.scoring import SLOTS, WORTH_ROW, HandScore, Item, itemise
from oddhand.kit import NO_CARD, SPECTATOR, Card, Seat, has, name_of, names_of, rank_of


class OwnFields(TypedDict):
    slots: list[str | None]
    known_points: int | None
    known_items: list[Item]
    drawn: str | None


class PublicFields(TypedDict):
    step: Literal["turn", "place"]
    slots: list[list[str | None]]
    face_up: list[list[bool]]
    showing: list[int]
    pile: list[str]
    stock: int


class Deal(DealEvent):
    card: str


class LookEvent(Event):
    type: Literal["look"]
    cards: NotRequired[list[str]]


class DrawEvent(MoveEvent):
    type: Literal["draw"]
    card: NotRequired[str]


class SlotEvent(MoveEvent):
    type: Literal["take", "swap", "flip"]
    slot: int
    card: str
    discarded: str


class RecycleEvent(Event):
    type: Literal["recycle"]
    shuffled: bool
    card: str


class DealResult(ResultEvent):
    hands: list[HandScore]


AnyEvent = Deal | LookEvent | DrawEvent | SlotEvent | RecycleEvent | DealResult


def _own(state: Basketball, seat: Seat, look: bool) -> OwnFields:
    if seat == SPECTATOR:
        return {"slots": [], "known_points": None, "known_items": [], "drawn": None}
    row, is_drawer = state.slots[seat], seat == state.to_move and state.is_drawing()
    is_remembered = not look and (row.face_up() or is_drawer)
    known = _row(tuple(row.cells), row.face_up() if is_remembered else row.seen_by(seat))
    score = itemise(state, [card for card in known.cards if card != NO_CARD])
    return {
        "slots": list(known.names),
        "known_points": score["points"],
        "known_items": score["items"],
        "drawn": name_of(state.stock.top()) if is_drawer else None,
    }


def _public(state: Basketball) -> PublicFields:
    rows, is_drawing = [_row(tuple(row.cells), row.face_up()) for row in state.slots], state.is_drawing()
    return {
        "step": "place" if is_drawing else "turn",
        "slots": [list(row.names) for row in rows],
        "face_up": [list(row.is_shown) for row in rows],
        "showing": [sum(map(state.worth.__getitem__, row.worth_at)) for row in rows],
        "pile": names_of(state.pile),
        "stock": state.stock.size - is_drawing,
    }


class _Showing(NamedTuple):
    """A row with only some of its slots shown."""

    cards: tuple[Card, ...]
    names: tuple[str | None, ...]
    is_shown: tuple[bool, ...]
    worth_at: tuple[int, ...]  # For each of its ranks, the index in the game's `worth`.


# Every view shows every row, and a move changes only one.
@lru_cache(maxsize=4096)
def _row(cells: tuple[Card, ...], shown: int) -> _Showing:
    is_shown = _flags(shown)
    cards = [card if flag else NO_CARD for card, flag in zip(cells, is_shown, strict=True)]
    ranks = list(map(rank_of, compress(cells, is_shown)))
    worth_at = [rank * WORTH_ROW + ranks.count(rank) for rank in set(ranks)]
    return _Showing(tuple(cards), tuple(map(name_of, cards)), is_shown, tuple(worth_at))


@cache
def _flags(slots: int) -> tuple[bool, ...]:
    return tuple(has(slots, slot) for slot in range(SLOTS))


FIELDS = SplitFields(_public, _own, by_seat=("slots",))

"""Basketball's own fields of a view, and its events. docs/views.md says what each holds."""

from functools import lru_cache
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from oddhand.core.view import DealEvent, Event, MoveEvent, ResultEvent
from oddhand.games.basketball.rules import Basketball
from oddhand.games.basketball.scoring import SLOTS, WORTH_ROW, HandScore, Item, itemise
from oddhand.kit import NO_CARD, SPECTATOR, Card, Seat, has, name_of, names_of, rank_of


class Fields(TypedDict):
    step: Literal["turn", "place"]
    slots: list[list[str | None]]
    face_up: list[list[bool]]
    showing: list[int]
    known_points: int | None
    known_items: list[Item]
    drawn: str | None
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


def describe(known: Basketball, seat: Seat, look: bool) -> Fields:
    rows = [_row(tuple(row.cells), row.face_down) for row in known.slots]
    slots, own, is_drawing = [list(row.names) for row in rows], None, known.is_drawing()
    is_drawer = is_drawing and seat == known.to_move
    if seat != SPECTATOR:
        cards = known.slots[seat].cells
        if not look and (known.slots[seat].face_up() or is_drawer):
            cards = list(rows[seat].cards)
        else:
            slots[seat] = [name_of(card) for card in cards]
        own = itemise(known, [card for card in cards if card != NO_CARD])
    return {
        "step": "place" if is_drawing else "turn",
        "slots": slots,
        "face_up": [list(row.face_up) if known.slots[0].size else [False] * SLOTS for row in rows],
        "showing": [sum(map(known.worth.__getitem__, row.worth_at)) for row in rows],
        "known_points": own["points"] if own else None,
        "known_items": own["items"] if own else [],
        "drawn": name_of(known.stock.top()) if is_drawer else None,
        "pile": names_of(known.pile),
        "stock": known.stock.size - is_drawing,
    }


class _Showing(NamedTuple):
    """A row as everyone sees it."""

    cards: tuple[Card, ...]
    names: tuple[str | None, ...]
    face_up: tuple[bool, ...]
    worth_at: tuple[int, ...]  # For each of its ranks, the index in the game's `worth`.


# Every seat's view shows every row, and a move changes only one.
@lru_cache(maxsize=4096)
def _row(cells: tuple[Card, ...], face_down: int) -> _Showing:
    face_up = tuple(not has(face_down, slot) for slot in range(SLOTS))
    cards = tuple(card if is_up else NO_CARD for card, is_up in zip(cells, face_up, strict=True))
    ranks = [rank_of(card) for card in cards if card != NO_CARD]
    worth_at = tuple(rank * WORTH_ROW + ranks.count(rank) for rank in set(ranks))
    return _Showing(cards, tuple(map(name_of, cards)), face_up, worth_at)

"""Basketball's own fields of a view, and its events. docs/views.md says what each holds."""

from typing import Literal, NotRequired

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
    face_up = [[not has(row.face_down, slot) for slot in range(SLOTS)] for row in known.slots]
    showing = [
        [card if is_up else NO_CARD for card, is_up in zip(row.cells, ups, strict=True)]
        for row, ups in zip(known.slots, face_up, strict=True)
    ]
    slots, own = showing[:], None
    is_drawer = known.is_drawing() and seat == known.to_move
    if seat != SPECTATOR:
        has_moved = known.slots[seat].face_up() or is_drawer
        slots[seat] = known.slots[seat].cells if look or not has_moved else showing[seat]
        own = itemise(known, [card for card in slots[seat] if card != NO_CARD])
    return {
        "step": "place" if known.is_drawing() else "turn",
        "slots": [[name_of(card) for card in cards] for cards in slots],
        "face_up": face_up if known.slots[0].size else [[False] * SLOTS for _ in face_up],
        "showing": [_points(known, cards) for cards in showing],
        "known_points": own["points"] if own else None,
        "known_items": own["items"] if own else [],
        "drawn": name_of(known.stock.top()) if is_drawer else None,
        "pile": names_of(known.pile),
        "stock": known.stock.size - known.is_drawing(),
    }


def _points(known: Basketball, cards: list[Card]) -> int:
    ranks = [rank_of(card) for card in cards if card != NO_CARD]
    return sum(known.worth[rank * WORTH_ROW + ranks.count(rank)] for rank in set(ranks))

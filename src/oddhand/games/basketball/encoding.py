"""What a seat knows of a game of Ten-card basketball, as numbers. Only ranks matter, never suits."""

from typing import Any

from oddhand.core.encoding import (
    ALL,
    Axis,
    Structure,
    put_by_seat,
    put_choice,
    put_number,
    put_packed,
    put_small_set,
    seat_at,
)
from oddhand.core.parts import in_vectors
from oddhand.games.basketball.rules import DRAW, FLIP, SWAP, TAKE, TOP_ROW, Basketball
from oddhand.games.basketball.scoring import MOST_OF_A_RANK, SLOTS, add_card
from oddhand.kit import KING, NO_CARD, STANDARD_DECK, Card, Feature, Pile, Row, Seat, has, rank_of, suit_of

_RANKS = KING
_ONE_OF_FOUR = 0.25
_STOCK_UNIT = len(STANDARD_DECK)
_SCORE_UNIT = 250  # Ten kings.


def features(start: Basketball) -> list[Feature]:
    most = MOST_OF_A_RANK * _ONE_OF_FOUR
    return [
        Feature("slots", (SLOTS, _RANKS)),
        Feature("face_down", (start.players, SLOTS)),
        Feature("face_up_ranks", (start.players, _RANKS), high=most),
        Feature("drawing", (1,)),
        Feature("drawn", (_RANKS,)),
        Feature("discard", (_RANKS,)),
        Feature("pile_ranks", (_RANKS,), high=most),
        Feature("stock_ranks", (_RANKS,), high=most),
        Feature("stock_order", (start.players + 1, _RANKS)),
        Feature("stock", (1,), high=start.deck_count()),
        Feature("scores", (start.players,), high=start.bounds().gain / _SCORE_UNIT),
        Feature("deals_done", (1,)),
    ]


def observe_game(state: Basketball, seat: Seat, row: Any, at: int) -> int:
    at = _put_slots(state, seat, row, at)
    at = put_number(row, at, int(state.is_drawing()))
    at = _put_rank(row, at, state.stock.top() if state.is_drawing() and seat == state.to_move else NO_CARD)
    at = _put_rank(row, at, state.pile.top())
    at = _put_counts(row, at, _counted(state.pile))
    at = _put_recycled_stock(state, row, at)
    at = put_number(row, at, state.stock.size / _STOCK_UNIT)
    at = put_by_seat(row, at, state, seat, state.scores, _SCORE_UNIT)
    return put_number(row, at, state.deals_done / state.deals)


def _put_slots(state: Basketball, seat: Seat, row: Any, at: int) -> int:
    cards, seen = state.slots[seat].cells, state.slots[seat].seen_by(seat)
    for slot in range(SLOTS):
        at = put_choice(row, at, _RANKS, (seen >> slot & 1) * rank_of(cards[slot]) - 1)
    for distance in range(state.players):
        at = put_small_set(row, at, SLOTS, ~state.slots[seat_at(state, seat, distance)].face_up())
    for distance in range(state.players):
        at = _put_counts(row, at, _counted_face_up(state.slots[seat_at(state, seat, distance)]))
    return at


def _put_recycled_stock(state: Basketball, row: Any, at: int) -> int:
    """Everyone knows its cards and, unless it was shuffled, which the next round of turns can draw."""
    if state.recycled:
        stock = state.stock
        _put_counts(row, at, _counted(stock))
        for depth in range(0 if state.recycle == "shuffle" else min(state.players + 1, stock.size)):
            _put_rank(row, at + _RANKS * (1 + depth), stock.cells[stock.size - 1 - depth])
    return at + _RANKS * (1 + state.players + 1)


def _put_rank(row: Any, at: int, card: Card) -> int:
    return put_choice(row, at, _RANKS, rank_of(card) - 1)  # NO_CARD has rank 0.


def _put_counts(row: Any, at: int, counts: int) -> int:
    return put_packed(row, at, _RANKS, counts >> 4, 4, _ONE_OF_FOUR)  # No card has rank 0.


@in_vectors
def _counted_face_up(slots: Row) -> int:
    """As `rank_counts`, but twice as quick compiled, for having no branch."""
    face_up, counts = slots.face_up(), 0
    for slot in range(SLOTS):
        counts += (face_up >> slot & 1) * add_card(0, slots.cells[slot])
    return counts


@in_vectors
def _counted(pile: Pile) -> int:
    counts = 0
    for index in range(pile.size):
        counts = add_card(counts, pile.cells[index])
    return counts


STRUCTURE = Structure(
    axes={
        "slots": ((ALL,), Axis.RANKS),
        "face_down": (Axis.SEATS, (slice(SLOTS // 2), slice(SLOTS // 2, SLOTS))),
        # The seat's own, the next player's, and all its rivals'.
        "face_up_ranks": ((0, 1, slice(1, None)), Axis.RANKS),
        **dict.fromkeys(("drawn", "discard", "pile_ranks", "stock_ranks"), (Axis.RANKS,)),
        # The next two cards, and those that the seat may draw on its next turn.
        "stock_order": ((0, 1, -3, -2, -1), Axis.RANKS),
    },
    kinds=4,
    cards_named=2,
    ranks=tuple(range(1, KING + 1)),
    moves_read=0,
    needs_mixing=False,
)


def classify(state: Basketball, move: int) -> tuple[int, Card, Card]:
    """A slot matters only for the rank that is known to lie in it. The second card is the one on offer."""
    offered = state.stock.top() if state.is_drawing() else state.pile.top()
    if move == DRAW:
        is_next_known = state.recycled and state.recycle != "shuffle"
        return 0, state.stock.top() if is_next_known else NO_CARD, offered
    kind, slot = (1, move - TAKE) if move < DRAW else (2, move - SWAP) if move < FLIP else (3, move - FLIP)
    held = state.slots[state.to_move].cells[slot]
    return kind, held - suit_of(held) if has(TOP_ROW, slot) else NO_CARD, offered


def running_points(state: Basketball, seat: Seat) -> float:
    """What the cards that the seat has seen would score. Once the deal is over, they are in the scores."""
    return float(
        state.points_of(state.rank_counts(seat, state.slots[seat].seen_by(seat))) * (state.to_move >= 0)
    )

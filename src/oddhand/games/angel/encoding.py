"""What a seat knows of a game of Angel, as numbers. A card's index is the move that plays it."""

from typing import Any

from oddhand.core.encoding import (
    ALL,
    Axis,
    Structure,
    counted_from,
    put_by_seat,
    put_choice,
    put_number,
    put_set,
    seat_at,
)
from oddhand.games.angel.rules import FULL_TRICKS, HAND_SIZE, SEATS, Angel
from oddhand.games.angel.scoring import ANGEL
from oddhand.kit import JACK, NO_CARD, NO_SEAT, QUEEN, Card, Feature, Seat

_CARDS = ANGEL + 1
_FULL_STOCK = len(Angel.deck) - SEATS * HAND_SIZE
_POINTS_UNIT = 100
_MOST_POINTS = 1200  # All the pips, and the highest bonus on every trick.


def features(start: Angel) -> list[Feature]:
    fewest, most = start.scores[0] - start.max_rounds, start.scores[0] + start.max_rounds
    return [
        Feature("hand", (_CARDS,)),
        Feature("shown", (_CARDS,)),
        Feature("table", (SEATS, _CARDS)),
        Feature("taking", (SEATS,)),
        Feature("discarding", (1,)),
        Feature("stock", (1,), high=len(start.deck) / _FULL_STOCK),
        Feature("tricks_done", (1,)),
        Feature("hand_sizes", (SEATS,)),
        Feature("points", (SEATS,), high=_MOST_POINTS / _POINTS_UNIT),
        Feature("credits", (SEATS,), high=most / start.target, low=fewest / start.target),
        Feature("rounds_done", (1,)),
    ]


def observe_game(state: Angel, seat: Seat, row: Any, at: int) -> int:
    at = put_set(row, at, _CARDS, state.hands[seat].cards)
    at = put_set(row, at, _CARDS, state.shown)
    at = _put_table(state, seat, row, at)
    taker = state.trick.seat(state.best_play) if state.trick.size else NO_SEAT
    at = put_choice(row, at, SEATS, counted_from(state, seat, taker))
    at = put_number(row, at, int(state.is_in(state.discarding)))
    at = put_number(row, at, state.stock.size / _FULL_STOCK)
    at = put_number(row, at, state.tricks_done / (FULL_TRICKS + 1))
    for distance in range(SEATS):
        at = put_number(row, at, state.hand_size(seat_at(state, seat, distance)) / HAND_SIZE)
    at = put_by_seat(row, at, state, seat, state.points, _POINTS_UNIT)
    at = put_by_seat(row, at, state, seat, state.scores, state.target)
    return put_number(row, at, state.deals_done / state.max_rounds)


def _put_table(state: Angel, seat: Seat, row: Any, at: int) -> int:
    """The card in front of each seat: its discard, or its card in the trick."""
    if state.is_in(state.discarding):
        for other in range(SEATS):
            put_choice(
                row, at + _CARDS * counted_from(state, seat, other), _CARDS, state.discards[other].top()
            )
    for index in range(state.trick.size):
        distance = counted_from(state, seat, state.trick.seat(index))
        put_choice(row, at + _CARDS * distance, _CARDS, state.trick.card(index))
    return at + SEATS * _CARDS


STRUCTURE = Structure(
    axes={"hand": (Axis.CARDS,), "shown": (Axis.CARDS,), "table": ((ALL,), Axis.CARDS)},
    kinds=2,
    cards_named=1,
    ranks=(JACK, *range(1, 11), QUEEN),
    moves_read=1,
    needs_mixing=False,
    style_moves=8,
)


def classify(state: Angel, move: int) -> tuple[int, Card, Card]:
    """Blind discards are all alike."""
    return int(state.is_in(state.discarding)), NO_CARD if state.is_blind() else move, NO_CARD


def running_points(state: Angel, seat: Seat) -> float:
    return state.points[seat] / 50

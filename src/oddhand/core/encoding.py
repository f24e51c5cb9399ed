"""A game as a learner meets it, plain or compiled: a seat's knowledge as a row of numbers, and rewards.

Seats are counted from the observer, so that one policy can sit anywhere.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from oddhand.core import bits
from oddhand.core.cards import NO_CARD, Card, Seat
from oddhand.core.moves import WORD, Moves
from oddhand.core.parts import Feature, in_vectors, replaceable
from oddhand.core.state import OVER, CardGame

REWARDS = ("win", "score")


def earned(state: CardGame, start: CardGame, seat: Seat, by_score: bool) -> float:
    """The seat's rewards so far, summed. A sole winner gets 1, and the losers share -1."""
    if by_score:
        change = state.scores[seat] - start.scores[seat]
        return float(-change if state.lowest_wins else change)
    if state.to_move != OVER:
        return 0.0
    winners = state.leaders()
    share = state.players / bits.count(winners) if bits.has(winners, seat) else 0.0
    return (share - 1) / (state.players - 1)


def common_features(players: int) -> list[Feature]:
    return [Feature("to_move", (players,)), Feature("dealer", (players,))]


def observe(state: CardGame, seat: Seat, row: Any) -> int:
    """Write into a row of zeros. Returns the length written."""
    at = put_choice(row, 0, state.players, counted_from(state, seat, state.to_move))
    at = put_choice(row, at, state.players, counted_from(state, seat, state.dealer))
    return observe_game(state, seat, row, at)


@replaceable("encoding")
def observe_game(state: CardGame, seat: Seat, row: Any, at: int) -> int:
    raise NotImplementedError("Every game has an encoding, its own or a derived one.")


# An encoding may also have a `STRUCTURE` and the three functions below, with which the bots learn sooner.


class Axis(Enum):
    SEATS = "seats"  # Counted from the observer. Only as a feature's first axis.
    RANKS = "ranks"  # From the ace. Only as the last axis, as is the next.
    CARDS = "cards"


# An axis may also be given as groups of its places. The places of one group are alike, and are added up.
Groups = tuple[int | slice, ...]
ALL = slice(None)
# The kind of a move that the bots never make.
POINTLESS = -1


@dataclass(frozen=True)
class Structure:
    axes: Mapping[str, tuple[Axis | Groups, ...]]  # By feature. One that is left out is taken as it is.
    kinds: int  # How many kinds `classify` returns.
    cards_named: int = 0  # How many cards it names at most.
    ranks: tuple[int, ...] = ()  # Those that the axes of ranks and cards hold, lowest first.
    moves_read: int = 2  # How many of each rival's latest choices the search reads their cards from.
    needs_mixing: bool = True  # False if little is given away by always making the best move.
    style_moves: int = 0  # How many of a rival's latest choices tell whether it plays like `casual`.


@replaceable("encoding")
def classify(state: CardGame, move: int) -> tuple[int, Card, Card]:
    """A move's kind and up to two cards that it is about, from what the seat on turn knows.

    Moves that get the same answer are equally good, and the bots consider only the first.
    """
    cards = state._cards_named(move)
    return (move, bits.lowest(cards), bits.highest(cards)) if cards else (move, NO_CARD, NO_CARD)


@replaceable("encoding")
def running_points(state: CardGame, seat: Seat) -> float:
    """Points won so far in the deal that are not in `scores`, in about the units of the scores."""
    return 0.0


@replaceable("encoding")
def pot_size(state: CardGame) -> int:
    """Points in plain sight that one seat may take in this deal. See `bots/standings.py`."""
    return 0


def mark_legal(moves: Moves, mask: Any) -> None:
    put_set(mask, 0, 0, moves.first)
    put_set(mask, WORD, 0, moves.second)
    put_set(mask, 2 * WORD, 0, moves.third)
    put_set(mask, 3 * WORD, 0, moves.fourth)
    mask[moves.start : moves.stop] = 1


def counted_from(state: CardGame, seat: Seat, other: Seat) -> int:
    """0 for the seat itself, 1 for the next, and so on. Negative if `other` is no seat."""
    return other - seat + (state.players if 0 <= other < seat else 0)


def seat_at(state: CardGame, seat: Seat, distance: int) -> Seat:
    return seat + distance - (state.players if seat + distance >= state.players else 0)


def seats_from(state: CardGame, seat: Seat, seats: int) -> int:
    """A set of seats, each counted from this one."""
    seats &= bits.first(state.players)
    return (seats | seats << state.players) >> seat & bits.first(state.players)


# Each of these writes at `at` and returns where the next feature starts.


def put_number(row: Any, at: int, number: float) -> int:
    row[at] = number
    return at + 1


def put_choice(row: Any, at: int, size: int, choice: int) -> int:
    """One-hot, or all zeros for a negative choice."""
    # Without a branch, which the processor would often guess wrong.
    row[at + max(choice, 0)] = choice >= 0
    return at + size


def put_set(row: Any, at: int, size: int, members: int) -> int:
    for member in bits.each(members):
        row[at + member] = 1
    return at + size


def put_small_set(row: Any, at: int, size: int, members: int) -> int:
    """As `put_set`, and quicker where the size is small."""
    return put_packed(row, at, size, members, 1, 1.0)


@in_vectors
def put_packed(row: Any, at: int, size: int, numbers: int, width: int, scale: float) -> int:
    """Numbers of `width` bits each, lowest first, times `scale`."""
    mask = bits.first(width)
    for index in range(size):
        row[at + index] = (numbers >> width * index & mask) * scale
    return at + size


def put_seats(row: Any, at: int, state: CardGame, seat: Seat, seats: int) -> int:
    return put_small_set(row, at, state.players, seats_from(state, seat, seats))


@in_vectors
def put_by_seat(row: Any, at: int, state: CardGame, seat: Seat, numbers: list[int], unit: int) -> int:
    players = state.players
    for other in range(seat, players):
        row[at + other - seat] = numbers[other] / unit
    for other in range(seat):
        row[at + players + other - seat] = numbers[other] / unit
    return at + players

"""The skilled player of rollouts: a tiny network that rates each move from a few facts about it.

A game's `skill` module supplies the three functions below, and `scripts/train_skill.py` learns its
weights by self-play. They are whole numbers, so every platform plays alike.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand.core import bits
from oddhand.core.parts import replaceable
from oddhand.core.state import CardGame

# Each fact is a number below FACT_LIMIT, and picks one row of UNITS weights.
FACT_LIMIT = 256
UNITS = 16
WEIGHTS_FILE = "skill.npz"

_LANE = 15
# Each lane starts half full, so that a negative sum never borrows from the next.
_ZEROS = sum(1 << _LANE * lane + _LANE - 1 for lane in range(4))

Weights = NDArray[np.int64]


@replaceable("skill")
def outlook(state: CardGame) -> Any:
    """What the facts of all the moves have in common, worked out once."""
    raise NotImplementedError


@replaceable("skill")
def distinct_moves(state: CardGame) -> int:
    """The set of moves to rate."""
    return state.moves().first


@replaceable("skill")
def facts(state: CardGame, shared: Any, move: int) -> tuple[int, ...]:
    """Only what the seat on turn knows may go into these."""
    raise NotImplementedError


def packed(weights: NDArray[np.int16]) -> Weights:
    """Four units to a word, so that one addition serves them all."""
    lanes = weights.astype(np.int64).reshape(-1, UNITS // 4, 4) << _LANE * np.arange(4)
    words: Weights = lanes.sum(axis=2).ravel()
    return words


def weights_beside(module_file: str) -> Weights:
    with np.load(Path(module_file).with_name(WEIGHTS_FILE)) as archive:
        return packed(archive["weights"])


def merit(weights: Weights, about: tuple[int, ...]) -> int:
    """Each unit adds up its weights and counts only if positive: half of them for the move, half against."""
    a = b = c = d = _ZEROS
    for fact in range(len(about)):
        row = (fact * FACT_LIMIT + (about[fact] & FACT_LIMIT - 1)) * 4
        a, b, c, d = a + weights[row], b + weights[row + 1], c + weights[row + 2], d + weights[row + 3]
    return _lane_sum(_positive(a) + _positive(b)) - _lane_sum(_positive(c) + _positive(d))


def _positive(word: int) -> int:
    signs = word & _ZEROS
    return word & signs - (signs >> _LANE - 1)


def _lane_sum(word: int) -> int:
    lane = (1 << _LANE) - 1
    return (word & lane) + (word >> _LANE & lane) + (word >> 2 * _LANE & lane) + (word >> 3 * _LANE)


def skilled_move(state: CardGame, weights: Weights) -> int:
    return best_of(state, weights, distinct_moves(state))


def best_of(state: CardGame, weights: Weights, moves: int) -> int:
    best, best_merit = bits.lowest(moves), -(1 << 40)
    if moves & moves - 1 == 0:
        return best
    shared = outlook(state)
    while moves:
        move = bits.lowest(moves)
        moves &= moves - 1
        rating = merit(weights, facts(state, shared, move))
        if rating > best_merit:
            best, best_merit = move, rating
    return best


def moves_by_merit(state: CardGame, weights: Weights) -> list[int]:
    """The best rated first. For plain code only."""
    moves = bits.listed(distinct_moves(state))
    if len(moves) == 1:
        return moves
    shared = outlook(state)
    return sorted(moves, key=lambda move: -merit(weights, facts(state, shared, move)))

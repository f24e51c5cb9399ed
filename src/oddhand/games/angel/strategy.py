"""How Angel is searched. See `kernels/search.py`."""

import math
from typing import Any

from oddhand.core.rng import Rng
from oddhand.games.angel.casual import casual_move
from oddhand.games.angel.rules import SEATS, Angel
from oddhand.games.angel.skill import BLIND
from oddhand.games.network import moves_by_merit, skilled_move, weights_beside

WEIGHTS = weights_beside(__file__)
_BUDGETS = {"strong": 300_000, "expert": 1_500_000, "review": 150_000}


def budget(known: Angel, level: str) -> int:
    return _BUDGETS[level]


def same_as(known: Angel, move: int) -> int:
    return min(move, BLIND)


def candidates(known: Angel) -> list[int]:
    """The search keeps this order among equals, so a seat that cannot win still plays sensibly."""
    return moves_by_merit(known, WEIGHTS)


def rollout_move(state: Angel, skilled: bool, rng: Rng) -> int:
    return skilled_move(state, WEIGHTS) if skilled else casual_move(state, rng)


def deals_ahead(state: Angel) -> int:
    return 1


def write_chances(state: Angel, chances: Any) -> None:
    """A fit to games between equals, which end either at the target or when the rounds run out."""
    scores, rounds_left = state.scores, state.max_rounds - state.deals_done
    most = max(scores[0], scores[1], scores[2], scores[3])
    to_go, total = max(state.target - most, 0) + 0.04, 0.0
    for seat in range(SEATS):
        behind = most - scores[seat]
        by_target = 1.5 * math.log1p(behind / to_go)
        by_rounds = behind / math.sqrt(rounds_left)
        by_rounds *= 1.13 + 0.19 * by_rounds
        chances[seat] = math.exp(-math.sqrt(by_target * by_target + by_rounds * by_rounds))
        total += chances[seat]
    for seat in range(SEATS):
        chances[seat] /= total

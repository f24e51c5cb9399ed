"""How Ten-card basketball is searched. See `kernels/search.py`."""

import math
from typing import Any

from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.rng import Rng
from oddhand.core.state import OVER
from oddhand.games.basketball.casual import casual_move
from oddhand.games.basketball.rules import DRAW, SWAP, TOP_ROW, Basketball
from oddhand.games.basketball.scoring import SLOTS
from oddhand.games.network import moves_by_merit, skilled_move, weights_beside

WEIGHTS = weights_beside(__file__)
_BUDGETS = {"strong": 500_000, "expert": 1_000_000, "review": 100_000}
# A lead of this many points, with one deal to play, multiplies a seat's odds by e.
_TELLING_LEAD = 15.0
_BLUR_A_TURN = 0.9


def budget(known: Basketball, level: str) -> int:
    return _BUDGETS[level]


def slot_of(move: int) -> int:
    return move if move < DRAW else (move - SWAP) % SLOTS


def rank_in(known: Basketball, slot: int) -> int:
    """The rank in a face-down slot of the seat on turn, or 0 if it has not seen it."""
    return rank_of(known.slots[known.to_move].cells[slot]) if bits.has(TOP_ROW, slot) else 0


def same_as(known: Basketball, move: int) -> int:
    """Suits do not matter, and unseen cards are all alike."""
    if move == DRAW:
        return move
    slot, down = slot_of(move), bits.listed(known.slots[known.to_move].face_down)
    return move - slot + next(other for other in down if rank_in(known, other) == rank_in(known, slot))


def candidates(known: Basketball) -> list[int]:
    """The search keeps this order among equals, so a seat that cannot win still plays sensibly."""
    return list(dict.fromkeys(same_as(known, move) for move in moves_by_merit(known, WEIGHTS)))


def rollout_move(state: Basketball, skilled: bool, rng: Rng) -> int:
    return skilled_move(state, WEIGHTS) if skilled else casual_move(state, rng)


def deals_ahead(state: Basketball) -> int:
    return 1


def write_chances(state: Basketball, chances: Any) -> None:
    """A fit to games between equals."""
    _share_by_score(state, _TELLING_LEAD * math.sqrt(state.deals - state.deals_done), chances)


def soften(state: Basketball, start: Basketball, chances: Any) -> None:
    """The blur is small beside the luck still to come, and there is none on a seat's last turn."""
    later_turns = bits.count(start.slots[start.to_move].face_down) - 1
    if state.to_move == OVER and later_turns:
        _share_by_score(state, _BLUR_A_TURN * later_turns, chances)


def _share_by_score(state: Basketball, telling_lead: float, chances: Any) -> None:
    most, total = state.scores[bits.lowest(state.leaders())], 0.0
    for seat in range(state.players):
        chances[seat] = math.exp((state.scores[seat] - most) / telling_lead)
        total += chances[seat]
    for seat in range(state.players):
        chances[seat] /= total

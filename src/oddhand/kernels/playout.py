"""The quick bots, which run both compiled and plain."""

from oddhand.core.parts import replaceable
from oddhand.core.rng import Rng
from oddhand.core.state import CardGame

QUICK_LEVELS = ("random", "casual")
RANDOM, CASUAL = range(len(QUICK_LEVELS))


@replaceable("casual")
def casual_move(state: CardGame, rng: Rng) -> int:
    return state.random_move(rng)


def quick_move(state: CardGame, level: int, rng: Rng) -> int:
    if level == CASUAL:
        move = casual_move(state, rng)
        # A variant may forbid a move that its parent's rules of thumb choose.
        if state._has_own_casual or state.is_legal(move):
            return move
    return state.random_move(rng)

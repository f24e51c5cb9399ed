"""Whole games between quick bots. The same code runs plain, on positions that are not packed."""

from typing import Any

from oddhand.core.errors import GameError
from oddhand.core.game import dealer_by_lot
from oddhand.core.parts import replaceable
from oddhand.core.rng import Rng, derive
from oddhand.core.state import MOST_MOVES, OVER, SHUFFLE, CardGame

QUICK_LEVELS = ("random", "casual")
RANDOM, CASUAL = range(len(QUICK_LEVELS))


@replaceable("casual")
def casual_move(state: CardGame, rng: Rng) -> int:
    return state.random_move(rng)


def quick_move(state: CardGame, level: int, rng: Rng) -> int:
    if level == CASUAL:
        move = casual_move(state, rng)
        # A variant may forbid a move that its parent's rules of thumb choose.
        if state.is_legal(move):
            return move
    return state.random_move(rng)


@replaceable("standing")
def halfway_leaders(state: CardGame) -> int:
    return 0


def early_leaders(state: CardGame) -> int:
    """The set of seats ahead after the first deal, or halfway through the only one. Empty until then."""
    return state.leaders() if state.deals_done else halfway_leaders(state)


def play_game(
    state: CardGame, key: int, levels: Any, rng: Rng, shuffler: Rng, looks_halfway: bool
) -> tuple[int, int, int]:
    """Play a position from `set_up` to its end, with the dealer and deals of `key`.

    Returns the moves made, the first dealer and the early leaders: none, in one deal without a look.
    """
    first_dealer = state.dealer = dealer_by_lot(key, state.players, shuffler)
    state.begin_deal()
    rng.position = derive(key, 1)
    moves = early = 0
    while state.to_move != OVER:
        if state.to_move == SHUFFLE:
            if state.deals_done and not early:
                early = state.leaders()
            state.shuffle_by_key(key, shuffler)
            state.shuffled()
        else:
            if looks_halfway:
                early = early or early_leaders(state)
                looks_halfway = not early
            state.apply(quick_move(state, levels[state.to_move], rng))
            moves += 1
            if moves > MOST_MOVES:
                raise GameError("A game has not ended after a million moves. Try `oddhand check`.")
    return moves, first_dealer, early

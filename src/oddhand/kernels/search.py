"""Rollouts on common samples: guess the hidden cards, then play each candidate move out on that same guess.

Each `replaceable` function may be replaced in a game's `strategy` module. Without one, a game is searched
from its rules alone.
"""

from typing import Any

from oddhand.core import bits
from oddhand.core.parts import replaceable
from oddhand.core.rng import Rng, derive
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.kernels.playout import CASUAL, quick_move
from oddhand.kernels.sampling import KNOWN, TRIAL, WORLD, Chain, next_world

# In place of a seat: one who sees all that any seat has seen.
EVERYONE = -2
# In place of a move: whichever the rollouts' own player would make.
USUAL_MOVE = -1


@replaceable("strategy")
def rollout_move(state: CardGame, skilled: bool, rng: Rng) -> int:
    """A move from what the seat on turn knows. The expert and the coach ask for a skilled one."""
    return quick_move(state, CASUAL, rng)


@replaceable("strategy")
def deals_ahead(state: CardGame) -> int:
    """How many deals a rollout finishes. The bound keeps a move's cost the same in a game of any length."""
    return 3


@replaceable("strategy")
def write_chances(state: CardGame, chances: Any) -> None:
    """Each seat's chance of winning an unfinished game, between two deals."""
    share_win(state, chances)


@replaceable("strategy")
def soften(state: CardGame, start: CardGame, chances: Any) -> None:
    """A game may count a skilled rollout's near miss as part of a win, so that fewer samples are needed."""


def share_win(state: CardGame, chances: Any) -> None:
    leaders = state.leaders()
    for seat in range(state.players):
        chances[seat] = bits.has(leaders, seat) / bits.count(leaders)


def play_out(state: CardGame, last_deal: int, skilled: bool, key: int, rng: Rng, chances: Any) -> int:
    """Play until `last_deal` is done, and write down each seat's chance then. Returns the moves made."""
    made = 0
    while state.to_move != OVER and state.deals_done < last_deal:
        if state.to_move == SHUFFLE:
            state.shuffle_by_key(key, rng)
            state.shuffled()
        else:
            state.apply(rollout_move(state, skilled, rng))
            made += 1
    if state.to_move == OVER:
        share_win(state, chances)
    else:
        write_chances(state, chances)
    return made


def roll_out(chain: Chain, seat: int, moves: Any, skilled: bool, key: int, rngs: Any, chances: Any) -> int:
    """Fill `chances[sample, move, seat]` from the chain's worlds. Returns the moves simulated."""
    states, rng = chain.states, rngs[0]
    state, known = states[TRIAL], states[KNOWN]
    last_deal = known.deals_done + deals_ahead(known)
    made = 0
    for sample in range(len(chances)):
        sample_key = rng.position = derive(key, sample)
        is_found = next_world(chain, rng)
        after_guess = rng.position
        for index in range(len(moves)):
            made += 1
            if not is_found:
                share_win(known, chances[sample, index])
                continue
            states[TRIAL] = states[WORLD]
            rng.position = after_guess
            if moves[index] != USUAL_MOVE:
                state.apply(int(moves[index]))
            made += play_out(state, last_deal, skilled, sample_key, rng, chances[sample, index])
            if skilled and seat != EVERYONE:
                soften(state, known, chances[sample, index])
    return made

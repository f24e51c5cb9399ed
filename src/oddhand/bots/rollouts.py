"""The search's kernel: moves played out on guessed worlds, and what comes of them."""

from typing import Any

from oddhand.bots.beliefs import WORK, Beliefs, next_belief
from oddhand.bots.network import Model, Scale, judge, look, network_move
from oddhand.bots.styles import draw_casuals
from oddhand.core import bits
from oddhand.core.rng import Rng, derive
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.kernels.playout import CASUAL, quick_move
from oddhand.kernels.sampling import KNOWN, TRIAL, WORLD

# In place of a move: whichever the policy would make.
USUAL_MOVE = -1
LONGEST_ROLLOUT = 5000
# Without a network, a rollout finishes this many deals, and a move costs this share of a run of the network.
_DEALS_AHEAD, _QUICK_COST = 3, 0.02


def roll_out(
    beliefs: Beliefs,
    model: Model,
    moves: Any,
    rival_moves: int,
    scale: Scale,
    key: int,
    rngs: Any,
    outcomes: Any,
) -> bool:
    """Fill `outcomes[sample, move, seat]` with a CHANCE and POINTS. False if no world could be found."""
    states, rng = beliefs.chain.states, rngs[0]
    state, known = states[TRIAL], states[KNOWN]
    for sample in range(len(outcomes)):
        sample_key = rng.position = derive(key, sample)
        if not next_belief(beliefs, model, rng):
            return False
        after_guess = rng.position
        casuals = draw_casuals(beliefs.styles, rng)
        for index in range(len(moves)):
            states[TRIAL] = states[WORLD]
            rng.position = after_guess
            work = _play_on(state, known, model, int(moves[index]), rival_moves, casuals, sample_key, rng)
            beliefs.counts[WORK] += work + evaluate(state, model, scale, outcomes[sample, index])
    return True


def _play_on(
    state: CardGame,
    known: CardGame,
    model: Model,
    move: int,
    rival_moves: int,
    casuals: int,
    key: int,
    rng: Rng,
) -> float:
    """Until the seat is on turn again after that many moves by others, or the deal ends. Returns the work."""
    has_network = len(model.weights) > 0
    last_deal, made, work = known.deals_done + (1 if has_network else _DEALS_AHEAD), 0, 0.0
    while state.to_move != OVER and state.deals_done < last_deal and made < LONGEST_ROLLOUT:
        if state.to_move == SHUFFLE:
            state.shuffle_by_key(key, rng)
            state.shuffled()
            continue
        is_quick = not has_network or bits.has(casuals, state.to_move)
        if move == USUAL_MOVE:
            if has_network and rival_moves <= 0 and state.to_move == known.to_move:
                break
            move = quick_move(state, CASUAL, rng) if is_quick else network_move(state, model, rng)
        rival_moves -= state.to_move != known.to_move
        state.apply(move)
        move, made = USUAL_MOVE, made + 1
        work += _QUICK_COST if is_quick else 1.0
    return work


def evaluate(state: CardGame, model: Model, scale: Scale, outcome: Any) -> int:
    """Returns the work."""
    looks = state.players * (len(model.weights) > 0 and state.to_move != OVER)
    for seat in range(looks):
        look(state, seat, model)
    judge(state, model, scale, 0, outcome)
    return looks

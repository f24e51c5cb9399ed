"""How a rival is expected to play: like the network, or by the game's rules of thumb.

Which of the two is judged from the rival's latest moves in this deal, over a few guesses at the hidden cards.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddhand.bots.inputs import KIND, option_of
from oddhand.bots.network import Model, policy_at
from oddhand.core import bits
from oddhand.core.history import MOVER
from oddhand.core.rng import Rng
from oddhand.core.state import CardGame
from oddhand.kernels.playout import CASUAL, quick_move
from oddhand.kernels.sampling import START, TRIAL, Chain, move_in_past, next_past

_PASTS = 32  # That a style is read in.
# The odds of a casual rival before any move is seen. Where play is mixed they are low, or a rival could feign
# the style with a move or two, and exploit the answer.
_PRIOR, _MIXED_PRIOR = 0.5, 0.02
# What the other rivals' moves count for: the players at one table tend to be alike.
_LIKENESS = 0.5
# People leave the policy, so this share of their moves is taken to be random. A mixed policy needs less, as
# it already leaves every move some odds.
_STRAY, _MIXED_STRAY = 0.1, 0.005
# People size their bets roughly, so each amount lends this share of its odds to the next on either side. Else
# a size that the network never uses would say nothing of the hand, and a strong bet would look like a bluff.
_ROUGHNESS = 0.1
_NETWORK, _CASUAL = range(2)


class Styles(NamedTuple):
    casual_odds: NDArray[np.float64]  # By seat.
    is_telling: Any  # By step: whether its move is read.
    fits: NDArray[np.float64]  # By step and style, the odds of its move summed over the pasts.
    evidence: NDArray[np.float64]  # By seat, the log of how much better the rules of thumb fit.


def new_styles(players: int, seat: int, is_telling: Any, may_be_casual: bool, needs_mixing: bool) -> Styles:
    odds = (np.arange(players) != seat) * may_be_casual * (_MIXED_PRIOR if needs_mixing else _PRIOR)
    return Styles(odds, is_telling, np.zeros((len(is_telling) * is_telling.any(), 2)), np.zeros(players))


def read_styles(styles: Styles, chain: Chain, model: Model, rng: Rng) -> int:
    """Bring `casual_odds` up to date with the rivals' moves. Returns how often the network was run."""
    runs, total = 0, 0.0
    for _ in range(_PASTS if len(styles.fits) else 0):
        if not next_past(chain, rng):
            return runs
        runs += _add_fits(styles, chain, model, rng)
    for step in range(len(styles.fits)):
        if styles.is_telling[step]:
            evidence = math.log(styles.fits[step, _CASUAL] / styles.fits[step, _NETWORK])
            styles.evidence[chain.steps[step, MOVER]] += evidence
            total += evidence
    for seat in range(len(styles.evidence)):
        own, prior = styles.evidence[seat], styles.casual_odds[seat]
        casual = prior * math.exp(own + _LIKENESS * (total - own))
        styles.casual_odds[seat] = casual / (casual + 1 - prior)
    return runs


def _add_fits(styles: Styles, chain: Chain, model: Model, rng: Rng) -> int:
    chain.states[TRIAL] = chain.states[START]
    state, runs = chain.states[TRIAL], 0
    for step in range(len(chain.steps)):
        move = move_in_past(chain, step, state)
        if styles.is_telling[step]:
            network, casual = _odds_by_style(state, model, move, True, rng)
            styles.fits[step, _NETWORK] += network
            styles.fits[step, _CASUAL] += casual
            runs += 1
        if move >= 0:
            state.apply(move)
    return runs


def odds_of(state: CardGame, model: Model, move: int, casual_odds: float, rng: Rng) -> float:
    """That the seat on turn makes this move."""
    network, casual = _odds_by_style(state, model, move, casual_odds > 0, rng)
    return (1 - casual_odds) * network + casual_odds * casual


def _odds_by_style(
    state: CardGame, model: Model, move: int, may_be_casual: bool, rng: Rng
) -> tuple[float, float]:
    count = policy_at(state, model)
    option = option_of(state, model.encoder, count, move)
    stray = _MIXED_STRAY if model.needs_mixing else _STRAY
    # A stray move is rarely one that the bots think pointless.
    if option < 0:
        return _STRAY * stray / count, _STRAY * stray / count
    is_casual = may_be_casual and option == option_of(
        state, model.encoder, count, quick_move(state, CASUAL, rng)
    )
    return (
        (1 - stray) * _rough_odds(model, count, option) + stray / count,
        (1 - stray) * is_casual + stray / count,
    )


def _rough_odds(model: Model, count: int, option: int) -> float:
    encoder, own = model.encoder, float(model.probabilities[option])
    odds = own
    for other in range(max(0, option - 1), min(count, option + 2)):
        if min(encoder.options[option, KIND], encoder.options[other, KIND]) >= encoder.first_amount_kind:
            odds += _ROUGHNESS * (float(model.probabilities[other]) - own)
    return odds


def draw_casuals(styles: Styles, rng: Rng) -> int:
    """The set of seats that play by the rules of thumb in one guess."""
    lot, casuals = rng.fraction(), 0
    for seat in range(len(styles.casual_odds)):
        if lot < styles.casual_odds[seat]:
            casuals |= bits.only(seat)
    return casuals

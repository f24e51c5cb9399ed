"""Guesses at the hidden cards, each as likely as the policy is to have made the moves that rivals made.

This is a Metropolis-Hastings step on top of the sampler's chain, which alone makes all pasts equally likely.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddhand.bots.inputs import Ints, structure_of
from oddhand.bots.network import Model
from oddhand.bots.styles import Styles, new_styles, odds_of, read_styles
from oddhand.core.cards import NO_CARD
from oddhand.core.history import FIRST_TRANSFER, LOOSE, MOVER, SOURCE, TARGET, Memory
from oddhand.core.rng import Rng
from oddhand.core.state import CardGame
from oddhand.kernels.sampling import (
    START,
    TRIAL,
    WORLD,
    Chain,
    change_past,
    keep_past,
    move_in_past,
    new_chain,
    next_past,
    next_world,
    restore_past,
)

# While at least this share of fresh worlds is accepted, they are all that is tried. Else small changes are
# too.
_GOOD_ACCEPTANCE = 0.25
_SMALL_CHANGES = 10
# The chain's first rounds are thrown away: the fewer if most of their fresh worlds are accepted.
_SHORT_BURN_IN, _BURN_IN = 10, 40
# The rows of `digests` and `logs`, and the cells of `counts`.
_PROPOSED, _ACCEPTED = range(2)
_TRIED, _TAKEN, WORK = range(3)
# What a replay of one step costs, where a run of the network costs 1.
_STEP_COST = 0.03


class Beliefs(NamedTuple):
    chain: Chain
    is_read: Any  # By step: whether a rival made it, and its odds count.
    # By step, what its maker saw and the log of its odds. The odds are worked out again only if that changes.
    digests: Ints
    logs: NDArray[np.float64]
    counts: NDArray[np.float64]
    is_weighted: bool
    # Whether nothing is known of the stock's order, so that a world can be used again with it reshuffled.
    is_stock_unknown: bool
    styles: Styles


def new_beliefs(
    known: CardGame,
    memory: Memory,
    seat: int,
    moves_read: int,
    is_present_deal: bool = True,
    style_moves: int = 0,
) -> Beliefs:
    chain = new_chain(known, memory, seat, is_present_deal)
    movers = chain.steps[:, MOVER]
    # A game's own sampler gives no past to read.
    has_past = known.schema.spec.part("sampler") is None
    is_read = _latest_moves(movers, seat, moves_read * has_past)
    is_telling = _latest_moves(movers, seat, style_moves * has_past)
    styles = new_styles(
        known.players, seat, is_telling, style_moves > 0, structure_of(known.schema.spec).needs_mixing
    )
    sources, targets = chain.transfers[:, SOURCE], chain.transfers[:, TARGET]
    # The deal's first step puts a card at each of the stock's spots.
    stock_spots = set(targets[chain.steps[0, FIRST_TRANSFER] :][: len(chain.scratch)].tolist())
    was_added_to = not stock_spots.isdisjoint(targets[sources != LOOSE].tolist())
    is_unknown = not was_added_to and not known.stock.peekers and all(card == NO_CARD for card in known.stock)
    digests, logs = np.full((2, len(movers)), -1, np.int64), np.zeros((2, len(movers)))
    return Beliefs(chain, is_read, digests, logs, np.zeros(3), bool(is_read.any()), is_unknown, styles)


def _latest_moves(movers: Ints, seat: int, count: int) -> Any:
    """By step: whether it is among a rival's latest moves."""
    is_latest = np.zeros(len(movers), np.bool_)
    for rival in range(movers.max(initial=-1) + 1 if count else 0):
        is_latest[np.flatnonzero(movers == rival)[-count:]] = rival != seat
    return is_latest


def is_slow_to_mix(counts: NDArray[np.float64]) -> bool:
    """Whether successive worlds are much alike."""
    return bool(counts[_TAKEN] < _GOOD_ACCEPTANCE * counts[_TRIED])


def next_belief(beliefs: Beliefs, model: Model, rng: Rng) -> bool:
    """Put the next world in `chain.states[WORLD]`. False if none could be found."""
    chain, counts = beliefs.chain, beliefs.counts
    if not counts[WORK]:
        counts[WORK] += read_styles(beliefs.styles, chain, model, rng)
    if not beliefs.is_weighted:
        counts[WORK] += _STEP_COST * len(chain.steps)
        return next_world(chain, rng)
    for burnt in range(1 if counts[_TRIED] else _BURN_IN):
        if burnt == _SHORT_BURN_IN and 2 * counts[_TAKEN] > counts[_TRIED]:
            break
        for change in range(1 + _SMALL_CHANGES * is_slow_to_mix(counts)):
            if change == 0 and not next_past(chain, rng):
                return False
            if change == 0 or change_past(chain, False, rng):
                least_gain = math.log(1 - rng.fraction()) if counts[_TRIED] else -math.inf
                is_taken = _gains(beliefs, model, least_gain, rng)
                _settle(beliefs, is_taken)
                counts[_TRIED] += change == 0
                counts[_TAKEN] += change == 0 and is_taken
    if beliefs.is_stock_unknown:
        stock = chain.states[WORLD].stock
        rng.shuffle(stock.cells, stock.size, stock.size)
    return True


def _settle(beliefs: Beliefs, is_taken: bool) -> None:
    if not is_taken:
        restore_past(beliefs.chain)
        return
    keep_past(beliefs.chain)
    for step in range(len(beliefs.is_read)):
        beliefs.digests[_ACCEPTED, step] = beliefs.digests[_PROPOSED, step]
        beliefs.logs[_ACCEPTED, step] = beliefs.logs[_PROPOSED, step]


def _gains(beliefs: Beliefs, model: Model, least: float, rng: Rng) -> bool:
    """Whether the log odds of the rivals' moves gain that much, from the accepted past to the latest one."""
    chain, digests, logs = beliefs.chain, beliefs.digests, beliefs.logs
    # Each move can only lower the odds, so a poor past is given up early.
    to_spare = -least
    for step in range(len(chain.steps)):
        to_spare -= logs[_ACCEPTED, step]
    chain.states[TRIAL] = chain.states[START]
    state = chain.states[TRIAL]
    beliefs.counts[WORK] += _STEP_COST * len(chain.steps)
    for step in range(len(chain.steps)):
        move = move_in_past(chain, step, state)
        beliefs.counts[WORK] += _STEP_COST
        if beliefs.is_read[step]:
            # A secret move differs from past to past.
            digests[_PROPOSED, step] = state._digest(state.to_move) ^ move
            logs[_PROPOSED, step] = logs[_ACCEPTED, step]
            if digests[_PROPOSED, step] != digests[_ACCEPTED, step]:
                casual_share = beliefs.styles.casual_odds[state.to_move]
                logs[_PROPOSED, step] = math.log(odds_of(state, model, move, casual_share, rng))
                beliefs.counts[WORK] += 1
            to_spare += logs[_PROPOSED, step]
            if to_spare < 0:
                return False
        if move >= 0:
            state.apply(move)
    return True

"""Players who go by thresholds. A style is a row of numbers, so it can be drawn by lot or searched for."""

from typing import NamedTuple

import numpy as np

from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.games.mixture import rules
from oddhand.games.mixture.mind.features import safe_lead, winnable_pot
from oddhand.games.mixture.pot import hand_sum
from oddhand.games.mixture.rules import BET, PLAY

ALWAYS, NEVER = 0, 99


class Style(NamedTuple):
    """Most fields are the least rank or sum for an action. A switch is on from a half."""

    keeps_first: float = 6
    keeps_in_exchange: float = 6
    plays: float = 28
    plays_most: float = 28
    forces: float = 28
    stays: float = 24
    caution: float = 10  # Added to `stays`, times the share of the pot that staying costs.
    crowd_caution: float = 0  # Added to each betting threshold for every rival after the first.
    raises: float = 30
    raise_in_pots: float = 0.5
    bets_most: float = NEVER
    shows_below: float = 30
    avoids_lone_payment: float = 1
    guards_lead: float = 0  # Folds once the lead is this many safe leads; 0 for never.
    gambles_in_last: float = 0  # Bets the most, when behind, in this many last deals.
    bluffs: float = 0  # The chance of betting any hand as a good one.
    slips: float = 0  # The chance of a random move.


(
    _KEEPS_FIRST,
    _KEEPS_IN_EXCHANGE,
    _PLAYS,
    _PLAYS_MOST,
    _FORCES,
    _STAYS,
    _CAUTION,
    _CROWD_CAUTION,
    _RAISES,
    _RAISE_IN_POTS,
    _BETS_MOST,
    _SHOWS_BELOW,
    _AVOIDS_LONE_PAYMENT,
    _GUARDS_LEAD,
    _GAMBLES_IN_LAST,
    _BLUFFS,
    _SLIPS,
) = range(len(Style._fields))

_CALLS = Style(stays=ALWAYS, caution=0, raises=NEVER, shows_below=NEVER)
# Apart from its one idea, each plays sensibly, which makes it harder to beat.
SIMPLE = {
    "always the largest bet": Style(bets_most=ALWAYS),
    "always play 2": Style(plays=ALWAYS, plays_most=ALWAYS),
    "always play 2, then call": _CALLS._replace(plays=ALWAYS, plays_most=ALWAYS),
    "always fold": Style(plays=NEVER, stays=NEVER, raises=NEVER),
    "always call": _CALLS,
}


def random_style(rng: np.random.Generator) -> Style:
    """Anything from a rock to a maniac."""

    def mostly(chance, value, otherwise):
        return value if rng.random() < chance else otherwise

    keeps, plays, stays = rng.integers(5, 9), rng.normal(27, 3.5), rng.normal(23, 4)
    raises = max(stays, rng.normal(29.5, 3.5))
    return Style(
        keeps_first=mostly(0.9, keeps, ALWAYS),
        keeps_in_exchange=mostly(0.95, keeps + rng.integers(-1, 2), ALWAYS),
        plays=mostly(0.85, plays, mostly(0.6, ALWAYS, NEVER)),
        plays_most=mostly(0.5, plays + rng.uniform(0, 6), mostly(0.7, ALWAYS, NEVER)),
        forces=mostly(0.7, plays, mostly(0.5, ALWAYS, NEVER)),
        stays=mostly(0.88, stays, mostly(0.85, ALWAYS, NEVER)),
        caution=mostly(0.7, rng.uniform(0, 20), 0),
        crowd_caution=mostly(0.7, 0, rng.uniform(0, 1.5)),
        raises=mostly(0.85, raises, mostly(0.7, NEVER, ALWAYS)),
        raise_in_pots=rng.lognormal(-0.7, 0.8),
        bets_most=mostly(0.6, NEVER, mostly(0.8, rng.normal(31, 3.5), ALWAYS)),
        shows_below=mostly(0.6, raises, mostly(0.6, NEVER, ALWAYS)),
        avoids_lone_payment=mostly(0.7, 1, 0),
        guards_lead=mostly(0.8, 0, rng.uniform(0.7, 1.5)),
        gambles_in_last=mostly(0.8, 0, rng.integers(1, 4)),
        bluffs=mostly(0.6, 0, rng.uniform(0, 0.3)),
        slips=mostly(0.85, 0, mostly(0.7, rng.uniform(0, 0.2), 1)),
    )


def styled_move(state, style, rng):
    if rng.fraction() < style[_SLIPS]:
        return state.random_move(rng)
    hand = state.hands[state.to_move].cards
    if state.phase == rules.FIRST:
        low = _places_below(hand, style[_KEEPS_FIRST])
        return rules.PASS_CARDS + low if low else rules.BASTA + min(1, state.scores[state.to_move])
    if state.phase == rules.EXCHANGE_STEP:
        return rules.EXCHANGE + _places_below(hand, style[_KEEPS_IN_EXCHANGE])
    if state.phase == rules.SECOND:
        return _announce(state, style, hand_sum(hand))
    return _bet(state, style, hand_sum(hand), rng)


def _places_below(hand, rank):
    places = 0
    while hand and rank_of(bits.lowest(hand)) < rank:
        places = places << 1 | 1
        hand &= hand - 1
    return places


def _announce(state, style, total):
    if state.all_passed_to_dealer():
        may_redeal = bits.has(state.moves().first, rules.REDEAL)
        return rules.REDEAL if may_redeal and total < style[_FORCES] else rules.FORCE
    least, stop = state.amounts()
    if total >= style[_PLAYS]:
        return min(stop - 1, PLAY + 10) if total >= style[_PLAYS_MOST] else least
    is_threatened = state.to_move == state.dealer and bits.count(state.playing) == 1
    return least if is_threatened and style[_AVOIDS_LONE_PAYMENT] >= 0.5 else rules.PASS


def _bet(state, style, total, rng):
    held, best_other = state.scores[state.to_move], 0
    for seat in range(state.players):
        if seat != state.to_move:
            best_other = max(best_other, state.scores[seat] + state.pot * bits.has(state.unfolded, seat))
    deals_after = state.deals - state.deals_done - 1
    if style[_GUARDS_LEAD] > 0 and held - best_other > style[_GUARDS_LEAD] * safe_lead(state, deals_after):
        return rules.FOLD

    strength = total - style[_CROWD_CAUTION] * (bits.count(state.unfolded) - 2)
    if rng.fraction() < style[_BLUFFS]:
        strength = max(strength, 33.0)
    gambles = deals_after + 0.5 < style[_GAMBLES_IN_LAST] and held < best_other
    bets_most = gambles or strength >= style[_BETS_MOST]
    price = min(max(1, state.stake), held)
    if not bets_most and strength < style[_STAYS] + style[_CAUTION] * price / (winnable_pot(state) + price):
        return rules.FOLD

    least, stop = state.amounts()
    if least == stop:
        return rules.ALLIN if held < state.stake else rules.SHOW
    if bets_most:
        return stop - 1
    if strength < style[_SHOWS_BELOW] and bits.has(state.moves().first, rules.SHOW):
        return rules.SHOW
    wanted = BET + int(style[_RAISE_IN_POTS] * state.pot) if strength >= style[_RAISES] else least
    return max(least, min(wanted, stop - 1))

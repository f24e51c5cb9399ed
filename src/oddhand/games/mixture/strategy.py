"""Mixture's strong and expert bots, and the search that its coach uses.

Strong draws its move from the trained policy. Expert starts from the same odds, searches over its rivals'
hand ranges, and leans towards the moves that do better there. Both stay mixed, so neither can be read.
"""

import numpy as np

from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.rng import Rng, derive
from oddhand.core.view import View
from oddhand.games.mixture import rules
from oddhand.games.mixture.mind.lookahead import Lookahead, look_ahead
from oddhand.games.mixture.mind.menu import NOT_OFFERED, OPTIONS, write_menu
from oddhand.games.mixture.mind.reading import read_script
from oddhand.games.mixture.mind.refining import refined_odds
from oddhand.games.mixture.rules import Mixture

KERNELS = (read_script, look_ahead)


def rollouts(state: Mixture, view: View, memory: object, seat: int, skilled: bool, key: int) -> Lookahead:
    return Lookahead(state, view, seat, key)


def budget(known: Mixture, level: str) -> int:
    """Simulated moves for a hint, or for the review of one decision."""
    return 15_000 if level == "review" else 150_000


def candidates(known: Mixture) -> list[int]:
    menu = np.empty(OPTIONS, np.int64)
    write_menu(known, menu)
    return [move for move in menu.tolist() if move != NOT_OFFERED]


def same_as(known: Mixture, move: int) -> int:
    """Suits do not count, so of cards of one rank the first is the one thrown."""
    if known.phase not in (rules.FIRST, rules.EXCHANGE_STEP) or move <= rules.PASS_CARDS:
        return move
    verb = rules.PASS_CARDS if known.phase == rules.FIRST else rules.EXCHANGE
    ranks = [rank_of(card) for card in bits.listed(known.hands[known.to_move].cards)]
    thrown = [ranks[place] for place in bits.listed(move - verb)]
    return verb + sum(((1 << thrown.count(rank)) - 1) << ranks.index(rank) for rank in set(thrown))


def decide(known: Mixture, view: View, level: str, rng: Rng, search: object) -> int:
    lookahead = Lookahead(known, view, known.to_move, derive(rng.position, 0))
    odds = refined_odds(lookahead) if level == "expert" else lookahead.odds
    lot = rng.fraction() * sum(odds.values())
    for move, chance in odds.items():
        lot -= chance
        if lot < 0:
            return move
    return max(odds, key=odds.__getitem__)

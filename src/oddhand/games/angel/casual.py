"""Rules of thumb for Angel. They read only what the seat on turn knows."""

from oddhand.games.angel.rules import SEATS, Angel
from oddhand.games.angel.scoring import best_combination, bonus_for, pips_of
from oddhand.kit import Card, Rng, each

_LIKELY_WINNER = 10


def casual_move(state: Angel, rng: Rng) -> int:
    if state.is_blind():
        return state.random_move(rng)
    best, best_rating = 0, -1000
    # A card's number is that of the move that plays or discards it.
    for card in each(state.moves().first):
        rating = _rating(state, card)
        if rating > best_rating:
            best, best_rating = card, rating
    return best


def _rating(state: Angel, card: Card) -> int:
    value, trick = pips_of(state, card), state.trick
    if state.is_in(state.discarding):
        return -value
    if trick.size == SEATS - 1:
        # Last to play: take the trick as richly and cheaply as possible, or give away the least.
        bonus = bonus_for(state, best_combination(state, trick.card(0), trick.card(1), trick.card(2), card))
        return 100 + bonus - value if state.takes_lead(card) else -bonus - value
    # Earlier: play a card that is likely to hold, or else the lowest. A match enriches the trick either way.
    matches = sum(pips_of(state, trick.card(index)) == value for index in range(trick.size))
    matching = matches * (state.pair_bonus // 4)
    if state.takes_lead(card) and value + trick.size >= _LIKELY_WINNER:
        return 100 + matching - value
    return -matching - value

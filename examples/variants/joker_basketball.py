from oddhand.games.basketball import Basketball
from oddhand.kit import JOKER, JOKERS, STANDARD_DECK


class JokerBasketball(Basketball):
    """Ten-card basketball with two jokers in each deck. A joker is worth 30, and never forms a set."""

    deck = (STANDARD_DECK + JOKERS) * 2
    card_points = {**Basketball.card_points, JOKER: 30}

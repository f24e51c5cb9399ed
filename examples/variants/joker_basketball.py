from oddhand.games.basketball import Basketball
from oddhand.kit import JOKER, JOKERS, STANDARD_DECK


class JokerBasketball(Basketball):
    """Ten-card basketball with two jokers in each deck. A joker is worth 30, and never forms a set."""

    deck = (STANDARD_DECK + JOKERS) * 2

    def card_points(self, rank: int) -> int:
        return 30 if rank == JOKER else super().card_points(rank)

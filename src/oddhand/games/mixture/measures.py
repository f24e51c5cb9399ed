"""What the lab measures in Mixture: tallies of events, who leads in mid-deal, and exact odds."""

from collections import Counter
from itertools import combinations

from oddhand.games.mixture.rules import Mixture
from oddhand.kit import Seat, SeatSet, count, has, only

_TALLIES = ("showdowns", "won_by_folds", "void_deals", "lone_players", "forced_deals", "side_pots", "all_ins")
SHOWDOWNS, WON_BY_FOLDS, VOID_DEALS, LONE_PLAYERS, FORCED_DEALS, SIDE_POTS, ALL_INS = range(len(_TALLIES))


class TalliedMixture(Mixture):
    tally_names = _TALLIES

    def showdown(self) -> None:
        self.tallies[SHOWDOWNS] += 1
        super().showdown()

    def win_by_folds(self, seat: Seat) -> None:
        self.tallies[WON_BY_FOLDS] += 1
        super().win_by_folds(seat)

    def redeal(self, seat: Seat) -> None:
        self.tallies[VOID_DEALS] += 1
        super().redeal(seat)

    def pay_lone_player(self, seat: Seat) -> None:
        self.tallies[LONE_PLAYERS] += 1
        super().pay_lone_player(seat)

    def force(self, seat: Seat) -> None:
        self.tallies[FORCED_DEALS] += 1
        super().force(seat)

    def share_layer(self, layer: int, amount: int, eligible: SeatSet) -> None:
        self.tallies[SIDE_POTS] += layer > 0 and count(eligible) > 1
        super().share_layer(layer, amount, eligible)

    def pay_stake(self, seat: Seat) -> None:
        super().pay_stake(seat)
        self.tallies[ALL_INS] += self.scores[seat] == 0


def halfway_leaders(state: Mixture) -> SeatSet:
    """The best hand, when everyone first holds a whole one."""
    if state.deals > 1 or not state.is_in(state.second_announcement):
        return 0
    return state.best_hands(state.dealt_in)


def running_scores(state: Mixture) -> list[int]:
    """The sums of the hands that are still in."""
    return [state.hand_value(hand.cards) * has(state.unfolded, seat) for seat, hand in enumerate(state.hands)]


def ways(start: Mixture) -> dict[str, Counter[int]]:
    """The sums of hands as they are dealt."""
    cards = [only(card) for card in start.table_deck()]
    sizes = {"two_cards": start.first_cards(), "sum": start.hand_size}
    return {
        name: Counter(start.hand_value(sum(hand)) for hand in combinations(cards, size))
        for name, size in sizes.items()
    }

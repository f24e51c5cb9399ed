"""What the lab measures in Angel: tallies of events, who leads in mid-round, and exact odds."""

from collections import Counter
from itertools import combinations
from typing import Any

from oddhand.games.angel.rules import SEATS, Angel
from oddhand.games.angel.scoring import ANGEL, COMBINATIONS, best_combination, bonus_for
from oddhand.kit import Seat, SeatSet, has

_TALLIES = (
    *(f"trick_{name}" for name in COMBINATIONS),
    *(f"angel_played_by_{place}" for place in ("first", "second", "third", "dealer")),
    "angel_discarded",
    "angel_player_gained_credit",
)
_ANGEL_PLAYED_BY = _TALLIES.index("angel_played_by_first")
_ANGEL_DISCARDED = _TALLIES.index("angel_discarded")
_ANGEL_GAINED = _TALLIES.index("angel_player_gained_credit")
_HALF_THE_TRICKS = 5


class TalliedAngel(Angel):
    tally_names = _TALLIES

    def score_trick(self, winner: Seat, combination: int) -> None:
        self.tallies[combination] += self.trick.size == SEATS
        super().score_trick(winner, combination)

    def settle_credits(self) -> None:
        most, fewest = max(self.points), min(self.points)
        for seat in range(SEATS):
            self.tallies[_ANGEL_DISCARDED] += self.discards[seat].top() == ANGEL
            if has(self.trick.played[seat], ANGEL):
                self.tallies[_ANGEL_PLAYED_BY + self.order_of(seat)] += 1
                self.tallies[_ANGEL_GAINED] += self.points[seat] == most > fewest
        super().settle_credits()


def halfway_leaders(state: Angel) -> SeatSet:
    """The most points after five tricks."""
    if state.tricks_done != _HALF_THE_TRICKS or state.max_rounds > 1:
        return 0
    most = max(state.points)
    return sum(int(state.points[seat] == most) << seat for seat in range(SEATS))


def running_scores(state: Angel) -> list[int]:
    return [state.round_points(seat) for seat in range(SEATS)]


def ways(start: Angel) -> dict[str, Counter[Any]]:
    """What four cards make, as in a trick of random play."""
    made = Counter(best_combination(start, *trick) for trick in combinations(start.deck, 4))
    bonuses: Counter[int] = Counter()
    for combination, count in made.items():
        bonuses[bonus_for(start, combination)] += count
    return {"combination": Counter({name: made[n] for n, name in enumerate(COMBINATIONS)}), "bonus": bonuses}

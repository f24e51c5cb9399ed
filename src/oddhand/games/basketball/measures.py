"""What the lab measures in Basketball: tallies of events, who leads in mid-deal, and exact odds."""

from collections import Counter
from math import comb

from oddhand.games.basketball.rules import Basketball
from oddhand.games.basketball.scoring import SLOTS, WORTH_ROW, add_card, count_of, itemise
from oddhand.kit import KING, Seat, SeatSet, count, each, has, rank_of

_TALLIES = ("pairs", "threes", "fours", "five_or_more", "recycles")
_RECYCLES = _TALLIES.index("recycles")


class TalliedBasketball(Basketball):
    tally_names = _TALLIES

    def recycle_pile(self) -> None:
        self.tallies[_RECYCLES] += 1
        super().recycle_pile()

    def score_hand(self, seat: Seat, counts: int) -> None:
        for rank in range(1, KING + 1):
            size = 0 if has(self.unpaired, rank) else count_of(counts, rank)
            self.tallies[min(max(size, 2), 5) - 2] += size >= 2
        super().score_hand(seat, counts)


def halfway_leaders(state: Basketball) -> SeatSet:
    """The best open cards, once everyone has opened five."""
    if count(state.slots[state.dealer].face_down) != SLOTS // 2 or state.deals > 1:
        return 0
    best = leaders = 0
    for seat in range(state.players):
        counts = points = 0
        for slot in each(state.slots[seat].face_up()):
            card = state.slots[seat].card(slot)
            points += state.gain(counts, rank_of(card))
            counts = add_card(counts, card)
        leaders = leaders * (points <= best) | int(points >= best) << seat
        best = max(best, points)
    return leaders


def running_scores(state: Basketball) -> list[int] | None:
    """The open cards, whenever everyone has had as many turns."""
    if state.to_move != state.seat_after(state.dealer) or state.is_drawing():
        return None
    return [itemise(state, [row.card(slot) for slot in each(row.face_up())])["points"] for row in state.slots]


def ways(start: Basketball) -> dict[str, Counter[int]]:
    """The score of ten cards as they are dealt, or as random play leaves them."""
    # Ranks score apart, so hands are built a rank at a time and counted by their size and points.
    hands = Counter({(0, 0): 1})
    for rank, copies in Counter(map(rank_of, start.table_deck())).items():
        longer: Counter[tuple[int, int]] = Counter()
        for (size, points), number in hands.items():
            for taken in range(min(copies, SLOTS - size) + 1):
                worth = start.worth[rank * WORTH_ROW + taken]
                longer[size + taken, points + worth] += number * comb(copies, taken)
        hands = longer
    return {"score": Counter({points: number for (size, points), number in hands.items() if size == SLOTS})}

"""Mixture's cards and pot: what hands are worth, paying in, and sharing out in layers."""

from typing import Any

from oddhand.core.cards import check_held
from oddhand.kit import (
    ACE,
    Card,
    CardError,
    CardGame,
    CardSet,
    Hand,
    PerSeat,
    Seat,
    SeatSet,
    count,
    each,
    names_of,
    next_after,
    only,
    option,
    private,
    public,
    rank_of,
)

HAND_SIZE, RANKS, SUITS = 4, 10, 4
FULL_DECK = RANKS * SUITS
_NO_CUT = 1 << 40


def nth_card(index: int) -> Card:
    """Counting through the clubs from ace to ten, then the diamonds, hearts and spades."""
    return index % RANKS * SUITS + index // RANKS


def score_cards(start: "Pot", cards: list[Card]) -> dict[str, Any]:
    if len(cards) != start.hand_size:
        size = ("one card", "two cards", "three cards", "four cards")[start.hand_size - 1]
        raise CardError(f"A Mixture hand is {size}; that is {len(cards)}.")
    check_held(cards, start.deck, "Mixture has one each of ace to ten")
    check_held(cards, start.table_deck(), f"the deck is cut to {start.cards_in_play()} cards, clubs first")
    values, score = [start.card_value(card) for card in cards], start.hand_value(sum(map(only, cards)))
    bonus = {"bonus": score - sum(values)} if start.pair_bonus else {}
    return {"score": score, "cards": names_of(cards), "values": values, **bonus}


class Pot(CardGame):
    """`scores` are the chips in front of each seat."""

    ace_value: int = option(1, ge=1, le=20)
    pair_bonus: int = option(0, ge=0, le=20)
    hand_size: int = option(HAND_SIZE, ge=1, le=HAND_SIZE)
    deck_cards: int = option(FULL_DECK, ge=3, le=FULL_DECK)

    hands: PerSeat[Hand] = private()
    unfolded: SeatSet = public()
    with_chips: SeatSet = public(lasting=True)
    pot: int = public(lasting=True)
    paid: PerSeat[int] = public()  # In this deal.
    wagers: PerSeat[int] = public()  # In this deal's betting.

    def cards_in_play(self) -> int:
        """Never so few that a player could not exchange a whole hand."""
        return max(self.deck_cards, self.hand_size * (self.players + 1))

    def table_deck(self) -> tuple[Card, ...]:
        return tuple(sorted(map(nth_card, range(self.cards_in_play()))))

    def card_value(self, card: Card) -> int:
        """Any card but the ace counts its number."""
        return self.ace_value if rank_of(card) == ACE else rank_of(card)

    def hand_value(self, hand: CardSet) -> int:
        """The sum of the cards, with a bonus for each separate pair."""
        total, unpaired = 0, 0
        for card in each(hand):
            total += self.card_value(card) + self.pair_bonus * (unpaired >> rank_of(card) & 1)
            unpaired ^= only(rank_of(card))
        return total

    def average_card(self) -> float:
        size = self.cards_in_play()
        suits, rest = size // RANKS, size % RANKS
        numbers = (suits * RANKS * (RANKS + 1) + rest * (rest + 1)) // 2
        return (numbers + (suits + int(rest > 0)) * (self.ace_value - 1)) / size

    def average_sum(self) -> float:
        """Of a hand as it is dealt. Its pairs are only estimated."""
        size = self.cards_in_play()
        pairs = self.hand_size * (self.hand_size - 1) / 2 * max(size - RANKS, 0) / (RANKS * size)
        return self.hand_size * self.average_card() + pairs * self.pair_bonus

    def pay(self, seat: Seat, amount: int) -> int:
        """That many chips into the pot, or all the seat has, if fewer. Returns how many."""
        amount = min(amount, self.scores[seat])
        self.scores[seat] -= amount
        self.paid[seat] += amount
        self.pot += amount
        self.with_chips &= ~(int(self.scores[seat] == 0) << seat)
        return amount

    def take(self, seat: Seat, amount: int) -> None:
        self.pot -= amount
        self.scores[seat] += amount
        if amount:
            self.with_chips |= only(seat)

    def share_pot(self) -> None:
        """The wagers of unfolded players with no chips left cut the pot into layers."""
        covering, all_in = self.unfolded & self.with_chips, self.unfolded & ~self.with_chips
        layer = 0
        while self.pot:
            cut = min(self.wagers[seat] for seat in each(all_in)) if all_in else _NO_CUT
            # What lies above the cut stays for later layers. All else, earlier payments too, is in this one.
            above, reaching_higher = 0, 0
            for seat in range(self.players):
                if self.wagers[seat] > cut:
                    above += self.wagers[seat] - cut
                    reaching_higher |= only(seat)
            self.share_layer(layer, self.pot - above, covering | all_in)
            all_in &= reaching_higher
            layer += 1

    def share_layer(self, layer: int, amount: int, eligible: SeatSet) -> None:
        winners = self.best_hands(eligible)
        for seat in each(winners):
            self.take(seat, self.share_of(seat, amount, winners))
        self.note_result(layers=[self.layer_told(amount, eligible, winners)])

    def share_of(self, seat: Seat, amount: int, winners: SeatSet) -> int:
        """Equal sums share; odd chips go one each, in order from the seat after the dealer."""
        share, other = amount // count(winners), self.dealer
        for _ in range(amount % count(winners)):
            other = next_after(winners, other)
            share += other == seat
        return share

    def best_hands(self, seats: SeatSet) -> SeatSet:
        best, winners = 0, 0
        for seat in each(seats):
            total = self.hand_value(self.hands[seat].cards)
            if total > best:
                best, winners = total, 0
            if total == best:
                winners |= only(seat)
        return winners

    def layer_told(self, amount: int, eligible: SeatSet, winners: SeatSet) -> dict[str, Any]:
        shares = [self.share_of(seat, amount, winners) for seat in each(winners)]
        return {
            "amount": amount,
            "eligible": [*each(eligible)],
            "winners": [*each(winners)],
            "shares": shares,
        }

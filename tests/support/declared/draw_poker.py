from oddhand.kit import (
    CardGame,
    CardSet,
    Hand,
    Moves,
    PerSeat,
    Seat,
    count,
    deck_of,
    hidden,
    high_rank_of,
    move,
    option,
    phase,
    private,
)


class DrawPoker(CardGame):
    """Change up to three of five cards, and seal a stake. The best hand wins each rival's stake or its own.

    A hand is worth its ranks, and 20 for each pair.
    """

    deck = deck_of("6 7 8 9 10 J Q K A")
    default_players = 3

    deals: int = option(2, ge=1, le=50)
    limit: int = option(100, ge=1, le=500)

    hands: PerSeat[Hand] = private()
    muck: Hand = hidden()
    stakes: PerSeat[int] = private()

    def deal(self) -> None:
        self.deal_cards(self.hands, 5)

    @phase
    def drawing(self, seat: Seat) -> Moves:
        return self.offer_cards(self.change, self.hands[seat], 0, 3)

    @move(among="hands", secret=True)
    def change(self, seat: Seat, cards: CardSet) -> None:
        self.move_cards(cards, self.hands[seat], self.muck)
        for _ in range(count(cards)):
            self.move_top(self.stock, self.hands[seat])
        self.pass_turn()
        if seat == self.dealer:
            self.enter(self.staking)

    @phase
    def staking(self, seat: Seat) -> Moves:
        return self.offer_range(self.stake, 0, self.limit)

    @move(numbers=range(501), secret=True)
    def stake(self, seat: Seat, chips: int) -> None:
        self.stakes[seat] = chips
        self.pass_turn()
        if seat != self.dealer:
            return
        best = max(self.worth(other) for other in range(self.players))
        for winner in range(self.players):
            self.expose(self.hands[winner])
            for other in range(self.players):
                if self.worth(winner) == best > self.worth(other):
                    self.scores[winner] += min(self.stakes[winner], self.stakes[other], 3)
                    self.scores[other] -= min(self.stakes[winner], self.stakes[other], 3)
        self.end_deal()

    def worth(self, seat: Seat) -> int:
        hand = self.hands[seat]
        pairs = sum(count(hand.of_rank(rank)) // 2 for rank in range(1, 14))
        return 20 * pairs + sum(high_rank_of(card) for card in hand)

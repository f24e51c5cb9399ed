from oddhand.kit import (
    CardGame,
    Hand,
    Moves,
    PerSeat,
    Rank,
    Seat,
    count,
    move,
    only,
    phase,
    private,
    public,
    rank_of,
)


class GoFish(CardGame):
    """Collect books of four.

    Ask a rival for a rank that you hold. If they have any, you get them all and go again.
    Otherwise go fish: draw a card, and go again if it is the rank you asked for. Most books wins.
    """

    min_players, max_players = 2, 5

    hands: PerSeat[Hand] = private()
    books: PerSeat[Hand] = public()
    rival: Seat = public()

    def deal(self) -> None:
        self.deal_cards(self.hands, 7 if self.players <= 3 else 5)
        for seat in range(self.players):
            self.lay_books(seat)

    @phase
    def choosing(self, seat: Seat) -> Moves:
        """Choose whom to ask."""
        rivals = 0
        for other in range(self.players):
            if other != seat and self.hands[other]:
                rivals |= only(other)
        return self.offer(self.choose, rivals)

    @phase
    def asking(self, seat: Seat) -> Moves:
        """Ask for a rank that you hold."""
        ranks = 0
        for card in self.hands[seat]:
            ranks |= only(rank_of(card))
        return self.offer(self.ask, ranks)

    @move
    def choose(self, seat: Seat, rival: Seat) -> None:
        self.rival = rival
        self.enter(self.asking)

    @move
    def ask(self, seat: Seat, rank: Rank) -> None:
        found = self.hands[self.rival].of_rank(rank)
        again = True
        if found:
            self.move_cards(found, self.hands[self.rival], self.hands[seat])
        elif self.stock:
            card = self.move_top(self.stock, self.hands[seat])
            again = rank_of(card) == rank
        else:
            again = False
        self.lay_books(seat)
        for other in range(self.players):
            if not self.hands[other] and self.stock:
                self.move_top(self.stock, self.hands[other])
        if sum(self.scores) == 13:
            self.end_deal()
            return
        if not again:
            self.pass_turn()
        while not self.hands[self.to_move]:
            self.pass_turn()
        self.enter(self.choosing)

    def lay_books(self, seat):
        for rank in range(1, 14):
            cards = self.hands[seat].of_rank(rank)
            if count(cards) == 4:
                self.move_cards(cards, self.hands[seat], self.books[seat])
                self.add_score(seat, 1)

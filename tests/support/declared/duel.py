from oddhand.kit import Card, CardGame, Hand, Moves, PerSeat, Seat, move, phase, private, public


class Duel(CardGame):
    """Two players each show one of their two cards. The higher wins."""

    max_players = 2
    deck = tuple(range(6))

    hands: PerSeat[Hand] = private()
    shown: Hand = public()

    def deal(self) -> None:
        self.deal_cards(self.hands, 2)

    @phase
    def showing(self, seat: Seat) -> Moves:
        return self.offer(self.show, self.hands[seat].cards)

    @move
    def show(self, seat: Seat, card: Card) -> None:
        self.move_card(card, self.hands[seat], self.shown)
        self.scores[seat] = card
        self.pass_turn()
        if seat == self.dealer:
            self.end_deal()

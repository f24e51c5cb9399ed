from oddhand.kit import CardGame, Moves, PerSeat, Seat, move, phase, private


class Pennies(CardGame):
    """Each picks 0 or 1 in secret. The dealer wins 3 if both pick 1, 1 if both pick 0, and else loses 1.

    At the equilibrium both pick 1 a third of the time.
    """

    max_players = 2
    deck = tuple(range(2))

    picks: PerSeat[int] = private()

    def deal(self) -> None:
        pass

    @phase
    def picking(self, seat: Seat) -> Moves:
        return self.offer_range(self.pick, 0, 1)

    @move(numbers=range(2), secret=True)
    def pick(self, seat: Seat, side: int) -> None:
        self.picks[seat] = side
        self.pass_turn()
        if seat == self.dealer:
            self.scores[seat] = 1 + 2 * side if side == self.picks[1 - seat] else -1
            self.scores[1 - seat] = -self.scores[seat]
            self.end_deal()

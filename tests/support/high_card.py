"""A game so small that the lab's measures on it can be worked out by hand."""

from oddhand.kit import (
    CardGame,
    Hand,
    Moves,
    PerSeat,
    Seat,
    cards_named,
    hidden,
    lowest,
    move,
    option,
    phase,
    private,
)


class HighCard(CardGame):
    """Two players hold one card each of 2, 3, 4 and 5. Each says go, and the higher card scores.

    With `redraw`, saying go swaps the card for one from the stock. With `trap`, the first player may
    instead give up, and with `decoy`, may say pass, which is the same as go.
    """

    min_players = max_players = 2
    deck = cards_named("2C 3C 4C 5C")

    deals: int = option(1, ge=1, le=9)
    redraw: bool = option(False)
    trap: bool = option(False)
    decoy: bool = option(False)

    hands: PerSeat[Hand] = private()
    thrown: Hand = hidden()

    def deal(self) -> None:
        self.deal_cards(self.hands, 1)

    @phase
    def turn(self, seat: Seat) -> Moves:
        may_give_up = self.trap and seat != self.dealer
        return (
            self.offer(self.go) | self.offer(self.give_up, may_give_up) | self.offer(self.pass_, self.decoy)
        )

    @move
    def go(self, seat: Seat) -> None:
        if self.redraw:
            self.move_top(self.hands[seat], self.thrown)
            self.move_top(self.stock, self.hands[seat])
        if seat == self.dealer:
            self.scores[int(lowest(self.hands[1].cards) > lowest(self.hands[0].cards))] += 1
            self.end_deal()
        else:
            self.pass_turn()

    @move
    def pass_(self, seat: Seat) -> None:
        self.go(seat)

    @move
    def give_up(self, seat: Seat) -> None:
        self.scores[seat] -= 5
        self.pass_turn()

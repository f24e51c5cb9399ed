"""Leduc poker, as a game for oddhand."""

from oddhand.kit import (
    Bounds,
    CardGame,
    Hand,
    Moves,
    PerSeat,
    Pile,
    Seat,
    cards_named,
    lowest,
    move,
    phase,
    private,
    public,
    rank_of,
)

ANTE = 1
FIRST_RAISE, SECOND_RAISE = 2, 4
MOST_RAISES = 2
PAIR = 100  # Above any rank.


class Leduc(CardGame):
    """The smallest poker that still rewards a bluff.

    Two players share six cards: two jacks, two queens and two kings. Each antes 1 chip and gets one card.

    There are two rounds of betting, and between them a card is turned up. You may call (which is a check if
    there is no bet), raise by 2 in the first round and by 4 in the second, or fold when facing a bet. A
    round has two raises at most, and ends when a raise is called or both have checked.

    At the showdown a pair with the open card wins, and otherwise the higher card. Equal hands share the pot.
    """

    min_players = max_players = 2
    deck = cards_named("JH JS QH QS KH KS")
    words = {"title": "Leduc poker", "field.board": "Open card", "field.paid": "In the pot"}

    hands: PerSeat[Hand] = private()
    board: Pile = public(size=1)
    paid: PerSeat[int] = public(ANTE)
    raises: int = public()

    def deal(self) -> None:
        self.deal_cards(self.hands, 1)

    @phase
    def first_round(self, seat: Seat) -> Moves:
        """A raise is 2 chips."""
        return self.bets(seat)

    @phase
    def second_round(self, seat: Seat) -> Moves:
        """A raise is 4 chips. A pair with the open card beats any single card."""
        return self.bets(seat)

    def bets(self, seat: Seat) -> Moves:
        faces_bet = self.paid[seat] < max(self.paid)
        may_raise = self.raises < MOST_RAISES
        return self.offer(self.fold, faces_bet) | self.offer(self.call) | self.offer(self.raise_, may_raise)

    @move
    def fold(self, seat: Seat) -> None:
        self.pay_up(seat)
        self.end_deal()

    @move
    def call(self, seat: Seat) -> None:
        self.paid[seat] = max(self.paid)
        if self.raises == 0 and seat != self.dealer:
            self.pass_turn()
        elif self.is_in(self.first_round):
            self.move_top(self.stock, self.board)
            self.enter(self.second_round)
            self.raises = 0
            self.to_move = self.seat_after(self.dealer)
        else:
            self.showdown()

    @move
    def raise_(self, seat: Seat) -> None:
        self.paid[seat] = max(self.paid) + (FIRST_RAISE if self.is_in(self.first_round) else SECOND_RAISE)
        self.raises += 1
        self.pass_turn()

    def showdown(self) -> None:
        for seat in range(self.players):
            self.expose(self.hands[seat])
            if self.strength(seat) < self.strength(self.seat_after(seat)):
                self.pay_up(seat)
        self.end_deal()

    def strength(self, seat: Seat) -> int:
        rank = rank_of(lowest(self.hands[seat].cards))
        return PAIR if rank == rank_of(self.board.top()) else rank

    def pay_up(self, loser: Seat) -> None:
        self.scores[loser] -= self.paid[loser]
        self.scores[self.seat_after(loser)] += self.paid[loser]

    def bounds(self) -> Bounds:
        most = ANTE + MOST_RAISES * (FIRST_RAISE + SECOND_RAISE)
        return Bounds(moves=8, loss=most, gain=most, zero_sum=True)

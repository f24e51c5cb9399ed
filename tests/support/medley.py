"""A game with every kind of move at once, for the default table."""

from oddhand.kit import (
    STANDARD_DECK,
    Card,
    CardGame,
    Hand,
    Moves,
    PerSeat,
    Pile,
    Row,
    Seat,
    Slot,
    hidden,
    move,
    phase,
    private,
    public,
)


class Medley(CardGame):
    """Two decks, a row each, and a turn with every kind of choice."""

    min_players, max_players = 2, 7
    deck = STANDARD_DECK * 2
    lowest_wins = True

    hands: PerSeat[Hand] = private()
    rows: PerSeat[Row] = hidden(size=4)
    discards: Pile = public()
    guessed: Card = public()
    secret_stake: PerSeat[int] = private()
    turns: int = public()

    def deal(self):
        self.deal_cards(self.hands, 6)
        self.deal_cards(self.rows, 4)
        for seat in range(self.players):
            self.peek_slots(self.rows[seat], 1)

    @phase
    def turn(self, seat: Seat) -> Moves:
        cards, others = self.hands[seat].cards, (1 << self.players) - 1 - (1 << seat)
        on_the_table = self.offer(self.discard, cards) | self.offer(self.give, cards)
        off_it = self.offer(self.rob, others) | self.offer(self.guess, (1 << 52) - 1)
        flips = self.offer(self.flip, self.rows[seat].filled & ~self.rows[seat].face_up())
        return on_the_table | off_it | flips | self.offer(self.draw) | self.offer_range(self.stake, 1, 100)

    @move
    def discard(self, seat: Seat, card: Card):
        self.move_card(card, self.hands[seat], self.discards)
        self.end_turn()

    @move(secret=True)
    def give(self, seat: Seat, card: Card):
        self.move_card(card, self.hands[seat], self.hands[self.seat_after(seat)])
        self.end_turn()

    @move
    def rob(self, seat: Seat, victim: Seat):
        self.scores[victim] += 1
        self.end_turn()

    @move
    def guess(self, seat: Seat, card: Card):
        self.guessed = card
        self.end_turn()

    @move
    def flip(self, seat: Seat, slot: Slot):
        self.turn_up(self.rows[seat], slot)
        self.end_turn()

    @move
    def draw(self, seat: Seat):
        self.move_top(self.stock, self.hands[seat])
        self.end_turn()

    @move(numbers=range(1, 101), secret=True)
    def stake(self, seat: Seat, amount: int):
        self.secret_stake[seat] = amount
        self.end_turn()

    def end_turn(self):
        self.turns += 1
        self.pass_turn()
        if self.turns == 3 * self.players:
            self.end_deal()

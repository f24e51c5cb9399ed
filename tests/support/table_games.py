"""Games that between them declare every kind of place, value and move. Run as a module, it serves them."""

from pathlib import Path

from oddhand import games
from oddhand.cli import main
from oddhand.kit import (
    JOKERS,
    STANDARD_DECK,
    Card,
    CardGame,
    CardSet,
    Hand,
    Moves,
    PerSeat,
    Pile,
    Row,
    Seat,
    Slot,
    Suit,
    Trick,
    hidden,
    move,
    option,
    phase,
    private,
    public,
)

EXAMPLES = Path(__file__).parents[2] / "examples"


class Auction(CardGame):
    """Partners bid, name trumps, change some cards and play five tricks."""

    min_players = max_players = 4
    teams = 2
    deck = (*STANDARD_DECK[28:], *JOKERS)
    deals: int = option(2, ge=1, le=9)

    hands: PerSeat[Hand] = private()
    laid_away: Hand = hidden()
    trick: Trick = public()
    tricks: PerSeat[Hand] = public(face_down=True)
    bids: PerSeat[int] = public()
    declarer: Seat = public()
    trumps: Suit = public()

    def deal(self):
        self.deal_cards(self.hands, 5)

    @phase
    def bidding(self, seat: Seat) -> Moves:
        """Bid more tricks than anyone so far, or pass."""
        return self.offer(self.pass_) | self.offer_range(self.bid, max(self.bids) + 1, 5)

    @phase
    def naming(self, seat: Seat) -> Moves:
        return self.offer(self.name_trumps, 0b1111)

    @phase
    def changing(self, seat: Seat) -> Moves:
        return self.offer_cards(self.change, self.hands[seat], 0, 2)

    @phase
    def playing(self, seat: Seat) -> Moves:
        return self.offer(self.play, self.hands[seat].cards)

    @move
    def pass_(self, seat: Seat):
        if seat == self.dealer:
            self.declarer = self.to_move = max(self.declarer, 0)
            self.enter(self.naming)
        else:
            self.pass_turn()

    @move(numbers=range(1, 6))
    def bid(self, seat: Seat, number: int):
        self.bids[seat], self.declarer = number, seat
        self.pass_(seat)

    @move(verb="trumps")
    def name_trumps(self, seat: Seat, suit: Suit):
        self.trumps = suit
        self.enter(self.changing)

    @move(among="hands", secret=True)
    def change(self, seat: Seat, cards: CardSet):
        self.move_cards(cards, self.hands[seat], self.laid_away)
        while self.hands[seat].size < 5:
            self.move_top(self.stock, self.hands[seat])
        self.enter(self.playing)

    @move
    def play(self, seat: Seat, card: Card):
        self.move_card(card, self.hands[seat], self.trick)
        self.pass_turn()
        if self.trick.size == self.players:
            winner = self.trick.winner(self.trumps)
            self.add_score(winner, 1)
            self.take_trick(winner, self.trick, self.tricks[winner])
            if self.hands[winner].size == 0:
                self.end_deal()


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


def load():
    for game in (
        *sorted(EXAMPLES.glob("games/*.py")),
        *sorted(EXAMPLES.glob("variants/*.py")),
        Auction,
        Medley,
    ):
        games.load(game)


if __name__ == "__main__":
    load()
    main()

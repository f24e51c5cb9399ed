from oddhand.kit import (
    JOKERS,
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
    deck_of,
    hidden,
    move,
    option,
    phase,
    private,
    public,
)


class Auction(CardGame):
    """A game of partners with a little of everything: a secret pass, bids, trumps, jokers and a row."""

    min_players = max_players = 4
    teams = 2
    deck = deck_of("9 10 J Q K A") + JOKERS
    words = {
        "en": {
            "event.contract": {
                "one": "{name} must take {count} trick.",
                "other": "{name} must take {count} tricks.",
            }
        },
        "ru": {
            "event.contract": {
                "one": "{name}: нужна {count} взятка.",
                "other": "{name}: нужно взяток: {count}.",
            }
        },
    }

    deals: int = option(2, ge=1, le=9, description="How many deals are played.")
    hands: PerSeat[Hand] = private()
    kitty: Row = hidden(size=3)
    discards: Pile = public()
    trick: Trick = public()
    won: PerSeat[Hand] = public(face_down=True)
    bids: PerSeat[int] = public()
    declarer: Seat = public()
    trumps: Suit = public()

    def deal(self) -> None:
        self.deal_cards(self.hands, 3)
        for _ in range(3):
            self.move_top(self.stock, self.kitty)

    @phase
    def passing(self, seat: Seat) -> Moves:
        """Give two cards to your partner."""
        return self.offer_cards(self.give, self.hands[seat], 2, 2)

    @phase
    def bidding(self, seat: Seat) -> Moves:
        return self.offer(self.pass_) | self.offer_range(self.bid, max(self.bids) + 1, 3)

    @phase
    def choosing(self, seat: Seat) -> Moves:
        return self.offer(self.trump, 0b1111) | self.offer(self.spy, self.kitty.face_down)

    @phase
    def playing(self, seat: Seat) -> Moves:
        return self.offer(
            self.play, self.hands[seat].of_suit(self.trick.led_suit()) or self.hands[seat].cards
        )

    @move(among="hands", secret=True)
    def give(self, seat: Seat, cards: CardSet) -> None:
        self.move_cards(cards, self.hands[seat], self.hands[(seat + 2) % 4])
        self.pass_turn()
        if seat == self.dealer:
            self.enter(self.bidding)

    @move(numbers=range(1, 4))
    def bid(self, seat: Seat, tricks: int) -> None:
        self.bids[seat], self.declarer = tricks, seat
        self.next_bidder(seat)

    @move
    def pass_(self, seat: Seat) -> None:
        self.next_bidder(seat)

    def next_bidder(self, seat: Seat) -> None:
        if seat != self.dealer:
            self.pass_turn()
        elif self.declarer < 0:
            self.void_deal()
        else:
            self.tell("contract", seat=self.declarer, tricks=max(self.bids))
            self.enter(self.choosing)
            self.to_move = self.declarer

    @move
    def spy(self, seat: Seat, slot: Slot) -> None:
        self.turn_up(self.kitty, slot)

    @move
    def trump(self, seat: Seat, suit: Suit) -> None:
        self.trumps = suit
        self.move_top(self.stock, self.discards)
        self.enter(self.playing)

    @move
    def play(self, seat: Seat, card: Card) -> None:
        self.move_card(card, self.hands[seat], self.trick)
        if self.trick.size < self.players:
            self.pass_turn()
            return
        winner = self.trick.winner(self.trumps)
        self.take_trick(winner, self.trick, self.won[winner])
        if self.hands[winner].size == 0:
            tricks = (self.won[self.declarer].size + self.won[(self.declarer + 2) % 4].size) // 4
            self.add_score(self.declarer, tricks if tricks >= max(self.bids) else -max(self.bids))
            self.end_deal()

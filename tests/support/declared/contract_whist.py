from typing import Literal

from oddhand.kit import (
    NO_SEAT,
    Card,
    CardGame,
    Hand,
    Moves,
    PerSeat,
    Seat,
    Suit,
    Trick,
    deck_of,
    each,
    first,
    move,
    option,
    phase,
    private,
    public,
)

TRICKS = 8


class ContractWhist(CardGame):
    """Bid for tricks with your partner, and name trumps.

    Each player in turn passes or bids more tricks than anyone so far. The highest bidder names trumps and
    leads, and their partner's cards are laid open. A pair that makes its bid scores it; else the others do.
    """

    min_players = max_players = 4
    deck = deck_of("7 8 9 10 J Q K A")
    teams = 2
    presets = {"short": {"deals": 1}}
    words = {
        "event.bid": "{name} bids {tricks}.",
        "event.bid.you": "You bid {tricks}.",
        "field.contract": "Bid",
    }

    deals: int = option(2, ge=1, le=20, description="How many deals make a game.")
    dummy: Literal["open", "closed"] = option("open")

    hands: PerSeat[Hand] = private()
    trick: Trick = public()
    taken: Hand = public(face_down=True)
    tricks: PerSeat[int] = public()
    contract: int = public()
    declarer: Seat = public()
    trumps: Suit = public()

    def deal(self) -> None:
        self.deal_cards(self.hands, TRICKS)

    @phase
    def bidding(self, seat: Seat) -> Moves:
        return self.offer(self.pass_) | self.offer_range(self.bid, self.contract + 1, TRICKS)

    @move
    def pass_(self, seat: Seat) -> None:
        self.finish_call(seat)

    @move(numbers=range(4, TRICKS + 1))
    def bid(self, seat: Seat, tricks: int) -> None:
        self.contract, self.declarer = tricks, seat
        self.finish_call(seat)

    def finish_call(self, seat: Seat) -> None:
        if seat != self.dealer:
            self.pass_turn()
        elif self.declarer == NO_SEAT:
            self.void_deal()
        else:
            self.enter(self.naming_trumps)
            self.to_move = self.declarer

    @phase
    def naming_trumps(self, seat: Seat) -> Moves:
        return self.offer(self.call_trumps, first(4))

    @move
    def call_trumps(self, seat: Seat, suit: Suit) -> None:
        self.trumps = suit
        if self.dummy == "open":
            self.expose(self.hands[(seat + 2) % 4])
        self.enter(self.playing)

    @phase
    def playing(self, seat: Seat) -> Moves:
        hand = self.hands[seat]
        return self.offer(self.play, hand.of_suit(self.trick.led_suit()) or hand.cards)

    @move
    def play(self, seat: Seat, card: Card) -> None:
        self.move_card(card, self.hands[seat], self.trick)
        self.pass_turn()
        if len(self.trick) == 4:
            winner = self.trick.winner(self.trumps)
            self.tricks[winner] += 1
            self.take_trick(winner, self.trick, self.taken)
            if not self.hands[winner]:
                made = (
                    sum(self.tricks[member] for member in each(self.team_of(self.declarer))) >= self.contract
                )
                self.add_score(self.declarer if made else self.seat_after(self.declarer), self.contract)
                self.end_deal()

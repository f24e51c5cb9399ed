from oddhand.kit import (
    JOKER,
    JOKERS,
    NO_SUIT,
    STANDARD_DECK,
    Card,
    CardGame,
    Hand,
    Moves,
    PerSeat,
    Pile,
    Seat,
    Suit,
    cards_of_rank,
    cards_of_suit,
    first,
    move,
    phase,
    private,
    public,
    rank_of,
    suit_of,
)

WILD = cards_of_rank(8) | cards_of_rank(JOKER)
MOST_TURNS = 120


class CrazyEights(CardGame):
    """Be first to play all your cards, from two decks with jokers.

    Match the pile's suit or rank, or play an eight or a joker and name a suit. If you cannot, draw a card.
    Each card left in your hand costs a point.
    """

    max_players = 6
    deck = (STANDARD_DECK + JOKERS) * 2
    lowest_wins = True

    hands: PerSeat[Hand] = private()
    pile: Pile = public()
    suit: Suit = public()
    turns: int = public()

    def deal(self) -> None:
        self.deal_cards(self.hands, 7)
        self.suit = suit_of(self.move_top(self.stock, self.pile))

    @phase
    def playing(self, seat: Seat) -> Moves:
        matching = WILD | cards_of_suit(self.suit) | cards_of_rank(rank_of(self.pile.top()))
        playable = self.hands[seat].cards & (matching if self.suit != NO_SUIT else -1)
        return self.offer(self.play, playable) | self.offer(self.draw, playable == 0)

    @phase
    def naming(self, seat: Seat) -> Moves:
        return self.offer(self.name_suit, first(4))

    @move
    def play(self, seat: Seat, card: Card) -> None:
        self.move_card(card, self.hands[seat], self.pile)
        self.suit = suit_of(card)
        if WILD >> card & 1 and self.hands[seat]:
            self.enter(self.naming)
        else:
            self.finish_turn(seat)

    @move(verb="name")
    def name_suit(self, seat: Seat, suit: Suit) -> None:
        self.suit = suit
        self.enter(self.playing)
        self.finish_turn(seat)

    @move
    def draw(self, seat: Seat) -> None:
        if self.stock:
            self.move_top(self.stock, self.hands[seat])
        self.finish_turn(seat)

    def finish_turn(self, seat: Seat) -> None:
        self.turns += 1
        self.pass_turn()
        if not self.hands[seat] or self.turns == MOST_TURNS:
            for other in range(self.players):
                self.expose(self.hands[other])
                self.scores[other] += len(self.hands[other])
            self.end_deal()
        elif not self.stock:
            while len(self.pile) > 1:
                self.move_card(self.pile.card(0), self.pile, self.stock)
            self.shuffle_stock()

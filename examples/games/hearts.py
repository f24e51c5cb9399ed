"""Hearts, as a game for oddhand."""

from pathlib import Path

from oddhand.kit import (
    CLUBS,
    HEARTS,
    QUEEN,
    SPADES,
    Bounds,
    Card,
    CardGame,
    CardSet,
    Hand,
    Moves,
    Parts,
    PerSeat,
    Seat,
    Trick,
    card_of,
    cards_of_suit,
    has,
    move,
    only,
    phase,
    private,
    public,
    suit_of,
)

TWO_OF_CLUBS = card_of(2, CLUBS)
QUEEN_OF_SPADES = card_of(QUEEN, SPADES)
PENALTY_CARDS = cards_of_suit(HEARTS) | only(QUEEN_OF_SPADES)
ALL_POINTS = 26
# From `oddhand train`, for the strong bots and the coach. Without it they search from the rules alone.
NETWORK = Path(__file__).with_name("hearts.npz")


def points_of(card: Card) -> int:
    return 13 if card == QUEEN_OF_SPADES else 1 if suit_of(card) == HEARTS else 0


def prefer(wanted: CardSet, hand: CardSet) -> CardSet:
    """The wanted cards of the hand or, if it has none, any."""
    return hand & wanted or hand


class Hearts(CardGame):
    """Avoid hearts and the queen of spades, or take them all.

    Four players get 13 cards each. Whoever holds the two of clubs leads it. Follow suit if you can. The
    highest card of the suit led takes the trick, aces being high, and its player leads next.

    Each heart that you take is 1 point, and the queen of spades is 13. Neither may be played to the first
    trick if you have another legal card. A heart may not be led until one of them has been played, unless
    you hold only hearts.

    The fewest points win. But a player who takes all 26 scores 0, and everyone else 26.
    """

    min_players = max_players = 4
    lowest_wins = True
    words = {"field.won": "Tricks won", "phase.playing": "Play a card"}
    parts = Parts(network=NETWORK if NETWORK.exists() else None)

    hands: PerSeat[Hand] = private()
    trick: Trick = public()
    won: PerSeat[Hand] = public(face_down=True)
    points: PerSeat[int] = public()
    hearts_broken: bool = public()

    def deal(self) -> None:
        self.deal_cards(self.hands, 13)
        while TWO_OF_CLUBS not in self.hands[self.to_move]:
            self.pass_turn()

    @phase
    def playing(self, seat: Seat) -> Moves:
        """Follow suit if you can. Each heart costs 1 point, and the queen of spades 13."""
        hand = self.hands[seat]
        is_first_trick = hand.size == 13
        if self.trick.size == 0 and is_first_trick:
            cards = only(TWO_OF_CLUBS)
        elif self.trick.size == 0:
            cards = hand.cards if self.hearts_broken else prefer(~cards_of_suit(HEARTS), hand.cards)
        else:
            cards = prefer(cards_of_suit(self.trick.led_suit()), hand.cards)
            if is_first_trick:
                cards = prefer(~PENALTY_CARDS, cards)
        return self.offer(self.play, cards)

    @move
    def play(self, seat: Seat, card: Card) -> None:
        self.move_card(card, self.hands[seat], self.trick)
        self.hearts_broken |= has(PENALTY_CARDS, card)
        if self.trick.size < self.players:
            self.pass_turn()
            return
        winner = self.trick.winner()
        self.points[winner] += sum(points_of(played) for played in self.trick)
        self.take_trick(winner, self.trick, self.won[winner])
        if self.hands[winner].size == 0:
            self.score_deal()

    def score_deal(self) -> None:
        shot_the_moon = max(self.points) == ALL_POINTS
        for seat in range(self.players):
            self.scores[seat] += ALL_POINTS - self.points[seat] if shot_the_moon else self.points[seat]
        self.end_deal()

    def why_not(self, seat: Seat, verb: str, argument: int | None) -> str:
        hand = self.hands[seat]
        if self.trick.size == 0:
            return "the two of clubs leads" if hand.size == 13 else "hearts are not broken yet"
        return (
            "you must follow suit" if hand.of_suit(self.trick.led_suit()) else "no points on the first trick"
        )

    def bounds(self) -> Bounds:
        return Bounds(moves=52, loss=0, gain=ALL_POINTS)

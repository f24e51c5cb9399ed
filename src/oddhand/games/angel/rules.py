"""The rules of Angel, in the order of the rule sheet."""

from typing import Literal

from oddhand.games.angel.scoring import (
    ANGEL,
    COMBINATIONS,
    DECK,
    DEVIL,
    NOTHING,
    best_combination,
    bonus_for,
    itemise,
    pips_of,
    value_of,
)
from oddhand.kit import (
    NO_SEAT,
    SPECTATOR,
    Bounds,
    Card,
    CardGame,
    CardSet,
    Hand,
    Moves,
    PerSeat,
    Pile,
    Row,
    RuleError,
    Seat,
    Slot,
    Trick,
    each,
    hidden,
    lowest,
    move,
    only,
    option,
    phase,
    private,
    public,
)

SEATS = 4
HAND_SIZE = 5
FULL_TRICKS = 9


class Angel(CardGame):
    """`scores` are credits; `points` are this round's."""

    min_players = max_players = SEATS
    deck = tuple(each(DECK))
    presets = {
        "short": {"max_rounds": 3},
        "single": {"max_rounds": 1},
        "published": {},
        "tuned": {"max_rounds": 6, "opening": "seen", "last_cards": "dropped"},
    }
    one_deal = {"max_rounds": 1}
    nicknames = {"angel": ANGEL, "devil": DEVIL}
    tells_card_moves = False

    start_credits: int = option(5, ge=0, le=99)
    target: int = option(10, ge=1, le=100)
    max_rounds: int = option(100, ge=1, le=1000)
    opening: Literal["blind", "seen"] = option("blind")
    trick_tie: Literal["first", "last"] = option("first")
    last_cards: Literal["played", "dropped"] = option("played")
    two_pair_bonus: int = option(20, ge=20, le=100)
    devil_suited: bool = option(True)
    angel_value: int = option(15, ge=11, le=50)
    pair_bonus: int = option(20, ge=0, le=100)
    three_bonus: int = option(50, ge=0, le=100)
    run_bonus: int = option(50, ge=0, le=100)
    flush_bonus: int = option(50, ge=0, le=100)
    straight_flush_bonus: int = option(100, ge=0, le=100)
    four_bonus: int = option(100, ge=0, le=100)

    dealt: PerSeat[Row] = hidden(size=HAND_SIZE)  # A hand before its player looks at it.
    hands: PerSeat[Hand] = private()
    discards: PerSeat[Pile] = public(size=1)
    trick: Trick = public()
    taken: Hand = public(face_down=True)
    shown: CardSet = public()  # Discarded or played in this round.
    best_play: int = public()  # The index in the trick of the card that is taking it.
    tricks_done: int = public()
    tricks_won: PerSeat[int] = public()
    points: PerSeat[int] = public()
    bonuses: list[int] = public(size=len(COMBINATIONS), lasting=True)  # By combination.

    def check_options(self) -> None:
        if self.target <= self.start_credits:
            message = f"Rule target ({self.target}) must be above start_credits ({self.start_credits})."
            raise RuleError(message, kind="above", rule="target", other="start_credits")

    def set_up(self) -> None:
        self.scores = [self.start_credits] * SEATS
        matches = [self.pair_bonus, self.two_pair_bonus, self.three_bonus]
        self.bonuses = [
            0,
            *matches,
            self.run_bonus,
            self.flush_bonus,
            self.straight_flush_bonus,
            self.four_bonus,
        ]

    def deal(self) -> None:
        if self.opening == "blind":
            self.deal_cards(self.dealt, HAND_SIZE)
        else:
            self.deal_cards(self.hands, HAND_SIZE)
            self.look_at_hands()

    @phase
    def discarding(self, seat: Seat) -> Moves:
        if self.opening == "blind":
            return self.offer(self.discard_blind, self.dealt[seat].filled)
        return self.offer(self.discard, self.hands[seat].cards)

    @phase
    def playing(self, seat: Seat) -> Moves:
        """Suits need not be followed."""
        return self.offer(self.play, self.hands[seat].cards)

    # The tricks. `play` comes first so that its action numbers are the cards' own.

    @move
    def play(self, seat: Seat, card: Card) -> None:
        self.note(judgment_day=card == ANGEL)
        self.best_play = max(self.best_play, self.trick.size * self.takes_lead(card))
        self.move_card(card, self.hands[seat], self.trick)
        self.shown |= only(card)
        if self.stock.size:
            drawn = self.move_top(self.stock, self.hands[seat])
            self.tell("draw", seat=seat)
            self.whisper(seat, card=drawn)
        if self.trick.size == self.trick_length():
            self.finish_trick()
        else:
            self.give_turn(self.seat_after(seat))

    def takes_lead(self, card: Card) -> bool:
        """Whether the card would be taking the trick so far: the highest value does."""
        if self.trick.size == 0:
            return True
        value, best = value_of(card), value_of(self.trick.card(self.best_play))
        return value >= best if self.trick_tie == "last" else value > best

    def trick_length(self) -> int:
        """The two cards that are left after nine tricks make a tenth."""
        return SEATS if self.tricks_done < FULL_TRICKS else 2

    def give_turn(self, seat: Seat) -> None:
        """To the seat or, if it has no card, the next that has one."""
        while self.hands[seat].size == 0:
            seat = self.seat_after(seat)
        self.to_move = seat

    def finish_trick(self) -> None:
        winner = self.trick.seat(self.best_play)
        self.tricks_done += 1
        self.best_play = 0
        self.score_trick(winner, self.combination())
        self.tell("trick", number=self.tricks_done, **itemise(self, list(self.trick)))
        self.take_trick(winner, self.trick, self.taken)
        if self.tricks_done < FULL_TRICKS + (self.last_cards == "played"):
            self.give_turn(winner)
        else:
            self.settle_credits()
            self.end_deal()

    def combination(self) -> int:
        """Only four cards make one."""
        trick = self.trick
        if trick.size < SEATS:
            return NOTHING
        return best_combination(self, trick.card(0), trick.card(1), trick.card(2), trick.card(3))

    def score_trick(self, winner: Seat, combination: int) -> None:
        pips = sum(pips_of(self, self.trick.card(index)) for index in range(self.trick.size))
        self.points[winner] += pips + bonus_for(self, combination)
        self.tricks_won[winner] += 1

    # The opening.

    @move(numbered_like="play", during="discarding")
    def discard(self, seat: Seat, card: Card) -> None:
        self.note(place=None)
        self.move_card(card, self.hands[seat], self.discards[seat])
        self.finish_discard(seat)

    @move(verb="discard")
    def discard_blind(self, seat: Seat, place: Slot) -> None:
        card = self.move_from_slot(self.dealt[seat], place, self.discards[seat])
        self.note(type="discard", card=card)
        self.finish_discard(seat)

    def finish_discard(self, seat: Seat) -> None:
        self.shown |= only(self.discards[seat].top())
        if seat != self.dealer:
            self.pass_turn()
            return
        if self.opening == "blind":
            self.look_at_hands()
        self.enter(self.playing)
        self.to_move = self.first_leader()
        self.tell("lead", seat=self.to_move, card=self.discards[self.to_move].top())

    def look_at_hands(self) -> None:
        self.tell("hand")
        for seat in range(SEATS):
            self.move_all(self.dealt[seat], self.hands[seat])
            self.whisper(seat, cards=self.hands[seat])

    def first_leader(self) -> Seat:
        """The lowest discard leads, the Devil and the Angel not counting; of equal cards, the earlier."""
        leader, seat = NO_SEAT, self.dealer
        for _ in range(SEATS):
            seat = self.seat_after(seat)
            card = self.discards[seat].top()
            is_lower = leader == NO_SEAT or value_of(card) < value_of(self.discards[leader].top())
            if is_lower and card != DEVIL and card != ANGEL:
                leader = seat
        return leader

    # Credits.

    def round_points(self, seat: Seat) -> int:
        return sum(self.points[member] for member in each(self.team_of(seat)))

    def settle_credits(self) -> None:
        """All who tie for most gain one and all who tie for fewest lose one, so four equal stay level."""
        most = max(self.round_points(seat) for seat in range(SEATS))
        fewest = min(self.round_points(seat) for seat in range(SEATS))
        for seat in range(SEATS):
            self.scores[seat] += int(self.round_points(seat) == most) - int(self.round_points(seat) == fewest)
        self.note_result(points=self.points, tricks=[_as_listed(trick) for trick in self.told("trick")])

    def is_game_over(self) -> bool:
        """Play goes on until one player has the target and leads alone, or the rounds run out."""
        leaders = self.leaders()
        leader = lowest(leaders)
        has_won = leaders == self.team_of(leader) and self.scores[leader] >= self.target
        return has_won or self.deals_done == self.max_rounds

    # For players, bots and learners.

    def is_blind(self) -> bool:
        """Whether the hands still lie face down."""
        return self.is_in(self.discarding) and self.opening == "blind"

    def hand_size(self, seat: Seat) -> int:
        return self.dealt[seat].size + self.hands[seat].size

    def unseen_by(self, seat: Seat) -> CardSet:
        return DECK & ~self.shown & ~(0 if seat == SPECTATOR else self.hands[seat].cards)

    def why_not(self, seat: Seat, verb: str, argument: int | None) -> str:
        if not self.is_in(self.discarding):
            return "the discards are over" if verb == "discard" else ""
        if verb == "play":
            return "each player discards a card before the first trick"
        return f"the discard is blind, so name a card by its place, 1 to {HAND_SIZE}"

    def bounds(self) -> Bounds:
        return Bounds(moves=len(self.deck) * self.max_rounds, loss=self.max_rounds, gain=self.max_rounds)


def _as_listed(trick: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in trick.items() if key not in ("type", "move", "ends")}

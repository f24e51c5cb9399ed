"""The rules of Mixture, in the order of the rule sheet."""

from typing import Literal

from oddhand.games.mixture.pot import FULL_DECK, HAND_SIZE, Pot, nth_card
from oddhand.kit import (
    Bounds,
    CardSet,
    Hand,
    Moves,
    PerSeat,
    RuleError,
    Seat,
    SeatSet,
    count,
    deck_of,
    each,
    first,
    hidden,
    lowest,
    move,
    names_of,
    next_after,
    only,
    option,
    phase,
    private,
    public,
)

HIGHEST_PLAY_LIMIT = 100
HIGHEST_BET = 100_000
NOT_YET = -1

# The phases' numbers.
FIRST, SECOND, EXCHANGE_STEP, BETTING = range(4)
# The released action numbers. BASTA, PLAY and BET are followed by an amount, and PASS_CARDS and EXCHANGE by a
# set of positions in the sorted hand.
BASTA, PASS_CARDS, PASS, REDEAL, FORCE, EXCHANGE, FOLD, SHOW, ALLIN, PLAY = 0, 2, 6, 7, 8, 9, 25, 26, 27, 28
BET = PLAY + HIGHEST_PLAY_LIMIT

_STEPS = (
    ("the first announcement", ("basta", "pass")),
    ("the second announcement", ("pass", "play", "redeal", "force")),
    ("the exchange", ("exchange",)),
    ("the betting", ("bet", "fold", "show", "allin")),
)


class Mixture(Pot):
    max_players = 9
    deck = deck_of("A 2 3 4 5 6 7 8 9 10")
    presets = {
        "short": {"deals": 3},
        "published": {},
        "friendly": {"max_bet": 5, "max_redeals": 0},
        "tuned": {"play_limit": 6, "max_bet": 5, "max_redeals": 0, "lone_pot": "taken"},
    }
    tells_card_moves = False

    deals: int = option(10, ge=1, le=1000)
    stack: int = option(50, ge=1, le=10_000)
    ante: int = option(1, ge=1, le=10_000)
    play_limit: int = option(2, ge=1, le=HIGHEST_PLAY_LIMIT)
    max_bet: int | None = option(None, ge=1, le=HIGHEST_BET)
    circuits: int = option(3, ge=1, le=10)
    max_redeals: int = option(1, ge=0, le=10)
    lone_pot: Literal["carried", "taken"] = option("carried")
    lone_multiple: int = option(2, ge=0, le=10)
    force_price: int = option(2, ge=0, le=100)

    bet_limit: int = public(lasting=True)
    voids_in_a_row: int = public(lasting=True)
    dealt_in: SeatSet = public()
    passed: SeatSet = public()  # In the second announcement, as are the next two.
    playing: SeatSet = public()
    play_bets: PerSeat[int] = public()
    stake: int = public()
    circuit: int = public()
    latest_payment: PerSeat[int] = public()

    discards: Hand = hidden()
    just_discarded: Hand = hidden()
    pass_counts: PerSeat[int] = public(NOT_YET)
    exchange_counts: PerSeat[int] = public(NOT_YET)
    passed_cards: PerSeat[CardSet] = private()
    exchanged_cards: PerSeat[CardSet] = private()
    # Handing out cards can stop for a shuffle, so what is still due is kept here.
    is_dealing: bool = public()
    drawer: Seat = public()
    cards_due: int = public()
    reshuffles: int = public()

    # Set-up.

    def check_options(self) -> None:
        if self.ante > self.stack:
            message = f"Rule ante ({self.ante}) must be no more than stack ({self.stack})."
            raise RuleError(message, kind="at_most", rule="ante", other="stack")

    def set_up(self) -> None:
        self.scores = [self.stack] * self.players
        self.with_chips = first(self.players)
        self.bet_limit = self.max_bet or HIGHEST_BET

    def before_deal(self) -> None:
        """A seat with no chips is out. The others pay the ante."""
        if self.deck_cards < FULL_DECK:
            self.stock.size = self.cards_in_play()
            for index in range(self.stock.size):
                self.stock.cells[index] = nth_card(index)
        self.dealt_in = self.unfolded = self.with_chips
        for seat in range(self.players):
            self.pay(seat, self.ante)

    def deal(self) -> None:
        self.note(antes=self.paid, pot=self.pot)
        self.owe_each()
        self.hand_out()

    # 1. First announcement.

    @phase
    def first_announcement(self, seat: Seat) -> Moves:
        held = self.scores[seat]
        basta = self.offer_range(self.basta, min(1, held), min(2, held))
        return basta | self.offer_cards(self.pass_cards, self.hands[seat], 1, 2)

    @move(numbers=range(3))
    def basta(self, seat: Seat, amount: int) -> None:
        self.pay(seat, amount)
        self.pass_counts[seat] = 0
        self.next_announcement(seat)

    @move(verb="pass", among="hands", hand_size=2, may_be_none=False, secret=True)
    def pass_cards(self, seat: Seat, cards: CardSet) -> None:
        self.passed_cards[seat], self.pass_counts[seat] = cards, count(cards)
        self.discard_and_draw(seat, cards)

    def next_announcement(self, after: Seat) -> None:
        """After the dealer's, the stock is shuffled and each player is dealt the rest of a hand."""
        if after != self.dealer:
            self.to_move = next_after(self.dealt_in, after)
            return
        self.enter(self.second_announcement)
        self.owe_each()
        if self.cards_due == 0:
            self.finish_dealing()
        elif self.stock.size == 0:
            self.reshuffle_discards()
        else:
            self.shuffle_stock()

    # 2. Second announcement.

    @phase
    def second_announcement(self, seat: Seat) -> Moves:
        if self.all_passed_to_dealer():
            return self.offer(self.redeal, self.voids_in_a_row < self.max_redeals) | self.offer(self.force)
        held = self.scores[seat]
        return self.offer(self.pass_) | self.offer_range(self.play, min(1, held), min(self.play_limit, held))

    def all_passed_to_dealer(self) -> bool:
        return self.to_move == self.dealer and self.playing == 0

    @move
    def pass_(self, seat: Seat) -> None:
        self.passed |= only(seat)
        self.finish_second_announcement(seat)

    @move(numbers=range(HIGHEST_PLAY_LIMIT + 1))
    def play(self, seat: Seat, amount: int) -> None:
        self.playing |= only(seat)
        self.play_bets[seat] = self.pay(seat, amount)
        self.finish_second_announcement(seat)

    @move
    def redeal(self, seat: Seat) -> None:
        """Everything paid in the deal goes back. A pot from earlier deals stays."""
        self.voids_in_a_row += 1
        for other in range(self.players):
            self.take(other, self.paid[other])
        self.note_result(outcome="void", dealer=self.dealer, pot=self.pot)
        self.void_deal()

    @move
    def force(self, seat: Seat) -> None:
        amount = self.pay(seat, self.force_price)
        self.note(amount=amount)
        self.finish_second_announcement(seat)

    def finish_second_announcement(self, seat: Seat) -> None:
        if seat != self.dealer:
            self.to_move = next_after(self.dealt_in, seat)
        elif count(self.playing) == 1:
            self.pay_lone_player(lowest(self.playing))
        else:
            self.enter(self.exchanging)
            self.next_exchange(seat)

    def lone_payment(self, seat: Seat) -> int:
        return min(self.lone_multiple * self.play_bets[seat], self.scores[self.dealer])

    def pay_lone_player(self, seat: Seat) -> None:
        """They take their bet back, and the dealer pays them a multiple of it. The pot usually stays."""
        bet, payment = self.play_bets[seat], self.pay(self.dealer, self.lone_payment(seat))
        self.take(seat, bet + payment)
        is_last_deal, is_anyone_broke = self.deals_done + 1 == self.deals, self.with_chips != self.dealt_in
        taken = self.pot if self.lone_pot == "taken" or is_last_deal or is_anyone_broke else 0
        self.take(seat, taken)
        self.note_result(outcome="lone", seat=seat, bet=bet, payment=payment, taken=taken)
        self.finish_deal()

    # 3. Exchange.

    @phase
    def exchanging(self, seat: Seat) -> Moves:
        return self.offer_cards(self.exchange, self.hands[seat], 0, HAND_SIZE)

    @move(among="hands", hand_size=HAND_SIZE, secret=True)
    def exchange(self, seat: Seat, cards: CardSet) -> None:
        self.exchanged_cards[seat], self.exchange_counts[seat] = cards, count(cards)
        self.discard_and_draw(seat, cards)

    def next_exchange(self, after: Seat) -> None:
        """Each player who passed in the second announcement has one."""
        if self.passed and self.exchange_counts[next_after(self.passed, after)] == NOT_YET:
            self.to_move = next_after(self.passed, after)
        else:
            self.enter(self.betting)
            self.next_bet(self.dealer)

    # 4. Betting.

    @phase
    def betting(self, seat: Seat) -> Moves:
        held, least = self.scores[seat], max(1, self.stake)
        if held < self.stake:
            return self.offer(self.fold) | self.offer(self.allin)
        may_show = self.stake > 0 and (count(self.unfolded) == 2 or self.is_last_turn())
        most = least if self.circuit == self.circuits else min(held, self.bet_limit)
        bets = self.offer_range(self.bet, least, 0 if self.is_last_turn() else most)
        return self.offer(self.fold) | self.offer(self.show, may_show) | bets

    def is_last_turn(self) -> bool:
        """Whether only one unfolded player has chips."""
        return count(self.unfolded & self.with_chips) == 1

    @move(numbers=range(1, HIGHEST_BET + 1))
    def bet(self, seat: Seat, amount: int) -> None:
        self.stake = amount
        self.pay_stake(seat)
        self.next_bet(seat)

    @move
    def fold(self, seat: Seat) -> None:
        self.unfolded ^= only(seat)
        self.next_bet(seat)

    @move
    def show(self, seat: Seat) -> None:
        self.pay_stake(seat)
        self.showdown()

    @move
    def allin(self, seat: Seat) -> None:
        self.pay_stake(seat)
        self.next_bet(seat)

    def pay_stake(self, seat: Seat) -> None:
        """A player pays the whole stake on each turn. Earlier payments do not count towards it."""
        self.latest_payment[seat] = self.pay(seat, self.stake)
        self.wagers[seat] += self.latest_payment[seat]
        self.note(amount=self.latest_payment[seat])

    def next_bet(self, after: Seat) -> None:
        """The checks before every turn."""
        if count(self.unfolded) == 1:
            self.win_by_folds(lowest(self.unfolded))
            return
        able = self.unfolded & self.with_chips
        if able:
            seat = next_after(able, after)
            self.circuit += self.order_of(seat) <= self.order_of(after)
            is_settled = self.is_last_turn() and self.latest_payment[seat] == self.stake
            if self.circuit <= self.circuits and not is_settled:
                self.to_move = seat
                return
        self.showdown()

    def win_by_folds(self, seat: Seat) -> None:
        self.note_result(outcome="folds", seat=seat, taken=self.pot)
        self.take(seat, self.pot)
        self.finish_deal()

    # 5. Showdown, and the match.

    def showdown(self) -> None:
        for seat in each(self.unfolded):
            hand = self.hands[seat]
            self.expose(hand)
            self.note_result(
                hands=[{"seat": seat, "cards": names_of(hand), "sum": self.hand_value(hand.cards)}]
            )
        self.note_result(outcome="showdown", layers=[])
        self.share_pot()
        self.finish_deal()

    def finish_deal(self) -> None:
        self.voids_in_a_row = 0
        self.note_result(dealer=self.dealer, pot=self.pot)
        self.end_deal()

    def is_game_over(self) -> bool:
        return self.deals_done == self.deals or count(self.with_chips) == 1

    def next_dealer(self) -> Seat:
        return next_after(self.with_chips, self.dealer)

    # Handing out cards.

    def first_cards(self) -> int:
        """How much of a hand is dealt before the first announcement."""
        return (self.hand_size + 1) >> 1

    def cards_each(self) -> int:
        return self.first_cards() if self.phase == FIRST else self.hand_size >> 1

    def owe_each(self) -> None:
        self.is_dealing = True
        self.drawer = next_after(self.dealt_in, self.dealer)
        self.cards_due = self.cards_each() * count(self.dealt_in)

    def discard_and_draw(self, seat: Seat, cards: CardSet) -> None:
        self.move_cards(cards, self.hands[seat], self.just_discarded)
        self.drawer, self.cards_due = seat, count(cards)
        self.hand_out()

    def after_shuffle(self) -> None:
        self.hand_out()

    def hand_out(self) -> None:
        drawer, at_hand = self.drawer, min(self.cards_due, self.stock.size)
        receivers = self.dealt_in if self.is_dealing else only(drawer)
        for _ in range(at_hand):
            self.move_top(self.stock, self.hands[drawer])
            drawer = next_after(receivers, drawer)
        self.drawer, self.cards_due = drawer, self.cards_due - at_hand
        if self.cards_due:
            self.reshuffle_discards()
        elif self.is_dealing:
            self.finish_dealing()
        else:
            self.finish_drawing(drawer)

    def reshuffle_discards(self) -> None:
        """Cards that the drawing player has just discarded stay out."""
        self.tell("reshuffle", count=self.discards.size)
        self.move_all(self.discards, self.stock)
        self.reshuffles += 1
        self.shuffle_stock()

    def finish_dealing(self) -> None:
        if self.cards_each():
            self.tell("cards", count=self.cards_each(), seats=[*each(self.dealt_in)])
            for seat in each(self.dealt_in):
                self.whisper(seat, cards=self.arrivals(self.hands[seat]))
        self.is_dealing = False
        self.to_move = next_after(self.dealt_in, self.dealer)

    def finish_drawing(self, seat: Seat) -> None:
        if self.just_discarded.size:
            self.tell("draw", seat=seat, count=self.just_discarded.size)
            self.whisper(seat, cards=self.arrivals(self.hands[seat]))
        self.move_cards(self.just_discarded.cards, self.just_discarded, self.discards)
        if self.is_in(self.exchanging):
            self.next_exchange(seat)
        else:
            self.next_announcement(seat)

    def stock_reach(self) -> int:
        """Each player is dealt two cards, and then passes up to two or exchanges up to four."""
        most_each = 4 if self.shuffles_in_deal == 1 else 6
        return min(most_each * count(self.dealt_in), self.stock.size)

    # For players and learners.

    def why_not(self, seat: Seat, verb: str, argument: int | None) -> str:
        step, verbs = _STEPS[self.phase]
        held = self.scores[seat]
        reasons = [
            (verb not in verbs, f"this is {step}"),
            (
                self.phase == FIRST and verb == "pass",
                "in the first announcement a pass names one or both cards",
            ),
            (
                self.phase == SECOND and verb == "redeal" and self.all_passed_to_dealer(),
                "no more redeals are allowed in a row",
            ),
            (self.phase == SECOND and self.all_passed_to_dealer(), "everyone else has passed"),
            (verb in ("redeal", "force"), f"only a dealer to whom everyone has passed may {verb}"),
            (verb == "allin", "allin is for a player with fewer chips than the stake"),
            (verb == "show" and held >= self.stake, "show needs a stake, and exactly two players left"),
            (held < max(self.stake, argument or 0), f"the seat has only {held} chip{'s' * (held != 1)}"),
            (verb == "bet" and self.is_last_turn(), "no one else has chips, so the betting is over"),
            (argument is None, ""),
            (
                verb == "bet" and self.circuit == self.circuits,
                "in the last circuit a bet is exactly the stake",
            ),
            (verb == "bet" and (argument or 0) < self.stake, f"the stake is {self.stake}"),
        ]
        return next((reason for applies, reason in reasons if applies), "")

    def bounds(self) -> Bounds:
        # Two announcements in each deal, void or not; then an exchange and a turn in each circuit.
        turns = 2 * (self.max_redeals + 1) + 1 + self.circuits
        return Bounds(self.deals * self.players * turns, self.stack, (self.players - 1) * self.stack, True)

    def action_count(self) -> int:
        return BET + min(self.bet_limit, self.players * self.stack) + 1

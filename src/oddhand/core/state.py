"""`CardGame`, the class that every game's rules extend. An instance is one unchecked position.

It holds only ints and places, and its methods keep to the Python that numba compiles, so one class serves
both a live game and the compiled loops.
"""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

from oddhand.core import bits
from oddhand.core.cards import NO_SEAT, STANDARD_DECK, Card, CardSet, Seat, SeatSet, Slot
from oddhand.core.errors import GameError
from oddhand.core.fields import FieldDeclaration, PerSeat, hidden, public
from oddhand.core.moves import MOST_TO_CHOOSE_FROM, NO_MOVES, SUBSETS_BELOW, WORD, Moves, moves_from
from oddhand.core.parts import Parts, compiled_as
from oddhand.core.places import (
    EVERYONE,
    MOST_SEATS,
    NOBODY,
    SPOTS_A_PLACE,
    Address,
    Hand,
    Pile,
    Place,
    Row,
    Trick,
    viewer,
)
from oddhand.core.rng import ROLL_BITS, Rng, derive
from oddhand.core.schema import Schema

MOST_TALLIES = 16
MOST_DEALS, MOST_MOVES = 100_000, 1_000_000
ALL_SEATS = bits.first(MOST_SEATS)
# Values of `to_move` that are not seats.
SHUFFLE, OVER = -1, -2
# What a move's effect has asked for, to be done when it returns.
_NOTHING, _SHUFFLE, _END_DEAL, _REDEAL = range(4)

Effect = Callable[..., None]
Phase = Callable[[Seat], Moves]


class Bounds(NamedTuple):
    """What no game exceeds."""

    moves: int = 20_000
    loss: int = 10_000  # How far a score can fall from the start of the game to its end.
    gain: int = 10_000  # How far it can rise.
    zero_sum: bool = False


def _as_given(self: Any, constant: Any) -> Any:
    """The compiler has put a number in place of a reference to a move's or a phase's method."""
    return constant


def _as_int(allowed: int) -> int:
    return int(allowed)


@compiled_as(_as_int)
def _as_set(allowed: object) -> int:
    if type(allowed) is int:
        return allowed
    if not hasattr(allowed, "__index__"):
        raise GameError(
            f"offer takes a condition or a set of bits, not a {type(allowed).__name__}. "
            "Use a hand's `cards`, or build a set with `cards |= only(card)`."
        )
    return int(allowed.__index__())


class CardGame:
    """Subclass this to declare a game. docs/new-games.md is the guide."""

    name: ClassVar[str]  # By default the class's name, in lower case.
    min_players: ClassVar[int] = 2
    max_players: ClassVar[int] = 4
    default_players: ClassVar[int] = 4  # Or the nearest size allowed.
    deck: ClassVar[tuple[Card, ...]] = STANDARD_DECK
    deals: int = 1  # A number or an option.
    lowest_wins: ClassVar[bool] = False
    teams: ClassVar[int] = 0  # If set, seats that are this many apart are partners.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    one_deal: ClassVar[Mapping[str, Any] | None] = None  # The options that end a game after its first deal.
    nicknames: ClassVar[Mapping[str, Card]] = {}  # Other words that a player may type for a card.
    words: ClassVar[Mapping[str, Any]] = {}
    tally_names: ClassVar[tuple[str, ...]] = ()
    tells_card_moves: ClassVar[bool] = True  # False if the game's own events say all that a seat sees.
    parts: ClassVar[Parts] = Parts()
    schema: ClassVar[Schema]
    _shuffles_partly: ClassVar[bool]
    _has_own_casual: ClassVar[bool]

    players: int = public(lasting=True)
    dealer: Seat = public(0, lasting=True)
    to_move: Seat = public(SHUFFLE)
    phase: int = public()
    deals_begun: int = public(lasting=True)
    deals_done: int = public(lasting=True)  # A void deal is begun and never done.
    shuffles_in_deal: int = public()
    scores: PerSeat[int] = public(lasting=True)
    stock: Pile = hidden()
    # How often each of `tally_names` has happened, for the lab.
    tallies: list[int] = FieldDeclaration("hidden", size=MOST_TALLIES, lasting=True)  # type: ignore[assignment]
    _requested: int = public()
    _next_to_move: Seat = public()

    # Hooks, which a game overrides. Only `deal` is required.

    def check_options(self) -> None:
        """Raise RuleError if the options do not go together. Only they are set. Plain Python."""

    def set_up(self) -> None:
        """Set the starting scores and lasting fields, once. Plain Python."""

    def before_deal(self) -> None:
        """The fields are reset, and the stock is about to be shuffled."""

    def deal(self) -> None:
        """Deal from the shuffled stock. The first phase begins, with the seat after the dealer on turn."""
        raise NotImplementedError

    def after_shuffle(self) -> None:
        """The shuffle that `shuffle_stock` asked for is done."""

    def is_game_over(self) -> bool:
        """Asked after each deal."""
        return self.deals_done >= self.deals

    def next_dealer(self) -> Seat:
        return self.seat_after(self.dealer)

    def deck_size(self) -> int:
        """How many cards of `deck`, from its start, this table uses."""
        return len(self.deck)

    def stock_reach(self) -> int:
        """The most cards that can be drawn before the next shuffle. Compiled play shuffles only that far."""
        return self.stock.size

    def recall(self, seat: Seat, known: Self) -> None:
        """Copy into `known` what the seat remembers or can deduce, beyond what it sees. Plain Python."""

    def why_not(self, seat: Seat, verb: str, argument: int | None) -> str:
        """Why a move is illegal now, or "" for a general reason. Plain Python."""
        return ""

    def bounds(self) -> Bounds:
        """Asked of the position before the first deal. Plain Python."""
        return Bounds()

    def action_count(self) -> int:
        """A bound above every move's number at this table. Plain Python."""
        return max(verb.stop for verb in self.schema.verbs.values())

    # Legal moves, for a phase to return.

    def offer(self, effect: Effect, allowed: int = True) -> Moves:
        """A move without an argument, if `allowed`; or a move with each argument in the set `allowed`."""
        first, least, size, is_amount = self._numbering(effect)
        if is_amount:
            raise GameError("A move with so many numbers is offered with offer_range.")
        allowed = _as_set(allowed)
        members = int(allowed != 0) if size == 1 and least == 0 else allowed >> least & bits.first(size)
        return Moves(members << first, 0, 0, 0, 0, 0) if first + size <= WORD else moves_from(first, members)

    def offer_range(self, effect: Effect, least: int, most: int) -> Moves:
        """A move with each number from `least` to `most`."""
        first, lowest, size, is_amount = self._numbering(effect)
        start, stop = max(least - lowest, 0), min(most + 1 - lowest, size)
        if start >= stop:
            return NO_MOVES
        if is_amount:
            return Moves(0, 0, 0, 0, first + start, first + stop)
        return moves_from(first + start, bits.first(stop - start))

    def offer_cards(self, effect: Effect, hand: Hand, least: int, most: int) -> Moves:
        """A move with any `least` to `most` cards of the hand."""
        if hand.size > MOST_TO_CHOOSE_FROM:
            raise GameError(f"A move names several cards only from a hand of up to {MOST_TO_CHOOSE_FROM}.")
        subsets = (
            SUBSETS_BELOW[min(most, MOST_TO_CHOOSE_FROM) + 1] & ~SUBSETS_BELOW[min(least, hand.size + 1)]
        )
        return self.offer(effect, subsets & bits.first(1 << hand.size))

    # Turns, phases and deals.

    def seat_after(self, seat: Seat) -> Seat:
        return seat + 1 if seat + 1 < self.players else 0

    def order_of(self, seat: Seat) -> int:
        """0 for the seat after the dealer. The dealer comes last."""
        return seat - self.dealer - 1 + (self.players if seat <= self.dealer else 0)

    def pass_turn(self) -> None:
        self.to_move = self.seat_after(self.to_move)

    def enter(self, phase: Phase) -> None:
        self.phase = self._phase_number(phase)

    def is_in(self, phase: Phase) -> bool:
        return self.phase == self._phase_number(phase)

    def shuffle_stock(self) -> None:
        """Shuffle the stock when the present move is done. Draw from it in `after_shuffle`, or later."""
        self._requested = max(self._requested, _SHUFFLE)

    def end_deal(self) -> None:
        """End the deal when the present move is done. The game then ends, or the next dealer deals."""
        self._requested = _END_DEAL

    def void_deal(self) -> None:
        """Like `end_deal`, but the deal does not count and the same dealer deals again."""
        self._requested = _REDEAL

    # Scores.

    def team_of(self, seat: Seat) -> SeatSet:
        """The seat and its partners."""
        team = bits.only(seat)
        if self.teams:
            for other in range(seat % self.teams, self.players, self.teams):
                team |= bits.only(other)
        return team

    def add_score(self, seat: Seat, points: int) -> None:
        """To the seat and its partners."""
        for member in bits.each(self.team_of(seat)):
            self.scores[member] += points

    def leaders(self) -> SeatSet:
        """The seats with the best score: the winners, once the game is over."""
        best, leaders = min(self.scores) if self.lowest_wins else max(self.scores), 0
        for seat in range(self.players):
            leaders |= int(self.scores[seat] == best) << seat
        return leaders

    # Moving cards. These are the only ways to change a place, so oddhand knows who has seen what.

    def move_card(self, card: Card, source: Place, target: Place) -> None:
        source._remove(card)
        target._add(card, self.to_move)

    def move_cards(self, cards: CardSet, source: Place, target: Place) -> None:
        source._remove_all(cards)
        target._add_all(cards, self.to_move)

    def move_top(self, source: Place, target: Place) -> Card:
        """Move a pile's top card, a hand's highest or a row's last, and return it."""
        card = source._pop()
        target._add(card, self.to_move)
        return card

    def move_all(self, source: Place, target: Place) -> None:
        """One at a time from the top, so a pile is turned over."""
        target._add_whole(source, self.to_move)

    def deal_cards(self, places: list[Any], count: int, seats: SeatSet = ALL_SEATS) -> None:
        """`count` cards from the stock to each seat's place, one at a time from the seat after the dealer."""
        seats &= bits.first(self.players)
        seat, stock, receivers = self.dealer, self.stock, bits.count(seats)
        if count * receivers > stock.size:
            raise GameError("A card is taken from an empty pile.")
        for order in range(receivers):
            seat = bits.next_after(seats, seat)
            places[seat]._add_dealt(stock.cells, stock.size - 1 - order, receivers, count, self.to_move)
        stock.size, stock.peekers = stock.size - max(count, 0) * receivers, stock.peekers * (count < 1)

    def take_trick(self, seat: Seat, trick: Trick, target: Place) -> None:
        """The seat takes the trick, and is on turn. A table pauses for everyone to see it.

        This tells the `trick` event, or completes one that was told just before.
        """
        self.move_all(trick, target)
        self.to_move = seat

    def move_from_slot(self, row: Row, slot: Slot, target: Place) -> Card:
        card = row._take(slot)
        target._add(card, self.to_move)
        return card

    def replace_slot(self, row: Row, slot: Slot, source: Place, target: Place) -> None:
        """The source's top card goes face down into the slot, and the card that lay there to the target."""
        card = source._pop()
        target._add(row._take(slot), self.to_move)
        row._put(slot, card)

    def turn_up(self, row: Row, slot: Slot) -> None:
        row.face_down &= ~bits.only(slot)

    def peek_slots(self, row: Row, slots: int) -> None:
        """A seat looks at a set of slots in its own row."""
        row.peeked |= slots & row.filled

    def peek_top(self, seat: Seat, pile: Pile) -> None:
        if pile.size:
            pile.peekers |= viewer(seat)

    def expose(self, place: Place) -> None:
        """Everyone sees the place for the rest of the deal."""
        self._show(EVERYONE, place)

    def show_to(self, seat: Seat, place: Place) -> None:
        """The seat sees the place for the rest of the deal."""
        self._show(viewer(seat), place)

    def _show(self, viewers: int, place: Place) -> None:
        place.viewers |= viewers

    # Events. Compiled code leaves these calls out, so their arguments may be any Python. Values called
    # `card`, `cards` and `suit` may be given as ints or places.

    def tell(self, kind: str, /, **values: Any) -> None:
        """Tell everyone of an event, beyond those that oddhand tells by itself."""

    def note(self, **values: Any) -> None:
        """Add to the latest event that was told, or else to that of the present move or deal."""

    def whisper(self, seat: Seat, /, **values: Any) -> None:
        """Like `note`, for one seat alone."""

    def note_result(self, **values: Any) -> None:
        """Add to the deal's `result` event. A list is joined to one of the same name."""

    def told(self, kind: str) -> list[dict[str, Any]]:
        """This deal's public events of a kind. Only for the arguments of the calls above."""
        return []

    def arrivals(self, place: Place) -> CardSet:
        """The cards that came to the place since this was last asked. Only for those arguments too."""
        return 0

    # What follows is for oddhand's own drivers, bots and adapters. While `to_move` is SHUFFLE, a driver
    # reorders the stock and calls `shuffled()`.

    def moves(self) -> Moves:
        """The legal moves. This and the next five are derived for each game: see `codegen.py`."""
        raise NotImplementedError

    def _make(self, move: int) -> None:
        raise NotImplementedError

    def _cards_named(self, move: int) -> CardSet:
        raise NotImplementedError

    def _reset(self) -> None:
        raise NotImplementedError

    def _digest(self, viewer: Seat) -> int:
        raise NotImplementedError

    def _public_values(self) -> dict[str, Any]:
        raise NotImplementedError

    def is_legal(self, move: int) -> bool:
        return self.moves().has(move)

    def amounts(self) -> tuple[int, int]:
        """Start and stop of the run of legal moves that differ only in an amount."""
        moves = self.moves()
        return moves.start, moves.stop

    def random_move(self, rng: Rng) -> int:
        # Rolling first lets the processor work on it while it finds the moves.
        roll = rng.roll()
        moves = self.moves()
        if moves.total() == 0:
            raise GameError("The seat on turn has no legal move.")
        return moves.nth(roll * moves.total() >> ROLL_BITS)

    def begin_deal(self) -> None:
        """Gather the cards and wait for the deal's shuffle. This also starts a game."""
        if self.deals_begun == MOST_DEALS:
            raise GameError(f"The game has not ended after {MOST_DEALS} deals.")
        self._reset()
        self.deals_begun += 1
        self.shuffles_in_deal = 1
        size = self.stock.size = min(self.deck_size(), len(self.deck))
        for index in range(size):
            self.stock.cells[size - 1 - index] = self.deck[index]
        self.before_deal()
        self.to_move = SHUFFLE

    def shuffle_by_key(self, key: int, rng: Rng) -> None:
        """Reorder the stock as far as play can reach. A game's nth deal depends on its key alone."""
        rng.position = derive(key, self.deals_begun << 8 | self.shuffles_in_deal)
        rng.shuffle(self.stock.cells, self.stock.size, self.stock_reach())

    def shuffled(self) -> None:
        if self.shuffles_in_deal == 1:
            self.to_move = self.seat_after(self.dealer)
            self.deal()
        else:
            self.to_move, self._next_to_move = self._next_to_move, NO_SEAT
            self.after_shuffle()
        self._settle()

    def apply(self, move: int) -> None:
        self._make(move)
        self._settle()

    def _settle(self) -> None:
        if self._requested != _NOTHING:
            self._grant_request()
        elif not 0 <= self.to_move < self.players:
            raise GameError(f"The turn is given to seat {self.to_move}, and there are {self.players} seats.")

    def _grant_request(self) -> None:
        requested, self._requested = self._requested, _NOTHING
        if requested == _SHUFFLE:
            self._next_to_move, self.to_move = self.to_move, SHUFFLE
            self.shuffles_in_deal += 1
            self.stock.viewers = self.stock.peekers = NOBODY
            if self._shuffles_partly:
                # Below its reach the last shuffle left one order in compiled play and another in plain play.
                self.stock._sort()
            return
        self._deal_ended(requested == _REDEAL)
        if requested == _END_DEAL:
            self.deals_done += 1
            if self.is_game_over():
                self.to_move = OVER
                return
            self.dealer = self.next_dealer()
        self.begin_deal()

    def _deal_ended(self, is_void: bool) -> None:
        """A recorded game tells the result here."""

    @compiled_as(_as_given)
    def _numbering(self, effect: Effect) -> tuple[int, int, int, int]:
        try:
            return self.schema.verbs[effect.__name__].numbering
        except (AttributeError, KeyError):
            message = "Only a method that is marked @move can be offered, as in self.offer(self.play)."
            raise GameError(message) from None

    @compiled_as(_as_given)
    def _phase_number(self, phase: Phase) -> int:
        number = self.schema.phases.get(getattr(phase, "__name__", ""))
        if number is None:
            raise GameError("A phase is a method that is marked @phase, as in self.enter(self.bidding).")
        return number

    # For plain code only.

    @classmethod
    def blank(cls, players: int, options: Mapping[str, Any]) -> Self:
        state = object.__new__(cls)
        cells = {name: field.blank(players, cls.max_players) for name, field in cls.schema.fields.items()}
        for number, (name, owner, place) in enumerate(cls.schema.places_in(cells), start=1):
            place._address = Address(number, name, owner, number * SPOTS_A_PLACE)
        state.__dict__ = {**options, **cells, "players": players}
        return state

    def table_deck(self) -> tuple[Card, ...]:
        """The cards that this table uses."""
        return self.deck[: self.deck_size()]

    def legal_moves(self) -> list[int]:
        return self.moves().listed()

    def copy(self) -> Self:
        """The position alone, without any history."""
        cells = vars(self)
        twin: Self = object.__new__(self.schema.game)
        twin.__dict__ = {name: cells[name] for name in self.schema.options}
        for name, field in self.schema.fields.items():
            cell = cells[name]
            if field.place:
                cell = [place._copy() for place in cell] if field.per_seat else cell._copy()
            elif type(cell) is list:
                cell = cell[:]
            twin.__dict__[name] = cell
        return twin

    def seen_by(self, seat: Seat) -> Self:
        """The one filter for all that goes out: a copy without what the seat (or SPECTATOR) does not know."""
        cells, kinds = self.__dict__, self.schema.by_audience
        known: Self = object.__new__(self.schema.game)
        known.__dict__ = seen = self._public_values()
        for name in kinds.public_lists:
            seen[name] = cells[name][:]
        for name in kinds.shared_places:
            seen[name] = cells[name]._seen_by(seat)
        for name in kinds.seats_places:
            seen[name] = [place._seen_by(seat) for place in cells[name]]
        for field in kinds.private:
            seen[field.name] = own = [field.start] * self.players
            if seat >= 0:
                own[seat] = cells[field.name][seat]
        for field in kinds.hidden:
            seen[field.name] = field.blank(self.players, self.max_players)
        self.recall(seat, known)
        return known

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CardGame) and vars(self.copy()) == vars(other.copy())

"""The rules of Ten-card basketball, in the order of the rule sheet."""

from math import ceil
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator

from oddhand.core.cards import RANKS, parse_ranks
from oddhand.games.basketball.scoring import SLOTS, WORTH_ROW, add_card, count_of, itemise, worth_table
from oddhand.kit import (
    ACE,
    JACK,
    JOKER,
    KING,
    QUEEN,
    STANDARD_DECK,
    Bounds,
    CardGame,
    Moves,
    PerSeat,
    Pile,
    Place,
    Row,
    Seat,
    Slot,
    each,
    first,
    hidden,
    move,
    name_of,
    option,
    phase,
    public,
    rank_of,
)

MOST_FOR_ONE_DECK = 4
TOP_ROW = first(SLOTS // 2)  # A set of slots.
# The released action numbers: DRAW, or TAKE, SWAP or FLIP plus a slot from 0.
TAKE, DRAW, SWAP, FLIP = 0, 10, 11, 21


class Basketball(CardGame):
    max_players = 10
    deck = STANDARD_DECK * 2
    presets = {
        "published": {},
        "long": {"deals": 4},
        "more_sets": {"unpaired_ranks": ["A", "K"]},
        "tuned": {"unpaired_ranks": [], "king_points": 18, "ace_points": 13},
    }
    tells_card_moves = False

    deals: int = option(1, ge=1, le=100)
    recycle: Literal["turn", "shuffle"] = option("turn")
    unpaired_ranks: Annotated[tuple[str, ...], BeforeValidator(parse_ranks)] = option(
        ("3", "4", "A", "K"), json_schema_extra={"items": {"type": "string", "enum": [*RANKS]}}
    )
    big_sets: Literal["greedy", "best"] = option("greedy")
    king_points: int = option(25, ge=0, le=100)
    ace_points: int = option(15, ge=0, le=100)
    queen_points: int = option(10, ge=0, le=100)
    jack_points: int = option(10, ge=0, le=100)
    pair_points: int = option(25, ge=0, le=200)
    three_points: int = option(40, ge=0, le=200)
    four_points: int = option(50, ge=0, le=200)

    slots: PerSeat[Row] = hidden(size=SLOTS)
    pile: Pile = public()
    recycled: bool = public()  # Whether the stock is made of earlier discards.
    unpaired: int = public(lasting=True)  # The set of ranks that never form a set.
    worth: list[int] = public(size=(JOKER + 1) * WORTH_ROW, lasting=True)  # See `worth_table`.

    # Set-up.

    def set_up(self) -> None:
        self.unpaired = sum(
            1 << rank for rank in (JOKER, *(RANKS.index(name) + 1 for name in self.unpaired_ranks))
        )
        self.worth = worth_table(self)

    def deck_count(self) -> int:
        return 1 if self.players <= MOST_FOR_ONE_DECK else 2

    def deck_size(self) -> int:
        return len(self.deck) // 2 * self.deck_count()

    def deal(self) -> None:
        self.deal_cards(self.slots, SLOTS)
        card = self.move_top(self.stock, self.pile)
        self.note(card=card)
        self.tell("look")
        for seat in range(self.players):
            self.peek_slots(self.slots[seat], TOP_ROW)
            self.whisper(seat, cards=[self.slots[seat].card(slot) for slot in each(TOP_ROW)])

    # A turn.

    @phase
    def choosing(self, seat: Seat) -> Moves:
        return self.offer(self.take, self.slots[seat].face_down) | self.offer(self.draw)

    @phase
    def placing(self, seat: Seat) -> Moves:
        """The seat is looking at the stock's top card."""
        face_down = self.slots[seat].face_down
        return self.offer(self.swap, face_down) | self.offer(self.flip, face_down)

    @move
    def take(self, seat: Seat, slot: Slot) -> None:
        self.fill_slot(seat, slot, self.pile)

    @move
    def draw(self, seat: Seat) -> None:
        self.peek_top(seat, self.stock)
        self.whisper(seat, card=self.stock.top())
        self.enter(self.placing)

    @move
    def swap(self, seat: Seat, slot: Slot) -> None:
        self.fill_slot(seat, slot, self.stock)

    @move
    def flip(self, seat: Seat, slot: Slot) -> None:
        self.move_top(self.stock, self.pile)
        self.finish_turn(seat, slot)

    def fill_slot(self, seat: Seat, slot: Slot, source: Place) -> None:
        self.replace_slot(self.slots[seat], slot, source, self.pile)
        self.finish_turn(seat, slot)

    def finish_turn(self, seat: Seat, slot: Slot) -> None:
        """Every turn opens one slot, so every player has exactly ten turns."""
        self.turn_up(self.slots[seat], slot)
        self.note(card=self.slots[seat].card(slot), discarded=name_of(self.pile.top()))
        self.enter(self.choosing)
        self.pass_turn()
        if self.slots[self.to_move].face_down == 0:
            self.score_hands()
            self.end_deal()
        elif self.stock.size == 0:
            self.recycle_pile()

    def recycle_pile(self) -> None:
        """The discard pile becomes the stock, its oldest card on top unless it is shuffled."""
        self.move_all(self.pile, self.stock)
        self.recycled = True
        if self.recycle == "shuffle":
            self.shuffle_stock()
        else:
            self.after_shuffle()

    def after_shuffle(self) -> None:
        card = self.move_top(self.stock, self.pile)
        self.tell("recycle", shuffled=self.recycle == "shuffle", card=card)

    # Scoring.

    def card_points(self, rank: int) -> int:
        """For a card on its own. Any other card counts its number. Plain Python."""
        named = {
            KING: self.king_points,
            ACE: self.ace_points,
            QUEEN: self.queen_points,
            JACK: self.jack_points,
        }
        return named.get(rank, rank)

    def set_points(self) -> dict[int, int]:
        """By the size of the set. Plain Python."""
        return {2: self.pair_points, 3: self.three_points, 4: self.four_points}

    def score_hands(self) -> None:
        for seat in range(self.players):
            self.score_hand(seat, self.rank_counts(seat, first(SLOTS)))
            self.note_result(hands=[itemise(self, list(self.slots[seat]))])

    def score_hand(self, seat: Seat, counts: int) -> None:
        self.scores[seat] += self.points_of(counts)

    def points_of(self, counts: int) -> int:
        return sum(self.worth[rank * WORTH_ROW + count_of(counts, rank)] for rank in range(1, JOKER + 1))

    def rank_counts(self, seat: Seat, slots: int) -> int:
        """The cards in a set of the seat's slots, counted by rank as `add_card` does."""
        counts = 0
        for slot in each(slots):
            counts = add_card(counts, self.slots[seat].cells[slot])
        return counts

    def gain(self, counts: int, rank: int) -> int:
        """What one more card of the rank would add."""
        index = rank * WORTH_ROW + count_of(counts, rank)
        return self.worth[index + 1] - self.worth[index]

    # For players, bots and learners.

    def is_drawing(self) -> bool:
        return self.is_in(self.placing)

    def recall(self, seat: Seat, known: Self) -> None:
        """Everyone saw the cards of a recycled stock, and knows their order unless they were shuffled."""
        if self.recycled:
            unseen = self.stock.size - (self.is_drawing() and seat == self.to_move)
            cards = self.stock.cells[:unseen]
            known.stock.cells[:unseen] = sorted(cards, reverse=True) if self.recycle == "shuffle" else cards

    def why_not(self, seat: Seat, verb: str, argument: int | None) -> str:
        if self.is_drawing() and verb in ("take", "draw"):
            return "a card has been drawn, so swap it in or flip a slot"
        if not self.is_drawing() and verb in ("swap", "flip"):
            return f"draw a card before you {verb}"
        return "" if argument is None else f"slot {argument + 1} is already face up"

    def bounds(self) -> Bounds:
        in_sets = (ceil(points / size) for size, points in self.set_points().items())
        best_hand = SLOTS * max(*in_sets, *(self.card_points(rank_of(card)) for card in self.deck))
        return Bounds(moves=2 * SLOTS * self.players * self.deals, loss=0, gain=best_hand * self.deals)

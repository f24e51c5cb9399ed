"""The places where cards lie. A game reads them, and changes them only through `CardGame`'s methods.

Like all that a game's rules reach, these classes run both plain and compiled. A spot is where a card
lies within its place: an index in a pile or a row, and always 0 in a hand.
"""

import inspect
from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar, NamedTuple, Self, get_origin

from oddhand.core import bits
from oddhand.core.cards import (
    JOKER,
    NO_CARD,
    NO_SEAT,
    NO_SUIT,
    Card,
    CardSet,
    Seat,
    Slot,
    Suit,
    cards_of_rank,
    cards_of_suit,
    high_rank_of,
    rank_of,
    suit_of,
)
from oddhand.core.errors import GameError

MOST_SEATS = 10
MOST_COPIES = 4
SPOTS_A_PLACE = 256
SPECTATOR = -1
# Sets of viewers. Bit 0 is the spectator, and bit n + 1 is seat n.
NOBODY, EVERYONE = 0, bits.first(MOST_SEATS + 1)


def viewer(seat: Seat) -> int:
    return 1 << seat + 1


class Address(NamedTuple):
    """Which place of its game a place is."""

    number: int
    field: str
    owner: Seat | None
    first_spot: int  # Spots are numbered through all the places.


class Place:
    """How many cards lie in a place is always public."""

    size: int
    viewers: int
    _address: Address

    _lists: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        hints: dict[str, object] = inspect.get_annotations(cls)
        own = (name for name, hint in hints.items() if get_origin(hint) is list)
        cls._lists = (*cls._lists, *own)

    def __init__(self, capacity: int, players: int, owner: Seat) -> None:
        self.size, self.viewers = 0, NOBODY

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return self.size > 0

    def _is_empty(self) -> bool:
        """What compiled code calls for `not place`."""
        return self.size == 0

    def __iter__(self) -> Iterator[Card]:
        return iter([self._nth(index) for index in range(self.size)])

    def __contains__(self, card: Card) -> bool:
        found = False
        for index in range(self.size):
            found |= self._nth(index) == card
        return found

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def _nth(self, index: int) -> Card:
        raise NotImplementedError

    def _clear(self, viewers: int) -> None:
        raise NotImplementedError

    def _add(self, card: Card, seat: Seat) -> None:
        raise NotImplementedError

    def _pop(self) -> Card:
        raise NotImplementedError

    def _remove(self, card: Card) -> None:
        raise NotImplementedError

    def _spot_of(self, card: Card) -> int:
        return 0

    def _add_all(self, cards: CardSet, seat: Seat) -> None:
        for card in bits.each(cards):
            self._add(card, seat)

    def _remove_all(self, cards: CardSet) -> None:
        for card in bits.each(cards):
            self._remove(card)

    # Dealing and gathering cards is much of a random game's time, so a hand and a row do these in one go.

    def _add_dealt(self, stock: list[Card], top: int, step: int, count: int, seat: Seat) -> None:
        for index in range(count):
            self._add(stock[top - index * step], seat)

    def _add_whole(self, source: "Place", seat: Seat) -> None:
        for _ in range(source.size):
            self._add(source._pop(), seat)

    def _pop_all(self) -> CardSet:
        raise NotImplementedError

    def _digest(self, seat: Seat) -> int:
        """A number that depends on what the seat sees here."""
        raise NotImplementedError

    # For plain code only.

    def _spots(self) -> list[int]:
        """The spot of each card, in the order of `__iter__`."""
        return list(range(self.size))

    def _top_spot(self) -> int:
        """Of the card that `_pop` takes."""
        return self.size and self.size - 1

    def _free_spot(self) -> int:
        return self.size

    def _viewers_at(self, spot: int) -> int:
        return self.viewers

    def _copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = cells = self.__dict__.copy()
        for name in self._lists:
            cells[name] = cells[name][:]
        return twin

    def _seen_by(self, seat: Seat) -> Self:
        raise NotImplementedError


class Hand(Place):
    """Cards in no order. A loop meets them lowest first."""

    cards: CardSet

    def __init__(self, capacity: int, players: int, owner: Seat) -> None:
        super().__init__(capacity, players, owner)
        self.cards = 0

    def __iter__(self) -> Iterator[Card]:
        # A hand that is not seen has a size and no cards.
        return iter(bits.listed(self.cards) if self.cards else [NO_CARD] * self.size)

    def __contains__(self, card: Card) -> bool:
        return bits.has(self.cards, card)

    def of_suit(self, suit: Suit) -> CardSet:
        return self.cards & cards_of_suit(suit)

    def of_rank(self, rank: int) -> CardSet:
        return self.cards & cards_of_rank(rank)

    def copies(self, card: Card) -> int:
        return self.cards >> card & 1

    def _nth(self, index: int) -> Card:
        return bits.nth(self.cards, index)

    def _clear(self, viewers: int) -> None:
        self.size, self.viewers, self.cards = 0, viewers, 0

    def _add(self, card: Card, seat: Seat) -> None:
        self.cards |= 1 << card
        self.size += 1

    def _pop(self) -> Card:
        if self.size == 0:
            raise GameError("A card is taken from an empty hand.")
        card = bits.highest(self.cards)
        self._remove(card)
        return card

    def _remove(self, card: Card) -> None:
        self._remove_all(bits.only(card))

    def _add_all(self, cards: CardSet, seat: Seat) -> None:
        self.cards |= cards
        self.size += bits.count(cards)

    def _remove_all(self, cards: CardSet) -> None:
        if cards & ~self.cards:
            raise GameError("A card is moved from a hand that does not hold it.")
        self.cards ^= cards
        self.size -= bits.count(cards)

    def _add_dealt(self, stock: list[Card], top: int, step: int, count: int, seat: Seat) -> None:
        self.cards |= sum(bits.only(stock[top - index * step]) for index in range(count))
        self.size += count

    def _add_whole(self, source: Place, seat: Seat) -> None:
        self._add_all(source._pop_all(), seat)

    def _pop_all(self) -> CardSet:
        cards, self.cards, self.size = self.cards, 0, 0
        return cards

    def _digest(self, seat: Seat) -> int:
        return self.size + (3 * self.cards if self.viewers >> seat + 1 & 1 else 0)

    def _spots(self) -> list[int]:
        return [0] * self.size

    def _free_spot(self) -> int:
        return 0

    _top_spot = _free_spot

    def _seen_by(self, seat: Seat) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = cells = self.__dict__.copy()
        if not self.viewers >> seat + 1 & 1:
            cells["cards"] = 0
        return twin


class HandWithCopies(Hand):
    """What a `Hand` is in a game whose deck holds a card more than once."""

    layers: list[CardSet]  # Layer n has the cards that are held more than n times.

    def __init__(self, capacity: int, players: int, owner: Seat) -> None:
        super().__init__(capacity, players, owner)
        self.layers = [0] * MOST_COPIES

    def copies(self, card: Card) -> int:
        return sum(self.layers[layer] >> card & 1 for layer in range(MOST_COPIES))

    def _nth(self, index: int) -> Card:
        for card in bits.each(self.cards):
            index -= self.copies(card)
            if index < 0:
                return card
        return NO_CARD

    def _clear(self, viewers: int) -> None:
        super()._clear(viewers)
        for layer in range(MOST_COPIES):
            self.layers[layer] = 0

    def _add(self, card: Card, seat: Seat) -> None:
        self.layers[self.copies(card)] |= bits.only(card)
        super()._add(card, seat)

    __iter__ = Place.__iter__
    _add_all, _add_dealt, _add_whole = Place._add_all, Place._add_dealt, Place._add_whole

    def _remove_all(self, cards: CardSet) -> None:
        super()._remove_all(cards)
        for card in bits.each(cards):
            self.layers[self.copies(card) - 1] ^= bits.only(card)
        self.cards = self.layers[0]

    def _seen_by(self, seat: Seat) -> Self:
        twin = super()._seen_by(seat)
        twin.layers = self.layers[:] if twin.cards else [0] * MOST_COPIES
        return twin


class _Ordered(Place):
    cells: list[Card]

    def __init__(self, capacity: int, players: int, owner: Seat) -> None:
        super().__init__(capacity, players, owner)
        self.cells = [NO_CARD] * capacity


class Pile(_Ordered):
    """Cards in order. A loop meets them from the bottom up."""

    peekers: int  # The viewers who have looked at the top card.

    def __init__(self, capacity: int, players: int, owner: Seat) -> None:
        super().__init__(capacity, players, owner)
        self.peekers = NOBODY

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cells[: self.size])

    def top(self) -> Card:
        """NO_CARD if the pile is empty."""
        return self.cells[self.size - 1] if self.size else NO_CARD

    def card(self, index: int) -> Card:
        """From 0 for the bottom card, which was put there first."""
        if not 0 <= index < self.size:
            raise GameError(f"A pile of {self.size} cards has no card {index}.")
        return self.cells[index]

    def _nth(self, index: int) -> Card:
        return self.cells[index]

    def _clear(self, viewers: int) -> None:
        self.size, self.viewers, self.peekers = 0, viewers, NOBODY

    def _add(self, card: Card, seat: Seat) -> None:
        if self.size == len(self.cells):
            raise GameError(f"A card is put on a full pile. Declare it with a size above {self.size}.")
        self.cells[self.size] = card
        self.size += 1
        self.peekers = NOBODY

    def _pop(self) -> Card:
        if self.size == 0:
            raise GameError("A card is taken from an empty pile.")
        self.size -= 1
        self.peekers = NOBODY
        return self.cells[self.size]

    def _pop_all(self) -> CardSet:
        cards = sum(bits.only(self.cells[spot]) for spot in range(self.size))
        self.size, self.peekers = 0, NOBODY
        return cards

    def _remove(self, card: Card) -> None:
        spot = self._spot_of(card)
        for above in range(spot + 1, self.size):
            self.cells[above - 1] = self.cells[above]
        self._pop()

    def _sort(self) -> None:
        """Lowest card on top. For a single deck."""
        cards = 0
        for spot in range(self.size):
            cards |= bits.only(self.cells[spot])
        for spot in range(self.size - 1, -1, -1):
            self.cells[spot] = bits.lowest(cards)
            cards &= cards - 1

    def _spot_of(self, card: Card) -> int:
        for spot in range(self.size - 1, -1, -1):
            if self.cells[spot] == card and (spot == self.size - 1 or self.viewers == EVERYONE):
                return spot
        raise GameError("A card is moved from a pile that does not show it. Use move_top on a hidden pile.")

    def _digest(self, seat: Seat) -> int:
        return self.size + (256 * self.top() if (self.viewers | self.peekers) >> seat + 1 & 1 else 0)

    def _viewers_at(self, spot: int) -> int:
        return self.viewers | (self.peekers if spot == self.size - 1 else NOBODY)

    def _seen_by(self, seat: Seat) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        # Cells above the top still hold cards that have left.
        twin.cells = cells = [NO_CARD] * len(self.cells)
        if self.viewers >> seat + 1 & 1:
            cells[: self.size] = self.cells[: self.size]
        elif self.peekers >> seat + 1 & 1:
            cells[self.size - 1] = self.top()
        return twin


class Trick(Pile):
    """A public pile that notes who played each card. A loop meets the cards in the order of play."""

    seats: list[Seat]
    played: list[CardSet]  # By seat, in all the tricks of this deal.
    renounced: list[int]  # By seat, the set of suits that it has failed to follow in this deal.

    def __init__(self, capacity: int, players: int, owner: Seat) -> None:
        super().__init__(capacity, players, owner)
        self.seats, self.played, self.renounced = [NO_SEAT] * capacity, [0] * players, [0] * players

    def seat(self, index: int) -> Seat:
        """Who played `card(index)`."""
        return self.seats[index]

    def led_suit(self) -> Suit:
        """NO_SUIT if nothing is led yet."""
        return suit_of(self.cells[0]) if self.size else NO_SUIT

    def winner(self, trumps: Suit = NO_SUIT) -> Seat:
        """Who played the highest trump, or else the highest card of the suit led.

        Aces are high and a joker beats all. Of equal cards the earlier wins.
        """
        best, best_strength = 0, -1
        for index in range(self.size):
            card = self.cells[index]
            is_trump = rank_of(card) == JOKER or suit_of(card) == trumps
            strength = high_rank_of(card) * (100 if is_trump else int(suit_of(card) == self.led_suit()))
            if strength > best_strength:
                best, best_strength = index, strength
        return self.seats[best]

    def _clear(self, viewers: int) -> None:
        super()._clear(viewers)
        for seat in range(len(self.played)):
            self.played[seat] = self.renounced[seat] = 0

    def _add(self, card: Card, seat: Seat) -> None:
        super()._add(card, seat)
        self.seats[self.size - 1] = seat
        self.played[seat] |= bits.only(card)
        led = self.cells[0] & 3
        self.renounced[seat] |= int(card & 3 != led) << led

    def _remove(self, card: Card) -> None:
        for above in range(self._spot_of(card) + 1, self.size):
            self.seats[above - 1] = self.seats[above]
        super()._remove(card)

    def _seen_by(self, seat: Seat) -> Self:
        twin = super()._seen_by(seat)
        twin.seats, twin.played, twin.renounced = self.seats[:], self.played[:], self.renounced[:]
        return twin


class Row(_Ordered):
    """Cards side by side in numbered slots, each face up or face down. A new card fills the first gap."""

    filled: int  # A set of slots, as are the next two.
    face_down: int
    peeked: int  # Face down, but seen by the row's owner.
    owner: Seat

    def __init__(self, capacity: int, players: int, owner: Seat) -> None:
        super().__init__(capacity, players, owner)
        self.filled = self.face_down = self.peeked = 0
        self.owner = owner

    def card(self, slot: Slot) -> Card:
        """NO_CARD if the slot is empty."""
        return self.cells[slot] if bits.has(self.filled, slot) else NO_CARD

    def face_up(self) -> int:
        """The set of slots with a face-up card."""
        return self.filled & ~self.face_down

    def seen_by(self, seat: Seat) -> int:
        """The set of slots whose cards the seat knows."""
        if self.viewers & viewer(seat):
            return self.filled
        return self.face_up() | (self.peeked if seat == self.owner else 0)

    def _nth(self, index: int) -> Card:
        return self.cells[bits.nth(self.filled, index)]

    def _clear(self, viewers: int) -> None:
        self.size, self.viewers = 0, viewers
        self.filled = self.face_down = self.peeked = 0

    def _add(self, card: Card, seat: Seat) -> None:
        if self.size == len(self.cells):
            raise GameError(f"A card is put in a full row. Declare it with a size above {self.size}.")
        self._put(bits.lowest(~self.filled), card)

    def _add_dealt(self, stock: list[Card], top: int, step: int, count: int, seat: Seat) -> None:
        if self.size or count > len(self.cells):
            super()._add_dealt(stock, top, step, count, seat)
            return
        for slot in range(count):
            self.cells[slot] = stock[top - slot * step]
        self.size, self.filled = count, bits.first(count)
        self.face_down = self.filled if self.viewers != EVERYONE else 0

    def _pop_all(self) -> CardSet:
        cards = sum(bits.only(self.cells[slot]) for slot in bits.each(self.filled))
        self._clear(self.viewers)
        return cards

    def _put(self, slot: Slot, card: Card) -> None:
        self.cells[slot] = card
        self.size += 1
        self.filled |= bits.only(slot)
        self.face_down |= int(self.viewers != EVERYONE) << slot

    def _take(self, slot: Slot) -> Card:
        if slot < 0 or not bits.has(self.filled, slot):
            raise GameError("A card is taken from an empty slot.")
        self.size -= 1
        self.filled &= ~bits.only(slot)
        self.face_down &= self.filled
        self.peeked &= self.filled
        return self.cells[slot]

    def _pop(self) -> Card:
        return self._take(bits.highest(self.filled))

    def _remove(self, card: Card) -> None:
        self._take(self._spot_of(card))

    def _spot_of(self, card: Card) -> int:
        for slot in bits.each(self.face_up()):
            if self.cells[slot] == card:
                return slot
        raise GameError("A card is moved from a row that does not show it. Use move_from_slot.")

    def _digest(self, seat: Seat) -> int:
        return self.filled + 5 * self.face_down

    def _spots(self) -> list[int]:
        return bits.listed(self.filled)

    def _top_spot(self) -> int:
        return self.filled and bits.highest(self.filled)

    def _free_spot(self) -> int:
        return bits.lowest(~self.filled)

    def _viewers_at(self, spot: int) -> int:
        if not self.face_down >> spot & 1:
            return EVERYONE
        return self.viewers | (viewer(self.owner) if bits.has(self.peeked, spot) else NOBODY)

    def _seen_by(self, seat: Seat) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.cells = cells = self.cells[:]
        for slot in _slots_outside(self.size and self.seen_by(seat), len(cells)):
            cells[slot] = NO_CARD
        return twin


@lru_cache(maxsize=4096)
def _slots_outside(slots: int, size: int) -> tuple[int, ...]:
    return tuple(slot for slot in range(size) if not slots >> slot & 1)

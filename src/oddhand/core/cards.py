"""Cards as ints, in order of rank (ace low) and then suit, and their written forms."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated

from oddhand.core.errors import CardError, quote
from oddhand.core.options import whole_number

# All are ints. The names tell a reader what is meant, and tell oddhand how to show a field or a move.
Card = Annotated[int, "card"]
CardSet = Annotated[int, "cards"]  # Bit n is set if card n is in the set.
Suit = Annotated[int, "suit"]
Rank = Annotated[int, "rank"]  # ACE to KING.
Seat = Annotated[int, "seat"]
SeatSet = Annotated[int, "seats"]
Slot = Annotated[int, "slot"]  # A position in a Row: from 0 in code, from 1 in a move's text.

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")
CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
ACE, JACK, QUEEN, KING, JOKER = 1, 11, 12, 13, 14
BLACK_JOKER, RED_JOKER = 52, 53
NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), "BJ", "RJ")
# In place of a card, a suit or a seat: there is none, or the viewer has not seen it.
NO_CARD = NO_SUIT = NO_SEAT = -1

STANDARD_DECK = tuple(range(BLACK_JOKER))
JOKERS = (BLACK_JOKER, RED_JOKER)
_ALL_CLUBS = sum(1 << card for card in STANDARD_DECK[::4])

_BY_NAME = {name: card for card, name in enumerate(NAMES)}
# Phones add a variation selector to suit symbols, and pasted text brings zero-width marks.
_SPELLINGS = str.maketrans("♣♦♥♠♧♢♡♤,;", "CDHSCDHS  ", "\ufe0e\ufe0f\u200b\u200e\u200f\ufeff")
_RANK = "(?:10|[2-9ATJQK])"
_RANK_FIRST = re.compile(rf"\s*(?P<rank>{_RANK})\s*(?P<suit>[CDHS])\s*")
_SUIT_FIRST = re.compile(rf"\s*(?P<suit>[CDHS])\s*(?P<rank>{_RANK})\s*")
_JOKER = re.compile(r"\s*(?P<joker>[BR]J)\s*")
_LONGEST_TEXT = 2000
_HOW = "Write a rank (A, 2 to 10, J, Q, K) and a suit (C, D, H, S), like AS or 10H."


def rank_of(card: Card) -> int:
    """1 for an ace to 13 for a king, and JOKER for a joker."""
    return (card >> 2) + 1


def high_rank_of(card: Card) -> int:
    """The rank where aces are high: 2 to 13, then 14 for an ace and 15 for a joker."""
    rank = rank_of(card)
    return 14 if rank == ACE else 15 if rank == JOKER else rank


def suit_of(card: Card) -> Suit:
    """NO_SUIT for a joker."""
    return card & 3 if card < BLACK_JOKER else NO_SUIT


def card_of(rank: int, suit: Suit) -> Card:
    return 4 * (rank - 1) + suit


def cards_of_suit(suit: Suit) -> CardSet:
    return _ALL_CLUBS << suit if suit != NO_SUIT else 0


def cards_of_rank(rank: int) -> CardSet:
    return 0b1111 << card_of(rank, CLUBS)


def name_of(card: Card) -> str | None:
    return None if card == NO_CARD else NAMES[card]


def names_of(cards: Iterable[Card]) -> list[str]:
    return [NAMES[card] for card in cards]


def deck_of(ranks: str) -> tuple[Card, ...]:
    """Those ranks in every suit, lowest card first: `deck_of("9 10 J Q K A")`."""
    wanted = {RANKS.index(parse_rank(rank)) + 1 for rank in ranks.split()}
    return tuple(card for card in STANDARD_DECK if rank_of(card) in wanted)


def cards_named(text: str) -> tuple[Card, ...]:
    return tuple(parse_cards(text))


def tidy(text: str) -> str:
    """Typed text in one spelling: upper case, letters for suits, single spaces between words."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SPELLINGS).upper().split())


def parse_cards(text: object) -> list[int]:
    """Any number of cards, with or without spaces and commas between them."""
    if not isinstance(text, str) or len(text) > _LONGEST_TEXT:
        raise CardError(f"{quote(text)} is not a card. {_HOW}")
    if all(name in _BY_NAME for name in text.split(" ")):
        return [_BY_NAME[name] for name in text.split(" ")]
    rest, cards = tidy(text), []
    while rest:
        found = _RANK_FIRST.match(rest) or _SUIT_FIRST.match(rest) or _JOKER.match(rest)
        if not found:
            word = rest.split()[0] if " " in text.strip() else text
            raise CardError(f"{quote(word)} is not a card. {_HOW}")
        name = found["joker"] if found.re is _JOKER else found["rank"].replace("T", "10") + found["suit"]
        cards.append(_BY_NAME[name])
        rest = rest[found.end() :]
    return cards


def parse_card(text: object) -> int:
    if type(text) is str and text in _BY_NAME:
        return _BY_NAME[text]
    cards = parse_cards(text)
    if len(cards) != 1:
        raise CardError(f"{quote(text)} is not one card. {_HOW}")
    return cards[0]


def parse_rank(value: object) -> str:
    """A rank's usual name, from any letter case, `T` or a number from 2 to 10."""
    text = str(value) if isinstance(value, int) and 2 <= value <= 10 else value
    name = tidy(text[:_LONGEST_TEXT]).replace("T", "10") if isinstance(text, str) else ""
    if name not in RANKS:
        raise CardError(f"{quote(value)} is not a rank. The ranks are {', '.join(RANKS)}.")
    return name


def parse_ranks(given: object) -> tuple[str, ...]:
    """A list of ranks. A shell strips the quotes from ["A","K"], and people type A,K."""
    if isinstance(given, str):
        given = [] if given.lower() == "none" else given.translate(str.maketrans("[],\"'", "     ")).split()
    elif (number := whole_number(given)) is not None:
        given = [number]
    if not isinstance(given, list | tuple):
        raise CardError(f'it is a list of ranks, such as ["A", "K"], not {quote(given)}.')
    return tuple(dict.fromkeys(parse_rank(rank) for rank in given))


def check_held(cards: list[int], deck: Iterable[int], about_deck: str) -> None:
    """Refuse cards that the deck does not hold, or does not hold that often."""
    available = list(deck)
    for card in cards:
        if card not in available:
            raise CardError(f"{NAMES[card]} is not in this game: {about_deck}.")
        if cards.count(card) > available.count(card):
            raise CardError(f"{NAMES[card]} is named {cards.count(card)} times: {about_deck}.")

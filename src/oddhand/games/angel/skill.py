"""What Angel's skilled player notices about a card. See `games/network.py`."""

from typing import Any

from oddhand.core import bits
from oddhand.core.cards import suit_of
from oddhand.games.angel.rules import SEATS, Angel
from oddhand.games.angel.scoring import (
    ANGEL,
    DEVIL,
    PIP_CARDS,
    best_combination,
    bonus_for,
    pips_of,
    value_of,
)

# The tables that it learns at, each as often as it is listed.
TRAINING_TABLES: tuple[tuple[int, dict[str, Any]], ...] = (
    *[(SEATS, {})] * 5,
    (SEATS, {"opening": "seen", "last_cards": "dropped"}),
    (SEATS, {"trick_tie": "last"}),
    (SEATS, {"trick_tie": "last", "opening": "seen", "two_pair_bonus": 70, "devil_suited": False}),
)
FACTS = 14
BLIND = ANGEL + 1  # The first move that discards without looking.
_PIPS = (1 << PIP_CARDS) - 1
_CLUBS = 0x1111111111
_TENS = 0xF << 36

Outlook = tuple[int, int, int, int, int]


def training_points(state: Angel, seat: int) -> int:
    return state.points[seat]


def distinct_moves(state: Angel) -> int:
    return 1 << BLIND if state.is_blind() else state.hands[state.to_move].cards


def outlook(state: Angel) -> Outlook:
    seat = state.to_move
    on_table = pips = 0
    for place in range(state.trick.size):
        on_table |= 1 << state.trick.card(place)
        pips += pips_of(state, state.trick.card(place))
    most, fewest = 0, 1 << 20
    for other in range(SEATS):
        if other != seat:
            most, fewest = max(most, state.points[other]), min(fewest, state.points[other])
    return state.unseen_by(seat), on_table, pips, most, fewest


def facts(state: Angel, shared: Outlook, card: int) -> tuple[int, ...]:
    unseen, on_table, pips, most, fewest = shared
    seat, value, height = state.to_move, pips_of(state, card), _height(card)
    kept, cards = state.hands[seat].cards ^ 1 << card, on_table | 1 << card
    takes = int(state.takes_lead(card))
    place = SEATS if state.is_in(state.discarding) else state.trick.size + SEATS - state.trick_length()
    role = 2 * place + takes
    stage = min(state.tricks_done // 3 + state.tricks_done // 8, 3)
    holder = seat if takes else state.trick.seat(state.best_play)
    threats = unseen & cards_beating(state, card if takes else state.trick.card(state.best_play))
    bonus = bonus_with(state, card)
    completing = cards_completing(cards) & unseen if place < SEATS - 1 else 0
    angel = 0 if bits.has(unseen, ANGEL) else 1 if bits.has(kept, ANGEL) else 2 + bits.has(cards, ANGEL)
    same_rank, same_suit = _same_rank(card), _CLUBS << suit_of(card)
    pairs_up = int(on_table & same_rank != 0)
    is_suited = int(on_table & _PIPS & ~same_suit == 0)
    is_near = int(cards & _PIPS != 0 and (cards & _PIPS) >> (bits.lowest(cards) // 4 * 4 + 16) == 0)
    return (
        role * 12 + height,
        role * 24 + min((pips + value + bonus) // 6, 23),
        role * 24 + min(bits.count(threats), 11) * 2 + int(stage > 1),
        role * 25
        + min(bits.count(completing & threats), 4) * 5
        + min(bits.count(completing & ~threats) + 1, 9) // 2,
        role * 16 + pairs_up * 8 + is_suited * 4 + is_near * 2 + int(state.trick_tie == "last"),
        role * 16 + angel * 4 + stage,
        (state.tricks_done + int(state.last_cards == "played")) * 12 + height,
        stage * 42 + takes * 21 + _gap(state.points[seat] - most),
        stage * 42 + takes * 21 + _gap(state.points[seat] - fewest),
        (holder - seat) % SEATS * 42 + int(stage > 1) * 21 + _gap(state.points[holder] - most),
        bits.count(kept & _TENS) * 25 + bits.count(kept & _TENS >> 4) * 5 + bits.count(kept & _TENS >> 8),
        height * 16 + bits.count(kept & same_rank) * 4 + bits.count(unseen & same_rank),
        bits.count(kept & same_suit) * 50 + min(bits.count(unseen & same_suit), 9) * 5 + place,
        height * 20 + bits.count(unseen & _TENS) * 4 + stage,
    )


def bonus_with(state: Angel, card: int) -> int:
    """The bonus that the card makes as the fourth of a trick."""
    if state.trick.size < SEATS - 1:
        return 0
    trick = state.trick
    return bonus_for(state, best_combination(state, trick.card(0), trick.card(1), trick.card(2), card))


def cards_from(value: int) -> int:
    """The set of cards of that value or more, from ace to ten."""
    return _PIPS >> 4 * (value - 1) << 4 * (value - 1)


def cards_beating(state: Angel, card: int) -> int:
    if card == ANGEL:
        return 0
    return cards_from(max(1, value_of(card) + 1 - int(state.trick_tie == "last"))) | 1 << ANGEL


def cards_completing(cards: int) -> int:
    """Roughly, the pip cards that keep an unfinished trick on course for a bonus of 50 or more."""
    pips = cards & _PIPS
    if pips == 0:
        return 0
    ranks = _ranks_in(pips)
    lowest = bits.lowest(pips)
    # Taking one from each rank's four bits clears a card of it, which leaves the ranks that are there twice.
    found = _ranks_in(pips if bits.has(cards, ANGEL) else pips & pips - ranks) * 15
    if pips & ~(_CLUBS << suit_of(lowest)) == 0 and (
        suit_of(lowest) == suit_of(DEVIL) or not bits.has(cards, DEVIL)
    ):
        found |= _CLUBS << suit_of(lowest)
    if bits.count(ranks) == bits.count(pips) and not bits.has(cards, DEVIL):
        for below in range(4):
            window = 0xFFFF << lowest // 4 * 4 >> 4 * below
            if pips & ~window == 0 and bits.count(window & _PIPS) == 16:
                found |= window & ~(ranks * 15)
    return found


def _ranks_in(pips: int) -> int:
    """The club of each rank that is among the cards."""
    return (pips | pips >> 1 | pips >> 2 | pips >> 3) & _CLUBS


def _same_rank(card: int) -> int:
    return 0xF << card // 4 * 4 & _PIPS


def _height(card: int) -> int:
    return min(value_of(card), 11)


def _gap(points: int) -> int:
    return min(max(points // 15 + 10, 0), 20)

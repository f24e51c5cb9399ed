"""What a seat knows of a match of Mixture, as numbers. Chips are counted in average stacks."""

from typing import Any

from oddhand.core.encoding import (
    POINTLESS,
    Structure,
    put_by_seat,
    put_choice,
    put_number,
    put_seats,
    put_set,
    seat_at,
)
from oddhand.games.mixture.pot import HAND_SIZE
from oddhand.games.mixture.rules import EXCHANGE, FOLD, PASS, PASS_CARDS, PLAY, Mixture
from oddhand.kit import NO_CARD, Card, Feature, Seat, lowest, rank_of

_CARDS = len(Mixture.deck)
_VALUES = 10
_STEPS = 4
_MOST_PASSED = 2


def features(start: Mixture) -> list[Feature]:
    players = start.players
    best_hand = HAND_SIZE * max(_VALUES, start.ace_value) + 2 * start.pair_bonus
    return [
        Feature("hand", (HAND_SIZE, _VALUES)),
        Feature("hand_sum", (1,), high=best_hand / (HAND_SIZE * _VALUES)),
        Feature("discarded", (_CARDS,)),
        Feature("step", (_STEPS,)),
        Feature("pot", (1,), high=players),
        Feature("stake", (1,), high=players),
        *(Feature(name, (players,), high=players) for name in ("chips", "paid", "wagers", "latest_payment")),
        *(Feature(name, (players,)) for name in ("dealt_in", "unfolded", "passed", "playing", "play_bets")),
        Feature("pass_counts", (players, _MOST_PASSED + 1)),
        Feature("exchange_counts", (players, HAND_SIZE + 1)),
        *(Feature(name, (1,)) for name in ("circuit", "stock", "reshuffled", "may_redeal", "deals_done")),
    ]


def observe_game(state: Mixture, seat: Seat, row: Any, at: int) -> int:
    at = _put_cards(state, seat, row, at)
    at = put_choice(row, at, _STEPS, state.phase)
    at = _put_chips(state, seat, row, at)
    at = _put_announcements(state, seat, row, at)
    at = put_number(row, at, min(state.circuit, state.circuits) / state.circuits)
    at = put_number(row, at, state.stock.size / _CARDS)
    at = put_number(row, at, int(state.reshuffles > 0))
    at = put_number(row, at, int(state.voids_in_a_row < state.max_redeals))
    return put_number(row, at, state.deals_done / state.deals)


def _put_cards(state: Mixture, seat: Seat, row: Any, at: int) -> int:
    """The hand goes lowest card first, which is how a move names the cards to throw."""
    hand = state.hands[seat].cards
    for _ in range(HAND_SIZE):
        at = put_choice(row, at, _VALUES, rank_of(lowest(hand)) - 1 if hand else -1)
        hand &= hand - 1
    at = put_number(row, at, state.hand_value(state.hands[seat].cards) / (HAND_SIZE * _VALUES))
    return put_set(row, at, _CARDS, state.passed_cards[seat] | state.exchanged_cards[seat])


def _put_chips(state: Mixture, seat: Seat, row: Any, at: int) -> int:
    stack = state.stack
    at = put_number(row, at, state.pot / stack)
    at = put_number(row, at, state.stake / stack)
    at = put_by_seat(row, at, state, seat, state.scores, stack)
    at = put_by_seat(row, at, state, seat, state.paid, stack)
    at = put_by_seat(row, at, state, seat, state.wagers, stack)
    return put_by_seat(row, at, state, seat, state.latest_payment, stack)


def _put_announcements(state: Mixture, seat: Seat, row: Any, at: int) -> int:
    at = put_seats(row, at, state, seat, state.dealt_in)
    at = put_seats(row, at, state, seat, state.unfolded)
    at = put_seats(row, at, state, seat, state.passed)
    at = put_seats(row, at, state, seat, state.playing)
    at = put_by_seat(row, at, state, seat, state.play_bets, state.play_limit)
    later = at + state.players * (_MOST_PASSED + 1)
    for distance in range(state.players):
        other = seat_at(state, seat, distance)
        at = put_choice(row, at, _MOST_PASSED + 1, state.pass_counts[other])
        later = put_choice(row, later, HAND_SIZE + 1, state.exchange_counts[other])
    return later


STRUCTURE = Structure(
    axes={"discarded": (tuple(slice(card, card + 4) for card in range(0, _CARDS, 4)),)},
    kinds=PLAY,
    moves_read=8,
    style_moves=8,
)


def pot_size(state: Mixture) -> int:
    return state.pot


def classify(state: Mixture, move: int) -> tuple[int, Card, Card]:
    """Only the lowest cards are worth throwing, unless a house rule gives cards other values."""
    thrown = (
        move - PASS_CARDS if PASS_CARDS < move < PASS else move - EXCHANGE if EXCHANGE < move < FOLD else 0
    )
    keeps_a_lower_card = thrown & thrown + 1 != 0
    is_plain_sum = state.ace_value == 1 and state.pair_bonus == 0
    return POINTLESS if keeps_a_lower_card and is_plain_sum else move, NO_CARD, NO_CARD

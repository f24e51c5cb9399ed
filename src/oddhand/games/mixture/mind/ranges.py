"""Hand ranges: guesses at the unseen cards, each as often as it would explain the play so far.

A guess starts from `fill_unseen`. Two unseen cards then change places again and again, by the Metropolis
rule. That keeps every count and every card that the seat has met, so the guess stays true to its view.
"""

from typing import NamedTuple

import numpy as np

from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.places import MOST_SEATS
from oddhand.core.rng import Rng
from oddhand.games.mixture.mind.features import FEATURES, describe_hand
from oddhand.games.mixture.mind.menu import OPTIONS, STAGES
from oddhand.games.mixture.mind.network import Floats, Ints, Network, Room
from oddhand.games.mixture.mind.policy import weigh
from oddhand.games.mixture.mind.reading import NO_SEAT, Trail
from oddhand.games.mixture.mind.sampling import DECK_SIZE, fill_unseen
from oddhand.games.mixture.pot import hand_sum
from oddhand.games.mixture.rules import Mixture

_FIRST_STAGE, _LAST_STAGE = 0, STAGES - 1
# Anyone may surprise us: with a move that the model rules out, or by throwing a card above one they keep.
_SURPRISE = 0.002
_ODD_DISCARD = 0.01
# Where the likelihoods of a seat's play are kept: by four ranks, then by two ranks, then by sum.
_BY_PAIR, _BY_SUM, _LIKELIHOODS = 10_000, 10_100, 10_141


class Ranges(NamedTuple):
    trail: Trail
    likelihoods: Floats  # By seat; 0 until needed.
    drawn: Ints  # By seat, the cards in the guess that came from the exchange.
    weights: Floats  # By seat, of the guess, and then of a proposed change to it.


def new_ranges(trail: Trail, players: int) -> Ranges:
    likelihoods, weights = (
        np.zeros((players, _LIKELIHOODS), np.float32),
        np.zeros((2, MOST_SEATS), np.float32),
    )
    return Ranges(trail, likelihoods, np.zeros(MOST_SEATS, np.int64), weights)


def start_guess(guess: Mixture, seat: int, ranges: Ranges, rng: Rng) -> None:
    """Turn what the seat knows into a whole state, as yet without regard to the play."""
    fill_unseen(guess, seat, rng)
    for other in range(guess.players):
        kept = guess.hands[other].cards
        for _ in range(guess.exchange_counts[other]):
            kept ^= 1 << _any_of(kept, rng)
        ranges.drawn[other] = guess.hands[other].cards ^ kept
        ranges.weights[0, other] = 0  # So the first change to the seat's cards is accepted.


def improve_guess(
    guess: Mixture, seat: int, swaps: int, ranges: Ranges, model: Network, room: Room, rng: Rng
) -> None:
    unseen = (1 << DECK_SIZE) - 1 & ~_met(guess, seat)
    weights = ranges.weights
    for _ in range(swaps):
        theirs = 0
        for other in range(guess.players):
            theirs |= _met(guess, other) & unseen
        if theirs == 0:
            break
        one, another = _any_of(theirs, rng), _any_of(unseen, rng)
        pair, before, after = 1 << one | 1 << another, 1.0, 1.0
        for other in range(guess.players):
            weights[1, other] = weights[0, other]
            if _met(guess, other) & pair:
                weights[1, other] = _weight(guess, other, pair, ranges, model, room)
                before *= weights[0, other]
                after *= weights[1, other]
        if rng.fraction() * before <= after:
            _swap(guess, one, another, ranges)
    rng.shuffle(guess.stock.cells, guess.stock.size, guess.stock.size)


def _met(state: Mixture, seat: int) -> int:
    return state.hands[seat].cards | state.passed_cards[seat] | state.exchanged_cards[seat]


def _any_of(cards: int, rng: Rng) -> int:
    return bits.nth(cards, rng.below(bits.count(cards)))


def _swapped(cards: int, pair: int) -> int:
    return cards ^ pair if bits.count(cards & pair) == 1 and pair & pair - 1 else cards


def _swap(guess: Mixture, one: int, another: int, ranges: Ranges) -> None:
    pair = 1 << one | 1 << another
    for seat in range(guess.players):
        guess.hands[seat].cards = _swapped(guess.hands[seat].cards, pair)
        guess.passed_cards[seat] = _swapped(guess.passed_cards[seat], pair)
        guess.exchanged_cards[seat] = _swapped(guess.exchanged_cards[seat], pair)
        ranges.drawn[seat] = _swapped(ranges.drawn[seat], pair)
        ranges.weights[0, seat] = ranges.weights[1, seat]
    guess.discards.cards = _swapped(guess.discards.cards, pair)
    for place in range(guess.stock.size):
        card = guess.stock.cells[place]
        guess.stock.cells[place] = another if card == one else one if card == another else card


def _weight(guess: Mixture, seat: int, pair: int, ranges: Ranges, model: Network, room: Room) -> float:
    """The likelihood of all that the seat has done in this deal, if the pair of cards changed places."""
    hand, passed = _swapped(guess.hands[seat].cards, pair), _swapped(guess.passed_cards[seat], pair)
    exchanged, kept = _swapped(guess.exchanged_cards[seat], pair), hand ^ _swapped(ranges.drawn[seat], pair)
    # Any of the cards held before the exchange may have been among the first two.
    opening, earlier = 0.0, kept | exchanged
    first_kept = earlier
    while True:
        if bits.count(first_kept | passed) == 2:
            likelihood = _likelihood(seat, _FIRST_STAGE, first_kept | passed, ranges, model, room)
            opening += likelihood * _order(passed, first_kept)
        if first_kept == 0:
            break
        first_kept = first_kept - 1 & earlier
    middle = _likelihood(seat, _FIRST_STAGE + 1, earlier, ranges, model, room) * _order(exchanged, kept)
    return opening * middle * _likelihood(seat, _LAST_STAGE, hand, ranges, model, room)


def _order(thrown: int, kept: int) -> float:
    return _ODD_DISCARD if kept and thrown > kept & -kept else 1.0


def _likelihood(seat: int, stage: int, hand: int, ranges: Ranges, model: Network, room: Room) -> float:
    """Of the seat's decisions with that hand: the first announcement, the betting, or the two between."""
    index, rest = 0, hand
    while rest:
        index = 10 * index + rank_of(bits.lowest(rest)) - 1
        rest &= rest - 1
    if stage == _FIRST_STAGE:
        index += _BY_PAIR
    elif stage == _LAST_STAGE:
        index = _BY_SUM + hand_sum(hand)
    if ranges.likelihoods[seat, index] == 0:
        ranges.likelihoods[seat, index] = _ask_model(seat, stage, hand, ranges.trail, model, room)
    return float(ranges.likelihoods[seat, index])


def _ask_model(seat: int, stage: int, hand: int, trail: Trail, model: Network, room: Room) -> float:
    likelihood, row = 1.0, 0
    while trail.seats[row] != NO_SEAT:
        then = trail.stages[row]
        if trail.seats[row] == seat and (then == stage or (stage == 1 and then == 2)):
            for place in range(FEATURES):
                room.inputs[place] = trail.inputs[row, place]
            for option in range(OPTIONS):
                room.menu[option] = trail.menus[row, option]
            describe_hand(hand, then, room.inputs)
            weigh(model, then, room)
            likelihood *= room.odds[trail.options[row]] + _SURPRISE
        row += 1
    return likelihood

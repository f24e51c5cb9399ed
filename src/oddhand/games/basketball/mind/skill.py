"""The skilled player of rollouts: a tiny network that rates each move from a few facts about it.

`scripts/train_skill.py` learns its weights by self-play. They are whole numbers, so every platform plays
alike.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand.core import bits
from oddhand.core.cards import NO_CARD, rank_of
from oddhand.games.basketball.rules import (
    DRAW,
    FLIP,
    SWAP,
    TAKE,
    TOP_ROW,
    Basketball,
)
from oddhand.games.basketball.scoring import SLOTS, add_card, count_of

# The tables that it learns at, each as often as it is listed.
TRAINING_TABLES: tuple[tuple[int, dict[str, Any]], ...] = (
    *[(4, {})] * 6,
    (2, {}),
    (3, {}),
    (4, {"recycle": "shuffle", "unpaired_ranks": ["A", "K"]}),
    (2, {"unpaired_ranks": []}),
    (5, {"big_sets": "best"}),
    (8, {}),
)
FACTS = 13
_TAKING, _DRAWING, _SWAPPING, _FLIPPING = range(4)
_KEEPER = 14
# Grades of a card's gain, two points apart. The last is for a card that is not known.
_GRADES = 16

# Each fact is a number below FACT_LIMIT, and picks one row of UNITS weights.
FACT_LIMIT = 256
UNITS = 16
WEIGHTS_FILE = Path(__file__).with_name("skill.npz")

_LANE = 15
# Each lane starts half full, so that a negative sum never borrows from the next.
_ZEROS = sum(1 << _LANE * lane + _LANE - 1 for lane in range(4))

Weights = NDArray[np.int64]
Outlook = tuple[int, int, int, int, int, int]


def distinct_moves(state: Basketball) -> int:
    down = state.slots[state.to_move].face_down
    unknown = down & ~TOP_ROW
    slots = down & TOP_ROW | unknown & -unknown
    return slots << SWAP | slots << FLIP if state.is_drawing() else slots << TAKE | 1 << DRAW


def outlook(state: Basketball) -> Outlook:
    """Counts by rank: the seat's own, the next seat's open cards, those out of reach, those going round."""
    seat, follower = state.to_move, state.seat_after(state.to_move)
    own = state.rank_counts(seat, state.slots[seat].seen_by(seat))
    followers = locked = circling = 0
    for other in range(state.players):
        if other != seat:
            counts, up = 0, state.slots[other].face_up()
            while up:
                counts = add_card(counts, state.slots[other].cells[bits.lowest(up)])
                up &= up - 1
            locked += counts
            followers = counts if other == follower else followers
    for place in range(state.pile.size):
        circling = add_card(circling, state.pile.cells[place])
    for place in range(0 if state.recycled else state.stock.size - state.is_drawing(), state.stock.size):
        circling = add_card(circling, state.stock.cells[place])
    keepers, least = 0, _GRADES - 1
    for slot in range(SLOTS // 2):
        if bits.has(state.slots[seat].face_down, slot):
            card = state.slots[seat].cells[slot]
            grade = _grade(state, own - add_card(0, card), card)
            keepers += 2 * grade >= _KEEPER
            least = min(least, grade)
    return own, followers, locked, circling, keepers, least


def facts(state: Basketball, shared: Outlook, move: int) -> tuple[int, ...]:
    own, followers, _, _, keepers, least = shared
    seat = state.to_move
    kind = _TAKING if move < DRAW else _DRAWING if move == DRAW else _SWAPPING if move < FLIP else _FLIPPING
    slot = move if kind == _TAKING else (move - SWAP) % SLOTS
    held = state.slots[seat].cells[slot] if kind != _DRAWING and slot < SLOTS // 2 else NO_CARD
    offered = state.pile.top() if kind == _TAKING else card_to_come(state, 0)
    others = own if held == NO_CARD else own - add_card(0, held)
    after = own if kind == _FLIPPING or offered == NO_CARD else add_card(others, offered)
    discarded = offered if kind == _FLIPPING else held
    draws = int(kind != _TAKING)
    turns = bits.count(state.slots[seat].face_down)
    unknown = bits.count(state.slots[seat].face_down & ~TOP_ROW)
    stage = turns // 3
    is_last_round = int(state.slots[state.seat_after(seat)].face_down == 0)
    # If everyone else draws, this is the card that the seat draws next.
    mine_next = card_to_come(state, draws + state.players - 1) if turns > 1 else NO_CARD
    return (
        kind * 64 + (turns - unknown) * 6 + unknown,
        kind * 64 + stage * _GRADES + _grade(state, own if kind == _FLIPPING else others, offered),
        kind * 64 + stage * _GRADES + _grade(state, others, held),
        kind * 64 + _prospects(state, shared, own, offered),
        kind * 64 + _prospects(state, shared, others, held),
        kind * 64 + _company(state, own, offered),
        kind * 64 + _company(state, others, held),
        kind * 64 + keepers * 10 + turns - 1,
        kind * 64 + int(state.recycled) * 32 + int(unknown > 0) * _GRADES + least,
        kind * 64
        + min(state.players - 2, 3) * _GRADES
        + (0 if is_last_round else _grade(state, followers, discarded)),
        kind * 64
        + min(state.players - 2, 3) * _GRADES
        + _grade(state, followers, card_to_come(state, draws)),
        kind * 64 + stage * _GRADES + _grade(state, after, mine_next),
        kind * 64
        + _grade(state, after, card_to_come(state, draws + state.players - 2) if turns > 1 else NO_CARD),
    )


def card_to_come(state: Basketball, draws: int) -> int:
    """The stock's top card after so many more draws, if the seat on turn can know it."""
    if draws < state.stock.size:
        is_known = (state.recycled and state.recycle == "turn") or (state.is_drawing() and draws == 0)
        return state.stock.cells[state.stock.size - 1 - draws] if is_known else NO_CARD
    # The pile is turned over by then, and its oldest card starts the next one. Its top card may yet be taken.
    place = draws + 1 - state.stock.size
    return state.pile.cells[place] if place < state.pile.size - 1 and state.recycle == "turn" else NO_CARD


def hidden_of(state: Basketball, shared: Outlook, rank: int) -> int:
    """How many cards of the rank the seat on turn has not seen."""
    own, _, locked, circling, _, _ = shared
    return 4 * state.deck_count() - count_of(own + locked + circling, rank)


def _grade(state: Basketball, counts: int, card: int) -> int:
    if card == NO_CARD:
        return _GRADES - 1
    return min(max(state.gain(counts, rank_of(card)), 0) // 2, _GRADES - 2)


def _prospects(state: Basketball, shared: Outlook, counts: int, card: int) -> int:
    """How many of the card's rank are in hand, still hidden, and among the discards."""
    if card == NO_CARD:
        return 63
    rank = rank_of(card)
    if bits.has(state.unpaired, rank):
        return 62
    hidden, circling = hidden_of(state, shared, rank), count_of(shared[3], rank)
    return min(count_of(counts, rank), 3) * 15 + min(hidden, 4) * 3 + min(circling, 2)


def _company(state: Basketball, counts: int, card: int) -> int:
    """The card's rank, and how many more of it are in hand."""
    return 0 if card == NO_CARD else rank_of(card) * 4 + min(count_of(counts, rank_of(card)), 3)


def packed(weights: NDArray[np.int16]) -> Weights:
    """Four units to a word, so that one addition serves them all."""
    lanes = weights.astype(np.int64).reshape(-1, UNITS // 4, 4) << _LANE * np.arange(4)
    words: Weights = lanes.sum(axis=2).ravel()
    return words


with np.load(WEIGHTS_FILE) as _archive:
    WEIGHTS = packed(_archive["weights"])


def merit(weights: Weights, about: tuple[int, ...]) -> int:
    """Each unit adds up its weights and counts only if positive: half of them for the move, half against."""
    a = b = c = d = _ZEROS
    for fact in range(len(about)):
        row = (fact * FACT_LIMIT + (about[fact] & FACT_LIMIT - 1)) * 4
        a, b, c, d = a + weights[row], b + weights[row + 1], c + weights[row + 2], d + weights[row + 3]
    return _lane_sum(_positive(a) + _positive(b)) - _lane_sum(_positive(c) + _positive(d))


def _positive(word: int) -> int:
    signs = word & _ZEROS
    return word & signs - (signs >> _LANE - 1)


def _lane_sum(word: int) -> int:
    lane = (1 << _LANE) - 1
    return (word & lane) + (word >> _LANE & lane) + (word >> 2 * _LANE & lane) + (word >> 3 * _LANE)


def skilled_move(state: Basketball, weights: Weights) -> int:
    moves = distinct_moves(state)
    best, best_merit = bits.lowest(moves), -(1 << 40)
    if moves & moves - 1 == 0:
        return best
    shared = outlook(state)
    while moves:
        move = bits.lowest(moves)
        moves &= moves - 1
        rating = merit(weights, facts(state, shared, move))
        if rating > best_merit:
            best, best_merit = move, rating
    return best

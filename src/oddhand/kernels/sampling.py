"""Sampling worlds: whole positions that agree with all that a seat knows, each with a past that leads to it.

A seat's `Memory` lists every transfer of a card from spot to spot, and the cards that it saw. A past says
which physical card, or token, made each transfer. Pasts are drawn by a Markov chain: two tokens trade routes
between the times when they lay together, or tokens that were never seen trade faces. A past is kept only if
the game's own rules replay it: every move legal, and everything public as it was. So a rival who failed to
follow suit is never given that suit, though no game says so.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddhand.core import bits
from oddhand.core.cards import NO_CARD
from oddhand.core.history import (
    ANY_CARDS,
    BY_TRANSFERS,
    CARDS,
    DIGEST,
    FACE,
    FIRST_TRANSFER,
    LEAST,
    LOOSE,
    MOVER,
    NAMED,
    SOURCE,
    STEP_COLUMNS,
    STOP,
    TARGET,
    Memory,
)
from oddhand.core.parts import replaceable
from oddhand.core.places import SPECTATOR
from oddhand.core.rng import Rng
from oddhand.core.state import SHUFFLE, CardGame
from oddhand.jit import compiled, generators, pack, why_not_compiled

Ints = NDArray[np.int64]

# A chain's positions: before the deal's shuffle, as the seat knows it now, a trial, and the latest world.
START, KNOWN, TRIAL, WORLD, _KEPT_WORLD = range(5)
# The cells of `Chain.status`.
_SEAT, _FINAL_DIGEST, _MOST_TRIES, _HAS_SAMPLER, _STAGE, _UNSEEN = range(6)
_NEW, _FREE, _CONSTRAINED, _FAILED = range(4)
_NO_DIGEST = -1
_NOW, _SAVED, _KEPT = range(3)
# A replay's score is this much for each step that it got through.
_STEP_SCORE = 512
_TRIES_COMPILED, _TRIES_PLAIN = 200_000, 5_000
_BURN_IN, _BURN_IN_REROUTES, _REROUTES, _REROUTE_TRIES = 8, 100, 3, 40


class Chain(NamedTuple):
    """All that `next_world` needs.

    Arrays with three rows hold the present past, a saved one and a kept one.
    """

    states: Any
    transfers: Ints
    steps: Ints
    tokens: Ints  # By transfer.
    faces: Ints  # By token.
    lots: Ints  # By step: which legal move a rival made in secret, where the transfers do not tell.
    moves: Ints  # By step, in the latest replay, and in the latest world's.
    scratch: Ints  # By token: its spot while a first past is built, and then the list of those never seen.
    status: Ints


def new_chain(known: CardGame, memory: Memory, seat: int, is_present_deal: bool = True) -> Chain:
    """From what a seat (or SPECTATOR) knows, and its memory of a deal."""
    start = known.copy()
    vars(start).update(
        {name: value[:] if type(value) is list else value for name, value in memory.start.items()}
    )
    start.begin_deal()
    states = pack(start, copies=5)
    states[KNOWN] = pack(known)[0]
    transfers = np.array(memory.transfers, np.int64).reshape(-1, 3)
    transfers[memory.sightings[::2], FACE] = memory.sightings[1::2]
    steps = np.array(memory.steps, np.int64).reshape(-1, STEP_COLUMNS)
    for step, move in zip(memory.own_moves[::2], memory.own_moves[1::2], strict=True):
        steps[step, [LEAST, STOP, CARDS]] = move, move + 1, ANY_CARDS
    tries = _TRIES_PLAIN if why_not_compiled(draw_worlds, known.schema.game) else _TRIES_COMPILED
    has_sampler = is_present_deal and known.schema.spec.part("sampler") is not None
    digest = known._digest(seat) if is_present_deal else _NO_DIGEST
    status = np.array([seat, digest, tries, has_sampler, _NEW, 0], np.int64)
    faces = np.array([list(start.stock)] * 3, np.int64)
    tokens, (lots, moves) = np.zeros((3, len(transfers)), np.int64), np.zeros((2, 3, len(steps)), np.int64)
    return Chain(
        states, transfers, steps, tokens, faces, lots, moves, np.zeros(faces.shape[1], np.int64), status
    )


def draw_worlds(chain: Chain, worlds: Any, rngs: Any) -> bool:
    """Fill `worlds` with successive samples. The chain is left holding the past of the last."""
    for index in range(len(worlds)):
        if not next_past(chain, rngs[0]):
            return False
        worlds[index] = chain.states[WORLD]
    return True


def sample_worlds(chain: Chain, game: type[CardGame], count: int, key: int) -> Any:
    """Packed worlds, or None if no past could be found."""
    worlds = chain.states[:1].repeat(count)
    return worlds if compiled(draw_worlds, game)(chain, worlds, generators(key)) else None


def past_of(chain: Chain) -> list[list[int] | int]:
    """The latest world's steps: a move, or a shuffle's cards from the top down."""
    cards = chain.faces[_NOW][chain.tokens[_NOW]]
    return [
        cards[step[FIRST_TRANSFER] :][: step[NAMED]][::-1].tolist() if step[MOVER] == SHUFFLE else move
        for step, move in zip(chain.steps.tolist(), chain.moves[_SAVED].tolist(), strict=True)
    ]


@replaceable("sampler")
def fill_unseen(known: CardGame, seat: int, rng: Rng) -> None:
    """Called only for a game that supplies it."""


def next_world(chain: Chain, rng: Rng) -> bool:
    """As `next_past`, but by the game's own sampler if it has one. That gives no past."""
    if not chain.status[_HAS_SAMPLER]:
        return next_past(chain, rng)
    chain.states[WORLD] = chain.states[KNOWN]
    fill_unseen(chain.states[WORLD], int(chain.status[_SEAT]), rng)
    return True


def next_past(chain: Chain, rng: Rng) -> bool:
    """Move the chain on, and put its world in `chain.states[WORLD]`. False if no past could be found."""
    status, rounds = chain.status, 1
    if status[_STAGE] == _NEW:
        status[_STAGE] = _FREE if _first_past(chain, rng) and _obey_rules(chain, rng) else _FAILED
        rounds = _BURN_IN
    if status[_STAGE] == _FAILED:
        return False
    for _ in range(rounds):
        # Until the rules refuse a past, each round is one large change. After that it is many small ones too.
        changes = 1 if status[_STAGE] == _FREE else 2 + status[_UNSEEN] // 2
        for change in range(changes):
            change_past(chain, change == 0, rng)
    return True


def change_past(chain: Chain, is_large: bool, rng: Rng) -> bool:
    """Try one change, once `next_past` has found a past. False if the past is as it was."""
    if not _propose(chain, is_large, rng):
        return False
    if _replay(chain) == _STEP_SCORE * (len(chain.steps) + 1):
        _accept(chain)
        return True
    _copy_past(chain, _SAVED, _NOW)
    chain.status[_STAGE] = _CONSTRAINED
    return False


def keep_past(chain: Chain) -> None:
    """Mark the latest past and world as the ones that `restore_past` goes back to."""
    _copy_past(chain, _NOW, _KEPT)
    chain.states[_KEPT_WORLD] = chain.states[WORLD]


def restore_past(chain: Chain) -> None:
    _copy_past(chain, _KEPT, _NOW)
    _copy_past(chain, _KEPT, _SAVED)
    chain.states[WORLD] = chain.states[_KEPT_WORLD]


def move_in_past(chain: Chain, index: int, state: CardGame) -> int:
    """To go through the latest past from START: make a step that is a shuffle, or return its move."""
    if state.to_move != SHUFFLE:
        return _move_at(chain, index, state)
    _order_stock(chain, chain.steps[index], state)
    state.shuffled()
    return -1


def _first_past(chain: Chain, rng: Rng) -> bool:
    """Choose a token for each transfer in turn, repairing the earlier ones where a seen card is elsewhere."""
    transfers, tokens, faces, spots = chain.transfers, chain.tokens[_NOW], chain.faces[_NOW], chain.scratch
    for token in range(len(spots)):
        spots[token] = LOOSE
    index = tries = 0
    while index < len(transfers):
        source, face = transfers[index, SOURCE], transfers[index, FACE]
        token = _any_token(spots, source, faces, face, rng)
        if token >= 0:
            tokens[index], spots[token] = token, transfers[index, TARGET]
            index += 1
            continue
        tries += 1
        wanted, there = (
            _any_token(spots, -1, faces, face, rng),
            _any_token(spots, source, faces, NO_CARD, rng),
        )
        if tries > 10 * chain.status[_MOST_TRIES] or wanted < 0 or there < 0:
            return False
        if not _trade(chain, wanted, there, index, index):
            one = wanted if rng.below(2) else rng.below(len(spots))
            _trade(chain, one, rng.below(len(spots)), rng.below(index + 1), index)
    for _ in range(_BURN_IN_REROUTES):
        _reroute(chain, rng)
    return True


def _any_token(spots: Ints, spot: int, faces: Ints, face: int, rng: Rng) -> int:
    """One at the spot (or anywhere, for -1) with the face (or any, for NO_CARD). -1 if there is none."""
    chosen, count = -1, 0
    for token in range(len(spots)):
        if (spot < 0 or spots[token] == spot) and (face == NO_CARD or faces[token] == face):
            count += 1
            if count == 1 or rng.below(count) == 0:
                chosen = token
    return chosen


def _trade(chain: Chain, one: int, other: int, when: int, end: int) -> bool:
    """Two tokens trade the stretch of their routes around a transfer, unless either was seen on it.

    The stretch runs from when they last lay together to when they next do, or to the transfer `end`.
    """
    transfers, tokens, faces = chain.transfers, chain.tokens[_NOW], chain.faces[_NOW]
    one_at = other_at = LOOSE
    start, stop, was_seen = 0, end, False
    for index in range(end):
        if tokens[index] == one or tokens[index] == other:
            if one_at == other_at:
                if index > when:
                    stop = index
                    break
                start, was_seen = index, False
            was_seen |= transfers[index, FACE] != NO_CARD
            if tokens[index] == one:
                one_at = transfers[index, TARGET]
            else:
                other_at = transfers[index, TARGET]
    if one == other or (was_seen and faces[one] != faces[other]):
        return False
    for index in range(start, stop):
        if tokens[index] == one or tokens[index] == other:
            tokens[index] = one + other - tokens[index]
    if end < len(transfers) and stop == end:
        chain.scratch[one], chain.scratch[other] = chain.scratch[other], chain.scratch[one]
    return True


def _reroute(chain: Chain, rng: Rng) -> bool:
    end = len(chain.transfers)
    if end == 0:
        return False
    when = rng.below(end)
    return _trade(chain, chain.tokens[_NOW, when], rng.below(len(chain.scratch)), when, end)


def _list_unseen(chain: Chain) -> int:
    """Put the tokens that were never seen at the start of `scratch`, and return how many there are."""
    unseen, count = chain.scratch, 0
    for token in range(len(unseen)):
        unseen[token] = token
    for index in range(len(chain.transfers)):
        if chain.transfers[index, FACE] != NO_CARD:
            unseen[chain.tokens[_NOW, index]] = -1
    for token in range(len(unseen)):
        if unseen[token] >= 0:
            unseen[count] = token
            count += 1
    chain.status[_UNSEEN] = count
    return count


def _propose(chain: Chain, is_large: bool, rng: Rng) -> bool:
    """Change the present past in a way that is as likely as its reverse. False if nothing changed."""
    kind = rng.below(4)
    is_changed = False
    if is_large or kind == 0:
        for _ in range(_REROUTES):
            is_changed |= _reroute(chain, rng)
    for step in range(len(chain.steps)):
        row = chain.steps[step]
        if row[STOP] - row[LEAST] > 1 and row[CARDS] == ANY_CARDS and (is_large or rng.below(4) == 0):
            chain.lots[_NOW, step], is_changed = rng.below(1 << 29), True
    if is_large or kind != 0:
        unseen, faces, count = chain.scratch, chain.faces[_NOW], _list_unseen(chain)
        # Two cards are not always enough: with voids in play, three may have to move round.
        chosen = count if is_large else min(count, 2 + (kind == 1))
        if not is_large:
            rng.shuffle(unseen, count, chosen)
        for place in range(1, chosen):
            one, other = unseen[count - 1 - place], unseen[count - 1 - rng.below(place + is_large)]
            faces[one], faces[other] = faces[other], faces[one]
            is_changed = True
    return is_changed


def _obey_rules(chain: Chain, rng: Rng) -> bool:
    """Change the past until the rules replay all of it, keeping the changes that get them further."""
    best, perfect = -_STEP_SCORE, _STEP_SCORE * (len(chain.steps) + 1)
    _propose(chain, True, rng)
    for _ in range(chain.status[_MOST_TRIES]):
        score = _replay(chain)
        if score == perfect:
            _accept(chain)
            return True
        # A setback is sometimes kept, so that the search cannot get stuck, and seldom if it is a long one.
        steps_lost = min((best - score) // _STEP_SCORE, 1000)
        if score >= best or rng.below(4 + 20 * steps_lost * steps_lost) == 0:
            best = score
            _copy_past(chain, _NOW, _SAVED)
        else:
            _copy_past(chain, _SAVED, _NOW)
        if rng.below(2) or not _propose(chain, False, rng):
            _reroute_before(chain, best // _STEP_SCORE + 1, rng)
    return False


def _reroute_before(chain: Chain, step: int, rng: Rng) -> None:
    """Try until an unseen transfer before the step has another token. Only a search may favour those."""
    total = len(chain.transfers)
    end = chain.steps[step, FIRST_TRANSFER] if step < len(chain.steps) else total
    for _ in range(_REROUTE_TRIES if end else 0):
        when = rng.below(end)
        if chain.transfers[when, FACE] == NO_CARD and _trade(
            chain, chain.tokens[_NOW, when], rng.below(len(chain.scratch)), when, total
        ):
            return


def _accept(chain: Chain) -> None:
    _copy_past(chain, _NOW, _SAVED)
    for step in range(len(chain.steps)):
        chain.moves[_SAVED, step] = chain.moves[_NOW, step]
    chain.states[WORLD] = chain.states[TRIAL]


def _copy_past(chain: Chain, source: int, target: int) -> None:
    for rows in (chain.tokens, chain.faces, chain.lots):
        for index in range(rows.shape[1]):
            rows[target, index] = rows[source, index]


def _replay(chain: Chain) -> int:
    """Play the present past in `states[TRIAL]`, and score how far it gets."""
    chain.states[TRIAL] = chain.states[START]
    state = chain.states[TRIAL]
    for index in range(len(chain.steps)):
        step, score = chain.steps[index], _STEP_SCORE * index
        if state.to_move != step[MOVER]:
            return score
        if state.to_move == SHUFFLE:
            if not _order_stock(chain, step, state):
                return score
            state.shuffled()
        else:
            move = chain.moves[_NOW, index] = _move_at(chain, index, state)
            if move < 0:
                # A move is most often illegal because the hand offers others, so fewer of those is nearer.
                return score + max(_STEP_SCORE // 4 - state.moves().total(), 0)
            state.apply(move)
        if state._digest(SPECTATOR) != step[DIGEST]:
            return score + _STEP_SCORE // 2
    final = chain.status[_FINAL_DIGEST]
    fits = final == _NO_DIGEST or state._digest(int(chain.status[_SEAT])) == final
    return _STEP_SCORE * (len(chain.steps) + int(fits))


def _order_stock(chain: Chain, step: Ints, state: CardGame) -> bool:
    """False if the stock does not hold the cards that the past shuffles."""
    if state.stock.size != step[NAMED]:
        return False
    difference = 0
    for spot in range(state.stock.size):
        card = int(chain.faces[_NOW, chain.tokens[_NOW, step[FIRST_TRANSFER] + spot]])
        difference += bits.only(card) - bits.only(state.stock.cells[spot])
        state.stock.cells[spot] = card
    return difference == 0


def _move_at(chain: Chain, index: int, state: CardGame) -> int:
    """The step's move in the present past, or -1 if it is not legal there."""
    step, moves = chain.steps[index], state.moves()
    least, stop, cards = int(step[LEAST]), int(step[STOP]), int(step[CARDS])
    if stop - least == 1:
        return least if moves.has(least) else -1
    moves = moves.between(least, stop)
    if cards == ANY_CARDS:
        return moves.nth(int(chain.lots[_NOW, index]) % moves.total()) if moves.total() else -1
    if cards == BY_TRANSFERS:
        cards = 0
        for offset in bits.each(int(step[NAMED])):
            cards |= bits.only(int(chain.faces[_NOW, chain.tokens[_NOW, step[FIRST_TRANSFER] + offset]]))
    for choice in range(moves.total()):
        if state._cards_named(moves.nth(choice)) == cards:
            return moves.nth(choice)
    return -1

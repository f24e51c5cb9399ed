"""Moves played out to the end of the deal, on the same guesses at the hidden cards."""

import math
from typing import Any

import numpy as np

from oddhand.core import bits
from oddhand.core.history import Memory
from oddhand.core.rng import derive
from oddhand.core.state import OVER, SHUFFLE
from oddhand.games.basketball.casual import casual_move
from oddhand.games.basketball.mind.skill import WEIGHTS, skilled_move
from oddhand.games.basketball.rules import Basketball
from oddhand.jit import compiled, generators, unpack
from oddhand.kernels.sampling import KNOWN, TRIAL, WORLD, Chain, new_chain, next_world

# The work of a casual move and of a skilled one.
_WORK = 0.014, 0.08
# A lead of this many points, with one deal to play, multiplies a seat's odds by e.
_TELLING_LEAD = 15.0
# A skilled rollout counts a near miss as part of a win, so that fewer samples are needed. This is how near,
# in points for each turn that the seat has after this one.
_NEAR_A_TURN = 0.9


class Playouts:
    def __init__(self, known: Basketball, memory: Memory, seat: int, is_skilled: bool, key: int) -> None:
        self.odds: dict[int, float] = {}
        self.work, self._samples = 0.0, 0
        self._chain, self._rngs = new_chain(known, memory, seat, seat >= 0), generators(0)
        self._game, self._players, self._is_skilled, self._key = type(known), known.players, is_skilled, key
        later_turns = bits.count(known.slots[seat].face_down) - 1 if is_skilled and seat >= 0 else 0
        self._near = _NEAR_A_TURN * later_turns

    def outcomes(self, moves: list[int], samples: int) -> Any:
        outcomes = np.empty((samples, len(moves), self._players, 2))
        codes, key = np.array(moves, np.int64), derive(self._key, self._samples)
        kernel = compiled(play_out, self._game)
        made = kernel(self._chain, codes, self._is_skilled, self._near, key, self._rngs, outcomes)
        self._samples += samples
        self.work += made * _WORK[self._is_skilled]
        outcomes[..., 1] -= outcomes[..., 1].mean(-1, keepdims=True)
        return outcomes

    def world(self) -> Any:
        return unpack(self._game, self._chain.states[WORLD])


def play_out(
    chain: Chain, moves: Any, is_skilled: bool, near: float, key: int, rngs: Any, outcomes: Any
) -> int:
    """Fill `outcomes[sample, move, seat]` with a chance and the points gained. Returns the moves made."""
    states, rng, made = chain.states, rngs[0], 0
    state, known = states[TRIAL], states[KNOWN]
    for sample in range(len(outcomes)):
        sample_key = rng.position = derive(key, sample)
        is_found = next_world(chain, rng)
        after_guess = rng.position
        for index in range(len(moves)):
            states[TRIAL] = states[WORLD if is_found else KNOWN]
            rng.position, move, made = after_guess, int(moves[index]), made + 1
            while is_found and state.to_move != OVER and state.deals_done == known.deals_done:
                if state.to_move == SHUFFLE:
                    state.shuffle_by_key(sample_key, rng)
                    state.shuffled()
                    continue
                if move < 0:
                    move = skilled_move(state, WEIGHTS) if is_skilled else casual_move(state, rng)
                state.apply(move)
                move, made = -1, made + 1
            write_chances(state, near, outcomes[sample, index, :, 0])
            for seat in range(state.players):
                outcomes[sample, index, seat, 1] = state.scores[seat] - known.scores[seat]
    return made


def write_chances(state: Basketball, near: float, chances: Any) -> None:
    """Between deals, this is a fit to games between equals."""
    lead = near if state.to_move == OVER else _TELLING_LEAD * math.sqrt(state.deals - state.deals_done)
    most, total = state.scores[bits.lowest(state.leaders())], 0.0
    for seat in range(state.players):
        chances[seat] = math.exp((state.scores[seat] - most) / max(lead, 0.01))
        total += chances[seat]
    for seat in range(state.players):
        chances[seat] /= total

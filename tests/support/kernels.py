"""Kernels for checking compiled play against plain play. Run as a script, it checks every setting."""

import numpy as np

from oddhand.core.rng import Rng, derive
from oddhand.core.state import SHUFFLE
from oddhand.games import settle
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack, unpack
from oddhand.kernels.playout import quick_move
from tests.support.games import SETTINGS


def step(state, key, level, rng):
    """One shuffle or move."""
    if state.deals_begun == 0:
        state.begin_deal()
    elif state.to_move == SHUFFLE:
        state.shuffle_by_key(key, rng)
        state.shuffled()
    else:
        state.apply(quick_move(state, level, rng))


def packed_step(states, key, level, rngs):
    step(states[0], key, level, rngs[0])


def compare_plain_and_compiled(setting, games):
    """Every cell must agree after every step. Returns the number of steps compared."""
    chosen = settle(*setting)
    kind, steps = chosen.spec.state, 0
    kernel = compiled(packed_step, kind)
    for game in range(games):
        key = derive(1, game)
        state, rng = chosen.spec.set_up(chosen.options, chosen.players), Rng(key)
        states, rngs = pack(state), generators(key)
        while state.to_move >= SHUFFLE:
            level = int(steps % 3 == 0)
            step(state, key, level, rng)
            kernel(states, key, level, rngs)
            assert np.array_equal(states.view(np.int64), pack(state).view(np.int64))
            steps += 1
        assert unpack(kind, states[0]) == state
    return steps


if __name__ == "__main__":
    print(sum(compare_plain_and_compiled(setting, games=6) for setting in SETTINGS))

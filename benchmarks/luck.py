"""The luck of the cards, to take out of a benchmark's results: the chance term of AIVAT (arXiv 1612.06915).

A move's luck is the critic's chance of winning after it, less the mean over other cards that nobody had seen
and that could have come instead. It is zero on average however poor the critic is, so a result less its luck
has the same mean as the result, and a narrower interval.
"""

from typing import Any

import numpy as np

import oddhand
from oddhand.bots.beliefs import Beliefs, next_belief
from oddhand.bots.network import CHANCE, Model, Scale
from oddhand.bots.rollouts import evaluate
from oddhand.bots.search import Search
from oddhand.core.notation import read_move
from oddhand.core.rng import derive
from oddhand.core.state import SHUFFLE
from oddhand.jit import compiled, generators, pack
from oddhand.kernels.sampling import TRIAL, WORLD

OTHER_WORLDS = 32


def value_worlds(
    real: Any, beliefs: Beliefs, model: Model, move: int, scale: Scale, key: int, rngs: Any, values: Any
) -> None:
    """The first of `values` is for the real position, and the rest for the move made in other worlds."""
    states, rng = beliefs.chain.states, rngs[0]
    evaluate(real[0], model, scale, values[0])
    for index in range(1, len(values)):
        next_belief(beliefs, model, rng)
        states[TRIAL] = states[WORLD]
        states[TRIAL].apply(move)
        while states[TRIAL].to_move == SHUFFLE:
            states[TRIAL].shuffle_by_key(derive(key, index), rng)
            states[TRIAL].shuffled()
        evaluate(states[TRIAL], model, scale, values[index])


def play(game: oddhand.Game, move: str, key: int) -> Any:
    """Make the move, and return each seat's luck in it."""
    search, code = Search.from_above(game, key), read_move(game.spec.notation, game.state, move)
    beliefs, values = search.beliefs, np.empty((1 + OTHER_WORLDS, game.players, 2))
    game.play(move)
    kernel = compiled(value_worlds, game.spec.state)
    kernel(pack(game.state), beliefs, search.model, code, search.scale, key, generators(key), values)
    return values[0, :, CHANCE] - values[1:, :, CHANCE].mean(0)

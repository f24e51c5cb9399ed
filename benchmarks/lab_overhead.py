"""What the lab's statistics cost: `simulate` beside the same random games with nothing counted.

python benchmarks/lab_overhead.py
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from oddhand import lab
from oddhand.core.game import dealer_by_lot
from oddhand.core.rng import derive, key_of
from oddhand.core.state import OVER, SHUFFLE
from oddhand.games import GAMES, settle
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack
from oddhand.kernels.playout import quick_move

MOVES = 30_000_000
REPEATS = 9


def play_only(states: Any, rngs: Any, levels: Any, run_key: int, games: int) -> int:
    state, rng, shuffler = states[0], rngs[0], rngs[1]
    moves = 0
    for number in range(games):
        states[0] = states[1]
        key = derive(run_key, number)
        state.dealer = dealer_by_lot(key, state.players, shuffler)
        state.begin_deal()
        rng.position = derive(key, 1)
        while state.to_move != OVER:
            if state.to_move == SHUFFLE:
                state.shuffle_by_key(key, shuffler)
                state.shuffled()
            else:
                state.apply(quick_move(state, levels[state.to_move], rng))
                moves += 1
    return moves


def bare(game: str, games: int) -> int:
    setting = settle(game, 4)
    states = pack(setting.start(), copies=2)
    kernel = compiled(play_only, setting.spec.state)
    return kernel(states, generators(0, 0), np.zeros(4, np.int64), key_of(1), games)


def counted(game: str, games: int) -> int:
    return int(lab.simulate(game, players=4, bots="random", games=games, seed=1, workers=1)["moves"])


def cpu_seconds(play: Callable[[], int]) -> float:
    began = time.process_time()
    play()
    return time.process_time() - began


def main() -> None:
    for game in GAMES:
        games = MOVES * 100 // counted(game, 100)
        plays = [partial(play, game, games) for play in (bare, counted)]
        (moves,) = {play() for play in plays}
        pairs = [[cpu_seconds(play) for play in plays] for _ in range(REPEATS)]
        rates = [moves / median(seconds) / 1e6 for seconds in zip(*pairs, strict=True)]
        cost = median(with_lab / without for without, with_lab in pairs) - 1
        print(f"{game}: bare {rates[0]:.1f}, lab {rates[1]:.1f} million moves a CPU-second, cost {cost:+.1%}")


if __name__ == "__main__":
    main()

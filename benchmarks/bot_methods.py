"""Ways to search, each given the same number of simulated moves, against three casual bots in a single deal.

python benchmarks/bot_methods.py angel
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import typer
from bot_rivals import grow_tree, solve_samples
from bot_strength import level, play_deal, summary

from oddhand import View
from oddhand.bots.candidates import candidates
from oddhand.bots.racing import race
from oddhand.bots.rollouts import from_view
from oddhand.bots.warming import load
from oddhand.cli import common
from oddhand.core.rng import derive, key_of
from oddhand.games import find, settle
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack
from oddhand.kernels.search import USUAL_MOVE

TREE_NODES = 1 << 16
LONGEST_DEAL = 200
ENDGAME_MOVES = 11

Method = Callable[[View, int, int], int]


def rollouts(view: View, key: int, budget: int) -> int:
    return race(from_view(view, False, key), candidates(view.known), budget)[0].move


def skilled_rollouts(view: View, key: int, budget: int) -> int:
    return race(from_view(view, True, key), candidates(view.known), budget)[0].move


def network_alone(view: View, key: int, budget: int) -> int:
    return candidates(view.known)[0]


def ismcts(view: View, key: int, budget: int) -> int:
    room = np.zeros((TREE_NODES, 3)), np.zeros((LONGEST_DEAL, 2), np.int64), np.zeros(view.players)
    return compiled(grow_tree, view.spec.state)(pack(view.known, 2), budget, generators(key), *room)


def rollouts_then_exact(view: View, key: int, budget: int) -> int:
    pilot = from_view(view, False, key)
    pilot.take([USUAL_MOVE], 4)
    if pilot.moves_simulated > ENDGAME_MOVES * pilot.iterations:
        return rollouts(view, key, budget)
    depth, totals = 3 * ENDGAME_MOVES, np.zeros(64)
    room = np.zeros(depth, np.int64), np.zeros((depth, view.players))
    compiled(solve_samples, view.spec.state)(pack(view.known, depth), budget, generators(key), *room, totals)
    return max(candidates(view.known), key=lambda move: totals[move])


METHODS = (rollouts, ismcts, rollouts_then_exact, network_alone, skilled_rollouts)


@dataclass
class MethodBot:
    method: Method
    budget: int
    seed: int

    def choose(self, view: View) -> str:
        moves, key = candidates(view.known), derive(key_of(self.seed), view.move_count)
        move = moves[0] if len(moves) == 1 else self.method(view, key, self.budget)
        return view.spec.notation.write(view.known, move)


def main(game: common.GameName, deals: int = 250, budget: int = 60_000) -> None:
    setting = settle(game, 4, find(game).one_deal)
    load(game)
    for method in METHODS:

        def hero(seed: int, method: Method = method) -> MethodBot:
            return MethodBot(method, budget, seed)

        play_deal(setting, hero, level("casual"), deals)  # So that compiling is not timed.
        played = [play_deal(setting, hero, level("casual"), seed) for seed in range(deals)]
        print(f"{method.__name__}: {summary(played, setting.players)}", flush=True)


if __name__ == "__main__":
    typer.run(main)

"""The kernels of two methods that `bot_methods.py` tries against the bots' own."""

import math
from typing import Any

from oddhand.games.policies import fill_unseen

from oddhand.core import bits
from oddhand.core.rng import derive
from oddhand.core.state import OVER, State
from oddhand.games.angel.rules import Angel
from oddhand.games.basketball.rules import Basketball
from oddhand.games.network import distinct_moves
from oddhand.kernels.search import play_out, share_win

EXPLORATION = 0.4
# The columns of a tree, which is a hash table of paths. Its rare collisions are ignored.
VISITS, OFFERS, WINS = range(3)


def news(state: State) -> int:
    """What chance has just shown the seat on turn, so that the tree can branch on it."""
    raise NotImplementedError


def no_news(state: Angel) -> int:
    return 0


def rank_on_offer(state: Basketball) -> int:
    return (state.stock[state.top] if state.drawing else state.pile[state.pile_size - 1]) // 4


news.for_game = {Angel: no_news, Basketball: rank_on_offer}.get


def grow_tree(states: Any, budget: int, rngs: Any, tree: Any, path: Any, chances: Any) -> int:
    """Single-observer information-set MCTS to the end of a one-deal game. Returns the move visited most."""
    root, state, rng = states[0], states[1], rngs[0]
    while budget > 0:
        states[1] = states[0]
        fill_unseen(state, root.to_move, rng)
        node, depth, is_new = 0, 0, False
        while state.to_move >= 0 and not is_new:
            moves, best, best_score, best_child = distinct_moves(state), 0, -1.0, 0
            while moves:
                move = bits.lowest(moves)
                moves &= moves - 1
                child = derive(node, news(state) << 8 | move) % len(tree)
                tree[child, OFFERS] += 1
                visits = tree[child, VISITS]
                score = 10.0 + rng.fraction()
                if visits:
                    doubt = math.sqrt(math.log(tree[child, OFFERS]) / visits)
                    score = tree[child, WINS] / visits + EXPLORATION * doubt
                if score > best_score:
                    best, best_score, best_child = move, score, child
            node, is_new = best_child, tree[best_child, VISITS] == 0
            path[depth, 0], path[depth, 1] = node, state.to_move
            depth += 1
            state.apply(best)
        budget -= depth + play_out(state, 1, False, rng.position, rng, chances)
        for step in range(depth):
            tree[path[step, 0], VISITS] += 1
            tree[path[step, 0], WINS] += chances[path[step, 1]]
    best, most = 0, 0.0
    for move in range(62):
        visits = tree[derive(0, news(root) << 8 | move) % len(tree), VISITS]
        if bits.has(distinct_moves(root), move) and visits > most:
            best, most = move, visits
    return best


def solve_samples(states: Any, budget: int, rngs: Any, untried: Any, values: Any, totals: Any) -> None:
    """Add each move's exact worth to `totals`, for one guess after another with every card then face up."""
    seat = states[0].to_move
    while budget > 0:
        states[1] = states[0]
        fill_unseen(states[1], seat, rngs[0])
        depth, first_move = 1, 0
        untried[1] = distinct_moves(states[1])
        while untried[depth] or depth > 1:
            if untried[depth]:
                move = bits.lowest(untried[depth])
                untried[depth] &= untried[depth] - 1
                first_move = move if depth == 1 else first_move
                depth, budget = depth + 1, budget - 1
                states[depth] = states[depth - 1]
                state = states[depth]
                state.apply(move)
                if state.to_move == OVER:
                    untried[depth] = 0
                    share_win(state, values[depth])
                else:
                    untried[depth] = distinct_moves(state)
                    values[depth, state.to_move] = -1.0
            else:
                depth -= 1
                mover = states[depth].to_move
                if depth == 1:
                    totals[first_move] += values[2, seat]
                elif values[depth + 1, mover] > values[depth, mover]:
                    for other in range(values.shape[1]):
                        values[depth, other] = values[depth + 1, other]

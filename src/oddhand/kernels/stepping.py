"""One move in each of many games, with what the seat next on turn then observes."""

from typing import Any

from oddhand.core.derived_encoding import observe_compactly
from oddhand.core.encoding import earned, mark_legal, observe
from oddhand.core.game import dealer_by_lot
from oddhand.core.moves import Moves
from oddhand.core.rng import Rng, derive
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.kernels.playout import quick_move

ALL_LEGAL = -1
_NEXT_GAME = 2  # Streams 0 and 1 of a game's key draw its dealer and its bots' moves.


def next_key(key: int) -> int:
    """The key of the game that follows in a seeded environment."""
    return derive(key, _NEXT_GAME)


def step_games(tables: Any, actions: Any, outcome: Any, by_score: bool, restart: bool) -> int:
    """Fill the arrays of `outcome`. One of its first two, the usual and compact observations, is None.

    If an action is illegal, nothing is done and the first such game is returned. `tables` holds the states,
    the state that games start from, their keys, the rewards paid, their legal moves and a generator.
    """
    states, starts, keys, paid, legal, shufflers = tables
    usual, compact, masks, seats, rewards, done = outcome
    for game in range(0 if restart else len(states)):
        if not _moves_in(legal[game]).has(int(actions[game])):
            return game
    for game in range(len(states)):
        state = states[game]
        _clear(rewards[game])
        done[game] = False
        if not restart:
            state.apply(int(actions[game]))
            _shuffle(state, int(keys[game]), shufflers[0])
            done[game] = state.to_move == OVER
            for seat in range(state.players if by_score or done[game] else 0):
                total = earned(state, starts[0], seat, by_score)
                rewards[game, seat] = total - paid[game, seat]
                paid[game, seat] = total
        if done[game]:
            keys[game] = next_key(int(keys[game]))
        if restart or done[game]:
            states[game] = starts[0]
            _clear(paid[game])
            state.dealer = dealer_by_lot(int(keys[game]), state.players, shufflers[0])
            state.begin_deal()
            _shuffle(state, int(keys[game]), shufflers[0])
        seats[game] = state.to_move
        _observe(state, game, usual, compact)
        _clear(masks[game])
        moves = state.moves()
        mark_legal(moves, masks[game])
        # Checking the next actions against these saves fetching every state from memory twice.
        for word in range(len(moves)):
            legal[game, word] = moves[word]
    return ALL_LEGAL


def choose_actions(states: Any, level: int, rngs: Any, actions: Any) -> None:
    for game in range(len(states)):
        actions[game] = quick_move(states[game], level, rngs[game])


def _observe(state: CardGame, game: int, usual: Any, compact: Any) -> None:
    """Clearing a row just before it is written saves fetching it from memory twice."""
    if usual is not None:
        _clear(usual[game])
        observe(state, state.to_move, usual[game])
    if compact is not None:
        _clear(compact[game])
        observe_compactly(state, state.to_move, compact[game], 0)


def _moves_in(row: Any) -> Moves:
    return Moves(int(row[0]), int(row[1]), int(row[2]), int(row[3]), int(row[4]), int(row[5]))


def _clear(row: Any) -> None:
    for place in range(len(row)):
        row[place] = 0


def _shuffle(state: CardGame, key: int, shuffler: Rng) -> None:
    while state.to_move == SHUFFLE:
        state.shuffle_by_key(key, shuffler)
        state.shuffled()

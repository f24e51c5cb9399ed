"""The evidence for the strategy guides of Angel and Basketball.

    python benchmarks/bot_habits.py angel

Four copies of the skilled player play single deals. One of them, in each seat in turn, is held to a habit and
otherwise plays as well as it can. Without the habit it wins exactly 25%.
"""

from typing import Any

import numpy as np
import typer
from bot_strength import interval

from oddhand.cli import common
from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.rng import derive
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.games import find, settle
from oddhand.games.angel.rules import Angel
from oddhand.games.angel.scoring import ANGEL, value_of
from oddhand.games.angel.skill import bonus_with, cards_beating
from oddhand.games.basketball.rules import DRAW, FLIP, SWAP, TOP_ROW, Basketball
from oddhand.games.basketball.scoring import SLOTS, count_of
from oddhand.games.basketball.skill import outlook
from oddhand.games.network import best_of, distinct_moves
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack
from oddhand.kernels.search import share_win

HABITS = {
    "angel": (
        "leads its highest pip card",
        "leads its lowest card",
        "plays the Angel at once",
        "plays the Angel only as the fourth card",
        "as fourth, takes every trick that it can",
        "as fourth, takes only tricks with a bonus",
        "as fourth, throws its lowest card when it cannot take the trick",
        "as second or third, always tries to take the trick",
        "as second or third, never tries to take the trick",
        "as second or third, pairs the table whenever it can",
        "as second or third, never pairs the table",
    ),
    "basketball": (
        "never takes the discard",
        "takes any discard that adds 10 or more",
        "takes the discard only if it adds 15 or more",
        "flips the cards that it knows first",
        "flips unseen cards first",
        "replaces the cards that it knows first",
        "replaces unseen cards first",
        "never flips while it can swap in 5 points or more",
        "discards a match for the next player whenever it knows of one",
        "forgets the order of the discard pile",
    ),
}
FORGETS = len(HABITS["basketball"]) - 1


def liking(state: CardGame, habit: int, move: int) -> int:
    """A seat with the habit chooses among the moves that it likes most."""
    raise NotImplementedError


def angel_liking(state: Angel, habit: int, card: int) -> int:
    value, takes, place = value_of(card), int(state.takes_lead(card)), state.trick.size
    if state.is_in(state.discarding):
        return 0
    if habit <= 1:
        return 0 if place else -value if habit == 1 else value * (card != ANGEL)
    if habit <= 3:
        return 0 if card != ANGEL else 1 if habit == 2 else -(place < 3)
    if habit <= 6:
        if place < 3:
            return 0
        if habit == 6:
            return (
                0
                if state.hands[state.to_move].cards & cards_beating(state, state.trick.card(state.best_play))
                else -value
            )
        return takes if habit == 4 else -takes * (bonus_with(state, card) == 0)
    pairs = (place > 0 and value == value_of(state.trick.card(0))) or (
        place > 1 and value == value_of(state.trick.card(1))
    )
    liked = takes if habit <= 8 else int(pairs)
    return (liked if habit % 2 else -liked) * (0 < place < 3)


def basketball_liking(state: Basketball, habit: int, move: int) -> int:
    own, followers, _, _, _, _ = outlook(state)
    offered = state.stock.top() if state.is_drawing() else state.pile.top()
    gain, slot = state.gain(own, rank_of(offered)), move if move < DRAW else (move - SWAP) % SLOTS
    if habit <= 2:
        is_low = habit == 0 or gain < (10 if habit == 1 else 15)
        return 0 if move != DRAW else int(is_low) if habit != 1 else -int(not is_low)
    is_known = bits.has(TOP_ROW, slot)
    if habit <= 6:
        down = state.slots[state.to_move].face_down
        has_both = down & TOP_ROW != 0 and down & ~TOP_ROW != 0
        applies = move != DRAW and (move >= FLIP) == (habit <= 4)
        return -int(applies and has_both and is_known == (habit % 2 == 0))
    if habit == 7:
        return -int(move >= FLIP and gain >= 5)
    if habit == FORGETS or move == DRAW or not (is_known or move >= FLIP):
        return 0
    rank = rank_of(offered if move >= FLIP else state.slots[state.to_move].cells[slot])
    return int(count_of(followers, rank) > 0 and not bits.has(state.unpaired, rank))


def set_memory(state: CardGame, habit: int, is_lost: bool) -> None:
    raise NotImplementedError


def angel_memory(state: Angel, habit: int, is_lost: bool) -> None:
    pass


def basketball_memory(state: Basketball, habit: int, is_lost: bool) -> None:
    """A seat that believes in a reshuffle makes no use of the order."""
    state["recycle"] = is_lost and habit == FORGETS


liking.for_game = {find("angel").state: angel_liking, find("basketball").state: basketball_liking}.get
set_memory.for_game = {find("angel").state: angel_memory, find("basketball").state: basketball_memory}.get


def liked_moves(state: CardGame, habit: int) -> int:
    moves, liked, most = distinct_moves(state), 0, -1000
    while moves:
        move = bits.lowest(moves)
        moves &= moves - 1
        rating = liking(state, habit, move)
        if rating >= most:
            liked, most = 1 << move | (liked if rating == most else 0), rating
    return liked


def play_deals(states: Any, habit: int, weights: Any, rngs: Any, wins: Any) -> None:
    """Fill `wins[deal, the seat with the habit, seat]`."""
    state = states[1]
    for deal in range(len(wins)):
        for hero in range(states[0].players):
            states[1] = states[0]
            state.begin_deal()
            while state.to_move != OVER:
                if state.to_move == SHUFFLE:
                    state.shuffle_by_key(derive(1, deal), rngs[0])
                    state.shuffled()
                else:
                    is_hero = state.to_move == hero
                    set_memory(state, habit, is_hero)
                    move = best_of(
                        state, weights, liked_moves(state, habit) if is_hero else distinct_moves(state)
                    )
                    set_memory(state, habit, False)
                    state.apply(move)
            share_win(state, wins[deal, hero])


def main(game: common.GameName, deals: int = 10_000) -> None:
    spec = find(game)
    setting = settle(game, 4, spec.one_deal)
    states, wins = pack(spec.set_up(setting.options, 4), 2), np.zeros((deals, 4, 4))
    for habit, words in enumerate(HABITS[spec.name]):
        compiled(play_deals, spec.state)(states, habit, spec.part("strategy").WEIGHTS, generators(0), wins)
        print(f"{interval(wins.diagonal(axis1=1, axis2=2).mean(axis=1))}  {words}", flush=True)


if __name__ == "__main__":
    typer.run(main)

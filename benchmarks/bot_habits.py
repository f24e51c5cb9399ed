"""The evidence for the strategy guides of Angel and Basketball.

    python benchmarks/bot_habits.py angel

Four copies of the network play single deals. One of them, in each seat in turn, is held to a habit and
otherwise plays as well as it can. Without the habit it wins exactly 25%.
"""

from typing import Any

import numpy as np
import typer
from bot_strength import interval

from oddhand.bots.inputs import MOVE
from oddhand.bots.network import Model, draw, policy_at, sharpen
from oddhand.bots.weights import network_of
from oddhand.cli import common
from oddhand.core import bits
from oddhand.core.cards import rank_of
from oddhand.core.rng import Rng, derive
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.games import find, settle
from oddhand.games.angel import Angel
from oddhand.games.angel.scoring import ANGEL, NOTHING, best_combination, value_of
from oddhand.games.basketball import Basketball
from oddhand.games.basketball.rules import DRAW, FLIP, SWAP, TOP_ROW
from oddhand.games.basketball.scoring import SLOTS, count_of
from oddhand.jit import compiled, generators, pack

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
    ),
}


def liking(state: CardGame, habit: int, move: int) -> int:
    """A seat with the habit chooses among the moves that it likes most."""
    raise NotImplementedError


def angel_liking(state: Angel, habit: int, card: int) -> int:
    trick = state.trick
    value, takes, place = value_of(card), int(state.takes_lead(card)), trick.size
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
            can_take = any(state.takes_lead(held) for held in state.hands[state.to_move])
            return 0 if can_take else -value
        has_bonus = best_combination(state, trick.card(0), trick.card(1), trick.card(2), card) != NOTHING
        return takes if habit == 4 else -takes * (not has_bonus)
    liked = takes if habit <= 8 else int(any(value_of(played) == value for played in trick))
    return (liked if habit % 2 else -liked) * (0 < place < 3)


def basketball_liking(state: Basketball, habit: int, move: int) -> int:
    slots, follower = state.slots[state.to_move], state.seat_after(state.to_move)
    offered = state.stock.top() if state.is_drawing() else state.pile.top()
    gain = state.gain(state.rank_counts(state.to_move, slots.seen_by(state.to_move)), rank_of(offered))
    slot = move if move < DRAW else (move - SWAP) % SLOTS
    if habit <= 2:
        is_low = habit == 0 or gain < (10 if habit == 1 else 15)
        return 0 if move != DRAW else int(is_low) if habit != 1 else -int(not is_low)
    is_known = bits.has(TOP_ROW, slot)
    if habit <= 6:
        has_both = slots.face_down & TOP_ROW != 0 and slots.face_down & ~TOP_ROW != 0
        applies = move != DRAW and (move >= FLIP) == (habit <= 4)
        return -int(applies and has_both and is_known == (habit % 2 == 0))
    if habit == 7:
        return -int(move >= FLIP and gain >= 5)
    if move == DRAW or not (is_known or move >= FLIP):
        return 0
    rank = rank_of(offered if move >= FLIP else slots.cells[slot])
    theirs = state.rank_counts(follower, state.slots[follower].face_up())
    return int(count_of(theirs, rank) > 0 and not bits.has(state.unpaired, rank))


liking.for_game = {Angel: angel_liking, Basketball: basketball_liking}.get


def move_with_habit(state: CardGame, habit: int, model: Model, rng: Rng) -> int:
    """A habit below 0 is none."""
    count, odds, options = policy_at(state, model), model.probabilities, model.encoder.options
    if habit >= 0:
        most = max(liking(state, habit, int(options[index, MOVE])) for index in range(count))
        for index in range(count):
            odds[index] = (odds[index] + 1e-12) * (liking(state, habit, int(options[index, MOVE])) == most)
    sharpen(odds, count, model.needs_mixing)
    return int(options[draw(odds, count, rng), MOVE])


def play_deals(states: Any, habit: int, model: Model, rngs: Any, wins: Any) -> None:
    """Fill `wins[deal, the seat with the habit]`."""
    state = states[1]
    for deal in range(len(wins)):
        for hero in range(states[0].players):
            states[1] = states[0]
            rngs[1].position = derive(2, deal)
            state.begin_deal()
            while state.to_move != OVER:
                if state.to_move == SHUFFLE:
                    state.shuffle_by_key(derive(1, deal), rngs[0])
                    state.shuffled()
                else:
                    state.apply(
                        move_with_habit(state, habit if state.to_move == hero else -1, model, rngs[1])
                    )
            wins[deal, hero] = bits.has(state.leaders(), hero) / bits.count(state.leaders())


def main(game: common.GameName, deals: int = 10_000) -> None:
    spec = find(game)
    setting = settle(game, 4, spec.one_deal)
    states, model, wins = pack(setting.start(), 2), network_of(spec).model(setting), np.zeros((deals, 4))
    for habit, words in enumerate(HABITS[spec.name]):
        compiled(play_deals, spec.state)(states, habit, model, generators(0, 0), wins)
        print(f"{interval(wins.mean(axis=1))}  {words}", flush=True)


if __name__ == "__main__":
    typer.run(main)

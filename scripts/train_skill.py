"""Learn Basketball's skilled player by self-play, and save its weights in the package.

    python scripts/train_skill.py

Policy gradient: each deal is played several times with moves drawn in proportion to exp(merit), and each
seat's moves are made likelier in the plays where it did better than in the others.
"""

import math
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy import sparse

from oddhand.core import bits
from oddhand.core.places import MOST_SEATS
from oddhand.core.rng import Rng, derive, key_of
from oddhand.core.state import OVER, SHUFFLE, CardGame
from oddhand.games import find, settle
from oddhand.games.basketball.mind.skill import (
    FACT_LIMIT,
    FACTS,
    TRAINING_TABLES,
    UNITS,
    WEIGHTS_FILE,
    distinct_moves,
    facts,
    merit,
    outlook,
    packed,
)
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import generators, pack

PLAYS_OF_A_DEAL = 4
DEALS_IN_A_STEP = 120
LEARNING_RATE = 0.01
# Whole-number weights to one unit of merit.
SCALE = 256
# A near miss is rewarded as part of a win, which steadies the gradient. This is how near, in points.
NEAR = 20.0
# Rewards a little doubt, so that no move stops being tried early on.
DOUBT = 0.01
SLIGHT = 0.03
MOST_RATED = 10_000  # In the plays of one deal.


def sample_move(state: CardGame, weights: Any, rng: Rng, notes: Any, odds: Any, row: int) -> tuple[int, int]:
    """A random move, and the next free row. Each move rated fills one of `notes` (facts, seat) and `odds`."""
    moves = rest = distinct_moves(state)
    if bits.count(moves) == 1:
        return bits.lowest(moves), row
    shared, first, total = outlook(state), row, 0.0
    while rest:
        about = facts(state, shared, bits.lowest(rest))
        rest &= rest - 1
        for fact in range(len(about)):
            notes[row, fact] = about[fact]
        notes[row, -1] = state.to_move
        odds[row, 0] = merit(weights, about) / SCALE
        odds[row, 1] = math.exp(odds[row, 0])
        total += odds[row, 1]
        row += 1
    chosen, left, mean_merit = first, rng.fraction(), 0.0
    for other in range(first, row):
        odds[other, 1] /= total
        mean_merit += odds[other, 0] * odds[other, 1]
        if left >= 0:
            chosen = other
        left -= odds[other, 1]
    # What is left: the slopes, against each merit, of the entropy and of the chosen move's log probability.
    for other in range(first, row):
        odds[other, 0] = odds[other, 1] * (mean_merit - odds[other, 0])
        odds[other, 1] = (other == chosen) - odds[other, 1]
    return bits.nth(moves, chosen - first), row


def play_deals(states: Any, deals: int, key: int, doubt: float, weights: Any, kept: int, room: Any) -> int:
    """Play at the table of `states[0]`, adding to the lessons: a move's facts, and a push on its merit."""
    lessons, pushes, rngs, notes, odds, rewards, ends = room
    state, rng, shuffler = states[1], rngs[0], rngs[1]
    for deal in range(deals):
        row = 0
        for play in range(PLAYS_OF_A_DEAL):
            states[1] = states[0]
            state.begin_deal()
            while state.to_move != OVER:
                if state.to_move == SHUFFLE:
                    state.shuffle_by_key(derive(key, deal), shuffler)
                    state.shuffled()
                else:
                    move, row = sample_move(state, weights, rng, notes, odds, row)
                    state.apply(move)
            ends[play], total = row, 0.0
            for seat in range(state.players):
                total += math.exp(state.scores[seat] / NEAR)
            for seat in range(state.players):
                rewards[play, seat] = math.exp(state.scores[seat] / NEAR) / total
        for play in range(PLAYS_OF_A_DEAL):
            for row in range(ends[play - 1] if play else 0, ends[play]):
                seat, advantage = notes[row, -1], 0.0
                for other in range(PLAYS_OF_A_DEAL):
                    advantage += (rewards[play, seat] - rewards[other, seat]) / (PLAYS_OF_A_DEAL - 1)
                push = advantage * odds[row, 1] + doubt * odds[row, 0]
                # Most pushes are slight. A random few of them stand for the rest.
                if abs(push) > SLIGHT * rng.fraction():
                    for fact in range(lessons.shape[1]):
                        lessons[kept, fact] = fact * FACT_LIMIT + notes[row, fact]
                    pushes[kept] = math.copysign(max(abs(push), SLIGHT), push)
                    kept += 1
    return kept


def slope_of(exact: Any, lessons: Any, pushes: Any) -> Any:
    starts = np.arange(0, lessons.size + 1, lessons.shape[1], np.int32)
    rows = sparse.csr_array(
        (np.ones(lessons.size, np.float32), lessons.ravel(), starts), (len(pushes), len(exact))
    )
    signs = np.repeat(np.float32([1, -1]), UNITS // 2)
    return rows.T @ ((rows @ exact > 0) * pushes[:, None]) * signs


def main(
    steps: Annotated[int, typer.Option(min=1)] = 8000,
    seed: int = 0,
    out: Annotated[Path | None, typer.Option(help="Save here instead.")] = None,
) -> None:
    spec = find("basketball")
    settings = [settle(spec, players, {**rules, **spec.one_deal}) for players, rules in TRAINING_TABLES]
    tables = [pack(spec.set_up(setting.options, setting.players), copies=2) for setting in settings]
    lessons = np.zeros((DEALS_IN_A_STEP * MOST_RATED, FACTS), np.int32)
    pushes = np.zeros(len(lessons), np.float32)
    room = (
        lessons,
        pushes,
        generators(key_of(seed), 0),
        np.zeros((MOST_RATED, FACTS + 1), np.uint8),
        np.zeros((MOST_RATED, 2)),
        np.zeros((PLAYS_OF_A_DEAL, MOST_SEATS)),
        np.zeros(PLAYS_OF_A_DEAL, np.int64),
    )
    exact = np.random.default_rng(seed).normal(0, 0.05, (FACTS * FACT_LIMIT, UNITS)).astype(np.float32)
    momentum, energy = np.zeros_like(exact), np.zeros_like(exact)
    for step in range(steps):
        weights, kept, left = packed(np.rint(exact * SCALE)), 0, 1 - step / steps
        for index, table in enumerate(tables):
            key = derive(key_of(seed), step * len(tables) + index)
            deals = DEALS_IN_A_STEP // len(tables)
            kept = compiled(play_deals, spec.state)(table, deals, key, DOUBT * left, weights, kept, room)
        slope = slope_of(exact, lessons[:kept], pushes[:kept])
        # Adam. The constant keeps a fact that is seldom met from being moved as far as a common one.
        momentum += 0.1 * (slope - momentum) + 1e-20
        energy += max(0.005, 1 / (step + 1)) * (slope * slope - energy)
        exact += LEARNING_RATE * left * momentum / (np.sqrt(energy) + 0.05)
    weights = np.rint(exact * SCALE * (energy > 0)).astype(np.int16)
    np.savez_compressed(out or WEIGHTS_FILE, weights=weights)


if __name__ == "__main__":
    typer.run(main)

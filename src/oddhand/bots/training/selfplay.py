"""Games played by the network in compiled code, written down as steps to learn from.

Beside the move that it makes, the learner often tries a second one on a copy of the game, with the same cards
to come. The difference between the two is far less noisy than the outcome of either.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from oddhand.bots.inputs import KIND, MOVE, Floats, Ints, list_options
from oddhand.bots.network import (
    CHANCE,
    POINTS,
    Model,
    Scale,
    draw,
    judge,
    look,
    network_move,
    policy_at,
    rate_options,
    sharpen,
)
from oddhand.core import bits
from oddhand.core.errors import GameError
from oddhand.core.rng import Rng, derive
from oddhand.core.state import MOST_MOVES, OVER, SHUFFLE, CardGame
from oddhand.jit.vectors import copy
from oddhand.kernels.playout import QUICK_LEVELS, quick_move

# Besides the quick levels, rivals may be a network that stays as it is, or the learner itself.
FROZEN, SELF = len(QUICK_LEVELS), len(QUICK_LEVELS) + 1
# Where a step stands, if no seat has a choice to make.
PAUSE, END = -1, -2
# The states that `play` works with.
STATES = 3
_START, _GAME, _COPY = range(STATES)


class Steps(NamedTuple):
    """A row for each choice, each pause between deals and each end of a game."""

    seats: Ints  # Who chooses, or PAUSE or END.
    inputs: Floats  # By seat, as are the next three.
    points: Floats  # Those made so far, in units.
    values: Floats  # The critic's CHANCE, and the POINTS at the deal's end.
    other_values: Floats  # The same, after the second move.
    kinds: Any  # Of the move made and of the second one. -1 if none was tried.
    rows: Floats
    odds: Floats  # Of each of the two, over the odds that they would be the two.
    outsiders: int  # The set of seats that are not the learner's.
    scale: Scale
    horizon: int  # How many more choices are made after each of the two moves before the critic is asked.


def blank_steps(model: Model, count: int, outsiders: int, scale: Scale, horizon: int) -> Steps:
    players = len(model.hidden)
    return Steps(
        np.zeros(count, np.int64),
        np.empty((count, players, model.shape.size(players)), np.float32),
        np.zeros((count, players), np.float32),
        np.zeros((count, players, 2), np.float32),
        np.zeros((count, players, 2), np.float32),
        np.full((count, 2), -1, np.int32),
        np.zeros((count, 2, model.shape.option), np.float32),
        np.zeros((count, 2), np.float32),
        outsiders,
        scale,
        horizon,
    )


def play(states: Any, models: Any, rivals: int, steps: Steps, key: int, rngs: Any) -> None:
    """Fill `steps` with games from the first state. `models` are the learner and a frozen rival."""
    state, seat, move = states[_GAME], END, -1
    for step in range(len(steps.seats)):
        if seat == END:
            states[_GAME] = states[_START]
            state.dealer = rngs[0].below(state.players)
            state.begin_deal()
        seat = make_move(state, move, models[0], derive(key, step), rngs[0])
        move = write_step(states, models, rivals, steps, step, seat, key, rngs)


def make_move(state: CardGame, move: int, model: Model, key: int, rng: Rng) -> int:
    """Make the move, if any, and what follows with no choice. Returns who chooses next, or PAUSE or END."""
    deals_done = state.deals_done
    for _ in range(MOST_MOVES):
        if move >= 0:
            state.apply(move)
        if state.to_move == OVER:
            return END
        if state.deals_done > deals_done:
            return PAUSE
        if state.to_move == SHUFFLE:
            state.shuffle_by_key(key, rng)
            state.shuffled()
            move = -1
        elif list_options(state, model.encoder) == 1:
            move = int(model.encoder.options[0, MOVE])
        else:
            return state.to_move
    raise GameError("There is nothing to learn: a million moves were made without a choice.")


def write_step(
    states: Any, models: Any, rivals: int, steps: Steps, step: int, seat: int, key: int, rngs: Any
) -> int:
    """Write down the game as it stands, and return the move to make, if any."""
    state, model, rng = states[_GAME], models[0], rngs[0]
    steps.seats[step] = seat
    _write_values(state, seat, model, steps, step, steps.values[step], True)
    rng.position = derive(key, step)
    if seat < 0 or bits.has(steps.outsiders, seat):
        return _move_of(state, seat, models, rivals, rng)
    encoder, odds = model.encoder, model.probabilities
    count = list_options(state, encoder)
    rate_options(model, seat, count)
    chosen = draw(odds, count, rng)
    _flatten(odds, count)
    other = draw(odds, count, rng)
    move = int(encoder.options[chosen, MOVE])
    if other != chosen:
        first, second = float(odds[chosen]), float(odds[other])
        for place in range(2):
            option = other if place else chosen
            steps.odds[step, place] = float(odds[option]) ** 4 / (first * second * (first**3 + second**3))
            steps.kinds[step, place] = encoder.options[option, KIND]
            copy(steps.rows[step, place], encoder.rows[option])
        states[_COPY] = states[_GAME]
        _try_move(states[_COPY], int(encoder.options[other, MOVE]), models, rivals, steps, step, key, rng)
    return move


def _flatten(odds: Floats, count: int) -> None:
    """So that a rare move can still show its worth."""
    total = 0.0
    for index in range(count):
        odds[index] = math.sqrt(math.sqrt(odds[index]))
        total += odds[index]
    for index in range(count):
        odds[index] /= total


def _try_move(
    state: CardGame, move: int, models: Any, rivals: int, steps: Steps, step: int, key: int, rng: Rng
) -> None:
    """Each later step draws the same lots as it will in the game itself."""
    for later in range(step + 1, step + steps.horizon + 2):
        seat = make_move(state, move, models[0], derive(key, later), rng)
        if seat < 0 or later > step + steps.horizon:
            _write_values(state, seat, models[0], steps, step, steps.other_values[step], False)
            return
        rng.position = derive(key, later)
        move = _move_of(state, seat, models, rivals if bits.has(steps.outsiders, seat) else SELF, rng)


def _move_of(state: CardGame, seat: int, models: Any, player: int, rng: Rng) -> int:
    if seat < 0:
        return -1
    if player < FROZEN:
        return quick_move(state, player, rng)
    model = models[int(player == FROZEN)]
    count = policy_at(state, model)
    if player == FROZEN:
        sharpen(model.probabilities, count, model.needs_mixing)
    return int(model.encoder.options[draw(model.probabilities, count, rng), MOVE])


def _write_values(
    state: CardGame, mover: int, model: Model, steps: Steps, step: int, values: Floats, is_kept: bool
) -> None:
    """Fill `values`. The mover is looked at last, so that its options can be rated next."""
    seat = max(mover, 0)
    for _ in range(state.players if mover != END else 0):
        seat = state.seat_after(seat)
        look(state, seat, model)
        if is_kept:
            copy(steps.inputs[step, seat], model.encoder.inputs)
    judge(state, model, steps.scale, steps.outsiders, values)
    if is_kept:
        copy(steps.points[step], model.points)


def write_step_after(
    states: Any, models: Any, steps: Steps, step: int, seat: int, move: int, key: int, rngs: Any
) -> int:
    """`write_step` for a game that is played in Python. The move, if any, is made first."""
    if move >= 0:
        states[_GAME].apply(move)
    return write_step(states, models, SELF, steps, step, seat, key, rngs)


def write_returns(steps: Steps, decay: float, returns: Floats) -> None:
    """TD(lambda) returns. Points count only to the end of their deal."""
    last = len(steps.seats) - 1
    for seat in range(returns.shape[1]):
        for head in range(2):
            ahead = 0.0
            for step in range(last, -1, -1):
                value = steps.values[step, seat, head]
                is_final = step == last or steps.seats[step] <= (PAUSE if head == POINTS else END)
                returns[step, seat, head] = value if is_final else ahead
                ahead = decay * returns[step, seat, head] + (1 - decay) * value


def play_matches(
    states: Any, models: Any, rivals: int, key: int, rngs: Any, results: Any, most_moves: int
) -> int:
    """The first model takes each seat in turn on the same deals, until `most_moves` or `results` run out.

    Each row of `results` gets its mean share of the win and its mean gain. Returns how many rows are filled.
    """
    state, rng = states[1], rngs[0]
    for row in range(len(results)):
        for hero in range(states[0].players):
            states[1] = states[0]
            game_key = rng.position = derive(key, row)
            state.begin_deal()
            while state.to_move != OVER:
                most_moves -= 1
                if state.to_move == SHUFFLE:
                    state.shuffle_by_key(game_key, rngs[1])
                    state.shuffled()
                elif state.to_move == hero or rivals == FROZEN:
                    state.apply(network_move(state, models[int(state.to_move != hero)], rng))
                else:
                    state.apply(quick_move(state, rivals, rng))
            winners = state.leaders()
            results[row, CHANCE] += bits.has(winners, hero) / bits.count(winners) / state.players
            results[row, POINTS] += (state.scores[hero] - states[0].scores[hero]) / state.players
        if most_moves <= 0 and row > 0:
            return row + 1
    return len(results)

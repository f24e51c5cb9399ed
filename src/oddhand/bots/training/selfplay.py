"""Games played by the network in compiled code, written down as steps to learn from."""

import math
from typing import Any, NamedTuple

import numpy as np

from oddhand.bots.inputs import KIND, MOST_OPTIONS, MOVE, Floats, Ints, list_options
from oddhand.bots.network import CHANCE, POINTS, Model, draw, look, network_move, rate_options, rate_seats
from oddhand.core import bits
from oddhand.core.encoding import running_points
from oddhand.core.errors import GameError
from oddhand.core.rng import Rng, derive
from oddhand.core.state import MOST_MOVES, OVER, SHUFFLE, CardGame
from oddhand.jit.vectors import copy
from oddhand.kernels.playout import QUICK_LEVELS, quick_move

# Besides the quick levels, rivals may be a network that stays as it is, or the learner itself.
FROZEN, SELF = len(QUICK_LEVELS), len(QUICK_LEVELS) + 1
# What happened between one step and the next.
PLAY_WENT_ON, DEAL_ENDED, GAME_ENDED = range(3)


class Steps(NamedTuple):
    """A row for each choice that the learner made, and for each pause between deals."""

    inputs: Floats  # By seat, as are the next three.
    values: Floats
    outcomes: Floats  # The share of the win and the points that came before the next step.
    outsiders: Any
    seats: Ints
    endings: Ints
    chosen: Ints
    log_probabilities: Floats
    first_options: Ints  # A step's options are from its own entry to the next one's, in the last two.
    kinds: Any
    rows: Floats
    running_share: float  # How much of `running_points` counts as points.


def blank_steps(model: Model, count: int, running_share: float) -> Steps:
    """There is one step more, whose values stand for the rest of the last game."""
    players, count = len(model.hidden), count + 1
    # Few games have as many options in an average step. With more, the steps end early.
    options = count * 24 + MOST_OPTIONS
    return Steps(
        np.empty((count, players, model.shape.size(players)), np.float32),
        np.empty((count, players, 2), np.float32),
        np.zeros((count, players, 2), np.float32),
        np.zeros((count, players), np.bool_),
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
        np.zeros(count, np.float32),
        np.zeros(count + 1, np.int64),
        np.empty(options, np.int32),
        np.empty((options, model.shape.option), np.float32),
        running_share,
    )


def is_full(steps: Steps, step: int) -> bool:
    return step == len(steps.seats) or steps.first_options[step] + MOST_OPTIONS > len(steps.kinds)


def play(states: Any, models: Any, rivals: int, steps: Steps, key: int, rngs: Any) -> int:
    """Fill `steps` with games that start from `states[0]`, and return how many were written.

    `models` are the learner and a frozen rival. Unless `rivals` is SELF, the learner has one seat.
    """
    state, rng, model = states[1], rngs[0], models[0]
    step = games = idle = 0
    while True:
        games += 1
        game_key = rng.position = derive(key, games)
        states[1] = states[0]
        state.dealer = rng.below(state.players)
        outsiders = 0 if rivals == SELF else (1 << state.players) - 2
        state.begin_deal()
        first_step, deals_done = step, 0
        while state.to_move != OVER:
            if is_full(steps, step):
                return step
            idle += 1
            if idle > MOST_MOVES:
                raise GameError("There is nothing to learn: a million moves were made without a choice.")
            move, is_pause = -1, state.deals_done > deals_done
            if state.to_move == SHUFFLE and not is_pause:
                state.shuffle_by_key(game_key, rngs[1])
                state.shuffled()
            elif not is_pause and bits.has(outsiders, state.to_move):
                move = (
                    network_move(state, models[1], rng)
                    if rivals == FROZEN
                    else quick_move(state, rivals, rng)
                )
            else:
                count = 0 if is_pause else list_options(state, model.encoder)
                move = model.encoder.options[0, MOVE]
                if count != 1:
                    if step > first_step:
                        close_step(state, steps, step - 1, DEAL_ENDED if is_pause else PLAY_WENT_ON)
                    move = write_step(state, model, count, outsiders, steps, step, rng)
                    step, deals_done, idle = step + 1, state.deals_done, 0
            if move >= 0:
                state.apply(int(move))
        if step > first_step:
            close_step(state, steps, step - 1, GAME_ENDED)


def write_step(
    state: CardGame, model: Model, count: int, outsiders: int, steps: Steps, step: int, rng: Rng
) -> int:
    """Choose among the `count` options listed, if any, and return the move."""
    mover, encoder, first = max(state.to_move, 0), model.encoder, steps.first_options[step]
    seat, move = mover, -1
    for _ in range(state.players):
        seat = state.seat_after(seat)
        look(state, seat, model)
        copy(steps.inputs[step, seat], encoder.inputs)
        steps.outsiders[step, seat] = bits.has(outsiders, seat)
        steps.outcomes[step, seat, POINTS] = -state.scores[seat] - steps.running_share * running_points(
            state, seat
        )
    if count:
        rate_options(model, mover, count)
        chosen = draw(model.probabilities, count, rng)
        steps.chosen[step], steps.log_probabilities[step] = (
            chosen,
            math.log(model.probabilities[chosen] + 1e-12),
        )
        move = encoder.options[chosen, MOVE]
    for index in range(count):
        steps.kinds[first + index] = encoder.options[index, KIND]
        copy(steps.rows[first + index], encoder.rows[index])
    steps.seats[step], steps.first_options[step + 1] = mover, first + count
    rate_seats(model, outsiders)
    for seat in range(state.players):
        copy(steps.values[step, seat], model.values[2 * seat :])
    return move


def close_step(state: CardGame, steps: Steps, step: int, ending: int) -> None:
    winners = state.leaders() if ending == GAME_ENDED else 0
    steps.endings[step] = ending
    for seat in range(state.players):
        steps.outcomes[step, seat, POINTS] += state.scores[seat] + steps.running_share * running_points(
            state, seat
        )
        steps.outcomes[step, seat, CHANCE] = bits.has(winners, seat) / max(1, bits.count(winners))


def write_returns(steps: Steps, count: int, decay: float, returns: Floats) -> None:
    """TD(lambda) returns for all steps but the last. Points count only to the end of their deal."""
    for seat in range(returns.shape[1]):
        for head in range(2):
            ahead = steps.values[count - 1, seat, head]
            for step in range(count - 2, -1, -1):
                if steps.endings[step] >= (DEAL_ENDED if head == POINTS else GAME_ENDED):
                    ahead = 0
                returns[step, seat, head] = ahead = steps.outcomes[step, seat, head] + ahead
                ahead = decay * ahead + (1 - decay) * steps.values[step, seat, head]


def take_step(states: Any, model: Model, steps: Steps, step: int, ending: int, rngs: Any) -> int:
    """Seat 0's move in a game that is played in Python. Unless negative, `ending` closes the step before."""
    state = states[0]
    if ending >= 0:
        close_step(state, steps, step - 1, ending)
    return write_step(
        state, model, list_options(state, model.encoder), (1 << state.players) - 2, steps, step, rngs[0]
    )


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

"""The one network: a policy over the options of the seat on turn, and a critic that sees every seat.

This form takes one position, plain or compiled. `training/gradients.py` has it for batches in JAX.
"""

import itertools
import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from oddhand.bots.inputs import KIND, MOVE, Encoder, Floats, Shape, encode_options, encode_seat, list_options
from oddhand.core import bits
from oddhand.core.encoding import running_points
from oddhand.core.rng import Rng
from oddhand.core.state import OVER, CardGame
from oddhand.jit.vectors import affine, clear, copy, raise_to

TOKEN, WIDE, HIDDEN = 32, 128, 64
# Sums over tokens are scaled down to about the size of one.
POOLING = 0.25
_ZERO_ROW, _POOLING_ROW, _ONE_ROW = np.array([[0], [POOLING], [1]], np.float32)
_NO_FLOOR = -1e30
# Training leaves every move some odds. In play, those below this share of the best move's are dropped.
_LEAST_ODDS = 0.03
# The critic gives each seat the points that it will still gain in this deal, and a logit of winning in two
# parts: one of its own, and the slope at which that rises with the points that the seat will then have.
HEADS = 3
CHANCE, POINTS, SLOPE = range(HEADS)


class Layers(NamedTuple):
    """Something for each layer. A layer is a matrix: its rows of biases, then a row for each input."""

    shared: Any  # What every rival's token is told about the table.
    rival: Any
    rank: Any
    suit: Any
    wide: Any
    hidden: Any
    context: Any  # What every option is told about the position.
    option: Any
    rating: Any
    logit: Any
    field: Any  # What the critic tells every seat about all seats.
    critic: Any
    values: Any


def _pooled_width(shape: Shape) -> int:
    """The table, the rivals' maximum and sum, and the sums of the ranks and suits if the game has them."""
    return shape.table + TOKEN * (2 + (shape.ranks > 0) + (shape.suits > 0))


@cache
def sizes_of(shape: Shape) -> Layers:
    """Each layer's biases, inputs and outputs."""
    return Layers(
        shared=(1, shape.table, TOKEN),
        rival=(0, shape.rival, TOKEN),
        rank=(shape.ranks, shape.rank, TOKEN),
        suit=(shape.suits, shape.suit, TOKEN),
        wide=(1, _pooled_width(shape), WIDE),
        hidden=(1, WIDE, HIDDEN),
        context=(1, HIDDEN, HIDDEN),
        option=(shape.kinds, shape.option, HIDDEN),
        rating=(1, HIDDEN, TOKEN),
        logit=(0, TOKEN, 1),
        field=(1, 2 * HIDDEN, HIDDEN),
        critic=(2, HIDDEN, HIDDEN),  # The second bias is for a seat that does not play this policy.
        values=(1, HIDDEN, HEADS),
    )


def weight_count(shape: Shape) -> int:
    return sum((biases + inputs) * outputs for biases, inputs, outputs in sizes_of(shape))


class Model(NamedTuple):
    """A network at one setting, with buffers of its own. One thread may use it at a time."""

    encoder: Encoder
    shape: Shape
    needs_mixing: bool
    weights: Floats  # Empty if the game has no network.
    starts: Layers  # Where each layer begins in `weights`.
    scratch: Floats
    pooled: Floats
    hidden: Floats  # By seat.
    points: Floats  # By seat.
    values: Floats  # A CHANCE, POINTS and SLOPE for each seat in turn.
    probabilities: Floats  # By option.


class Scale(NamedTuple):
    """How the critic counts points."""

    unit: float  # Negative if the lowest score wins.
    running_share: float  # How much of `running_points` counts.


def aligned(values: Any) -> Floats:
    """A copy that starts on a cache line, where vectors load quicker."""
    values = np.asarray(values, np.float32)
    spare = np.empty(values.size + 16, np.float32)
    copy = spare[-spare.ctypes.data % 64 // 4 :][: values.size].reshape(values.shape)
    copy[:] = values
    return copy


def model_of(encoder: Encoder, shape: Shape, needs_mixing: bool, weights: Floats, players: int) -> Model:
    """The encoder's tables are shared, and its buffers are not."""
    sizes = [(biases + inputs) * outputs for biases, inputs, outputs in sizes_of(shape)]
    starts = Layers(*itertools.accumulate(sizes[:-1], initial=0))
    own = {
        name: np.empty_like(getattr(encoder, name)) for name in ("observation", "inputs", "options", "rows")
    }
    buffers = (
        (3, WIDE),
        _pooled_width(shape),
        (players, HIDDEN),
        players,
        HEADS * players,
        len(encoder.options),
    )
    scratch = (np.zeros(size, np.float32) for size in buffers)
    return Model(encoder._replace(**own), shape, needs_mixing, weights, starts, *scratch)


def _layer(out: Floats, weights: Floats, start: int, inputs: Floats, floor: float) -> None:
    """A layer with one bias."""
    affine(out, weights[start:], weights[start + len(out) :], inputs, floor)


def look(state: CardGame, seat: int, model: Model) -> None:
    """Run the trunk on what the seat knows, into `model.hidden[seat]`."""
    encode_seat(state, seat, model.encoder)
    inputs, shape, weights, starts = model.encoder.inputs, model.shape, model.weights, model.starts
    shared, token, pooled = model.scratch[0, :TOKEN], model.scratch[1, :TOKEN], model.pooled
    pools = pooled[shape.table :]
    copy(pooled[: shape.table], inputs)
    clear(pools)
    _layer(shared, weights, starts.shared, inputs[: shape.table], _NO_FLOOR)
    at = shape.table
    for _ in range(state.players - 1):
        affine(token, shared, weights[starts.rival :], inputs[at : at + shape.rival], 0.0)
        at += shape.rival
        raise_to(pools, token)
        _pool(pools[TOKEN:], token)
    at = _pool_tokens(pools[2 * TOKEN :], token, weights[starts.rank :], inputs, at, shape.ranks, shape.rank)
    _pool_tokens(pools[3 * TOKEN :], token, weights[starts.suit :], inputs, at, shape.suits, shape.suit)
    _layer(model.scratch[0], weights, starts.wide, pooled, 0.0)
    _layer(model.hidden[seat], weights, starts.hidden, model.scratch[0], 0.0)


def _pool_tokens(
    pool: Floats, token: Floats, layer: Floats, inputs: Floats, at: int, count: int, width: int
) -> int:
    rows = layer[count * TOKEN :]
    for index in range(count):
        affine(token, layer[index * TOKEN :], rows, inputs[at : at + width], 0.0)
        _pool(pool, token)
        at += width
    return at


def _pool(pool: Floats, token: Floats) -> None:
    affine(pool[:TOKEN], pool, token, _POOLING_ROW, _NO_FLOOR)


def rate_options(model: Model, seat: int, count: int) -> None:
    """Fill `model.probabilities`, when the options are listed and this seat was the last looked at."""
    encoder, weights, starts, probabilities = model.encoder, model.weights, model.starts, model.probabilities
    context, option, rating = model.scratch[0, :HIDDEN], model.scratch[1, :HIDDEN], model.scratch[2, :TOKEN]
    encode_options(encoder, count)
    _layer(context, weights, starts.context, model.hidden[seat], _NO_FLOOR)
    rows, last = weights[starts.option + model.shape.kinds * HIDDEN :], weights[starts.logit :]
    for index in range(count):
        affine(
            option,
            context,
            weights[starts.option + encoder.options[index, KIND] * HIDDEN :],
            _ONE_ROW,
            _NO_FLOOR,
        )
        affine(option, option, rows, encoder.rows[index], 0.0)
        _layer(rating, weights, starts.rating, option, 0.0)
        affine(probabilities[index : index + 1], _ZERO_ROW, last, rating, _NO_FLOOR)
    _softmax(probabilities, count, 1)


def _softmax(values: Floats, count: int, stride: int) -> None:
    highest, total = values[0], 0.0
    for index in range(count):
        highest = max(highest, values[index * stride])
    for index in range(count):
        values[index * stride] = math.exp(values[index * stride] - highest)
        total += values[index * stride]
    for index in range(count):
        values[index * stride] /= total


def _rate_seats(model: Model, outsiders: int) -> None:
    """Fill `model.values`, once every seat was looked at.

    `model.points` are each seat's so far, and `outsiders` is the set of seats that play otherwise.
    """
    hidden, weights, starts, values = model.hidden, model.weights, model.starts, model.values
    pools, field, critic = model.scratch[0], model.scratch[1, :HIDDEN], model.scratch[2, :HIDDEN]
    means = pools[HIDDEN:]
    clear(pools)
    model.pooled[0] = 1 / len(hidden)
    for seat in range(len(hidden)):
        raise_to(pools, hidden[seat])
        affine(means, means, hidden[seat], model.pooled[:1], _NO_FLOOR)
    _layer(field, weights, starts.field, pools, _NO_FLOOR)
    points, mean = model.points, 0.0
    for seat in range(len(hidden)):
        affine(
            critic, field, weights[starts.critic + (outsiders >> seat & 1) * HIDDEN :], _ONE_ROW, _NO_FLOOR
        )
        affine(critic, critic, weights[starts.critic + 2 * HIDDEN :], hidden[seat], 0.0)
        _layer(values[HEADS * seat : HEADS * (seat + 1)], weights, starts.values, critic, _NO_FLOOR)
        mean += (points[seat] + values[HEADS * seat + POINTS]) / len(hidden)
    for seat in range(len(hidden)):
        lead = points[seat] + values[HEADS * seat + POINTS] - mean
        values[HEADS * seat + CHANCE] += values[HEADS * seat + SLOPE] * lead
    _softmax(values, len(hidden), HEADS)


def judge(state: CardGame, model: Model, scale: Scale, outsiders: int, out: Any) -> None:
    """Fill `out[seat]` with a CHANCE and the POINTS at the deal's end, once every seat was looked at.

    The critic is not asked if the game is over or there is no network.
    """
    asks_critic, leaders = len(model.weights) > 0 and state.to_move != OVER, state.leaders()
    for seat in range(state.players):
        model.points[seat] = (
            state.scores[seat] + scale.running_share * running_points(state, seat)
        ) / scale.unit
        out[seat, CHANCE], out[seat, POINTS] = (
            bits.has(leaders, seat) / bits.count(leaders),
            model.points[seat],
        )
    if asks_critic:
        _rate_seats(model, outsiders)
        for seat in range(state.players):
            out[seat, CHANCE] = model.values[HEADS * seat + CHANCE]
            out[seat, POINTS] += model.values[HEADS * seat + POINTS] * (state.to_move >= 0)


def policy_at(state: CardGame, model: Model) -> int:
    """List the options of the seat on turn, and fill their probabilities. Returns how many there are."""
    count = list_options(state, model.encoder)
    if count == 1 or len(model.weights) == 0:
        for index in range(count):
            model.probabilities[index] = 1 / count
    else:
        look(state, state.to_move, model)
        rate_options(model, state.to_move, count)
    return count


def sharpen(probabilities: Floats, count: int, needs_mixing: bool) -> None:
    """Drop the unlikely options or, if the game needs no mixing, all but the best."""
    best, total = 0, 0.0
    for index in range(count):
        if probabilities[index] > probabilities[best]:
            best = index
    for index in range(count):
        if index != best and (not needs_mixing or probabilities[index] < _LEAST_ODDS * probabilities[best]):
            probabilities[index] = 0
        total += probabilities[index]
    for index in range(count):
        probabilities[index] /= total


def draw(probabilities: Floats, count: int, rng: Rng) -> int:
    left, last = rng.fraction(), 0
    for index in range(count):
        if probabilities[index] > 0 and left >= 0:
            left, last = left - float(probabilities[index]), index
    return last


def network_move(state: CardGame, model: Model, rng: Rng) -> int:
    """The network's own move, from what the seat on turn knows."""
    count = policy_at(state, model)
    sharpen(model.probabilities, count, model.needs_mixing)
    return int(model.encoder.options[draw(model.probabilities, count, rng), MOVE])


def network_moves(states: Any, model: Model, rngs: Any, moves: Any) -> None:
    for game in range(len(states)):
        moves[game] = network_move(states[game], model, rngs[game])

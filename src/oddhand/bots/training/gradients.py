"""The network on batches in JAX, and its gradient step.

The policy learns from pairs of moves: the gap between their logits follows the gap between their values. This
is a policy gradient, held back by the three terms of `Pace`. It can also learn to copy another's odds.
"""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from oddhand.bots.inputs import Floats, Shape
from oddhand.bots.network import CHANCE, HEADS, HIDDEN, POINTS, POOLING, SLOPE, Layers, sizes_of

_CHANCE_WEIGHT, _POINTS_WEIGHT = 3.0, 1.0
_MAGNET_LAG = 30  # In steps.
_HARDEST_PUSH = 6  # Of the barrier.
# For `_log_stakes`: its step size, its range, and the most that one gap may count for.
_STAKES_RATE, _MOST_LOG_STAKES, _MOST_SURPRISE = 0.1, 1.7, 50
# For `_relu_gradient`.
_ROWS_WATCHED, _LEAST_ON, _NUDGE = 256, 0.01, 0.01


def _optimiser_names(layers: Layers) -> Layers:
    return Layers(*(("adam", "muon" if min(matrix.shape) > HEADS else "adam") for _, matrix in layers))


# Muon learns these small matrices from far fewer games than Adam. Its steps are scaled to the size of Adam's.
_OPTIMISER = optax.partition(
    {
        "adam": optax.scale_by_adam(b2=0.995, eps=1e-6),
        "muon": optax.chain(
            optax.contrib.scale_by_muon(
                ns_steps=4,
                beta=0.9,
                weight_dimension_numbers=partial(
                    jax.tree.map, lambda _: optax.contrib.MuonDimensionNumbers()
                ),
            ),
            optax.stateless_with_tree_map(lambda step, _: step * 0.2 * max(step.shape) ** 0.5),
        ),
    },
    _optimiser_names,
)


class Pace(NamedTuple):
    rate: float
    averaging: float  # How far the average moves towards the weights.
    temperature: float  # The entropy bonus.
    barrier: float  # Keeps rare moves in play, so that they soon come back when they are needed.
    pull: float | None  # Towards the magnet. Without it, bluffing and calling chase each other in circles.


class Minibatch(NamedTuple):
    inputs: Any  # Of the seat on turn.
    kinds: Any  # Of two of its options.
    rows: Any
    gaps: Any  # How much better the first did.
    odds: Any  # To copy: the weights of a first and of a second that is chosen.
    shares: Any  # Of the loss. Rows that only fill the batch have none.
    all_inputs: Any  # The rest is for the critic: other steps, and every seat of each.
    points: Any
    outsiders: Any
    returns: Any


class Learner(NamedTuple):
    weights: Any
    average: Any  # Of the weights over the latest steps. This is what is saved, for it is far steadier.
    magnet: Any  # A much shorter average.
    optimiser: Any
    stakes: Any  # The weights of `_log_stakes`.
    # By layer, its inputs' means and the factors that bring their spread to about one. Steps are taken as if
    # the inputs were standardised, but the weights are for raw inputs, most of which are zero.
    scaling: Layers


def split(weights: Any, shape: Shape) -> Layers:
    """Each layer's biases and its matrix, from the flat row of all weights."""
    layers, start = [], 0
    for biases, inputs, outputs in sizes_of(shape):
        middle, stop = start + biases * outputs, start + (biases + inputs) * outputs
        layers.append(
            (weights[start:middle].reshape(biases, outputs), weights[middle:stop].reshape(inputs, outputs))
        )
        start = stop
    return Layers(*layers)


def _joined(layers: Any) -> Any:
    return jnp.concatenate([part.ravel() for layer in layers for part in layer])


def tokens_of(inputs: Any, shape: Shape) -> tuple[Any, Any, Any, Any]:
    """The table, the rivals, the ranks and the suits."""
    batch, suits_at = inputs.shape[:-1], inputs.shape[-1] - shape.suits * shape.suit
    ranks_at = suits_at - shape.ranks * shape.rank
    return (
        inputs[..., : shape.table],
        inputs[..., shape.table : ranks_at].reshape(*batch, -1, shape.rival),
        inputs[..., ranks_at:suits_at].reshape(*batch, shape.ranks, shape.rank),
        inputs[..., suits_at:].reshape(*batch, shape.suits, shape.suit),
    )


def _linear(layer: Any, inputs: Any) -> Any:
    return layer[0] + inputs @ layer[1]


@jax.custom_vjp  # type: ignore[untyped-decorator]
def _relu(values: Any) -> Any:
    return jnp.where(values > 0, values, 0)


def _relu_gradient(is_on: Any, gradient: Any) -> tuple[Any]:
    """A unit that is hardly ever on is nudged up. Else most soon die, and the network stops learning."""
    by_unit = (-1, is_on.shape[-1])
    is_dying = is_on.reshape(by_unit)[:_ROWS_WATCHED].mean(0) < _LEAST_ON
    nudge = _NUDGE * jnp.abs(gradient.reshape(by_unit)[:_ROWS_WATCHED]).mean()
    return (jnp.where(is_on, gradient, 0) - nudge * is_dying,)


_relu.defvjp(lambda values: (jnp.where(values > 0, values, 0), values > 0), _relu_gradient)


def trunk(layers: Layers, shape: Shape, inputs: Any) -> Any:
    table, rivals, ranks, suits = tokens_of(inputs, shape)
    rivals = _relu(_linear(layers.shared, table)[..., None, :] + rivals @ layers.rival[1])
    pooled = [rivals.max(-2), rivals.sum(-2) * POOLING]
    for layer, tokens in ((layers.rank, ranks), (layers.suit, suits)):
        if tokens.shape[-2]:
            pooled.append(_relu(_linear(layer, tokens)).sum(-2) * POOLING)
    wide = _relu(_linear(layers.wide, jnp.concatenate([table, *pooled], -1)))
    return _relu(_linear(layers.hidden, wide))


def logits_of(layers: Layers, hidden: Any, kinds: Any, rows: Any) -> Any:
    context = _linear(layers.context, hidden)[..., None, :]
    options = _relu(context + layers.option[0][kinds] + rows @ layers.option[1])
    return (_relu(_linear(layers.rating, options)) @ layers.logit[1])[..., 0]


def values_of(layers: Layers, hidden: Any, points: Any, roles: Any) -> tuple[Any, Any]:
    """The logits of winning, and the points to come. Everything is by seat."""
    field = _linear(layers.field, jnp.concatenate([hidden.max(-2), hidden.mean(-2)], -1))[..., None, :]
    biases = jnp.where(roles[..., None], layers.critic[0][1], layers.critic[0][0])
    values = _linear(layers.values, _relu(field + biases + hidden @ layers.critic[1]))
    leads = points + jax.lax.stop_gradient(values[..., POINTS])
    leads -= leads.mean(-1, keepdims=True)
    return values[..., CHANCE] + values[..., SLOPE] * leads, values[..., POINTS]


def start(
    shape: Shape, inputs: Floats, rows: Floats, weights: Floats | None, rng: np.random.Generator
) -> Learner:
    """`inputs` and `rows` are a sample from play."""
    table, rivals, ranks, suits = tokens_of(inputs, shape)
    samples = {"shared": table, "rival": rivals, "rank": ranks, "suit": suits, "wide": table, "option": rows}
    scaling, fresh = [], []
    for name, (biases, count, outputs) in sizes_of(shape)._asdict().items():
        means, factors = np.zeros(count, np.float32), np.ones(count, np.float32)
        if name in samples and samples[name].size:
            sample = samples[name].reshape(-1, samples[name].shape[-1])
            is_flag = ((sample == 0) | (sample == 1)).all(0)
            spread = np.where(is_flag, 0.5, np.maximum(sample.std(0), 0.1))
            spread = np.where(sample.std(0) < 1e-3, np.maximum(0.5, sample.max(0)), spread)
            means[: len(spread)], factors[: len(spread)] = sample.mean(0), 1 / spread
        scaling.append((means, factors))
        gain = 0.05 if name in ("logit", "values") else 1.0
        fresh += [
            rng.normal(0, 0.3 * (biases > 2), biases * outputs),
            rng.normal(0, gain / max(count, 1) ** 0.5, count * outputs),
        ]
    if weights is None:
        weights = _for_raw_inputs(jnp.array(np.concatenate(fresh), jnp.float32), Layers(*scaling), shape)
    weights = jnp.array(weights)
    optimiser, stakes = _OPTIMISER.init(split(weights, shape)), jnp.zeros(HIDDEN + shape.kinds)
    return Learner(weights, weights, weights, optimiser, stakes, Layers(*scaling))


def _for_raw_inputs(standard: Any, scaling: Layers, shape: Shape) -> Any:
    layers = {}
    for name, (biases, matrix), (means, factors) in zip(
        Layers._fields, split(standard, shape), scaling, strict=True
    ):
        matrix = matrix * factors[:, None]
        layers[name] = [biases - means @ matrix, matrix]
    # A rival's token has no bias of its own.
    layers["shared"][0] -= scaling.rival[0] @ layers["rival"][1]
    return _joined(layers.values())


def _lead(layers: Layers, hidden: Any, batch: Minibatch) -> Any:
    """Of the first option's logit over the second's."""
    logits = logits_of(layers, hidden, batch.kinds, batch.rows)
    return logits[:, 0] - logits[:, 1]


def _log_stakes(weights: Any, hidden: Any, kinds: Any) -> Any:
    """How large a pair's gap is likely to be. Gaps are counted in these, or a few all-ins drown the rest."""
    standard = (hidden - hidden.mean(0)) / (hidden.std(0) + 0.05) / HIDDEN**0.5
    return (standard * weights[:HIDDEN]).sum(-1) + weights[HIDDEN:][kinds].mean(-1)


def _loss(trained: tuple[Layers, Any], magnet: Layers, shape: Shape, batch: Minibatch, pace: Pace) -> Any:
    layers, fixed = trained[0], jax.lax.stop_gradient
    hidden = trunk(layers, shape, batch.inputs)
    lead, log_stakes = _lead(layers, hidden, batch), _log_stakes(trained[1], fixed(hidden), batch.kinds)
    gaps = batch.gaps * jnp.exp(-fixed(log_stakes).clip(-_MOST_LOG_STAKES, _MOST_LOG_STAKES))
    losses = pace.temperature / 2 * lead**2 - gaps * lead
    # The gradient of a normal likelihood, kept from running off where gaps are always zero.
    surprise = (batch.gaps**2 + 0.01) * jnp.exp(-2 * fixed(log_stakes))
    losses += (1 - surprise.clip(0, _MOST_SURPRISE)) * log_stakes
    losses += batch.odds[:, 0] * jax.nn.softplus(-lead) + batch.odds[:, 1] * jax.nn.softplus(lead)
    push = 2 * pace.barrier * jnp.sinh(fixed(lead).clip(-20, 20))
    losses += push.clip(-_HARDEST_PUSH, _HARDEST_PUSH) * lead
    if pace.pull is not None:
        losses += pace.pull / 2 * (lead - _lead(magnet, trunk(magnet, shape, batch.inputs), batch)) ** 2

    logits, points = values_of(layers, trunk(layers, shape, batch.all_inputs), batch.points, batch.outsiders)
    chance_loss = optax.softmax_cross_entropy(logits, batch.returns[..., CHANCE]).mean()
    points_loss = optax.huber_loss(points, batch.returns[..., POINTS], delta=10).mean()
    return batch.shares @ losses + _CHANCE_WEIGHT * chance_loss + _POINTS_WEIGHT * points_loss


@partial(jax.jit, static_argnames="shape")
def _gradient(weights: Any, stakes: Any, magnet: Any, shape: Shape, batch: Minibatch, pace: Pace) -> Any:
    by_layer, of_stakes = jax.grad(_loss)(
        (split(weights, shape), stakes), split(magnet, shape), shape, batch, pace
    )
    return _joined(by_layer), of_stakes


@partial(jax.jit, static_argnames="shape")
def _descend(learner: Learner, shape: Shape, gradient: Any, of_stakes: Any, pace: Pace) -> Learner:
    convert = partial(_for_raw_inputs, scaling=learner.scaling, shape=shape)
    [standard] = jax.linear_transpose(convert, gradient)(gradient)
    direction, optimiser = _OPTIMISER.update(split(standard, shape), learner.optimiser)
    weights = learner.weights - pace.rate * convert(_joined(direction))
    return Learner(
        weights,
        optax.incremental_update(weights, learner.average, pace.averaging),
        optax.incremental_update(weights, learner.magnet, 1 / _MAGNET_LAG),
        optimiser,
        learner.stakes - _STAKES_RATE * of_stakes,
        learner.scaling,
    )


def improve(learner: Learner, shape: Shape, batch: Minibatch, pace: Pace) -> Learner:
    """One step. Its halves compile apart, since only the first depends on the number of players."""
    gradients = _gradient(learner.weights, learner.stakes, learner.magnet, shape, batch, pace)
    improved: Learner = _descend(learner, shape, *gradients, pace)
    return improved

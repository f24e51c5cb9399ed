"""The network on batches in JAX, and its gradient step: PPO with an entropy bonus."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from oddhand.bots.inputs import Floats, Shape
from oddhand.bots.network import CHANCE, POINTS, POOLING, TOKEN, Layers, sizes_of

_CLIP = 0.2
_CHANCE_WEIGHT = 2.0
_OPTIMISER = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam(b2=0.995, eps=1e-6))


class Minibatch(NamedTuple):
    inputs: Any  # Of the seat on turn.
    kinds: Any  # By option, padded with -1.
    rows: Any
    chosen: Any
    log_probabilities: Any
    advantages: Any
    all_inputs: Any  # The rest is for the critic: fewer steps, and every seat of each.
    outsiders: Any
    returns: Any


class Learner(NamedTuple):
    weights: Any
    optimiser: Any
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


def _relu(values: Any) -> Any:
    return jnp.where(values > 0, values, 0)


def trunk(layers: Layers, shape: Shape, inputs: Any) -> Any:
    table, rivals, ranks, suits = tokens_of(inputs, shape)
    rivals = _relu(_linear(layers.shared, table)[..., None, :] + rivals @ layers.rival[1])
    pooled = [
        rivals.max(-2),
        rivals.sum(-2) * POOLING,
        _relu(_linear(layers.rank, ranks)).sum(-2) * POOLING,
        _relu(_linear(layers.suit, suits)).sum(-2) * POOLING,
    ]
    wide = _relu(_linear(layers.wide, jnp.concatenate([table, *pooled], -1)))
    return _relu(_linear(layers.hidden, wide))


def logits_of(layers: Layers, hidden: Any, kinds: Any, rows: Any) -> Any:
    context = _linear(layers.context, hidden)[..., None, :]
    options = _relu(context + layers.option[0][kinds] + rows @ layers.option[1])
    return (_relu(_linear(layers.rating, options)) @ layers.logit[1])[..., 0]


def values_of(layers: Layers, hidden: Any, roles: Any) -> Any:
    """`hidden` and `roles` are by seat, and so is the result."""
    field = _linear(layers.field, jnp.concatenate([hidden.max(-2), hidden.mean(-2)], -1))[..., None, :]
    biases = jnp.where(roles[..., None], layers.critic[0][1], layers.critic[0][0])
    return _relu(field + biases + hidden @ layers.critic[1]) @ layers.values[1]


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
    return Learner(jnp.array(weights), _OPTIMISER.init(jnp.array(weights)), Layers(*scaling))


def _for_raw_inputs(standard: Any, scaling: Layers, shape: Shape) -> Any:
    layers = {}
    for name, (biases, matrix), (means, factors) in zip(
        Layers._fields, split(standard, shape), scaling, strict=True
    ):
        matrix = matrix * factors[:, None]
        layers[name] = [biases - means @ matrix, matrix]
    # A rival's token has no bias of its own.
    layers["shared"][0] -= scaling.rival[0] @ layers["rival"][1]
    return jnp.concatenate([part.ravel() for layer in layers.values() for part in layer])


@jax.custom_vjp  # type: ignore[untyped-decorator]
def _product(inputs: Any, matrix: Any) -> Any:
    return inputs @ matrix


def _product_gradients(operands: Any, gradient: Any) -> tuple[Any, Any]:
    """A quarter quicker than JAX's own on a CPU: in half precision, and with the inputs transposed first."""
    inputs, matrix, gradient = (array.astype(jnp.bfloat16) for array in (*operands, gradient))
    transposed = jax.lax.optimization_barrier(inputs.T.ravel()).reshape(inputs.shape[::-1])
    dot = partial(jnp.dot, preferred_element_type=jnp.float32)
    return dot(gradient, matrix.T), dot(transposed, gradient)


_product.defvjp(lambda inputs, matrix: (inputs @ matrix, (inputs, matrix)), _product_gradients)


class _Matrix:
    """Makes the network's `@` use `_product`."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix

    def __rmatmul__(self, inputs: Any) -> Any:
        if not inputs.size or self.matrix.shape[1] < TOKEN:
            return (inputs[..., None, :] * self.matrix.T).sum(-1)
        return _product(inputs.reshape(-1, inputs.shape[-1]), self.matrix).reshape(*inputs.shape[:-1], -1)


def _loss(layers: Layers, shape: Shape, batch: Minibatch, entropy_bonus: Any) -> tuple[Any, Any]:
    layers = Layers(*((biases, _Matrix(matrix)) for biases, matrix in layers))
    hidden = trunk(layers, shape, batch.inputs)
    is_option = batch.kinds >= 0
    logits = logits_of(layers, hidden, jnp.maximum(batch.kinds, 0), batch.rows)
    logs = jax.nn.log_softmax(jnp.where(is_option, logits, -1e4))
    entropy = -(jnp.exp(logs) * logs).sum(-1).mean()
    chosen = (logs * jax.nn.one_hot(batch.chosen, logs.shape[-1])).sum(-1)
    ratio = jnp.exp(chosen - batch.log_probabilities)
    gain = jnp.minimum(ratio * batch.advantages, ratio.clip(1 - _CLIP, 1 + _CLIP) * batch.advantages).mean()

    values = values_of(layers, trunk(layers, shape, batch.all_inputs), batch.outsiders)
    chance_loss = optax.softmax_cross_entropy(values[..., CHANCE], batch.returns[..., CHANCE]).mean()
    points_loss = optax.huber_loss(values[..., POINTS], batch.returns[..., POINTS], delta=10).mean()
    return _CHANCE_WEIGHT * chance_loss + points_loss - gain - entropy_bonus * entropy, entropy


@partial(jax.jit, static_argnames="shape")
def _gradient(weights: Any, shape: Shape, batch: Minibatch, entropy_bonus: Any) -> tuple[Any, Any]:
    by_layer, entropy = jax.grad(_loss, has_aux=True)(split(weights, shape), shape, batch, entropy_bonus)
    return jnp.concatenate([part.ravel() for layer in by_layer for part in layer]), entropy


@partial(jax.jit, static_argnames="shape")
def _descend(learner: Learner, shape: Shape, gradient: Any, rate: Any) -> Learner:
    convert = partial(_for_raw_inputs, scaling=learner.scaling, shape=shape)
    [standard] = jax.linear_transpose(convert, gradient)(gradient)
    direction, optimiser = _OPTIMISER.update(standard, learner.optimiser)
    return Learner(learner.weights - rate * convert(direction), optimiser, learner.scaling)


def improve(
    learner: Learner, shape: Shape, batch: Minibatch, rate: float, entropy_bonus: float
) -> tuple[Learner, Any]:
    """One step. Also returns the policy's entropy."""
    gradient, entropy = _gradient(learner.weights, shape, batch, entropy_bonus)
    return _descend(learner, shape, gradient, rate), entropy

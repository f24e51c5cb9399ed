"""Train your own agent with JAX and Optax on the batched environment, and then play against it.

    python examples/train_policy.py angel
    oddhand play angel --preset single --bots examples.train_policy:Agent

Needs the `train` extra. The weights are kept in the present folder, as agent-GAME.npz.
"""

import jax
import jax.numpy as jnp
import numpy as np
import optax
import typer

import oddhand
import oddhand.batch

ONE_DEAL = {"angel": {"max_rounds": 1}, "basketball": {"deals": 1}, "mixture": {"deals": 1}}
HIDDEN = 64
DECISIONS = 4096
OPTIMISER = optax.adam(0.005)


def logits(weights, observations, masks):
    return jnp.where(masks, jax.nn.relu(observations @ weights["inner"]) @ weights["outer"], -1e9)


@jax.jit
def act(weights, observations, masks, seed):
    return jax.random.categorical(jax.random.key(seed), logits(weights, observations, masks))


@jax.jit
def learn(weights, moments, observations, masks, actions, returns):
    """One step of REINFORCE."""

    def loss(weights):
        surprise = optax.softmax_cross_entropy_with_integer_labels(
            logits(weights, observations, masks), actions
        )
        return (surprise * (returns - returns.mean())).mean()

    changes, moments = OPTIMISER.update(jax.grad(loss)(weights), moments)
    return optax.apply_updates(weights, changes), moments


class Agent:
    """A bot is any class with `choose(view)`. `encode` and `decode` join it to the environment's numbers."""

    def choose(self, view):
        with np.load(f"agent-{view.game}.npz") as weights:
            return oddhand.decode(view, int(logits(weights, *oddhand.encode(view)).argmax()))


def play(env, weights, rng):
    """One game in each row: the agent at seat 0, the rest random. Returns its decisions and rewards."""
    step = env.reset(rng.integers(2**62))
    decisions, rewards, playing = [], np.zeros(env.games, np.float32), np.ones(env.games, bool)
    while playing.any():
        actions, rows = env.choose("random"), np.flatnonzero(playing & (step.seats == 0))
        actions[rows] = np.asarray(act(weights, step.observations, step.masks, rng.integers(2**31)))[rows]
        decisions.append((step.observations[rows], step.masks[rows], actions[rows], rows))
        step = env.step(actions)
        rewards += playing * step.rewards[:, 0]
        playing &= ~step.done
    observations, masks, actions, rows = map(np.concatenate, zip(*decisions, strict=True))
    return (observations, masks, actions, rewards[rows]), rewards


def main(game: str, updates: int = 600, games: int = 512, test_games: int = 10_000, seed: int = 0):
    env, rng = oddhand.batch.env(game, rules=ONE_DEAL.get(game), games=games), np.random.default_rng(seed)
    weights = {
        "inner": rng.standard_normal((env.observation_size, HIDDEN), np.float32) / 10,
        "outer": np.zeros((HIDDEN, env.action_count), np.float32),
    }
    moments = OPTIMISER.init(weights)
    for _ in range(updates):
        decisions = play(env, weights, rng)[0]
        # Always as many, since JAX compiles again for each new size.
        rows = np.resize(rng.permutation(len(decisions[0])), DECISIONS)
        weights, moments = learn(weights, moments, *(column[rows] for column in decisions))
    np.savez(f"agent-{game}.npz", **weights)
    print(f"Trained on {updates * games:,} games, and saved agent-{game}.npz.")

    env = oddhand.batch.env(game, rules=ONE_DEAL.get(game), games=test_games)
    wins = (play(env, weights, rng)[1] * (env.players - 1) + 1) / env.players
    margin = 1.96 * wins.std() / np.sqrt(test_games)
    print(f"It wins {wins.mean():.1%} +/- {margin:.1%} of new games; random wins {1 / env.players:.1%}.")


if __name__ == "__main__":
    typer.run(main)

"""Steps a second of the batched environment, beside PettingZoo's Texas hold'em in the same run.

    python benchmarks/batch_speed.py

Every environment is driven by random legal actions on one core, and gives an observation and a mask at each
step. Only its own calls are timed, resets included, in CPU time. The contenders take turns in short rounds,
and each figure is the median round. Needs the `bench` dependency group.
"""

import statistics
from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np
import pettingzoo
import typer

import oddhand.batch
import oddhand.pettingzoo
from oddhand.games import GAMES

PEER = "PettingZoo texas_holdem_v4"

# Takes at least one step. Returns the steps taken and the seconds that they cost.
Stepper = Callable[[], tuple[int, float]]


def batch_stepper(game: str, players: int, games: int, **options: bool) -> Stepper:
    env = oddhand.batch.env(game, players, games=games, **options)
    latest = env.reset(seed=1)

    def step() -> tuple[int, float]:
        # Holding on to the last arrays, as a learner does, keeps the new ones from reusing their memory.
        nonlocal latest
        actions = env.choose("random")
        start = process_time()
        latest = env.step(actions)
        return games, process_time() - start

    return step


def pettingzoo_stepper(env: Any) -> Stepper:
    rng = np.random.default_rng(1)
    env.reset(seed=1)

    def step() -> tuple[int, float]:
        start = process_time()
        if not env.agents:
            env.reset()
        seen, _, terminated, truncated, _ = env.last()
        spent = process_time() - start
        action = None if terminated or truncated else rng.choice(np.flatnonzero(seen["action_mask"]))
        start = process_time()
        env.step(action)
        return int(action is not None), spent + process_time() - start

    return step


def rate(stepper: Stepper, seconds: float) -> float:
    steps, spent = 0, 0.0
    while spent < seconds:
        taken, cost = stepper()
        steps, spent = steps + taken, spent + cost
    return steps / spent


def main(games: int = 512, rounds: int = 5, seconds: float = 0.3) -> None:
    steppers = {PEER: pettingzoo_stepper(pettingzoo.make("aec", "classic/texas_holdem-v4"))}
    for name, spec in GAMES.items():
        steppers[f"oddhand.pettingzoo {name}"] = pettingzoo_stepper(oddhand.pettingzoo.env(name))
        for players in sorted({spec.default_players, spec.max_players}):
            for options in ({}, {"copy": False}, {"copy": False, "compact": True}):
                given = "".join(f", {key}={value}" for key, value in options.items())
                label = f"oddhand.batch {name}, {players} players{given}"
                steppers[label] = batch_stepper(name, players, games, **options)
    measured = [[rate(stepper, seconds) for stepper in steppers.values()] for _ in range(rounds)]
    rates = dict(zip(steppers, map(statistics.median, zip(*measured, strict=True)), strict=True))
    for name, steps in rates.items():
        print(f"{name:62} {steps:12,.0f} steps/s {steps / rates[PEER]:8,.1f} x the peer")


if __name__ == "__main__":
    typer.run(main)

"""Moves a second in whole random four-player games on one core, beside OpenSpiel's Hearts with C++ bots.

    python benchmarks/simulation_speed.py [--rounds 9] [--seconds 0.5]

The two take turns, so that a change in the machine's load falls on both, and the median round is reported.
A move is a player's decision; dealing is timed but not counted. Rates are per second of CPU time.
"""

import json
from pathlib import Path
from statistics import median
from time import process_time

import pyspiel
import typer

from oddhand.games import BUILT_IN, load
from oddhand.lab import simulate

EXAMPLE = Path(__file__).parents[1] / "examples" / "games" / "hearts.py"
# Chance's first action is the direction of passing, and 0 is none.
UNDEALT = pyspiel.load_game("hearts", {"pass_cards": False}).new_initial_state().child(0)
HEARTS_MOVES = 52


def hearts_games_a_second(seconds: float) -> float:
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    began, games = process_time(), 0
    while process_time() - began < seconds:
        for _ in range(100):
            games += 1
            pyspiel.evaluate_bots(UNDEALT.clone(), bots, games)
    return games / (process_time() - began)


def play(game: str, games: int, seed: int) -> tuple[int, float]:
    """The moves made, and the CPU time taken, statistics included."""
    began = process_time()
    report = simulate(game, players=4, bots="random", games=games, seed=seed, workers=1)
    return report.to_dict()["moves"], process_time() - began


def main(rounds: int = 9, seconds: float = 0.5) -> None:
    results = {}
    for game in (*BUILT_IN, load(EXAMPLE).name):
        play(game, 10, 0)  # Compiles.
        games = round(20_000 * seconds / play(game, 20_000, 0)[1])
        pairs = []
        for seed in range(rounds):
            moves, spent = play(game, games, seed)
            pairs.append((moves / spent, HEARTS_MOVES * hearts_games_a_second(seconds)))
        results[game] = {
            "moves_s": round(median(ours for ours, _ in pairs)),
            "hearts_moves_s": round(median(theirs for _, theirs in pairs)),
            "ratio": round(median(ours / theirs for ours, theirs in pairs), 1),
        }
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)

"""How many games it takes to tell two levels of bot apart, by accuracy and by the win rate.

Each level plays seat 0 against casual bots, as it does for My play. Graded games give its accuracy, and
further games, which are far quicker, its win rate.
"""

import argparse
import math
import time
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from oddhand.bots import LEVELS, warming
from oddhand.bots.grading import Tally, grade
from oddhand.games import BUILT_IN
from oddhand.server.grader import bot_game

Z_95 = 1.96
# The shares of a game's time for each level: for graded games, and then for more results.
SHARES = {"random": (0.1, 0.04), "casual": (0.14, 0.04), "strong": (0.16, 0.16), "expert": (0.36, 0)}


class Measure(NamedTuple):
    mean: float
    spread: float  # One game's standard deviation.
    games: int

    @property
    def margin(self):
        return Z_95 * self.spread / math.sqrt(self.games)

    def __str__(self):
        return f"{self.mean:.1%} ± {100 * self.margin:.1f} ({self.games:,})"


def measure(name, level, seconds):
    """Its accuracy, its win rate, and for each game whether its own margin held the level's accuracy."""
    tallies, wins, began = [], [], time.process_time()
    grading, more = (seconds * share for share in SHARES[level])
    for seed in count():
        spent = time.process_time() - began
        if spent > grading + more and len(tallies) >= 2:
            break
        game = bot_game(name, level, seed)
        wins.append((0 in game.winners) / max(1, len(game.winners)))
        if spent <= grading or len(tallies) < 2:
            tallies.append(grade(game.record(), 0).tally)
    accuracy = Tally.of(tallies).accuracy
    costs, stakes = np.array([(tally.cost, tally.stake) for tally in tallies]).T
    spread = (costs - (1 - accuracy) * stakes).std(ddof=1) / stakes.mean()
    held = [abs(each.accuracy - accuracy) <= each.margin for each in tallies if each.accuracy is not None]
    # Two more wins and two more losses give a spread even to a level that has not yet won.
    win_rate = Measure(np.mean(wins), np.std([*wins, 0, 0, 1, 1]), len(wins))
    return Measure(accuracy, spread, len(tallies)), win_rate, held


def games_needed(worse, better):
    """Games by each, for the expected gap to reach its 95% margin. The range follows the gap's own margin."""
    gap, margin = better.mean - worse.mean, math.hypot(worse.margin, better.margin)

    def needed(gap):
        return f"{math.ceil(Z_95**2 * (worse.spread**2 + better.spread**2) / gap**2):,}"

    if gap <= margin:
        return f"not told apart: at least {needed(abs(gap) + margin)}"
    return f"{needed(gap)} ({needed(gap + margin)} to {needed(gap - margin)})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(BUILT_IN))
    parser.add_argument("--seconds", type=float, default=110, help="of processor time for each game")
    arguments = parser.parse_args()
    levels, gaps, held = [], [], []
    for name in arguments.games:
        warming.load(name)
        bot_game(name, "expert", 0)  # Compiles whatever else it needs.
        found = {level: measure(name, level, arguments.seconds) for level in LEVELS}
        for level, (accuracy, wins, was_held) in found.items():
            levels.append(f"| {name} | {level} | {accuracy} | {wins} |")
            held += was_held
        for worse, better in pairwise(LEVELS):
            needed = (games_needed(found[worse][kind], found[better][kind]) for kind in (0, 1))
            gaps.append(f"| {name} | {worse}, {better} | {' | '.join(needed)} |")
    print("| Game | Level | Accuracy (games) | Win rate (games) |\n|---|---|---|---|", *levels, sep="\n")
    print("\n| Game | Levels | Games by accuracy | Games by win rate |\n|---|---|---|---|", *gaps, sep="\n")
    print(f"\nOne game's margin held its level's accuracy in {np.mean(held):.0%} of {len(held)} games.")


if __name__ == "__main__":
    main()

"""Bots as users write them, good and bad."""

import os
import random
import time
from pathlib import Path


class First:
    def choose(self, view):
        return view.legal_moves()[0]


class Dice:
    """Draws from the global generator, remembers its moves, and prints."""

    def __init__(self):
        self.moves = 0

    def choose(self, view):
        print("thinking")
        self.moves += 1
        moves = view.legal_moves()
        return moves[(random.randrange(100) + self.moves) % len(moves)]


class Seeded:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def choose(self, view):
        return self.rng.choice(view.legal_moves())


class Raises(First):
    def choose(self, view):
        if "QH" in view.hand:
            raise RuntimeError("no \x1b[31mAngel for me")
        return super().choose(view)


class Cheats(First):
    def choose(self, view):
        return "play KS" if view.move_count >= 12 else super().choose(view)


class Crashes:
    def choose(self, view):
        os._exit(1)


class Ticking(First):
    """Adds a byte to the file `ticks` for each game that it joins, and can be told when to stall."""

    def __init__(self):
        with Path("ticks").open("a") as ticks:
            ticks.write(".")
        if Path("ticks").stat().st_size >= float(os.environ.get("TICKS_STALL_AT", "inf")):
            time.sleep(120)


class Needy(First):
    def __init__(self, depth):
        self.depth = depth


def figures(report):
    """All of a result that the seed decides."""
    fields = report if isinstance(report, dict) else report.to_dict()
    return {key: value for key, value in fields.items() if key != "seconds"}


def top_score(game):
    return max(game.scores)

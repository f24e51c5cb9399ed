"""The figures of docs/strategy/mixture.md: `python -m scripts.mixture_guide`.

A tip is tested by giving it up: the guide's player and one who differs in that alone get the same deals.
"""

import argparse

import numpy as np

from oddhand.core.places import MOST_SEATS
from oddhand.games.mixture.mind.menu import SMALLEST_RAISE
from oddhand.games.mixture.mind.network import trained
from scripts.mixture_training.arena import (
    CASUAL,
    DEAL,
    OPTION,
    POLICY,
    SEAT,
    STAGE,
    SUM,
    new_log,
    play,
    table,
)
from scripts.mixture_training.duels import duel, interval
from scripts.mixture_training.styles import ALWAYS, NEVER, Style

GUIDE = Style(
    keeps_first=7,
    keeps_in_exchange=6,
    plays=29,
    plays_most=29,
    forces=29,
    stays=24,
    caution=18,
    raises=31,
    raise_in_pots=0.5,
    bets_most=36,
    shows_below=31,
    guards_lead=1,
    gambles_in_last=1,
)
LAPSES = {
    "always says basta": {"keeps_first": ALWAYS},
    "exchanges only aces to threes": {"keeps_in_exchange": 4},
    "exchanges up to eights": {"keeps_in_exchange": 9},
    "plays any hand": {"plays": ALWAYS},
    "never plays": {"plays": NEVER},
    "as dealer, pays the lone player": {"avoids_lone_payment": 0},
    "stays with 24 at any price": {"caution": 0},
    "never raises": {"raises": NEVER, "bets_most": NEVER},
    "bets everything from 30": {"bets_most": 30},
    "plays on when safely ahead": {"guards_lead": 0},
    "stays careful when behind in the last deal": {"gambles_in_last": 0},
}
_EXCHANGE, _BETTING = 2, 3


def percent(shares):
    mean, margin = interval(100 * shares)
    return f"{mean:.1f} ± {margin:.1f}"


def print_tips(matches):
    def wins(style):
        tables = [(CASUAL, 4), (POLICY, 4), (POLICY, 2)]
        return [
            duel(0, rival, [style], trained().policy, seats, matches // seats, 0) for rival, seats in tables
        ]

    guide = wins(GUIDE)
    print("| Player | 3 casual | 3 strong | 1 strong |")
    print("| follows the guide |", " | ".join(map(percent, guide)), "|")
    for name, lapse in LAPSES.items():
        changes = [lapsed - kept for lapsed, kept in zip(wins(GUIDE._replace(**lapse)), guide, strict=True)]
        print(f"| {name} |", " | ".join(map(percent, changes)), "|", flush=True)


def print_tells(matches):
    """The sums that strong bots bring to the betting, by what they have done in the deal."""
    log, keys = new_log(300 * matches), np.random.default_rng(0).integers(1 << 62, size=matches)
    play(table(4).repeat(matches), keys, np.full((matches, MOST_SEATS), POLICY), [], trained().policy, log)
    exchanged, sums = {}, {}
    for facts in log.facts[: log.counts[0]].tolist():
        hand = facts[DEAL], facts[SEAT]
        if facts[STAGE] == _EXCHANGE:
            exchanged[hand] = f"exchanged {facts[OPTION]}"
        elif facts[STAGE] == _BETTING:
            sums.setdefault(exchanged.get(hand, "said play or force"), {})[hand] = facts[SUM]
            if facts[OPTION] >= SMALLEST_RAISE:
                size = "less than the pot" if facts[OPTION] < SMALLEST_RAISE + 2 else "the pot or more"
                sums.setdefault(f"raised by {size}", {})[hand] = facts[SUM]
    print("| A strong bot that | Hands | Mean sum | 31 or more, % | 25 or less, % |")
    for tell, by_hand in sorted(sums.items()):
        seen = np.array(list(by_hand.values()))
        print(f"| {tell} | {len(seen)} | {seen.mean():.1f} | {percent(seen >= 31)} | {percent(seen <= 25)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=8000)
    count = parser.parse_args().matches
    print_tips(count)
    print_tells(count // 8)

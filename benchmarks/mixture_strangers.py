"""One Mixture bot against players that it never met in training, and against casual under house rules.

python benchmarks/mixture_strangers.py strong
"""

import argparse
import random
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

from bot_strength import interval, level, play_deal

import oddhand
from oddhand.games import settle

_FINAL_SUM = NormalDist(28, 4)
_TABLES = [
    (2, {}),
    (3, {}),
    (6, {}),
    (9, {}),
    (4, {"deals": 1}),
    (4, {"max_bet": 5, "max_redeals": 0}),
    (4, {"stack": 12, "ante": 4, "circuits": 1}),
    (4, {"stack": 10_000, "circuits": 10}),
    (4, {"play_limit": 40, "lone_pot": "taken"}),
]


def counts_odds(view, rng):
    """Stays when its sum beats the pot odds, and bets more of its chips the likelier it is to be best."""
    rivals = sum(status in ("in", "allin") for status in view.status) - 1
    best = _FINAL_SUM.cdf(view.hand_sum) ** rivals
    if best < max(1, view.stake) / (view.pot + view.stake):
        return None
    return round(view.scores[view.seat] * best**4)


def lays_traps(view, rng):
    """Only calls in the first circuit, then bets everything on a good sum."""
    if view.hand_sum < (25 if view.stake < 5 else 30):
        return None
    return view.scores[view.seat] if view.circuit > 1 and view.hand_sum >= 30 else 0


def doubles(view, rng):
    """Doubles the stake with a fair sum, and now and then with nothing."""
    if view.hand_sum >= 28 or rng.random() < 0.15:
        return 2 * view.stake + 2
    return 0 if view.hand_sum >= 24 + view.stake // 3 else None


def reads_exchanges(view, rng):
    """Guesses each rival's sum from the cards it changed and the stake, and bets the pot when ahead."""
    rivals = [
        seat for seat, status in enumerate(view.status) if status in ("in", "allin") and seat != view.seat
    ]
    guess = max(30 - 1.5 * (view.exchange_counts[seat] or 0) for seat in rivals) + min(4, view.stake / 3)
    return view.pot if view.hand_sum > guess + 1 else 0 if view.hand_sum > guess - 3 else None


@dataclass
class Stranger:
    """Plays as casual until the betting. There its rule names a bet, 0 to call, or None to fold."""

    rule: object
    seed: int

    def __post_init__(self):
        self._casual, self._rng = oddhand.bot("casual", self.seed), random.Random(self.seed)

    def choose(self, view):
        if view.step != "betting":
            return self._casual.choose(view)
        wanted, moves = self.rule(view, self._rng), view.legal_moves()
        if wanted is None:
            return "fold"
        if not view.ranges or (wanted <= view.stake and "show" in moves):
            return "show" if "show" in moves else "allin"
        return f"bet {min(max(wanted, view.ranges[0]['min']), view.ranges[0]['max'])}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("level", choices=["strong", "expert"])
    parser.add_argument("--matches", type=int, default=400)
    args = parser.parse_args()

    def report(name, field, players, rules):
        setting, deals = settle("mixture", players, rules), range(max(2, args.matches // players))
        shares = [play_deal(setting, level(args.level), field, deal)["won"] for deal in deals]
        print(f"{name}, {players} seats {rules or ''}: {interval(shares)}", flush=True)

    for rule in (counts_odds, lays_traps, doubles, reads_exchanges):
        report(rule.__name__, partial(Stranger, rule), 4, {})
    for players, rules in _TABLES:
        report("casual", level("casual"), players, rules)


if __name__ == "__main__":
    main()

"""How the cost of a game grows with its length: ten times the deals should cost the same for each move.

    python benchmarks/long_games.py

"Play" is what a table does for each move: the move itself, and a compact view for every seat. Each replay is
also timed in the first release.
"""

import json
from collections.abc import Callable
from time import process_time
from typing import Any

from bot_strength import released_python

import oddhand

LENGTHS = {
    "basketball": lambda deals: {"deals": deals},
    "mixture": lambda deals: {"deals": deals, "stack": 10_000, "max_bet": 5},
    "angel": lambda deals: {"max_rounds": deals, "target": 100},
}
RELEASED_REPLAY = """
import json, sys, time, oddhand
record, times = json.load(sys.stdin), []
for _ in range(3):
    began = time.process_time()
    oddhand.replay(record)
    times.append(1e6 * (time.process_time() - began) / len(record["moves"]))
print(min(times))
"""


def play(name: str, rules: dict[str, Any]) -> oddhand.Game:
    game, bot = oddhand.new(name, seed=1, rules=rules), oddhand.bot("random", seed=1)
    while not game.is_over:
        game.play(bot.choose(game.view(game.to_move)))
        for seat in range(game.players):
            game.view(seat).to_json(compact=True)
    return game


def microseconds_a_move(work: Callable[..., oddhand.Game], *arguments: Any) -> float:
    times = []
    for _ in range(3):
        began = process_time()
        moves = work(*arguments).move_count
        times.append(1e6 * (process_time() - began) / moves)
    return min(times)


def main() -> None:
    results = {}
    for name, rules_for in LENGTHS.items():
        short, long = rules_for(10), rules_for(100)
        costs = {
            "play": [microseconds_a_move(play, name, rules) for rules in (short, long)],
            "replay": [
                microseconds_a_move(oddhand.replay, play(name, rules).record()) for rules in (short, long)
            ],
        }
        results[name] = {
            task: {"us_a_move": round(at_10, 1), "long_over_short": round(at_100 / at_10, 2)}
            for task, (at_10, at_100) in costs.items()
        }
        record = json.dumps({**play(name, long).record(), "rules": long})
        released = float(released_python(RELEASED_REPLAY).communicate(record)[0])
        results[name]["replay"]["over_the_release"] = round(costs["replay"][1] / released, 2)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()

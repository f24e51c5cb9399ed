"""How long the coach keeps a player waiting, beside the first release in the same run.

    python benchmarks/bot_speed.py

Each figure is CPU time in a fresh process: the first hint with nothing compiled, the first hint with the
compiled code in the cache, and the review of a 20-round game of Angel between casual bots. What the
mistakes in each review really cost is then found by playing both moves to the end of the round many times.
"""

import json
import subprocess
import sys
import tempfile
from itertools import islice

import typer
from bot_strength import released_python

import oddhand
from oddhand.bots.network import CHANCE
from oddhand.bots.rollouts import LONGEST_ROLLOUT
from oddhand.bots.search import Search
from oddhand.core.notation import read_move
from oddhand.core.record import replay_steps

CHECK_SAMPLES = 2000
TIMED = """
import json, os, sys, time
task, name, os.environ["ODDHAND_CACHE"], record = sys.argv[1:]
import oddhand
game, found = oddhand.new(name, seed=1), []
for _ in range(6):
    game.play(oddhand.bot("casual", seed=1).choose(game.view(game.to_move)))
if task == "review":
    oddhand.hint(game.view(game.to_move))
start = time.process_time()
if task == "review":
    found = [(mistake.index, mistake.better) for mistake in oddhand.review(json.loads(record)).mistakes]
else:
    oddhand.hint(game.view(game.to_move), **({"effort": 0} if task == "look" else {}))
print(json.dumps([time.process_time() - start, found]))
"""


def timed(is_released: bool, *arguments: str) -> tuple[float, list[tuple[int, str]]]:
    if is_released:
        return json.loads(released_python(TIMED, *arguments).communicate()[0])
    return json.loads(subprocess.check_output([sys.executable, "-c", TIMED, *arguments]))


def long_game() -> str:
    rules = {"max_rounds": 20}
    for seed in range(100):
        game, bot = oddhand.new("angel", seed=seed, rules=rules), oddhand.bot("casual", seed=seed)
        while not game.is_over:
            game.play(bot.choose(game.view(game.to_move)))
        if len(game.decks) == rules["max_rounds"]:
            break
    return json.dumps({**game.record(), "rules": rules})


def real_cost(record: str, index: int, better: str) -> float:
    whole = json.loads(record)
    game = next(islice(replay_steps(whole, oddhand.games.find), index, None))
    view = game.view(game.to_move)
    moves = [read_move(view.spec.notation, view.known, move) for move in (better, whole["moves"][index])]
    chances = Search.from_view(view, key=1).sample(moves, CHECK_SAMPLES, LONGEST_ROLLOUT)[
        :, :, view.seat, CHANCE
    ]
    return float((chances[:, 0] - chances[:, 1]).mean())


def main(games: str = "angel,basketball,mixture") -> None:
    for name in games.split(","):
        with tempfile.TemporaryDirectory() as cache:
            print(f"{name}, a first look: {timed(False, 'look', name, cache, '')[0]:.2f} s", flush=True)
            tasks = [("hint", "the first hint ever"), ("hint", "the first after a start")]
            for task, words in tasks + [("review", "the review")] * (name == "angel"):
                record = long_game() if task == "review" else ""
                (now, found), (then, found_then) = (
                    timed(old, task, name, cache, record) for old in (False, True)
                )
                print(
                    f"{name}, {words}: {now:.1f} s; the release {then:.1f} s; {then / now:.1f} times quicker",
                    flush=True,
                )
                for whose, mistakes in (("now", found), ("the release", found_then)) if record else ():
                    costs = [real_cost(record, *mistake) for mistake in mistakes]
                    print(
                        f"  {whose}: {len(costs)} mistakes, of which {sum(cost > 0 for cost in costs)} "
                        f"are real. Together they cost {100 * sum(costs):.0f} percentage points."
                    )


if __name__ == "__main__":
    typer.run(main)

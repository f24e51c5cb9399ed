"""How long the coach keeps a player waiting, beside the first release in the same run.

    python benchmarks/bot_speed.py

Each figure is CPU time in a fresh process: the first hint with nothing compiled, the first hint with the
compiled code in the cache, and the review of a 20-round game of Angel between casual bots.
"""

import json
import subprocess
import sys
import tempfile

import typer
from bot_strength import released_python

import oddhand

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
    found = [mistake.index for mistake in oddhand.review(json.loads(record)).mistakes]
else:
    oddhand.hint(game.view(game.to_move), **({"effort": 0} if task == "look" else {}))
print(json.dumps([time.process_time() - start, found]))
"""


def timed(is_released: bool, *arguments: str) -> tuple[float, list[int]]:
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
                if record:
                    print(
                        f"  mistakes: {len(found)}; the release {len(found_then)}; both "
                        f"{len({*found} & {*found_then})}"
                    )


if __name__ == "__main__":
    typer.run(main)

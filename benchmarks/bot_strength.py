"""One bot against a table of another, taking each seat in turn over the same deals.

    python benchmarks/bot_strength.py angel strong released:strong --rule max_rounds=1 --deals 200

Its share of the wins is printed with a 95% interval over deals, as it fell and with the luck of the cards
taken out. Besides the usual names, a bot may be
`network` for `strong` without its search, or `released:LEVEL` for a level of the first release, from git.
"""

import json
import os
import statistics
import subprocess
import sys
import tarfile
from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from time import process_time
from typing import Annotated, Any

import luck
import typer
from platformdirs import user_cache_path
from scipy import stats

import oddhand
from oddhand.bots import Bot
from oddhand.bots.warming import load
from oddhand.cli import common
from oddhand.core.rng import derive
from oddhand.games import Setting

MakeBot = Callable[[int], Bot]

RELEASE = "e7aa8b4"
# Follows a game move by move, and answers with its bots' moves. A record starts it afresh.
RELEASED_BOTS = """
import json, sys, oddhand
for line in sys.stdin:
    record, moves, level, seed = json.loads(line)
    if record:
        game = oddhand.replay(record)
    for move in moves:
        game.play(move)
    print(oddhand.bot(level, seed).choose(game.view(game.to_move)), flush=True)
"""


def released_python(program: str, *arguments: str) -> subprocess.Popen[str]:
    """A Python that imports the first release. Its files are kept, and so is what it compiles."""
    folder = Path(os.environ.get("ODDHAND_CACHE") or user_cache_path("oddhand", appauthor=False), RELEASE)
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=Path(__file__).parents[1])
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    environment = {**os.environ, "PYTHONPATH": str(folder / "src")}
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [sys.executable, "-c", program, *arguments], stdin=pipe, stdout=pipe, text=True, env=environment
    )


class Released:
    """Stands for the released bots in every seat. They run in a process of their own, on the whole game."""

    def __init__(self) -> None:
        self._process, self._known = released_python(RELEASED_BOTS), (None, 0, 0)

    def move(self, game: oddhand.Game, level: str, seed: int) -> str:
        last_game, decks, moves = self._known
        is_followed = game is last_game and decks == len(game.decks)
        # The release knows only its own rule keys.
        usual = game.spec.options.read(None).to_dict()
        changed = {key: value for key, value in game.rules.items() if value != usual[key]}
        told = (None, game.moves[moves:]) if is_followed else ({**game.record(), "rules": changed}, [])
        print(json.dumps([*told, level, seed]), file=self._process.stdin, flush=True)
        self._known = game, len(game.decks), game.move_count
        return self._process.stdout.readline().strip()


released = cache(Released)


def move_of(name: str, game: oddhand.Game, seed: int) -> str:
    seed = 1000 * seed + game.move_count
    if name.startswith("released:"):
        return released().move(game, name.removeprefix("released:"), seed)
    bot = oddhand.bot("strong", seed, effort=0) if name == "network" else oddhand.bot(name, seed)
    return bot.choose(game.view(game.to_move))


def play_deal(setting: Setting, hero: str | MakeBot, field: str | MakeBot, seed: int) -> dict[str, Any]:
    """The same cards once for each seat of the hero's."""
    players, wins, thinking, lucky = setting.players, [], [], 0.0
    for place in range(players):
        game = oddhand.new(setting.spec.name, players, seed, setting.options.to_dict())
        # A seat's seeds are the same in each game, so the games differ only through the hero's moves.
        table = [(hero if seat == place else field, seed * players + seat) for seat in range(players)]
        made = {seat: make(own_seed) for seat, (make, own_seed) in enumerate(table) if callable(make)}
        while (seat := game.to_move) is not None:
            start, (name, own_seed) = process_time(), table[seat]
            move = made[seat].choose(game.view(seat)) if seat in made else move_of(name, game, own_seed)
            if seat == place:
                thinking.append(process_time() - start)
            lucky += luck.play(game, move, derive(seed, 1000 * game.move_count + place))[place]
        wins.append((place in game.winners) / len(game.winners))
    return {
        "seed": seed,
        "won": statistics.fmean(wins),
        "less_luck": statistics.fmean(wins) - lucky / players,
        "mean_seconds": statistics.fmean(thinking),
        "most_seconds": max(thinking),
    }


def interval(shares: Sequence[float]) -> str:
    margin = stats.sem(shares) * stats.t.ppf(0.975, len(shares) - 1)
    return f"{100 * statistics.fmean(shares):.1f}% ± {100 * margin:.1f}"


def summary(deals: Sequence[dict[str, Any]], players: int) -> str:
    column = {name: [deal[name] for deal in deals] for name in deals[0]}
    return (
        f"{len(deals) * players} games: won {interval(column['won'])}, or {interval(column['less_luck'])} "
        f"without its luck (even is {100 / players:.1f}%); "
        f"CPU a move {1000 * statistics.fmean(column['mean_seconds']):.0f} ms, "
        f"a deal's longest {1000 * statistics.median(column['most_seconds']):.0f} ms"
    )


def level(name: str) -> MakeBot:
    return lambda seed: oddhand.bot(name, seed)


def main(
    game: common.GameName,
    hero: str,
    field: str,
    players: common.Players = None,
    rule: common.RuleChanges = None,
    deals: Annotated[int, typer.Option(min=2, help="Each is played once for every seat.")] = 100,
    log: Annotated[Path | None, typer.Option(help="Keeps finished deals, so that a run can go on.")] = None,
) -> None:
    setting = common.setting_from(game, players, rule, None)
    if {hero, field} & {"strong", "expert"}:
        load(game)
    run = [game, hero, field, setting.players, setting.options.to_dict()]
    lines = log.read_text().splitlines() if log and log.exists() else []
    done = [line["deal"] for line in map(json.loads, lines) if line["run"] == run][:deals]
    for seed in range(len(done), deals):
        done.append(play_deal(setting, hero, field, seed))
        if log:
            with log.open("a") as file:
                print(json.dumps({"run": run, "deal": done[-1]}), file=file)
    print(f"{game}, {hero} against {field}, {summary(done, setting.players)}")


if __name__ == "__main__":
    typer.run(main)

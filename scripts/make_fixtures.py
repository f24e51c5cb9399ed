"""Adds what this version stores to the compatibility fixtures, with what it reads back. Replaces no file.

python -m scripts.make_fixtures VERSION [PART...]
"""

import json
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import oddhand
from oddhand.games import BUILT_IN
from scripts.main_jobs import run
from tests.server.test_compatibility import FIXTURES as SERVER_FIXTURES
from tests.server.test_compatibility import read_back
from tests.server.test_my_play import PRACTICE, answer, finish, settled
from tests.support.guest import Guest, moves_in, play
from tests.support.server import Server

FIXTURES = Path(__file__).parents[1] / "tests" / "promises" / "fixtures"
HOUSE_RULES = {
    "basketball": {"deals": 2, "king_points": 30, "unpaired_ranks": "A,K"},
    "mixture": {"deals": 3, "pair_bonus": 4, "lone_pot": "taken"},
    "angel": {"max_rounds": 2, "angel_value": 20, "opening": "seen"},
}


def keep(path: Path, content: bytes | dict) -> None:
    with path.open("xb") as file:
        file.write(content if isinstance(content, bytes) else f"{json.dumps(content)}\n".encode())
    print(path)


def outcome_of(record: dict) -> dict:
    game = oddhand.replay(record)
    return {"outcome": {"scores": game.scores, "winners": game.winners, "to_move": game.to_move}}


def records(_: Path, version: str) -> None:
    for name in BUILT_IN:
        game, bot = oddhand.new(name, seed=1, rules=HOUSE_RULES[name]), oddhand.bot("casual", seed=1)
        while not game.is_over:
            game.play(bot.choose(game.view(game.to_move)))
        keep(FIXTURES / f"{name}-{version}.json", game.record() | outcome_of(game.record()))


def save(folder: Path, version: str) -> None:
    options = "--names Ann --bots random,casual --seed 1 --pace 0 --save game.json"
    run(folder, f"play basketball --players 3 {options}", "take 1\ndraw\nquit\n")
    record = json.loads((folder / "game.json").read_text(encoding="utf-8"))
    keep(FIXTURES / f"save-{version}.json", record | outcome_of(record))


def trained(folder: Path, version: str) -> None:
    """A bot, and its policy at each move of a game."""
    run(folder, "train basketball --players 2 --steps 100000 --seed 1 -o bot.npz")
    game, bot = oddhand.new("basketball", 2, seed=1), oddhand.bot(str(folder / "bot.npz"), seed=1)
    policies = []
    while not game.is_over:
        view = game.view(game.to_move)
        policies.append({move: round(chance, 5) for move, chance in bot.policy(view).items()})
        game.play(bot.choose(view))
    keep(FIXTURES / f"trained-{version}.npz", (folder / "bot.npz").read_bytes())
    keep(
        FIXTURES / f"trained-{version}.json",
        game.record() | outcome_of(game.record()) | {"policies": policies},
    )


def database(folder: Path, version: str) -> None:
    """An evening that leaves a row in every table of the schema, and a backup made while it runs."""
    with Server(folder, beat_seconds=600, bot_seconds=600) as server:
        host, friend = Guest(server), Guest(server)
        first = finish(host)
        while host.post(f"api/records/{first}/review")["state"] in ("waiting", "running"):
            time.sleep(1)
        host.request("POST", "api/records", content=(FIXTURES / "mixture-0.1.json").read_bytes())
        while not (position := settled(host, PRACTICE)["position"]):
            finish(host)
        answer(host, position, moves_in(position["view"])[0])

        challenge = host.post(f"api/records/{first}/challenge", name="Host")["id"]
        daily = friend.get("api/daily/basketball")["id"]
        play([friend.open(friend.post(f"api/challenges/{challenge}/tries", name="Гость")["id"])])
        friend.open(friend.post(f"api/challenges/{daily}/tries")["id"])
        play([friend], until=lambda game: game["number"] > 10 and game["can_move"])
        unfinished_try = friend.table_id

        host.create(game="basketball", players=2, start=True).until(lambda: host.game["can_move"]).act()
        host.until(lambda: host.game["can_move"]).ask("undo", **host.position)
        after_undo = host.table_id

        host.create(name="Host", game="basketball", rules={"deals": 9})
        friend.open(host.table_id).ask("join", name="Гость")
        friend.ask("chat", text="Добрый вечер")
        host.ask("start")
        play([host.synced(), friend.synced()], until=lambda game: game["number"] > 200 and not game["hold"])
        host.ask("pause", on=True)
        host.ask("add_player", name="Bo")

        tables = [[host.table_id, after_undo], [host.table_id, unfinished_try]]
        then = {"tokens": [host.token, friend.token], "tables": tables}
        host.close(), friend.close()
        then["read"] = read_back(server, then)
        run(folder, "backup backup.sqlite3 --data data")
    shutil.copyfile(server.data / "oddhand.sqlite3", folder / "evening.sqlite3")
    with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as stored:
        for (table,) in stored.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            assert stored.execute(f"SELECT 1 FROM {table}").fetchone(), f"Make the evening fill {table}."
    keep(SERVER_FIXTURES / f"evening-{version}.json", then)
    for name in ("evening", "backup"):
        keep(SERVER_FIXTURES / f"{name}-{version}.sqlite3", (folder / f"{name}.sqlite3").read_bytes())


PARTS = {part.__name__: part for part in (records, save, trained, database)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(f"{__doc__}The parts are {', '.join(PARTS)}.")
    for name in sys.argv[2:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Path(scratch), sys.argv[1])

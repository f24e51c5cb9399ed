"""Runs the installed oddhand's main jobs once each, on a system that the tests have not seen. Needs httpx.

python -m scripts.main_jobs [JOB...]
"""

import json
import os
import platform
import socket
import struct
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import oddhand
import oddhand.batch
from tests.support.guest import Guest, play
from tests.support.server import Server

FIRST_MOVE_BOT = "class First:\n    def choose(self, view):\n        return view.legal_moves()[0]\n"


def run(folder: Path, command: str, typed: str = "") -> str:
    environment = {**os.environ, "ODDHAND_SAVES": str(folder), "ODDHAND_LANGUAGE": "en"}
    arguments = [sys.executable, "-m", "oddhand", *command.split()]
    done = subprocess.run(arguments, cwd=folder, env=environment, input=typed.encode(), capture_output=True)
    errors = done.stderr.decode(errors="replace")
    assert done.returncode == 0 and "Traceback" not in errors, errors
    return done.stdout.decode(errors="replace")


def table(folder: Path) -> None:
    """A game over a socket that outlasts dropped connections, a kill, a backup and a restore."""
    with Server(folder, beat_seconds=600, bot_seconds=600) as server:
        for _ in range(20):
            with socket.create_connection(("127.0.0.1", server.port)) as peer:
                linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
                peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        assert "javascript" in server.http.get("static/main.js").headers["content-type"]
        player = Guest(server).create(game="basketball", players=2, start=True)
        play([player], until=lambda game: game["number"] > 5 and game["can_move"])
        seen = player.game["view"]
        run(folder, "backup copy.sqlite3 --data data")
        server.kill()
        server.start()
        assert player.open(player.table_id).game["view"] == seen
        play([player])
        server.kill()
        run(folder, "restore copy.sqlite3 --data data")
        server.start()
        assert player.open(player.table_id).game["view"] == seen
        player.close()
    assert "Traceback" not in server.log, server.log


def grading(folder: Path) -> None:
    """A daily deal, and its accuracy from the server's background process."""
    with Server(folder, beat_seconds=600, bot_seconds=600, niceness=1) as server:
        player = Guest(server)
        daily = player.get("api/daily/basketball")["id"]
        play([player.open(player.post(f"api/challenges/{daily}/tries")["id"])])
        while any((mine := player.get("api/me/play/basketball"))["working"].values()):
            assert not mine["working"]["failed"], server.log
            time.sleep(1)
        assert mine["results"]["played"] == len(mine["games"]) == 1, mine
        player.close()
    assert "Traceback" not in server.log, server.log


def terminal(folder: Path) -> None:
    """A game that is saved and taken up again."""
    counts = []
    for options in ("angel --seed 1 --save game.json", "--resume game.json"):
        run(folder, f"play {options} --pace 0", "quit\n")
        game = oddhand.replay(json.loads((folder / "game.json").read_text(encoding="utf-8")))
        move = game.legal_moves()[0]
        run(folder, "play --resume game.json --pace 0", f"{move}\nquit\n")
        counts.append(len(json.loads((folder / "game.json").read_text(encoding="utf-8"))["moves"]))
    assert 0 < counts[0] < counts[1], counts


def hint(_: Path) -> None:
    """A hint and a strong bot's move in each game."""
    for name in ("basketball", "mixture", "angel"):
        game = oddhand.new(name, seed=1)
        game.play(oddhand.hint(game.view(game.to_move))[0].move)
        game.play(oddhand.bot("strong", seed=1).choose(game.view(game.to_move)))


def lab(folder: Path) -> None:
    """A tournament with a Python bot on two workers, and a report with charts."""
    (folder / "mine.py").write_text(FIRST_MOVE_BOT)
    assert "First" in run(folder, "tournament basketball --bots random,mine:First --games 20 --workers 2")
    run(folder, "simulate basketball --games 50 --seed 1 -o report.html")
    assert "image/svg+xml" in (folder / "report.html").read_text(encoding="utf-8")


def batch(_: Path) -> None:
    """Many games stepped at once."""
    env = oddhand.batch.env("basketball", players=2, games=8)
    env.reset(seed=1)
    assert sum(env.step(env.choose("casual")).done.sum() for _ in range(100)) >= 8


JOBS = {job.__name__: job for job in (table, grading, terminal, hint, lab, batch)}


def main(names: list[str]) -> int:
    print(f"{platform.platform()}, Python {platform.python_version()}, {Path(oddhand.__file__).parent}")
    failures = 0
    for name in names or JOBS:
        started, result = time.monotonic(), "ok"
        with tempfile.TemporaryDirectory(" игры", ignore_cleanup_errors=True) as folder:
            try:
                JOBS[name](Path(folder))
            except Exception:
                traceback.print_exc()
                failures, result = failures + 1, "FAILED"
        print(f"{name}: {result} ({time.monotonic() - started:.0f} s)")
    return failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""How the table server stands up to many tables of four socket players, on loopback.

    python benchmarks/table_load.py --tables 500 --seconds 20 --json

A move's time runs from sending it until all four players have the new position. Afterwards the server is
killed, and a move counts as lost if it was never confirmed or is not in the database. Then fresh servers play
50 tables with no pause, in turn with boardgame.io if --peer names a folder where it is installed.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from pydantic_core import from_json, to_json
from uvicorn.loops.auto import auto_loop_factory
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

sys.path.insert(0, str(Path(__file__).parent.parent))

from oddhand.games import GAMES
from oddhand.server.launch import allow_open_files
from tests.support.guest import PAGE, moves_in, patched
from tests.support.server import Server

PLAYERS = 4
FLAT_OUT_TABLES = 50
SEATED_AT_ONCE = 20
PATIENCE_SECONDS = 30


@dataclass
class Tally:
    sent: Counter = field(default_factory=Counter)  # by game id
    seconds: list = field(default_factory=list)
    bytes: Counter = field(default_factory=Counter)  # by the game's name, as are moves
    moves: Counter = field(default_factory=Counter)


class Player(asyncio.Protocol):
    """Runs no task of its own, so that the players need less of the machine than the server does."""

    def __init__(self, url, table):
        self.protocol, self.table = ClientProtocol(parse_uri(url), max_size=None), table
        self.snapshot = {"game": None, "members": []}
        self.is_open, self.unread = False, b""

    def connection_made(self, transport):
        self.transport = transport
        self.protocol.send_request(self.protocol.connect())
        transport.writelines(self.protocol.data_to_send())

    def data_received(self, data):
        self.table.bytes += len(data)
        if not self.is_open:
            self.protocol.receive_data(data)
            self.is_open = bool(self.protocol.events_received())
        else:
            self.unread += data
            while text := self.next_frame():
                self.receive(from_json(text))
        self.table.check()

    def next_frame(self):
        """The server's frames are unmasked text, each a whole message: RFC 6455, section 5.2."""
        data = self.unread
        if len(data) < 2:
            return None
        start = {126: 4, 127: 10}.get(data[1], 2)
        stop = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
        if len(data) < stop:
            return None
        self.unread = data[stop:]
        return data[start:stop]

    def receive(self, frame):
        if frame["type"] == "change":
            # Like the peer's players, these parse all that they are sent, and follow only the position.
            self.snapshot = patched(self.snapshot, frame["patch"])
        elif frame["type"] == "table":
            self.snapshot = frame
        elif frame["type"] == "beat":
            self.send("beat")
        elif frame["type"] == "error":
            print(f"Refused: {frame['detail']}", file=sys.stderr)

    def send(self, kind, **fields):
        text = to_json({"type": kind, **fields})
        size = bytes([0x80 | len(text)]) if len(text) < 126 else b"\xfe" + len(text).to_bytes(2)
        self.transport.write(b"\x81" + size + bytes(4) + text)  # A mask of zeros changes nothing.


class Table:
    def __init__(self, number):
        self.rng = random.Random(number)
        self.game_name = list(GAMES)[number % len(GAMES)]
        self.players, self.bytes = [], 0
        self.awaited = self.condition = None

    async def sit_down(self, server, hello):
        def make():
            tokens = [server.http.post("api/token").json()["token"] for _ in range(PLAYERS)]
            host = {"Authorization": f"Bearer {tokens[0]}"}
            return tokens, server.http.post("api/tables", json={"game": self.game_name}, headers=host).json()

        tokens, table = await asyncio.to_thread(make)
        url = f"ws://127.0.0.1:{server.port}/api/tables/{table['id']}/socket"
        for seat, token in enumerate(tokens):
            self.players.append(player := Player(url, self))
            await asyncio.get_running_loop().create_connection(lambda p=player: p, "127.0.0.1", server.port)
            await self.until(lambda: self.players[-1].is_open)
            player.send("hello", token=token, **hello)
            player.send("join", name=f"Player {seat}")
            await self.until(lambda: len(self.players[0].snapshot["members"]) == len(self.players))
        await self.start()

    def check(self):
        if self.awaited and not self.awaited.done() and self.condition():
            self.awaited.set_result(None)

    def until(self, condition):
        self.awaited, self.condition = asyncio.get_running_loop().create_future(), condition
        self.check()
        return self.awaited

    def until_all_see(self, condition):
        return self.until(lambda: all((g := p.snapshot["game"]) and condition(g) for p in self.players))

    async def start(self):
        self.players[0].send("start")
        await self.until_all_see(lambda game: not game["over"])

    async def play(self, tally, pause, ends):
        due, self.bytes = time.perf_counter() + self.rng.uniform(0, pause), 0
        try:
            async with asyncio.timeout(ends - time.perf_counter() + PATIENCE_SECONDS):
                while max(due, time.perf_counter()) < ends:
                    if pause:
                        await asyncio.sleep(max(0, due - time.perf_counter()))
                    await self.move(tally)
                    due += pause * self.rng.uniform(0.5, 1.5)
        except TimeoutError:
            print("A table stalled.", file=sys.stderr)
        tally.bytes[self.game_name] += self.bytes

    async def move(self, tally):
        game = self.players[0].snapshot["game"]
        mover = self.players[game["view"]["to_move"]]
        move = self.rng.choice(moves_in(mover.snapshot["game"]["view"]))
        tally.sent[game["id"]] += 1
        began = time.perf_counter()
        mover.send("move", id=game["number"], move=move, game=game["id"], number=game["number"])
        await self.until_all_see(lambda now: now["number"] > game["number"])
        tally.seconds.append(time.perf_counter() - began)
        tally.moves[self.game_name] += 1
        game = self.players[0].snapshot["game"]
        if game["over"]:
            await self.start()
        elif game["hold"]:
            for reader in game["hold"]["waiting"]:
                self.players[reader].send("go_on", game=game["id"], number=game["number"])
            await self.until_all_see(lambda now: not now["hold"])


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


async def drive(server, table_count, seconds, pause, hello):
    tables, tally = [Table(number) for number in range(table_count)], Tally()
    for first in range(0, table_count, SEATED_AT_ONCE):
        seating = (table.sit_down(server, hello) for table in tables[first : first + SEATED_AT_ONCE])
        await asyncio.wait_for(asyncio.gather(*seating), PATIENCE_SECONDS)
    process = psutil.Process(server.process.pid)
    began, cpu_before, most_bytes = time.perf_counter(), cpu_seconds(process), 0
    own_before = time.process_time()
    playing = asyncio.gather(*(table.play(tally, pause, began + seconds) for table in tables))
    while not playing.done():
        await asyncio.wait([playing], timeout=0.5)
        most_bytes = max(most_bytes, process.memory_info().rss)
    playing.result()
    elapsed, cpu = time.perf_counter() - began, cpu_seconds(process) - cpu_before
    own_cpu = time.process_time() - own_before
    server.kill()
    for table in tables:
        for player in table.players:
            player.transport.abort()

    with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as database:
        stored = Counter(dict(database.execute("SELECT game, count(*) FROM moves GROUP BY game")))
    moves, percentiles = len(tally.seconds), statistics.quantiles(tally.seconds, n=100, method="inclusive")
    return {
        "tables": table_count,
        "moves": moves,
        "lost_moves": max(tally.sent.total() - moves, (tally.sent - stored).total()),
        "p50_ms": round(percentiles[49] * 1000, 1),
        "p99_ms": round(percentiles[98] * 1000, 1),
        "server_mb": round(most_bytes / 1e6),
        "moves_per_second": round(moves / elapsed),
        "server_cpu_ms_per_move": round(cpu / moves * 1000, 2),
        "players_cpu_ms_per_move": round(own_cpu / moves * 1000, 2),
        "bytes_per_move": round(tally.bytes.total() / moves / PLAYERS),
        **{f"bytes_in_{name}": round(tally.bytes[name] / n / PLAYERS) for name, n in tally.moves.items()},
    }


def measure(tables, seconds, pause, options):
    room = {"tables": max(tables, 1000), "connections": max(PLAYERS * tables, 4000)}
    allow_open_files(room["connections"])
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as scratch,
        Server(scratch, **room) as server,
        asyncio.Runner(loop_factory=auto_loop_factory()) as runner,
    ):
        # The players' own collections would be counted as the server's delay.
        gc.collect()
        gc.disable()
        return runner.run(drive(server, tables, seconds, pause, {} if options.snapshots else PAGE))


def measure_peer(folder, seconds):
    def node(*arguments):
        environment = {**os.environ, "NODE_PATH": f"{folder}/node_modules", "NODE_ENV": "production"}
        command = ["node", Path(__file__).with_name("table_peer.js"), *map(str, arguments)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    with node("serve") as server:
        try:
            port = next((line.split()[1] for line in server.stdout if line.startswith("port ")), None)
            if port is None:
                sys.exit(f"Run `npm install boardgame.io@0.50.2` in {folder} first.")
            with node("play", port, FLAT_OUT_TABLES, seconds) as players:
                players.stdout.readline()
                cpu_before = cpu_seconds(process := psutil.Process(server.pid))
                counted = json.loads(players.stdout.readline())
                cpu = cpu_seconds(process) - cpu_before
        finally:
            with suppress(ProcessLookupError):
                server.kill()
    return {
        "moves_per_second": round(counted["moves"] / seconds),
        "server_cpu_ms_per_move": round(cpu / counted["moves"] * 1000, 2),
        "players_cpu_ms_per_move": round(counted["microseconds"] / counted["moves"] / 1000, 2),
        "bytes_per_move": round(counted["bytes"] / counted["moves"] / PLAYERS),
    }


def medians(runs):
    figures = {key: statistics.median_low(run[key] for run in runs) for key in runs[0]}
    return figures | {key: sum(run[key] for run in runs) for key in ("lost_moves",) if key in figures}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tables", type=int, default=500, help="that make a move a second; 0 skips them")
    parser.add_argument("--seconds", type=float, default=20, help="half as long with no pause")
    parser.add_argument("--rounds", type=int, default=1, help="with no pause; the medians are given")
    parser.add_argument("--peer", type=Path, help="a folder where `npm install boardgame.io@0.50.2` was run")
    parser.add_argument("--snapshots", action="store_true", help="ask for whole snapshots, not for changes")
    parser.add_argument("--folder", help="where the database goes; a RAM disk would flatter it")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    paced = measure(options.tables, options.seconds, 1, options) if options.tables else {}
    runs = {"no_pause": [], "boardgame_io": []}
    for _ in range(options.rounds):
        runs["no_pause"].append(measure(FLAT_OUT_TABLES, options.seconds / 2, 0, options))
        if options.peer:
            runs["boardgame_io"].append(measure_peer(options.peer.resolve(), options.seconds / 2))
    flat_out = {name: medians(rounds) for name, rounds in runs.items() if rounds}
    if "boardgame_io" in flat_out:
        speeds = ([run["moves_per_second"] for run in rounds] for rounds in runs.values())
        flat_out["no_pause"]["times_peer"] = [round(a / b, 2) for a, b in zip(*speeds, strict=True)]
    if options.json:
        print(json.dumps({**paced, **flat_out}))
        return
    columns = {"paced": paced, **flat_out} if paced else flat_out
    print(" " * 24, *(f"{name:>14}" for name in columns))
    for key in flat_out.get("no_pause", paced):
        print(f"{key:24}", *(f"{column.get(key, '')!s:>14}" for column in columns.values()))


if __name__ == "__main__":
    main()

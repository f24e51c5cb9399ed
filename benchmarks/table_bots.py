"""The pace of solo tables against three experts, with the server on one core where that can be set.

    python benchmarks/table_bots.py --tables 100

Each player moves at random after a second. A bot's move is timed from the move before it, unless a trick or a
score was on show between them; the usual pace is 0.9 s. One player takes a hint at each turn.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from oddhand.games import BUILT_IN
from tests.support.guest import PAGE, Guest
from tests.support.server import Server


def sit(server, number):
    game = list(BUILT_IN)[number % len(BUILT_IN)]
    return Guest(server, **PAGE).create(game=game, players=4, level="expert", start=True)


def first_hint(player):
    """The seconds until the first answer, and until the last."""
    player.until(lambda: player.game["can_move"])
    began, hint = time.perf_counter(), player.answer("hint", **player.position)
    first = time.perf_counter() - began
    while hint["type"] != "hint" or hint["refining"]:
        hint = player.receive()
    player.close()
    return [round(first, 2), round(time.perf_counter() - began, 2)]


def play(player, ends, hints):
    moves, last, since = [], None, 0
    while time.perf_counter() < ends:
        game = player.game
        if game["over"]:
            player.ask("start")
        elif player.is_awaited:
            if hints is not None and game["can_hint"]:
                began = time.perf_counter()
                player.answer("hint", **player.position)
                hints.append(time.perf_counter() - began)
            time.sleep(1)
            player.act()
        else:
            player.receive()
        now, game = time.perf_counter(), player.game
        if last is None or game["number"] != last["number"]:
            if last and last["number"] and not last["hold"] and last["view"]["to_move"] != player.seat:
                moves.append((now - since, game["bots_shortfall"] or "none"))
            last, since = game, now
    player.close()
    return moves


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=30)
    options, hints = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder, Server(folder, pace=1, beat_seconds=30) as server:
        process = psutil.Process(server.process.pid)
        with suppress(AttributeError):
            process.cpu_affinity(process.cpu_affinity()[:1])
        first_hints = [first_hint(sit(server, number)) for number in range(len(BUILT_IN))]
        with ThreadPoolExecutor(options.tables) as threads:
            players = list(threads.map(lambda number: sit(server, number), range(options.tables)))
            cpu, ends = sum(process.cpu_times()[:2]), time.perf_counter() + options.seconds
            tables = threads.map(
                lambda each: play(each, ends, hints if each is players[0] else None), players
            )
            seconds, shortfalls = zip(*(move for moves in tables for move in moves), strict=True)
        cpu = sum(process.cpu_times()[:2]) - cpu
    percentiles = statistics.quantiles(seconds, n=100, method="inclusive")
    figures = {
        "first_hint_and_refined_seconds": dict(zip(BUILT_IN, first_hints, strict=True)),
        "bot_moves": len(seconds),
        "p50_seconds": round(percentiles[49], 2),
        "p95_seconds": round(percentiles[94], 2),
        "shortfalls": Counter(shortfalls),
        "slowest_hint_seconds": round(max(hints, default=0), 2),
        "server_cores": round(cpu / options.seconds, 2),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()

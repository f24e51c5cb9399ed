"""A move late in a long game takes the same work as an early one. Work is counted, not timed."""

import asyncio
import cProfile
import pstats
import tracemalloc
from contextlib import closing
from types import SimpleNamespace

import pytest

import oddhand
from oddhand.server.addresses import site_for
from oddhand.server.limits import Limits
from oddhand.server.storage import Database
from oddhand.server.tables import messages, play, setup
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.table import Table

LONG_GAMES = {
    "basketball": {"deals": 100},
    "mixture": {"deals": 1000, "stack": 10_000, "max_bet": 2},
    "angel": {"target": 100, "max_rounds": 1000},
}
SAMPLE = 90


async def cost_after(database, name, moves):
    wish = messages.NewTable(game=name, rules=LONG_GAMES[name], players=4)
    state, _ = setup.new_table("person", wish, None)
    setup.line_up(state, messages.Lineup(type="lineup", seats=[messages.Place(bot="casual")] * 3))
    match, bot = play.deal(state, seed=1), oddhand.bot("random", seed=1)
    for _ in range(moves):
        match.play(bot.choose(match.game.view(match.game.to_move)))
    table = Table(state, match, database, site_for("127.0.0.1", 1, None, share=False), Limits(pace=0))
    frames = []
    table.connections.append(connection := Connection(SimpleNamespace(write=frames.append)))
    connection.person = "person"

    sent, profile = 0, cProfile.Profile()
    peaks = []
    tracemalloc.start()
    for _ in range(SAMPLE):
        move = bot.choose(match.game.view(match.game.to_move))
        tracemalloc.reset_peak()
        held, _ = tracemalloc.get_traced_memory()
        with profile:
            async with table.change():
                play.make_move(table, move)
        peaks.append(tracemalloc.get_traced_memory()[1] - held)
        sent += sum(map(len, frames))
        frames.clear()
    tracemalloc.stop()
    return {"calls": pstats.Stats(profile).total_calls, "bytes": sent, "memory": sorted(peaks)[SAMPLE // 2]}


@pytest.mark.parametrize("name", LONG_GAMES)
def test_a_move_costs_the_same_twenty_times_further_into_a_game(tmp_path, name):
    async def costs(database):
        return [await cost_after(database, name, moves) for moves in (150, 3000)]

    with closing(Database(tmp_path / "db")) as database:
        early, late = asyncio.run(costs(database))
    for measure in early:
        assert late[measure] < 1.5 * early[measure], measure

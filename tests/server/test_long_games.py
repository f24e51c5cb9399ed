"""Late in a long game, all takes the same work as early on. Work is counted, not timed."""

import asyncio
import cProfile
import json
import pstats
import sqlite3
import tracemalloc
from contextlib import closing
from types import SimpleNamespace

import pytest

import oddhand
from oddhand.core.record import replay_steps
from oddhand.games import find
from oddhand.server import storage
from oddhand.server.addresses import site_for
from oddhand.server.identity import Sender
from oddhand.server.limits import Limits
from oddhand.server.storage import Database
from oddhand.server.tables import messages, play, setup
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.match import load, tail_of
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


async def stored_game(database, name, moves):
    """Plays at a real table, and gives it with a view of each position."""
    await database.read("PRAGMA synchronous = OFF")
    state, _ = setup.new_table("person", messages.NewTable(game=name, rules=LONG_GAMES[name]), None)
    setup.line_up(state, messages.Lineup(type="lineup", seats=[messages.Place(bot="casual")] * 3))
    match, bot, views = play.deal(state, seed=1), oddhand.bot("random", seed=1), []
    await database.write(play.opened(state, match, Sender("person", "")))
    table = Table(state, match, database, site_for("127.0.0.1", 1, None, share=False), Limits(pace=0))
    for _ in range(moves):
        views.append(match.game.view(0))
        async with table.change():
            play.make_move(table, bot.choose(match.game.view(match.mover)))
    return table, views


def view_in(match):
    view = match.present(0, look=True)
    return {**view, "history": json.loads(match.events_json(0, view["history_from"], look=True))}


@pytest.mark.parametrize("name", LONG_GAMES)
def test_any_position_is_loaded_from_a_few_deals_and_plays_on_as_before(tmp_path, name):
    async def check(database):
        table, views = await stored_game(database, name, 1000)
        game, moves = table.state.game.id, table.match.game.moves
        for number in range(0, 900, 47):
            assert len((await tail_of(database, game, number, number)).record["moves"]) < 400
            match = await load(database, game, 1, number)
            assert view_in(match) == views[number].to_dict(compact=True)
        mark = match.mark
        for move in moves[number:999]:
            match.play(move)
        assert view_in(match) == views[999].to_dict(compact=True)
        assert view_in(await match.back_at(mark)) == views[number].to_dict(compact=True)

        # As after an upgrade, and then as after an undo.
        await database.write([("UPDATE checkpoints SET start = ?", ['{"code": "of another version"}'])])
        assert view_in(await load(database, game, 1, 999)) == views[999].to_dict(compact=True)
        assert len((await tail_of(database, game, 999, 999)).record["moves"]) < 400
        await database.write(storage.drop_moves(game, 500))
        assert view_in(await load(database, game, 1)) == views[500].to_dict(compact=True)

    with closing(Database(tmp_path / "db")) as database:
        asyncio.run(check(database))


def test_the_last_page_of_an_uploaded_game_needs_only_its_last_deals(server, guest):
    game, bot = oddhand.new("angel", seed=1, rules=LONG_GAMES["angel"]), oddhand.bot("random", seed=1)
    for _ in range(1000):
        game.play(bot.choose(game.view(game.to_move)))
    reader, record = guest(), game.record()
    past = reader.post("api/records", **record)
    views = [each.view(2) for each in replay_steps(record, find)]
    # Were the first moves replayed, this would stop them.
    with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as database, database:
        spoil = "UPDATE games SET opening = json_set(opening, '$.moves[0]', 'nonsense') WHERE id = ?"
        database.execute(spoil, [past["id"]])
    page = reader.get(f"api/records/{past['id']}/views", seat=2, start=950, sentences=1)
    assert page["views"] == [view.to_dict(compact=True) for view in views[950:]]
    assert list(map(len, page["sentences"])) == [len(view["history"]) for view in page["views"]]

import asyncio
import random
import sqlite3
import threading
from contextlib import closing, suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

import oddhand
from oddhand.core.errors import OddhandError
from oddhand.games import GAMES
from oddhand.server import storage
from oddhand.server.refusals import Refusal
from oddhand.server.storage import Database
from tests.support.forked_server import ForkedServer
from tests.support.guest import PAGE, Refused, on_turn, play, refused


def test_fifty_kills_during_play_lose_no_move_that_anyone_saw(tmp_path, guest):
    rng, acknowledged, last_seen = random.Random(0), {}, {}

    def take_a_turn(player):
        player.until(lambda: player.is_awaited or player.game["over"])
        if player.game["over"]:
            player.ask("start")
        else:
            position = player.game["id"], player.game["number"]
            if move := player.act(rng):
                acknowledged[position] = move

    with ForkedServer(tmp_path) as server:
        players = [
            guest(server, **hello).create(game=name, start=True) for name in GAMES for hello in ({}, PAGE)
        ]
        for player in players:
            player.ask("settings", open_look=True)
        for kill in range(50):
            player = players[kill % len(players)]
            take_a_turn(player.open(player.table_id))
            killer = threading.Timer(rng.uniform(0, 0.02), server.kill)
            killer.start()
            with suppress(ConnectionClosed):
                while True:
                    take_a_turn(player)
            killer.join()
            seen = player.game
            last_seen[seen["id"], seen["number"]] = seen["view"]
            server.start()

        for player in players:
            # Refused if the game has just ended by itself.
            with suppress(Refused):
                player.open(player.table_id).ask("end")
        games = {game for game, _ in [*acknowledged, *last_seen]}
        records = {game: player.get(f"api/records/{game}/file") for game in games}
        assert len(acknowledged) >= 25
        assert {(game, n): records[game]["moves"][n] for game, n in acknowledged} == acknowledged
        for (game, number), view in last_seen.items():
            (stored,) = player.get(f"api/records/{game}/views", seat=0, start=number, count=1)["views"]
            assert stored == view
    assert "Traceback" not in server.log


def test_a_paused_evening_is_all_there_next_week(tmp_path, playing):
    with ForkedServer(tmp_path) as server:
        host, friend = playing(2, at=server, game="basketball", rules={"deals": 2})
        play([host, friend], until=lambda game: game["hold"])
        host.ask("go_on", **host.position)
        friend.ask("chat", text="Next week?")
        host.ask("pause", on=True)
        before = friend.synced().table, friend.chat
        server.kill()
        server.start()
        host.open(host.table_id)
        assert (friend.open(host.table_id).synced().table, friend.chat) == before
        host.ask("pause", on=False)
        play([host, friend])


@pytest.mark.skipif(
    not hasattr(psutil.Process, "rlimit"), reason="Needs a limit on another process's file size."
)
def test_a_move_that_cannot_be_saved_is_refused_and_nobody_sees_it(tmp_path, playing):
    with ForkedServer(tmp_path) as server:
        people = playing(2, at=server, game="basketball")
        player = on_turn(people)
        other, before = people[1 - player.seat].synced(), player.game
        process, unlimited = psutil.Process(server.process.pid), psutil.RLIM_INFINITY
        process.rlimit(psutil.RLIMIT_FSIZE, ((server.data / "oddhand.sqlite3-wal").stat().st_size, unlimited))

        with refused("storage") as caught:
            player.ask("move", move="draw", **player.position)
        assert "full" in caught[0].detail and str(tmp_path) not in caught[0].detail
        with refused("storage"):
            other.ask("chat", text="Lost?")
        with refused("storage"):
            other.post("api/tables")
        assert player.open(player.table_id).game == before
        assert {frame["game"]["number"] for frame in other.synced().frames if frame.get("game")} == {0}
        assert "free some space" in server.log

        process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
        play(people)
        assert oddhand.replay(player.get(f"api/records/{player.game['id']}/file")).is_over


def test_a_commit_waits_for_the_disk(tmp_path):
    with closing(storage.connect(tmp_path / "db")) as connection:
        settings = [
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")
        ]
    assert settings == ["wal", 2]


def test_a_write_that_does_not_fit_is_not_made_in_part(tmp_path):
    async def fill(database):
        await database.read("PRAGMA max_page_count = 20")
        insert = "INSERT INTO tables VALUES (?, ?, 0)"
        with pytest.raises(Refusal, match="full"):
            await database.write([(insert, ("small", "")), (insert, ("large", "x" * 1_000_000))])
        await database.write([(insert, ("later", ""))])
        return await database.read("SELECT id FROM tables")

    with closing(Database(tmp_path / "db")) as database:
        assert asyncio.run(fill(database)) == [("later",)]


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def orphan_the_log(path):
    path.write_bytes(b"")
    path.with_name("db-wal").write_bytes(b"the last commits")


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "damaged"),
        (orphan_the_log, "damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer oddhand"),
        (lambda path: run_sql(path, "PRAGMA application_id = 1"), "another program"),
    ],
)
def test_a_database_that_cannot_be_trusted_is_named_and_left_untouched(tmp_path, spoil, complaint):
    path = tmp_path / "db"
    storage.connect(path).close()
    spoil(path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(OddhandError, match=complaint):
        storage.connect(path)
    assert {file: file.read_bytes() for file in before} == before


def test_a_migration_is_made_once_and_whole_or_not_at_all(tmp_path):
    path, add = tmp_path / "db", "ALTER TABLE tables ADD COLUMN note TEXT"
    with closing(storage.connect(path)) as connection:
        connection.execute("INSERT INTO tables VALUES ('kept', '{}', 0)")
    with pytest.raises(OddhandError, match="missing"):
        storage.connect(path, [*storage.MIGRATIONS, f"{add}; DELETE FROM tables; DROP TABLE missing"])
    for _ in range(2):
        with closing(storage.connect(path, [*storage.MIGRATIONS, add])) as connection:
            assert connection.execute("SELECT id, note FROM tables").fetchall() == [("kept", None)]

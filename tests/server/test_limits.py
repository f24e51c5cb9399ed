import json
import socket
import time

import pytest
from websockets.exceptions import ConnectionClosed

from oddhand.core.errors import OddhandError
from oddhand.server.limits import MESSAGE_BYTES, Limits
from tests.support.forked_server import ForkedServer
from tests.support.guest import on_turn, open_socket, play, refused

BEAT = 0.6


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    limits = {"tables": 2, "members": 2, "visitors": 2, "member_connections": 2, "connections": 6}
    limits |= {"idle_seconds": 0.1, "messages_per_second": 20, "beat_seconds": 600}
    with ForkedServer(tmp_path_factory.mktemp("small"), **limits) as small:
        yield small
    assert "Traceback" not in small.log


@pytest.fixture
def small(running):
    wait_for(running, tables=0, sockets=0)
    return running


def wait_for(server, **figures):
    deadline = time.monotonic() + 60
    while not figures.items() <= server.http.get("healthz").json().items():
        assert time.monotonic() < deadline, figures
        time.sleep(0.02)


def read_to_the_end(connection):
    frames = []
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            frames.append(json.loads(connection.recv(60)))
    return frames, closed.value


def test_a_full_table_says_so_and_can_still_be_watched(small, party, guest):
    host, _ = party(2, at=small)
    visitor = guest(small).open(host.table_id)
    assert visitor.table["you"]["join_refusal"] == "table_full"
    with refused("table_full"):
        visitor.ask("join", name="Third")


def test_a_crowd_of_visitors_cannot_keep_a_player_out(small, party, guest):
    (host,) = party(1, at=small)
    for _ in range(2):
        guest(small).open(host.table_id)
    with refused("too_many_connections"):
        guest(small).open(host.table_id)
    assert guest(small, host.token).open(host.table_id).member == host.member
    with refused("too_many_connections"):
        guest(small, host.token).open(host.table_id)


def test_past_the_limits_on_tables_and_connections_the_others_play_on(small, playing, guest):
    tables = [playing(2, at=small) for _ in range(2)]
    with refused("too_many_tables"):
        guest(small).create()
    for people in tables:
        guest(small).open(people[0].table_id)
    with refused("too_many_connections") as caught:
        guest(small).open(tables[0][0].table_id)
    assert not caught[0].fatal
    for people in tables:
        on_turn(people).act()


def test_an_idle_table_leaves_memory_and_comes_back_as_it_was(small, guest):
    player = guest(small).create(game="mixture", start=True)
    play([player], until=lambda game: game["number"] > 4 and game["can_move"])
    before = player.table
    player.close()
    wait_for(small, tables=0)
    assert player.open(player.table_id).table == before


def test_a_flood_is_cut_off(small, party):
    flooder, host = party(2, at=small)
    with pytest.raises(ConnectionClosed):
        while True:
            flooder.send("beat")
    assert read_to_the_end(flooder.socket)[0][-1]["code"] == "too_fast"
    host.ask("chat", text="Still here")


def test_an_oversized_message_closes_its_socket(party):
    host, friend = party(2)
    friend.send("chat", text="x" * MESSAGE_BYTES)
    assert read_to_the_end(friend.socket)[1].rcvd.code == 1009
    assert host.synced().chat == []


def test_a_guest_who_stops_reading_is_dropped_and_holds_nobody_up(server, party, guest):
    (host,) = party(1)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.connect(("127.0.0.1", server.port))
    slow = guest()
    slow.socket = open_socket(server.url, host.table_id, sock=narrow, max_queue=1, close_timeout=0.1)
    slow.send("hello", token=slow.token)
    slow.send("join", name="Slow")
    host.until(lambda: len(host.table["members"]) == 2)
    for _ in range(2000):
        host.ask("chat", text="😀" * 300)
        host.frames.clear()
        if not host.table["members"][1]["present"]:
            return
    pytest.fail("The slow guest was never dropped.")


def test_the_heartbeat_shows_a_dead_phone_as_away_and_requests_are_rationed(tmp_path, guest):
    with ForkedServer(tmp_path, beat_seconds=BEAT, requests_per_second=0.2) as server:
        silent, host = guest(server), guest(server).create(name="Host")
        silent.open(host.table_id).send("join", name="Silent")
        host.until(lambda: [member["present"] for member in host.table["members"]] == [True, False])
        assert {"type": "beat"} in host.frames
        with refused("too_fast"):
            for _ in range(50):
                host.post("api/tables")


@pytest.mark.parametrize("text", ["many", "0", "-1", "nan", "inf"])
def test_a_limit_that_is_not_a_positive_number_is_named(monkeypatch, text):
    monkeypatch.setenv("ODDHAND_TABLES", text)
    with pytest.raises(OddhandError, match="ODDHAND_TABLES"):
        Limits.from_environment()

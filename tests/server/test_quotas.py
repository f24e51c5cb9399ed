"""Quotas, and deleting one's own games."""

import json
import socket
import sqlite3
from contextlib import closing

import pytest

import oddhand
from tests.server.test_assets import PAINTED
from tests.support.forked_server import ForkedServer
from tests.support.guest import play, refused


def upload(person, seed, address=None, **extra):
    record = {**oddhand.new("basketball", players=2, seed=seed).record(), **extra}
    headers = {"Authorization": f"Bearer {person.token}", **({"X-Forwarded-For": address} if address else {})}
    return person.server.http.post("api/records", content=json.dumps(record), headers=headers).json()


def rows_about(server, *items):
    with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as database:
        return [line for line in database.iterdump() if any(item in line for item in items)]


def test_past_a_quota_nothing_new_is_stored_until_something_is_deleted(tmp_path, guest):
    # Room for the table, its longest game and a new one.
    with ForkedServer(tmp_path, person_megabytes=0.013, address_megabytes=1) as server:
        player = guest(server).create(game="basketball", players=2, start=True)
        first, second, third, fourth = (upload(player, seed) for seed in range(4))
        assert "id" in third and fourth["code"] == "quota" and "0.013 MB" in fourth["detail"]
        assert upload(player, 0, names=["Under", "Other names"])["id"] == first["id"]
        with refused("quota"):
            player.post("api/tables")
        play([player])
        with refused("quota"):
            player.ask("start")
        assert "id" in upload(guest(server), 3)

        for past in (first, second, third):
            player.request("DELETE", f"api/records/{past['id']}")
        player.ask("start")
        assert len(player.get("api/records")["records"]) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", *["::ffff:127.0.0.1"] * socket.has_dualstack_ipv6()])
def test_each_address_behind_a_proxy_has_its_own_quota(tmp_path, guest, host):
    """The second host is loopback on an IPv6 socket, where the proxy looks as it does under `--host ::`."""
    with ForkedServer(tmp_path, args=["--host", host], address_megabytes=0.003) as server:
        addresses = ["192.0.2.1", "192.0.2.2", "2001:db8::1", "192.0.2.1", "::ffff:192.0.2.2", "2001:db8::2"]
        codes = [upload(guest(server), 0, address).get("code") for address in addresses]
        assert codes == [None] * 3 + ["quota"] * 3
        assert not rows_about(server, "192.0.2")


def test_a_tables_chat_counts_against_the_quota(tmp_path, guest):
    with ForkedServer(tmp_path, person_megabytes=0.013) as server:
        host = guest(server).create()
        host.post("api/tables")
        for _ in range(7):
            host.ask("chat", text="ж" * 300)
        with refused("quota"):
            host.post("api/tables")


def test_a_full_server_says_so(tmp_path, guest):
    with ForkedServer(tmp_path, megabytes=0.01) as server, refused("server_full"):
        guest(server).create()


def test_a_shared_game_stays_until_its_last_owner_deletes_it(server, playing, guest):
    host, friend = playing(2, game="basketball")
    game = host.game["id"]
    with refused("no_record"):
        host.request("DELETE", f"api/records/{game}")
    play([host, friend])
    with refused("no_record"):
        guest().request("DELETE", f"api/records/{game}")

    host.request("DELETE", f"api/records/{game}")
    assert host.get("api/records")["records"] == []
    assert oddhand.replay(friend.get(f"api/records/{game}/file")).is_over
    friend.request("DELETE", f"api/records/{game}")
    assert host.synced().table["stage"] == "lobby" and host.table["tally"]
    assert not rows_about(server, game)
    host.ask("start")


@pytest.mark.parametrize("finished", [False, True])
def test_a_game_against_bots_is_deleted_with_its_table(server, guest, finished):
    player = guest().create(game="basketball", players=2, start=True)
    play([player], until=lambda game: game["over"] or (game["number"] > 2 and not finished))
    game, table = player.game["id"], player.table_id
    player.request("DELETE", f"api/records/{game}" if finished else f"api/tables/{table}")
    with refused("no_table"):
        player.until(lambda: False)
    with refused("no_table"):
        player.open(table)
    assert not rows_about(server, game, table)


def test_only_the_last_person_at_a_table_deletes_it_and_its_finished_games_stay(playing, guest):
    host, friend = playing(2, game="basketball")
    host.ask("end")
    for person in (host, guest()):
        with refused("not_host"):
            person.request("DELETE", f"api/tables/{host.table_id}")
    friend.ask("leave")
    host.request("DELETE", f"api/tables/{host.table_id}")
    (past,) = friend.get("api/records")["records"]
    assert friend.get(f"api/records/{past['id']}/views")["views"]
    friend.request("DELETE", f"api/records/{past['id']}")


def test_a_game_that_is_no_longer_installed_can_be_deleted(tmp_path, guest):
    (tmp_path / "painted.py").write_text(PAINTED)
    with ForkedServer(tmp_path, args=["--game", str(tmp_path / "painted.py")]) as server:
        player = guest(server).create(game="painted", start=True)
        player.ask("end")
        unfinished = player.post("api/tables", game="painted", start=True)["id"]
    with ForkedServer(tmp_path) as server:
        for route in (f"api/records/{player.game['id']}", f"api/tables/{unfinished}"):
            guest(server, player.token).request("DELETE", route)
        assert not rows_about(server, "painted", player.table_id, unfinished)

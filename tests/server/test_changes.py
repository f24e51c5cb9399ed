"""Numbered changes: they add up to the snapshots that other sockets get, and they stay small."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oddhand
from oddhand.server.tables.match import Match
from oddhand.server.tables.snapshots import difference
from tests.support.forked_server import ForkedServer
from tests.support.games import SETTINGS, finished, setting_id
from tests.support.guest import PAGE, patched, play

GAMES = {"basketball": {"deals": 4}, "mixture": {"deals": 5, "max_bet": 2}, "angel": {"max_rounds": 4}}
FICKLE = """
from types import SimpleNamespace
from oddhand.games.angel.rules import Angel
from oddhand.kit import Parts

def describe(known, seat, look):
    return {"played": known.trick.size} if known.trick else {"leading": True}

class Fickle(Angel):
    parts = Parts(view=SimpleNamespace(describe=describe))
"""
VALUES = st.recursive(
    st.none() | st.integers(2, 4) | st.just("text"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("a0="), inner, max_size=2),
    max_leaves=6,
) | st.lists(st.none() | st.integers(2, 4), min_size=9, max_size=10)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(VALUES, VALUES)
def test_a_patch_turns_any_value_into_any_other(old, new):
    patch = json.loads(json.dumps(difference({"key": old}, {"key": new})))
    assert patched({"key": old}, patch) == {"key": new}


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_a_tables_views_are_those_made_afresh_from_what_each_seat_knows(setting):
    """A table makes them from the whole position, and keeps a seat's own fields from move to move."""
    name, players, rules = setting
    for seed in range(2):
        match = Match(oddhand.new(name, players=players, seed=seed, rules=rules))
        for move in [*finished(setting, seed).moves, None]:
            for seat in (None, *range(players)):
                view = match.game.view(seat)
                for look in (False, True):
                    assert match.present(seat, look) == view.without_history(True, look)
            if move:
                assert match.play(move).move == move


@pytest.mark.parametrize("name", GAMES)
def test_changes_add_up_to_the_snapshots_and_a_move_takes_under_700_bytes(guest, name):
    player = guest(sentences=True).create(game=name, rules=GAMES[name], players=4, start=True)
    player.until(lambda: player.is_awaited)
    page = guest(token=player.token, **PAGE).open(player.table_id)
    player.synced().tables.clear()
    play([player], until=lambda game: game["number"] > 8 and game["can_move"])
    player.ask("undo", **player.position)
    player.ask("settings", open_look=True)
    player.ask("chat", text="Hello")
    play([player])
    page.until(lambda: page.table["stage"] == "over")

    rebuilt = [{key: value for key, value in table.items() if key != "serial"} for table in page.tables]
    assert all(table in rebuilt for table in player.tables)
    assert page.chat == player.chat
    changes = [frame for frame in page.frames if frame["type"] == "change"]
    moves = sum("events" in change for change in changes)
    assert len(json.dumps(changes, separators=(",", ":"))) / moves < 700


def test_a_view_whose_keys_come_and_go_keeps_its_history(tmp_path, guest):
    (tmp_path / "fickle.py").write_text(FICKLE)
    with ForkedServer(tmp_path, args=["--game", str(tmp_path / "fickle.py")]) as server:
        player = guest(server, sentences=True).create(game="fickle", start=True)
        player.until(lambda: player.is_awaited)
        page = guest(server, player.token, **PAGE).open(player.table_id)
        play([player], until=lambda game: game["number"] > 12 and game["can_move"])
        page.until(lambda: page.game["number"] == player.game["number"] and page.game["can_move"])
        assert page.game == player.game
        assert {"leading" in table["game"]["view"] for table in page.tables} == {True, False}


def test_sync_brings_a_whole_snapshot_with_the_next_number(guest):
    page = guest(**PAGE).create()
    serial = page.table["serial"]
    assert (page.ask("sync")[-3]["type"], page.table["serial"]) == ("table", serial + 1)
    assert "serial" not in guest(token=page.token).open(page.table_id).table

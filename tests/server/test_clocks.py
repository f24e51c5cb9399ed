import time

import pytest

from oddhand.server.tables import clocks
from tests.support.forked_server import ForkedServer
from tests.support.guest import on_turn, play, refused

PACE = 0.05


@pytest.fixture(scope="module")
def paced(tmp_path_factory):
    with ForkedServer(tmp_path_factory.mktemp("paced"), pace=PACE, beat_seconds=600) as running:
        yield running


def at_a_score(playing, size=2):
    people = playing(size, game="basketball", rules={"deals": 2})
    play(people, until=lambda game: game["hold"])
    return people


def test_bots_pause_before_each_move_and_a_trick_stays_up(paced, guest):
    player = guest(paced).create(game="angel", start=True)
    player.until(lambda: player.game["can_move"])
    began, first = time.monotonic(), player.game["number"]
    play([player], until=lambda game: game["hold"])
    held = next(frame["game"] for frame in player.frames if frame.get("game") and frame["game"]["hold"])
    assert (held["hold"]["kind"], held["can_move"], held["view"]["history"][-1]["ends"]) == (
        "trick",
        False,
        "trick",
    )
    player.until(lambda: not player.game["hold"])
    bot_moves = held["number"] - first - 2
    assert time.monotonic() - began >= (bot_moves * clocks.BOT_MOVE + clocks.TRICK) * PACE


def test_a_score_stays_until_everyone_has_gone_on(playing):
    first, second = at_a_score(playing)
    assert first.game["hold"] == {"kind": "deal", "waiting": [0, 1]}
    first.ask("go_on", **first.position)
    assert first.game["hold"] == {"kind": "deal", "waiting": [1]}
    with refused("not_now"):
        (first, second)[first.game["view"]["to_move"]].ask("move", move="draw", **first.position)
    second.ask("go_on", **second.position)
    assert second.game["hold"] is None


def test_a_score_does_not_wait_for_someone_absent(playing):
    first, second = at_a_score(playing)
    first.ask("go_on", **first.position)
    second.close()
    first.until(lambda: first.game["hold"] is None)


def test_a_knocked_out_player_watches_unawaited_and_plays_the_next_game(party):
    people = party(3, game="mixture", rules={"stack": 4, "deals": 50})
    host, out = people[0], []
    while not out:
        host.ask("start")
        play(
            [person.synced() for person in people],
            until=lambda game: game["over"] or "out" in game["view"]["status"],
        )
        if not host.game["over"]:
            out = [people[host.game["view"]["status"].index("out")]]
    host.ask("go_on", everyone=True, **host.position)
    start = len(host.frames)
    play([person.synced() for person in people])
    holds = [frame["game"]["hold"] for frame in host.frames[start:] if frame["type"] == "table"]
    assert not any(out[0].seat in hold["waiting"] for hold in holds if hold)
    assert out[0].game["view"]["hand"] == []
    host.ask("start")
    assert len(out[0].synced().game["view"]["hand"]) == 2


def test_the_host_can_go_on_for_everyone(playing):
    host, friend = at_a_score(playing)
    with refused("not_host"):
        friend.ask("go_on", everyone=True, **friend.position)
    host.ask("go_on", everyone=True, **host.position)
    assert host.game["hold"] is None


def test_a_score_waits_through_a_reload_of_the_only_player(guest):
    player = guest().create(game="basketball", players=2, rules={"deals": 2}, start=True)
    play([player], until=lambda game: game["hold"])
    player.close()
    time.sleep(0.1)
    assert player.open(player.table_id).synced().game["hold"] == {"kind": "deal", "waiting": [0]}


def test_bots_rest_while_nobody_has_the_table_open(guest):
    player = guest()
    for _ in range(4):
        table = player.post("api/tables", game="mixture", players=9, start=True)["id"]
        time.sleep(0.05)
        assert player.open(table).game["number"] == 0


def test_a_turn_timer_makes_one_move_and_an_absence_brings_a_stand_in(playing):
    """Both at once, as each takes five real seconds."""
    timed, deserted = playing(2, game="basketball"), playing(2, game="basketball")
    assert timed[0].game["timer"] is None
    began = time.monotonic()
    timed[0].ask("settings", turn_seconds=5)
    assert 0 < timed[0].game["timer"]["left"] <= 5
    deserted[0].ask("settings", stand_in_seconds=5)
    absent = on_turn(deserted)
    stayer = deserted[1 - absent.seat]
    absent.close()

    timed[0].until(lambda: timed[0].game["number"] == 1)
    assert time.monotonic() - began >= 5
    assert not any(seat["stand_in"] for seat in timed[0].game["seats"])
    stayer.until(lambda: stayer.game["can_move"])
    assert stayer.game["seats"][absent.seat]["stand_in"]
    absent.open(absent.table_id)
    assert not absent.game["seats"][absent.seat]["stand_in"]

import pytest

import oddhand
from oddhand.bots.warming import load
from oddhand.games import GAMES
from tests.support.guest import moves_in, on_turn, play, refused
from tests.support.server import Server


@pytest.mark.parametrize("name", GAMES)
def test_a_game_against_bots_is_played_to_the_end_and_its_record_agrees(guest, name):
    player = guest().create(game=name, rules=dict(GAMES[name].one_deal), start=True)
    assert [seat["bot"] for seat in player.game["seats"]] == [None] + ["casual"] * (
        GAMES[name].default_players - 1
    )
    play([player])
    replayed = oddhand.replay(player.get(f"api/records/{player.game['id']}/file"))
    assert player.table["stage"] == "over"
    assert replayed.is_over
    assert player.game["view"] == replayed.view(0).to_dict(compact=True, look=False)
    assert [standing["wins"] for standing in player.table["tally"]] == [
        seat in replayed.winners for seat in range(replayed.players)
    ]


def test_searching_bots_play_a_game_out(guest):
    load("basketball")
    player = guest().create(game="basketball", players=2, level="strong", start=True)
    play([player])
    assert (player.game["view"]["is_over"], player.game["seats"][1]["bot"]) == (True, "strong")


def test_a_double_click_plays_once_even_when_the_same_seat_moves_next(playing):
    people = playing(4, game="angel", rules={"max_rounds": 1})
    while True:
        player = on_turn(people)
        clicked = player.position
        player.act()
        if player.game["can_move"]:
            break
        # In some deals the last to play never wins a trick.
        if player.game["over"]:
            people[0].ask("start")
    with refused("stale"):
        player.ask("move", move=moves_in(player.game["view"])[0], **clicked)
    assert player.synced().game["number"] == clicked["number"] + 1


def test_a_move_meant_for_the_game_before_is_stale(playing):
    people = playing(2, game="basketball")
    earlier = people[0].position
    people[0].ask("end")
    people[0].ask("start")
    with refused("stale"):
        on_turn(people).ask("move", move="draw", **earlier)


def test_only_the_seat_on_turn_moves_and_only_legally(playing, guest):
    people = playing(2, game="basketball")
    player = on_turn(people)
    before = player.game
    with refused("not_your_turn"):
        people[1 - player.seat].ask("move", move="draw", **player.position)
    with refused("not_member"):
        guest().open(player.table_id).ask("move", move="draw", **player.position)
    with refused("illegal_move") as caught:
        player.ask("move", move="take 11", **player.position)
    assert "11" in caught[0].detail
    assert player.synced().game == before


def test_a_browser_that_missed_everything_is_put_right_by_one_snapshot(playing):
    people = playing(2, game="mixture", rules={"deals": 3})
    play(people, until=lambda game: game["hold"])
    before = people[1].table
    assert people[1].open(people[1].table_id).table == before


def test_the_top_row_is_shown_until_the_first_move_unless_the_table_keeps_it_open(playing):
    people = playing(2, game="basketball")
    player = on_turn(people)
    row = player.game["view"]["slots"][player.seat][:5]
    assert None not in row
    player.ask("move", move="take 10", **player.position)
    assert player.game["view"]["slots"][player.seat][:5] == [None] * 5
    people[0].ask("settings", open_look=True)
    assert player.synced().game["view"]["slots"][player.seat][:5] == row


def test_undo_goes_back_to_before_ones_own_last_move(guest):
    player = guest().create(game="basketball", players=2, start=True)
    player.until(lambda: player.game["can_move"])
    assert not player.game["can_undo"]
    before = player.game
    player.ask("move", move="take 1", **player.position)
    player.until(lambda: player.game["can_move"])
    clicked = player.position
    player.ask("undo", **clicked)
    assert player.game == before
    player.ask("move", move="take 2", **player.position)
    play([player])
    moves = player.get(f"api/records/{player.game['id']}/file")["moves"]
    assert moves[before["number"]] == "take 2"
    assert len(moves) == player.game["number"]


def test_undo_reaches_back_over_the_end_of_a_deal(guest):
    player = guest().create(game="basketball", players=2, rules={"deals": 2}, start=True)
    play([player], until=lambda game: game["hold"])
    player.ask("undo", **player.position)
    assert (player.game["view"]["deal"], player.game["hold"], player.game["can_move"]) == (1, None, True)
    play([player])
    assert oddhand.replay(player.get(f"api/records/{player.game['id']}/file")).is_over


def test_there_is_no_undo_among_friends(playing):
    player = on_turn(playing(2, game="basketball"))
    player.act()
    assert not player.game["can_undo"]
    with refused("no_undo"):
        player.ask("undo", **player.position)


def test_hints_need_the_hosts_leave_and_everyone_sees_their_use(playing):
    people = playing(2, game="basketball")
    player = on_turn(people)
    assert not player.game["can_hint"]
    with refused("hints_off"):
        player.ask("hint", **player.position)
    people[0].ask("settings", hints=True)
    load("basketball")
    advice = player.answer("hint", **player.position)["advice"]
    assert advice[0]["move"] in player.game["view"]["legal_moves"]
    other = people[1 - player.seat].synced()
    assert other.game["seats"][player.seat]["hints"] == 1
    assert not any(frame["type"] == "hint" for frame in other.frames)
    with refused("not_your_turn"):
        other.ask("hint", **other.position)


@pytest.mark.parametrize("name", GAMES)
def test_a_guided_deal_is_the_same_for_everyone_who_plays_it_alike(guest, name):
    records = []
    for _ in range(2):
        learner = guest().create(game=name, guided=True)
        assert learner.game["guided"] and learner.game["seats"][0]["member"] == learner.member
        play([learner], seed=1)
        records.append(learner.get(f"api/records/{learner.game['id']}/file"))
    assert records[0] == records[1]


def test_a_paused_game_takes_no_moves_until_it_is_resumed(playing):
    people = playing(2, game="basketball")
    player = on_turn(people)
    people[0].ask("pause", on=True)
    assert not player.synced().game["can_move"]
    with refused("not_now"):
        player.ask("move", move="draw", **player.position)
    people[0].ask("pause", on=False)
    player.ask("move", move="draw", **player.position)


def test_a_game_ended_early_has_a_record_but_no_place_in_the_tally(playing):
    people = playing(2, game="mixture")
    with refused("not_now"):
        people[0].ask("start")
    people[0].ask("end")
    assert (people[0].table["stage"], people[0].game["ended_early"], people[0].table["tally"]) == (
        "over",
        True,
        [],
    )
    assert people[1].get("api/records")["records"][0]["ended_early"]
    assert not any(person.synced().game["can_move"] for person in people)


def test_an_evening_of_every_game_on_one_link_keeps_a_tally(party):
    people = party(2)
    wins = [0, 0]
    for name, spec in GAMES.items():
        people[0].ask("setup", game=name, rules=dict(spec.one_deal))
        people[0].ask("start")
        play([person.synced() for person in people])
        wins = [won + (seat in people[0].game["view"]["winners"]) for seat, won in enumerate(wins)]
    tally = [(standing["name"], standing["games"], standing["wins"]) for standing in people[1].table["tally"]]
    assert tally[:2] == [("P0", len(GAMES), wins[0]), ("P1", len(GAMES), wins[1])]


def test_undo_takes_back_the_last_move_of_a_game_and_its_place_in_the_tally(guest):
    player = guest().create(game="basketball", players=2, start=True)
    play([player])
    player.ask("undo", **player.position)
    assert (player.table["stage"], player.game["can_move"], player.table["tally"]) == ("playing", True, [])
    assert player.get("api/records")["records"] == []
    with refused("no_record"):
        player.get(f"api/records/{player.game['id']}/file")
    play([player], seed=1)
    (past,) = player.get("api/records")["records"]
    assert past["scores"] == player.game["view"]["scores"]
    assert [row["games"] for row in player.table["tally"]] == [1, 1]


def test_the_host_offers_own_bots_and_a_browser_names_no_others(guest, tmp_path):
    network = GAMES["angel"].part("network")
    offered = ["--bot", "examples.my_bot:Thrifty", "--bot", f"Net={network}"]
    with Server(tmp_path, args=offered, bot_seconds=120) as server:
        assert server.http.get("api/games").json()["levels"][-2:] == ["Thrifty", "Net"]
        for level in ("Thrifty", "Net"):
            player = guest(server).create(game="angel", rules={"max_rounds": 1}, level=level, start=True)
            play([player])
            assert (player.game["view"]["is_over"], player.game["seats"][1]["bot"]) == (True, level)
        assert "did not move" not in server.log
        # It knows only Angel, so here it fails at every move.
        player = guest(server).create(game="basketball", players=2, level="Thrifty", start=True)
        play([player])
        assert player.game["view"]["is_over"] and "AttributeError" in server.log
        lobby = guest(server).create(game="angel")
        with refused("bad_message"):
            lobby.ask("lineup", seats=[{"bot": "examples.my_bot:Thrifty"}])

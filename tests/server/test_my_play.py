"""Accuracy and practice, worked out by a real server's background jobs."""

import json
import sqlite3
import time
from contextlib import closing, suppress

import psutil
import pytest

import oddhand
from oddhand.bots import LEVELS
from oddhand.bots.grading import Tally
from oddhand.server import progress
from oddhand.server.identity import digest
from tests.support.examples import EXAMPLES
from tests.support.forked_server import ForkedServer
from tests.support.guest import Guest, moves_in, play, refused

GAME = "basketball"
PLAY, PRACTICE = f"api/me/play/{GAME}", f"api/me/practice/{GAME}"


def finish(person, **wish):
    person.create(**{"game": GAME, "players": 2, "start": True, **wish})
    play([person])
    return person.game["id"]


def settled(person, path=PLAY):
    deadline = time.monotonic() + 900
    while any((answer := person.get(path))["working"].values()):
        assert not answer["working"]["failed"] and time.monotonic() < deadline, person.server.log
        time.sleep(0.1)
    return answer


def stored(server, query, *values):
    with closing(sqlite3.connect(server.data / "oddhand.sqlite3", timeout=60)) as database, database:
        return database.execute(query, values).fetchall()


def options_of(server, position):
    query = "SELECT content FROM positions WHERE game = ? AND number = ?"
    return json.loads(stored(server, query, position["game"], position["number"])[0][0])["options"]


def answer(person, position, move):
    return person.post(PRACTICE, game=position["game"], number=position["number"], move=move)


@pytest.fixture(scope="module")
def blunderer(server):
    """Someone who has played at random until there is a position of their own to practise."""
    person = Guest(server)
    for _ in range(10):
        for _ in range(3):
            finish(person)
        if settled(person)["practice"]["own"]:
            person.close()
            return person
    raise AssertionError("Thirty games of random moves gave no position to practise.")


def test_a_newcomer_has_no_figures_but_sees_the_bots_levels(guest):
    mine = settled(guest())
    assert (mine["results"]["played"], mine["accuracy"], mine["games"], mine["mistakes"]) == (0, None, [], [])
    assert mine["levels"] and set(mine["levels"]) <= set(LEVELS)


def test_results_accuracy_and_mistakes_follow_the_games(blunderer):
    mine, past = settled(blunderer), blunderer.get("api/records")["records"]
    assert mine["results"]["played"] == len(past)
    assert mine["results"]["won"] == sum(game["seat"] in game["winners"] for game in past)
    assert mine["results"]["even"] == sum(len(game["winners"]) / 2 for game in past)
    assert [game["id"] for game in mine["games"]] == [game["id"] for game in reversed(past)]
    assert mine["accuracy"] == mine["games"][-1]["recent"]
    assert mine["accuracy"]["value"] < 1 and mine["accuracy"]["margin"] > 0
    shares = [kind["share"] for kind in mine["mistakes"]]
    assert shares == sorted(shares, reverse=True) and 0 < sum(shares) < 1.001
    words = blunderer.get("api/words/ru")
    assert all(kind["kind"]["key"] in words for kind in mine["mistakes"])


def test_positions_count_against_their_players_quota(server, blunderer):
    settled(blunderer)
    person = digest(blunderer.token)
    kept = stored(
        server,
        "SELECT total(length(content)) FROM positions JOIN owners USING (game, seat) WHERE person = ?",
        person,
    )
    charged = stored(server, "SELECT total(bytes) FROM charges WHERE person = ? AND item LIKE '% %'", person)
    assert charged == kept != [(0,)]


def test_a_position_shows_the_seats_view_and_not_the_answer(blunderer, guest):
    position = blunderer.get(PRACTICE)["position"]
    assert position.keys() == {"game", "number", "is_own", "is_again", "view", "sentences"}
    assert position["is_own"]
    record = blunderer.get(f"api/records/{position['game']}/file")
    views = blunderer.get(f"api/records/{position['game']}/views", start=position["number"], count=1, seat=0)
    assert position["view"] == views["views"][0]
    with refused("no_position"):
        answer(guest(), position, record["moves"][position["number"]])
    for move in ("", "take", "take 99", "bet 5", "take ²"):
        with refused("illegal_move"):
            answer(blunderer, position, move)


def test_a_missed_position_comes_back_until_it_is_known(server, guest):
    person = guest()
    position = settled(person, PRACTICE)["position"]
    assert not position["is_own"]
    best, *_, worst = (option["moves"][0] for option in options_of(server, position))
    assert {move for option in options_of(server, position) for move in option["moves"]} == set(
        moves_in(position["view"])
    )

    def is_offered():
        offered = person.get(PRACTICE)["position"] or {}
        return all(offered.get(key) == position[key] for key in ("game", "number"))

    missed = answer(person, position, worst)
    assert not missed["is_right"] and missed["best"]["move"] == best and missed["chosen"]["cost"] >= 0.01
    assert missed["returns_in"] == 600 and not is_offered()
    # Copying the answer at once is not knowing it.
    assert answer(person, position, best)["returns_in"] <= 600
    for returns_in in (24 * 3600, 7 * 24 * 3600, None):
        stored(server, "UPDATE answers SET due = 1 WHERE game = ?", position["game"])
        assert is_offered() and person.get(PRACTICE)["position"]["is_again"]
        verdict = answer(person, position, best)
        assert (verdict["is_right"], verdict["returns_in"]) == (True, returns_in) and not is_offered()
    counts = person.get(PRACTICE)["practice"]
    assert (counts["answers"], counts["right"]) == (4, 3)


def test_only_a_players_own_unaided_moves_count(server, guest):
    person = guest().create(game=GAME, players=2, start=True)
    aided = []
    for help_ in ("undo", "hint"):
        play([person], until=lambda game: game["can_move"])
        aided.append(person.game["number"])
        if help_ == "undo":
            person.act()
            play([person], until=lambda game: game["can_move"])
        person.ask(help_, **person.position)
        person.act()
    game = person.game["id"]
    assert stored(server, "SELECT number FROM aided WHERE game = ?", game) == [(each,) for each in aided]
    person.ask("stand_in", seat=person.seat, on=True)
    play([person])
    finish(person, guided=True, players=None, start=False)
    lesson = person.get(f"api/records/{person.game['id']}/file")
    assert oddhand.replay(lesson).is_over and person.request("POST", "api/records", json=lesson)
    mine = settled(person)
    assert (mine["results"]["played"], mine["games"], mine["accuracy"]) == (1, [], None)


def test_a_grade_goes_with_its_game_and_is_made_again_for_another_coach(server, guest):
    person = guest()
    game = finish(person)
    before = settled(person)["games"]
    stored(server, "UPDATE grades SET coach = 'earlier' WHERE game = ?", game)
    assert person.get(PLAY)["working"]["games"] == 1
    assert settled(person)["games"] == before
    person.ask("undo", **person.position)
    assert stored(server, "SELECT * FROM grades WHERE game = ?", game) == []
    play([person])
    assert [each["id"] for each in settled(person)["games"]] == [game]
    person.request("DELETE", f"api/records/{game}")
    assert stored(server, "SELECT * FROM charges WHERE item LIKE ?", f"{game}%") == []
    for table in ("grades", "positions", "aided"):
        assert stored(server, f"SELECT * FROM {table} WHERE game = ?", game) == []


def test_a_game_from_a_file_is_graded_and_practised(tmp_path, guest):
    with ForkedServer(tmp_path, args=["--game", str(EXAMPLES["leduc"])]) as server:
        person, practice = guest(server), "api/me/practice/leduc"
        game = finish(person, game="leduc")
        assert [each["id"] for each in settled(person, "api/me/play/leduc")["games"]] == [game]
        position = settled(person, practice)["position"]
        asked = {"game": position["game"], "number": position["number"]}
        verdicts = [person.post(practice, **asked, move=move) for move in position["view"]["legal_moves"]]
        assert sum(verdict["is_right"] for verdict in verdicts) == 1


def test_grading_waits_to_be_asked_and_runs_at_a_lower_priority(tmp_path, guest):
    with ForkedServer(tmp_path, niceness=5, bot_games=1000) as server:
        person, process = guest(server), psutil.Process(server.process.pid)
        finish(person, players=4, level="random")
        assert process.children() == []
        with refused("no_game"):
            person.get("api/me/play/chess")
        assert person.get(PLAY)["working"] == {"games": 1, "bot_games": 4000, "failed": False}
        deadline = time.monotonic() + 900
        lower = min(19, process.nice() + 5)
        while not (workers := [each for each in process.children() if niceness(each) == lower]):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        finish(person, level="random")
    assert psutil.wait_procs(workers, timeout=60)[1] == []
    assert "Traceback" not in server.log


def niceness(process):
    with suppress(psutil.NoSuchProcess):
        return process.nice()


def games_at(accuracy, count):
    cost = 0.05 * (1 - accuracy)
    return [Tally.of([(1, cost, 0.05, cost**2, 0.05**2, cost * 0.05)] * 20)] * count


def test_a_trend_needs_a_change_beyond_the_margins():
    assert progress.trend(games_at(0.2, 1) + games_at(0.9, 2)) is None
    assert progress.trend(games_at(0.5, 2) + games_at(0.52, 2))["direction"] == "level"
    assert progress.trend(games_at(0.5, 5) + games_at(0.8, 5))["direction"] == "better"
    assert progress.trend(games_at(0.8, 5) + games_at(0.5, 5))["direction"] == "worse"

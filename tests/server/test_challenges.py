"""Challenges and daily deals: the same cards and bots for all, and nothing shown to the unfinished."""

import io
import json
import sqlite3
import time
import zipfile
from collections import Counter
from contextlib import closing

import pytest

import oddhand
from oddhand.core.record import replay_steps
from oddhand.games import find
from oddhand.server.challenges.terms import Terms
from oddhand.server.tables.state import Player
from tests.server.test_secrecy import TABLES, cards_in, hidden_from, in_this_deal, keys_in
from tests.support.forked_server import ForkedServer
from tests.support.guest import PAGE, WAIT_SECONDS, moves_in, play, refused

QUICK = {"game": "basketball", "players": 2}


def challenge_by(person, **wish):
    person.create(start=True, **wish)
    play([person])
    return person.post(f"api/records/{person.game['id']}/challenge", name="Ann")["id"]


def take_up(person, challenge, **body):
    return person.open(person.post(f"api/challenges/{challenge}/tries", **body)["id"])


def record_of(person):
    return person.get(f"api/records/{person.game['id']}/file")


def rows_of(person, challenge):
    return person.get(f"api/challenges/{challenge}")["results"]


def follow(person, moves, stop=None):
    """Plays that seat's part of the moves."""
    while not person.until(lambda: person.is_awaited or person.game["over"]).game["over"]:
        if not person.game["can_move"]:
            person.act()
        elif stop is not None and person.game["number"] >= stop:
            return
        else:
            person.ask("move", move=moves[person.game["number"]], **person.position)


def terms_of(game, secret="a secret"):
    record = game.record()
    table = {key: record[key] for key in ("game", "rules", "dealer")}
    terms = Terms(id="", seat=0, players=[Player()] * game.players, secret=secret, **table)
    terms.keep_cards(record)
    return terms


def played_out(game, seed, level="random"):
    """Gives each seat's first sight of its hand in each deal."""
    bot, hands = oddhand.bot(level, seed=seed), {}
    while not game.is_over:
        for seat in range(game.players):
            if game.name == "mixture" and game.state.hands[seat].size:
                hands.setdefault((game.state.deals_done, seat), list(game.state.hands[seat]))
        game.play(bot.choose(game.view(game.to_move)))
    return hands


def test_each_seat_is_dealt_the_same_after_redeals_and_with_rivals_out():
    seen = Counter()
    for seed in range(40):
        first = oddhand.new("mixture", players=4, seed=seed, rules={"deals": 6, "stack": 20})
        hands = played_out(first, seed)
        second = terms_of(first).deal()
        again = played_out(second, seed + 1000)
        assert all(hands[key] == again[key] for key in hands.keys() & again.keys())
        assert oddhand.replay(second.record()).scores == second.scores
        deals = {deal for deal, _ in hands} & {deal for deal, _ in again}
        seen["others out"] += any(deal in deals for deal, _ in hands.keys() ^ again.keys())
        seen["redeal"] += first.moves.count("redeal") != second.moves.count("redeal")
    assert seen["others out"] > 5
    assert seen["redeal"] > 2


def test_a_shuffle_within_a_deal_gives_the_same_cards_unless_they_have_been_drawn():
    for seed in range(20):
        first = oddhand.new("mixture", players=3, seed=seed)
        opening = [set(hand) for hand in first.state.hands]
        for _ in range(3):
            first.play("basta 1")
        added = [set(hand) - before for hand, before in zip(first.state.hands, opening, strict=True)]
        second = terms_of(first).deal()
        second.play(second.legal_moves()[-1])
        drawn = {card for hand in second.state.hands for card in hand}
        second.play("basta 1"), second.play("basta 1")
        assert all(cards - drawn <= set(hand) for cards, hand in zip(added, second.state.hands, strict=True))


def test_cards_beyond_the_first_game_follow_from_the_secret_in_every_version():
    def top(secret, game="angel", players=4):
        terms = Terms(
            id="", game=game, rules={}, dealer=0, seat=0, players=[Player()] * players, secret=secret
        )
        return terms.deal().record()["decks"][0]

    assert top("a secret")[:6] == ["8H", "4D", "6H", "10H", "10D", "2C"]
    assert top("another") != top("a secret")
    assert set(Counter(top("a secret", "basketball", 5)).values()) == {2}
    counts = Counter(top(str(number), "mixture", 2)[0] for number in range(600))
    assert len(counts) == 40
    assert max(counts.values()) < 32


@pytest.mark.parametrize("name", TABLES)
def test_the_same_moves_give_the_same_game_even_against_random_bots(guest, name):
    ann, bo = guest(), guest()
    challenge = challenge_by(ann, game=name, rules=TABLES[name], level="random")
    record = record_of(ann)
    follow(take_up(bo, challenge, name="Bo"), record["moves"])
    assert {**record_of(bo), "names": None} == {**record, "names": None}
    mine, theirs = rows_of(ann, challenge)
    assert (mine["who"], theirs["who"], theirs["name"], theirs["parted"]) == ("you", "other", "Bo", None)
    assert (mine["rank"], mine["result"]) == (theirs["rank"], theirs["result"])


def test_both_see_where_they_parted_and_the_help_that_was_taken(guest):
    ann, bo = guest(), guest()
    challenge = challenge_by(ann, **QUICK)
    moves = record_of(ann)["moves"]
    follow(take_up(bo, challenge, name="Bo"), moves, stop=5)
    bo.act()
    bo.ask("undo", **bo.until(lambda: bo.is_awaited).position)
    number = bo.game["number"]
    other = next(move for move in moves_in(bo.game["view"]) if move != moves[number])
    bo.ask("move", move=other, **bo.position)
    play([bo])
    with refused("no_undo"):
        bo.ask("undo", **bo.position)
    with refused("no_undo"):
        ann.ask("undo", **ann.position)

    first, second = rows_of(ann, challenge)
    assert (first["who"], first["rank"], second["rank"]) == ("you", 1, 2)
    assert second["parted"] == {"move": number, "yours": moves[number], "theirs": other}
    assert second["result"].items() >= {"score": bo.game["view"]["scores"][0], "undos": 1, "hints": 0}.items()
    assert rows_of(bo, challenge)[0]["parted"] == {"move": number, "yours": other, "theirs": moves[number]}
    assert ann.get(f"api/records/{second['record']}/file") == record_of(bo)


def test_the_expert_plays_the_same_cards_once_someone_has_finished(guest):
    ann, bo = guest(), guest()
    challenge = challenge_by(ann, **QUICK)
    with refused("unfinished"):
        bo.post(f"api/challenges/{challenge}/expert")
    deadline = time.monotonic() + 10 * WAIT_SECONDS
    while not ann.post(f"api/challenges/{challenge}/expert")["done"]:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    _, expert = rows_of(ann, challenge)
    record = ann.get(f"api/records/{expert['record']}/file")
    assert (expert["who"], expert["rank"], record["decks"][0]) == ("expert", None, record_of(ann)["decks"][0])
    (last,) = ann.get(f"api/records/{expert['record']}/views", start=len(record["moves"]))["views"]
    assert last["is_over"] and last["scores"][0] == expert["result"]["score"]
    with refused("unfinished"):
        bo.get(f"api/records/{expert['record']}/file")

    take_up(bo, challenge).until(lambda: bo.is_awaited).ask("hint", **bo.position)
    follow(bo, record["moves"])
    rows = {row["who"]: row for row in rows_of(bo, challenge)}
    assert (rows["expert"]["parted"], rows["you"]["result"]["hints"]) == (None, 1)


def test_only_a_first_try_counts_and_giving_up_shows_nothing(guest):
    ann, bo = guest(), guest()
    challenge = challenge_by(ann, **QUICK)
    take_up(bo, challenge, name="Bo").until(lambda: bo.is_awaited).act()
    assert bo.post(f"api/challenges/{challenge}/tries")["id"] == bo.table_id
    assert len(rows_of(ann, challenge)) == 1
    bo.request("DELETE", f"api/tables/{bo.table_id}")
    assert bo.get(f"api/challenges/{challenge}").items() >= {"state": "given_up", "results": None}.items()
    with refused("unfinished"):
        bo.get(f"api/records/{ann.game['id']}/file")

    play([take_up(bo, challenge)])
    assert [(row["name"], bool(row["result"])) for row in rows_of(ann, challenge)] == [
        ("Ann", True),
        ("Bo", False),
    ]
    assert [(row["who"], row["rank"]) for row in rows_of(bo, challenge) if row["result"]] == [
        ("other", 1),
        ("you", None),
    ]
    before = rows_of(bo, challenge)
    play([take_up(ann, challenge)], seed=1)
    assert rows_of(bo, challenge) == before


def test_someone_who_watched_the_first_game_has_no_try_that_counts(party):
    ann, bo = party(2, game="basketball")
    bo.ask("sit", plays=False)
    ann.ask("start")
    play([ann])
    with refused("no_record"):
        bo.post(f"api/records/{ann.game['id']}/challenge")
    challenge = ann.post(f"api/records/{ann.game['id']}/challenge")["id"]
    play([take_up(bo, challenge)])
    assert [row["who"] for row in rows_of(ann, challenge)] == ["you"]


def test_what_cannot_be_a_challenge_or_be_done_in_one(guest, playing):
    friends = playing(2, game="basketball")
    ann, bo = guest().create(start=True, **QUICK), guest()
    with refused("no_record"):
        ann.post(f"api/records/{ann.game['id']}/challenge")
    ann.ask("end")
    play(friends)
    for person in (ann, friends[0]):
        with refused("not_now"):
            person.post(f"api/records/{person.game['id']}/challenge")
    with refused("no_challenge"):
        bo.get("api/challenges/nothing")
    with refused("not_found"):
        bo.get("api/daily/chess")

    challenge = challenge_by(ann, **QUICK)
    assert ann.post(f"api/records/{ann.game['id']}/challenge")["id"] == challenge
    assert "<svg" in bo.request("GET", f"api/challenges/{challenge}/qr.svg").text
    for name, code in (("ANN", "name_taken"), ("x" * 100, "bad_name"), (3, "bad_message")):
        with refused(code):
            take_up(bo, challenge, name=name)
    take_up(bo, challenge).ask("settings", pace="fast")
    for kind, fields in {
        **{kind: {} for kind in ("end", "start", "leave", "transfer")},
        "settings": {"open_look": True},
        "stand_in": {"seat": 0, "on": True},
    }.items():
        with refused("not_now"):
            bo.ask(kind, **fields)


@pytest.mark.parametrize("is_daily", [False, True])
@pytest.mark.parametrize("name", TABLES)
def test_nothing_reaches_someone_who_has_not_finished(guest, name, is_daily):
    ann, bo = guest(), guest()
    if is_daily:
        challenge = ann.get(f"api/daily/{name}")["id"]
        play([take_up(ann, challenge, name="Ann")])
    else:
        challenge = challenge_by(ann, game=name, rules=TABLES[name])
    take_up(bo, challenge)
    second_tab, stranger = guest(token=bo.token, **PAGE).open(bo.table_id), guest()

    def pry(person):
        assert person.get(f"api/challenges/{challenge}")["results"] is None
        person.get("api/challenges"), person.get("api/tables"), person.get("api/records")
        for game, code in ((ann.game["id"], "unfinished"), (bo.game["id"], "no_record")):
            for method, route in (("GET", ""), ("GET", "/file"), ("GET", "/views"), ("POST", "/review")):
                with refused(code):
                    person.request(method, f"api/records/{game}{route}")
                assert person.server.http.request(method, f"api/records/{game}{route}").json()["code"] == code
        for screen in (False, True):
            visitor = guest(token=person.token, screen=screen)
            if is_daily:
                with refused("private"):
                    visitor.open(ann.table_id)
            else:
                assert visitor.open(ann.table_id).game is None
            assert not cards_in(visitor.frames)
        answers = [json.loads(text) for text in person.responses]
        assert not cards_in(answers)
        assert not keys_in(answers) & {"score", "scores", "winners", "moves", "secret", "decks", "dealer"}
        assert not [text for text in person.responses if ann.game["id"] in text or ann.table_id in text]

    pry(stranger)
    for onlooker in (guest(), guest(token=ann.token), guest(token=bo.token, screen=True)):
        with refused("private"):
            onlooker.open(bo.table_id)
    bo.until(lambda: bo.is_awaited)
    pry(bo)
    play([bo], seed=1)
    second_tab.until(lambda: second_tab.game["over"])

    steps = [
        (game.view(bo.seat).to_dict(compact=True, look=False), hidden_from(game, bo.seat))
        for game in replay_steps(record_of(bo), find)
    ]
    for person in (bo, second_tab):
        frames = [frame for frame in person.frames if frame["type"] in ("table", "change")]
        for frame, table in zip(frames, person.tables, strict=True):
            view, hidden = steps[table["game"]["number"]]
            assert table["game"]["view"] == view
            assert not cards_in(in_this_deal(view)) & hidden
            assert cards_in(frame) <= cards_in(view)
        assert not keys_in(person.frames) & {"secret", "decks", "terms", "seed", "results"}
        assert ann.game["id"] not in json.dumps(person.frames)
    assert {table["game"]["number"] for table in bo.tables} >= set(
        range(bo.tables[0]["game"]["number"], len(steps))
    )
    assert bo.get(f"api/records/{ann.game['id']}/file") == record_of(ann)
    with refused("unfinished"):
        stranger.get(f"api/records/{bo.game['id']}/file")


def test_a_challenge_and_a_try_outlast_a_crash_and_the_first_games_deletion(tmp_path, guest):
    with ForkedServer(tmp_path) as server:
        ann, bo = guest(server), guest(server)
        challenge = challenge_by(ann, game="basketball", players=3, level="random", rules={"deals": 5})
        record = record_of(ann)
        ann.request("DELETE", f"api/records/{ann.game['id']}")
        follow(take_up(bo, challenge), record["moves"], stop=len(record["moves"]) * 3 // 4)
        server.kill()
        server.start()
        follow(take_up(bo, challenge), record["moves"])
        assert record_of(bo)["decks"] == record["decks"]
        assert [(row["parted"], bool(row["record"])) for row in rows_of(bo, challenge)] == [
            (None, False),
            (None, True),
        ]


def test_the_daily_deal_is_one_for_a_server_and_a_day_and_lists_those_who_gave_a_name(tmp_path, guest):
    with ForkedServer(tmp_path) as server:
        ann, bo, cy, elsewhere = guest(server), guest(server), guest(server), guest()
        daily = ann.get("api/daily/basketball")
        assert daily["invite"]["url"].endswith("#/daily/basketball")
        for seed, person in enumerate((ann, bo, elsewhere)):
            play([take_up(person, person.get("api/daily/basketball")["id"])], seed=seed)
        assert record_of(ann)["decks"] == record_of(bo)["decks"] != record_of(elsewhere)["decks"]

        assert [row["who"] for row in rows_of(ann, daily["id"])] == ["you"]
        bo.post(f"api/challenges/{daily['id']}/name", name="Bo")
        assert sorted(row["name"] for row in rows_of(ann, daily["id"])) == ["", "Bo"]
        with refused("name_taken"):
            ann.post(f"api/challenges/{daily['id']}/name", name="bo")
        bo.post(f"api/challenges/{daily['id']}/name", name="")
        assert [row["who"] for row in rows_of(ann, daily["id"])] == ["you"]
        (listed,) = ann.get("api/challenges")["challenges"]
        assert listed.items() >= {"day": daily["day"], "state": "finished", "finishers": 2}.items()

        with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as database, database:
            database.execute("UPDATE challenges SET day = '2020-01-01'")
        assert cy.get("api/daily/basketball")["id"] != daily["id"]
        play([take_up(cy, daily["id"], name="Late")])
        assert ann.get(f"api/challenges/{daily['id']}").items() >= {"open": False, "finishers": 2}.items()


def test_tries_are_downloaded_linked_and_deleted_with_a_history(server, guest):
    ann, phone, laptop = guest(), guest(), guest()
    challenge = challenge_by(ann, **QUICK)
    take_up(phone, challenge, name="Bo")
    with zipfile.ZipFile(io.BytesIO(phone.request("GET", "api/me/file").content)) as files:
        (text,) = map(files.read, files.namelist())
    assert [(row["challenge"], row["result"]) for row in json.loads(text)["tries"]] == [(challenge, None)]
    assert not cards_in(text.decode())

    play([take_up(laptop, challenge, name="Bo again")])
    phone.post("api/me/claim", code=laptop.post("api/me/link")["url"].rpartition("/")[2])
    play([take_up(laptop, challenge)])
    assert laptop.table_id == phone.table_id
    assert [row["who"] for row in rows_of(ann, challenge)] == ["you"]
    with zipfile.ZipFile(io.BytesIO(laptop.request("GET", "api/me/file").content)) as files:
        assert json.loads(files.read("history.json"))["tries"][0]["moves"] == record_of(laptop)["moves"]

    ann.request("DELETE", "api/me")
    assert laptop.get(f"api/challenges/{challenge}")["by"] is None
    assert [row["who"] for row in rows_of(laptop, challenge)] == ["you"]
    laptop.request("DELETE", "api/me")
    with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as database:
        assert not [line for line in database.iterdump() if challenge in line]

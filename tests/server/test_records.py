import json
import sqlite3
import time
from contextlib import closing

import pytest

import oddhand
from oddhand.server.limits import UPLOAD_BYTES
from oddhand.server.storage import game_bytes
from tests.support.forked_server import ForkedServer
from tests.support.guest import Guest, play, refused


@pytest.fixture(scope="module")
def finished(server):
    player = Guest(server).create(name="Ира", game="mixture", players=2, rules={"deals": 2}, start=True)
    play([player])
    player.close()
    return player, f"api/records/{player.game['id']}"


def upload(person, data):
    return person.request("POST", "api/records", content=data).json()


def test_a_finished_game_is_listed_for_its_players_only(finished, guest):
    player, route = finished
    (past,) = player.get("api/records")["records"]
    assert (past["scores"], past["moves"], past["seat"]) == (
        player.game["view"]["scores"],
        player.game["number"],
        0,
    )
    assert [(each["name"], each["bot"]) for each in past["players"]] == [("Ира", None), (None, "casual")]
    assert player.get(route) == {**past, "rules": player.game["view"]["rules"], "changed": ["deals"]}
    assert guest().get("api/records") == {"records": []}


def test_a_replay_gives_each_position_as_a_seat_saw_it(finished):
    player, route = finished
    total = player.game["number"]
    pages = [player.get(f"{route}/views", seat=0, start=start, count=5) for start in range(0, total + 1, 5)]
    views = [view for page in pages for view in page["views"]]
    seen = {
        frame["game"]["number"]: frame["game"]["view"] for frame in player.frames if frame["type"] == "table"
    }
    assert views == [seen[number] for number in range(total + 1)]
    assert player.get(f"{route}/views")["views"][0]["hand"] == []


@pytest.mark.parametrize(
    "query", [{"seat": 2}, {"seat": "x"}, {"start": -1}, {"start": "9" * 5000}, {"count": 101}]
)
def test_a_replay_out_of_range_is_refused(finished, query):
    player, route = finished
    with refused("bad_message"):
        player.get(f"{route}/views", **query)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_downloaded_record_can_be_uploaded_however_it_was_saved(finished, guest, encoding):
    player, route = finished
    download, other = player.request("GET", f"{route}/file"), guest()
    assert download.headers["content-disposition"].startswith('attachment; filename="mixture-')
    saved = json.dumps(download.json(), indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    past = upload(other, saved)
    assert (past["scores"], past["uploaded"]) == (player.game["view"]["scores"], True)
    assert other.get(f"api/records/{past['id']}/file") == download.json()
    upload(other, saved)
    assert len(other.get("api/records")["records"]) == 1


def test_a_broken_upload_is_refused_with_its_cause(guest):
    record = oddhand.new("basketball", seed=1).record()
    for data, cause in [
        (b"", "empty"),
        (b"[1]", "object"),
        (b"[" * 25_000 + b"]" * 25_000, "nested"),
        (json.dumps({**record, "moves": ["draw", "draw"]}), "Move 2"),
    ]:
        with refused("bad_record") as caught:
            upload(guest(), data)
        assert cause in caught[0].detail


@pytest.mark.parametrize("names", [7, ["a"], [1, 2], ["\ud800<b>", "x" * 5000]])
def test_odd_names_in_an_upload_do_no_harm(guest, names):
    record = {**oddhand.new("basketball", players=2, seed=1).record(), "names": names}
    past = upload(guest(), json.dumps(record))
    assert [player["name"] for player in past["players"]] in (["", ""], ["<b>", "x" * 24])


@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_upload_is_refused(guest, declared):
    data = b" " * (UPLOAD_BYTES + 1)
    with refused("too_big"):
        upload(guest(), data if declared else iter([data]))


def test_house_rules_go_to_toml_and_back(guest):
    host, rules = guest(), {"deals": 3, "lone_pot": "taken"}
    text = host.request(
        "POST", "api/rules/write", json={"game": "mixture", "players": 5, "rules": rules}
    ).text
    read = host.request("POST", "api/rules/read", content=text.replace("\n", "\r\n").encode("utf-16")).json()
    whole = oddhand.new("mixture", rules=rules).rules
    assert read == {"game": "mixture", "players": 5, "rules": whole, "changed": ["deals", "lone_pot"]}
    with refused("bad_rules") as caught:
        host.request("POST", "api/rules/read", content=text.replace("ante", "antte"))
    assert "antte" in caught[0].detail


def outcome(person, job):
    deadline = time.monotonic() + 600
    while job["state"] in ("waiting", "running") and time.monotonic() < deadline:
        time.sleep(0.1)
        job = person.get(f"api/jobs/{job['id']}")
    assert job["state"] == "done", job
    return job


def test_a_review_reports_progress_while_tables_play_on(guest):
    player = guest().create(game="basketball", players=2, start=True)
    play([player])
    job = player.post(f"api/records/{player.game['id']}/review")
    assert player.post(f"api/records/{player.game['id']}/review")["id"] == job["id"]
    play([guest().create(game="basketball", players=2, start=True)])
    job = outcome(player, job)
    assert job["done"] == job["total"] > 0
    assert len(job["result"]["chances"]) == player.game["number"] + 1


def test_a_finished_review_is_kept_over_a_restart(tmp_path, guest):
    with ForkedServer(tmp_path) as server:
        reader = guest(server)
        past = upload(reader, json.dumps({**oddhand.new("basketball", seed=1).record(), "moves": ["draw"]}))
        job = outcome(reader, reader.post(f"api/records/{past['id']}/review"))
        server.kill()
        server.start()
        assert reader.post(f"api/records/{past['id']}/review") == job == reader.get(f"api/jobs/{job['id']}")
        with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as database:
            ((charged,),) = database.execute("SELECT bytes FROM charges")
        assert charged == game_bytes(1) + len(json.dumps(job["result"]))


def test_a_trial_can_have_another_baseline(guest):
    host, baseline = guest(), {"deals": 2, "big_sets": "best"}
    with refused("bad_rules"):
        host.post("api/rules/try", game="basketball", rules=baseline, baseline=baseline)
    job = host.post("api/rules/try", game="basketball", players=2, rules={"deals": 2}, baseline=baseline)
    variants = outcome(host, job)["result"]["variants"]
    assert [variant["changed"] for variant in variants] == [{"big_sets": "best"}, {"big_sets": "greedy"}]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (
            "rules/read",
            b'game="Angel"\n[rules]\ntarget=3',
            {"kind": "above", "rule": "target", "game": "angel"},
        ),
        ("rules/read", b'game="mixture"\n[rules]\nante=0', {"kind": "value", "rule": "ante"}),
        ("rules/read", b'game="angel"\nplayers=9', {"kind": "players", "game": "angel"}),
        ("rules/read", b'game="angel"\n\n[rules\n', {"kind": "syntax", "line": "3"}),
        ("rules/read", b'\ngame="angel', {"kind": "syntax", "line": "2"}),
        ("rules/read", b"game=[1]", {"kind": "unknown_game"}),
        (
            "rules/write",
            b'{"game": "angel", "rules": {"trumps": 1}}',
            {"kind": "unknown_rule", "name": "trumps"},
        ),
        ("records", b'{\n"format" 1}\n\n', {"kind": "syntax", "line": "2"}),
        ("records", b'{"\\ud800": 1, "\\ud800": 2}', {"kind": "twice"}),
        ("records", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {"kind": "not_text"}),
    ],
)
def test_a_refusal_gives_its_cause_as_data(server, guest, path, content, cause):
    headers = {"Authorization": f"Bearer {guest().token}"}
    assert (
        cause.items()
        <= server.http.post(f"api/{path}", content=content, headers=headers).json()["cause"].items()
    )


def test_trying_a_rule_compares_it_with_the_default(guest):
    host = guest()
    with refused("bad_rules"):
        host.post("api/rules/try", game="basketball", rules={"deals": 1})
    job = outcome(host, host.post("api/rules/try", game="basketball", players=2, rules={"deals": 2}))
    default, changed = job["result"]["variants"]
    assert (default["rules"]["deals"], changed["rules"]["deals"]) == (1, 2)
    assert any(each["topic"] == "length" and each["verdict"] == "up" for each in changed["findings"])


def test_a_downloaded_game_opens_as_the_same_game_with_the_same_players(finished, guest):
    player, route = finished
    file, (played,) = player.get(f"{route}/file"), player.get("api/records")["records"]
    assert upload(player, json.dumps(file)) == played
    assert player.get("api/records")["records"] == [played]

    friend = guest()
    assert upload(friend, json.dumps(file))["players"][1] == played["players"][1]
    del file["names"]
    assert [each["number"] for each in upload(friend, json.dumps(file))["players"]] == [1, 2]
    assert len(friend.get("api/records")["records"]) == 1

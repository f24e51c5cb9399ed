"""A person's history on another device, downloaded, deleted, and carried over from schema 1."""

import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import oddhand
from oddhand.server import belongings, storage
from oddhand.server.identity import digest
from tests.server.test_compatibility import FIXTURES
from tests.server.test_my_play import finish, stored
from tests.support.forked_server import ForkedServer
from tests.support.guest import play, refused


def code_from(person):
    return person.post("api/me/link")["url"].rpartition("#/link/")[2]


def past_ids(person):
    return {past["id"] for past in person.get("api/records")["records"]}


def downloaded(person):
    files = zipfile.ZipFile(io.BytesIO(person.request("GET", "api/me/file").content))
    return {name: json.loads(files.read(name)) for name in files.namelist()}


def rows_by_table(database, columns=None):
    names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    columns = columns or {
        name: [column[1] for column in database.execute(f"PRAGMA table_info({name})")] for name in names
    }
    rows = {
        name: sorted(database.execute(f"SELECT {', '.join(columns[name])} FROM {name}"), key=repr)
        for name in columns
    }
    return columns, rows


def all_stored(server):
    with closing(sqlite3.connect(server.data / "oddhand.sqlite3")) as database:
        return repr(rows_by_table(database)[1])


def test_a_link_gives_two_devices_one_history_and_loses_nothing_of_either(server, guest):
    desk, phone = guest(), guest()
    games = {finish(desk), finish(phone)}
    phone.create(game="angel", start=True).close()
    code, earlier = code_from(desk), phone.token
    assert desk.post("api/me/claim", code=code)["token"] == desk.token
    phone.token = phone.post("api/me/claim", code=code)["token"]
    assert phone.token == desk.token and past_ids(phone) == games
    assert digest(earlier) not in all_stored(server) and desk.token not in all_stored(server)
    assert desk.open(phone.table_id).seat == 0
    assert phone.table_id in [table["id"] for table in desk.get("api/tables")["mine"]]
    replaced, _ = code_from(desk), code_from(desk)
    for useless in (code, replaced, "", "é"):
        with refused("bad_link"):
            guest().post("api/me/claim", code=useless)


def test_two_devices_at_one_table_can_be_linked(playing):
    first, second = playing(2, game="basketball")
    play([first, second])
    second.token = second.post("api/me/claim", code=code_from(first))["token"]
    assert [past["seat"] for past in second.get("api/records")["records"]] == [first.seat]
    assert second.open(first.table_id).member == first.member


def test_the_download_has_every_finished_game_and_no_running_one(server, guest, playing):
    person, friend = playing(2, game="basketball")
    person.ask("chat", text="Mine, в общем")
    friend.ask("chat", text="The friend's")
    running, games = person.game["id"], {finish(person), finish(person, game="mixture", rules={"deals": 1})}
    files = downloaded(person)
    history = files.pop("history.json")
    assert {game["id"] for game in history["games"]} == games and len(files) == 2
    for game in history["games"]:
        assert oddhand.replay(files[game["file"]]).scores == game["scores"]
    (table,) = (table for table in history["tables"] if table["id"] == friend.table_id)
    assert (table["name"], [line["text"] for line in table["chat"]]) == ("P0", ["Mine, в общем"])
    ((opening,),) = stored(server, "SELECT opening FROM games WHERE id = ?", running)
    assert json.dumps(json.loads(opening)["decks"][0]) not in json.dumps([history, files])
    assert downloaded(guest()).keys() == {"history.json"}


def test_the_download_accounts_for_every_table_that_names_a_person(tmp_path):
    with closing(storage.connect(tmp_path / "db")) as database:
        columns, _ = rows_by_table(database)
        assert {name for name in columns if "person" in columns[name]} == belongings.EXPORTS.keys()


def test_deleting_everything_leaves_no_trace_and_leaves_friends_their_games(server, guest):
    person = guest().create(name="Zebedee", game="basketball")
    friend = guest().open(person.table_id)
    friend.ask("join", name="Bo")
    person.ask("start")
    play([person, friend.synced()])
    shared, seat = person.game["id"], person.seat
    person.ask("chat", text="Xylophone")
    person.ask("start")
    own = finish(person, name="Zebedee")
    unfinished = person.create(name="Zebedee", game="angel", start=True).game["id"]
    stored(server, "INSERT INTO answers VALUES (?, 'a-bot-game', 3, 1, 1, 0, 5)", digest(person.token))
    code = code_from(person)

    person.request("DELETE", "api/me")
    everything = all_stored(server)
    for trace in (digest(person.token), "Zebedee", "Xylophone", own, unfinished, person.table_id):
        assert trace not in everything
    assert past_ids(person) == set() and person.get("api/tables")["mine"] == []
    with refused("bad_link"):
        guest().post("api/me/claim", code=code)
    assert friend.get(f"api/records/{shared}")["players"][seat]["name"] == ""
    assert friend.synced().table["you"]["host"] and friend.chat == []
    play([friend])
    assert len(past_ids(friend)) == 2


def test_schema_1_migrates_with_every_row_as_it_was(tmp_path):
    path = shutil.copyfile(FIXTURES / "evening-0.1.sqlite3", tmp_path / "db")
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        columns, before = rows_by_table(database)
    assert len(before) == 5 and all(before.values())
    with closing(storage.connect(path)) as database, closing(storage.connect(tmp_path / "new")) as new:
        assert database.execute("PRAGMA user_version").fetchone() == (len(storage.MIGRATIONS),)
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert rows_by_table(database, columns)[1] == before
        assert rows_by_table(database)[0] == rows_by_table(new)[0]


def test_a_history_from_schema_1_is_counted_downloaded_and_deleted(tmp_path, guest):
    then = json.loads((FIXTURES / "evening-0.1.json").read_text(encoding="utf-8"))
    (tmp_path / "data").mkdir()
    shutil.copyfile(FIXTURES / "evening-0.1.sqlite3", tmp_path / "data" / "oddhand.sqlite3")
    with ForkedServer(tmp_path) as server:
        host, friend = (guest(server, token) for token in then["tokens"])
        games = downloaded(friend)["history.json"]["games"]
        assert [game["id"] for game in games] == [past["id"] for past in then["records"]]
        name = games[0]["game"]
        played = [game for game in games if game["game"] == name and not game["ended_early"]]
        assert friend.get(f"api/me/play/{name}")["results"]["played"] == len(played) > 0
        hosts = past_ids(host)
        friend.request("DELETE", "api/me")
        assert digest(friend.token) not in all_stored(server) and past_ids(host) == hosts
        assert host.open(then["table"]["id"]).table["you"]["host"]

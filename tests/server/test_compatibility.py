"""What later versions must keep: the routes, the messages, and the databases that each version wrote."""

import io
import json
import re
import shutil
import zipfile
from dataclasses import fields
from pathlib import Path

import pytest

from oddhand.server import data_folder
from oddhand.server.limits import Limits
from oddhand.server.refusals import STATUSES
from oddhand.server.routes import ROUTES
from oddhand.server.tables import messages
from tests.support.forked_server import ForkedServer
from tests.support.guest import Guest, play

FIXTURES = Path(__file__).parent / "fixtures"
DOCS = Path(__file__).parents[2] / "docs"


def protocol():
    routes = {f"{method} {route.path}" for route in ROUTES for method in getattr(route, "methods", ["ANY"])}
    shapes = [
        shape
        for shape in messages.SOCKET_MESSAGE.json_schema()["$defs"].values()
        if "type" in shape["properties"]
    ]
    return {
        "routes": sorted(route for route in routes if not route.startswith("HEAD")),
        "messages": sorted(
            f"{shape['properties']['type']['const']}.{key}" for shape in shapes for key in shape["properties"]
        ),
        "errors": sorted(STATUSES),
    }


def contains(now, then):
    """Whether `now` has all that `then` had. It may have gained keys."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and contains(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(contains, now, then))
    return now == then


def test_the_protocol_is_the_one_on_record():
    """Add to protocol.json as the protocol grows; never take anything out."""
    assert protocol() == json.loads((FIXTURES / "protocol.json").read_text(encoding="utf-8"))


def test_the_manual_has_every_route_message_error_and_limit():
    now, manual = protocol(), (DOCS / "protocol.md").read_text(encoding="utf-8")
    for route in now["routes"]:
        assert re.search(re.sub(r"\{\w+\}", "[A-Z]+", route.split()[1][1:]), manual), route
    for word in {*now["errors"], *(part for message in now["messages"] for part in message.split("."))}:
        assert re.search(rf"\b{word}\b", manual), word
    hosting = (DOCS / "hosting.md").read_text(encoding="utf-8")
    for limit in fields(Limits):
        assert f"| `ODDHAND_{limit.name.upper()}` | {limit.default} |" in hosting


def test_a_database_from_version_0_1_opens_and_its_games_play_on(tmp_path, guest):
    then = json.loads((FIXTURES / "evening-0.1.json").read_text(encoding="utf-8"))
    (tmp_path / "data").mkdir()
    shutil.copyfile(FIXTURES / "evening-0.1.sqlite3", tmp_path / "data" / "oddhand.sqlite3")
    with ForkedServer(tmp_path) as server:
        host, friend = (guest(server, token).open(then["table"]["id"]) for token in then["tokens"])
        assert contains(friend.synced().table, then["table"])
        assert contains(friend.chat, then["chat"])
        assert contains(friend.get("api/records")["records"], then["records"])
        for past in then["records"]:
            (last,) = friend.get(f"api/records/{past['id']}/views", start=past["moves"])["views"]
            assert last["scores"] == past["scores"]
        host.ask("pause", on=False)
        play([host, friend.synced()])


def read_back(server, then):
    """All that each person is told of what is stored, less what depends on the day or the address."""
    people = []
    for token, tables in zip(then["tokens"], then["tables"], strict=True):
        person = Guest(server, token)
        with zipfile.ZipFile(io.BytesIO(person.request("GET", "api/me/file").content)) as archive:
            read = {name: json.loads(archive.read(name)) for name in archive.namelist()}
        del read["history.json"]["exported"]
        for table in read["history.json"]["tables"]:
            del table["updated"]
        for challenge in person.get("api/challenges")["challenges"]:
            read[challenge["id"]] = without(person.get(f"api/challenges/{challenge['id']}"), "invite", "open")
        for table in tables:
            read[table] = without(person.open(table).synced().table, "invite", "reach")
            read[table]["chat"] = person.chat
        person.close()
        people.append(read)
    return people


def without(answer, *keys):
    return {key: value for key, value in answer.items() if key not in keys}


@pytest.mark.parametrize("kind", ["evening", "backup"])
@pytest.mark.parametrize("version", [path.stem.removeprefix("backup-") for path in FIXTURES.glob("backup-*")])
def test_a_later_database_or_backup_opens_whole_and_its_games_play_on(tmp_path, guest, kind, version):
    then = json.loads((FIXTURES / f"evening-{version}.json").read_text(encoding="utf-8"))
    if kind == "backup":
        data_folder.restore(FIXTURES / f"backup-{version}.sqlite3", tmp_path / "data")
    else:
        (tmp_path / "data").mkdir()
        shutil.copyfile(FIXTURES / f"evening-{version}.sqlite3", tmp_path / "data" / "oddhand.sqlite3")
    with ForkedServer(tmp_path, beat_seconds=600, host_seconds=600) as server:
        for now, earlier in zip(read_back(server, then), then["read"], strict=True):
            assert [key for key in earlier if not contains(now.get(key), earlier[key])] == []
        for token, (_, own) in zip(then["tokens"], then["tables"], strict=True):
            play([guest(server, token).open(own)])
        host, friend = (guest(server, token).open(then["tables"][0][0]) for token in then["tokens"])
        host.ask("pause", on=False)
        play([host, friend.synced()])
    assert "Traceback" not in server.log

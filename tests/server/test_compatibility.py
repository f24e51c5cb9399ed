"""What later versions must keep: the routes, the messages, and a database written by version 0.1."""

import json
import re
import shutil
from dataclasses import fields
from pathlib import Path

from oddhand.server.limits import Limits
from oddhand.server.refusals import STATUSES
from oddhand.server.routes import ROUTES
from oddhand.server.tables import messages
from tests.support.forked_server import ForkedServer
from tests.support.guest import play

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

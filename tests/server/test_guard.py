import mimetypes

import pytest
from websockets.exceptions import InvalidStatus

from oddhand.games import GAMES
from oddhand.server.assets import File
from oddhand.words import catalogue
from tests.support.guest import open_socket, refused


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
def test_a_page_of_another_site_gets_neither_a_socket_nor_an_answer(server, party, origin):
    (host,) = party(1)
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(server.url, host.table_id, origin=origin)
    assert server.http.post("api/token", headers={"Origin": origin}).json()["code"] == "forbidden"
    open_socket(server.url, host.table_id, origin=server.url.rstrip("/")).close()


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("other.example", 403),
        ("localhost.other.example", 403),
        ("localhost; script-src *", 403),
    ],
)
def test_only_known_host_names_are_answered(server, host, status):
    response = server.http.get("healthz", headers={"Host": host, "Origin": f"http://{host}"})
    assert response.status_code == status
    assert "*" not in response.headers["content-security-policy"]


@pytest.mark.parametrize("path", ["", "static/main.js", "api/games", "nothing", "api/records/x"])
def test_every_response_has_a_strict_policy(server, path):
    headers = server.http.get(path).headers
    policy = headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert headers["x-content-type-options"] == "nosniff"


def test_modules_are_javascript_whatever_the_system_says(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    assert File("main.js", b"").media_type == "text/javascript"


def test_a_file_is_sent_again_only_if_it_has_changed(server):
    first = server.http.get("static/main.js")
    assert first.headers["cache-control"] == "no-cache"
    assert (
        server.http.get("static/main.js", headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    )


@pytest.mark.parametrize("path", ["static/%2e%2e/__init__.py", "static/%00", "static/", "api/words/..%2fen"])
def test_nothing_outside_the_page_is_served(server, path):
    assert server.http.get(path).json()["code"] == "not_found"


def test_a_token_is_needed_to_make_or_open_a_table(server, party, guest):
    assert server.http.post("api/tables", json={}).status_code == 401
    with refused("bad_token"):
        guest(token="guessable").open(party(1)[0].table_id)


def test_the_games_and_words_come_from_the_registry_and_the_catalogue(server):
    offered = server.http.get("api/games").json()["games"]
    assert [game["name"] for game in offered] == list(GAMES)
    for game in offered:
        assert set(game["schema"]["properties"]) == set(game["defaults"])
        assert "published" in game["presets"]
    assert server.http.get("api/words/ru").json() == catalogue("ru")

"""A game's own files for the page travel with it."""

from tests.support.server import Server

GAME = """
from pathlib import Path
from oddhand.games.angel import Angel
from oddhand.kit import Parts

class Painted(Angel):
    parts = Parts(web=Path(__file__).parent)
"""
SERVE = """
import sys
from oddhand import cli, games
from oddhand.games.angel import Angel
games.load(sys.argv.pop(1))
games.load(type("Plain", (Angel,), {}))
cli.main()
"""


def test_a_games_web_folder_is_served_and_nothing_else(tmp_path):
    folder = tmp_path / "painted"
    folder.mkdir()
    (folder / "painted.py").write_text(GAME, encoding="utf-8")
    (folder / "table.css").write_text(".felt { color: red }", encoding="utf-8")
    (tmp_path / "outside.css").write_text("", encoding="utf-8")
    with Server(tmp_path, command=("-c", SERVE, str(folder / "painted.py"), "serve")) as server:
        offered = {game["name"]: game for game in server.http.get("api/games").json()["games"]}
        assert [
            (offered[name]["assets"], offered[name]["guided"]) for name in ("angel", "plain", "painted")
        ] == [
            (["table.js", "table.css"], True),
            (["table.js", "table.css"], False),
            (["table.css"], False),
        ]
        get = server.http.get
        assert get("static/games/painted/table.css").text == ".felt { color: red }"
        assert get("static/games/plain/table.js").text == get("static/games/angel/table.js").text
        assert get("static/games/angel/table.js").headers["content-type"].startswith("text/javascript")
        for path in (
            "painted/painted.py",
            "painted/table.js",
            "painted/%2e%2e/outside.css",
            "whist/table.js",
        ):
            assert get(f"static/games/{path}").status_code == 404

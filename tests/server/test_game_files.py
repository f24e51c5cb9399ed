"""A game from outside the package, at the server: its files, its mistakes and its absence."""

import pytest

from tests.support.guest import Guest, Refused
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


TURNS = """
from oddhand.kit import CardGame, Hand, Moves, PerSeat, Seat, move, phase, private

class Turns(CardGame):
    max_players = 2
    hands: PerSeat[Hand] = private()

    def deal(self):
        self.deal_cards(self.hands, 1)

    @phase
    def turn(self, seat: Seat) -> Moves:
        return self.offer(self.stop) | self.offer(self.slip)

    @move
    def stop(self, seat: Seat):
        self.scores[seat] += 1
        self.end_deal()

    @move
    def slip(self, seat: Seat):
        self.scores[seat] += 100
        self.move_top(self.hands[seat], self.stock)
        SLIP
"""


def two_at_turns(server):
    """The player on turn, at a new game."""
    ann = Guest(server).create(name="Ann", game="turns")
    bo = Guest(server).open(ann.table_id)
    bo.ask("join", name="Bo")
    ann.ask("start")
    mover, other = (ann, bo) if ann.synced().game["can_move"] else (bo.synced(), ann)
    other.close()
    return mover


@pytest.mark.parametrize(
    "slip", ["1 // 0", "self.move_top(self.hands[seat], self.stock)", "self.to_move = 7"]
)
def test_a_mistake_in_a_games_code_leaves_the_table_as_it_was(tmp_path, slip):
    file = tmp_path / "turns.py"
    file.write_text(TURNS.replace("SLIP", slip), encoding="utf-8")
    with Server(tmp_path, args=["--game", str(file)]) as server:
        me = two_at_turns(server)
        before = me.synced().game["view"]
        with pytest.raises(Refused, match="game_error"):
            me.ask("move", move="slip", **me.position)
        assert me.synced().game["view"] == before
        me.ask("move", move="stop", **me.position)
        assert sorted(me.game["view"]["scores"]) == [0, 1]
        assert "A game's rules failed." in server.log
        me.close()


def test_what_was_played_outlasts_its_games_absence_or_change(tmp_path):
    file, edited = tmp_path / "turns.py", tmp_path / "edited.py"
    file.write_text(TURNS, encoding="utf-8")
    edited.write_text(TURNS.replace("stop", "halt"), encoding="utf-8")
    with Server(tmp_path, args=["--game", str(file)]) as server:
        me = two_at_turns(server)
        me.ask("move", move="stop", **me.position)
        token, table, record = me.token, me.table_id, me.game["id"]
        me.close()
    for args, code in [([], "no_game"), (["--game", str(edited)], "game_changed")]:
        with Server(tmp_path, args=args) as server:
            me = Guest(server, token)
            assert [each["game"] for each in me.get("api/tables")["mine"]] == ["turns"]
            assert me.get(f"api/records/{record}/file")["moves"] == ["stop"]
            with pytest.raises(Refused, match=code):
                me.open(table)
            with pytest.raises(Refused, match=code):
                me.get(f"api/records/{record}/views")
    with Server(tmp_path, args=["--game", str(file)]) as server:
        me = Guest(server, token).open(table)
        assert me.game["over"]
        me.close()

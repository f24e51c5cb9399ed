"""How much the server's bots think, with bots that only note what they are asked for."""

import asyncio
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

import oddhand
from oddhand import bots
from oddhand.server import bots as running
from oddhand.server.bots import BotRunner
from oddhand.server.limits import Limits
from tests.support.forked_server import ForkedServer
from tests.support.guest import play

GAME = oddhand.new("basketball", seed=1)
VIEW = GAME.view(GAME.to_move)
CASUAL_MOVE = oddhand.bot("casual", seed=3).choose(VIEW)
FULL_SECONDS = 0.1


@pytest.fixture
def stage(monkeypatch):
    """A search takes its time from a clock that only searches move."""
    stage, real_bot = SimpleNamespace(loaded=True, efforts=[], now=0.0, answer=lambda: "draw"), oddhand.bot

    def bot(level, seed, effort=1, seconds=None):
        def choose(_):
            stage.efforts.append(effort)
            stage.now += effort * FULL_SECONDS
            return stage.answer()

        return real_bot(level, seed) if level == "casual" else SimpleNamespace(choose=choose)

    def hint(_, effort, seconds):
        return [SimpleNamespace(to_dict=lambda: {"effort": effort})]

    monkeypatch.setattr(oddhand, "bot", bot)
    monkeypatch.setattr(oddhand, "hint", hint)
    monkeypatch.setattr(bots, "warm", lambda _: None)
    monkeypatch.setattr(bots, "is_loaded", lambda _: stage.loaded)
    monkeypatch.setattr(running, "time", SimpleNamespace(monotonic=lambda: stage.now))
    monkeypatch.setattr(running, "_cores", lambda: 2)
    return stage


def test_search_shrinks_with_the_number_of_tables_and_comes_back(stage):
    async def play_for(runner, tables, seconds=8):
        for _ in range(seconds):
            began = stage.now
            choices = [await runner.choose(VIEW, "expert", 3, table=str(n), pause=60) for n in range(tables)]
            searched, stage.now = stage.now - began, max(stage.now, began + 1)
        assert searched < 0.9
        return {choice.shortfall for choice in choices}

    async def crowds(runner):
        return [await play_for(runner, tables) for tables in (3, 20, 100, 3)]

    with closing(BotRunner(Limits(bot_seconds=60))) as runner:
        assert asyncio.run(crowds(runner)) == [{None}, {"reduced"}, {"instinct"}, {None}]


def test_one_table_without_pauses_keeps_its_whole_search(stage):
    async def hurry(runner):
        return {(await runner.choose(VIEW, "expert", 3, table="one", pause=60)).shortfall for _ in range(100)}

    with closing(BotRunner(Limits(bot_seconds=60))) as runner:
        assert asyncio.run(hurry(runner)) == {None} and set(stage.efforts) == {1}


def test_while_the_search_loads_the_network_moves_and_hints_with_no_deadline(stage):
    async def ask(runner):
        assert await runner.choose(VIEW, "expert", 3) == ("draw", "loading")
        assert [hint async for hint in runner.hints(VIEW, lambda: False)] == [([{"effort": 0}], True)]
        hints = runner.hints(VIEW, lambda: True)
        assert await anext(hints) == ([{"effort": 0}], True)
        stage.loaded = True
        assert [hint async for hint in hints] == [([{"effort": 1}], False)]

    stage.loaded = False
    with closing(BotRunner(Limits(bot_seconds=1e-9))) as runner:
        asyncio.run(ask(runner))
    assert stage.efforts == [0]


@pytest.mark.parametrize("fault", ["stuck", "broken", "illegal"])
def test_a_bot_that_fails_to_move_is_moved_for_while_the_loop_runs_on(stage, fault):
    release = threading.Event()
    stage.answer = {"stuck": release.wait, "broken": lambda: 1 / 0, "illegal": lambda: "take 99"}[fault]
    with closing(BotRunner(Limits(bot_seconds=0.05))) as runner:
        try:
            assert asyncio.run(runner.choose(VIEW, "expert", seed=3)) == (CASUAL_MOVE, "replaced")
        finally:
            release.set()


def test_just_after_a_start_the_table_says_that_the_search_is_loading_and_a_hint_is_refined(tmp_path, guest):
    with ForkedServer(tmp_path, beat_seconds=5) as server:
        player = guest(server).create(game="basketball", players=2, level="expert", start=True)
        play([player], until=lambda game: game["number"] > 1 and game["can_move"])
        assert "loading" in [table["game"]["bots_shortfall"] for table in player.tables]
        hint = player.answer("hint", **player.position)
        while hint["type"] != "hint" or hint["refining"]:
            hint = player.receive()
        assert hint["advice"][0]["move"] in player.game["view"]["legal_moves"]

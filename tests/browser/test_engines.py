"""The plain path through the page in real WebKit, the engine of every iPhone, and in Firefox."""

import json

import pytest

import oddhand
from oddhand.games import GAMES
from oddhand.words import catalogue
from tests.support.browser import ASKS_SOMETHING
from tests.support.engines import Firefox, WebKit, eventually, opened
from tests.support.guest import Guest

ENTER, RIGHT = "\ue007", "\ue014"


@pytest.fixture(scope="module", params=[WebKit, Firefox])
def window(request, tmp_path_factory):
    with opened(request.param, tmp_path_factory.mktemp("browser")) as running:
        yield running


def named(key):
    return f"[data-key={json.dumps(catalogue('en')[key])}]"


def position(window):
    script = "const is = document.querySelector(asking)?.dataset; return is && [is.state, is.moveCount];"
    return eventually(lambda: window.run(script, asking=ASKS_SOMETHING), "the felt to ask something")


def act(window):
    state, moves = position(window)
    if state == "sheet":
        window.click(".felt [data-continue]")
        window.read(f'.felt:not([data-state="sheet"][data-move-count="{moves}"])')
    else:
        window.click(".felt [data-move]")
        window.read(f'.felt:not([data-move-count="{moves}"])')


@pytest.mark.parametrize("game", GAMES)
def test_a_guest_joins_by_link_reloads_and_plays_to_the_end(window, server, game):
    host = Guest(server).create(name="Ann", game=game, rules=dict(GAMES[game].one_deal))
    window.load(host.table["invite"]["url"])
    window.click("form input")
    window.run("document.activeElement.select();")
    window.type(f"Bo{ENTER}")
    window.click(".chat input")
    window.type("good")
    host.ask("sit", plays=False)
    host.ask("start")
    before = position(window)
    window.type(" luck")
    window.load()
    assert position(window) == before
    window.type(f"!{ENTER}")
    host.until(lambda: host.chat)
    assert [(line["name"], line["text"]) for line in host.chat] == [("Bo", "good luck!")]
    host.close()

    while position(window)[0] != "over":
        act(window)
    record = host.get(f"api/records/{host.game['id']}/file")
    assert oddhand.replay(record).is_over
    assert str(len(record["moves"])) == position(window)[1]
    window.check()


def test_files_load_and_a_replay_keeps_its_place(window, server, tmp_path):
    rules, record = tmp_path / "rules.toml", tmp_path / "game.json"
    rules.write_text('game = "mixture"\n[rules]\nmax_bet = 9\n')
    window.load(f"{server.url}#/")
    window.click(named("page.rules.house"))
    window.read("dialog form")
    window.choose_file(rules)
    assert window.read(named("mixture.option.max_bet"), "value") == "9"
    window.load()
    assert window.read(named("mixture.option.max_bet"), "value") == "9"

    game, bot = oddhand.new("angel", seed=1, rules={"max_rounds": 1}), oddhand.bot("random", seed=1)
    while not game.is_over:
        game.play(bot.choose(game.view(game.to_move)))
    record.write_text(json.dumps(game.record()))
    window.load(f"{server.url}#/past")
    window.read(named("page.record.upload"))
    window.choose_file(record)
    window.read(".felt[data-move-count]")
    window.run("document.querySelector('.viewpoint select').focus();")
    window.type(RIGHT * 2)
    eventually(lambda: window.run("return location.hash.includes('move=2');"), "the address")
    window.load()
    assert window.read(".felt[data-move-count]", "dataset.moveCount") == "2"
    assert window.read(".viewpoint select", "selectedIndex") == 0
    window.check()

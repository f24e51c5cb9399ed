"""A declared game gets a table with no JavaScript of its own."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

import oddhand
from oddhand import games, words
from tests.browser.test_felt_telling import WORDS_OF
from tests.support import examples
from tests.support.examples import DECLARED, EXAMPLES, ROOT, VARIANTS
from tests.support.felt import NAMES, SMALL_PHONE, Bench, faults_on_any_screen, frame_of
from tests.support.server import Server

installed_examples = examples.installed_examples

FILES = [*EXAMPLES.values(), *VARIANTS.values(), *DECLARED.values(), ROOT / "tests/support/medley.py"]
TABLES = [("hearts", 4), ("leduc", 2), ("auction", 4), ("contract_whist", 4), ("crazy_eights", 4)]
TABLES += [("draw_poker", 3), ("golf", 3), ("medley", 3)]

# Presses whatever changes the move in the making, and gathers every move that comes on offer.
MOVES_ON_OFFER = """() => {
  const all = (selector) => [...document.querySelectorAll(`.felt ${selector}`)];
  const moves = new Set();
  const look = () => all("[data-move]").forEach((control) => moves.add(control.dataset.move));
  const slide = () => {
    look();
    const [slider] = all("input");
    for (let value = Number(slider?.min); value <= Number(slider?.max); value++) {
      slider.value = value;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      look();
    }
  };
  const pick = (from) => {
    look();
    for (let place = from; place < all(".card[data-draft]").length; place++) {
      all(".card[data-draft]")[place].click();
      pick(place + 1);
      all(".card[data-draft]")[place].click();
    }
  };
  slide();
  pick(0);
  for (const { textContent } of all(".felt-buttons [data-draft][aria-pressed=false]")) {
    all(".felt-buttons [data-draft]").find((button) => button.textContent === textContent).click();
    slide();
  }
  return [...moves];
}"""


@pytest.fixture(scope="module")
def server(chromium_path, tmp_path_factory):
    named = [word for path in FILES for word in ("--game", str(path))]
    with Server(tmp_path_factory.mktemp("table"), args=named, bot_seconds=300) as running:
        yield running


@pytest.fixture(autouse=True)
def loaded(monkeypatch):
    """The games are known to this process for one test only."""
    monkeypatch.setattr(games.GAMES, "_specs", dict(games.GAMES._all()))
    monkeypatch.setattr(words, "_sources", dict(words._sources))
    for path in FILES:
        games.load(path)
    yield
    words.catalogue.cache_clear()


def positions(name, players):
    """A seeded game after each move. Each verb is as likely as another, however many moves it has."""
    game, choose = oddhand.new(name, players=players, seed=2), random.Random(1).choice
    yield game
    while not game.is_over:
        moves = game.legal_moves()
        verb = choose(sorted({move.split()[0] for move in moves} - {"fold"}))
        game.play(choose([move for move in moves if move.split()[0] == verb]))
        yield game


def samples(name, players):
    """The first position of each phase, and one in the midst of play."""
    phases = set()
    for game in positions(name, players):
        view = game.view(game.to_move)
        if not game.is_over and (view.phase not in phases or view.move_count == 7):
            phases.add(view.phase)
            yield game


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_every_legal_move_can_be_made_or_hinted_and_no_other(visit, server, name, players):
    bench = Bench(visit(server.url).page)
    for game in samples(name, players):
        legal = game.legal_moves()
        bench.mount(game, game.to_move).wait_for("move")
        assert set(bench.page.evaluate(MOVES_ON_OFFER)) == set(legal)
        for move in {move.split()[0]: move for move in legal}.values():
            bench.show(hint=move)
            assert bench.felt.locator("[data-hinted][data-move]").first.get_attribute("data-move") == move


@pytest.mark.parametrize(("name", "players"), TABLES[:-1])
def test_the_table_fits_every_screen_and_has_no_barriers(visit, server, name, players):
    visitor = visit(server.url, **SMALL_PHONE, locale="ru-RU")
    bench = Bench(visitor.page)
    for game in samples(name, players):
        assert faults_on_any_screen(bench.mount(game, game.to_move).page) == [], game.move_count
    assert visitor.barriers() == []
    assert faults_on_any_screen(bench.mount(game, None).page) == []


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
def test_every_position_is_put_into_words(visit, server, locale):
    bench = Bench(visit(server.url, locale=locale).page)
    for name, players in [*TABLES, ("medley", 7)]:
        bench.mount(oddhand.new(name, players=players), 0)
        frames = [
            frame_of(game, 0, instant=True, canMove=game.to_move == 0) for game in positions(name, players)
        ]
        said = bench.page.evaluate(WORDS_OF, json.dumps(frames))
        assert re.findall(r".{0,40}(?:undefined|null|NaN|false|[{}]|\[object).{0,40}", said) == []
        bench.wait_for("over")


def test_a_finished_trick_stays_on_the_table_with_its_winner_marked(visit, server):
    game = next(game for game in positions("hearts", 4) if game.move_count == 4)
    bench = Bench(visit(server.url).page).mount(game, None, canMove=False, instant=True)
    trick = game.view(None).history[-1]
    expect(bench.felt.locator(".cross .card")).to_have_count(4)
    winning = trick["cards"][trick["seats"].index(trick["seat"])]
    expect(bench.felt.locator(".taking")).to_have_attribute("data-spot", f"trick: {winning}")
    expect(bench.spot("prompt")).to_have_text(f"{NAMES[trick['seat']]} takes the trick")


def test_the_sheet_knows_who_wins(visit, server):
    bench = Bench(visit(server.url).page)
    *_, hearts = positions("hearts", 4)
    totals = bench.mount(hearts, None).felt.locator(".felt-total").all_inner_texts()
    assert list(map(int, totals)) == sorted(hearts.scores)
    *_, auction = positions("auction", 4)
    one, other = (NAMES[seat] for seat in auction.winners)
    expect(bench.mount(auction, None).felt.locator("h2")).to_have_text(f"{one} and {other} win")


def play_by_touch(me):
    while me.next_state() != "over":
        made = me.moves_made()
        me.felt.locator("[data-move]").last.tap()
        me.control("felt.confirm").tap()
        me.wait_past(made)


def test_games_installed_from_a_wheel_are_played_to_their_end(
    visit, tmp_path, monkeypatch, installed_examples
):
    monkeypatch.setenv("PYTHONPATH", installed_examples["PYTHONPATH"])
    with Server(tmp_path) as server:
        me = visit(server.url, **SMALL_PHONE)
        expect(me.page.locator(".tile strong").last).to_have_text("Leduc poker")
        for name in ("hearts", "leduc"):
            me.page.goto(server.url)
            me.play_bots(name)
            play_by_touch(me)
            me.press("page.panel")
            expect(me.log.locator(".own").first).to_contain_text("You")
        me.page.goto("about:blank")
    monkeypatch.delenv("PYTHONPATH")
    with Server(tmp_path, port=server.port):
        me.page.goto(f"{server.url}#/past")
        me.page.get_by_role("link", name="hearts (not installed)").click()
        me.sees("page.error.no_game")


def test_a_game_from_a_file_has_hints_a_review_and_a_replay(visit, server):
    me = visit(server.url, **SMALL_PHONE)
    me.play_bots("leduc")
    me.press("page.hint")
    me.outlast_job()
    expect(me.felt.locator("[data-hinted]")).to_have_count(1)
    assert faults_on_any_screen(me.page) == []
    play_by_touch(me)
    me.press("page.review")
    me.outlast_job()
    expect(me.page.locator(".chart")).to_be_visible()
    me.press("page.panel")
    me.page.keyboard.press("End")
    me.page.locator(".felt[data-state=over]").wait_for()


def test_a_variant_has_its_parents_table_with_its_own_jokers_and_partners(visit, server):
    bench = Bench(visit(server.url, **SMALL_PHONE).page)
    bench.mount(oddhand.new("partner_angel", seed=1), 1)
    expect(bench.felt).to_have_attribute("data-look", "angel")
    partners = bench.felt.get_by_role("img", name="Your partner")
    expect(
        bench.felt.locator("[data-seat]").filter(has=bench.page.locator(".felt-partner"))
    ).to_have_attribute("data-seat", "3")
    expect(partners).to_have_count(1)
    game = next(game for game in positions("joker_basketball", 10) if game.view(0).pile[-1] in ("BJ", "RJ"))
    top = bench.mount(game, None).spot("pile")
    expect(top).to_have_accessible_name(re.compile("Top discard: (black|red) joker"))
    expect(top.locator("svg")).to_have_attribute("data-picture", game.view(0).pile[-1])

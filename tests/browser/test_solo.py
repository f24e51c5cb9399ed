"""One person against bots."""

import pytest
from playwright.sync_api import expect

import oddhand
from oddhand.games import GAMES
from tests.support.browser import PHONE

COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
"""


def test_the_first_move_is_three_clicks_from_the_start_page(visit, server):
    me = visit(server.url)
    for game in GAMES:
        me.sees(f"{game}.blurb")
    me.choose_game("angel")
    me.press("page.play")
    me.act()
    expect(me.page.get_by_role("heading", level=1)).to_contain_text(me.say("angel.title"))
    expect(me.log).to_contain_text("You")


@pytest.mark.parametrize(
    ("game", "rules"), [("basketball", {}), ("mixture", {"deals": 3}), ("angel", {"max_rounds": 1})]
)
def test_each_game_is_played_to_its_end(visit, server, game, rules):
    me = visit(server.url)
    me.play_bots(game, **rules)
    opening = me.log.locator("li").first.inner_text()
    me.play_out()
    me.sees("page.status.over")
    assert me.log.locator("li").first.inner_text() == opening
    assert me.say("page.unnamed") not in me.log.inner_text()
    assert me.barriers() == []
    moves = me.moves_made()

    me.press("page.menu", "page.home", "page.past")
    record = me.download("page.record.download")
    assert record["game"] == game
    assert rules.items() <= record["rules"].items()
    assert len(record["moves"]) == moves
    assert oddhand.replay(record).is_over


def test_a_whole_game_by_keyboard_alone_is_read_out(visit, server):
    me = visit(server.url)
    me.tab_to(me.page.locator(".tile input:checked"))
    me.page.keyboard.press("ArrowDown")
    me.tab_to(me.control("page.play"))
    me.page.keyboard.press("Enter")
    heard = set()
    while (state := me.next_state()) != "over":
        before = me.moves_made()
        heard.update(me.page.locator("#announcer p").all_inner_texts())
        me.page.keyboard.press("Enter")
        if state == "move":
            me.wait_past(before)
    assert len(heard) > 3
    assert any(me.say("page.bot.1") in sentence for sentence in heard)

    me.tab_to(me.control("page.rematch"))
    me.page.keyboard.press("Enter")
    me.sees("page.status.mine")


def test_a_reload_and_the_start_page_both_lead_back_to_the_game(visit, server):
    me = visit(server.url)
    me.play_bots("basketball")
    me.act()
    me.next_state()
    moves = me.moves_made()
    me.page.reload()
    assert (me.next_state(), me.moves_made()) == ("move", moves)

    me.press("page.menu", "page.home")
    me.page.get_by_role("link", name=me.say("page.tables.resume")).click()
    assert (me.next_state(), me.moves_made()) == ("move", moves)


def test_a_double_click_makes_one_move(visit, server):
    me = visit(server.url)
    me.play_bots("basketball", players=2)
    me.wait_past(me.take_discard("dblclick"))
    me.next_state()
    me.felt.locator('[data-draft*="take"]').click()
    expect(me.felt.locator('[data-move^="take"]')).to_have_count(9)
    expect(me.page.locator(".toast")).to_have_count(0)


def test_ones_turn_shows_in_the_title_and_rings_only_if_asked(visit, server):
    me = visit(server.url, script=COUNT_NOTES)
    me.play_bots("basketball", players=2)
    assert me.page.title().startswith(f"● {me.say('page.status.mine')}")
    assert me.page.evaluate("notes") == 0

    me.press("page.menu", "page.settings", "page.setting.sound.on", "page.close")
    sample = me.page.evaluate("notes")
    me.wait_past(me.take_discard())
    me.next_state()
    assert me.page.evaluate("notes") == 2 * sample > 0


def test_a_hint_can_be_played_and_undone(visit, server):
    me = visit(server.url)
    me.play_bots("basketball", players=2)
    before, lines = me.moves_made(), me.log.locator("li").all_inner_texts()
    expect(me.control("page.undo")).to_be_disabled()
    me.press("page.hint")
    me.outlast_job()
    expect(me.page.locator(".advice li").first).to_contain_text("%")
    expect(me.felt.locator("[data-hinted]")).to_have_count(1)
    assert "{" not in me.page.locator(".advice").inner_text()
    assert me.barriers() == []

    me.press("page.hint.play")
    me.wait_past(before)
    expect(me.page.locator(".advice")).to_have_count(0)
    me.press("page.undo")
    expect(me.felt).to_have_attribute("data-move-count", str(before))
    expect(me.log.locator("li")).to_have_text(lines)


def test_the_rules_are_one_tap_away_with_the_changes_first(visit, server):
    me = visit(server.url, **PHONE)
    me.play_bots("mixture", stack=77)
    me.press("page.rules")
    expect(me.front.locator("section").first).to_contain_text(f"{me.say('mixture.option.stack')}: 77")
    expect(me.front).to_contain_text(me.words["mixture.rules"][0]["text"][0])


def test_the_guided_deal_opens_from_the_start_page(visit, server):
    me = visit(server.url)
    me.press("page.learn")
    expect(me.control("felt.guide.next")).to_be_visible()

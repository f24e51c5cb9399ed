"""A redraw or a reload keeps the player's place, and a double click acts once."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, whose_turn

CARET = "field => [field.selectionStart, field.selectionEnd]"


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_typing_carries_on_through_the_deal_and_a_reload(visit, server, device):
    ann = visit(server.url)
    bo = visit(ann.host("Ann", "basketball"), **device).join("Bo")
    chat = bo.control("page.chat.write")
    chat.press_sequentially("hold on")
    chat.press("Shift+ArrowLeft")
    ann.press("page.lobby.deal")
    while whose_turn(ann, bo) is ann:
        ann.act()
    moves = bo.moves_made()
    expect(chat).to_be_focused()
    assert chat.evaluate(CARET) == [6, 7]
    bo.page.keyboard.type("n d 1 d")

    bo.page.reload()
    expect(chat).to_be_focused()
    bo.page.keyboard.type("!\n")
    expect(ann.page.locator(".chat li")).to_have_text("Bo hold on d 1 d!")
    assert (bo.next_state(), bo.moves_made()) == ("move", moves)
    bo.page.reload()
    expect(bo.page.locator(".chat input")).to_have_value("")


def test_a_snapshot_leaves_focus_scroll_and_dialogs_alone(friends):
    ann, bo, _ = friends
    ann.press("page.lineup.add")
    level = ann.control("page.lineup.level", name=ann.say("page.bot.1"))
    level.focus()
    same = level.element_handle()
    bo.press("page.people.options", name="Bo")
    bo.press("page.people.rename")
    bo.control("page.name").fill("Bob")
    bo.press("page.save")
    expect(ann.front).to_contain_text("Bob")
    assert same.evaluate("list => list === document.activeElement")

    bo.press("page.rules.how")
    text = bo.page.locator(".dialog-body")
    text.evaluate("text => text.scrollTo(0, 50)")
    ann.press("page.lobby.deal")
    bo.felt.wait_for()
    expect(text).to_have_js_property("scrollTop", 50)


def test_the_rule_form_outlasts_a_stray_click_a_reload_and_escape(visit, server):
    me = visit(server.url)
    me.press("page.rules.house")
    deals = me.control("basketball.option.deals")
    deals.fill("7")
    me.page.mouse.click(5, 300)
    expect(deals).to_have_value("7")
    deals.focus()
    me.page.reload()
    expect(deals).to_have_value("7")
    expect(deals).to_be_focused()
    me.page.keyboard.press("Escape")
    me.press("page.rules.house", "page.rules.apply")
    expect(me.page.locator(".changed-rules")).to_contain_text("7")
    me.page.reload()
    expect(me.page.locator(".changed-rules")).to_contain_text("7")
    expect(me.page.locator("dialog")).to_have_count(0)


def test_a_reload_keeps_scroll_and_dialogs_and_confirms_nothing(visit, server):
    me = visit(server.url, **PHONE)
    me.host("Ann", "basketball")
    me.press("page.rules.how")
    scrolled = me.page.evaluate("scrollY")
    me.page.locator(".dialog-body").evaluate("text => text.scrollTo(0, 80)")
    me.page.reload()
    expect(me.page.locator(".dialog-body")).to_have_js_property("scrollTop", 80)
    assert me.page.evaluate("scrollY") == scrolled > 0

    me.press("page.close", "page.lobby.deal")
    me.felt.wait_for()
    me.press("page.menu", "page.end")
    for _ in range(2):
        me.page.reload()
        me.sees("page.end.help")
    me.press("page.cancel")
    assert me.next_state() == "move"


def test_the_lobby_shows_why_a_game_has_vanished_and_then_keeps_its_scroll(visit, server):
    me = visit(server.url, **PHONE)
    me.host("Ann", "basketball")
    me.control("page.chat.write").scroll_into_view_if_needed()
    me.press("page.lobby.deal")
    me.felt.wait_for()
    me.press("page.menu", "page.end", "page.end")
    expect(me.page.get_by_text(me.say("page.lobby.ended_early"))).to_be_in_viewport()
    me.page.evaluate("scrollTo(0, 200)")
    me.page.reload()
    me.sees("page.lobby.ended_early")
    assert me.page.evaluate("scrollY") == 200


def test_a_double_click_acts_once(friends):
    ann, _, _ = friends
    sent = []
    with ann.page.expect_websocket() as opened:
        ann.page.reload()
    opened.value.on("framesent", lambda text: sent.append(json.loads(text)["type"]))
    ann.control("page.lineup.add").dblclick(delay=60)
    ann.control("page.table.locked").dblclick(delay=60)
    ann.control("page.menu").dblclick(delay=60)
    ann.press("page.close")
    ann.control("page.lobby.deal").dblclick()
    ann.felt.wait_for()
    assert [kind for kind in sent if kind not in ("hello", "beat")] == ["lineup", "settings", "start"]
    expect(ann.page.locator(".toast")).to_have_count(0)


def test_a_chat_line_out_of_sight_leaves_a_sign(visit, server):
    ann = visit(server.url, **PHONE)
    bo = visit(ann.host("Ann", "angel")).join("Bo")
    bo.control("page.chat.write").fill("Ready?")
    bo.press("page.chat.send")
    ann.press("page.chat.new")
    expect(ann.page.locator(".chat li")).to_be_in_viewport()
    expect(ann.control("page.chat.new")).to_have_count(0)


def test_a_double_tap_acts_once_except_on_a_stepper(visit, server):
    me = visit(server.url, **PHONE)

    def tap_twice(control):
        control.evaluate("control => control.scrollIntoView({ block: 'center' })")
        box, now = control.bounding_box(), time.time()
        finger = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
        for step in range(4):
            touch = (
                {"type": "touchEnd", "touchPoints": []}
                if step % 2
                else {"type": "touchStart", "touchPoints": finger}
            )
            screen.send("Input.dispatchTouchEvent", {**touch, "timestamp": now + step * 0.06})

    screen = me.context.new_cdp_session(me.page)
    me.set_players(4)
    tap_twice(me.control("page.fewer"))
    expect(me.page.locator(".stepper output")).to_have_text("2")
    tap_twice(me.control("page.settings"))
    me.press("page.setting.deck.four")
    expect(me.page.locator("html")).to_have_attribute("data-deck", "four")

"""A redraw or a reload keeps the player's place, and a double click acts once."""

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

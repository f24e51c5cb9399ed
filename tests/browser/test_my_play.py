"""My play, practice, and a history that goes to another device, into a file and away."""

import zipfile

from playwright.sync_api import expect

from tests.support.browser import COMPILING_MS

SMALL_PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}


def play_basketball(visitor):
    visitor.play_bots("basketball", 2)
    while visitor.next_state() != "over":
        visitor.wait_past(visitor.take_discard())
    visitor.press("page.another_game")


def test_a_game_is_graded_and_a_position_is_answered_by_keyboard(visit, server):
    ann = visit(server.url, locale="ru-RU", viewport=SMALL_PHONE["viewport"])
    play_basketball(ann)
    ann.press("me.title")
    ann.page.locator(".me .chart").wait_for(timeout=COMPILING_MS)
    ann.page.locator(".me .progress").wait_for(state="detached", timeout=COMPILING_MS)
    ann.sees("page.level.expert")
    assert ann.barriers() == []

    ann.press("me.practice.start")
    ann.page.locator('.felt[data-state="move"] :focus').wait_for(timeout=COMPILING_MS)
    ann.sees("me.practice.find")
    ann.felt.locator("[data-move]").first.press("Enter")
    expect(ann.control("me.practice.next")).to_be_focused()
    assert ann.barriers() == []
    ann.page.keyboard.press("Enter")
    expect(ann.page.locator(".verdict")).to_have_count(0)


def test_a_history_is_linked_downloaded_and_deleted(visit, server):
    desk = visit(server.url)
    play_basketball(desk)
    desk.press("me.title", "me.link")
    link = desk.control("page.invite.link").input_value()
    phone = visit(link, **SMALL_PHONE)
    phone.press("me.claim.agree")
    with phone.page.expect_download() as offered:
        phone.press("me.download")
    assert len(zipfile.ZipFile(offered.value.path()).namelist()) == 2

    late = visit(link)
    late.press("me.claim.agree")
    late.sees("page.error.bad_link")

    phone.press("me.delete")
    phone.page.locator('[data-key="agree"]').click()
    phone.sees("page.headline")
    desk.page.goto(f"{server.url}#/past")
    desk.sees("page.past.none")

"""A hint or a reviewed decision, and the cards that it is about, can be read at once."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_records import finished_game, open_record
from tests.support.felt import SMALL_PHONE, faults_on_any_screen


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
@pytest.mark.parametrize("game", ["basketball", "mixture", "angel"])
def test_a_hint_covers_nothing_and_shows_beside_the_panel(visit, server, game, locale):
    me = visit(server.url, **SMALL_PHONE, locale=locale)
    me.play_bots(game)
    assert faults_on_any_screen(me.page) == []
    me.press("page.panel", "page.hint")
    me.outlast_job()
    chosen = me.page.locator('.advice [aria-pressed="true"]')
    expect(chosen).to_be_in_viewport(ratio=1)
    me.press("page.panel")
    assert faults_on_any_screen(me.page) == []
    first, made = chosen.inner_text(), me.moves_made()
    if me.page.locator(".advice li").count() > 1:
        me.control("felt.hint.other").tap()
        expect(chosen).not_to_have_text(first, use_inner_text=True)
    me.control("page.hint.play").tap()
    me.wait_past(made)


def test_the_longest_hint_leaves_room_to_play(visit, server):
    me = visit(server.url, **SMALL_PHONE, locale="ru-RU")
    me.play_bots("basketball")
    me.press("page.panel", "page.hint")
    me.outlast_job()
    me.press("page.panel")
    reason = me.say("basketball.coach.draw", offered="+10", mean="+12")
    text = f"{reason} {me.say('basketball.coach.versus.order')}"
    me.page.locator('.advice [aria-pressed="true"] .why').evaluate(
        "(why, text) => why.textContent = text", text
    )
    assert faults_on_any_screen(me.page) == []


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
def test_a_reviewed_decision_covers_nothing_and_can_be_closed(visit, server, locale):
    me = visit(server.url, **SMALL_PHONE, locale=locale)
    open_record(me, finished_game().record())
    me.press("page.panel", "page.review.start")
    me.outlast_job()
    me.page.locator(".mistakes button").first.tap()
    expect(me.felt.locator("[data-hinted]").first).to_be_visible()
    assert faults_on_any_screen(me.page) == []
    me.page.locator(".decision").get_by_role("button", name=me.say("page.close")).tap()
    expect(me.page.locator(".decision, [data-hinted]")).to_have_count(0)

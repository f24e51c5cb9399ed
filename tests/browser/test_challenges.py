"""The same cards for a friend and for the day."""

from playwright.sync_api import expect

from tests.support.browser import COMPILING_MS, PHONE


def test_a_friend_plays_the_link_and_both_see_where_they_parted(visit, server):
    ann = visit(server.url)
    ann.play_bots("basketball", players=2)
    ann.wait_past(ann.take_discard())
    ann.play_out()
    ann.press("challenge.make")
    ann.control("page.name").fill("Ann")
    ann.press("challenge.make.link")
    bo = visit(ann.control("page.invite.link").input_value(), locale="ru-RU", **PHONE)
    bo.sees("challenge.from", name="Ann")
    assert bo.barriers() == []
    bo.control("page.name").fill("Bo")
    bo.press("page.play")
    bo.play_out()
    bo.press("challenge.compare")
    expect(bo.page.locator(".result.expert")).to_be_visible(timeout=COMPILING_MS)
    assert bo.barriers() == []
    bo.page.locator(".result.other .parting a").click()
    bo.sees("page.replay.seen_by")
    assert bo.download("page.record.download")["game"] == "basketball"

    ann.page.reload()
    expect(ann.page.locator(".result.other")).to_contain_text("Bo")


def test_a_daily_deal_that_is_given_up_shows_nothing_until_it_is_played_out(visit, server):
    me = visit(server.url)
    me.press("challenge.daily")
    me.page.get_by_role("link", name=me.say("basketball.title")).click()
    me.press("page.play")
    me.act()
    me.press("page.menu", "challenge.give_up", "challenge.give_up")
    me.sees("challenge.given_up")
    me.press("page.play")
    me.play_out()
    me.press("challenge.compare")
    shared = me.control("challenge.share").input_value()
    assert me.say("challenge.uncounted") in shared
    assert shared.endswith("#/daily/basketball")

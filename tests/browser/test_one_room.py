"""People in one room: at one device, or with real cards."""

import re

import pytest
from playwright.sync_api import expect

from oddhand.games import BUILT_IN, find
from tests.support.browser import ASKS_SOMETHING

TAKE = {
    "basketball": "For 5–10 players. From each of 2 ordinary decks: all but the jokers. That is 104 cards.",
    "mixture": "From an ordinary deck: ace to ten in every suit. That is 40 cards.",
    "angel": "ace to ten in every suit, jack of spades and queen of hearts. That is 42 cards.",
}


def test_two_people_and_a_bot_pass_one_device_by_keyboard(visit, server):
    me = visit(server.url)
    me.choose_game("mixture")
    me.set_rules("mixture", deals=2)
    me.host("Ann", "mixture")
    me.press("page.lineup.add", "handover.add")
    me.control("handover.name").fill("Bo")
    me.press("handover.add.agree")
    me.sees("handover.here")
    me.press("page.lobby.deal")
    cover, takers = me.page.locator(".handover"), []
    while True:
        me.page.locator(f"{ASKS_SOMETHING}, .handover:not([hidden])").first.wait_for()
        if cover.is_visible():
            expect(me.felt.locator(".felt-own")).to_have_count(0)
            takers.append(cover.get_by_role("heading").inner_text())
            expect(cover).to_be_focused()
            me.page.keyboard.press("Tab")
            me.page.keyboard.press("Enter")
        if me.next_state() == "over":
            break
        me.act()
    assert set(takers) == {me.say("handover.pass", name=name) for name in ("Ann", "Bo")}
    expect(me.control("challenge.make")).to_have_count(0)


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
def test_the_rules_print_on_one_page_with_every_number_changed(visit, server, locale):
    me = visit(server.url, locale=locale)
    for game in BUILT_IN:
        defaults = find(game).options().to_dict()
        numbers = {key: value % 100 + 1 for key, value in defaults.items() if type(value) is int}
        if game == "mixture":
            # Both are at their highest already, and the whole deck is what TAKE describes.
            numbers["hand_size"] = 3
            del numbers["deck_cards"]
        me.choose_game(game)
        me.set_rules(game, **numbers)
        me.press("page.rules")
        me.sees("print.cards")
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", me.page.pdf(format=paper))) == 1, (game, paper)
        sheet = me.page.locator(".printed")
        text = sheet.text_content()
        assert float(sheet.evaluate("sheet => sheet.style.fontSize").removesuffix("pt")) >= 7
        assert me.say("print.scoring") in text and "{" not in text
        assert all(f"{me.say(f'{game}.option.{key}')}: {value}" in text for key, value in numbers.items())
        assert locale != "en-GB" or TAKE[game] in text
        me.press("page.close")
        expect(sheet).to_have_count(0)

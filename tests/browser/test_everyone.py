"""Languages, settings and accessibility."""

from io import BytesIO

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from oddhand.games import GAMES
from tests.support.browser import PHONE, whose_turn
from tests.support.felt import SMALL_PHONE


@pytest.mark.parametrize(
    "device",
    [{**PHONE, "locale": "ru-RU", "color_scheme": "dark"}, {"color_scheme": "light"}],
    ids=["phone-russian-dark", "desktop-english-light"],
)
def test_axe_finds_nothing_serious(visit, server, device):
    ann, barriers = visit(server.url, **device), {}

    def check(visitor, *keys):
        visitor.press(*keys)
        barriers[visitor.page.url, keys] = visitor.barriers()

    ann.choose_game("angel")
    check(ann)
    check(ann, "page.rules.house")
    check(ann, "page.close", "page.settings")
    ann.press("page.close")
    bo = visit(ann.host("W" * 24, "angel"), **device)
    bo.sees("page.door.title")
    check(bo)
    bo.join("Bo")
    check(ann, "page.lineup.add")
    ann.press("page.lobby.deal")
    whose_turn(ann, bo)
    check(ann, "page.menu", "page.pause")
    check(ann, *["page.panel"] * ("is_mobile" in device), "page.tab.people")
    check(ann, "page.rules")
    assert {screen: found for screen, found in barriers.items() if found} == {}


@pytest.mark.parametrize(("languages", "chosen"), [(["de", "ru-RU", "en"], "ru"), (["fr"], "en")])
def test_the_browsers_language_comes_first(visit, server, languages, chosen):
    me = visit(server.url, script=f"Object.defineProperty(navigator, 'languages', {{ value: {languages} }})")
    me.page.locator(".tile").first.wait_for()
    expect(me.page.locator("html")).to_have_attribute("lang", chosen)


def test_settings_take_effect_during_a_game_and_are_remembered(visit, server):
    me = visit(server.url, locale="ru-RU", color_scheme="light", reduced_motion="no-preference")
    me.play_bots("basketball")
    root = me.page.locator("html")
    assert [root.get_attribute(f"data-{name}") for name in ("theme", "deck", "motion")] == [
        "light",
        "two",
        "full",
    ]
    me.press("page.menu", "page.settings")
    me.press("page.setting.theme.dark", "page.setting.deck.four", "page.setting.motion.reduced")
    me.front.get_by_role("radio", name="English").click()
    expect(me.page.get_by_role("dialog")).to_contain_text("Four colours")

    me.page.reload()
    expect(me.page.get_by_role("heading", level=1)).to_have_text("Ten-card basketball")
    assert [root.get_attribute(f"data-{name}") for name in ("theme", "deck", "motion")] == [
        "dark",
        "four",
        "reduced",
    ]


def test_a_browser_that_stores_nothing_can_still_play(visit, server):
    me = visit(
        server.url, script="Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })"
    )
    assert me.play_bots("basketball") == "move"
    me.act()


CLIPPED = """() => {
  const front = [...document.querySelectorAll("#screen, dialog[open]")].at(-1);
  const texts = document.createTreeWalker(front, NodeFilter.SHOW_TEXT);
  const range = new Range();
  const clipped = [];
  while (texts.nextNode()) {
    const holder = texts.currentNode.parentElement;
    const exempt = holder.closest(".felt, svg, .icon-only, .collapsing, .visually-hidden");
    if (exempt || !holder.checkVisibility()) continue;
    range.selectNode(texts.currentNode);
    const text = range.getBoundingClientRect();
    for (let around = holder; around; around = around.parentElement) {
      const { left, right } = around.getBoundingClientRect();
      const sticksOut = text.left < left - 1 || text.right > Math.min(right, screen.width) + 1;
      if (text.width && right > left && sticksOut) {
        clipped.push(texts.currentNode.data);
        break;
      }
    }
  }
  return clipped;
}"""


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
def test_no_text_is_clipped_on_a_small_phone(visit, server, locale):
    me, clipped = visit(server.url, locale=locale, **SMALL_PHONE), []

    def check(*keys):
        me.press(*keys)
        clipped.extend(me.page.evaluate(CLIPPED))

    for game in GAMES:
        me.choose_game(game)
        me.page.locator(".setup .box").scroll_into_view_if_needed()
        check()
        check("page.rules.house")
        me.press("page.close", "page.play")
        me.next_state()
        check()
        me.press("page.menu", "page.home")
    check("page.settings")
    me.press("page.close")
    me.host("Ann", "mixture")
    check("page.lineup.add")
    me.press("page.lobby.deal")
    me.act()
    check("page.menu")
    me.press("page.end", "page.end", "page.replay")
    me.page.locator(".felt[data-move-count]").wait_for()
    check()
    me.press("page.home", "page.past")
    me.page.locator(".past .row").wait_for()
    check()
    assert clipped == []


def test_the_light_theme_opts_out_of_a_forced_dark_mode(visit, server):
    me = visit(server.url, color_scheme="dark")
    me.context.new_cdp_session(me.page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    me.press("page.settings", "page.setting.theme.light")
    for part in (me.page.locator(".suits svg").first, me.page.locator(".dialog-head")):
        shades = imread(BytesIO(part.screenshot()))[4:-4, 4:-4, :3].mean(axis=2)
        assert shades.min() < 0.3 and shades.mean() > 0.6, "Dark ink on light paper."

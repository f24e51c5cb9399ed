"""A person at a browser, who finds things on the page by the words that they show."""

import json
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from oddhand.words import catalogue

PATIENCE_MS = 60_000
COMPILING_MS = 300_000
HOME_NETWORK_HOST = "table.test"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1024, "height": 680}}

SKIP_PAUSES = (
    'addEventListener("DOMContentLoaded", () => { document.documentElement.dataset.pace = "instant"; })'
)
ASKS_SOMETHING = '.felt:not([data-state="wait"])'


class Visitor:
    def __init__(self, browser, url, *, locale="en-GB", script=None, **options):
        self.context = browser.new_context(
            **{**DESKTOP, "reduced_motion": "reduce", **options}, locale=locale
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(SKIP_PAUSES)
        if script:
            self.context.add_init_script(script)
        self.words = catalogue("ru" if locale.startswith("ru") else "en")
        self.faults = []
        self.context.on("weberror", lambda failure: self.faults.append(failure.error.stack))
        self.context.on("console", self._note_message)
        self.page = self.context.new_page()
        self.page.goto(url)

    def _note_message(self, message):
        # An outside request would be logged here, as a breach of the content security policy.
        # Refusals and a dead server are logged too, but some tests bring them about.
        if message.type == "error" and not re.match("Failed to load resource|WebSocket conn", message.text):
            self.faults.append(message.text)

    def say(self, key, **values):
        return self.words[key].format(**values)

    @property
    def front(self):
        """The dialog on top, or else the screen."""
        return self.page.locator("#screen, dialog[open]").last

    @property
    def felt(self):
        return self.page.locator(".felt")

    @property
    def log(self):
        return self.page.get_by_role("region", name=self.say("page.log.lines"))

    def control(self, key, **values):
        named = {"name": self.say(key, **values), "exact": True}
        found = self.front.get_by_role("button", **named)
        for role in ("link", "tab", "radio", "switch", "combobox", "spinbutton", "textbox"):
            found = found.or_(self.front.get_by_role(role, **named))
        return found

    def press(self, *keys, **values):
        for key in keys:
            self.control(key, **values).click()

    def sees(self, key, **values):
        expect(self.front).to_contain_text(self.say(key, **values))

    def outlast_job(self):
        """Waits for the coach or the lab, which may have to be compiled first, to answer or fail."""
        self.page.locator(".advice, .chart, .findings, .toast, .error:not(:empty)").first.wait_for(
            timeout=COMPILING_MS
        )
        # A review is shown as it goes, and a first hint is refined.
        unfinished = self.page.locator(".review .progress, [data-refining]")
        unfinished.wait_for(state="detached", timeout=COMPILING_MS)
        assert self.page.locator(".toast, .error:not(:empty)").all_inner_texts() == []

    def tab_to(self, control):
        for _ in range(40):
            if control.evaluate("control => control === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}.")

    def download(self, key, parse=json.loads):
        with self.page.expect_download() as offered:
            self.press(key)
        return parse(offered.value.path().read_text(encoding="utf-8"))

    def upload(self, key, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.press(key)
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def choose_game(self, game):
        self.page.locator(f'.tile input[value="{game}"]').check()

    def set_rules(self, game, **numbers):
        self.press("page.rules.house")
        for key, number in numbers.items():
            self.control(f"{game}.option.{key}").fill(str(number))
        self.press("page.rules.apply")
        expect(self.page.locator("dialog")).to_have_count(0)

    def set_players(self, players):
        count = int(self.page.locator(".stepper output").inner_text())
        self.press(*["page.more" if players > count else "page.fewer"] * abs(players - count))

    def play_bots(self, game, players=None, **rules):
        self.choose_game(game)
        if players:
            self.set_players(players)
        if rules:
            self.set_rules(game, **rules)
        self.press("page.play")
        return self.next_state()

    def host(self, name, game):
        """Opens a table for friends, and gives its invitation."""
        self.choose_game(game)
        self.press("page.friends")
        self.control("page.name").fill(name)
        self.press("page.open_table")
        return self.control("page.invite.link").input_value()

    def join(self, name):
        self.control("page.name").fill(name)
        self.press("page.join")
        self.control("page.menu").wait_for()
        return self

    def next_state(self):
        """Waits until the felt asks something: "move", "sheet" or "over"."""
        return self.page.locator(ASKS_SOMETHING).get_attribute("data-state")

    def moves_made(self):
        return int(self.felt.get_attribute("data-move-count"))

    def act(self):
        """Makes a move, or closes a score sheet, and waits for the table to take it."""
        if self.next_state() == "sheet":
            return self.felt.locator("[data-continue]").click()
        before = self.moves_made()
        self.felt.locator("[data-move]").first.click()
        return self.wait_past(before)

    def take_discard(self, how="click"):
        """A whole turn of Ten-card basketball. Gives the number of moves made before it."""
        self.next_state()
        before = self.moves_made()
        self.felt.locator('[data-draft*="take"]').click()
        getattr(self.felt.locator('[data-move^="take"]').first, how)()
        return before

    def wait_past(self, moves):
        self.page.locator(f'.felt:not([data-move-count="{moves}"])').wait_for()

    def play_out(self):
        while self.next_state() != "over":
            self.act()

    def barriers(self):
        """What axe finds serious or worse, and anything that makes the page scroll sideways."""
        found = Axe().run(self.page).response["violations"]
        barriers = [
            f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
            for violation in found
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        if self.page.evaluate("document.documentElement.scrollWidth") > self.page.viewport_size["width"]:
            barriers.append("The page is wider than the screen.")
        return barriers


def whose_turn(*visitors):
    """Waits until one of the players is asked something."""
    for _ in range(PATIENCE_MS // 20):
        for visitor in visitors:
            if visitor.page.locator(ASKS_SOMETHING).count():
                return visitor
        visitors[0].page.wait_for_timeout(20)
    raise AssertionError("Nobody is asked to play.")


def play_together(*visitors):
    playing = list(visitors)
    while playing:
        visitor = whose_turn(*playing)
        if visitor.next_state() == "over":
            playing.remove(visitor)
        else:
            visitor.act()

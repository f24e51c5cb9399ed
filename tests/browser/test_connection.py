"""Networks as they are: servers that die, phones that sleep, proxies and plain HTTP."""

import json

from playwright.sync_api import expect

from tests.server.test_assets import PAINTED
from tests.support.browser import HOME_NETWORK_HOST, PHONE
from tests.support.forked_server import ForkedServer
from tests.support.proxy import needs_nginx, nginx
from tests.support.server import free_port

WAKE = 'document.dispatchEvent(new Event("visibilitychange"))'


class Wire:
    """Stands between a page and its sockets, and can lose what the server sends."""

    def __init__(self, page):
        self.sockets = 0
        self.losing = False
        self.sent = []
        self.changes_to_lose = 0
        page.route_web_socket("**/socket", self._connect)

    def _connect(self, near):
        self.sockets += 1
        self.losing = False
        far = near.connect_to_server()

        def forward(text):
            self.sent.append(json.loads(text)["type"])
            far.send(text)

        def back(text):
            if self.changes_to_lose and json.loads(text)["type"] == "change":
                self.changes_to_lose -= 1
            elif not self.losing:
                near.send(text)

        near.on_message(forward)
        far.on_message(back)


def test_the_page_comes_back_by_itself_after_a_killed_server(visit, tmp_path):
    with ForkedServer(tmp_path) as server:
        me = visit(server.url)
        me.play_bots("basketball")
        for _ in range(2):
            me.act()
            me.next_state()
            moves = me.moves_made()
            server.kill()
            me.sees("page.reconnecting")
            expect(me.felt.locator("[data-move]")).to_have_count(0)
            server.start()
            assert (me.next_state(), me.moves_made()) == ("move", moves)
            expect(me.page.locator(".banner")).to_have_count(0)
        me.act()


def test_lost_frames_are_made_good_on_waking_and_silence_brings_a_new_socket(visit, server):
    me = visit(server.url)
    wire = Wire(me.page)
    me.page.clock.install()
    me.page.reload()
    me.play_bots("basketball", players=2)

    def move_unanswered():
        me.next_state()
        wire.losing = True
        before = me.take_discard()
        expect(me.felt).to_have_attribute("data-state", "wait")
        assert me.moves_made() == before
        return before

    before = move_unanswered()
    wire.losing = False
    me.page.evaluate(WAKE)
    me.wait_past(before)
    me.next_state()
    assert "sync" in wire.sent

    before, sockets = move_unanswered(), wire.sockets
    me.page.clock.fast_forward(13_000)
    me.wait_past(before)
    assert wire.sockets > sockets


def test_the_page_notices_a_lost_change_by_the_next_one_or_by_the_heartbeat(visit, tmp_path):
    with ForkedServer(tmp_path, beat_seconds=2) as server:
        me = visit(server.url)
        wire = Wire(me.page)
        me.page.reload()
        me.play_bots("basketball", players=2)
        # The player's move and the bot's answer; then the player's move alone.
        for lost in (2, 1):
            me.next_state()
            wire.changes_to_lose, wire.sent = lost, []
            me.wait_past(me.take_discard())
            assert me.next_state() == "move"
            assert "sync" in wire.sent


@needs_nginx
def test_the_page_works_behind_a_proxy_on_a_subpath(visit, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/cards/"
    with ForkedServer(tmp_path, args=["--public-url", url]) as server, nginx(tmp_path, port, server.port):
        ann, asked = visit(url), []
        ann.context.on("request", lambda request: asked.append(request.url))
        ann.page.reload()
        assert ann.host("Ann", "angel").startswith(f"{url}#/t/")
        ann.press("page.lobby.deal")
        ann.act()
        assert [address for address in asked if not address.startswith(url)] == []


def test_a_home_network_needs_no_secure_context(visit, tmp_path):
    port = free_port()
    url = f"http://{HOME_NETWORK_HOST}:{port}/"
    with ForkedServer(tmp_path, port=port, args=["--public-url", url], beat_seconds=0.5):
        ann = visit(url, **PHONE)
        assert ann.page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
        link = ann.host("Ann", "mixture")
        assert link.startswith(url)
        expect(ann.page.locator("img.qr")).not_to_have_js_property("naturalWidth", 0)

        ann.press("page.invite.copy")
        ann.control("page.chat.write").press("ControlOrMeta+V")
        expect(ann.control("page.chat.write")).to_have_value(link)

        beats = []
        with ann.page.expect_websocket() as opened:
            ann.page.reload()
        opened.value.on("framesent", lambda text: beats.append(json.loads(text)["type"]))
        opened.value.wait_for_event("framesent", lambda _: "beat" in beats)


def test_another_games_own_module_shares_the_pages_modules_and_is_fetched_once(visit, tmp_path):
    (tmp_path / "painted.py").write_text(PAINTED)
    (tmp_path / "web").mkdir()
    (tmp_path / "web" / "table.js").write_text(
        'import angel from "../angel/table.js"; import * as words from "../../lib/words.js";'
        'const own = { ...angel, cover: () => words.t("page.past") }; export { own as default };'
    )
    with ForkedServer(tmp_path, args=["--game", str(tmp_path / "painted.py")]) as server:
        me = visit(server.url)
        cover = me.page.locator('[data-picture="cover painted"]')
        expect(cover).to_have_text(me.say("page.past"))
        # The key that the first release kept the token under.
        me.page.wait_for_function("() => localStorage.getItem('oddhand:/static/:token')")
        me.page.goto("about:blank")
        me.page.goto(server.url)
        expect(cover).to_have_text(me.say("page.past"))
        loaded = json.loads(me.page.evaluate("JSON.stringify(performance.getEntriesByType('resource'))"))
        sizes = {
            each["name"].split("/assets/")[1]: each["transferSize"]
            for each in loaded
            if "/assets/" in each["name"]
        }
        assert any("painted" in name for name in sizes) and not any(sizes.values())

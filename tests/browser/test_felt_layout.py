"""Every table fits every screen, and shows no more than its seat has seen."""

import re

import pytest

import oddhand
from oddhand.games import GAMES
from tests.support.browser import DESKTOP, HOME_NETWORK_HOST, PHONE
from tests.support.felt import SMALL_PHONE, Bench, layout_faults, played, position
from tests.support.forked_server import ForkedServer
from tests.support.guest import Guest
from tests.support.server import free_port

ON_ITS_SIDE = {**PHONE, "viewport": {"width": 640, "height": 360}}

BUSIEST = {
    "basketball": lambda view: view.move_count > 7 * view.players and view.step == "place",
    "mixture": lambda view: view.step == "betting",
    "angel": lambda view: view.tricks_done == 2 and len(view.trick) == 3,
}


@pytest.mark.parametrize(
    "screen",
    [SMALL_PHONE, {**SMALL_PHONE, "locale": "ru-RU"}, {**PHONE, "locale": "ru-RU"}, ON_ITS_SIDE, DESKTOP],
    ids=["small phone", "small phone in Russian", "phone in Russian", "phone on its side", "desktop"],
)
def test_every_table_fits_for_a_player_and_a_spectator(visit, server, screen):
    bench = Bench(visit(server.url, **screen).page)
    for name, is_busiest in BUSIEST.items():
        for players in sorted(
            {GAMES[name].min_players, 4, min(7, GAMES[name].max_players), GAMES[name].max_players}
        ):
            game = position(name, is_busiest, players)
            for seat in (game.to_move, None):
                bench.mount(game, seat)
                assert bench.felt.locator("[data-seat]").count() == players
                assert layout_faults(bench.page) == [], (name, players, seat)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_fullest_tables_and_their_sheets_have_no_barriers(visit, server, theme):
    visitor = visit(server.url, color_scheme=theme, **PHONE)
    bench = Bench(visitor.page)
    for name, is_busiest in BUSIEST.items():
        players = GAMES[name].max_players
        if theme == "light":  # The table itself is green in both.
            game = position(name, is_busiest, players)
            bench.mount(game, game.to_move)
            assert visitor.barriers() == []
        rules = {"deals": 2} if name == "basketball" else {}
        bench.mount(position(name, lambda view: view.deal == 2, players, **rules), 0, sheet=True)
        bench.wait_for("sheet")
        assert visitor.barriers() == []


def test_no_seat_covers_angels_corners_on_a_low_table(visit, server):
    bench = Bench(visit(server.url, locale="ru-RU", **SMALL_PHONE).page)
    game = position("angel", BUSIEST["angel"])
    for height in (568, 520, 470):  # As under no banner, one and two.
        bench.page.set_viewport_size({"width": 320, "height": height})
        bench.mount(game, game.to_move)
        assert layout_faults(bench.page) == []
        parts = (".felt-left .felt-seat", ".angel-previous", ".angel-out", ".felt-right .felt-seat")
        left, previous, out, right = (bench.felt.locator(part).bounding_box() for part in parts)
        for upper, lower in [(left, previous), (out, right)]:
            assert upper["y"] + upper["height"] <= lower["y"] + 1, height


def test_the_next_seat_is_on_the_left_except_in_angel(visit, server):
    bench = Bench(visit(server.url, **PHONE).page)
    for name, expected in [("basketball", [3, 0, 1]), ("mixture", [3, 0, 1]), ("angel", [1, 0, 3])]:
        bench.mount(oddhand.new(name, players=4, seed=1), 2)
        left = {seat: bench.spot(f"seat:{seat}").bounding_box()["x"] for seat in (0, 1, 3)}
        assert sorted(left, key=left.get) == expected


def test_the_markup_does_not_depend_on_hidden_cards(visit, server):
    bench = Bench(visit(server.url).page)
    markup = set()
    for seed in (1, 2):
        bench.mount(oddhand.new("angel", seed=seed, dealer=3), 0).wait_for("move")
        markup.add(bench.felt.inner_html())
    assert len(markup) == 1
    assert set(re.findall(r'data-picture="(\w+)', markup.pop())) == {"back"}


def test_the_top_row_is_shown_until_the_first_move(visit, server):
    game = oddhand.new("basketball", players=2, seed=1, dealer=1)
    bench = Bench(visit(server.url).page).mount(game, 0)
    faces = bench.spot("cards:0").locator("[data-picture]:not([data-picture=back])")
    assert [face.get_attribute("data-picture") for face in faces.all()] == game.view(0).slots[0][:5]
    bench.play("draw", instant=True)
    assert faces.count() == 0


def test_the_angel_and_the_devil_have_faces_in_angel_only(visit, server):
    bench = Bench(visit(server.url).page)
    for card, figure in [("QH", "angel"), ("JS", "devil")]:
        game = position("angel", lambda view, card=card: card in view.hand)
        picture = bench.mount(game, game.to_move).spot(f"held:{card}").locator("svg")
        assert picture.get_attribute("data-picture").startswith(figure)
    bench.mount(position("basketball", lambda view: view.is_over, 10), 0)
    pictures = set(re.findall(r'data-picture="(\w+)', bench.felt.inner_html()))
    assert {"QH", "JS"} <= pictures
    assert not {"angel", "devil"} & pictures


def test_the_small_devil_shows_no_number_or_suit_to_misread(visit, server):
    bench = Bench(visit(server.url, **SMALL_PHONE).page)
    game = played("angel", ["discard 1"] * 4, dealer=None, seed=2)
    assert bench.mount(game, 0).spot("out").locator('[data-picture="devil small"]').count() == 1


SCROLLS = """() => [document.documentElement, ...document.querySelectorAll(".frame, .felt-sheet-body")]
  .filter((part) => part.scrollHeight > part.clientHeight + 1).map((part) => part.className)"""


def test_ten_players_fit_a_big_screen_before_during_and_after_a_game(visit, tmp_path):
    port = free_port()
    url = f"http://{HOME_NETWORK_HOST}:{port}/"
    with ForkedServer(tmp_path, port=port, args=["--public-url", url]) as server:
        host = Guest(server).create(game="basketball", name="Ann")
        host.ask("lineup", seats=[{"member": host.member}] + [{"bot": "random"}] * 9)
        host.ask("start")
        host.ask("stand_in", seat=host.seat, on=True)
        host.until(lambda: host.game["over"])
        wall = visit(f"{url}#/t/{host.table_id}/screen", viewport={"width": 1280, "height": 720}).page
        wall.locator(".tally tbody tr").nth(9).wait_for()
        wall.locator(".qr").wait_for()
        assert wall.evaluate(SCROLLS) == []

        host.ask("start")
        wall.locator(".felt[data-state=wait]").wait_for()
        assert wall.evaluate(SCROLLS) + layout_faults(wall) == []
        host.ask("stand_in", seat=host.seat, on=True)
        host.until(lambda: host.game["over"])
        wall.locator(".felt[data-state=over]").wait_for()
        assert wall.evaluate(SCROLLS) == []
        host.close()

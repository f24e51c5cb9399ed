"""How the felt tells what happens: motion, pauses, sentences and score sheets."""

import json
import re

import pytest
from playwright.sync_api import expect

import oddhand
from tests.support.felt import NAMES, Bench, frame_of, played, position

# Draws each frame as a replay does, and gathers all the words that it leads to.
WORDS_OF = """async (frames) => {
  const { describeMove } = await import(new URL("felt/index.js", document.scripts[0].src));
  const { describeEvent } = await import(new URL("felt/sentences.js", document.scripts[0].src));
  const felt = document.querySelector(".felt");
  return JSON.parse(frames).flatMap((frame) => {
    const { view, seats } = frame;
    const fresh = view.history.filter(({ move }) => move === view.move_count);
    bench.felt.update(frame);
    return [
      felt.textContent,
      ...[...felt.querySelectorAll("[aria-label]")].map((part) => part.ariaLabel),
      ...fresh.map((event) => describeEvent(view, event, seats.map(({ name }) => name))),
      ...view.legal_moves.map((move) => describeMove(view.game, move)),
    ];
  }).join(" ");
}"""


@pytest.fixture
def bench(visit, server):
    return Bench(visit(server.url).page)


def at_real_pace(bench):
    """With a clock that moves only when it is told to."""
    bench.page.evaluate("delete document.documentElement.dataset.pace")
    bench.page.clock.install(time=0)
    bench.page.clock.pause_at(3600)
    return bench.page.clock


@pytest.mark.parametrize(("motion", "flies"), [("no-preference", True), ("reduce", False)])
def test_cards_fly_unless_motion_is_reduced(visit, server, motion, flies):
    game = played("basketball", ["take 1"])
    bench = Bench(visit(server.url, reduced_motion=motion).page).mount(game, 0)
    game.play("take 1")
    in_flight = (
        "frame => { bench.felt.update(frame); return document.querySelectorAll('.felt-flyer').length }"
    )
    assert bench.page.evaluate(in_flight, frame_of(game, 0)) == (2 if flies else 0)
    expect(bench.felt.locator(".felt-flyer")).to_have_count(0)


def test_a_finished_trick_is_left_to_read_while_play_goes_on(bench):
    clock = at_real_pace(bench)
    game = position("angel", lambda view: len(view.trick) == 3)
    bench.mount(game, 0)
    bench.play(game.legal_moves()[0])
    trick = game.view(0).history[-1]
    bench.play(game.legal_moves()[0])
    on_the_table = bench.felt.locator(".card[data-spot^=trick]")
    clock.run_for(1400)
    assert on_the_table.count() == 4
    expect(bench.spot("prompt")).to_contain_text(f"the trick: {trick['points']} points")
    clock.run_for(1000)
    expect(on_the_table).to_have_count(1)
    expect(bench.spot("previous")).to_contain_text(f"Last trick: {trick['points']}")


def test_judgment_day_is_shown_and_announced(bench):
    at_real_pace(bench)
    game = position("angel", lambda view: "play QH" in view.legal_moves())
    bench.mount(game, None).play("play QH")
    expect(bench.felt.locator(".felt-banner")).to_have_text("Judgment Day!")
    assert "plays the Angel. Judgment Day!" in bench.said


def test_the_sheet_shows_each_side_pot_and_who_won_it(bench):
    # Two deals leave three different stacks, and all of them go in.
    game = played("mixture", [], players=3, stack=20)
    for last_moves in (["bet 4", "fold", "fold"], ["bet 2", "bet 5", "fold", "fold"]):
        for move in ["basta 1"] * 3 + ["play 1"] * 3 + last_moves:
            game.play(move)
    while game.view(0).deal == 3 and not game.is_over:
        moves = game.legal_moves()
        game.play(moves[0] if game.view(0).step == "first" else moves[-1])
    *layers, uncalled = [event for event in game.view(0).history if event["type"] == "result"][-1]["layers"]
    assert len(layers) > 1 and len(uncalled["eligible"]) == 1

    rows = bench.mount(game, 0, sheet=True).felt.locator(".mixture-layer")
    expect(rows).to_have_count(len(layers))
    expect(bench.felt).to_contain_text(f"{uncalled['amount']} chips that nobody matched")
    for number, layer in enumerate(layers):
        title = f"Side pot {number}" if number else "Main pot"
        expect(rows.nth(number)).to_contain_text(f"{title}: {layer['amount']}")
        for seat, share in zip(layer["winners"], layer["shares"], strict=True):
            expect(rows.nth(number)).to_contain_text(f"{share} to {NAMES[seat]}")


@pytest.mark.parametrize(("name", "rules"), [("basketball", {}), ("angel", {"max_rounds": 1})])
def test_the_items_on_a_sheet_add_up_to_the_score(bench, name, rules):
    game = position(name, lambda view: view.is_over, **rules)
    bench.mount(game, game.winners[0]).wait_for("over")
    expect(bench.felt.get_by_role("heading")).to_contain_text("win")
    result = game.view(0).history[-1]
    for seat, points in enumerate(result.get("points", result["change"])):
        row = bench.felt.locator(f'.felt-row[data-seat="{seat}"]')
        items = " ".join(row.locator(".felt-item b").all_inner_texts())
        assert sum(map(int, re.findall(r"\d+", items))) == points
        expect(row.locator(".felt-total")).to_have_text(str(points))


def test_the_sheet_is_up_for_as_long_as_the_table_waits(bench):
    bench.mount(played("mixture", ["basta 1"] * 2 + ["play 1", "pass"], players=2), 0, sheet=True)
    expect(bench.felt.locator("[data-continue]")).to_be_focused()
    bench.page.keyboard.press("Enter")
    assert bench.page.evaluate("bench.continued") == 1
    bench.show(sheet=True, canMove=False)  # The press was lost on the way.
    bench.wait_for("sheet")
    bench.show(sheet=False)  # It was made in another window.
    bench.wait_for("move")

    bench.felt.get_by_role("button", name="The last score sheet").click()
    expect(bench.felt.locator(".felt-sheet")).to_contain_text("alone said play")
    bench.page.keyboard.press("Escape")
    bench.wait_for("move")
    assert bench.page.evaluate("bench.continued") == 1


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
def test_every_position_of_random_games_is_put_into_words(visit, server, locale):
    bench = Bench(visit(server.url, locale=locale).page)
    tables = [
        ("basketball", 4, {"recycle": "shuffle", "unpaired_ranks": []}),
        ("angel", 4, {"max_rounds": 1, "last_cards": "dropped"}),
        ("mixture", 2, {"deals": 8, "max_bet": 2}),
        ("mixture", 9, {"deals": 2, "stack": 6}),
    ]
    for name, players, rules in tables:
        game, bot = oddhand.new(name, players=players, seed=5, rules=rules), oddhand.bot("random", seed=5)
        bench.mount(game, 0)
        frames = []
        while not game.is_over:
            game.play(bot.choose(game.view(game.to_move)))
            frames.append(frame_of(game, 0, instant=True, canMove=game.to_move == 0))
        words = bench.page.evaluate(WORDS_OF, json.dumps(frames))
        assert re.findall(r".{0,40}(?:undefined|null|NaN|false|[{}]|\[object).{0,40}", words) == []
        bench.wait_for("over")


def all_in_against_a_shorter_stack():
    """Seat 1 wins a deal, and in the next bets 9 chips more than seat 0 can pay."""
    opening = ["basta 1"] * 2 + ["play 1"] * 2
    game = played("mixture", [*opening, "bet 1", "bet 2", "bet 2", "fold", *opening], players=2, stack=20)
    assert (game.to_move, game.scores) == (0, [12, 22])
    for move in ("bet 1", "bet 21", "allin"):
        game.play(move)
    return game


def test_an_uncalled_bet_is_returned_and_is_no_side_pot(bench):
    game = all_in_against_a_shorter_stack()
    sheet = bench.mount(game, 1, sheet=True).felt.locator(".felt-sheet")
    expect(sheet).to_contain_text("9 chips that nobody matched are returned to you.")
    expect(sheet.locator(".mixture-layer")).to_have_text([re.compile("^Pot: 30")])

    folded = played("mixture", ["basta 1"] * 2 + ["play 1"] * 2 + ["bet 47", "fold"], players=2)
    bench.mount(folded, 0, sheet=True)
    expect(sheet).to_contain_text(f"{NAMES[1]} takes 6 chips.")
    expect(sheet).to_contain_text("47 chips that nobody matched are returned")
    expect(sheet.locator('.felt-row[data-seat="0"]')).to_contain_text("Folded")


BETTING = ["basta 1"] * 2 + ["play 1"] * 2
ALL_PASS = ["basta 1"] * 2 + ["pass"]
LONE = ["basta 1"] * 2 + ["play 1"]
DISCARDS = ["discard 1"] * 4
# The game, its moves, a rule, and what the prompt says only under that rule.
REMINDERS = [
    ("angel", DISCARDS, {"two_pair_bonus": 35}, "two pairs +35"),
    ("angel", DISCARDS, {"trick_tie": "last"}, "of equals, the later"),
    ("angel", DISCARDS, {"devil_suited": False}, "No flush with the Devil"),
    ("basketball", ["take 1"] * 4, {"unpaired_ranks": ["9"]}, "No sets of 9."),
    ("angel", DISCARDS, {"run_bonus": 77}, "run +77"),
    ("basketball", ["take 1"] * 4, {"king_points": 12}, "K 12"),
    ("mixture", BETTING, {"max_bet": 4}, "up to 4"),
    ("mixture", [*BETTING, "bet 4"], {"max_bet": 4}, "cannot be raised"),
    ("mixture", BETTING, {"circuits": 1}, "bet one chip or fold"),
    ("mixture", ALL_PASS, {"max_redeals": 0}, "No redeal is allowed"),
    ("mixture", LONE, {"lone_pot": "taken"}, "take the pot too"),
    ("mixture", [], {"hand_size": 1, "deck_cards": 6}, "changes any of them"),
]


def test_each_reminder_follows_the_rules(bench):
    for name, moves, rules, words in REMINDERS:
        for changed in (rules, {}):
            game = played(name, moves, players=2 if name == "mixture" else 4, **changed)
            prompt = bench.mount(game, game.to_move).spot("prompt").inner_text()
            assert (words in prompt) == bool(changed), (rules, prompt)


def test_the_timer_counts_seconds_and_its_bar_shows_their_share(bench):
    clock = at_real_pace(bench)
    deadline = bench.page.evaluate("Date.now()") + 9000
    bench.mount(played("basketball", ["draw"]), 1, deadline=deadline, turnSeconds=30)
    for seconds, share in [(9, "0.3"), (6, "0.2")]:
        expect(bench.felt.get_by_role("timer")).to_have_text(f"{seconds}s")
        expect(bench.felt.locator(".felt-timer")).to_have_css("scale", f"{share} 1")
        clock.run_for(3010)


def test_a_stand_in_is_told_from_a_player_who_is_only_away(bench):
    seats = [{"name": "Ada"}, {"name": "Bo", "away": True}, {"name": "Cy", "away": True, "standIn": True}]
    bench.mount(played("mixture", [], players=3), 0, seats=seats)
    assert [bench.spot(f"seat:{seat}").locator(".felt-away").inner_text() for seat in (1, 2)] == [
        "away",
        "bot",
    ]


def test_undoing_to_the_start_of_a_deal_warns_of_the_top_row_again(bench):
    bench.mount(played("basketball", ["take 1"]), 1)
    bench.game = played("basketball", [])
    bench.show(instant=True)
    expect(bench.spot("prompt")).to_contain_text("Remember your top row")


def test_a_player_who_is_out_is_told_and_can_skip_if_only_bots_are_left(bench):
    game = position(
        "mixture", lambda view: "out" in view.status and view.step == "second", 4, stack=3, deals=50
    )
    seat = game.view(None).status.index("out")
    bots = [{"name": name, "bot": place != seat} for place, name in enumerate(NAMES[:4])]
    people = [{"name": name} for name in NAMES[:4]]
    bench.mount(game, seat, seats=people, canSkip=True)
    expect(bench.spot("prompt")).to_have_text("You are out")
    bench.show(seats=bots, canSkip=True)
    bench.felt.get_by_role("button", name="Skip to the result").click()
    assert bench.page.evaluate("bench.skipped")

"""Making moves by mouse, touch and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.felt import Bench, played, position

TO_THE_BETTING = ["basta 1"] * 2 + ["play 1"] * 2


@pytest.fixture
def desktop(visit, server):
    return Bench(visit(server.url).page)


@pytest.fixture
def phone(visit, server):
    return Bench(visit(server.url, **PHONE).page)


def test_a_touch_selects_and_a_second_one_confirms(phone):
    phone.mount(played("angel", []), 1)
    phone.control("discard 2").tap()
    phone.control("discard 4").tap()
    expect(phone.spot("prompt")).to_contain_text("Discard card 4")
    assert phone.moves == []
    phone.control("discard 4").tap()
    assert phone.moves == ["discard 4"]

    phone.mount(played("mixture", TO_THE_BETTING, players=2), 1)
    phone.control("fold").tap()
    phone.spot("total").tap()
    expect(phone.felt.get_by_role("button", name="Confirm")).to_have_count(0)
    phone.control("bet 1").tap()
    phone.felt.get_by_role("button", name="Confirm").tap()
    assert phone.moves == ["bet 1"]


def test_every_slot_of_a_full_basketball_table_can_be_touched(phone):
    game = played("basketball", [], players=10)
    for slot in range(1, 11):
        phone.mount(game, 1)
        phone.spot("pile").tap()
        phone.spot(f"slot:1:{slot}").tap()
        phone.spot(f"slot:1:{slot}").tap()
        assert phone.moves == [f"take {slot}"]


def test_a_double_click_makes_one_move(desktop):
    desktop.mount(played("basketball", []), 1)
    desktop.control("draw").dblclick()
    assert desktop.moves == ["draw"]


def test_no_move_is_offered_off_turn_or_while_paused(desktop):
    for seat, can_move in [(0, True), (None, True), (1, False)]:
        desktop.mount(played("mixture", TO_THE_BETTING, players=2), seat, canMove=can_move)
        assert desktop.felt.locator("[data-move], [data-draft]").count() == 0


def test_a_basketball_turn_by_keyboard(desktop):
    desktop.mount(played("basketball", []), 1)
    press = desktop.page.keyboard.press
    expect(desktop.control("draw")).to_be_focused()
    press("Enter")
    desktop.play("draw")
    expect(desktop.control("swap 1")).to_be_focused()
    press("t")
    expect(desktop.control("flip 1")).to_be_focused()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        press(key)
    assert desktop.moves == ["draw", "flip 7"]
    desktop.play("flip 7")
    expect(desktop.felt).to_be_focused()


def test_the_bet_control_offers_each_legal_amount_and_no_other(desktop):
    desktop.mount(played("mixture", [*TO_THE_BETTING, "bet 3"], players=2, max_bet=20), 0)
    bet = desktop.felt.locator("[data-move^=bet]")
    desktop.felt.get_by_role("button", name="One less").click()
    expect(bet).to_have_attribute("data-move", "bet 3")
    desktop.felt.get_by_role("slider").press("End")
    desktop.felt.get_by_role("button", name="One more").click()
    expect(bet).to_have_attribute("data-move", "bet 20")
    desktop.felt.get_by_role("slider").press("ArrowLeft")
    bet.click()
    assert desktop.moves == ["bet 19"]


def test_cards_picked_in_any_order_are_exchanged(phone):
    game = played("mixture", ["basta 1"] * 3 + ["pass", "play 1", "play 1"], players=3)
    phone.mount(game, 1)
    hand = game.view(1).hand
    expect(phone.felt.locator(".felt-own")).to_contain_text(f"Sum {game.view(1).hand_sum}")
    for place in (3, 1, 0, 1):
        phone.spot(f"held:{hand[place]}").tap()
    phone.felt.get_by_role("button", name="Exchange change 2 cards").tap()
    assert phone.moves == [f"exchange {hand[0]} {hand[3]}"]


def test_the_dealer_is_warned_of_the_lone_player(desktop):
    desktop.mount(played("mixture", ["basta 1"] * 3 + ["pass", "play 2"], players=3), 0)
    warning = "Only Bo has said play. If you pass, you pay them 4 chips."
    expect(desktop.spot("prompt")).to_contain_text(warning)
    expect(desktop.control("pass")).to_contain_text("costs you 4")
    assert warning in desktop.said


def test_any_hinted_move_is_marked_and_one_press_away(desktop):
    positions = [
        played("basketball", []),
        played("basketball", ["draw"]),
        played("mixture", [], players=2),
        played("mixture", [*TO_THE_BETTING, "bet 3"], players=2, max_bet=6),
        played("angel", [], opening="seen"),
    ]
    for game in positions:
        desktop.mount(game, game.to_move)
        for move in game.legal_moves():
            desktop.show(hint=move)
            assert desktop.felt.locator("[data-hinted][data-move]").get_attribute("data-move") == move


def test_a_replay_marks_the_cards_of_a_better_move(desktop):
    desktop.mount(played("basketball", []), 1, hint="take 7", canMove=False, instant=True)
    marked = desktop.felt.locator("[data-hinted]").all()
    assert [card.get_attribute("data-spot") for card in marked] == ["pile", "slot:1:7"]


@pytest.mark.parametrize(
    ("game", "better", "marked"),
    [
        (played("mixture", ["basta 1"] * 2, players=2), "pass", "Pass"),
        (played("mixture", TO_THE_BETTING, players=2), "fold", "Fold"),
        (played("mixture", TO_THE_BETTING, players=2), "bet 7", "Bet 7"),
    ],
)
def test_a_replay_marks_a_better_move_that_has_no_cards(desktop, game, better, marked):
    desktop.mount(game, 1, hint=better, canMove=False, instant=True)
    expect(desktop.felt.locator("[data-hinted] b")).to_have_text(marked)
    assert desktop.felt.locator("[data-move], [data-draft], .felt-controls :enabled").count() == 0


def test_a_better_move_is_shown_in_its_own_position_and_not_at_the_end_of_the_last(desktop):
    lead = position("angel", lambda view: view.tricks_done == 1)
    first_move = position("mixture", lambda view: view.deal == 2)
    for game, state in [(lead, "wait"), (first_move, "sheet")]:
        desktop.mount(game, game.to_move, canMove=False, instant=True).wait_for(state)
        assert desktop.felt.locator(".felt-sheet, .card[data-spot^=trick]").count() > 0
        desktop.show(canMove=False, instant=True, hint=game.legal_moves()[0])
        assert desktop.felt.locator(".felt-sheet, .card[data-spot^=trick]").count() == 0
        assert desktop.felt.locator("[data-hinted]").count() == 1


ADD = "(tag) => document.getElementById('screen').appendChild(document.createElement(tag)).focus()"


@pytest.mark.parametrize(("key", "code"), [("d", "KeyD"), ("D", "KeyD"), ("в", "KeyD"), ("d", "KeyH")])
def test_a_key_works_from_anywhere_in_any_layout(desktop, key, code):
    desktop.mount(played("basketball", []), 1)
    desktop.page.evaluate(ADD, "button")
    press = {"type": "keyDown", "key": key, "code": code}
    desktop.page.context.new_cdp_session(desktop.page).send("Input.dispatchKeyEvent", press)
    assert desktop.moves == ["draw"]


def test_arrows_lead_back_to_the_moves_and_a_dialog_keeps_its_keys(desktop):
    desktop.mount(played("basketball", []), 1)
    desktop.page.evaluate(ADD, "button")
    desktop.page.keyboard.press("ArrowRight")
    expect(desktop.control("draw")).to_be_focused()
    desktop.page.evaluate("document.body.appendChild(document.createElement('dialog')).showModal()")
    desktop.page.keyboard.press("d")
    assert desktop.moves == []


@pytest.mark.parametrize("field_stays", [True, False])
def test_typing_is_never_taken_over(desktop, field_stays):
    game, keyboard = played("basketball", []), desktop.page.keyboard
    desktop.mount(game, 0).page.evaluate(ADD, "input")
    keyboard.type("goo")
    if not field_stays:
        desktop.page.evaluate("document.activeElement.remove()")
    for _ in range(3):
        desktop.play("take 1")
    desktop.wait_for("move")
    keyboard.type("d deal t1")
    assert desktop.moves == []
    if field_stays:
        expect(desktop.page.locator("#screen > input")).to_have_value("good deal t1")
    desktop.spot("prompt").click()
    keyboard.press("d")
    assert desktop.moves == ["draw"]


def test_a_bet_of_every_chip_is_called_all_in(desktop):
    desktop.mount(played("mixture", TO_THE_BETTING, players=2), 1)
    expect(desktop.control("bet 1")).to_have_text("Bet 1 set the stake")
    desktop.felt.get_by_role("slider").press("End")
    expect(desktop.control("bet 47")).to_have_text("All in pay your last 47")


def test_a_touch_enlarges_a_rival_and_the_next_one_plays_nothing(phone):
    game = position("basketball", lambda view: view.move_count > 40 and view.step == "place", 10)
    rival = (game.to_move + 1) % 10
    phone.mount(game, game.to_move).spot(f"seat:{rival}").tap()
    cards = phone.felt.locator(f'.felt-enlarged [data-seat="{rival}"] .card')
    expect(cards).to_have_count(10)
    assert min(card.evaluate("card => card.offsetWidth") for card in cards.all()) > 45
    slot = phone.felt.locator("[data-move]").last.bounding_box()
    phone.page.touchscreen.tap(slot["x"] + 10, slot["y"] + 10)
    expect(cards).to_have_count(0)
    assert (phone.moves, phone.felt.locator("[data-selected]").count()) == ([], 0)

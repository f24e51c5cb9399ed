"""An evening at which people vanish, change device, wait for a seat and wander off."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import play_together, whose_turn
from tests.support.forked_server import ForkedServer
from tests.support.guest import Guest, play

SMALL_PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
TELEVISION = {"viewport": {"width": 1280, "height": 720}}
NO_STORAGE = 'Object.defineProperty(window, "localStorage", { get() { throw new Error("Blocked"); } })'


@pytest.fixture(scope="module")
def impatient(chromium_path, tmp_path_factory):
    with ForkedServer(tmp_path_factory.mktemp("impatient"), host_seconds=0.2, beat_seconds=600) as running:
        yield running


@pytest.fixture
def scripted(impatient):
    """`scripted(names, **table)` seats people who need no browser. Gives them, and the invitation."""
    people = []

    def seat(names, **table):
        people.append(Guest(impatient).create(name=names[0], **table))
        for name in names[1:]:
            people.append(Guest(impatient).open(people[0].table_id))
            people[-1].ask("join", name=name)
        return people, people[0].table["invite"]["url"]

    yield seat
    for person in people:
        person.close()


def told(visitor, key, **values):
    expect(visitor.page.locator(".toast")).to_contain_text(visitor.say(key, **values))


def finish_a_game(people):
    people[0].ask("start")
    play([person.synced() for person in people])


def test_a_guest_takes_over_a_paused_game_and_lets_the_host_back_in_on_a_new_phone(scripted, visit):
    (ann,), link = scripted(["Ann"], game="basketball")
    bo = visit(link, **SMALL_PHONE).join("Bo")
    ann.ask("start")
    ann.ask("settings", locked=True)
    ann.ask("pause", on=True)
    ann.close()
    bo.sees("page.banner.no_host", name="Ann")
    assert bo.barriers() == []
    bo.press("page.banner.take_over")
    told(bo, "page.notice.host.you")
    bo.press("page.resume")

    phone = visit(link, locale="ru-RU", **SMALL_PHONE)
    expect(phone.control("page.seat.mine", name="Ann")).to_be_in_viewport(ratio=1)
    phone.press("page.seat.mine", name="Ann")
    bo.press("page.seat.answer", "page.seat.decline")
    told(phone, "page.error.declined")
    phone.press("page.seat.mine", name="Ann")
    code = phone.page.locator(".seat-code").inner_text()
    phone.sees("page.seat.waiting", names="Bo", code=code)
    assert phone.barriers() == []
    bo.press("page.seat.answer")
    expect(bo.front).to_contain_text(code)
    bo.press("page.seat.grant")
    told(phone, "page.notice.seat_moved.you")
    while whose_turn(bo, phone) is bo:
        bo.act()
    phone.act()


def test_a_host_who_vanishes_on_her_turn_takes_one_banner(scripted, visit):
    (ann,), link = scripted(["Ann"], game="basketball")
    bo = visit(link).join("Bo")
    ann.ask("start")
    if not ann.game["can_move"]:
        bo.take_discard()
    ann.until(lambda: ann.game["can_move"]).close()
    bo.sees("page.banner.no_host", name="Ann")
    expect(bo.page.locator(".banner")).to_have_count(1)
    bo.press("page.banner.take_over", "page.people.stand_in")
    assert bo.next_state() == "move"


def test_a_taken_name_leads_to_its_seat_and_the_request_outlasts_a_restart(tmp_path, visit):
    with ForkedServer(tmp_path) as server:
        ann = visit(server.url)
        link = ann.host("Ann", "angel")
        phone = visit(link)
        phone.control("page.name").fill("Ann")
        phone.press("page.join")
        phone.press("page.seat.mine", name="Ann")
        ann.sees("page.seat.request", name="Ann")
        server.kill()
        ann.sees("page.reconnecting")
        phone.sees("page.reconnecting")
        server.start()
        ann.press("page.seat.answer", "page.seat.grant")
        ann.sees("page.error.moved")
        expect(phone.control("page.lobby.deal")).to_be_visible()


@pytest.mark.parametrize("loss", ["storage cleared", "storage blocked", "cookies cleared"])
def test_a_browser_is_known_by_its_storage_or_its_cookie(visit, server, loss):
    ann = visit(server.url, script=NO_STORAGE if loss == "storage blocked" else None)
    ann.host("Ann", "angel")
    for _ in range(2):
        if loss == "storage cleared":
            ann.page.evaluate("localStorage.clear()")
        elif loss == "cookies cleared":
            ann.context.clear_cookies()
        ann.page.reload()
        expect(ann.control("page.lobby.deal")).to_be_visible()


def test_a_leaver_comes_back_to_a_locked_table_as_the_dialog_says(scripted, visit):
    (ann,), link = scripted(["Ann"], game="basketball")
    bo = visit(link).join("Bo")
    ann.ask("settings", locked=True)
    for promise in ("page.leave.unseated", "page.leave.help"):
        bo.press("page.menu", "page.leave")
        bo.sees(promise)
        bo.press("page.leave")
        bo.page.get_by_role("link", name=bo.say("page.tables.return")).click()
        bo.press("page.door.back", name="Bo")
        bo.control("page.menu").wait_for()
        if not ann.synced().game:
            ann.ask("start")
            bo.felt.wait_for()
    assert [(seat["name"], seat["stand_in"]) for seat in ann.game["seats"]] == [("Ann", False), ("Bo", False)]


def test_a_fifth_at_angel_is_told_that_she_waits_and_is_swapped_in(scripted, visit):
    people, link = scripted(["Ann", "Bo", "Cy", "Di"], game="angel", rules={"max_rounds": 1})
    people[0].ask("start")
    eve = visit(link, **SMALL_PHONE)
    eve.sees("page.door.full")
    eve.join("Eve").sees("page.banner.no_seat")
    play([person.synced() for person in people])
    people[0].ask("host", member=people[0].table["members"][-1]["id"])
    eve.press("page.people.swap_in.named", name="Eve")
    eve.front.get_by_role("button", name="Cy").click()
    expect(eve.control("page.people.swap_in.named", name="Cy")).to_be_visible()
    eve.press("page.rematch")
    people[0].until(lambda: people[0].table["stage"] == "playing")
    assert [seat["name"] for seat in people[0].game["seats"]] == ["Ann", "Bo", "Eve", "Di"]


@pytest.mark.parametrize("pastime", ["replay", "bots"])
def test_someone_who_passes_the_time_elsewhere_is_taken_back_for_the_deal(scripted, visit, pastime):
    (ann, bo), link = scripted(["Ann", "Bo"], game="basketball")
    finish_a_game([ann, bo])
    cy = visit(link).join("Cy")
    if pastime == "replay":
        cy.press("page.replay")
    else:
        cy.press("page.menu", "page.home")
        cy.play_bots("angel")
    cy.felt.wait_for()
    cy.page.reload()
    cy.felt.wait_for()
    ann.synced().until(lambda: ann.table["members"][2]["present"])
    ann.ask("start")
    told(cy, "page.notice.dealt")
    ann.until(lambda: ann.game["seats"][2]["present"])
    assert cy.page.url == link


def test_between_games_every_way_leads_to_the_lobby(visit, server):
    ann = visit(server.url)
    link = ann.host("Ann", "basketball")
    wall = visit(f"{link}/screen", **TELEVISION)
    wall.sees("page.wall.scan")
    ann.press("page.lobby.deal")
    wall.felt.wait_for()
    play_together(ann)
    assert wall.next_state() == "over"
    visit(link).join("Bo").sees("page.lobby.finished")
    ann.press("page.another_game")
    wall.sees("page.wall.scan")
    ann.page.reload()
    ann.sees("page.lobby.finished")


def test_a_table_for_friends_stays_on_the_start_page_after_a_game_against_a_bot(visit, server):
    ann = visit(server.url)
    ann.host("Ann", "basketball")
    ann.press("page.lobby.deal")
    ann.play_out()
    ann.press("page.undo")
    expect(ann.felt).to_have_attribute("data-state", "move")
    ann.play_out()
    ann.press("page.another_game")
    expect(ann.page.locator(".tally tbody td:last-child")).to_have_text(["1", "1"])
    ann.press("page.menu", "page.home")
    ann.sees("page.tables.latest")


def test_a_player_is_told_that_time_ran_out_and_so_is_the_log(scripted, visit):
    (ann,), link = scripted(["Ann"], game="basketball")
    bo = visit(link).join("Bo")
    ann.ask("start")
    while ann.game["can_move"]:
        ann.act()
    bo.next_state()
    ann.ask("settings", turn_seconds=5)
    ann.until(lambda: ann.game["can_move"]).ask("settings", turn_seconds=None)
    told(bo, "page.notice.timed_out.you")
    late = bo.log.get_by_text(bo.say("page.log.timed_out", line="You"))
    expect(late).to_have_count(len(ann.game["timed_out"]))


def test_a_removal_is_announced_and_a_watcher_can_join_during_a_pause(scripted, visit):
    (ann, bo), link = scripted(["Ann", "Bo"], game="basketball")
    ann.ask("start")
    play([ann, bo.synced()], until=lambda game: game["number"] > 4)
    ann.ask("pause", on=True)
    cy = visit(f"{link}/watch")
    cy.press("page.join")
    cy.sees("page.door.running")
    cy.join("Cy")
    bo.ask("leave")
    ann.ask("remove", member=ann.game["seats"][1]["member"])
    told(cy, "page.notice.removed", name="Bo")
    expect(cy.log).to_contain_text("Bo")
    expect(cy.log).not_to_contain_text(cy.say("page.bot.1"))

    ann.ask("end")
    cy.sees("page.lobby.ended_early")
    cy.page.goto(link.replace(f"t/{ann.table_id}", "past"))
    expect(cy.page.locator(".row small").first).to_have_text("Ann · Bo")


def test_a_big_screen_holds_ten_players_and_says_when_nobody_can_join(scripted, visit):
    names = [f"Alexandrina {number}" for number in range(10)]
    people, link = scripted(names, game="basketball")
    finish_a_game(people)
    wall = visit(f"{link}/screen", **TELEVISION)
    people[0].ask("settings", locked=True)
    wall.sees("page.door.locked")
    expect(wall.front).not_to_contain_text(wall.say("page.wall.scan"))
    for rows in (".person", ".tally tbody tr"):
        expect(wall.page.locator(rows)).to_have_count(10)
        expect(wall.page.locator(rows).last).to_be_in_viewport(ratio=1)
    people[0].ask("start")
    wall.felt.wait_for()
    expect(wall.page.locator(".tally tbody tr").last).to_be_in_viewport(ratio=1)

    for person in people:
        person.ask("leave")
    visit(link).sees("page.door.deserted")

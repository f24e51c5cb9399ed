"""Several people at one table."""

from playwright.sync_api import expect

from oddhand.server.limits import Limits
from tests.support.browser import PHONE, play_together, whose_turn
from tests.support.guest import Guest, play

FACES = '.felt .card[aria-label*=" of "]'


def names_seated(visitor):
    return visitor.page.locator("ol.people bdi")


def test_an_evening_has_a_tally_a_latecomer_and_another_game(friends, visit):
    ann, bo, link = friends
    bo.sees("page.lobby.waiting", name="Ann")
    ann.press("page.lobby.deal")
    whose_turn(ann, bo).act()

    cy = visit(link)
    cy.sees("page.door.running")
    cy.join("Cy").sees("page.banner.next")
    play_together(ann, bo)

    ann.page.reload()
    expect(ann.control("page.rematch")).to_be_visible()
    expect(bo.control("page.rematch")).to_have_count(0)
    ann.page.set_viewport_size(PHONE["viewport"])
    ann.press("page.another_game")
    expect(ann.page.locator(".tiles")).to_be_in_viewport(ratio=0.9)
    expect(ann.page.locator(".tally tbody tr")).to_have_count(2)
    expect(ann.page.locator(".tally tbody tr").first.locator("td")).to_have_text(["1", "1"])
    ann.choose_game("angel")
    ann.sees("page.lineup.taken", taken=3, most=4)
    ann.press("page.lobby.deal")
    for visitor in (ann, bo, cy):
        expect(visitor.felt).to_have_attribute("data-game", "angel")
    expect(cy.page.locator(".banner")).to_have_count(0)


def test_between_deals_nobody_is_said_to_be_on_turn(server, visit):
    host = Guest(server).create(name="Ann", game="basketball", players=2, rules={"deals": 2})
    host.ask("start")
    play([host], until=lambda game: game["hold"])
    watcher = visit(f"{server.url}#/t/{host.table_id}").join("Cy")
    prompt = watcher.felt.locator(".felt-prompt strong")
    expect(prompt).to_have_text(watcher.say("felt.waiting"))
    host.act()
    host.until(lambda: host.game["can_move"])
    expect(prompt).to_have_text(watcher.say("felt.turn", name="Ann"))
    host.close()


def test_the_host_arranges_the_table_and_everyone_sees_it(friends):
    ann, bo, _ = friends
    owl = ann.say("page.bot.1")
    ann.press("page.lineup.add")
    ann.control("page.lineup.level", name=owl).select_option(label=ann.say("page.level.random"))
    bo.sees("page.level.random")
    ann.press("page.lineup.earlier", name="Bo")
    expect(names_seated(bo)).to_have_text(["Bo", "Ann", owl])
    ann.press("page.lineup.remove", name=owl)
    expect(names_seated(bo)).to_have_text(["Bo", "Ann"])

    ann.set_rules("basketball", deals=7)
    expect(bo.page.locator(".changed-rules")).to_have_text(f"{bo.say('basketball.option.deals')}: 7")

    ann.press("page.people.options", name="Bo")
    ann.press("page.people.make_host")
    ann.sees("page.lobby.waiting", name="Bo")
    bo.press("page.people.options", name="Ann")
    bo.press("page.people.remove", "page.people.remove")
    ann.sees("page.error.removed")
    expect(names_seated(bo)).to_have_text(["Bo"])


def test_names_and_chat_stay_text(visit, server):
    name, line = "<b>Ann</b> {name}", '<img src="x"> & <i>hello</i>'
    ann = visit(server.url)
    bo = visit(ann.host(name, "basketball"), **PHONE)
    bo.sees("page.door.here", names=name)
    bo.join("Bo")
    ann.press("page.lobby.deal")
    bo.felt.wait_for()
    ann.press("page.tab.chat")
    ann.control("page.chat.write").fill(line)
    ann.press("page.chat.send")

    expect(bo.page.get_by_role("alert")).to_contain_text(f"{name}: {line}")
    bo.press("page.panel")
    expect(bo.page.locator(".chat li")).to_be_visible()
    expect(bo.page.locator(".chat li")).to_have_text(f"{name} {line}")
    expect(bo.page.locator('img[src="x"], .chat i, b:text-is("Ann")')).to_have_count(0)


def test_a_second_window_keeps_a_player_present_and_a_bot_covers_for_a_leaver(friends):
    ann, bo, link = friends
    ann.press("page.lobby.deal", "page.tab.people")
    first, bo.page = bo.page, bo.context.new_page()
    bo.page.goto(link)
    bo.felt.wait_for()
    first.close()
    while whose_turn(ann, bo) is ann:
        ann.act()
    expect(ann.page.locator("ol.people")).not_to_contain_text(ann.say("page.people.away"))

    bo.page.goto("about:blank")
    ann.sees("page.banner.away", name="Bo")
    ann.press("page.people.stand_in")
    assert ann.next_state() == "move"

    bo.page.goto(link)

    while whose_turn(ann, bo) is ann:
        ann.act()
    bo.act()


def test_pausing_a_turn_timer_hints_and_ending_early(friends):
    ann, bo, _ = friends
    ann.press("page.lobby.deal")
    mover = whose_turn(ann, bo)
    other = ann if mover is bo else bo
    assert mover.page.title().startswith("●")
    assert not other.page.title().startswith("●")
    expect(mover.control("page.undo")).to_have_count(0)

    ann.press("page.menu", "page.pause")
    bo.sees("page.banner.paused")
    expect(mover.felt.locator("[data-move]")).to_have_count(0)
    ann.press("page.resume", "page.menu", "page.table.settings")
    ann.control("page.table.hints").check()
    ann.control("page.table.turn_seconds").select_option(index=5)
    ann.press("page.close")
    expect(other.felt.locator(".felt-timer")).to_have_count(1)
    mover.press("page.hint")
    other.press("page.tab.people")
    expect(other.page.locator("ol.people")).to_contain_text("1 hint")

    ann.press("page.menu", "page.end", "page.end")
    bo.sees("page.lobby.ended_early")


def test_a_seat_moves_to_another_device_once(friends, visit):
    ann, bo, _ = friends
    ann.press("page.lobby.deal")
    bo.felt.wait_for()
    bo.press("page.menu", "page.transfer")
    link = bo.control("page.invite.link").input_value()

    phone = visit(link, **PHONE)
    phone.press("page.claim.agree")
    bo.sees("page.error.moved")
    while whose_turn(ann, phone) is ann:
        ann.act()
    assert "move" not in phone.page.url

    bo.page.goto(link)
    bo.press("page.claim.agree")
    expect(bo.page.locator(".toast")).to_have_text(bo.say("page.error.bad_claim"))
    bo.sees("page.door.title")


def test_watchers_and_the_big_screen_get_public_cards_only(friends, visit):
    ann, _, link = friends
    watcher = visit(link)
    watcher.press("page.watch")
    ann.page.bring_to_front()
    wall = ann.context.new_page()
    wall.goto(f"{link}/screen")
    expect(wall.get_by_role("heading", level=1)).to_have_text(ann.say("page.wall.scan"))
    ann.press("page.lobby.deal")

    # Only the first discard lies open; a player also sees their own top row.
    expect(ann.page.locator(FACES)).to_have_count(6)
    expect(watcher.page.locator(FACES)).to_have_count(1)
    expect(wall.locator(FACES)).to_have_count(1)
    watcher.sees("page.banner.watching")


def test_links_that_do_not_let_one_in_say_why(visit, server):
    ann = visit(server.url)
    link = ann.host("Ann", "mixture")
    guest = visit(link)
    guest.control("page.name").fill("ann")
    guest.press("page.join")
    guest.sees("page.error.name_taken")
    expect(names_seated(ann)).to_have_text(["Ann"])

    ann.press("page.table.locked")
    guest.sees("page.door.locked")
    expect(guest.control("page.join")).to_have_count(0)
    ann.press("page.table.locked")
    guest.sees("page.door.title")

    for number in range(Limits().members - 1):
        other = Guest(server).open(link.rpartition("/")[2])
        other.ask("join", name=f"Guest {number}")
        other.close()
    guest.sees("page.door.table_full")

    for route, problem in {"t/gone": "no_table", "r/gone": "no_record", "what": "not_found"}.items():
        guest.page.goto(f"{server.url}#/{route}")
        guest.sees(f"page.problem.{problem}")

"""Past games, their replay and their review."""

import json
import re

from playwright.sync_api import expect

import oddhand
from oddhand.server.limits import UPLOAD_BYTES
from tests.support.browser import COMPILING_MS, PHONE


def finished_game():
    game, bot = oddhand.new("basketball", players=2, seed=3), oddhand.bot("random", seed=3)
    while not game.is_over:
        game.play(bot.choose(game.view(game.to_move)))
    return game


def open_record(visitor, record):
    visitor.press("page.past")
    visitor.upload("page.record.upload", "game.json", json.dumps(record).encode("utf-8-sig"))


def test_a_record_is_uploaded_stepped_through_and_downloaded(visit, server):
    game = finished_game()
    record, me = game.record(), visit(server.url)
    total = len(record["moves"])
    open_record(me, record)
    me.sees("page.replay.at", number=0, total=total)
    me.press("page.replay.forward", "page.replay.forward", "page.replay.back")
    expect(me.felt).to_have_attribute("data-move-count", "1")
    me.page.keyboard.press("End")
    expect(me.felt).to_have_attribute("data-state", "over")
    for score in game.scores:
        expect(me.felt).to_contain_text(str(score))
    assert me.download("page.record.download")["moves"] == record["moves"]

    me.press("page.back")
    expect(me.page.locator(".rows li")).to_have_count(1)
    me.sees("page.past.uploaded")


def test_a_broken_record_is_refused_with_its_place(visit, server):
    record, me = finished_game().record(), visit(server.url)
    record["moves"][4] = "juggle"
    open_record(me, record)
    me.sees("page.error.bad_record")
    me.sees("page.cause.move", number=5, name="juggle")


def test_a_picture_is_refused_in_the_readers_words(visit, server):
    me = visit(server.url, locale="ru-RU")
    me.press("page.past")
    for size, cause in ((99, "not_text"), (UPLOAD_BYTES, "too_big")):
        me.upload("page.record.upload", "cat.png", b"\x89PNG\r\n\x1a\n" + bytes(size))
        said = ("page.error.bad_record", f"page.cause.{cause}", "page.file.record.wanted")
        expect(me.page.get_by_role("alert")).to_have_text(" ".join(map(me.say, said)))


def test_a_replay_keeps_its_place_and_catches_up_after_being_offline(visit, server):
    record, me = finished_game().record(), visit(server.url, **PHONE)
    total = len(record["moves"])
    open_record(me, record)
    seen_by = me.control("page.replay.seen_by")
    seen_by.select_option(index=1)
    for _ in range(3):
        seen_by.press("ArrowRight")
    expect(me.felt).to_have_attribute("data-move-count", "3")
    expect(me.page).to_have_url(re.compile(r"\?move=3&seat=0$"))
    me.page.reload()
    expect(me.felt).to_have_attribute("data-move-count", "3")
    expect(seen_by).to_have_js_property("selectedIndex", 1)

    me.context.set_offline(True)
    seen_by.select_option(index=2)
    me.page.get_by_role("slider").fill("9")
    me.sees("page.reconnecting")
    me.sees("page.replay.at", number=3, total=total)
    me.context.set_offline(False)
    expect(me.felt).to_have_attribute("data-move-count", "9")
    me.sees("page.replay.at", number=9, total=total)
    expect(me.page.locator(".banner")).to_have_count(0)

    me.page.goto(me.page.url.partition("?")[0] + "?move=99999&seat=x")
    me.sees("page.replay.at", number=total, total=total)
    me.press("page.home")
    me.sees("page.headline")


def test_the_review_draws_chances_and_leads_to_a_mistake(visit, server):
    record, me = finished_game().record(), visit(server.url, **PHONE)
    open_record(me, record)
    me.press("page.panel", "page.review.start")
    me.outlast_job()
    expect(me.page.locator(".chart polyline")).to_have_count(2)
    points = me.page.locator(".chart polyline").first.get_attribute("points").split()
    assert len(points) == len(record["moves"]) + 1
    expect(me.page.locator(".review tbody tr")).to_have_count(2)
    assert "{" not in me.page.locator(".review").inner_text()
    assert me.barriers() == []

    mistake = me.page.locator(".mistakes button").first
    index, words = mistake.get_attribute("data-key"), mistake.text_content()
    mistake.click()
    expect(me.felt).to_have_attribute("data-move-count", index)
    expect(me.page.locator(".note-card .mistake")).to_have_text(words)


def test_past_games_and_unfinished_ones_can_be_deleted(visit, server):
    me = visit(server.url, **PHONE)
    me.play_bots("basketball", players=2)
    me.play_out()
    me.page.goto(server.url)
    me.play_bots("basketball", players=2)
    for screen in ("#/", "#/past"):
        me.page.goto(server.url + screen)
        expect(me.page.locator(".rows li")).to_have_count(1)
        me.press("page.delete", "page.delete")
        expect(me.page.locator(".rows li")).to_have_count(0)
    me.sees("page.past.none")


def test_every_reviewed_decision_opens_its_own_position_and_outlasts_a_reload(visit, server):
    game, bot = oddhand.new("angel", seed=3, rules={"max_rounds": 2}), oddhand.bot("random", seed=3)
    while not game.is_over:
        game.play(bot.choose(game.view(game.to_move)))
    me = visit(server.url)
    open_record(me, game.record())
    me.press("page.review.start")
    me.outlast_job()
    decisions = me.page.locator(".mistakes button")
    indexes = [decision.get_attribute("data-key") for decision in decisions.all()]
    assert len(indexes) > 4
    for index in indexes:
        me.control("page.replay.seen_by").select_option(index=0)
        me.page.locator(f'.mistakes [data-key="{index}"]').click()
        expect(me.felt).to_have_attribute("data-move-count", index)
        expect(me.felt.locator("[data-hinted]")).to_have_count(1)
    words = me.page.locator(".decision").text_content()
    me.page.reload()
    expect(me.page.locator(".decision")).to_have_text(words)
    expect(me.felt.locator("[data-hinted]")).to_have_count(1)


def test_a_long_review_is_shown_as_it_goes_and_can_be_cancelled(visit, server):
    game, me = oddhand.new("basketball", seed=1, rules={"deals": 100}), visit(f"{server.url}#/past")
    while not game.is_over:
        game.play(game.legal_moves()[0])
    me.upload("page.record.upload", "long.json", json.dumps(game.record()).encode())
    me.press("page.review.start")
    line = me.page.locator(".chart polyline").first
    line.wait_for(state="attached", timeout=COMPILING_MS)
    with me.page.expect_response(lambda response: response.request.method == "DELETE") as answer:
        assert 1 < len(line.get_attribute("points").split()) < game.move_count
        me.press("page.cancel")
    assert answer.value.json()["error"]["code"] == "cancelled"
    expect(me.control("page.review.start")).to_be_visible()

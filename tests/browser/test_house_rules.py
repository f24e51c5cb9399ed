"""The form for house rules, and its files."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from oddhand.games import GAMES


def test_every_rule_of_every_game_has_a_control(visit, server):
    me = visit(server.url)
    for game, spec in GAMES.items():
        me.choose_game(game)
        me.press("page.rules.house")
        for key in spec.options.model_fields:
            expect(me.front.get_by_label(me.say(f"{game}.option.{key}"), exact=True)).to_be_visible()
        me.press("page.close")


def test_changes_are_marked_saved_and_loaded(visit, server):
    me = visit(server.url)
    me.choose_game("angel")
    me.press("page.rules.house", "page.rules.reset")
    marks = me.front.locator(".badge.changed:visible")
    expect(marks).to_have_count(0)
    me.press("angel.option.trick_tie.last", "angel.option.devil_suited")
    expect(marks).to_have_count(2)
    saved = me.download("page.rules.save", tomllib.loads)
    assert saved["game"] == "angel"
    assert {"trick_tie": "last", "devil_suited": False}.items() <= saved["rules"].items()

    text = 'game = "mixture"\r\nplayers = 6\r\n[rules]\r\nmax_bet = 9\r\n'
    me.upload("page.rules.load", "rules.toml", text.encode("utf-16"))
    expect(me.control("mixture.option.max_bet")).to_have_value("9")
    me.press("page.rules.apply")
    expect(me.page.locator(".tile input:checked")).to_have_value("mixture")
    expect(me.page.locator(".stepper output")).to_have_text("6")
    expect(me.page.locator(".changed-rules")).to_have_text(f"{me.say('mixture.option.max_bet')}: 9")


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
def test_bad_rules_mark_their_field_in_the_readers_words_and_the_form_is_kept(visit, server, locale):
    me = visit(server.url, locale=locale)
    me.choose_game("angel")
    me.press("page.rules.house")
    target, alert = me.control("angel.option.target"), me.front.get_by_role("alert")
    labels = {"rule": me.say("angel.option.target"), "other": me.say("angel.option.start_credits")}
    out_of_range = me.say("page.cause.value.number", least=1, most=100, **labels)
    above = me.say("page.cause.above", **labels)
    for typed, said in {"": out_of_range, "7.5": out_of_range, "101": out_of_range, "3": above}.items():
        target.fill(typed)
        expect(alert).to_have_count(0)
        me.press("page.rules.apply")
        expect(target).to_have_attribute("aria-invalid", "true")
        expect(target).to_have_accessible_description(said)
        expect(target).to_be_focused()

    angel = me.say("angel.title")
    ante = {"rule": me.say("mixture.option.ante"), "other": me.say("mixture.option.stack")}
    files = {
        'game = "angel"\n[rules]\ntrumps = true': me.say(
            "page.cause.unknown_rule", game=angel, name="trumps"
        ),
        'game = "angel"\n[rules]\ntrick_tie = 1': me.say("angel.option.trick_tie.last"),
        'game = "mixture"\nplayers = 99': f"{GAMES['mixture'].min_players}–{GAMES['mixture'].max_players}",
        'game = "mixture"\n[rules]\nante = 99': me.say("page.cause.at_most", **ante),
        'game = "angel"\n[rules': me.say("page.cause.syntax", line=2),
        "players = 2": me.say("page.cause.no_game"),
        " " * 100_000: me.say("page.cause.too_big"),
    }
    for text, said in files.items():
        me.upload("page.rules.load", "rules.toml", text.encode())
        expect(alert).to_contain_text(said)
        expect(alert).to_contain_text(me.say("page.file.rules.wanted"))
    expect(target).to_have_value("3")


def test_try_it_compares_the_edits_with_the_preset_that_they_began_from(visit, server):
    me = visit(server.url)
    me.choose_game("angel")
    me.press("page.rules.house", "page.trial.start")
    me.sees("page.trial.unchanged")
    me.press("angel.option.trick_tie.last")
    with me.page.expect_request("**/rules/try") as asked:
        me.control("page.trial.start").dblclick()
    sent = asked.value.post_data_json
    assert (sent["players"], sent["baseline"], sent["rules"]["max_rounds"]) == (4, {"max_rounds": 3}, 3)
    expect(me.front).to_contain_text(f"“{me.say('angel.preset.short')}”, for 4 players")
    expect(me.front.locator(".changed-rules li")).to_have_count(1)
    expect(me.page.locator("dialog")).to_have_count(2)


def test_try_it_says_what_a_rule_does(visit, server):
    me = visit(server.url, locale="ru-RU")
    me.press("page.rules.house", "page.trial.start")
    me.sees("page.trial.unchanged")
    me.control("basketball.option.deals").fill("2")
    me.press("page.trial.start")
    me.outlast_job()
    expect(me.front.locator(".findings .moved").first).to_be_visible()
    assert not re.search("[A-Za-z{]", me.front.inner_text())

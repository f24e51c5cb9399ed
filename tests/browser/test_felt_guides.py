"""The guided first deals, played on a phone by touch, as their steps say."""

import json

import pytest
from playwright.sync_api import expect

import oddhand
from oddhand.games import GAMES, guide_file
from tests.support.felt import SMALL_PHONE, faults_on_any_screen

LESSONS = {
    "basketball": {"goal", "row", "values", "match", "place", "confirm", "drawn", "flip", "score", "last"},
    "mixture": {"goal", "win", "first", "second", "exchange", "betting"},
    "angel": {"goal", "win", "confirm", "discard", "play", "angel", "credits"},
}
# What a learner presses, in turn, when a step asks for it.
PRESSES = {
    "match": "[data-spot=pile]",
    "drawn": "[data-spot=pile]",
    "first": ".felt-own button.card",
    "exchange": ".felt-own button.card",
}
# The first of these that is on offer is played. In Mixture they keep the learner in the deal.
MOVES = ["[data-move^=take]", "[data-move^=pass]", "[data-move^=bet]", "[data-move]"]


def guided(game):
    set_up = guide_file(GAMES[game])
    return oddhand.new(game, **json.loads(set_up.read_text(encoding="utf-8")))


def test_the_guided_deals_hold_the_cards_that_their_lessons_need():
    basketball = guided("basketball").view(0)
    assert (basketball.slots[0][:5], basketball.pile[-1][0]) == (["10S", "3H", "KH", "8C", "QD"], "8")
    assert guided("mixture").view(0).hand == ["3H", "10D"]


def learn(visit, server, game, **options):
    learner = visit(server.url, **SMALL_PHONE, **options)
    learner.choose_game(game)
    learner.press("page.learn")
    learner.next_state()
    return learner, learner.page.locator(".lesson")


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
@pytest.mark.parametrize("game", LESSONS)
def test_obeying_a_lesson_plays_it_out_and_no_step_covers_anything(visit, server, game, locale):
    learner, lesson = learn(visit, server, game, locale=locale)
    expect(learner.page.get_by_role("heading", level=1)).not_to_contain_text(learner.say("page.rules.house"))
    confirm, taught = learner.control("felt.confirm"), []
    while learner.next_state() != "over":
        step, made = lesson.get_attribute("data-step"), learner.moves_made()
        is_new = step is not None and step not in taught[-1:]
        if is_new:
            taught.append(step)
            expect(learner.felt.locator("[data-taught]")).to_have_count(1)
            assert faults_on_any_screen(learner.page) == [], step
        if confirm.count():
            confirm.tap()
            learner.wait_past(made)
        elif is_new and step in PRESSES and not lesson.get_by_role("button").count():
            learner.felt.locator(PRESSES[step]).first.tap()
        elif lesson.get_by_role("button").count():
            lesson.get_by_role("button").tap()
        else:
            next(found for found in map(learner.felt.locator, MOVES) if found.count()).first.tap()
            if not confirm.count():
                learner.wait_past(made)
    assert set(taught) >= LESSONS[game]
    assert len(taught) == len(set(taught))
    expect(lesson).to_have_text(learner.say(f"{game}.guide.win", **guided(game).rules))
    expect(learner.felt.locator(".felt-row").first).to_be_visible()


def test_a_step_and_a_half_made_move_outlast_a_reload(visit, server):
    learner, lesson = learn(visit, server, "basketball")
    learner.press("felt.guide.next")
    learner.page.reload()
    expect(lesson).to_have_attribute("data-step", "row")
    learner.press("felt.guide.next", "felt.guide.next")
    learner.felt.locator("[data-spot=pile]").tap()
    learner.page.reload()
    expect(lesson).to_have_attribute("data-step", "place")
    learner.felt.locator('[data-move="take 7"]').tap()
    learner.page.reload()
    learner.control("felt.confirm").tap()
    learner.wait_past(0)
    expect(learner.felt.locator('[data-spot="slot:0:7"]')).to_have_accessible_name("Slot 7: eight of spades")

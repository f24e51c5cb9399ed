"""Hints and their reasons."""

import json
import re
import subprocess
import sys
from itertools import islice

import pytest

import oddhand
from oddhand.bots.hints import contrast, explain
from oddhand.bots.search import Search
from oddhand.core.notation import read_move
from oddhand.words import LANGUAGES, catalogue
from tests.support.games import SETTINGS, positions, setting_id
from tests.support.terminal import stacked

ANGEL_HANDS = ["AC 7C 2D 3D 4D", "2C 7D 5D 6D 8D", "3C 7H 2H 3H 4H", "4C 7S 10H 2S QH"]
THREE_SEVENS = [*["discard 1"] * 4, "play 7C", "play 7D", "play 7H"]
BASKETBALL_HANDS = ["9C 9D KC 3C AC 2C 4C 5C 6C 7C", "AD 2D 3D 4D 5D 6D 7D 8D 10D JD"]


def basketball_with(top_cards, moves=()):
    record = stacked("basketball", BASKETBALL_HANDS, moves=moves)
    deck, top = record["decks"][0], top_cards.split()
    deck[20:] = top + [card for card in deck[20:] if card not in top]
    return oddhand.replay(record)


def reason(game, move):
    view = game.view(game.to_move)
    return explain(view, read_move(game.spec.notation, view.known, move), 0.5, list).text


@pytest.mark.parametrize("name", oddhand.games.BUILT_IN)
def test_a_hint_ranks_legal_moves_and_repeats(name):
    game = next(islice(positions((name, None, {}), seed=2), 8, None))
    view = game.view(game.to_move)
    advice = [item.to_dict() for item in oddhand.hint(view)]
    assert json.loads(json.dumps(advice)) == [item.to_dict() for item in oddhand.hint(view)]
    moves, chances = [item["move"] for item in advice], [item["chance"] for item in advice]
    assert len(moves) == len(set(moves)) > 1 and set(moves) <= set(game.legal_moves())
    assert chances == sorted(chances, reverse=True) and 0 <= chances[-1] < chances[0] <= 1
    assert list(advice[0]) == ["move", "chance", "margin", "reason", "text", "comparison", "is_equal"]


def test_a_hint_is_only_for_the_seat_on_turn():
    with pytest.raises(oddhand.OddhandError, match="seat on turn"):
        oddhand.hint(oddhand.new("angel").view(None))


def test_a_blind_discard_gets_one_line():
    (advice,) = oddhand.hint(oddhand.new("angel", dealer=3).view(0))
    assert (advice.move, advice.text) == (
        "discard 1",
        "All five cards lie face down, so any of them will do.",
    )


def test_the_chance_is_of_the_whole_game():
    def best(rules):
        return oddhand.hint(oddhand.replay(stacked("angel", ANGEL_HANDS, rules, THREE_SEVENS)).view(3), 1)[0]

    one_round, whole_game = best({"max_rounds": 1}), best({})
    assert one_round.move in ("play QH", "play 10H")
    assert one_round.chance > 0.55
    # The round is as good as won, and between equals a lead of 6, 5, 5, 4 wins 35% of games.
    assert whole_game.chance == pytest.approx(0.35, abs=0.04)


def test_angel_reasons_quote_the_trick():
    game = oddhand.replay(stacked("angel", ANGEL_HANDS, moves=THREE_SEVENS))
    assert reason(game, "play QH") == "Takes the trick: +136, with 100 for four of a rank."
    assert reason(game, "play 2S") == "Lets a trick worth 73 go, with 50 for three of a rank."


def test_basketball_reasons_quote_the_hand():
    assert oddhand.hint(basketball_with("9H").view(0), seed=1)[0].text.startswith(
        "Completes three nines: +15,"
    )
    assert (
        reason(basketball_with("9H"), "take 1")
        == "Completes a pair of nines: +16, giving up a nine worth 16."
    )
    drawn = basketball_with("9H 3H", ["draw"])
    assert reason(drawn, "flip 3") == "Keeps a king worth 25, and lets the drawn card (+3) go."


def can_be_said(found):
    assert "coach." not in found.text
    for words in map(catalogue, LANGUAGES):
        assert set(re.findall(r"\{(\w+)\}", str(words[found.key]))) <= set(found.values)
        assert all(value in words for value in found.values.values() if "coach." in str(value))


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_every_reason_can_be_said_in_every_language(setting):
    for game in islice(positions(setting, seed=4), 150):
        view = game.view(game.to_move)
        moves = [] if game.is_over else list(Search.from_view(view, 0).prior)
        for place, move in enumerate(moves):
            can_be_said(explain(view, move, 0.5, lambda game=game: [game.state] * (game.move_count % 2)))
            if comparison := contrast(view, move, moves[place - 1], place - 2, "coach.other.played"):
                can_be_said(comparison)


def test_equal_moves_are_called_equal():
    """The four cards differ only in suit, and no suit has been seen more than another."""
    hands = ["AC 5C 5D 5H 5S", "AD 2C 2D 2H 2S", "AH 3C 3D 3H 3S", "AS 4C 4D 4H 4S"]
    game = oddhand.replay(stacked("angel", hands, {"max_rounds": 1, "devil_suited": False}, THREE_SEVENS[:4]))
    best, second, *_ = oddhand.hint(game.view(0))
    assert best.is_equal and second.is_equal
    assert "about equal" in best.text and "About equal" in second.text


def test_the_best_move_says_why_it_beats_the_next():
    best = oddhand.hint(basketball_with("KH").view(0))[0]
    assert best.move.startswith("take") and best.comparison
    view = basketball_with("KH").view(0)
    take, draw = (read_move(view.spec.notation, view.known, move) for move in ("take 4", "draw"))
    key, values = view.spec.part("coach").contrast(view.known, take, draw, 0)
    assert key == "basketball.coach.versus.more" and 10 < values["points"] < 22


def test_a_seat_far_behind_is_advised_by_points():
    def is_hopeless(game):
        """Three credits behind in the last round, with a choice of cards."""
        state = game.state
        return (
            state.deals_done == 2
            and state.tricks_done == 2
            and max(game.scores) - game.scores[game.to_move] >= 3
        )

    setting = ("angel", 4, {"max_rounds": 3})
    game = next(
        game
        for seed in range(50)
        for game in positions(setting, seed)
        if not game.is_over and is_hopeless(game)
    )
    advice = oddhand.hint(game.view(game.to_move))
    assert advice[0].chance < 0.1
    assert not advice[-1].is_equal


def test_a_first_look_and_the_network_need_nothing_compiled():
    program = """
import sys, oddhand
for name in oddhand.games.BUILT_IN:
    game = oddhand.new(name, seed=1)
    for _ in range(9):
        game.play(oddhand.bot("expert", seed=1, effort=0).choose(game.view(game.to_move)))
    advice = oddhand.hint(game.view(game.to_move), effort=0)
    assert advice[0].move in game.legal_moves() and 0 < advice[0].chance < 1
    assert "first look" in advice[0].text
print(sorted({"numba", "jax"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"

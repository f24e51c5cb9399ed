"""The review, in Python and on the command line."""

import json
import subprocess
import sys
from itertools import islice

import pytest

import oddhand
from oddhand.bots import reviewing
from oddhand.bots.search import Search
from tests.support.games import finished, positions
from tests.support.terminal import stacked

HANDS = ["AC 7C 2D 3D 4D", "2C 7D 5D 6D 8D", "3C 7H 2H 3H 4H", "4C 7S 10H 2S QH"]
# The last seat gives 128 points away, holding two cards that would take the trick.
BLUNDER = [*["discard 1"] * 4, "play 7C", "play 7D", "play 7H", "play 7S"]
RECORD = stacked("angel", HANDS, {"max_rounds": 1}, BLUNDER)


def command(*arguments, data=None):
    program = [sys.executable, "-m", "oddhand", "review", *arguments]
    return subprocess.run(program, input=data, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("name", oddhand.games.BUILT_IN)
def test_a_review_accounts_for_the_whole_game(name):
    game, calls = finished((name, None, oddhand.games.find(name).one_deal), seed=1), []
    review = oddhand.review(game.record(), progress=lambda *call: calls.append(call))
    assert calls == [(done, game.move_count) for done in range(game.move_count + 1)]
    assert [sum(chances) for chances in review.chances] == pytest.approx([1] * len(calls), abs=0.02)
    assert [seat for seat, chance in enumerate(review.chances[-1]) if chance] == game.winners
    for account, last in zip(review.seats, review.chances[-1], strict=True):
        assert account.luck + account.choices + account.gifts == pytest.approx(last - 1 / game.players)
        assert account.choices <= 0 <= account.gifts
    assert sum(account.luck for account in review.seats) == pytest.approx(0)
    costs = [mistake.cost for mistake in review.mistakes]
    assert costs and costs == sorted(costs, reverse=True)
    for mistake in review.mistakes:
        assert game.moves[mistake.index] == mistake.move != mistake.better
        assert mistake.cost > mistake.margin


def test_a_blunder_is_the_costliest_decision_and_is_not_called_luck():
    review = oddhand.review(RECORD)
    worst = review.mistakes[0]
    assert (worst.index, worst.seat, worst.move) == (7, 3, "play 7S")
    assert worst.cost > 0.4 and worst.text.startswith("Takes the trick")
    assert worst.text.endswith("The move played gives the trick up.")
    assert review.seats[3].choices == pytest.approx(-worst.cost)
    assert review.seats[0].gifts > 0.2


def test_a_move_is_judged_by_what_its_player_knew():
    deck = RECORD["decks"][0]
    other_stock = {**RECORD, "decks": [deck[:24] + deck[:23:-1]]}
    assert oddhand.review(other_stock).mistakes == oddhand.review(RECORD).mistakes


def test_noise_is_not_called_a_mistake():
    """The four cards differ only in suit, and no suit has been seen more than another."""
    hands = ["AC 5C 5D 5H 5S", "AD 2C 2D 2H 2S", "AH 3C 3D 3H 3S", "AS 4C 4D 4H 4S"]
    game = oddhand.replay(stacked("angel", hands, {"max_rounds": 1, "devil_suited": False}, BLUNDER[:4]))
    verdicts = [reviewing.judge(game.view(0), 16, key) for key in range(20)]
    assert any(verdicts)
    assert not any(verdict.reason for verdict in verdicts if verdict)


@pytest.mark.parametrize(("name", "rule"), [("angel", "max_rounds"), ("basketball", "deals")])
def test_the_work_for_a_move_does_not_grow_with_the_game(name, rule):
    def work(deals):
        game = next(islice(positions((name, None, {rule: deals}), seed=1), 6, None))
        search = Search.from_view(game.view(game.to_move), key=1)
        search.sample([game.state.legal_moves()[0]], 50, rounds=100)
        return search.work

    assert work(100) == pytest.approx(work(1), rel=0.3)


def test_the_command_prints_json_and_keeps_progress_apart():
    done = command("-", "--json", data=json.dumps(RECORD))
    assert json.loads(done.stdout) == oddhand.review(RECORD).to_dict()
    assert "Reviewed 8 of 8 moves." in done.stderr


def test_the_command_names_the_player_and_the_better_move():
    done = command("-", data=json.dumps({**RECORD, "names": ["N", "W", "S", "[b]East\x1b"]}))
    assert "Move 8, [b]East: play 7S cost" in done.stdout


def test_a_damaged_record_is_refused_before_any_work():
    with pytest.raises(oddhand.OddhandError, match="Move 9 of 9"):
        oddhand.review({**RECORD, "moves": [*BLUNDER, "play 7S"]}, progress=pytest.fail)


def test_a_long_review_is_shown_as_it_goes_and_its_figures_stay_readable():
    game, parts = finished(("angel", None, {"max_rounds": 5, "target": 20}), seed=1), []
    review = oddhand.review(game.record(), so_far=parts.append)
    assert [len(part.chances) for part in parts] == [41, 81, 121, 161, 201]
    assert all(part.chances == review.chances[: len(part.chances)] for part in parts)


def test_no_part_of_a_chance_is_more_than_all_of_it():
    chances = [[0.25] * 4] * 400 + [[1.0, 0.0, 0.0, 0.0]]
    accounts = reviewing._accounts(chances, [(move % 4, 0.08 * (move % 4 != 1)) for move in range(400)])
    for account, last in zip(accounts, chances[-1], strict=True):
        assert max(map(abs, vars(account).values())) <= 1 + 1e-9
        assert sum(vars(account).values()) == pytest.approx(last - 0.25)
    assert accounts[0].choices < accounts[1].choices == 0

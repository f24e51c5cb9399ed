"""Trained bots in the lab: compiled play, warnings about rules that they did not learn, and retraining."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest

import oddhand
from oddhand import OddhandError, lab
from oddhand.games import find
from oddhand.lab import comparison
from tests.lab.test_design import HIGH_CARD
from tests.support.lab_bots import figures

simulate = partial(lab.simulate, "basketball", seed=1)


@pytest.fixture
def file():
    return str(shutil.copy(find("basketball").part("network"), "own.npz"))


def test_compiled_play_is_the_networks_own(file):
    simulate(bots="trained", games=3, records="g.jsonl", workers=1)
    bot = oddhand.bot(file)
    for record in map(json.loads, Path("g.jsonl").read_text().splitlines()):
        game = oddhand.replay(record | {"moves": [], "decks": record["decks"][:1]})
        for move in record["moves"]:
            assert move in bot.policy(game.view(game.to_move))
            game.play(move)


def test_a_file_plays_as_its_network_on_any_number_of_workers(file):
    by_name = simulate(bots="trained,casual,casual,casual", games=1500, workers=1)
    by_file = simulate(bots=[Path(file), "casual", "casual", "casual"], games=1500, workers=3)
    assert figures(by_name) == figures(by_file) | {"bots": by_name["bots"]}
    assert by_name["intervals"]["win_rates"][0][0] > 0.25 and not by_name["caveats"]
    with pytest.raises(OddhandError, match="trained for"):
        lab.simulate("angel", bots=file)


def test_reports_name_their_bots_and_the_rules_that_those_did_not_learn():
    report = lab.compare("basketball", {"king_points": [25, 5]}, bots="trained", games=20, seed=1)
    (warning,) = report["caveats"]
    assert "trained did not learn with king_points=5," in warning and "--retrain" in warning
    assert "played by trained" in str(report) and "did not learn" in report.to_html().partition("<img")[0]
    assert "--bots trained" in simulate(games=2)["caveats"][0]


def test_retraining_learns_each_variant_once(monkeypatch, tmp_path):
    pytest.importorskip("jax")
    with pytest.raises(OddhandError, match="no trained bot"):
        lab.simulate(HIGH_CARD, bots="trained")
    with pytest.raises(OddhandError, match="Only a trained bot"):
        lab.simulate(HIGH_CARD, retrain=True)
    play = partial(
        lab.simulate, HIGH_CARD, rules={"trap": True}, bots="trained,random", retrain=100_000, seed=1
    )
    report = play(games=2000)
    # The trained bot never gives up, and so wins whenever the random one does.
    assert report["win_rates"][0] == pytest.approx(1 / 2 + 1 / 8, abs=0.04)
    assert report["caveats"] == ["The trained bots learned for 100,000 more moves under each set of rules."]
    monkeypatch.setattr("oddhand.bots.training.train", lambda *_, **__: pytest.fail("trained again"))
    assert figures(play(games=2000)) == figures(report)


def test_a_trial_uses_the_trained_bot_where_it_knows_the_rules_and_has_time(monkeypatch):
    monkeypatch.setattr(comparison, "TRIAL_MOVES", 100_000)
    monkeypatch.setattr(comparison, "TRAINED_TRIAL_MOVES", 40_000)
    monkeypatch.setattr(comparison, "_FEWEST_TRAINED_GAMES", 100)
    for rules, bot in [
        ({"recycle": "shuffle"}, "trained"),
        ({"king_points": 5}, "casual"),
        ({"deals": 4}, "casual"),
    ]:
        assert comparison.try_rules("basketball", 4, rules)["bots"] == [bot] * 4

"""The search for rules, on cases where the answer is known."""

import json
from functools import partial

import pytest

from oddhand import lab
from oddhand.core import house_rules
from tests.support.lab_bots import figures

tune = partial(lab.tune, bots="casual", skill="casual,random", seed=1)


def test_the_most_skill_in_a_given_time(run):
    # A round is 42 moves, so five of them take 14 minutes; and choosing a discard takes skill.
    done = run(
        "tune angel --rule max_rounds=1..9 --rule opening=blind,seen --aim minutes<=15 --aim skilful "
        "--bots casual --skill casual,random --games 4000 --seed 1 --json -o best.toml"
    )
    report = json.loads(done.out)
    assert report["rules"] == {"max_rounds": 5, "opening": "seen"} and report["aims"][0]["met"]
    assert house_rules.read("best.toml").rules == report["rules"]
    assert json.loads(run("simulate --rules best.toml --games 1 --json").out)["rules"]["max_rounds"] == 5


def test_an_experiment_file_gives_the_ranges(tmp_path):
    (tmp_path / "plan.toml").write_text('game = "basketball"\n[compare]\ndeals = "2..4"\n')
    assert tune(aims="long", file=tmp_path / "plan.toml", games=100)["rules"] == {"deals": 4}


def test_poor_settings_are_dropped_early():
    seen = []
    report = tune(
        "mixture",
        {"max_redeals": range(11)},
        "fewer void deals",
        games=800,
        progress=lambda *p: seen.append(p),
    )
    assert report["rules"] == {"max_redeals": 0}
    assert report["search"]["rounds"] == [{"settings": 10, "games": 200}, {"settings": 5, "games": 400}]
    assert seen == sorted(seen) and seen[-1] == (10_400, 10_400)


def test_the_luck_of_the_search_is_not_reported():
    # Random bots are all alike, so any skill that a search finds between them is luck.
    search = partial(
        tune, "angel", {"two_pair_bonus": "20..100:5", "max_rounds": "1..2"}, "skilful", games=64
    )
    reports = [search(rules={"target": 7}, skill="random,random", seed=seed, workers=1) for seed in range(12)]
    assert sum(report["aims"][0]["after"]["low"] > 0 for report in reports) <= 2
    best = reports[0]["variants"][1]
    again = lab.simulate("angel", rules=best["rules"], games=64, seed=reports[0]["confirmation_seed"])
    assert reports[0]["confirmation_seed"] != reports[0]["seed"]
    assert best["measures"]["ties"]["value"] == again["tie_rate"]


def test_combinations_that_the_game_refuses_are_left_out():
    report = tune("mixture", {"ante": "2..4", "stack": "2..4"}, "short", games=50)
    assert report["search"]["settings"] == 6


@pytest.mark.parametrize(("aim", "words"), [("minutes<=1", "missed"), ("short", "Nothing beat the starting")])
def test_a_failure_is_reported_as_one(aim, words):
    report = tune("basketball", {"deals": [2, 3]}, aim, games=50)
    assert not report["aims"][0]["met"] and words in str(report)


def test_workers_change_nothing():
    search = partial(tune, "basketball", {"deals": "1..6"}, ["fair", "short"], games=200)
    assert figures(search(workers=1)) == figures(search(workers=3))

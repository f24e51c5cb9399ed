import json
import re
from pathlib import Path

import pytest

from oddhand import lab
from oddhand.lab import comparison
from oddhand.words import catalogue
from tests.support.lab_bots import figures

ONE_ROUND = {"max_rounds": 1}


def verdicts(report, variant=1):
    return {finding["topic"]: finding["verdict"] for finding in report["variants"][variant]["findings"]}


def test_more_deals_make_a_longer_game_in_which_skill_counts_for_more():
    report = lab.compare("basketball", {"deals": [1, 3]}, games=2000, seed=1)
    assert verdicts(report) | {"length": "up", "skill": "up", "score": "up"} == verdicts(report)
    assert "Longer: a game goes from" in str(report)
    reverse = verdicts(lab.compare("basketball", {"deals": [3, 1]}, games=2000, seed=1))
    assert (reverse["length"], reverse["skill"]) == ("down", "down")


def test_an_unfair_rule_is_found():
    report = lab.compare("mixture", {"deals": [40, 1]}, games=4000, seed=1)
    assert verdicts(report)["fairness"] == "up"
    assert report["variants"][1]["seat_edge"]["key"] == "lab.edge.found"


def test_a_rule_that_never_applies_changes_nothing():
    report = lab.compare("basketball", {"recycle": "turn,shuffle"}, players=2, games=300, seed=1)
    assert verdicts(report) == {"all": "identical"}


def test_the_same_deals_narrow_the_margin():
    report = lab.compare("angel", {"devil_suited": [True, False]}, rules=ONE_ROUND, games=3000, seed=1)
    alone, change = report["variants"][1]["measures"]["skill"], report["variants"][1]["changes"]["skill"]
    assert 0 < change["high"] - change["low"] < (alone["high"] - alone["low"]) / 2


def test_noise_is_seldom_called_a_change():
    # Random bots cannot use what they see, so this rule moves the games but none of their odds.
    alarms = 0
    for seed in range(100):
        more = {"bots": "random", "skill": "random,random", "games": 200, "seed": seed, "workers": 1}
        found = verdicts(lab.compare("angel", {"opening": ["blind", "seen"]}, rules=ONE_ROUND, **more))
        assert "all" not in found
        alarms += set(found.values()) != {"noise"}
    assert alarms <= 8


def test_each_variant_has_the_figures_of_its_own_simulation():
    report = lab.compare(
        "mixture", {"ante": [1, 5], "max_bet": [None, 3]}, rules={"deals": 2}, games=200, seed=3
    )
    labels = [variant["label"] for variant in report["variants"]]
    assert labels == ["ante=1 max_bet=null", "ante=1 max_bet=3", "ante=5 max_bet=null", "ante=5 max_bet=3"]
    for variant in report["variants"]:
        alone = lab.simulate("mixture", rules={"deals": 2, **variant["changed"]}, games=200, seed=3)
        assert variant["measures"]["length"]["value"] == alone["mean_moves"]


def test_a_precision_is_reached_whatever_the_workers():
    def compared(**more):
        return lab.compare("angel", {"trick_tie": "first,last"}, rules=ONE_ROUND, seed=1, **more)

    report = compared(precision="3%", workers=1)
    margins = [
        (c["high"] - c["low"]) / 2 for c in map(report["variants"][1]["changes"].get, ("fairness", "skill"))
    ]
    assert 0.015 < max(margins) <= 0.03
    assert figures(report) == figures(compared(precision=0.03, workers=2))
    assert compared(precision="0.1%", games=500)["games"] == 500


def test_lists_on_the_command_line(run):
    rules = ["--rule", 'unpaired_ranks=["A","K"],[3,4,A,K],[]', "--rule", "deals=2"]
    result = json.loads(run(["compare", "basketball", *rules, "--games", "20", "--json"]).out)
    ranks = [variant["rules"]["unpaired_ranks"] for variant in result["variants"]]
    assert ranks == [["A", "K"], ["3", "4", "A", "K"], []]
    assert {variant["rules"]["deals"] for variant in result["variants"]} == {2}


@pytest.mark.parametrize("rules", [{"deals": 2}, {"deals": 100}])
def test_a_trial_is_bounded_and_worded_in_both_languages(rules, monkeypatch):
    monkeypatch.setattr(comparison, "TRIAL_MOVES", 2_000_000)
    monkeypatch.setattr(comparison, "TRAINED_TRIAL_MOVES", 0)
    seen = []
    result = comparison.try_rules("basketball", 3, rules, lambda done, total: seen.append(done / total))
    assert 1_000_000 < result["moves"] < 2_100_000
    assert seen == sorted(seen) and seen[-1] == 1
    default, changed = result["variants"]
    assert (default["changed"], changed["changed"]) == ({"deals": 1}, rules)
    for sentence in (*changed["findings"], changed["seat_edge"]):
        for language in ("en", "ru"):
            assert set(re.findall(r"{(\w+)}", catalogue(language)[sentence["key"]])) == set(
                sentence["values"]
            )


def test_skill_keeps_growing_when_the_better_bot_always_wins():
    report = lab.compare("basketball", {"deals": [4, 16]}, games=1500, seed=1)
    four, sixteen = (variant["measures"] for variant in report["variants"])
    assert four["skill"]["value"] > 0.745
    assert (verdicts(report)["skill"], verdicts(report)["skill_gap"]) == ("noise", "up")
    # Four times the deals halve the luck, and bring the same skill a minute.
    assert sixteen["skill_gap"]["value"] == pytest.approx(2 * four["skill_gap"]["value"], rel=0.06)
    assert verdicts(report)["skill_per_minute"] == "noise"


def test_table_sizes(run):
    report = json.loads(
        run("compare basketball --players 2,5 --rule deals=2 --games 200 --seed 1 --json").out
    )
    assert [(v["label"], v["players"], v["rules"]["deals"]) for v in report["variants"]] == [
        ("players=2", 2, 2),
        ("players=5", 5, 2),
    ]
    alone = lab.simulate("basketball", players=5, rules={"deals": 2}, games=200, seed=1)
    assert report["variants"][1]["measures"]["length"]["value"] == alone["mean_moves"]
    again = lab.compare("basketball", players=[2, 5], rules={"deals": 2}, games=200, seed=1)
    assert figures(again) == figures(report) and "for 2, 5 players" in str(again)


def test_a_rules_file_as_a_variant():
    Path("short.toml").write_text('game = "angel"\n[rules]\nmax_rounds = 2\n')
    by_file = lab.compare("angel", variants="short.toml", games=30, seed=1)
    assert figures(by_file) == figures(lab.compare("angel", rules={"max_rounds": 2}, games=30, seed=1))


def test_large_changes_in_events_are_put_into_words_and_small_changes_are_not():
    report = lab.compare("mixture", {"max_redeals": [1, 0]}, games=20_000, seed=1)
    assert any(line.startswith("Void deals: from 0.3") for line in report["answer"])
    slight = lab.compare("basketball", {"recycle": "turn,shuffle"}, games=20_000, seed=1)
    assert verdicts(slight)["length"] == "down"
    assert slight["answer"] == ["No change that is large enough to matter shows in these games."]


def test_a_report_of_many_variants_leads_with_a_few_lines_and_a_chart():
    report = lab.compare("angel", {"max_rounds": "1..4", "opening": "blind,seen"}, games=1000, seed=1)
    before_chart = report.to_html().partition("<img")[0]
    assert 2 <= before_chart.count("<li>") <= 5 and "<table" not in before_chart
    assert report["answer"][0].startswith("Most skill for the time") and "seen" in report["answer"][0]

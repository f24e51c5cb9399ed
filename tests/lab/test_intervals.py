"""Intervals hold the true value about 95 times in 100, where that value is known."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import binomtest, t

from oddhand import lab
from oddhand.lab.estimates import Measure
from oddhand.lab.measures import _skill_gap
from oddhand.lab.round_robin import ratings_from

TRIALS = 300


def assert_covers(intervals, truth, least=0.91, most=0.985):
    assert least <= sum(low <= truth <= high for low, high in intervals) / len(intervals) <= most


def chance_of(odds, outcome):
    return next(row["chance"] for row in odds["outcomes"] if row["outcome"] == outcome)


def intervals_of(game, games, **more):
    runs = (lab.simulate(game, bots="random", games=games, seed=n, workers=1, **more) for n in range(TRIALS))
    return [run["intervals"] for run in runs]


def test_win_rates_and_scores():
    runs = intervals_of("basketball", 200)
    assert_covers([run["win_rates"][0] for run in runs], 1 / 4)
    assert_covers([run["win_rates_by_position"][1] for run in runs], 1 / 4)
    assert_covers([run["mean_scores"][2] for run in runs], lab.odds("basketball")["odds"]["score"]["mean"])


def test_common_and_rare_events():
    runs, odds = intervals_of("angel", 200, rules={"max_rounds": 1}), lab.odds("angel")["odds"]["combination"]
    assert_covers([run["events_per_deal"]["trick_pair"] for run in runs], 9 * chance_of(odds, "pair"))
    # Most of these runs see it once or never.
    assert_covers([run["events_per_deal"]["trick_four"] for run in runs], 9 * chance_of(odds, "four"), most=1)


def test_a_mean_of_few_games_has_students_interval():
    scores = np.array([3, 9, 4, 12, 7])
    estimate = Measure.ratio(scores, np.ones(5)).as_mean()
    expected = t.interval(0.95, 4, scores.mean(), scores.std(ddof=1) / 5**0.5)
    assert (estimate.low, estimate.high) == pytest.approx(expected)


def test_a_share_that_never_happened_has_wilsons_interval():
    estimate = Measure.ratio(np.zeros(128), np.full(128, 10)).as_share()
    assert estimate.low == 0
    assert estimate.high == pytest.approx(binomtest(0, 1280).proportion_ci(method="wilson").high, rel=0.03)


def test_ratings():
    true, rng, found = [150, -30, -120], np.random.default_rng(1), []
    for _ in range(TRIALS):
        shares = {
            (a, b): Measure.ratio(
                rng.binomial(4, 1 / (1 + 10 ** ((true[b] - true[a]) / 400)), 128), np.full(128, 4)
            )
            for a, b in [(0, 1), (0, 2), (1, 2)]
        }
        found.append([rating.as_mean() for rating in ratings_from(shares, 3)])
    for bot, rating in enumerate(true):
        assert_covers([(trial[bot].low, trial[bot].high) for trial in found], rating)


def test_a_clean_sweep_has_a_finite_and_doubtful_rating():
    winner, loser = ratings_from({(0, 1): Measure.ratio(np.full(100, 2), np.full(100, 2))}, 2)
    assert winner.value == pytest.approx(-loser.value) == pytest.approx(200 * np.log10(401))
    assert 100 < winner.margin() < winner.value


def test_intervals_hold_when_a_precision_stops_a_run_with_rare_events():
    """Five of a rank needs two decks, and even then the rule decides few games."""
    compare = partial(lab.compare, "basketball", {"big_sets": ["greedy", "best"]}, players=5, workers=1)
    truth = compare(games=60_000, seed=-1)["variants"][1]["changes"]
    runs = [compare(precision="1.5%", seed=seed) for seed in range(20)]
    for topic in ("fairness", "skill", "ties", "score"):
        changes = [run["variants"][1]["changes"][topic] for run in runs]
        assert all(change["low"] < change["high"] for change in changes)
        assert_covers([(c["low"], c["high"]) for c in changes], truth[topic]["value"], least=0.95, most=1)


@pytest.mark.parametrize("chance", [0.0002, 0.001, 0.005, 0.05])
def test_a_rare_difference_is_covered_however_early_the_margin_is_reached(chance):
    rng, intervals = np.random.default_rng(1), []
    for _ in range(TRIALS):
        wins, extra, games = np.zeros(128), np.zeros(128), 0
        while True:
            more = max(2, games)
            wins, extra, games = (
                wins + rng.binomial(more, 0.3, 128),
                extra + rng.binomial(more, chance, 128),
                games + more,
            )
            trials = np.full(128, games)
            change = (Measure.ratio(wins + extra, trials) - Measure.ratio(wins, trials)).as_mean()
            if change.margin <= 0.005:
                break
        intervals.append((change.low, change.high))
    assert_covers(intervals, chance, least=0.93, most=1)


def test_a_pilot_without_events_does_not_end_a_run():
    report = lab.compare("basketball", {"big_sets": "greedy,best"}, precision="0.1%", seed=5)
    change = report["variants"][1]["changes"]["skill"]
    assert report["games"] > 3000 and 0 < change["high"] - change["low"] <= 0.002


@pytest.mark.parametrize("players", [2, 4, 9])
@pytest.mark.parametrize("shift", [0, 1, 3.2, 8])
def test_the_skill_gap_of_normal_scores_is_their_shift(players, shift):
    scores = np.random.default_rng(1).normal(size=(200_000, players))
    scores[:, 0] += shift
    leads = scores[:, 0] - scores[:, 1:].mean(axis=1)
    found = _skill_gap(players, (scores.argmax(axis=1) == 0).mean(), leads.mean(), (leads**2).mean())
    assert found == pytest.approx(shift / (players / (players - 1)) ** 0.5, abs=0.02, rel=0.01)

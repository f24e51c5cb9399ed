"""Intervals hold the true value about 95 times in 100, where that value is known."""

import numpy as np
import pytest
from scipy.stats import binomtest, t

from oddhand import lab
from oddhand.lab.estimates import Measure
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

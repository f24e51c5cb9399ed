"""What `simulate` counts, against games played one at a time through the public API."""

from collections import Counter
from fractions import Fraction
from functools import partial

import pytest

import oddhand
from oddhand import lab
from oddhand.core.game import Game, dealer_by_lot, shuffle_by_key
from oddhand.core.rng import Rng, derive, key_of
from oddhand.games import settle
from oddhand.games.basketball.scoring import itemise
from oddhand.kernels.playout import RANDOM, quick_move
from tests.support.games import SETTINGS, setting_id
from tests.support.lab_bots import Dice, Seeded, figures


def games_of(setting, seed, count):
    """Each of a run's random games as a list of its positions."""
    setting = settle(*setting)
    for number in range(count):
        key = derive(key_of(seed), number)
        dealer, rng = dealer_by_lot(key, setting.players, Rng()), Rng(derive(key, 1))
        game = Game(setting.spec, setting.options, setting.players, dealer, partial(shuffle_by_key, key))
        states = [game.state.copy()]
        while not game.is_over:
            game.play(setting.spec.notation.write(game.state, quick_move(game.state, RANDOM, rng)))
            states.append(game.state.copy())
        yield game, states


def simulated(setting, seed, count):
    game, players, rules = setting
    return lab.simulate(game, players=players, rules=rules, bots="random", games=count, seed=seed).to_dict()


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_the_figures_are_those_of_the_games(setting):
    count, players = 8, setting[1]
    result, games = simulated(setting, 5, count), [game for game, _ in games_of(setting, 5, count)]
    by_seat, by_position = [Fraction()] * players, [Fraction()] * players
    for game in games:
        for seat in game.winners:
            share = Fraction(1, len(game.winners) * count)
            by_seat[seat] += share
            by_position[(seat - game.record()["dealer"]) % players] += share
    assert result["games"] == count
    assert result["moves"] == sum(game.move_count for game in games)
    assert result["win_rates"] == pytest.approx(by_seat)
    assert result["win_rates_by_position"] == pytest.approx(by_position)
    assert result["mean_scores"] == [sum(g.scores[seat] for g in games) / count for seat in range(players)]
    assert result["tie_rate"] == sum(len(game.winners) > 1 for game in games) / count
    assert dict(result["distributions"]["scores"]) == Counter(score for g in games for score in g.scores)
    assert dict(result["distributions"]["moves"]) == Counter(game.move_count for game in games)
    for place, name in enumerate(games[0].spec.tallies):
        assert result["events_per_game"][name] == sum(game.state.tallies[place] for game in games) / count


def open_points(game, states):
    state = next(state for state in states if all(row.face_down.bit_count() == 5 for row in state.slots))
    hands = [[row.card(n) for n in range(10) if not row.face_down >> n & 1] for row in state.slots]
    return [itemise(state, hand)["points"] for hand in hands]


def hand_sums(game, states):
    state = next(state for state in states if state.hands[0].size == 4)
    return [state.hand_value(hand.cards) for hand in state.hands]


@pytest.mark.parametrize(
    ("setting", "standing"),
    [
        (("basketball", 3, {}), open_points),
        (("mixture", 3, {"deals": 1}), hand_sums),
        (("angel", 4, {"max_rounds": 1}), lambda game, states: states[4 + 5 * 4].points),
        (("angel", 4, {"max_rounds": 3}), lambda game, states: states[42].scores[:4]),
    ],
)
def test_the_early_leader(setting, standing):
    shares = []
    for game, states in games_of(setting, 2, 30):
        marks = standing(game, states)
        if marks.count(max(marks)) == 1:
            shares.append((marks.index(max(marks)) in game.winners) / len(game.winners))
    assert simulated(setting, 2, 30)["early_leader_win_rate"] == pytest.approx(sum(shares) / len(shares))


@pytest.mark.parametrize("game", ["basketball", "mixture", "angel"])
def test_workers_change_nothing(game):
    one, three = (lab.simulate(game, games=1500, seed=9, workers=workers) for workers in (1, 3))
    assert figures(one) == figures(three)
    assert one["moves"] != lab.simulate(game, games=1500, seed=10)["moves"]


def test_a_long_run_samples_the_halfway_leader_and_says_so_in_its_interval():
    short, long = (lab.simulate("basketball", bots="random", games=n, seed=1) for n in (10_000, 330_000))
    (low, high), (lower, higher) = (run["intervals"]["early_leader_win_rate"] for run in (long, short))
    assert lower < long["early_leader_win_rate"] < higher
    assert (high - low) / (higher - lower) == pytest.approx(0.5**0.5, rel=0.25)


def test_a_run_without_a_seed_names_the_one_that_repeats_it():
    first = lab.simulate("basketball", games=100)
    assert figures(first) == figures(lab.simulate("basketball", games=100, seed=first["seed"]))
    assert first["seed"] != lab.simulate("basketball", games=100)["seed"]


def test_own_bots_repeat_in_other_processes_and_print_to_stderr(capfd):
    class Last:
        def choose(self, view):
            return view.legal_moves()[-1]

    bots = [Dice, Seeded, Last(), oddhand.bot("casual", seed=1)]
    play = partial(lab.simulate, "angel", rules={"max_rounds": 1}, bots=bots, games=24, seed=4)
    assert figures(play(workers=1)) == figures(play(workers=2))
    printed = capfd.readouterr()
    assert not printed.out and "thinking" in printed.err


def test_a_searching_bot_repeats_in_other_processes():
    play = partial(
        lab.simulate, "angel", rules={"max_rounds": 1}, bots="strong,casual,random,casual", games=2
    )
    assert figures(play(seed=1, workers=1)) == figures(play(seed=1, workers=2))


def test_bots_sit_where_they_are_named():
    result = lab.simulate("basketball", players=3, bots="random, Casual,random", games=300, seed=1)
    assert result["bots"] == ["random", "casual", "random"]
    assert result["win_rates"][1] > 0.8


@pytest.mark.parametrize("games", [1, 2])
def test_a_tiny_run_claims_nothing(games):
    report = lab.simulate("mixture", games=games, seed=1)
    assert report["seat_edge"]["key"] == "lab.finding.too_few"
    low, high = report["intervals"]["win_rates"][0]
    assert (low, high) == (None, None) if games == 1 else high - low > 0.9
    assert "nan" not in str(report).lower()

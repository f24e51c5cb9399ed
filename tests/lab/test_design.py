"""Designers' measures, on games where they can be worked out by hand; and games from files."""

import json
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

import oddhand
from oddhand import lab
from oddhand.games import find
from oddhand.lab.design import Course, is_key_decision
from tests.support.lab_bots import First, figures

ROOT = Path(__file__).parents[2]
HIGH_CARD = str(ROOT / "tests/support/high_card.py")
simulate = partial(lab.simulate, HIGH_CARD, bots="random", seed=1, workers=1)


def assert_holds(report, name, truth, margin=0.06):
    low, high = report["intervals"]["metrics"][name]
    assert low - 0.01 <= truth <= high + 0.01 and high - low < 2 * margin


def test_the_course_of_three_coin_flips():
    report = simulate(rules={"deals": 3}, metrics="lead_changes,comebacks,decided_at", games=1500)
    # The first deal's winner is passed only by losing both others. Winning the second settles it at once.
    assert_holds(report, "lead_changes", 1 / 4)
    assert_holds(report, "comebacks", 1 / 4)
    assert_holds(report, "decided_at", (1 / 3 + 1) / 2)


def test_a_lead_that_is_only_shared_does_not_change():
    course = Course(list(enumerate([0b001, 0b011, 0b001, 0b011, 0b010, 0b100, 0b010, 0b010], start=1)))
    assert (course.lead_changes(), course.is_comeback(), course.decided_at()) == (3, False, 7 / 8)


@pytest.mark.parametrize("bots", ["random", First])
@pytest.mark.parametrize(("rules", "share"), [({}, 1), ({"redraw": True}, 0)])
def test_how_much_the_opening_hands_decide(bots, rules, share):
    report = simulate(rules=rules, bots=bots, metrics="deal_share", games=600)
    assert_holds(report, "deal_share", share, margin=0.1)


@pytest.mark.parametrize(("rules", "share"), [({"decoy": True}, 0), ({"trap": True}, 1 / 2)])
def test_the_share_of_decisions_that_matter(rules, share):
    assert_holds(simulate(rules=rules, metrics="key_decisions", games=300), "key_decisions", share, 0.07)


def test_a_blind_choice_does_not_matter():
    def matters(opening):
        games = [oddhand.new("angel", seed=seed, rules={"opening": opening}) for seed in range(30)]
        return sum(is_key_decision(game, seed) for seed, game in enumerate(games))

    assert matters("blind") <= 2 and matters("seen") >= 10


def test_which_cards_win():
    report = simulate(rules={"redraw": True}, metrics="cards", games=1500)
    cards = {card["card"]: card for card in report["cards"]}
    for name, beats in {"2C": 0, "3C": 1, "4C": 2, "5C": 3}.items():
        without, held = (rate["value"] for rate in cards[name]["win_rates"][:2])
        assert held == pytest.approx(beats / 3, abs=0.05)
        assert cards[name]["sway"]["value"] == pytest.approx(held - without)
    # A card that was dealt is thrown away, so the rival cannot draw it either.
    assert all(abs(card["sway_as_dealt"]["value"]) < 0.06 for card in cards.values())
    assert_holds(report, "card_sway", 2 / 3)


def test_the_kings_in_the_table_are_those_of_the_final_hands():
    report = lab.simulate("basketball", metrics="cards", records="g.jsonl", games=150, seed=1, workers=1)
    hands, wins = Counter(), Counter()
    for line in Path("g.jsonl").read_text().splitlines():
        game = oddhand.replay(json.loads(line))
        for seat, slots in enumerate(game.view(None).slots):
            kings = min(3, sum(card[0] == "K" for card in slots))
            hands[kings] += 1
            wins[kings] += (seat in game.winners) / len(game.winners)
    assert report["cards"][0]["card"] == "K" and "counts most is K" in str(report)
    found = [rate["value"] for rate in report["cards"][0]["win_rates"]]
    assert found == pytest.approx([wins[kings] / hands[kings] for kings in range(4)])


def test_a_single_deal_has_a_course_too():
    report = lab.simulate("basketball", metrics="lead_changes,comebacks", games=300, seed=1, workers=1)
    assert report["metrics"]["lead_changes"] > 1
    assert report["metrics"]["comebacks"] == pytest.approx(1 - report["early_leader_win_rate"], abs=0.05)


def test_a_game_from_a_file_plays_in_other_processes():
    more = {"rules": {"deals": 3}, "bots": [First, "random"], "metrics": "lead_changes,cards", "games": 40}
    assert figures(simulate(**more)) == figures(simulate(**more, workers=2))


def test_a_variant_file_is_compared_with_its_parent(run):
    jokers = ROOT / "examples/variants/joker_basketball.py"
    command = ["compare", "basketball", "--variant", str(jokers), "--players", "3", "--games", "300"]
    report = json.loads(run([*command, "--seed", "1", "--json", "--save", "e.toml"]).out)
    assert [(v["game"], v["players"]) for v in report["variants"]] == [
        ("basketball", 3),
        ("joker_basketball", 3),
    ]
    assert report["variants"][1]["changes"]["score"]["low"] > 0
    assert figures(lab.compare(file="e.toml")) == figures(report)


def test_partners_who_win_together_are_no_tie():
    partners = ROOT / "examples/variants/partner_angel.py"
    report = lab.compare(partners, {"max_rounds": [1, 21]}, games=200, seed=1)
    one, many = (variant["measures"] for variant in report["variants"])
    assert one["ties"]["value"] < 0.05 and one["skill"]["value"] < 0.4 < many["skill"]["value"] <= 0.5


def test_a_game_that_cannot_be_compiled_simulates_and_says_so():
    source = Path(HIGH_CARD).read_text().replace("HighCard", "Slow")
    Path("slow.py").write_text(source.replace("if self.redraw:", "if eval('self.redraw'):"))
    with pytest.warns(UserWarning, match="not compiled"):
        report = lab.simulate("slow.py", bots="random", games=50, seed=1, workers=2)
    assert "slow is not compiled" in str(report)
    assert report["win_rates"] == simulate(games=50)["win_rates"]


def test_kings_do_not_decide_the_tuned_basketball():
    rules = find("basketball").presets["tuned"]
    report = lab.compare("basketball", rules=rules, metrics="cards", games=250, seed=1, workers=1)
    published, tuned = (variant["measures"]["card_sway"]["value"] for variant in report["variants"])
    assert published > 0.25 and tuned < 0.1

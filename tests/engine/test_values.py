"""Rule keys for card, set and bonus values: the rules, the sheets and the bots all follow them."""

import json
import random
import re
from itertools import combinations

import pytest

import oddhand
from oddhand.games import choose
from oddhand.games.angel import scoring as angel
from oddhand.words import LANGUAGES, catalogue
from tests.terminal.conftest import run  # noqa: F401

# No two alike, and none that the sheets hold for another reason.
VALUES = {
    "basketball": {
        "king_points": 61, "ace_points": 62, "queen_points": 63, "jack_points": 64,
        "pair_points": 165, "three_points": 166, "four_points": 167,
    },
    "angel": {
        "angel_value": 31, "pair_bonus": 71, "two_pair_bonus": 72, "three_bonus": 73, "run_bonus": 74,
        "flush_bonus": 75, "straight_flush_bonus": 76, "four_bonus": 77,
    },
    "mixture": {"ace_value": 17, "pair_bonus": 19, "lone_multiple": 7, "force_price": 33},
}  # fmt: skip


def flags(game):
    return " ".join(f"--rule {key}={value}" for key, value in VALUES[game].items())


@pytest.mark.parametrize(
    ("game", "cards", "points"),
    [
        ("basketball", "KS AS QS JS 9C 9D 2C 2D 2H 5C", 61 + 62 + 63 + 64 + 165 + 166 + 5),
        ("basketball", "KS KH QS QH QC QD 3C 3D 6C 7C", 2 * 61 + 167 + 6 + 13),
        ("angel", "2S 4S 6S QH", 12 + 31 + 75),
        ("angel", "7H QH", 7 + 31),
        ("mixture", "AS 2C 3D 10H", 17 + 15),
        ("mixture", "AS AC 9D 9H", 34 + 18 + 2 * 19),
        ("mixture", "5S 5C 5D 9H", 24 + 19),
    ],
)
def test_scores(run, game, cards, points):  # noqa: F811
    assert json.loads(run(f"score {game} {cards} {flags(game)} --json").out)["score"] == points


@pytest.mark.parametrize("seed", range(3))
def test_a_trick_gets_its_highest_bonus_in_any_order_of_bonuses(seed):
    rng = random.Random(seed)
    bonus = {name: rng.randint(20, 100) for name in VALUES["angel"] if name.endswith("bonus")}
    start = choose("angel", rules=bonus).start()
    faces = {card: [(card // 4 + 1, card % 4)] for card in range(40)}
    faces |= {angel.ANGEL: [face for (face,) in faces.values()], angel.DEVIL: [(-9, 3)]}

    def best(ranks, suits):
        sizes = sorted(map(ranks.count, set(ranks)))
        is_run, is_flush = len(sizes) == 4 and max(ranks) - min(ranks) == 3, len(set(suits)) == 1
        made = {
            "pair": sizes[-1] >= 2,
            "two_pair": sizes == [2, 2],
            "three": sizes[-1] >= 3,
            "four": sizes == [4],
        }
        made |= {"run": is_run, "flush": is_flush, "straight_flush": is_run and is_flush}
        return max(bonus[f"{name}_bonus"] * is_made for name, is_made in made.items())

    # Low cards, so that rare combinations are common.
    for trick in combinations([*range(20), angel.DEVIL, angel.ANGEL], 4):
        fixed = [faces[card][0] for card in trick[:3]]
        expected = max(best(*zip(*fixed, face, strict=True)) for face in faces[trick[3]])
        assert angel.itemise(start, list(trick))["bonus"] == expected, trick


def test_the_dealers_payments():
    def after(*announcements):
        game = oddhand.new("mixture", players=2, dealer=1, seed=1, rules=VALUES["mixture"])
        for move in ("basta 1", "basta 1", *announcements):
            game.play(move)
        return game.scores

    assert after("pass", "force") == [48, 48 - 33]
    assert after("play 2", "pass") == [48 + 14 - 1, 48 - 14 - 1]  # With the next deal's ante.


@pytest.mark.parametrize("game", VALUES)
def test_openspiel_takes_the_values_and_its_bounds_follow_them(game):
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("oddhand.openspiel")
    parameters = ",".join(f"{key}={value}" for key, value in VALUES[game].items())
    loaded = pyspiel.load_game(str(pyspiel.load_game(f"oddhand_{game}(reward=score,{parameters})")))
    rng, state = random.Random(1), loaded.new_initial_state()
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
    played = oddhand.replay(json.loads(str(state)))
    assert VALUES[game].items() <= played.record()["rules"].items()
    assert all(loaded.min_utility() <= points <= loaded.max_utility() for points in state.returns())
    assert game != "basketball" or (state.returns() == played.scores and loaded.max_utility() >= 5 * 165)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", VALUES)
def test_the_sheet_gives_the_tables_values(run, monkeypatch, game, language):  # noqa: F811
    monkeypatch.setenv("LC_ALL", f"{language}.UTF-8")
    monkeypatch.delenv("LANGUAGE", raising=False)
    printed, words = run(f"rules {game} {flags(game)}").said, catalogue(language)
    sheet = printed.partition(words["terminal.rules.changed"])[0]
    assert "{" not in sheet and sheet != printed
    # The published Mixture has no bonus for a pair, so it shows only among the changed rules.
    expected = {value for key, value in VALUES[game].items() if (game, key) != ("mixture", "pair_bonus")}
    assert expected <= set(map(int, re.findall(r"\d+", sheet)))
    assert all(f"{game}.option.{key}.help" in words for key in VALUES[game])


@pytest.mark.parametrize("level", ["casual", "strong"])
def test_a_bot_takes_a_king_only_while_it_is_worth_taking(level):
    def takes(points):
        games = (oddhand.new("basketball", seed=seed, rules={"king_points": points}) for seed in range(60))
        views = [game.view(game.to_move) for game in games if game.view(0).pile[-1][0] == "K"]
        return {oddhand.bot(level, seed=1).choose(view).startswith("take") for view in views}

    assert (takes(25), takes(0)) == ({True}, {False})

"""What is derived from a declaration: loading, views, sampling and variants."""

import copy
import json
import pickle
import random
import subprocess
import sys
from collections import Counter
from importlib import import_module
from itertools import permutations

import pytest
from pydantic import TypeAdapter
from typing_extensions import TypedDict

import oddhand
from oddhand import games
from oddhand.core.view import CommonView
from oddhand.jit import unpack
from oddhand.kernels.sampling import new_chain, past_of, sample_worlds
from oddhand.kit import cards_of_suit
from oddhand.words import catalogue
from tests.support.examples import DECLARED, EXAMPLES, ROOT, VARIANTS
from tests.support.games import SETTINGS, positions, setting_id

OUTSIDE = EXAMPLES | DECLARED


def played(game, moves, seed=1):
    game, rng = oddhand.new(game, seed=seed), random.Random(seed)
    while not game.is_over and game.move_count < moves:
        game.play(rng.choice(game.legal_moves()))
    return game


def worlds_of(view, count):
    chain = new_chain(view.known, view.memories_from(-1)[0], view.seat)
    return chain, [
        unpack(view.spec.state, world) for world in sample_worlds(chain, view.spec.state, count, 1)
    ]


@pytest.mark.parametrize("name", OUTSIDE)
def test_a_sampled_past_replays_to_the_same_view(name):
    for moves in (1, 5, 14, 30, 45):
        game = played(OUTSIDE[name], moves, seed=moves)
        if game.is_over or game.state.deals_begun > 1:
            continue
        view = game.view(game.to_move)
        chain, _ = worlds_of(view, 3)
        twin = game.spec.recorded(game.options, game.players, view.dealer)
        for step in past_of(chain):
            if isinstance(step, list):
                twin.stock.cells[: len(step)] = step[::-1]
                twin.shuffled()
            else:
                assert twin.is_legal(step)
                twin.apply(step)
        assert oddhand.View(game.spec, game.options, twin, view.seat).to_dict() == view.to_dict()


def test_a_rival_is_never_given_a_suit_that_it_has_shown_to_lack():
    voids_met = 0
    for seed in range(4):
        game = played(EXAMPLES["hearts"], 32, seed)
        view = game.view(game.to_move)
        voids = {
            (seat, "CDHS".index(trick["cards"][0][-1]))
            for trick in view.history
            if trick["type"] == "trick"
            for seat, card in zip(trick["seats"], trick["cards"], strict=True)
            if card[-1] != trick["cards"][0][-1] and seat != view.seat
        }
        _, worlds = worlds_of(view, 100)
        assert not any(
            world.hands[seat].cards & cards_of_suit(suit) for world in worlds for seat, suit in voids
        )
        assert len({tuple(hand.cards for hand in world.hands) for world in worlds}) > 30
        voids_met += len(voids)
    assert voids_met >= 4


def test_worlds_are_as_likely_as_deals_that_fit():
    """Late in Hearts the deals that fit can be listed, by trying each one."""
    game = played(EXAMPLES["hearts"], 44, seed=3)
    view, record = game.view(game.to_move), game.record()
    rivals = [seat for seat in range(4) if seat != view.seat]
    unseen = [card for seat in rivals for card in game.view(seat).hand]
    fitting = set()
    for pairs in {tuple(frozenset(order[n : n + 2]) for n in (0, 2, 4)) for order in permutations(unseen)}:
        other = dict(zip(unseen, (card for pair in pairs for card in pair), strict=True))
        try:
            twin = oddhand.replay(
                {**record, "decks": [[other.get(card, card) for card in record["decks"][0]]]}
            )
        except ValueError:
            continue
        fitting.add(tuple(twin.state.hands[seat].cards for seat in rivals))
    found = Counter(
        tuple(world.hands[s].cards for s in rivals) for world in worlds_of(view, 150 * len(fitting))[1]
    )
    assert 1 < len(fitting) < 90
    assert set(found) == fitting
    assert 90 < min(found.values()) <= max(found.values()) < 220


def test_secrets_reach_only_their_seat():
    game = oddhand.new(DECLARED["draw_poker"], seed=1, dealer=2)
    thrown = game.view(0).hand[:2]
    for move in (f"change {' '.join(thrown)}", "change", "change", "stake 77"):
        game.play(move)
    assert (game.view(0).stakes, game.view(1).stakes) == ([77, None, None], [None, 0, None])
    for seat in (1, None):
        told = json.dumps(game.view(seat).to_dict(compact=True))
        assert "77" not in told and not any(card in told for card in game.view(0).hand + thrown)
    assert {"type": "change", "move": 1, "seat": 0, "count": 2} in game.view(1).history
    assert {"type": "change", "move": 1, "seat": 0, "count": 2, "cards": thrown} in game.view(0).history
    assert len({world.stakes[0] for world in worlds_of(game.view(1), 30)[1]}) > 10


def test_moves_are_read_as_people_type_them_and_refused_with_the_reason():
    game = oddhand.new(DECLARED["contract_whist"], seed=1, dealer=3)
    with pytest.raises(ValueError, match=r"outside the limits\. Seat 0 may play: pass, bid 4, bid 5"):
        game.play("bid 3")
    assert [game.play(move) for move in ("BID 5", "pass", "Pass", "pass")] == ["bid 5", *["pass"] * 3]
    assert copy.copy(game).play("call trumps spades") == game.play("Call-Trumps ♠") == "call_trumps S"
    assert None not in game.view(None).hands[2]
    with pytest.raises(ValueError, match="is not in the hand"):
        game.play(f"play {game.view(1).hand[0]}")
    hearts = played(EXAMPLES["hearts"], 0)
    with pytest.raises(ValueError, match="the two of clubs leads"):
        hearts.play(f"play {hearts.view(hearts.to_move).hand[-1]}")


def test_a_record_or_a_rules_file_never_loads_a_file(tmp_path):
    trap = tmp_path / "trap.py"
    trap.write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    with pytest.raises(ValueError, match="Unknown game"):
        oddhand.replay({**played("angel", 0).record(), "game": str(trap)})
    with pytest.raises(ValueError, match="Unknown game"):
        games.choose(None, saved=games.HouseRules(str(trap), None, {}))
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (None, "Cannot read the game"),
        ("x = 1", "exactly one subclass of CardGame. It has: none"),
        ("import sys; sys.exit(3)", "line 1: SystemExit"),
        ("from oddhand.games.angel import Angel as A\nclass Angel(A): ...", "already a game called angel"),
    ],
)
def test_a_file_without_a_game_is_refused(tmp_path, text, problem):
    if text:
        (tmp_path / "game.py").write_text(text)
    with pytest.raises(ValueError, match=problem):
        oddhand.new(str(tmp_path / "game.py"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_file_that_python_cannot_decode_gets_the_remedy(tmp_path, encoding):
    (tmp_path / "game.py").write_text("\n\n# Café rules\n", encoding)
    with pytest.raises(ValueError, match=r"game\.py.*Save it as UTF-8"):
        oddhand.new(str(tmp_path / "game.py"))


def test_a_file_as_windows_saves_it_is_the_same_game(tmp_path):
    text = DECLARED["golf"].read_text().replace("class Golf", "class Putting")
    (tmp_path / "My game.PY").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert played(str(tmp_path / "My game.PY"), 99).scores == played(DECLARED["golf"], 99).scores


def test_a_broken_installed_game_leaves_the_others_working(tmp_path):
    folder = tmp_path / "broken-1.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (folder / "entry_points.txt").write_text("[oddhand.games]\nrummy = no_such_module:Rummy\n")
    script = (
        "import oddhand; print(oddhand.new('angel').name, list(oddhand.games.GAMES)); oddhand.new('rummy')"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "angel ['basketball', 'mixture', 'angel']\n"
    assert "RuleError: The installed game rummy does not load." in done.stderr


@pytest.mark.parametrize("name", ["mixture", DECLARED["golf"]], ids=str)
def test_a_game_and_a_view_pickle_into_another_process(name):
    game = played(name, 3)
    script = "import pickle, sys; g, v = pickle.load(sys.stdin.buffer); print(g.play(v.legal_moves()[0]))"
    sent = pickle.dumps((game, game.view(game.to_move)))
    done = subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True, check=True)
    assert done.stdout.decode().strip() == game.legal_moves()[0]


def test_a_variant_keeps_the_parts_and_words_that_still_fit(tmp_path):
    jokers, basketball = games.load(VARIANTS["joker_basketball"]), games.find("basketball")
    assert jokers.part("view") is basketball.part("view")
    assert jokers.encoding is not basketball.encoding
    words = catalogue("ru")
    assert words["joker_basketball.option.deals"] == words["basketball.option.deals"]
    assert words["joker_basketball.title"] == "Joker basketball"
    assert words["joker_basketball.rules"][1:] == words["basketball.rules"]


def test_the_guides_variant_follows_suit_and_so_do_its_bots_and_samples(tmp_path):
    guide = (ROOT / "docs" / "new-games.md").read_text(encoding="utf-8")
    (tmp_path / "suited.py").write_text(guide.split("```python\n")[2].partition("```")[0])
    game, bot = oddhand.new(tmp_path / "suited.py", seed=1), oddhand.bot("casual", 1)
    assert (game.name, game.rules["max_rounds"]) == ("suited_angel", 5)
    while game.move_count < 41:
        view = game.view(game.to_move)
        card = game.play(bot.choose(view)).split()[1]
        suited = [held for held in view.hand if view.trick and held[-1] == view.trick[0]["card"][-1]]
        assert card in suited or not suited


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_views_and_events_have_their_declared_types(setting):
    types = import_module(f"oddhand.games.{setting[0]}.view")
    strictly = {"strict": True, "extra": "forbid"}
    common, own, events = (
        TypeAdapter(CommonView),
        TypeAdapter(
            TypedDict("Fields", types.OwnFields.__annotations__ | types.PublicFields.__annotations__)
        ),
        TypeAdapter(list[types.AnyEvent]),
    )
    for game in positions(setting, seed=1):
        view = game.view(game.to_move).to_dict(compact=True)
        common.validate_python({key: view.pop(key) for key in CommonView.__annotations__}, **strictly)
        del view["history"]
        own.validate_python(view, **strictly)
    events.validate_python(game.view(0).history, **strictly)


def test_a_rank_is_a_moves_argument_and_asking_for_one_shows_that_it_is_held():
    game = oddhand.new(ROOT / "tests" / "support" / "go_fish.py", players=2, seed=1, dealer=1)
    game.play("choose 1")
    rank = game.view(0).hand[-1][:-1]
    assert rank in "JQK" and game.play(f"ask {rank.lower()}") == f"ask {rank}"
    assert {"type": "ask", "move": 2, "seat": 0, "rank": rank} in game.view(1).history
    _, worlds = worlds_of(game.view(1), 20)
    assert all(world.hands[0].of_rank(11 + "JQK".index(rank)) for world in worlds)

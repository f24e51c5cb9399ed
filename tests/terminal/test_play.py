import re
import shutil
from pathlib import Path

import pytest

import oddhand
from oddhand import bots
from oddhand.core.scene import card, cards
from oddhand.core.spec import GameSpec
from oddhand.games import GAMES
from tests.support.terminal import Typist, read, stacked, write

ROWS = ["KC KD KH KS QC 2C 2D 2H 2S 3C", "9C 9D 9H 9S 8C 4C 4D 4H 4S 5C"]


def play_out(run, options, **more):
    ran = run(f"play {options} --save out.json", stdin=Typist("out.json"), **more)
    game = oddhand.replay(read("out.json"))
    assert (ran.status, ran.err, game.is_over) == (0, "", True)
    return ran, game


@pytest.mark.parametrize(
    "options",
    [
        "basketball --players 2 --rule deals=2",
        "basketball --players 10 --bots random --rule recycle=shuffle",
        "mixture --preset short --rule stack=8 --bots random,casual",
        "mixture --players 9 --humans 3 --rule deals=2",
        "angel --preset single --rule opening=seen --humans 2",
    ],
)
def test_a_game_is_played_to_its_end_with_a_sheet_for_each_deal(run, options):
    ran, game = play_out(run, f"{options} --seed 4")
    results = [event for event in game.view(None).history if event["type"] == "result"]
    assert ran.out.count(": the score") == len(results)
    standings = ran.out.partition("Final standings")[2]
    assert [int(score) for score in re.findall(r"(?m)  (-?\d+)$", standings)] == sorted(game.scores)[::-1]
    assert "\x1b" not in ran.out


@pytest.mark.parametrize("name", GAMES)
def test_the_guided_deal_is_one_deal_with_tips_that_fit_a_keyboard(run, name):
    ran, game = play_out(run, f"{name} --guided", encoding="cp437")
    assert game.view(0).deal == 1
    assert ran.said.count(oddhand.words.say(f"{name}.guide.goal", **game.rules)) == 1
    assert "Type " in ran.out.partition("play --resume")[2] and "Press" not in ran.out
    assert ran.out.isascii()


@pytest.mark.parametrize("name", GAMES)
def test_a_game_without_its_own_looks_is_playable(run, name, monkeypatch):
    part = GameSpec.part
    monkeypatch.setattr(
        GameSpec, "part", lambda spec, kind: None if kind in ("wording", "display") else part(spec, kind)
    )
    one_deal = " ".join(f"--rule {key}={value}" for key, value in GAMES[name].one_deal.items())
    ran, _ = play_out(run, f"{name} --seed 1 {one_deal}")
    assert "Your turn:" in ran.out and "┌" not in ran.out
    assert re.search("Deal 1( of 1)?: the score", run("replay out.json").out)


def test_rules_come_from_the_preset_then_the_file_then_the_flags(run):
    Path("house.toml").write_text('game = "Mixture"\nplayers = 3\n[rules]\nmax_bet = 7\nante = 2\n')
    run("play --preset friendly --rules house.toml --rule ante=3 --save out.json")
    record = read("out.json")
    assert record["players"] == 3
    assert [record["rules"][key] for key in ("max_redeals", "max_bet", "ante")] == [0, 7, 3]


def test_the_top_row_is_shown_until_the_first_move_unless_asked(run):
    file = write(stacked("basketball", ROWS))
    before, after = run(f"play --resume {file}", "draw", "log", "table").out.split("> draw")
    assert all(card(name) in before for name in ROWS[0].split()[:5])
    assert "K♣" not in after
    kept = run(f"play --resume {file} --show-row", "draw").out
    assert "K♣" in kept.partition("> draw")[2]
    assert not any(card(name) in kept for name in ROWS[0].split()[5:] + ROWS[1].split())


def test_judgment_day_is_announced(run):
    hands = ["AC QH 3C 4C 5C", "6C 7C 8C 9C 10C", "6D 7D 8D 9D 10D", "6H 7H 8H 9H 10H"]
    file = write(stacked("angel", hands, moves=["discard 1"] * 4))
    said = run(f"play --resume {file}", "angel").said
    assert "You play the Angel Q♥. Judgment Day!" in said
    assert "You take the trick" in said


def test_the_dealer_is_warned_of_a_lone_player_and_sees_what_passing_cost(run):
    game = oddhand.new("mixture", players=2, dealer=0, seed=1)
    for move in ("basta 1", "basta 1", "play 2"):
        game.play(move)
    said = run(f"play --resume {write(game.record())}", "pass").said
    assert "Only Bot 1 has said play. If you pass, you pay them 4 chips." in said
    assert "Bot 1 alone said play, and gets 4 chips from the dealer." in said
    assert cards(game.view(1).hand) not in said


def test_an_uncalled_bet_is_returned_and_makes_no_side_pot(run):
    game = oddhand.new("mixture", players=2, dealer=0, seed=1, rules={"stack": 20, "deals": 2})
    for move in ("basta 1", "basta 2", "play 1", "play 2", "bet 17"):
        game.play(move)
    assert game.scores == [15, 0]
    file = write(game.record())
    said = run(f"play --resume {file}", "allin").said
    assert "takes 38 chips. 2 chips that nobody matched are returned to Bot 1." in said
    assert "Side pot" not in said
    said = run(f"play --resume {file}", "fold").said
    assert "Bot 1 takes 8 chips. 17 chips that nobody matched are returned to Bot 1." in said


def test_help_and_slips_change_nothing(run):
    ran = run("play basketball --seed 1 --save out.json", "?", "", "rules", "fish", "x" * 10_000, "q", "draw")
    assert ran.out.count("What you can type") == 2
    assert "Brady Bunkelman" in ran.said and "a move starts with one of" in ran.said
    assert ran.out.count("Cannot play") == 2
    game = oddhand.replay(read("out.json"))
    assert game.to_move == 0 and not any(game.view(0).face_up[0]) and game.view(0).step == "turn"


def test_undo_goes_back_over_the_bots_moves_and_works_after_a_resume(run):
    run("play basketball --seed 2 --save one.json", "take 1")
    run("play basketball --seed 2 --save two.json", "take 1", "take 2")
    assert "Taken back: take 2." in run("play --resume two.json", "undo").out
    assert read("two.json") == read("one.json")
    assert "no move to take back" in run("play --resume two.json", "undo", "undo").out
    assert "against bots alone" in run("play basketball --humans 2", "undo").out


def test_an_own_bot_plays_and_its_failures_stop_nothing(run):
    shutil.copytree(
        Path(__file__).parents[2] / "examples", "examples", ignore=shutil.ignore_patterns("games")
    )
    said = run("play angel --preset single --humans 0 --bots examples.my_bot:Thrifty --save one.json").said
    assert "did not move" not in said and read("one.json")["terminal"]["seats"] == ["casual"] * 4
    said = run("play basketball --humans 0 --players 2 --bots examples.my_bot:Thrifty --save two.json").said
    assert (
        said.count("did not move") == 1 and "AttributeError" in said and read("two.json")["terminal"]["over"]
    )
    ran = run(["play", "angel", "--bots", str(oddhand.games.find("basketball").part("network"))])
    assert ran.status == 2 and "trained for 'basketball'" in ran.err


def test_a_quicker_bot_stands_in_while_the_search_compiles(run, monkeypatch):
    warmed = []
    monkeypatch.setattr(bots, "ready", lambda game, level="expert": level in ("random", "casual"))
    monkeypatch.setattr(bots, "warm", warmed.append)
    said = run("play basketball --seed 2 --bots expert --save one.json", "hint", "take 1").said
    network = oddhand.games.find("basketball").part("network")
    run(f"play basketball --seed 2 --bots {network} --save two.json", "take 1")
    assert said.count("The expert bot's search is being compiled") == 1 and "ask again soon" in said
    assert set(warmed) == {"basketball"}
    assert read("one.json")["moves"] == read("two.json")["moves"]


def test_a_hint_ranks_moves_and_a_strong_bot_plays_once_compiled(run):
    game = oddhand.new("angel", seed=3, dealer=3, rules={"opening": "seen", "max_rounds": 1})
    best = oddhand.hint(game.view(0), seed=3)[0]
    said = run(f"play --resume {write(game.record())} --seed 3 --bots strong", "hint", best.move).said
    assert (
        f"Chance to win {best.move} {best.chance:.0%} ±{max(1, round(100 * best.margin))} {best.text}" in said
    )
    assert "Bot 3 discards" in said and "compiled" not in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "Name a game"),
        ("chess", "Unknown game 'chess'"),
        ("angel --players 3", "exactly 4 players"),
        ("angel --bots god", "Unknown bot level 'god'"),
        ("angel --bots casual,random", "2 levels for 3 bot seats"),
        ("angel --humans 5", "0 to 4 people"),
        ("angel --preset shrt", "Did you mean 'short'"),
        ("angel --rule target=2", "above start_credits"),
        ("angel --guided --seed 0", "leave out --seed"),
        ("angel --save nowhere/game.json", "Cannot write"),
        ("--resume lost.json", "lost.json"),
        ("--resume lost.json --rule deals=2", "leave out --rule"),
        ("--continue", "no unfinished"),
    ],
)
def test_bad_options_are_named_before_anything_is_played(run, saves, options, cause):
    ran = run(f"play {options}")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
    assert not saves.exists()

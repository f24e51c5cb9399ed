"""Experiment files as people save them, and input that is refused before any work."""

import json
import random
import socket
from pathlib import Path

import pytest

import oddhand
from oddhand import OddhandError, lab
from oddhand.core import house_rules
from oddhand.lab import comparison, runner
from tests.support.lab_bots import figures

CLEAN = """game = "mixture"
players = 3
[rules]
deals = 2
[experiment]
games = 50
seed = 7
bots = ["casual", "random", "random"]
[compare]
max_bet = ["none", 5]
"""
TYPED = """# Café rules
Game = " Mixture"
Players = "3"
[Rules]
Deals = 2.0
[ Experiment ]
Games = "50"
Seed = "7"
Bots = "Casual, random, RANDOM"
[Compare]
"Max Bet" = "None, 5"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(encoding):
    Path("e.toml").write_bytes(TYPED.replace("\n", "\r\n").encode(encoding))
    given = {"players": 3, "rules": {"deals": 2}, "bots": "casual,random,random", "games": 50, "seed": 7}
    assert figures(lab.compare(file="e.toml")) == figures(
        lab.compare("mixture", {"max_bet": [None, 5]}, **given)
    )


def test_flags_override_the_file(run):
    Path("e.toml").write_text(CLEAN)
    result = json.loads(
        run("compare --experiment e.toml --games 10 --rule max_bet=3 --rule ante=1,2 --json").out
    )
    assert (result["games"], result["seed"]) == (10, 7)
    assert [(v["rules"]["max_bet"], v["rules"]["ante"]) for v in result["variants"]] == [(3, 1), (3, 2)]


@pytest.mark.parametrize(
    "command",
    [
        "simulate basketball --players 2 --rule unpaired_ranks=A,K --bots casual,random --precision 5%",
        "compare mixture --rule max_bet=null,4 --rule deals=2 --skill random,casual --games 40",
        "compare angel --rule start_credits=20 --rule target=21,22 --games 40",
        "compare angel --rule max_rounds=2 --games 40",
        "compare basketball --players 2..3 --metric tests.support.lab_bots:top_score --games 9 --workers 1",
        "tournament mixture --bots random,casual --games 40",
    ],
)
def test_a_saved_experiment_repeats_and_is_house_rules_too(run, command):
    first = json.loads(run(f"{command} --seed 3 --save e.toml --json").out)
    assert figures(json.loads(run(f"{command.split()[0]} --rules e.toml --json").out)) == figures(first)
    saved = house_rules.read("e.toml")
    assert (
        oddhand.new(saved.game, saved.players, rules=saved.rules).players
        == (first["variants"][-1] if "variants" in first else first)["players"]
    )


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(runner, "local_pool", lambda *_: pytest.fail("work was started"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("simulate", "Choose from: basketball"),
        ("simulate angle", "Did you mean 'angel'"),
        ("simulate angel --games 0", "number of games"),
        ("simulate angel --games 10000000000000", "number of games"),
        ("simulate angel --workers 0", "number of workers"),
        ("simulate angel --players 5", "exactly 4"),
        ("simulate angel --rule target=3", "above start_credits"),
        ("simulate angel --bots casaul", "Did you mean 'casual'"),
        ("simulate angel --bots random,casual", "each of the 4 seats"),
        ("simulate angel --bots nowhere:Bot", "No module named 'nowhere'"),
        ("simulate angel --bots ./bot.py:Bot", "package.module:Class"),
        ("simulate angel --bots json:loads", "must be a class"),
        ("simulate angel --bots tests.support.lab_bots:Needy", "depth"),
        ("simulate angel --precision 1", '"0.5%" or 0.005'),
        ("simulate angel --precision nan", "Precision"),
        ("simulate angel --json --csv", "Choose"),
        ("simulate angel -o report.pdf", "must end in"),
        ("simulate angel -o missing/report.html", "folder is missing"),
        ("simulate angel --save e.json", "must end in .toml"),
        ("simulate angel --rules missing.toml", "Cannot read"),
        ("simulate angel --ray nowhere", "HOST:PORT"),
        ("simulate angel --ray auto --workers 2", "Leave workers out"),
        ("compare angel", "nothing to compare"),
        ("compare angel --rule tie=first,last", "Unknown rule 'tie'"),
        ("compare angel --rule trick_tie=first,middle", "'middle'"),
        ("compare angel --rule trick_tie=first,", "not ''"),
        ("compare angel --rule trick_tie=last,LAST", "twice"),
        ("compare angel --rule target=10,6 --rule start_credits=5,8", "target (6)"),
        (
            "compare angel --rule target=6,7,8,9,10,11,12,13,14 --rule max_rounds=1,2,3,4,5,6,7,8",
            "72 variants",
        ),
        ("compare angel --rule target=6,7 --skill casual", "two bots"),
        ("compare basketball --players 2,11", "2 to 10 players"),
        ("compare basketball --players 2,3 --bots random,casual", "each of the 3 seats"),
        ("compare basketball --rule deals=1..99999999", "the limit is 64"),
        ("compare angel --variant missing.toml", "Cannot read"),
        ("simulate angel --per-game games.xlsx", "must end in .csv or .parquet"),
        ("simulate angel --per-game missing/games.csv", "folder is missing"),
        ("simulate angel --per-game g.csv -o ./g.csv", "its own file"),
        (f"simulate angel --records {'x' * 300}.jsonl", "Cannot write"),
        ("simulate angel --records games.csv", "must end in .jsonl"),
        ("simulate angel --metric drama", "Unknown metric 'drama'"),
        ("simulate angel --metric nowhere:drama", "No module named 'nowhere'"),
        ("simulate angel --metric math:pi", "must be a function"),
        ("simulate angel --metric math:pow", "one argument"),
        ("simulate angel --metric math:exp,math:exp", "Two figures"),
        ("tune angel --aim short", "Give a range"),
        ("tune angel --rule target=6..9", "what to aim for"),
        ("tune angel --rule target=9..6 --aim short", "lower first"),
        ("tune angel --rule target=6..9:0 --aim short", "LOW..HIGH:STEP"),
        ("tune angel --rule target=6..x --aim short", "LOW..HIGH"),
        ("tune angel --rule target=6..999999999 --aim short", "1 to 100"),
        ("tune angel --rule target=3..9 --aim short", "above start_credits"),
        ("tune angel --rule taget=6..9 --aim short", "Did you mean 'target'"),
        ("tune angel --rule opening=1..2 --aim short", '"blind" or "seen"'),
        ("tune angel --rule target=6..9 --aim fun", "An aim is"),
        ("tune mixture --rule ante=1..3 --aim more:showdown", "Did you mean 'showdowns'"),
        ("tune angel --rule target=6..9 --aim short --settings 0", "number of settings"),
        ("tune angel --rule target=6..9 --aim short -o missing/best.toml", "folder is missing"),
        ("tournament angel", "2 to 12 bots"),
        ("tournament angel --bots random,Random", "Two bots are called random"),
        ("odds angel --rule two_pair_bonus=1", "20 to 100"),
    ],
)
def test_refusals(run, no_work, command, cause):
    done = run(command)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("games =", "gmaes =", "Did you mean 'games'"),
        ("players = 3", "games = 3", r"goes under \[experiment\]"),
        ("games = 50", "games = true", "number of games"),
        ("seed = 7", 'seed = "x"', "seed"),
        ('["none", 5]', "5", "two or more values"),
        ('"casual", ', "3, ", "choose"),
        ("[compare]", "[compare", "not valid TOML"),
    ],
)
def test_a_bad_file(no_work, old, new, cause):
    Path("e.toml").write_text(CLEAN.replace(old, new))
    with pytest.raises(OddhandError, match=cause):
        lab.compare(file="e.toml")


def test_a_cluster_that_is_not_there(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = run(f"simulate angel --ray 127.0.0.1:{closed.getsockname()[1]}")
    assert done.status == 2 and "No Ray cluster answers" in done.err


def test_mangled_files_are_used_or_refused(monkeypatch):
    monkeypatch.setattr(comparison, "conduct", lambda *_: "used")
    values = [
        "[]",
        "[[1], {a = 1}]",
        "{a = [1]}",
        '""',
        '","',
        "-1",
        "1e400",
        "nan",
        "true",
        "1979-05-27",
        '"["',
        "9" * 99,
    ]
    rng, outcomes = random.Random(1), set()
    for _ in range(1500):
        lines = CLEAN.replace("seed", rng.choice(["seed", "skill", "precision"])).splitlines()
        place = rng.randrange(len(lines))
        key = lines[place].partition("=")[0].strip("[] ")
        lines[place] = rng.choice([f"{key} = {rng.choice(values)}", "", rng.choice(lines), lines[place][:-1]])
        Path("e.toml").write_text("\n".join(lines))
        try:
            outcomes.add(lab.compare(file="e.toml"))
        except OddhandError:
            outcomes.add("refused")
    assert outcomes == {"used", "refused"}

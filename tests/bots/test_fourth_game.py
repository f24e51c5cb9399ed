"""A new game gets search, hints and review from its rules, with any state of the cache."""

import os
import subprocess
import sys

import pytest

import oddhand
from oddhand import games
from tests.support.duel import DEAL, DUEL

WARM = """
import sys, time
from oddhand import bots, games
from oddhand.bots.rollouts import roll_out
from oddhand.jit import compiled
games.load(sys.argv[1])
assert bots.ready("duel", "casual") and not bots.ready("duel", "strong")
bots.warm("duel")
while not bots.is_loaded("duel"):
    time.sleep(0.1)
assert bots.ready("duel", "strong")
loads = compiled(roll_out, games.find("duel").state).dispatcher.stats.cache_hits
print("apart" if loads else "here")
"""


@pytest.fixture
def duel():
    games.load(DUEL)
    return oddhand.replay(DEAL)


@pytest.mark.parametrize("level", ["strong", "expert"])
def test_a_bot_shows_its_higher_card(duel, level):
    assert oddhand.bot(level, seed=1).choose(duel.view(0)) == "show 2C"


def test_a_hint_gives_the_true_chances_against_random_play(duel):
    best, other = oddhand.hint(duel.view(0), seed=1)
    # Of the unseen 0, 2, 3 and 5, the 4 beats three and the 1 beats one.
    assert (best.move, other.move) == ("show 2C", "show AD")
    assert best.chance == pytest.approx(0.75, abs=2 * best.margin)
    assert other.chance == pytest.approx(0.25, abs=2 * other.margin)
    assert 0 < best.margin < 0.05
    assert best.reason.text == f"Wins about {round(100 * best.chance)}% of the games played out from here."


def test_a_review_finds_the_lower_card(duel):
    (mistake,) = oddhand.review({**DEAL, "moves": ["show AD", "show AS"]}).mistakes
    assert (mistake.index, mistake.seat, mistake.move, mistake.better) == (0, 0, "show AD", "show 2C")
    assert mistake.cost == pytest.approx(0.5, abs=2 * mistake.margin)


@pytest.mark.parametrize(("folder", "compiled"), [("cache", "apart"), ("file/cache", "here")])
def test_warming_compiles_in_another_process_unless_there_is_no_cache(tmp_path, folder, compiled):
    (tmp_path / "file").touch()
    done = subprocess.run(
        [sys.executable, "-c", WARM, DUEL],
        env={**os.environ, "ODDHAND_CACHE": str(tmp_path / folder)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.stdout.strip() == compiled
    assert "Compiled code cannot be kept" in done.stderr if compiled == "here" else done.stderr == ""

"""Compiled play is plain play, whatever the cache and the processor."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from oddhand.games import GAMES
from oddhand.games.angel import scoring
from oddhand.jit.cache import fingerprint
from oddhand.lab import simulate
from tests.support.games import SETTINGS, setting_id
from tests.support.kernels import compare_plain_and_compiled, packed_step

ROOT = Path(__file__).parents[2]
SMALL_KERNEL = """
from oddhand.core import bits
from oddhand.games import GAMES
from oddhand.jit.compiling import compiled
from oddhand.jit.packing import pack

def choices(state):
    state.to_move = 0
    return state.moves().first

def kernel(states):
    return bits.nth(choices(states[0]) | 1 << 60, 0) + bits.nth(0b10110, 2)

def run(name):
    state = GAMES[name].set_up(GAMES[name].options(), 4)
    assert compiled(kernel, type(state))(pack(state)) == kernel([state])
    print(len(compiled(kernel, type(state)).dispatcher.stats.cache_hits))
"""


def python(*arguments, folder=ROOT, **variables):
    command = [sys.executable, *arguments]
    done = subprocess.run(
        command, cwd=folder, env={**os.environ, **variables}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_plain_and_compiled_play_agree(setting):
    assert compare_plain_and_compiled(setting, games=6) > 0


def test_they_agree_with_bounds_checks_on():
    assert int(python("-m", "tests.support.kernels", NUMBA_BOUNDSCHECK="1")[0]) > 5000


def test_games_cached_by_separate_processes_load_into_one(tmp_path):
    (tmp_path / "small.py").write_text(SMALL_KERNEL)

    def cache_hits(*games):
        script = f"import small\nfor game in {games}: small.run(game)"
        return python("-c", script, folder=tmp_path, ODDHAND_CACHE=str(tmp_path / "cache"))

    assert cache_hits("angel") == cache_hits("basketball") == ["0"]
    assert cache_hits("basketball", "angel") == ["1", "1"]


def test_kernels_run_with_no_cache_folder_on_a_plain_processor(tmp_path):
    (tmp_path / "small.py").write_text(SMALL_KERNEL)
    blocked = {"ODDHAND_CACHE": str(tmp_path / "small.py" / "cache"), "NUMBA_CPU_NAME": "generic"}
    assert python("-c", "import small; small.run('angel')", folder=tmp_path, **blocked) == ["0"]
    assert not list(tmp_path.rglob("*.nb?"))


def test_a_cache_file_cut_short_is_made_again(tmp_path):
    (tmp_path / "small.py").write_text(SMALL_KERNEL)

    def cache_hits():
        cache = str(tmp_path / "cache")
        return python("-c", "import small; small.run('angel')", folder=tmp_path, ODDHAND_CACHE=cache)

    cache_hits()
    for pattern, size in (("*.nbi", 0), ("*.nbc", 100)):
        (file,) = tmp_path.rglob(pattern)
        os.truncate(file, size)
        assert cache_hits() == ["0"]
    assert cache_hits() == ["1"]


def test_kernels_run_when_the_cache_has_no_room(tmp_path):
    pytest.importorskip("resource")
    (tmp_path / "small.py").write_text(SMALL_KERNEL)
    script = "import small, resource as r; r.setrlimit(r.RLIMIT_FSIZE, (64, 64)); small.run('angel')"
    assert python("-c", script, folder=tmp_path, ODDHAND_CACHE=str(tmp_path / "cache")) == ["0"]
    assert not list(tmp_path.rglob("*.nb?"))


def test_a_change_in_a_callee_changes_only_its_games_fingerprint(monkeypatch):
    def fingerprints():
        return [fingerprint.__wrapped__(packed_step, GAMES[name].state) for name in ("angel", "mixture")]

    angel, mixture = fingerprints()
    monkeypatch.setattr(scoring, "STRAIGHT_FLUSH", 5)
    assert fingerprints()[0] != angel
    assert fingerprints()[1] == mixture


@pytest.mark.parametrize(
    ("game", "rules", "share"),
    [("basketball", {}, 0.88), ("mixture", {}, 0.41), ("angel", {"max_rounds": 1}, 0.38)],
)
def test_casual_beats_three_random_bots(game, rules, share):
    bots = ["casual", "random", "random", "random"]
    assert simulate(game, games=5000, rules=rules, bots=bots, seed=1).to_dict()["win_rates"][0] > share

"""Compiled play is plain play, whatever the cache and the processor."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from oddhand.check import compare_compiled, step_packed
from oddhand.games import GAMES, settle
from oddhand.games.angel import scoring
from oddhand.jit.cache import fingerprint
from oddhand.lab import simulate
from tests.support.games import SETTINGS, setting_id

ROOT = Path(__file__).parents[2]
EVERY_SETTING = """
from oddhand.check import compare_compiled
from oddhand.games import settle
from tests.support.games import SETTINGS
print(sum(compare_compiled(settle(*setting), key) for setting in SETTINGS for key in range(6)))
"""
SMALL_KERNEL = """
from oddhand.core import bits
from oddhand.games import GAMES, settle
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
    assert sum(compare_compiled(settle(*setting), key) for key in range(6)) > 0


def test_they_agree_with_bounds_checks_on():
    assert int(python("-c", EVERY_SETTING, NUMBA_BOUNDSCHECK="1")[0]) > 5000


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


@pytest.mark.parametrize(
    ("failing", "warnings"), [("fcntl.flock", "0"), ("numba.core.caching.IndexDataCacheFile.load", "1")]
)
def test_kernels_run_with_a_cache_on_a_failing_network_disk(tmp_path, failing, warnings):
    pytest.importorskip("fcntl")
    (tmp_path / "small.py").write_text(SMALL_KERNEL)
    script = f"""
import errno, warnings, small, unittest.mock as mock
mock.patch("{failing}", side_effect=OSError(errno.ENOLCK, "")).start()
with warnings.catch_warnings(record=True) as caught:
    small.run("angel")
print(sum("ODDHAND_CACHE" in str(each.message) for each in caught))
"""
    assert python("-c", script, folder=tmp_path, ODDHAND_CACHE=str(tmp_path / "cache")) == ["0", warnings]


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
        return [fingerprint.__wrapped__(step_packed, GAMES[name].state) for name in ("angel", "mixture")]

    angel, mixture = fingerprints()
    monkeypatch.setattr(scoring, "STRAIGHT_FLUSH", 5)
    assert fingerprints()[0] != angel
    assert fingerprints()[1] == mixture


@pytest.mark.parametrize(
    ("old", "new"),
    [("1, 23", "12, 3"), ("np.int64(5)", "np.int64(6)"), ("A + B", "A - B"), ("= 7", "= 8"), ("= 9", "= 10")],
)
def test_a_change_to_any_constant_or_helper_package_is_never_run_from_the_cache(tmp_path, old, new):
    tables = "import numpy as np\nA, B = 1, 23\nC = np.int64(5)\nNESTED = (np.zeros(4000, int),)\n"
    tables += "NESTED[0][2000] = 7\nBONUS = 9\ndef total():\n    return 100 * A + B + C\n"
    script = """
import tables
from oddhand import games
from oddhand.games.angel import Angel
from oddhand.jit.cache import fingerprint
class Variant(Angel):
    bonus = tables.BONUS
def kernel(state):
    return tables.total() + tables.NESTED[0][2000] + state.bonus
print(fingerprint(kernel, games.load(Variant).state))
"""

    def fingerprint_with(text):
        (tmp_path / "tables.py").write_text(text)
        return python("-B", "-c", script, folder=tmp_path)

    assert fingerprint_with(tables) == fingerprint_with(tables) != fingerprint_with(tables.replace(old, new))


def test_with_compiling_switched_off_the_same_games_are_played():
    script = (
        "from oddhand import lab; print(lab.simulate('mixture', games=9, seed=1, workers=1)['mean_scores'])"
    )
    assert python("-c", script, NUMBA_DISABLE_JIT="1") == python("-c", script)


@pytest.mark.parametrize(
    ("game", "rules", "share"),
    [("basketball", {}, 0.88), ("mixture", {}, 0.41), ("angel", {"max_rounds": 1}, 0.38)],
)
def test_casual_beats_three_random_bots(game, rules, share):
    bots = ["casual", "random", "random", "random"]
    assert simulate(game, games=5000, rules=rules, bots=bots, seed=1).to_dict()["win_rates"][0] > share

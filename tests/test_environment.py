"""Variables that a shell, a notebook or a cluster leaves set: each works, or is named with the remedy."""

import os
import subprocess
import sys

import pytest

SIMULATE = "simulate basketball --games 5 --seed 1"


def run(command, folder, **variables):
    arguments = [sys.executable, "-m", "oddhand", *command.split()]
    environment = {**os.environ, **variables}
    return subprocess.run(arguments, cwd=folder, env=environment, input="", capture_output=True, text=True)


@pytest.mark.parametrize(
    ("command", "variables"),
    [
        (SIMULATE, {"LOKY_MAX_CPU_COUNT": "all"}),
        (SIMULATE, {"NUMBA_NUM_THREADS": "0"}),
        (SIMULATE, {"PYTHONWARNINGS": "error", "NUMBA_DISABLE_JIT": "1"}),
        ("train basketball --steps 2000 -o bot.npz", {"JAX_PLATFORMS": "nonesuch"}),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else value.split()[0],
)
def test_a_variable_that_stops_a_library_is_named(tmp_path, command, variables):
    if command.startswith("train"):
        pytest.importorskip("jax")
    done = run(command, tmp_path, **variables)
    name, value = next(iter(variables.items()))
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert f"{name}={value}" in done.stderr.splitlines()[-1]


def test_numbas_own_choice_of_cache_is_passed_over(tmp_path):
    done = run(SIMULATE, tmp_path, NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator")
    assert (done.returncode, "not compiled" in done.stdout + done.stderr) == (0, False)


def test_help_is_shown_on_a_terminal_of_no_width(tmp_path):
    assert "simulate" in run("--help", tmp_path, COLUMNS="0").stdout


def test_a_tilde_that_no_shell_expanded_is_the_home_folder(tmp_path):
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path / "home"))
    run("play basketball --seed 1 --pace 0", tmp_path, ODDHAND_SAVES="~/saves", **home)
    assert [path.parent for path in tmp_path.rglob("*.json")] == [tmp_path / "home" / "saves"]

"""Stopping a run, and taking it up again."""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from oddhand import lab
from oddhand.games import find
from oddhand.kernels.cache import folder_for
from oddhand.kernels.simulate import play_games
from oddhand.lab import runner
from tests.support.lab_bots import figures


@pytest.fixture
def seed():
    """Any seed will do; a fresh one cannot meet what an earlier, aborted test left in the cache."""
    return secrets.randbelow(10**15)


def checkpoints_of(seed):
    files = folder_for(play_games, find("basketball").state).glob("unfinished/*.json")
    return [file for file in files if str(seed) in file.read_text()]


def stopped(experiment, after=500, **more):
    def press_ctrl_c(done, total):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(lab.Interrupted) as stop:
        experiment(progress=press_ctrl_c, **more)
    return stop.value


def resumed(experiment, **more):
    """The report, and the games that were done at its start."""
    seen = []
    return experiment(progress=lambda done, total: seen.append(done), **more), seen[0]


@pytest.mark.parametrize(
    "experiment",
    [
        partial(lab.simulate, "basketball", games=20_000),
        partial(lab.compare, "basketball", {"deals": [1, 2]}, precision="3%"),
        partial(lab.tournament, "basketball", "random,casual", games=10_000),
    ],
    ids=["simulate", "compare", "tournament"],
)
def test_a_run_resumes_to_the_same_figures(experiment, seed):
    experiment = partial(experiment, seed=seed)
    whole = experiment()
    stop = stopped(experiment, workers=1)
    assert stop.is_kept and not stop.partial["complete"] and 0 < stop.partial["games"] < whole["games"]
    report, start = resumed(experiment, workers=2)
    assert start >= 500 and figures(report) == figures(whole)
    assert resumed(experiment)[1] == 0


def test_a_run_is_saved_as_it_goes_in_case_of_a_crash(seed, monkeypatch):
    monkeypatch.setattr(runner, "_SECONDS_BETWEEN_SAVES", 0)
    on_disk = []
    lab.simulate("basketball", games=500, seed=seed, progress=lambda *_: on_disk.append(checkpoints_of(seed)))
    assert on_disk[-1] and not checkpoints_of(seed)


def test_a_run_without_a_seed_resumes_with_the_one_it_drew(seed):
    experiment = partial(lab.simulate, "basketball", games=10_000 + seed % 9999, workers=1)
    assert stopped(experiment).partial["seed"] == experiment()["seed"]


def test_another_experiment_does_not_resume_it(seed):
    experiment = partial(lab.simulate, "basketball", games=10_000, seed=seed, workers=1)
    stopped(experiment)
    for other in ({"rules": {"recycle": "shuffle"}}, {"bots": "random"}, {"players": 2}, {"seed": seed + 1}):
        assert resumed(experiment, **other)[1] == 0
    assert resumed(experiment)[1] > 0


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-9], lambda text: text.replace("[", "[1,"), lambda _: "[]"]
)
def test_a_damaged_checkpoint_is_played_again(damage, seed):
    experiment = partial(lab.simulate, "basketball", games=10_000, seed=seed, workers=1)
    whole = experiment()
    stopped(experiment)
    (file,) = checkpoints_of(seed)
    file.write_text(damage(file.read_text()))
    report, start = resumed(experiment)
    assert start == 0 and figures(report) == figures(whole)


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C to a process group")
def test_ctrl_c_at_the_command_line(run, seed):
    command = f"simulate angel --rule max_rounds=1 --games 400 --seed {seed} --json"
    command += " --bots tests.support.lab_bots:Ticking,random,random,random"
    process = subprocess.Popen(
        [sys.executable, "-m", "oddhand", *command.split(), "--workers", "2"],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "TICKS_STALL_AT": "300"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    ticks = Path("ticks")
    while process.poll() is None and not (ticks.exists() and ticks.stat().st_size >= 300):
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (
        130,
        "Stopped early. What was finished is kept: the same command resumes it.\n",
    )
    assert 0 < json.loads(out)["games"] < 400
    again, afresh = (run(f"{command} --workers 1") for _ in range(2))
    assert "Resuming after" in again.err and not afresh.err
    assert figures(json.loads(again.out)) == figures(json.loads(afresh.out))

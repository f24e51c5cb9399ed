"""Stopping a run, and taking it up again."""

import json
import multiprocessing
import os
import re
import secrets
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from oddhand import lab
from oddhand.games import find
from oddhand.jit.cache import folder_for
from oddhand.lab import runner
from oddhand.lab.kernel import play_games
from tests.support.lab_bots import First, figures

posix_only = pytest.mark.skipif(os.name == "nt", reason="signals a process group")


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


def started(command, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "oddhand", *command.split()],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def without_progress(err):
    """A slow machine has time to print some."""
    return re.sub(r"(?m)^\d+ of 400 games.*\n", "", err)


def wait_for_ticks(process, count):
    ticks = Path("ticks")
    while process.poll() is None and not (ticks.exists() and ticks.stat().st_size >= count):
        time.sleep(0.05)


@posix_only
@pytest.mark.parametrize("request_to_stop", ["SIGINT", "SIGTERM"])
def test_a_stop_at_the_command_line(run, seed, request_to_stop):
    command = f"simulate angel --rule max_rounds=1 --games 400 --seed {seed} --json"
    command += " --bots tests.support.lab_bots:Ticking,random,random,random"
    process = started(f"{command} --workers 2", TICKS_STALL_AT="300")
    wait_for_ticks(process, 300)
    os.killpg(process.pid, getattr(signal, request_to_stop))
    out, err = process.communicate(timeout=60)
    assert (process.returncode, without_progress(err)) == (
        130,
        "Stopped early. What was finished is kept: the same command resumes it.\n",
    )
    assert 0 < json.loads(out)["games"] < 400
    again, afresh = (run(f"{command} --workers 1") for _ in range(2))
    assert "Resuming after" in again.err and not without_progress(afresh.err)
    assert figures(json.loads(again.out)) == figures(json.loads(afresh.out))


@posix_only
def test_sigterm_while_compiling(tmp_path):
    process = started("simulate mixture --games 1000000000", ODDHAND_CACHE=str(tmp_path / "cache"))
    while process.poll() is None and not any(tmp_path.glob("cache/*/*/lock")):
        time.sleep(0.05)
    time.sleep(0.5)
    process.terminate()
    out, err = process.communicate(timeout=120)
    assert (process.returncode, out) == (130, "")
    assert err.startswith("Stopped early.") and err.count("\n") == 1


@posix_only
def test_workers_end_when_their_parent_is_killed(seed):
    command = f"simulate angel --bots tests.support.lab_bots:Ticking --workers 2 --seed {seed}"
    process = started(command, TICKS_STALL_AT="1")
    wait_for_ticks(process, 2)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    # The children hold the pipes open for as long as they live.
    process.communicate(timeout=60)
    assert len(children) >= 2


def test_the_lab_runs_inside_a_daemon_process():
    experiment = partial(lab.simulate, "basketball", bots=First, games=4, seed=1)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert figures(pool.apply(experiment, kwds={"workers": 2})) == figures(experiment(workers=1))


def test_files_of_single_games_resume_to_the_same_bytes(seed):
    files = [Path("games.csv"), Path("games.jsonl")]
    experiment = partial(
        lab.simulate, "basketball", games=150, seed=seed, workers=1, metrics=lambda game: 0.1
    )
    experiment = partial(experiment, per_game=files[0], records=files[1])
    whole, expected = experiment(), [file.read_bytes() for file in files]
    done = stopped(experiment, after=50).partial["games"]
    assert [file.read_bytes().count(b"\n") for file in files] == [1 + 4 * done, done]
    with files[1].open("a") as file:
        file.write('{"half a line, as after a crash')
    report, start = resumed(experiment)
    assert (start, figures(report)) == (done, figures(whole))
    assert [file.read_bytes() for file in files] == expected
    stopped(experiment, after=50)
    files[0].write_bytes(expected[0].replace(b"casual", b"edited"))
    assert resumed(experiment)[1] == 0 and [file.read_bytes() for file in files] == expected


def test_a_search_resumes_in_a_later_round_even_without_a_seed(seed):
    ranges, games = {"deals": "1..12"}, 300 + seed % 99
    experiment = partial(lab.tune, "basketball", ranges, "minutes=15", bots="casual", games=games, workers=1)
    assert stopped(experiment, after=1500).is_kept
    report, start = resumed(experiment)
    assert start >= 1500 and figures(report) == figures(experiment(seed=report["seed"]))
    assert resumed(experiment)[1] == 0

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*arguments, folder=ROOT):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_trained_policy_beats_random_and_then_plays_as_a_bot(tmp_path):
    shutil.copy(ROOT / "examples" / "train_policy.py", tmp_path)
    said = run(
        "train_policy.py", "mixture", "--updates=40", "--games=128", "--test-games=1000", folder=tmp_path
    )
    wins, margin, fair_share = map(float, re.findall(r"([\d.]+)%", said))
    assert wins - margin > fair_share == 25
    command = (
        "-m oddhand simulate mixture --rule deals=1 --games 4 --workers 1 --json --bots train_policy:Agent"
    )
    assert json.loads(run(*command.split(), folder=tmp_path))["games"] == 4


def test_the_example_bot_beats_random_in_a_tournament():
    command = "-m oddhand tournament angel --rule max_rounds=1 --games 100 --seed 1 --workers 1 --json"
    report = json.loads(run(*command.split(), "--bots", "examples.my_bot:Thrifty,random"))
    assert report["faults"] == []
    assert report["pairs"][0]["better"] == "examples.my_bot:Thrifty"

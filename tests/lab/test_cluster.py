import json
import os
from importlib.util import find_spec

import pytest

from oddhand import lab
from tests.support.lab_bots import Dice, figures
from tests.support.ray_cluster import SEARCH, run_isolated


@pytest.mark.skipif(not find_spec("ray") or os.name == "nt", reason="needs the ray extra, on Linux or macOS")
def test_losing_a_node_changes_no_figure():
    experiment = {"game": "angel", "bots": "random", "games": 50_000, "seed": 3}
    here = lab.simulate(**experiment)
    command = "simulate angel --rule max_rounds=1 --bots lab_bots:Dice --games 9 --seed 1 --json"
    there = run_isolated(experiment, command.split())
    assert there["nodes"] == 2
    assert 500 <= there["killed_after"] < experiment["games"]
    assert figures(there["report"]) == figures(here)
    assert figures(there["tuned"]) == figures(lab.tune(**SEARCH))
    own = lab.simulate("angel", rules={"max_rounds": 1}, bots=Dice, games=9, seed=1, workers=1)
    assert figures(json.loads(there["printed"])) == figures(own) | {"bots": ["lab_bots:Dice"] * 4}

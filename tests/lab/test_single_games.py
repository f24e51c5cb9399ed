"""Rows and records of single games, and users' metrics."""

import csv
import json
import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import oddhand
from oddhand import OddhandError, lab
from tests.support.lab_bots import Cheats, First, figures, top_score

SHORT = {"basketball": "deals=2", "mixture": "deals=3", "angel": "max_rounds=2"}


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("game", SHORT)
@pytest.mark.parametrize("bots", ["casual,random,random,casual", "tests.support.lab_bots:First"])
def test_rows_and_records_are_the_games_that_were_counted(run, game, bots):
    command = f"simulate {game} --rule {SHORT[game]} --bots {bots} --games 12 --seed 1 --workers 1 --json"
    report = json.loads(run(f"{command} --per-game g.csv --records g.jsonl").out)
    assert figures(report) == figures(json.loads(run(command).out))
    games = [oddhand.replay(json.loads(line)) for line in Path("g.jsonl").read_text().splitlines()]
    rows = rows_of("g.csv")
    assert [(int(row["game"]), int(row["seat"])) for row in rows] == [divmod(n, 4) for n in range(48)]
    for row in rows:
        played, seat = games[int(row["game"])], int(row["seat"])
        assert (int(row["score"]), int(row["moves"])) == (played.scores[seat], played.move_count)
        assert float(row["win"]) == (seat in played.winners) / len(played.winners)
        assert int(row["position"]) == (seat - played.record()["dealer"]) % 4
    for name, rate in report["events_per_game"].items():
        assert statistics.fmean(int(row[f"event_{name}"]) for row in rows) == pytest.approx(rate)


def test_files_and_metrics_are_the_same_for_any_number_of_workers():
    found = []
    for workers in (1, 2):
        more = {"metrics": {"odd": lambda game: game.scores[0] / 7e9}, "workers": workers}
        report = lab.simulate("basketball", games=300, seed=1, per_game="g.csv", records="g.jsonl", **more)
        lab.simulate("mixture", games=3000, seed=1, per_game="quick.csv", workers=workers)
        found.append(
            [figures(report), *(Path(name).read_bytes() for name in ("g.csv", "g.jsonl", "quick.csv"))]
        )
    assert found[0] == found[1]


def test_rows_are_written_as_the_games_finish():
    lines = {}

    def count_lines(done, total):
        lines[done] = Path("g.csv").read_bytes().count(b"\n") if done else 1

    lab.simulate("basketball", games=500, per_game="g.csv", workers=1, progress=count_lines)
    assert len(lines) > 3 and all(count == 1 + 4 * done for done, count in lines.items())


def test_a_data_frame_from_memory_csv_or_parquet():
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    simulate = partial(lab.simulate, "basketball", games=40, seed=1, workers=1, metrics=top_score)
    report = simulate(per_game=True)
    frame = report.per_game()
    assert frame.groupby("seat")["win"].mean().tolist() == pytest.approx(report["win_rates"])
    assert (frame.groupby("game")["score"].transform("max") == frame["top_score"]).all()
    for name in ("g.csv", "g.parquet"):
        pandas.testing.assert_frame_equal(simulate(per_game=name).per_game(), frame)
    assert sorted(path.name for path in Path().iterdir()) == ["g.csv", "g.parquet"]
    with pytest.raises(OddhandError, match="per_game=True"):
        simulate().per_game()


def test_metrics_have_intervals():
    metrics = {
        "first": lambda game: game.scores[0],
        "each": lambda game: np.array(game.scores),
        "shared": lambda game: len(game.winners) > 1,
        "never": lambda game: 0,
        "when_shared": lambda game: len(game.winners) if len(game.winners) > 1 else None,
    }
    report = lab.simulate("basketball", games=200, seed=1, workers=1, metrics=metrics).to_dict()
    found, intervals = report["metrics"], report["intervals"]
    assert [found[f"each[{seat}]"] for seat in range(4)] == report["mean_scores"]
    assert intervals["metrics"]["first"] == pytest.approx(intervals["mean_scores"][0], abs=0.05)
    assert (found["shared"], intervals["metrics"]["shared"]) == (report["tie_rate"], intervals["tie_rate"])
    assert intervals["metrics"]["never"][1] > 3 / 200
    assert found["when_shared"] >= 2


def test_variants_are_compared_on_a_metric():
    report = lab.compare("basketball", {"deals": [1, 2]}, metrics=top_score, games=30, seed=1, workers=1)
    assert report["variants"][1]["changes"]["top_score"]["low"] > 100
    assert any(line.startswith("top_score: from") for line in report["answer"])


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        (lambda game: 1 / 0, r"raised ZeroDivisionError.*test_single_games.py, line"),
        (lambda game: "many", "gave 'many' for game 0"),
        (lambda game: [1, 2], "one of those for each seat"),
        (lambda game: float("inf"), "finite number"),
        ({"score": top_score}, "Rename"),
    ],
)
def test_a_bad_metric_is_named_and_costs_no_file(metric, cause):
    Path("g.csv").write_text("yesterday's games")
    with pytest.raises(OddhandError, match=cause):
        lab.simulate("basketball", metrics=metric, per_game="g.csv", workers=1)
    assert Path("g.csv").read_text() == "yesterday's games"


def test_names_stay_text_in_a_spreadsheet():
    bot = First()
    bot.name = '=1,"2"'
    lab.simulate("basketball", bots=bot, games=1, per_game="g.csv", workers=1, metrics={"@x": top_score})
    row = rows_of("g.csv")[0]
    assert row["bot"] == "'" + bot.name and "'@x" in row


def test_a_fault_leaves_no_row_for_its_game():
    with pytest.raises(lab.BotError):
        lab.simulate("angel", bots=Cheats, per_game="g.csv", workers=1)
    assert rows_of("g.csv") == []

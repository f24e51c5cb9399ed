import csv
import io
import json
import re
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import pytest

from oddhand import lab
from oddhand.cli import lab_output
from oddhand.lab import formats
from oddhand.lab.report import Table
from tests.support.lab_bots import First, figures

COMMANDS = [
    "simulate mixture --games 200 --seed 1",
    "compare mixture --rule ante=1,2 --games 200 --seed 1",
    "tournament mixture --bots random,casual --games 200 --seed 1",
    "odds mixture",
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_every_form(run, command):
    done = run(f"{command} -o r.json -o r.CSV -o r.html -o r.txt")
    assert (done.status, done.err) == (0, "") and "\x1b" not in done.out
    assert Path("r.txt").read_text(encoding="utf-8").replace("─", "-") == done.out
    assert figures(json.loads(Path("r.json").read_text())) == figures(
        json.loads(run(f"{command} --json").out)
    )
    assert Path("r.CSV").read_text() == run(f"{command} --csv").out
    page = Path("r.html").read_text(encoding="utf-8")
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert sources and "<script" not in page
    for source in sources:
        drawing = ElementTree.fromstring(b64decode(source.removeprefix("data:image/svg+xml;base64,")))
        assert drawing.tag.endswith("svg")


def test_files_are_written_even_into_a_closed_pipe(monkeypatch):
    def fail(_):
        raise BrokenPipeError

    monkeypatch.setattr(lab_output, "print_json", fail)
    with pytest.raises(BrokenPipeError):
        lab_output.Output(as_json=True, as_csv=False, files=[Path("r.json")]).give(lab.odds("mixture"))
    assert json.loads(Path("r.json").read_text())["game"] == "mixture"


def test_csv_holds_the_figures_with_their_intervals():
    report = lab.simulate("angel", games=50, seed=1)
    rows = {(row["row"], row["column"]): row for row in csv.DictReader(io.StringIO(report.to_csv()))}
    found = [float(rows["2: casual", "Wins"][key]) for key in ("value", "low", "high")]
    assert found == [report["win_rates"][2], *report["intervals"]["win_rates"][2]]
    assert float(rows["Final scores", "Least"]["value"]) == report["distributions"]["scores"][0][0] < 0


def test_a_bots_name_stays_text():
    bot = First()
    bot.name = '=1+1<b>[red]$x^$"é'
    report = lab.tournament("angel", [bot, "random"], rules={"max_rounds": 1}, games=3, seed=1, workers=1)
    assert bot.name in str(report)
    assert "<b>" not in report.to_html() and "&lt;b&gt;" in report._repr_html_()
    report.save("r.csv")
    assert Path("r.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    names = [row["row"] for row in csv.DictReader(io.StringIO(report.to_csv()))]
    assert f"'{bot.name}" in names and not any(name.startswith("=") for name in names)


@pytest.mark.parametrize(("encoding", "sign"), [("ascii", "+/-"), ("cp866", "+/-"), ("cp1252", "±")])
def test_a_legacy_console(run, encoding, sign):
    out = run(COMMANDS[0], encoding=encoding).out
    assert sign in out and "?" not in out
    table = out.partition("By seat\n")[2].partition("\n\n")[0].splitlines()
    assert len({len(line) for line in table[2:]} | {len(table[0])}) == 1


@pytest.mark.parametrize("no_colour", [False, True])
def test_a_terminal_gets_styles_unless_asked_not_to(monkeypatch, no_colour):
    class Terminal(io.StringIO):
        encoding = "utf-8"

        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1" * no_colour)
    monkeypatch.setattr(sys, "stdout", Terminal())
    formats.show(lab.simulate("angel", games=5))
    assert ("\x1b" in sys.stdout.getvalue()) != no_colour


def test_a_log_gets_progress_and_time_left(monkeypatch, capsys):
    now = [100.0]
    monkeypatch.setattr(lab_output, "monotonic", lambda: now[0])
    with lab_output.progress_shown() as progress:
        for now[0], done in [(100, 1000), (105, 1500), (120, 3000)]:
            progress(done, 10_000)
    assert capsys.readouterr().err == "Resuming after 1,000 games.\n3,000 of 10,000 games, 0:01:10 left\n"


def test_slow_libraries_load_only_when_needed():
    program = """if True:
        import sys, oddhand.cli
        assert not {"numpy", "numba", "scipy", "loky"} & set(sys.modules)
        from oddhand import lab
        lab.simulate("angel", games=2).to_dict()
        assert not {"matplotlib", "scipy.stats", "ray"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_notebooks_backend_is_not_needed(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    subprocess.run([sys.executable, "-m", "oddhand", "odds", "mixture", "-o", "r.html"], check=True)
    assert "<img" in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("width", [80, 100])
def test_a_crowded_table_loses_no_figure_and_splits_no_rule_key(monkeypatch, width):
    monkeypatch.setattr(formats, "_WIDTH", width)
    columns = ["Variant", *(f"The figure called number {number}" for number in range(5))]
    row = ["game=joker_basketball king_points=25", *(f"{number}29.0 ± 1.{number}" for number in range(5))]
    text = formats.as_text(formats._Fitted(Table("Figures", columns, [row])))
    assert max(map(len, text.splitlines())) <= width
    assert set(" ".join(row).split()) <= set(text.split())


def test_a_bots_fault_names_its_own_line():
    class Confused:
        def choose(self, view):
            return view.trick

    with pytest.raises(lab.BotError, match=r"test_output\.py, line"):
        lab.simulate("basketball", bots=Confused, games=1, workers=1)

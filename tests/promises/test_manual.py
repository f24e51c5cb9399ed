"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import pytest
import typer

from oddhand.bots import LEVELS
from oddhand.cli import app
from oddhand.core import house_rules
from oddhand.games import find, settle
from oddhand.lab.entrants import TRAINED

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXTRAS = {"oddhand.pettingzoo": "pettingzoo", "oddhand.openspiel": "pyspiel"}
FENCE = r"(?ms)^ *```(\w*)\n(.*?)^ *```"
CLI = typer.main.get_command(app)
EXAMPLE_GAMES = {path.stem for path in ROOT.glob("examples/games/**/*.py")}


def blocks(*languages):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, (language, code) in enumerate(
            re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
        )
        if language in languages
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, tmp_path, monkeypatch):
    for name, package in EXTRAS.items():
        if name in code:
            pytest.importorskip(package)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    exec(code, names)
    assert any(not name.startswith("__") for name in names)


@pytest.mark.parametrize("code", blocks("toml"))
def test_toml_examples_are_house_rules(code):
    assert settle(None, saved=house_rules.parse(code)).players >= 2


@pytest.mark.parametrize("code", blocks("json"))
def test_json_examples_parse(code):
    assert json.loads(code)


def commands_in(text):
    """What follows `oddhand` wherever a code block or a code span runs it."""
    fences = re.findall(FENCE, text)
    lines = [
        line
        for language, code in fences
        if language in ("", "sh", "console", "ini", "powershell")
        for line in code.replace("\\\n", " ").splitlines()
        if language != "console" or line.startswith("$ ")
    ]
    for line in lines + spans_in(text):
        start = r"(?:^|[$&|;] |\b(?:run|uvx|-m)(?: --\S+(?: \S+)?)* |bin/|^\w+=\S+ )oddhand "
        for command in re.findall(rf"{start}([^#|&;<>]*)", line.strip()):
            yield command.strip()


def spans_in(text):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", re.sub(FENCE, "", text))]


def is_placeholder(word):
    return word.isupper() or "..." in word


def check_command(line):
    """Raises unless the real parser takes the line, and its game, rules, preset and bot levels exist."""
    words = shlex.split(line)
    command = CLI if not words or words[0].startswith("-") else CLI.commands[words.pop(0)]
    if len(words) == 1 and words[0] in flags_of(command):
        return  # A mention of the flag, without its value.
    context = command.context_class(command, **CLI.context_settings)
    given, spare, _ = command.make_parser(context).parse_args(words)
    assert all(map(is_placeholder, spare)), spare
    given = {name: value for name, value in given.items() if isinstance(value, str | list)}
    for option in command.params:
        value = given.get(option.name)
        if isinstance(value, str) and not is_placeholder(value):
            option.process_value(context, value)
    for level in re.findall(r"[^\s,'\[\]]+", str(given.get("bots", ""))):
        assert not re.fullmatch("[a-z]+", level) or level in (*LEVELS, TRAINED), level
    named = given.get("game", [])  # The table takes several.
    for name in [named] if isinstance(named, str) else named:
        if not re.fullmatch("[a-z]+", name) or name in EXAMPLE_GAMES:
            continue
        spec = find(name)
        for key in (rule.partition("=")[0] for rule in given.get("rule", ())):
            assert is_placeholder(key) or key in spec.options.model_fields, key
        assert is_placeholder(preset := given.get("preset", "NAME")) or preset in spec.presets, preset


def flags_of(command):
    return {"--help", *(flag for option in command.params for flag in (*option.opts, *option.secondary_opts))}


SHOWN = {line: page.stem for page in PAGES for line in commands_in(page.read_text(encoding="utf-8"))}


def test_every_command_is_shown():
    assert {line.partition(" ")[0] for line in SHOWN} >= CLI.commands.keys()


@pytest.mark.parametrize("line", SHOWN, ids=lambda line: f"{SHOWN[line]}: {line}")
def test_the_command_line_accepts_each_command_shown(line):
    check_command(line)


@pytest.mark.parametrize(
    "text",
    [
        "Run `oddhand simulat angel`.",
        "```sh\nuv run oddhand paly angel\n```",
        "```sh\noddhand compare angel \\\n  --gmaes 5\n```",
        "```console\n$ oddhand play angle\n```",
        "```ini\nExecStart=/opt/bin/oddhand serve --port eighty\n```",
        "`oddhand --shar`",
        "`oddhand odds angel -O report.html`",
        "`oddhand play angel\n--preset shrt`",
        "`oddhand play angel --rule deals=3`",
        "`oddhand play angel --bots casul`",
        "`oddhand rules angel mixture`",
    ],
)
def test_a_slip_in_a_command_would_be_caught(text):
    (line,) = commands_in(text)
    with pytest.raises((AssertionError, KeyError, ValueError, typer.TyperException)):
        check_command(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_flag_that_stands_alone_belongs_to_a_command_or_a_script(page):
    known = {flag for command in (CLI, *CLI.commands.values()) for flag in flags_of(command)}
    for script in (*ROOT.glob("benchmarks/**/*.py"), *ROOT.glob("examples/**/*.py")):
        # Typer makes a flag of each parameter.
        source = script.read_text(encoding="utf-8")
        known |= {f"--{name.replace('_', '-')}" for name in re.findall(r"(\w+): ", source)}
        known |= set(re.findall(r'"(--[\w-]+)"', source))
    spans = [span for span in spans_in(page.read_text(encoding="utf-8")) if span.startswith("--")]
    assert {flag for span in spans for flag in re.findall(r"(?<!\S)--[\w-]+", span)} - known == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]

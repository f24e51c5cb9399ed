"""What later versions must keep: the public API and flags, and the files that each version wrote.

The server's routes and database have the same in tests/server/test_compatibility.py.
Run this file as a script to add new names to the snapshot. It never takes one out.
"""

import importlib
import inspect
import json
import shutil
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import oddhand
from oddhand.cli import app
from oddhand.core.files import read_json
from oddhand.core.record import replay_steps
from oddhand.games import GAMES, find

FIXTURES = Path(__file__).parent / "fixtures"
SNAPSHOT = FIXTURES / "surface.txt"
MODULES = {
    "oddhand": "oddhand",
    "oddhand.kit": "oddhand",
    "oddhand.lab": "oddhand",
    "oddhand.batch": "oddhand",
    "oddhand.pettingzoo": "pettingzoo",
    "oddhand.openspiel": "pyspiel",
}
# Reachable, but documented as oddhand's own.
INTERNAL = {"Game.moves", "Game.decks", "View.events_from", "View.to_json", "View.memories_from"}
INTERNAL |= {"View.without_history", "Moves.first_between", "CardGame.table_deck"}
_DRIVING = "begin_deal shuffle_by_key shuffled apply blank copy seen_by"
INTERNAL |= {f"CardGame.{name}" for name in _DRIVING.split()}


def facts_of_function(name, function):
    """One line for each thing that a caller may rely on, so that additions break none."""
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"{name}({parameter.name}{position}{default})"


def facts_of_module(path):
    module = importlib.import_module(path)
    for name in module.__all__:
        thing = getattr(module, name)
        if not inspect.isclass(thing) and not inspect.isfunction(thing):
            yield f"{path} {name}"
            continue
        if not inspect.isclass(thing):
            yield from facts_of_function(f"{path} {name}", thing)
            continue
        yield f"{path} {name}"
        for member, value in vars(thing).items():
            if not member.startswith("_") and f"{name}.{member}" not in INTERNAL:
                full = f"{path} {name}.{member}"
                yield from facts_of_function(full, value) if inspect.isfunction(value) else [full]


def facts_of_commands():
    root = typer.main.get_command(app)
    for name, command in {"(none)": root, **root.commands}.items():
        yield f"command {name}"
        for option in command.params:
            yield from (f"command {name} {flag}" for flag in (*option.opts, *option.secondary_opts))


def facts_of_games():
    for name in GAMES:
        game = oddhand.new(name)
        yield from (f"game {name} rule {key} = {json.dumps(value)}" for key, value in game.rules.items())
        yield from (f"game {name} view {key}" for key in game.view(0).to_dict())
        yield from (f"game {name} preset {preset}" for preset in game.spec.presets)


def facts_of(subject):
    if subject in MODULES:
        return set(facts_of_module(subject))
    return set(facts_of_commands() if subject == "command" else facts_of_games())


@pytest.mark.parametrize("subject", [*MODULES, "command", "game"])
def test_the_public_surface_only_grows(subject):
    pytest.importorskip(MODULES.get(subject, "oddhand"))
    released = {line for line in SNAPSHOT.read_text().splitlines() if line.startswith(f"{subject} ")}
    assert released
    assert released - facts_of(subject) == set()


def each_fixture(pattern):
    return pytest.mark.parametrize("path", sorted(FIXTURES.glob(pattern)), ids=lambda path: path.stem)


@each_fixture("*.json")
def test_records_of_every_version_open_whole(path):
    stored = read_json(path)
    outcome = stored.pop("outcome")
    game = oddhand.replay(stored)
    assert {key: getattr(game, key) for key in outcome} == outcome
    again = game.record()
    assert stored["rules"].items() <= again["rules"].items()
    assert (again["moves"], again["decks"]) == (stored["moves"], stored["decks"])


@each_fixture("save-*.json")
def test_a_terminal_save_goes_on_with_its_players(path, tmp_path):
    stored, copy = read_json(path), shutil.copyfile(path, tmp_path / "save.json")
    move = oddhand.replay(stored).legal_moves()[0]
    arguments = ["play", "--resume", str(copy), "--pace", "0"]
    assert CliRunner().invoke(app, arguments, input=f"{move}\nquit\n").exit_code == 0
    saved = read_json(copy)
    assert saved["moves"][: len(stored["moves"]) + 1] == [*stored["moves"], move]
    assert saved["names"] == stored["names"] and stored["terminal"].items() <= saved["terminal"].items()


@each_fixture("trained-*.json")
def test_a_trained_file_keeps_its_policy(path):
    stored, bot = read_json(path), oddhand.bot(str(path.with_suffix(".npz")))
    for policy, game in zip(stored["policies"], replay_steps(stored, find), strict=False):
        assert bot.policy(game.view(game.to_move)) == pytest.approx(policy, abs=0.002)


if __name__ == "__main__":
    kept = SNAPSHOT.read_text().splitlines() if SNAPSHOT.exists() else []
    now = (fact for subject in [*MODULES, "command", "game"] for fact in facts_of(subject))
    SNAPSHOT.write_text("\n".join(sorted({*kept, *now})) + "\n")

"""The terminal follows the user's language. What programs read does not."""

import ctypes
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import oddhand
from oddhand.games import GAMES
from oddhand.words import user_language
from tests.support.games import SETTINGS, finished, setting_id
from tests.support.terminal import Typist, read, write


def english_in(text):
    """English words, which no command or move has, and unfilled placeholders."""
    prose = [line for line in text.splitlines() if not line.startswith(("oddhand ", "> "))]
    return re.findall(r"\{.*|\b(?:[Tt]he|You|Bot|Player|Seat|Deal|and|to|from|or)\b.*", "\n".join(prose))


@pytest.fixture
def russian(monkeypatch):
    monkeypatch.setenv("LANG", "ru_RU.UTF-8")


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "ru_RU.UTF-8"}, "ru"),
        ({"LANG": "ru"}, "ru"),
        ({"LANG": "rue_UA"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LC_MESSAGES": "ru_UA.KOI8-U"}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "LC_ALL": "en_US.UTF-8"}, "en"),
        ({"LANG": "ru_RU.UTF-8", "LC_ALL": ""}, "ru"),
        ({"LANG": "be_BY.UTF-8", "LANGUAGE": "be:ru:en"}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "LANGUAGE": "ru", "LC_ALL": "C.UTF-8"}, "en"),
    ],
)
def test_the_locale_variables_rank_as_in_gettext(monkeypatch, variables, language):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert user_language() == language


def test_without_variables_windows_is_asked(monkeypatch):
    monkeypatch.delenv("LANG")
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0419)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert user_language() == "ru"


@pytest.mark.skipif(sys.platform == "win32", reason="stands a shell script in for `defaults`")
def test_without_variables_macos_is_asked(monkeypatch, tmp_path):
    monkeypatch.delenv("LANG")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert user_language() == "en"
    Path("defaults").write_text("""#!/bin/sh\nprintf '(\\n  "uk-UA",\\n  "ru-UA",\\n  en\\n)\\n'""")
    Path("defaults").chmod(0o755)
    assert user_language() == "ru"


def test_the_flag_overrides_the_variable_which_overrides_the_locale(run, russian, monkeypatch):
    assert run("score angel 2s 4h").said.endswith("Очки: 6")
    monkeypatch.setenv("ODDHAND_LANGUAGE", "en")
    assert run("score angel 2s 4h").said.endswith("Score: 6")
    assert run("score angel 2s 4h --language RU").said.endswith("Очки: 6")
    ran = run("play angel --language klingon --save out.json")
    assert ran.status == 2 and "Choose from: en, ru" in ran.err and not Path("out.json").exists()


@pytest.mark.parametrize("name", GAMES)
def test_russian_fits_an_old_code_page_or_gives_way_to_english(run, russian, name):
    out = run(f"rules {name}", encoding="cp866").out
    assert "Значения:" in out and "?" not in out and english_in(out) == []
    assert "Values:" in run(f"rules {name}", encoding="cp1252").out
    assert "PYTHONIOENCODING" in run(f"rules {name} --language ru", encoding="cp1252").err


@pytest.mark.parametrize("name", GAMES)
def test_a_guided_deal_in_russian_is_saved_as_in_english(run, name):
    ran = run(f"play {name} --guided --language ru --save ru.json", stdin=Typist("ru.json", "?", "log"))
    run(f"play {name} --guided --save en.json", stdin=Typist("en.json"))
    assert read("ru.json") == read("en.json") and read("ru.json")["terminal"]["over"]
    assert "Бот 1 (любитель)" in ran.out and english_in(ran.out) == []
    boxes = [line for line in ran.out.splitlines() if line.startswith(("┌", "│", "└"))]
    edges = [[found.start() for found in re.finditer("[┌┐│└┘]", line)] for line in boxes]
    assert boxes and edges[::3] == edges[1::3] == edges[2::3]


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_every_replay_can_be_read_in_russian(run, russian, setting):
    file = write(finished(setting, 1).record())
    ran = run(f"replay {file} --seat 0")
    assert ran.status == 0 and "Место 1" in ran.out and english_in(ran.out) == []
    assert max(map(len, ran.out.splitlines())) <= 80


def test_hints_and_the_review_are_in_russian_but_not_their_json_or_text(run, monkeypatch):
    game = oddhand.new("angel", seed=3, dealer=3, rules={"opening": "seen", "max_rounds": 1})
    text = oddhand.hint(game.view(0), seed=3)[0].text
    moves = [f"play --resume {write(game.record())} --seed 3 --bots random --save out.json", "hint"]
    for _ in range(14):
        game.play(game.legal_moves()[0])
    file = write({**game.record(), "terminal": {"seats": ["human", *["random"] * 3]}}, "played.json")
    commands = [f"review {file} --json", f"replay {file} --json", "score angel 2s 4s 6s qh --json"]
    english = [run(command).out for command in commands]
    assert re.search(r"(?m)^You +\d+", run(f"review {file}").out)

    monkeypatch.setenv("LANG", "ru_RU.UTF-8")
    assert [run(command).out for command in commands] == english
    review, hint = run(f"review {file}").out, run(*moves).out
    assert re.search(r"(?m)^Вы +\d+", review) and "Шанс на победу" in hint
    assert english_in(review + hint) == []
    assert oddhand.hint(oddhand.replay(read("game.json")).view(0), seed=3)[0].text == text

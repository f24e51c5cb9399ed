"""Files as people save them, and files that must be refused."""

import codecs
import json
import os
import zipfile

import pytest

import oddhand
from oddhand.core import files, house_rules
from oddhand.games import settle
from tests.support.games import finished

RECORD = finished(("mixture", 3, {"deals": 2}), 1).record()
TEXT = json.dumps({**RECORD, "names": ["Zoë"]}, indent=2, ensure_ascii=False)
HOUSE = 'game = "mixture"\nplayers = 3\n\n[rules]\nmax_bet = 5\nlone_pot = "taken"\n'

SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "lower case": lambda text: text.lower().encode(),
    "upper case": lambda text: text.upper().replace("NULL", "null").encode(),
    "suit symbols": lambda text: text.replace('H"', '♥"').replace('S"', '♠\ufe0f"').encode(),
    "quoted numbers": lambda text: text.replace(": 3,", ': "3",').replace("= 5", '= " 5"').encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_saved_forms_give_the_same_result(form, tmp_path):
    (tmp_path / "game.json").write_bytes(SAVED_AS[form](TEXT))
    assert oddhand.replay(files.read_json(tmp_path / "game.json")).record() == RECORD
    (tmp_path / "house.toml").write_bytes(SAVED_AS[form](HOUSE))
    expected = settle("mixture", 3, {"max_bet": 5, "lone_pot": "taken"})
    assert settle(None, saved=house_rules.read(tmp_path / "house.toml")) == expected


@pytest.mark.parametrize(
    ("parse", "data", "cause"),
    [
        (files.parse_json, b" \n", "empty"),
        (files.parse_toml, b"", "empty"),
        (files.parse_json, b'{"a": 1,\n}', "line "),
        (files.parse_json, "{“a”: 1}".encode(), "straight quotes"),
        (files.parse_json, b'{"a": 1, "a": 2}', "'a' is given twice"),
        (files.parse_json, b"[" * 33 + b"]" * 33, "nested more than 32"),
        (files.parse_json, b"[" * 45_000 + b"]" * 45_000, "nested more than 32"),
        (files.parse_json, b"[" + b"[]," * 100_000 + b"0]", "100,000 lists"),
        (files.parse_json, b"[" + b"0," * 2_000_001 + b"0]", "2,000,000 values"),
        (files.parse_json, b'{"game": "' + b"a " * 50_001 + b'"}', "longer than 100,000 characters"),
        (files.parse_json, b'[{"' + b"a " * 50_001 + b'": 1}]', "longer than 100,000 characters"),
        (files.parse_json, b"9" * 5000, "too many digits"),
        (files.parse_json, codecs.BOM_UTF16_LE + b"{", "damaged"),
        (files.parse_toml, b"a" + b".a" * 20_000 + b" = 1", "nested more than 32"),
        (files.parse_toml, b"a = " + b"[" * 20_000, "nested more than 32"),
        (files.parse_toml, b"#" * 70_000, "limit of 64 KiB"),
        (house_rules.parse, b"deals = 3", r"go under \[rules\]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(parse, data, cause):
    with pytest.raises(oddhand.OddhandError, match=cause):
        parse(data)


def test_unreadable_and_huge_files_are_named(tmp_path):
    with pytest.raises(oddhand.OddhandError, match=r"Cannot read .*absent\.json"):
        files.read_json(tmp_path / "absent.json")
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(files.MOST_JSON_BYTES + 1)
    with pytest.raises(oddhand.OddhandError, match=r"huge\.json.*limit of 64 MiB"):
        files.read_json(tmp_path / "huge.json")


def test_the_longest_game_is_within_the_limits():
    game = oddhand.new(
        "mixture", players=9, seed=1, rules={"deals": 4, "max_redeals": 10, "stack": 10_000, "circuits": 10}
    )
    while not game.is_over:
        view = game.view(game.to_move)
        wanted = {"first": "basta 1", "second": "pass", "exchange": "exchange", "betting": "bet 1"}[view.step]
        game.play(wanted if wanted in view.legal_moves() else view.legal_moves()[0])
    text, times = json.dumps(game.record(), indent=2), 1000 // 4
    assert text.count(",") * times < files.MOST_VALUES
    assert text.count("[") * times < files.MOST_CONTAINERS
    assert len(text.encode("utf-16")) * times < files.MOST_JSON_BYTES


def test_house_rules_round_trip_and_yield_to_what_is_given():
    saved = house_rules.parse(house_rules.write("mixture", 5, {"max_bet": None, "deals": 2}))
    assert settle(None, saved=saved) == settle("mixture", 5, {"deals": 2})
    assert settle("Mixture", 3, {"Deals": 4}, saved) == settle("mixture", 3, {"deals": 4})
    with pytest.raises(oddhand.OddhandError, match="are for mixture, not 'angel'"):
        settle("angel", saved=saved)


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    files.write_text(tmp_path / "game.json", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(oddhand.OddhandError, match="No space left"):
        files.write_text(tmp_path / "game.json", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_trained_file_with_an_array_header_cut_short_is_called_damaged(tmp_path):
    with zipfile.ZipFile(tmp_path / "bot.npz", "w") as archive:
        archive.writestr("about.npy", b"\x93NUMPY\1\0\x0b\0{'shape': (")
    with pytest.raises(ValueError, match="damaged"):
        oddhand.bot(str(tmp_path / "bot.npz"))

"""`rules`, `score` and `replay`."""

import json
import re
from importlib.metadata import version
from pathlib import Path

import pytest

import oddhand
from oddhand.core.scene import cards
from oddhand.games import GAMES
from oddhand.words import LANGUAGES, catalogue
from tests.support.games import SETTINGS, finished, setting_id
from tests.support.terminal import stacked, write

MANUAL = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", GAMES)
def test_rules_lists_every_key_with_a_default_that_can_be_typed_back(run, name):
    ran = run(f"rules {name}", encoding="cp1252")
    assert ran.out.isascii() and "?" not in ran.out and "House rules" not in ran.out
    for key in GAMES[name].options.model_fields:
        default = re.search(rf"(?m)^{key}  +(\S+)", ran.out)[1]
        assert run(f"rules {name} --rule {key}={default}", encoding="cp1252").out == ran.out
        assert f"`{key}`" in (MANUAL / "rules.md").read_text(encoding="utf-8")
    assert ran.out.count("Values:") == len(GAMES[name].options.model_fields)


def test_version(run):
    assert run("--version").said == f"oddhand {version('oddhand')}"


def test_rules_shows_changed_rules_and_lists_the_games(run):
    assert "Equal highest cards The later wins" in run("rules angel --rule trick_tie=last").said
    assert re.findall(r"(?m)^(\w+)  ", run("rules").out) == list(GAMES)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", GAMES)
def test_every_option_choice_and_preset_is_worded(name, language):
    keys = {"title", "blurb", "rules", *(f"preset.{preset}" for preset in GAMES[name].presets)}
    for key, schema in GAMES[name].options.model_json_schema()["properties"].items():
        keys |= {f"option.{key}", *(f"option.{key}.{end}" for end in ["help", *schema.get("enum", [])])}
    assert {f"{name}.{key}" for key in keys} - catalogue(language).keys() == set()


@pytest.mark.parametrize(
    ("arguments", "score", "reason"),
    [
        ("angel 3C 4H 4D JS", 31, "3 + 4 + 4 + 0 = 11. Pair: +20."),
        ("angel 2♠,4♠ s6 qh", 77, "Flush: +50."),
        ("angel 2S 4S 6S JS --rule devil_suited=false", 12, "no bonus"),
        ("angel TH QH", 25, "10 + 15 = 25"),
        ("mixture AC 2D 3H 10S", 16, "1 + 2 + 3 + 10"),
        ("basketball 9C 9D KS KH 3C 3D 5C 5D 5H AH", 136, "Three 5♣ 5♦ 5♥ 40"),
        ("basketball 9C 9D KS KH 3C 3D 5C 5D 5H AH --rule unpaired_ranks=A,K", 155, "Pair 3♣ 3♦ 25"),
    ],
)
def test_score_gives_the_score_and_its_reasons(run, arguments, score, reason):
    assert json.loads(run(f"score {arguments} --json").out)["score"] == score
    said = run(f"score {arguments}").said
    assert reason in said and said.endswith(f"Score: {score}")


@pytest.mark.parametrize("setting", SETTINGS, ids=setting_id)
def test_replay_tells_every_deal_in_ascii_within_the_width(run, setting):
    game = finished(setting, 1)
    file = write(game.record())
    summary = json.loads(run(f"replay {file} --json").out)
    assert [summary[key] for key in ("scores", "winners", "is_over", "to_move")] == [
        game.scores,
        game.winners,
        True,
        None,
    ]
    out = run(f"replay {file}", encoding="cp437").out
    assert out.count(": the score") == sum(event["type"] == "result" for event in game.view(None).history)
    assert out.isascii() and "?" not in out and max(map(len, out.splitlines())) <= 80
    assert all(f"Seat {seat}" in out.splitlines()[-1] for seat in game.winners)


def test_replay_shows_side_pots(run):
    game = next(
        game
        for game in (finished(("mixture", 4, {"stack": 9}), seed) for seed in range(50))
        if any(len(event.get("layers", ())) > 1 for event in game.view(None).history)
    )
    side = next(event for event in game.view(None).history if len(event.get("layers", ())) > 1)["layers"][1]
    said = run(f"replay {write(game.record())}").said
    assert f"Side pot 1 {side['amount']} Seat {side['winners'][0]} +{side['shares'][0]}" in said


def test_an_unfinished_game_ends_with_its_table_and_a_seat_sees_its_own_cards(run):
    file = write(stacked("mixture", ["2C 9H", "3D 8S"], moves=["basta 2"]))
    said = run(f"replay {file}").said
    assert "Pot 4" in said and said.endswith("Unfinished after 1 move. To move: Seat 1.")
    assert "♣" not in said
    assert f"You get {cards(['2C', '9H'])}." in run(f"replay {file} --seat 0").said


def test_replay_reads_standard_input_as_windows_saves_it(run):
    record = finished(SETTINGS[-1], 1).record()
    saved = json.dumps(record, indent=1).lower().replace("\n", "\r\n").encode("utf-16")
    assert run("replay - --json", data=saved) == run(f"replay {write(record)} --json")


def test_replay_scores_a_game_by_other_rules(run):
    game = finished(("basketball", 2, {}), 1)
    other = oddhand.replay({**game.record(), "rules": {"unpaired_ranks": []}})
    ran = run(f"replay {write(game.record())} --json --rule unpaired_ranks=none")
    assert json.loads(ran.out)["scores"] == other.scores != game.scores


@pytest.mark.parametrize("command", ["replay", "play --resume"])
def test_names_in_a_record_stay_text(run, command):
    names = ["[red]A[/red] :smile:", "\x1b]0;x\x07\x9b2J\nB\u202e\ud800", {"not": "a name"}, "{name}" * 99]
    out = run(f"{command} {write({**oddhand.new('angel', seed=1).record(), 'names': names})}").out
    assert "]0;x 2J B" in out and "{name}" * 4 in out and "{name}" * 5 not in out
    assert out.replace("\n", "").isprintable()
    assert command != "replay" or "[red]A[/red] :smile:" in out


@pytest.mark.parametrize(
    ("command", "change", "cause"),
    [
        (
            "replay game.json",
            {"moves": ["basta 1", "bet 5"]},
            "'game.json'. Move 2 of 2: Cannot play 'bet 5'",
        ),
        ("replay game.json --json", {"decks": [["AS"]]}, "Deck 1"),
        ("replay game.json --rule deal=2", {}, "Did you mean 'deals'"),
        ("replay game.json --rule deals=2", {"rules": 3}, "Rules are keys with values"),
        ("replay game.json --seat 2", {}, "from 0 to 1"),
        ("replay -", {}, "standard input. It is empty"),
        ("score angel 2S XX", {}, "'XX' is not a card"),
        ("score angel 2S KS", {}, "KS is not in this game"),
        ("score mixture 2S", {}, "four cards"),
        ("rules angle", {}, "Did you mean 'angel'"),
        ("rules --rule deals=2", {}, "which game"),
    ],
)
def test_bad_input_is_named_on_standard_error(run, command, change, cause):
    write({**stacked("mixture", ["2C 9H", "3D 8S"]), **change})
    ran = run(command)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err

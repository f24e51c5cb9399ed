"""Seeded damage to cards, moves, records and rule files: a result or a clear error, and nothing else."""

import copy
import json
import random
from contextlib import contextmanager

import pytest

import oddhand
from oddhand.core import files, house_rules
from oddhand.core.cards import parse_cards
from oddhand.games import GAMES, settle
from oddhand.jit import pack
from tests.support.games import finished, positions

PIECES = [
    *"AHST019 -+.,=\"'[]{}\n\0\x1b♥²٣ß",
    "\ufe0f",
    "\ud800",
    "10",
    "1e999",
    "9" * 30,
    "nan",
    "null",
    "pass",
    "bet",
]
VALUES = [
    None,
    True,
    -1,
    0,
    2.5,
    10**30,
    10**5000,
    float("inf"),
    float("nan"),
    "",
    "x",
    "\ud800",
    [],
    [[]],
    {},
    {"a": 1},
    {1: 2},
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        text = text[:start] + rng.choice(["", *PIECES]) + text[start + rng.choice([0, 1, 1, 5]) :]
    return text


def with_odd_value(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(VALUES)
    changed = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed[key] = with_odd_value(value[key], rng)
    return changed


@contextmanager
def refusals_into(messages):
    try:
        yield
    except oddhand.OddhandError as error:
        assert str(error).isprintable()
        assert len(str(error)) < 600
        messages.append(str(error))


def test_cards():
    rng, refused = random.Random(1), []
    for _ in range(5000):
        with refusals_into(refused):
            assert all(0 <= card < 52 for card in parse_cards(damaged("10H ♠a", rng)))
    assert 0 < len(refused) < 5000


@pytest.mark.parametrize("name", GAMES)
def test_moves(name):
    rng, refused = random.Random(2), []
    for game in positions((name, None, GAMES[name].one_deal), 2):
        legal, before = game.legal_moves(), pack(game.state).tobytes()
        for move in [*VALUES, *(damaged(rng.choice(legal or ["x"]), rng) for _ in range(60))]:
            twin, count = copy.copy(game), len(refused)
            with refusals_into(refused):
                assert twin.play(move) in legal
            after = pack(twin.state).tobytes(), twin.move_count
            assert len(refused) == count or after == (before, game.move_count)
    assert refused


@pytest.mark.parametrize("name", GAMES)
def test_records(name):
    rng, refused = random.Random(3), []
    record = finished((name, None, GAMES[name].one_deal), 3).record()
    for _ in range(400):
        with refusals_into(refused):
            oddhand.replay(with_odd_value(record, rng))
        with refusals_into(refused):
            oddhand.replay(files.parse_json(damaged(json.dumps(record), rng)))
        with refusals_into(refused):
            data = json.dumps(record).encode(rng.choice(["utf-8", "utf-16"]))
            oddhand.replay(files.parse_json(data[: rng.randrange(9)] + rng.randbytes(2) + data[9:]))
    assert len(refused) > 600


@pytest.mark.parametrize("name", GAMES)
def test_rules_and_rule_files(name):
    rng, refused = random.Random(4), []
    rules = oddhand.new(name).rules
    text = house_rules.write(name, 4, rules)
    for _ in range(1500):
        with refusals_into(refused):
            settle(None, saved=house_rules.parse(damaged(text, rng)))
        with refusals_into(refused):
            oddhand.new(name, rules=with_odd_value(rules, rng))
    assert len(refused) > 1500

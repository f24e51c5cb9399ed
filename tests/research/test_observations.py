"""Each named feature says what the seat's view says."""

import re
from pathlib import Path

import numpy as np
import pytest

from oddhand.core.cards import NAMES, RANKS
from oddhand.games import GAMES
from oddhand.research import Task
from tests.support.research import features_of, positions


def cards_in(feature):
    return {NAMES[card] for card in np.flatnonzero(feature)}


def choice(feature):
    return int(feature.argmax()) if feature.any() else None


def rank(card):
    return None if card is None else RANKS.index(card[:-1])


def rank_counts(cards):
    return [sum(rank(card) == number for card in cards) for number in range(len(RANKS))]


def seen_from_seat_one(name, players, rules):
    """The view, the features, and the seats in the order that features list them."""
    seats = [*range(1, players), 0]
    for game in positions(name, players, rules, seed=1):
        view, features = game.view(1), features_of(game, 1)
        assert choice(features["to_move"]) == (None if game.is_over else seats.index(view.to_move))
        assert choice(features["dealer"]) == seats.index(view.dealer)
        yield view, features, seats


def test_angel():
    for view, features, seats in seen_from_seat_one("angel", 4, {"max_rounds": 2}):
        played = {play["seat"]: play["card"] for play in view.trick}
        table = [view.discards[seat] if view.step == "discard" else played.get(seat) for seat in seats]
        assert cards_in(features["hand"]) == set(view.hand)
        assert [cards_in(row) for row in features["table"]] == [{card} - {None} for card in table]
        assert cards_in(features["shown"]) >= {*view.discards, *played.values()} - {None}
        assert choice(features["taking"]) == (seats.index(view.taking) if played else None)
        assert features["stock"] * 22 == pytest.approx(view.stock)
        assert features["points"] * 100 == pytest.approx([view.points[seat] for seat in seats])
        assert features["credits"] * 10 == pytest.approx([view.scores[seat] for seat in seats])


def test_basketball():
    foreseen, draws_checked = None, 0
    for view, features, seats in seen_from_seat_one("basketball", 4, {}):
        assert [choice(row) for row in features["slots"]] == [rank(card) for card in view.slots[1]]
        assert (features["face_down"] == 0).tolist() == [view.face_up[seat] for seat in seats]
        assert (features["face_up_ranks"] * 4).tolist() == [
            rank_counts(np.array(view.slots[seat])[view.face_up[seat]]) for seat in seats
        ]
        assert choice(features["drawn"]) == rank(view.drawn)
        assert choice(features["discard"]) == rank(view.pile[-1])
        assert (features["pile_ranks"] * 4).tolist() == rank_counts(view.pile)
        if view.drawn and foreseen is not None:
            assert foreseen == rank(view.drawn)
            draws_checked += 1
        foreseen = choice(features["stock_order"][0])
    assert draws_checked


def test_mixture():
    for view, features, seats in seen_from_seat_one("mixture", 5, {"deals": 4, "stack": 20}):
        assert [choice(row) for row in features["hand"] if row.any()] == [rank(card) for card in view.hand]
        assert cards_in(features["discarded"]) == set(view.discarded)
        assert ["first", "second", "exchange", "betting"][choice(features["step"])] == view.step
        assert [*features["pot"], *features["stake"]] == pytest.approx([view.pot / 20, view.stake / 20])
        for name, chips in {"chips": view.scores, "paid": view.paid, "wagers": view.wagers}.items():
            assert features[name] * 20 == pytest.approx([chips[seat] for seat in seats])
        assert features["unfolded"].tolist() == [view.status[seat] in ("in", "allin") for seat in seats]
        for name in ("pass_counts", "exchange_counts"):
            assert [choice(row) for row in features[name]] == [getattr(view, name)[seat] for seat in seats]
        assert features["deals_done"] * 4 == pytest.approx(view.deal - (not view.is_over))


@pytest.mark.parametrize("name", GAMES)
def test_the_manual_gives_the_size_and_the_features_in_order(name):
    manual = (Path(__file__).parents[2] / "docs" / "research.md").read_text(encoding="utf-8")
    pattern = rf"### {name.title()}: (\d+)(?: \+ (\d+)n)? numbers(.*?)\n#"
    fixed, per_seat, section = re.search(pattern, manual, re.DOTALL).groups(default="0")
    listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\|", section, re.MULTILINE)))
    for players in (GAMES[name].min_players, GAMES[name].max_players):
        task = Task(name, players, None, "win")
        assert task.observation_size == int(fixed) + int(per_seat) * players
        assert [feature.name for feature in task.features] == ["to_move", "dealer", *listed]

"""What the network is told about who would lead."""

import math

import pytest

import oddhand
from oddhand.bots.standings import has_pot, put_standings, standing_features


def standings(deals, seat):
    """With scores of 47, 48 and 49, and a pot of 6."""
    game = oddhand.new("mixture", 3, seed=1, rules={"deals": deals}, dealer=2)
    game.play("basta 2")
    game.play("basta 1")
    row = [0] * sum(math.prod(feature.shape) for feature in standing_features(3))
    assert put_standings(game.view(seat).known, seat, row, 0) == len(row)
    leads = [round(math.copysign(math.expm1(4 * abs(cell)), cell) * deals) for cell in row[3::2]]
    return row[:3], leads, row[4::2]


def test_each_seat_has_its_lead_with_the_pot_and_the_leads_that_either_side_is_left_with():
    assert standings(1, 0)[1] == [4, 4, 4, 5, -7, -5, 7, -8, -4]
    assert standings(4, 2)[1] == [7, 7, 7, 4, -4, -8, 5, -5, -7]


@pytest.mark.parametrize(
    ("deals", "end", "signs"), [(1, [1, 0, 1], [1, 1, 1, 1, -1, -1, 1, -1, -1]), (2, [0, 1, 0.5], [0] * 9)]
)
def test_only_the_last_deal_says_who_would_win(deals, end, signs):
    assert standings(deals, 0)[::2] == (end, signs)


def test_only_a_game_with_a_pot_has_them():
    assert [name for name in oddhand.games.BUILT_IN if has_pot(oddhand.games.find(name))] == ["mixture"]

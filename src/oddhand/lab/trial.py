"""The table's "try it" button: a comparison of two sets of rules that takes a few seconds."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from oddhand.lab.comparison import compare
from oddhand.lab.experiment import Progress

# The bound is in moves rather than seconds, so that every machine gives the same answer.
MOST_MOVES = 50_000_000
_PILOT_GAMES = 30
_FEWEST_GAMES, _MOST_GAMES = 100, 100_000


def try_rules(
    game: str,
    players: int | None,
    rules: Mapping[str, Any],
    progress: Progress | None = None,
    *,
    baseline: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    play = partial(compare, game, players=players, rules=rules, baseline=baseline, seed=0, workers=1)
    affordable = MOST_MOVES * _PILOT_GAMES // play(games=_PILOT_GAMES)["moves"]
    games = min(max(affordable // _FEWEST_GAMES, 1) * _FEWEST_GAMES, _MOST_GAMES)
    return play(games=games, progress=progress).to_dict()

"""`tournament`: every pair of bots shares a table in alternate seats, and plays each deal from both sides."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from oddhand.games import Setting, choose
from oddhand.lab import kernel
from oddhand.lab.entrants import Entrant, ExperimentError, Fault, read_entrants
from oddhand.lab.estimates import Measure
from oddhand.lab.experiment import Progress, read_experiment, save_experiment
from oddhand.lab.measures import Totals
from oddhand.lab.playing import Run
from oddhand.lab.report import (
    Cell,
    Chart,
    Figure,
    Report,
    Table,
    bot_names,
    changed_rules,
    setting_fields,
    title,
    worded_table,
)
from oddhand.lab.runner import Played, conduct
from oddhand.words import say

MOST_BOTS = 12
_USUAL_DEALS = 500


def tournament(
    game: str | None = None,
    bots: object = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    file: Path | str | None = None,
    save_as: Path | str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Rate the bots. One that raises an error or plays illegally is left out, and listed under "faults"."""
    saved = read_experiment(file)
    setting = choose(game, players, rules, saved.house)
    entrants = read_entrants(saved.choose("bots", bots, ()))
    if not 2 <= len(entrants) <= MOST_BOTS:
        raise ExperimentError(
            f"A tournament takes 2 to {MOST_BOTS} bots, as in --bots random,casual; that is {len(entrants)}."
        )
    names = bot_names(entrants)
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ExperimentError(
            f"Two bots are called {twice}. Enter each once; a bot object may have a `name`."
        )
    effort = saved.effort(games, precision, seed, workers, ray, progress, _USUAL_DEALS)
    if save_as is not None:
        save_experiment(save_as, setting, effort, {"bots": entrants})
    runs = [
        Run(setting, tuple(pair[(seat + turn) % 2] for seat in range(setting.players)))
        for pair in combinations(entrants, 2)
        for turn in range(2)
    ]
    return conduct(runs, effort, lambda played: Tournament(setting, entrants, played))


class Tournament(Report):
    def __init__(self, setting: Setting, entrants: tuple[Entrant, ...], played: Played) -> None:
        self._setting, self._played = setting, played
        faults = sorted((t.fault for t in played.totals if t.fault), key=lambda fault: fault.game_number)
        self.faults: dict[str, Fault] = {}
        for fault in faults:
            self.faults.setdefault(fault.bot, fault)
        names = bot_names(entrants)
        rated = [name for name in names if name not in self.faults]
        self._shares = {
            (first, second): _first_share(*played.totals[2 * n : 2 * n + 2])
            for n, (first, second) in enumerate(combinations(names, 2))
            if first in rated and second in rated
        }
        self._games = min((int(share.trials) // 2 for share in self._shares.values()), default=0)
        by_number = {(rated.index(a), rated.index(b)): share for (a, b), share in self._shares.items()}
        ratings = zip(rated, ratings_from(by_number, len(rated)), strict=True) if by_number else []
        self._ratings = dict(sorted(ratings, key=lambda rating: -rating[1].value))

    def to_dict(self) -> dict[str, Any]:
        return {
            **setting_fields(self._setting),
            **self._played.fields(),
            "games": self._games,
            "ratings": [{"bot": name, **asdict(rating.as_mean())} for name, rating in self._ratings.items()],
            "pairs": [
                {"bots": list(pair), "share": asdict(share.as_share()), "better": self._better(pair)}
                for pair, share in self._shares.items()
            ],
            "faults": [asdict(fault) for fault in self.faults.values()],
        }

    def _better(self, pair: tuple[str, str]) -> str | None:
        share = self._shares[pair].as_share(among=len(self._shares))
        if share.low is None or share.high is None or share.low <= 0.5 <= share.high:
            return None
        return pair[share.high < 0.5]

    def _widest_margin(self) -> float:
        return max((share.as_share().margin for share in self._shares.values()), default=0)

    def _title(self) -> str:
        return title("tournament", self._setting, changed_rules(self._setting))

    def _answer(self) -> list[str]:
        lines = [say("lab.fault.disqualified", fault=fault) for fault in self.faults.values()]
        if self._ratings:
            first, second = list(self._ratings)[:2]
            pair = (first, second) if (first, second) in self._shares else (second, first)
            verdict = "clear" if self._better(pair) == first else "close"
            lines.insert(0, say(f"lab.answer.tournament.{verdict}", first=first, second=second))
        return lines

    def _notes(self) -> list[str]:
        summary = say("lab.summary.tournament", games=f"{self._games:,}", seed=self._played.seed)
        return [summary, *self._played.caveats, say("lab.summary.rating")] if self._shares else []

    def _tables(self) -> list[Table]:
        if not self._shares:
            return []
        ratings: list[list[Cell]] = [[name, Figure(r.as_mean())] for name, r in self._ratings.items()]
        pairs: list[list[Cell]] = [
            [
                say("lab.pair", first=pair[0], second=pair[1]),
                Figure(share.as_share(), is_share=True),
                say("lab.pair.better", bot=better)
                if (better := self._better(pair))
                else say("lab.pair.noise"),
            ]
            for pair, share in self._shares.items()
        ]
        return [
            worded_table("ratings", ("bot", "rating"), ratings, (Chart(1, 0),)),
            worded_table("pairs", ("pair", "first_share", "verdict"), pairs, (Chart(1, 0.5),)),
        ]


def _first_share(in_even_seats: Totals, in_odd_seats: Totals) -> Measure:
    even, odd = in_even_seats.sums, in_odd_seats.sums
    wins = even[:, kernel.WINS : kernel.POSITION_WINS : 2].sum(axis=1)
    wins += odd[:, kernel.WINS + 1 : kernel.POSITION_WINS : 2].sum(axis=1)
    return Measure.ratio(wins / kernel.WHOLE_WIN, even[:, kernel.GAMES] + odd[:, kernel.GAMES])


_ELO_PER_LOGIT = 400 / math.log(10)
_MOST_STEPS = 200
_SETTLED = 1e-12


def ratings_from(shares: dict[tuple[int, int], Measure], bots: int) -> list[Measure]:
    """`shares[a, b]` is a's share against b, for every pair. The ratings average 0."""
    sides = np.zeros((len(shares), bots))
    for row, (first, second) in enumerate(shares):
        sides[row, first], sides[row, second] = 1, -1
    # One drawn game is added to each pair, so that a clean sweep has a finite rating and some doubt.
    games = np.array([share.trials for share in shares.values()])
    observed = (np.array([share.value for share in shares.values()]) * games + 0.5) / (games + 1)
    influence = np.hstack(
        [[share.influence for share in shares.values()], np.diag(math.sqrt(0.5) / (games + 1))]
    )

    strengths = np.zeros(bots)
    for _ in range(_MOST_STEPS):
        expected = expit(sides @ strengths)
        # How the strengths move with the shares: Newton's step here, and the intervals at the end.
        response = np.linalg.pinv(sides.T * (expected * (1 - expected)) @ sides) @ sides.T
        step = response @ (observed - expected)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < _SETTLED:
            break
    groups = min(share.groups for share in shares.values())
    return [
        Measure(_ELO_PER_LOGIT * float(strength), _ELO_PER_LOGIT * row, groups, float(games.min()))
        for strength, row in zip(strengths - strengths.mean(), response @ influence, strict=True)
    ]

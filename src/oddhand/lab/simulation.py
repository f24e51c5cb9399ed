"""`simulate`: what happens when these bots play these rules."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import accumulate
from math import gcd
from pathlib import Path
from typing import Any

from oddhand.games import settle
from oddhand.kernels import simulate as kernel
from oddhand.lab.entrants import BotError, read_lineup
from oddhand.lab.estimates import Estimate
from oddhand.lab.experiment import Progress, read_experiment, save_experiment
from oddhand.lab.findings import seat_edge
from oddhand.lab.measures import Measures
from oddhand.lab.playing import Run
from oddhand.lab.report import (
    Cell,
    Chart,
    Figure,
    Report,
    Table,
    bot_names,
    changed_rules,
    game_wording,
    position_key,
    setting_fields,
    title,
    worded_table,
)
from oddhand.lab.runner import Played, conduct
from oddhand.words import say

_USUAL_GAMES = 10_000
_PERCENTILES = (0, 5, 25, 50, 75, 95, 100)
_MOST_BARS = 40


def simulate(
    game: str | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    bots: object = None,
    games: int | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    file: Path | str | None = None,
    save_as: Path | str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Play many games with one bot in every seat, or one for each. See docs/lab.md for the arguments."""
    saved = read_experiment(file)
    setting = settle(game, players, rules, saved.house)
    lineup = read_lineup(saved.choose("bots", bots, "casual"), setting.players)
    effort = saved.effort(games, precision, seed, workers, ray, progress, _USUAL_GAMES)
    if save_as is not None:
        save_experiment(save_as, setting, effort, {"bots": lineup})
    run = Run(setting, lineup, keeps_histograms=True)
    return conduct([run], effort, lambda played: Simulation(run, played))


class Simulation(Report):
    def __init__(self, run: Run, played: Played) -> None:
        self._run, self._played, self._totals = run, played, played.totals[0]
        if self._totals.fault:
            raise BotError(self._totals.fault)
        self._measures = Measures(run.setting, self._totals)

    def to_dict(self) -> dict[str, Any]:
        measures, histograms = self._measures, self._totals.histograms
        estimates = self._estimates()
        return {
            **setting_fields(self._run.setting),
            "bots": bot_names(self._run.lineup),
            **self._played.fields(),
            "games": self._totals.games,
            "moves": self._totals.total(kernel.MOVES),
            **_each(estimates, lambda estimate: estimate.value),
            "intervals": _each(estimates, lambda estimate: [estimate.low, estimate.high]),
            "seat_edge": seat_edge(measures).to_dict(),
            "distributions": {name: sorted(map(list, counts.items())) for name, counts in histograms.items()},
        }

    def _widest_margin(self) -> float:
        return max(rate.as_share().margin for rate in (*self._measures.wins, *self._measures.position_wins))

    def _estimates(self) -> dict[str, Any]:
        measures = self._measures
        return {
            "mean_scores": [score.as_mean() for score in measures.scores],
            "win_rates": [rate.as_share() for rate in measures.wins],
            "win_rates_by_position": [rate.as_share() for rate in measures.position_wins],
            "mean_moves": measures.moves.as_mean(),
            "mean_deals": measures.deals.as_mean(),
            "tie_rate": measures.ties.as_share(),
            "early_leader_win_rate": measures.early_leader_wins.as_share(),
            "events_per_game": {name: m.as_count() for name, m in measures.events(kernel.GAMES).items()},
            "events_per_deal": {name: m.as_count() for name, m in measures.events(kernel.DEALS).items()},
        }

    def _title(self) -> str:
        return title("simulate", self._run.setting, changed_rules(self._run.setting))

    def _paragraphs(self) -> list[list[str]]:
        totals, played = self._totals, self._played
        moves, seconds = f"{totals.total(kernel.MOVES):,}", f"{played.seconds:.2f}"
        summary = say(
            "lab.summary.simulate", games=f"{totals.games:,}", moves=moves, seconds=seconds, seed=played.seed
        )
        return [[summary], [str(seat_edge(self._measures))]]

    def _tables(self) -> list[Table]:
        setting, found = self._run.setting, self._estimates()
        fair = (Chart(1, self._measures.par),)
        seats: list[list[Cell]] = [
            [f"{seat}: {entrant.name}", Figure(wins, is_share=True), Figure(score)]
            for seat, (entrant, wins, score) in enumerate(
                zip(self._run.lineup, found["win_rates"], found["mean_scores"], strict=True)
            )
        ]
        positions: list[list[Cell]] = [
            [say(position_key(position)), Figure(wins, is_share=True)]
            for position, wins in enumerate(found["win_rates_by_position"])
        ]
        course: list[list[Cell]] = [
            [say(f"lab.measure.{name}"), Figure(found[name], is_share=name.endswith("rate"))]
            for name in ("mean_moves", "mean_deals", "tie_rate", "early_leader_win_rate")
        ]
        events: list[list[Cell]] = [
            [
                game_wording(setting, f"tally.{name}", name),
                Figure(found["events_per_game"][name]),
                Figure(found["events_per_deal"][name]),
            ]
            for name in setting.spec.tallies
        ]
        histograms = self._totals.histograms
        spreads: list[list[Cell]] = [
            [say(f"lab.spread.{name}"), *_percentiles(counts)] for name, counts in histograms.items()
        ]
        marks = [say(f"lab.column.percentile.{mark}") for mark in _PERCENTILES]
        return [
            worded_table("seats", ("seat", "wins", "mean_score"), seats, fair),
            worded_table("positions", ("position", "wins"), positions, fair),
            worded_table("course", ("measure", "value"), course),
            Table(say("lab.table.spread"), [say("lab.column.measure"), *marks], spreads),
            *(_histogram(name, counts) for name, counts in histograms.items() if len(counts) > 1),
            *([worded_table("events", ("event", "per_game", "per_deal"), events)] if events else []),
        ]


def _each(estimates: Any, pick: Callable[[Estimate], object]) -> Any:
    if isinstance(estimates, dict):
        return {name: _each(inner, pick) for name, inner in estimates.items()}
    return list(map(pick, estimates)) if isinstance(estimates, list) else pick(estimates)


def _percentiles(counts: Counter[int]) -> list[int]:
    values = sorted(counts)
    so_far = list(accumulate(counts[value] for value in values))
    return [values[bisect_left(so_far, so_far[-1] * mark / 100)] for mark in _PERCENTILES]


def _histogram(name: str, counts: Counter[int]) -> Table:
    least, most = min(counts), max(counts)
    # Bars are a whole number of the values' own steps wide, or some would hold more values than others.
    step = gcd(*(value - least for value in counts))
    width = step * ((most - least) // step // _MOST_BARS + 1)
    bars = dict.fromkeys(range(least, most + 1, width), 0)
    for value, count in counts.items():
        bars[value - (value - least) % width] += count
    columns = [say("lab.column.from" if width > step else "lab.column.value"), say("lab.column.times")]
    rows: list[list[Cell]] = [[start, count] for start, count in bars.items()]
    return Table(say(f"lab.spread.{name}"), columns, rows, (Chart(1),), is_long=True)

"""`simulate`: what happens when these bots play these rules."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import accumulate
from math import gcd
from pathlib import Path
from typing import Any

from oddhand.games import choose
from oddhand.lab import kernel
from oddhand.lab.entrants import BotError, read_lineup
from oddhand.lab.estimates import Estimate
from oddhand.lab.experiment import Progress, metrics_for, read_experiment, save_experiment
from oddhand.lab.findings import seat_edge, top_card
from oddhand.lab.measures import MOST_HELD, SECONDS_A_MOVE, Measures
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
from oddhand.lab.single_games import GameFiles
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
    metrics: object = None,
    retrain: bool | int | None = None,
    per_game: Path | str | bool | None = None,
    records: Path | str | None = None,
    games: int | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    file: Path | str | None = None,
    save_as: Path | str | None = None,
    progress: Progress | None = None,
) -> "Simulation":
    """Play many games with one bot in every seat, or one for each. See docs/lab.md for the arguments."""
    saved = read_experiment(file)
    setting = choose(game, players, rules, saved.house)
    lineup = read_lineup(saved.choose("bots", bots, "casual"), setting.players)
    added = metrics_for(saved.choose("metrics", metrics), [setting])
    effort = saved.effort(games, precision, seed, workers, ray, progress, _USUAL_GAMES, retrain)
    files = GameFiles(per_game, records, setting.spec.tallies, [m.name for m in added if m.has_values])
    if save_as is not None:
        save_experiment(save_as, setting, effort, {"bots": lineup, "metrics": added})
    keeps = ("histograms", *["rows"] * files.has_rows, *["records"] * bool(files.records))
    run = Run(setting, lineup, added, keeps)
    return conduct([run], effort, lambda played: Simulation(run, played, files), files)


class Simulation(Report):
    def __init__(self, run: Run, played: Played, files: GameFiles) -> None:
        self._run, self._played, self._totals, self._files = run, played, played.totals[0], files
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
            "moves": self._totals.moves,
            **_each(estimates, lambda estimate: estimate.value),
            "intervals": _each(estimates, lambda estimate: [estimate.low, estimate.high]),
            "seat_edge": seat_edge(measures).to_dict(),
            "cards": [card.to_dict() for card in measures.cards()],
            "distributions": {name: sorted(map(list, counts.items())) for name, counts in histograms.items()},
        }

    def per_game(self) -> Any:
        """A pandas DataFrame with a row for each game and seat, if `simulate` was given `per_game`."""
        return self._files.data_frame()

    def _widest_margin(self) -> float:
        return max(rate.as_share().margin for rate in (*self._measures.wins, *self._measures.position_wins))

    def _estimates(self) -> dict[str, Any]:
        measures = self._measures
        return {
            "mean_scores": [score.as_mean() for score in measures.scores],
            "win_rates": [rate.as_share() for rate in measures.wins],
            "win_rates_by_position": [rate.as_share() for rate in measures.position_wins],
            "mean_moves": measures.moves.as_mean(),
            "mean_minutes": measures.minutes.as_mean(),
            "mean_deals": measures.deals.as_mean(),
            "tie_rate": measures.ties.as_share(),
            "early_leader_win_rate": measures.early_leader_wins.as_share(),
            "events_per_game": {name: t.estimate() for name, t in measures.events(kernel.GAMES).items()},
            "events_per_deal": {name: t.estimate() for name, t in measures.events().items()},
            "metrics": {name: topic.estimate() for name, topic in measures.metrics().items()},
        }

    def _title(self) -> str:
        return title("simulate", self._run.setting, changed_rules(self._run.setting))

    def _has_mixed_bots(self) -> bool:
        return len(set(bot_names(self._run.lineup))) > 1

    def _answer(self) -> list[str]:
        measures, lines = self._measures, []
        if self._has_mixed_bots():
            seat = max(range(len(measures.wins)), key=lambda seat: measures.wins[seat].value)
            wins = Figure(measures.wins[seat].as_share(), is_share=True)
            lines.append(say("lab.answer.most_wins", bot=self._run.lineup[seat].name, seat=seat, wins=wins))
        lines += [top_card(cards[0])] if (cards := measures.cards()) else []
        lines += [
            f"{t.label}: {t.figure()}." for name, t in measures.metrics().items() if name != "card_sway"
        ]
        moves, minutes = f"{measures.moves.value:,.0f}", f"{max(1, measures.minutes.value):,.0f}"
        return [*lines, str(seat_edge(measures)), say("lab.answer.length", moves=moves, minutes=minutes)]

    def _notes(self) -> list[str]:
        totals, played = self._totals, self._played
        counts = {
            "games": f"{totals.games:,}",
            "moves": f"{totals.moves:,}",
            "seconds": f"{played.seconds:.2f}",
        }
        bots = ", ".join(dict.fromkeys(bot_names(self._run.lineup)))
        return [
            say("lab.summary.simulate", **counts, bots=bots, seed=played.seed),
            *played.caveats,
            say("lab.summary.minutes", seconds=SECONDS_A_MOVE),
        ]

    def _card_tables(self) -> list[Table]:
        rows: list[list[Cell]] = [
            [
                card.name,
                card.sway.figure(),
                card.sway_as_dealt.figure(),
                *(rate.figure() for rate in card.wins),
            ]
            for card in self._measures.cards()
        ]
        columns = ("card", "sway", "sway_as_dealt", *(f"held.{count}" for count in range(MOST_HELD + 1)))
        return [worded_table("cards", columns, rows, (Chart(1, 0),))] if rows else []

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
            [
                say(f"lab.measure.{name}"),
                Figure(found[name], name.endswith("rate"), 1 if "minutes" in name else 3),
            ]
            for name in ("mean_moves", "mean_minutes", "mean_deals", "tie_rate", "early_leader_win_rate")
        ]
        events: list[list[Cell]] = [
            [
                game_wording(setting, f"tally.{name}", name),
                Figure(found["events_per_game"][name]),
                Figure(found["events_per_deal"][name]),
            ]
            for name in setting.spec.tallies
        ]
        course += [[topic.label, topic.figure()] for topic in self._measures.metrics().values()]
        histograms = self._totals.histograms
        spreads: list[list[Cell]] = [
            [say(f"lab.spread.{name}"), *_percentiles(counts)] for name, counts in histograms.items()
        ]
        marks = [say(f"lab.column.percentile.{mark}") for mark in _PERCENTILES]
        by_seat_and_position = [
            worded_table("seats", ("seat", "wins", "mean_score"), seats, fair * self._has_mixed_bots()),
            worded_table("positions", ("position", "wins"), positions, fair),
        ]
        return [
            *self._card_tables(),
            *(by_seat_and_position if self._has_mixed_bots() else by_seat_and_position[::-1]),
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

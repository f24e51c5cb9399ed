"""`compare`: what a change of rules, table size or game does, measured on the same deals."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from oddhand.bots.weights import network_of
from oddhand.core import house_rules
from oddhand.core.errors import quote
from oddhand.core.options import with_plain_keys
from oddhand.games import Setting, choose
from oddhand.lab import findings
from oddhand.lab.entrants import (
    TRAINED,
    BotError,
    Entrant,
    ExperimentError,
    Metric,
    read_entrants,
    read_lineup,
)
from oddhand.lab.estimates import Estimate
from oddhand.lab.experiment import Progress, metrics_for, read_experiment, read_values, save_experiment
from oddhand.lab.findings import Finding
from oddhand.lab.measures import SECONDS_A_MOVE, Measures, Totals
from oddhand.lab.playing import Run
from oddhand.lab.report import (
    Cell,
    Chart,
    Figure,
    Report,
    Table,
    bot_names,
    changed_rules,
    position_key,
    rules_text,
    title,
)
from oddhand.lab.runner import Played, conduct
from oddhand.words import say

MOST_VARIANTS = 64
_USUAL_GAMES = 20_000
# A trial is bounded in moves rather than seconds, so that every machine gives the same answer.
TRIAL_MOVES, TRAINED_TRIAL_MOVES = 50_000_000, 1_000_000
_PILOT_GAMES, _FEWEST_TRAINED_GAMES, _MOST_TRIAL_GAMES = 30, 1000, 100_000
_MOST_ANSWER_LINES = 5
# More variants than this do not fit side by side in a terminal.
_MOST_SIDE_BY_SIDE = 3


def compare(
    game: str | None = None,
    vary: Mapping[str, Any] | None = None,
    *,
    players: int | Sequence[int] | str | None = None,
    rules: Mapping[str, Any] | None = None,
    baseline: Mapping[str, Any] | None = None,
    variants: Sequence[Path | str] | Path | str | None = None,
    bots: object = None,
    skill: object = None,
    metrics: object = None,
    retrain: bool | int | None = None,
    games: int | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    file: Path | str | None = None,
    save_as: Path | str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Compare each combination of `variants`, `players` and the values in `vary` with the first.

    With nothing to combine, compare `rules` with `baseline`, or else with the default rules.
    """
    saved = read_experiment(file)
    fixed, grid = with_plain_keys(rules or {}), dict(saved.vary)
    files = grid.pop("variants", ()) if variants is None else variants
    files = [str(each) for each in (files if isinstance(files, list | tuple) else [files])]
    grid = {key: values for key, values in grid.items() if key not in (*fixed, "variants")}
    table_size: object = None
    if players is not None:
        grid.pop("players", None)
        sizes = read_values("players", players)
        grid |= {"players": sizes} if len(sizes) != 1 else {}
        table_size = sizes[0] if len(sizes) == 1 else None
    grid = _read_grid(grid | with_plain_keys(vary or {}), 1 + len(files))
    if baseline is None:
        settings = _settings(game, table_size, fixed, grid, files, saved.house)
    elif grid or files or save_as is not None:
        raise ExperimentError("A comparison with a baseline cannot vary rules or be saved.")
    else:
        settings = [choose(game, table_size, each, saved.house) for each in (baseline, fixed)]
    named_bots = saved.choose("bots", bots, "casual")
    lineups = [read_lineup(named_bots, setting.players) for setting in settings]
    pair = read_pair(saved.choose("skill", skill, "casual,random"))
    added = metrics_for(saved.choose("metrics", metrics), settings)
    effort = saved.effort(games, precision, seed, workers, ray, progress, _USUAL_GAMES, retrain)
    if save_as is not None:
        # [rules] holds one whole variant, so that the file can be played as well.
        whole = settings[len(settings) // (1 + len(files)) - 1]
        values = {key: _distinct([_values_of(s).get(key) for s in settings]) for key in grid}
        values |= {"variants": files} if files else {}
        save_experiment(save_as, whole, effort, {"bots": lineups[0], "skill": pair, "metrics": added}, values)
    runs = [run for both in zip(settings, lineups, strict=True) for run in runs_of(*both, pair, added)]
    return conduct(runs, effort, lambda played: Comparison(runs, played))


def try_rules(
    game: str,
    players: int | None,
    rules: Mapping[str, Any],
    progress: Progress | None = None,
    *,
    baseline: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The table's "Try it" button: a comparison that takes some seconds.

    The trained bot plays if it has learned both sets of rules and there is time for enough games.
    """
    play = partial(compare, game, players=players, rules=rules, baseline=baseline, seed=0, workers=1)
    moves_a_game = play(games=_PILOT_GAMES)["moves"] / _PILOT_GAMES
    settings = [choose(game, players, each) for each in (baseline, rules)]
    network = network_of(settings[0].spec)
    has_learned = network and network.about.game == game and not any(map(network.untrained_rules, settings))
    if has_learned and TRAINED_TRIAL_MOVES / moves_a_game >= _FEWEST_TRAINED_GAMES:
        play, most_moves = partial(play, bots=TRAINED, skill=[TRAINED, "casual"]), TRAINED_TRIAL_MOVES
    else:
        most_moves = TRIAL_MOVES
    games = min(max(int(most_moves / moves_a_game) // 100, 1) * 100, _MOST_TRIAL_GAMES)
    return play(games=games, progress=progress).to_dict()


def read_pair(given: object) -> tuple[Entrant, ...]:
    pair = read_entrants(given)
    if len(pair) != 2:
        raise ExperimentError("Skill is measured with two bots, the better first, as in strong,casual.")
    return pair


def runs_of(
    setting: Setting, lineup: tuple[Entrant, ...], pair: tuple[Entrant, ...], metrics: tuple[Metric, ...]
) -> list[Run]:
    """A variant's own games, and those that measure its skill."""
    # The first dealer is drawn by lot, so the better bot sits in every position alike.
    side = setting.start().team_of(0)
    uneven = tuple(pair[not side >> seat & 1] for seat in range(setting.players))
    return [Run(setting, lineup, metrics), Run(setting, uneven, keeps=("lead",))]


def _read_grid(vary: Mapping[str, Any], games: int) -> dict[str, Sequence[Any]]:
    grid = {key: read_values(key, given) for key, given in vary.items()}
    for key, values in grid.items():
        if len(values) < 2:
            raise ExperimentError(f"To compare a rule, list two or more values for it: {quote(key)} has not.")
    if (count := games * math.prod(map(len, grid.values()))) > MOST_VARIANTS:
        raise ExperimentError(f"That grid has {count:,} variants; the limit is {MOST_VARIANTS}.")
    return grid


def _settings(
    game: object,
    players: object,
    rules: Mapping[str, Any],
    grid: Mapping[str, Sequence[Any]],
    files: list[str],
    saved: house_rules.HouseRules | None,
) -> list[Setting]:
    if not grid and not files:
        setting = choose(game, players, rules, saved)
        if not changed_rules(setting):
            raise ExperimentError(
                "There is nothing to compare with the default rules. Give a rule two values, as in "
                "--rule KEY=A,B, or change one, or name a --variant."
            )
        return [Setting(setting.spec, setting.players, setting.spec.options.read(None)), setting]
    settings: list[Setting] = []
    for file, *values in product([None, *files], *grid.values()):
        changes = {**rules, **dict(zip(grid, values, strict=True))}
        size = changes.pop("players") if "players" in grid else players
        if file is None:
            setting = choose(game, size, changes, saved)
        elif file.lower().endswith(".toml"):
            house = house_rules.read(file)
            setting = choose(None if house.game else game, size, changes, house)
        else:
            usual = settings[0].players if size is None else size
            setting = choose(file, usual, {**(saved.rules if saved else {}), **changes})
        if setting in settings:
            twice = rules_text({key: _values_of(setting)[key] for key in grid}) or file
            raise ExperimentError(f"The variant {twice} is in the grid twice. List each value once.")
        settings.append(setting)
    return settings


def _values_of(setting: Setting) -> dict[str, Any]:
    return {"game": setting.spec.name, "players": setting.players, **setting.options.to_dict()}


def _distinct(values: list[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())


class Variant:
    """The measures of one setting, from its own games and, if played, those that measure skill."""

    def __init__(self, setting: Setting, even: Totals, uneven: Totals | None = None) -> None:
        for totals in (even, uneven):
            if totals and totals.fault:
                raise BotError(totals.fault)
        self.setting, self.sums = setting, [totals.sums for totals in (even, uneven) if totals]
        self.measures = measures = Measures(setting, even)
        self.events, self.metrics = measures.events(), measures.metrics()
        skill = Measures(setting, uneven).skill_topics(measures.minutes) if uneven else {}
        self.own_topics = measures.topics() | skill | self.metrics
        self.topics = self.own_topics | {n: t for n, t in self.events.items() if n not in self.own_topics}
        self.changed: dict[str, Any] = {}

    @property
    def label(self) -> str:
        return rules_text(self.changed)


class Comparison(Report):
    def __init__(self, runs: list[Run], played: Played) -> None:
        self._runs, self._played = runs, played
        self._variants = [Variant(runs[n].setting, *played.totals[n : n + 2]) for n in range(0, len(runs), 2)]
        self._first, *self._others = self._variants
        values = [_values_of(variant.setting) for variant in self._variants]
        keys = [key for key in values[0] if any(v.get(key, values[0][key]) != values[0][key] for v in values)]
        for variant, own in zip(self._variants, values, strict=True):
            variant.changed = {key: own[key] for key in keys if key in own}
        self._common = {k: value for k, value in changed_rules(self._first.setting).items() if k not in keys}
        # Minutes only restate the length, so they are no further chance of a false finding.
        self._among = sum(len(self._shared_topics(variant)) - 1 for variant in self._others)
        self._games = min(totals.games for totals in played.totals)

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self._first.setting.spec.name,
            "players": self._first.setting.players,
            "bots": bot_names(self._runs[0].lineup),
            "skill": bot_names(self._runs[1].lineup[:2]),
            **self._played.fields(),
            "games": self._games,
            "moves": sum(totals.moves for totals in self._played.totals),
            "answer": self._answer(),
            "variants": [self._fields_of(variant) for variant in self._variants],
        }

    def _fields_of(self, variant: Variant) -> dict[str, Any]:
        is_first = variant is self._first
        topics = [] if is_first else self._shared_topics(variant)
        return {
            "label": variant.label,
            "changed": variant.changed,
            "game": variant.setting.spec.name,
            "players": variant.setting.players,
            "rules": variant.setting.options.to_dict(),
            "measures": {name: asdict(topic.estimate()) for name, topic in variant.own_topics.items()},
            "win_rates_by_position": [asdict(rate.as_share()) for rate in variant.measures.position_wins],
            "events_per_deal": {name: asdict(topic.estimate()) for name, topic in variant.events.items()},
            "seat_edge": findings.seat_edge(variant.measures).to_dict(),
            "changes": {name: asdict(self._change(variant, name)) for name in topics},
            "findings": [] if is_first else [finding.to_dict() for finding in self._findings(variant)],
        }

    def _shared_topics(self, variant: Variant) -> list[str]:
        return [name for name in self._first.topics if name in variant.topics]

    def _change(self, variant: Variant, name: str) -> Estimate:
        return (variant.topics[name].measure - self._first.topics[name].measure).as_mean(self._among)

    def _findings(self, variant: Variant) -> list[Finding]:
        """The largest change first."""
        first = self._first
        if not variant.metrics and all(map(np.array_equal, variant.sums, first.sums)):
            return [findings.about_all("identical")]
        found = [
            findings.change_in(name, first.topics[name], variant.topics[name], self._among)
            for name in self._shared_topics(variant)
        ]
        return sorted(filter(None, found), key=lambda f: -f.size) or [findings.about_all("too_few")]

    def _widest_margin(self) -> float:
        return max(self._change(v, name).margin for v in self._others for name in ("fairness", "skill"))

    def _title(self) -> str:
        sizes = _distinct([variant.setting.players for variant in self._variants])
        return title("compare", self._first.setting, self._common, ", ".join(map(str, sizes)))

    def _answer(self) -> list[str]:
        if len(self._others) == 1:
            return self._in_words(self._others[0])[:_MOST_ANSWER_LINES]
        lines = [self._extreme(name, sign) for name, sign in (("skill_per_minute", 1), ("fairness", -1))]
        # For each topic, the variant that changes it most.
        found = [(f, v) for v in self._others for f in self._findings(v) if f.matters]
        largest = {f.topic: (f, v) for f, v in sorted(found, key=lambda pair: pair[0].size)}
        for finding, variant in sorted(largest.values(), key=lambda pair: -pair[0].size):
            lines.append(say("lab.answer.with", finding=finding.sentence, variant=variant.label))
        return [*filter(None, lines)][:_MOST_ANSWER_LINES] or [say("lab.answer.no_change")]

    def _extreme(self, name: str, sign: int) -> str | None:
        """Names the best variant, if it is clearly better than the worst."""
        known = [v for v in self._variants if math.isfinite(v.topics[name].measure.value)]
        ranked = sorted(known, key=lambda v: -sign * v.topics[name].measure.value)
        if len(ranked) < 2:
            return None
        best, worst = ranked[0].topics[name], ranked[-1].topics[name]
        spread = best.measure - worst.measure
        least = findings.threshold(name, best, best.measure.value)
        if abs(spread.value) <= max(spread.margin(len(ranked) ** 2), least):
            return None
        return say(
            f"lab.answer.best.{name}", variant=ranked[0].label, best=best.figure(), worst=worst.figure()
        )

    def _in_words(self, variant: Variant) -> list[str]:
        lines = [str(f.sentence) for f in self._findings(variant) if f.matters or f.topic == "all"]
        return lines or [say("lab.answer.no_change")]

    def _notes(self) -> list[str]:
        bots = ", ".join(dict.fromkeys(bot_names(self._runs[0].lineup)))
        better, worse = bot_names(self._runs[1].lineup[:2])
        games, seed = f"{self._games:,}", self._played.seed
        return [
            say("lab.summary.compare", games=games, bots=bots, seed=seed, baseline=self._first.label),
            *self._played.caveats,
            say("lab.summary.skill", better=better, worse=worse),
            say("lab.summary.minutes", seconds=SECONDS_A_MOVE) + " " + say("lab.summary.margins"),
        ]

    def _sections(self) -> list[list[str]]:
        if len(self._others) == 1 and len(self._in_words(self._others[0])) <= _MOST_ANSWER_LINES:
            return []
        return [
            [say("lab.variant.against", variant=v.label, baseline=self._first.label), *self._in_words(v)]
            for v in self._others
        ]

    def _tables(self) -> list[Table]:
        variants, first = self._variants, self._first
        labels, is_wide = [variant.label for variant in variants], len(variants) > _MOST_SIDE_BY_SIDE
        compared = [name for name in first.own_topics if all(name in v.topics for v in variants)]
        changes: list[list[Cell]] = [
            [v.label, *(Figure(self._change(v, name), v.topics[name].in_percent) for name in compared)]
            for v in self._others
        ]
        positions: list[list[Cell]] = [
            [say(position_key(position)), *(_position_wins(variant, position) for variant in variants)]
            for position in range(max(variant.setting.players for variant in variants))
        ]
        events: list[list[Cell]] = [
            [topic.label, *(v.events[name].figure() if name in v.events else _BLANK for v in variants)]
            for name, topic in first.events.items()
        ]
        metrics = [name for name in first.metrics if name in compared]
        tables = [
            self._by_variant(
                "variants", ["minutes", "skill_gap", "skill_per_minute", "fairness"], (Chart(2, across=1),)
            ),
            self._by_variant("other", ["length", "skill", "ties", "early_leader", "score"]),
            *([self._by_variant("metrics", metrics)] if metrics else []),
            Table(say("lab.table.changes"), self._headings(compared), changes, is_long=True),
            Table(say("lab.table.positions"), [say("lab.column.position"), *labels], positions, (), is_wide),
            Table(say("lab.table.variant_events"), [say("lab.column.event"), *labels], events, (), is_wide),
        ]
        return [table for table in tables if table.rows]

    def _by_variant(self, name: str, topics: list[str], charts: tuple[Chart, ...] = ()) -> Table:
        rows: list[list[Cell]] = [
            [variant.label, *(variant.topics[topic].figure() for topic in topics)]
            for variant in self._variants
        ]
        return Table(say(f"lab.table.{name}"), self._headings(topics), rows, charts)

    def _headings(self, topics: list[str]) -> list[str]:
        return [say("lab.column.variant"), *(self._first.topics[topic].label for topic in topics)]


_BLANK = Figure(Estimate(None))


def _position_wins(variant: Variant, position: int) -> Figure:
    rates = variant.measures.position_wins
    return Figure(rates[position].as_share(), is_share=True) if position < len(rates) else _BLANK

"""`compare`: what a change of rules does, measured on the same deals."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from oddhand.core.errors import quote
from oddhand.core.house_rules import HouseRules
from oddhand.core.options import with_plain_keys
from oddhand.games import Setting, settle
from oddhand.kernels import simulate as kernel
from oddhand.lab import findings
from oddhand.lab.entrants import BotError, Entrant, ExperimentError, read_entrants, read_lineup
from oddhand.lab.estimates import Estimate, Measure
from oddhand.lab.experiment import Progress, read_experiment, save_experiment
from oddhand.lab.findings import MAIN_TOPICS, OTHER_TOPICS, SHARES, Finding
from oddhand.lab.measures import Measures, Totals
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
    rules_text,
    title,
)
from oddhand.lab.runner import Played, conduct
from oddhand.words import say

_USUAL_GAMES = 20_000
_TOPICS = (*MAIN_TOPICS, *OTHER_TOPICS)
# More variants than this do not fit side by side in a terminal.
_MOST_ABREAST = 3


def compare(
    game: str | None = None,
    vary: Mapping[str, Any] | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    baseline: Mapping[str, Any] | None = None,
    bots: object = None,
    skill: object = None,
    games: int | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    file: Path | str | None = None,
    save_as: Path | str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Compare each combination of the values in `vary` with the first, or else `rules` with `baseline`.

    The baseline is the default rules unless it is given.
    """
    saved = read_experiment(file)
    fixed = with_plain_keys(rules or {})
    grid = read_grid({key: values for key, values in saved.vary.items() if key not in fixed})
    grid = read_grid(grid | read_grid(vary or {}))
    if baseline is None:
        variants = variants_of(game, players, fixed, grid, saved.house)
    elif grid or save_as is not None:
        raise ExperimentError("A comparison with a baseline cannot vary rules or be saved.")
    else:
        variants = [settle(game, players, each, saved.house) for each in (baseline, fixed)]
    lineup = read_lineup(saved.choose("bots", bots, "casual"), variants[0].players)
    pair = read_entrants(saved.choose("skill", skill, "casual,random"))
    if len(pair) != 2:
        raise ExperimentError("Skill is measured with two bots, the better first, as in strong,casual.")
    effort = saved.effort(games, precision, seed, workers, ray, progress, _USUAL_GAMES)
    if save_as is not None:
        values = {key: _distinct([v.options.to_dict()[key] for v in variants]) for key in grid}
        # [rules] holds one whole variant, so that the file can be played as well.
        save_experiment(save_as, variants[-1], effort, {"bots": lineup, "skill": pair}, values)
    # The first dealer is drawn by lot, so the better bot sits in every position alike.
    uneven = (pair[0], *[pair[1]] * (len(lineup) - 1))
    runs = [Run(setting, seated) for setting in variants for seated in (lineup, uneven)]
    return conduct(runs, effort, lambda played: Comparison(variants, lineup, pair, played))


def _distinct(values: list[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())


class _Variant:
    def __init__(self, setting: Setting, changed: dict[str, Any], even: Totals, uneven: Totals) -> None:
        self.setting, self.changed, self.label = setting, changed, rules_text(changed)
        self.sums = np.stack([even.sums, uneven.sums])
        self.measures = measures = Measures(setting, even)
        self.topics: dict[str, Measure] = {
            "fairness": measures.position_gap(),
            "length": measures.moves,
            "skill": Measures(setting, uneven).wins[0].shifted(-measures.par),
            "ties": measures.ties,
            "early_leader": measures.early_leader_wins,
            "score": measures.mean_score,
        }
        self.events = {name: rate.as_count() for name, rate in measures.events(kernel.DEALS).items()}

    def estimate(self, topic: str) -> Estimate:
        if topic in ("ties", "early_leader"):
            return self.topics[topic].as_share()
        return self.topics[topic].as_mean(self.measures.position_pairs() if topic == "fairness" else 1)


class Comparison(Report):
    def __init__(
        self, settings: list[Setting], lineup: tuple[Entrant, ...], pair: tuple[Entrant, ...], played: Played
    ) -> None:
        for totals in played.totals:
            if totals.fault:
                raise BotError(totals.fault)
        self._lineup, self._pair, self._played = lineup, pair, played
        rules = [setting.options.to_dict() for setting in settings]
        keys = [key for key in rules[0] if any(other[key] != rules[0][key] for other in rules)]
        self._common = {k: value for k, value in changed_rules(settings[0]).items() if k not in keys}
        self._variants = [
            _Variant(setting, {key: rules[n][key] for key in keys}, *played.totals[2 * n : 2 * n + 2])
            for n, setting in enumerate(settings)
        ]
        self._first, *self._others = self._variants
        self._among = len(self._others) * len(_TOPICS)
        self._games = min(totals.games for totals in played.totals)

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self._first.setting.spec.name,
            "players": self._first.setting.players,
            "bots": bot_names(self._lineup),
            "skill": bot_names(self._pair),
            **self._played.fields(),
            "games": self._games,
            "moves": sum(totals.total(kernel.MOVES) for totals in self._played.totals),
            "variants": [self._fields_of(variant) for variant in self._variants],
        }

    def _fields_of(self, variant: _Variant) -> dict[str, Any]:
        is_first = variant is self._first
        return {
            "label": variant.label,
            "changed": variant.changed,
            "rules": variant.setting.options.to_dict(),
            "measures": {topic: asdict(variant.estimate(topic)) for topic in _TOPICS},
            "win_rates_by_position": [asdict(rate.as_share()) for rate in variant.measures.position_wins],
            "events_per_deal": {name: asdict(rate) for name, rate in variant.events.items()},
            "seat_edge": findings.seat_edge(variant.measures).to_dict(),
            "changes": {} if is_first else {topic: asdict(self._change(variant, topic)) for topic in _TOPICS},
            "findings": [] if is_first else [finding.to_dict() for finding in self._findings(variant)],
        }

    def _change(self, variant: _Variant, topic: str) -> Estimate:
        return (variant.topics[topic] - self._first.topics[topic]).as_mean(self._among)

    def _findings(self, variant: _Variant) -> list[Finding]:
        if np.array_equal(variant.sums, self._first.sums):
            return [findings.about_all("identical")]
        before, after = self._first.topics, variant.topics
        found = (findings.change_in(topic, before[topic], after[topic], self._among) for topic in _TOPICS)
        return [finding for finding in found if finding] or [findings.about_all("too_few")]

    def _widest_margin(self) -> float:
        return max(self._change(v, topic).margin for v in self._others for topic in ("fairness", "skill"))

    def _title(self) -> str:
        return title("compare", self._first.setting, self._common)

    def _paragraphs(self) -> list[list[str]]:
        bots = ", ".join(dict.fromkeys(bot_names(self._lineup)))
        better, worse = bot_names(self._pair)
        return [
            [say("lab.summary.compare", games=f"{self._games:,}", bots=bots, seed=self._played.seed)],
            [say("lab.summary.skill", better=better, worse=worse)],
            [say("lab.summary.margins")],
            *(
                [
                    say("lab.variant.against", variant=variant.label, baseline=self._first.label),
                    *(str(finding.sentence) for finding in self._findings(variant) if finding.is_headline),
                ]
                for variant in self._others
            ),
            [
                say("lab.variant.edges"),
                *(f"{variant.label}: {findings.seat_edge(variant.measures)}" for variant in self._variants),
            ],
        ]

    def _tables(self) -> list[Table]:
        setting, variants = self._first.setting, self._variants
        labels, is_wide = [variant.label for variant in variants], len(variants) > _MOST_ABREAST
        changes: list[list[Cell]] = [
            [variant.label, *(Figure(self._change(variant, topic), topic in SHARES) for topic in _TOPICS)]
            for variant in self._others
        ]
        positions: list[list[Cell]] = [
            [
                say(position_key(position)),
                *(Figure(v.measures.position_wins[position].as_share(), is_share=True) for v in variants),
            ]
            for position in range(setting.players)
        ]
        events: list[list[Cell]] = [
            [
                game_wording(setting, f"tally.{name}", name),
                *(Figure(v.events[name]) for v in variants),
            ]
            for name in setting.spec.tallies
        ]
        no_change = tuple(Chart(column + 1, 0) for column in range(len(MAIN_TOPICS)))
        return [
            Table(say("lab.table.changes"), _headings(_TOPICS), changes, no_change, is_long=True),
            self._by_variant("variants", MAIN_TOPICS),
            self._by_variant("other", OTHER_TOPICS),
            Table(say("lab.table.positions"), [say("lab.column.position"), *labels], positions, (), is_wide),
            Table(say("lab.table.variant_events"), [say("lab.column.event"), *labels], events, (), is_wide),
        ]

    def _by_variant(self, name: str, topics: tuple[str, ...]) -> Table:
        rows: list[list[Cell]] = [
            [variant.label, *(Figure(variant.estimate(topic), topic in SHARES) for topic in topics)]
            for variant in self._variants
        ]
        return Table(say(f"lab.table.{name}"), _headings(topics), rows)


def _headings(topics: tuple[str, ...]) -> list[str]:
    return [say("lab.column.variant"), *(say(f"lab.topic.{topic}") for topic in topics)]


MOST_VARIANTS = 64


def split_values(text: str) -> list[str]:
    """At the commas that are not inside brackets, so that `[A,K],[K]` is two lists."""
    values, start, depth = [], 0, 0
    for place, character in enumerate(text):
        depth += (character == "[") - (character == "]")
        if character == "," and depth == 0:
            values.append(text[start:place].strip())
            start = place + 1
    return [*values, text[start:].strip()]


def read_grid(vary: Mapping[str, Any]) -> dict[str, list[Any]]:
    grid = {}
    for key, given in with_plain_keys(vary).items():
        values = split_values(given) if isinstance(given, str) else given
        if not isinstance(values, list | tuple | range) or len(values) < 2:
            raise ExperimentError(f"To compare a rule, list two or more values for it: {quote(key)} has not.")
        grid[key] = values
    if (count := math.prod(map(len, grid.values()))) > MOST_VARIANTS:
        raise ExperimentError(f"That grid has {count:,} variants; the limit is {MOST_VARIANTS}.")
    return {key: list(values) for key, values in grid.items()}


def variants_of(
    game: object,
    players: object,
    rules: Mapping[str, Any],
    grid: Mapping[str, list[Any]],
    saved: HouseRules | None,
) -> list[Setting]:
    """Every combination in the grid, on top of the rules. With no grid: the default rules, then these."""
    if not grid:
        setting = settle(game, players, rules, saved)
        if not changed_rules(setting):
            raise ExperimentError(
                "There is nothing to compare with the default rules. Give a rule two values, as in "
                "--rule KEY=A,B, or change one."
            )
        return [settle(setting.spec.name, setting.players), setting]
    variants: list[Setting] = []
    for values in product(*grid.values()):
        setting = settle(game, players, {**rules, **dict(zip(grid, values, strict=True))}, saved)
        if setting in variants:
            twice = rules_text({key: setting.options.to_dict()[key] for key in grid})
            raise ExperimentError(f"The variant {twice} is in the grid twice. List each value once.")
        variants.append(setting)
    return variants

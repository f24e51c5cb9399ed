"""`tune`: a search of rule values for stated aims, by successive halving.

Each round plays every setting that is left, and keeps the better half. The last few then play fresh deals,
and only those games are reported, since a search's winners are partly winners by luck.
"""

import math
import random
import re
import statistics
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice, product
from pathlib import Path
from typing import Any

from oddhand.bots.weights import network_of
from oddhand.core import house_rules
from oddhand.core.errors import RuleError, quote, unknown
from oddhand.core.files import write_text
from oddhand.core.options import plain_key, with_plain_keys
from oddhand.core.rng import derive, key_of
from oddhand.games import Setting, choose
from oddhand.lab import findings
from oddhand.lab.comparison import Comparison, Variant, read_pair, runs_of
from oddhand.lab.entrants import DESIGN_METRICS, TRAINED, ExperimentError, Metric, read_lineup
from oddhand.lab.experiment import Effort, Progress, metrics_for, read_count, read_experiment, read_values
from oddhand.lab.measures import SKILL_TOPICS, TOPICS, Topic
from oddhand.lab.playing import Run
from oddhand.lab.report import SUFFIXES, Cell, Table, changed_rules, check_destination, rules_text, title
from oddhand.lab.runner import NOTHING_TO_RETRAIN, Checkpoint, Played, conduct
from oddhand.words import say

MOST_SETTINGS = 256
_USUAL_SETTINGS, _USUAL_GAMES = 32, 4000
_FINALISTS = 3
_FEWEST_GAMES = 64
# An aim such as minutes=15 is met within this share of its target.
_TOLERANCE = 0.1
# Missing a limit by the smallest change that matters costs this many standard deviations of another aim.
_PENALTY = 3
_MOST_DRAWS = 2000

_METRIC_FOR = {"card_sway": "cards"} | {name: name for name in DESIGN_METRICS}
_WORDS = {
    "fair": "less fairness",
    "short": "less minutes",
    "long": "more minutes",
    "skilful": "more skill_gap",
    "skillful": "more skill_gap",
}
_DIRECTION = re.compile(r"(more|max|less|fewer|min)[ :_-]+(.+)", re.IGNORECASE)
_LIMIT = re.compile(r"([^<>=]+)(<=?|>=?|==?)\s*([+-]?\d{1,15}(?:\.\d+)?|\.\d+)\s*(%?)")


@dataclass(frozen=True)
class Aim:
    text: str
    topic: str
    sign: int = 0  # 1 for as much as possible, -1 for as little, and 0 for an aim with limits.
    low: float = -math.inf
    high: float = math.inf

    def is_met(self, value: float) -> bool:
        return bool(self.sign) or self.low <= value <= self.high

    def score(self, topic: Topic, spread: float) -> float:
        value = topic.measure.value
        if not math.isfinite(value):
            return -math.inf
        if self.sign:
            return self.sign * value / spread
        nearest = min(max(value, self.low), self.high)
        unit = findings.threshold(self.topic, topic, nearest or spread)
        # Among settings that meet a target, the nearest wins a tie.
        off_centre = abs(value - (self.low + self.high) / 2) if self.high - self.low < math.inf else 0
        return -(_PENALTY * abs(value - nearest) + 0.01 * off_centre) / unit


def tune(
    game: str | None = None,
    ranges: Mapping[str, Any] | None = None,
    aims: Sequence[str] | str | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    bots: object = None,
    skill: object = None,
    metrics: object = None,
    retrain: bool | int | None = None,
    settings: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    file: Path | str | None = None,
    progress: Progress | None = None,
) -> "Tuning":
    """Search the `ranges` of rule keys for the settings that best meet the `aims`. See docs/lab.md."""
    saved, fixed = read_experiment(file), with_plain_keys(rules or {})
    ranges = ranges or {key: values for key, values in saved.vary.items() if key not in fixed}
    grid = {key: read_values(key, given) for key, given in with_plain_keys(ranges).items()}
    count = read_count("settings", settings, MOST_SETTINGS) or _USUAL_SETTINGS
    space = _Space(game, players, fixed, grid, saved.house)
    candidates = space.sample(count)
    start = space.starting_point(candidates[0])
    has_network = bool(network_of(start.spec))
    lineup = read_lineup(saved.choose("bots", bots, TRAINED if has_network else "casual"), start.players)
    pair = read_pair(saved.choose("skill", skill, f"{TRAINED},casual" if has_network else "casual,random"))
    added = metrics_for(saved.choose("metrics", metrics), [start])
    own = [metric.name for metric in added if not metric.is_built_in]
    wanted = _read_aims(aims, [*TOPICS, *SKILL_TOPICS, *_METRIC_FOR, *start.spec.tallies, *own])
    needed = dict.fromkeys(Metric(_METRIC_FOR[aim.topic]) for aim in wanted if aim.topic in _METRIC_FOR)
    added += tuple(metric for metric in needed if metric not in added)
    effort = saved.effort(games, None, seed, workers, ray, progress, _USUAL_GAMES, retrain)
    effort = replace(effort, games=effort.games or _USUAL_GAMES, precision=None)
    if effort.retrain and not any(e.network or e.name == TRAINED for e in (*lineup, *pair)):
        raise ExperimentError(NOTHING_TO_RETRAIN)
    runs = {setting: runs_of(setting, lineup, pair, added) for setting in (start, *candidates)}
    return _Search(start, [each for each in candidates if each != start], runs, wanted, effort).run()


def _read_aims(given: Sequence[str] | str | None, topics: list[str]) -> list[Aim]:
    listed = given if isinstance(given, list | tuple) else [given or ""]
    texts = [text.strip() for each in listed for text in str(each).split(",") if text.strip()]
    if not texts:
        raise ExperimentError("Say what to aim for, as in --aim fair --aim minutes=15.")
    return [_read_aim(text, topics) for text in texts]


def _read_aim(text: str, topics: list[str]) -> Aim:
    spelt = _WORDS.get(text.lower(), text)
    if limit := _LIMIT.fullmatch(spelt):
        name, relation, target = limit[1], limit[2], float(limit[3]) / (100 if limit[4] else 1)
        slack = _TOLERANCE * abs(target) if relation[0] == "=" else 0
        low, high = (
            -math.inf if "<" in relation else target - slack,
            math.inf if ">" in relation else target + slack,
        )
        aim = Aim(text, name, 0, low, high)
    elif direction := _DIRECTION.fullmatch(spelt):
        aim = Aim(text, direction[2], 1 if direction[1].lower() in ("more", "max") else -1)
    else:
        raise ExperimentError(
            f'An aim is fair, short, long or skilful, or is written as "more NAME", "less NAME", NAME=15, '
            f'"NAME<=15" or "NAME>=60%"; not {quote(text)}.'
        )
    known = {plain_key(topic): topic for topic in topics}
    if plain_key(aim.topic) not in known:
        raise ExperimentError(unknown("measure", aim.topic.strip(), topics))
    return replace(aim, topic=known[plain_key(aim.topic)])


@dataclass(frozen=True)
class _Space:
    """Every combination of the ranges. Those that the game refuses, as ante above stack, are left out."""

    game: object
    players: object
    fixed: Mapping[str, Any]
    grid: Mapping[str, Sequence[Any]]
    house: house_rules.HouseRules | None

    def sample(self, count: int) -> list[Setting]:
        if not any(len(values) > 1 for values in self.grid.values()):
            raise ExperimentError("Give a range to search, as in --rule deals=1..5 or --rule KEY=A,B.")
        for key, values in self.grid.items():
            if not values:
                raise ExperimentError(f"The range of {quote(key)} is empty.")
        for key, values in self.grid.items():
            # A value that the game refuses in every combination is a mistake.
            for value in (values[0], values[-1]) if isinstance(values, range) else values:
                next(self._settings({**self.grid, key: [value]}))
        return list(islice(self._settings(self.grid), count))

    def starting_point(self, any_setting: Setting) -> Setting:
        """The rules before the search, if they can be played without the searched keys."""
        with suppress(RuleError):
            return choose(self.game, self.players, self.fixed, self.house)
        return replace(any_setting, options=any_setting.spec.options.read(None))

    def _settings(self, grid: Mapping[str, Sequence[Any]]) -> Iterator[Setting]:
        # The order is fixed, so that a run without a seed can be resumed.
        rng, seen, refusal = random.Random(0), set(), None
        if math.prod(map(len, grid.values())) <= _MOST_DRAWS:
            combinations: list[Any] = list(product(*grid.values()))
            rng.shuffle(combinations)
        else:
            combinations = [[rng.choice(values) for values in grid.values()] for _ in range(_MOST_DRAWS)]
        for values in combinations:
            try:
                setting = choose(
                    self.game,
                    self.players,
                    {**self.fixed, **dict(zip(grid, values, strict=True))},
                    self.house,
                )
            except RuleError as error:
                refusal = error
                continue
            if setting not in seen:
                seen.add(setting)
                yield setting
        if refusal and not seen:
            raise refusal


class _Search:
    def __init__(
        self,
        start: Setting,
        candidates: list[Setting],
        runs: dict[Setting, list[Run]],
        aims: list[Aim],
        effort: Effort,
    ) -> None:
        if not candidates:
            raise ExperimentError("Those ranges hold only the rules that the search starts from.")
        self.start, self.left, self.runs, self.aims, self.effort = start, candidates, runs, aims, effort
        self.runs_each = 2 if any(aim.topic in SKILL_TOPICS for aim in aims) else 1
        sizes = [len(candidates)]
        while sizes[-1] > _FINALISTS:
            sizes.append(max(_FINALISTS, math.ceil(sizes[-1] / 2)))
        most = effort.games or 0
        self.rounds = [
            (size, min(most, max(_FEWEST_GAMES, most >> len(sizes) - 1 - number)))
            for number, size in enumerate(sizes[:-1])
        ]
        searched = sum(size * games for size, games in self.rounds) * self.runs_each
        self.done, self.total = 0, searched + 2 * (sizes[-1] + 1) * most
        self.stages: list[Checkpoint] = []
        self.spreads: list[float] = []
        self.seed, self.seconds = effort.seed, 0.0

    def run(self) -> "Tuning":
        tried = len(self.left)
        for size, games in self.rounds:
            self.left = self.left[:size]
            runs = [run for setting in self.left for run in self.runs[setting][: self.runs_each]]
            by_run = self._play(runs, games, retrain=None).totals
            variants = [
                Variant(setting, *by_run[n * self.runs_each : (n + 1) * self.runs_each])
                for n, setting in enumerate(self.left)
            ]
            self.left = [variant.setting for variant in self._ranked(variants)]
        finalists = [self.start, *self.left[:_FINALISTS]]
        played = self._play(
            [run for each in finalists for run in self.runs[each]],
            self.effort.games or 0,
            self.effort.retrain,
        )
        totals = {setting: played.totals[2 * n : 2 * n + 2] for n, setting in enumerate(finalists)}
        ranked = self._ranked([Variant(setting, *both) for setting, both in totals.items()])
        ranked.sort(key=lambda v: sum(not aim.is_met(v.topics[aim.topic].measure.value) for aim in self.aims))
        order = [self.start, *(variant.setting for variant in ranked if variant.setting != self.start)]
        for checkpoint in self.stages:
            checkpoint.discard()
        return Tuning(
            [run for setting in order for run in self.runs[setting]],
            Played(
                [each for setting in order for each in totals[setting]],
                self.seed or 0,
                self.seconds,
                True,
                played.caveats,
            ),
            self.aims,
            {"settings": tried, "rounds": [{"settings": n, "games": g} for n, g in self.rounds]},
            played.seed,
            beats_start=ranked[0].setting != self.start,
        )

    def _play(self, runs: list[Run], games: int, retrain: int | None) -> Played:
        """Each stage has deals of its own. The first draws the seed, if none was given."""
        seed = derive(key_of(self.seed), len(self.stages)) % 10**9 if self.stages else self.seed
        show, before = self.effort.progress, self.done
        progress = (lambda done, _: show(before + done, self.total)) if show else None
        effort = replace(self.effort, games=games, seed=seed, progress=progress, retrain=retrain)
        played = conduct(runs, effort, lambda played: played, stages=self.stages)
        self.seed = played.seed if self.seed is None else self.seed
        self.done, self.seconds = before + games * len(runs), self.seconds + played.seconds
        return played

    def _ranked(self, variants: list[Variant]) -> list[Variant]:
        """Aims count alike: each in units of its spread among the settings of the first round."""
        for aim in self.aims[len(self.spreads) :]:
            if any(aim.topic not in variant.topics for variant in variants):
                raise ExperimentError(f"To aim at {aim.topic}, it must give one value for each game.")
            values = [
                v for v in (each.topics[aim.topic].measure.value for each in variants) if math.isfinite(v)
            ]
            values = values or [0]
            least = findings.threshold(aim.topic, variants[0].topics[aim.topic], statistics.fmean(values))
            self.spreads.append(max(statistics.pstdev(values), least))
        scales = list(zip(self.aims, self.spreads, strict=True))
        return sorted(
            variants, key=lambda v: -sum(aim.score(v.topics[aim.topic], unit) for aim, unit in scales)
        )


class Tuning(Comparison):
    """The starting rules and the search's finalists, best first, on deals that the search did not see."""

    suffixes = (*SUFFIXES, ".toml")

    def __init__(
        self,
        runs: list[Run],
        played: Played,
        aims: list[Aim],
        search: dict[str, Any],
        confirmation_seed: int,
        beats_start: bool,
    ) -> None:
        super().__init__(runs, played)
        self._aims, self._search, self._beats_start = aims, search, beats_start
        self._confirmation_seed, self._best = confirmation_seed, self._others[0]

    def to_dict(self) -> dict[str, Any]:
        aims = [
            {
                "aim": aim.text,
                "measure": aim.topic,
                "before": asdict(self._first.topics[aim.topic].estimate()),
                "after": asdict(self._best.topics[aim.topic].estimate(len(self._others))),
                "met": self._is_met(aim),
            }
            for aim in self._aims
        ]
        return super().to_dict() | {
            "rules": changed_rules(self._best.setting),
            "beats_start": self._beats_start,
            "aims": aims,
            "search": self._search,
            "confirmation_seed": self._confirmation_seed,
        }

    def save(self, path: Path | str) -> None:
        """As for any report. A .toml file gets the best rules, for `--rules` or the table to load."""
        check_destination(path, self.suffixes)
        if Path(path).suffix.lower() == ".toml":
            best = self._best.setting
            write_text(path, house_rules.write(best.spec.name, best.players, changed_rules(best)))
        else:
            super().save(path)

    def _is_met(self, aim: Aim) -> bool:
        """An aim without a limit is met by a change for the better that is beyond noise."""
        if not aim.sign:
            return aim.is_met(self._best.topics[aim.topic].measure.value)
        change = self._best.topics[aim.topic].measure - self._first.topics[aim.topic].measure
        return aim.sign * change.value > change.margin(len(self._others))

    def _title(self) -> str:
        return title("tune", self._first.setting, self._common)

    def _answer(self) -> list[str]:
        rules = rules_text(changed_rules(self._best.setting)) or self._best.label
        lines = [say("lab.tune.best" if self._beats_start else "lab.tune.no_better", rules=rules)]
        for aim in self._aims:
            before, after = self._first.topics[aim.topic], self._best.topics[aim.topic]
            verdict = ("improved", "not_improved") if aim.sign else ("met", "missed")
            figures = {"before": before.figure(), "after": after.figure(len(self._others))}
            lines.append(
                say(f"lab.tune.{verdict[not self._is_met(aim)]}", aim=aim.text, name=after.label, **figures)
            )
        return lines

    def _notes(self) -> list[str]:
        return [say("lab.summary.tune", settings=self._search["settings"]), *super()._notes()]

    def _sections(self) -> list[list[str]]:
        heading = say("lab.variant.against", variant=self._best.label, baseline=self._first.label)
        return [[heading, *self._in_words(self._best)]]

    def _tables(self) -> list[Table]:
        topics = list(dict.fromkeys(aim.topic for aim in self._aims))
        rows: list[list[Cell]] = [
            [
                v.label,
                *(v.topics[name].figure(1 if v is self._first else len(self._others)) for name in topics),
            ]
            for v in self._variants
        ]
        first, *rest = super()._tables()
        return [first, Table(say("lab.table.aims"), self._headings(topics), rows), *rest]

"""Running totals of the games played, and the measures that come from them."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from oddhand.core.cards import JOKER, NAMES, rank_of
from oddhand.games import Setting
from oddhand.lab import kernel
from oddhand.lab.entrants import Fault
from oddhand.lab.estimates import Estimate, Measure
from oddhand.lab.report import Figure, game_word_key, game_wording
from oddhand.words import say

# An assumption about people, which turns moves into minutes.
SECONDS_A_MOVE = 4
# Between these win rates, the skill gap moves from wins to scores.
_NEAR_CEILING = (0.95, 0.995)

TOPICS = ("fairness", "length", "minutes", "ties", "early_leader", "score")
SKILL_TOPICS = ("skill", "skill_gap", "skill_per_minute")

# The rows of a sample, which has a column for each group of games.
AMOUNT, TRIALS, YES_OR_NO = range(3)
# Seat 0's score less the others' mean, times their number so that it is whole; and its square.
LEAD, LEAD_SQUARED = "lead", "lead squared"
# Starts the name of a user's metric among the samples.
OWN = "own "
# The table of cards has a column for each count up to this, which stands for more too.
MOST_HELD = 3


def blank_sums() -> NDArray[np.int64]:
    return np.zeros((kernel.GROUPS, kernel.COLUMNS), np.int64)


def blank_sample() -> NDArray[Any]:
    """Holds Python's ints and fractions. They add exactly, so the order of adding changes nothing."""
    return np.zeros((3, kernel.GROUPS), object)


@dataclass(frozen=True, eq=False)
class Totals:
    """All that is kept of a run's games. Its size does not grow with their number."""

    sums: NDArray[np.int64] = field(default_factory=blank_sums)
    histograms: dict[str, Counter[int]] = field(default_factory=dict)
    samples: dict[str, NDArray[Any]] = field(default_factory=dict)
    fault: Fault | None = None
    file_marks: tuple[tuple[int, int], ...] = ()  # The length and checksum of each file of single games.

    @property
    def games(self) -> int:
        return self.total(kernel.GAMES)

    @property
    def moves(self) -> int:
        return self.total(kernel.MOVES)

    def total(self, column: int) -> int:
        return int(self.sums[:, column].sum())

    def __add__(self, later: "Totals") -> "Totals":
        """Nothing counts after a fault, so the first one is reported whoever played what."""
        if self.fault:
            return self
        histograms = dict(self.histograms)
        for name, counts in later.histograms.items():
            histograms[name] = Counter(histograms.get(name))
            histograms[name].update(counts)
        samples = self.samples | {name: self.samples.get(name, 0) + s for name, s in later.samples.items()}
        return Totals(self.sums + later.sums, histograms, samples, later.fault, self.file_marks)

    def to_dict(self) -> dict[str, Any]:
        """A run that met a fault is saved as not begun, since the bot may be mended before it resumes."""
        kept = Totals() if self.fault else self
        return {
            "sums": kept.sums.ravel().tolist(),
            "histograms": kept.histograms,
            "samples": {name: " ".join(map(str, sample.flat)) for name, sample in kept.samples.items()},
            "file_marks": kept.file_marks,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        histograms = {
            name: Counter({int(value): int(count) for value, count in counts.items()})
            for name, counts in saved["histograms"].items()
        }
        samples = {
            name: np.array([Fraction(n) if "/" in n else int(n) for n in text.split()], object).reshape(3, -1)
            for name, text in saved["samples"].items()
        }
        sums = np.array(saved["sums"], np.int64).reshape(kernel.GROUPS, kernel.COLUMNS)
        marks = tuple((int(length), int(checksum)) for length, checksum in saved["file_marks"])
        return cls(sums, histograms, samples, file_marks=marks)


@dataclass(frozen=True)
class Topic:
    """A measure as reports give it. Variants are compared, and rules tuned, on topics."""

    label: str
    measure: Measure
    # A share lies between 0 and 1. Points are a difference of shares. A count is of events.
    kind: Literal["mean", "share", "points", "count"] = "mean"
    among: int = 1  # The number of figures that this one was picked from.
    label_key: str | None = None  # For a page that shows the label in its reader's language.

    @property
    def in_percent(self) -> bool:
        return self.kind in ("share", "points")

    def estimate(self, among: int = 1) -> Estimate:
        intervals = {"share": self.measure.as_share, "count": self.measure.as_count}
        return intervals.get(self.kind, self.measure.as_mean)(among * self.among)

    def figure(self, among: int = 1) -> Figure:
        figure = Figure(self.estimate(among), self.in_percent)
        # Minutes rest on an assumption, so more digits would mislead.
        return replace(figure, most_decimals=1) if self.label_key == "lab.topic.minutes" else figure


def _topic(name: str, measure: Measure, *how: Any) -> dict[str, Topic]:
    key = f"lab.topic.{name}"
    return {name: Topic(say(key), measure, *how, label_key=key)}  # type: ignore[misc]


@dataclass(frozen=True)
class CardEffect:
    """How the cards of one rank go with winning a deal."""

    name: str
    sway: Topic  # The win rate that goes with each further card held: the slope of a straight line.
    sway_as_dealt: Topic
    wins: list[Topic]  # By the number held.

    def to_dict(self) -> dict[str, Any]:
        sways = {name: asdict(getattr(self, name).estimate()) for name in ("sway", "sway_as_dealt")}
        return {"card": self.name, **sways, "win_rates": [asdict(rate.estimate()) for rate in self.wins]}


def _skill_gap(players: int, win_rate: float, lead: float, lead_squared: float) -> float:
    """A better player's mean lead over the others, in standard deviations of that lead.

    It is read from the win rate, by Thurstone's model, since winning is what counts. A win rate stops
    at 100%, so near there it is read from the scores instead, which have no ceiling.
    """
    from_wins = float(np.interp(win_rate, *_thurstone_curve(players)))
    weight = float(np.interp(win_rate, _NEAR_CEILING, (0, 1)))
    from_scores = abs(lead) / math.sqrt(lead_squared - lead**2) if weight else 0
    return (1 - weight) * from_wins + weight * from_scores


@cache
def _thurstone_curve(players: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Win rates and skill gaps, if every seat's result is normal with the same spread."""
    shifts = np.linspace(-4, 6, 1001)
    points, weights = np.polynomial.hermite_e.hermegauss(64)
    win_rates = ndtr(shifts[:, None] + points) ** (players - 1) @ weights / weights.sum()
    return win_rates, shifts / math.sqrt(players / (players - 1))


class Measures:
    def __init__(self, setting: Setting, totals: Totals) -> None:
        self.setting, self.totals = setting, totals
        self.par = 1 / setting.players
        seats = range(setting.players)
        self.wins = [self._per([kernel.WINS + seat], unit=kernel.WHOLE_WIN) for seat in seats]
        self.position_wins = [self._per([kernel.POSITION_WINS + n], unit=kernel.WHOLE_WIN) for n in seats]
        self.scores = [self._per([kernel.SCORES + seat]) for seat in seats]
        self.mean_score = self._per([kernel.SCORES + seat for seat in seats], unit=setting.players)
        self.moves = self._per([kernel.MOVES])
        self.minutes = Measure.of(lambda moves: moves * SECONDS_A_MOVE / 60, self.moves)
        self.deals = self._per([kernel.DEALS])
        self.ties = self._per([kernel.TIES])
        self.early_leader_wins = self._per([kernel.EARLY_WINS], kernel.EARLY_LEADS, kernel.WHOLE_WIN)

    def topics(self) -> dict[str, Topic]:
        """What every run measures."""
        return {
            **_topic("fairness", self.position_gap(), "points", self.position_pairs()),
            **_topic("length", self.moves),
            **_topic("minutes", self.minutes),
            **_topic("ties", self.ties, "share"),
            **_topic("early_leader", self.early_leader_wins, "share"),
            **_topic("score", self.mean_score),
        }

    def skill_topics(self, minutes: Measure) -> dict[str, Topic]:
        """For a run with a better bot in seat 0 and its partners' seats.

        The square of the skill gap grows in step with the number of deals, so that is taken per minute.
        """
        leads = self._sampled(LEAD), self._sampled(LEAD_SQUARED)
        sides = self.setting.spec.state.teams or self.setting.players
        partners = range(0, self.setting.players, sides)
        wins = self._per([kernel.WINS + seat for seat in partners], unit=kernel.WHOLE_WIN)
        gap = Measure.of(partial(_skill_gap, sides), wins, *leads)
        return {
            **_topic("skill", wins.shifted(-1 / sides).with_rare_games(), "points"),
            **_topic("skill_gap", gap),
            **_topic("skill_per_minute", Measure.of(lambda a, time: a * abs(a) / time, gap, minutes)),
        }

    def events(self, per: int = kernel.DEALS) -> dict[str, Topic]:
        """The game's own events, for each of the column `per`."""
        return {
            name: Topic(
                game_wording(self.setting, f"tally.{name}", name),
                self._per([kernel.TALLIES + place], per),
                "count",
                label_key=game_word_key(self.setting, f"tally.{name}"),
            )
            for place, name in enumerate(self.setting.spec.tallies)
        }

    def metrics(self) -> dict[str, Topic]:
        """The measures that this run was asked to add."""
        topics: dict[str, Topic] = {}
        samples = self.totals.samples
        kinds = {
            "lead_changes": "mean",
            "comebacks": "share",
            "decided_at": "share",
            "key_decisions": "share",
        }
        for name, kind in kinds.items():
            if name in samples:
                topics |= _topic(name, self._sampled(name).with_rare_games(), kind)
        if "same_winner" in samples:
            topics |= _topic("deal_share", self._deal_share().with_rare_games(), "points")
        if cards := self.cards():
            sway = cards[0].sway.measure
            topics |= _topic("card_sway", Measure.of(abs, sway), "points", len(cards))
        for key, sample in sorted(self.totals.samples.items()):
            if key.startswith(OWN):
                name, is_share = key.removeprefix(OWN), sample[YES_OR_NO].sum() == sample[TRIALS].sum()
                topics[name] = Topic(
                    name, self._sampled(key).with_rare_games(), "share" if is_share else "mean"
                )
        return topics

    def cards(self) -> list[CardEffect]:
        """The rank with the most sway first."""
        state, effects = self.setting.start(), []
        deck = set(state.table_deck())
        for rank in sorted(set(map(rank_of, deck))):
            if held := self._by_count("held", rank):
                names = [NAMES[card] for card in deck if rank_of(card) == rank]
                pooled = [blank_sample() for _ in range(MOST_HELD + 1)]
                for count, sample in held.items():
                    pooled[min(count, MOST_HELD)] += sample
                wins = [Topic("", _ratio(sample, kernel.WHOLE_WIN), "share") for sample in pooled]
                sways = (
                    Topic("", self._slope(each), "points") for each in (held, self._by_count("dealt", rank))
                )
                name = names[0] if len(names) == 1 else names[0][:-1] if rank != JOKER else say("lab.joker")
                effects.append(CardEffect(name, next(sways), next(sways), wins))
        return sorted(effects, key=lambda card: -abs(np.nan_to_num(card.sway.measure.value)))

    def _by_count(self, moment: str, rank: int) -> dict[int, NDArray[Any]]:
        start, samples = f"{moment} {rank} ", self.totals.samples
        return {int(key.removeprefix(start)): samples[key] for key in samples if key.startswith(start)}

    def _slope(self, by_count: dict[int, NDArray[Any]]) -> Measure:
        def weighted(row: int, power: int) -> Any:
            return sum((n**power * sample[row] for n, sample in by_count.items()), blank_sample()[0]).astype(
                float
            )

        x, xx = (Measure.ratio(weighted(TRIALS, power), weighted(TRIALS, 0)) for power in (1, 2))
        xy = Measure.ratio(weighted(AMOUNT, 1) / kernel.WHOLE_WIN, weighted(TRIALS, 0))
        return Measure.of(lambda x, xx, xy: (xy - x * self.par) / (xx - x * x), x, xx, xy)

    def _deal_share(self) -> Measure:
        """The correlation between the winners of two games with the same opening hands.

        That is the share of the variance in who wins which those hands explain.
        """

        def correlation(both: float, alone: float, *win_rates: float) -> float:
            by_chance = sum(rate**2 for rate in win_rates)
            return (both - by_chance) / (alone - by_chance)

        unit = kernel.WHOLE_WIN**2
        return Measure.of(
            correlation, self._sampled("same_winner", unit), self._sampled("own_winner", unit), *self.wins
        )

    def best_and_worst(self) -> tuple[int, int]:
        """Positions from the first dealer."""
        rates = [measure.value for measure in self.position_wins]
        return rates.index(max(rates)), rates.index(min(rates))

    def position_gap(self) -> Measure:
        best, worst = self.best_and_worst()
        return self.position_wins[best] - self.position_wins[worst]

    def position_pairs(self) -> int:
        """The gap is the widest of this many, so its interval must allow for them all."""
        return self.setting.players * (self.setting.players - 1) // 2

    def _per(self, columns: Iterable[int], per: int = kernel.GAMES, unit: int = 1) -> Measure:
        sums = self.totals.sums
        return Measure.ratio(sums[:, list(columns)].sum(axis=1) / unit, sums[:, per])

    def _sampled(self, name: str, unit: int = 1) -> Measure:
        return _ratio(self.totals.samples.get(name, blank_sample()), unit)


def _ratio(sample: NDArray[Any], unit: int) -> Measure:
    return Measure.ratio(sample[AMOUNT].astype(float) / unit, sample[TRIALS].astype(float))

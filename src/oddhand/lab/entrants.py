"""The bots and metrics of an experiment, and the errors that stop one."""

import copy
import hashlib
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from oddhand import bots
from oddhand.bots import described, printable
from oddhand.bots.weights import Network, network_of
from oddhand.core.errors import OddhandError, quote, unknown
from oddhand.core.options import plain_key
from oddhand.games import Setting
from oddhand.kernels.playout import QUICK_LEVELS


class ExperimentError(OddhandError):
    """An experiment that cannot be run as it was asked for."""


@dataclass(frozen=True)
class Fault:
    """A bot's error or illegal move. The record stops where it was to move."""

    bot: str
    seat: int
    game_number: int
    problem: str
    record: dict[str, Any]

    def __str__(self) -> str:
        move = len(self.record["moves"]) + 1
        return f"{self.bot} (seat {self.seat}, game {self.game_number}, move {move}) {self.problem}"


class BotError(OddhandError):
    """A bot raised an error or played illegally. `fault.record` shows the position."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


# The network that comes with a game, without the search that `strong` adds to it.
TRAINED = "trained"
DESIGN_METRICS = ("lead_changes", "comebacks", "decided_at", "key_decisions", "deal_share")


@dataclass(frozen=True)
class UsersCode:
    """A bot or a metric, in a form that can be sent to another process."""

    name: str
    folder: str | None = None  # Where to look for code that is named by its module.
    given: Any = None  # The class, object or function, if it came from Python.

    @property
    def is_built_in(self) -> bool:
        return self.folder is None and self.given is None

    def source(self) -> Any:
        return self.given

    def fingerprint(self) -> str:
        """Changes with the code's module or data, so that edited code does not resume an old run."""
        if self.is_built_in:
            return self.name
        import cloudpickle

        source = self.source()
        try:
            code = Path(sys.modules[source.__module__].__file__ or "").read_bytes()
        except (OSError, KeyError, AttributeError):
            code = b""
        try:
            data = b"" if self.given is None else cloudpickle.dumps(source)
        except Exception as error:
            raise ExperimentError(f"{self.name} cannot be copied: {described(error)}") from None
        return hashlib.sha256(self.name.encode() + code + data).hexdigest()


@dataclass(frozen=True)
class Entrant(UsersCode):
    network: Network | None = None  # For a file from `oddhand train`, and for TRAINED once it is seated.

    @property
    def is_compiled(self) -> bool:
        return bool(self.network) or (self.is_built_in and self.name in QUICK_LEVELS)

    @property
    def searches(self) -> bool:
        return self.is_built_in and not self.is_compiled

    def source(self) -> Any:
        if self.folder is not None:
            return bots.resolve(self.name, self.folder)
        return self.network or (self.name if self.given is None else self.given)

    def fingerprint(self) -> str:
        return (
            hashlib.sha256(self.network.weights.tobytes()).hexdigest()
            if self.network
            else super().fingerprint()
        )

    def maker(self) -> Callable[[int], bots.Bot]:
        """From a seed, a fresh bot: one that remembered earlier games would tie results to the workers."""
        source = self.source()
        if isinstance(source, str | type | Network):
            return partial(bots.make, source)
        return lambda seed: copy.deepcopy(source)

    def seated(self, setting: Setting, may_start_afresh: bool = False) -> "Entrant":
        """With its network for this game, which must fit."""
        network = self.network
        if self.is_built_in and self.name == TRAINED and not network:
            network = network_of(setting.spec)
            if network is None and not may_start_afresh:
                raise ExperimentError(
                    f"{setting.spec.name} comes with no trained bot. Add --retrain, or name a file from "
                    "`oddhand train`."
                )
        if network:
            network.model(setting)
        return replace(self, network=network)


@dataclass(frozen=True)
class Metric(UsersCode):
    """One of the lab's own optional measures, or a user's function of a finished game."""

    path: str = ""  # As package.module:function.

    @property
    def has_values(self) -> bool:
        """Whether it gives each game a value of its own."""
        return not self.is_built_in or self.name not in ("cards", "deal_share")

    def source(self) -> Any:
        return self.given if self.folder is None else _load(self.path, self.folder)


def read_entrants(given: object) -> tuple[Entrant, ...]:
    """From one bot, a list of them, or names with commas between."""
    if isinstance(given, str):
        given = given.split(",")
    return tuple(map(_read_entrant, given if isinstance(given, Sequence) else [given]))


def read_lineup(given: object, players: int) -> tuple[Entrant, ...]:
    entrants = read_entrants(given)
    if len(entrants) not in (1, players):
        raise ExperimentError(f"Name one bot, or one for each of the {players} seats, not {len(entrants)}.")
    return entrants * (players // len(entrants))


def where_raised(error: BaseException) -> str:
    """The last line that ran outside oddhand, which is the user's or a library's."""
    frames, package = traceback.extract_tb(error.__traceback__), Path(__file__).parents[1]
    place = ([frame for frame in frames if package not in Path(frame.filename).parents] or frames)[-1]
    return f"{Path(place.filename).name}, line {place.lineno}"


def _read_entrant(given: object) -> Entrant:
    if not isinstance(given, str | os.PathLike):
        if not callable(getattr(given, "choose", None)):
            raise ExperimentError(f"A bot needs a method choose(view), and {quote(given)} has none.")
        kind = given if isinstance(given, type) else type(given)
        own_name = getattr(given, "name", None)
        return Entrant(printable(own_name) if isinstance(own_name, str) else kind.__name__, given=given)
    if plain_key(given) == TRAINED:
        return Entrant(TRAINED)
    name, folder = str(given).strip(), str(Path.cwd())
    is_word = not {":", "."} & set(name) and not os.path.isfile(name)  # noqa: PTH113 (Path's own can raise.)
    if is_word and plain_key(name) not in bots.LEVELS:
        own = " Name your own as package.module:Class, or by its file from `oddhand train`."
        raise ExperimentError(unknown("bot", name, (*bots.LEVELS, TRAINED)) + own)
    source = bots.resolve(given, folder)
    if isinstance(source, Network):
        return Entrant(printable(name), network=source)
    return Entrant(source) if isinstance(source, str) else Entrant(name, folder)


def _load(name: str, folder: str) -> Any:
    return bots.import_named(name, folder, "metric", "function", ExperimentError)


def read_metrics(given: object, taken: Collection[str]) -> tuple[Metric, ...]:
    """From names with commas between, a function, a list of those, or a mapping from names to functions."""
    if isinstance(given, Mapping):
        metrics = [_read_metric(each, printable(str(name))) for name, each in given.items()]
    else:
        listed = [] if given is None else given if isinstance(given, list | tuple) else [given]
        listed = [part for each in listed for part in (each.split(",") if isinstance(each, str) else [each])]
        groups = [DESIGN_METRICS if plain_key(each) == "design" else [each] for each in listed]
        metrics = [_read_metric(each) for group in groups for each in group]
        metrics = [
            *dict.fromkeys(m for m in metrics if m.is_built_in),
            *(m for m in metrics if not m.is_built_in),
        ]
    names = [metric.name for metric in metrics]
    for metric in metrics:
        if names.count(metric.name) > 1 or (metric.name in taken and not metric.is_built_in):
            raise ExperimentError(f"Two figures would be called {quote(metric.name)}. Rename your metric.")
    return tuple(metrics)


def _read_metric(given: object, name: str = "") -> Metric:
    if isinstance(given, str) and ":" not in given:
        if plain_key(given) not in (*DESIGN_METRICS, "cards"):
            names = ("design", *DESIGN_METRICS, "cards")
            raise ExperimentError(
                unknown("metric", given, names) + " Name your own as package.module:function."
            )
        return Metric(str(plain_key(given)))
    if isinstance(given, str):
        metric = Metric(given.strip().partition(":")[2], str(Path.cwd()), path=given.strip())
    else:
        metric = Metric(printable(getattr(given, "__name__", "metric")).strip("<>"), given=given)
    function = metric.source()
    try:
        with suppress(ValueError):  # Some built-in functions have no signature.
            inspect.signature(function).bind(None)
    except TypeError:
        raise ExperimentError(
            f"The metric {metric.name} must be a function of one argument, the finished game."
        ) from None
    return replace(metric, name=name or metric.name)

"""Learning to play any game from its rules. Needs the extra `train`."""

import hashlib
import json
import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddhand import bots
from oddhand.bots import weights
from oddhand.bots.inputs import Floats
from oddhand.bots.training.selfplay import FROZEN
from oddhand.bots.weights import Network
from oddhand.core.encoding import REWARDS
from oddhand.core.errors import FileError, OddhandError, RuleError, quote, unknown
from oddhand.core.files import read_file
from oddhand.core.options import plain_key, whole_number
from oddhand.core.rng import derive, key_of
from oddhand.games import Setting, choose
from oddhand.kernels.playout import QUICK_LEVELS

if TYPE_CHECKING:
    from oddhand.bots.training.rounds import Plan, Run

__all__ = ["exploit", "train"]

_CURVE_POINTS = 10
_SECONDS_BETWEEN_SAVES = 60
_MOST_MINUTES, _MOST_GAMES = 1_000_000, 10_000_000
# Fresh games against a compiled bot and a Python one. Long games are fewer.
_TEST_GAMES, _TEST_MOVES = (40_000, 400), 4_000_000
_FRESH_GAMES = 1


@dataclass(frozen=True)
class Length:
    """How long a run lasts: a number of steps, which repeats, or else of minutes."""

    minutes: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        if (self.minutes is None) == (self.steps is None):
            raise RuleError("Give either minutes or steps.")
        if self.steps is not None and (whole_number(self.steps) or 0) < 1:
            raise RuleError(f"Steps are a whole number from 1, not {quote(self.steps)}.")
        if self.minutes is not None and not (
            isinstance(self.minutes, int | float) and 0 < self.minutes <= _MOST_MINUTES
        ):
            raise RuleError(f"Minutes are above 0 and at most {_MOST_MINUTES:,}, not {quote(self.minutes)}.")

    def share(self, steps: int, seconds: float) -> float:
        return min(1, steps / self.steps if self.steps else seconds / 60 / (self.minutes or 1))


@dataclass(frozen=True)
class Point:
    """A point of the learning curve: against casual bots (or random ones), or against the exploited bot."""

    steps: int
    seconds: float
    share: float
    margin: float
    points: float


@dataclass(frozen=True)
class Progress:
    done: float  # From 0 to 1.
    steps: int
    seconds: float
    curve: list[Point]


def train(
    game: object,
    players: int | Sequence[int] | None = None,
    rules: Mapping[str, Any] | None = None,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    reward: str = "win",
    seed: int = 0,
    vary: Mapping[str, Sequence[Any]] | None = None,
    sparring: float = 0,
    distil: bool = True,
    start: object = None,
    output: Path | str | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Network:
    """Learn by self-play.

    With `output`, the network is saved as it learns, and an interrupted call resumes.
    """
    length = Length(minutes, steps)
    sizes = list(players) if isinstance(players, Sequence) and players else [players]
    settings = [choose(game, size, rules) for size in sizes]
    if not 0 <= sparring <= 1:
        raise RuleError(f"Sparring is a share from 0 to 1, not {quote(sparring)}.")
    varied = _read_varied(settings[0], vary or {})
    # A specialist in two seats would be a poor start for larger tables.
    largest = max(settings, key=lambda setting: setting.players)
    network = None if start is None else bots.network_behind(start, largest)
    if start is not None and network is None:
        raise RuleError(f"{quote(start)} has no network to start from.")
    if network and (unseen := [key for key in varied if key not in network.about.varied]):
        raise RuleError(f"The network to start from has no input for {unseen[0]}. Vary it in a fresh run.")
    plan = _rounds().Plan(
        settings[0],
        [each.players for each in settings],
        varied,
        _read_reward(reward),
        seed,
        sparring,
        network,
        distils=distil,
    )
    return _run(plan, length, Path(output) if output else None, progress).network


@dataclass(frozen=True)
class Exploit:
    """How a best response did in fresh games. Intervals are of 95%."""

    share: float
    low: float
    high: float
    even_share: float
    points: float  # Its mean gain in a game.
    points_margin: float
    games: int
    steps: int
    seconds: float
    against: str  # "bot", or "network" for a level's network without its search.


def exploit(
    game: object,
    bot: object,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    reward: str = "win",
    seed: int = 0,
    games: int | None = None,
    search: bool = False,
    output: Path | str | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Exploit:
    """Train one seat against the bot in all the others, starting from the bot's own network if it has one.

    A level that searches is too slow to train against, so its network stands in. With `search`, the fresh
    games are played against the level itself.
    """
    length, setting, source = Length(minutes, steps), choose(game, players, rules), bots.resolve(bot)
    if games is not None and not 2 * setting.players <= (whole_number(games) or 0) <= _MOST_GAMES:
        raise RuleError(f"Games are from {2 * setting.players} to {_MOST_GAMES:,}, not {quote(games)}.")
    network, is_quick, rounds = bots.network_behind(bot, setting), source in QUICK_LEVELS, _rounds()
    searches = isinstance(source, str) and not is_quick
    if searches and network is None:
        raise RuleError(f"{setting.spec.name} has no network for {source}. Name a file from `oddhand train`.")
    rivals = QUICK_LEVELS.index(str(source)) if is_quick else FROZEN
    start, python_rival = (
        network or weights.network_for(setting),
        source if isinstance(source, type) else None,
    )
    plan = rounds.Plan(
        setting, [setting.players], {}, _read_reward(reward), seed, 0, start, rivals, network, python_rival
    )
    started = time.monotonic()
    run = _run(plan, length, Path(output) if output else None, progress, rival=str(bot))
    seconds, is_slow = time.monotonic() - started, python_rival is not None or (searches and search)
    deals, key = (games or _TEST_GAMES[is_slow]) // setting.players, derive(key_of(seed), _FRESH_GAMES)
    if is_slow:
        results = rounds.play_bots(setting, run.network, source, deals, key)
    else:
        results = run.test(_TEST_MOVES if games is None else 1 << 60, deals, key)
    (share, points), (margin, points_margin) = results.mean(0).tolist(), _margins(results)
    against = "network" if searches and not search else "bot"
    return Exploit(
        share,
        max(0.0, share - margin),
        min(1.0, share + margin),
        1 / setting.players,
        points,
        points_margin,
        len(results) * setting.players,
        run.rounds * rounds.ROUND,
        seconds,
        against,
    )


def _read_reward(reward: object) -> str:
    if plain_key(reward) not in REWARDS:
        raise RuleError(unknown("reward", reward, REWARDS))
    return str(plain_key(reward))


def _margins(results: Floats) -> list[float]:
    """Deals that all end alike still leave a doubt, by the rule of three."""
    deals = len(results)
    return [max(1.96 * float(spread) / math.sqrt(deals), 3 / deals) for spread in results.std(0, ddof=1)]


def _rounds() -> Any:
    """The module that needs JAX."""
    try:
        from oddhand.bots.training import rounds
    except ModuleNotFoundError as error:
        raise OddhandError(
            f"Training needs the train extra ({error}). In a clone of oddhand, run `uv sync --extra train` "
            'or `pip install ".[train]"`.'
        ) from None
    return rounds


def _read_varied(setting: Setting, vary: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
    """Each rule's values, checked, with the setting's own value first."""
    rules, varied = setting.options.to_dict(), {}
    for given, values in vary.items():
        key = str(plain_key(given))
        checked = [setting.spec.options.read({**rules, key: value}).to_dict()[key] for value in values]
        distinct = list({json.dumps(value): value for value in (rules.get(key), *checked)}.values())
        if len(distinct) < 2:
            raise RuleError(f"To vary {quote(key)}, give a value other than {quote(distinct[0])}.")
        varied[key] = distinct
    return varied


def _run(
    plan: "Plan",
    length: Length,
    output: Path | None,
    progress: Callable[[Progress], object] | None,
    rival: str = "",
) -> "Run":
    rounds, checkpoint = _rounds(), _Checkpoint(output, plan, length, rival)
    run: Run = rounds.Run(plan)
    seconds, curve = checkpoint.resume(run)
    last_save = seconds
    state = run.saved(), seconds, curve
    checkpoint.write(*state)
    try:
        while (done := length.share(run.rounds * rounds.ROUND, seconds)) < 1:
            started = time.monotonic()
            run.advance(done)
            # The first round mostly compiles.
            seconds += time.monotonic() - started if run.rounds > 1 else 0
            steps = run.rounds * rounds.ROUND
            now = length.share(steps, seconds)
            if progress and int(now * _CURVE_POINTS) > int(done * _CURVE_POINTS):
                curve = [*curve, _measured(run, steps, seconds)]
            state = run.saved(), seconds, curve
            if progress:
                progress(Progress(now, steps, seconds, curve))
            if output and seconds - last_save > _SECONDS_BETWEEN_SAVES:
                checkpoint.write(*state)
                last_save = seconds
    except KeyboardInterrupt:
        checkpoint.write(*state)
        raise
    if output:
        run.network.save(output)
    checkpoint.remove()
    return run


def _measured(run: "Run", steps: int, seconds: float) -> Point:
    moves = min(max(steps // 8, 20_000), 400_000)
    results = run.test(moves, moves // 10, key=0)
    share, points = results.mean(0).tolist()
    return Point(steps, seconds, share, _margins(results)[0], points)


class _Checkpoint:
    """A run's state, kept beside its output until it ends.

    An older network at the output stays until then.
    """

    def __init__(self, output: Path | None, plan: "Plan", length: Length, rival: str) -> None:
        if output and output.is_dir():
            raise FileError(f"Cannot write {output}: it is a folder.")
        self._path = output and output.with_name(f"{output.name}.unfinished")
        start = plan.start and hashlib.sha256(plan.start.weights.tobytes()).hexdigest()
        setting = plan.setting.spec.name, plan.setting.options.to_dict(), plan.players, plan.varied
        self._plan = json.dumps(
            [setting, plan.reward, plan.seed, plan.sparring, plan.distils, start, asdict(length), rival]
        )

    def resume(self, run: "Run") -> tuple[float, list[Point]]:
        if not self._path or not self._path.exists():
            return 0.0, []
        header, arrays = read_file(self._path, weights.MOST_BYTES, weights.read_archive)
        if header.get("plan") != self._plan:
            raise FileError(
                f"{self._path} holds an unfinished run with other settings. Repeat that command to "
                f"finish it, "
                "delete the file, or choose another output."
            )
        try:
            run.restore(arrays)
            return float(header["seconds"]), [Point(**point) for point in header["curve"]]
        except (KeyError, TypeError, ValueError):
            raise FileError(f"{self._path} is damaged. Delete it to start again.") from None

    def write(self, arrays: dict[str, Any], seconds: float, curve: list[Point]) -> None:
        if self._path:
            header = {
                "format": weights.FORMAT,
                "plan": self._plan,
                "seconds": seconds,
                "curve": list(map(asdict, curve)),
            }
            weights.write_archive(self._path, header, **arrays)

    def remove(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)

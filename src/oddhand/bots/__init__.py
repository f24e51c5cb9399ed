"""The bots. Any object with `choose(view)` is one. numpy and numba are loaded only when a bot needs them."""

import importlib
import inspect
import os
import sys
from collections import Counter
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from oddhand.bots.warming import is_compiled, is_loaded, warm
from oddhand.core.errors import MoveError, OddhandError, RuleError, quote, unknown
from oddhand.core.options import plain_key
from oddhand.core.rng import Rng, derive, key_of
from oddhand.core.view import View
from oddhand.games import Setting, find
from oddhand.kernels.playout import CASUAL, QUICK_LEVELS, quick_move

if TYPE_CHECKING:
    from oddhand.bots.weights import Network

__all__ = ["LEVELS", "Bot", "bot", "is_loaded", "read_level", "ready", "resolve", "warm"]

LEVELS = (*QUICK_LEVELS, "strong", "expert")
_CASUAL_DRAWS = 256
_LONGEST_TEXT = 300


class Bot(Protocol):
    def choose(self, view: View) -> str: ...


class _OwnBot:
    def __init__(self, key: int) -> None:
        self._key, self._rng = key, Rng(key)

    def choose(self, view: View) -> str:
        check_turn(view, "A bot")
        return view.spec.notation.write(view.known, self._move(view))

    def policy(self, view: View) -> dict[str, float]:
        """The probability of each legal move that `choose` may make. Asking changes nothing."""
        check_turn(view, "A bot")
        odds = self._odds(view)
        total = sum(odds.values())
        return {view.spec.notation.write(view.known, move): odds[move] / total for move in sorted(odds)}

    def _move(self, view: View) -> int:
        odds = self._odds(view)
        left = self._rng.fraction() * sum(odds.values())
        for move, chance in odds.items():
            left -= chance
            if left < 0:
                return move
        return max(odds, key=odds.__getitem__)

    def _odds(self, view: View) -> dict[int, float]:
        raise NotImplementedError


class QuickBot(_OwnBot):
    def __init__(self, level: int, key: int) -> None:
        super().__init__(key)
        self._level = level

    def _move(self, view: View) -> int:
        return quick_move(view.known, self._level, self._rng)

    def _odds(self, view: View) -> dict[int, float]:
        """Rules of thumb that draw lots are sampled."""
        known, rng = view.known, Rng()
        rules = view.spec.part("casual") if self._level == CASUAL else None
        move = rules.casual_move(known, rng) if rules else -1
        if rng == Rng():
            return dict.fromkeys([move] if known.is_legal(move) else known.legal_moves(), 1.0)
        return dict(Counter(quick_move(known, CASUAL, rng) for _ in range(_CASUAL_DRAWS)))


class SearchBot(_OwnBot):
    def __init__(self, level: str, key: int, effort: float, seconds: float | None) -> None:
        super().__init__(key)
        self._level, self._effort, self._seconds = level, effort, seconds

    def _odds(self, view: View) -> dict[int, float]:
        from oddhand.bots.search import BUDGETS, Search

        search = Search.from_view(view, derive(self._key, view.move_count), reads_styles=True)
        budget = BUDGETS[self._level]
        if not self._effort and not search.has_network:
            return QuickBot(CASUAL, 0)._odds(view)
        return search.policy(budget._replace(work=budget.work * self._effort), self._seconds)


class TrainedBot(_OwnBot):
    """A network alone. It needs only numpy."""

    def __init__(self, network: "Network", key: int) -> None:
        super().__init__(key)
        self.network = network

    def _odds(self, view: View) -> dict[int, float]:
        from oddhand.bots.inputs import MOVE
        from oddhand.bots.network import policy_at, sharpen

        model = self.network.model(Setting(view.spec, view.players, view.options))
        count = policy_at(view.known, model)
        sharpen(model.probabilities, count, model.needs_mixing)
        odds = zip(model.encoder.options[:count, MOVE].tolist(), model.probabilities.tolist(), strict=False)
        return {move: chance for move, chance in odds if chance}


def check_turn(view: View, asker: str) -> None:
    if view.seat is None or view.seat != view.to_move:
        raise MoveError(f"{asker} needs the view of the seat on turn.")


def check_effort(effort: object) -> None:
    if not isinstance(effort, int | float) or not 0 <= effort <= 1000:
        raise RuleError(f"Effort is a number from 0 to 1000, not {quote(effort)}.")


def read_level(level: object) -> str:
    """For a name that comes from a browser or a record, which must never load anything."""
    name = plain_key(level)
    if name not in LEVELS:
        raise RuleError(unknown("bot level", level, LEVELS))
    return str(name)


def bot(
    level: "str | os.PathLike[str]",
    seed: int | None = None,
    *,
    effort: float = 1,
    seconds: float | None = None,
) -> Any:
    """A bot: one of the `LEVELS`, `package.module:Class`, or the path of a file from `oddhand train`.

    With a seed, the same views in the same order get the same moves. A level that searches does `effort`
    times its usual work, and stops sooner after `seconds`. With no effort it needs nothing compiled.
    """
    check_effort(effort)
    return make(resolve(level), seed, effort, seconds)


def make(
    source: "str | type | Network", seed: int | None, effort: float = 1, seconds: float | None = None
) -> Any:
    """A bot from what `resolve` gave."""
    key = key_of(seed)
    if isinstance(source, type):
        return source(seed=seed) if "seed" in inspect.signature(source).parameters else source()
    if not isinstance(source, str):
        return TrainedBot(source, key)
    return (
        QuickBot(QUICK_LEVELS.index(source), key)
        if source in QUICK_LEVELS
        else SearchBot(source, key, effort, seconds)
    )


def resolve(name: object, folder: str | None = None) -> "str | type | Network":
    """The level, class or network that the user has named.

    Modules and files are also looked for in the folder.
    """
    if plain_key(name) in LEVELS:
        return str(plain_key(name))
    if isinstance(name, str | os.PathLike):
        text = str(os.fspath(name)).strip()
        path = Path(folder or "", os.path.expanduser(text))  # noqa: PTH111 (Path's own can raise.)
        if text.lower().endswith(".npz") or isinstance(name, os.PathLike) or os.path.isfile(path):  # noqa: PTH113
            from oddhand.bots.weights import load

            return load(path)
        if ":" in text:
            return _imported(text, folder or str(Path.cwd()))
    own = " Name your own as package.module:Class, or by its file from `oddhand train`."
    raise RuleError(unknown("bot level", name, LEVELS) + own)


def described(error: BaseException) -> str:
    """An error of someone's bot, short and safe to print."""
    return printable(f"{type(error).__name__}: {error}".removesuffix(": "))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text[:_LONGEST_TEXT])


def import_named(name: str, folder: str, what: str, form: str, refusal: type[OddhandError]) -> Any:
    """The user's own bot or metric (`what`), named as `package.module:form`."""
    module, _, path = name.partition(":")
    module = module.removesuffix(".py")
    if not all(part.isidentifier() for part in f"{module}.{path}".split(".")):
        raise refusal(f"Name your own {what} as package.module:{form}, not {quote(name)}.")
    # Last, so that a stray file in the folder cannot stand in for a library.
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        return reduce(getattr, path.split("."), importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise refusal(f"Cannot load the {what} {name}. {described(error)}") from None


def _imported(name: str, folder: str) -> type:
    found = import_named(name, folder, "bot", "Class", RuleError)
    if not isinstance(found, type) or not callable(getattr(found, "choose", None)):
        raise RuleError(f"The bot {name} must be a class with a method choose(view).")
    try:
        signature = inspect.signature(found)
        signature.bind(**({"seed": 0} if "seed" in signature.parameters else {}))
    except TypeError as error:
        raise RuleError(f"The bot {name} must need no argument but seed: {error}.") from None
    return found


def network_behind(name: object, setting: Setting) -> "Network | None":
    """The network that a named bot plays or searches with, if it has one. It must fit the setting."""
    from oddhand.bots.weights import Network, network_for

    source = name if isinstance(name, Network) else resolve(name)
    network = network_for(setting) if source in ("strong", "expert") else source
    if not isinstance(network, Network):
        return None
    network.model(setting)
    return network


def ready(game: str, level: str = "expert") -> bool:
    """Whether the level can move without waiting for a compile. The coach is ready when the expert is."""
    return read_level(level) in QUICK_LEVELS or is_compiled(find(game))

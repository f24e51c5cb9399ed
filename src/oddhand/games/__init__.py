"""The registry of games: the three built in, those of installed packages, and those loaded from files."""

import hashlib
import importlib.util
import linecache
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from oddhand import words
from oddhand.core.errors import FileError, GameError, OddhandError, RuleError, quote, unknown
from oddhand.core.files import expanded
from oddhand.core.house_rules import HouseRules
from oddhand.core.options import Options, plain_key, with_plain_keys
from oddhand.core.spec import GameSpec, spec_of
from oddhand.core.state import CardGame
from oddhand.core.wording import words_of
from oddhand.games.angel import Angel
from oddhand.games.basketball import Basketball
from oddhand.games.mixture import Mixture

ENTRY_POINTS = "oddhand.games"
BUILT_IN = ("basketball", "mixture", "angel")


class _Registry(Mapping[str, GameSpec]):
    """Installed games are all loaded together, when any name but a built-in one is first needed."""

    def __init__(self) -> None:
        self._specs: dict[str, GameSpec] = {}
        self._has_looked, self._lock = False, threading.RLock()
        self.broken: dict[str, str] = {}  # Why each installed game that did not load failed.

    def add(self, game: type[CardGame], replaces: bool = True) -> GameSpec:
        spec = spec_of(game)
        earlier = self._specs.get(spec.name, spec)
        if earlier is not spec and (spec.name in BUILT_IN or not replaces):
            raise GameError(f"There is already a game called {spec.name}. Give this one another name.")
        words.add_source(spec.name, partial(words_of, spec))
        self._specs[spec.name] = spec
        return spec

    def __getitem__(self, name: str) -> GameSpec:
        return (self._specs if name in self._specs else self._all())[name]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._all()))

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[str, GameSpec]:
        with self._lock:
            if not self._has_looked:
                self._has_looked = True
                self._load_installed()
        return self._specs

    def _load_installed(self) -> None:
        from importlib.metadata import entry_points

        # A file or a class that the user has named comes before an installed game of the same name.
        named = set(self._specs) - set(BUILT_IN)
        for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
            try:
                found = entry.load()
                game = _game_in(found) if isinstance(found, ModuleType) else found
                if not (isinstance(game, type) and issubclass(game, CardGame)):
                    raise GameError(f"{entry.value} is neither a CardGame nor a module that declares one.")
                if spec_of(game).name not in named:
                    self.add(game, replaces=False)
            except (Exception, SystemExit) as error:
                self.broken[entry.name] = f"The installed game {entry.name} does not load. {explained(error)}"
                warnings.warn(self.broken[entry.name], stacklevel=2)


GAMES = _Registry()
for _game in (Basketball, Mixture, Angel):
    GAMES.add(_game)


def find(name: object) -> GameSpec:
    """A known game. The name may come from a record or a browser, so it is never taken for a path."""
    if isinstance(name, GameSpec):
        return name
    key = plain_key(name)
    if not isinstance(key, str) or key not in GAMES:
        message = (isinstance(key, str) and GAMES.broken.get(key)) or unknown("game", name, GAMES)
        raise RuleError(message, kind="unknown_game", name=name)
    return GAMES[key]


def guide_file(spec: GameSpec) -> Path | None:
    """What fixes the game's guided first deal. A variant's would deal other cards, so it inherits none."""
    file = Path(spec.part("web"), "guide.json") if spec.owner_of("web") is spec.state else None
    return file if file and file.is_file() else None


def load(game: object) -> GameSpec:
    """A game as the user names it: by its name, its class, or the path of a file that declares it."""
    if isinstance(game, type) and issubclass(game, CardGame):
        return GAMES.add(game)
    if isinstance(game, os.PathLike) or (isinstance(game, str) and game.strip().lower().endswith(".py")):
        path = expanded(os.fspath(game).strip())
        spec = GAMES.add(_game_in(_imported(path)))
        spec.path = str(path.resolve())
        return spec
    return find(game)


def _imported(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FileError(f"Cannot read the game {quote(str(path))}: {reason}.") from None
    try:
        text = importlib.util.decode_source(source)
    except (SyntaxError, UnicodeError):
        text = "\0"
    if "\0" in text:
        raise FileError(f"The game {str(path)!r} is not UTF-8 text. Save it as UTF-8.")
    path = path.resolve()
    # Named by its text too, so that an edited file is read afresh.
    name = f"oddhand_game_{hashlib.sha256(os.fsencode(path) + source).hexdigest()[:12]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        linecache.checkcache(str(path))
        # As for a script, the modules beside it can be imported.
        sys.path.append(str(path.parent))
        try:
            exec(compile(text, str(path), "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise GameError(explained(error, str(path))) from error
        finally:
            sys.path.remove(str(path.parent))
    return sys.modules[name]


def _game_in(module: ModuleType) -> type[CardGame]:
    classes = {
        value for value in vars(module).values() if isinstance(value, type) and issubclass(value, CardGame)
    }
    own = [game for game in classes if game.__module__ == module.__name__]
    last = [game for game in own if not any(other is not game and issubclass(other, game) for other in own)]
    if len(last) != 1:
        names = ", ".join(sorted(game.__name__ for game in last)) or "none"
        raise GameError(f"{module.__file__} must declare exactly one subclass of CardGame. It has: {names}.")
    return last[0]


def explained(error: BaseException, file: str = "") -> str:
    """An error of an author's code, at the last line of theirs that ran."""
    problem = str(error) if isinstance(error, OddhandError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}."
    ours = (str(Path(__file__).parents[1]), str(Path(os.__file__).parent), "<")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename == file or not frame.filename.startswith(ours)]
    if ", line " in problem or not theirs:
        return problem if ", line " in problem or not file else f"{file}: {problem}"
    return f"{theirs[-1].filename}, line {theirs[-1].lineno}: {problem}"


@dataclass(frozen=True)
class Setting:
    """A game, a table size and rules that are known to go together."""

    spec: GameSpec
    players: int
    options: Options

    def start(self) -> Any:
        """The position before the first deal."""
        return self.spec.set_up(self.options, self.players)


def settle(
    game: object,
    players: object = None,
    rules: Mapping[str, Any] | None = None,
    saved: HouseRules | None = None,
) -> Setting:
    """Check a choice of known game, players and rules. What is given overrides the saved house rules."""
    if saved is not None:
        if game is None and saved.game is None:
            message = 'The house rules name no game. Add a line such as: game = "angel"'
            raise RuleError(message, kind="no_game")
        if game is not None and saved.game is not None and find(game).name != find(saved.game).name:
            raise RuleError(f"The house rules are for {find(saved.game).name}, not {quote(find(game).name)}.")
        game = saved.game if game is None else game
        players = saved.players if players is None else players
        rules = {**saved.rules, **with_plain_keys(rules or {})}
    spec = find(game)
    return Setting(spec, spec.read_players(players), spec.options.read(rules))


def choose(
    game: object,
    players: object = None,
    rules: Mapping[str, Any] | None = None,
    saved: HouseRules | None = None,
) -> Setting:
    """`settle` for a game that the user names on the command line or in Python, where a file will do too."""
    return settle(None if game is None else load(game), players, rules, saved)

"""Compiling a game's search ahead of need. That is done in a subprocess, since it would stall this one."""

import subprocess
import sys
import threading

from oddhand import games
from oddhand.core.game import Game, shuffler_for
from oddhand.core.spec import GameSpec

_PROGRAM = "import sys; from oddhand.bots.warming import load; load(sys.argv[1])"

_lock = threading.Lock()
_started: set[GameSpec] = set()


def is_compiled(spec: GameSpec) -> bool:
    from oddhand.bots.rollouts import roll_out
    from oddhand.jit import is_ready

    return is_ready(roll_out, spec.state)


def is_loaded(game: str) -> bool:
    """Whether a search would start at once, with nothing to compile or read from the cache."""
    from oddhand.bots.rollouts import roll_out
    from oddhand.jit.compiling import has_run

    return has_run(roll_out, games.find(game).state)


def warm(game: str) -> None:
    """Start compiling and loading the game's search, unless that is done or under way. Returns at once."""
    spec = games.find(game)
    with _lock:
        if spec not in _started:
            _started.add(spec)
            threading.Thread(target=_compile, args=(spec,), name=f"warm {spec.name}", daemon=True).start()


def load(game: object) -> None:
    """Compile the game's search in this process, or load it from the cache."""
    from oddhand.bots.search import Search

    spec = games.load(game)
    table = Game(spec, spec.options.read(None), spec.default_players, 0, shuffler_for(0))
    view = table.view(table.to_move)
    Search.from_view(view, key=0).sample([], 0, 0)


def _compile(spec: GameSpec) -> None:
    from oddhand.bots.rollouts import roll_out
    from oddhand.jit.cache import folder_for, is_writable

    # With no cache to hand the code over in, it can only be compiled here.
    if not is_compiled(spec) and is_writable(folder_for(roll_out, spec.state)):
        quiet = subprocess.DEVNULL
        # -P: nothing is imported from the folder that we happened to be started in.
        command = [sys.executable, "-P", "-c", _PROGRAM, spec.path or spec.name]
        subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=False)
    load(spec)

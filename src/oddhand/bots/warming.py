"""Compiling a game's search ahead of need. That is done in a subprocess, since it would stall this one."""

import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from oddhand import games
from oddhand.core.game import Game, shuffler_for
from oddhand.core.spec import GameSpec

_PROGRAM = "import sys; from oddhand.bots.warming import load; load(sys.argv[1])"

_lock = threading.Lock()
_started: set[GameSpec] = set()


def _kernels(spec: GameSpec) -> list[Callable[..., Any]]:
    from oddhand.bots.rollouts import roll_out
    from oddhand.bots.search import own_strategy

    own = own_strategy(spec)
    return list(own.kernels()) if own else [roll_out]


def is_compiled(spec: GameSpec) -> bool:
    from oddhand.jit import is_ready

    return all(is_ready(kernel, spec.state) for kernel in _kernels(spec))


def is_loaded(game: str) -> bool:
    """Whether a search would start at once, with nothing to compile or read from the cache."""
    from oddhand.jit.compiling import has_run

    spec = games.find(game)
    return all(has_run(kernel, spec.state) for kernel in _kernels(spec))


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

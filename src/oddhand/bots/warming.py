"""Compiling a game's search ahead of need. That is done in a subprocess, since it would stall this one."""

import subprocess
import sys
import threading

from oddhand import games
from oddhand.core.game import Game, shuffler_for
from oddhand.core.spec import GameSpec
from oddhand.games import find

_PROGRAM = "import sys; from oddhand.bots.warming import load; load(sys.argv[1])"

_lock = threading.Lock()
_started: set[str] = set()


def is_compiled(spec: GameSpec) -> bool:
    from oddhand.bots.rollouts import kernels_of
    from oddhand.jit import is_ready

    return all(is_ready(kernel, spec.state) for kernel in kernels_of(spec))


def warm(game: str) -> None:
    """Start compiling the game's search, unless that is done or under way. Returns at once."""
    spec = find(game)
    with _lock:
        if spec.name not in _started:
            _started.add(spec.name)
            threading.Thread(target=_compile, args=(spec,), name=f"warm {spec.name}", daemon=True).start()


def load(game: object) -> None:
    """Compile the game's search in this process, or load it from the cache."""
    from oddhand.bots.rollouts import from_view

    spec = games.load(game)
    table = Game(spec, spec.options.read(None), spec.default_players, 0, shuffler_for(0))
    from_view(table.view(table.to_move), skilled=True, key=0).take([], 0)


def _compile(spec: GameSpec) -> None:
    from oddhand.bots.rollouts import kernels_of
    from oddhand.jit.cache import folder_for, is_writable

    if not is_compiled(spec) and is_writable(folder_for(kernels_of(spec)[0], spec.state)):
        quiet = subprocess.DEVNULL
        # -P: nothing is imported from the folder that we happened to be started in.
        command = [sys.executable, "-P", "-c", _PROGRAM, spec.path or spec.name]
        subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=False)
    if not is_compiled(spec):
        # With no cache to hand the code over in, it can only be compiled here.
        load(spec.name)

"""Compiling a kernel for a game, or running it as plain Python where that cannot be done."""

import multiprocessing
import os
import pickle
import threading
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from filelock import FileLock

from oddhand.jit.cache import folder_for, is_writable, numba_version
from oddhand.jit.packing import CLASS_OF, Unpacked
from oddhand.jit.rewriting import CannotCompile

F = TypeVar("F", bound=Callable[..., Any])

_REFUSAL = "cannot-compile.txt"
# On a network disk, a lock can outlive the process that took it.
_LOCK_SECONDS = 120

_lock = threading.RLock()
_kernels: dict[tuple[object, type], "_Kernel"] = {}
_warned: set[type] = set()


class NotCompiledWarning(UserWarning):
    """A game runs as plain Python."""


def compiled(kernel: F, game: type) -> F:
    """The kernel for one game. Its first call compiles it, or loads it from the cache.

    A kernel is a plain function. It may call other plain functions and the methods of packed positions and
    generators. It releases the GIL and cannot allocate, so the caller passes in its arrays.
    """
    with _lock:
        if (kernel, game) not in _kernels:
            _kernels[kernel, game] = _Kernel(kernel, game)
        return cast(F, _kernels[kernel, game])


def is_ready(kernel: Callable[..., Any], game: type) -> bool:
    """Whether a call would start without a compile. Quick, and does not load numba."""
    found = _kernels.get((kernel, game))
    if (found and found.run) or why_not_compiled(kernel, game):
        return True
    try:
        return any(folder_for(kernel, game).glob("*/*.nbc"))
    except OSError:
        return False


def has_run(kernel: Callable[..., Any], game: type) -> bool:
    """Whether the kernel is in this process already."""
    found = _kernels.get((kernel, game))
    return bool(found and found.run)


def why_not_compiled(kernel: Callable[..., Any], game: type) -> str | None:
    """Why the kernel runs as plain Python, as far as is known without trying to compile it."""
    if os.environ.get("NUMBA_DISABLE_JIT", "0").strip() not in ("", "0"):
        return "NUMBA_DISABLE_JIT is set."
    if numba_version() is None:
        return "numba is not installed."
    if (found := _kernels.get((kernel, game))) and found.run:
        return found.refusal
    try:
        return (folder_for(kernel, game) / _REFUSAL).read_text(encoding="utf-8")
    except OSError:
        return None


@cache
def _warn_of_cache(root: Path) -> None:
    # The lab's workers would each say it again.
    if multiprocessing.parent_process() is None:
        message = (
            f"Compiled code cannot be kept in {root}, so each run compiles afresh. "
            "Set ODDHAND_CACHE to a writable folder."
        )
        warnings.warn(message, stacklevel=2)


class _Kernel:
    def __init__(self, kernel: Callable[..., Any], game: Any) -> None:
        self._kernel, self._game, self._lock = kernel, game, threading.Lock()
        self.run: Callable[..., Any] | None = None
        self.refusal: str | None = None

    def __call__(self, *args: Any) -> Any:
        return (self.run or self._prepared(args))(*args)

    def _prepared(self, args: tuple[Any, ...]) -> Callable[..., Any]:
        with self._lock:
            if self.run is None:
                self.refusal = why_not_compiled(self._kernel, self._game)
                try:
                    self.run = partial(run_plain, self._kernel) if self.refusal else self._compile(args)
                except CannotCompile as error:
                    self.refusal, self.run = str(error), partial(run_plain, self._kernel)
            if self.refusal and self._game not in _warned:
                _warned.add(self._game)
                name = self._game.schema.spec.name
                message = f"{name} is not compiled, so it runs several hundred times slower. {self.refusal}"
                warnings.warn(message, NotCompiledWarning, stacklevel=3)
            return self.run

    def _compile(self, args: tuple[Any, ...]) -> Callable[..., Any]:
        try:
            from oddhand.jit import bridge
        except (ImportError, OSError) as error:
            raise CannotCompile(f"numba does not load: {error}") from None
        folder = folder_for(self._kernel, self._game)
        if is_writable(folder):
            # A network disk can fail at any read, and a shared folder can hold another user's files.
            with suppress(OSError):
                return self._compile_into(folder, args)
        _warn_of_cache(folder.parents[1])
        self.dispatcher = bridge.dispatcher_for(self._kernel, None)
        bridge.compile_for(self.dispatcher, args)
        return cast(Callable[..., Any], self.dispatcher)

    def _compile_into(self, folder: Path, args: tuple[Any, ...]) -> Callable[..., Any]:
        from oddhand.jit import bridge

        self.dispatcher = dispatcher = bridge.dispatcher_for(self._kernel, folder)
        with ExitStack() as stack:
            # The lock only saves compiling twice, and some network disks have no locks.
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(folder / "lock", timeout=_LOCK_SECONDS))
            try:
                bridge.compile_for(dispatcher, args)
            except (EOFError, pickle.UnpicklingError):
                # numba does not sync its files, so a power cut can leave them cut short.
                for file in folder.glob("*/*.nb[ci]"):
                    file.unlink()
                bridge.compile_for(dispatcher, args)
            except CannotCompile as error:
                with suppress(OSError):
                    if error.is_lasting:
                        (folder / _REFUSAL).write_text(str(error), encoding="utf-8")
                raise
        return cast(Callable[..., Any], dispatcher)


def run_plain(kernel: Callable[..., Any], *args: Any) -> Any:
    """The kernel as plain Python, on the same packed arguments."""
    opened: list[Unpacked] = []

    def plain(arg: Any) -> Any:
        if isinstance(arg, tuple):
            items = [plain(item) for item in arg]
            return type(arg)(*items) if hasattr(arg, "_fields") else tuple(items)
        if isinstance(arg, np.ndarray) and arg.dtype in CLASS_OF:
            opened.append(Unpacked(arg))
            return opened[-1]
        return arg

    result = kernel(*map(plain, args))
    for array in opened:
        array.write_back()
    return result

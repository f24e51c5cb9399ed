"""Where compiled code is kept between runs: under a fingerprint of all that it was made from."""

import hashlib
import inspect
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from oddhand.core.files import expanded
from oddhand.core.moves import Moves
from oddhand.core.places import HandWithCopies, Row, Trick
from oddhand.core.rng import Rng
from oddhand.core.schema import names_in
from oddhand.jit.packing import dtype_of

# numba has its own versions of these libraries' functions.
_KNOWN_TO_NUMBA = sys.stdlib_module_names | {"numpy", "numba"}
# The calls that compiled code leaves out.
EVENT_CALLS = ("tell", "note", "whisper", "note_result")


def folder_for(kernel: Callable[..., Any], game: type) -> Path:
    """A folder of its own for each kernel, game and version of the code. `ODDHAND_CACHE` moves them all."""
    root = os.environ.get("ODDHAND_CACHE") or user_cache_path("oddhand", appauthor=False)
    name = f"{game.__name__}-{kernel.__name__}-{fingerprint(kernel, game)}-{_install_of(kernel)}"
    return expanded(root) / _toolchain() / name


@cache
def _install_of(kernel: Callable[..., Any]) -> str:
    """numba also files its code under the kernel's path, size and time, so two installs never share it."""
    source = Path(inspect.getfile(kernel))
    stamp = (source.stat().st_size, source.stat().st_mtime) if source.is_file() else ()
    return hashlib.sha256(repr((str(source), stamp)).encode()).hexdigest()[:6]


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@cache
def numba_version() -> str | None:
    try:
        return version("numba")
    except PackageNotFoundError:
        return None


@cache
def _toolchain() -> str:
    """The compiler, its settings and the processor: machines can share a cache folder over a network."""
    digest = hashlib.sha256(repr((platform.machine(), _processor_features())).encode())
    for name in ("bridge.py", "lowering.py", "rewriting.py", "vectors.py"):
        digest.update(Path(__file__).with_name(name).read_bytes())
    settings = ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "OPT", "ENABLE_AVX")
    digest.update(repr([os.environ.get(f"NUMBA_{setting}") for setting in settings]).encode())
    return f"numba-{numba_version()}-{sys.implementation.cache_tag}-{digest.hexdigest()[:10]}"


def _processor_features() -> list[str]:
    features = getattr(np._core._multiarray_umath, "__cpu_features__", {})  # type: ignore[attr-defined]
    return [name for name, is_there in features.items() if is_there]


@cache
def fingerprint(kernel: Callable[..., Any], game: Any) -> str:
    """Changes with any code or constant that the kernel can reach, in whichever package that is."""
    schema = game.schema
    choices = [option.choices for option in schema.options.values()]
    numbers = [(verb.name, verb.numbering) for verb in schema.verbs.values()]
    digest = hashlib.sha256(repr((dtype_of(game), choices, numbers, schema.phases)).encode())
    found = [kernel]
    for function in found:
        if hasattr(function, "for_game"):
            used = [(function.__name__, function.for_game(game))]
        else:
            code = function.__module__, function.__qualname__, function.__defaults__, function.__code__
            digest.update(_text_of(code).encode())
            used = list(used_by(function, game))
        for name, value in used:
            if is_to_compile(value):
                found += [value] * (value not in found)
                digest.update(repr((name, found.index(value))).encode())
            else:
                digest.update(repr((name, _text_of(value))).encode())
    return digest.hexdigest()[:20]


def used_by(function: Any, game: type | None = None) -> Iterator[tuple[str, Any]]:
    """Whatever each name in the function could be: a global, a module's member or a game's attribute."""
    names = sorted(names_in(function.__code__).difference(EVENT_CALLS))
    owners = [*game.__mro__, Rng, Moves, *HandWithCopies.__mro__, *Trick.__mro__, Row] if game else []
    scope = [(name, function.__globals__[name]) for name in names if name in function.__globals__]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        scope.append((name, cell.cell_contents))
    modules = set()
    for name, value in scope:
        yield name, value
        if isinstance(value, ModuleType) and value not in modules and _is_plain_python(value.__name__):
            modules.add(value)
            scope += [(f"{name}.{member}", vars(value)[member]) for member in names if member in vars(value)]
    # Operators and loops call these without naming them.
    for name in (*names, "__or__", "__contains__", "__len__", "__bool__", "_is_empty", "_nth"):
        for owner in owners:
            if name in vars(owner):
                member = vars(owner)[name]
                yield (
                    name,
                    member.fget if isinstance(member, property) else getattr(member, "__func__", member),
                )
    if twin := getattr(function, "compiled_twin", None):
        yield "twin", twin


def is_to_compile(value: object) -> bool:
    return isinstance(value, FunctionType) and _is_plain_python(value.__module__ or "")


def _is_plain_python(module: str) -> bool:
    """By its file, since an author's own module may share a name with one of Python's."""
    root = module.partition(".")[0]
    if root not in _KNOWN_TO_NUMBA:
        return True
    file = getattr(sys.modules.get(root), "__file__", None)
    return not (root in ("numpy", "numba") or not file or Path(os.__file__).parent in Path(file).parents)


def _text_of(value: object) -> str:
    """The same in every process, and different for any two constants that compile differently."""
    match value:
        case np.ndarray() | np.generic():
            return repr((value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()))
        case CodeType():
            return _text_of((value.co_code, value.co_names, value.co_freevars, value.co_consts))
        case tuple() | list():
            return repr((type(value).__name__, [_text_of(item) for item in value]))
        case frozenset():
            return repr(sorted(map(_text_of, value)))
        case int() | float() | complex() | str() | bytes() | range() | None:
            return repr(value)
        case type():
            members = getattr(value, "_fields", None) or list(getattr(value, "__members__", {}).items())
            return repr((value.__qualname__, members))
    return type(value).__name__ + str(getattr(value, "__name__", ""))

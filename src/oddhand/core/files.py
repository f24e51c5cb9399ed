"""Reading files as people save them, within stated limits, and writing without ever leaving half a file."""

import codecs
import json
import os
import re
import secrets
import shutil
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from oddhand.core.errors import FileError, OddhandError, quote

# The longest game that the rules allow has about a million values and 40 MB, indented and in UTF-16.
MOST_JSON_BYTES = 64 * 2**20
MOST_VALUES = 2_000_000
MOST_CONTAINERS = 100_000
MOST_TOML_BYTES = 64 * 2**10
MOST_DEPTH = 32
MOST_TEXT_LENGTH = 100_000

T = TypeVar("T")
_TOO_DEEP = f"It is nested more than {MOST_DEPTH} levels deep."
_LONG_DOTTED_KEY = re.compile(rf"^(?:[^.=#\n]*\.){{{MOST_DEPTH + 1}}}", re.MULTILINE)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def expanded(path: Path | str) -> Path:
    """With `~` as the home folder. Windows' shells and service managers pass it on as typed."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for an unknown user.)


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise FileError(f"It starts as {encoding.upper()} text, but is damaged or is not text.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    # Old tools end a file with Ctrl-Z; text pasted from a web page is indented with no-break spaces.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def parse_json(data: bytes | str) -> Any:
    text = _text_of(data, MOST_JSON_BYTES)
    if text.count(",") > MOST_VALUES or text.count("[") + text.count("{") > MOST_CONTAINERS:
        raise FileError(
            f"It holds more than {MOST_VALUES:,} values or {MOST_CONTAINERS:,} lists and objects."
        )
    return _parse(text, "JSON", lambda text: json.loads(text, object_pairs_hook=_without_repeats))


def parse_toml(data: bytes | str) -> dict[str, Any]:
    text = _text_of(data, MOST_TOML_BYTES)
    # tomllib takes quadratic time and memory over a dotted key.
    if _LONG_DOTTED_KEY.search(text):
        raise FileError(_TOO_DEEP)
    return _parse(text, "TOML", tomllib.loads)


def read_json(path: Path | str) -> Any:
    return read_file(path, MOST_JSON_BYTES, parse_json)


def read_file(path: Path | str, most_bytes: int, parse: Callable[[bytes], T]) -> T:
    """Parse a file, naming it in any error. No more than one byte past the limit is read."""
    try:
        with Path(path).open("rb") as file:
            return parse(file.read(most_bytes + 1))
    except OSError as error:
        raise FileError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
    except OddhandError as error:
        raise type(error)(f"Cannot use {str(path)!r}. {error}") from None


def write_text(path: Path | str, text: str) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one whole."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".oddhand-{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not target.is_file():
            # A device or a pipe cannot be replaced.
            target.write_text(text, encoding="utf-8")
            return
        try:
            with draft.open("x", encoding="utf-8", errors="backslashreplace", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"Cannot write {str(path)!r}: {error.strerror}.") from None


def _text_of(data: bytes | str, most_bytes: int) -> str:
    if len(data) > most_bytes:
        size = f"{most_bytes >> 20} MiB" if most_bytes >> 20 else f"{most_bytes >> 10} KiB"
        raise FileError(f"It is larger than the limit of {size}.")
    return decode(data if isinstance(data, bytes) else data.encode(errors="replace"))


def _parse(text: str, language: str, loads: Callable[[str], T]) -> T:
    if not text.strip():
        raise FileError("It is empty.", kind="empty")
    try:
        value = loads(text)
    except RecursionError:
        raise FileError(_TOO_DEEP) from None
    except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
        advice = ' Use straight quotes ("), not curly ones.' if re.search("[“”‘’]", text) else ""
        place = re.search(r"line (\d+)[^(]*(\(char \d+\))?$", str(error))
        raise FileError(
            f"It is not valid {language}: {str(error)[:200]}.{advice}",
            kind="not_text" if "\0" in text else "quotes" if advice else "syntax",
            line=int(place[1]) if place else text.rstrip().count("\n") + 1,
        ) from None
    except FileError:
        raise
    except ValueError:
        raise FileError("It holds a number with too many digits.") from None
    _check_shape(value)
    return value


def _check_shape(value: object) -> None:
    level: list[Any] = [value]
    for _ in range(MOST_DEPTH + 1):
        # Tidying a key or a name splits it into words, which takes many times its own memory.
        if long := next((text for text in level if type(text) is str and len(text) > MOST_TEXT_LENGTH), None):
            raise FileError(f"The text {quote(long)} is longer than {MOST_TEXT_LENGTH:,} characters.")
        containers = [item for item in level if isinstance(item, dict | list)]
        level = [child for item in containers for child in item]
        level += [child for item in containers if isinstance(item, dict) for child in item.values()]
    if containers:
        raise FileError(_TOO_DEEP)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise FileError(f"The key {quote(key)} is given twice. Keep one.", kind="twice", name=key)
        found[key] = value
    return found

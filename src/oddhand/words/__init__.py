"""The one catalogue of wording: `<topic>.<language>.json` here and in each game's `words` folder."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ru")

_sources: dict[str, Callable[[str], dict[str, Any]]] = {}
_language = ContextVar("language", default="en")


@cache
def shared_entries(language: str) -> dict[str, Any]:
    """Those that belong to no game."""
    merged: dict[str, Any] = {}
    for path in sorted(Path(__file__).parent.glob(f"*.{language}.json")):
        merged.update(json.loads(path.read_text(encoding="utf-8")))
    return merged


@cache
def catalogue(language: str) -> dict[str, Any]:
    # A game's keys start with its name, which could be that of one of oddhand's own topics.
    games = {key: entry for source in _sources.values() for key, entry in source(language).items()}
    return games | shared_entries(language)


def add_source(game: str, source: Callable[[str], dict[str, Any]]) -> None:
    """Take in a game's entries, which `source` gives for a language."""
    _sources[game] = source
    catalogue.cache_clear()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Word everything in that language. Outside such a block it is English, whatever the locale."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def current_language() -> str:
    return _language.get()


def entry(key: str, default: Any = "") -> Any:
    """An entry as it stands in the catalogue, or the default if there is none."""
    return catalogue(_language.get()).get(key, default)


def say(key: str, /, **values: object) -> str:
    """The wording with its placeholders filled in. An entry with plural forms is chosen by `count`."""
    language = _language.get()
    found = catalogue(language)[key]
    if isinstance(found, dict):
        found = found.get(_plural_form(language, values.get("count")), found["other"])
    return filled(found, values)


def filled(text: str, values: dict[str, Any]) -> str:
    """As on the page, a placeholder without a value stays as it is."""
    return re.sub(r"\{(\w+)\}", lambda place: str(values.get(place[1], place[0])), text)


def join(items: list[str]) -> str:
    """As in "Ann, Bo and Cy"."""
    return say("list.and", first=", ".join(items[:-1]), last=items[-1]) if items[1:] else "".join(items)


def _plural_form(language: str, count: object) -> str:
    """The Unicode CLDR's plural category, which the page gets from `Intl.PluralRules`."""
    if not isinstance(count, int):
        return "other"
    count = abs(count)
    if language != "ru":
        return "one" if count == 1 else "other"
    if 11 <= count % 100 <= 14:
        return "many"
    return "one" if count % 10 == 1 else "few" if 2 <= count % 10 <= 4 else "many"


def language_in(locale_name: str) -> str:
    """`ru_RU.UTF-8` and `ru-RU` give `ru`."""
    return re.split("[^a-z]", locale_name.strip().lower(), maxsplit=1)[0]


def user_language() -> str:
    """The first of the user's languages that oddhand speaks, or else English."""
    return next((code for code in map(language_in, _preferred_locales()) if code in LANGUAGES), "en")


def _preferred_locales() -> list[str]:
    chosen = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    # As in gettext, the C locale turns translation off, and otherwise the list in LANGUAGE comes first.
    if language_in(chosen) in ("c", "posix"):
        return []
    return [*os.environ.get("LANGUAGE", "").split(":"), *([chosen] if chosen else _system_locales())]


def _system_locales() -> list[str]:
    """Windows and macOS keep the user's language outside the environment."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        with suppress(OSError, subprocess.SubprocessError):
            command = ["defaults", "read", "-g", "AppleLanguages"]
            listed = subprocess.run(command, capture_output=True, text=True, timeout=2, check=False).stdout
            return re.findall(r"[\w-]+", listed)
    return []

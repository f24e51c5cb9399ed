"""People's names and chat: making them safe to show, and telling when two names look the same."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import regex

from oddhand.words import say

LONGEST_NAME = 24

_BREAKS = regex.compile(r"[\p{Cc}\p{White_Space}\N{BRAILLE PATTERN BLANK}]+")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}]")
# Invisible characters that change how their neighbours look. The last two cases follow RFC 5892, appendix A.
_MEANINGFUL = r"""
      (?<= \p{Extended_Pictographic} [\p{Emoji_Modifier}\ufe0f]? ) \u200d (?= \p{Extended_Pictographic} )
    | (?<= \p{Extended_Pictographic} ) [\ufe0e\ufe0f]
    | (?<= [0-9\#*] ) \ufe0f (?= \u20e3 )
    | (?<= \N{WAVING BLACK FLAG} ) [\U000e0030-\U000e007a]{2,6} \U000e007f
    | (?<= \p{Canonical_Combining_Class=Virama} ) [\u200c\u200d]
    | (?<= [\p{jt=D}\p{jt=L}] \p{Mn}* ) [\u200c\u200d] (?= \p{Mn}* [\p{jt=D}\p{jt=R}] )
"""
_NEEDLESS = regex.compile(rf"({_MEANINGFUL}) | {_INVISIBLE.pattern}", regex.VERBOSE)
_VISIBLE = regex.compile(r"[^\p{M}\p{Z}\p{Cf}]")


def one_line(text: str) -> str:
    """One line that can do nothing to a terminal or to the text around it. Empty if nothing would show."""
    shown = _NEEDLESS.sub(lambda found: found[1] or "", text)
    line = unicodedata.normalize("NFC", _BREAKS.sub(" ", shown).strip())
    return line if _VISIBLE.search(line) else ""


def safe_name(given: object) -> str:
    """Whatever a file or a flag gave, cut down to a name. Empty if nothing is left."""
    text = given[: 10 * LONGEST_NAME] if isinstance(given, str) else ""
    return one_line(one_line(text)[:LONGEST_NAME])


def same_name(one: str, other: str) -> bool:
    """Whether they differ only in case, in invisible characters, or in look-alikes such as a Cyrillic А."""
    return any(a == b for a, b in zip(_keys(one), _keys(other), strict=True))


@lru_cache(maxsize=4096)
def _keys(name: str) -> tuple[str, str]:
    # Two keys, because a letter can have a look-alike in one case only: the Cyrillic Н has, and н has not.
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return plain.casefold(), "".join(map(_ascii_twin, plain)).casefold()


def _ascii_twin(letter: str) -> str:
    if letter.isascii():
        return letter
    # Loaded late: it reads all of Unicode's confusables data.
    from confusable_homoglyphs.confusables import confusables_data

    twins = (twin["c"] for twin in confusables_data.get(letter, []) if twin["c"].isascii())
    twin: str = next(twins, letter)
    # The data gives a small L for every upright stroke.
    return "I" if twin == "l" and letter.isupper() else twin


def given_names(record: Mapping[str, Any], players: int) -> list[str]:
    """By seat, the record's name, or an empty one."""
    names = record.get("names")
    listed = names[:players] if isinstance(names, list) else []
    return [safe_name(name) for name in listed] + [""] * (players - len(listed))


def names_in(record: Mapping[str, Any], players: int) -> list[str]:
    return [name or say("terminal.seat", seat=seat) for seat, name in enumerate(given_names(record, players))]

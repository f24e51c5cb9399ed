"""The result of an experiment: its parts, and the files that it can be saved as."""

import csv
import io
import json
import math
import os
import stat
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from oddhand.core.errors import FileError
from oddhand.core.files import write_text
from oddhand.games import Setting
from oddhand.lab.entrants import Entrant
from oddhand.lab.estimates import Estimate
from oddhand.words import catalogue, say

_MOST_DECIMALS = 5


@dataclass(frozen=True)
class Figure:
    estimate: Estimate
    is_share: bool = False
    most_decimals: int = _MOST_DECIMALS

    def __str__(self) -> str:
        value, low, high = self.estimate.value, self.estimate.low, self.estimate.high
        if value is None or (self.is_share and low is None and value in (0, 1)):
            return "-"
        scale, unit = (100, "%") if self.is_share else (1, "")
        if low is None or high is None or low == high:
            return f"{round(value * scale, min(3, self.most_decimals)):,g}{unit}"
        reach = max(value - low, high - value) * scale
        # A very small margin would show more digits than anyone needs.
        decimals = min(decimals_for(reach), max(0, 3 - math.floor(math.log10(abs(value * scale) or 1e-9))))
        decimals = min(decimals, self.most_decimals)
        reach = max(reach, 10**-decimals)
        return f"{value * scale:z,.{decimals}f}{unit} ± {reach:,.{decimals}f}"


@dataclass(frozen=True)
class Chance:
    """An exact probability."""

    value: float

    def __str__(self) -> str:
        return f"{self.value:.4%}" if self.value >= 1e-6 or not self.value else "<0.0001%"


Cell = str | int | Figure | Chance


@dataclass(frozen=True)
class Chart:
    """A column to draw, with a line at the value that would be unremarkable."""

    column: int
    reference: float | None = None
    across: int | None = None  # Another column, to draw this one against.


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it."""

    title: str
    columns: list[str]
    rows: list[list[Cell]]
    charts: tuple[Chart, ...] = ()
    is_long: bool = False  # Left out of the terminal, and folded away in HTML.


@dataclass(frozen=True)
class Document:
    """A report in the order that it is read. The first table's charts come straight after the answer."""

    title: str
    answer: list[str]  # A few lines, the weightiest first.
    notes: list[str]  # How the figures were made.
    sections: list[list[str]]  # Each is a heading, followed by its points.
    tables: list[Table]


@dataclass(frozen=True)
class Sentence:
    """Wording from the catalogue. A value that is itself a key stands for that key's wording."""

    key: str
    values: dict[str, Any]

    def __str__(self) -> str:
        known = catalogue("en")
        floats = [f"{value:.6f}".rstrip("0") for value in self.values.values() if isinstance(value, float)]
        decimals = max((len(text.partition(".")[2]) for text in floats), default=0)
        worded = {
            name: (say(value) if value in known else value)
            if isinstance(value, str)
            else f"{value:,.{decimals}f}"
            for name, value in self.values.items()
        }
        return say(self.key, **worded)

    def to_dict(self) -> dict[str, Any]:
        return {"key": self.key, "values": self.values, "text": str(self)}


def worded_table(
    name: str, columns: tuple[str, ...], rows: list[list[Cell]], charts: tuple[Chart, ...] = ()
) -> Table:
    return Table(say(f"lab.table.{name}"), [say(f"lab.column.{column}") for column in columns], rows, charts)


def decimals_for(margin: float) -> int:
    """Enough to show a margin's first digit, and its second if the first is 1 or 2."""
    if not 1e-12 < margin < math.inf:
        return 1
    return max(0, min(_MOST_DECIMALS, -math.floor(math.log10(margin / 3))))


def fields_of(cell: Cell) -> tuple[Any, Any, Any]:
    """The value, and the ends of its interval if it has one."""
    if isinstance(cell, Figure):
        return cell.estimate.value, cell.estimate.low, cell.estimate.high
    return cell.value if isinstance(cell, Chance) else cell, None, None


def written(cell: Cell) -> str:
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


SUFFIXES = (".html", ".htm", ".csv", ".json", ".txt")
_CSV_COLUMNS = ("table", "row", "column", "value", "low", "high")
_FORMULA_STARTS = tuple("=+-@")


class Report(ABC):
    """Prints as a table and shows with charts in a notebook. `report[key]` reads from `to_dict()`."""

    suffixes: ClassVar[tuple[str, ...]] = SUFFIXES

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    def rows(self) -> list[dict[str, Any]]:
        """Every figure on a row of its own, as `pandas.DataFrame` takes them."""
        return [
            dict(zip(_CSV_COLUMNS, (table.title, name, column, *fields_of(cell)), strict=True))
            for table in self._tables()
            for name, *cells in table.rows
            for column, cell in zip(table.columns[1:], cells, strict=True)
        ]

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(_CSV_COLUMNS)
        writer.writerows(map(kept_as_text, row.values()) for row in self.rows())
        return text.getvalue()

    def to_html(self) -> str:
        """One page, charts included, that needs no other file."""
        from oddhand.lab import formats

        return formats.page(self._document())

    def save(self, path: Path | str) -> None:
        """Write the report in the form that the file's ending names: .html, .csv, .json or .txt."""
        check_destination(path, self.suffixes)
        match Path(path).suffix.lower():
            case ".csv":
                # Without the mark, Excel reads UTF-8 as the local code page.
                text = self.to_csv()
                write_text(path, text if text.isascii() else "\ufeff" + text)
            case ".json":
                write_text(path, json.dumps(self.to_dict()) + "\n")
            case ".txt":
                write_text(path, f"{self}\n")
            case _:
                write_text(path, self.to_html())

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __repr__(self) -> str:
        from oddhand.lab import formats

        return formats.as_text(self.__rich__())

    def __rich__(self) -> Any:
        from oddhand.lab import formats

        return formats.layout(self._document())

    def _repr_html_(self) -> str:
        from oddhand.lab import formats

        return formats.fragment(self._document())

    def _widest_margin(self) -> float:
        """Of the win rates that a wanted precision applies to."""
        return 0

    def _document(self) -> Document:
        return Document(self._title(), self._answer(), self._notes(), self._sections(), self._tables())

    def _sections(self) -> list[list[str]]:
        return []

    @abstractmethod
    def _title(self) -> str: ...

    @abstractmethod
    def _answer(self) -> list[str]: ...

    @abstractmethod
    def _notes(self) -> list[str]: ...

    @abstractmethod
    def _tables(self) -> list[Table]: ...


def check_destination(path: Path | str, suffixes: tuple[str, ...] = SUFFIXES) -> None:
    """So that a long run is not spent on a file that cannot be written."""
    target = Path(path)
    if target.suffix.lower() not in suffixes:
        raise FileError(f"Cannot write {str(path)!r}: its name must end in {' or '.join(suffixes)}.")
    if os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise FileError(f"Cannot write {str(path)!r}: it is a folder.")
    try:
        tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(target))).close()  # noqa: PTH120
    except (OSError, ValueError):
        raise FileError(f"Cannot write {str(path)!r}: its folder is missing or read-only.") from None
    try:
        with suppress(FileNotFoundError):
            if stat.S_ISREG(target.stat().st_mode):
                target.open("ab").close()
    except OSError as error:
        raise FileError(f"Cannot write {str(path)!r}: {error.strerror}.") from None


def kept_as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def changed_rules(setting: Setting) -> dict[str, Any]:
    usual = setting.spec.options().to_dict()
    return {key: value for key, value in setting.options.to_dict().items() if value != usual[key]}


def rules_text(rules: Mapping[str, Any]) -> str:
    """As `--rule` takes them."""
    texts = (json.dumps(value, separators=(",", ":")).replace('"', "") for value in rules.values())
    return " ".join(f"{key}={text}" for key, text in zip(rules, texts, strict=True))


def game_wording(setting: Setting, key: str, fallback: str) -> str:
    """A game need not word its parts of the lab."""
    return str(catalogue("en").get(f"{setting.spec.name}.{key}", fallback.replace("_", " ")))


def game_word_key(setting: Setting, key: str) -> str | None:
    return full if (full := f"{setting.spec.name}.{key}") in catalogue("en") else None


def title(kind: str, setting: Setting, rules: Mapping[str, Any], players: str = "") -> str:
    game = game_wording(setting, "title", setting.spec.name)
    text = say(f"lab.title.{kind}", game=game, players=players or setting.players)
    return f"{text} ({rules_text(rules)})" if rules else text


def bot_names(lineup: Sequence[Entrant]) -> list[str]:
    return [entrant.name for entrant in lineup]


def position_key(position: int) -> str:
    return f"lab.position.{position}"


def setting_fields(setting: Setting) -> dict[str, Any]:
    return {"game": setting.spec.name, "players": setting.players, "rules": setting.options.to_dict()}

"""Single games: a row for each game and seat, a record for each game, and users' metrics on them."""

import csv
import io
import math
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from importlib import import_module
from importlib.util import find_spec
from numbers import Real
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from oddhand.bots import described
from oddhand.core.errors import FileError, quote
from oddhand.lab.entrants import ExperimentError, Metric, where_raised
from oddhand.lab.report import check_destination, kept_as_text

COLUMNS = ("game", "seat", "score", "win", "bot", "position", "moves", "deals")
_BLOCK_BYTES = 2**22
# So that squares, which intervals need, fit a float.
_LARGEST_VALUE = 1e100

Marks = tuple[tuple[int, int], ...]
Value = bool | int | Fraction | None


def values_of(metric: Metric, game: Any, number: int) -> Value | list[Value]:
    """What a user's metric says of a finished game: one value, or one for each seat."""
    try:
        result = metric.source()(game)
    except (Exception, SystemExit) as error:
        raise ExperimentError(
            f"The metric {metric.name} raised {described(error)} ({where_raised(error)}) on game {number}."
        ) from None
    result = result.tolist() if isinstance(result, np.ndarray) else result
    if isinstance(result, list | tuple) and len(result) == game.players:
        return [_value(metric, each, number) for each in result]
    return _value(metric, result, number)


def _value(metric: Metric, result: Any, number: int) -> Value:
    result = result.item() if isinstance(result, np.generic) else result
    if result is None or isinstance(result, bool):
        return result
    if isinstance(result, float) and math.isnan(result):
        return None
    if not isinstance(result, Real) or not -_LARGEST_VALUE < result < _LARGEST_VALUE:  # type: ignore[operator]
        raise ExperimentError(
            f"The metric {metric.name} gave {quote(result)} for game {number}. It must give a finite number, "
            "True, False or None, or a list with one of those for each seat."
        )
    return Fraction(float(result))


def csv_lines(rows: Sequence[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


class GameFiles:
    """The files of rows and of records, written as the games finish, in their order.

    A checkpoint holds each file's length and checksum, so a resumed run adds to what it wrote before.
    """

    def __init__(
        self,
        per_game: Path | str | bool | None,
        records: Path | str | None,
        events: Sequence[str],
        metrics: Sequence[str],
    ) -> None:
        self.in_memory = io.BytesIO() if per_game is True else None
        self.table = _checked(per_game, (".csv", ".parquet")) if per_game and per_game is not True else None
        self.records = _checked(records, (".jsonl", ".ndjson")) if records is not None else None
        self.is_parquet = self.table is not None and self.table.suffix.lower() == ".parquet"
        if self.is_parquet:
            _require("pyarrow", "A Parquet file", "parquet")
        if self.in_memory:
            _require("pandas", "A DataFrame", "pandas")
        self.has_rows = bool(self.table or self.in_memory)
        self._metrics = list(metrics)
        self._columns = [*COLUMNS, *(f"event_{name}" for name in events), *metrics]
        # Parquet cannot be added to after a stop, so rows wait in a CSV file until the run ends.
        rows = Path(f"{self.table}.part") if self.is_parquet else self.table
        self.paths = [rows, self.records]
        self._open: dict[int, BinaryIO] = {0: self.in_memory} if self.in_memory else {}
        self._closing = ExitStack()

    def hold(self, marks: Marks) -> bool:
        """Whether the files still start with what an earlier, stopped run wrote."""
        return len(marks) == len(self.paths) and all(
            path is None or _checksum(path, length) == checksum
            for path, (length, checksum) in zip(self.paths, marks, strict=True)
        )

    def append(self, marks: Marks, rows: bytes, records: bytes) -> Marks:
        if not marks:
            marks = ((0, 0), (0, 0))
            rows = (
                csv_lines([[kept_as_text(name) for name in self._columns]]) + rows if self.has_rows else rows
            )
        for place, data in enumerate((rows, records)):
            if data:
                with _naming(self.paths[place]):
                    file = self._file(place, marks[place][0])
                    file.write(data)
                    file.flush()
        return tuple(
            (length + len(data), zlib.crc32(data, checksum))
            for (length, checksum), data in zip(marks, (rows, records), strict=True)
        )

    def close(self, marks: Marks) -> None:
        """Drops anything written past the marks, so that the files hold just the games that were counted."""
        with suppress(OSError), self._closing:
            while self._open:
                place, file = self._open.popitem()
                file.truncate(marks[place][0] if marks else 0)

    def finish(self) -> None:
        if self.is_parquet and self.paths[0]:
            with _naming(self.table):
                self._convert_to_parquet(self.paths[0])
                self.paths[0].unlink()

    def data_frame(self) -> Any:
        if not self.has_rows:
            raise ExperimentError("This run kept no single games. Give simulate per_game=True, or a file.")
        _require("pandas", "A DataFrame", "pandas")
        pandas = import_module("pandas")
        if self.is_parquet and not Path(f"{self.table}.part").exists():
            return pandas.read_parquet(self.table)
        source = io.BytesIO(self.in_memory.getvalue()) if self.in_memory else self.paths[0]
        kinds = {"bot": str, **dict.fromkeys(["win", *self._metrics], float)}
        return pandas.read_csv(source, dtype=kinds)

    def _file(self, place: int, length: int) -> BinaryIO:
        if place not in self._open:
            file = self._closing.enter_context(Path(self.paths[place] or "").open("ab"))  # noqa: SIM115
            file.truncate(length)
            self._open[place] = file
        return self._open[place]

    def _convert_to_parquet(self, source: Path) -> None:
        arrow_csv, parquet = import_module("pyarrow.csv"), import_module("pyarrow.parquet")
        kinds = dict.fromkeys(self._columns, "int64") | dict.fromkeys(["win", *self._metrics], "float64")
        reading = arrow_csv.ReadOptions(block_size=_BLOCK_BYTES, column_names=self._columns, skip_rows=1)
        converting = arrow_csv.ConvertOptions(column_types=kinds | {"bot": "string"})
        with (
            arrow_csv.open_csv(source, reading, convert_options=converting) as blocks,
            parquet.ParquetWriter(self.table, blocks.schema) as writer,
        ):
            for block in blocks:
                writer.write_batch(block)


def _checked(path: Path | str, suffixes: tuple[str, ...]) -> Path:
    check_destination(path, suffixes)
    return Path(path).absolute()


def _require(module: str, purpose: str, extra: str) -> None:
    if find_spec(module) is None:
        raise ExperimentError(
            f'{purpose} needs the {extra} extra. In a clone of oddhand, run `pip install ".[{extra}]"`.'
        )


def _checksum(path: Path, length: int) -> int | None:
    checksum = 0
    try:
        with path.open("rb") as file:
            while length and (block := file.read(min(length, _BLOCK_BYTES))):
                checksum, length = zlib.crc32(block, checksum), length - len(block)
    except OSError:
        return None
    return None if length else checksum


@contextmanager
def _naming(path: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"Cannot write {str(path)!r}: {error.strerror or error}.") from None

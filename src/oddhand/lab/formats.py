"""A report as terminal text and as HTML with charts. Users' text is never read as markup."""

import io
import os
import sys
import textwrap
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from importlib import import_module
from itertools import pairwise
from typing import Any

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from oddhand.lab.report import Cell, Chance, Chart, Document, Figure, Table, fields_of, written
from oddhand.words import say

_WIDTH, _PADDING = 100, 3


def layout(document: Document) -> Group:
    parts: list[RenderableType] = [Text(document.title, "bold"), Text()]
    if document.answer:
        parts += [_listed(document.answer), Text()]
    parts += [Text(note, "dim") for note in document.notes]
    for place, table in enumerate(document.tables):
        if not table.is_long:
            parts += [Text(), Text(table.title, "bold"), _Fitted(table)]
        for heading, *points in document.sections if place == 0 else ():
            parts += [Text(), Text(heading, "bold"), _listed(points)]
    return Group(*parts)


def as_text(report: RenderableType) -> str:
    text = io.StringIO()
    Console(file=text, width=_WIDTH, color_system=None, force_jupyter=False, legacy_windows=False).print(
        report
    )
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def show(report: RenderableType) -> None:
    """Styled on a terminal that can show every character, and otherwise as plain text that it can."""
    if sys.stdout.isatty() and _can_print("±─"):
        Console(color_system=None if os.environ.get("NO_COLOR") else "auto").print(report)
    else:
        text = as_text(report).replace("─", "-")
        print(text if _can_print("±") else text.replace(" ± ", "+/-").replace("±", "+/-"))


def _can_print(text: str) -> bool:
    encoding = sys.stdout.encoding or "ascii"
    return text.encode(encoding, errors="replace").decode(encoding) == text


def _listed(points: list[str]) -> Grid:
    grid = Grid.grid(padding=(0, 1))
    for point in points:
        grid.add_row(" -", Text(point))
    return grid


@dataclass(frozen=True)
class _Fitted:
    """A table within the console's width. Rich would cut off the last columns to give one its least width."""

    table: Table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Grid]:
        table, width = self.table, options.max_width
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, header_style="none")
        for place, column in enumerate(table.columns):
            is_text = place == 0 or all(isinstance(row[place], str) for row in table.rows)
            grid.add_column(Text(column), justify="left" if is_text else "right", overflow="fold")
        for row in table.rows:
            grid.add_row(*(Text(written(cell)) for cell in row))
        # Rule keys are not split if the other columns can give way.
        longest = max((len(word) for row in table.rows for word in written(row[0]).split()), default=0)
        is_crowded = console.measure(grid, options=options.update_width(width + 1)).maximum > width
        if is_crowded and longest + _PADDING > width // len(table.columns):
            grid.columns[0].width = min(longest, width // 3)
        yield grid


# Scoped, since a notebook shows the fragment among its own output.
_STYLE = """
.oddhand { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
  max-width: 50rem; margin: 0 auto; padding: 1rem; overflow-wrap: break-word; }
.oddhand h1 { font-size: 1.6rem; line-height: 1.2; }
.oddhand h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; }
.oddhand p { margin: .25rem 0; }
.oddhand img { display: block; max-width: 100%; margin: .5rem 0; }
.oddhand .scroll { overflow-x: auto; }
.oddhand table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.oddhand th, .oddhand td { padding: .25rem .75rem; border-bottom: 1px solid #ddd; text-align: right; }
.oddhand td { white-space: nowrap; }
.oddhand th:first-child { text-align: left; padding-left: 0; }
.oddhand tbody th { font-weight: normal; }
.oddhand .answer { font-size: 1.1rem; padding-left: 1.25rem; }
.oddhand .answer li { margin: .4rem 0; }
.oddhand .note { font-size: .85rem; color: #555; margin: .5rem 0; }
.oddhand details { margin: .5rem 0; }
.oddhand summary { cursor: pointer; color: #1d6b4c; }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def page(document: Document) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{escape(document.title)}</title></head>\n"
        f"<body><main>{fragment(document)}</main></body></html>\n"
    )


def fragment(document: Document) -> str:
    parts = [f"<style>{_STYLE}</style>", f"<h1>{escape(document.title)}</h1>"]
    if document.answer:
        parts.append(f'<ul class="answer">{_items(document.answer)}</ul>')
    notes = [f'<p class="note">{escape(note)}</p>' for note in document.notes]
    parts += notes
    for place, table in enumerate(document.tables):
        images = [_image(table, chart) for chart in table.charts]
        if table.is_long and not images:
            parts.append(_folded(table.title, _html_table(table)))
            continue
        figures = _folded(say("lab.figures"), _html_table(table)) if table.is_long else _html_table(table)
        parts += [f"<h2>{escape(table.title)}</h2>", *images, figures]
        if place == 0:
            parts += [_folded(head, f"<ul>{_items(rest)}</ul>") for head, *rest in document.sections]
    return '<div class="oddhand">' + "\n".join(parts) + "</div>"


def _items(lines: list[str]) -> str:
    """A line's gist, up to its first colon, is in bold."""
    items = []
    for line in lines:
        gist, colon, rest = escape(line).replace(" ± ", "&nbsp;±&nbsp;").partition(": ")
        items.append(f"<li><strong>{gist}:</strong> {rest}</li>" if colon else f"<li>{gist}</li>")
    return "".join(items)


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>"


def _image(table: Table, chart: Chart) -> str:
    description = say("lab.chart", title=table.title, column=table.columns[chart.column])
    data = b64encode(svg_of(table, chart).encode()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'


def _html_table(table: Table) -> str:
    head = "".join(f'<th scope="col">{escape(column)}</th>' for column in table.columns)
    body = "".join(
        f'<tr><th scope="row">{escape(written(name))}</th>'
        + "".join(f"<td>{escape(written(cell))}</td>" for cell in cells)
        + "</tr>\n"
        for name, *cells in table.rows
    )
    grid = f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>"
    return f'<div class="scroll" tabindex="0">{grid}</div>'


_INK, _GREY = "#1d6b4c", "#6b6b6b"
_CHART_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "oddhand",  # The same figures give the same file.
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


_COLOURS = (_INK, "#d55e00", "#0072b2", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#7a4fb5", "#8c6d31")
_MARKERS = "osD^vPX<>"


def svg_of(table: Table, chart: Chart) -> str:
    matplotlib = _matplotlib()
    labels, cells = [row[0] for row in table.rows], [row[chart.column] for row in table.rows]
    is_histogram = all(isinstance(label, int) for label in labels)
    height = 2.4 if is_histogram else 0.8 + 0.3 * len(labels)
    if chart.across is not None:
        height = 3 + 0.22 * min(len(labels), len(_COLOURS))
    with matplotlib.rc_context(_CHART_STYLE):
        drawing = import_module("matplotlib.figure").Figure((7, height), layout="constrained")
        axes = drawing.subplots()
        if chart.across is not None:
            _draw_scatter(axes, labels, [row[chart.across] for row in table.rows], cells)
            _label_axis(axes.xaxis, table, chart.across)
        else:
            (_draw_histogram if is_histogram else _draw_rows)(axes, labels, cells)
        _label_axis(
            axes.yaxis if is_histogram or chart.across is not None else axes.xaxis, table, chart.column
        )
        if chart.reference is not None:
            axes.axvline(chart.reference, color=_GREY, linestyle="--", linewidth=1)
        text = io.StringIO()
        drawing.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]


def _matplotlib() -> Any:
    """A notebook's subprocess inherits a MPLBACKEND that may not be installed. We need no backend."""
    inherited = os.environ.pop("MPLBACKEND", None) if "matplotlib" not in sys.modules else None
    try:
        matplotlib = import_module("matplotlib")
    finally:
        if inherited is not None:
            os.environ["MPLBACKEND"] = inherited
    if inherited:
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = inherited
    return matplotlib


def _label_axis(axis: Any, table: Table, column: int) -> None:
    axis.set_major_locator(import_module("matplotlib.ticker").MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_label_text(table.columns[column])
    cell = table.rows[0][column]
    if isinstance(cell, Chance) or (isinstance(cell, Figure) and cell.is_share):
        axis.set_major_formatter(lambda share, _: f"{round(100 * share, 8):zg}%")


def _draw_scatter(axes: Any, labels: list[Cell], across: list[Cell], up: list[Cell]) -> None:
    """The first rows are named in a legend, and any others are grey."""
    named = {}
    for place, (label, x_cell, y_cell) in enumerate(zip(labels, across, up, strict=True)):
        x, (y, low, high) = fields_of(x_cell)[0], fields_of(y_cell)
        if x is not None and y is not None:
            colour, marker = (_COLOURS[place], _MARKERS[place]) if place < len(_COLOURS) else (_GREY, ".")
            axes.plot([x, x], [y if low is None else low, y if high is None else high], color=colour)
            (point,) = axes.plot([x], [y], marker, color=colour)
            if place < len(_COLOURS):
                named[point] = textwrap.shorten(str(label), 90, placeholder="...")
    # From zero, so that a small difference looks small.
    axes.update_datalim([(0, 0)])
    axes.margins(0.08)
    axes.set_xlim(left=0)
    if named:
        axes.figure.legend(
            list(named), list(named.values()), loc="outside lower left", frameon=False, fontsize=9
        )


def _draw_histogram(axes: Any, labels: list[Cell], cells: list[Cell]) -> None:
    places = [int(str(label)) for label in labels]
    step = min((after - before for before, after in pairwise(places)), default=1)
    axes.bar(places, [fields_of(cell)[0] for cell in cells], width=0.85 * step, color=_INK)
    axes.locator_params(axis="x", integer=True)


def _draw_rows(axes: Any, labels: list[Cell], cells: list[Cell]) -> None:
    for place, cell in enumerate(cells):
        value, low, high = fields_of(cell)
        if isinstance(cell, Chance):
            axes.barh(place, value, color=_INK)
        elif value is not None:
            axes.plot([value], [place], "o", color=_INK)
            if low is not None:
                axes.plot([low, high], [place, place], color=_INK, linewidth=2)
    axes.set_yticks(
        range(len(labels)), [textwrap.shorten(str(label), 60, placeholder="...") for label in labels]
    )
    axes.set_ylim(len(labels) - 0.5, -0.5)

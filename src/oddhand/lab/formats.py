"""A report as terminal text and as HTML with charts. Users' text is never read as markup."""

import io
import os
import sys
import textwrap
from base64 import b64encode
from html import escape
from itertools import pairwise
from typing import Any

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from oddhand.lab.report import Cell, Chance, Chart, Figure, Table, fields_of, written
from oddhand.words import say

_WIDTH = 100


def layout(title: str, paragraphs: list[list[str]], tables: list[Table]) -> Group:
    parts: list[RenderableType] = [Text(title, "bold")]
    for line, *points in paragraphs:
        parts += [Text(), Text(line, "bold"), _listed(points)] if points else [Text(line)]
    for table in tables:
        if not table.is_long:
            parts += [Text(), Text(table.title, "bold"), _grid(table)]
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


def _grid(table: Table) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, header_style="none")
    for place, column in enumerate(table.columns):
        is_text = place == 0 or all(isinstance(row[place], str) for row in table.rows)
        grid.add_column(Text(column), justify="left" if is_text else "right", overflow="fold")
    for row in table.rows:
        grid.add_row(*(Text(written(cell)) for cell in row))
    return grid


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
.oddhand summary { cursor: pointer; color: #1d6b4c; }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def page(title: str, paragraphs: list[list[str]], tables: list[Table]) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{escape(title)}</title></head>\n"
        f"<body><main>{fragment(title, paragraphs, tables)}</main></body></html>\n"
    )


def fragment(title: str, paragraphs: list[list[str]], tables: list[Table]) -> str:
    parts = [f"<style>{_STYLE}</style>", f"<h1>{escape(title)}</h1>"]
    for line, *points in paragraphs:
        items = "".join(f"<li>{escape(point).replace(' ± ', '&nbsp;±&nbsp;')}</li>" for point in points)
        parts.append(f"<h2>{escape(line)}</h2><ul>{items}</ul>" if points else f"<p>{escape(line)}</p>")
    for table in tables:
        parts += [f"<h2>{escape(table.title)}</h2>", *(_image(table, chart) for chart in table.charts)]
        folded = f"<details><summary>{escape(say('lab.figures'))}</summary>{_html_table(table)}</details>"
        parts.append(folded if table.is_long else _html_table(table))
    return '<div class="oddhand">' + "\n".join(parts) + "</div>"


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


def svg_of(table: Table, chart: Chart) -> str:
    import matplotlib
    from matplotlib import figure, ticker

    labels, cells = [row[0] for row in table.rows], [row[chart.column] for row in table.rows]
    is_histogram = all(isinstance(label, int) for label in labels)
    with matplotlib.rc_context(_CHART_STYLE):  # type: ignore[arg-type]
        drawing = figure.Figure((7, 2.4 if is_histogram else 0.8 + 0.3 * len(labels)), layout="constrained")
        axes = drawing.subplots()
        (_draw_histogram if is_histogram else _draw_rows)(axes, labels, cells)
        scale = axes.yaxis if is_histogram else axes.xaxis
        scale.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
        scale.set_label_text(table.columns[chart.column])
        if isinstance(cells[0], Chance) or (isinstance(cells[0], Figure) and cells[0].is_share):
            scale.set_major_formatter(lambda share, _: f"{round(100 * share, 8):zg}%")
        if chart.reference is not None:
            axes.axvline(chart.reference, color=_GREY, linestyle="--", linewidth=1)
        text = io.StringIO()
        drawing.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]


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

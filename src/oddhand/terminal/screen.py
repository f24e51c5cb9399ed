"""Drawing blocks, in colour or not, with suit symbols or in ASCII, as the output allows."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from oddhand.core.errors import OddhandError, unknown
from oddhand.core.scene import (
    JOKER_NAMES,
    SUIT_SYMBOLS,
    Aside,
    BigCard,
    Block,
    Grid,
    Heading,
    Notice,
    Spread,
    card,
)
from oddhand.words import LANGUAGES, entry, language_in, say, speaking, user_language

_NARROWEST, _WIDEST = 20, 100
_CARD_WIDTH, _LONGEST_CAPTION = 5, 6
# Each stand-in is one character, so that columns and colours stay in place.
_ASCII = str.maketrans(
    {symbol: letter for letter, symbol in SUIT_SYMBOLS.items()}
    | dict(zip("┌┐└┘─│░“”«»„—–−№★×…", '++++-|#"""""---#*x.', strict=True))
)
_COLOURS = {r"\w+[♦♥]|\bRJ\b": "red on bright_white", r"\w+[♣♠]|\bBJ\b": "black on bright_white"}
_BACK = "blue"
_NUMBER = re.compile(r"([+-]?\d+)?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Home, erase the screen, erase the scrollback.
_WIPE = "\x1b[H\x1b[2J\x1b[3J"


def in_language(asked: str | None) -> AbstractContextManager[None]:
    """Word the output in the language asked for, or else the user's, if the output has its letters."""
    language = language_in(asked) if asked else user_language()
    if language not in LANGUAGES:
        raise OddhandError(unknown("language", asked, LANGUAGES))
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    try:
        with speaking(language):
            entry("terminal.help").encode(encoding)
    except UnicodeError:
        if asked:
            remedy = "Set PYTHONIOENCODING=utf-8, or use --language en."
            raise OddhandError(
                f"The output's encoding, {encoding}, cannot show {language}. {remedy}"
            ) from None
        language = "en"
    return speaking(language)


class Screen:
    """Standard output. All text is shown as it stands: none of it is markup."""

    def __init__(self) -> None:
        # Rich keeps bold and dim under NO_COLOR; plain text is the safer reading.
        colours = None if os.environ.get("NO_COLOR") else "auto"
        self._console = Console(markup=False, highlight=False, emoji=False, color_system=colours)  # type: ignore[arg-type]
        self.is_coloured = self._console.color_system is not None
        self._is_ascii = self._console.legacy_windows or self._console.options.ascii_only
        self._is_after_gap = False

    @property
    def is_live(self) -> bool:
        """Whether someone watches the output as it comes."""
        return self._console.is_terminal

    @property
    def moves_cursor(self) -> bool:
        """Whether the terminal understands escape codes."""
        return self.is_live and not (self._console.is_dumb_terminal or self._console.legacy_windows)

    def show(self, *blocks: Block) -> None:
        self.show_all(blocks)

    def show_all(self, blocks: Iterable[Block]) -> None:
        width = min(max(self._console.width, _NARROWEST), _WIDEST)
        for block in blocks:
            for line in self._lines(block, width):
                line.rstrip()
                if line or not self._is_after_gap:
                    self._console.print(line, soft_wrap=True)
                self._is_after_gap = not line

    def show_unbroken(self, text: str, end: str = "\n") -> None:
        """For a prompt, or a command that must survive being copied."""
        self._console.print(Text(_CONTROL.sub("?", text), "bold"), end=end, soft_wrap=True)
        self._is_after_gap = False

    def wipe(self) -> None:
        """Leave nothing for the next person to read, or to scroll back to."""
        if not self.is_live:
            return
        if self._console.legacy_windows:
            subprocess.run("cls", shell=True, check=False)
        else:
            self._console.file.write(
                "\n" * 2 * self._console.height if self._console.is_dumb_terminal else _WIPE
            )
            self._console.file.flush()

    def _lines(self, block: Block, width: int) -> Iterable[Text]:
        match block:
            case Heading(text):
                return [Text(), self._text(f"── {text} ".ljust(min(width, 72), "─"), "bold")]
            case Notice(text):
                return self._text(text, "bold magenta").wrap(self._console, width)
            case Aside(text):
                margin = Text(" " * (len(text) - len(text.lstrip(" "))))
                wrapped = self._text(text.lstrip(" "), "dim").wrap(self._console, width - len(margin))
                return [margin + line for line in wrapped]
            case Grid():
                lines = self._console.render_lines(
                    self._grid(block), self._console.options.update_width(width), pad=False
                )
                return [Text.assemble(*((part.text, part.style or "") for part in line)) for line in lines]
            case Spread():
                return self._spread(block, width)
        return self._text(block).wrap(self._console, width)

    def _text(self, words: str, style: str = "") -> Text:
        text = Text(words.translate(_ASCII) if self._is_ascii else words, style)
        for face, colour in _COLOURS.items():
            for found in re.finditer(f"(?<=│) *(?:{face}) *(?=│)|{face}", words):
                text.stylize(f"not bold not dim {colour}", *found.span())
        for found in re.finditer("░+", words):
            text.stylize(_BACK, *found.span())
        return text

    def _grid(self, grid: Grid) -> Table:
        table = Table(box=None, show_header=bool(grid.headings), header_style="dim", pad_edge=False)
        for index, column in enumerate(zip(*grid.rows, strict=True)):
            is_figures = all(_NUMBER.fullmatch(str(cell)) for cell in column)
            heading = self._text(str(grid.headings[index])) if grid.headings else ""
            table.add_column(heading, justify="right" if is_figures else "left", overflow="fold")
        for row in grid.rows:
            table.add_row(*(self._text(str(cell)) for cell in row))
        return table

    def _spread(self, spread: Spread, width: int) -> list[Text]:
        places = spread.places
        boxes = [_box(place) for place in places]
        is_wide = sum(len(box[0]) + 1 for box in boxes) - 1 > width
        if is_wide and all(place and not place.caption and place.label == "" for place in places):
            # A long hand is fanned: each card hides all but the corner of the one before.
            boxes, gap = [[line[: _CARD_WIDTH - 1] for line in _box(place, "<")] for place in places[:-1]], ""
            boxes.append(_box(places[-1], "<"))
        else:
            gap = " "
        # Four lines a row. The first is for captions that are too long for a card's edge.
        rows = [[""] * 4]
        for place, box in zip(places, boxes, strict=True):
            above = place.caption if place and len(place.caption) > _LONGEST_CAPTION else ""
            used = max(map(len, rows[-1] if place and place.caption else rows[-1][1:]))
            start = used + len(gap) if used else 0
            if start + max(len(box[0]), len(above)) > width:
                rows.append([""] * 4)
                start = 0
            if place or start:
                parts = zip(rows[-1], [above, *box], strict=True)
                rows[-1] = [line.ljust(start) + part if part else line for line, part in parts]
        return [self._text(line) for row in rows for line in row if line]


def _box(place: BigCard | None, align: str = "^") -> list[str]:
    """A large card's three lines."""
    if place is None:
        return ["  "] * 3
    is_joker = place.card in JOKER_NAMES and align == "^"
    caption = place.caption or (say("terminal.joker") if is_joker else "")
    caption = caption if len(caption) <= _LONGEST_CAPTION else ""
    width = max(_CARD_WIDTH, len(caption), len(str(place.label)) + 2)
    fill = " " if place.card and place.face_up else "░"
    face = f"{card(place.card) if place.card else '':{fill}{align}{width}}"
    label = f" {place.label} " if place.label != "" else ""
    return [f"┌{caption:─^{width}}┐", f"│{face}│", f"└{label:─^{width}}┘"]

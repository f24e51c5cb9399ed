"""What comes from the person: typed lines, and signals to stop."""

import io
import os
import signal
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType

from oddhand.terminal.screen import Screen

_LONGEST_LINE = 4096
_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


class Stop(BaseException):
    """The person has left: by `quit`, the end of input, Ctrl-C or another signal."""


class Keyboard:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._is_deferring = self._is_stopping = False
        self.is_live = bool(sys.stdin and sys.stdin.isatty() and screen.is_live)
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        # A legacy Windows console edits lines by itself.
        self._edits = self.is_live and sys.stdout.isatty() and screen.moves_cursor
        self._histories: dict[int | None, list[str]] = defaultdict(list)
        self._pasted: deque[str] = deque()
        self._close_editor: Callable[[], object] | None = None

    def ask(self, prompt: str, seat: int | None = None, words: Sequence[str] = ()) -> str:
        """One line. Tab completes the words. Each seat has its own history, since moves can name cards."""
        is_echoed = self.is_live and not self._pasted
        if self._pasted or not self._edits:
            self._screen.show_unbroken(f"{prompt} ", end="")
            line = self._pasted.popleft() if self._pasted else _read_line()
        else:
            # An exception from a signal handler could leave the editor's event loop waiting for ever.
            with self.deferring_signals():
                edited = self._edit_line(f"{prompt} ", self._histories[seat], words)
            line, *others = edited.splitlines() or [""]
            self._pasted.extend(others)
        typed = "".join(letter if letter.isprintable() else " " for letter in line[:_LONGEST_LINE]).strip()
        if not is_echoed:
            self._screen.show_unbroken(typed)
        if typed and seat is not None:
            self._histories[seat].append(typed)
        return typed

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        """Turn the signals that end a program into `Stop`."""
        heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        earlier = {number: signal.signal(number, self._on_signal) for number in heeded}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    @contextmanager
    def deferring_signals(self) -> Iterator[None]:
        """So that no move is left half made or half saved."""
        self._is_deferring = True
        try:
            yield
        finally:
            self._is_deferring = False
            is_stopping, self._is_stopping = self._is_stopping, False
        if is_stopping:
            raise Stop

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if not self._is_deferring:
            raise Stop
        self._is_stopping = True
        if self._close_editor:
            with suppress(RuntimeError):  # Its event loop has just closed.
                self._close_editor()

    def _edit_line(self, prompt: str, history: Sequence[str], words: Sequence[str]) -> str:
        from asyncio import get_running_loop

        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.history import InMemoryHistory
        from prompt_toolkit.shortcuts import CompleteStyle

        # Asking where the cursor is delays the prompt, with a warning, on a terminal that does not answer.
        os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
        editor: PromptSession[str] = PromptSession(
            [("bold" if self._screen.is_coloured else "", prompt)],
            history=InMemoryHistory(history),
            completer=WordCompleter(list(words), ignore_case=True, sentence=True),
            complete_style=CompleteStyle.READLINE_LIKE,
            complete_while_typing=False,
            enable_suspend=True,
        )

        def close_if_stopping() -> None:
            if self._is_stopping and editor.app.future and not editor.app.future.done():
                editor.app.exit(result="")

        def on_start() -> None:
            self._close_editor = partial(get_running_loop().call_soon_threadsafe, close_if_stopping)
            self._close_editor()

        try:
            return editor.prompt(pre_run=on_start, handle_sigint=False, set_exception_handler=False)
        except (KeyboardInterrupt, EOFError, OSError):
            raise Stop from None
        finally:
            self._close_editor = None


def _read_line() -> str:
    try:
        line = rest = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        while rest and not rest.endswith("\n") and len(rest) == _LONGEST_LINE:
            rest = sys.stdin.readline(_LONGEST_LINE)
    except OSError:
        line = ""
    if not line:
        raise Stop
    return line

"""Someone's own bot, run in a process of its own, so that it cannot stall or crash a table."""

import atexit
import os
import pickle
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from oddhand import bots
from oddhand.core.errors import MoveError, OddhandError, RuleError, quote
from oddhand.core.notation import read_move
from oddhand.core.view import View

_PROGRAM = "import sys; from oddhand.bots.guarded import serve; serve(*sys.argv[1:])"
_READY, _MOVE, _ERROR, _ENDED = range(4)
# After this many failures in a row, a bot is not asked again for a while.
_MOST_FAILURES, _REST_SECONDS = 3, 60
_MOST_SEATS = 256


class BotFailure(OddhandError):
    """The bot was too slow, raised an error or played illegally."""


class GuardedBot:
    """A class or a trained file, as `bots.resolve` takes it. A name that does not load is refused at once."""

    def __init__(self, name: str) -> None:
        bots.resolve(name)
        self.name, self._folder, self._lock = name, str(Path.cwd()), threading.Lock()
        self._failures, self._rests_until = 0, 0.0
        self._start()
        atexit.register(self.close)

    def choose(self, view: View, seed: int | None, seconds: float) -> str:
        """A legal move, or BotFailure, within about that time."""
        deadline = time.monotonic() + seconds
        if time.monotonic() < self._rests_until:
            raise BotFailure("It has failed several times in a row.")
        if not self._lock.acquire(timeout=seconds):
            raise BotFailure("It is busy at another seat.")
        try:
            move = self._ask(view, seed, deadline)
            self._failures = 0
            return move
        except BotFailure:
            self._failures += 1
            if self._failures >= _MOST_FAILURES:
                self._rests_until = time.monotonic() + _REST_SECONDS
            raise
        finally:
            self._lock.release()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._requests.close()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, self.name, self._folder], stdin=pipe, stdout=pipe
        )
        assert self._process.stdin
        self._requests, self._is_ready = self._process.stdin, False
        self._answers: queue.Queue[tuple[int, str]] = queue.Queue()
        threading.Thread(target=_read, args=(self._process.stdout, self._answers), daemon=True).start()

    def _ask(self, view: View, seed: int | None, deadline: float) -> str:
        if self._process.poll() is not None:
            self.close()
            self._start()
        try:
            if not self._is_ready:
                self._is_ready = self._answers.get(timeout=max(0, deadline - time.monotonic()))[0] == _READY
            # A seat's log is one object all through its game, which tells the seats of all tables apart.
            self._requests.write(pickle.dumps((id(view._log), seed, view)))
            self._requests.flush()
            kind, text = self._answers.get(timeout=max(0, deadline - time.monotonic()))
        except (queue.Empty, OSError) as error:
            # A bot that is still loading is left to finish.
            if self._is_ready:
                self.close()
                self._start()
            raise BotFailure(
                "It ran out of time." if isinstance(error, queue.Empty) else "Its process ended."
            ) from None
        if kind == _ENDED:
            # Its pipe closes a moment before it is gone, so the next move could be sent to it in vain.
            self.close()
        if kind != _MOVE:
            raise BotFailure(text)
        try:
            read_move(view.spec.notation, view.known, text)
        except MoveError as error:
            raise BotFailure(str(error)) from None
        return text


# The bots that the host named when starting the server, by the names that browsers know them by.
HOSTED: dict[str, GuardedBot] = {}


def host(given: str) -> None:
    """Offer a bot at this server's tables. It is `LABEL=NAME`, or takes its class's or its file's name."""
    label, equals, name = given.partition("=")
    if not equals or os.path.isfile(given):  # noqa: PTH113 (Path's own can raise.)
        name = given
        label = re.sub(
            r"\W+",
            "_",
            Path(given).stem if given.lower().endswith(".npz") else re.split(r"[:./\\]", given)[-1],
        )
    if not re.fullmatch(r"\w{1,24}", label) or label.lower() in bots.LEVELS or label in HOSTED:
        raise RuleError(
            f"A bot cannot be called {quote(label)}. Give it a new name of up to 24 letters or digits, "
            "as in --bot Ada=my_bots:Agent."
        )
    HOSTED[label] = GuardedBot(name)


def offered() -> list[str]:
    return [*bots.LEVELS, *HOSTED]


def _read(pipe: IO[bytes], answers: "queue.Queue[tuple[int, str]]") -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            answers.put(pickle.load(pipe))
    answers.put((_ENDED, "Its process ended."))


def serve(name: str, folder: str) -> None:
    """The process itself. It keeps a bot for each seat, and ends when its table does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes are moved out of the way of whatever the bot prints or reads.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: queue.Queue[Any] = queue.Queue()

    def listen() -> None:
        with suppress(Exception):
            while True:
                requests.put(pickle.load(incoming))
        os._exit(0)

    source, seats = bots.resolve(name, folder), OrderedDict[int, Any]()
    threading.Thread(target=listen, daemon=True).start()
    outgoing.write(pickle.dumps((_READY, "")))
    while True:
        seat, seed, view = requests.get()
        try:
            seats[seat] = seats.pop(seat, None) or bots.make(source, seed)
            answer = _MOVE, str(seats[seat].choose(view))
        except (Exception, SystemExit) as error:
            answer = _ERROR, bots.described(error)
        outgoing.write(pickle.dumps(answer))
        if len(seats) > _MOST_SEATS:
            seats.popitem(last=False)

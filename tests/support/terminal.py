"""Records with known cards, and the command line in a real terminal."""

import json
import os
import re
import select
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import oddhand
from oddhand.core.cards import NAMES

DECKS = {"basketball": NAMES[:52], "mixture": NAMES[:40], "angel": (*NAMES[:40], "JS", "QH")}
WIPE = "\x1b[2J\x1b[3J"
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PATIENCE = 240  # Seconds: a review may have to compile first, on a busy machine.


def stacked(game, hands, rules=None, moves=()):
    """A record in which seat 0 is first to move and each seat is dealt its hand, such as "AS 2C"."""
    dealt = [card for cards in zip(*map(str.split, hands), strict=True) for card in cards]
    deck = dealt + [card for card in DECKS[game] if card not in dealt]
    players = len(hands)
    return {
        "format": 1,
        "game": game,
        "players": players,
        "rules": rules or {},
        "dealer": players - 1,
        "decks": [deck],
        "moves": list(moves),
    }


def write(record, name="game.json"):
    Path(name).write_text(json.dumps(record), encoding="utf-8")
    return name


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


class Typist:
    """Standard input that gives its lines, and then a bot's move in the saved game."""

    def __init__(self, path, *lines, level="casual"):
        self.path, self.lines, self.level = path, list(lines), level

    def isatty(self):
        return False

    def readline(self, limit):
        if self.lines:
            return self.lines.pop(0) + "\n"
        game = oddhand.replay(read(self.path))
        return oddhand.bot(self.level, seed=game.move_count).choose(game.view(game.to_move)).lower() + "\n"


class Terminal:
    """oddhand on a pseudo-terminal. `raw` is all that it has written."""

    def __init__(self, command, size=(24, 80), **environment):
        import termios

        self._keys, device = os.openpty()
        termios.tcsetwinsize(device, size)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "oddhand", *command.split()],
            stdin=device,
            stdout=device,
            stderr=device,
            env={**os.environ, "TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8", **environment},
        )
        os.close(device)
        self._written, self._passed = b"", 0

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._keys)

    @property
    def raw(self):
        return self._written.decode(errors="replace")

    @property
    def text(self):
        return _COLOUR.sub("", self.raw)

    @property
    def screen(self):
        """What can still be seen, or scrolled back to."""
        return self.text.rpartition(WIPE)[2]

    def expect(self, words):
        deadline = time.monotonic() + _PATIENCE
        while (found := self.text.find(words, self._passed)) < 0:
            assert time.monotonic() < deadline, self.text
            if select.select([self._keys], [], [], 1)[0]:
                self._written += os.read(self._keys, 65536)
        self._passed = found + len(words)

    def answer(self, prompt, line=""):
        self.expect(prompt)
        self.type(f"{line}\n")

    def type(self, keys):
        os.write(self._keys, keys.encode())

    def hang_up(self):
        os.dup2(nowhere := os.open(os.devnull, os.O_RDWR), self._keys)
        os.close(nowhere)

    def wait(self):
        """The exit status. The output is read meanwhile, so that the program is never held up."""
        with suppress(OSError):
            while select.select([self._keys], [], [], _PATIENCE)[0] and (data := os.read(self._keys, 65536)):
                self._written += data
        return self.process.wait(_PATIENCE)

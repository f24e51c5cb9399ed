"""Saved games. A save is a record with `names` and, under `terminal`, who played each seat."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from oddhand.core import files
from oddhand.core.errors import FileError, OddhandError
from oddhand.core.game import Game
from oddhand.terminal.lineup import RECORD_KEY, Lineup


class SaveFile:
    """Where a game is kept. It replaces a file only while that holds what this game last read or wrote."""

    def __init__(self, path: Path | None = None, record: Mapping[str, Any] | None = None) -> None:
        """`record` is what the file at `path` holds now."""
        self.path = path
        self._other_keys = dict(record or {})
        self._held = _contents(path) if path and record else None

    def write(self, game: Game, lineup: Lineup) -> None:
        """Save in the present file. If that is not possible, `path` moves to a new one."""
        record = game.record()
        others = {key: value for key, value in self._other_keys.items() if key.strip().lower() not in record}
        text = json.dumps({**record, **others, **lineup.record_keys(game.is_over)}) + "\n"
        if self.path and self._is_ours(self.path):
            with suppress(FileError):
                return self._put(self.path, text)
        try:
            return self._put(_new_file(_folder(), game.name), text)
        except (OSError, FileError) as error:
            with suppress(OSError, FileError):
                return self._put(Path(tempfile.mkdtemp(prefix="oddhand-")) / f"{game.name}.json", text)
            raise FileError(f"The game cannot be saved. {error}") from None

    def move_to(self, path: Path) -> None:
        """From now on, keep the game in a file that the person names, which must be new."""
        path = files.expanded(path)
        if not (self.path and os.path.realpath(path) == os.path.realpath(self.path)):
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                raise FileError(
                    f"{str(path)!r} already exists. Choose a new name, or --resume the game in it."
                ) from None
            except OSError as error:
                raise FileError(f"Cannot write {str(path)!r}: {error.strerror}.") from None
            self.path, self._held = path, b""

    def command(self, name: str, game_file: str | None) -> str:
        """How to `play` on or `review` this game, quoted for the shell. A save never names a game's file."""
        path, game = str(Path(self.path or "").absolute()), [game_file] if game_file else []
        words = [*game, "--resume", path] if name == "play" else [path, *["--game"] * len(game), *game]
        return f"oddhand {name} {subprocess.list2cmdline(words) if os.name == 'nt' else shlex.join(words)}"

    def _is_ours(self, path: Path) -> bool:
        return not os.path.lexists(path) or (self._held is not None and _contents(path) == self._held)

    def _put(self, path: Path, text: str) -> None:
        files.write_text(path, text)
        self.path, self._held = path, text.encode()


def latest_unfinished(game: str | None) -> Path:
    saves = sorted(_folder().glob(f"{game or '*'}-*.json"), key=lambda path: -path.stat().st_mtime_ns)
    for path in saves:
        with suppress(OddhandError, LookupError, TypeError):
            if not files.read_json(path)[RECORD_KEY]["over"]:
                return path
    raise FileError(
        f"There is no unfinished {game or 'saved'} game in {str(_folder())!r}. "
        "For a game saved elsewhere, use --resume FILE."
    )


def _folder() -> Path:
    folder = os.environ.get("ODDHAND_SAVES") or user_data_path("oddhand", appauthor=False) / "saves"
    return files.expanded(folder)


def _new_file(folder: Path, game: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = folder / f"{game}-{time.strftime('%Y%m%d')}-{number}.json"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path


def _contents(path: Path) -> bytes | None:
    """None unless it is an ordinary file that may be replaced."""
    with suppress(OSError):
        if path.is_file() and os.access(path, os.W_OK):
            return path.read_bytes()
    return None

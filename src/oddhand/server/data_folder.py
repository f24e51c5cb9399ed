"""The folder that games are kept in: one server at a time, backups, and restoring them."""

import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from oddhand.core.errors import OddhandError
from oddhand.core.files import expanded
from oddhand.server import storage

DATABASE = "oddhand.sqlite3"
_COMPANIONS = ("-wal", "-shm", "-journal")


class AlreadyRunning(OddhandError):
    def __init__(self, folder: Path, url: str) -> None:
        super().__init__(
            f"Another oddhand is using {folder}{f', at {url}' if url else ''}. "
            "Stop it first, or choose another folder with --data."
        )
        self.url = url


class Contents(NamedTuple):
    tables: int
    games: int


def chosen(data: Path | None) -> Path:
    return expanded(data) if data else user_data_path("oddhand", appauthor=False)


@contextmanager
def sole_use(folder: Path) -> Iterator[Path]:
    """Two servers would each believe their own copy of a table. Yields the file for this one's URL."""
    lock, url_file = FileLock(folder / "oddhand.lock"), folder / "oddhand.url"
    try:
        # The database shows every hidden card.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout as error:
        url = ""
        with suppress(OSError):
            url = url_file.read_text(encoding="utf-8", errors="replace")
        raise AlreadyRunning(folder, url) from error
    except (OSError, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or "its disk cannot lock files"
        raise OddhandError(
            f"Cannot keep games in {folder}: {cause}. Choose a writable folder on a local disk with --data."
        ) from error
    try:
        yield url_file
    finally:
        lock.release()


def set_aside_stale_log(folder: Path) -> Path | None:
    """Moves away a log that a crash left, if its database has since gone or been replaced. Says where to."""
    with _explained(f"Cannot keep games in {folder}"):
        if _has_stale_log(folder / DATABASE):
            return _set_aside(folder, "stale-log", _COMPANIONS)
    return None


def back_up(folder: Path, target: Path | None) -> tuple[Path, Contents]:
    source, target = folder / DATABASE, expanded(target or Path())
    with _explained(f"Cannot back up {source} to {target}"):
        if not source.is_file():
            raise OddhandError(f"There are no games in {folder}. Name the server's folder with --data.")
        if target.is_dir():
            target = next(path for path in _dated(target, "oddhand", ".sqlite3") if not path.exists())
        if os.path.lexists(target):
            raise OddhandError(f"{target} is already there, and a backup replaces nothing. Use another name.")
        if target.name.endswith(_COMPANIONS):
            raise OddhandError(f"SQLite would take {target} for a file of its own. Use another name.")
        with _checked_copy(source, target.parent) as (draft, contents):
            target.touch(exist_ok=False)
            draft.replace(target)
    return target, contents


def restore(source: Path, folder: Path) -> tuple[Contents, Path | None]:
    """Also gives the folder to which the database that was there has moved."""
    source = expanded(source)
    with _explained(f"Cannot restore {source}"):
        if source.is_dir():
            source /= DATABASE
        if not source.is_file():
            raise OddhandError(f"There is no backup at {source}.")
        with sole_use(folder), _checked_copy(source, folder) as (draft, contents):
            if sys.platform != "win32" and os.geteuid() == 0:
                # A service's folder is restored with sudo.
                with suppress(OSError):
                    os.chown(draft, folder.stat().st_uid, folder.stat().st_gid)
            earlier = _set_aside(folder, "before-restore", ("", *_COMPANIONS))
            draft.replace(folder / DATABASE)
    return contents, earlier


@contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[tuple[Path, Contents]]:
    """A draft in `folder`: one file with the database as of one moment, synced and read back."""
    handle, name = tempfile.mkstemp(".tmp", ".oddhand-", folder)
    os.close(handle)
    draft = Path(name)
    try:
        # A running server always has a log. Without one, opening the usual way would make files beside it.
        alone = not _log_of(source).exists() or _has_stale_log(source)
        with closing(storage.read_only(source, alone=alone)) as connection:
            version = _pragma(connection, "user_version")
            if _pragma(connection, "application_id") != storage.APPLICATION_ID:
                raise OddhandError(f"{source} is not a database of oddhand's. Nothing was changed.")
            if version > len(storage.MIGRATIONS):
                raise OddhandError(f"{source} was written by a newer oddhand. Upgrade oddhand first.")
            _check(connection)
            connection.execute("VACUUM INTO ?", (str(draft.resolve()),))
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with closing(storage.read_only(draft, alone=True)) as connection:
            _check(connection)
            counts = "SELECT (SELECT count(*) FROM tables), (SELECT count(*) FROM games)"
            contents = Contents(*connection.execute(counts).fetchone())
        yield draft, contents
    finally:
        draft.unlink(missing_ok=True)


def _has_stale_log(path: Path) -> bool:
    """SQLite does not check that a log is this file's, and would mix the two."""
    if not (_log_of(path).exists() and _log_of(path).stat().st_size):
        return False
    if not path.exists():
        return True
    with path.open("rb") as file:
        # The format's version is 2 in a file that has ever had a log, and 1 in our backups.
        never_logged = file.read(20)[18:] == b"\1\1"
    with (
        suppress(sqlite3.Error),
        closing(storage.read_only(path, alone=True)) as alone,
        closing(storage.read_only(path)) as together,
    ):
        if _pragma(alone, "application_id") != storage.APPLICATION_ID:
            return False
        try:
            if never_logged:
                return True
            # `sqlite3 .backup` restarts the count of schema changes at 1. Here only a migration raises it.
            if _pragma(alone, "schema_version") == 1 != _pragma(together, "schema_version") and (
                _pragma(alone, "user_version") == _pragma(together, "user_version")
            ):
                return True
            fits = _pragma(together, "quick_check(1)") == "ok"
        except sqlite3.Error as error:
            fits = not storage.is_damage(error)
        return not fits and _pragma(alone, "integrity_check(1)") == "ok"
    return False


def _set_aside(folder: Path, label: str, endings: tuple[str, ...]) -> Path | None:
    files = [path for ending in endings if (path := folder / f"{DATABASE}{ending}").exists()]
    if not files:
        return None
    aside = next(path for path in _dated(folder, label) if not path.exists())
    aside.mkdir(mode=0o700)
    moved: list[Path] = []
    try:
        for file in files:
            moved.append(file.rename(aside / file.name))
    except OSError:
        # A database and its log stay together.
        for file in moved:
            file.rename(folder / file.name)
        aside.rmdir()
        raise
    return aside


def _dated(folder: Path, label: str, suffix: str = "") -> Iterator[Path]:
    stem = f"{label}-{time.strftime('%Y%m%d-%H%M%S')}"
    yield folder / f"{stem}{suffix}"
    yield from (folder / f"{stem}-{number}{suffix}" for number in count(2))


def _log_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def _pragma(connection: sqlite3.Connection, name: str) -> Any:
    return connection.execute(f"PRAGMA {name}").fetchone()[0]


def _check(connection: sqlite3.Connection) -> None:
    if (verdict := _pragma(connection, "integrity_check(1)")) != "ok":
        raise sqlite3.DatabaseError(f"it is damaged ({' '.join(verdict.split())})")


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        if isinstance(error, sqlite3.Error) and storage.is_damage(error):
            cause = f"it is damaged, or is no database ({error})"
        raise OddhandError(f"{failure}: {cause}. Nothing was lost.") from error
    except UnicodeDecodeError as error:
        raise OddhandError(
            f"{failure}: it is damaged ({storage.UNREADABLE_SCHEMA}). Nothing was lost."
        ) from error

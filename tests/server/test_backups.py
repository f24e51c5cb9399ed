import errno
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest
from typer.testing import CliRunner

from oddhand.cli import app
from oddhand.core.errors import OddhandError
from oddhand.server import data_folder, storage
from oddhand.server.data_folder import DATABASE
from tests.support.forked_server import ForkedServer

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="Needs SIGHUP and flock.")


def oddhand(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*sqlite3*") if not path.name.endswith("-shm")}


def tables_in(folder):
    with closing(storage.connect(folder / DATABASE)) as connection:
        return {table for (table,) in connection.execute("SELECT id FROM tables")}


@pytest.fixture
def crashed(tmp_path):
    """A folder as a crash leaves it, with three tables. Beside it are backups from when it had one."""
    live, folder = tmp_path / "live", tmp_path / "data #1 100%?"
    live.mkdir()
    with closing(storage.connect(live / DATABASE)) as connection:
        connection.execute(*storage.save_table("first", "x" * 9000))
        data_folder.back_up(live, tmp_path / "ours.sqlite3")
        with closing(sqlite3.connect(tmp_path / "theirs.sqlite3")) as copy:
            connection.backup(copy)
        connection.execute(*storage.save_table("second", "y" * 9000))
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.execute(*storage.save_table("logged", "z" * 9000))
        shutil.copytree(live, folder)
    return folder


@needs_posix
def test_a_backup_of_a_running_server_is_restored_after_its_terminal_is_closed(tmp_path, guest):
    copy = tmp_path / "copy.sqlite3"
    with ForkedServer(tmp_path) as server:
        player = guest(server).create(game="basketball", players=2, start=True)
        player.until(lambda: player.game["view"]["legal_moves"])
        before = player.game["view"]
        assert "Tables: 1. Games: 1." in oddhand("backup", copy, "--data", server.data)
        guest(server).create(start=True)
        with pytest.raises(OddhandError, match="Stop it first"):
            oddhand("restore", copy, "--data", server.data)

        for _ in range(2):  # The shell passes the terminal's signal on.
            os.kill(server.process.pid, signal.SIGHUP)
        server.process.wait(60)
        assert server.process.poll() == 0
        assert [path.name for path in server.data.glob("*sqlite3*")] == [DATABASE]

        assert "before-restore" in oddhand("restore", copy, "--data", server.data)
        assert tables_in(server.data) == {player.table_id}
        server.start()
        assert player.open(player.table_id).game["view"] == before
    assert "Traceback" not in server.log


def test_a_backup_after_a_crash_has_the_logged_moves_and_changes_nothing(tmp_path, crashed):
    before = files_in(crashed)
    names = {data_folder.back_up(crashed, tmp_path)[0] for _ in range(2)}
    assert (len(names), files_in(crashed)) == (2, before)
    assert data_folder.restore(names.pop(), tmp_path / "new") == ((3, 0), None)
    assert data_folder.set_aside_stale_log(crashed) is None
    assert tables_in(tmp_path / "new") == tables_in(crashed) == {"first", "second", "logged"}


@pytest.mark.parametrize("backup", ["ours.sqlite3", "theirs.sqlite3"])
def test_a_restore_after_a_crash_can_be_undone(tmp_path, crashed, backup):
    _, earlier = data_folder.restore(tmp_path / backup, crashed)
    assert tables_in(crashed) == {"first"}
    assert [path.name for path in tmp_path.glob(f"{backup}*")] == [backup]
    data_folder.restore(earlier, crashed)
    assert tables_in(crashed) == {"first", "second", "logged"}


def test_a_damaged_database_is_not_backed_up_and_is_kept_by_a_restore(tmp_path, crashed):
    (crashed / f"{DATABASE}-wal").unlink()
    (crashed / DATABASE).write_bytes(b"spoilt" * 999)
    with pytest.raises(OddhandError, match="damaged"):
        data_folder.back_up(crashed, tmp_path / "copy")
    _, earlier = data_folder.restore(tmp_path / "ours.sqlite3", crashed)
    assert (tables_in(crashed), (earlier / DATABASE).read_bytes()) == ({"first"}, b"spoilt" * 999)
    assert not [*tmp_path.glob("copy"), *tmp_path.rglob("*.tmp")]


@pytest.mark.parametrize("backup", ["ours.sqlite3", "theirs.sqlite3", None])
def test_the_log_of_a_database_that_was_replaced_by_hand_is_set_aside(tmp_path, crashed, backup):
    log = (crashed / f"{DATABASE}-wal").read_bytes()
    (crashed / DATABASE).unlink()
    if backup:
        shutil.copy(tmp_path / backup, crashed / DATABASE)
    aside = data_folder.set_aside_stale_log(crashed)
    assert (aside / f"{DATABASE}-wal").read_bytes() == log
    assert tables_in(crashed) == ({"first"} if backup else set())


def test_the_log_of_a_restored_database_is_its_own(tmp_path):
    (live := tmp_path / "live").mkdir()
    with closing(storage.connect(tmp_path / "old", storage.MIGRATIONS[:1])) as old:
        with closing(sqlite3.connect(live / DATABASE)) as copy:
            old.backup(copy)
        assert data_folder.restore(tmp_path / "old", tmp_path / "new")[0] == (0, 0)
    for folder in (live, tmp_path / "new"):
        with closing(storage.connect(folder / DATABASE)) as connection:
            connection.execute(*storage.save_table("logged", "z" * 9000))
            crashed = shutil.copytree(folder, tmp_path / f"crashed-{folder.name}")
        assert (data_folder.set_aside_stale_log(crashed), tables_in(crashed)) == (None, {"logged"})


def test_damage_that_sqlite_quotes_in_its_complaint_is_named(tmp_path, crashed):
    spoilt = tmp_path / "spoilt"
    spoilt.write_bytes((tmp_path / "ours.sqlite3").read_bytes().replace(b"CREATE TABLE", b"CREATE \xabABLE"))
    with pytest.raises(OddhandError, match="damaged"):
        data_folder.restore(spoilt, crashed)
    with pytest.raises(OddhandError, match="damaged"):
        storage.connect(spoilt)


def test_mistakes_are_named_and_change_nothing(tmp_path, crashed):
    ours = tmp_path / "ours.sqlite3"
    (tmp_path / "empty").touch()
    (tmp_path / "record.json").write_text('{"game": "angel"}' * 20)
    (tmp_path / "cut").write_bytes(ours.read_bytes()[:-5000])
    with closing(sqlite3.connect(shutil.copy(ours, tmp_path / "newer"))) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = files_in(tmp_path)
    for command, file, cause in [
        ("backup", ours, "already there"),
        ("backup", crashed / DATABASE, "already there"),
        ("backup", crashed / f"{DATABASE}-journal", "another name"),
        ("backup", tmp_path / "no" / "such", "No such file|cannot find"),
        ("restore", tmp_path / "missing", "no backup"),
        ("restore", tmp_path / "empty", "not a database of oddhand's"),
        ("restore", tmp_path / "record.json", "no database"),
        ("restore", tmp_path / "cut", "damaged"),
        ("restore", tmp_path / "newer", "newer oddhand"),
    ]:
        with pytest.raises(OddhandError, match=cause):
            oddhand(command, file, "--data", crashed)
    with pytest.raises(OddhandError, match="no games"):
        oddhand("backup", tmp_path, "--data", tmp_path / "mistyped")
    assert files_in(tmp_path) == before


@needs_posix
def test_a_disk_that_cannot_lock_is_named(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.raises(OddhandError, match=r"No locks.*local disk"), data_folder.sole_use(tmp_path):
        pass


def test_a_windows_share_is_not_taken_for_a_host(monkeypatch):
    share = PureWindowsPath(r"\\nas\games\oddhand.sqlite3")
    monkeypatch.setattr(sqlite3, "connect", lambda name, uri: urlsplit(name))
    parts = storage.read_only(SimpleNamespace(resolve=lambda: share))
    assert (parts.netloc, unquote(parts.path)) == ("", str(share))

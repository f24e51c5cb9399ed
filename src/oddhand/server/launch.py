"""Starting the server: its data folder, its port and uvicorn."""

import errno
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from oddhand.core.errors import OddhandError
from oddhand.games import Setting
from oddhand.server.addresses import Site, checked_public_url, site_for
from oddhand.server.limits import MESSAGE_BYTES, Limits
from oddhand.server.routes import create_app
from oddhand.server.routes.requests import Services
from oddhand.server.storage import Database
from oddhand.server.tables.connection import Socket

# Tried in order. Links and a browser's storage depend on the port, so the same one is best. 0 is any free.
USUAL_PORTS = (*range(8410, 8420), 0)
UNREAD_MILLISECONDS = 60_000


class AlreadyRunning(OddhandError):
    def __init__(self, folder: Path, url: str) -> None:
        super().__init__(
            f"Another oddhand is using {folder}{f', at {url}' if url else ''}. "
            "Stop it first, or choose another folder with --data."
        )
        self.url = url


def run(
    *,
    host: str,
    port: int | None,
    share: bool,
    public_url: str | None,
    data: Path | None,
    house: Setting | None,
    on_ready: Callable[[Site, Path], None],
) -> None:
    """Serves until interrupted."""
    limits = Limits.from_environment()
    public_url = checked_public_url(public_url) if public_url is not None else None
    folder = data.expanduser() if data else user_data_path("oddhand", appauthor=False)
    with (
        _sole_use(folder) as url_file,
        closing(Database(folder / "oddhand.sqlite3")) as database,
        _listen(host, port) as listener,
    ):
        site = site_for(host, listener.getsockname()[1], public_url, share=share)
        with suppress(OSError):
            url_file.write_text(site.own_url, encoding="utf-8")
        allow_open_files(int(limits.connections))
        config = uvicorn.Config(
            create_app(Services(database, site, limits, house)),
            ws=Socket,
            ws_max_size=MESSAGE_BYTES,
            # Our own heartbeat does the pings' work, and the page can see it.
            ws_ping_interval=None,
            ws_per_message_deflate=False,
            lifespan="on",
            log_level="warning",
            access_log=False,
            server_header=False,
            # The application does this itself.
            proxy_headers=False,
            timeout_graceful_shutdown=3,
            # Otherwise WEB_CONCURRENCY is read.
            workers=1,
        )
        # Beside a thread that is replaying a game, the loop waits this long after every system call.
        sys.setswitchinterval(0.0005)
        on_ready(site, folder)
        # uvicorn raises the signal again after shutting down, and the database is still to be closed then.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


@contextmanager
def _sole_use(folder: Path) -> Iterator[Path]:
    """Two servers would each believe their own copy of a table. Yields the file for this one's URL."""
    lock, url_file = FileLock(folder / "oddhand.lock"), folder / "oddhand.url"
    try:
        # The database shows every hidden card.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout as error:
        url = url_file.read_text(encoding="utf-8", errors="replace") if url_file.is_file() else ""
        raise AlreadyRunning(folder, url) from error
    except OSError as error:
        raise OddhandError(
            f"Cannot keep games in {folder}: {error.strerror}. Choose another with --data."
        ) from error
    try:
        yield url_file
    finally:
        lock.release()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
    for candidate in USUAL_PORTS if port is None else (port,):
        try:
            listener = socket.create_server((host, candidate), family=family, dualstack_ipv6=both)
        except (OSError, TypeError) as error:
            failure = error
        else:
            # Accepted sockets inherit this. asyncio sets it only on those of a listener that it made itself.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if hasattr(socket, "TCP_USER_TIMEOUT"):
                # Closing waits for unsent frames to go, which for a peer that never reads is for ever.
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_MILLISECONDS)
            return listener
    if getattr(failure, "errno", None) == errno.EADDRINUSE:
        raise OddhandError(
            f"Port {port} is in use. Choose another with --port, or leave --port out."
        ) from failure
    raise OddhandError(f"Cannot listen on {host}: {getattr(failure, 'strerror', failure)}.") from failure


def allow_open_files(sockets: int) -> None:
    """Each socket is an open file, and the usual limit is 1,024 or fewer. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        wanted = sockets + 1000
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))

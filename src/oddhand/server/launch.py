"""Starting the server: its data folder, its port and uvicorn."""

import asyncio
import errno
import signal
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import uvicorn

from oddhand.core.errors import OddhandError
from oddhand.games import Setting
from oddhand.server import data_folder
from oddhand.server.addresses import Site, checked_public_url, site_for
from oddhand.server.limits import MESSAGE_BYTES, Limits
from oddhand.server.routes import create_app
from oddhand.server.routes.requests import Services
from oddhand.server.storage import Database
from oddhand.server.tables.connection import Socket
from oddhand.words import say

T = TypeVar("T")

# Tried in order. Links and a browser's storage depend on the port, so the same one is best. 0 is any free.
USUAL_PORTS = (*range(8410, 8420), 0)
UNREAD_MILLISECONDS = 60_000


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
    folder = data_folder.chosen(data)
    with ExitStack() as stack:
        url_file = stack.enter_context(data_folder.sole_use(folder))
        if aside := data_folder.set_aside_stale_log(folder):
            print(say("serve.stale_log", folder=aside), file=sys.stderr)
        database = stack.enter_context(closing(Database(folder / data_folder.DATABASE)))
        listener = stack.enter_context(_listen(host, port))
        site = site_for(host, listener.getsockname()[1], public_url, share=share)
        with suppress(OSError):
            url_file.write_text(site.own_url, encoding="utf-8")
        allow_open_files(int(limits.connections))
        config = uvicorn.Config(
            create_app(Services(database, site, limits, house)),
            loop=f"{__name__}:windows_loop" if sys.platform == "win32" else "auto",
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
        server = uvicorn.Server(config)
        _stop_cleanly_on_signals(server)
        on_ready(site, folder)
        server.run([listener])


def _stop_cleanly_on_signals(server: uvicorn.Server) -> None:
    """Also after uvicorn has stopped: it raises its signals again, while the database is still open."""

    def stop(*_: object) -> None:
        server.should_exit = True

    # Closing the terminal sends SIGHUP, or SIGBREAK on Windows. Under nohup it is to be ignored.
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> Any:
            return asyncio.ensure_future(next_connection(super().accept, listener))

    def windows_loop() -> asyncio.AbstractEventLoop:
        def report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
            # asyncio prints a traceback for each peer that drops, as it connects or later.
            harmless = OSError if "accept_coro" in repr(context.get("future")) else ConnectionError
            if not isinstance(context.get("exception"), harmless):
                loop.default_exception_handler(context)

        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(report)
        return loop


async def next_connection(accept: Callable[[socket.socket], Awaitable[T]], listener: socket.socket) -> T:
    """On Windows, asyncio closes the listener for good if a peer drops during an accept (CPython 93821)."""
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
            await asyncio.sleep(0.02)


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

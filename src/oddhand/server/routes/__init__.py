"""The application: the routes of docs/protocol.md, behind the checks that every request must pass."""

import asyncio
import gc
import os
import re
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from oddhand.server.addresses import Site, as_address, is_loopback
from oddhand.server.refusals import Refusal
from oddhand.server.routes import challenges, me, page, records, tables
from oddhand.server.routes.requests import IS_RELAYED, LOCAL_PORT, TUNNEL, Services

ROUTES = [*page.ROUTES, *tables.ROUTES, *records.ROUTES, *me.ROUTES, *challenges.ROUTES]

# With more sockets than this, steps come oftener, so that each stays short.
GC_STEP_SECONDS, GC_SOCKETS = 0.5, 800
GC_STEPS_BETWEEN_CHECKS = 10
GC_GROWTH_BEFORE_FULL_COLLECTION = 1.5
# Of memory, with its share of a table. Growth that comes of more people is not garbage.
BLOCKS_A_SOCKET = 400


def create_app(services: Services) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        chores = [
            asyncio.create_task(services.tables.drop_idle_tables()),
            asyncio.create_task(_collect_garbage(services.sockets_by_address.total)),
        ]
        yield
        for chore in chores:
            chore.cancel()
        services.expert.close()
        services.runner.close()
        await services.jobs.close()
        await services.grader.close()

    app = Starlette(
        routes=ROUTES,
        middleware=[Middleware(Forwarding, site=services.site), Middleware(Guard, site=services.site)],
        exception_handlers=dict.fromkeys([Refusal, HTTPException, ClientDisconnect, Exception], _refuse),
        lifespan=lifespan,
    )
    # Its redirects are absolute URLs, which are wrong behind a proxy.
    app.router.redirect_slashes = False
    app.state.services = services
    return app


async def _collect_garbage(open_sockets: Callable[[], int]) -> None:
    """Collects in small steps.

    Left to itself, Python looks through every object every few seconds. With thousands of sockets open, that
    stops all the tables for a good part of a second.
    """
    gc.freeze()
    gc.disable()
    blocks, sockets = sys.getallocatedblocks(), 0
    try:
        while True:
            for _ in range(GC_STEPS_BETWEEN_CHECKS):
                await asyncio.sleep(GC_STEP_SECONDS / max(1, open_sockets() / GC_SOCKETS))
                gc.collect(1)
            expected = blocks + BLOCKS_A_SOCKET * max(0, open_sockets() - sockets)
            if sys.getallocatedblocks() >= expected * GC_GROWTH_BEFORE_FULL_COLLECTION:
                gc.collect()
                blocks, sockets = sys.getallocatedblocks(), open_sockets()
    finally:
        gc.enable()


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        refusal = Refusal("not_found", error.detail)
        return JSONResponse(refusal.to_dict(), error.status_code, error.headers)
    # Starlette raises an unforeseen error again after this, and uvicorn logs it.
    refusal = error if isinstance(error, Refusal) else Refusal("internal", "The server could not answer.")
    return JSONResponse(refusal.to_dict(), refusal.status)


class Forwarding:
    """Works out where a request is from: every guest of a proxy or a tunnel comes from this computer."""

    def __init__(self, app: Any, site: Site) -> None:
        proxies = os.environ.get("FORWARDED_ALLOW_IPS")
        self._app: ASGIApp = app
        self._site = site
        self._proxied: Any = ProxyHeadersMiddleware(app, "127.0.0.1,::1" if proxies is None else proxies)
        # HTTPS ends at a proxy, which writes X-Forwarded-For. Through a bare tunnel, the guest writes it.
        self._has_proxy = site.url.startswith("https:") if proxies is None else bool(proxies)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        peer, local = (_unmapped((scope.get(end) or [""])[0]) for end in ("client", "server"))
        headers = Headers(scope=scope)
        forwarded = "x-forwarded-for" in headers
        is_local = peer == local or is_loopback(peer)
        tunnelled = is_local and (
            self._site.has_public_url or not self._site.is_own(headers.get("host", ""), local)
        )
        scope[IS_RELAYED] = tunnelled or forwarded
        scope[LOCAL_PORT] = (scope.get("client") or ("", 0))[1] if is_local else None
        has_no_address = tunnelled and not (forwarded and self._has_proxy)
        scope["client"] = (TUNNEL if has_no_address else peer), 0
        app: ASGIApp = self._app if has_no_address else self._proxied
        return await app(scope, receive, send)


def _unmapped(host: str) -> str:
    """On `::`, an IPv4 address comes as ::ffff:1.2.3.4."""
    return str(getattr(as_address(host), "ipv4_mapped", None) or host)


_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
)


class Guard:
    """Starlette's CORS middleware skips sockets, so Host and Origin are checked here for both."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._names = site.names
        public = urlsplit(site.url)
        self._public_origin = f"{public.scheme}://{public.netloc}"
        self._prefix = unquote(public.path).rstrip("/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        app = self._app
        if objection := self._objection(host, headers.get("origin")):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            app, host = JSONResponse(Refusal("forbidden", objection).to_dict(), 403), "localhost"
        elif self._prefix and scope["path"].startswith(f"{self._prefix}/"):
            # Some proxies take the prefix off, and some pass it on.
            scope = {**scope, "root_path": self._prefix}
        elif scope["path"] == self._prefix and scope["type"] == "http":
            app = RedirectResponse(f"{self._prefix}/")
        return await app(scope, receive, self._with_headers(send, host) if scope["type"] == "http" else send)

    def _objection(self, host: str, origin: str | None) -> str | None:
        # Against DNS rebinding: a foreign site can point its name here, but cannot use a bare address.
        parts = _HOST.fullmatch(host)
        name = (parts["address"] or parts["name"]) if parts else ""
        if name not in self._names and not as_address(name):
            return "This server does not answer to that host name. Start it with --public-url to use one."
        if origin is not None and origin.lower() not in (
            f"http://{host}",
            f"https://{host}",
            self._public_origin,
        ):
            return "Pages of other sites may not use this server. Behind a proxy, start it with --public-url."
        return None

    def _with_headers(self, send: Send, host: str) -> Send:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Older Safari's 'self' leaves out sockets. A policy cannot name an IPv6 address.
                sockets = (f"ws://{host}", f"ws{self._public_origin.removeprefix('http')}")
                headers["Content-Security-Policy"] = " ".join(
                    [_POLICY, *(s for s in sockets if "[" not in s)]
                )
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        return sending

"""Making tables, finding them again, and the socket that a browser keeps open to one."""

import asyncio
import io
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import segno
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from oddhand.server import storage
from oddhand.server.identity import person_of
from oddhand.server.limits import TokenBucket
from oddhand.server.refusals import Refusal, as_refusal
from oddhand.server.routes import requests
from oddhand.server.routes.requests import Services, address_of, services_of
from oddhand.server.tables import dispatch, messages, play, setup
from oddhand.server.tables.connection import Connection, Socket
from oddhand.server.tables.state import TableState
from oddhand.server.tables.table import Table

MISSED_BEATS = 3
# After these, the same socket may well succeed later, so the page should keep trying.
TEMPORARY_REFUSALS = ("too_many_connections", "too_many_tables", "storage", "too_fast")


async def create(request: Request) -> Response:
    services, person = services_of(request), requests.person(request)
    wanted = messages.parse(messages.NEW_TABLE, await requests.body(request))
    state, match = setup.new_table(person, wanted, services.house)
    await services.tables.add(state, match, requests.sender(request))
    return JSONResponse({"id": state.id})


async def delete(request: Request) -> Response:
    requests.rate_limit(request)
    person = requests.person(request)
    async with services_of(request).tables.deleting(request.path_params["table"]) as table:
        play.delete_table(table, person)
    return JSONResponse({})


async def listing(request: Request) -> Response:
    services = services_of(request)
    person, mine, left = requests.person(request), [], []
    for text, updated in await storage.tables_of(services.database, person):
        state = TableState.from_json(text)
        if any(member.person == person for member in state.active):
            mine.append(state.summary(updated))
        elif state.active:
            left.append(state.summary(updated))
    known = {table["id"] for table in mine}
    listed = services.tables.open_tables() if services.site.lists_tables else []
    others = [table for table in listed if table["id"] not in known]
    if others and not await requests.is_at_home(request):
        others = []
    return JSONResponse({"mine": mine, "left": left, "open": others})


async def qr_code(request: Request) -> Response:
    requests.rate_limit(request)
    services, table = services_of(request), request.path_params["table"]
    await storage.table_state(services.database, table)
    return qr_picture(services.site.invitation(table, request.query_params.get("address")))


def qr_picture(link: str) -> Response:
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


async def endpoint(socket: WebSocket) -> None:
    services, outlet = services_of(socket), socket.scope["extensions"][Socket.SCOPE_KEY]["outlet"]
    connection = Connection(outlet, address_of(socket))
    with suppress(WebSocketDisconnect):
        await socket.accept()
        heartbeat = _Heartbeat(connection, services.limits.beat_seconds)
        try:
            # In a task of its own, a message does not wake every layer of middleware above this one.
            await asyncio.create_task(_serve(socket, connection, heartbeat, services))
        except WebSocketDisconnect:
            pass
        except Exception as error:
            refusal = as_refusal(error)
            connection.refuse(refusal, fatal=refusal.code not in TEMPORARY_REFUSALS)
        finally:
            heartbeat.stop()
            connection.close()
            await outlet.closed()


class _Heartbeat:
    """Beats, and closes a socket that has been silent for too long."""

    def __init__(self, connection: Connection, seconds: float) -> None:
        self._connection, self._seconds = connection, seconds
        # Since when the server has been waiting for a message. Its own work is not the browser's silence.
        self.listening_since: float | None = None
        self._timer = asyncio.get_running_loop().call_later(seconds, self._beat)

    def stop(self) -> None:
        self._timer.cancel()

    def _beat(self) -> None:
        silence = time.monotonic() - (self.listening_since or time.monotonic())
        if (patience := self._seconds * MISSED_BEATS - silence) <= 0:
            return self._connection.close()
        if self._connection.serial:
            self._connection.beat()
        self._timer = asyncio.get_running_loop().call_later(min(self._seconds, patience), self._beat)
        return None


@contextmanager
def _counted(services: Services, address: str) -> Iterator[None]:
    counts, limits = services.sockets_by_address, services.limits
    if counts.total() >= limits.connections or counts[address] >= limits.address_connections:
        raise Refusal("too_many_connections", "This server has as many connections as it can take.")
    counts[address] += 1
    try:
        yield
    finally:
        counts[address] -= 1
        if not counts[address]:
            del counts[address]


async def _serve(
    socket: WebSocket, connection: Connection, heartbeat: _Heartbeat, services: Services
) -> None:
    async def receive() -> str | bytes:
        heartbeat.listening_since = time.monotonic()
        event = await socket.receive()
        heartbeat.listening_since = None
        if event["type"] == "websocket.disconnect" or connection.closed:
            raise WebSocketDisconnect
        return event.get("text") or event.get("bytes") or ""

    with _counted(services, connection.address):
        hello = messages.parse(messages.SOCKET_MESSAGE, await receive())
    if not isinstance(hello, messages.Hello):
        raise Refusal("bad_message", "The first message must be hello.")
    connection.person = None if hello.screen else person_of(hello.token)
    connection.background = hello.background
    connection.wants_sentences, connection.wants_changes = hello.sentences, hello.changes
    connection.address = address_of(socket, hello.token)
    with _counted(services, connection.address):
        async with services.tables.visit(socket.path_params["table"]) as table:
            await dispatch.arrive(table, connection, hello.claim)
            try:
                await _read(receive, connection, table, services)
            finally:
                await dispatch.depart(table, connection)


async def _read(
    receive: Callable[[], Awaitable[str | bytes]], connection: Connection, table: Table, services: Services
) -> None:
    bucket = TokenBucket(services.limits.messages_per_second)
    while True:
        text = await receive()
        if not bucket.spend():
            # Refusing each message of a flood would cost as much as serving it.
            raise Refusal("too_fast", "Too many messages. Connect again in a moment.")
        try:
            message = messages.parse(messages.SOCKET_MESSAGE, text)
            await dispatch.handle(table, connection, message, services.runner)
            if type(message) is messages.Move:
                continue  # It has waited for the disk.
        except Exception as error:
            connection.refuse(as_refusal(error), messages.id_in(text))
        # Queued messages arrive without a pause, and other tables need their turn.
        await asyncio.sleep(0)


ROUTES = [
    Route("/api/tables", listing),
    Route("/api/tables", create, methods=["POST"]),
    Route("/api/tables/{table}", delete, methods=["DELETE"]),
    Route("/api/tables/{table}/qr.svg", qr_code),
    WebSocketRoute("/api/tables/{table}/socket", endpoint),
]

"""One browser at a table, and the socket beneath it."""

import asyncio
import struct
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, Protocol

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from oddhand.core.history import encode
from oddhand.server.limits import UNSENT_BYTES
from oddhand.server.refusals import Refusal

if TYPE_CHECKING:
    from oddhand.server.tables.sharing import Uncovered
    from oddhand.server.tables.snapshots import Shown


def encode_with(fields: dict[str, Any], **encoded: str) -> str:
    """Encodes the fields and further keys, whose values are JSON text already."""
    return encode(fields)[:-1] + "".join([f',"{key}":{value}' for key, value in encoded.items()]) + "}"


class Outlet(Protocol):
    def write(self, text: str) -> None: ...

    def hang_up(self) -> None: ...


class Socket(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket, with a way to write that never waits. A route finds it in its scope.

    Writing through ASGI takes a queue and a task for each socket, and a system call for each frame.
    """

    SCOPE_KEY = "oddhand.socket"

    async def run_asgi(self) -> None:
        self._unsent: list[bytes] = []
        self._closing: asyncio.Task[None] | None = None
        self.transport.set_write_buffer_limits(UNSENT_BYTES)
        self.scope["extensions"][self.SCOPE_KEY] = {"outlet": self}
        await super().run_asgi()

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading after each message, at two system calls. This stops if one is waiting."""
        keeps_reading = not self.read_paused and self.queue.empty()
        self.read_paused |= keeps_reading
        super().send_receive_event_to_app()
        self.read_paused ^= keeps_reading

    def write(self, text: str) -> None:
        if not self._unsent:
            if not _unflushed:
                self.loop.call_soon(_flush_all)
            _unflushed.append(self)
        data = text.encode()
        self._unsent += _text_header(len(data)), data

    def flush(self) -> None:
        if self._unsent and not (self.close_sent or self.transport.is_closing()):
            self.transport.write(b"".join(self._unsent))
        self._unsent.clear()

    def hang_up(self) -> None:
        self.flush()
        self._closing = self._closing or self.loop.create_task(self._close())

    async def _close(self) -> None:
        if not (self.close_sent or self.transport.is_closing()):
            await self.send({"type": "websocket.close", "code": 1000, "reason": ""})

    async def closed(self) -> None:
        if self._closing:
            await self._closing

    def pause_writing(self) -> None:
        """The browser has stopped reading. It loses nothing by connecting again."""
        self.transport.abort()


# One callback flushes them all, which is cheaper than one for each.
_unflushed: list[Socket] = []


def _flush_all() -> None:
    sockets, _unflushed[:] = _unflushed[:], []
    for socket in sockets:
        socket.flush()


def _text_header(size: int) -> bytes:
    """Of an unmasked text frame: RFC 6455, section 5.2."""
    if size < 126:
        return struct.pack("BB", 0x81, size)
    return struct.pack("!BBH", 0x81, 126, size) if size < 65536 else struct.pack("!BBQ", 0x81, 127, size)


class Connection:
    def __init__(self, outlet: Outlet, address: str = "") -> None:
        self.address = address
        # None until `hello`, and always for a big screen.
        self.person: str | None = None
        # Kept open by a page that shows something else, such as a replay.
        self.background = False
        # The member whose seat this browser has asked for, and when it asked.
        self.asks_for: str | None = None
        self.asked_at = 0.0
        self.uncovered: Uncovered | None = None
        self.last_chat_line: int | None = None
        self.wants_sentences = False
        self.wants_changes = False
        # With `wants_changes`: the number of the last snapshot or change sent, and what the browser has now.
        self.serial = 0
        self.shown: Shown | None = None
        self.closed = False
        self._outlet = outlet
        self._slow_answer: asyncio.Task[None] | None = None

    def send(self, frame: str) -> None:
        if not self.closed:
            self._outlet.write(frame)

    def beat(self) -> None:
        beat: dict[str, Any] = {"type": "beat"}
        self.send(encode({**beat, "serial": self.serial} if self.wants_changes else beat))

    def acknowledge(self, message_id: int | None) -> None:
        if message_id is not None:
            self.send(f'{{"type":"ok","id":{message_id}}}')

    def work_on(self, answer: Coroutine[None, None, None]) -> None:
        """Prepares a slow answer while other messages are served. It takes the place of any before it."""
        if self._slow_answer:
            self._slow_answer.cancel()
        self._slow_answer = asyncio.create_task(answer)

    def refuse(self, refusal: Refusal, message_id: int | None = None, *, fatal: bool = False) -> None:
        self.send(encode({"type": "error", "id": message_id, **refusal.to_dict(), "fatal": fatal}))
        if fatal:
            self.close()

    def close(self) -> None:
        self.closed = True
        if self._slow_answer:
            self._slow_answer.cancel()
        self._outlet.hang_up()

"""What routes share: the server's services, and reading a request's sender, rate and body."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from ipaddress import IPv6Address, IPv6Network

from starlette.requests import HTTPConnection, Request

from oddhand.games import Setting
from oddhand.server.addresses import Site, as_address, is_browser_or_script
from oddhand.server.assets import AssetCache
from oddhand.server.belongings import DeviceLinks
from oddhand.server.bots import BotRunner
from oddhand.server.challenges.playing import Expert
from oddhand.server.grader import Grader
from oddhand.server.identity import Sender, digest, is_token, person_of
from oddhand.server.jobs import Jobs
from oddhand.server.limits import MESSAGE_BYTES, Limits, RateLimiter
from oddhand.server.refusals import Refusal
from oddhand.server.storage import Database
from oddhand.server.tables.registry import Registry

# Keys of a request's scope: whether its headers show a proxy or a tunnel, and its port if it is from here.
IS_RELAYED, LOCAL_PORT = "oddhand.is_relayed", "oddhand.local_port"
# In place of the address of a guest whom a tunnel does not name.
TUNNEL = "tunnel"


def bearer_token(request: HTTPConnection) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def person(request: Request) -> str:
    return person_of(bearer_token(request))


def person_if_any(request: Request) -> str | None:
    try:
        return person(request)
    except Refusal:
        return None


def sender(request: Request) -> Sender:
    """Where a token is not needed, all who send none from one address count as one person."""
    address = address_of(request)
    return Sender(person_if_any(request) or f"someone at {address}", address)


async def is_at_home(request: Request) -> bool:
    """Whether it comes straight from this computer or its network, and through no tunnel."""
    services, port = services_of(request), request.scope[LOCAL_PORT]
    if request.scope[IS_RELAYED] or port is None:
        return not request.scope[IS_RELAYED]
    async with services.tracing:
        return await asyncio.to_thread(is_browser_or_script, port, services.site.port)


def rate_limit(request: Request) -> None:
    """For requests that write or compute."""
    if not services_of(request).requests.spend(address_of(request)):
        raise Refusal("too_fast", "Too many requests. Wait a moment.")


async def body(request: Request, limit: int = MESSAGE_BYTES) -> bytes:
    rate_limit(request)
    too_big = Refusal("too_big", f"The most that can be sent here is {limit:,} bytes.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_big
    received = bytearray()
    async for chunk in request.stream():
        received += chunk
        if len(received) > limit:
            raise too_big
    return bytes(received)


def whole_number(request: Request, name: str, most: int) -> int | None:
    text = request.query_params.get(name, "")
    if not text:
        return None
    if not (text.isascii() and text.isdecimal() and len(text) < 10 and int(text) <= most):
        raise Refusal("bad_message", f"{name} must be a whole number from 0 to {most}.")
    return int(text)


@dataclass
class Services:
    database: Database
    site: Site
    limits: Limits
    house: Setting | None
    sockets_by_address: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.runner = BotRunner(self.limits)
        self.tables = Registry(self.database, self.site, self.limits, self.runner)
        self.expert = Expert(self.database, self.runner, self.limits)
        # Held from looking for a challenge, a try or a name until it is stored.
        self.challenging = asyncio.Lock()
        self.assets = AssetCache()
        self.jobs = Jobs(self.limits)
        self.grader = Grader(self.database, self.limits)
        self.device_links = DeviceLinks()
        # Cookies ignore ports, so two servers on one computer need a name each.
        self.cookie_name = f"oddhand-{digest(str(self.database.path.resolve()))[:8]}"
        self.replaying = {is_long: asyncio.Lock() for is_long in (False, True)}
        self.tracing = asyncio.Lock()
        self.requests = RateLimiter(self.limits.requests_per_second)


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


def address_of(connection: HTTPConnection, token: str | None = None) -> str:
    """For limits. One IPv6 subscriber has a whole /64, and a tunnel's guests are told apart by token."""
    host = connection.client.host if connection.client else ""
    if host == TUNNEL:
        cookie = connection.cookies.get(services_of(connection).cookie_name, "")
        tokens = filter(is_token, (token or "", bearer_token(connection), cookie))
        return f"{TUNNEL} {digest(next(tokens, ''))}"
    address = as_address(host)
    if not isinstance(address, IPv6Address):
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))

"""Where the server can be reached, worked out without contacting anything."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr
import psutil

from oddhand.core.errors import OddhandError

EVERY_INTERFACE = ("0.0.0.0", "::")
# Matched against an adapter's name, and on Windows also its description.
_VIRTUAL = re.compile(
    r"^(br-|bridge|cali|cni|cscotun|flannel|gpd|ham|ipsec|lx[cd]|incus|podman|ppp|u?tun|tap|wg|wt\d|zt"
    r"|veth|feth|virbr|vmnet|vmenet|vnic|vbox)"
    r"|anyconnect|docker|fortinet|hamachi|hyper-v|mullvad|nordlynx|parallels|proton|surfshark|tailscale|tunnel"
    r"|virtual|vmware|vpn|warp|wintun|wireguard|wsl|zerotier"
)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|wlan|802\.11")
_WIRED = re.compile(r"^(en[0-9opsx]|end\d|eth\d|em\d|br\d|bond\d)|ethernet|gbe")
# Tailscale, NetBird and others draw on the carriers' range; proxies' adapters on the one for benchmarks.
_TUNNEL_RANGES = (ipaddress.IPv4Network("100.64.0.0/10"), ipaddress.IPv4Network("198.18.0.0/15"))
_BROWSER_OR_SCRIPT = re.compile(
    r"chrom|firefox|msedge|microsoft edge|webkit|opera|brave|vivaldi|yandex|browser|^(python|node|curl|wget)"
)


class Address(NamedTuple):
    ip: str
    adapter: str
    virtual: bool  # of a VPN, a container or a virtual machine, which a phone in the room cannot reach


@dataclass(frozen=True)
class Site:
    own_url: str  # for a browser on this computer
    url: str  # for invitations
    shared: bool  # whether another device can open `url`
    names: frozenset[str]  # the host names that requests may use, besides addresses
    port: int
    has_public_url: bool
    addresses: tuple[Address, ...]  # those that an invitation may name; `url` names the first
    lists_tables: bool

    def page(self, ip: str | None = None) -> str:
        """The page's address for another device."""
        is_ours = ip and any(ip == address.ip for address in self.addresses)
        return _url(str(ip), self.port) if is_ours else self.url

    def invitation(self, table: str, ip: str | None = None) -> str:
        return f"{self.page(ip)}#/t/{table}"

    @cached_property
    def reach(self) -> dict[str, object]:
        """Who can open an invitation, for the page to say."""
        address = as_address(urlsplit(self.url).hostname or "")
        is_public = address.is_global if address else self.has_public_url
        return {
            "kind": "computer" if not self.shared else "public" if is_public else "network",
            "port": self.port,
            "addresses": [address._asdict() for address in self.addresses],
        }

    def is_own(self, host: str, local_ip: str) -> bool:
        """Whether a Host header names this very socket, and not the far end of a tunnel."""
        endings = (f":{self.port}", "") if self.port == 80 else (f":{self.port}",)
        return any(
            host.lower() == _bracketed(name) + end for name in {*self.names, local_ip} for end in endings
        )


def site_for(host: str, port: int, public_url: str | None, *, share: bool) -> Site:
    own, names = host, {"localhost", host.lower()}
    addresses = []
    if host in EVERY_INTERFACE:
        own = "::1" if host == "::" else "127.0.0.1"
    if not is_loopback(host):
        machine = socket.gethostname().lower()
        names |= {machine, f"{machine.partition('.')[0]}.local"}
        if not public_url:
            found = ranked_addresses(_adapters_that_are_up())
            addresses = [address for address in found if host in (*EVERY_INTERFACE, address.ip)]
    url = public_url or _url(addresses[0].ip if addresses else own, port)
    linked = urlsplit(url).hostname or ""
    return Site(
        own_url=_url(own, port),
        url=url,
        shared=not is_loopback(linked),
        names=frozenset({*names, linked}),
        port=port,
        has_public_url=bool(public_url),
        addresses=tuple(addresses),
        lists_tables=share and not public_url,
    )


def ranked_addresses(adapters: Iterable[ifaddr.Adapter]) -> list[Address]:
    """This computer's IPv4 addresses, the likeliest to be on the home network first.

    A VPN's adapter can have any name, so one that looks like Wi-Fi or Ethernet comes before an unknown one.
    """
    ranks = {}
    for adapter in adapters:
        for entry in adapter.ips:
            if not isinstance(entry.ip, str):
                continue
            ip = ipaddress.IPv4Address(entry.ip)
            if ip.is_loopback or ip.is_link_local or ip.is_unspecified:
                continue
            names = f"{adapter.nice_name} {entry.nice_name}".lower()
            wireless, wired = bool(_WIRELESS.search(names)), bool(_WIRED.search(names))
            like_a_tunnel = entry.network_prefix > 30 or any(ip in each for each in _TUNNEL_RANGES)
            virtual = bool(_VIRTUAL.search(names)) or (like_a_tunnel and not (wireless or wired))
            # Hyper-V moves the real network's address to such a switch.
            virtual = virtual and "external" not in names
            usual = entry.ip.startswith("192.168."), ip.is_private
            ranks[Address(entry.ip, entry.nice_name, virtual)] = (not virtual, wireless, wired, *usual)
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _adapters_that_are_up() -> list[ifaddr.Adapter]:
    """An unplugged adapter can keep its address."""
    try:
        adapters = list(ifaddr.get_adapters())
    except OSError:  # Android, and some sandboxes.
        return []
    down = set()
    with suppress(OSError):
        down = {name for name, status in psutil.net_if_stats().items() if not status.isup}
    return [adapter for adapter in adapters if not any(entry.nice_name in down for entry in adapter.ips)]


def is_browser_or_script(from_port: int, to_port: int) -> bool:
    """Whether one of those holds this connection from the server's own computer.

    A guest of a bare tunnel can write any header, so only the program that carries it gives it away.
    """
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if _BROWSER_OR_SCRIPT.search(Path(process.exe()).name.lower()) and any(
                each.raddr and (each.laddr.port, each.raddr.port) == (from_port, to_port)
                for each in process.net_connections("tcp")
            ):
                return True
    return False


def checked_public_url(text: str) -> str:
    """The URL as a browser would write it, ending in a slash."""
    problem = OddhandError(f"--public-url must look like https://example.org/cards/, not {text!r}.")
    try:
        parts = urlsplit(text.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise problem from error
    if parts.scheme not in ("http", "https") or not host or parts.query or parts.fragment or parts.username:
        raise problem
    if any(letter.isspace() for letter in host + parts.path):
        raise problem
    usual_port = port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{_bracketed(host)}{'' if usual_port else f':{port}'}{parts.path.rstrip('/')}/"


def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _url(host: str, port: int) -> str:
    return f"http://{_bracketed(host)}:{port}/"

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import ifaddr
import psutil
import pytest
import segno

from oddhand.core.errors import OddhandError
from oddhand.server import addresses
from oddhand.server.launch import USUAL_PORTS, next_connection
from tests.support.forked_server import ForkedServer

COMMAND = [sys.executable, "-m", "oddhand"]


def adapter(name, *ips, prefix=24, label=None):
    """On Windows, `name` is the driver's description and `label` is what the user sees."""
    return ifaddr.Adapter(name, name, [ifaddr.IP(ip, prefix, label or name) for ip in ips])


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a stand-in browser and Ctrl-C as a signal.")
def test_oddhand_opens_the_browser_even_with_its_port_busy_or_when_already_running(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    opened.touch()
    browser.write_text(f'#!/bin/sh\necho "$1" >> "{opened}"\n')
    browser.chmod(0o755)
    command, environment = [*COMMAND, "--data", tmp_path / "data"], {**os.environ, "BROWSER": str(browser)}
    with socket.socket() as squatter:
        with suppress(OSError):
            squatter.bind(("127.0.0.1", USUAL_PORTS[0]))
            squatter.listen()
        first = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        try:
            while not (url := opened.read_text().strip()):
                assert first.poll() is None
                time.sleep(0.05)
            assert f":{USUAL_PORTS[0]}/" not in url
            assert httpx.get(f"{url}healthz", trust_env=False, timeout=60).json()["ok"]
            subprocess.run(command, env=environment, check=True, capture_output=True)
            assert opened.read_text().split() == [url, url]
        finally:
            first.send_signal(signal.SIGINT)
            output, _ = first.communicate(timeout=60)
    assert (first.returncode, url in output, "Traceback" in output) == (0, True, False)


def test_what_stops_a_server_starting_is_named(server, tmp_path):
    (tmp_path / "file").write_text("players = 4")
    (tmp_path / "spoilt").mkdir()
    (tmp_path / "spoilt" / "oddhand.sqlite3").write_text("x" * 1000)
    for arguments, cause in [
        (["--port", str(server.port)], "is in use"),
        (["--data", str(server.data)], f"Another oddhand is using {server.data}, at {server.url}"),
        (["--data", str(tmp_path / "file")], "Cannot keep games"),
        (["--data", str(tmp_path / "spoilt")], "damaged"),
        (["--public-url", "cards.example"], "--public-url"),
        (["--rules", str(tmp_path / "file")], "name no game"),
        (["--rule", "deals=2"], "--game"),
    ]:
        failing = ForkedServer(tmp_path / "failing", args=arguments)
        with pytest.raises(RuntimeError, match=re.escape(cause)):
            failing.start()
        assert failing.process.poll() == 2
    assert "Traceback" not in failing.log


def test_house_rules_from_a_file_are_the_default_for_new_tables(tmp_path, guest):
    (tmp_path / "house.toml").write_text('game = "mixture"\nplayers = 3\n[rules]\ndeals = 2\n')
    with ForkedServer(tmp_path, args=["--rules", str(tmp_path / "house.toml"), "--rule", "ante=2"]) as server:
        host = guest(server).create(start=True)
        assert (host.game["name"], len(host.game["seats"]), host.game["changed"]) == (
            "mixture",
            3,
            ["deals", "ante"],
        )
        assert host.get("api/games")["house"]["rules"]["deals"] == 2
        assert host.create(game="angel").table["next"]["changed"] == []


def test_by_default_only_this_computer_can_connect(server, party, guest):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
    party(1)
    assert guest().get("api/tables")["open"] == []


def test_share_shows_a_link_and_its_qr_code_and_lists_the_tables_open_to_friends(tmp_path, party, guest):
    with ForkedServer(tmp_path, args=["--share"]) as server:
        (host,), newcomer = party(1, at=server), guest(server)
        guest(server).create(start=True)
        assert [table["id"] for table in newcomer.get("api/tables")["open"]] == [host.table_id]
        host.ask("settings", locked=True)
        assert newcomer.get("api/tables")["open"] == []

    if not (found := addresses.site_for("0.0.0.0", 1, None, share=True).addresses):
        assert "No home network" in server.log
        return
    url = f"http://{found[0].ip}:{server.port}/"
    assert url in server.log
    assert host.table["invite"] == {"url": f"{url}#/t/{host.table_id}", "shared": True}
    lines = [line for line in server.log.splitlines() if line.startswith("█")]
    drawn = [[int(block not in light) for block in line[2:-2]] for line in lines for light in ("█▀", "█▄")]
    modules = [list(row) for row in segno.make_qr(url).matrix]
    assert drawn[2 : 2 + len(modules)] == modules


def test_the_home_network_is_preferred_to_containers_and_tunnels():
    adapters = [
        adapter("lo", "127.0.0.1"),
        adapter("docker0", "172.17.0.1"),
        adapter("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        adapter("eth0", "169.254.3.3", ("fe80::1", 0, 2)),
        adapter("wlan0", "10.0.0.7"),
    ]
    found = addresses.ranked_addresses(adapters)
    assert [address.ip for address in found] == ["10.0.0.7", "192.168.56.1", "172.17.0.1"]


def test_a_real_network_comes_before_a_vpn_of_any_name():
    real = [adapter(name, "172.20.10.2") for name in ("wlp3s0", "en0", "enp0s31f6", "eth0", "br0")] + [
        adapter("Intel(R) Wi-Fi 6 AX201 160MHz", "100.70.1.2", label="Беспроводная сеть"),
        adapter("Realtek PCIe GbE Family Controller", "130.1.2.3", label="Ethernet"),
        adapter("Hyper-V Virtual Ethernet Adapter #2", "10.1.1.2", label="vEthernet (External)"),
    ]
    known = "nordlynx utun4 ppp0 ztks5abc proton0 CloudflareWARP podman0 lxdbr0 cni0 bridge100 wg-home"
    virtual = [adapter(name, "192.168.9.2") for name in known.split()] + [
        adapter("WireGuard Tunnel", "10.5.0.2", label="office"),
        adapter("TAP-Windows Adapter V9", "10.8.0.2", label="Ethernet 2"),
        adapter("Famatech Radmin VPN Ethernet Adapter", "26.1.2.3"),
        adapter("Microsoft Wi-Fi Direct Virtual Adapter", "192.168.137.1"),
        adapter("Hyper-V Virtual Ethernet Adapter", "172.28.0.1", label="vEthernet (WSL)"),
        adapter("se-got-001", "10.64.0.2", prefix=32),
        adapter("mesh", "100.101.1.2", prefix=10),
    ]
    for wanted in real:
        found = addresses.ranked_addresses([*virtual, adapter("office", "192.168.3.2"), wanted])
        assert found[0].ip == wanted.ips[0].ip
        assert [address.virtual for address in found] == [False] * 2 + [True] * len(virtual)


def test_a_failed_accept_does_not_end_the_listener():
    failures = [OSError(22, "The specified network name is no longer available"), ConnectionResetError()]

    async def accept(listener):
        if failures:
            raise failures.pop()
        return listener.getsockname()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert asyncio.run(next_connection(accept, listener)) == listener.getsockname()
    with pytest.raises(OSError):
        asyncio.run(next_connection(accept, listener))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" HTTPS://Cards.Example:443/night ", "https://cards.example/night/"),
        ("http://[::1]:81", "http://[::1]:81/"),
        ("https://карты.example/", "https://xn--80atti9b.example/"),
    ],
)
def test_a_public_url_is_written_as_a_browser_would(typed, meant):
    assert addresses.checked_public_url(typed) == meant


@pytest.mark.parametrize("typed", ["", "ftp://a/", "http://a:x/", "http://a/?b", "http://a b/", "http://[/"])
def test_a_public_url_that_is_not_one_is_refused(typed):
    with pytest.raises(OddhandError, match="--public-url"):
        addresses.checked_public_url(typed)

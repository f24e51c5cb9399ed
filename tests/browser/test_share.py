"""`--share` on a home network of the test's own: a computer and a phone, each in a network namespace."""

import io
import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.browser import PATIENCE_MS, PHONE, Visitor, play_together
from tests.support.engines import eventually
from tests.support.server import Server

COMPUTER, PHONE_ADDRESS, VPN = "172.20.10.2", "172.20.10.3", "10.5.0.2"
ISOLATED = ["unshare", "--user", "--map-root-user", "--net"]
BROWSER_FLAGS = [
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE {COMPUTER}",
    "--no-proxy-server",
    "--disable-background-networking",
]


def test_a_phone_joins_by_the_qr_code_or_the_list_of_open_tables(chromium_path, tmp_path):
    try:
        subprocess.run([*ISOLATED, "ip", "link", "add", "type", "veth"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("Needs Linux network namespaces, with unshare and ip.")
    command = [*ISOLATED, sys.executable, "-m", "tests.browser.test_share", chromium_path, tmp_path]
    ran = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert ran.returncode == 0, ran.stderr


@contextmanager
def home_network():
    """Wi-Fi beside a VPN and a container bridge. Yields the prefix for a command on the phone."""
    with subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE) as phone:
        while Path(f"/proc/{phone.pid}/ns/net").readlink() == Path("/proc/self/ns/net").readlink():
            time.sleep(0.01)
        on_phone = f"nsenter --target {phone.pid} --net"
        for command in (
            "ip link set lo up",
            "ip link add name docker0 type veth peer name container",
            "ip address add 192.168.1.1/24 dev docker0",
            "ip link add name nordlynx up type veth peer name provider",
            f"ip address add {VPN}/24 dev nordlynx",
            "ip link set provider up",
            f"ip link add name wlan0 up type veth peer name radio netns {phone.pid}",
            f"ip address add {COMPUTER}/24 dev wlan0",
            f"{on_phone} ip address add {PHONE_ADDRESS}/24 dev radio",
            f"{on_phone} ip link set radio up",
        ):
            subprocess.run(command.split(), check=True)
        yield on_phone


def scan(visitor):
    """What a camera would read off the screen."""
    visitor.page.locator(".qr").evaluate("picture => picture.decode()")
    # The dialog may still be fading in.
    (code,) = eventually(
        lambda: zxingcpp.read_barcodes(Image.open(io.BytesIO(visitor.page.screenshot()))), "a QR code"
    )
    return code.text


def share_a_table(folder, computer, phone):
    with Server(folder, args=["--share"]) as server:
        ann = Visitor(computer, server.url)
        link = ann.host("Ann", "basketball")
        assert scan(ann) == link
        assert link.startswith(f"http://{COMPUTER}:{server.port}/#/t/")
        ann.control("page.invite.address").select_option(f"{VPN} (nordlynx)")
        ann.sees("page.invite.reach.virtual", adapter="nordlynx")
        assert scan(ann) == ann.control("page.invite.link").input_value() == link.replace(COMPUTER, VPN)
        ann.control("page.invite.address").select_option(f"{COMPUTER} (wlan0)")
        ann.sees("page.invite.reach.network")
        bo = Visitor(phone, scan(ann), **PHONE).join("Bo")

        printed = re.search(rf"http://{COMPUTER}\S+", server.log)[0]
        cy = Visitor(phone, printed, **PHONE)
        cy.sees("page.tables.open")
        cy.page.get_by_role("link", name=re.compile("Ann and Bo")).click()
        cy.join("Cy")

        ann.press("page.table.locked")
        bo.page.get_by_text(bo.say("page.error.locked")).wait_for(state="attached")
        stranger = Visitor(phone, printed, **PHONE)
        stranger.sees("page.headline")
        expect(stranger.front).not_to_contain_text(stranger.say("page.tables.open"))

        assert scan(Visitor(computer, f"{link}/screen")) == link
        ann.press("page.lobby.deal")
        play_together(ann, bo, cy)
        assert [*ann.faults, *bo.faults, *cy.faults] == []

    with Server(folder) as server, pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
        Visitor(phone, f"http://{COMPUTER}:{server.port}/")


def main(chromium, folder):
    expect.set_options(timeout=PATIENCE_MS)
    with home_network() as on_phone, sync_playwright() as playwright:
        phones_browser = folder / "phone"
        phones_browser.write_text(f'#!/bin/sh\nexec {on_phone} {shlex.quote(chromium)} "$@"\n')
        phones_browser.chmod(0o755)
        browsers = [
            playwright.chromium.launch(executable_path=os.fspath(path), args=BROWSER_FLAGS)
            for path in (chromium, phones_browser)
        ]
        share_a_table(folder, *browsers)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

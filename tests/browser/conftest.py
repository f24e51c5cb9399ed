import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import HOME_NETWORK_HOST, PATIENCE_MS, Visitor
from tests.support.forked_server import ForkedServer

# The headless shell is the same engine without a window for each context, and much quicker.
CHROMIUM_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)

# No name resolves but the one that stands for a home network, so the browser reaches loopback only.
LOOPBACK_ONLY = [
    f"--host-resolver-rules=MAP {HOME_NETWORK_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
]

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def chromium_path():
    named = os.environ.get("ODDHAND_CHROMIUM")
    found = next(filter(None, map(shutil.which, [named] if named else CHROMIUM_NAMES)), None)
    if named and not found:
        pytest.fail(f"ODDHAND_CHROMIUM is {named}, which is not a program.")
    if not found:
        pytest.skip("The browser tests need Chromium: put it on PATH, or name it in ODDHAND_CHROMIUM.")
    return found


# Playwright keeps an event loop running, which other tests must not meet: so not once a session.
@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=chromium_path, args=[*LOOPBACK_ONLY, "--disable-gpu"]
        )
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(chromium_path, tmp_path_factory):
    with ForkedServer(tmp_path_factory.mktemp("table"), bot_seconds=300) as running:
        yield running


@pytest.fixture
def visit(browser):
    """`visit(url, **context_options)` opens a browser of its own. A script error in it fails the test."""
    visitors = []

    def open_page(url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield open_page
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.context.close()
    assert faults == []


@pytest.fixture
def friends(visit, server):
    """Ann hosts Ten-card basketball, and Bo has joined. Gives both, and the invitation."""
    ann = visit(server.url)
    link = ann.host("Ann", "basketball")
    bo = visit(link).join("Bo")
    expect(ann.front).to_contain_text("Bo")
    return ann, bo, link

"""A guest's first and second visit to a table, in Chromium, at 4 Mbit/s with 100 ms round trips.

    python benchmarks/table_visit.py

The slow line is a relay in this process, so it delays the socket and each new connection too, and counts
every byte. A first visit is usable when the name can be typed, and a second when the cards are on the felt.
"""

import argparse
import asyncio
import json
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from playwright.async_api import async_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.support.guest import Guest
from tests.support.server import Server

BYTES_A_SECOND = 4e6 / 8
ROUND_TRIP = 0.1


class Line:
    def __init__(self, server_port):
        self.server_port, self.bytes, self.free_at, self.relays = server_port, 0, 0, set()

    async def relay(self, from_browser, to_browser):
        self.relays.add(asyncio.current_task())
        with suppress(ConnectionError, asyncio.CancelledError):
            await asyncio.sleep(ROUND_TRIP)  # The handshake.
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server_port)
            await asyncio.gather(
                self.carry(from_browser, to_server, False), self.carry(from_server, to_browser, True)
            )

    async def carry(self, reader, writer, is_down):
        loop, leaves = asyncio.get_running_loop(), 0
        while data := await reader.read(4096):
            # Timers that are due together may fire in any order.
            leaves = max(loop.time(), leaves + 1e-6)
            if is_down:
                self.bytes += len(data)
                leaves = self.free_at = max(self.free_at, leaves) + len(data) / BYTES_A_SECOND
            loop.call_at(leaves + ROUND_TRIP / 2, lambda data=data: writer.is_closing() or writer.write(data))
        loop.call_at(max(leaves, loop.time()) + ROUND_TRIP, writer.close)

    def drop(self):
        for relay in self.relays:
            relay.cancel()


async def visit(context, line, url, usable):
    page, requests = await context.new_page(), []
    network = await context.new_cdp_session(page)
    await network.send("Network.enable")
    network.on("Network.requestWillBeSentExtraInfo", requests.append)  # Those that leave the browser.
    page.on("websocket", requests.append)
    line.bytes, began = 0, time.perf_counter()
    await page.goto(url, wait_until="commit")
    await page.wait_for_function("selector => document.querySelector(selector)", arg=usable)
    seconds = time.perf_counter() - began
    await asyncio.sleep(1)
    return page, {
        "seconds": round(seconds, 2),
        "kilobytes": round(line.bytes / 1000),
        "requests": len(requests),
    }


async def measure(server, rounds, locale):
    visits = {"first": [], "second": []}
    async with async_playwright() as playwright:
        # As in the tests. Without a screen, the full browser would emulate a graphics card.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        for _ in range(rounds):
            host, line = Guest(server).create(name="Host", game="mixture"), Line(server.port)
            listener = await asyncio.start_server(line.relay, "127.0.0.1", 0)
            port = listener.sockets[0].getsockname()[1]
            url = f"http://127.0.0.1:{port}/#/t/{host.table_id}"
            context = await browser.new_context(locale=locale, bypass_csp=True)
            page, first = await visit(context, line, url, "form input")
            await page.fill("form input", "Guest")
            await page.keyboard.press("Enter")
            await asyncio.to_thread(host.until, lambda host=host: len(host.table["members"]) == 2)
            host.ask("start")
            await page.close()
            _, second = await visit(context, line, url, ".felt .card")
            visits["first"].append(first)
            visits["second"].append(second)
            await context.close()
            host.close()
            line.drop()
            listener.close()
    return {
        name: {key: statistics.median_low(run[key] for run in runs) for key in runs[0]}
        for name, runs in visits.items()
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=3, help="the medians are given")
    parser.add_argument("--locale", default="en-GB")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder, beat_seconds=600) as server:
        print(json.dumps(asyncio.run(measure(server, options.rounds, options.locale))))


if __name__ == "__main__":
    main()

"""Real Firefox and WebKit, which Playwright drives only in patched builds of its own.

Firefox speaks WebDriver BiDi by itself, and WebKitGTK has a classic WebDriver; nothing is downloaded.
"""

import json
import math
import os
import re
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import psutil
import pytest
from websockets.sync.client import connect

from tests.support.server import free_port

PATIENCE_SECONDS = 120
# Wider than in either browser. WebKit goes by these alone, wherever the pointer has been in between.
DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_PIXELS = 0.7, 12
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# With no names to look up, Firefox reaches loopback only.
FIREFOX_SETTINGS = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}

WATCH = """
document.documentElement.dataset.pace = "instant";
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
console.error = (error) => faults.push(String(error));
"""
# A control that is on its way, such as a card being dealt, would be gone by the time of the click.
CENTRE = """
const control = document.querySelector(selector);
const carries = ({ effect, playState }) =>
  playState === "running" && effect.target.contains(control) && effect.getComputedTiming().endTime < Infinity;
if (!control || document.getAnimations().some(carries)) return null;
control.scrollIntoView({ block: "center" });
const box = control.getBoundingClientRect();
const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
return control.contains(document.elementFromPoint(x, y)) && { x, y };
"""


def eventually(attempt, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := attempt()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.03)
    return found


class Window:
    """What a person does, in either browser."""

    _last_click = None

    def run(self, script, **values):
        names = ", ".join(values)
        call = f"(({{ {names} }}) => {{ {script} }})({json.dumps(values)})"
        return json.loads(self._evaluate(f"JSON.stringify({call} ?? null)"))

    def read(self, selector, field="textContent"):
        """Waits for an element, and gives that field of it."""
        script = f"const found = document.querySelector(selector); return found && [found.{field}];"
        return eventually(lambda: self.run(script, selector=selector), selector)[0]

    def load(self, url=None):
        """Opens an address, or reloads. A script error on the page that is left fails the test."""
        self.check()
        self._navigate(url)
        self.run(WATCH)

    def check(self):
        assert self.run("return window.faults ?? [];") == []

    def click(self, selector):
        point = eventually(lambda: self._aim(selector), f"{selector} to be in reach")
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        move = {"type": "pointerMove", "duration": 0, **point}
        self._perform({"type": "pointer", "id": "mouse", "actions": [move, *press]})
        self._last_click = (point["x"], point["y"]), time.monotonic()

    def _aim(self, selector):
        """Where to click, unless that would now make a double click, whose second half the page ignores."""
        point = self.run(CENTRE, selector=selector)
        if point and self._last_click:
            place, moment = self._last_click
            is_near = math.dist(place, (point["x"], point["y"])) < DOUBLE_CLICK_PIXELS
            if is_near and time.monotonic() - moment < DOUBLE_CLICK_SECONDS:
                return None
        return point

    def type(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keyboard", "actions": keys})


class Firefox(Window):
    def __init__(self, folder, stack):
        (program,) = _programs(("firefox-esr", "firefox"))
        settings = (f'user_pref("{name}", {json.dumps(value)});' for name, value in FIREFOX_SETTINGS.items())
        (folder / "user.js").write_text("\n".join(settings))
        command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
        log = stack.enter_context(_running(command, folder))
        address = eventually(lambda: re.search(r"listening on (ws://\S+)", log.read_text()), "Firefox")[1]
        self._socket = stack.enter_context(connect(f"{address}/session", proxy=None, ping_interval=None))
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        self._ask("browsingContext.setViewport", context=self._tab, viewport={"width": 900, "height": 700})

    def choose_file(self, path):
        found = self._call("document.querySelector('input[type=file]')")
        self._ask("input.setFiles", context=self._tab, element=found, files=[str(path)])

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]

    def _call(self, expression):
        target = {"context": self._tab}
        answer = self._ask("script.evaluate", expression=expression, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return answer["result"]

    def _evaluate(self, expression):
        return self._call(expression)["value"]

    def _navigate(self, url):
        if url:
            self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")
        else:
            self._ask("browsingContext.reload", context=self._tab, wait="complete")

    def _perform(self, source):
        self._ask("input.performActions", context=self._tab, actions=[source])
        self._ask("input.releaseActions", context=self._tab)


class WebKit(Window):
    def __init__(self, folder, stack):
        xvfb, driver = _programs(("Xvfb",), ("WebKitWebDriver",))
        screen = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x900x24"]
        log = stack.enter_context(_running(screen, folder))
        display = eventually(lambda: re.search(r"^(\d+)$", log.read_text(), re.MULTILINE), "Xvfb")[1]
        port = free_port()
        stack.enter_context(_running([driver, f"--port={port}"], folder, DISPLAY=f":{display}"))
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE_SECONDS)
        self._http, self._session = stack.enter_context(client), "session"
        eventually(self._is_up, "WebKitWebDriver")
        self._session += "/" + self._ask("", capabilities={})["sessionId"]

    def choose_file(self, path):
        found = self._ask("/element", using="css selector", value="input[type=file]")
        self._ask(f"/element/{found[ELEMENT]}/value", text=str(path))

    def _is_up(self):
        with suppress(httpx.TransportError):
            return self._http.get("status")

    def _ask(self, path, **body):
        answer = self._http.post(self._session + path, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def _evaluate(self, expression):
        return self._ask("/execute/sync", script=f"return {expression}", args=[])

    def _navigate(self, url):
        self._ask("/url", url=url) if url else self._ask("/refresh")

    def _perform(self, source):
        self._ask("/actions", actions=[source])


@contextmanager
def opened(engine, folder):
    with ExitStack() as stack:
        yield engine(folder, stack)


def _programs(*choices):
    found = [next(filter(None, map(shutil.which, names)), None) for names in choices]
    if None in found:
        pytest.skip(f"This needs {' and '.join(names[0] for names in choices)} on PATH.")
    return found


@contextmanager
def _running(command, folder, **settings):
    """Gives the program's log. It has a home of its own, speaks English and uses no proxy."""
    log = folder / f"{command[0].rpartition('/')[2]}.log"
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **settings}
    with log.open("wb") as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, env=environment)
    try:
        yield log
    finally:
        family = [*process.children(recursive=True), process]
        for stop in (psutil.Process.terminate, psutil.Process.kill):
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    stop(member)
            family = psutil.wait_procs(family, timeout=3)[1]

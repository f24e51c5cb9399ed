"""A real table server in a process of its own, on loopback."""

import contextlib
import itertools
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

# Scripts and test browsers act faster than people do.
UNHURRIED = {"messages_per_second": 100_000, "requests_per_second": 100_000, "address_connections": 100_000}


# Below the ports that the system hands out, and apart for each worker, so that none is taken before its use.
_PORTS = (15_000 + (331 * os.getpid() + number) % 15_000 for number in itertools.count())


def free_port():
    while True:
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port := next(_PORTS))):
            return port


class Server:
    """`with Server(folder) as server:` serves at `server.url`, which ends in a slash.

    `pace` scales every wait for bots and tricks: 0 is none, 1 is as people see it. Other keywords are the
    limits of docs/hosting.md. `command` replaces `-m oddhand serve`.
    """

    def __init__(self, folder, *, pace=0, args=(), port=None, command=("-m", "oddhand", "serve"), **limits):
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.data = Path(folder) / "data"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.process = None
        self.http = httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60)
        self._log = Path(folder) / "server.log"
        self._command = command
        self._arguments = ["--port", str(self.port), "--data", str(self.data), *args]
        settings = {**UNHURRIED, "pace": pace, "compile_ahead": 0, "niceness": 0, "bot_games": 1, **limits}
        self._environment = {f"ODDHAND_{name.upper()}": str(value) for name, value in settings.items()}

    @property
    def log(self):
        """All that it has printed, over every start."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def _launch(self):
        environment = {**os.environ, "PYTHONUTF8": "1", **self._environment}
        with self._log.open("ab") as log:
            command = [sys.executable, *self._command, *self._arguments]
            return subprocess.Popen(command, stdout=log, stderr=log, env=environment)

    def start(self):
        self.process = self._launch()
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.http.get("healthz").raise_for_status()
            except httpx.TransportError:
                time.sleep(0.02)
            else:
                return self
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def kill(self):
        """With no chance to tidy up: SIGKILL, where there are signals."""
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.kill()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.http.close()
        self.stop()

"""A person at a table, speaking the protocol as the page does and keeping every frame they were sent."""

import itertools
import json
import random
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

WAIT_SECONDS = 60
# What the page adds to its hello.
PAGE = {"changes": True, "sentences": True}


class Refused(Exception):
    def __init__(self, frame):
        super().__init__(f"{frame['code']}: {frame['detail']}")
        self.code, self.detail, self.fatal = frame["code"], frame["detail"], frame.get("fatal")


class Guest:
    def __init__(self, server, token=None, **hello):
        self.server, self.hello = server, hello
        self.token = token or server.http.post("api/token").json()["token"]
        self.frames, self.tables, self.responses = [], [], []
        self.socket = self.table = self.chat = self.table_id = None
        self._ids = itertools.count(1)

    def request(self, method, path, **options):
        response = self.server.http.request(
            method, path, headers={"Authorization": f"Bearer {self.token}"}, **options
        )
        self.responses.append(response.text)
        if response.is_error:
            raise Refused(response.json())
        return response

    def get(self, path, **params):
        return self.request("GET", path, params=params).json()

    def post(self, path, **body):
        return self.request("POST", path, json=body).json()

    def create(self, **wish):
        return self.open(self.post("api/tables", **wish)["id"])

    def open(self, table_id, **hello):
        self.close()
        self.table_id, self.table = table_id, None
        self.socket = open_socket(self.server.url, table_id)
        # A full server refuses and closes without waiting for this.
        with suppress(ConnectionClosed):
            self.send("hello", token=self.token, **self.hello | hello)
        return self.until(lambda: self.table)

    def close(self):
        if self.socket:
            self.socket.close()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def receive(self):
        frame = json.loads(self.socket.recv(WAIT_SECONDS))
        self.frames.append(frame)
        match frame["type"]:
            case "table" | "change":
                self.table = brought_up_to_date(self.table, frame)
                self.tables.append(self.table)
            case "chat":
                self.chat = frame["lines"]
            case "beat":
                self.send("beat")
            case "error":
                raise Refused(frame)
        return frame

    def until(self, condition):
        while not condition():
            self.receive()
        return self

    def ask(self, kind, **fields):
        """Sends a message and waits until it is done. Gives the frames that came meanwhile."""
        done, start = {"type": "ok", "id": next(self._ids)}, len(self.frames)
        self.send(kind, id=done["id"], **fields)
        while self.receive() != done:
            pass
        return self.frames[start:]

    def answer(self, kind, **fields):
        return next(frame for frame in self.ask(kind, **fields) if frame["type"] == kind)

    def synced(self):
        self.ask("sync")
        return self

    @property
    def member(self):
        return self.table["you"]["member"]

    @property
    def seat(self):
        return self.table["you"]["seat"]

    @property
    def game(self):
        return self.table["game"]

    @property
    def position(self):
        return {"game": self.game["id"], "number": self.game["number"]}

    @property
    def is_awaited(self):
        return self.game["can_move"] or self.seat in (self.game["hold"] or {}).get("waiting", [])

    def act(self, rng=None):
        """Goes on from a score, or makes a legal move, which it gives back."""
        if not self.game["can_move"]:
            self.ask("go_on", **self.position)
            return None
        move = (rng or random.Random(0)).choice(moves_in(self.game["view"]))
        self.ask("move", move=move, **self.position)
        return move


def brought_up_to_date(table, frame):
    """The snapshot after one more frame, by docs/protocol.md#changes."""
    if frame["type"] != "change":
        return frame if frame["type"] == "table" else table
    assert frame["serial"] == table["serial"] + 1
    new = {**patched(table, frame["patch"]), "serial": frame["serial"]}
    if "events" in frame:
        game, view = new["game"], new["game"]["view"]
        dropped = view["history_from"] - table["game"]["view"]["history_from"]
        new["game"] = {**game, "view": {**view, "history": view["history"][dropped:] + frame["events"]}}
        if "sentences" in frame:
            new["game"]["sentences"] = game["sentences"][dropped:] + frame["sentences"]
    return new


def patched(old, patch):
    if "=" in patch:
        return patch["="]
    new = old.copy()
    for key, part in patch.items():
        key = int(key) if type(old) is list else key
        new[key] = patched(old[key], part) if type(part) is dict else part
    return new


def open_socket(url, table_id, **options):
    address = f"ws{url.removeprefix('http')}api/tables/{table_id}/socket"
    options = {
        "proxy": None,
        "max_queue": None,
        "ping_interval": None,
        "open_timeout": WAIT_SECONDS,
        **options,
    }
    return connect(address, **options).__enter__()


def moves_in(view):
    return view["legal_moves"] + [f"{amounts['verb']} {amounts['min']}" for amounts in view["ranges"]]


def play(guests, until=lambda game: game["over"], seed=0):
    """The guests make random moves until the first of them sees that condition."""
    rng, first = random.Random(seed), guests[0]
    while not until(first.game):
        game = first.game
        seats = game["hold"]["waiting"] if game["hold"] else [game["view"]["to_move"]]
        actor = next((guest for guest in guests if guest.seat in seats), None)
        if actor is None or game["seats"][actor.seat]["stand_in"]:
            first.receive()
            continue
        if actor is not first:
            actor.synced()
        if actor.is_awaited:
            actor.act(rng)
        if actor is not first:
            first.synced()
    for guest in guests:
        guest.synced()


def on_turn(guests):
    return next(guest for guest in guests if guest.synced().game["can_move"])


@contextmanager
def refused(code):
    """Gives a list that holds the refusal afterwards."""
    caught = []
    try:
        yield caught
    except Refused as refusal:
        assert refusal.code == code, refusal
        caught.append(refusal)
    else:
        raise AssertionError(f"Expected the refusal {code}.")

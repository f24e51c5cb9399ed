import pytest

from tests.support.guest import Guest
from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), beat_seconds=600, bot_seconds=60) as running:
        yield running
    assert "Traceback" not in running.log


@pytest.fixture
def guest(server):
    """Makes guests, and closes their sockets afterwards."""
    made = []

    def make(at=server, token=None, **hello):
        made.append(Guest(at, token, **hello))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def party(server, guest):
    """Makes a table in its lobby, and gives its people, the host first."""

    def make(size, at=server, **wish):
        people = [guest(at).create(name="P0", **wish)]
        for number in range(1, size):
            people.append(guest(at).open(people[0].table_id))
            people[-1].ask("join", name=f"P{number}")
        return [person.synced() for person in people]

    return make


@pytest.fixture
def playing(party):
    """Like `party`, with the game dealt."""

    def make(size, **wish):
        people = party(size, **wish)
        people[0].ask("start")
        return [person.synced() for person in people]

    return make

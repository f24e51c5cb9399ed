import re
from types import SimpleNamespace

import httpx
import pytest

from tests.support.forked_server import ForkedServer
from tests.support.guest import open_socket, play, refused
from tests.support.proxy import needs_nginx, needs_ssh, nginx, ssh_tunnel
from tests.support.server import free_port


@needs_nginx
@pytest.mark.parametrize("upstream_path", ["/", ""], ids=["prefix taken off", "prefix passed on"])
def test_a_game_is_played_through_nginx_on_a_subpath(tmp_path, guest, upstream_path):
    port = free_port()
    public, local = f"http://cards.example:{port}/cards/", f"http://127.0.0.1:{port}/cards/"
    origin = public.removesuffix("/cards/")
    with (
        ForkedServer(tmp_path, args=["--public-url", public]) as server,
        nginx(tmp_path, port, server.port, upstream_path),
        httpx.Client(
            base_url=local, headers={"Host": f"cards.example:{port}", "Origin": origin}, trust_env=False
        ) as http,
    ):
        links = re.findall(r'(?:src|href)="([^"#]+)"', http.get("").text)
        assert links
        for link in links:
            assert not link.startswith(("/", "http"))
            assert http.get(link).status_code == 200
        player = guest(SimpleNamespace(url=local, http=http)).create(game="basketball", players=2, start=True)
        assert player.table["invite"] == {"url": f"{public}#/t/{player.table_id}", "shared": True}
        open_socket(local, player.table_id, origin=origin).close()
        play([player])
        assert player.get(f"api/records/{player.game['id']}/file")["game"] == "basketball"


def through(port, http):
    http.base_url = f"http://127.0.0.1:{port}/"
    return SimpleNamespace(url=str(http.base_url), http=http)


def answers_to(person, addresses):
    """The statuses of one limited request from each claimed address."""
    token = {"Authorization": f"Bearer {person.token}"}
    path = f"api/tables/{person.table_id}/qr.svg"
    return [
        person.server.http.get(path, headers=token | {"X-Forwarded-For": a}).status_code for a in addresses
    ]


@needs_ssh
def test_guests_of_an_ssh_tunnel_play_with_limits_of_their_own_and_no_trust(tmp_path, guest):
    port = free_port()
    public = f"http://cards.example:{port}"
    limits = {"address_connections": 2, "requests_per_second": 0.001}
    with (
        ForkedServer(
            tmp_path, args=["--share", "--host", "127.0.0.1", "--public-url", public], **limits
        ) as server,
        ssh_tunnel(tmp_path, port, server.port),
        httpx.Client(headers={"Host": f"cards.example:{port}"}, trust_env=False, timeout=60) as http,
    ):
        far = through(port, http)
        host = guest(server).create(name="Ann", game="basketball", players=4)
        assert host.table["invite"]["url"] == f"{public}/#/t/{host.table_id}"
        assert host.table["reach"] == {"kind": "public", "port": server.port, "addresses": []}
        assert guest(far).get("api/tables")["open"] == []
        friends = [guest(far).open(host.table_id) for _ in range(3)]
        for number, friend in enumerate(friends):
            friend.ask("join", name=f"Friend {number}")
            assert answers_to(friend, ["192.0.2.1", "192.0.2.2"]) == [200, 429]

        second_window = guest(far, friends[0].token).open(host.table_id)
        with refused("too_many_connections"):
            guest(far, friends[0].token).open(host.table_id)
        second_window.close()

        host.ask("start")
        play([person.synced() for person in (host, *friends)])
        assert friends[0].get("api/records")["records"][0]["id"] == host.game["id"]


@needs_ssh
def test_a_tunnel_that_the_server_was_not_told_of_gets_no_list_of_tables(tmp_path, guest):
    port = free_port()
    with (
        ForkedServer(tmp_path, args=["--share", "--host", "127.0.0.1"], requests_per_second=0.001) as server,
        ssh_tunnel(tmp_path, port, server.port),
        httpx.Client(trust_env=False, timeout=60) as http,
    ):
        host, friend = guest(server).create(name="Ann"), guest(through(port, http))
        assert (len(guest(server).get("api/tables")["open"]), friend.get("api/tables")["open"]) == (1, [])
        assert answers_to(friend.open(host.table_id), ["192.0.2.1", "192.0.2.2"]) == [200, 429]
        proxied = {"Authorization": f"Bearer {friend.token}", "X-Forwarded-For": "192.0.2.1"}
        assert server.http.get("api/tables", headers=proxied).json()["open"] == []
        for name in ("127.0.0.1", "localhost"):
            forged = {"Authorization": f"Bearer {friend.token}", "Host": f"{name}:{server.port}"}
            assert http.get("api/tables", headers=forged).json()["open"] == []
            assert len(server.http.get("api/tables", headers=forged).json()["open"]) == 1


def test_behind_https_a_guest_is_limited_by_the_address_that_the_proxy_adds(tmp_path, guest):
    with ForkedServer(
        tmp_path, args=["--public-url", "https://a.example"], requests_per_second=0.001
    ) as server:
        addresses = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]
        assert answers_to(guest(server).create(name="Ann"), addresses) == [200, 200, 429]

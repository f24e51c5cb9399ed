"""Several people at one device, which is sent one hand at a time."""

import random

import pytest

from oddhand.core.record import replay_steps
from oddhand.games import find
from tests.server.test_secrecy import TABLES, cards_in
from tests.support.guest import PAGE, refused


def uncover(device, seat):
    device.ask("uncover", game=device.game["id"], seat=seat)


def members(device):
    return {member["name"]: member["id"] for member in device.synced().table["members"]}


def play_passing(*devices):
    rng = random.Random(0)
    while not devices[0].synced().game["over"]:
        for device in devices:
            game, seats = device.synced().game, device.table["you"].get("seats", [device.seat])
            if game["hold"] and set(game["hold"]["waiting"]) & set(seats):
                assert len(seats) == 1 or device.seat is None
                device.ask("go_on", **device.position)
            elif not game["hold"] and (seat := game["view"]["to_move"]) in seats:
                if device.seat != seat:
                    assert device.seat is None
                    uncover(device, seat)
                device.act(rng)


@pytest.fixture
def shared(party):
    """P0 and Bo are at one device, and P1 at another."""

    def make(**wish):
        device, phone = party(2, **wish)
        device.ask("add_player", name="Bo")
        return device, phone

    return make


@pytest.mark.parametrize("name", TABLES)
def test_a_hand_is_sent_only_from_its_uncovering_until_the_device_is_passed_on(shared, guest, name):
    device, phone = shared(game=name, rules=TABLES[name])
    device.ask("lineup", seats=[*device.table["next"]["lineup"], {"bot": "casual"}])
    other_window = guest(token=device.token, **PAGE).open(device.table_id)
    device.ask("start")
    device.hello = PAGE
    device.open(device.table_id)
    play_passing(device, phone)

    record = device.get(f"api/records/{device.game['id']}/file")
    views = [
        {seat: game.view(seat).to_dict(compact=True, look=False) for seat in (None, 0, 2)}
        for game in replay_steps(record, find)
    ]
    for window, seats_seen in ((device, {None, 0, 2}), (other_window.synced(), {None})):
        frames = [frame for frame in window.frames if frame["type"] in ("table", "change")]
        shown = [None]
        for frame, table in zip(frames, window.tables, strict=True):
            if game := table["game"]:
                shown.append(seat := table["you"]["seat"])
                assert game["view"] == views[game["number"]][seat]
                assert cards_in(frame) <= cards_in(game["view"])
                assert None in shown[-2:] or shown[-1] == shown[-2]
                assert game["hold"] or seat is None or game["view"]["to_move"] in (seat, 1, 3)
        assert set(shown) == seats_seen
    assert {row["name"] for row in device.table["tally"]} == {"P0", "P1", "Bo", None}
    assert [past["seat"] for past in device.get("api/records")["records"]] == [0]


def test_a_device_uncovers_and_moves_only_its_own_seats_and_a_reload_covers_them(party, guest):
    (device,) = party(1, game="basketball")
    device.ask("add_player", name="Bo")
    device.ask("start")
    mover, visitor = device.game["view"]["to_move"], guest().open(device.table_id)
    visitor.ask("join", name="Cy")
    for seat in (None, 1 - mover):
        uncover(device, seat)
        assert device.seat == seat
        with refused("not_your_turn"):
            device.ask("move", move="draw", **device.position)
    with refused("not_your_turn"):
        uncover(visitor, mover)
    with refused("no_undo"):
        device.ask("undo", **device.position)
    uncover(device, mover)
    device.ask("move", move="draw", **device.position)
    assert device.seat == mover
    assert device.open(device.table_id).seat is None


def test_those_at_one_device_come_and_go_together(shared):
    host, phone = shared(game="basketball")
    phone.ask("add_player", name="Di")
    for name, code in (("bo", "name_taken"), (" ", "bad_name")):
        with refused(code):
            phone.ask("add_player", name=name)
    with refused("not_host"):
        phone.ask("drop_player", member=members(phone)["Bo"])
    with refused("bad_message"):
        host.ask("host", member=members(host)["Bo"])
    host.ask("settings", locked=True)
    with refused("locked"):
        phone.ask("add_player", name="Ed")

    host.ask("start")
    host.ask("leave")
    assert [seat["stand_in"] for seat in phone.synced().game["seats"]] == [True, False, True, False]
    assert (members(phone).keys(), phone.table["you"]["host"]) == ({"P1", "Di"}, True)
    host.ask("join", name="P0")
    assert [seat["present"] and not seat["stand_in"] for seat in host.game["seats"]] == [True] * 4
    phone.ask("remove", member=host.member)
    assert members(phone).keys() == {"P1", "Di"}
    phone.ask("drop_player", member=members(phone)["Di"])
    assert (phone.seat, "seats" in phone.table["you"]) == (1, False)


def test_someone_can_take_their_seat_to_a_phone_of_their_own(shared, guest):
    device, _ = shared(game="basketball")
    device.ask("start")
    with refused("already_seated"):
        device.ask("ask_seat", member=members(device)["Bo"])
    own = guest().open(device.table_id)
    own.ask("ask_seat", member=members(device)["Bo"])
    (request,) = device.synced().table["seat_requests"]
    device.ask("answer_seat", request=request["id"], grant=True)
    assert (device.seat, own.synced().seat) == (0, 2)


def test_a_shared_table_and_its_games_are_the_owners_to_delete(party):
    (device,) = party(1, game="basketball")
    device.ask("add_player", name="Bo")
    device.ask("start")
    device.ask("end")
    device.request("DELETE", f"api/records/{device.game['id']}")
    with refused("no_record"):
        device.get(f"api/records/{device.game['id']}")
    device.request("DELETE", f"api/tables/{device.table_id}")
    assert device.get("api/tables")["mine"] == []


def test_deleting_a_history_takes_those_at_the_device_along(shared):
    device, phone = shared(game="basketball")
    device.ask("start")
    device.request("DELETE", "api/me")
    assert members(phone).keys() == {"P1"}
    assert [seat["name"] for seat in phone.game["seats"]] == ["", "P1", ""]

"""Hosting and seats when people vanish or change device. test_evenings.py tries the same in any order."""

import httpx
import pytest

from tests.support.forked_server import ForkedServer
from tests.support.guest import on_turn, play, refused


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with ForkedServer(tmp_path_factory.mktemp("impatient"), host_seconds=0.05, beat_seconds=600) as running:
        yield running
    assert "Traceback" not in running.log


def ask_for(member, device):
    device.ask("ask_seat", member=member)
    (request,) = device.table["seat_requests"]
    return request


def rows(person):
    return [(row["name"] or row["number"], row["games"]) for row in person.synced().table["tally"]]


def play_a_game(*people):
    people[0].ask("start")
    play([person.synced() for person in people])


def test_a_guest_takes_over_a_paused_game_from_a_vanished_host(impatient, playing):
    host, friend = playing(2, at=impatient)
    host.ask("pause", on=True)
    with refused("not_now"):
        friend.ask("take_over")
    host.close()
    friend.until(lambda: friend.table["hosting_lapsed"]).ask("take_over")
    assert friend.table["notices"] == [{"id": 1, "kind": "host", "member": friend.member, "name": "P1"}]
    friend.ask("pause", on=False)
    assert not host.open(host.table_id).table["you"]["host"]


def test_hosting_cannot_be_taken_during_a_reload(party):
    host, friend = party(2)
    host.close()
    friend.until(lambda: not friend.table["members"][0]["present"])
    with refused("not_now"):
        friend.ask("take_over")


def test_someone_reading_a_replay_is_at_the_table_but_not_at_their_cards(playing):
    host, friend = playing(2)
    friend.ask("stand_in", seat=1, on=True)
    friend.open(host.table_id, background=True)
    host.until(lambda: host.table["members"][1]["present"] and not host.game["seats"][1]["present"])
    assert host.game["seats"][1]["stand_in"]


def test_a_friend_gets_their_seat_and_row_back_only_from_the_host(party, guest):
    host, friend, other = party(3, game="basketball")
    play_a_game(host, friend, other)
    host.ask("start")
    host.ask("settings", locked=True)
    view = friend.synced().game["view"]
    friend.close()

    stranger, phone = guest().open(host.table_id), guest().open(host.table_id)
    false, true = ask_for(friend.member, stranger), ask_for(friend.member, phone)
    assert [each["id"] for each in host.synced().table["seat_requests"]] == [false["id"], true["id"]]
    assert other.synced().table["seat_requests"] == []
    for person, code in ((stranger, "not_member"), (other, "not_host")):
        with refused(code):
            person.ask("answer_seat", request=false["id"], grant=True)
    host.ask("answer_seat", request=false["id"], grant=False)
    with refused("declined"):
        stranger.until(lambda: False)
    assert (stranger.synced().seat, stranger.table["seat_requests"]) == (None, [])
    ask_for(friend.member, stranger)
    assert [each["id"] for each in host.synced().table["seat_requests"]] == [true["id"], false["id"]]

    host.ask("answer_seat", request=true["id"], grant=True)
    assert (phone.synced().member, phone.game["view"]) == (friend.member, view)
    play([host, phone, other.synced()])
    assert rows(host) == [("P0", 2), ("P1", 2), ("P2", 2)]
    assert friend.open(host.table_id).member is None


def test_a_host_who_has_lost_their_device_is_let_back_in_by_a_guest(impatient, playing, guest):
    host, friend = playing(2, at=impatient)
    host.close()
    phone = guest(impatient).open(host.table_id)
    request = ask_for(host.member, phone)
    friend.until(lambda: friend.table["seat_requests"]).ask("answer_seat", request=request["id"], grant=True)
    assert (phone.synced().seat, phone.table["you"]["host"]) == (0, True)
    on_turn([phone, friend]).act()


def test_someone_who_joins_a_deserted_game_and_takes_over_cannot_hand_out_its_cards(
    impatient, playing, guest
):
    host, friend = playing(2, at=impatient, game="mixture")
    host.close(), friend.close()
    stranger, second = (guest(impatient).open(host.table_id) for _ in range(2))
    stranger.ask("join", name="Stranger")
    stranger.until(lambda: stranger.table["hosting_lapsed"]).ask("take_over")
    request = ask_for(friend.member, second)
    assert request["approvers"] == []
    with refused("not_host"):
        stranger.ask("answer_seat", request=request["id"], grant=True)


def test_a_second_name_taken_meanwhile_is_folded_into_the_first(party, guest):
    host, friend = party(2, game="basketball")
    play_a_game(host, friend)
    friend.ask("sit", plays=False)
    phone = guest().open(host.table_id)
    phone.ask("join", name="P1 again")
    play_a_game(host, phone)
    host.ask("answer_seat", request=ask_for(friend.member, phone)["id"], grant=True)
    assert rows(host) == [("P0", 2), ("P1", 2)]
    assert [member["name"] for member in host.table["members"]] == ["P0", "P1"]


def test_whoever_leaves_a_locked_lobby_finds_it_listed_and_open_until_removed(party):
    host, friend = party(2)
    member = friend.member
    host.ask("settings", locked=True)
    friend.ask("leave")
    listed = friend.get("api/tables")
    assert (listed["mine"], [table["id"] for table in listed["left"]]) == ([], [host.table_id])
    friend.ask("join", name="P1")
    assert friend.member == member
    friend.ask("leave")
    host.ask("remove", member=member)
    assert (host.table["left"], host.table["notices"][-1]["kind"]) == ([], "removed")
    assert friend.open(host.table_id).table["you"]["join_refusal"] == "locked"


def test_those_who_have_left_make_room_at_a_full_table(tmp_path, party, guest):
    with ForkedServer(tmp_path, members=2) as server:
        host, friend = party(2, at=server)
        friend.ask("leave")
        guest(server).open(host.table_id).ask("join", name="P2")
        assert friend.synced().table["you"]["join_refusal"] == "table_full"


def test_the_tally_has_one_row_for_each_player(party, guest):
    host, friend = party(2, game="basketball")
    for level, device in (("casual", friend), ("random", guest().open(host.table_id))):
        friend.ask("leave")
        device.ask("join", name="P1")
        host.ask("lineup", seats=[{"bot": level}])
        play_a_game(host, device)
    assert rows(host) == [(1, 2), ("P0", 2), ("P1", 2)]
    for name in ("owl", "Филин"):
        with refused("name_taken"):
            friend.ask("join", name=name)


def test_a_bot_gives_up_a_name_that_a_person_takes_first(party):
    host, friend = party(2)
    host.ask("lineup", seats=[{"bot": "casual"}])
    friend.ask("join", name="Owl")
    assert friend.table["next"]["lineup"][0]["number"] == 2


@pytest.mark.parametrize(
    ("name", "code"), [("P\u200d0", "name_taken"), ("\u04200", "name_taken"), ("\u3164", "bad_name")]
)
def test_a_twin_or_a_blank_is_refused(party, guest, name, code):
    with refused(code):
        guest().open(party(1)[0].table_id).ask("join", name=name)


def test_a_removed_guests_moves_stay_theirs_and_count_for_nobody(playing):
    host, friend = playing(2, game="basketball")
    host.ask("remove", member=friend.member)
    play([host])
    assert rows(host) == [("P0", 1)]
    assert host.get(f"api/records/{host.game['id']}/file")["names"] == ["P0", "P1"]


def test_a_result_is_shown_until_one_leaves_it_and_never_to_a_newcomer(party, guest):
    host, friend = party(2, game="basketball")
    play_a_game(host, friend)
    late, screen = guest().open(host.table_id), guest().open(host.table_id, screen=True)
    late.ask("join", name="Late")
    assert screen.game["at_result"]
    host.ask("to_lobby", game=host.game["id"])
    shown = [person.synced().game["at_result"] for person in (host.open(host.table_id), friend, late, screen)]
    assert shown == [False, True, False, False]


def test_a_cookie_brings_back_a_token_that_the_page_has_lost(server, guest):
    token = guest().token
    with httpx.Client(base_url=server.url, trust_env=False) as browser:
        first = browser.post("api/session", headers={"Authorization": f"Bearer {token}"})
        assert "httponly" in first.headers["set-cookie"].lower()
        assert first.json() == browser.post("api/session").json() == {"token": token}
        assert browser.post("api/token").json()["token"] != token
        assert browser.get("api/tables").status_code == 401
        assert browser.post("api/session", headers={"Origin": "http://other.example"}).status_code == 403
        browser.cookies.clear()
        assert browser.post("api/session").json()["token"] != token

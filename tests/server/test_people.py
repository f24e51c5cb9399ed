import pytest

from tests.support.guest import on_turn, play, refused


def lineup(person):
    return [player["name"] or player["bot"] for player in person.synced().table["next"]["lineup"]]


def test_opening_or_previewing_an_invitation_takes_no_seat(server, party, guest):
    (host,) = party(1)
    assert host.table["invite"] == {"url": f"{server.url}#/t/{host.table_id}", "shared": False}
    assert server.http.get(host.table["invite"]["url"]).status_code == 200
    assert server.http.get(f"api/tables/{host.table_id}/qr.svg").headers["content-type"] == "image/svg+xml"
    visitor = guest().open(host.table_id)
    assert visitor.table["you"] == {"member": None, "host": False, "seat": None, "join_refusal": None}
    assert lineup(host) == ["P0"]
    assert host.table["visitors"] == 1


def test_a_dead_link_says_so(guest):
    with refused("no_table") as caught:
        guest().open("nosuchtable")
    assert caught[0].fatal


def test_a_name_cannot_take_over_a_seat(playing, guest):
    host, _ = playing(2)
    stranger = guest().open(host.table_id)
    with refused("name_taken"):
        stranger.ask("join", name=" p0\u200b")
    stranger.ask("join", name="Late")
    assert (stranger.seat, stranger.table["you"]["host"]) == (None, False)


@pytest.mark.parametrize("name", ["", "  ", "\u200d\u202e", "x" * 25])
def test_a_name_must_be_visible_and_short(party, guest, name):
    with refused("bad_name"):
        guest().open(party(1)[0].table_id).ask("join", name=name)


def test_names_and_chat_stay_text_and_reach_members_only(party, guest):
    host, friend = party(2)
    visitor = guest().open(host.table_id)
    friend.ask("join", name="<b>Ж</b>';--")
    friend.ask("chat", text="<img src=x>\n\x1b[2J \u202e'); DROP TABLE tables;--")
    assert [(line["name"], line["text"]) for line in host.synced().chat] == [
        ("<b>Ж</b>';--", "<img src=x> [2J '); DROP TABLE tables;--")
    ]
    assert lineup(host) == ["P0", "<b>Ж</b>';--"]
    assert visitor.synced().chat is None


def test_chat_keeps_its_last_fifty_lines(party):
    (host,) = party(1)
    for number in range(52):
        host.ask("chat", text=str(number))
    assert [line["text"] for line in host.open(host.table_id).synced().chat] == [str(n) for n in range(2, 52)]


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("setup", {"game": "angel"}),
        ("lineup", {"seats": []}),
        ("settings", {"hints": True}),
        ("start", {}),
        ("pause", {"on": True}),
        ("end", {}),
        ("remove", {"member": "x"}),
        ("host", {"member": "x"}),
        ("sit", {"plays": False, "member": "x"}),
        ("stand_in", {"seat": 0, "on": True}),
    ],
)
def test_a_guest_cannot_do_the_hosts_part(playing, kind, fields):
    with refused("not_host"):
        playing(2)[1].ask(kind, **fields)


def test_the_host_orders_seats_adds_bots_and_changes_rules_for_all_to_see(party):
    host, friend = party(2)
    host.ask("setup", game="mixture", rules={"deals": 3, "ante": 1})
    host.ask("lineup", seats=[{"member": friend.member}, {"bot": "random"}, {"member": host.member}])
    with refused("bad_rules") as caught:
        host.ask("setup", rules={"deals": 0})
    assert "deals" in caught[0].detail
    host.ask("start")
    assert (friend.synced().seat, host.seat) == (0, 2)
    assert friend.game["changed"] == friend.table["next"]["changed"] == ["deals"]
    assert (friend.game["seats"][1]["bot"], friend.game["view"]["rules"]["deals"]) == ("random", 3)


def test_people_come_before_bots_and_wait_when_the_game_is_full(party, guest):
    people = party(3, game="angel")
    host = people[0]
    host.ask("lineup", seats=[{"bot": "casual"}, *host.table["next"]["lineup"]])
    for name in ("P3", "P4"):
        guest().open(host.table_id).ask("join", name=name)
    assert lineup(host) == ["P3", "P0", "P1", "P2"]
    people[1].ask("sit", plays=False)
    assert lineup(host) == ["P3", "P0", "P2", "P4"]


def test_a_latecomer_watches_and_plays_the_next_game(playing, guest):
    people = playing(2, game="basketball")
    late = guest().open(people[0].table_id)
    late.ask("join", name="Late")
    assert late.game["view"]["seat"] is None
    play(people)
    people[0].ask("start")
    assert late.synced().game["view"]["seat"] == 2


def test_a_big_screen_shows_public_cards_whoever_opens_it(playing, guest):
    host, _ = playing(2, game="mixture")
    screen = guest(token=host.token).open(host.table_id, screen=True)
    assert (screen.member, screen.game["view"]["hand"], screen.table["visitors"]) == (None, [], 0)
    with refused("not_member"):
        screen.ask("end")


def test_a_second_window_shares_the_seat_and_closing_it_is_not_leaving(playing, guest):
    host, friend = playing(2)
    second = guest(token=friend.token).open(host.table_id)
    assert second.game["view"] == friend.synced().game["view"]
    host.synced()
    second.close()
    assert host.receive()["game"]["seats"][1]["present"]
    friend.close()
    host.until(lambda: not host.game["seats"][1]["present"])


def test_a_bot_stands_in_for_a_leaver_and_hands_the_seat_back(playing):
    host, friend = playing(2, game="basketball")
    host.ask("settings", locked=True)
    friend.ask("leave")
    assert friend.game["view"]["seat"] is None
    play([host.synced()], until=lambda game: game["number"] > 8)
    friend.ask("join", name="P1")
    assert (friend.seat, friend.game["seats"][1]["stand_in"]) == (1, False)
    play([host.synced(), friend])


def test_hosting_is_passed_on_or_follows_the_host_out(party):
    first, second, third = party(3)
    first.ask("host", member=third.member)
    assert (first.table["you"]["host"], third.synced().table["you"]["host"]) == (False, True)
    first.close()
    second.until(lambda: not second.table["members"][0]["present"])
    third.ask("leave")
    assert second.synced().table["you"]["host"]


def test_a_table_that_everyone_has_left_cannot_be_taken_over(party, guest):
    (host,) = party(1)
    host.ask("leave")
    with refused("locked"):
        guest().open(host.table_id).ask("join", name="Stranger")
    host.ask("join", name="P0")
    assert host.table["you"]["host"]


def test_a_removed_guest_loses_their_seat_to_a_bot_and_a_lock_keeps_them_out(playing):
    host, friend = playing(2, game="mixture")
    host.ask("settings", locked=True)
    host.ask("remove", member=friend.member)
    with refused("removed") as caught:
        friend.until(lambda: False)
    assert caught[0].fatal
    assert host.game["seats"][1]["bot"] == "casual"
    friend.open(host.table_id)
    assert (friend.game["view"]["hand"], friend.table["you"]["join_refusal"]) == ([], "locked")
    with refused("locked"):
        friend.ask("join", name="P1")


def test_a_seat_moves_to_another_device_once(playing, guest):
    host, friend = playing(2, game="mixture")
    offer = friend.answer("transfer")
    link, _, code = offer["url"].partition("/move/")
    assert (link, offer["qr"][:18]) == (host.table["invite"]["url"], "data:image/svg+xml")

    with refused("already_seated"):
        host.open(host.table_id, claim=code).synced()
    phone = guest().open(host.table_id, claim=code)
    assert (phone.member, phone.game["view"]) == (friend.member, friend.game["view"])
    assert [table["id"] for table in phone.get("api/tables")["mine"]] == [host.table_id]
    with refused("moved"):
        friend.until(lambda: False)
    assert friend.open(host.table_id).member is None
    assert friend.get("api/tables")["mine"] == []
    with refused("bad_claim"):
        guest().open(host.table_id, claim=code).synced()
    on_turn([host.open(host.table_id), phone]).act()

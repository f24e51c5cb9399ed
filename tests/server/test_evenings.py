"""Random evenings: people join, leave, drop out, change device and come back, while time passes and the
server restarts. The table and its database are real. Only the clock and the sockets are the test's."""

import asyncio
import json
import tempfile
from collections import Counter
from itertools import combinations, count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from oddhand.games import GAMES
from oddhand.names import same_name
from oddhand.server.addresses import site_for
from oddhand.server.bots import BotRunner
from oddhand.server.identity import Sender
from oddhand.server.limits import Limits
from oddhand.server.refusals import Refusal
from oddhand.server.storage import Database
from oddhand.server.tables import dispatch, messages, setup
from oddhand.server.tables.connection import Connection
from oddhand.server.tables.registry import Registry, Scheduler
from tests.support.guest import brought_up_to_date, moves_in

LIMITS = Limits(compile_ahead=0)
# A socket that dies silently is noticed only after three missed beats, which counts against the minute.
REST_OF_A_MINUTE = 60 - 3 * LIMITS.beat_seconds
NAMES = ["Ann", "ann", "\u0410nn", "Bo", "Cy", "Di", "Eve", "Fay", "Owl", "Fox"]
SHORT_GAMES = {"angel": {"max_rounds": 1}, "basketball": {"deals": 2}, "mixture": {"deals": 2}}
picks = st.integers(0, 59)


def pick(items, number):
    return items[number % len(items)]


class Device(Connection):
    """One visit of a browser, which knows only what it is sent."""

    def __init__(self, person, background=False):
        super().__init__(outlet=self)
        self.person, self.background, self.table = person, background, None
        self.wants_changes = self.wants_sentences = True

    def write(self, text):
        self.table = brought_up_to_date(self.table, json.loads(text))

    def hang_up(self):
        pass

    @property
    def member(self):
        return self.table["you"]["member"]

    @property
    def game(self):
        return self.table["game"] if self.table["stage"] == "playing" else None

    @property
    def position(self):
        return {"game": self.table["game"]["id"], "number": self.table["game"]["number"]}


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.loop = tempfile.TemporaryDirectory(), asyncio.new_event_loop()
        self.run = self.loop.run_until_complete
        self.database, self.runner = Database(Path(self.folder.name) / "db"), BotRunner(LIMITS)
        self.run(self.database.read("PRAGMA synchronous = OFF"))
        self.registry = Registry(
            self.database, site_for("127.0.0.1", 1, None, share=False), LIMITS, self.runner
        )
        self.now, self.new_people = 0.0, (f"person {number}" for number in count(1))
        # What the test itself has seen: who owns each membership, and who was there at the deal.
        self.owners, self.trusted, self.results = {}, set(), {}

    def teardown(self):
        self.runner.close()
        self.database.close()
        self.loop.close()
        self.folder.cleanup()

    def load(self):
        self.table = self.run(self.registry.load(self.table_id))
        self.table.now = lambda: self.now
        self.scheduler = Scheduler(self.table, self.runner)
        self.scheduler.retire()

    @property
    def devices(self):
        return list(self.table.connections)

    @property
    def members(self):
        """The devices that show the table to one of its members."""
        return [device for device in self.devices if device.member and not device.background]

    @property
    def host(self):
        return next((device for device in self.members if device.table["you"]["host"]), None)

    def open(self, person, background=False):
        device = Device(person, background)
        self.run(dispatch.arrive(self.table, device, None))
        return device

    def close(self, *devices):
        for device in devices:
            self.run(dispatch.depart(self.table, device))

    def must(self, device, kind, **fields):
        message = messages.parse(messages.SOCKET_MESSAGE, json.dumps({"type": kind, **fields}))
        self.run(dispatch.handle(self.table, device, message, self.runner))
        self.close(*(each for each in self.devices if each.closed))
        if kind == "start":
            self.trusted = {m["id"] for m in (*device.table["members"], *device.table["left"])}
        self.note_result()

    def tries(self, device, kind, **fields):
        try:
            self.must(device, kind, **fields)
        except Refusal as refusal:
            return refusal.code
        return None

    def note_result(self):
        game = self.table.state.game
        if game and game.over and not game.ended_early:
            self.results.setdefault(game.id, sum(bool(seat.member or not seat.name) for seat in game.seats))

    def wait(self, seconds):
        end = self.now + seconds
        while self.devices and (due := self.table.clocks.due) and due.at <= end:
            self.now = max(self.now, due.at)
            self.run(self.scheduler.take(due))
            assert self.table.clocks.due != due
            self.note_result()
        self.now = end

    def act(self, device):
        """Does what the game asks of this device, if anything."""
        game = device.game
        if game and game["can_move"]:
            self.must(device, "move", move=moves_in(game["view"])[-1], **device.position)
        elif (
            game
            and not game["paused"]
            and device.table["you"]["seat"] in (game["hold"] or {}).get("waiting", [])
        ):
            self.must(device, "go_on", **device.position)
        else:
            return False
        return True

    @initialize(game=st.sampled_from(list(SHORT_GAMES)), guests=st.integers(0, 4), dealt=st.booleans())
    def open_the_table(self, game, guests, dealt):
        wanted = messages.NewTable(name="Ann", game=game, rules=SHORT_GAMES[game])
        state, match = setup.new_table("founder", wanted, None)
        self.run(self.registry.add(state, match, Sender("founder", "")))
        self.table_id = state.id
        self.load()
        self.owners[self.open("founder").member] = "founder"
        for name in NAMES[3 : 3 + guests]:
            self.someone_new_joins(name)
        if dealt:
            self.the_host_deals()

    # Coming and going

    @rule(name=st.sampled_from(NAMES))
    def someone_new_joins(self, name):
        device = self.open(next(self.new_people))
        promised = device.table["you"]["join_refusal"]
        refusal = self.tries(device, "join", name=name)
        assert refusal == promised or (promised, refusal) == (None, "name_taken")
        if refusal:
            self.close(device)
        else:
            assert (device.member in self.owners, device.table["you"]["seat"]) == (False, None)
            self.owners[device.member] = device.person

    @precondition(lambda self: self.devices)
    @rule(number=picks)
    def a_page_closes(self, number):
        self.close(pick(self.devices, number))

    @precondition(lambda self: self.host)
    @rule()
    def the_host_vanishes(self):
        person = self.host.person
        self.close(*(device for device in self.devices if device.person == person))

    @precondition(lambda self: self.members)
    @rule(number=picks)
    def someone_opens_a_replay(self, number):
        device = pick(self.members, number)
        self.close(device)
        assert self.open(device.person, background=True).member == device.member

    @precondition(lambda self: self.members)
    @rule(number=picks)
    def someone_leaves(self, number):
        self.must(pick(self.members, number), "leave")

    @rule(number=picks)
    def someone_comes_back(self, number):
        """To their own membership and seat, whatever the lock says, as the Leave dialog promises."""
        member, person = pick(list(self.owners.items()), number)
        absent = not any(device.person == person for device in self.members)
        self.close(*(device for device in self.devices if device.person == person))
        device = self.open(person)
        seats = [seat["member"] for seat in device.game["seats"]] if device.game else []
        if device.member is None:
            assert (device.table["left_as"], device.table["you"]["join_refusal"]) == (member, None)
            name = next(each["name"] for each in device.table["left"] if each["id"] == member)
            if refusal := self.tries(device, "join", name=name):
                assert refusal == "name_taken" and member not in seats
                self.must(device, "join", name=f"{name} {person}")
        assert device.member == member
        if member in seats:
            assert device.table["you"]["seat"] == seats.index(member)
            assert not (absent and device.game["seats"][seats.index(member)]["stand_in"])

    @rule(number=picks, answerer=picks, grant=st.booleans())
    def a_new_device_asks_for_a_seat(self, number, answerer, grant):
        member, device = pick(list(self.owners), number), self.open(next(self.new_people))
        if self.tries(device, "ask_seat", member=member) or not self.members:
            assert device.member is None
            return self.close(device)
        (request,), other = device.table["seat_requests"], pick(self.members, answerer)
        offered = [each["code"] for each in other.table["seat_requests"]] == [request["code"]]
        trusted = not other.game or other.member in self.trusted
        if other is self.host and trusted:
            assert offered
        if offered and other.member != member:
            assert trusted
            assert other is self.host or not self.host or self.host.member not in self.trusted
        refusal = self.tries(other, "answer_seat", request=request["id"], grant=grant)
        assert refusal == (None if offered else "not_host")
        assert device.member == (member if offered and grant else None)
        if device.member:
            self.owners[member] = device.person
            return None
        return self.close(device)

    @precondition(lambda self: self.table.state.running)
    @rule(number=picks)
    def a_stranger_takes_over_and_goes_for_a_seat(self, number):
        self.close(*self.devices)
        self.someone_new_joins(f"Stranger {len(self.owners)}")
        self.wait(REST_OF_A_MINUTE)
        if self.members:
            self.must(self.members[0], "take_over")
            self.a_new_device_asks_for_a_seat(number, 0, grant=True)

    @rule(keep=st.booleans())
    def the_server_restarts(self, keep):
        before, visits = self.table.state, [(d.person, d.background) for d in self.devices]
        self.load()
        assert self.table.state == before
        for visit in visits if keep else []:
            self.open(*visit)

    @rule(seconds=st.sampled_from([1, 20, 31, 200]))
    def time_passes(self, seconds):
        self.wait(seconds)

    @precondition(lambda self: self.members)
    @rule(number=picks)
    def someone_tries_to_take_over(self, number):
        device, host = pick(self.members, number), self.host
        offered = device.table["hosting_lapsed"]
        assert not (offered and host)
        self.tries(device, "take_over")
        assert device.table["you"]["host"] == (offered or bool(host and host.member == device.member))

    @precondition(lambda self: self.members)
    @rule(number=picks, name=st.sampled_from(NAMES), plays=st.booleans())
    def someone_changes_their_name_or_mind(self, number, name, plays):
        assert self.tries(pick(self.members, number), "join", name=name, plays=plays) in (None, "name_taken")

    # The host's part

    @precondition(lambda self: self.host and not self.host.game)
    @rule()
    def the_host_deals(self):
        promised = [player["member"] for player in self.host.table["next"]["lineup"] if player["member"]]
        self.must(self.host, "start")
        assert [seat["member"] for seat in self.host.game["seats"] if seat["member"]] == promised

    @precondition(lambda self: self.host)
    @rule(
        game=st.sampled_from(list(SHORT_GAMES)),
        locked=st.booleans(),
        turn=st.sampled_from([None, 15]),
        stand_in=st.sampled_from([None, 30]),
        bot=st.sampled_from(["random", "casual"]),
    )
    def the_host_changes_the_set_up(self, game, locked, turn, stand_in, bot):
        self.must(self.host, "setup", game=game, rules=SHORT_GAMES[game])
        self.must(self.host, "settings", locked=locked, turn_seconds=turn, stand_in_seconds=stand_in)
        self.must(self.host, "lineup", seats=[{"bot": bot}, *self.host.table["next"]["lineup"][1:]])

    @precondition(lambda self: self.host and self.host.game)
    @rule()
    def the_host_pauses(self):
        self.must(self.host, "pause", on=True)

    @precondition(lambda self: self.host)
    @rule(number=picks)
    def the_host_passes_on_the_hosting(self, number):
        host, heir = self.host, pick(self.host.table["members"], number)["id"]
        self.must(host, "host", member=heir)
        if host.member in self.trusted:
            self.trusted.add(heir)
        if heir != host.member:
            assert {"kind": "host", "member": heir}.items() <= host.table["notices"][-1].items()

    @precondition(lambda self: self.host and len(self.owners) > 1)
    @rule(number=picks)
    def the_host_removes_a_guest(self, number):
        guest = pick([member for member in self.owners if member != self.host.member], number)
        self.must(self.host, "remove", member=guest)
        del self.owners[guest]

    @precondition(lambda self: self.host)
    @rule(number=picks)
    def the_host_swaps_in_whoever_waits(self, number):
        seats = self.host.table["next"]["lineup"]
        for member in self.host.table["members"]:
            if member["plays"] and all(seat["member"] != member["id"] for seat in seats):
                seats[number % len(seats)] = {"member": member["id"]}
                self.must(self.host, "lineup", seats=seats)
                assert pick(self.host.table["next"]["lineup"], number)["member"] == member["id"]
                return

    # What must always be possible

    @precondition(lambda self: self.members)
    @rule(number=picks)
    def whoever_is_present_carries_the_evening_on(self, number):
        """Everyone else vanishes. Within a minute this member can host, finish the game and deal another."""
        device = pick(self.members, number)
        self.close(*(other for other in self.devices if other is not device))
        self.wait(REST_OF_A_MINUTE)
        self.must(device, "take_over")
        if device.game:
            self.must(device, "pause", on=False)
            self.must(device, "settings", stand_in_seconds=30)
            self.play_to_the_end()
        self.the_host_deals()

    @precondition(lambda self: self.host and self.host.game)
    @rule()
    def play_to_the_end(self):
        self.must(self.host, "pause", on=False)
        for _ in range(2000):
            if not (game := self.host.game):
                return
            mover = game["seats"][game["view"]["to_move"]]
            if not (mover["present"] or self.host.table["settings"]["stand_in_seconds"]):
                self.must(self.host, "stand_in", seat=game["view"]["to_move"], on=True)
            if not any(self.act(device) for device in self.members):
                self.wait(10)
        raise AssertionError("The game is stuck.")

    @precondition(lambda self: self.members and self.members[0].game)
    @rule()
    def a_bot_stands_in_on_time(self):
        table = self.members[0].table
        if not table["game"]["paused"] and (seconds := table["settings"]["stand_in_seconds"]):
            self.wait(seconds)
            if game := self.members[0].game:
                assert all(seat["present"] or seat["stand_in"] for seat in game["seats"])

    @invariant()
    def what_each_page_shows_is_true(self):
        for device in self.devices:
            table = device.table
            members = {member["id"]: member for member in table["members"]}
            assert sum(member["host"] for member in members.values()) == bool(members)
            here = {each.member for each in self.devices}
            assert {id for id, member in members.items() if member["present"]} == here - {None}
            assert {*members, *(member["id"] for member in table["left"])} == set(self.owners)
            assert device.member is None or self.owners[device.member] == device.person
            if game := table["game"]:
                seat = table["you"]["seat"]
                assert game["view"]["seat"] == seat
                assert seat is None or game["seats"][seat]["member"] == device.member

    @invariant()
    def people_wait_only_when_the_game_is_full_of_people(self):
        state = self.table.state
        seated = [player.member for player in state.next.lineup if player.member]
        willing = {member.id for member in state.active if member.plays}
        assert len(set(seated)) == len(seated) == min(len(willing), GAMES[state.next.game].max_players)
        assert set(seated) <= willing

    @invariant()
    def nobody_has_a_twin_or_two_rows_and_no_game_is_lost(self):
        state, bots = self.table.state, {1: "Owl", 2: "Fox"}
        for players in (state.tally, state.next.lineup, state.active):
            names = [player.name or bots.get(player.number, str(player.number)) for player in players]
            assert not any(same_name(*pair) for pair in combinations(names, 2)), names
        assert max(Counter(row.member for row in state.tally if row.member).values(), default=1) == 1
        assert sum(row.games for row in state.tally) == sum(self.results.values())


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=40,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture
def evening():
    """Ann and Bo at Ten-card basketball, on the test's clock."""
    evening = Evening()
    evening.open_the_table("basketball", guests=1, dealt=True)
    yield evening
    evening.teardown()


def on_turn(evening):
    return next(device for device in evening.members if device.game["can_move"])


def test_a_turn_timer_does_not_put_off_the_stand_in(evening):
    evening.must(evening.host, "settings", turn_seconds=15, stand_in_seconds=30)
    evening.close(evening.members[1])
    evening.wait(29)
    assert not evening.host.game["seats"][1]["stand_in"]
    evening.wait(1)
    assert evening.host.game["seats"][1]["stand_in"]


def test_a_stand_in_waits_anew_after_a_pause(evening):
    evening.must(evening.host, "pause", on=True)
    evening.close(evening.members[1])
    evening.wait(1000)
    evening.must(evening.host, "pause", on=False)
    evening.wait(59)
    assert not evening.host.game["seats"][1]["stand_in"]


def test_a_turn_of_two_moves_has_one_timer_and_one_notice(evening):
    evening.must(evening.host, "settings", turn_seconds=120)
    evening.wait(100)
    evening.must(evening.host, "settings", turn_seconds=15)
    player = on_turn(evening)
    assert player.game["timer"] == {"seconds": 15, "left": 15}
    evening.wait(8)
    evening.must(player, "move", move="draw", **player.position)
    assert player.game["timer"] == {"seconds": 15, "left": 7}
    evening.wait(7)
    assert (player.game["timed_out"], player.game["timer"]["left"]) == ([1], 15)
    other = on_turn(evening)
    evening.wait(15)
    assert on_turn(evening) is player
    assert player.game["timed_out"] == list(range(1, player.game["number"]))
    assert [(notice["kind"], notice["member"]) for notice in player.table["notices"]] == [
        ("timed_out", player.member),
        ("timed_out", other.member),
    ]


def test_a_host_who_reads_a_replay_keeps_the_hosting_for_longer(evening):
    evening.someone_opens_a_replay(0)
    evening.wait(179)
    assert not evening.members[0].table["hosting_lapsed"]
    evening.wait(1)
    assert evening.members[0].table["hosting_lapsed"]

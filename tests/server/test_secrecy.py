"""Every frame and response of whole games, checked against what the record says each receiver had seen."""

import json
import re

import pytest

import oddhand
from oddhand.core import bits
from oddhand.core.cards import names_of
from oddhand.core.record import replay_steps
from oddhand.games import find
from oddhand.server.identity import digest
from tests.support.guest import PAGE, on_turn, play, refused

CARD = re.compile(r"\b(?:10|[2-9AJQK])[CDHS]\b")
# `deck_cards` is a rule of Mixture: how many cards its deck has.
SECRET_KEY = re.compile("seed|deck(?!_cards$)|token|person|claim")
TABLES = {"basketball": {"deals": 2}, "mixture": {"deals": 3}, "angel": {"max_rounds": 2}}


def cards_in(value):
    return set(CARD.findall(json.dumps(value)))


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def hidden_from(game, seat):
    """Cards of this deal that the seat cannot have seen, from the state itself and not from any view."""
    state, others = game.state, [other for other in range(game.players) if other != seat]
    if game.name == "basketball":
        places = [(s, slot) for s in range(game.players) for slot in bits.listed(state.slots[s].face_down)]
        cards = {state.slots[s].card(slot) for s, slot in places if s != seat or slot >= 5}
    else:
        cards = {card for other in others for card in state.hands[other]}
        cards |= {card for row in getattr(state, "dealt", ()) for card in row}
        cards |= set(state.stock)
    if game.name == "mixture" and seat is not None:
        cards -= set(bits.listed(state.passed_cards[seat] | state.exchanged_cards[seat]))
    return set() if game.is_over else set(names_of(sorted(cards)))


def in_this_deal(view):
    dealt = max(index for index, event in enumerate(view["history"]) if event["type"] == "deal")
    return {**view, "history": view["history"][dealt:]}


@pytest.mark.parametrize("name", TABLES)
def test_nobody_is_sent_a_card_they_have_not_seen_or_anyones_secret(party, guest, name):
    players = party(4, game=name, rules=TABLES[name])
    host = players[0]
    # These only listen, so that nothing makes up for a wrong change.
    pages = [guest(token=player.token, **PAGE).open(host.table_id) for player in players]
    pages.append(guest(**PAGE).open(host.table_id))
    watcher, visitor = guest().open(host.table_id), guest().open(host.table_id)
    watcher.ask("join", name="Watcher", plays=False)
    screen = guest(token=host.token).open(host.table_id, screen=True)
    everyone = [*players, watcher, visitor, screen]
    offer = guest().get("api/games")
    host.ask("start")
    play([person.synced() for person in players], until=lambda game: game["number"] > 5)

    secret_code = players[1].answer("transfer")["url"].rpartition("/")[2]
    for person in everyone:
        person.get("api/tables"), person.get("api/records"), person.get("api/games")
        for route in ("", "/file", "/views"):
            with refused("no_record"):
                person.get(f"api/records/{host.game['id']}{route}")
        with refused("no_record"):
            person.post(f"api/records/{host.game['id']}/review")
        # The offer names the cards on each game's cover, and is as it was before the deal.
        assert not cards_in([text for text in person.responses if json.loads(text) != offer])
    play(players)

    record = guest().get(f"api/records/{host.game['id']}/file")
    seats = [0, 1, 2, 3, None, None, None]
    views = [
        {s: game.view(s).to_dict(compact=True, look=False) for s in set(seats)}
        for game in replay_steps(record, find)
    ]
    hidden = [{s: hidden_from(game, s) for s in set(seats)} for game in replay_steps(record, find)]
    assert all(hidden[0].values())
    for person, seat in zip(everyone, seats, strict=True):
        numbers = set()
        for frame in person.synced().frames:
            game = frame.get("game") if frame["type"] == "table" else None
            if game:
                numbers.add(game["number"])
                assert game["view"] == views[game["number"]][seat]
                assert not cards_in(in_this_deal(game["view"])) & hidden[game["number"]][seat]
            assert not cards_in({**frame, "game": game and {**game, "view": None}, "qr": None, "url": None})
        assert numbers == set(range(len(views)))

        sent = json.dumps([person.frames, person.responses])
        assert not [key for key in keys_in(person.frames) if SECRET_KEY.search(key)]
        assert not any(other.token in sent or digest(other.token) in sent for other in everyone)
        assert (secret_code in sent) == (person is players[1])

    for page, seat in zip(pages, seats, strict=False):
        page.until(lambda page=page: page.table["stage"] == "over")
        frames = [frame for frame in page.frames if frame["type"] in ("table", "change")]
        assert sum(frame["type"] == "table" for frame in frames) == 2
        for frame, table in zip(frames, page.tables, strict=True):
            if game := table["game"]:
                assert game["view"] == views[game["number"]][seat]
                assert cards_in(frame) <= cards_in(game["view"])
        assert not [key for key in keys_in(page.frames) if SECRET_KEY.search(key)]


def test_the_opening_frame_holds_ones_own_cards_and_no_others(playing):
    """From the deck itself, without trusting the engine's views."""
    people = playing(3, game="mixture")
    people[0].ask("end")
    record = people[0].get(f"api/records/{people[0].game['id']}/file")
    for person in people:
        first = (person.seat - record["dealer"] - 1) % 3
        assert cards_in(person.synced().frames) == set(record["decks"][0][first:6:3])


def test_discards_are_logged_for_their_owner_alone(playing):
    people = playing(2, game="mixture")
    player = on_turn(people)
    hand = player.game["view"]["hand"]
    player.ask("move", move=f"pass {' '.join(hand)}", **player.position)
    assert set(hand) <= cards_in(player.game["view"]["history"])
    assert not set(hand) & cards_in(people[1 - player.seat].synced().frames)


def test_tokens_are_not_stored(server, party):
    (host,) = party(1)
    stored = b"".join(path.read_bytes() for path in server.data.glob("oddhand.sqlite3*"))
    assert digest(host.token).encode() in stored
    assert host.token.encode() not in stored


def test_every_layer_of_a_pot_is_shown_with_who_won_it(guest):
    for seed in range(1000):
        game, bot = oddhand.new("mixture", seed=seed, rules={"stack": 12}), oddhand.bot("random", seed=seed)
        while not game.is_over:
            game.play(bot.choose(game.view(game.to_move)))
        if layered := [event for event in game.view(None).history if len(event.get("layers", [])) > 1]:
            break
    reader = guest()
    past = reader.post("api/records", **game.record())
    (view,) = reader.get(f"api/records/{past['id']}/views", start=layered[0]["move"], count=1)["views"]
    layers = [event for event in view["history"] if event.get("ends")][-1]["layers"]
    assert len(layers) > 1
    assert all(layer["winners"] and sum(layer["shares"]) == layer["amount"] for layer in layers)

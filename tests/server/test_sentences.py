"""The sentences that the page asks for beside a view."""

import json

import pytest

from oddhand.core.scene import write
from oddhand.core.sentences import Transcript, default_sentences, sentences_for
from oddhand.games import GAMES
from oddhand.words import LANGUAGES, speaking
from tests.support.games import SETTINGS, finished, positions, setting_id
from tests.support.guest import Guest


def test_only_a_socket_that_asks_gets_them_and_its_view_is_the_same(server):
    plain = Guest(server).create(game="basketball", players=2, start=True)
    plain.until(lambda: plain.table["game"]["can_move"])
    page = Guest(server, plain.token).open(plain.table_id, sentences=True)
    game = dict(page.table["game"])
    assert len(game.pop("sentences")) == len(game["view"]["history"])
    assert game["view"] == plain.table["game"]["view"] and game.keys() == plain.table["game"].keys()

    for kind, fields, last in [("move", {"move": "draw"}, "draw"), ("undo", {}, None)]:
        before = page.table["game"]
        page.send(kind, game=before["id"], number=before["number"], **fields)
        page.until(lambda before=before: page.table["game"]["number"] != before["number"])
        game = page.table["game"]
        assert len(game["sentences"]) == len(game["view"]["history"])
        if last:
            values = {"name": {"seat": game["view"]["seat"]}, "card": {"card": game["view"]["drawn"]}}
            assert game["sentences"][-1] == [{"key": "basketball.event.draw", "values": values}]
    plain.close()
    page.close()


@pytest.mark.parametrize("setting", SETTINGS[::3], ids=setting_id)
def test_a_transcript_words_each_event_once_and_keeps_step_with_the_view(setting, monkeypatch):
    wording, worded = finished(setting, 1).spec.part("wording"), []
    own = wording.sentences
    monkeypatch.setattr(
        wording, "sentences", lambda event, earlier: worded.append(event) or own(event, earlier)
    )
    transcript = None
    for game in positions(setting, 1):
        view, transcript = game.view(0), transcript or Transcript(game)
        text = transcript.to_json(0)
        assert len(json.loads(text)) == len(view.to_dict(compact=True)["history"])
    assert worded == view.history
    assert Transcript(game).to_json(0) == text


def test_the_top_row_is_never_named():
    view = finished(("basketball", 2, {}), 1).view(0)
    look = next(event for event in view.history if event["type"] == "look")
    for said in (sentences_for(view.spec, look, []), list(default_sentences(view.spec, look, []))):
        assert said and not any(card in repr(said) for card in look["cards"])


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_game_that_only_has_words_gets_its_sentences(language):
    event = {"type": "swap", "move": 3, "seat": 1, "slot": 4, "card": "10H", "discarded": "2C"}
    (said,) = default_sentences(GAMES["basketball"], event, [])
    with speaking(language):
        other, own = (write(said, ["Ann", "Bo"], viewer) for viewer in (0, 1))
    assert other.startswith("Bo ") and "10♥" in other and "Bo" not in own

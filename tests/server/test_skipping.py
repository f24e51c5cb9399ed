"""A player who would only watch the bots can skip ahead."""

import pytest

from tests.support.guest import Guest, Refused
from tests.support.server import Server


def test_skipping_lifts_every_pause_until_the_players_next_turn(tmp_path):
    # At this pace a bot's move takes a quarter of an hour.
    with Server(tmp_path, pace=1000) as server:
        me = Guest(server).create(game="angel", guided=True)
        with pytest.raises(Refused, match="not_now"):
            me.ask("skip", game=me.game["id"])
        me.ask("move", move="discard 1", **me.position)
        with pytest.raises(Refused, match="stale"):
            me.ask("skip", game="another")
        me.ask("skip", game=me.game["id"])
        me.until(lambda: me.game["can_move"])
        assert me.game["number"] >= 4
        assert not me.game["seats"][me.seat]["skipping"]
        me.close()

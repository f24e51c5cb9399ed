"""What a person is told of a challenge. Until they have finished it, that is nothing of anyone's play."""

from collections import defaultdict
from typing import Any

from oddhand.games import settle
from oddhand.server.challenges import playing, store
from oddhand.server.challenges.store import Challenge, Try
from oddhand.server.storage import Database
from oddhand.server.tables import setup

Json = dict[str, Any]

BOARD_ROWS = 50


def first_tries(tries: list[Try]) -> list[Try]:
    """Those that count: a person's first, if they had not seen the end of the cards by then."""
    by_person = defaultdict(list)
    for each in tries:
        if each.person:
            by_person[each.person].append(each)
    # Two devices that have been linked may each have begun one.
    return [
        first
        for first, *later in by_person.values()
        if first.eligible and not any(_ended(other) < _ended(first) for other in later if first.result)
    ]


def _ended(each: Try) -> float:
    return float(each.result["finished"] if each.result else "inf")


def is_open(challenge: Challenge) -> bool:
    """Whether a first try that is begun now would count."""
    return challenge.day in (None, playing.today())


async def describe(database: Database, challenge: Challenge, person: str) -> Json:
    terms, tries = challenge.terms, await store.tries_at(database, challenge.terms.id)
    setting = settle(terms.game, len(terms.players), terms.rules)
    own, counted = [each for each in tries if each.person == person], first_tries(tries)
    finished = next((each for each in own if each.result), None)
    description = {
        **setup.describe_setting(setting),
        "id": terms.id,
        "day": challenge.day,
        "open": is_open(challenge),
        "by": next((each.name for each in tries if each.game == challenge.source), None),
        "yours": any(each.game == challenge.source for each in own),
        "bots": [player.bot for player in terms.players if player.bot],
        "finishers": sum(bool(each.result) for each in counted),
        "state": "finished" if finished else own[-1].state if own else "new",
        "table": next((each.table for each in own if each.state == "playing"), None),
        "name": own[-1].name if own else "",
        "results": None,
    }
    if finished:
        board = _Board(terms.seat, setting.spec.lowest_wins, counted, tries)
        shown = [each for each in board.order if each.name or not challenge.day][:BOARD_ROWS]
        shown += [each for each in board.order if each.person == person and each not in shown]
        shown += [finished] if finished not in shown else []
        shown += [board.expert] if board.expert else []
        moves = await store.moves_of(database, [each.game for each in shown])
        description["seat"] = terms.seat
        description["results"] = [
            {**board.row(each, person), "parted": _parting(moves[finished.game], moves.get(each.game, []))}
            for each in shown
        ]
    return description


class _Board:
    """Finished tries without help come first, then by place at their table, then by score."""

    def __init__(self, seat: int, lowest_wins: bool, counted: list[Try], tries: list[Try]) -> None:
        self.expert = next((each for each in tries if each.person is None), None)
        self._seat, self._sign = seat, 1 if lowest_wins else -1
        self._keys = {each.game: self._key(each.result) for each in counted if each.result}
        finished = sorted((each for each in counted if each.result), key=lambda each: self._keys[each.game])
        self.order = finished + [each for each in counted if each.state == "given_up"]

    def row(self, each: Try, reader: str) -> Json:
        result, key = each.result, self._keys.get(each.game)
        return {
            "who": "expert" if each.person is None else "you" if each.person == reader else "other",
            "name": each.name,
            "rank": 1 + sum(other < key for other in self._keys.values()) if key else None,
            "record": each.game if result and each.has_record else None,
            "against_expert": self._against_expert(result) if result else None,
            "result": result
            and {
                "score": result["scores"][self._seat],
                "place": self._place(result),
                "hints": result["hints"],
                "undos": result["undos"],
            },
        }

    def _against_expert(self, result: Json) -> str | None:
        if not (self.expert and self.expert.result):
            return None
        own, experts = self._key(result)[1:], self._key(self.expert.result)[1:]
        return "ahead" if own < experts else "level" if own == experts else "behind"

    def _place(self, result: Json) -> int:
        if self._seat in result["winners"]:
            return 1
        scores = [self._sign * score for score in result["scores"]]
        return max(2, 1 + sum(1 for score in scores if score < scores[self._seat]))

    def _key(self, result: Json) -> tuple[bool, int, int]:
        helped = bool(result["hints"] or result["undos"])
        return helped, self._place(result), self._sign * result["scores"][self._seat]


def _parting(own: list[str], other: list[str]) -> Json | None:
    """The bots give one reply to one line of play, so the first difference is in the challenger's seat."""
    for number, (yours, theirs) in enumerate(zip(own, other, strict=False)):
        if yours != theirs:
            return {"move": number, "yours": yours, "theirs": theirs}
    return None

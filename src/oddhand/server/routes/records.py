"""Games that are over: the list, the replay, the review, download and upload."""

import asyncio
import json
import re
from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from oddhand.bots.guarded import offered
from oddhand.core.files import parse_json
from oddhand.games import settle
from oddhand.names import safe_name
from oddhand.server import belongings, storage
from oddhand.server.challenges.store import challenge_of, check_may_see
from oddhand.server.identity import digest
from oddhand.server.jobs import Job, job_id
from oddhand.server.limits import UPLOAD_BYTES, VIEWS_PER_REQUEST
from oddhand.server.refusals import Refusal, refused_as, stored_game
from oddhand.server.routes import requests
from oddhand.server.routes.requests import services_of
from oddhand.server.tables import play, setup
from oddhand.server.tables.connection import encode_with
from oddhand.server.tables.match import Match, Tail, keep_checkpoints, replaying, tail_of
from oddhand.server.tables.state import Player

T = TypeVar("T")
Json = dict[str, Any]

# More than this is a long replay.
LONG_MOVES, LONG_BYTES = 2000, 30_000


async def listing(request: Request) -> Response:
    return JSONResponse(
        {"records": await storage.past_games(services_of(request).database, requests.person(request))}
    )


async def upload(request: Request) -> Response:
    person = requests.person(request)
    data = await requests.body(request, UPLOAD_BYTES)
    match, record, players = await _off_the_loop(request, lambda: _read_upload(data), len(data) > LONG_BYTES)
    database = services_of(request).database
    # One game is one entry in the list. A file may bring new names for it, unless it was played here.
    if game_id := await storage.same_game(database, person, record):
        known = await storage.past_game(database, game_id, person)
        if not known["uploaded"]:
            return JSONResponse(known)
    sender, size = requests.sender(request), storage.game_bytes(match.number)
    if not game_id:
        await storage.check_quotas(database, services_of(request).limits, sender, size)
        game_id = digest(json.dumps([person, record]))[:24]
    summary = {**play.summary(game_id, match, players), "uploaded": True}
    await database.write(
        [
            storage.open_game(game_id, record),
            storage.charge(game_id, sender, size),
            *storage.close_game(game_id, summary, [(person, None)]),
            storage.add_checkpoints(game_id, match.take_checkpoints(), summary["finished"]),
        ]
    )
    return JSONResponse(await storage.past_game(database, game_id, person))


async def describe(request: Request) -> Response:
    summary = await _past(request)
    record, _ = await storage.opening(services_of(request).database, summary["id"])
    with stored_game(summary["game"]):
        changed = setup.changed_rules(settle(record["game"], record["players"], record["rules"]))
    if challenge := await challenge_of(services_of(request).database, summary["id"]):
        summary["challenge"] = challenge
    return JSONResponse({**summary, "rules": record["rules"], "changed": changed})


async def download(request: Request) -> Response:
    file, record = await storage.record_file(services_of(request).database, await _past(request))
    return JSONResponse(record, headers={"Content-Disposition": f'attachment; filename="{file}"'})


async def views(request: Request) -> Response:
    summary, database = await _past(request), services_of(request).database
    total = summary["moves"]
    seat = requests.whole_number(request, "seat", len(summary["players"]) - 1)
    start = requests.whole_number(request, "start", total) or 0
    count = requests.whole_number(request, "count", VIEWS_PER_REQUEST) or VIEWS_PER_REQUEST
    worded = requests.whole_number(request, "sentences", 1)
    with stored_game(summary["game"]):
        tail = await tail_of(database, summary["id"], start, start + count - 1)

    def page() -> tuple[Match, str]:
        views, sentences = [], []
        for match in islice(replaying(tail), len(tail.record["moves"]) + 1):
            if match.number >= start:
                view = match.present(seat, look=True)
                views.append(encode_with(view, history=match.events_json(seat, view["history_from"], True)))
                if worded:
                    sentences.append(match.sentences_json(seat, view["history_from"]))
        lists = {"views": views, "sentences": sentences} if worded else {"views": views}
        encoded = {key: f"[{','.join(items)}]" for key, items in lists.items()}
        return match, encode_with({"start": start, "total": total}, **encoded)

    with stored_game(summary["game"]):
        match, answer = await _off_the_loop(request, page, len(tail.record["moves"]) > LONG_MOVES)
    await keep_checkpoints(database, summary["id"], match, tail)
    return Response(answer, media_type="application/json")


async def review(request: Request) -> Response:
    summary = await _past(request)
    record = await storage.record_of(services_of(request).database, summary["id"])
    database, jobs, moves = services_of(request).database, services_of(request).jobs, summary["moves"]
    wanted = job_id("review", record=record)
    if result := await storage.kept_review(database, summary["id"], wanted):
        return JSONResponse(jobs.recall(wanted, result, moves).to_dict())

    async def keep(job: Job) -> None:
        await database.write(storage.keep_review(summary["id"], job.id, job.result, moves))

    asker, game = requests.sender(request), summary["game"]
    with stored_game(game):
        job = await jobs.start("review", {"record": record}, asker, game=game, size=moves + 1, on_done=keep)
    return JSONResponse(job.to_dict())


async def delete(request: Request) -> Response:
    requests.rate_limit(request)
    services, person, game = services_of(request), requests.person(request), request.path_params["record"]
    if person not in await storage.owners_of(services.database, game):
        raise Refusal("no_record", "That is not among your past games.")
    await belongings.delete_past_game(services.database, services.tables, game, person)
    return JSONResponse({})


async def _past(request: Request) -> Json:
    requests.rate_limit(request)
    database, game = services_of(request).database, request.path_params["record"]
    person = requests.person_if_any(request)
    past = await storage.past_game(database, game, person)
    await check_may_see(database, game, person)
    return past


async def _off_the_loop(request: Request, work: Callable[[], T], is_long: bool) -> T:
    """One short and one long at a time: each thread takes its share of the interpreter from the tables."""
    turn = services_of(request).replaying[is_long]
    try:
        await asyncio.wait_for(turn.acquire(), 10)
    except TimeoutError as error:
        raise Refusal("busy", "The server is replaying other games. Try again later.") from error
    try:
        return await asyncio.to_thread(work)
    finally:
        turn.release()


def _read_upload(data: bytes) -> tuple[Match, Json, list[Json]]:
    with refused_as("bad_record"):
        given = parse_json(data)
        *_, match = replaying(Tail(given))
    game = match.game
    names = given.get("names")
    if not (isinstance(names, list) and len(names) == game.players):
        names = [""] * game.players
    return match, game.record(), [_player_named(safe_name(name)).identity() for name in names]


def _player_named(name: str) -> Player:
    """The reverse of how `storage.record_file` names a player."""
    bot = re.fullmatch(r"Bot ([0-9]{1,2}) \((\w+)\)", name)
    return Player(bot=bot[2], number=int(bot[1])) if bot and bot[2] in offered() else Player(name=name)


ROUTES = [
    Route("/api/records", listing),
    Route("/api/records", upload, methods=["POST"]),
    Route("/api/records/{record}", describe),
    Route("/api/records/{record}", delete, methods=["DELETE"]),
    Route("/api/records/{record}/file", download),
    Route("/api/records/{record}/views", views),
    Route("/api/records/{record}/review", review, methods=["POST"]),
]

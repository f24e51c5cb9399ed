"""Challenges and daily deals: making one, taking it up, and the results."""

import asyncio
from contextlib import AsyncExitStack

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from oddhand.games import GAMES
from oddhand.names import same_name
from oddhand.server import storage
from oddhand.server.challenges import playing, results, store
from oddhand.server.challenges.store import Challenge
from oddhand.server.identity import checked_name
from oddhand.server.refusals import Refusal, stored_game
from oddhand.server.routes import requests
from oddhand.server.routes.requests import services_of
from oddhand.server.routes.tables import qr_picture
from oddhand.server.tables import messages


class Named(messages.Strict):
    name: str = ""


NAMED = TypeAdapter(Named)


async def listing(request: Request) -> Response:
    requests.rate_limit(request)
    taken_up = await store.taken_up(services_of(request).database, requests.person(request))
    return JSONResponse({"today": playing.today(), "challenges": taken_up})


async def create(request: Request) -> Response:
    services, game = services_of(request), request.path_params["record"]
    database, person, name = services.database, requests.person(request), await _name(request)
    async with services.challenging, AsyncExitStack() as stack:
        # At its table, the game could be reopened by an undo, and its last position shown to a visitor.
        table_id = await storage.table_of(database, game)
        table = await stack.enter_async_context(services.tables.deleting(table_id)) if table_id else None
        past = await storage.past_game(database, game, person)
        if past["seat"] is None:
            raise Refusal("no_record", "That is not a game that you played here.")
        if not (challenge_id := await store.challenge_of(database, game)):
            sender, record = requests.sender(request), await storage.record_of(database, game)
            await storage.check_quotas(database, services.limits, sender, storage.game_bytes(past["moves"]))
            with stored_game(past["game"]):
                challenge_id, rows = await asyncio.to_thread(playing.from_game, past, record, sender, name)
            if table is None:
                await database.write(rows)
            else:
                table.write(*rows)
                if table.state.game and table.state.game.id == game:
                    table.state.game.challenge = challenge_id
    return await _described(request, await store.challenge(database, challenge_id))


async def daily(request: Request) -> Response:
    requests.rate_limit(request)
    requests.person(request)
    database, game = services_of(request).database, request.path_params["game"]
    if game not in GAMES:
        raise Refusal("not_found", f"The games here are {', '.join(GAMES)}.")
    challenge = await store.challenge(database, await playing.daily_deal(database, GAMES[game]))
    return await _described(request, challenge)


async def describe(request: Request) -> Response:
    requests.rate_limit(request)
    return await _described(request, await _challenge(request))


async def take_up(request: Request) -> Response:
    """A person has one try going at a time, in however many windows."""
    services, person, name = services_of(request), requests.person(request), await _name(request)
    challenge, database = await _challenge(request), services.database
    async with services.challenging:
        tries = await store.tries_at(database, challenge.terms.id)
        own = [each for each in tries if each.person == person]
        if going := next((each for each in own if each.state == "playing"), None):
            return JSONResponse({"id": going.table})
        name = own[-1].name if own else _free(name, tries, person)
        watched = challenge.source and person in await storage.owners_of(database, challenge.source)
        with stored_game(challenge.terms.game):
            state, match = playing.new_table(challenge, person, name)
        assert state.game
        eligible = results.is_open(challenge) and not watched
        rows = [store.add_try(state.game.id, challenge.terms.id, person, name, state.id, eligible)]
        if own or watched:
            # Known cards say nothing of a player's accuracy.
            rows.append(storage.mark_aided(state.game.id, storage.WHOLE_GAME))
        await services.tables.add(state, match, requests.sender(request), *rows)
    return JSONResponse({"id": state.id})


async def rename(request: Request) -> Response:
    services, person, name = services_of(request), requests.person(request), await _name(request)
    challenge = await _challenge(request)
    async with services.challenging:
        tries = await store.tries_at(services.database, challenge.terms.id)
        if not any(each.person == person for each in tries):
            raise store.unfinished(challenge.terms.id)
        await services.database.write([store.rename(challenge.terms.id, person, _free(name, tries, person))])
    return await _described(request, challenge)


async def expert(request: Request) -> Response:
    requests.rate_limit(request)
    services, person, challenge = services_of(request), requests.person(request), await _challenge(request)
    tries = await store.tries_at(services.database, challenge.terms.id)
    if not any(each.person == person and each.result for each in tries):
        raise store.unfinished(challenge.terms.id)
    if not (done := any(each.person is None for each in tries)):
        with stored_game(challenge.terms.game):
            services.expert.take_up(challenge.terms)
    return JSONResponse({"done": done})


async def qr_code(request: Request) -> Response:
    requests.rate_limit(request)
    return qr_picture(_link(request, await _challenge(request)))


async def _challenge(request: Request) -> Challenge:
    return await store.challenge(services_of(request).database, request.path_params["challenge"])


async def _described(request: Request, challenge: Challenge) -> Response:
    services = services_of(request)
    with stored_game(challenge.terms.game):
        description = await results.describe(services.database, challenge, requests.person(request))
    invite = {"url": _link(request, challenge), "shared": services.site.shared}
    return JSONResponse({**description, "invite": invite})


def _link(request: Request, challenge: Challenge) -> str:
    """A daily deal's leads to the deal of the day on which it is opened."""
    place = f"daily/{challenge.terms.game}" if challenge.day else f"c/{challenge.terms.id}"
    return f"{services_of(request).site.page(request.query_params.get('address'))}#/{place}"


async def _name(request: Request) -> str:
    return checked_name(messages.parse(NAMED, await requests.body(request) or "{}").name, may_be_empty=True)


def _free(name: str, tries: list[store.Try], person: str) -> str:
    if name and any(each.name and each.person != person and same_name(name, each.name) for each in tries):
        raise Refusal("name_taken", "Someone else has that name in this challenge.")
    return name


ROUTES = [
    Route("/api/challenges", listing),
    Route("/api/records/{record}/challenge", create, methods=["POST"]),
    Route("/api/daily/{game}", daily),
    Route("/api/challenges/{challenge}", describe),
    Route("/api/challenges/{challenge}/tries", take_up, methods=["POST"]),
    Route("/api/challenges/{challenge}/name", rename, methods=["POST"]),
    Route("/api/challenges/{challenge}/expert", expert, methods=["POST"]),
    Route("/api/challenges/{challenge}/qr.svg", qr_code),
]

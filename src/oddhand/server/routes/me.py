"""What is one person's own: their play, their practice, and their whole history."""

import time

import segno
from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from oddhand.core.errors import quote
from oddhand.games import GAMES
from oddhand.server import belongings, progress
from oddhand.server.identity import person_of
from oddhand.server.refusals import Refusal
from oddhand.server.routes import requests
from oddhand.server.routes.requests import bearer_token, services_of
from oddhand.server.tables import messages, people


class Answer(messages.Strict):
    game: str
    number: messages.Count
    move: str


class Claim(messages.Strict):
    code: str


ANSWER, CLAIM = TypeAdapter(Answer), TypeAdapter(Claim)


async def my_play(request: Request) -> Response:
    requests.rate_limit(request)
    services, person, name = services_of(request), requests.person(request), _game(request)
    # First, so that figures are never older than the news that nothing is left to do.
    working = await services.grader.attend(requests.sender(request), name)
    return JSONResponse({**await progress.overview(services.database, person, name), "working": working})


async def position(request: Request) -> Response:
    requests.rate_limit(request)
    services, person, name = services_of(request), requests.person(request), _game(request)
    counts = await progress.practice_counts(services.database, person, name)
    working = await services.grader.attend(requests.sender(request), name, wants_fresh=not counts["fresh"])
    found = await progress.next_position(services.database, person, name, counts["answers"])
    return JSONResponse({"position": found, "practice": counts, "working": working})


async def answer(request: Request) -> Response:
    database, person, name = services_of(request).database, requests.person(request), _game(request)
    given = messages.parse(ANSWER, await requests.body(request))
    return JSONResponse(await progress.answer(database, person, name, given.game, given.number, given.move))


async def offer_link(request: Request) -> Response:
    requests.rate_limit(request)
    requests.person(request)
    services = services_of(request)
    code = services.device_links.offer(bearer_token(request))
    url = f"{services.site.page(request.query_params.get('address'))}#/link/{code}"
    qr = segno.make_qr(url, mask=0).svg_data_uri(light="white", omitsize=True)
    return JSONResponse(
        {"url": url, "qr": qr, "seconds": people.CLAIM_SECONDS, "shared": services.site.shared}
    )


async def claim_link(request: Request) -> Response:
    services, person = services_of(request), requests.person(request)
    code = messages.parse(CLAIM, await requests.body(request)).code
    token = services.device_links.claim(code, bearer_token(request))
    await belongings.merge(services.database, services.tables, person, person_of(token))
    return JSONResponse({"token": token})


async def download(request: Request) -> Response:
    requests.rate_limit(request)
    services, person = services_of(request), requests.person(request)
    async with services.replaying[True]:
        content = await belongings.archive(services.database, person)
    disposition = f'attachment; filename="oddhand-{time.strftime("%Y-%m-%d")}.zip"'
    return Response(content, media_type="application/zip", headers={"Content-Disposition": disposition})


async def delete(request: Request) -> Response:
    requests.rate_limit(request)
    services, person = services_of(request), requests.person(request)
    services.device_links.withdraw(bearer_token(request))
    await belongings.delete_all(services.database, services.tables, person)
    return JSONResponse({})


def _game(request: Request) -> str:
    name: str = request.path_params["game"]
    if name not in GAMES:
        raise Refusal("no_game", f"The game {quote(name)} is not installed.", name=name)
    return name


ROUTES = [
    Route("/api/me", delete, methods=["DELETE"]),
    Route("/api/me/file", download),
    Route("/api/me/link", offer_link, methods=["POST"]),
    Route("/api/me/claim", claim_link, methods=["POST"]),
    Route("/api/me/play/{game}", my_play),
    Route("/api/me/practice/{game}", position),
    Route("/api/me/practice/{game}", answer, methods=["POST"]),
]

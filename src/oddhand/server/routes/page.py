"""The page, and what it needs apart from tables and records: files, words, a token, games and house rules."""

import asyncio
import re

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from oddhand.bots.guarded import offered
from oddhand.core import house_rules
from oddhand.core.files import MOST_TOML_BYTES
from oddhand.core.options import plain_key
from oddhand.games import GAMES, settle
from oddhand.names import LONGEST_NAME
from oddhand.server import limits
from oddhand.server.assets import File
from oddhand.server.identity import is_token, new_token
from oddhand.server.refusals import Refusal, refused_as
from oddhand.server.routes import requests
from oddhand.server.routes.requests import bearer_token, services_of
from oddhand.server.tables import messages, setup
from oddhand.words import LANGUAGES, catalogue, language_in

# The longest that browsers keep a cookie. Each visit renews it.
COOKIE_SECONDS = 400 * 24 * 3600
FOR_EVER = "public, max-age=31536000, immutable"


async def index(request: Request) -> Response:
    """Browsers ask for this each time. It names the present version of everything else."""
    services = services_of(request)
    wanted = map(language_in, request.headers.get("accept-language", "").split(","))
    language = next((code for code in wanted if code in LANGUAGES), "en")
    page = (await services.assets.fresh()).index(language, _offer(request))
    return await _file(request, page, "no-cache")


async def asset(request: Request) -> Response:
    assets = await services_of(request).assets.current()
    is_current = request.path_params["version"] == assets.version
    return await _file(
        request, assets.files.get(request.path_params["name"]) if is_current else None, FOR_EVER
    )


async def original(request: Request) -> Response:
    assets = await services_of(request).assets.fresh()
    return await _file(request, assets.originals.get(request.path_params["name"]), "no-cache")


async def _file(request: Request, file: File | None, caching: str) -> Response:
    if file is None:
        raise Refusal("not_found", "There is no such file. If oddhand was upgraded, reload the page.")
    zipped = file.is_text and re.search(
        r"\bgzip\b(?!; *q=0(\.0*)?(,|$))", request.headers.get("accept-encoding", "")
    )
    tag = f'"{file.tag}{"-gzip" if zipped else ""}"'
    headers = {"Cache-Control": caching, "ETag": tag, "Vary": "Accept-Encoding"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if zipped:
        headers["Content-Encoding"] = "gzip"
    content = await asyncio.to_thread(lambda: file.gzipped) if zipped else file.content
    return Response(content, headers=headers, media_type=file.media_type)


async def health(request: Request) -> Response:
    services = services_of(request)
    return JSONResponse(
        {"ok": True, "tables": len(services.tables), "sockets": services.sockets_by_address.total()}
    )


async def words(request: Request) -> Response:
    if request.path_params["language"] not in LANGUAGES:
        raise Refusal("not_found", f"The languages are {', '.join(LANGUAGES)}.")
    len(GAMES)  # Loads the installed games, which bring their words.
    return JSONResponse(catalogue(request.path_params["language"]))


async def games(request: Request) -> Response:
    return JSONResponse(_offer(request))


def _offer(request: Request) -> dict[str, object]:
    house = services_of(request).house
    return {
        "games": [setup.describe_game(spec) for spec in GAMES.values()],
        "levels": offered(),
        "languages": list(LANGUAGES),
        "limits": {"name": LONGEST_NAME, "chat": limits.CHAT_LENGTH, "upload": limits.UPLOAD_BYTES},
        "house": setup.describe_setting(house) if house else None,
    }


async def token(_: Request) -> Response:
    return JSONResponse({"token": new_token()})


async def session(request: Request) -> Response:
    """The browser's token, kept in a cookie too: Safari clears a page's storage, but leaves such cookies."""
    name = services_of(request).cookie_name
    offered = [bearer_token(request), request.cookies.get(name, "")]
    token = next(filter(is_token, offered), None) or new_token()
    response = JSONResponse({"token": token})
    secure = request.headers.get("origin", "").startswith("https:")
    # With no path, the browser sends it under this route's folder, whatever prefix a proxy has added.
    response.set_cookie(name, token, max_age=COOKIE_SECONDS, path=None, secure=secure, httponly=True)
    return response


async def read_rules(request: Request) -> Response:
    data = await requests.body(request, MOST_TOML_BYTES)
    with refused_as("bad_rules"):
        saved = house_rules.parse(data)
    with refused_as("bad_rules", game=plain_key(saved.game)):
        setting = settle(None, saved=saved)
    players = None if saved.players is None else setting.players
    return JSONResponse({**setup.describe_setting(setting), "players": players})


async def write_rules(request: Request) -> Response:
    wanted = messages.parse(messages.HOUSE_RULES, await requests.body(request))
    setting = setup.chosen(wanted.game, wanted.players, wanted.rules)
    text = house_rules.write(setting.spec.name, setting.players, setting.options.to_dict())
    return Response(text, media_type="application/toml")


async def cards_to_take(request: Request) -> Response:
    wanted = messages.parse(messages.HOUSE_RULES, await requests.body(request))
    return JSONResponse({"decks": setup.decks_for(setup.chosen(wanted.game, wanted.players, wanted.rules))})


async def try_rules(request: Request) -> Response:
    wanted = messages.parse(messages.TRIAL, await requests.body(request))
    setting = setup.chosen(wanted.game, wanted.players, wanted.rules)
    baseline = setup.chosen(wanted.game, wanted.players, wanted.baseline)
    if setting == baseline:
        raise Refusal("bad_rules", "Change a rule first: there is nothing to compare.")
    game, rules = (
        setting.spec.name,
        {"rules": setting.options.to_dict(), "baseline": baseline.options.to_dict()},
    )
    arguments = {"game": game, "players": setting.players, **rules}
    job = await services_of(request).jobs.start("try_rules", arguments, requests.sender(request), game=game)
    return JSONResponse(job.to_dict())


async def job(request: Request) -> Response:
    jobs, job_id = services_of(request).jobs, request.path_params["job"]
    found = jobs.cancel(job_id, requests.sender(request)) if request.method == "DELETE" else jobs.get(job_id)
    return JSONResponse(found.to_dict())


ROUTES = [
    Route("/", index),
    Mount("/assets", routes=[Route("/{version}/{name:path}", asset)]),
    Mount("/static", routes=[Route("/{name:path}", original)]),
    Route("/healthz", health),
    Route("/api/words/{language}", words),
    Route("/api/games", games),
    Route("/api/token", token, methods=["POST"]),
    Route("/api/session", session, methods=["POST"]),
    Route("/api/rules/read", read_rules, methods=["POST"]),
    Route("/api/rules/write", write_rules, methods=["POST"]),
    Route("/api/rules/cards", cards_to_take, methods=["POST"]),
    Route("/api/rules/try", try_rules, methods=["POST"]),
    Route("/api/jobs/{job}", job, methods=["GET", "DELETE"]),
]

"""The page, and what it needs apart from tables and records: files, words, a token, games and house rules."""

import os
from hashlib import sha256
from pathlib import Path

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import NotModifiedResponse, StaticFiles
from starlette.types import Scope

from oddhand.bots import LEVELS
from oddhand.core import house_rules
from oddhand.core.files import MOST_TOML_BYTES
from oddhand.core.options import plain_key
from oddhand.games import GAMES, settle
from oddhand.names import LONGEST_NAME
from oddhand.server import limits
from oddhand.server.identity import is_token, new_token
from oddhand.server.refusals import Refusal, refused_as
from oddhand.server.routes import requests
from oddhand.server.routes.requests import bearer_token, services_of
from oddhand.server.tables import messages, setup
from oddhand.words import LANGUAGES, catalogue

# The longest that browsers keep a cookie. Each visit renews it.
COOKIE_SECONDS = 400 * 24 * 3600
# Windows takes media types from its registry, where .js may be plain text; a browser then refuses the module.
MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}


class PageFiles(StaticFiles):
    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        """games/NAME/ is that game's own `web` folder. Its source may lie there too, and is not served."""
        match Path(path).parts:
            case ("games", name, *inside) if name in GAMES and Path(path).suffix in MEDIA_TYPES:
                if folder := GAMES[name].part("web"):
                    return StaticFiles(directory=folder, check_dir=False).lookup_path("/".join(inside))
        return super().lookup_path(path)

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        # Browsers ask each time, so that an upgrade never mixes old modules with new. The tag is of the
        # content, because installers can give different versions of a file the same date.
        path = Path(full_path)
        headers = {"Cache-Control": "no-cache", "ETag": f'"{sha256(path.read_bytes()).hexdigest()[:24]}"'}
        response = FileResponse(
            path, status_code, headers, MEDIA_TYPES.get(path.suffix), stat_result=stat_result
        )
        if self.is_not_modified(response.headers, Headers(scope=scope)):
            return NotModifiedResponse(response.headers)
        return response


FILES = PageFiles(directory=setup.WEB)


async def index(request: Request) -> Response:
    return await FILES.get_response("index.html", request.scope)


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
    house = services_of(request).house
    return JSONResponse(
        {
            "games": [setup.describe_game(spec) for spec in GAMES.values()],
            "levels": list(LEVELS),
            "languages": list(LANGUAGES),
            "limits": {"name": LONGEST_NAME, "chat": limits.CHAT_LENGTH, "upload": limits.UPLOAD_BYTES},
            "house": setup.describe_setting(house) if house else None,
        }
    )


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
    Mount("/static", FILES),
    Route("/healthz", health),
    Route("/api/words/{language}", words),
    Route("/api/games", games),
    Route("/api/token", token, methods=["POST"]),
    Route("/api/session", session, methods=["POST"]),
    Route("/api/rules/read", read_rules, methods=["POST"]),
    Route("/api/rules/write", write_rules, methods=["POST"]),
    Route("/api/rules/try", try_rules, methods=["POST"]),
    Route("/api/jobs/{job}", job, methods=["GET", "DELETE"]),
]

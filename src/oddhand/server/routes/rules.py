"""House rules: to and from TOML, and trying them out."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from oddhand.core import house_rules
from oddhand.core.files import MOST_TOML_BYTES
from oddhand.games import Setting, settle
from oddhand.server.refusals import Refusal, refused_as
from oddhand.server.routes import requests
from oddhand.server.routes.requests import services_of
from oddhand.server.tables import messages, setup


async def read(request: Request) -> Response:
    data = await requests.body(request, MOST_TOML_BYTES)
    with refused_as("bad_rules"):
        saved = house_rules.parse(data)
        setting = settle(None, saved=saved)
    players = None if saved.players is None else setting.players
    return JSONResponse({**setup.describe_setting(setting), "players": players})


async def write(request: Request) -> Response:
    setting = await _setting(request)
    text = house_rules.write(setting.spec.name, setting.players, setting.options.to_dict())
    return Response(text, media_type="application/toml")


async def try_out(request: Request) -> Response:
    setting = await _setting(request)
    changed, rules = setup.changed_rules(setting), setting.options.to_dict()
    if not changed:
        raise Refusal("bad_rules", "Change a rule first: these are the default rules.")
    job = services_of(request).jobs.start(
        "try_rules",
        game=setting.spec.name,
        players=setting.players,
        rules={key: rules[key] for key in changed},
    )
    return JSONResponse(job.to_dict())


async def job(request: Request) -> Response:
    return JSONResponse(services_of(request).jobs.get(request.path_params["job"]).to_dict())


async def _setting(request: Request) -> Setting:
    wanted = messages.parse(messages.HOUSE_RULES, await requests.body(request))
    return setup.chosen(wanted.game, wanted.players, wanted.rules)


ROUTES = [
    Route("/api/rules/read", read, methods=["POST"]),
    Route("/api/rules/write", write, methods=["POST"]),
    Route("/api/rules/try", try_out, methods=["POST"]),
    Route("/api/jobs/{job}", job),
]

"""House rules: to and from TOML, and trying them out."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from oddhand.core import house_rules
from oddhand.core.files import MOST_TOML_BYTES
from oddhand.core.options import plain_key
from oddhand.games import settle
from oddhand.server.refusals import Refusal, refused_as
from oddhand.server.routes import requests
from oddhand.server.routes.requests import services_of
from oddhand.server.tables import messages, setup


async def read(request: Request) -> Response:
    data = await requests.body(request, MOST_TOML_BYTES)
    with refused_as("bad_rules"):
        saved = house_rules.parse(data)
    with refused_as("bad_rules", game=plain_key(saved.game)):
        setting = settle(None, saved=saved)
    players = None if saved.players is None else setting.players
    return JSONResponse({**setup.describe_setting(setting), "players": players})


async def write(request: Request) -> Response:
    wanted = messages.parse(messages.HOUSE_RULES, await requests.body(request))
    setting = setup.chosen(wanted.game, wanted.players, wanted.rules)
    text = house_rules.write(setting.spec.name, setting.players, setting.options.to_dict())
    return Response(text, media_type="application/toml")


async def try_out(request: Request) -> Response:
    wanted = messages.parse(messages.TRIAL, await requests.body(request))
    setting = setup.chosen(wanted.game, wanted.players, wanted.rules)
    baseline = setup.chosen(wanted.game, wanted.players, wanted.baseline)
    if setting == baseline:
        raise Refusal("bad_rules", "Change a rule first: there is nothing to compare.")
    job = services_of(request).jobs.start(
        "try_rules",
        game=setting.spec.name,
        players=setting.players,
        rules=setting.options.to_dict(),
        baseline=baseline.options.to_dict(),
    )
    return JSONResponse(job.to_dict())


async def job(request: Request) -> Response:
    return JSONResponse(services_of(request).jobs.get(request.path_params["job"]).to_dict())


ROUTES = [
    Route("/api/rules/read", read, methods=["POST"]),
    Route("/api/rules/write", write, methods=["POST"]),
    Route("/api/rules/try", try_out, methods=["POST"]),
    Route("/api/jobs/{job}", job),
]

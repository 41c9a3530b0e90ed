"""The registry, served over HTTP."""

import asyncio
import math
import re
import socket
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from omniscio_tui.core.feature import Core
from omniscio_tui.core.operations import Operation
from omniscio_tui.core.registry import Drafted
from omniscio_tui.core.routes import bare_field, default_path, path_field, route_of
from omniscio_tui.features.askers import Askers
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.search import Results
from omniscio_tui.model.text import one_line
from omniscio_tui.service.control.openapi import BODY_LIMIT, SESSION_HEADER, STATUSES, Problem, describe

_OUR_NAMES = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_GRACE_SECONDS = 1


def _json(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def _turn_away(headers: Headers, accepts: Callable[[str], bool]) -> Response | None:
    # A page in a browser can reach a loopback port, but it cannot forge Host or leave out Origin.
    if not _OUR_NAMES.fullmatch(headers.get("host", "")):
        return _json(Problem("The Host header must be 127.0.0.1 or localhost.", "refused"), 403)
    if "origin" in headers:
        return _json(Problem("Requests from web pages are refused: leave out the Origin header.", "refused"), 403)
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not accepts(token.strip()):
        problem = Problem("Send `Authorization: Bearer` with the token in the home's cli-token file.", "refused")
        return _json(problem, 401, {"WWW-Authenticate": "Bearer"})
    return None


async def _body(request: Request) -> dict[str, Any]:
    too_large = OmniscioError(f"The body is over the limit of {BODY_LIMIT:,} bytes.", "too_large")
    if int(request.headers.get("content-length", 0)) > BODY_LIMIT:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > BODY_LIMIT:
            raise too_large
    if not body:
        return {}
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "The Content-Type must be application/json.")
    try:
        return msgspec.json.decode(body.decode("utf-8-sig"), type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise OmniscioError(f"The body must be one JSON object: {error}.") from error


async def _arguments(operation: Operation, request: Request) -> dict[str, Any]:
    given = {**request.query_params, **await _body(request)}
    if (field := bare_field(operation)) and given.keys() != {field}:
        given = {field: given}
    return given | {path_field(operation): value for value in request.path_params.values()}


async def _answer(core: Core, operation: Operation, request: Request) -> Response:
    try:
        caller = await core.use(Askers).outsider(request.headers.get(SESSION_HEADER, ""))
        result = await core.registry.call(operation.name, await _arguments(operation, request), caller)
    except OmniscioError as error:
        headers = {"Retry-After": str(max(math.ceil(error.retry_after), 1))} if error.code == "limited" else {}
        return _json(Problem(core.secrets.redact(error.message), error.code), STATUSES[error.code], headers)
    except ClientDisconnect:
        return Response(status_code=400)
    data = core.secrets.redact_summaries(msgspec.to_builtins(result))
    if isinstance(result, Results) and result.note:  # an empty list has nowhere else to say it
        return _json(data, headers={"Omniscio-Note": one_line(result.note).encode("ascii", "replace").decode()})
    return _json(data, 202 if isinstance(result, Drafted) else 200)


async def _http_problem(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == 404:
        return _json(Problem("There is no such route. Try GET /capabilities/search?q=WORDS.", "not_found"), 404)
    return _json(Problem(error.detail, "invalid"), error.status_code, error.headers)


def _application(core: Core, accepts: Callable[[str], bool]) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
    async def openapi(request: Request) -> Response:
        return _json(describe(core))

    routes = [Route("/openapi.json", openapi)]
    for operation in core.registry:
        # One that is closed to this door has a route too, so that its caller learns why from the gate.
        method, path = route_of(operation) if "outside" in operation.agents else ("POST", default_path(operation))
        routes.append(Route(path, partial(_answer, core, operation), methods=[method], name=operation.name))
    routes.sort(key=lambda route: route.path.count("{"))  # /pending/list must not be read as /pending/{id}
    routed = Starlette(routes=routes, exception_handlers={HTTPException: _http_problem})

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        await (_turn_away(Headers(scope=scope), accepts) or routed)(scope, receive, send)

    return guarded


async def serve(core: Core, listener: socket.socket, accepts: Callable[[str], bool]) -> None:
    """Serve until cancelled. `Server.serve` would take over our signals and wake ten times a second."""
    config = uvicorn.Config(
        _application(core, accepts),
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = config.lifespan_class(config)
    await server.startup([listener])
    try:
        await asyncio.Future()
    finally:
        await server.shutdown()

"""The server: loopback only, deaf to other sites, and keeping nothing."""

import asyncio
import json
import re
import socket
import sys
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from samehand.api import Model
from samehand.core.errors import InputError
from samehand.text.cache import forget_texts
from samehand.web.jobs import JOBS, Job

MAX_REQUEST_BYTES = 64 * 2**20
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(model: Model | None = None) -> FastAPI:
    # FastAPI's own documentation pages load scripts from outside.
    app = FastAPI(openapi_url=None)
    one_at_a_time = asyncio.Lock()

    @app.middleware("http")
    async def own_site_only(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        host = request.headers.get("host", "")
        if not _OWN_HOST.fullmatch(host) or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _json(403, {"error": "samehand answers only its own page, at 127.0.0.1 or localhost."})
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    @app.post("/api/{name}")
    async def run(name: str, request: Request) -> Response:
        if name not in JOBS:
            return _json(404, {"error": f"There is no such job. Choose from: {', '.join(JOBS)}."})
        if (body := await _body(request)) is None:
            return _json(413, {"error": f"The request is over {MAX_REQUEST_BYTES >> 20} MB. Use the command line."})
        try:
            job = JOBS[name].model_validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            return _json(400, {"error": f"{first['loc'][0] if first['loc'] else 'The request'}: {first['msg']}."})
        async with one_at_a_time:
            return await asyncio.to_thread(_answer, job, model)

    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app


async def _body(request: Request) -> bytearray | None:
    """None if it is too large."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            return None
    return body


def _answer(job: Job, model: Model | None) -> Response:
    try:
        return _json(200, job.run(model))
    except InputError as error:
        return _json(400, {"error": str(error)})
    finally:
        forget_texts()


def _json(status: int, content: dict[str, Any]) -> Response:
    return Response(json.dumps(content, allow_nan=False), status, media_type="application/json")


def serve(port: int, model: Model | None, open_browser: bool) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"Port {port} is in use or not allowed. Choose another with --port, or 0 for any.") from error
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    print(f"samehand is at {address} (Ctrl+C stops it)", file=sys.stderr, flush=True)
    if open_browser:
        opener = Timer(0.5, webbrowser.open, [address])
        opener.daemon = True
        opener.start()
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(create_app(model), log_level="warning", access_log=False)).run([listener])

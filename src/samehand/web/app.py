"""The server's routes: deaf to other sites, and keeping nothing."""

import json
import re
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.requests import ClientDisconnect
from starlette.types import Scope

from samehand.api import Model
from samehand.core.errors import InputError
from samehand.core.progress import Cancelled
from samehand.core.spelling import spelled_by
from samehand.core.version import __version__
from samehand.reading.files import parse_json
from samehand.text.cache import forget_texts
from samehand.web.choices import choices
from samehand.web.classes import Classes
from samehand.web.jobs import JOBS
from samehand.web.labels import field_named, label_of
from samehand.web.orders import Order
from samehand.web.preview import Preview
from samehand.web.runs import Runs

MAX_REQUEST_BYTES = 64 * 2**20
# Base64 adds a third, and names need room too.
MAX_FILES_BYTES = 45 * 2**20
_ORDERS: dict[str, type[Order]] = {**JOBS, "files": Preview, "class": Classes}
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
}


class _Page(StaticFiles):
    """Windows' registry can tell `mimetypes` that a script is plain text, which a browser then will not run."""

    def file_response(self, full_path: Any, stat_result: Any, scope: Scope, status_code: int = 200) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        if media_type := _MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = media_type
        return response


def create_app(model: Model | None = None, on_quit: Callable[[], object] | None = None) -> FastAPI:
    # FastAPI's own documentation pages load scripts from outside.
    app = FastAPI(openapi_url=None)
    runs = Runs()

    @app.middleware("http")
    async def own_site_only(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        host = request.headers.get("host", "")
        if not _OWN_HOST.fullmatch(host) or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _error(403, "samehand answers only its own page, at 127.0.0.1 or localhost.")
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    @app.get("/api/about")
    async def about() -> Response:
        digest = model.trained.sha256 if model else None
        return _json(200, {"program": "samehand", "version": __version__, "model": digest, "can_quit": bool(on_quit)})

    @app.get("/api/choices")
    def offered() -> Response:
        return _json(200, choices(model) | {"most_bytes": MAX_FILES_BYTES})

    @app.api_route("/api/runs/{name}", methods=["GET", "DELETE"])
    async def progress(name: str, request: Request) -> Response:
        if (found := runs.find(name)) is None:
            return _error(404, "There is no such run. It has ended, or has not arrived yet.")
        if request.method == "DELETE":
            found.cancel()
        return _json(200, found.state)

    @app.post("/api/quit")
    async def stop() -> Response:
        if on_quit is None:
            return _error(404, "This server cannot be stopped from its page.")
        runs.cancel_all()
        on_quit()
        return _json(200, {"stopping": True})

    @app.post("/api/{name}")
    async def run(name: str, request: Request) -> Response:
        if name not in _ORDERS:
            return _error(404, f"There is no such job. Choose from: {', '.join(JOBS)}.")
        try:
            if (body := await _body(request)) is None:
                return _error(413, f"One request can carry {MAX_FILES_BYTES >> 20} MB of files. Remove the largest.")
            try:
                order = _ORDERS[name].model_validate_json(body)
            except ValidationError as error:
                return _error(400, _fault(error, body))
            if runs.find(order.run_id):
                return _error(409, "A run with this id is under way. Give each run its own.")
            return await runs.in_turn(order.run_id, partial(_answer, order, model), request.receive)
        except (Cancelled, ClientDisconnect):
            return _error(499, "Cancelled.")

    app.mount("/", _Page(directory=Path(__file__).parent / "static", html=True))
    return app


async def _body(request: Request) -> bytearray | None:
    """None if it is too large."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            return None
    return body


def _fault(error: ValidationError, body: bytearray) -> str:
    first, sent = error.errors()[0], parse_json(bytes(body))
    field = str(first["loc"][0]) if first["loc"] else "The request"
    return f"{label_of(field) if isinstance(sent, dict) and sent.get('page') else field}: {first['msg']}."


def _answer(order: Order, model: Model | None) -> Response:
    try:
        with spelled_by(field_named if order.page else None):
            return _json(200, order.run(model))
    except InputError as error:
        return _error(400, str(error))
    finally:
        forget_texts()


def _error(status: int, message: str) -> Response:
    return _json(status, {"error": message})


def _json(status: int, content: dict[str, Any]) -> Response:
    return Response(json.dumps(content, allow_nan=False), status, media_type="application/json")

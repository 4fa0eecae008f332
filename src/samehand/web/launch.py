"""Starts the server, or finds the one that this user already has running."""

import json
import os
import socket
import sys
import webbrowser
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from threading import Thread

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from samehand.api import Model
from samehand.core.version import __version__

_HOST = "127.0.0.1"
# Guesses. A server that is still starting takes the connection at once, but answers only when its imports are done.
_SECONDS_TO_ANSWER = 20
_SECONDS_TO_STOP = 5


def serve(port: int, model: Model | None, open_browser: bool, *, any_port: bool) -> bool:
    """False if a running page was found. With ``any_port`` that may be one that was started for another port."""
    _allow_no_console()
    with ExitStack() as held:
        with ExitStack() as turn:
            folder = _take_turn(turn) if port else None
            running = _running_port(folder, None if any_port else port, model) if folder else None
            if running is None:
                listener = held.enter_context(_listen(port))
                if folder:
                    _register(folder / f"{port}-{listener.getsockname()[1]}.server", held)
        if running is None:
            _run(listener, port, model, open_browser)
            return True
    print(f"samehand is at {_address(running)} (it was already running)", file=sys.stderr, flush=True)
    if open_browser:
        webbrowser.open(_address(running))
    return False


def _allow_no_console() -> None:
    """Under Windows' pythonw the streams are None, which uvicorn's logging does not survive."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115


def _address(port: int) -> str:
    return f"http://{_HOST}:{port}/"


def _take_turn(turn: ExitStack) -> Path | None:
    """The folder of running servers, locked so that a double click starts only one. None if it cannot be used."""
    folder = user_state_path("samehand", appauthor=False)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        turn.enter_context(FileLock(folder / "starting.lock", timeout=2 * _SECONDS_TO_ANSWER))
    except OSError:
        return None
    return folder


def _register(record: Path, held: ExitStack) -> None:
    """The file's name holds the port asked for and the port taken. The system frees its lock if we are killed."""
    with suppress(OSError):
        held.enter_context(FileLock(record, blocking=False))


def _running_port(folder: Path, wanted: int | None, model: Model | None) -> int | None:
    expected = {"program": "samehand", "version": __version__, "model": model.trained.sha256 if model else None}
    for record in sorted(folder.glob("*-*.server")):
        with suppress(OSError, ValueError, HTTPException):
            asked, taken = map(int, record.stem.split("-"))
            if not _is_held(record):
                record.unlink()
            elif wanted in (None, asked, taken) and _about(taken) == expected | {"can_quit": True}:
                return taken
    return None


def _is_held(record: Path) -> bool:
    try:
        with FileLock(record, blocking=False):
            return False
    except Timeout:
        return True


def _about(port: int) -> object:
    # Unlike urllib, this follows no proxy setting and no redirect.
    with closing(HTTPConnection(_HOST, port, timeout=_SECONDS_TO_ANSWER)) as connection:
        connection.request("GET", "/api/about")
        return json.loads(connection.getresponse().read(4096))


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError:
        return socket.create_server((_HOST, 0))


def _run(listener: socket.socket, asked: int, model: Model | None, open_browser: bool) -> None:
    # Here, so that a second start does not wait for them.
    import uvicorn

    from samehand.web.app import create_app

    def stop() -> None:
        server.should_exit = True

    app = create_app(model, on_quit=stop)
    server = uvicorn.Server(
        uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=_SECONDS_TO_STOP)
    )
    port = listener.getsockname()[1]
    print(f"samehand is at {_address(port)} (Quit on the page, or Ctrl+C, stops it)", file=sys.stderr, flush=True)
    if asked not in (0, port):
        print(f"Port {asked} is in use or not allowed, so it took port {port}.", file=sys.stderr, flush=True)
    if open_browser:
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[_address(port)], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run([listener])

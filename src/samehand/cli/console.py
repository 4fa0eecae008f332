"""Results to stdout; progress and errors to stderr."""

import json
import sys
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import typer

from samehand.core.errors import InputError
from samehand.core.output import require_writable, write_files
from samehand.core.progress import listening
from samehand.reading.files import reading_from
from samehand.report.plain import harmless

Output = str | dict[str, Any]
Command = Callable[..., Output]

_INPUTS = ("questioned", "known", "document", "corpus", "candidates", "reference", "first", "second")
_OUTPUTS = ("report", "csv", "trials", "write", "class_file", "export_config")
_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 10.0


class Failure(Exception):
    """An answer that is printed like any other, but makes the exit code 1."""


class ProgressDisplay:
    """Bars on a terminal and occasional lines in a log, once a job has proved to be long."""

    def __init__(self) -> None:
        self._started = self._last_line = time.monotonic()
        self._bars: Any = None
        self._tasks: dict[str, int] = {}

    def __call__(self, task: str, done: int, total: int | None, remark: str) -> None:
        now = time.monotonic()
        if sys.stderr.isatty():
            if now - self._started > _QUIET_SECONDS:
                self._draw(task, done, total, remark)
        elif remark or now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = now
            print(f"{task}: {done}{f'/{total}' if total else ''} {remark}".rstrip(), file=sys.stderr)

    def _draw(self, task: str, done: int, total: int | None, remark: str) -> None:
        if self._bars is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bars.start()
        if task not in self._tasks:
            self._tasks[task] = self._bars.add_task(task)
        self._bars.update(self._tasks[task], completed=done, total=total, description=f"{task} {remark}")
        if done == total:
            self._bars.remove_task(self._tasks.pop(task))

    def close(self) -> None:
        if self._bars is not None:
            self._bars.stop()


def command(function: Command) -> Callable[..., None]:
    """Show progress, then print the text or JSON that a command returns. Bad input exits with 2."""

    @wraps(function)
    def run(**arguments: object) -> None:
        display = ProgressDisplay()
        try:
            try:
                _check_paths(arguments)
                with listening(display):
                    result = function(**arguments)
            finally:
                display.close()
        except InputError as error:
            print(f"Error: {harmless(str(error))}", file=sys.stderr)
            raise typer.Exit(2) from None
        except Failure as failure:
            _show(*failure.args)
            raise typer.Exit(1) from None
        _show(result)

    return run


def _show(result: Output) -> None:
    print(result if isinstance(result, str) else json.dumps(result, indent=2, allow_nan=False))


def _check_paths(arguments: dict[str, Any]) -> None:
    """Before any work."""
    require_writable(*(arguments[name] for name in _OUTPUTS if arguments.get(name)))
    for given in (arguments.get(name) for name in _INPUTS):
        for path in given if isinstance(given, list) else filter(None, [given]):
            if str(path) != "-":
                with reading_from(path):
                    path.stat()


def write_outputs(*outputs: tuple[Path | None, Callable[[], str | bytes]]) -> None:
    """Those that were asked for, and all of them or none."""
    write_files(contents := {path: make() for path, make in outputs if path})
    for path in contents:
        print(f"Wrote {harmless(str(path))}", file=sys.stderr)

"""Times a command, with the CPU time and memory of all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import psutil

SAMEHAND = [sys.executable, "-m", "samehand"]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the resident memory of the command and its workers together."""
    output: str


def cost_of(*command: object, environment: dict[str, str] | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        before, started, peak = os.times(), time.perf_counter(), 0
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | (environment or {})
        )
        while True:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01 if time.perf_counter() - started < 3 else 0.25)
                break
        seconds, after = time.perf_counter() - started, os.times()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(errors.read())
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Cost(seconds, cpu, peak / 2**20, output.read())


def seconds_of(*command: object, environment: dict[str, str]) -> float:
    """Watching memory costs CPU time, which only a command that fills every core would feel. This does not watch."""
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), capture_output=True, check=True, env=os.environ | environment)
    return time.perf_counter() - started


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, a row at a time."""
    for row in chain([header, ["---"] * len(header)], rows):
        print(
            "|",
            " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row),
            "|",
            flush=True,
        )
    print()

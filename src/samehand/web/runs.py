"""Requests take turns, tell their progress, and can be cancelled while they wait or work."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from samehand.core.progress import Cancelled, cancelled_when, checkpoint, listening

T = TypeVar("T")
READING, COMPARING, WRITING = "Reading the texts", "Comparing the texts", "Writing the report"
# Each stage's part of the bar, by a guess. A job enters one by reporting its name as a task.
STAGES = {READING: (0.0, 0.25), COMPARING: (0.25, 0.9), WRITING: (0.9, 1.0)}


class Bar:
    """One share of the whole run, which never falls.

    How many tasks a stage has is not known beforehand, so each takes half of what is left of it.
    """

    def __init__(self) -> None:
        self.stage, self.share = READING, 0.0
        self._task: str | None = None
        self._start = 0.0

    def note(self, task: str, done: int, total: int | None) -> None:
        """Tasks within the one that is being counted do not move it."""
        if task in STAGES and STAGES[task] > STAGES[self.stage]:
            self.stage, self.share, self._task = task, STAGES[task][0], None
        if total and not done and self._task is None:
            self._task, self._start = task, self.share
        if total and task == self._task:
            room = (STAGES[self.stage][1] - self._start) / 2
            self.share = max(self.share, self._start + room * min(1, done / total))
            self._task = task if done < total else None


class Run:
    def __init__(self, name: str | None) -> None:
        self.name = name
        self._bar = Bar()
        self._note("Waiting", 0, None, "")
        self.state["waiting"] = True
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def carry_out(self, work: Callable[[], T]) -> T:
        self._note("Starting", 0, None, "")
        with cancelled_when(lambda: self.cancelled), listening(self._note):
            checkpoint()
            result = work()
            checkpoint()
            return result

    def _note(self, task: str, done: int, total: int | None, _remark: str) -> None:
        self._bar.note(task, done, total)
        whole = {"stage": self._bar.stage, "stages": list(STAGES), "share": self._bar.share}
        self.state: dict[str, Any] = {"task": task, "done": done, "total": total, "waiting": False, **whole}


class Runs:
    def __init__(self) -> None:
        self._queue: list[Run] = []
        """The first is at work."""

    def find(self, name: str | None) -> Run | None:
        return next((run for run in self._queue if name and run.name == name), None)

    def cancel_all(self) -> None:
        for run in self._queue:
            run.cancel()

    async def in_turn(self, name: str | None, work: Callable[[], T], hang_up: Callable[[], Awaitable[object]]) -> T:
        """``hang_up`` returns when the caller has gone."""
        self._queue.append(run := Run(name))
        gone = asyncio.ensure_future(hang_up())
        gone.add_done_callback(lambda _: run.cancel())
        try:
            while self._queue[0] is not run:
                await asyncio.sleep(0.02)
                if run.cancelled:
                    raise Cancelled
            return await asyncio.to_thread(run.carry_out, work)
        finally:
            # This also stops the thread, if the server is shutting down around it.
            gone.cancel()
            self._queue.remove(run)

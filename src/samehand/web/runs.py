"""Requests take turns, tell their progress, and can be cancelled while they wait or work."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from samehand.core.progress import Cancelled, cancelled_when, checkpoint, listening

T = TypeVar("T")


class Run:
    def __init__(self, name: str | None) -> None:
        self.name = name
        self.state: dict[str, Any] = {"task": "Waiting", "done": 0, "total": None, "waiting": True}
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
        self.state = {"task": task, "done": done, "total": total, "waiting": False}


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

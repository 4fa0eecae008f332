"""One ordered, streaming parallel map, over local processes or a Dask cluster."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack
from itertools import islice
from typing import Any, Generic, Self, TypeVar

from samehand.core.dask_cluster import share_with_cluster
from samehand.core.errors import InputError
from samehand.core.progress import listening, track

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting workers costs a second or two, so a job first runs in this process for about that long.
SECONDS_BEFORE_WORKERS = 1.0
_QUEUED_A_WORKER = 4
# How many items this process may finish ahead of a worker that is still starting.
_LEAD_WHILE_STARTING = 48
_KEPT_BYTES = 32 * 2**20
_WORKER_ENV = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    # Or glibc hands each batch's arrays back to the system, and a tenth of the time goes to getting them again.
    **dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(_KEPT_BYTES)),
}

_shared_in_worker: Any = None


def count_jobs(jobs: int | None) -> int:
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {jobs}.")
    return jobs


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


class Workers(Generic[Shared]):
    """Runs ``function(shared, item)`` over items. ``shared`` goes to each worker once."""

    def __init__(self, shared: Shared, jobs: int | None, *, slow_items: bool = False, joins_in: bool = False) -> None:
        """With ``slow_items`` even the first item is worth a worker.

        With ``joins_in`` this process is one of the local jobs, which suits many quick items with small results.
        """
        self._shared = shared
        self._jobs = count_jobs(jobs)
        self._joins_in = joins_in
        self._seconds_alone = SECONDS_BEFORE_WORKERS if slow_items else 0.0
        self._submit: Callable[..., Any] | None = None
        self._cleanup = ExitStack()
        if joins_in:
            # Too late for the workers' settings, but freeing one large untouched block moves the same thresholds.
            bytes(_KEPT_BYTES - 2**20)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def map(self, function: Callable[[Shared, Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in the items' order, with only a few items in memory at once."""
        pending: deque[Any] = deque()
        if self._submit is None and (cluster := share_with_cluster(self._shared)):
            (self._submit, self._jobs), self._joins_in = cluster, False
        most_pending = _QUEUED_A_WORKER * self._jobs + _LEAD_WHILE_STARTING * self._joins_in
        for item in items:
            if self._submit is None and self._jobs > 1 and self._seconds_alone >= SECONDS_BEFORE_WORKERS:
                self._submit = self._start_processes()
            if self._submit is None:
                yield self._run_here(function, item)
                continue
            if self._joins_in and sum(not each.done() for each in pending) >= _QUEUED_A_WORKER * (self._jobs - 1):
                pending.append(futures.Future())
                pending[-1].set_result(self._run_here(function, item))
            else:
                pending.append(self._submit(function, item))
            while pending and (len(pending) >= most_pending or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _run_here(self, function: Callable[[Shared, Item], Result], item: Item) -> Result:
        started = time.monotonic()
        with listening(None):
            result = function(self._shared, item)
        self._seconds_alone += time.monotonic() - started
        return result

    def _start_processes(self) -> Callable[..., Any]:
        from joblib.externals.loky.backend.context import LokyContext
        from threadpoolctl import threadpool_limits

        if self._joins_in:
            self._cleanup.enter_context(threadpool_limits(1))
        # loky spawns fresh interpreters that need no __main__ guard. Its executor would take a cache for a leak.
        context = LokyContext()
        context.Process = lambda **given: LokyContext.Process(**given, env=_WORKER_ENV)
        lifeline, _ = map(self._cleanup.enter_context, context.Pipe(duplex=False))
        count = min(self._jobs - self._joins_in, 61 if os.name == "nt" else self._jobs)  # Windows allows no more.
        pool = futures.ProcessPoolExecutor(count, context, _enter_worker, (self._shared, lifeline))
        self._cleanup.callback(pool.shutdown)
        return lambda function, item: pool.submit(_run_in_worker, function, item)


def parallel_map(
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    jobs: int | None,
    task: str,
    *,
    slow_items: bool = False,
) -> list[Result]:
    with Workers(shared, jobs, slow_items=slow_items) as workers:
        return list(track(workers.map(function, items), task, len(items)))


def _enter_worker(shared: object, lifeline: Any) -> None:
    global _shared_in_worker
    _shared_in_worker = shared
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()


def _exit_with_parent(lifeline: Any) -> None:
    try:
        lifeline.recv_bytes()  # Nothing is sent: this ends when the system closes a dead parent's end of the pipe.
    finally:
        os._exit(1)


def _run_in_worker(function: Callable[[Any, Item], Result], item: Item) -> Result:
    return function(_shared_in_worker, item)

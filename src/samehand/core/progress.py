"""Progress reports. The library is silent unless a caller listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int | None, str], None]
"""Takes the task, the steps done, the steps in all if known, and a remark."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(task: str, done: int, total: int | None, remark: str = "") -> None:
    if listener := _listener.get():
        listener(task, done, total, remark)


def track(items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    report(task, 0, total)
    done = 0
    for done, item in enumerate(items, 1):
        report(task, done, total)
        yield item
    report(task, done, done)

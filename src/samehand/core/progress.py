"""Progress reports and cancelling. The library is silent unless a caller listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int | None, str], None]
"""Takes the task, the steps done, the steps in all if known, and a remark."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_is_cancelled: ContextVar[Callable[[], bool] | None] = ContextVar("is_cancelled", default=None)


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it must not be taken for a damaged file."""


@contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def cancelled_when(is_cancelled: Callable[[], bool]) -> AbstractContextManager[None]:
    return setting(_is_cancelled, is_cancelled)


def listening(listener: Listener | None) -> AbstractContextManager[None]:
    return setting(_listener, listener)


def checkpoint() -> None:
    """A place where work may be given up. Every progress report is one, heard or not."""
    if (is_cancelled := _is_cancelled.get()) and is_cancelled():
        raise Cancelled


def report(task: str, done: int, total: int | None, remark: str = "") -> None:
    checkpoint()
    if listener := _listener.get():
        listener(task, done, total, remark)


def track(items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    report(task, 0, total)
    done = 0
    for done, item in enumerate(items, 1):
        report(task, done, total)
        yield item
    report(task, done, done)

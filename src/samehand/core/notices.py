"""Warnings that travel with a result."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

# The largest log10 ratio that the verbal scale still calls weak.
WEAK_AT_MOST = 0.99
NEITHER_AT_MOST = 0.29


@dataclass(frozen=True, init=False)
class Notice:
    """A ``code`` for programs and a ``message`` for people."""

    code: str
    message: str
    # The largest log10 ratio, either way, that this warning allows. No field, so it stays out of JSON and model files.
    cap = math.inf

    def __init__(self, code: str, message: str, cap: float = math.inf) -> None:
        vars(self).update(code=code, message=message, cap=cap)


@dataclass
class StoredNotice:
    """With its cap, as a class file or a prepared corpus holds it."""

    code: str
    message: str
    cap: float | None

    @classmethod
    def of(cls, notice: Notice) -> "StoredNotice":
        return cls(notice.code, notice.message, notice.cap if notice.cap < math.inf else None)

    def notice(self) -> Notice:
        return Notice(self.code, self.message, math.inf if self.cap is None else self.cap)


def cap_of(notices: Iterable[Notice]) -> float:
    return min((notice.cap for notice in notices), default=math.inf)


def skipped_notices(skipped: dict[str, str]) -> list[Notice]:
    return [Notice("skipped_file", f"Skipped {name}: {reason}") for name, reason in skipped.items()]

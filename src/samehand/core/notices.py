"""Warnings that travel with a result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """A ``code`` for programs and a ``message`` for people."""

    code: str
    message: str


def skipped_notices(skipped: dict[str, str]) -> list[Notice]:
    return [Notice("skipped_file", f"Skipped {name}: {reason}") for name, reason in skipped.items()]

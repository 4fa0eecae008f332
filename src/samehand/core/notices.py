"""Warnings that travel with a result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """A ``code`` for programs and a ``message`` for people."""

    code: str
    message: str

"""What every job on real texts records, so that it can be run again."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Inputs:
    command: str = ""
    paths: dict[str, list[str] | None] = field(default_factory=dict)
    """By argument. None for what did not come from a file."""
    sha256: dict[str, str] = field(default_factory=dict)
    """Of each file that was read, and of each corpus's texts with their authors."""
    folder: str | None = None
    """Where relative paths start, if there are any."""


@dataclass(kw_only=True)
class Outcome:
    options: dict[str, Any] = field(default_factory=dict)
    """Every option that can change the result, by its keyword."""
    inputs: Inputs = field(default_factory=Inputs)

"""What every result offers, and what a job on real texts records so that it can be run again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar


class Result:
    """The views of a result."""

    views: ClassVar[Callable[[], Any]]
    """Gives the module that draws them. That is a higher layer, so the package supplies this."""

    def __init_subclass__(cls) -> None:
        # Or `dataclass` would write its own, with every field.
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with ``--json``."""
        return dict(Result.views().views_of(self).json)

    def to_frame(self) -> Any:
        """Its table, as a pandas DataFrame."""
        return Result.views().frame_of(self)

    def save_report(self, path: str | PathLike[str], **particulars: str) -> None:
        """Write the report as .html or, for a verification, the statement as .docx.

        A statement takes the keywords ``case``, ``examiner``, ``suspect`` and ``population``.
        """
        Result.views().save(self, Path(path), particulars)

    def _repr_html_(self) -> str:
        return str(Result.views().display(self))

    def __repr__(self) -> str:
        return f"<samehand.{type(self).__name__}: {Result.views().summary(self)}>"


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
class Outcome(Result):
    options: dict[str, Any] = field(default_factory=dict)
    """Every option that can change the result, by its keyword."""
    inputs: Inputs = field(default_factory=Inputs)

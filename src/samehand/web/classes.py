"""Changes to a class file. The page holds the file, and sends it with each request."""

from typing import Any

from pydantic import Field

from samehand.api import Model
from samehand.api.classes import Change, change_class
from samehand.api.job import Job
from samehand.core import progress
from samehand.jobs.screen import FLAG_RATE, require_rate
from samehand.jobs.screen.class_file import ClassFile
from samehand.report.jobs.class_file import with_words
from samehand.web.orders import Order
from samehand.web.runs import COMPARING


class Classes(Order):
    class_file: str
    """Its content. Empty for a new class."""
    source: str = Field("The class file", max_length=300)
    name: str = Field("", max_length=200)
    changes: list[tuple[Change, str, str]] = Field([], max_length=100)
    flag_rate: float = FLAG_RATE

    def run(self, model: Model | None) -> dict[str, Any]:
        require_rate(self.flag_rate)
        kept = opened(self.class_file, self.source)
        kept.name = self.name.strip() or kept.name
        progress.report(COMPARING, 0, None)
        done = change_class(kept, Job("screen", {"model": model, "jobs": 1}), self.changes, None, self.flag_rate)
        return handed_back(kept) | {"done": done}


def opened(content: str, source: str = "The class file") -> ClassFile:
    return ClassFile.parse(content, source) if content else ClassFile()


def handed_back(kept: ClassFile) -> dict[str, Any]:
    return {"class_file": kept.content(), "class": with_words(kept.overview())}

"""The jobs on real texts."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict, Unpack

from samehand.api.inputs import CorpusLike, Location, as_corpus, as_language
from samehand.api.model import Model, as_trained
from samehand.casework.request import Request
from samehand.core.notices import Notice, skipped_notices
from samehand.core.problems import Corpus, Document
from samehand.core.results import Verification
from samehand.jobs import attribute as attributing
from samehand.jobs import scan as scanning
from samehand.jobs import screen as screening
from samehand.jobs import verify as verifying
from samehand.reading.documents import Reader
from samehand.reading.sides import Side, read_side

_WORDED = ("language", "encoding", "author", "known_author")


class CaseOptions(TypedDict, total=False):
    """The keywords that every job on real texts takes."""

    model: Model | Location | None
    """Default: the built-in model for the language."""
    reference: CorpusLike | None
    """Other people's texts of the same kind, which become the cohort."""
    exclude_authors: Sequence[str]
    language: str | None
    encoding: str | None
    keep_all: bool
    """Keep quotations, references and the like."""
    author: str | None
    """The speaker to take from a chat or a table of messages."""
    known_author: str | None
    """The speaker on the known side, if that is another."""
    jobs: int | None


def verify(questioned: Side, known: Side, *, prior: float = 0.5, **options: Unpack[CaseOptions]) -> Verification:
    """Weigh the evidence that the author of ``known`` wrote ``questioned``.

    Each side is a str of text, the Path of a file or folder, or a list of these.
    """
    job = _Job(options)
    result = verifying.verify(job.side(questioned, "questioned"), job.side(known, "known"), job.request(), prior)
    result.warnings += job.notices()
    return result


def attribute(questioned: Side, candidates: CorpusLike, **options: Unpack[CaseOptions]) -> attributing.Attribution:
    """Rank the authors of a corpus as the writer of ``questioned``. ``best`` is None unless one stands out."""
    job = _Job(options)
    result = attributing.attribute(job.side(questioned, "questioned"), job.corpus(candidates), job.request())
    result.warnings += job.notices()
    return result


def scan(document: Side, known: Side | None = None, **options: Unpack[CaseOptions]) -> scanning.Scan:
    """Follow the evidence along a document, against ``known`` texts or else between its own parts."""
    job = _Job(options)
    result = scanning.scan(job.side(document, "questioned"), job.side(known, "known") if known else [], job.request())
    result.warnings += job.notices()
    return result


def screen(
    corpus: CorpusLike, known: CorpusLike | None = None, *, name_matches: bool = False, **options: Unpack[CaseOptions]
) -> screening.Screening:
    """Weigh each text against its author's texts in ``known``, or else against their other texts."""
    job = _Job(options)
    return screening.screen(job.corpus(corpus), job.corpus(known) if known else None, job.request(), name_matches)


@dataclass
class _Job:
    options: CaseOptions

    def __post_init__(self) -> None:
        if unknown := self.options.keys() - CaseOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.reader = Reader(self.options.get("encoding"), self.options.get("keep_all", False))

    def side(self, side: Side, role: str) -> list[Document]:
        speaker = (self.options.get("known_author") if role == "known" else None) or self.options.get("author")
        return read_side(side, role, self.reader, speaker)

    def corpus(self, corpus: CorpusLike) -> Corpus:
        return as_corpus(corpus, self.reader)

    def notices(self) -> list[Notice]:
        return skipped_notices(self.reader.skipped)

    def request(self) -> Request:
        reference, language = self.options.get("reference"), self.options.get("language")
        excluded = self.options.get("exclude_authors") or ()
        excluded = [excluded] if isinstance(excluded, str) else excluded
        return Request(
            as_trained(self.options.get("model"), language),
            as_language(language),
            None if reference is None else self.corpus(reference),
            excluded,
            self.options.get("jobs"),
            [f"--exclude-author {shlex.quote(name)}" for name in excluded]
            + ["--keep-all"] * self.reader.keep_all
            + [
                f"--{key.replace('_', '-')} {shlex.quote(str(value))}"
                for key in _WORDED
                if (value := self.options.get(key))
            ],
        )

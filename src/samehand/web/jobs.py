"""The jobs that the page and the JSON routes offer."""

from abc import abstractmethod
from typing import Any

from pydantic import BaseModel, ConfigDict

from samehand import api
from samehand.core.notices import skipped_notices
from samehand.core.problems import Document
from samehand.reading.documents import Reader
from samehand.report.html.jobs import job_html
from samehand.report.html.verification import verification_html
from samehand.report.jobs import Result, job_json, summarise
from samehand.report.spreadsheet import csv_text
from samehand.report.verification import verification_json
from samehand.web.uploads import Uploads, read_uploaded_corpus, read_uploaded_side


class Job(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reference: Uploads = []
    language: str | None = None
    author: str | None = None
    known_author: str | None = None
    exclude_authors: list[str] = []
    keep_all: bool = False
    report: bool = False

    def run(self, model: api.Model | None) -> dict[str, Any]:
        reader = Reader(keep_all=self.keep_all)
        options: api.CaseOptions = {
            "model": model,
            "reference": read_uploaded_corpus(self.reference, "reference", reader) if self.reference else None,
            "language": self.language,
            "author": self.author,
            "known_author": self.known_author,
            "exclude_authors": self.exclude_authors,
            "keep_all": self.keep_all,
            "jobs": 1,
        }
        return self._answer(reader, options)

    @abstractmethod
    def _answer(self, reader: Reader, options: api.CaseOptions) -> dict[str, Any]: ...

    def _rendered(self, result: Result, reader: Reader) -> dict[str, Any]:
        result.warnings += skipped_notices(reader.skipped)
        extras = {"report": job_html(result), "csv": csv_text(*summarise(result).csv)} if self.report else {}
        return job_json(result) | extras

    def _side(self, items: Uploads, role: str, reader: Reader) -> list[Document]:
        return read_uploaded_side(items, role, reader, (role == "known" and self.known_author) or self.author)


class Verify(Job):
    questioned: Uploads
    known: Uploads
    prior: float = 0.5

    def _answer(self, reader: Reader, options: api.CaseOptions) -> dict[str, Any]:
        sides = self._side(self.questioned, "questioned", reader), self._side(self.known, "known", reader)
        result = api.verify(*sides, prior=self.prior, **options)
        result.warnings += skipped_notices(reader.skipped)
        return verification_json(result) | ({"report": verification_html(result)} if self.report else {})


class Attribute(Job):
    questioned: Uploads
    candidates: Uploads

    def _answer(self, reader: Reader, options: api.CaseOptions) -> dict[str, Any]:
        questioned = self._side(self.questioned, "questioned", reader)
        return self._rendered(
            api.attribute(questioned, read_uploaded_corpus(self.candidates, "candidate", reader), **options), reader
        )


class Scan(Job):
    document: Uploads
    known: Uploads = []

    def _answer(self, reader: Reader, options: api.CaseOptions) -> dict[str, Any]:
        known = self._side(self.known, "known", reader) if self.known else None
        return self._rendered(api.scan(self._side(self.document, "questioned", reader), known, **options), reader)


class Screen(Job):
    texts: Uploads
    earlier: Uploads = []
    name_matches: bool = False

    def _answer(self, reader: Reader, options: api.CaseOptions) -> dict[str, Any]:
        earlier = read_uploaded_corpus(self.earlier, "earlier", reader) if self.earlier else None
        texts = read_uploaded_corpus(self.texts, "class", reader)
        return self._rendered(api.screen(texts, earlier, name_matches=self.name_matches, **options), reader)


JOBS: dict[str, type[Job]] = {"verify": Verify, "attribute": Attribute, "scan": Scan, "screen": Screen}

"""The jobs that the page and the JSON routes offer."""

from abc import abstractmethod
from base64 import b64encode
from dataclasses import replace
from typing import Any, ClassVar, cast

from pydantic import Field

from samehand import api
from samehand.api.options import NO_PRIOR, speaker
from samehand.core import progress
from samehand.core.errors import unknown_choice
from samehand.core.notices import skipped_notices
from samehand.core.problems import Corpus, Document
from samehand.reading.corpus import OpenReader, named_by_file
from samehand.reading.documents import Reader
from samehand.report.jobs import report_on
from samehand.report.jobs.base import Report
from samehand.report.jobs.screen import report as class_report
from samehand.report.jobs.student import student_report
from samehand.report.jobs.verify import report as verification_report
from samehand.report.spreadsheet import csv_text
from samehand.report.statement import Particulars
from samehand.web.labels import reworded
from samehand.web.orders import OPTIONS, Order
from samehand.web.uploads import Upload, Uploads, corrected, read_uploaded_corpus, read_uploaded_side


class Job(Order):
    reading: ClassVar[type[Reader]] = Reader

    reference: Uploads = Field([])
    report: bool = False
    downloads: bool | list[str] = False

    def run(self, model: api.Model | None) -> dict[str, Any]:
        reader = self.reading(self.encoding, self.keep_all)
        reference = self._corpus("reference", "reference", reader) if self.reference else None
        result = self._answer(reader, {**self._options(), "model": model, "reference": reference, "jobs": 1})
        result.warnings += skipped_notices(reader.skipped)
        progress.report("Writing the report", 0, None)
        report = self._report(reworded(result, self.wording()) if self.page else result)
        answer = dict(report.json)
        if self.report:
            answer |= {"report": report.html(), "offers": list(report.files)}
            answer |= {"csv": csv_text(*report.csv)} if report.csv else {}
        if self.downloads:
            answer["downloads"] = _downloads(report, list(report.files) if self.downloads is True else self.downloads)
        return answer

    @abstractmethod
    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any: ...

    def _report(self, result: Any) -> Report:
        return report_on(result)

    def _options(self) -> api.CaseOptions:
        return cast(api.CaseOptions, {name: getattr(self, name) for name in OPTIONS})

    def _side(self, items: Uploads, role: str, reader: Reader) -> list[Document]:
        return read_uploaded_side(items, role, reader, speaker(self._options(), role) or None)

    def _corpus(self, box: str, role: str, reader: Reader, items: Uploads | None = None) -> Corpus:
        corpus = read_uploaded_corpus(items or getattr(self, box), role, reader)
        if box == "candidates" and self.authors.get(box):
            # Or else naming one file's author would leave the other files without one.
            corpus = replace(corpus, documents=named_by_file(corpus).documents)
        return corrected(corpus, self.authors.get(box, {}))


class Verify(Job):
    questioned: Uploads
    known: Uploads
    prior: float = 0.5
    case: str = ""
    examiner: str = ""
    suspect: str = ""
    population: str = ""

    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any:
        sides = self._side(self.questioned, "questioned", reader), self._side(self.known, "known", reader)
        prior = self.prior if "prior" in self.model_fields_set else NO_PRIOR
        return api.verify(*sides, prior=prior, suspect=self.suspect or None, **options)

    def _report(self, result: Any) -> Report:
        return verification_report(result, Particulars(self.case, self.examiner, self.suspect, self.population))


class Concordance(Job):
    pattern: str
    questioned: Uploads
    known: Uploads
    read_as: str | None = None

    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any:
        sides = self._side(self.questioned, "questioned", reader), self._side(self.known, "known", reader)
        return api.concordance(self.pattern, *sides, read_as=self.read_as, **options)


class Attribute(Job):
    questioned: Uploads
    candidates: Uploads
    prior_none: float | None = None

    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any:
        questioned = self._side(self.questioned, "questioned", reader)
        candidates = self._corpus("candidates", "candidate", reader)
        return api.attribute(questioned, candidates, prior_none=self.prior_none, **options)


class Scan(Job):
    document: Uploads
    known: Uploads = Field([])
    candidates: Uploads = Field([])

    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any:
        known = self._side(self.known, "known", reader) if self.known else None
        candidates = self._corpus("candidates", "candidate", reader) if self.candidates else None
        return api.scan(self._side(self.document, "questioned", reader), known, candidates=candidates, **options)


class Screen(Job):
    texts: Uploads
    earlier: Uploads = Field([])
    terms: list[list[str | Upload]] = Field([], max_length=100)
    name_matches: bool = False
    flag_rate: float = 0.05
    open: list[int | str] = Field([], max_length=100)
    student: str | None = None

    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any:
        terms = {"earlier": self.earlier} | {f"term {at}": term for at, term in enumerate(self.terms, 1)}
        earlier = [
            self._corpus("earlier" if role == "earlier" else "terms", role, reader, term)
            for role, term in terms.items()
            if term
        ]
        texts = self._corpus("texts", "class", reader)
        return api.screen(texts, earlier, name_matches=self.name_matches, flag_rate=self.flag_rate, **options)

    def _report(self, result: Any) -> Report:
        return student_report(result, self.student) if self.student else class_report(result, list(map(str, self.open)))


class Explore(Job):
    reading = OpenReader

    texts: Uploads
    measure: str = "likeness"
    words: int | None = None
    culling: float = 0.0
    sample: int | None = None

    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any:
        texts = self._corpus("texts", "corpus", reader)
        return api.explore(
            texts, measure=self.measure, words=self.words, culling=self.culling, sample=self.sample, **options
        )


class Contrast(Job):
    reading = OpenReader

    first: Uploads
    second: Uploads

    def _answer(self, reader: Reader, options: api.CaseOptions) -> Any:
        return api.contrast(
            self._side(self.first, "questioned", reader), self._side(self.second, "known", reader), **options
        )


def _downloads(report: Report, names: list[str]) -> dict[str, str]:
    if unknown := [name for name in names if name not in report.files]:
        raise unknown_choice("download", unknown[0], report.files or ["(this result has none)"])
    return {name: _in_base64(report.files[name]()) for name in progress.track(dict.fromkeys(names), "Writing files")}


def _in_base64(content: str | bytes) -> str:
    return b64encode(content.encode(errors="backslashreplace") if isinstance(content, str) else content).decode()


JOBS: dict[str, type[Job]] = {
    job.__name__.lower(): job for job in (Verify, Attribute, Scan, Screen, Explore, Contrast, Concordance)
}

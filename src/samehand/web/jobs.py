"""The jobs that the page and the JSON routes offer."""

from base64 import b64encode
from dataclasses import replace
from functools import cached_property
from inspect import signature
from typing import Any, ClassVar

from pydantic import Field

from samehand import api
from samehand.api.classes import ClassScreening
from samehand.api.job import Job as CaseJob
from samehand.core import progress
from samehand.core.errors import unknown_choice
from samehand.core.notices import skipped_notices
from samehand.core.problems import Corpus
from samehand.jobs.screen import require_rate
from samehand.jobs.screen.class_file import ClassFile
from samehand.jobs.screen.hand_ins import remember
from samehand.reading.corpus import OpenReader, named_by_file
from samehand.reading.documents import Reader
from samehand.report.jobs import report_on
from samehand.report.jobs.base import Report
from samehand.report.jobs.screen import report as class_report
from samehand.report.jobs.student import student_report
from samehand.report.jobs.verify import report as verification_report
from samehand.report.spreadsheet import csv_text
from samehand.report.statement import Particulars
from samehand.web.classes import handed_back, opened
from samehand.web.orders import OPTIONS, Order
from samehand.web.runs import COMPARING, WRITING
from samehand.web.uploads import Upload, Uploads, corrected, read_uploaded_corpus, read_uploaded_side

# By field: the role that its texts have in messages.
_SIDES = dict.fromkeys(["questioned", "document", "first"], "questioned") | dict.fromkeys(["known", "second"], "known")
_CORPORA = {"candidates": "candidate", "reference": "reference"}


class Job(Order):
    """Calls the public function of the same name, with the fields that are named like its parameters."""

    reading: ClassVar[type[Reader]] = Reader

    reference: Uploads = Field([])
    report: bool = False
    downloads: bool | list[str] = False

    def run(self, model: api.Model | None) -> dict[str, Any]:
        reader = self.reading(self.encoding, self.keep_all)
        result = self._result(reader, model)
        result.warnings += skipped_notices(reader.skipped)
        progress.report(WRITING, 0, None)
        report = self._report(result)
        answer = dict(report.json)
        if self.report:
            answer |= {"report": report.html(), "offers": list(report.files)}
            answer |= {"csv": csv_text(*report.csv)} if report.csv else {}
        if self.downloads:
            answer["downloads"] = _downloads(report, list(report.files) if self.downloads is True else self.downloads)
        return answer

    def _result(self, reader: Reader, model: api.Model | None) -> Any:
        function = getattr(api, type(self).__name__.lower())
        arguments = self._arguments([*signature(function).parameters], reader) | self._renamed(reader)
        progress.report(COMPARING, 0, None)
        return function(**arguments, model=model, jobs=1)

    def _arguments(self, own: list[str], reader: Reader) -> dict[str, Any]:
        wanted = ["reference", *own, *OPTIONS]
        return {name: self._argument(name, reader) for name in wanted if name in self.model_fields_set}

    def _argument(self, field: str, reader: Reader) -> Any:
        value = getattr(self, field)
        if field not in _SIDES | _CORPORA:
            return value
        if not value and not type(self).model_fields[field].is_required():
            return None
        if field in _CORPORA:
            return self._corpus(value, field, _CORPORA[field], reader)
        speaker = (self.known_author if _SIDES[field] == "known" else None) or self.author
        return read_uploaded_side(value, _SIDES[field], reader, speaker or None)

    def _renamed(self, reader: Reader) -> dict[str, Any]:
        """The arguments whose fields have other names."""
        return {}

    def _report(self, result: Any) -> Report:
        return report_on(result)

    def _corpus(self, items: Uploads, field: str, role: str, reader: Reader) -> Corpus:
        corpus = read_uploaded_corpus(items, role, reader)
        # Two terms may have files of one name, so each can have its own corrections, as "term 1".
        authors = self.authors.get(field, {}) | (self.authors.get(role, {}) if field == "terms" else {})
        if field == "candidates" and authors:
            # Or else naming one file's author would leave the other files without one.
            corpus = replace(corpus, documents=named_by_file(corpus).documents)
        return self._corrected(corpus, authors) if field != "reference" else corrected(corpus, authors)

    def _corrected(self, corpus: Corpus, authors: dict[str, str]) -> Corpus:
        return corrected(corpus, authors)


class Verify(Job):
    questioned: Uploads
    known: Uploads
    prior: float = 0.5
    method: str | None = None
    mask_content: bool = False
    case: str = ""
    examiner: str = ""
    suspect: str = ""
    population: str = ""

    def _report(self, result: Any) -> Report:
        return verification_report(result, Particulars(self.case, self.examiner, self.suspect, self.population))


class Concordance(Job):
    pattern: str
    questioned: Uploads
    known: Uploads
    read_as: str | None = None


class Attribute(Job):
    questioned: Uploads
    candidates: Uploads
    prior_none: float | None = None


class Scan(Job):
    document: Uploads
    known: Uploads = Field([])
    candidates: Uploads = Field([])


class Screen(Job):
    texts: Uploads
    earlier: Uploads = Field([])
    terms: list[list[str | Upload]] = Field([], max_length=100)
    name_matches: bool = False
    flag_rate: float = 0.05
    open: list[int | str] = Field([], max_length=100)
    student: str | None = None
    class_file: str | None = None
    """Its content, and never a path."""
    assignment: str | None = None

    @cached_property
    def _kept(self) -> ClassFile | None:
        return None if self.class_file is None else opened(self.class_file)

    def run(self, model: api.Model | None) -> dict[str, Any]:
        return super().run(model) | (handed_back(self._kept) if self._kept else {})

    def _result(self, reader: Reader, model: api.Model | None) -> Any:
        if self._kept is None:
            return super()._result(reader, model)
        require_rate(self.flag_rate)
        options: Any = self._arguments([], reader) | {"model": model, "jobs": 1}
        job, read = CaseJob("screen", options), self._renamed(reader)
        corpus = read["corpus"] and job.corpus(read["corpus"], "corpus")
        terms = [job.corpus(term, "known") for term in read["known"]]
        progress.report(COMPARING, 0, None)
        return ClassScreening(job, self.name_matches, self.flag_rate).of(self._kept, corpus, terms, self.assignment)

    def _corrected(self, corpus: Corpus, authors: dict[str, str]) -> Corpus:
        return corrected(corpus, remember(self._kept, corpus, authors) if self._kept else authors)

    def _renamed(self, reader: Reader) -> dict[str, Any]:
        known = [self._corpus(self.earlier, "earlier", "earlier", reader)] if self.earlier else []
        known += [self._corpus(term, "terms", f"term {at}", reader) for at, term in enumerate(self.terms, 1) if term]
        only_on_record = self._kept and not self.texts
        return {
            "corpus": None if only_on_record else self._corpus(self.texts, "texts", "class", reader),
            "known": known,
        }

    def _report(self, result: Any) -> Report:
        return student_report(result, self.student) if self.student else class_report(result, list(map(str, self.open)))


class Explore(Job):
    reading = OpenReader

    texts: Uploads
    measure: str = "likeness"
    words: int | None = None
    culling: float = 0.0
    sample: int | None = None

    def _renamed(self, reader: Reader) -> dict[str, Any]:
        return {"corpus": self._corpus(self.texts, "texts", "corpus", reader)}


class Contrast(Job):
    reading = OpenReader

    first: Uploads
    second: Uploads


def _downloads(report: Report, names: list[str]) -> dict[str, str]:
    if unknown := [name for name in names if name not in report.files]:
        raise unknown_choice("download", unknown[0], report.files or ["(this result has none)"])
    return {name: _in_base64(report.files[name]()) for name in progress.track(dict.fromkeys(names), "Writing files")}


def _in_base64(content: str | bytes) -> str:
    return b64encode(content.encode(errors="backslashreplace") if isinstance(content, str) else content).decode()


JOBS: dict[str, type[Job]] = {
    job.__name__.lower(): job for job in (Verify, Attribute, Scan, Screen, Explore, Contrast, Concordance)
}

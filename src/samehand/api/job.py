"""One call of a job on real texts: it reads the inputs, and records them with the options."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from hashlib import sha256
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Protocol, TypeVar

from samehand.api.inputs import CorpusLike, as_corpus, as_language, as_prepared, as_trained
from samehand.api.options import OFFERS, CaseOptions, spelled, spelled_analysis
from samehand.core.notices import Notice, skipped_notices
from samehand.core.outcome import Inputs
from samehand.core.problems import Corpus, Document
from samehand.jobs.attribute.prepared import PreparedCorpus
from samehand.jobs.shared.population import kind_named
from samehand.jobs.shared.request import Request
from samehand.methods.base import Method
from samehand.models.builtin import builtin_languages, builtin_model
from samehand.reading.authorship import names_in
from samehand.reading.checks import checked_if_built
from samehand.reading.documents import Reader
from samehand.reading.messages import Period
from samehand.reading.sides import Choice, Side, items_of


class _JobResult(Protocol):
    warnings: list[Notice]
    options: dict[str, Any]
    inputs: Inputs


R = TypeVar("R", bound=_JobResult)


class Job:
    def __init__(self, command: str, options: CaseOptions, reading: type[Reader] = Reader) -> None:
        if unknown := options.keys() - OFFERS.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.options, self.inputs = options, Inputs(command)
        self.reader = reading(options.get("encoding"), options.get("keep_all", False), jobs=options.get("jobs"))
        period = Period.of(options.get("since"), options.get("until"))
        self.choice = Choice(options.get("author"), options.get("known_author"), period)
        excluded = options.get("exclude_authors")
        self.excluded = list(filter(None, [excluded] if isinstance(excluded, str | None) else excluded))
        self.named = list(filter(None, [self.choice.author, self.choice.known_author]))
        # Before any text is read, so that a slip in an option is refused at once.
        self.language = as_language(options.get("language"))
        self.model = as_trained(options.get("model"), self.language, options.get("code"))
        if kind := options.get("kind"):
            languages = sorted(builtin_languages(), key=lambda code: code != (self.language or "en"))
            kind_named(kind, [self.model] if self.model else map(builtin_model, languages))

    def side(self, side: Side, role: str, argument: str = "") -> list[Document]:
        items = items_of(side, role)
        documents = checked_if_built(self.choice.side(items, role, self.reader))
        if role == "known":
            self.named += {name: None for document in documents for name in names_in(document)}
        self._note(
            argument or role, [fspath(item) if isinstance(item, PathLike) else None for item in items], documents
        )
        return documents

    def corpus(self, corpus: CorpusLike, argument: str, *, dated: bool = True) -> Corpus:
        read = as_corpus(corpus, self.reader, argument)
        if dated:
            read = replace(read, documents=self.choice.dated(list(read.documents)))
        on_disk = isinstance(corpus, str | PathLike)
        self._note(argument, [str(Path(str(corpus))) if on_disk else None], read.documents)
        self.inputs.sha256.setdefault(read.source, read.digest())
        return replace(read, documents=checked_if_built(read.documents))

    def candidates(self, corpus: CorpusLike | PreparedCorpus) -> Corpus | PreparedCorpus:
        if self.choice.period != Period() or (prepared := as_prepared(corpus)) is None:
            return self.corpus(corpus, "candidates")
        self._note("candidates", [fspath(corpus) if isinstance(corpus, str | PathLike) else None])
        self.inputs.sha256[prepared.source] = prepared.digest()
        return prepared

    def request(
        self, *, prior_given: bool = False, method: Method[Any] | None = None, mask_content: bool = False
    ) -> Request:
        """Call it after the texts are read."""
        self.choice.check()
        model, reference = self.options.get("model"), self.options.get("reference")
        if model is not None:
            self._note("model", [fspath(model) if isinstance(model, str | PathLike) else None])
        return Request(
            self.model,
            self.language,
            None if reference is None else self.corpus(reference, "reference", dated=False),
            self.excluded,
            self.options.get("jobs"),
            [*spelled_analysis(method.name if method else None, mask_content), *spelled(self.options)],
            self.options.get("kind") or "",
            prior_given,
            self.named,
            method,
            mask_content,
        )

    def finished(self, result: R, **own_options: object) -> R:
        """The result, with the files that were skipped and the record from which it can be repeated."""
        result.warnings += skipped_notices(self.reader.skipped)
        given: dict[str, Any] = {**self.options, "exclude_authors": self.excluded, "keep_all": self.reader.keep_all}
        shared = {name: given.get(name) for name, offer in OFFERS.items() if offer.recorded}
        shared |= {name: value.isoformat() for name, value in shared.items() if isinstance(value, date)}
        for name in ("model", "reference"):
            paths = self.inputs.paths.get(name, [None]) or ["(not a file)"]
            shared[name] = paths[0]
        result.options, result.inputs = own_options | shared, self.inputs
        return result

    def note_file(self, argument: str, path: Path, content: bytes) -> None:
        self._note(argument, [str(path)], [Document("", str(path), sha256=sha256(content).hexdigest())])

    def forget(self, *arguments: str, corpora: Sequence[Corpus]) -> None:
        """Inputs that are not needed to repeat the result."""
        names = {name for corpus in corpora for name in (corpus.source, *(d.name for d in corpus.documents))}
        self.inputs.paths = {name: paths for name, paths in self.inputs.paths.items() if name not in arguments}
        self.inputs.sha256 = {name: digest for name, digest in self.inputs.sha256.items() if name not in names}

    def _note(self, argument: str, paths: Sequence[str | None], documents: Iterable[Document] = ()) -> None:
        earlier, found = self.inputs.paths.get(argument, []), [path for path in paths if path is not None]
        self.inputs.paths[argument] = None if earlier is None or len(found) < len(paths) else earlier + found
        self.inputs.sha256 |= {document.name: document.sha256 for document in documents if document.sha256}
        if not all(Path(path).is_absolute() for path in found):
            self.inputs.folder = str(Path.cwd())

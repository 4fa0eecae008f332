"""Class files: opening, adding to, changing and saving them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypeGuard

from samehand.api.inputs import CorpusLike, Location
from samehand.api.job import Job
from samehand.core.errors import InputError
from samehand.core.notices import Notice, skipped_notices
from samehand.core.output import product_kind, replacing
from samehand.core.problems import Corpus, Document
from samehand.core.spelling import in_terminal, option
from samehand.jobs.screen import FLAG_RATE, Screening
from samehand.jobs.screen.class_file import SUFFIX, ClassFile
from samehand.jobs.screen.hand_ins import take_in
from samehand.jobs.screen.term import corpus_of, screen_class
from samehand.reading.archives import is_archive
from samehand.reading.authorship import platform_name
from samehand.reading.files import read_bytes
from samehand.reading.tables import TABLE_SUFFIXES

Change = Literal["accept", "set_aside", "undecide", "move", "remove", "remove_student", "same", "different", "again"]
_ONLY_ITS_OWNER = 0o600


def is_class_file(given: Any) -> TypeGuard[Location]:
    if not isinstance(given, str | PathLike):
        return False
    return Path(given).suffix.lower() == SUFFIX or product_kind(Path(given)) == "class"


@dataclass
class StoredClass:
    path: Path
    kept: ClassFile
    as_read: bytes

    @classmethod
    def open(cls, location: Location, *, or_start: bool = False) -> Self:
        path = Path(location)
        if or_start and not _content_of(path):
            return cls(path, ClassFile(path.stem), b"")
        return cls(path, ClassFile.parse(content := read_bytes(path), path), content)

    def save(self) -> None:
        content = self.kept.content().encode()
        with replacing(self.path) as (draft,):
            if _content_of(self.path) != self.as_read:
                raise InputError(f"{self.path}: was changed by another run meanwhile. Nothing was saved. Try again.")
            if not self.path.exists():
                draft.chmod(_ONLY_ITS_OWNER)
            draft.write_bytes(content)
        self.as_read = content


def _content_of(path: Path) -> bytes:
    return read_bytes(path) if path.exists() else b""


def _hand_ins(job: Job, given: CorpusLike, argument: str, student: str | None = None) -> Corpus:
    """A class's texts, or one student's file or folder."""
    path = Path(given) if isinstance(given, str | PathLike) else None
    if path and path.is_file() and not is_archive(path) and path.suffix.lower() not in TABLE_SUFFIXES:
        corpus = Corpus(str(path), "one text", documents=job.side(path, "questioned", argument))
    elif (corpus := job.corpus(given, argument)).by_author():
        return corpus

    def named(document: Document) -> Document:
        if not (name := student or platform_name(document.name)):
            raise InputError(f"{document.name}: nothing says who wrote it. " + in_terminal("Give --student."))
        return replace(document, author=name)

    return replace(corpus, documents=list(map(named, corpus.documents)))


@dataclass
class ClassChoice:
    file: Location | None = None
    """The class file to add to."""
    assignment: str | None = None
    student: str | None = None
    """Who wrote the texts, if nothing else says so."""


@dataclass
class ClassScreening:
    job: Job
    name_matches: bool = False
    flag_rate: float = FLAG_RATE
    check: Callable[[Corpus], None] = lambda _: None
    """May refuse the class before it is screened."""

    def of_stored(self, given: CorpusLike, earlier: Sequence[CorpusLike], choice: ClassChoice) -> Screening:
        """The class file is ``given``, is among the ``earlier`` work, or is chosen. Only the last is changed."""
        named = [each for each in (given, *earlier) if is_class_file(each)]
        if len(named) + bool(choice.file) > 1 or (is_class_file(given) and earlier):
            raise InputError(f"{named[0]}: is a class file. Give only one, and new work with {option('--class')}.")
        stored = StoredClass.open(choice.file or named[0], or_start=not named)
        corpus = None if is_class_file(given) else _hand_ins(self.job, given, "corpus", choice.student)
        terms = [self.job.corpus(term, "known") for term in earlier if not is_class_file(term)]
        result = self.of(stored.kept, corpus, terms, choice.assignment, choice.student)
        if choice.file:
            stored.save()
            # From now on the file alone gives this result.
            self.job.forget("corpus", "known", corpora=[*terms, *filter(None, [corpus])])
        elif corpus:
            result.options["assignment"] = choice.assignment
        self.job.note_file("known" if corpus and not choice.file else "corpus", stored.path, stored.as_read)
        return result

    def of(
        self,
        kept: ClassFile,
        corpus: Corpus | None,
        terms: Sequence[Corpus],
        assignment: str | None,
        student: str | None = None,
    ) -> Screening:
        """Earlier ``terms`` are added first. With no ``corpus``, it shows what is on record for the ``assignment``."""
        assignment = (assignment or "").strip() or None
        notices: list[Notice] = []
        for term in terms:
            notices += [*take_in(kept, term, None)[1], *term.notices, *skipped_notices(term.skipped)]
            _check_the_rest(kept, self.job, self.flag_rate)
        if corpus is None:
            shown = assignment and kept.require_assignment(assignment)
        else:
            touched, remarks = take_in(kept, corpus, assignment, student)
            shown, notices = touched[0] if len(touched) == 1 else None, notices + remarks
        texts = [text for text in kept.texts if shown in (None, text.assignment)]
        # A student may be asked for by a name that has since been corrected.
        self.check(replace(corpus_of(kept, texts), skipped_authors={text.path: text.named for text in texts}))
        result = screen_class(kept, shown, self.job.request(), self.name_matches, self.flag_rate, corpus)
        result.warnings += notices
        return self.job.finished(result, name_matches=self.name_matches, flag_rate=result.flag_rate, assignment=shown)


def _check_the_rest(kept: ClassFile, job: Job, flag_rate: float) -> None:
    if unchecked := {text.assignment for text in kept.texts if text.check is None}:
        screen_class(kept, unchecked.pop() if len(unchecked) == 1 else None, job.request(), flag_rate=flag_rate)


def change_class(
    kept: ClassFile,
    job: Job,
    changes: Sequence[tuple[Change, str, str]],
    assignment: str | None = None,
    flag_rate: float = FLAG_RATE,
) -> list[str]:
    """Each change names a text, student or assignment, and perhaps a student. Gives what was done, in sentences."""
    before = [replace(text) for text in kept.texts]
    done, kinds = [_change(kept, *each, assignment) for each in changes], {change for change, _, _ in changes}
    if not (again := [text for text in kept.texts if text.check is None]):
        return done
    assignments = {text.assignment for text in again}
    touched = [text for text in kept.texts if text.assignment in assignments]
    if "again" not in kinds and flag_rate == FLAG_RATE and len(touched) == len(again):
        # No classmate's result is left to say which rate was chosen.
        rates = (text.check.flag_rate for text in before if text.check and text.assignment in assignments)
        flag_rate = max(rates, default=flag_rate)
    _check_the_rest(kept, job, flag_rate)
    # A flag falls to a new result or a new writer, and not to the lack of anything to compare with.
    flags = {(kept.student(old.named), old.text): old.check for old in before if old.check and old.check.flagged}
    for text in again:
        if "different" not in kinds and text.check and text.check.log10_lr is None:
            text.check = flags.get((kept.student(text.named), text.text), text.check)
    waiting = [text.path for text in again if text.is_waiting]
    summary = f"Checked {len(again):,} of the texts again. Flagged: {', '.join(waiting) or 'none'}."
    if trusted := sum(text.is_known and text.check.log10_lr is None for text in again if text.check):
        summary += f" Taken on trust, for lack of other work to compare with: {trusted:,}."
    return [summary, *done]


def _change(kept: ClassFile, change: Change, name: str, other: str, assignment: str | None) -> str:
    match change:
        case "same":
            kept.join(name, other)
            return f"{name} is now taken as {other}."
        case "different":
            kept.part(name, other)
            return f"{name} and {other} are kept apart."
        case "remove_student":
            kept.remove(kept.texts_of(name))
            return f"Removed {name}, with all their writing."
        case "again":
            name = kept.require_assignment(name)
            kept.forget_checks([text for text in kept.texts if text.assignment == name])
            return f"The earlier results for {name} were dropped."
    text = kept.text_called(name, assignment, unsettled=change == "accept")
    match change:
        case "move":
            path = text.path
            kept.move(text, other)
            renamed = f" It is now called {text.path}." * (path != text.path)
            return f"{path} is now taken as written by {text.named}.{renamed}"
        case "remove":
            kept.remove([text])
            return f"Removed {text.path}."
    kept.decide(text, "accepted" if change == "accept" else "set aside" if change == "set_aside" else None)
    return f"{text.path} {'counts' if text.is_known else 'does not count'} as known writing."

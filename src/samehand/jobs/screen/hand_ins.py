"""Takes newly read texts into a class file."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from samehand.core.errors import InputError
from samehand.core.names import folded, natural_order
from samehand.core.notices import Notice, StoredNotice
from samehand.core.problems import Corpus, Document
from samehand.core.spelling import option
from samehand.jobs.screen.class_file import ClassFile, HandIn
from samehand.jobs.screen.roll import call_roll, joined_notice
from samehand.jobs.shared.case import require_authors
from samehand.reading.authorship import NUMBERED

_MOST_NAMED = 3


def take_in(kept: ClassFile, corpus: Corpus, assignment: str | None) -> tuple[list[str], list[Notice]]:
    """Add the texts that the class lacks, unchecked. Gives the assignments that the corpus holds, and remarks."""
    documents = [document for own in require_authors(corpus).values() for document in own]
    call_roll(corpus, documents, None)
    several = len({document.assignment for document in documents}) > 1
    if not assignment and kept.texts and len(corpus.by_author()) == 1 and not several:
        raise _unnamed(kept, corpus, "is one student's work")
    offered = [_hand_in(kept, corpus, d, _assignment(corpus, d, assignment, several)) for d in documents]
    offered.sort(key=lambda text: natural_order(text.path))
    held = {key: text for text in kept.texts for key in _keys(kept, text)}
    twins = [next((held[key] for key in _keys(kept, text) if key in held), None) for text in offered]
    new = [text for text, twin in zip(offered, twins, strict=True) if twin is None]
    done = {(kept.student(text.named), text.assignment) for text in kept.texts}
    if not assignment and (clash := [text for text in new if (kept.student(text.named), text.assignment) in done]):
        raise _unnamed(kept, corpus, f'would go under "{clash[0].assignment}", where {clash[0].named} has a text')
    paths = {text.path for text in kept.texts}
    for text in new:
        wanted, copy = text.file, 1
        while text.path in paths:
            text.file = f"{wanted} ({(copy := copy + 1)})"
        paths.add(text.path)
    kept.texts += new
    assignments = [text.assignment for text in new or filter(None, twins)]
    return list(dict.fromkeys(assignments)), _remarks(kept, new, list(filter(None, twins)))


def remember(kept: ClassFile, corpus: Corpus, corrections: Mapping[str, str]) -> dict[str, str]:
    """Keep the corrections of whole names for later work. Gives the others, which hold for this corpus alone.

    A name that is already a student's, or that may be another's next time, as a number may, is not kept.
    """
    passing = {folded(name) for name in (*kept.same, *kept.students(), *corrections.values())}
    lasting = {folded(d.author) for d in corpus.documents if d.author and d.doubt != NUMBERED} - passing
    kept.same |= {
        name: kept.spelled(new) for name, new in corrections.items() if folded(name) in lasting and new.strip()
    }
    return {name: new for name, new in corrections.items() if name not in kept.same or folded(name) not in lasting}


def _unnamed(kept: ClassFile, corpus: Corpus, why: str) -> InputError:
    return InputError(
        f"{corpus.source}: {why}. {option('--assignment', 'Give')} to say which assignment it is: a new name, "
        f"or one of {', '.join(kept.assignments())}."
    )


def _assignment(corpus: Corpus, document: Document, given: str | None, several: bool) -> str:
    if given:
        return f"{given}: {document.assignment}" if several and document.assignment else given
    return document.assignment or PurePath(corpus.source).name.removesuffix(".zip") or "work"


def _hand_in(kept: ClassFile, corpus: Corpus, document: Document, assignment: str) -> HandIn:
    # Where the teacher keeps their downloads is no part of the class.
    place = PurePath(document.place)
    folders = (folder for folder in (PurePath(corpus.source), *PurePath(corpus.source).parents) if folder != place)
    folder = next((folder for folder in folders if place.is_relative_to(folder)), place.parent)
    return HandIn(
        kept.spelled(document.author or ""),
        kept.assignment_named(assignment) or " ".join(assignment.split()),
        place.relative_to(folder).as_posix(),
        document.text,
        document.sent.isoformat() if document.sent else None,
        bool(document.trusted),
        document.left_out,
        list(map(StoredNotice.of, document.flaws)),
    )


def _keys(kept: ClassFile, text: HandIn) -> list[tuple[str, ...]]:
    """A text is there already if its student handed it in for this assignment, or if it is the very same file."""
    student = kept.student(text.named)
    return [(student, text.text, "assignment", text.assignment), (student, text.text, "file", text.file)]


def _remarks(kept: ClassFile, new: Sequence[HandIn], twins: Sequence[HandIn]) -> list[Notice]:
    notices = []
    if twins:
        some = ", ".join(text.path for text in twins[:_MOST_NAMED]) + " and more" * (len(twins) > _MOST_NAMED)
        message = f"The class already has {len(twins):,} of these texts, and they were not added again: {some}."
        notices.append(Notice("already_in_class", message))
    if taken := {text.named: kept.student(text.named) for text in new if text.named in kept.same}:
        notices.append(joined_notice(taken, "as you said"))
    return notices

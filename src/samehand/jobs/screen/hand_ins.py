"""Takes newly read texts into a class file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from samehand.core.errors import InputError
from samehand.core.names import folded, natural_order, same_person
from samehand.core.notices import Notice, StoredNotice
from samehand.core.problems import Corpus, Document, grouped
from samehand.core.spelling import in_terminal, option
from samehand.jobs.screen.class_file import ClassFile, HandIn
from samehand.jobs.screen.roll import call_roll, joined_notice
from samehand.jobs.shared.case import require_authors
from samehand.reading.authorship import NUMBERED, platform_claim, platform_name

_MOST_NAMED = 3


def take_in(
    kept: ClassFile, corpus: Corpus, assignment: str | None, stated: str | None = None
) -> tuple[list[str], list[Notice]]:
    """Add the texts that the class lacks, unchecked. Gives the assignments that the corpus holds, and remarks.

    ``stated`` is a name that the teacher typed.
    """
    if corpus.documents and not corpus.by_author():
        fix = in_terminal("Give one folder a student.", "Open it in the list of files, and name its student.")
        raise InputError(f"{corpus.documents[0].name}: nothing says who wrote it. {fix}")
    documents = [document for own in require_authors(corpus).values() for document in own]
    call_roll(corpus, documents, None)
    several = len({document.assignment for document in documents}) > 1
    if not assignment and kept.texts and len(corpus.by_author()) == 1 and not several:
        raise _unnamed(kept, corpus, "is one student's work")
    offered = [_hand_in(kept, corpus, d, _assignment(corpus, d, assignment, several)) for d in documents]
    shared = {folded(name) for text in kept.texts if (name := text.unnumbered)} - {folded(stated or "")}
    offered = [_numbered(kept, text) if folded(text.named) in shared else text for text in offered]
    offered.sort(key=lambda text: natural_order(text.path))
    twins = _twins(kept, offered)
    new = [text for text, twin in zip(offered, twins, strict=True) if twin is None]
    done = {(kept.student(text.named), text.assignment) for text in kept.texts}
    if not assignment and (clash := [text for text in new if (kept.student(text.named), text.assignment) in done]):
        raise _unnamed(kept, corpus, f'would go under "{clash[0].assignment}", where {clash[0].named} has a text')
    students = {kept.student(text.named) for text in (*kept.texts, *new)}
    for text in new:
        kept.give_file(text, text.nameless_file if _names_a_classmate(kept, text, students) else text.file)
        kept.texts.append(text)
    assignments = [text.assignment for text in new or filter(None, twins)]
    return list(dict.fromkeys(assignments)), _remarks(kept, new, list(filter(None, twins)))


def remember(kept: ClassFile, corpus: Corpus, corrections: Mapping[str, str]) -> dict[str, str]:
    """Keep the corrections of whole names for later work. Gives the others, which hold for this corpus alone.

    A name is not kept if it is already a student's, or may be another's next time, as a number or a lone folder may.
    """
    passing = {folded(name) for name in (*kept.same, *kept.students(), *corrections.values())}
    several = len(corpus.by_author()) > 1
    documents = [d for d in corpus.documents if several or platform_name(d.name)]
    lasting = {folded(d.author) for d in documents if d.author and d.doubt != NUMBERED} - passing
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
    return HandIn(
        kept.spelled(document.author or ""),
        kept.assignment_named(assignment) or " ".join(assignment.split()),
        _file(corpus, PurePath(document.place)),
        document.text,
        document.sent.isoformat() if document.sent else None,
        bool(document.trusted),
        document.left_out,
        list(map(StoredNotice.of, document.flaws)),
    )


def _file(corpus: Corpus, place: PurePath) -> str:
    """Where the teacher keeps their downloads is no part of the class, and a platform's name for a file always is."""
    for name in (place.name, "/".join(place.parts[-2:])):
        if platform_claim(name):
            return name
    folders = (folder for folder in (PurePath(corpus.source), *PurePath(corpus.source).parents) if folder != place)
    folder = next((folder for folder in folders if place.is_relative_to(folder)), place.parent)
    return place.relative_to(folder).as_posix()


def _numbered(kept: ClassFile, text: HandIn) -> HandIn:
    """A name that two students share needs its number even in a download that has only one of them."""
    claim = platform_claim(text.file)
    return replace(text, named=kept.spelled(f"{text.named} {claim.number}")) if claim and claim.number else text


def _names_a_classmate(kept: ClassFile, text: HandIn, students: set[str]) -> bool:
    name = platform_name(text.file)
    others = students - {kept.student(text.named)}
    return bool(name and kept.student(kept.spelled(name)) in others and not same_person(name, text.named))


def _twins(kept: ClassFile, offered: Sequence[HandIn]) -> list[HandIn | None]:
    """For each text, the one in the class that it is."""
    by_words = grouped(kept.texts, lambda text: text.text)

    def twin(text: HandIn, *, renamed: bool) -> HandIn | None:
        for held in by_words.get(text.text, []):
            is_theirs, is_file = kept.student(held.named) == kept.student(text.named), held.file == text.file
            # The teacher may have given a download's file to another student.
            is_moved = held.file == text.nameless_file or (is_file and platform_name(text.file))
            if (is_theirs or is_moved) if held.assignment == text.assignment else (renamed and is_theirs and is_file):
                return held
        return None

    # If most students repeat a file, it is an old download under a new name. If few do, they handed in old work.
    repeating = {text.named for text in offered if twin(text, renamed=True)}
    renamed = 2 * len(repeating) > len({text.named for text in offered})
    return [twin(text, renamed=renamed) for text in offered]


def _remarks(kept: ClassFile, new: Sequence[HandIn], twins: Sequence[HandIn]) -> list[Notice]:
    notices = []
    if twins:
        some = ", ".join(text.path for text in twins[:_MOST_NAMED]) + " and more" * (len(twins) > _MOST_NAMED)
        message = f"The class already has {len(twins):,} of these texts, and they were not added again: {some}."
        notices.append(Notice("already_in_class", message))
    if taken := {text.named: kept.student(text.named) for text in new if text.named in kept.same}:
        notices.append(joined_notice(taken, "as you said"))
    return notices

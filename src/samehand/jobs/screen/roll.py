"""Who is in a class, and who could not be matched."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from samehand.core.errors import InputError
from samehand.core.names import folded, may_be_one_person, name_words
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document
from samehand.core.spelling import in_terminal
from samehand.reading.authorship import BY_FOLDER, BY_PREFIX

# A guess at more than one student hands in, and fewer than a class does.
_MANY_TEXTS = 8
_MOST_OFFERS = 3


@dataclass
class Roll:
    form: str
    """The layout from which the names were read."""
    students: dict[str, int]
    """With the number of texts of each."""
    assignments: dict[str, int]
    unmatched: list[str]
    """Students who have no earlier work, where earlier work was given."""
    left_over: list[str]
    """Names in the earlier work that are no student's."""


def call_roll(corpus: Corpus, current: Sequence[Document], earlier: Sequence[Document] | None) -> Roll:
    students = Counter(sorted(document.author or "" for document in current))
    _question(corpus, students)
    assignments = Counter(sorted(document.assignment for document in current if document.assignment))
    before = set(students) if earlier is None else {document.author or "" for document in earlier}
    unmatched, left_over = sorted(students.keys() - before), sorted(before - students.keys())
    return Roll(corpus.form, dict(students), dict(assignments), unmatched, left_over)


def _question(corpus: Corpus, students: Counter[str]) -> None:
    """A class or an assignment that is taken for an author gets honest students flagged."""
    fewest = min(students.values())
    zips = all(name.lower().endswith(".zip") for name in students) and fewest > len(students)
    if corpus.form in (BY_FOLDER, BY_PREFIX) and (zips or (len(students) <= 2 and fewest >= _MANY_TEXTS)):
        found = ", ".join(f"{name} ({count} texts)" for name, count in students.most_common(5))
        raise InputError(
            f"{corpus.source}: its only authors seem to be {found}. Are these classes or assignments? "
            "Give one folder a student, Student_Title files, or a table with an author column."
        )


def under_todays_names(known: Corpus, corpus: Corpus) -> Corpus:
    """Earlier work under this term's spelling of the same words. Names that are less alike are only pointed out."""
    names, before = corpus.by_author(), known.by_author()
    namesakes = Counter(map(name_words, names))
    spelling = {name_words(name): name for name in names if namesakes[name_words(name)] == 1}
    taken = {old: spelling[name_words(old)] for old in before if old not in names and name_words(old) in spelling}
    unmatched, left_over = (
        sorted(names.keys() - before - set(taken.values())),
        sorted(before.keys() - names - set(taken)),
    )
    offers = [(new, old) for new in unmatched for old in left_over if may_be_one_person(new, old)]
    notices = offer_notices(offers, in_terminal("If so, rename one, or keep a class file.", "If so, pair the names."))
    if reordered := {old: new for old, new in taken.items() if folded(old) != folded(new)}:
        notices.append(joined_notice(reordered, "since they have the same words"))
    documents = [replace(d, author=taken.get(d.author or "", d.author)) for d in known.documents]
    return replace(known, documents=documents, notices=[*known.notices, *notices])


def joined_notice(taken: dict[str, str], why: str) -> Notice:
    pairs = "; ".join(f"{name} as {student}" for name, student in taken.items())
    return Notice("names_joined", f"These names were taken as one student's, {why}: {pairs}.")


def offer_notices(offers: Sequence[tuple[str, str]], how: str) -> list[Notice]:
    pairs = "; ".join(f"{new} and {old}" for new, old in offers[:_MOST_OFFERS])
    more = f"; and {len(offers) - _MOST_OFFERS:,} more pairs" * (len(offers) > _MOST_OFFERS)
    message = f"These names were kept apart, but may be one student's: {pairs}{more}. {how}"
    return [Notice("names_may_match", message)] * bool(offers)

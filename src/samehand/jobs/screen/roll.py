"""Who is in a class, and who could not be matched."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Document
from samehand.reading.authorship import BY_FOLDER, BY_PREFIX

# A guess at more than one student hands in, and fewer than a class does.
_MANY_TEXTS = 8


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

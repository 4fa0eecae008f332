"""A class as a teacher keeps it through a term: its texts, what each check found, and the teacher's own decisions."""

import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from hashlib import sha256
from itertools import combinations, dropwhile, product
from pathlib import PurePath
from typing import Any, Literal, Self

from samehand.core.errors import InputError, refusing
from samehand.core.names import folded, may_be_one_person, name_words, natural_order
from samehand.core.notices import StoredNotice
from samehand.core.packing import pack, unpack
from samehand.core.problems import Document, grouped
from samehand.core.spelling import option
from samehand.reading.authorship import platform_claim
from samehand.reading.files import MAX_FILE_BYTES, parse_json

FORMAT, FORMAT_VERSION = "samehand class", 1
SUFFIX = ".samehand-class"
HOLDS = "This file holds students' names and their writing. Keep it as you keep their marks."
MOST_STUDENTS = 2000
_MOST_NAMED = 10

Decision = Literal["accepted", "set aside"]


@dataclass
class Check:
    """What was found when a text was checked. It stands until the teacher asks for another check."""

    day: str
    flag_rate: float
    log10_lr: float | None = None
    """None if it could not be checked."""
    error_rate: float = 1.0
    flagged: bool = False
    copied: bool = False
    known_words: int = 0
    reason: str = ""
    """Why it could not be checked."""
    usable: bool = True


@dataclass
class HandIn:
    named: str
    """The student, as the file or the teacher named them."""
    assignment: str
    file: str
    text: str
    sent: str | None = None
    trusted: bool = False
    left_out: dict[str, int] = field(default_factory=dict)
    flaws: list[StoredNotice] = field(default_factory=list)
    check: Check | None = None
    decision: Decision | None = None
    decided: str | None = None

    @property
    def path(self) -> str:
        return f"{self.assignment}/{self.file}"

    @property
    def is_waiting(self) -> bool:
        """For the teacher's decision."""
        return not self.decision and bool(self.check and (self.check.flagged or self.check.copied))

    @property
    def is_known(self) -> bool:
        """Whether other texts are judged against it."""
        return bool(self.check and self.check.usable) and not self.is_waiting and self.decision != "set aside"

    @property
    def unnumbered(self) -> str | None:
        """The name that its student shares with a classmate, if a platform's number tells the two apart."""
        claim = platform_claim(self.file)
        return claim.author if claim and folded(self.named) == folded(f"{claim.author} {claim.number}") else None

    @property
    def nameless_file(self) -> str:
        """A name for its file that names no one, and by which a fresh download of it is still recognised."""
        return f"moved-{sha256(self.file.encode(errors='surrogatepass')).hexdigest()[:6]}"

    def document(self, student: str) -> Document:
        return Document(
            self.text,
            self.path,
            student,
            left_out=self.left_out,
            sent=date.fromisoformat(self.sent) if self.sent else None,
            flaws=tuple(flaw.notice() for flaw in self.flaws),
            assignment=self.assignment,
            trusted=self.trusted,
        )


@dataclass
class ClassFile:
    """The fields' names are the file's format. Add only fields with defaults, or raise its version."""

    name: str = "class"
    same: dict[str, str] = field(default_factory=dict)
    """The teacher's corrections: a name, and the student who is meant by it."""
    different: list[list[str]] = field(default_factory=list)
    """Pairs of names that look alike, and that the teacher says are two students."""
    texts: list[HandIn] = field(default_factory=list)
    """In the order in which they were added."""

    @classmethod
    def parse(cls, content: str | bytes, source: object) -> Self:
        stored = parse_json(content)
        damaged = f"{source}: is damaged, or is not a samehand class file. Open an earlier copy of it."
        if not isinstance(stored, dict) or stored.pop("format", None) != FORMAT:
            raise InputError(damaged)
        with refusing(damaged, KeyError, TypeError, ValueError):
            if (version := stored.pop("format_version")) > FORMAT_VERSION:
                raise InputError(f"{source}: was saved by a newer samehand (class format {version}). Upgrade samehand.")
            stored.pop("holds", None)
            kept: Self = unpack(cls, stored, [])
            if len({text.document(kept.student(text.named)).name for text in kept.texts}) < len(kept.texts):
                raise ValueError("two texts of one name")
        return kept

    def content(self) -> str:
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "holds": HOLDS}
        content = json.dumps(header | pack(self, []), indent=1, allow_nan=False)
        if len(content) > MAX_FILE_BYTES or len(self.students()) > MOST_STUDENTS:
            limits = f"{MOST_STUDENTS:,} students and {MAX_FILE_BYTES >> 20} MB"
            raise InputError(f"{self.name}: a class file holds up to {limits}. Keep a file for each class.")
        return content

    def student(self, name: str) -> str:
        """Who is meant by a name, after all the corrections."""
        for _ in range(len(self.same) + 1):
            if name not in self.same:
                return name
            name = self.same[name]
        raise ValueError("the corrections go round in a circle")

    def students(self) -> dict[str, list[HandIn]]:
        found = grouped(self.texts, lambda text: self.student(text.named))
        return {name: found[name] for name in sorted(found, key=lambda name: natural_order(folded(name)))}

    def assignments(self) -> list[str]:
        return list(dict.fromkeys(text.assignment for text in self.texts))

    def spelled(self, name: str) -> str:
        """As the class already has it, if it differs only in letter case or spacing."""
        names = [*self.same, *self.same.values(), *{text.named: None for text in self.texts}]
        return next((each for each in names if folded(each) == folded(name)), " ".join(name.split()))

    def assignment_named(self, name: str) -> str | None:
        return next((each for each in self.assignments() if folded(each) == folded(name)), None)

    def require_assignment(self, name: str) -> str:
        if (found := self.assignment_named(name)) is None:
            raise InputError(f"{name}: is no assignment of this class. Choose from: {', '.join(self.assignments())}.")
        return found

    def offers(self) -> list[tuple[str, str]]:
        """Newer names that may mean an earlier student. Two who both handed in one assignment are taken to be two."""
        tasks = grouped(self.texts, lambda text: self.student(text.named))
        done = {name: {text.assignment for text in texts} for name, texts in tasks.items()}
        apart = {frozenset(map(self.student, pair)) for pair in self.different}
        called = {name: {name, *filter(None, (text.unnumbered for text in texts))} for name, texts in tasks.items()}
        return [
            (new, old)
            for old, new in combinations(done, 2)
            if done[old].isdisjoint(done[new])
            and any(may_be_one_person(*names) for names in product(called[old], called[new]))
            and {old, new} not in apart
        ]

    def join(self, name: str, student: str) -> None:
        """``name`` means ``student``. If no one is called that, it is a new name."""
        name, student = self._require_student(name), self.student(self.spelled(student))
        if not student or name == student:
            raise InputError(f"{name}: give another name, which this one is to mean.")
        if student in (students := self.students()):
            # Only the later texts had been judged without the earlier ones.
            self.forget_checks(max(students[name], students[student], key=lambda texts: self.texts.index(texts[0])))
        self.different = [pair for pair in self.different if set(map(self.student, pair)) != {name, student}]
        self.same[name] = student

    def part(self, first: str, second: str) -> None:
        """The two are different students. That declines an offer, or undoes a correction."""
        first, second = self.spelled(first), self.spelled(second)
        before = self.students()[self._require_student(first)]
        if self._require_student(second) == self.student(first):
            joined = [name for name, other in ((first, second), (second, first)) if self.same.get(name) == other]
            if not joined:
                raise InputError(f"{first} and {second}: are one student by way of a third name. Undo that one first.")
            del self.same[joined[0]]
            # What was checked before the second student came had nothing to do with them.
            earlier = self.student(before[0].named)
            self.forget_checks(list(dropwhile(lambda text: self.student(text.named) == earlier, before)))
        if {self.student(first), self.student(second)} <= self.students().keys():
            self.different = [*(pair for pair in self.different if set(pair) != {first, second}), [first, second]]

    def forget_checks(self, texts: list[HandIn]) -> None:
        for text in texts:
            text.check = None

    def decide(self, text: HandIn, decision: Decision | None) -> None:
        text.decision, text.decided = decision, date.today().isoformat() if decision else None

    def move(self, text: HandIn, student: str) -> None:
        if not student.strip():
            raise InputError(f"{text.path}: give the name of the student who wrote it.")
        # Or else the new student's report would name the old one.
        if any(word in part for word in name_words(text.named) for part in name_words(text.file)):
            self.give_file(text, text.nameless_file)
        text.named, text.check = self.spelled(student), None
        self.decide(text, None)

    def give_file(self, text: HandIn, wanted: str) -> None:
        """With a number, if another text of the assignment is called that."""
        taken = {other.path for other in self.texts if other is not text}
        text.file, copy = wanted, 1
        while text.path in taken:
            text.file = f"{wanted} ({(copy := copy + 1)})"

    def remove(self, texts: list[HandIn]) -> None:
        """A student whose last text goes leaves no name behind."""
        gone = {text.path for text in texts}
        self.texts = [text for text in self.texts if text.path not in gone]
        left = self.students()
        self.different = [pair for pair in self.different if all(self.student(name) in left for name in pair)]
        self.same = {name: other for name, other in self.same.items() if self.student(name) in left}

    def texts_of(self, student: str) -> list[HandIn]:
        return self.students()[self._require_student(student)]

    def text_called(self, name: str, assignment: str | None = None, *, unsettled: bool = False) -> HandIn:
        """By its file, or by its student. With ``unsettled``, a text that waits for a decision is meant first."""
        within = self.require_assignment(assignment) if assignment else None
        parts, student = PurePath(name).parts, self.student(self.spelled(name))
        found = [text for text in self.texts if text.path == name] or [
            text
            for text in self.texts
            if within in (None, text.assignment)
            and (self.student(text.named) == student or (parts and PurePath(text.path).parts[-len(parts) :] == parts))
        ]
        if unsettled:
            found = [text for text in found if text.is_waiting] or [text for text in found if text.decision] or found
        if not found:
            raise InputError(f"{name}: is no text of this class. Give a text's file, or its student's name.")
        if len(found) > 1:
            paths = ", ".join(text.path for text in found[:_MOST_NAMED])
            raise InputError(f"{name}: could be any of {paths}. Give one of them, or {option('--assignment', 'give')}.")
        return found[0]

    def _require_student(self, name: str) -> str:
        if (student := self.student(self.spelled(name))) not in (students := self.students()):
            raise InputError(f"{name}: is not in this class. Choose from: {', '.join(list(students)[:50])}.")
        return student

    def overview(self) -> dict[str, Any]:
        """All that it holds except the writing."""
        offers = self.offers()
        return {
            "name": self.name,
            "assignments": self.assignments(),
            "students": [{"name": name, "texts": list(map(_entry, own))} for name, own in self.students().items()],
            "same": dict(self.same),
            "different": list(self.different),
            "offers": list(map(list, offers)),
            "clear_offers": list(map(list, clear_offers(offers))),
        }


def clear_offers(offers: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those whose names are in no other offer."""
    uses = Counter(name for pair in offers for name in pair)
    return [(new, old) for new, old in offers if uses[new] == uses[old] == 1]


def _entry(text: HandIn) -> dict[str, Any]:
    found = {key: getattr(text, key) for key in ("path", "assignment", "file", "named", "sent", "decision", "decided")}
    return found | {"check": pack(text.check, []), "known": text.is_known, "waiting": text.is_waiting}

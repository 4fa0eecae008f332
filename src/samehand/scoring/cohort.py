"""A cohort: other people's texts, as counts, against which a case is weighed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.names import same_person
from samehand.core.problems import Problem
from samehand.core.progress import track
from samehand.core.spelling import option
from samehand.evaluation.groups import Joins
from samehand.text.forms import Form
from samehand.text.repeats import RepeatIndex, fingerprint, without_repeats
from samehand.text.views import View, Vocabulary

# Past this, accuracy on the PAN training sets is flat while time and file size still grow.
MAX_COHORT_TEXTS = 700
_LEAST_USABLE = 3


@dataclass
class Reference:
    """A change to a cohort: other texts, with the author of each where that is known, and people to leave out."""

    texts: list[str]
    authors: Sequence[str | None] = ()
    blend: bool = False
    """Whether the texts join the cohort, and do not replace it."""
    excluded: Sequence[str] = ()
    language: str = ""
    form: Form = "written"
    """How a model that knows no language, and takes all its features from the texts, is to read them."""
    kind: str = ""
    """What the user says that the case's texts are."""

    @property
    def replaces(self) -> bool:
        return bool(self.texts) and not self.blend

    @property
    def works(self) -> dict[str, list[str]]:
        """The texts of each named author."""
        works: dict[str, list[str]] = {}
        for text, author in zip(self.texts, self.authors, strict=False):
            if author is not None:
                works.setdefault(author, []).append(text)
        return works


@dataclass
class Roster:
    """Whose texts a cohort holds, without the texts."""

    groups: Array
    """For each text, a number that it shares with the texts known to have its author."""
    fingerprints: RepeatIndex
    """Of every text that was offered to the cohort, chosen or not."""
    fingerprint_groups: Array
    names: dict[str, int] = field(default_factory=dict)

    def groups_named(self, name: str) -> list[int]:
        return [group for known, group in self.names.items() if same_person(name, known)]

    def without(self, names: Sequence[str]) -> "Roster":
        kept = ~np.isin(self.groups, [group for name in names for group in self.groups_named(name)])
        if kept.sum() < min(_LEAST_USABLE, len(kept)):
            raise InputError(
                f"{option('--exclude-author')} leaves the model too few other writers. {option('--reference', 'Give')} "
                "as well."
            )
        return replace(self, groups=self.groups[kept])

    def joined(self, other: "Roster") -> "Roster":
        shift = int(self.fingerprint_groups.max()) + 1
        return Roster(
            np.append(self.groups, other.groups + shift),
            self.fingerprints.joined(other.fingerprints),
            np.append(self.fingerprint_groups, other.fingerprint_groups + shift),
            self.names | {name: group + shift for name, group in other.names.items()},
        )

    def usable(self, problems: Sequence[Problem], language: str) -> Array:
        """Which texts may stand for other people in each problem, shape (problems, texts).

        Not the problem's own texts, nor any that is known to share an author with them.
        """
        usable = np.ones((len(problems), len(self.groups)), bool)
        for row, problem in zip(usable, problems, strict=True):
            others = ~np.isin(self.groups, self.groups_of(problem.texts, language))
            if others.sum() >= _LEAST_USABLE:
                row &= others
        return usable

    def must_keep_own(self, texts: Iterable[str], language: str) -> bool:
        """Whether so few texts are other people's that those by these texts' authors stay in."""
        others = ~np.isin(self.groups, self.groups_of(texts, language))
        return bool(others.sum() < _LEAST_USABLE and not others.all())

    def groups_of(self, texts: Iterable[str], language: str) -> Array:
        found = [self.fingerprints.same_as(fingerprint(text, language)) for text in texts]
        return np.unique(self.fingerprint_groups[np.concatenate([np.zeros(0, int), *found])])


def revised_rows(
    rows: Array, roster: Roster, reference: Reference, new: tuple[Array, Roster] | None
) -> tuple[Array, Roster]:
    """A cohort's row for each text, and its roster, after a change. ``new`` has those of the reference's texts."""
    if new and reference.replaces:
        return new
    kept = roster.without(reference.excluded)
    rows = rows[np.isin(roster.groups, kept.groups)]
    return (np.vstack([rows, new[0]]), kept.joined(new[1])) if new else (rows, kept)


@dataclass
class CohortTexts:
    """The texts that were chosen for a cohort."""

    texts: list[str]
    roster: Roster

    @classmethod
    def choose(cls, texts: Sequence[str], groups: Array, names: dict[str, int], language: str) -> Self:
        """Distinct texts. Where there are too many, pairs from as many authors as possible."""
        distinct = sorted(without_repeats(texts, language), key=lambda at: (groups[at], texts[at]))
        kept = np.array(distinct, int)
        rank_in_group = np.arange(len(kept)) - np.searchsorted(groups[kept], groups[kept])
        kept = kept[np.sort(np.argsort(rank_in_group // 2, kind="stable")[:MAX_COHORT_TEXTS])]
        roster = Roster(groups[kept], RepeatIndex.of_fingerprints(texts, language), groups, names)
        return cls([texts[at] for at in kept], roster)

    @classmethod
    def of_reference(cls, reference: Reference, language: str) -> Self:
        authors = reference.authors or [None] * len(reference.texts)
        owned = sorted(zip(reference.texts, authors, strict=True), key=lambda pair: pair[0])
        groups = Joins().numbered([at if author is None else author for at, (_, author) in enumerate(owned)])
        names = {author: int(group) for (_, author), group in zip(owned, groups, strict=True) if author}
        return cls.choose([text for text, _ in owned], groups, names, language)


@dataclass
class Cohort:
    vocabulary: Vocabulary
    counts: Array
    """Shape (texts, features)."""
    roster: Roster

    def __post_init__(self) -> None:
        if self.counts.shape != (len(self.roster.groups), self.vocabulary.size):
            raise ValueError("the cohort's counts do not fit its features")

    @classmethod
    def count(cls, members: CohortTexts, vocabulary: Vocabulary) -> Self:
        counts = np.array([vocabulary.count([text]) for text in track(members.texts, "Counting", len(members.texts))])
        return cls(vocabulary, counts.astype(np.min_scalar_type(int(counts.max(initial=0)))), members.roster)

    @classmethod
    def on_own_features(cls, members: CohortTexts, views: list[View], language: str) -> Self:
        return cls.count(members, Vocabulary.choose(views, members.texts, language))

    @classmethod
    def of_reference(cls, reference: Reference, vocabulary: Vocabulary, *, split: bool = False) -> Self:
        """``split`` counts each text in halves first, for a job that will also weigh it."""
        chosen = CohortTexts.of_reference(reference, vocabulary.language)
        for text in chosen.texts * split:
            vocabulary.count_split([text])
        return cls.count(chosen, vocabulary)

    def revised(self, reference: Reference) -> "Cohort":
        new = Cohort.of_reference(reference, self.vocabulary) if reference.texts else None
        rows = revised_rows(self.counts, self.roster, reference, (new.counts, new.roster) if new else None)
        return Cohort(self.vocabulary, *rows)

    @property
    def language(self) -> str:
        return self.vocabulary.language

    def usable(self, problems: Sequence[Problem]) -> Array:
        return self.roster.usable(problems, self.language)

    def usual_counts(self, problem: Problem) -> Array:
        own = self.counts[~self.usable([problem])[0]]
        return np.asarray(self.counts.sum(axis=0, dtype=np.uint32) - own.sum(axis=0, dtype=np.uint32))

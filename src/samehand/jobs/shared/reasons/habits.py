"""Gives each feature's term to the group of habits whose uses it rests on, and chooses the habits to list."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.jobs.shared.reasons.groups import Group, Run, groups_for
from samehand.jobs.shared.reasons.others import usual_rate
from samehand.text.grid import Grid
from samehand.text.language import get_language
from samehand.text.tokens import Kind

HABITS_A_SIDE = 10
UNLISTED = SUBJECT, LETTERS, ORDER = "choice of words", "spelling and parts of words", "word order"
# Guesses: the uses that make a habit, and how far apart two rates must be to differ.
_LEAST_USES, _APART = 2, 1.5
_NAMES_SUBJECT, _NO_FORM = -1, np.iinfo(np.int16).max


@dataclass
class Habit:
    """A group, shown by the one of its forms that weighs most."""

    group: Group
    form: Group
    word: str
    """Empty if the group is counted as a whole."""
    contribution: float
    """The whole group's."""
    feature: int
    """Of those that rest on the form, the one that weighs most."""

    @property
    def name(self) -> str:
        return f'{self.group.name} ("{self.word}")' if self.word else self.group.name


class Sorting:
    """A case's tokens and features by *form*: a whole group, or one word of a group that is counted by word."""

    def __init__(self, grid: Grid, usual: Array, questioned_texts: int) -> None:
        self.grid, self.run, self.usual = grid, Run(grid.tokens), usual
        self.groups = groups_for(grid.vocabulary, usual)
        self.first_known = int(self.run.firsts[questioned_texts])
        self.is_word = self.run.records["kind"] != Kind.MARK
        self.words = np.array([part.sum() for part in np.split(self.is_word, [self.first_known])])
        self.forms: list[Group] = []
        self.group_of: list[int] = []
        self.labels = np.full(len(self.run.codes), _NO_FORM, np.int16)
        for at, group in enumerate(self.groups):
            free = group.uses(self.run) & (self.labels == _NO_FORM) & (self.is_word | (not group.small_words))
            codes, numbers = np.unique(self.run.codes[free] * group.by_word, return_inverse=True)
            self.labels[free] = len(self.forms) + numbers
            self.forms += [group.only(code) if group.by_word else group for code in codes.tolist()]
            self.group_of += [at] * len(codes)

    @property
    def names(self) -> list[str]:
        return [*(group.name for group in self.groups), *UNLISTED]

    def _tallies(self) -> tuple[Array, Array, Array]:
        """How many of a feature's occurrences rest on a form: on the first, where they cover several."""
        grid, found = self.grid, []
        by_kind = np.append([bool(form.kind) for form in self.forms], True)
        unnamed = self.is_word & by_kind[self.labels.clip(max=len(self.forms))]
        named = {"tokens": unnamed, "masked": unnamed & np.isin(self.run.codes, grid.vocabulary.kept)}
        of_characters = np.repeat(self.labels, np.diff(grid.ends, prepend=0))
        of_characters[grid.starts[self.run.records["spaced"]] - 1] = _NO_FORM
        # The letters of a name or a number say nothing of how often a writer uses capitals or numbers.
        of_characters[by_kind[of_characters.clip(max=len(self.forms))]] = _NO_FORM
        for layers, labels in zip(grid.layers, (self.labels, of_characters), strict=True):
            for view, length, entries in zip(layers.views, layers.lengths, layers.features, strict=True):
                own = np.where(named[view.source], _NAMES_SUBJECT, labels) if view.source in named else labels
                covered = own.copy()
                for step in range(1, length):
                    np.minimum(covered[:-step], own[step:], out=covered[:-step])
                keys = (entries.astype(np.int32) << 16) + (covered.astype(np.int32) + 1)
                found.append(np.unique(keys[entries > 0], return_counts=True))
        keys, counts = map(np.concatenate, zip(*found, strict=True))
        return (keys >> 16) - 1, (keys & 0xFFFF) - 1, counts

    def _unlisted(self) -> Array:
        """The family of each feature that rests on no group.

        That includes those that neither side uses. By chance alone they add about what those on one side take away.
        """
        vocabulary = self.grid.vocabulary
        # Without spaces, a run of characters is a word or a phrase, and not a spelling.
        by_source = {
            "tokens": SUBJECT,
            "characters": LETTERS if get_language(vocabulary.language).word_size == 1 else SUBJECT,
        }
        families = [self.names.index(by_source.get(view.source, ORDER)) for view in vocabulary.views]
        return np.repeat(families, list(map(len, vocabulary.codes)))

    @cached_property
    def owners(self) -> tuple[Array, Array]:
        """For each feature, the place in ``names`` of the group that has most of its uses, and its commonest form."""
        (features, forms, counts), grid, names = self._tallies(), self.grid, self.names
        loose = self._unlisted()
        groups = np.array([*self.group_of, -1, names.index(SUBJECT)])[forms.clip(max=len(self.forms))]
        table = np.zeros((grid.vocabulary.size, len(names)), np.int32)
        np.add.at(table, (features, groups := np.where(groups < 0, loose[features], groups)), counts)
        owners = np.where(2 * table.max(axis=1) > grid.totals, table.argmax(axis=1), loose)
        inside = np.flatnonzero((groups == owners[features]) & (groups < len(self.groups)))
        inside = inside[np.argsort(counts[inside], kind="stable")]
        commonest = np.full(len(owners), -1)
        commonest[features[inside]] = forms[inside]
        return owners, commonest

    def counts(self, form: Group) -> Array:
        """On each side. They are all the form's uses, even those that an earlier group took."""
        return np.array([part.sum() for part in np.split(form.uses(self.run), [self.first_known])])

    def habits(self, terms: Array) -> list[Habit]:
        """The weightiest groups each way, of those that have a form to show for it."""
        owners, commonest = self.owners
        by_group = np.bincount(owners, terms, len(self.names))[: len(self.groups)]
        by_form = np.bincount(commonest + 1, terms, len(self.forms) + 1)[1:]
        listed: list[Habit] = []
        for at in np.argsort(-np.abs(by_group), kind="stable").tolist():
            sign, own = np.sign(by_group[at]), np.flatnonzero(np.equal(self.group_of, at))
            if sum(sign * habit.contribution > 0 for habit in listed) == HABITS_A_SIDE:
                continue
            ranked = (n for n in own[np.argsort(-sign * by_form[own])] if sign * by_form[n] > 0)
            if (shown := next((n for n in ranked if self._shows(self.forms[n], sign)), None)) is not None:
                form, features = self.forms[shown], np.flatnonzero(commonest == shown)
                weightiest = int(features[np.argmax(sign * terms[features])])
                listed.append(Habit(self.groups[at], form, self._word(form), float(by_group[at]), weightiest))
        return listed

    def _shows(self, form: Group, sign: float) -> bool:
        """Whether a reader can see from the counts why it points that way."""
        counts, others = self.counts(form), usual_rate(form, self.usual, self.grid.vocabulary)
        rates = ratio(counts, self.words)
        if sign < 0:
            return bool(counts[rates.argmax()] >= _LEAST_USES and rates.max() >= _APART * rates.min())
        on_one_side_of_others = rates.min() > others or rates.max() < others
        return bool(counts.min() and counts.sum() > _LEAST_USES and on_one_side_of_others)

    def _word(self, form: Group) -> str:
        """In its commonest spelling."""
        if not form.by_word:
            return ""
        spellings = Counter(self.grid.written(at) for at in np.flatnonzero(form.uses(self.run))[:50])
        return spellings.most_common(1)[0][0] + " …" * form.opens

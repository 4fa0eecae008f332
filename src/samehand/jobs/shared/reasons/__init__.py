"""Why a case got its score: families of features that add up to it, and the habits that weigh most."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Document, Problem
from samehand.jobs.shared.lines import Line, Sources
from samehand.jobs.shared.reasons.habits import Habit, Sorting
from samehand.jobs.shared.reasons.others import Writers, estimated_share, usual_rate, words_in
from samehand.jobs.shared.reasons.shading import shaded
from samehand.models.trained import Trained
from samehand.scoring.cohort import Reference
from samehand.scoring.explanation import Explanation
from samehand.text.grid import Grid
from samehand.text.tokens import tokenise

SIDES = ("questioned", "known")
STARTING_POINT, NORMALISING = "starting point", "normalising"
_LINES_A_SIDE = 5
_COLUMNS = ["feature_number", "feature", "view", "family", "listed_habit", "contribution"]
_COLUMNS += ["questioned_count", "known_count", "questioned_per_1000", "known_per_1000", "others_per_1000"]


@dataclass
class Reasons:
    explanation: Explanation
    questioned: Sequence[Document]
    known: Sequence[Document]
    others: Reference | None = None
    others_from: str = "reference"
    originals: tuple[Sequence[Document], Sequence[Document]] = ((), ())
    """Each side as it was read, before duplicates and copied passages were left out."""

    @classmethod
    def of(
        cls,
        model: Trained,
        problems: Sequence[Problem],
        questioned: Sequence[Document],
        known: Sequence[Document],
        reference: Reference | None = None,
        originals: tuple[Sequence[Document], Sequence[Document]] = ((), ()),
    ) -> Self:
        explanation = Explanation.mean([model.method.explain(piece) for piece in problems])
        return cls(explanation, questioned, known, reference, originals=originals)

    @cached_property
    def grid(self) -> Grid:
        assert self.explanation.vocabulary
        return Grid([document.text for document in (*self.questioned, *self.known)], self.explanation.vocabulary)

    @cached_property
    def sorting(self) -> Sorting:
        usual = np.asarray(self.explanation.usual, float)
        return Sorting(self.grid, ratio(usual, words_in(usual, self.grid.vocabulary)), len(self.questioned))

    @cached_property
    def habits(self) -> list[Habit]:
        return [] if self.explanation.terms is None else self.sorting.habits(self.explanation.terms)

    @cached_property
    def _writers(self) -> Writers | None:
        if not (self.others and self.others.texts):
            return None
        return Writers(self.others.texts, self.others.authors or [None] * len(self.others.texts), self.grid.vocabulary)

    @cached_property
    def _sources(self) -> list[Sources]:
        vocabulary = self.grid.vocabulary
        sides = zip(SIDES, (self.questioned, self.known), self.originals, strict=True)
        return [Sources(side, own, vocabulary.language, vocabulary.as_read, whole) for side, own, whole in sides]

    def _line(self, token: int) -> Line:
        text, start, end = self.grid.place_of(token)
        is_known = text >= len(self.questioned)
        return self._sources[is_known].from_analysed(text - is_known * len(self.questioned), start, end)

    def evidence(self) -> dict[str, Any]:
        """``families`` add up to the raw score, and so do ``baseline`` and ``views``."""
        explanation, families = self.explanation, self._families()
        found: dict[str, Any] = {
            "baseline": explanation.baseline,
            "views": [{"name": name, "contribution": part} for name, part in explanation.parts.items()],
            "families": families,
            "coverage": None if explanation.terms is None else {},
        }
        if explanation.terms is not None:
            found["unused"] = float(explanation.terms[self.grid.totals == 0].sum())
        for side, sign in (("for", 1), ("against", -1)):
            found[side] = [self._described(habit) for habit in self.habits if sign * habit.contribution > 0]
            if explanation.terms is not None:
                listed = float(sum(habit["contribution"] for habit in found[side]))
                total = sum(f["contribution"] for f in families if f["share"] and sign * f["contribution"] > 0)
                found["coverage"][side] = {"listed": listed, "all": total, "share": listed / total if listed else 0.0}
        return found

    def _families(self) -> list[dict[str, Any]]:
        """A share is of all the families' weight, whichever way each points."""
        explanation = self.explanation
        parts, constants = explanation.parts, {STARTING_POINT: explanation.baseline}
        if explanation.terms is not None:
            owners = self.sorting.owners[0]
            sums = np.bincount(owners, explanation.terms)
            parts = {self.sorting.names[at]: float(sums[at]) for at in np.unique(owners)}
            parts |= {f"{name} (as a whole)": part for name, part in explanation.unsplit.items() if part}
            constants = {NORMALISING: sum(explanation.parts.values()) - sum(parts.values())} | constants
        weight = sum(map(abs, parts.values())) or 1.0
        ordered = sorted(parts.items(), key=lambda pair: -pair[1])
        return [
            *({"name": name, "contribution": part, "share": abs(part) / weight} for name, part in ordered),
            *({"name": name, "contribution": part, "share": None} for name, part in constants.items()),
        ]

    def _by_side(self, flags: Array) -> list[Array]:
        places = np.flatnonzero(flags)
        return np.split(places, [np.searchsorted(places, self.sorting.first_known)])

    def _described(self, habit: Habit) -> dict[str, Any]:
        run, writers = self.sorting.run, self._writers
        uses = self._by_side(habit.form.uses(run))
        counts = np.array(list(map(len, uses)))
        lines = [asdict(self._line(token)) for own in uses for token in _spread(own)]
        # A side that lacks the form shows what it uses of the group instead.
        shown = [own if len(own) else kin for own, kin in zip(uses, self._by_side(habit.group.uses(run)), strict=True)]
        examples = {side: self._line(own[len(own) // 2]) for side, own in zip(SIDES, shown, strict=True) if len(own)}
        others = (
            writers.rate(habit.form) if writers else usual_rate(habit.form, self.sorting.usual, self.grid.vocabulary)
        )
        rates = 1000 * np.append(ratio(counts, self.sorting.words), others)
        with_it = np.unique(np.searchsorted(run.firsts, uses[1], side="right"))
        return {
            "habit": habit.name,
            "family": habit.group.name,
            "word": habit.word or None,
            "follows_subject": habit.group.follows_subject,
            "feature": habit.feature,
            "view": self.grid.occurrence(habit.feature).view.name,
            **dict(zip((*SIDES, "others"), rates.tolist(), strict=True)),
            "contribution": habit.contribution,
            "counts": dict(zip(SIDES, counts.tolist(), strict=True)),
            "known_texts": {"with": len(with_it), "of": len(self.known)},
            "other_writers": self._other_writers(habit, counts, others),
            "examples": {
                side: {"before": line.before, "match": line.match, "after": line.after}
                for side, line in examples.items()
            },
            "lines": lines,
            "more_lines": int(counts.sum()) - len(lines),
        }

    def _other_writers(self, habit: Habit, counts: Array, others: float) -> dict[str, Any]:
        """To have a shared habit is to go as far as both sides do, and a lone one as far as the side with more."""
        rates = ratio(counts, self.sorting.words)
        seldom = bool(habit.contribution > 0 and rates.max() < others)
        side = rates.argmin() if habit.contribution > 0 and not seldom else rates.argmax()
        uses, words = int(counts[side]), int(self.sorting.words[side])
        found = {"seldom": seldom, "uses": uses, "words": words}
        if self._writers:
            return found | self._writers.share(habit.form, rates[side], seldom) | {"source": self.others_from}
        share = estimated_share(uses, words, others, seldom)
        return found | {"share": share, "writers": None, "using": None, "source": "estimate"}

    def features(self) -> tuple[list[str], list[list[object]]]:
        """Every term of the raw score, weightiest first. A feature that neither side shows has no name."""
        terms, vocabulary = self.explanation.terms, self.explanation.vocabulary
        rows: list[list[object]] = []
        if terms is not None and vocabulary is not None:
            views = [view.name for view, codes in zip(vocabulary.views, vocabulary.codes, strict=True) for _ in codes]
            names, listed = self.sorting.names, {habit.group.name: habit.name for habit in self.habits}
            questioned = self.grid.counts(0, len(self.questioned))
            counts = np.array([questioned, self.grid.totals - questioned])
            rates = 1000 * np.vstack([ratio(counts, self.sorting.words[:, None]), self.sorting.usual])
            for at in np.argsort(-np.abs(terms), kind="stable").tolist():
                name = self.grid.occurrence(at).name() if self.grid.totals[at] else ""
                family = names[self.sorting.owners[0][at]]
                about = [at, name, views[at], family, listed.get(family, ""), float(terms[at])]
                rows.append([*about, *counts[:, at].tolist(), *rates[:, at].tolist()])
        split = {row[3] for row in rows}
        whole = (family for family in self._families() if family["name"] not in split)
        return list(_COLUMNS), rows + [
            ["", "", "", each["name"], "", each["contribution"], *[""] * 5] for each in whole
        ]

    def shading(self, side: str) -> list[list[tuple[str, float]]]:
        """Each of a side's texts as sentences, with the mean weight of the features found in their characters."""
        terms, vocabulary, documents = self.explanation.terms, self.explanation.vocabulary, getattr(self, side)
        if terms is None or vocabulary is None:
            return [[(tokenise(document.text).text, 0.0)] for document in documents]
        each = ratio(terms, self.grid.totals)
        return [shaded(vocabulary.as_read(document.text), each, vocabulary) for document in documents]


def _spread(uses: Array) -> list[int]:
    return list(uses.take(np.linspace(0, len(uses) - 1, min(len(uses), _LINES_A_SIDE)).round().astype(int)))

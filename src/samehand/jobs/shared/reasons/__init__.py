"""Why a case got its score: families of features that add up to it, and the habits that weigh most."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.problems import Document, Problem
from samehand.jobs.shared.lines import Line, Sources
from samehand.jobs.shared.reasons.families import FAMILIES, classify, family_rows
from samehand.jobs.shared.reasons.habits import Habit, choose
from samehand.jobs.shared.reasons.others import Writers, estimated_share, words_in
from samehand.jobs.shared.reasons.shading import shaded
from samehand.methods.fused import Fused
from samehand.models.trained import Trained
from samehand.scoring.cohort import Reference
from samehand.scoring.explanation import Explanation
from samehand.text.grid import Grid
from samehand.text.tokens import tokenise

SIDES = ("questioned", "known")
_LINES_A_SIDE = 5
_COLUMNS = ["feature_number", "feature", "view", "family", "listed_habit", "contribution"]
_COLUMNS += ["questioned_count", "known_count", "questioned_per_1000", "known_per_1000", "others_per_1000"]


@dataclass
class Reasons:
    explanation: Explanation
    questioned: Sequence[Document]
    known: Sequence[Document]
    writers: Writers | None = None
    writers_from: str = "cohort"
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
        explanation, writers = Explanation.mean([model.method.explain(piece) for piece in problems]), None
        if isinstance(model.method, Fused) and (cohort := model.method.fitted_.cohort):
            usable = cohort.usable([Problem([d.text for d in questioned], [d.text for d in known])])[0]
            writers = Writers(cohort.vocabulary, cohort.counts[usable], cohort.roster.groups[usable])
        source = "reference" if reference and reference.replaces else "cohort"
        return cls(explanation, questioned, known, writers, source, originals)

    @cached_property
    def grid(self) -> Grid:
        assert self.explanation.vocabulary
        return Grid([document.text for document in (*self.questioned, *self.known)], self.explanation.vocabulary)

    @cached_property
    def _counts(self) -> Array:
        questioned = self.grid.counts(0, len(self.questioned))
        return np.array([questioned, self.grid.totals - questioned])

    @cached_property
    def _words(self) -> Array:
        words = [tokens.words for tokens in self.grid.tokens]
        return np.array([sum(words[: len(self.questioned)]), sum(words[len(self.questioned) :])])

    @cached_property
    def _rates(self) -> Array:
        """Uses a word: questioned, known, and other writers."""
        usual = np.asarray(self.explanation.usual, float)
        others = ratio(usual, float(words_in(usual, self.grid.vocabulary)))
        return np.vstack([ratio(self._counts, self._words[:, None]), others])

    @cached_property
    def _classes(self) -> tuple[Array, Array]:
        return classify(self.grid, self._rates[2])

    @cached_property
    def habits(self) -> list[Habit]:
        if (terms := self.explanation.terms) is None:
            return []
        return choose(self.grid, terms, self._counts, self._words, self._rates[2], self._classes[1])

    @cached_property
    def _sources(self) -> list[Sources]:
        vocabulary = self.grid.vocabulary
        sides = zip(SIDES, (self.questioned, self.known), self.originals, strict=True)
        return [Sources(side, own, vocabulary.language, vocabulary.as_read, whole) for side, own, whole in sides]

    def line(self, text: int, start: int, end: int) -> Line:
        """For a row of the grid's uses."""
        is_known = text >= len(self.questioned)
        return self._sources[is_known].from_analysed(text - is_known * len(self.questioned), start, end)

    def evidence(self) -> dict[str, Any]:
        """``families`` add up to the raw score, and so do ``baseline`` and ``views``."""
        explanation, terms = self.explanation, self.explanation.terms
        found: dict[str, Any] = {
            "baseline": explanation.baseline,
            "views": [{"name": name, "contribution": part} for name, part in explanation.parts.items()],
            "families": family_rows(explanation, None if terms is None else self._classes[0]),
            "coverage": None if terms is None else {},
        }
        for side, sign in (("for", 1), ("against", -1)):
            found[side] = [self._described(habit) for habit in self.habits if sign * habit.contribution > 0]
            if terms is not None:
                listed = float(sum(habit["contribution"] for habit in found[side]))
                total = float(terms[sign * terms > 0].sum())
                found["coverage"][side] = {"listed": listed, "all": total, "share": listed / total if listed else 0.0}
        return found

    def _described(self, habit: Habit) -> dict[str, Any]:
        feature, uses = habit.feature, self.grid.uses(habit.feature)
        by_side = uses[uses[:, 0] < len(self.questioned)], uses[uses[:, 0] >= len(self.questioned)]
        lines = [[asdict(self.line(*use)) for use in _spread(own).tolist()] for own in by_side]
        return {
            "habit": habit.name,
            "view": self.grid.occurrence(feature).view.name,
            "family": FAMILIES[self._classes[0][feature]],
            "feature": feature,
            "features": len(habit.members),
            **dict(zip((*SIDES, "others"), (1000 * self._rates[:, feature]).tolist(), strict=True)),
            "contribution": habit.contribution,
            "counts": dict(zip(SIDES, map(len, by_side), strict=True)),
            "known_texts": {"with": len(np.unique(by_side[1][:, 0])), "of": len(self.known)},
            "other_writers": self._other_writers(habit),
            "examples": {
                side: {part: own[len(own) // 2][part] for part in ("before", "match", "after")}
                for side, own in zip(SIDES, lines, strict=True)
                if own
            },
            "lines": lines[0] + lines[1],
            "more_lines": len(uses) - sum(map(len, lines)),
        }

    def _other_writers(self, habit: Habit) -> dict[str, Any]:
        """To have a shared habit is to reach the lower side's rate, and to have a lone one the higher side's."""
        rates = self._rates[:, habit.feature]
        side = rates[:2].argmin() if habit.contribution > 0 else rates[:2].argmax()
        uses, words = int(self._counts[side, habit.feature]), int(self._words[side])
        if self.writers and len(self.writers.groups):
            share, writers = self.writers.share(habit.feature, uses, words)
            return {"share": share, "source": self.writers_from, "writers": writers, "uses": uses, "words": words}
        share = estimated_share(uses, words, float(rates[2]))
        return {"share": share, "source": "estimate", "writers": None, "uses": uses, "words": words}

    def features(self) -> tuple[list[str], list[list[object]]]:
        """Every term of the raw score, weightiest first. A feature that neither side shows has no name."""
        terms, vocabulary = self.explanation.terms, self.explanation.vocabulary
        rows: list[list[object]] = []
        if terms is not None and vocabulary is not None:
            views = [view.name for view, codes in zip(vocabulary.views, vocabulary.codes, strict=True) for _ in codes]
            listed = {at: habit.name for habit in self.habits for at in habit.members.tolist()}
            for at in np.argsort(-np.abs(terms), kind="stable").tolist():
                name = self.grid.occurrence(at).name() if self.grid.totals[at] else ""
                about = [at, name, views[at], FAMILIES[self._classes[0][at]], listed.get(at, ""), float(terms[at])]
                rows.append([*about, *self._counts[:, at].tolist(), *(1000 * self._rates[:, at]).tolist()])
        for family in family_rows(self.explanation, self._classes[0] if rows else None):
            if terms is None or family["name"] not in FAMILIES:
                rows.append(["", "", "", family["name"], "", family["contribution"], *[""] * 5])
        return list(_COLUMNS), rows

    def shading(self, side: str) -> list[list[tuple[str, float]]]:
        """Each of a side's texts as sentences, with the mean weight of the features found in their characters."""
        terms, vocabulary, documents = self.explanation.terms, self.explanation.vocabulary, getattr(self, side)
        if terms is None or vocabulary is None:
            return [[(tokenise(document.text).text, 0.0)] for document in documents]
        each = ratio(terms, self.grid.totals)
        return [shaded(vocabulary.as_read(document.text), each, vocabulary) for document in documents]


def _spread(uses: Array) -> Array:
    return uses.take(np.linspace(0, len(uses) - 1, min(len(uses), _LINES_A_SIDE)).round().astype(int), axis=0)

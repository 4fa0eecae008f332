"""The tables of `benchmarks.builtin`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.measuring import print_table
from samehand import Problem
from samehand.evaluation.bootstrap import RESAMPLES, interval
from samehand.evaluation.folds import truth_of
from samehand.evaluation.measures import auc, cllr
from training.genres import folders_of

TEN = [
    *("workplace e-mail", "crowd workers' essays", "newswire", "novels", "presidents' messages", "Python proposals"),
    *("second-language essays", "horror fiction", "plays", "blogs"),
]
BOOKS = ["novels", "non-fiction books"]
# The circles whose results chose the settings. The others were first looked at here.
CHOSE_SETTINGS = {
    *("books", "proposals", "science", "commits", "programmers' chat", "reactions to news", "newswire"),
    *("second-language essays", "magazine articles", "horror fiction", "course reflections", "political news"),
}
CALLED = np.log10(2)


@dataclass
class Result:
    table: str
    name: str
    condition: str
    truth: np.ndarray
    writers: np.ndarray
    log10_lrs: np.ndarray

    @classmethod
    def of(cls, table: str, name: str, condition: str, cases: Sequence[Problem], log10_lrs: np.ndarray) -> "Result":
        return cls(table, name, condition, truth_of(cases), np.array([c.authors[0] for c in cases]), log10_lrs)

    @property
    def cllr(self) -> float:
        return cllr(self.truth, self.log10_lrs)

    def called(self, truth: bool, way: int, beyond: float = CALLED) -> float:
        return float(np.mean(way * self.log10_lrs[self.truth == truth] >= beyond))

    @property
    def misled(self) -> float:
        return float(np.mean(np.where(self.truth, -self.log10_lrs, self.log10_lrs) > 1))

    @property
    def shares(self) -> np.ndarray:
        """Called right, wrong and neither, with one author and two counting alike."""
        right, wrong = ((self.called(True, way) + self.called(False, -way)) / 2 for way in (1, -1))
        return np.array([right, wrong, 1 - right - wrong])

    def cllr_by_writer(self) -> str:
        rng, rows = np.random.default_rng(0), [np.flatnonzero(self.writers == w) for w in np.unique(self.writers)]
        draws = (np.concatenate([rows[at] for at in rng.integers(len(rows), size=len(rows))]) for _ in range(RESAMPLES))
        low, high = interval(np.array([cllr(self.truth[at], self.log10_lrs[at]) for at in draws]))
        return f"{self.cllr:.2f} ({low:.2f} to {high:.2f})"


def percentages(shares: np.ndarray) -> str:
    return " / ".join(f"{100 * share:.0f}" for share in shares)


def merged(
    results: Sequence[Result], table: str, names: Sequence[str] = (), conditions: Sequence[str] = ()
) -> Result | None:
    parts = [
        r
        for r in results
        if r.table == table and r.name in (names or [r.name]) and r.condition in (conditions or [r.condition])
    ]
    columns = (np.concatenate([getattr(p, key) for p in parts]) for key in ("truth", "writers", "log10_lrs"))
    return Result(table, "", "", *columns) if parts else None


def names_in(results: Sequence[Result], table: str) -> list[str]:
    return sorted({result.name for result in results if result.table == table})


def report(results: Sequence[Result]) -> None:
    _genres(results)
    _calls("two kinds", {name: merged(results, "kinds", [name]) for name in names_in(results, "kinds")})
    _calls(
        "form",
        {
            form: merged(results, "forms", (), [form])
            for form in dict.fromkeys(r.condition for r in results if r.table == "forms")
        },
    )
    _calls(
        "chat, a side without capitals",
        {way: merged(results, "chat", (), [way]) for way in ("as written", "case ignored")},
    )
    _calls("disguise", {name: merged(results, "disguise", [name]) for name in names_in(results, "disguise")})
    rows = (
        [n, *(f"{merged(results, 'references', [n], [way]).called(False, 1):.0%}" for way in ("none", "wrong"))]
        for n in names_in(results, "references")
    )
    print_table(["two authors called one", "no reference", "wrong reference"], rows)


def report_subjects(results: Sequence[Result]) -> None:
    _calls("crossed", {_starred(name): merged(results, "crossed", [name]) for name in names_in(results, "crossed")})


def report_pupils(results: Sequence[Result]) -> None:
    rows = (
        [r.name, r.condition, len(r.truth), f"{r.called(False, 1):.0%}", f"{r.called(False, -1):.0%}"]
        for r in results
        if r.table == "pupils"
    )
    print_table(["against a pupil's essay", "texts", "cases", "called one writer", "called another"], rows)


def report_books(results: Sequence[Result]) -> None:
    _calls("books", {name: merged(results, "books", [name]) for name in BOOKS} | {"both": merged(results, "books")})


def _starred(name: str) -> str:
    folder = next(folder for folder in folders_of("en") if folder.genre == name)
    return name + "*" * ((folder.circle or name) in CHOSE_SETTINGS) + " (in no model)" * folder.measure_only


def _genres(results: Sequence[Result]) -> None:
    conditions, rows = ("left out", "known", "reference"), []
    found = {name: [merged(results, "genres", [name], [c]) for c in conditions] for name in names_in(results, "genres")}
    for name, own in found.items():
        cells = [f"{auc(r.truth, r.log10_lrs):.2f}, {r.cllr:.2f} ({percentages(r.shares)})" if r else "" for r in own]
        strangers, misled = own[0].called(False, 1), max(r.misled for r in own if r)
        rows.append([_starred(name), *cells, f"{strangers:.0%}", f"{misled:.1%}"])
    means = {
        "the ten first genres": TEN,
        "those that chose the settings (*)": [name for name in found if "*" in _starred(name)],
        "the others": [name for name in found if "*" not in _starred(name)],
    }
    for title, names in means.items():
        columns = zip(*(found[name] for name in names), strict=True)
        rows.append([f"mean of {title}", *(_mean(column) if all(column) else "" for column in columns), "", ""])
    print_table(["genre", *conditions, "two called one, left out", "misled past 10, at worst"], rows)


def _mean(results: Sequence[Result]) -> str:
    area, cost = np.mean([(auc(r.truth, r.log10_lrs), r.cllr) for r in results], axis=0)
    return f"{area:.3f}, {cost:.3f} ({percentages(np.mean([r.shares for r in results], axis=0))})"


def _calls(title: str, results: dict[str, Result]) -> None:
    def row(name: str, found: Result) -> list[object]:
        figures = [len(found.truth), f"{auc(found.truth, found.log10_lrs):.2f}", found.cllr_by_writer()]
        wrong = [f"{found.called(True, -1):.0%}", f"{found.called(False, 1):.0%}", f"{found.misled:.1%}"]
        return [name, *figures, percentages(found.shares), *wrong]

    header = [title, "cases", "AUC", "Cllr", "right / wrong / neither", "one called two", "two called one"]
    print_table([*header, "misled past 10"], (row(*each) for each in results.items()))

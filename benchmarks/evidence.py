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
    *("second-language essays", "magazine articles", "horror fiction"),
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

    def cllr_by_writer(self) -> str:
        rng, rows = np.random.default_rng(0), [np.flatnonzero(self.writers == w) for w in np.unique(self.writers)]
        draws = (np.concatenate([rows[at] for at in rng.integers(len(rows), size=len(rows))]) for _ in range(RESAMPLES))
        low, high = interval(np.array([cllr(self.truth[at], self.log10_lrs[at]) for at in draws]))
        return f"{self.cllr:.2f} ({low:.2f} to {high:.2f})"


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
    report_books(results)
    sources = {name: merged(results, "kinds", [name]) for name in names_in(results, "kinds")}
    prompts = list(dict.fromkeys(folder.genre for folder in folders_of("en") if folder.set_tasks))
    sources["set prompts"] = merged(results, "genres", prompts)
    every = [Result("", "", "", r.truth, r.writers, r.log10_lrs) for r in sources.values()]
    _calls("two kinds", sources | {"all cases": merged(every, "")})
    cost, called = np.mean([(result.cllr, result.called(True, -1)) for result in every], axis=0)
    print(f"Mean of the three sources: Cllr {cost:.3f}, one author called two {called:.0%}\n")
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


def report_books(results: Sequence[Result]) -> None:
    books = [(name, merged(results, "books", [name])) for name in BOOKS] + [("both", merged(results, "books"))]
    rows = (
        [
            n,
            len(r.truth),
            auc(r.truth, r.log10_lrs),
            r.cllr_by_writer(),
            *(f"{10 ** np.median(r.log10_lrs[r.truth == t]):.2g}" for t in (True, False)),
            f"{r.misled:.1%}",
        ]
        for n, r in books
    )
    print_table(["books", "cases", "AUC", "Cllr", "median ratio, one author", "two authors", "misled past 10"], rows)


def _genres(results: Sequence[Result]) -> None:
    chose = {folder.genre: (folder.circle or folder.genre) in CHOSE_SETTINGS for folder in folders_of("en")}
    measured = {folder.genre for folder in folders_of("en") if folder.measure_only}
    conditions, rows, costs = ("left out", "known", "reference"), [], {}
    for name in names_in(results, "genres"):
        found = [merged(results, "genres", [name], [condition]) for condition in conditions]
        costs[name] = [result.cllr if result else np.nan for result in found]
        cells = [f"{auc(r.truth, r.log10_lrs):.2f} / {r.cllr:.2f}" if r else "" for r in found]
        marks = "*" * chose[name] + " (in no model)" * (name in measured)
        rows.append([name + marks, *cells, f"{max(r.misled for r in found if r):.1%}"])
    means = {
        "the ten first genres": TEN,
        "those that chose the settings (*)": [name for name in costs if chose[name]],
        "the others": [name for name in costs if not chose[name]],
    }
    for title, names in means.items():
        figures = np.nanmean([costs[name] for name in names], axis=0)
        rows.append([f"mean Cllr of {title}", *figures[:2].tolist(), figures[2] if names is TEN else "", ""])
    print_table(["AUC / Cllr", *conditions, "misled past 10, at worst"], rows)


def _calls(title: str, results: dict[str, Result]) -> None:
    rows = (
        [
            name,
            len(r.truth),
            r.cllr_by_writer(),
            *(f"{r.called(*way):.0%}" for way in ((True, 1), (True, -1), (False, 1))),
        ]
        for name, r in results.items()
    )
    print_table([title, "cases", "Cllr", "one author called one", "one called two", "two called one"], rows)

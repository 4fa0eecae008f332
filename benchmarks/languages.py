"""The models of the other languages: python -m benchmarks.languages [standard] [modern] [transfer] [cases]"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import samehand
from benchmarks.builtin import ratios
from benchmarks.evidence import Result, merged, percentages
from benchmarks.measuring import print_table
from benchmarks.models import Quarters, without
from samehand.core.parallel import parallel_map
from samehand.evaluation.drawing import Lengths, deal_authors, draw_problems
from samehand.evaluation.measures import auc, cllr
from samehand.models.builtin import builtin_model
from samehand.report.wording import ratio_text
from samehand.text.language import get_language
from samehand.text.tokens import count_words
from training.data import data_folder
from training.folds import FOLDS
from training.genres import Folder, folders_of, languages, load_genres, seeded

CASES, STANDARD_WORDS = 200, 2000
CODES = [code for code in languages() if code != "en"]
DISPUTES = {"corpus-caesarianum": ("la", ["caesar"]), "red-chamber": ("zh", ["cao-xueqin"])}


def _figures(found: Result) -> list[object]:
    return [auc(found.truth, found.log10_lrs), found.cllr, found.shares, found.called(False, 1), found.misled]


def _print(header: list[str], rows: list[list[object]]) -> None:
    """Each row ends in its figures, and a last one gives their means."""
    means = [np.mean(column, axis=0) for column in list(zip(*rows, strict=True))[len(header) :]]
    shown = (
        [*about, float(area), float(cost), percentages(shares), f"{strangers:.0%}", f"{misled:.1%}"]
        for *about, area, cost, shares, strangers, misled in [*rows, ["mean", *[""] * (len(header) - 1), *means]]
    )
    print_table([*header, "AUC", "Cllr", "right / wrong / neither", "two called one", "misled past 10"], shown)


def _standard_row(_: None, code: str) -> list[object]:
    """Each quarter of the writers of old prose is tested on the model that lacks them."""
    quarters, model, results = Quarters(code), builtin_model(code), []
    genre = next(genre for genre in quarters.genres.values() if genre.about.old)
    for fold in range(FOLDS):
        tested = {name: works for name, works in genre.works.items() if quarters.folds.of_writer[name] == fold}
        if quarters.folds.home(genre) != fold and sum(len(works) > 1 for works in tested.values()) > 1:
            cases = draw_problems(
                [tested], CASES // 2, Lengths(*[(STANDARD_WORDS,)] * 2), code, seeded(genre.name, fold)
            )
            results.append(Result.of("", "", "", cases, ratios(quarters.model(fold), cases)))
    bounds, name = model.calibrated.calibration, f"{get_language(code).name} (`{code}`)"
    widest = f"{ratio_text(bounds.lowest)} to {ratio_text(bounds.highest)}"
    record = model.calibrated.record
    own = record.of_group(2 * record.kinds.index(genre.about.kind) + 1).near(STANDARD_WORDS, STANDARD_WORDS)
    validated = cllr(own.truth, own.log10_lrs.clip(bounds.lowest, bounds.highest))
    return [name, model.card.trained_on, model.card.authors, widest, validated, *_figures(merged(results, ""))]


def standard() -> None:
    rows = parallel_map(_standard_row, None, CODES, None, "Languages", slow_items=True)
    _print(["language", "kinds", "writers", "widest bounds", "Cllr in its own validation"], rows)
    print(f"Mean Cllr in their own validation: {np.mean([row[4] for row in rows]):.3f}\n")


def _modern_row(only_old: bool, job: tuple[str, Folder]) -> list[object]:
    code, folder = job
    absent = [other.name for other in folders_of(code) if other == folder or (only_old and not other.old)]
    (genre,) = load_genres(code, [other.name for other in folders_of(code) if other != folder], measuring=True)
    rng = seeded(genre.name, 0)
    cases = draw_problems(deal_authors(genre.works, 1, rng), CASES, Lengths((2000,), (4000,)), code, rng)
    found = Result.of("", "", "", cases, ratios(without(code, [name.split("/")[-1] for name in absent]), cases))
    words = int(np.median([count_words([text], code) for texts in genre.works.values() for text in texts]))
    return [f"`{folder.name}`", words, *_figures(found)]


def _modern(codes: Sequence[str], only_old: bool, title: str) -> None:
    jobs = [(code, each) for code in codes for each in folders_of(code) if not each.old and "/" not in each.name]
    _print([title, "median words"], parallel_map(_modern_row, only_old, jobs, None, "Corpora", slow_items=True))


def modern() -> None:
    _modern(CODES, False, "corpus, left out of its model")


def transfer() -> None:
    _modern(["fr", "nl", "pt"], True, "corpus, on a model of old prose alone")


def cases() -> None:
    rows = []
    for name, (code, writers) in DISPUTES.items():
        model, folder = samehand.Model(without(code, authors=writers)), data_folder() / "cases" / name
        for path in sorted(Path(folder, "questioned").iterdir()):
            result = model.verify(path, folder / "known", jobs=1)
            rows.append(
                [name, path.stem, f"{result.score:.2f}", ratio_text(result.log10_lr) + " (bound)" * result.at_bound]
            )
    print_table(["case", "questioned", "score", "ratio"], rows)


if __name__ == "__main__":
    import benchmarks.languages

    for table in sys.argv[1:] or ("standard", "modern", "transfer", "cases"):
        getattr(benchmarks.languages, table)()

"""The models of the languages other than English: python -m benchmarks.languages [standard] [modern] [cases]"""

import sys
from pathlib import Path

import numpy as np

import samehand
from benchmarks.builtin import ratios
from benchmarks.evidence import Result
from benchmarks.measuring import print_table
from benchmarks.models import WRITTEN_ONLY, rebuilt, without
from samehand.core.parallel import parallel_map
from samehand.evaluation.measures import auc
from samehand.models.builtin import builtin_model
from samehand.reading.drawing import Lengths, deal_authors, draw_problems
from samehand.report.wording import ratio_text
from samehand.text.language import get_language
from samehand.text.tokens import count_words
from training.cases import STANDARD_WORDS
from training.data import data_folder
from training.genres import Folder, folders_of, languages, load_genres, seeded

CASES, LEAST_CASES = 200, 80
CODES = [code for code in languages() if code != "en"]
DISPUTES = {"corpus-caesarianum": ("la", ["caesar"]), "red-chamber": ("zh", ["cao-xueqin"])}


def _standard_row(_: None, code: str) -> list[object]:
    """From the card, where writers are held out of each space under a calibration learned on the other languages.

    Where that has few cases of this length, the model is rebuilt without a third of its writers of old prose.
    """
    model = builtin_model(code)
    tables, bounds = model.card.breakdowns, model.calibrated.calibration
    found = tables.get(f"genre, known, at {STANDARD_WORDS:,} words a side", {}).values()
    rates = max(found, key=lambda each: each.cases, default=None)
    figures = [rates.cases, rates.auc, rates.cllr] if rates and rates.cases >= LEAST_CASES else _rebuilt_figures(code)
    every = [rates for title, own in tables.items() if title.startswith("genre") for rates in own.values()]
    misled = max((r.different_above_10 + r.same_below_tenth) / 2 for r in every if r.cases >= CASES)
    about = [f"{get_language(code).name} (`{code}`)", model.card.trained_on, model.card.authors]
    return [*about, *figures, f"{misled:.1%}", f"{ratio_text(bounds.lowest)} to {ratio_text(bounds.highest)}"]


def _rebuilt_figures(code: str) -> list[object]:
    (genre,) = load_genres(code, [folder.name for folder in folders_of(code) if not folder.old])
    tested = {name: genre.works[name] for name in sorted(genre.works)[::3]}
    model = rebuilt(f"{code}-two-thirds", lambda: [each.without(tested) for each in load_genres(code)], WRITTEN_ONLY)
    cases = draw_problems([tested], CASES, Lengths(*[(STANDARD_WORDS,)] * 2), code, seeded(genre.name, 0))
    found = Result.of("", "", "", cases, ratios(model, cases))
    return [f"{len(cases)}*", auc(found.truth, found.log10_lrs), found.cllr]


def standard() -> None:
    rows = parallel_map(_standard_row, None, CODES, None, "Languages", slow_items=True)
    rows.append(["mean", "", "", "", *np.mean([row[4:6] for row in rows], axis=0).tolist(), "", ""])
    print_table(
        ["language", "kinds", "writers", "cases", "AUC", "Cllr", "misled past 10, at worst", "widest bounds"], rows
    )


def _modern_row(_: None, job: tuple[str, Folder]) -> list[object]:
    code, folder = job
    model = builtin_model(code) if folder.measure_only else without(code, [folder.name])
    (genre,) = load_genres(code, [other.name for other in folders_of(code) if other != folder], measuring=True)
    rng = seeded(genre.name, 0)
    cases = draw_problems(deal_authors(genre.works, 1, rng), CASES, Lengths((2000,), (4000,)), code, rng)
    found = Result.of("", "", "", cases, ratios(model, cases))
    words = int(np.median([count_words([text], code) for texts in genre.works.values() for text in texts]))
    return [f"`{folder.name}`", words, auc(found.truth, found.log10_lrs), found.cllr_by_writer(), f"{found.misled:.1%}"]


def modern() -> None:
    jobs = [
        (code, folder) for code in CODES for folder in folders_of(code) if not folder.old and "/" not in folder.name
    ]
    rows = parallel_map(_modern_row, None, jobs, None, "Corpora", slow_items=True)
    print_table(["corpus, left out of its model", "median words", "AUC", "Cllr", "misled past 10"], rows)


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

    for table in sys.argv[1:] or ("standard", "modern", "cases"):
        getattr(benchmarks.languages, table)()

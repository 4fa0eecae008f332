"""The English built-in model, rebuilt without what it is tested on: python -m benchmarks.builtin"""

from dataclasses import replace

import numpy as np

from benchmarks.measuring import print_table
from samehand import Corpus, Document, Problem
from samehand.casework.doubts import kind_notices, limited
from samehand.casework.population import prepare
from samehand.casework.weighing import in_pieces, weigh_cases
from samehand.core.parallel import parallel_map
from samehand.evaluation.folds import truth_of
from samehand.evaluation.record import Record
from samehand.models.trained import Trained, word_counts
from samehand.reading.drawing import Lengths, cut
from training.builtin import build_english, study
from training.data import data_folder
from training.genres import AUTHOR_BLOCKS, Genre, load_genre, load_genres
from training.trials import KNOWN, LEFT_OUT, REFERENCE, author_folds, reference_of

SEED = 0
CASES = 400
BLOG_AUTHORS = 200
REFERENCE_TEXTS = 250
# Half as many as the shipped model has, since this builds thirteen models.
CALIBRATION_CASES = 1000
ESSAYS = "personal essays"
CONTROL = "personal essays, control texts only"

Cases = dict[str, list[Problem]]
Results = list[tuple[str, str, list[Problem], list[float]]]


def ratios(model: Trained, cases: list[Problem]) -> list[float]:
    """As `verify` gives them: in pieces, and limited where it would warn."""
    weighed = weigh_cases(model, [in_pieces(model, case.questioned, case.known) for case in cases])
    return [limited(pieces.log10_lr, kind_notices(model, pieces.problems)) for pieces in weighed]


def control_cases(essays: Genre, drawn: list[Problem]) -> list[Problem]:
    """The drawn pairs of authors, with the description of a neighbourhood as the questioned text."""
    folder, rng, cases = data_folder() / essays.folders[0], np.random.default_rng(SEED), []
    for case in drawn:
        questioned, known = (folder / name.partition("#")[2] for name in case.authors)
        samples = [path.read_text("utf-8") for path in sorted(known.glob("sample*"))]
        if (questioned / "control.txt").exists() and samples:
            words = int(rng.choice(Lengths().known))
            control = (questioned / "control.txt").read_text("utf-8")
            cases.append(replace(case, questioned=control, known=cut(samples, words, "en", rng)))
    return cases


def run(shared: tuple[list[Genre], Cases], task: str | int) -> Results:
    """Leave out the genre that ``task`` names, or the block of authors that it numbers."""
    genres, cases = shared
    folds = {name: list(author_folds(own, SEED)) for name, own in cases.items()}
    if isinstance(task, int):
        tested = {name: own[task] for name, own in folds.items() if task < len(own) and name != CONTROL}
        absent = set().union(*(names for _, names in tested.values()))
        tested[CONTROL] = ([case for case in cases[CONTROL] if set(case.authors) <= absent], absent)
        model = build_english(study([genre.without(absent) for genre in genres], SEED, CALIBRATION_CASES))
        return [(KNOWN, name, part, ratios(model, part)) for name, (part, _) in tested.items()]
    # The blogs are never in a shipped model, so they are in none of these.
    model = build_english(
        study([genre for genre in genres if genre.name not in (task, "blogs")], SEED, CALIBRATION_CASES)
    )
    genre, results = next(genre for genre in genres if genre.name == task), []
    for name in (task, CONTROL) if task == ESSAYS else (task,):
        results.append((LEFT_OUT, name, cases[name], ratios(model, cases[name])))
        for part, absent in folds[name]:
            others = reference_of(genre, absent)
            documents = [Document(text, "", author) for text, author in zip(others.texts, others.authors, strict=True)]
            prepared = prepare(model, "en", Corpus(task, "list", documents=documents[:REFERENCE_TEXTS]))
            results.append((REFERENCE, name, part, ratios(prepared.model, part)))
    return results


def figures(results: Results, condition: str, genre: str) -> list[float]:
    parts = [(cases, found) for when, name, cases, found in results if (when, name) == (condition, genre)]
    cases, found = ([item for part in column for item in part] for column in zip(*parts, strict=True))
    rates = Record(np.array(found), truth_of(cases), word_counts(cases, "en"), 0).error_rates()
    return [rates.auc, rates.cllr, rates.different_above_10, rates.same_below_tenth]


def main() -> None:
    blogs = load_genre("blogs", "en", ["authors/en-blogs-bac"])
    genres = [*load_genres("en"), blogs.without(list(blogs.works)[BLOG_AUTHORS:])]
    cases = {genre.name: genre.problems or genre.cases(CASES, SEED, Lengths()) for genre in genres}
    tasks = [*range(AUTHOR_BLOCKS), *cases]
    cases[CONTROL] = control_cases(next(genre for genre in genres if genre.name == ESSAYS), cases[ESSAYS])
    results = [
        result for part in parallel_map(run, (genres, cases), tasks, None, "Folds", slow_items=True) for result in part
    ]
    for condition in (LEFT_OUT, KNOWN, REFERENCE):
        rows = {genre.name: figures(results, condition, genre.name) for genre in genres}
        rows |= {"mean": np.mean(list(rows.values()), axis=0).tolist(), CONTROL: figures(results, condition, CONTROL)}
        header = [condition, "AUC", "Cllr", "two authors, LR > 10", "one author, LR < 1/10"]
        print_table(header, ([name, *row[:2], *(f"{x:.1%}" for x in row[2:])] for name, row in rows.items()))


if __name__ == "__main__":
    main()

"""Cross-validate on PAN's training sets, refitting everything: python -m benchmarks.validation METHOD..."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import samehand
from benchmarks.measuring import print_table
from benchmarks.models import variants
from samehand.research.validate import Validation
from training.data import data_folder

DEALINGS = 3


def auc_at_like_lengths(result: Validation) -> float:
    """Only between problems whose questioned texts, and whose known texts, are within a factor of 2 in length."""
    truth, scores, lengths = result.record.truth, result.held_out.scores, np.log2(result.record.words)
    alike = (np.abs(lengths[truth, None] - lengths[~truth]) < 1).all(axis=2)
    return float((np.sign(scores[truth, None] - scores[~truth])[alike].mean() + 1) / 2)


def rows(method: str, sets: list[Path], dealings: int, jobs: int | None) -> Iterator[list[object]]:
    """Each seed deals the authors to folds anew."""
    results: dict[str, list[list[Validation]]] = {}
    for path in sets:
        for title, settings in variants(method, path).items():
            dealt = [samehand.validate(path, method, seed=seed, jobs=jobs, **settings) for seed in range(dealings)]
            results.setdefault(title, []).append(dealt)
    for title, by_set in results.items():
        table = np.array([[result.measures.final for result in dealt] for dealt in by_set])
        yield [title, *(f"{own.mean():.3f} ({own.min():.2f}-{own.max():.2f})" for own in [*table, table.mean(axis=0)])]
        for name, measure in (("AUC", lambda result: result.measures.auc), ("at like lengths", auc_at_like_lengths)):
            aucs = [float(np.mean(list(map(measure, dealt)))) for dealt in by_set]
            yield [name, *aucs, float(np.mean(aucs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--year", choices=["14", "15"], default="15")
    parser.add_argument("--dealings", type=int, default=DEALINGS)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    sets = sorted(data_folder().glob(f"pan{arguments.year}/*-train"))
    header = ["AUC x c@1 (lowest and highest dealing)", *(path.name for path in sets), "mean"]
    tables = (rows(method, sets, arguments.dealings, arguments.jobs) for method in arguments.methods)
    print_table(header, (row for table in tables for row in table))


if __name__ == "__main__":
    main()

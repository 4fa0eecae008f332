"""Cross-validate on PAN's training sets, refitting everything: python -m benchmarks.validation METHOD..."""

import argparse

import numpy as np

import samehand
from benchmarks.measuring import print_table
from training.data import data_folder

DEALINGS = 3


def row(method: str, corpora: list[samehand.Corpus], dealings: int, jobs: int | None) -> list[object]:
    """Each seed deals the authors to folds anew."""
    table = np.array(
        [
            [samehand.validate(corpus, method, seed=seed, jobs=jobs).measures.final for seed in range(dealings)]
            for corpus in corpora
        ]
    )
    return [method, *(f"{own.mean():.3f} ({own.min():.2f}-{own.max():.2f})" for own in [*table, table.mean(axis=0)])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--year", choices=["14", "15"], default="15")
    parser.add_argument("--dealings", type=int, default=DEALINGS)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    sets = sorted(data_folder().glob(f"pan{arguments.year}/*-train"))
    corpora = [samehand.read_corpus(path) for path in sets]
    header = ["AUC x c@1 (lowest and highest dealing)", *(path.name for path in sets), "mean"]
    print_table(header, (row(method, corpora, arguments.dealings, arguments.jobs) for method in arguments.methods))


if __name__ == "__main__":
    main()

"""Cross-validate on the PAN 2015 training sets, refitting everything: python -m benchmarks.validation METHOD..."""

import argparse

import numpy as np

import samehand
from benchmarks.measuring import print_table
from samehand.evaluation.bootstrap import interval, resampled
from samehand.evaluation.measures import final
from training.data import data_folder


def row(method: str, corpora: list[samehand.Corpus]) -> list[object]:
    results = [samehand.validate(corpus, method) for corpus in corpora]
    spreads = (interval(resampled(final, result.record.truth, result.held_out.answers)) for result in results)
    cells = (f"{r.measures.final:.3f} ({low:.2f}-{high:.2f})" for r, (low, high) in zip(results, spreads, strict=True))
    return [method, *cells, float(np.mean([result.measures.final for result in results]))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="+")
    sets = sorted(data_folder().glob("pan15/*-train"))
    corpora = [samehand.read_corpus(path) for path in sets]
    header = ["AUC x c@1 (95% interval)", *(path.name for path in sets), "mean"]
    print_table(header, (row(method, corpora) for method in parser.parse_args().methods))


if __name__ == "__main__":
    main()

"""Finding the join in two novelists' spliced texts: python -m benchmarks.scanning MODEL

MODEL is an English model built without en-novels-refcor, as in benchmarks/attribution.py.
"""

import argparse
from pathlib import Path

import numpy as np

import samehand
from benchmarks.measuring import print_table
from samehand.casework.population import prepare
from samehand.core.parallel import parallel_map
from samehand.jobs.scan import Blocks
from samehand.jobs.scan.changes import strongest, threshold
from samehand.models.trained import Trained
from samehand.text.tokens import tokenise
from training.data import data_folder

TUNING = [
    *("de-novels-refcor", "es-novels-eltec", "fr-novels-refcor", "it-novels-eltec", "en-novels-eltec"),
    *("en-speeches-sotu", "en-legal-scotus"),
]
TEST = "en-novels-refcor"
CASES = 100
NEAR_WORDS = 500


def authors_of(name: str) -> list[Path]:
    return sorted(data_folder().glob(f"authors/{name}/*"))


def draw(authors: list[Path], language: str, count: int) -> tuple[list[tuple[str, int]], list[str]]:
    """Splices, each with the offset of its join, and single works."""
    rng = np.random.default_rng(0)
    works = [
        (author, tokenise(path.read_text("utf-8"), language)) for author in authors for path in sorted(author.iterdir())
    ]

    def part(least: int, most: int, not_by: Path | None = None) -> tuple[Path, str, int]:
        author, tokens = (others := [work for work in works if work[0] != not_by])[rng.integers(len(others))]
        words = min(tokens.words, int(rng.integers(least, most + 1)))
        start = int(rng.integers(tokens.words - words + 1))
        return author, tokens.excerpt(start, start + words), words

    firsts = [part(1500, 5000) for _ in range(count)]
    splices = [(f"{text} {part(1500, 5000, author)[1]}", words) for author, text, words in firsts]
    return splices, [part(3000, 10_000)[1] for _ in range(count)]


def changes_in(model: Trained, text: str) -> list[int]:
    return [point.offset for point in Blocks(model, tokenise(text, model.language)).changes()]


def counts(model: Trained, splices: list[tuple[str, int]], single: list[str]) -> list[int]:
    """Joins found, splices with a change elsewhere, and unspliced texts with a change."""
    found = [[abs(change - join) <= NEAR_WORDS for change in changes_in(model, text)] for text, join in splices]
    return [sum(map(any, found)), sum(not all(each) for each in found), sum(bool(changes_in(model, t)) for t in single)]


def tuning_row(english: Path, name: str) -> list[object]:
    """Half of the writers at a time, since a model finds the writers in its own cohort steadier than others."""
    language, totals, excesses = name[:2], [], []
    for half in (authors_of(name)[::2], authors_of(name)[1::2]):
        given = samehand.load(english).trained if language == "en" else None
        model = prepare(given, language, excluded=[author.name for author in half]).model
        splices, single = draw(half, language, CASES // 2)
        totals.append(counts(model, splices, single))
        for text in single:
            blocks = Blocks(model, tokenise(text, language))
            count = len(blocks.affinity)
            excesses.append(strongest(blocks.affinity, blocks.weigh_sides, 0, count).contrast - threshold(count))
    return [name, *np.sum(totals, axis=0), np.quantile(excesses, [0.68, 0.84, 0.92, 0.96]).round(1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--tune", action="store_true", help="try the threshold on other writers")
    arguments = parser.parse_args()
    header = [f"of {CASES}", f"joins found within {NEAR_WORDS} words", "a change elsewhere", "unspliced with a change"]
    if arguments.tune:
        rows = parallel_map(tuning_row, arguments.model, TUNING, None, "Corpora", slow_items=True)
        print_table([*header, "their 68th, 84th, 92nd and 96th percentiles, less the threshold"], rows)
    else:
        texts = draw(authors_of(TEST), "en", CASES)
        print_table(header, [[TEST, *counts(samehand.load(arguments.model).trained, *texts)]])


if __name__ == "__main__":
    main()

"""Finding the join in two novelists' spliced texts: python -m benchmarks.scanning MODEL

MODEL is an English model built without en-novels-refcor, as in benchmarks/attribution.py.
"""

import argparse
from pathlib import Path

import numpy as np

import samehand
from samehand.models.trained import Trained
from samehand.text.tokens import tokenise
from samehand.workflows.changes import contrasts, find_changes, threshold
from samehand.workflows.scan import block_affinity
from training.data import data_folder

TUNING = ["fr-novels-refcor", "de-novels-refcor", "es-novels-conha19", "en-novels-eltec"]
CASES = 100
NEAR_WORDS = 500


def draw(name: str, count: int) -> tuple[list[tuple[str, int]], list[str]]:
    """Splices, each with the offset of its join, and single works."""
    rng, language = np.random.default_rng(0), name[:2]
    works = [
        (path.parent, tokenise(path.read_text("utf-8"), language))
        for path in sorted(data_folder().glob(f"authors/{name}/*/*"))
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
    tokens = tokenise(text, model.language)
    affinity = block_affinity(model, tokens)
    return [change.block * tokens.words // len(affinity) for change in find_changes(affinity)]


def tune() -> None:
    for name in TUNING:
        model, (splices, single) = samehand.builtin(name[:2]).trained, draw(name, 40)
        found = [
            contrasts(block_affinity(model, tokenise(text, name[:2]))) for text in (*single, *(t for t, _ in splices))
        ]
        peaks = np.array([each.max() - threshold(len(each)) + threshold(0) for each in found])
        near = np.mean(
            [abs(each.argmax() * 200 - join) <= NEAR_WORDS for each, (_, join) in zip(found[40:], splices, strict=True)]
        )
        print(name, "one author, 50/90/95%:", np.quantile(peaks[:40], [0.5, 0.9, 0.95]).round(2), end="; ")
        print(
            "splices, 5/10/20/50%:",
            np.quantile(peaks[40:], [0.05, 0.1, 0.2, 0.5]).round(2),
            f"peak near the join {near:.0%}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?")
    parser.add_argument("--tune", action="store_true", help="show the contrasts of other novelists")
    arguments = parser.parse_args()
    if arguments.tune:
        return tune()
    model, (splices, single) = samehand.load(arguments.model).trained, draw("en-novels-refcor", CASES)
    found = [[abs(change - join) <= NEAR_WORDS for change in changes_in(model, text)] for text, join in splices]
    print(f"The join was found within {NEAR_WORDS} words in {sum(map(any, found))} of {CASES} splices")
    print(f"{sum(not all(each) for each in found)} splices got a change somewhere else")
    print(f"{sum(bool(changes_in(model, text)) for text in single)} of {CASES} unspliced texts got a change")
    return None


if __name__ == "__main__":
    main()

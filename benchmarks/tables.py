"""Pairs a second that `predict` gives from a DataFrame, as ratios and as an answer file: python -m benchmarks.tables"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from itertools import islice, permutations

import pandas as pd

import samehand
from benchmarks.measuring import print_table
from benchmarks.streaming import pairs
from samehand.text.cache import forget_texts
from training.data import data_folder


def frames(size: int) -> Iterator[tuple[str, pd.DataFrame]]:
    distinct = {words: [pair for pair, _ in islice(pairs(words), size)] for words in (500, 150)}
    tables = {f"{words} words, all new": rows for words, rows in distinct.items()}
    few = [known for known, _ in distinct[500][:: int(size**0.5) - 1]]
    tables["500 words, each against each"] = list(map(list, islice(permutations(few, 2), size)))
    return ((name, pd.DataFrame(rows, columns=["known", "questioned"])) for name, rows in tables.items())


def measure(frame: pd.DataFrame, model: samehand.Model | None, folder: str | None, jobs: int) -> list[int | float]:
    """Pairs a second with the workers' start, and the CPU milliseconds of all processes for a pair."""
    forget_texts()
    started, before = time.perf_counter(), sum(os.times()[:4])
    samehand.predict(frame, output=folder, model=model, jobs=jobs).to_frame()
    return [round(len(frame) / (time.perf_counter() - started)), 1000 * (sum(os.times()[:4]) - before) / len(frame)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1500)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    trained = samehand.train(data_folder() / "pan14" / "english-essays-train", "similarity")
    with tempfile.TemporaryDirectory() as folder:
        rows = (
            [name, texts, result, *measure(frame, model, output, arguments.jobs)]
            for texts, frame in frames(arguments.pairs)
            for name, model in (("built-in", None), ("similarity", trained))
            for result, output in (("ratios", None), ("answer file", folder))
        )
        print_table(["model", "texts", "result", "pairs a second", "CPU ms a pair"], rows)


if __name__ == "__main__":
    main()

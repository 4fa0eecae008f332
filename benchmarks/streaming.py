"""How `predict` and `train` scale on large pairs.jsonl files: python -m benchmarks.streaming"""

import json
import statistics
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import numpy as np

from benchmarks.measuring import SAMEHAND, cost_of, print_table, seconds_of
from benchmarks.speed import ONE_THREAD
from training.data import data_folder

ROUNDS = 9


def pairs(words: int) -> Iterator[tuple[list[str], bool]]:
    """Two cuts from long English works, at an offset that moves on each round, so that no text repeats."""
    paths = [
        path for name in ("novels-*", "speeches-sotu") for path in sorted(data_folder().glob(f"authors/en-{name}/*/*"))
    ]
    works = [(path.parent, text) for path in paths if len(text := path.read_text("utf-8").split()) > words + 1800]
    for offset in count(step=2):
        for (first, known), (second, questioned) in zip(works, works[1:] + works[:1], strict=True):
            yield (
                [" ".join(known[offset : offset + words]), " ".join(questioned[offset + 1 :][:words])],
                first == second,
            )


def write(folder: Path, size: int, words: int) -> Path:
    folder.mkdir()
    with (folder / "pairs.jsonl").open("w") as texts, (folder / "truth.jsonl").open("w") as truth:
        for number, (pair, same) in enumerate(islice(pairs(words), size)):
            print(json.dumps({"id": str(number), "pair": pair}), file=texts)
            print(json.dumps({"id": str(number), "same": same}), file=truth)
    return folder


def two_cores(predict: list[object], corpus: Path, folder: Path) -> None:
    """Runs take turns, since a shared machine's speed drifts. Two separate runs at once show what its cores allow."""

    def run(jobs: int, output: str = "first") -> float:
        return seconds_of(*predict, corpus, "--jobs", jobs, "-o", folder / output, environment=ONE_THREAD)

    def one_round() -> list[float]:
        one, two = run(1), run(2)
        with ThreadPoolExecutor() as pool:
            together = statistics.mean(pool.map(run, (1, 1), ("first", "second")))
        return [one, two, one / two, 2 * one / together]

    rounds = [one_round() for _ in range(ROUNDS)]
    print_table(
        ["10,000 pairs", "one core, seconds", "two cores", "gain", "gain of two separate runs"],
        [*([f"round {at}", *row] for at, row in enumerate(rounds, 1)), ["median", *np.median(rounds, axis=0)]],
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = write(folder / "small", 10_000, 500), write(folder / "large", 100_000, 500)
        long = write(folder / "long", 1000, 3700)
        training = data_folder() / "pan14" / "english-essays-train"
        cost_of(*SAMEHAND, "train", training, "--method", "similarity", "-o", folder / "model")
        predict = [*SAMEHAND, "predict", "-m", folder / "model"]
        two_cores(predict, small, folder)
        predict += ["-o", folder]
        runs = {
            "predict 10,000 pairs, two cores": [*predict, small, "--jobs", 2],
            "predict 100,000 pairs, two cores": [*predict, large, "--jobs", 2],
            "predict 1,000 pairs of 21,000 characters, one core": [*predict, long, "--jobs", 1],
            "train the ensemble on the 100,000 pairs": [*SAMEHAND, "train", large, "-o", folder / "sampled"],
            "train the ensemble on the 1,000 long pairs": [*SAMEHAND, "train", long, "-o", folder / "sampled"],
        }
        costs = ((title, cost_of(*command, environment=ONE_THREAD)) for title, command in runs.items())
        rows = ([title, f"{cost.seconds:.1f}", round(cost.megabytes)] for title, cost in costs)
        print_table(["run", "seconds", "peak MB"], rows)


if __name__ == "__main__":
    main()

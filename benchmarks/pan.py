"""Train on each PAN 2014 training set and score its test set: python -m benchmarks.pan METHOD..."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import samehand
from benchmarks.measuring import SAMEHAND, cost_of, print_table
from benchmarks.models import variants
from samehand.evaluation.bootstrap import interval, resampled
from samehand.evaluation.measures import final
from samehand.reading.answers import read_answers
from samehand.text.repeats import RepeatIndex, shingles
from training.data import data_folder

SETS = [
    "dutch-essays",
    "dutch-reviews",
    "english-essays",
    "english-novels",
    "greek-articles",
    "spanish-articles",
]


def unseen(training: Path, problems: list[samehand.Problem]) -> np.ndarray:
    """Which problems share no text with the training set, which is all that a method learns from."""
    language = problems[0].language
    texts = {text for problem in samehand.read_corpus(training).problems for text in problem.texts}
    index = RepeatIndex.build([shingles(text, language) for text in texts])
    return np.array([not any(len(index.same_as(shingles(text, language))) for text in p.texts) for p in problems])


def splits(name: str) -> tuple[Path, Path]:
    return data_folder() / "pan14" / f"{name}-train", data_folder() / "pan14" / f"{name}-test"


def rows(method: str, settings: dict[str, list[str]], seed: int, jobs: int | None) -> Iterator[list[object]]:
    """``settings`` are by set."""
    figures, draws = [], []
    cores = ["--jobs", jobs] if jobs else []
    for name, own in settings.items():
        options = ["--method", method, "--seed", seed, *(f"--set={setting}" for setting in own)]
        training, test = splits(name)
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model")
            costs = [
                cost_of(*SAMEHAND, "train", training, "-o", model, *options, *cores),
                cost_of(*SAMEHAND, "predict", test, "-m", model, "-o", folder, *cores),
            ]
            given, found = read_answers(Path(folder)), samehand.score(folder, test).measures
        problems = samehand.read_corpus(test).problems
        truth, answers = np.array([p.same for p in problems]), np.array([given[p.id] for p in problems])
        clean = unseen(training, problems)
        figures.append([found.auc, found.c_at_1, found.final, final(truth[clean], answers[clean])])
        draws.append(resampled(final, truth, answers, seed=len(draws)))
        seconds, megabytes = sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)
        spread = "{:.2f}-{:.2f}".format(*interval(draws[-1]))
        yield [
            name,
            *figures[-1][:3],
            spread,
            f"{figures[-1][3]:.3f} ({clean.sum()})",
            round(seconds),
            round(megabytes),
        ]
    means = np.mean(figures, axis=0).tolist()
    yield ["mean", *means[:3], "{:.2f}-{:.2f}".format(*interval(np.mean(draws, axis=0))), means[3], "", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for method in arguments.methods:
        tables: dict[str, dict[str, list[str]]] = {}
        for name in arguments.sets:
            for title, settings in variants(method, *splits(name)).items():
                tables.setdefault(title, {})[name] = [*map("=".join, settings.items()), *arguments.set]
        for title, by_set in tables.items():
            header = [title, "AUC", "c@1", "AUC x c@1", "95% interval", "no shared text (n)", "seconds", "MB"]
            print_table(header, rows(method, by_set, arguments.seed, arguments.jobs))


if __name__ == "__main__":
    main()

"""Why validation overrates PAN 2014's English novels, without their test set: python -m benchmarks.novels

An ensemble is trained on that set, and tried on other writers of fiction whom its built-in member never saw.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import samehand
from benchmarks.measuring import print_table
from benchmarks.models import quarters_of, variants
from samehand.evaluation.drawing import Lengths, Works, cut, draw_problems
from samehand.evaluation.folds import truth_of
from training.data import data_folder

PROBLEMS = 200
WORDS = {"fan fiction": 1500, "novels": 4000}


def cases(works: Works, words: int) -> dict[str, list[samehand.Problem]]:
    """Both lists have the same different-author problems."""
    rng = np.random.default_rng(0)
    drawn = draw_problems([works], PROBLEMS, Lengths((words,), (words,)), "en", rng)

    def from_one_work(problem: samehand.Problem) -> samehand.Problem:
        own = works[problem.authors[0]]
        whole = own[rng.integers(len(own))].split()
        halves = (" ".join(half) for half in (whole[: len(whole) // 2], whole[len(whole) // 2 :]))
        questioned, known = (cut([half], words, "en", rng) for half in halves)
        return replace(problem, questioned=questioned, known=known)

    return {"one work": [from_one_work(p) if p.same else p for p in drawn], "different works": drawn}


def rows() -> Iterator[list[object]]:
    training, quarters = data_folder() / "pan14" / "english-novels-train", quarters_of("en")
    absent = quarters.folds.absent(quarters.home("pan14/english-novels-train"))
    models = [samehand.train(training, jobs=1, **settings) for settings in variants("ensemble", training).values()]
    for genre, words in WORDS.items():
        works = {name: texts for name, texts in quarters.genres[genre].works.items() if name in absent}
        for source, problems in cases(works, words).items():
            truth, row = truth_of(problems), [f"{len(works)} writers of {genre}, {source}"]
            for model in models:
                wrong = np.mean(model.predict(problems)[~truth] > 0.5)
                row.append(f"{model.method.score(problems, truth):.3f} ({wrong:.0%})")
            yield row


if __name__ == "__main__":
    print_table(["AUC x c@1 (two writers taken for one)", "ensemble", "without outside data"], rows())

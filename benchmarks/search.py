"""The genetic search against random sampling, and its plot: python -m benchmarks.search"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import samehand
from benchmarks.measuring import print_table
from samehand.methods.moreau.fine_grained import FineGrained
from samehand.scoring.training import Training
from training.data import data_folder

SETS = ["dutch-essays", "spanish-articles"]
WAYS = {"genetic search": ({}, "#0072B2"), "random sampling": ({"elite": 0, "newcomers": 1}, "#D55E00")}
PLOT = Path(__file__).parent.parent / "docs" / "images" / "fitness.png"


def main() -> None:
    figure = Figure(figsize=(9, 3), layout="constrained")
    rows = []
    for name, axes in zip(SETS, figure.subplots(1, len(SETS), sharey=True), strict=True):
        training = Training.of(samehand.read_corpus(data_folder() / "pan14" / f"{name}-train").problems)
        for way, (settings, colour) in WAYS.items():
            histories, scores = [], []
            for train, test in training.folds(seed=0, count=2).splits:
                method, unseen = FineGrained(jobs=None, **settings).fit(training.subset(train)), training.subset(test)
                histories.append(method.learned().history)
                scores.append(method.score(unseen.problems, unseen.truth))
            best, mean = (np.mean([getattr(h, kind) for h in histories], axis=0) for kind in ("best", "mean"))
            rows.append(
                [name, way, min(h.configurations for h in histories), float(best.max()), float(np.mean(scores))]
            )
            generations = np.arange(1, len(best) + 1)
            axes.plot(generations, best, color=colour, label=f"{way}, best")
            axes.plot(generations, mean, color=colour, linestyle=":", label=f"{way}, mean")
        axes.set(title=name, xlabel="generation")
    figure.axes[0].set_ylabel("fitness (AUC x c@1)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(PLOT, dpi=110)
    print_table(["training set", "way", "configurations", "best fitness", "held out from both"], rows)


if __name__ == "__main__":
    main()

"""Ways to search and to finish, on held-out halves of training sets, and their plot: python -m benchmarks.search"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import samehand
from benchmarks.measuring import print_table
from samehand.methods.moreau.fine_grained import FineGrained
from samehand.scoring.training import Training
from training.data import data_folder

SETS = ["dutch-essays", "dutch-reviews", "greek-articles", "spanish-articles"]
WAYS = {
    "genetic search": ({}, "#0072B2"),
    "random sampling": ({"elite": 0, "newcomers": 1, "generations": 12}, "#D55E00"),
}
PLOT = Path(__file__).parent.parent / "docs" / "images" / "fitness.png"


def compare(searches: Path) -> None:
    figure = Figure(figsize=(10, 3), layout="constrained")
    scores: dict[str, list[float]] = {f"{way}, {finish}": [] for way in WAYS for finish in ("winner", "averaged")}
    for name, axes in zip(SETS, figure.subplots(1, len(SETS), sharey=True), strict=True):
        training = Training.of(samehand.read_corpus(data_folder() / "pan14" / f"{name}-train").problems)
        for way, (settings, colour) in WAYS.items():
            histories = []
            for half, (train, test) in enumerate(training.folds(seed=0, count=2).splits):
                state, unseen = searches / f"{name}-{half}-{way.replace(' ', '-')}.json", training.subset(test)
                method = FineGrained(average=True, checkpoint=str(state), resume=True, **settings)
                fitted = method.fit(training.subset(train)).learned()
                histories.append(fitted.history)
                scores[f"{way}, averaged"].append(method.score(unseen.problems, unseen.truth))
                fitted.others = []
                scores[f"{way}, winner"].append(method.score(unseen.problems, unseen.truth))
            best, mean = (np.mean([getattr(h, kind) for h in histories], axis=0) for kind in ("best", "mean"))
            generations = np.arange(1, len(best) + 1)
            axes.plot(generations, best, color=colour, label=f"{way}, best")
            axes.plot(generations, mean, color=colour, linestyle=":", label=f"{way}, mean")
        axes.set(title=name, xlabel="generation")
    rows = ([way, *np.reshape(found, (-1, 2)).mean(axis=1), np.mean(found)] for way, found in scores.items())
    print_table(["AUC x c@1, held out", *SETS, "mean"], rows)
    figure.axes[0].set_ylabel("fitness (AUC x c@1)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(PLOT, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=Path, help="a folder that keeps the searches between runs")
    with tempfile.TemporaryDirectory() as folder:
        compare(parser.parse_args().searches or Path(folder))


if __name__ == "__main__":
    main()

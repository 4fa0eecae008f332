"""Ways to search and to finish, on held-out halves of training sets, and their plot: python -m benchmarks.search"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import samehand
from benchmarks.measuring import print_table
from benchmarks.pan import SETS
from samehand.methods.moreau.fine_grained import FineGrained
from samehand.scoring.training import Training
from training.data import data_folder

WAYS = {"genetic search": (False, "#0072B2"), "random sampling": (True, "#D55E00")}
PLOT = Path(__file__).parent.parent / "docs" / "images" / "fitness.png"


def compare(searches: Path) -> None:
    figure = Figure(figsize=(10, 5), layout="constrained")
    scores = {way: {name: [] for name in SETS} for way in (*WAYS, "average=true")}
    for name, axes in zip(SETS, figure.subplots(2, 3, sharey=True).flat, strict=True):
        training = Training.of(samehand.read_corpus(data_folder() / "pan14" / f"{name}-train").problems)
        for way, (average, colour) in WAYS.items():
            histories = []
            for half, (train, test) in enumerate(training.folds(seed=0, count=2).splits):
                state, unseen = searches / f"{name}-{half}-{way.replace(' ', '-')}.json", training.subset(test)
                method = FineGrained(average=average, checkpoint=str(state), resume=True)
                fitted = method.fit(training.subset(train)).learned()
                histories.append(fitted.history)
                if average:
                    scores["average=true"][name].append(method.score(unseen.problems, unseen.truth))
                    fitted.others = []
                scores[way][name].append(method.score(unseen.problems, unseen.truth))
            best, mean = (np.mean([getattr(h, kind) for h in histories], axis=0) for kind in ("best", "mean"))
            generations = np.arange(1, len(best) + 1)
            axes.plot(generations, best, color=colour, label=f"{way}, best")
            axes.plot(generations, mean, color=colour, linestyle=":", label=f"{way}, mean")
        axes.set(title=name, xlabel="generation")
    means = {way: [np.mean(halves) for halves in found.values()] for way, found in scores.items()}
    rows = ([way, *found, np.mean(found)] for way, found in means.items())
    print_table(["AUC x c@1, held out", *SETS, "mean"], rows)
    figure.supylabel("fitness (AUC x c@1)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(PLOT, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=Path, help="a folder that keeps the searches between runs")
    with tempfile.TemporaryDirectory() as folder:
        compare(parser.parse_args().searches or Path(folder))


if __name__ == "__main__":
    main()

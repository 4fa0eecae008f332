"""The ensemble's members, removed and added, on the ten PAN training sets: python -m benchmarks.ablation"""

import argparse
from pathlib import Path

import numpy as np

import samehand
from benchmarks.measuring import print_table
from benchmarks.models import member_lacking
from benchmarks.validation import DEALINGS
from samehand.core.parallel import parallel_map
from samehand.evaluation.measures import auc, final
from samehand.methods.builtin_member import LENT
from samehand.methods.ensemble import MEMBERS, Ensemble, fuse
from samehand.scoring.style_space import VIEWS
from samehand.scoring.training import Training
from samehand.text.tokens import count_words
from training.data import data_folder

LIKENESS = [view.name for view in VIEWS]
DEFAULT = [*LIKENESS, "steadiness of punctuation", "forest", *LENT]
CHOICES = {
    "the default": DEFAULT,
    "without likeness": DEFAULT[len(LIKENESS) :],
    "without builtin": DEFAULT[: -len(LENT)],
    **{f"without {name}": [other for other in DEFAULT if other != name] for name in DEFAULT},
    **{f"with {name}": [*DEFAULT, name] for name in ("impostors", "lambdag")},
}


def figures(_: None, path: Path) -> list[float]:
    """Members are scored once, held out, and fused anew for each choice and each dealing of folds."""
    training = Training.of(samehand.read_corpus(path).problems)
    scores = Ensemble(members="+".join(MEMBERS), builtin=member_lacking(path)).fit(training).member_scores_

    def fused(names: list[str], seed: int) -> float:
        views, others = [name for name in names if name in LIKENESS], [name for name in names if name not in LIKENESS]
        _, held_out = fuse(views, others, scores, training, seed)
        return final(training.truth[held_out.positions], held_out.answers)

    return [float(np.mean([fused(names, seed) for seed in range(DEALINGS)])) for names in CHOICES.values()]


def length_auc(path: Path) -> float:
    """Far from 0.5 if the way that a set was built gives its answers away."""
    problems = samehand.read_corpus(path).problems
    words = np.array([count_words(problem.questioned, problem.language) for problem in problems])
    return auc(np.array([problem.same for problem in problems]), words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int)
    sets = sorted(data_folder().glob("pan1[45]/*-train"))
    table = np.array(parallel_map(figures, None, sets, parser.parse_args().jobs, "Sets", slow_items=True)).T
    dutch = sets.index(data_folder() / "pan15" / "dutch-train")
    rows = ([name, float(row.mean()), float(row[dutch])] for name, row in zip(CHOICES, table, strict=True))
    print_table(["members", "mean AUC x c@1 of ten sets", "cross-genre Dutch"], rows)
    print(f"The questioned length alone has an AUC of {length_auc(sets[dutch]):.2f} in cross-genre Dutch.")


if __name__ == "__main__":
    main()

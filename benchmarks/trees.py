"""How far small changes move Bartoli's tree abs under leave-one-out: python -m benchmarks.trees"""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

import samehand
from benchmarks.measuring import print_table
from samehand.evaluation.measures import c_at_1
from samehand.methods.differential import Differential, features
from samehand.scoring.regressors import fit_tree
from samehand.scoring.training import Training
from samehand.text.ngrams import Counts, count_ngrams
from samehand.text.symbols import TAG_CODES
from samehand.text.tagger import tag
from training.data import data_folder

PUBLISHED = {"english": 0.69, "greek": 0.53}
DRAWS = range(1, 6)
CHANGED_SHARE = 0.1
PRUNINGS = [(1, 0.0), (5, 0.01), (14, 0.01), (7, 0.05), (7, 0.1), (7, 0.2)]
"""The least cases in a leaf, and the share of variance that a split must explain."""

Groups = dict[str, np.ndarray]


def differences(training: Training, group: str) -> np.ndarray:
    """Selection uses no labels, so it is done once, not in each fold."""
    keep = Differential().plan(training).keep.get(group)
    selector = features.Selector(group, training.problems, training.language, keep)
    return selector.select(np.arange(len(training.truth)), ["abs"])[1][0]


def mistagged(training: Training, seed: int) -> Groups:
    rng = np.random.default_rng(seed)

    def count(_group: str, text: str, language: str, _cuts: np.ndarray) -> Counts:
        tags = tag(text, language)
        wrong = rng.random(len(tags)) < CHANGED_SHARE
        return count_ngrams(TAG_CODES[np.where(wrong, rng.permutation(tags), tags)], 1, 3)

    with patch.object(features, "count_group", count):
        return {"PG": differences(training, "PG")}


def thinned(groups: Groups, seed: int) -> Groups:
    rng = np.random.default_rng(seed)
    return {
        name: inputs[:, np.sort(rng.permutation(inputs.shape[1])[int(CHANGED_SHARE * inputs.shape[1]) :])]
        for name, inputs in groups.items()
    }


def left_out(
    groups: Groups, truth: np.ndarray, seed: int = 0, pruning: tuple[int, float] = (7, 0.01), balanced: bool = False
) -> Groups:
    """``balanced`` also leaves out one case of the other class, so that the training mean tells nothing."""
    rng, found = np.random.default_rng(seed), {name: np.zeros(len(truth)) for name in groups}
    for at in range(len(truth)):
        out = [at, rng.choice(np.flatnonzero(truth != truth[at]))] if balanced else [at]
        train = np.delete(np.arange(len(truth)), out)
        for name, inputs in groups.items():
            tree = fit_tree(inputs[train], truth[train], seed, least_leaf=pruning[0], pruning=pruning[1])
            found[name][at] = tree.predict(inputs[[at]])[0]
    return found


def rows(language: str) -> Iterator[list[object]]:
    training = Training.of(samehand.read_corpus(data_folder() / "pan15" / f"{language}-train").problems)
    groups = {name: differences(training, name) for name in Differential(groups="all").plan(training).groups}
    truth = training.truth
    usual = left_out(groups, truth)

    def row(change: str, runs: list[Groups]) -> list[object]:
        found = [c_at_1(truth, np.mean(list(run.values()), axis=0)) for run in runs]
        return [change, " ".join(f"{each:.2f}" for each in found), f"{min(found):.2f}-{max(found):.2f}"]

    yield row("none", [usual])
    yield row("ties between splits", [left_out(groups, truth, seed) for seed in DRAWS[:3]])
    yield row("a tenth of the tags redrawn", [usual | left_out(mistagged(training, seed), truth) for seed in DRAWS])
    yield row("a tenth of the features dropped", [left_out(thinned(groups, seed), truth) for seed in DRAWS])
    yield row("one group dropped", [{name: usual[name] for name in usual if name != gone} for gone in usual])
    yield row("leaf size and pruning", [left_out(groups, truth, pruning=pruning) for pruning in PRUNINGS])
    yield row("classes kept balanced", [left_out(groups, truth, seed, balanced=True) for seed in DRAWS[:3]])


def main() -> None:
    for language, published in PUBLISHED.items():
        print_table([f"{language}, published as {published}", "c@1", "range"], rows(language))


if __name__ == "__main__":
    main()

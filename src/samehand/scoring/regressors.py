"""Trees and SVMs: fitted by scikit-learn, then kept and evaluated as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from samehand.core.arrays import Array, ratio

# R's randomForest stops splitting a regression node at about this size.
_FOREST_LEAST_SPLIT = 5


@dataclass
class Trees:
    """The nodes of one or more regression trees. A leaf's children are the leaf itself."""

    roots: Array
    features: Array
    thresholds: Array
    children: Array
    values: Array

    def __post_init__(self) -> None:
        own = np.arange(len(self.values))[:, None]
        if self.children.shape != (len(own), 2) or (self.children < own).any() or (self.children >= len(own)).any():
            raise ValueError("a tree's nodes are out of order")

    @classmethod
    def of(cls, trees: Sequence[Any]) -> Self:
        """From the ``tree_`` of each fitted estimator."""
        sizes = np.array([tree.node_count for tree in trees])
        roots = np.cumsum(sizes) - sizes
        local = np.concatenate([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
        children = np.where(local < 0, np.arange(sizes.sum())[:, None], local + np.repeat(roots, sizes)[:, None])
        return cls(
            roots.astype(np.int32),
            np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            children.astype(np.int32),
            np.concatenate([tree.value[:, 0, 0] for tree in trees]),
        )

    def each(self, inputs: Array) -> Array:
        """Every tree's prediction, shape (rows, trees)."""
        inputs, rows = inputs.astype(np.float32), np.arange(len(inputs))[:, None]
        nodes = np.broadcast_to(self.roots, (len(inputs), len(self.roots)))
        while True:
            following = self.children[nodes, (inputs[rows, self.features[nodes]] > self.thresholds[nodes]).astype(int)]
            if (following == nodes).all():
                return np.asarray(self.values[nodes])
            nodes = following

    def predict(self, inputs: Array) -> Array:
        return np.asarray(self.each(inputs).mean(axis=1))


@dataclass
class Svm:
    """Support vector regression on standardised inputs. ``degree`` 0 means the RBF kernel."""

    mean: Array
    spread: Array
    supports: Array
    coefficients: Array
    intercept: float
    gamma: float
    degree: int

    def predict(self, inputs: Array) -> Array:
        kernel = _kernel(ratio(inputs - self.mean, self.spread), self.supports, self.gamma, self.degree)
        return np.asarray(kernel @ self.coefficients + self.intercept)


Regressor = Trees | Svm
RegressorName = Literal["forest", "svm", "tree"]


def fit_svm(inputs: Array, truth: Array, *, cost: float = 1.0, gamma: float = 1.0, degree: int = 0) -> Svm:
    """``gamma`` is relative to the usual 1 / features."""
    from sklearn.svm import SVR

    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    spread[spread < 1e-12] = 0
    standard, gamma = ratio(inputs - mean, spread), gamma / inputs.shape[1]
    with _unchecked():
        fitted = SVR(kernel="precomputed", C=cost).fit(_kernel(standard, standard, gamma, degree), truth.astype(float))
    supports = standard[fitted.support_]
    return Svm(mean, spread, supports, fitted.dual_coef_[0], float(fitted.intercept_[0]), gamma, degree)


def fit_tree(inputs: Array, truth: Array, seed: int, *, least_leaf: int = 7, pruning: float = 0.01) -> Trees:
    """The defaults are those of R's rpart: a split needs 20 cases, and must explain 1% of the variance."""
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(
        min_samples_split=max(2, 3 * least_leaf - 1),
        min_samples_leaf=least_leaf,
        ccp_alpha=pruning * truth.var(),
        random_state=seed,
    )
    with _unchecked():
        return Trees.of([tree.fit(inputs.astype(np.float32), truth.astype(float), check_input=False).tree_])


def bootstrap_bags(rows: int, trees: int, seed: int) -> Array:
    """How often each row is drawn for each tree, shape (trees, rows)."""
    return np.random.default_rng(seed).multinomial(rows, np.full(rows, 1 / rows), trees).astype(float)


def fit_forest(inputs: Array, truth: Array, bags: Array, seed: int) -> Trees:
    """A tree for each row of ``bags``, trying a third of the features at each split."""
    from sklearn.tree import DecisionTreeRegressor

    inputs, targets = np.asfortranarray(inputs, np.float32), truth.astype(float)
    tree = DecisionTreeRegressor(
        max_features=max(1, inputs.shape[1] // 3),
        min_samples_split=_FOREST_LEAST_SPLIT,
        random_state=np.random.RandomState(seed % 2**32),
    )
    with _unchecked():
        return Trees.of([tree.fit(inputs, targets, sample_weight=bag, check_input=False).tree_ for bag in bags])


def out_of_bag(inputs: Array, truth: Array, trees: int, seed: int) -> Array:
    """Each row's mean prediction by the trees of a forest that never drew it, or 0.5 if there are none."""
    bags = bootstrap_bags(len(truth), trees, seed)
    predictions, unseen = fit_forest(inputs, truth, bags, seed).each(inputs), bags.T == 0
    count = unseen.sum(axis=1)
    return np.where(count > 0, ratio((predictions * unseen).sum(axis=1), count), 0.5)


def _kernel(first: Array, second: Array, gamma: float, degree: int) -> Array:
    products = first @ second.T
    if degree:
        return np.asarray((gamma * products + 1) ** degree)
    distances = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * products
    return np.asarray(np.exp(-gamma * distances))


def _unchecked() -> Any:
    # On a hundred rows, scikit-learn's checks cost more than the fit.
    from sklearn import config_context

    return config_context(assume_finite=True, skip_parameter_validation=True)

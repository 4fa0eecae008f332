"""What a user's estimator learned, as JSON and numeric arrays, and back."""

import math
from collections import Counter
from importlib import import_module
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError

MAX_DEPTH = 30
# The only classes that a file can name. They score in Python, so a damaged one cannot mislead compiled code.
_SCIKIT_LEARN = {
    name: f"sklearn.{module}"
    for module, names in {
        "decomposition": "PCA TruncatedSVD",
        "discriminant_analysis": "LinearDiscriminantAnalysis",
        "feature_extraction.text": "CountVectorizer HashingVectorizer TfidfTransformer TfidfVectorizer",
        "linear_model": "LinearRegression LogisticRegression LogisticRegressionCV Ridge",
        "naive_bayes": "BernoulliNB GaussianNB MultinomialNB",
        "pipeline": "Pipeline",
        "preprocessing": "MaxAbsScaler MinMaxScaler Normalizer RobustScaler StandardScaler",
        "svm": "LinearSVC",
    }.items()
    for name in names.split()
}
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, Counter)}


def to_plain(value: Any, arrays: list[Array], where: str, depth: int = 0) -> Any:
    """A JSON scalar, or ``{kind: content}``. ``where`` names the value in an error."""

    def inner(item: Any, step: str = "") -> Any:
        return to_plain(item, arrays, where + step, depth + 1)

    kind = type(value)
    if depth > MAX_DEPTH:
        raise InputError(f"{where[:60]} contains itself, or is nested more than {MAX_DEPTH} deep")
    if isinstance(value, np.generic):
        return inner(value.item())
    if value is None or kind in (bool, int, str, float):
        return {"float": str(value)} if kind is float and not math.isfinite(value) else value
    if kind is np.ndarray and value.dtype.kind in "biuf":
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if kind is np.ndarray and value.dtype.kind == "U":
        return {"strings": value.tolist()}
    if kind is np.ndarray and value.dtype.kind == "O" and value.ndim == 1:
        return {"objects": list(map(inner, value))}
    if isinstance(value, type) and issubclass(value, np.number):
        return {"dtype": np.dtype(value).name}
    if kind in _COLLECTIONS.values():
        return {kind.__name__: list(map(inner, sorted(value, key=repr) if kind in (set, frozenset) else value))}
    if kind in _MAPPINGS.values():
        return {kind.__name__: [[inner(key), inner(item)] for key, item in value.items()]}
    if kind.__name__ in _SCIKIT_LEARN and kind is _scikit_learn(kind.__name__):
        return {kind.__name__: {key: inner(item, f".{key}") for key, item in vars(value).items()}}
    raise InputError(f"{where} holds a {kind.__name__}, which is not plain data")


def from_plain(data: Any, arrays: list[Array]) -> Any:
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    match kind:
        case "float":
            return float(content)
        case "array":
            return arrays[content].copy("K")
        case "strings":
            return np.array(content, str)
        case "objects":
            return np.fromiter((from_plain(item, arrays) for item in content), object)
        case "dtype":
            return np.dtype(content).type
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](from_plain(item, arrays) for item in content)
    if kind in _MAPPINGS:
        return _MAPPINGS[kind]({from_plain(key, arrays): from_plain(item, arrays) for key, item in content})
    return with_attributes(_scikit_learn(kind), {key: from_plain(item, arrays) for key, item in content.items()})


def with_attributes(kind: type, attributes: dict[str, Any]) -> Any:
    made: Any = object.__new__(kind)
    vars(made).update(attributes)
    return made


def _scikit_learn(name: str) -> Any:
    return getattr(import_module(_SCIKIT_LEARN[name]), name)

"""The map: two axes that keep as much of the distances as they can, and the features that go with each."""

from collections.abc import Callable, Sequence

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.jobs.explore.results import Axis, Loading
from samehand.text.naming import Occurrence
from samehand.text.views import Vocabulary

_LISTED = 8
# Among thousands of rare features, some follow any axis by chance.
_COMMONEST = 150

Namer = Callable[[int], tuple[str, str]]
"""A column's name and view."""


def scaling(squared: Array) -> tuple[Array, Array]:
    """Classical multidimensional scaling of squared distances: places, shape (texts, 2), and each axis's share."""
    centred = squared - squared.mean(axis=0)
    variances, axes = np.linalg.eigh((centred - centred.mean(axis=1, keepdims=True)) / -2)
    variances = np.where(variances > 1e-9 * variances[-1], variances, 0)[::-1]
    places = axes[:, ::-1][:, :2] * np.sqrt(variances[:2])
    # An axis has no direction of its own, so the farthest text is put on its high side.
    places *= np.sign(places[np.abs(places).argmax(axis=0), [0, 1]])
    return places, ratio(variances[:2], variances.sum())


def axis(places: Array, share: float, rates: Array, name: Namer) -> Axis:
    centred = rates - rates.mean(axis=0)
    correlations = ratio(places @ centred, np.linalg.norm(places) * np.linalg.norm(centred, axis=0))

    def strongest(sign: int) -> list[Loading]:
        found: dict[str, Loading] = {}
        for column in np.argsort(-sign * correlations, kind="stable"):
            if len(found) == _LISTED or sign * correlations[column] <= 0:
                break
            feature, view = name(column)
            found.setdefault(feature, Loading(feature, view, round(float(correlations[column]), 4)))
        return list(found.values())

    return Axis(float(share), strongest(1), strongest(-1))


def common_words(frequencies: Array, words: Sequence[str]) -> tuple[Array, Namer]:
    return frequencies[:, :_COMMONEST], lambda column: (words[column], "words")


def common_habits(counts: Array, used: Array, vocabulary: Vocabulary, texts: Sequence[str]) -> tuple[Array, Namer]:
    """The rates of each view's commonest features. Letter sequences mostly repeat the words, less readably."""
    rates, features = [], []
    for view, place, codes in zip(vocabulary.views, vocabulary.slices, vocabulary.codes, strict=True):
        own = counts[:, place]
        totals = own.sum(axis=0) * used[place] * (view.source != "characters")
        columns = np.argsort(-totals, kind="stable")[: min(_COMMONEST, np.count_nonzero(totals))]
        rates.append(ratio(own[:, columns], own.sum(axis=1, keepdims=True)))
        features += [(view, codes[column], int(own[:, column].argmax())) for column in columns]

    def name(column: int) -> tuple[str, str]:
        view, code, owner = features[column]
        text, language, kept = vocabulary.as_read(texts[owner]), vocabulary.language, vocabulary.kept
        orders = enumerate(view.ngrams(text, language, kept), view.shortest)
        length, grams = next((length, grams) for length, grams in orders if code in grams)
        return Occurrence(view, text, language, kept, int((grams == code).argmax()), length).name(), view.name

    return np.hstack(rates), name

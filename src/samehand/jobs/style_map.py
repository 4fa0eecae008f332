"""Places texts on a plane, so that those in a like style lie near each other."""

import numpy as np

from samehand.core.arrays import Array
from samehand.models.trained import Trained
from samehand.text.passages import equal_windows

_STRETCH_WORDS = 1000
_STRETCHES_A_WRITER = 6


def style_map(model: Trained, writers: dict[str, list[str]]) -> dict[str, Array]:
    """Classical scaling of the model's affinities. Each writer gets an array of shape (stretches, 2)."""
    stretches = {
        name: [
            "\n\n".join(window) for window in equal_windows(texts, _STRETCH_WORDS, _STRETCHES_A_WRITER, model.language)
        ]
        for name, texts in writers.items()
    }
    every = [text for texts in stretches.values() for text in texts]
    affinity = model.method.affinities(every, len(every))
    # A text's likeness to itself is mostly its own noise, which would push every point apart.
    np.fill_diagonal(affinity, -np.inf)
    np.fill_diagonal(affinity, affinity.max(axis=1))
    centring = np.eye(len(every)) - 1 / len(every)
    sizes, directions = np.linalg.eigh(centring @ affinity @ centring)
    places = (directions * np.sqrt(np.maximum(sizes, 0)))[:, :-3:-1]
    return dict(
        zip(stretches, np.split(places, np.cumsum([len(texts) for texts in stretches.values()])[:-1]), strict=True)
    )

"""Places texts on a plane, so that those in a like style lie near each other."""

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.explore.axes import scaling
from samehand.models.trained import Trained
from samehand.text.passages import even_pieces

_STRETCH_WORDS = 1000
_STRETCHES_A_WRITER = 6


def style_map(model: Trained, writers: dict[str, list[str]]) -> dict[str, Array]:
    """Classical scaling of the model's affinities. Each writer gets an array of shape (stretches, 2)."""
    stretches = {
        name: ["\n\n".join(piece) for piece in even_pieces(texts, _STRETCH_WORDS, model.language, _STRETCHES_A_WRITER)]
        for name, texts in writers.items()
    }
    every = [text for texts in stretches.values() for text in texts]
    affinity = model.method.affinities(every, len(every))
    # A text's likeness to itself is mostly its own noise, which would push every point apart.
    np.fill_diagonal(affinity, -np.inf)
    np.fill_diagonal(affinity, affinity.max(axis=1))
    places, _ = scaling(-2 * affinity)
    return dict(zip(stretches, np.split(places, np.cumsum(list(map(len, stretches.values())))[:-1]), strict=True))

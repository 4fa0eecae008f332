"""Where in a text the weight lies."""

from itertools import pairwise

import numpy as np

from samehand.core.arrays import Array, look_up
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary

_SHADED_TOKENS = 20


def shaded(text: str, each: Array, vocabulary: Vocabulary) -> list[tuple[str, float]]:
    tokens = tokenise(text, vocabulary.language)
    weights = np.zeros(len(tokens.text) + 1)
    for view, place, codes in zip(vocabulary.views, vocabulary.slices, vocabulary.codes, strict=True):
        for found in view.ngrams(text, vocabulary.language, vocabulary.kept):
            starts = np.arange(len(found)) if view.source == "characters" else tokens.starts[: len(found)]
            weights[starts] += look_up(codes, each[place], found)
    ends = tokens.sentence_ends()
    if len(ends) == 1:
        # Read without punctuation, a text would be one sentence in one shade.
        ends = np.append(np.arange(_SHADED_TOKENS, ends[0], _SHADED_TOKENS), ends)
    bounds = np.append(0, tokens.ends[ends - 1]).tolist()
    return [(tokens.text[start:end], float(weights[start:end].mean())) for start, end in pairwise(bounds)]

"""One side's texts for a report: each under its name, in paragraphs, with its sentences shaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from samehand.core.problems import Document
from samehand.text.normalise import normalise

# About five printed pages of each side, shared among its texts.
_CHARACTERS_SHOWN, _LEAST_OF_A_TEXT = 20_000, 1_000
_SHADES = 3
Sentences = Sequence[tuple[str, float]]


@dataclass
class ShownText:
    name: str
    paragraphs: list[list[tuple[int, str]]]
    """Stretches of text, each with a shade from -3 to 3."""
    cut: bool


@dataclass
class ShownSide:
    texts: list[ShownText]
    more: int
    shaded: bool


def shown(documents: Sequence[Document], shading: Sequence[Sentences] = ()) -> ShownSide:
    """Shades are relative to the side's own range."""
    weights = [abs(weight) for sentences in shading for _, weight in sentences]
    unit = float(np.quantile(weights or [0], 0.9)) or 1
    room, texts = _CHARACTERS_SHOWN, []
    for at, document in enumerate(documents):
        if room <= 0:
            break
        text, share = normalise(document.text), max(_LEAST_OF_A_TEXT, room // (len(documents) - at))
        stretches = _stretches(text, share, shading[at]) if shading else [(text[:share], 0.0)]
        paragraphs: list[list[tuple[int, str]]] = [[]]
        for stretch, weight in stretches:
            shade = round(float(np.clip(_SHADES * weight / unit, -_SHADES, _SHADES)))
            first, *later = stretch.split("\n\n")
            paragraphs[-1] += [(shade, first)] * bool(first)
            paragraphs += [[(shade, words)] * bool(words) for words in later]
        texts.append(ShownText(document.place, paragraphs, len(text) > share))
        room -= min(share, len(text))
    return ShownSide(texts, len(documents) - len(texts), any(weights))


def _stretches(text: str, most: int, sentences: Sentences) -> Sentences:
    """The text's own characters, cut where the sentences end.

    The sentences are as the model read them, without paragraph breaks and perhaps without capitals or punctuation.
    So they are matched to the text by counting letters.
    """
    counts = list(accumulate(sum(map(str.isalnum, sentence)) for sentence, _ in sentences))
    if not counts or not counts[-1]:
        return [(text[:most], 0.0)]
    scale, text = sum(map(str.isalnum, text)) / counts[-1], text[:most]
    letters, cuts = [at for at, character in enumerate(text) if character.isalnum()], [0]
    for count in counts[:-1]:
        if (passed := round(count * scale)) >= len(letters):
            break
        # Just after the space, so that an opening quote goes with its sentence.
        gap = letters[passed - 1] if passed else 0, letters[passed]
        cuts.append(max(text.rfind(" ", *gap), text.rfind("\n", *gap)) + 1 or letters[passed])
    spans = pairwise([*cuts, len(text)])
    return [(text[start:end], weight) for (start, end), (_, weight) in zip(spans, sentences, strict=False)]

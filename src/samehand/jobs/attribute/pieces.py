"""Cuts works into pieces of about one length, so that a long work and a short one can be compared."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from samehand.text.language import scaled
from samehand.text.passages import even_pieces
from samehand.text.tokens import count_words

# Round figures. The limits keep the matrices small whatever the size of the corpus.
_SHORT_PIECE, _LONG_PIECE = 500, 1500
_LEAST_WORK = 200
_MOST_PIECES, _MOST_OF_A_CANDIDATE, _MOST_OF_A_TEXT = 1000, 60, 24

Piece = list[str]
Work = list[Piece]


def piece_words(questioned_words: int, language: str) -> int:
    long = scaled(_LONG_PIECE, language)
    return long if questioned_words >= long else scaled(_SHORT_PIECE, language)


def cut(texts: Sequence[str], words: int, language: str, most: int = _MOST_OF_A_TEXT) -> Work:
    """Pieces of about ``words`` words."""
    total = count_words(texts, language)
    return even_pieces(texts, ceil(total / max(1, round(total / words))), language, most)


def pieces_each(writers: int) -> int:
    return min(_MOST_OF_A_CANDIDATE, max(2, _MOST_PIECES // writers))


def cut_works(texts: Sequence[str], words: int, language: str, most: int) -> list[Work]:
    """One writer's works, in an order that depends only on their content. Short messages are pooled."""
    works: list[list[str]] = []
    wanted = 0
    for text in sorted(texts):
        if wanted <= 0:
            works.append([])
            wanted = scaled(_LEAST_WORK, language)
        works[-1].append(text)
        wanted -= count_words([text], language)
    chosen = np.linspace(0, len(works) - 1, min(most, len(works))).astype(int)
    return [cut(works[at], words, language, most // len(chosen)) for at in chosen]

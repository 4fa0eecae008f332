"""Cutting texts into pieces of a given length."""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Array
from samehand.text.tokens import count_words, tokenise

_LEAST_HALVED_WORDS = 40


def even_pieces(texts: Sequence[str], words: int, language: str, most: int | None = None) -> list[list[str]]:
    """All of ``texts``, in as few equal pieces as keeps each within ``words``.

    If that is more than ``most`` pieces, so many of full length are spread over the texts. Pieces never overlap.
    """
    total = count_words(texts, language)
    count = max(1, -(-total // words))
    if most is not None and count > most:
        starts = np.linspace(0, total - words, most).astype(int)
        return _stretches(texts, starts, starts + words, language)
    bounds = np.arange(count + 1) * total // count
    return _stretches(texts, bounds[:-1], bounds[1:], language)


def _stretches(texts: Sequence[str], starts: Array, ends: Array, language: str) -> list[list[str]]:
    """Words are counted through the texts in an order that depends only on their content."""
    if len(starts) == 1 and ends[0] >= count_words(texts, language):
        return [list(texts)]
    stretches: list[list[str]] = [[] for _ in starts]
    before = 0
    for tokens in sorted((tokenise(text, language) for text in texts), key=lambda tokens: tokens.text):
        firsts, lasts = ((bounds - before).clip(0, tokens.words) for bounds in (starts, ends))
        for at in np.flatnonzero(lasts > firsts):
            stretches[at].append(tokens.excerpt(firsts[at], lasts[at]))
        before += tokens.words
    return stretches


def halves(texts: Sequence[str], language: str) -> list[list[str]]:
    """``texts`` in two parts of about equal length. A text is always cut at the same place, and a message never."""
    cut: list[tuple[str, int]] = []
    for tokens in sorted((tokenise(text, language) for text in texts), key=lambda tokens: tokens.text):
        middle = tokens.words // 2
        if tokens.words < _LEAST_HALVED_WORDS and len(texts) > 1:
            cut.append((tokens.text, tokens.words))
        else:
            cut += [(tokens.excerpt(0, middle), middle), (tokens.excerpt(middle, tokens.words), tokens.words - middle)]
    words = np.cumsum([count for _, count in cut])
    first = int(np.abs(2 * words[:-1] - words[-1]).argmin()) + 1
    return [[text for text, _ in part] for part in (cut[:first], cut[first:])]

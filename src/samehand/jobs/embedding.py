"""Texts as short unit vectors, whose products say how alike their styles are."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from samehand.core.arrays import Array, unit
from samehand.core.errors import InputError
from samehand.core.parallel import Workers, batches
from samehand.core.progress import track
from samehand.core.spelling import option
from samehand.models.builtin import settle_language
from samehand.models.trained import Trained
from samehand.reading.files import MOST_CHARACTERS
from samehand.scorer.vectors import VectorStage
from samehand.text.cache import CACHE
from samehand.text.language import get_language, other_language

SIZE = 2000
_TEXTS_AT_ONCE, _WORTH_WORKERS = 32, 1500

Texts = dict[str, list[str]]
"""By name. Several texts under one name are pooled."""


def has_words(texts: Sequence[str]) -> bool:
    return any(letter.isalpha() for text in texts for letter in text)


def require_words(texts: Texts) -> None:
    for name, own in texts.items():
        if not has_words(own):
            raise InputError(f"{name}: has no words, so it can have no vector. Leave it out.")
        if sum(map(len, own)) > MOST_CHARACTERS:
            raise InputError(f"{name}: is over the limit of {MOST_CHARACTERS:,} characters. Use a part.")


def one_language(texts: Texts) -> str:
    """Vectors of two languages lie in two spaces, so a mixture is refused."""
    language = settle_language([text for own in texts.values() for text in own])
    for name, own in texts.items():
        if other := other_language(own, language):
            raise InputError(
                f"{name}: seems to be in {get_language(other).name}, and others in {get_language(language).name}. "
                f"Embed each language apart, or {option('--language', 'give')} to read them all as one."
            )
    return language


def space_of(model: Trained) -> VectorStage:
    if (scorer := model.method.scorer) is None:
        raise InputError(f"{model.card.name}: has no vectors. Use a built-in model, or one of the method general.")
    return scorer.space


def features_for(space: VectorStage, size: int) -> Array:
    """The weightiest. Folding the others in at random found a text's author less often than leaving them out."""
    if not isinstance(size, Integral) or not 1 <= size <= space.vocabulary.size:
        raise InputError(f"The size is {size!r}. Give a whole number from 1 to {space.vocabulary.size:,}.")
    return space.by_weight[:size]


def embed(texts: Sequence[list[str]], space: VectorStage, size: int, jobs: int | None) -> Array:
    shared, some = (space, features_for(space, size)), list(batches(texts, _TEXTS_AT_ONCE))
    vectors = np.empty((len(texts), size), np.float32)
    with Workers(shared, jobs, slow_items=len(texts) >= _WORTH_WORKERS, joins_in=True) as workers:
        for at, rows in enumerate(track(workers.map(_embed, some), "Embedding", len(some))):
            vectors[at * _TEXTS_AT_ONCE :][: len(rows)] = rows
    return vectors


def _embed(shared: tuple[VectorStage, Array], texts: list[list[str]]) -> Array:
    space, features = shared
    counts = np.array([space.vocabulary.count(own) for own in texts])
    # These texts seldom come again, so keeping them would cost memory for nothing.
    CACHE.clear()
    return unit(np.ascontiguousarray(space.shrunk_vectors(counts)[:, features]))

"""Counted pieces of texts by writers who are not in the model that measures them. They are kept in build/exploring."""

import pickle
from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks.models import FOLDER, Quarters, rebuilt, without
from samehand.core.arrays import Array
from samehand.text.ngrams import Counts, tally
from samehand.text.tokens import tokenise
from samehand.text.views import Vocabulary
from training.data import data_folder
from training.genres import folders_of, load_genres

TUNING = {
    "es-novels": (1000, 2000, 5000),
    "ru-novels": (600, 2000, 5000),
    "it-novels": (500, 3000, 5000),
    "es-reviews-muchocine": (400,),
    "es-speeches-parlamint": (1000,),
    "es-email-rhelp": (300,),
    "nl-blogs-fronteers": (600,),
    "pt-blogs-tableless": (600,),
    "en-news-c50-others": (700,),
}
MOST_AUTHORS, MOST_WORKS, MOST_PIECES = 30, 20, 3


@dataclass
class Pieces:
    vocabulary: Vocabulary
    authors: Array
    works: Array
    turns: Array
    """Each piece's place in its work."""
    words: Array
    counts: Array
    by_model: Array
    tallies: list[Counts]


def _read(name):
    folders = sorted((data_folder() / "authors" / name).iterdir())
    return {author.name: [path.read_text("utf-8") for path in sorted(author.iterdir())] for author in folders}


@cache
def model_and_works(name):
    """Outside English, every second novelist is left out of a model of the language's novels."""
    language = name[:2]
    if name.endswith("-others"):
        model, works = model_and_works(name.removesuffix("-others"))
        return model, dict(list(works.items())[MOST_AUTHORS:])
    if language == "en":
        return Quarters("en").lacking(name), _read(name)
    if "novels" not in name:
        return without(language, [name]), _read(name)
    (genre,) = load_genres(language, [folder.name for folder in folders_of(language) if "novels" not in folder.name])
    tested = {author: genre.works[author] for author in sorted(genre.works)[::2]}
    return rebuilt(f"{language}-half-novels", lambda: [genre.without(tested)]), tested


@cache
def pieces(name, words):
    """A work of half the length or more gives at least one piece."""
    if (path := FOLDER.parent / "exploring" / f"{name}-{words}.pickle").exists():
        return Pieces(**pickle.loads(path.read_bytes()))
    model, works = model_and_works(name)
    space, rows = model.method.scorer.space, []
    for author in sorted(works, key=lambda author: -min(len(works[author]), 4))[:MOST_AUTHORS]:
        for work, text in enumerate(works[author][:MOST_WORKS]):
            tokens = tokenise(text, name[:2])
            turns = min(max(tokens.words // words, 2 * tokens.words >= words), MOST_PIECES if "novels" in name else 1)
            rows += [
                (author, f"{author}/{work}", at, tokens.excerpt(at * words, (at + 1) * words)) for at in range(turns)
            ]
    *labels, texts = zip(*rows, strict=True)
    counts, tokens = np.array([space.vocabulary.count([t]) for t in texts]), [tokenise(t, name[:2]) for t in texts]
    sizes, tallies = np.array([each.words for each in tokens]), [tally(each.codes[each.is_word]) for each in tokens]
    found = Pieces(space.vocabulary, *map(np.array, labels), sizes, counts, space.shrunk_vectors(counts), tallies)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(pickle.dumps(vars(found)))
    return found

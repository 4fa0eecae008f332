"""Sorts features into families that a reader knows, by where they occur."""

from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.scoring.explanation import Explanation
from samehand.text.grid import Grid
from samehand.text.language import get_language
from samehand.text.ngrams import MULTIPLIER, code_of
from samehand.text.tokens import Kind

FAMILIES = (
    "shared avoidance",
    "sentence openings",
    "punctuation",
    "spelling and parts of words",
    "capitals and numbers",
    "small words",
    "grammar and word order",
    "choice of words",
)
AVOIDANCE, OPENINGS, PUNCTUATION, SPELLING, CAPITALS, SMALL_WORDS, GRAMMAR, VOCABULARY = range(len(FAMILIES))
STARTING_POINT, NORMALISING = "starting point", "normalising"
# A guess: past these, a language's commonest words start to be about something.
_SMALL_WORDS = 120


def classify(grid: Grid, usual: Array) -> tuple[Array, Array]:
    """Each feature's family, and whether it names a word that may come from the subject."""
    vocabulary, records = grid.vocabulary, grid.records
    sources = np.repeat([view.source for view in vocabulary.views], list(map(len, vocabulary.codes)))
    present, of_letters = grid.places >= 0, grid.levels == 1
    first = np.where(of_letters, np.searchsorted(grid.ends, grid.places, side="right"), grid.places).clip(0)
    end = np.where(of_letters, np.searchsorted(grid.starts, grid.places + grid.lengths), first + grid.lengths)

    def within(flags: Array, skipped: int = 0) -> Array:
        sums = np.append(0, np.cumsum(flags))
        return np.asarray(sums[end.clip(0, len(flags))] > sums[(first + skipped).clip(0, len(flags))])

    is_word = records["kind"] != Kind.MARK
    other = is_word & ~np.isin(records["code"], _small_words(grid, usual))
    hidden = is_word & ~np.isin(records["code"], vocabulary.kept)
    named = ((sources == "tokens") & within(other)) | ((sources == "masked") & within(other & ~hidden))
    # Without spaces, a run of characters is a word or a phrase, and not a spelling.
    spelled = of_letters & (get_language(vocabulary.language).word_size == 1)
    named |= of_letters & ~spelled & within(other)
    tests = {
        AVOIDANCE: ~present,
        OPENINGS: ~of_letters & (sources != "shape") & within(is_word & np.append(False, records["stop"][:-1]), 1),
        PUNCTUATION: within(~is_word),
        SPELLING: spelled,
        CAPITALS: sources == "shape",
        SMALL_WORDS: ~within(other) & (sources != "tags"),
        GRAMMAR: ~named,
    }
    return np.select(list(tests.values()), list(tests), VOCABULARY), named


def _small_words(grid: Grid, usual: Array) -> Array:
    vocabulary = grid.vocabulary
    grams = np.concatenate(vocabulary.codes)
    single = np.flatnonzero(np.isin(grams, vocabulary.kept + MULTIPLIER))
    single = single[np.unique(grams[single], return_index=True)[1]]
    commonest = grams[single[np.argsort(-usual[single].astype(float), kind="stable")[:_SMALL_WORDS]]] - MULTIPLIER
    language = get_language(vocabulary.language)
    listed = np.array(
        [code_of(word) for word in f"{language.function_words} {language.closed_words}".split()], np.uint64
    )
    return np.concatenate([commonest, listed])


def family_rows(explanation: Explanation, families: Array | None) -> list[dict[str, Any]]:
    """They add up to the raw score. A share is of all the families' weight, whichever way each points."""
    parts, constants = explanation.parts, {STARTING_POINT: explanation.baseline}
    if families is not None and explanation.terms is not None:
        sums = np.bincount(families, explanation.terms, len(FAMILIES))
        parts = {FAMILIES[at]: float(sums[at]) for at in np.unique(families)}
        parts |= {f"{name} (as a whole)": part for name, part in explanation.unsplit.items() if part}
        constants = {NORMALISING: sum(explanation.parts.values()) - sum(parts.values())} | constants
    weight = sum(map(abs, parts.values())) or 1.0
    ordered = sorted(parts.items(), key=lambda pair: -pair[1])
    return [
        *({"name": name, "contribution": part, "share": abs(part) / weight} for name, part in ordered),
        *({"name": name, "contribution": part, "share": None} for name, part in constants.items()),
    ]

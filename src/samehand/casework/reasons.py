"""Why a case got its score: the views' shares, the habits that weigh most, and where they lie."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from samehand.core.arrays import Array, look_up, ratio
from samehand.core.problems import Problem
from samehand.models.trained import Trained
from samehand.scoring.explanation import Explanation
from samehand.text.naming import Occurrence
from samehand.text.ngrams import ngrams_by_order
from samehand.text.symbols import word_shapes
from samehand.text.tokens import count_words, tokenise
from samehand.text.views import View, Vocabulary

HABITS_A_SIDE = 8
_CANDIDATES = 60
# A guess: a rate this alike in everyone's text is the script's, such as Chinese having no capitals.
_SAME_RATE = 0.02
_SHADED_TOKENS = 20


@dataclass
class Reasons:
    explanation: Explanation
    pieces: Sequence[Problem]
    questioned: Sequence[str]
    known: Sequence[str]

    @classmethod
    def of(cls, model: Trained, pieces: Sequence[Problem], questioned: Sequence[str], known: Sequence[str]) -> Self:
        return cls(Explanation.mean([model.method.explain(piece) for piece in pieces]), pieces, questioned, known)

    def evidence(self) -> dict[str, Any]:
        """``baseline`` and the views' contributions add up to the raw score."""
        views = [{"name": name, "contribution": part} for name, part in self.explanation.parts.items()]
        found = {"baseline": self.explanation.baseline, "views": views, "for": [], "against": []}
        terms, vocabulary = self.explanation.terms, self.explanation.vocabulary
        return found if terms is None or vocabulary is None else found | self._habits(terms, vocabulary)

    def _habits(self, terms: Array, vocabulary: Vocabulary) -> dict[str, list[dict[str, Any]]]:
        """A feature that several views share is one habit. One that neither side shows cannot be named."""
        language = vocabulary.language
        sides = [{tuple(getattr(piece, side)) for piece in self.pieces} for side in ("questioned", "known")]
        texts = [[text for piece in sorted(side) for text in piece] for side in sides]
        rates = [1000 * vocabulary.count(side) / max(1, count_words(side, language)) for side in texts]
        rates.append(_per_thousand_words(np.asarray(self.explanation.usual), vocabulary))
        _, firsts, same_code = np.unique(np.concatenate(vocabulary.codes), return_index=True, return_inverse=True)
        weights = np.bincount(same_code, terms) * (rates[0] + rates[1] > 0)[firsts]
        weights *= (np.ptp(rates, axis=0) > _SAME_RATE * np.max(rates, axis=0))[firsts]
        habits: dict[str, list[dict[str, Any]]] = {}
        for side, sign in (("for", 1), ("against", -1)):
            named: dict[str, dict[str, Any]] = {}
            for at in np.argsort(-sign * weights, kind="stable")[:_CANDIDATES]:
                if sign * weights[at] <= 0 or len(named) == HABITS_A_SIDE:
                    break
                found = [
                    _find(firsts[at], own, vocabulary) if rate[firsts[at]] else None
                    for own, rate in zip(texts, rates, strict=False)
                ]
                first = next(filter(None, found))
                habit = {"habit": first.name(), "view": first.view.name, "feature": int(firsts[at])}
                habit |= dict(
                    zip(("questioned", "known", "others"), (float(r[firsts[at]]) for r in rates), strict=True)
                )
                examples = {
                    role: place.example() for role, place in zip(("questioned", "known"), found, strict=True) if place
                }
                named.setdefault(first.name(), habit | {"contribution": float(weights[at]), "examples": examples})
            habits[side] = list(named.values())
        return habits

    def shading(self) -> list[list[tuple[str, float]]]:
        """Each questioned text's sentences, with the mean weight of the features found in their characters."""
        terms, vocabulary = self.explanation.terms, self.explanation.vocabulary
        if terms is None or vocabulary is None:
            return [[(tokenise(text).text, 0.0)] for text in self.questioned]
        each = ratio(terms, vocabulary.count(self.questioned))
        return [_shaded(vocabulary.as_read(text), each, vocabulary) for text in self.questioned]


def _per_thousand_words(counts: Array, vocabulary: Vocabulary) -> Array:
    """The shape view counts the words."""
    is_word = np.isin(np.concatenate(vocabulary.codes), ngrams_by_order(word_shapes(), 1, 1)[0])
    return ratio(1000.0 * counts, float(counts[is_word].sum()))


def _ngrams(text: str, view: View, vocabulary: Vocabulary) -> Iterator[tuple[int, Array]]:
    return enumerate(view.ngrams(text, vocabulary.language, vocabulary.kept), view.shortest)


def _find(feature: int, texts: Sequence[str], vocabulary: Vocabulary) -> Occurrence | None:
    views = zip(vocabulary.views, vocabulary.slices, vocabulary.codes, strict=True)
    view, code = next((view, codes[feature - place.start]) for view, place, codes in views if feature < place.stop)
    for text in map(vocabulary.as_read, texts):
        for length, codes in _ngrams(text, view, vocabulary):
            if len(places := np.flatnonzero(codes == code)):
                return Occurrence(
                    view, text, vocabulary.language, vocabulary.kept, int(places[len(places) // 2]), length
                )
    return None


def _shaded(text: str, each: Array, vocabulary: Vocabulary) -> list[tuple[str, float]]:
    tokens = tokenise(text, vocabulary.language)
    weights = np.zeros(len(tokens.text) + 1)
    for view, place, codes in zip(vocabulary.views, vocabulary.slices, vocabulary.codes, strict=True):
        for _, found in _ngrams(text, view, vocabulary):
            starts = np.arange(len(found)) if view.source == "characters" else tokens.starts[: len(found)]
            weights[starts] += look_up(codes, each[place], found)
    ends = tokens.sentence_ends()
    if len(ends) == 1:
        # Read without punctuation, a text would be one sentence in one shade.
        ends = np.append(np.arange(_SHADED_TOKENS, ends[0], _SHADED_TOKENS), ends)
    bounds = np.append(0, tokens.ends[ends - 1]).tolist()
    return [(tokens.text[start:end], float(weights[start:end].mean())) for start, end in pairwise(bounds)]

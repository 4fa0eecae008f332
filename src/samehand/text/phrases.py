"""Every word and short pattern in a set of texts, with the way back to where each is used."""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Array
from samehand.text.ngrams import code_of, codes_of, ngrams_by_order
from samehand.text.tokens import Kind, Tokens, tokenise

GAP = "…"
# Each shape's length in tokens. A frame is three words with any word in the middle.
SHAPES = {"token": 1, "pair": 2, "triple": 3, "frame": 3}
_ALWAYS_CAPITAL = codes_of(("i", "i'm", "i'd", "i'll", "i've"))
# Single or double is the publisher's choice, and would head the patterns of any two books that differ in it.
_QUOTES = codes_of("'\"")
_CONTEXT_CHARACTERS = 45


class Phrases:
    """The texts' tokens end to end. No pattern spans two texts."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self.tokens = [tokenise(text, language) for text in texts]
        self.codes = np.concatenate([each.codes for each in self.tokens])
        self.kinds = np.concatenate([each.kinds for each in self.tokens])
        self.starts = np.concatenate([each.starts for each in self.tokens])
        self.ends = np.concatenate([each.ends for each in self.tokens])
        self.owners = np.repeat(np.arange(len(texts)), [len(each.codes) for each in self.tokens])
        self.is_word = self.kinds != Kind.MARK
        self.words = int(self.is_word.sum())
        self.places = np.maximum(np.cumsum(self.is_word) - 1, 0)
        """The word that each token is, or follows."""

    def uses(self, shape: str, barred: Array) -> tuple[Array, Array]:
        """The code and first token of every use. Patterns hold none of the ``barred`` tokens."""
        length = SHAPES[shape]
        at = np.arange(max(0, len(self.codes) - length + 1))
        at = at[self.owners[at] == self.owners[at + length - 1]]
        allowed = ~np.isin(self.codes, np.append(_QUOTES, barred) if length > 1 else _QUOTES)
        allowed &= self.is_word | (shape != "frame")
        at = at[np.all([allowed[at + step] for step in range(length)], axis=0)]
        if shape == "frame":
            return ngrams_by_order(np.column_stack([self.codes[at], self.codes[at + 2]]).ravel(), 2, 2)[0][::2], at
        return ngrams_by_order(self.codes, length, length)[0][at], at

    def spelled(self, at: int, shape: str) -> str:
        text: str = self.tokens[self.owners[at]].text
        if shape == "frame":
            return f" {GAP} ".join(text[self.starts[end] : self.ends[end]] for end in (at, at + 2))
        return text[self.starts[at] : self.ends[at + SHAPES[shape] - 1]]

    def in_context(self, at: int, shape: str) -> tuple[str, str, str]:
        """What comes before a use, the use, and what follows, in whole words where the script has spaces."""
        text, start, end = self.tokens[self.owners[at]].text, self.starts[at], self.ends[at + SHAPES[shape] - 1]
        before, after = text[max(0, start - _CONTEXT_CHARACTERS) : start], text[end : end + _CONTEXT_CHARACTERS]
        if start > _CONTEXT_CHARACTERS:
            before = before.split(" ", 1)[-1]
        if end + _CONTEXT_CHARACTERS < len(text):
            after = after.rsplit(" ", 1)[0]
        return before, text[start:end], after


def capitalised(sets: Sequence[Phrases]) -> Array:
    """The codes of words that mostly have a capital, and not just at a sentence's start: names, above all."""
    codes, index = np.unique(np.concatenate([each.codes for each in sets]), return_inverse=True)
    capital = np.concatenate([np.isin(each.kinds, (Kind.CAPITALISED, Kind.UPPER)) for each in sets])
    after_word = np.concatenate([_after_word(tokens) for each in sets for tokens in each.tokens])
    uses, capitals, inside = (np.bincount(index, weights) for weights in (None, capital, capital & after_word))
    return np.setdiff1d(codes[(capitals >= 0.75 * uses) & (inside >= 0.1 * uses)], _ALWAYS_CAPITAL)


def _after_word(tokens: Tokens) -> Array:
    """Whether each token follows a word, or an abbreviation such as "Mr."."""
    follows = np.append(False, tokens.is_word | (tokens.codes == code_of(".")))
    follows[tokens.sentence_ends()] = False
    return follows[:-1]

"""The observation types of the fine-grained strategy, as counts in one text."""

import numpy as np

from samehand.core.arrays import Array
from samehand.text.ngrams import MULTIPLIER, Counts, count_ngrams, tally
from samehand.text.symbols import MASK, is_among, symbols
from samehand.text.tokens import tokenise

# One letter a position: Token, Part of speech, Stop word or mask, Character, or _ for a skipped token.
PATTERNS = {
    **{f"token {n}-grams": "T" * n for n in (1, 2, 3)},
    **{f"character {n}-grams": "C" * n for n in (3, 4, 5)},
    **{f"POS {n}-grams": "P" * n for n in (1, 2, 3, 4)},
    "token POS": "TP",
    "POS token": "PT",
    "POS token POS": "PTP",
    "token _ POS": "T_P",
    "token _ token": "T_T",
    **{f"stop-word {n}-grams": "S" * n for n in (3, 4, 5)},
}
LENGTH_CLASSES = "token length classes"
TYPE_TOKEN_RATIO = "type-token ratio"
OBSERVATION_TYPES = [*PATTERNS, LENGTH_CLASSES, TYPE_TOKEN_RATIO]
STOP_WORDS = {"nl": 100}
USUAL_STOP_WORDS = 200
# The paper's six classes overlap at their ends. These are the longest tokens in the first five.
_CLASS_ENDS = [2, 4, 6, 8, 10]


def needs_tags(kind: str) -> bool:
    return "P" in PATTERNS.get(kind, "")


def observe(kind: str, text: str, language: str, stop_words: Array) -> tuple[Counts, float]:
    """The counts, and the total that makes them relative frequencies."""
    tokens = tokenise(text, language)
    if kind == TYPE_TOKEN_RATIO:
        distinct = len(np.unique(tokens.codes))
        return Counts(np.zeros(1, np.uint64), np.array([distinct], np.float32)), max(1, len(tokens.codes))
    if kind == LENGTH_CLASSES:
        found = tally(np.searchsorted(_CLASS_ENDS, tokens.records["length"]).astype(np.uint64))
    elif "C" in (pattern := PATTERNS[kind]):
        found = count_ngrams(symbols(text, language, "characters", stop_words), len(pattern), len(pattern))
    else:
        rows = {"T": tokens.codes, "S": np.where(is_among(tokens.codes, stop_words), tokens.codes, MASK)}
        if needs_tags(kind):
            rows["P"] = symbols(text, language, "tags", stop_words)
        codes = np.ones(max(0, len(tokens.codes) - len(pattern) + 1), np.uint64)
        for offset, letter in enumerate(pattern):
            if letter != "_":
                codes = codes * MULTIPLIER + rows[letter][offset : offset + len(codes)]
        found = tally(codes)
    return found, max(1, float(found.counts.sum()))

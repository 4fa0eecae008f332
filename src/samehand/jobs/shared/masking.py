"""Hides the words that carry a text's subject, letter for letter, after Stamatatos (EACL 2017)."""

from dataclasses import replace
from itertools import compress

import numpy as np
import regex

from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.core.spelling import option
from samehand.jobs.shared.case import as_cut
from samehand.scoring.cohort import Reference
from samehand.text.language import get_language
from samehand.text.normalise import normalise
from samehand.text.symbols import symbols
from samehand.text.tagger import has_tagger
from samehand.text.tokens import tokenise

_WORD = regex.compile(r"[\p{L}\p{M}]+")
# The end of "Ann's" or "they'll" is grammar, whatever stands before it.
_WORD_BUT_NO_ENDING = regex.compile(r"(?<![\p{L}\p{M}])(?!(?<=\p{L}['’])\p{L}{1,2}\b)[\p{L}\p{M}]+|\d+")


def require_maskable(language: str) -> None:
    if not has_tagger(language):
        raise InputError(
            f"samehand cannot tell content words from grammar in {get_language(language).name}, so it cannot mask "
            f"them. {option('--mask-content', 'Drop')}."
        )


def masked_text(text: str, language: str) -> str:
    """Grammar words, marks, capitals and lengths stay: "Ann's 12 cats, and I" becomes "Xxx's 00 xxxx, and I"."""
    tokens = tokenise(text, language)
    is_grammar = symbols(text, language, "grammar", np.zeros(0)) == tokens.codes
    kept = set(_WORD.findall(" ".join(compress(tokens.forms(), is_grammar)).lower()))

    def mask(found: regex.Match[str]) -> str:
        if normalise(word := found[0]).lower() in kept:
            return word
        return "".join("0" if letter.isdigit() else "X" if letter.isupper() else "x" for letter in word)

    return _WORD_BUT_NO_ENDING.sub(mask, text)


def masked_reference(reference: Reference, language: str) -> Reference:
    return replace(reference, texts=[masked_text(text, language) for text in reference.texts])


def masked(document: Document, language: str) -> Document:
    """Every character keeps its place, so a report can still quote the words as they were written."""
    return as_cut(document, masked_text(document.text, language))

"""Universal Dependencies tags, moved onto the tokens that samehand's tokeniser makes."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.text.normalise import normalise
from samehand.text.tagger import TAGS
from samehand.text.tokens import Kind, Tokens, tokenise


def surface_tokens(block: str) -> Iterator[tuple[str, str, bool]]:
    """Each written token's form, tag, and whether a space follows.

    A multiword token ("del", "don't") takes the tag of its first word.
    """
    rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
    covered_until = 0
    for number, row in enumerate(rows):
        first, _, last = row[0].partition("-")
        if int(first) > covered_until:
            yield row[1], rows[number + 1 if last else number][3], "SpaceAfter=No" not in row[9]
            covered_until = int(last or first)


def tagged_sentence(block: str, language: str) -> tuple[Tokens, Array]:
    """A token takes the tag of its first character; a mark split from inside a word is punctuation."""
    text, tags, whole = "", [], []
    for form, tag, spaced in surface_tokens(block):
        form = normalise(form)
        if text.endswith("-") and form.startswith("-"):
            form = form[1:]
        # Some treebanks put a space after an elision, where writers put none.
        elided = len(form) > 1 and form.endswith("'") and language in ("fr", "it")
        text += form + (" " if spaced and not elided else "")
        letters = len(form.replace(" ", ""))
        tags += [TAGS.index(tag if tag in TAGS else "X")] * letters
        whole += [not any(map(str.isalnum, form))] * letters
    tokens = tokenise(text, language)
    lengths = tokens.records["length"].astype(int)
    if lengths.sum() != len(tags):
        raise ValueError(f"normalising changed the length of {text!r}")
    firsts = np.cumsum(lengths) - lengths
    inside_word = (tokens.kinds == Kind.MARK) & ~np.array(whole)[firsts]
    return tokens, np.where(inside_word, TAGS.index("PUNCT"), np.array(tags)[firsts])


def read_treebank(path: Path, language: str) -> list[tuple[Tokens, Array]]:
    blocks = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
    return [tagged_sentence(block, language) for block in blocks]

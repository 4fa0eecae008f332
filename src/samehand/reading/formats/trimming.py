"""Keeps the author's own words of a document in any format, and counts the rest."""

import re
from collections import Counter

from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.references import reference_lists
from samehand.text.tokens import count_words

_GUTENBERG_START = re.compile(
    r"^[ *]*START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*{3}", re.MULTILINE | re.IGNORECASE
)
_GUTENBERG_END = re.compile(r"^[ *]*END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.MULTILINE | re.IGNORECASE)


def own_words(fragments: list[Fragment], keep_all: bool) -> tuple[str, dict[str, int]]:
    """The text to analyse, and the number of words left out of each kind."""
    if keep_all:
        return "".join(fragment.text for fragment in fragments), {}
    text = "".join(fragment.text for fragment in fragments if not fragment.kind)
    aside = [fragment for fragment in fragments if fragment.kind]
    if start := _GUTENBERG_START.search(text):
        aside.append(Fragment(text[: start.end()], f.BOILERPLATE))
        text = text[start.end() :]
    if end := _GUTENBERG_END.search(text):
        aside.append(Fragment(text[end.start() :], f.BOILERPLATE))
        text = text[: end.start()]
    kept, done = [], 0
    for first, last in reference_lists(text):
        kept.append(text[done:first])
        aside.append(Fragment(text[first:last] + "\n", f.REFERENCES))
        done = last
    text = "".join(kept) + text[done:]
    parts: dict[str, list[str]] = {}
    for fragment in aside:
        parts.setdefault(fragment.kind, []).append(fragment.text)
    return text, dict(+Counter({kind: count_words(["".join(texts)]) for kind, texts in parts.items()}))

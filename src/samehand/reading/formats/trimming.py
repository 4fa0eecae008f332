"""Keeps the author's own words of a document in any format, and counts the rest."""

import re
from collections import Counter

from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.text.tokens import count_words

_GUTENBERG_START = re.compile(
    r"^[ *]*START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*{3}", re.MULTILINE | re.IGNORECASE
)
_GUTENBERG_END = re.compile(r"^[ *]*END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.MULTILINE | re.IGNORECASE)
_REFERENCE_HEADING = re.compile(
    r"^[ \t#*\d.]{0,8}(?:references?(?: list)?|bibliogra(?:phy|phie|f[ií]a|fie)|(?:works|literature) cited|sources"
    r"|literatuur(?:lijst)?|bronnen(?:lijst)?|referenties|referencias|obras citadas|literatur(?:verzeichnis)?"
    r"|quellen(?:verzeichnis)?|références|riferimenti|referências|βιβλιογραφ[ίι]α|αναφορ[έε]ς)[ \t:*\r]{0,6}$",
    re.MULTILINE | re.IGNORECASE,
)
_CITATION = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|\bn\.d\.")
# A reference list has a year or a link about every 20 words, and prose under such a heading has far fewer.
_MOST_WORDS_A_CITATION = 45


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
    for heading in list(_REFERENCE_HEADING.finditer(text))[-1:]:
        listed = text[heading.end() :]
        if heading.start() > len(text) / 4 and len(listed.split()) <= _MOST_WORDS_A_CITATION * len(
            _CITATION.findall(listed)
        ):
            aside.append(Fragment(text[heading.start() :], f.REFERENCES))
            text = text[: heading.start()]
    parts: dict[str, list[str]] = {}
    for fragment in aside:
        parts.setdefault(fragment.kind, []).append(fragment.text)
    return text, dict(+Counter({kind: count_words(["".join(texts)]) for kind, texts in parts.items()}))

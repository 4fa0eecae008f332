"""Checks the words that a reader gives, whatever the format.

A flaw's message has no subject: `remarks` adds the file's name, which is not final until an archive has been read.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from samehand.core.errors import InputError, about
from samehand.core.notices import WEAK_AT_MOST, Notice
from samehand.core.problems import Document, grouped
from samehand.reading.lookalikes import restored
from samehand.reading.mojibake import redecoded
from samehand.reading.symptoms import DISGUISED, GARBLED, HEADERS, MISREAD, STAMPS, SYMPTOMS, TEXT_SPEAK, message_for
from samehand.text.detector import likeliest
from samehand.text.language import UNDETERMINED, detect_language, get_language

_CHARACTERS_A_WORD = 6
# A shorter message shows too little alone, and is checked together with its writer's other short ones.
_ALONE_FROM = 1500
# A book is judged by this many stretches of this length.
_STRETCHES, _STRETCH = 30, 2000
# In matches for each word: damage that limits the ratio, and damage that leaves nothing to weigh. Both are guesses.
_HEAVY, _GROSS = 0.03, 0.4
_LEAST_GROSS = 30
_LANGUAGE_WINDOW = 400
_FIRST_WINDOWS, _MOST_WINDOWS = 5, 20
_FOREIGN_SHARE = 0.2
# Too alike for the detector to tell apart within one text.
_KIN = ({"da", "no", "nb", "nn"}, {"sr", "hr", "bs"}, {"id", "ms"}, {"nl", "af"}, {"pt", "gl"}, {"el", "grc"})
_MOST_SPEAKERS_DETECTED = 100
_JOINER_IN_A_WORD = re.compile("[\u200c\u200d\u034f](?<=[a-zA-Z].)[\u200c\u200d\u034f]*(?=[a-zA-Z])")


def checked(documents: list[Document]) -> list[Document]:
    """One file's documents, repaired where that is safe, and with their flaws."""
    result = list(documents)
    speakers = grouped(range(len(documents)), lambda at: documents[at].author)
    for number, places in enumerate(sorted(speakers.values(), key=len, reverse=True)):
        short = [at for at in places if len(documents[at].text) < _ALONE_FROM]
        for group in filter(None, [short, *([at] for at in places if len(documents[at].text) >= _ALONE_FROM)]):
            found = _examined([documents[at] for at in group], may_refuse=len(documents) == 1)
            for at, document in zip(group, found, strict=True):
                result[at] = document
        if number < _MOST_SPEAKERS_DETECTED and (flaw := _second_language(_joined([result[at] for at in places]))):
            for at in places:
                result[at] = _with(result[at], flaw)
    return result


def checked_if_built(documents: Sequence[Document]) -> list[Document]:
    """Also check the documents that a caller made. Those from a reader have a digest, and were checked then."""
    result = []
    for document in documents:
        with about(document.place):
            result += [document] if document.sha256 or document.flaws else checked([document])
    return result


def _examined(documents: list[Document], *, may_refuse: bool) -> list[Document]:
    documents = [_repaired(document, redecoded(document.text), MISREAD) for document in documents]
    whole = restored(_joined(documents))
    starts = accumulate((len(document.text) + 1 for document in documents), initial=0)
    documents = [
        _repaired(document, _JOINER_IN_A_WORD.sub("", whole[start : start + len(document.text)]), DISGUISED)
        for document, start in zip(documents, starts, strict=False)
    ]
    flaws = tuple(_symptoms(_joined(documents), may_refuse))
    return [_with(document, *flaws) for document in documents] if flaws else documents


def _joined(documents: Sequence[Document]) -> str:
    return "\n".join(document.text for document in documents)


def _with(document: Document, *flaws: Notice) -> Document:
    return replace(document, flaws=(*document.flaws, *flaws))


def _repaired(document: Document, text: str, code: str) -> Document:
    if text == document.text:
        return document
    at = next((at for at, (old, new) in enumerate(zip(document.text, text, strict=False)) if old != new), 0)
    return _with(replace(document, text=text), Notice(code, message_for(code, _quoted(text, at, at + 1))))


def _quoted(text: str, start: int, end: int) -> str:
    """With the rest of the words that it touches."""
    before, after = re.split(r"\s", text[max(0, start - 15) : start])[-1], re.split(r"\s", text[end : end + 15])[0]
    return f'"{" ".join((before + text[start:end] + after).split())[:50]}"'


def _windows(text: str, count: int, size: int) -> list[str]:
    """The middle of each of ``count`` equal parts."""
    starts = (max(0, (2 * part + 1) * len(text) // (2 * count) - size // 2) for part in range(count))
    return [text[start : start + size] for start in starts]


def _symptoms(text: str, may_refuse: bool) -> Iterator[Notice]:
    if len(text) > _STRETCHES * _STRETCH:
        text = "\n".join(_windows(text, _STRETCHES, _STRETCH))
    text = text.replace("\r\n", "\n")
    characters, words = "".join(set(text)), max(1, len(text) / _CHARACTERS_A_WORD)
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for symptom in SYMPTOMS:
        found = symptom.shown_in(text, characters, words)
        if found and not (symptom.in_text_speak and TEXT_SPEAK.shown_in(text, characters, words)):
            counts[symptom.code] += len(found)
            examples.setdefault(symptom.code, _quoted(text, *found[0].span()))
    for code, count in counts.items():
        message = message_for(code, examples[code])
        if may_refuse and code == GARBLED and count >= max(_LEAST_GROSS, _GROSS * words):
            raise InputError(f"cannot be analysed, since it {message}")
        # One header can stand above any amount of someone else's text.
        heavy = code in (HEADERS, STAMPS) or count >= _HEAVY * words
        yield Notice(code, message, WEAK_AT_MOST if heavy else math.inf)


def _second_language(text: str) -> Notice | None:
    most = min(_MOST_WINDOWS, len(text) // _LANGUAGE_WINDOW)
    if most < 3 or len(set(likeliest(_windows(text, min(most, _FIRST_WINDOWS), _LANGUAGE_WINDOW)))) < 2:
        return None
    found = _by_language(text, most)
    ranked = sorted(found, key=lambda code: -len(found[code]))[:2]
    if len(ranked) < 2 or len(found[ranked[1]]) < _FOREIGN_SHARE * most:
        return None
    if any(set(ranked) <= kin for kin in _KIN):
        return None
    # The detector confuses close languages in a short window, and seldom in several together.
    if any(detect_language(found[code]) != code for code in ranked):
        return None
    main, other = (get_language(code).name for code in ranked)
    message = (
        f"mixes two languages: about {round(len(found[ranked[1]]) / most, 1):.0%} of it seems to be in {other}, and "
        f"the rest in {main}. Style cannot be compared across languages, so make a file for each, and give only one."
    )
    return Notice("mixed_languages", message, WEAK_AT_MOST)


def _by_language(text: str, windows: int) -> dict[str, list[str]]:
    found = grouped(_windows(text, windows, _LANGUAGE_WINDOW), lambda part: detect_language([part]))
    return {code: parts for code, parts in found.items() if code != UNDETERMINED}

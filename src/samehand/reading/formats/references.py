"""Reference lists: from a heading to where prose resumes."""

import re
from collections.abc import Iterator

_HEADING = re.compile(
    r"^[ \t#*_\d.)\xa0]{0,12}(?:[IVX]{1,5}[.):]?[ \t]{1,4}|[A-Z][.)][ \t]{1,4})?"
    r"(?:(?:select(?:ed)?|annotated|primary|secondary|cited|list of|notes and) )?"
    r"(?:references?(?: list)?|bibliogra(?:phy|phie|f[ií]a|fie)|works?(?= c)|literature(?= c)|sources|further reading"
    r"|literatuur(?:lijst)?|bronnen(?:lijst)?|referenties|referencias|obras (?:citadas|consultadas)"
    r"|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|références|ouvrages cités|riferimenti|opere citate"
    r"|referências|βιβλιογραφ[ίι]α|αναφορ[έε]ς)"
    r"(?: cited| consulted| and notes| bibliogr[aá]\w{4,7})?[ \t:.*_\r\xa0]{0,12}$",
    re.MULTILINE | re.IGNORECASE,
)
_CITATION = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|www\.|\bn\.d\.|\b(?:Print|Web)\.")
_CAPITAL = "A-ZÀ-ÞĀ-ŽΆ-ΩА-Я"
_NAME = rf"[{_CAPITAL}][\w'’-]{{1,30}}"
_AUTHOR = re.compile(
    rf"(?:[a-z]{{2,3}} ){{0,2}}(?:{_NAME} ){{0,2}}{_NAME}"
    rf"(?:, [{_CAPITAL}]\.|, {_NAME}(?: {_NAME}| [{_CAPITAL}])?(?:\.|, (?:and|et|eds?)\b)| [A-Z]{{1,3}}[,.] )"
    r"|\[\d{1,3}\]|[-—_]{3}"
)
_ENTRY_MARK = re.compile(
    r"^(?:\d{1,3}[.)]|[-*•])\s|^.{0,100}\((?:\d{4}[a-z]?|n\.d\.)(?:, [\w ]{1,20})?\)[.:]\s(?=.{0,250}$)"
    r"|^[^.]{0,100}\. \(?\d{4}[a-z]?\)?\. |(?:[,;:.] \d{4}|\d[-–]\d{1,5}|://\S{1,200}|\b(?:Print|Web))\.?$"
)
_PARAGRAPH_END = re.compile(r"[.!?][\"”’)]?$")
# A reference list has a year or a link about every 20 words, and prose under such a heading has far fewer.
_MOST_WORDS_A_CITATION = 45
# Guesses: few entries are longer, wrapped lines are shorter, and prose has more words in lower case, even in German.
_MOST_ENTRY_WORDS = 120
_LEAST_PROSE_WORDS = 12
_WRAPPED_WIDTH = 130
_LEAST_LOWER_CASE_SHARE = 0.45


def reference_lists(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that belongs to a list."""
    headings = list(_HEADING.finditer(text))
    for heading, end in zip(headings, [*(later.start() for later in headings[1:]), len(text)], strict=False):
        spans = list(_entries(text, heading.end(), end))
        listed = " ".join(text[start:stop] for start, stop in spans)
        if spans and len(listed.split()) <= _MOST_WORDS_A_CITATION * len(_CITATION.findall(listed)):
            yield heading.span()
            yield from spans


def _entries(text: str, done: int, end: int) -> Iterator[tuple[int, int]]:
    """Subheadings between entries belong to the list. A paragraph that annotates an entry is the author's."""
    unlisted_words, after_prose, after_entry = 0, False, False
    for start, stop, runs_on in _paragraphs(text, done, end):
        words = text[start:stop].split()
        paragraph = " ".join(words[:_MOST_ENTRY_WORDS])
        lower_case = sum(word[0].islower() for word in words) >= _LEAST_LOWER_CASE_SHARE * len(words)
        cited, named, short = _CITATION.search(paragraph), _AUTHOR.match(paragraph), len(words) < _LEAST_PROSE_WORDS
        if len(words) > _MOST_ENTRY_WORDS and lower_case:
            is_entry = False
        elif after_prose:
            is_entry = bool(cited and named)
        elif cited:
            is_entry = bool(named or not lower_case or (_ENTRY_MARK.search(paragraph) and not _is_sentence(words)))
        else:
            is_entry = bool(named and (short or not lower_case))
        if is_entry or (runs_on and after_entry and (short or not lower_case) and paragraph.endswith(".")):
            yield (start if after_prose else done), stop
            done, unlisted_words, after_prose, after_entry = stop, 0, False, True
            continue
        unlisted_words, after_entry = unlisted_words + len(words), False
        if after_prose:
            return
        after_prose = not short or unlisted_words > _MOST_WORDS_A_CITATION


def _is_sentence(words: list[str]) -> bool:
    """An entry opens with a name, which punctuation soon closes."""
    opening = words[:8]
    return sum(word[0].islower() for word in opening) > 4 and not any(word[-1] in ".)" for word in opening)


def _paragraphs(text: str, at: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """Wrapped lines are joined. Each paragraph comes with whether it follows the last without a blank line."""
    start, runs_on = at, False
    for line in [*text[at:end].splitlines(keepends=True), ""]:
        at, written = at + len(line), line.strip()
        if not written or len(written) > _WRAPPED_WIDTH or _PARAGRAPH_END.search(written[-2:]):
            if text[start:at].strip():
                yield start, at, runs_on
            start, runs_on = at, bool(written)

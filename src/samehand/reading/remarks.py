"""Warnings about what was read, with the files' names, and few however many files there are."""

import math
from collections import Counter
from collections.abc import Sequence

from samehand.core.notices import Notice, cap_of, skipped_notices
from samehand.core.problems import Corpus, Document, grouped
from samehand.core.spelling import in_terminal, option
from samehand.reading.formats import fragments as f
from samehand.text.tokens import count_words

NOTES = {
    "mail_headers": "holds mail headers",
    "chat_stamps": "holds chat stamps",
    "markup": "holds markup or code",
    "garbled": "has garbled words",
    "mixed_script": "mixes alphabets",
    "mixed_languages": "is partly in another language",
    "lookalike_letters": "look-alike letters were restored",
    "encoding_repaired": "its encoding was repaired",
    "much_left_out": "over a fifth was left out",
}
"""Each flaw in a few words, for a table."""
_MOST_NAMED = 3
_LARGE_SHARE = 0.2
# Leaving these out is what choosing a speaker or dates means.
_ASKED_FOR = {f.OTHER_PEOPLE, f.OTHER_DATES, f.UNDATED, f.RETWEETS, f.FORWARDED, f.CHAT_NOTICES}


def reading_notices(documents: Sequence[Document], *, limits: bool = True) -> list[Notice]:
    """One warning a file and flaw, or one a flaw where many files have it.

    With ``limits``, flaws keep their cap on the ratio if the flawed texts are a large part of the whole.
    """
    by_code: dict[str, dict[str, Notice]] = {}
    for name, flaws in flaws_by_file(documents).items():
        for flaw in flaws:
            by_code.setdefault(flaw.code, {})[name] = flaw
    limiting = limits and limit_of(documents) < math.inf
    notices = []
    for code, files in by_code.items():
        messages = [(f"{name}: {flaw.message}", flaw.cap) for name, flaw in files.items()]
        if len(files) > _MOST_NAMED:
            names, rest = list(files)[1:_MOST_NAMED], len(files) - _MOST_NAMED
            others = f" The same goes for {', '.join(names)} and {rest:,} more."
            messages = [(messages[0][0] + others, cap_of(files.values()))]
        for message, cap in messages:
            limited = limiting and cap < math.inf
            notices.append(
                Notice(code, f"{message} The ratio is limited to weak.", cap) if limited else Notice(code, message)
            )
    return notices


def corpus_notices(corpus: Corpus) -> list[Notice]:
    return [*corpus.notices, *skipped_notices(corpus.skipped), *reading_notices(corpus.documents, limits=False)]


def limit_of(documents: Sequence[Document]) -> float:
    """The cap that the flaws of one writer's texts put on a ratio."""
    flawed = [document for document in documents if cap_of(document.flaws) < math.inf]
    if sum(len(d.text) for d in flawed) < _LARGE_SHARE * sum(len(d.text) for d in documents):
        return math.inf
    return cap_of(flaw for document in flawed for flaw in document.flaws)


def flaws_by_file(documents: Sequence[Document]) -> dict[str, list[Notice]]:
    """For each file or table row, one flaw of each kind, including that much of it was left out."""
    return {
        name: [*{flaw.code: flaw for part in parts for flaw in part.flaws}.values(), *_much_left_out(parts)]
        for name, parts in grouped(documents, lambda document: document.place).items()
    }


def flaw_codes(documents: Sequence[Document]) -> list[str]:
    return sorted({flaw.code for flaws in flaws_by_file(documents).values() for flaw in flaws})


def left_out_of(documents: Sequence[Document]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for document in documents:
        total.update(document.left_out)
    return dict(+total)


def _much_left_out(parts: Sequence[Document]) -> list[Notice]:
    kinds = {kind: words for kind, words in left_out_of(parts).items() if kind not in _ASKED_FOR}
    if not (gone := sum(kinds.values())):
        return []
    share = gone / (gone + count_words(part.text for part in parts))
    message = (
        f"{min(share, 0.99):.0%} of its words were left out, as {' and '.join(kinds)}. Check "
        f"{in_terminal('with `samehand text`', 'in the list of files')} that the rest is the author's. "
        f"{option('--keep-all')} keeps everything."
    )
    return [Notice("much_left_out", message)] if share > _LARGE_SHARE else []

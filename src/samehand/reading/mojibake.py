"""Restores UTF-8 that was read in an older encoding, as one bad byte makes a detector do."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

import regex

# Commonest first, which settles ties.
_ONE_BYTE = (
    *("cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "iso8859_15", "iso8859_2", "cp437", "cp850"),
    *(f"cp{page}" for page in (1254, 1255, 1256, 1257, 1258, 720, 737, 775, 852, 855, 856, 857, 858, 869, 874)),
    *(f"cp{page}" for page in (*range(860, 867), 1006, 1125)),
    *(f"iso8859_{part}" for part in (*range(3, 12), 13, 14, 16)),
    *(f"mac_{name}" for name in ("cyrillic", "greek", "latin2", "iceland", "turkish")),
    *("koi8_r", "koi8_u", "koi8_t", "kz1048", "ptcp154", "hp_roman8"),
)
_TWO_BYTES = ("gb18030", "cp932", "cp949", "big5")
_RUN = re.compile("[^\x00-\x7f]+")
_IDEOGRAPH = regex.compile("[\u4e00-\ud7a3\uff61-\uff9f]")
# Accented Latin letters, punctuation and emoji. Any other single character is more likely chance, as in "groß“".
_LIKELY = re.compile("[\xa0-\u017f\u0218-\u021b\u2000-\u2122\ufb00-\ufb04\ufeff\U0001f000-\U0001faff]")
# What Windows-1252 makes of accents and quotation marks is plain even in a text that is otherwise sound.
_TELLTALE = re.compile("â€|Ã[\xa0-\xaa\xac-\xba\xbc]")
_SAMPLED_RUNS = 24
_SAMPLED_CHARACTERS = 24
_COMPARED_CHARACTERS = 1000
_LEAD_BYTES = 3
_LEAST_TWO_BYTE_RUNS = 3


def redecoded(text: str) -> str:
    if text.isascii():
        return text
    runs = _RUN.findall(text)
    sample = [run[:_SAMPLED_CHARACTERS] for run in runs[:: 1 + len(runs) // _SAMPLED_RUNS]]
    if encodings := _likeliest(sample):
        start = _RUN.split(text, 1)[0]
        opening = text[max(0, len(start) - 1) :][:_COMPARED_CHARACTERS]
        return _reread(text, min(encodings, key=lambda encoding: _oddities(_reread(opening, encoding))))
    if _TELLTALE.search(text):
        return _RUN.sub(lambda run: (_TELLTALE.search(run[0]) and _as_utf8(run[0], "cp1252")) or run[0], text)
    return text


def _likeliest(sample: list[str]) -> list[str]:
    """The encodings in which most runs are UTF-8, if half of them are."""
    # A misread character is two or more, and one script's start with very few bytes.
    # Sound texts are thus spared the search.
    starts = Counter(run[0] for run in sample if len(run) > 1)
    if 2 * sum(count for _, count in starts.most_common(_LEAD_BYTES)) < len(sample) and not _IDEOGRAPH.match(sample[0]):
        return []
    votes = Counter(encoding for run in sample for encoding in _misread_as(run))
    most = max(votes.values(), default=0)
    encodings = _ONE_BYTE + _TWO_BYTES * (most >= _LEAST_TWO_BYTE_RUNS)
    return [encoding for encoding in encodings if votes[encoding] == most] if 2 * most >= len(sample) else []


def _reread(text: str, encoding: str) -> str:
    return _RUN.sub(lambda run: _as_utf8(run[0], encoding) or run[0], text)


def _oddities(text: str) -> int:
    """Related encodings all give valid UTF-8, but the wrong ones put capitals and symbols inside words."""
    return sum(
        before.islower() and not (letter.isascii() or letter.islower() or letter in "’”…»—–")
        for before, letter in pairwise(text)
    )


@lru_cache(4096)
def _misread_as(run: str) -> tuple[str, ...]:
    encodings = _TWO_BYTES if _IDEOGRAPH.match(run) else _ONE_BYTE if len(run) > 1 else ()
    readings = ((encoding, _as_utf8(run, encoding)) for encoding in encodings)
    # A run that was cut for the sample may end in half a character.
    cut = "\ufffd" * (len(run) == _SAMPLED_CHARACTERS)
    return tuple(
        encoding
        for encoding, text in readings
        if "\ufffd" not in text.removesuffix(cut) and (len(text) > 1 or _LIKELY.match(text))
    )


def _as_utf8(run: str, encoding: str) -> str:
    """Empty unless most of the run's bytes are UTF-8."""
    try:
        if encoding in _ONE_BYTE and min(run) < "\xa0":
            # Browsers and mail programs give control characters for the bytes that an encoding leaves unused.
            data = b"".join(letter.encode("latin_1" if letter < "\xa0" else encoding) for letter in run)
        else:
            data = run.encode(encoding)
    except UnicodeError:
        return ""
    text = data.decode(errors="replace")
    return text if 2 * text.count("\ufffd") < len(text) else ""

"""Removes what the editor did, and keeps what the author did."""

import re
import unicodedata

import regex

# Any change to normalising, tokens or views changes feature codes, and so saved models' scores. A test pins them.
# Make a new way of reading a setting of the model that uses it, so that this number never has to rise.
ANALYSIS_VERSION = 1

_QUOTES = dict.fromkeys("‘’‚‛′´`ʼ‹›", "'") | dict.fromkeys("“”„‟″«»", '"')
_KINDS_OF_DASH = dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2e3a\u2e3b\ufe58\ufe63\uff0d", "-")
_LINE_ENDS = dict.fromkeys("\r\x0b\x0c\x85\u2028", "\n") | {"\u2029": "\n\n"}
# NFKC turns every other kind of space into a plain one.
_KINDS_OF_SPACE = dict.fromkeys("\t\u1680", " ")
_SPELLINGS = {"\r\n": "\n", **_QUOTES, **_KINDS_OF_DASH, **_KINDS_OF_SPACE, **_LINE_ENDS, "\xad\n": ""}
# Controls, soft hyphens, zero-width spaces and direction marks. Joiners stay, since they spell words and emoji.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_DASHES = re.compile("--+")
_SPACES = re.compile("  +")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_WRAP_AFTER_HYPHEN = re.compile(r"-(?<=\S-)[^\S\n]*\n[^\S\n]*(?=\S)")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff"
# `re` takes milliseconds to compile such wide ranges.
_WRAP_WITHOUT_SPACE = regex.compile(f"\n(?:(?<=[{_UNSPACED}]\n)|(?<=[{_UNSPACED}][,;:!?]\n))(?=[{_UNSPACED}])")


def normalise(text: str) -> str:
    """One spelling of quotes, dashes, spaces and accents; one line a paragraph, blank lines between."""
    for written, plain in _SPELLINGS.items():
        text = text.replace(written, plain)
    # Four times as quick as the search, which few texts need.
    if not text.replace("\n", " ").isprintable():
        text = _INVISIBLE.sub("", text)
    text = _DASHES.sub("-", unicodedata.normalize("NFKC", text))
    text = _WRAP_AFTER_HYPHEN.sub("-", text)
    if not text.isascii():
        text = _WRAP_WITHOUT_SPACE.sub("", text)
    paragraphs = (_SPACES.sub(" ", lines.replace("\n", " ")).strip() for lines in _PARAGRAPH_BREAK.split(text))
    return "\n\n".join(filter(None, paragraphs))

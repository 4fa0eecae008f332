"""Removes what the editor did, and keeps what the author did."""

import re
import unicodedata

# Any change to normalising, tokens or views changes feature codes. Raise this, and keep the old
# behaviour reachable for model files that name the old number.
ANALYSIS_VERSION = 1

_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("[‘’‚‛′´`ʼ‹›]", "'"),
        ("[“”„‟″«»]", '"'),
        ("[\u2010-\u2015\u2212\u2e3a\u2e3b\ufe58\ufe63\uff0d]", "-"),
        ("\r\n?|[\x0b\x0c\x85\u2028]", "\n"),
        ("\u2029", "\n\n"),
        ("\xad\n", ""),
        # Controls, soft hyphens, zero-width spaces and direction marks. Joiners spell words and emoji.
        (
            "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]",
            "",
        ),
    ]
]
_DASHES = re.compile("--+")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_WRAP_AFTER_HYPHEN = re.compile(r"-(?<=\S-)[^\S\n]*\n[^\S\n]*(?=\S)")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff"
_WRAP_WITHOUT_SPACE = re.compile(f"\n(?:(?<=[{_UNSPACED}]\n)|(?<=[{_UNSPACED}][,;:!?]\n))(?=[{_UNSPACED}])")


def normalise(text: str) -> str:
    """One spelling of quotes, dashes, spaces and accents; one line a paragraph, blank lines between."""
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    text = _DASHES.sub("-", unicodedata.normalize("NFKC", text))
    text = _WRAP_WITHOUT_SPACE.sub("", _WRAP_AFTER_HYPHEN.sub("-", text))
    paragraphs = (" ".join(paragraph.split()) for paragraph in _PARAGRAPH_BREAK.split(text))
    return "\n\n".join(filter(None, paragraphs))

"""What plain text shows of other people's words: quoted replies, signatures and indented quotations."""

import html
import re

from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.replies import mark_replies, split_signature, words_in
from samehand.reading.formats.trimming import RETWEET

_INDENTED = re.compile(r" {2,}|\t")
_LIST_ITEM = re.compile(r"\s*([-*•]|\d+[.)])\s")
# As exports of posts have them.
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
_MOST_SIGNATURE_LINES = 12
_LEAST_QUOTED_WORDS = 20


def read_plain(text: str, is_body: bool = False) -> list[Fragment]:
    """A mail's body, and any text that shows itself to be one, also loses its closing."""
    lines = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).splitlines(keepends=True)
    kinds = mark_replies(lines, is_body)
    written = [at for at, line in enumerate(lines) if line.strip()]
    is_mail = is_body or any(kinds[at] and not lines[at].lstrip().startswith(">") for at in written)
    last = [at for at in written if not kinds[at]][-_MOST_SIGNATURE_LINES:]
    if marks := [at for at in last if lines[at].rstrip("\r\n") == "-- "]:
        kinds[marks[0] :] = [kind or f.SIGNATURE for kind in kinds[marks[0] :]]
    _mark_indented(lines, kinds)
    fragments = f.settle_layout(list(map(Fragment, lines, kinds)))
    return split_signature(fragments) if is_mail else fragments


def read_post(text: str) -> list[Fragment]:
    """One cell of a table, in which a retweet runs to the end."""
    start = found.start() if (found := re.search(RETWEET, text)) else len(text)
    return [*read_plain(text[:start]), Fragment(text[start:], f.RETWEETS)]


def _mark_indented(lines: list[str], kinds: list[str]) -> None:
    """Paragraphs of several lines, all indented. One long indented line may only have a first-line indent."""
    start = 0
    for end, line in enumerate([*lines, ""]):
        if not line.strip():
            block = lines[start:end]
            indented = len(block) > 1 and all(_INDENTED.match(each) and not _LIST_ITEM.match(each) for each in block)
            if indented and max(map(len, block)) < 120 and words_in(block) >= _LEAST_QUOTED_WORDS:
                kinds[start:end] = [kind or f.INDENTED for kind in kinds[start:end]]
            start = end + 1

"""What plain text shows of other people's words: quoted replies, signatures and indented quotations."""

import re

from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment

_ATTRIBUTION = re.compile(
    r"\b(wrote|writes|schreef|schrieb|escribió|a écrit|ha scritto|escreveu|έγραψε)\b.{0,120}:\s*$"
)
_INDENTED = re.compile(r" {2,}|\t")
_LIST_ITEM = re.compile(r"\s*([-*•]|\d+[.)])\s")
_MOST_SIGNATURE_LINES = 12
_LEAST_QUOTED_WORDS = 20


def read_plain(text: str) -> list[Fragment]:
    lines = text.splitlines(keepends=True)
    kinds = [f.REPLIES if line.lstrip(" ").startswith(">") else f.OWN for line in lines]
    written = [at for at, line in enumerate(lines) if line.strip()]
    for rank, at in enumerate(written[:-1]):
        if not kinds[at] and kinds[written[rank + 1]] and _ATTRIBUTION.search(lines[at][-200:]):
            kinds[at] = f.REPLIES
            # Mail programs wrap "On <date>, <name> wrote:" onto a second line.
            if at and re.match(r"(On|Op|Am|El|Le|Il|Em|Στις) .{0,60}\d", lines[at - 1]):
                kinds[at - 1] = f.REPLIES
    last = [at for at in written if not kinds[at]][-_MOST_SIGNATURE_LINES:]
    if marks := [at for at in last if lines[at].rstrip("\r\n") == "-- "]:
        kinds[marks[0] :] = [kind or f.SIGNATURE for kind in kinds[marks[0] :]]
    _mark_indented(lines, kinds)
    return f.indented_as_quotations(list(map(Fragment, lines, kinds)))


def _mark_indented(lines: list[str], kinds: list[str]) -> None:
    """Paragraphs of several lines, all indented. One long indented line may only have a first-line indent."""
    start = 0
    for end, line in enumerate([*lines, ""]):
        if not line.strip():
            block = lines[start:end]
            indented = len(block) > 1 and all(_INDENTED.match(each) and not _LIST_ITEM.match(each) for each in block)
            if (
                indented
                and max(map(len, block)) < 120
                and sum(len(each.split()) for each in block) >= _LEAST_QUOTED_WORDS
            ):
                kinds[start:end] = [kind or f.INDENTED for kind in kinds[start:end]]
            start = end + 1

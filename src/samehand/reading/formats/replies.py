"""The parts of a mail's body that are not the sender's new words."""

import re

from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.phrases import pattern

HEADERS = "mail headers"
_LABEL = r"\s*\*?(?:(?P<sender><<sender>>)|(?P<sent><<sent>>)|(?P<other><<header>>))\s?\*?:"
_TIME_OR_ADDRESS = re.compile(r"\d[:.h]\d\d\b|\w@\w|\d/\d\d?/\d")
_INDENTS = ("  ", "\t", "\u00a0")
_LONGEST_LINE = 300
_MOST_HEADER_LINES = 24
# Guesses at the longest mail, and at the longest note above one that is forwarded.
_MOST_MAIL_WORDS, _MOST_NOTE_WORDS = 1500, 15
_MOST_SIGNATURE_WORDS = 60
_MOST_SIGNATURE_LINES = 80
_LEAST_DISCLAIMER_SIGNS = 3


def mark_replies(lines: list[str], is_body: bool) -> list[str]:
    """Each line's kind. Pasted text, unlike a mail's body, may start with its own headers."""
    kinds = [f.REPLIES if line.lstrip(" ").startswith(">") else f.OWN for line in lines]
    written = [at for at, line in enumerate(lines) if line.strip()]
    start = 0 if is_body or not written else _header_end(lines, written[0])
    kinds[:start] = [HEADERS] * start
    earlier = {at for at in written if at >= start and (_is_separator(lines[at]) or _header_end(lines, at, True))}
    mails_from = 0 if is_body else _mails_from(lines, earlier)
    for rank, at in enumerate(written):
        if at < start or kinds[at]:
            continue
        if at in earlier:
            if at < mails_from or not (is_body or start or _ends_a_mail(lines, written[rank - 1], at)):
                mails_from = len(lines)
                continue
            ruled = rank and not lines[written[rank - 1]].strip().strip("_-")
            top = written[rank - 1] if ruled else at
            return kinds[:top] + [f.REPLIES] * (len(lines) - top)
        below = written[rank + 1] if rank + 1 < len(written) else at
        first = _attribution_start(lines, at, above_quote=bool(kinds[below]), is_body=is_body)
        if first is not None:
            end = at + 1 if kinds[below] else _earlier_end(lines, below)
            if kinds[below] or end < len(lines) or is_body or (at >= mails_from and _is_short(lines[:first])):
                kinds[first:end] = [f.REPLIES] * (end - first)
            else:
                mails_from = len(lines)
        elif lines[below].startswith(_INDENTS) and _introduces(lines[at], is_body):
            end = _indent_end(lines, below)
            kinds[at:end] = [f.REPLIES] * (end - at)
    return kinds


def _mails_from(lines: list[str], earlier: set[int]) -> int:
    """The line from which the rest could be earlier mails, since no stretch of it is too long for one."""
    words = 0
    for at in reversed(range(len(lines))):
        if (words := 0 if at + 1 in earlier else words + len(lines[at].split())) > _MOST_MAIL_WORDS:
            return at + 1
    return 0


def words_in(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def _is_short(lines: list[str]) -> bool:
    return words_in(lines) <= _MOST_MAIL_WORDS


def _ends_a_mail(lines: list[str], above: int, at: int) -> bool:
    """In an essay or a book, a header is an exhibit: it is indented, or a sentence leads up to it."""
    shown = lines[at].startswith(_INDENTS) or lines[above].rstrip().endswith(":")
    greets = re.match(r"\s*(?:\S+ ){0,3}\S+,\s*\n", "".join(lines[:3]))
    brief = words_in(lines[:at]) < _MOST_NOTE_WORDS
    return _is_short(lines[:at]) and bool(not shown or greets or brief or _is_separator(lines[at]))


def _is_separator(line: str) -> bool:
    line = line.strip()
    if len(line) > _LONGEST_LINE or not (line.startswith(("--", "__")) or line.endswith(":")):
        return False
    return bool(pattern("<<separator>>").fullmatch(line.strip("-_: \u00a0")))


def _header_end(lines: list[str], start: int, sender_first: bool = False) -> int:
    """The line after a block of headers that starts here, or 0."""
    if ":" not in lines[start][:30] or not (first := pattern(_LABEL).match(lines[start][:40])):
        return 0
    # Thunderbird forwards with the subject first, but then below a separator.
    if sender_first and not first["sender"]:
        return 0
    found, end, wrapped = [], start, 0
    block = lines[start : start + _MOST_HEADER_LINES]
    for at, line in enumerate(block, start):
        if label := pattern(_LABEL).match(line[:40]):
            found.append(label.lastgroup)
            end, wrapped = at + 1, 0
        elif line.strip() and "@" not in line and (wrapped := wrapped + 1) > 1:
            break
    addressed = any("@" in line for line in lines[start:end])
    return end if "sender" in found and ("sent" in found or len(found) > 2 or (addressed and len(found) > 1)) else 0


def _attribution_start(lines: list[str], at: int, above_quote: bool, is_body: bool) -> int | None:
    """Where an "On <date>, <name> wrote:" that ends on this line starts. Mail programs wrap it."""
    if not lines[at].rstrip().endswith((":", " ----")) or len(lines[at]) > _LONGEST_LINE:
        return None
    first = at
    for earlier in range(at, max(at - 3, -1), -1):
        if not lines[earlier].strip() or len(lines[earlier]) > _LONGEST_LINE:
            break
        if re.search(r"\d", lines[earlier]) and pattern(r"[\s-]*<<on>>\s").match(lines[earlier]):
            first = earlier
            break
    said = " ".join("".join(lines[first : at + 1]).split())
    if re.match(r"\d{4}-\d\d-\d\d \d\d?:\d\d .*@.*>:$", said):
        return first
    if not pattern(r"\b<<wrote>>\b").search(said):
        return None
    # An essay may say "On 3 March 1850, Dickens wrote:", and a letter "At 10:30 I wrote:".
    dated = re.search(r"\b(?:19|20)\d\d\b|\d[./-]\d\d?[./-]\d", said)
    opens = pattern(r"[\s-]*<<on>>\s").match(said)
    by_program = re.search(r"\w@\w", said) or (dated and (_TIME_OR_ADDRESS.search(said) or (is_body and opens)))
    return first if above_quote or by_program else None


def _introduces(line: str, is_body: bool) -> bool:
    """Without a time or an address, "... wrote:" counts only above an indented message."""
    opening = r"\S" if is_body else r"on\s(?:\w{3,6}day|.{0,12}\d)"
    return len(line) < 100 and bool(pattern(opening + r".*\b<<wrote>>\b.*:\s*$").match(line))


def _indent_end(lines: list[str], start: int) -> int:
    unindented = (at for at in range(start, len(lines)) if lines[at].strip() and not lines[at].startswith(_INDENTS))
    return next(unindented, len(lines))


def _earlier_end(lines: list[str], start: int) -> int:
    """An indented message ends with its indent, and any other runs to the end."""
    end = _indent_end(lines, start)
    # Yahoo indents only the first line.
    return end if end > start and not lines[end - 1].strip() else len(lines)


def split_signature(fragments: list[Fragment]) -> list[Fragment]:
    """Sets apart the closing, with the signature and disclaimer below it. A postscript stays."""
    lines = "".join(part.text for part in fragments if not part.kind).rstrip().splitlines(keepends=True)
    end = _signature_start(lines)
    text, signature = "".join(lines[:end]), "".join(lines[end:])
    if postscript := re.search(r"^P\.?S\b.*(?:\n.+)*", signature, re.MULTILINE):
        text, signature = f"{text}\n{postscript[0]}", signature.replace(postscript[0], "")
    return [Fragment(text), Fragment(signature, f.SIGNATURE), *(part for part in fragments if part.kind)]


def _signature_start(lines: list[str]) -> int:
    start, words, below, paragraph = len(lines), 0, "", ""
    only_notices = True
    for at in range(len(lines) - 1, max(len(lines) - _MOST_SIGNATURE_LINES, 0) - 1, -1):
        line = lines[at].strip()
        if line and len(line) < 70 and _is_closing(line, below, at):
            if words + len(paragraph.split()) * (not _disclaimer_signs(paragraph)) <= _MOST_SIGNATURE_WORDS:
                start, words, paragraph = at, 0, ""
                if not pattern(r"--|<<device>>").match(line):
                    break
        elif line:
            paragraph = f"{line} {paragraph}"
        if paragraph and (not line or not at):
            signs, count = _disclaimer_signs(paragraph), len(paragraph.split())
            if at and only_notices and signs >= _LEAST_DISCLAIMER_SIGNS:
                start = at
            only_notices &= bool(signs) or count < 15
            words += 0 if signs else count
            paragraph = ""
            if words > _MOST_SIGNATURE_WORDS:
                break
        below = line or below
    return start


def _is_closing(line: str, below: str, at: int) -> bool:
    if pattern(r"--$|<<closing>>[,.!]?$|<<device>>(?:\s\S+){0,4}$").match(line):
        return True
    above_name = 0 < len(below.split()) <= 3 and below[-1] not in ".?!"
    return bool(at and above_name and pattern(r"<<thanks>>[,.!]?$").match(line))


def _disclaimer_signs(paragraph: str) -> int:
    return len(set(pattern(r"\b<<disclaimer>>").findall(paragraph.lower())))

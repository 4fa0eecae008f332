"""Keeps the author's own words of a document in any format, and counts the rest."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from samehand.core.errors import InputError
from samehand.core.problems import Document, grouped
from samehand.core.spelling import option
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.phrases import pattern
from samehand.reading.formats.references import reference_lists
from samehand.text.tokens import count_words

Spans = Iterator[tuple[int, int]]

EMPTY = "is empty. Leave it out, or use the file that has the text."
RETWEET = r"(?<!\S)(?-i:[RM]T) @\w{1,30}"
_GUTENBERG_END = r"(?m)^[ *]*END (?:OF )?(?:TH(?:E|IS) )?(?:COPYRIGHTED |ETEXT OF )?PROJECT GUTENBERG(?s:.*)"
_GUTENBERG_START = (
    r"(?m)^[ *]*(?:START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*{3}|(?:END[ *]+THE )?SMALL PRINT!.{0,80}\*END\*)"
    r"(?:\s*(?:produced|(?:this )?e-?(?:text|book) (?:was )?(?:prepared|produced)) by\b(?:.*\S.*\n){1,6}(?=\s*\n))?"
)
_SMALL_PRINT = r"(?m)^[ *]*START[ *]+THE SMALL PRINT"
_INSERTS = (
    r"(?m)\[(?:(?:illustration|sidenote|footnote|transcriber['’]?s notes?)\b[^\[\]]{0,2000}|(?:pg|page) \w{1,6})\]"
    r"|\[(?:citation needed|edit source)\]|(?<=\w)\[edit\]$"
)
_STAMP = r"(?m)^[ \t\f]{0,40}<<stamp>>[ \r]*$"
# What a mail program or a converter writes after a link's words, and the addresses that platforms put in.
_LINK_TARGETS = (
    r" ?<(?:https?://|mailto:|tel:)[^<>\s]{1,2000}>| ?\[https?://[^\]\s]{1,2000}\]"
    r"|(?<=\])\(https?://[^)\s]{1,2000}\)| ?https?://t\.co/\w+"
)
# With the lines below it that go on warning, or that finish its sentence.
_BANNER = (
    r"(?m)^[^\w\n]{0,12}<<banner>>.{0,500}$"
    r"(?:\n(?:(?=.{0,200}<<warning>>)|(?<=[a-z,]\n)(?-i:(?=[a-z]))).{0,300}$){0,5}"
)
# Google Docs letters its comments, and Word gives them their writer's initials.
_COMMENT_MARK = re.compile(r"\[(?:[a-z]{1,2}|[A-Za-z]{1,4}\d{1,3})\]")
_FIRST_COMMENT = re.compile(r"^ ?(\[(?:a|[A-Za-z]{1,4}1)\])", re.MULTILINE)
# Word's balloons, as a printout has them, and comments in CriticMarkup.
_BALLOON = r"(?m)^(?:Commented|Comment|Kommentiert|Commenté) \[\w{1,6}\d\]:.*(?:\n.*\S.*){0,8}|\{>>[^{}]{0,2000}<<\}"
_SIMILARITY_REPORT = r"(?m)^(?-i:ORIGINALITY REPORT)\s[\s\d%]{0,40}(?-i:SIMILARITY INDEX)(?s:.*)"
_LIST_FOOTER = r"(?m)^_{20,80}\s{1,4}\S{1,80} mailing list\b.*(?:\n.*\S.*){0,6}|\[\[alternative HTML \w+ deleted\]\]"
_FORUM_QUOTE = r"\[(/?)quote\b[^\[\]]{0,100}\]"
_TITLE = r"([^\d\s][^\d\n]{2,60}?[^\d\s])"
_PAGE_HEAD = rf"(?m)^[ \f]{{0,80}}+(?:\d{{1,4}} ++{_TITLE}|{_TITLE} ++\d{{1,4}})[ \r]*+$"
_LEAST_PAGES = 4
_NOTE = re.compile(r"^(?:_{10,}\s+)?(\[\d{1,3}\])(?:.*[^.!?\s][ \r]*\n(?!\s*\n|\[)){0,12}.*", re.MULTILINE)


def _matches(template: str, *signs: str) -> Callable[[str], Spans]:
    """Every match has one of the ``signs``, if any are given. Most texts lack them, and are spared the search."""

    def spans(text: str) -> Spans:
        if not signs or any(sign in text for sign in signs):
            yield from (found.span() for found in pattern(template).finditer(text))

    return spans


def _gutenberg_header(text: str) -> Spans:
    """Some older files have their small print below the book."""
    if not ("***" in text or "*END*" in text) or not (starts := list(pattern(_GUTENBERG_START).finditer(text))):
        return
    small_print, words_below = pattern(_SMALL_PRINT).search(text), len(text[starts[-1].end() :].split())
    if small_print and words_below < min(20, len(text[: small_print.start()].split())):
        yield from ((0, start.end()) for start in starts[-2:-1] if start.end() < small_print.start())
        yield small_print.start(), len(text)
    else:
        yield 0, starts[-1 if small_print else 0].end()


def _comments(text: str) -> Spans:
    """They end the file, each under the mark that stands beside the words that it is about."""
    first = _FIRST_COMMENT.search(text)
    if first and re.search(re.escape(first[1]) + r"(?![a-z])", text[: first.start()]) and not _is_list(text, first):
        yield from (mark.span() for mark in _COMMENT_MARK.finditer(text, 0, first.start()))
        yield first.start(), len(text)


def _is_list(text: str, first: re.Match[str]) -> bool:
    return first[1] == "[a]" and text[first.end() :].startswith(" ")


def _notes(text: str) -> Spans:
    """Paragraphs that open with a number in brackets, and the marks above that point to them."""
    if "[" not in text or not (notes := list(_NOTE.finditer(text))):
        return iter(())
    last = {note[1]: note.start() for note in notes}
    marks = [mark for mark in re.finditer(r"(?<=.)\[\d{1,3}\]", text) if mark.start() < last.get(mark[0], 0)]
    called = {mark[0] for mark in marks}
    return iter(sorted(found.span() for found in (*marks, *(note for note in notes if note[1] in called))))


def _forum_quotations(text: str) -> Spans:
    """The outermost of those that are closed."""
    opened: list[int] = []
    found: list[tuple[int, int]] = []
    for tag in pattern(_FORUM_QUOTE).finditer(text):
        if not tag[1]:
            opened.append(tag.start())
        elif opened:
            start = opened.pop()
            while found and found[-1][0] > start:
                found.pop()
            found.append((start, tag.end()))
    return iter(found)


def _running_heads(text: str) -> Spans:
    """A title in capitals beside a page number, on many pages of a scanned book."""
    heads = grouped(pattern(_PAGE_HEAD).finditer(text), lambda head: head[1] or head[2])
    found = (own for title, own in heads.items() if title.isupper() and " " in title and len(own) >= _LEAST_PAGES)
    return iter(sorted(head.span() for own in found for head in own))


_APPARATUS: list[tuple[str, Callable[[str], Spans]]] = [
    (f.BOILERPLATE, _matches(_GUTENBERG_END)),
    (f.BOILERPLATE, _gutenberg_header),
    (f.COMMENTS, _comments),
    (f.COMMENTS, _matches(_BALLOON, "]:", "{>>")),
    ("a similarity report", _matches(_SIMILARITY_REPORT, "SIMILARITY")),
    (f.QUOTATIONS, _forum_quotations),
    (f.FURNITURE, _running_heads),
    (f.REFERENCES, reference_lists),
    (f.NOTES, _notes),
    ("a printer's or scanner's marks", _matches(_INSERTS, "[")),
    ("a printer's or scanner's marks", _matches(_STAMP)),
    ("a mail server's notices", _matches(_BANNER)),
    ("a mail server's notices", _matches(_LIST_FOOTER, "____", "[[")),
    (f.RETWEETS, _matches(RETWEET + ".*", "T @")),
    ("link targets", _matches(_LINK_TARGETS, "://", "<")),
]


def own_words(fragments: list[Fragment], keep_all: bool) -> tuple[str, dict[str, int]]:
    """The text to analyse, and the number of words left out of each kind."""
    if keep_all:
        return "".join(fragment.text for fragment in fragments), {}
    parts: dict[str, list[str]] = {}
    for fragment in fragments:
        parts.setdefault(fragment.kind, []).append(fragment.text)
    text = "".join(parts.pop(f.OWN, ()))
    for kind, find in _APPARATUS:
        kept, done = [], 0
        for start, end in find(text.replace("\xa0", " ")):
            kept.append(text[done:start])
            parts.setdefault(kind, []).append(text[max(done, start) : end] + "\n")
            done = max(done, end)
        text = "".join(kept) + text[done:]
    return text, dict(+Counter({kind: count_words(["".join(texts)]) for kind, texts in parts.items()}))


def trimmed(fragments: list[Fragment], source: Document, keep_all: bool) -> Document:
    """``source`` with its author's own words. A file that has none is refused."""
    text, left_out = own_words(fragments, keep_all)
    if not text.strip():
        raise InputError(holds_only(left_out) if left_out else EMPTY)
    return replace(source, text=text, left_out=left_out)


def holds_only(left_out: dict[str, int]) -> str:
    return f"holds only {' and '.join(left_out)}, which are left out. {option('--keep-all', 'Use')} to keep them."

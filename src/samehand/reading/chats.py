"""Chats, exported or copied from the screen, and transcripts."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from samehand.core.errors import InputError, refusing
from samehand.core.problems import Document
from samehand.reading.dates import read_days
from samehand.reading.formats.fragments import CHAT_NOTICES, FORWARDED
from samehand.reading.formats.phrases import pattern
from samehand.reading.messages import Message, matching, noting

_DIRECTION = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"
_PLAIN_SPACING = str.maketrans("\u00a0\u202f،", "  ,", _DIRECTION[1:])
_MONTH = r"[^\W\d]{3,10}\.?"
_DATE = (
    r"\d{1,4}[./-] ?\d{1,2}(?:[./-] ?\d{1,4})?\.?(?: ?[гр]\.)?"
    rf"|\d\d?\.? (?:de )?{_MONTH}(?:,? (?:de )?\d{{4}})?|{_MONTH} \d\d?(?:, \d{{4}})?"
)
# Words around the time differ by locale: "klo 21.25", "下午9:05", "9:05 nachm.", "9:05 da tarde".
_TIME = r"(?:[^\s\d\[\]:]{1,8} ?){0,2}?\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?(?: ?[^\d\n\]:,–-]{1,18}?)??"
_STAMP = re.compile(rf"^\u200e?\[?(?:({_DATE}),? (?:- )?{_TIME}|{_TIME}, ({_DATE}))(?:\]:? | [-–] |: )", re.MULTILINE)
_WHO = r"(?P<name>[^\W\d][\w.'’#-]{0,30}(?:,? [^\s\d—–:\[\]-][\w.'’()-]{0,30}){0,4}?)"
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?"
_WHEN = rf"(?:(?:(?P<date>{_DATE})|<<day>>|\d\d?/\d\d?),? (?:[^\W\d]{{1,5}} ){{0,2}})?{_CLOCK}"
# "John 3:16" is no speaker with a time, so one space between them needs a day, or AM or PM.
_SURELY_A_TIME = r"(?=.{0,30}(?:[ap]\.?m\b|\d[./-]\d|<<day>>))"
# What stands above a message in Teams, Discord, Slack, Telegram, Skype, IRC and Zoom. The least sure comes last.
_HEADINGS = (
    rf"\[{_WHEN}\] {_WHO} *$",
    rf"{_WHO}(?: APP| BOT)?(?:\s[—–] |,? (?=\[)|  +|,? {_SURELY_A_TIME}"
    rf"| *\n(?: +|\n?{_SURELY_A_TIME}(?!\[)))\[?{_WHEN}\]? *$",
    rf"\[?{_WHEN}\]?\s+(?:<[@+ ]?|From +){_WHO}(?:>| +to .{{1,60}}?:)",
    rf"{_WHO} *\n{_WHEN} *$",
)
_TURN = re.compile(
    r"^[ \t]{0,8}(?:[\[(]?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]? (?:- )?)?"
    r"([^\W\d][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,3})(?: [\[(][\d: APM]{4,11}[\])])? ?:(?=\s)",
    re.MULTILINE,
)
_NOTICE_LINE = (
    r"<[^<>]{1,80}>|<<notice>>\.?|.{1,120}\.\w{2,5} \((?:<<attached>>)\)|[\w-]{1,60}\.\w{2,5} \([^()]{1,30}\)"
    rf"|\w{{1,20}} ?: https://maps\.google\.com/\S+|\[?{_CLOCK}\]?|(?:image|screenshot)[^.]{{0,60}}\.(?:png|jpg)"
)
_NOTICE_AT_END = re.compile(r"<[^<>\s]{2,30} [^<>]{1,80}>$|\(edited\)$")
# A Slack reaction is an emoji's name above its count.
_REACTION = re.compile(r"^:[\w+-]{1,40}:\n\d{1,3}$", re.MULTILINE)
_MOST_TITLE = 200
_NOT_TELEGRAM = "is JSON, but not a whole Telegram export. Give the texts as .txt files or a table."

Turn = tuple[str, str, str]
"""A message's date, speaker and text."""


def read_chat(text: str, source: Document, *, copied: bool = True) -> list[Document] | None:
    """Each message as its own document, or None if ``text`` is no WhatsApp export or chat ``copied`` from an app."""
    if not re.search(r"\d[:.h] ?\d\d|\d h \d\d", text[: _MOST_TITLE + 100]):
        return None
    text = re.sub(r"\r\n?", "\n", text).translate(_PLAIN_SPACING)
    layouts = chain([_exported(text)], (_under_headings(text, heading) for heading in _HEADINGS if copied))
    turns = next((turns for turns in layouts if _is_chat([speaker for _, speaker, _ in turns])), None)
    if turns is None:
        return None
    messages: list[Document] = []
    notices = 0
    for (_, speaker, entry), days in zip(turns, read_days([turn[0] for turn in turns], in_order=True), strict=True):
        written = _without_notices(entry) if speaker else ""
        notices += len(entry.split()) - len(written.split())
        if written:
            messages.append(Message.of(source, days, text=written, author=speaker, left_out={}))
    if not messages:
        raise InputError("is a chat with only notices and attachments. Export one that has written messages.")
    return noting(messages, source.left_out | {CHAT_NOTICES: notices})


def _exported(text: str) -> list[Turn]:
    title, *pieces = _STAMP.split(text)
    stamped = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    return [(first or last, *_spoken(entry)) for first, last, entry in stamped if len(title) <= _MOST_TITLE]


def _under_headings(text: str, heading: str) -> list[Turn]:
    """An agenda has such headings too, but in a chat someone speaks twice."""
    found = list(pattern(rf"(?m)^[ \t]{{0,8}}{heading}").finditer(text))
    if len({each["name"] for each in found}) == len(found) or found[0].start() > _MOST_TITLE:
        return []
    ends = [*(each.start() for each in found[1:]), len(text)]
    return [(each["date"] or "", each["name"], text[each.end() : end]) for each, end in zip(found, ends, strict=True)]


def _spoken(entry: str) -> tuple[str, str]:
    said = re.match(r"([^\n]{1,59}?) ?:\s", entry)
    if not said or len(said[1].split()) > 7:
        return "", entry
    return said[1].strip("\u200e~ "), entry[said.end() :]


def _is_chat(speakers: Sequence[str]) -> bool:
    """In a diary few entries start with "Words:", and those words are labels or do not come back."""
    counts = Counter(filter(None, speakers))
    if len(speakers) < 2 or 2 * sum(n for name, n in counts.items() if _is_label(name)) >= counts.total():
        return False
    recurring = [count for count in counts.values() if count > 1]
    named = sum(count for name, count in counts.items() if _is_name(name))
    return 2 * max(sum(recurring), named - 1) >= len(speakers) or (
        len(recurring) > 1 and 5 * sum(recurring) > len(speakers)
    )


def _is_label(words: str) -> bool:
    return bool(pattern(r"(?:<<label>>|<<sent>>|subject|from|to)(?: \d+)?").fullmatch(words))


def _is_name(words: str) -> bool:
    parts = words.split()
    return len(parts) == 1 or not (parts[0][0].islower() or parts[-1][0].islower())


def _without_notices(message: str) -> str:
    lines = []
    for line in _REACTION.sub("", message).strip().split("\n"):
        # iOS starts each notice with a direction mark, also after a caption.
        before, mark, after = line.rpartition("\u200e")
        if mark and (not before or len(after.split()) <= 8):
            line = "" if "•" in before else before.partition("\u200e")[0]
        line = _NOTICE_AT_END.sub("", line.rstrip()).rstrip()
        if not pattern(_NOTICE_LINE).fullmatch(line):
            lines.append(line)
    return "" if lines[:1] == ["POLL:"] else "\n".join(lines).strip()


def read_transcript(source: Document, speaker: str | None) -> list[Document] | None:
    """Turns that start with "Name:". Less is enough to tell them from prose if ``speaker`` is among the names."""
    text = re.sub(r"\r\n?", "\n", source.text)
    title, *pieces = _TURN.split(text)
    counts = Counter(name for name in pieces[::2] if not _is_label(name))
    names = {name for name, count in counts.items() if count > 1 or _is_name(name)}
    recurring = [count for count in counts.values() if count > 1]
    paragraphs = sum(bool(part.strip()) for part in re.split(r"\n[ \t]*\n", text))
    evident = (
        (len(recurring) > 1 or (len(names) > 1 and counts.total() == len(list(filter(str.strip, text.split("\n"))))))
        and 3 * sum(recurring) >= max(2 * counts.total(), paragraphs)
        and len(title) <= max(300, len(text) / 5)
    )
    if not (evident or (speaker and len(names) > 1 and matching(speaker, names))):
        return None
    turns = [["", title]]
    for name, said in zip(pieces[::2], pieces[1::2], strict=True):
        if name in names:
            turns.append([name, said])
        else:
            turns[-1] += [f"{name}:", said]
    messages: list[Document] = [
        Message.of(source, text=said, author=name, left_out={}, in_transcript=True)
        for name, *parts in turns[1:]
        if (said := "".join(parts).strip())
    ]
    return noting(messages, source.left_out | {"heading": len("".join(turns[0]).split())}) if messages else None


def read_telegram(export: Any, source: Document) -> list[Document]:
    """One chat's result.json, or a whole account's."""
    messages: list[Document] = []
    left_out: Counter[str] = Counter()
    with refusing(_NOT_TELEGRAM, TypeError, KeyError, AttributeError):
        for chat in export["chats"]["list"] if "chats" in export else [export]:
            for entry in chat["messages"]:
                if entry.get("type", "message") != "message":
                    continue
                own, parts = "", entry.get("text", "")
                for part in parts if isinstance(parts, list) else [parts]:
                    kind, words = ("", part) if isinstance(part, str) else (part.get("type"), part["text"])
                    if "forwarded_from" in entry or "via_bot" in entry or kind in ("blockquote", "pre"):
                        left_out[FORWARDED] += len(words.split())
                    else:
                        own += words
                if own.strip():
                    author = str(entry.get("from") or entry.get("from_id") or "unknown")
                    [days] = read_days([str(entry.get("date"))])
                    messages.append(Message.of(source, days, text=own.strip(), author=author))
    if not messages:
        raise InputError("is a Telegram export with no written message. Export a chat that has some.")
    return noting(messages, left_out)

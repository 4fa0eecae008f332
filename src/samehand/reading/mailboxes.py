"""Mail files to documents."""

import re
from collections import Counter
from dataclasses import replace

from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.core.progress import track
from samehand.reading.formats.trimming import own_words, trimmed
from samehand.reading.formats.unread import OLE_START, UNREAD_SUFFIXES
from samehand.reading.messages import Message, noting, senders

MAIL_SUFFIXES = {".eml", ".mbox", ".mbx", ".msg"}
# The line above each message has a sender and a time, or one of them, or, from Thunderbird, neither.
_MAILBOX = re.compile(
    rb"(?:^|(?<=\r)|\A\xef\xbb\xbf)From "
    rb"(?:[^\r\n]{0,240}\d:\d\d[^\r\n]{0,40}|\S{0,200}@\S{1,200}|-|MAILER-DAEMON|) ?"
    rb"(?:\r\n?|\n)(?=[\w-]{1,80}:)",
    re.MULTILINE,
)
_RAW_MAIL = re.compile(
    rb"(?:[\w-]{1,80}:.*\n(?:[ \t].*\n)*){1,200}?(?:mime-version|message-id|content-type|received):", re.IGNORECASE
)


def is_mail(data: bytes, suffix: str) -> bool:
    if suffix in UNREAD_SUFFIXES:  # A saved web page, .mht, has a mail's headers.
        return False
    return suffix in MAIL_SUFFIXES or bool(_MAILBOX.match(data) or _RAW_MAIL.match(data[:20_000]))


def read_mail_file(data: bytes, source: Document, keep_all: bool, skipped: dict[str, str]) -> list[Document]:
    """A mailbox's messages get their senders as authors. One mail gets none, so that its folder can name one."""
    from samehand.reading.formats import mail, outlook

    if not _MAILBOX.match(data) and not source.name.lower().endswith((".mbox", ".mbx")):
        one = outlook.read_outlook(data) if data.startswith(OLE_START) else mail.read_mail(data)
        message = Message.of(source, sender=one.sender, address=one.address, sent=one.sent)
        return [trimmed(one.fragments, message, keep_all)]
    messages, unread = [], []
    left_out: Counter[str] = Counter()
    raw = [each for each in _MAILBOX.split(data) if each.strip()]
    for number, each in enumerate(track(raw, "Reading", len(raw)), 1):
        try:
            one = mail.read_mail(each)
        except InputError as error:
            unread.append(f"Message {number} {error}")
            continue
        text, aside = own_words(one.fragments, keep_all)
        if text.strip():
            sender = one.sender or ("" if one.address else "unknown")
            messages.append(
                Message.of(source, text=text, left_out=aside, sender=sender, address=one.address, sent=one.sent)
            )
        else:
            left_out.update(aside)
    if not messages:
        raise InputError("is a mailbox with no message that has words of its sender's own. Export it again.")
    if unread:
        skipped[f"{source.name}, {len(unread):,} of {len(raw):,} messages"] = unread[0]
    return noting([replace(m, author=name) for m, name in zip(messages, senders(messages), strict=True)], left_out)

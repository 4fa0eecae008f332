"""E-mail messages and mailboxes: who sent each, when, and their new words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from typing import NamedTuple

from samehand.core.errors import InputError, refusing
from samehand.reading.files import decode
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.plain import read_plain

_HEADER = re.compile(rb"([!-9;-~]{1,80})[ \t]{0,4}:")
# Mailboxes escape a line that starts "From ". Beside lines that are quoted without a space, it is one of them.
_ESCAPED_FROM = re.compile(rb"^(?:(?:.*wrote:\n+)?(?:>\S.*\n)(?:>\S.*\n)+|.*wrote:\n+>From |>(From ))", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\[(?:cid|image):[^\[\]\n]{1,200}\]|\ufffc")
_DAMAGE = (RecursionError, ValueError, LookupError, AttributeError, TypeError, MessageError)


class Mail(NamedTuple):
    fragments: list[Fragment]
    sender: str
    address: str
    sent: date | None


def read_mail(data: bytes) -> Mail:
    with refusing("is damaged, or nested too deeply. Save the message's text as a .txt file.", *_DAMAGE):
        # The older policy leaves headers unparsed, which is faster and survives malformed ones.
        message = message_from_bytes(_mended(data))
        bodies = [_body(part) for part in _text_parts(message)]
        sender = next((value for key, value in message.raw_items() if key.lower() == "from"), "")
    return mail_of(bodies, sender.encode(errors="surrogateescape").decode(errors="replace"), day_sent(message))


def day_sent(message: Message) -> date | None:
    """Where the sender was."""
    with suppress(ValueError, OverflowError, IndexError):
        return parsedate_to_datetime(str(message["date"])).date()
    return None


def mail_of(bodies: list[list[Fragment]], sender: str, sent: date | None) -> Mail:
    found = [part for body in bodies for part in (*body, Fragment(f.BREAK))]
    if not any(part.text.strip() for part in found):
        raise InputError("has no text, or is encrypted. If the text is in an attachment, save that and give it.")
    text = _PLACEHOLDER.sub("", "".join(part.text for part in found if not part.kind))
    return Mail([*read_plain(text, is_body=True), *(part for part in found if part.kind)], *_person(sender), sent)


def _person(header: str) -> tuple[str, str]:
    header = " ".join(header[:400].split())
    # Names often hold a comma without the quotation marks that it needs.
    angled = re.match(r"([^<]*)<([^<>]*)", header)
    name, address = (angled[1].strip("\"' "), angled[2]) if angled else parseaddr(header)
    if "@" not in header and not angled:
        name, address = header, ""
    with suppress(ValueError, LookupError, MessageError):
        name = str(make_header(decode_header(name)))
    return name, address.strip().lower()


def _mended(data: bytes) -> bytes:
    """A stray line among the headers would end them, and the rest would be read as the text."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    head, gap, body = data.partition(b"\n\n")
    lines = head.split(b"\n")
    headers = [_HEADER.match(line) for line in lines]
    last = max((at for at, header in enumerate(headers) if header), default=-1)
    for at, header in enumerate(headers[: last + 1]):
        lines[at] = header[1] + b":" + lines[at][header.end() :] if header else b" " + lines[at]
    return b"\n".join(lines) + gap + (_ESCAPED_FROM.sub(lambda m: m[1] or m[0], body) if b">From " in body else body)


def _text_parts(part: Message) -> Iterator[Message]:
    if part.get_content_disposition() == "attachment":
        return
    if part.get_content_type() in ("text/plain", "text/html") and not part.get_filename():
        yield part
    elif part.get_content_maintype() == "multipart" and isinstance(inner := part.get_payload(), list):
        found = [list(_text_parts(each)) for each in inner if isinstance(each, Message)]
        if part.get_content_subtype() == "alternative":
            written = [parts for parts in found if any(str(each.get_payload()).strip() for each in parts)]
            found = sorted(written, key=lambda parts: parts[0].get_content_subtype() != "plain")[:1]
        for parts in found:
            yield from parts


def _body(part: Message) -> list[Fragment]:
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes) or not payload.strip():
        return []
    charset = part.get_content_charset()
    try:
        text = decode(payload, "the message", "utf-8" if charset in (None, "us-ascii") else charset)
    except InputError:
        text = decode(payload, "the message")
    text = text.replace("\r\n", "\n")
    if "-----BEGIN PGP MESSAGE-----" in text:
        return []
    if part.get_content_subtype() == "html":
        return from_html(text)
    flowed, delsp = (str(part.get_param(name)).lower() for name in ("format", "delsp"))
    return [Fragment(_unflowed(text, delsp == "yes") if flowed == "flowed" else text)]


def _unflowed(text: str, delete_space: bool) -> str:
    """Joins the lines that format=flowed broke (RFC 3676)."""
    pieces, open_depth = [], None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        line = line[depth:].removeprefix(" ")
        if depth != open_depth or line == "-- ":
            pieces.append("\n" + "> " * bool(depth))
        soft = line.endswith(" ") and line != "-- "
        pieces.append(line[:-1] if soft and delete_space else line)
        open_depth = depth if soft else None
    return "".join(pieces)[1:]


def from_html(html: str) -> list[Fragment]:
    from samehand.reading.formats.markup import read_html

    if "<pre" not in html and "pre-wrap" not in html:
        html = " ".join(html.split())
    found = []
    for part in read_html(html):
        found.append(part)
        # An empty quoted line shows that "... wrote:" is about this, and not about the answer below it.
        if part.kind in (f.QUOTATIONS, f.REPLIES) and part.text.strip():
            found.append(Fragment("\n>\n"))
    return found

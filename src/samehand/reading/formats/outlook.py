"""Outlook's .msg files: a compound file with a stream for each property (MS-OXMSG)."""

import io
import struct
from contextlib import suppress
from datetime import date, timedelta
from email import message_from_string

import olefile

from samehand.core.errors import refusing
from samehand.reading.files import code_page, decode, decode_as
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.mail import Mail, day_sent, from_html, mail_of

_BODY, _HTML, _HEADERS, _SUBMIT_TIME, _CODE_PAGES = 0x1000, 0x1013, 0x007D, 0x0039, (0x3FDE, 0x3FFD)
_NAMES, _ADDRESSES = (0x0C1A, 0x0042), (0x5D01, 0x0C1F)
_TICKS_A_DAY = 864 * 10**9


def read_outlook(data: bytes) -> Mail:
    # The library has no error of its own for a damaged file.
    with refusing("is damaged, or is not an Outlook message. Save its text as a .txt file.", Exception):
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            streams = {path[0].upper(): file.openstream(path).read() for path in file.listdir() if len(path) == 1}
        listed = streams["__PROPERTIES_VERSION1.0"][32:]
        numbers = dict(struct.iter_unpack("<2xH4xQ", listed[: len(listed) // 16 * 16]))
        submitted = date(1601, 1, 1) + timedelta(numbers.get(_SUBMIT_TIME, 0) // _TICKS_A_DAY)
    pages = [code_page(numbers[key] % 2**32) for key in _CODE_PAGES if key in numbers]

    def text(key: int) -> str:
        wide, narrow, raw = (streams.get(f"__SUBSTG1.0_{key:04X}{kind}", b"") for kind in ("001F", "001E", "0102"))
        stored = (narrow or raw).rstrip(b"\0")
        for label in (pages if key in (_BODY, _HTML) else pages[::-1]) if narrow or raw else ():
            with suppress(ValueError, LookupError):
                return decode_as(stored, label)
        return decode(stored, "the message") if stored else wide.decode("utf-16-le", "replace").rstrip("\0")

    headers, plain = message_from_string(text(_HEADERS)), text(_BODY).replace("\r\n", "\n")
    name, address = (next(filter(None, map(text, keys)), "") for keys in (_NAMES, _ADDRESSES))
    sender = str(headers["from"] or (f"{name} <{address}>" if address else name))
    # Only the headers know the sender's time zone. A message that was never delivered has none, and is dated in UTC.
    sent = day_sent(headers) or (submitted if numbers.get(_SUBMIT_TIME) else None)
    return mail_of([[Fragment(plain)] if plain.strip() else from_html(text(_HTML))], sender, sent)

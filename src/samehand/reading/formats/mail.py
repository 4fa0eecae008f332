"""E-mail messages: the sender's new words."""

import re
from email import message_from_bytes, policy

from samehand.core.errors import InputError
from samehand.reading.files import decode
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.markup import read_html
from samehand.reading.formats.plain import read_plain

_EARLIER_MESSAGE = re.compile(
    r"^[ \t]*(?:-{2,} ?(?:original|forwarded|oorspronkelijk|ursprüngliche|mensaje|message|messaggio|mensagem)\b"
    r"|begin forwarded message:"
    r"|(?:_{10,}\s{1,4})?\*?(?:from|van|von|de|da|από) ?:.*\s{1,4}"
    r"\*?(?:sent|date|verzonden|gesendet|enviado|envoyé|inviato|enviada|στάλθηκε)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_CLOSING = re.compile(
    r"^(?:-- ?|sent from my .{1,30}|(?:(?:best|kind|warm) (?:regards|wishes)|regards|best|(?:yours )?sincerely"
    r"|yours faithfully|cheers|met vriendelijke groet(?:en)?|mit freundlichen grüßen|cordialement|saludos"
    r"|atentamente|cordiali saluti|cumprimentos|με εκτίμηση),?) *$",
    re.IGNORECASE | re.MULTILINE,
)
_MOST_SIGNATURE_WORDS = 60


def read_mail(data: bytes) -> list[Fragment]:
    try:
        message = message_from_bytes(data, policy=policy.default)
        body = message.get_body(("plain", "html"))
        payload = body.get_payload(decode=True) if body else None
    except (RecursionError, ValueError, LookupError, AttributeError) as error:
        raise InputError("is damaged, or nested too deeply. Save the message's text as a .txt file.") from error
    if body is None or not isinstance(payload, bytes):
        raise InputError("has no text, or is encrypted. If the text is in an attachment, save that and give it.")
    charset = body.get_content_charset()
    text = decode(payload, "the message", None if charset == "us-ascii" else charset).replace("\r\n", "\n")
    found = read_html(text) if body.get_content_subtype() == "html" else [Fragment(text)]
    text, aside = "".join(part.text for part in found if not part.kind), [part for part in found if part.kind]
    earlier = _EARLIER_MESSAGE.search(text)
    end = earlier.start() if earlier else len(text)
    return [*_split_signature(read_plain(text[:end])), Fragment(text[end:], f.REPLIES), *aside]


def _split_signature(fragments: list[Fragment]) -> list[Fragment]:
    text = "".join(part.text for part in fragments if not part.kind)
    last_words = (
        len("".join(text.rsplit(maxsplit=_MOST_SIGNATURE_WORDS)[:1]))
        if len(text.split()) > _MOST_SIGNATURE_WORDS
        else 0
    )
    closing = _CLOSING.search(text, last_words)
    end = closing.start() if closing else len(text)
    return [Fragment(text[:end]), Fragment(text[end:], f.SIGNATURE), *(part for part in fragments if part.kind)]

"""WhatsApp exports, and choosing one speaker's messages."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from samehand.core.errors import InputError
from samehand.core.names import name_words, same_person
from samehand.core.problems import Document

# Android writes "31/12/2024, 21:05 - " and iOS "[31/12/2024, 21:05:09] ", each in the phone's own order.
_STAMP = re.compile(
    r"^[\u200e\ufeff]?\[?\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?,? (?:à |um )?\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
    r"(?:\s?[apπμ]\.?\s?[mμ]\.?)?(?:\] | [-–] )",
    re.MULTILINE | re.IGNORECASE,
)
_NOT_WRITTEN = re.compile(
    r"\u200e.*|<[^<>\n]{1,80}>|null|This message was deleted\.?|You deleted this message\.?"
    r"|Missed (?:voice|video) call|\S{1,80} \(file attached\)",
    re.DOTALL,
)
_EDITED = re.compile(r"\s?\u200e?<This message was edited>$")
_MOST_LISTED = 30


def read_chat(text: str, source: Document) -> list[Document] | None:
    """Each message as its own document, or None if ``text`` is not an export."""
    title, *entries = _STAMP.split(re.sub(r"\r\n?", "\n", text).replace("\u00a0", " "))
    if len(entries) < 2 or len(title) > 200:
        return None
    messages, notices = [], 0
    for entry in entries:
        speaker, colon, message = entry.partition(": ")
        message = _EDITED.sub("", message.strip())
        if colon and "\n" not in speaker and len(speaker) < 60 and message and not _NOT_WRITTEN.fullmatch(message):
            messages.append(replace(source, text=message, author=speaker.strip("\u200e\u202a\u202c\u202f~ ")))
        else:
            notices += len(entry.split())
    if messages and notices:
        messages[0] = replace(messages[0], left_out={"notices and attachments": notices})
    return messages or None


def by_speaker(documents: list[Document], wanted: str | None, source: object) -> list[Document]:
    """One person's texts from a file that may hold several people's."""
    counts = Counter(document.author for document in documents if document.author is not None)
    if not counts or (wanted is None and len(counts) == 1):
        return documents
    listed = ", ".join(f"{name} ({count})" for name, count in counts.most_common(_MOST_LISTED))
    if wanted is None:
        raise InputError(f"{source}: has messages by several people: {listed}. Choose one with --author NAME.")
    matches = matching(wanted, counts)
    if len(matches) != 1:
        raise InputError(
            f"{source}: {'several people match' if matches else 'no one is called'} {wanted!r}. It has: {listed}."
        )
    chosen = [document for document in documents if document.author == matches[0]]
    others = sum(len(document.text.split()) for document in documents if document.author != matches[0])
    left_out = Counter(documents[0].left_out) + Counter({"other people's messages": others})
    return [replace(chosen[0], left_out=dict(left_out)), *chosen[1:]]


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that fit best: exactly, else apart from case and order, else in part."""
    names = list(names)
    return (
        [name for name in names if name == wanted]
        or [name for name in names if name_words(name) == name_words(wanted)]
        or [name for name in names if same_person(name, wanted)]
    )

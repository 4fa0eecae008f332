"""Choosing messages by their writer and their date."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from samehand.core.errors import InputError
from samehand.core.names import folded, name_words, same_person
from samehand.core.problems import Document
from samehand.core.spelling import in_terminal, option
from samehand.reading.dates import Days
from samehand.reading.formats.fragments import OTHER_DATES, OTHER_PEOPLE, UNDATED

_MOST_LISTED = 30


@dataclass(frozen=True)
class Message(Document):
    """A mail, a turn in a chat, or a row of a table with dates."""

    sender: str = ""
    address: str = ""
    days: Days = ()
    """Those that its stamp can mean. If that is one day, it is also ``sent``."""
    stamp: str = ""
    """Its date as a table has it."""
    in_transcript: bool = False

    @classmethod
    def of(cls, source: Document, days: Days = (), **fields: Any) -> "Message":
        dated: dict[str, Any] = {"days": days, "sent": days[0] if len(days) == 1 else None}
        return cls(**vars(source) | dated | fields)


def days_of(document: Document) -> Days:
    return (document.sent,) if document.sent else document.days if isinstance(document, Message) else ()


def is_mailed(document: Document) -> bool:
    return isinstance(document, Message) and bool(document.sender or document.address)


def noting(documents: Sequence[Document], left_out: Mapping[str, int]) -> list[Document]:
    """The first document carries the count of what was left out around them all."""
    return [replace(documents[0], left_out=dict(Counter(documents[0].left_out) + Counter(left_out))), *documents[1:]]


def senders(mails: Sequence[Message]) -> list[str]:
    """One name a person: mails that share an address or a name are one person's."""
    names: dict[str, str] = {}
    for mail in mails:
        if mail.sender and mail.address:
            names.setdefault(mail.address, mail.sender)
    spellings: dict[object, str] = {}
    found = (names.get(mail.address) or mail.sender or mail.address for mail in mails)
    return [spellings.setdefault(name_words(name) or name, name) for name in found]


def by_sender(mails: Sequence[Message], wanted: str | None, source: object) -> list[Document]:
    """``wanted`` is a name, or one or more addresses."""
    people = senders(mails)
    addresses = {word for word in re.split(r"[\s,;<>]+", (wanted or "").lower()) if "@" in word}
    if addresses and addresses <= {mail.address for mail in mails}:
        return _kept(mails, [mail.address in addresses for mail in mails], OTHER_PEOPLE)
    if wanted and not addresses and not matching(wanted, set(people)):
        spellings = {(mail.sender, mail.address, person) for mail, person in zip(mails, people, strict=True)}
        others = {person for *known, person in spellings if name_words(wanted) <= name_words(" ".join(known))}
        wanted = others.pop() if len(others) == 1 else wanted
    if addresses:
        people = [mail.address or mail.sender for mail in mails]
    return _by_name(mails, people, wanted, source, " For one person's several addresses, put commas between them.")


def by_speaker(documents: Sequence[Document], wanted: str | None, source: object) -> list[Document]:
    """One person's texts from a file that may hold several people's."""
    whole = isinstance(documents[0], Message) and documents[0].in_transcript
    advice = f" If one person wrote it all, as in a play, {option('--keep-all', 'use')}." * whole
    spellings: dict[str, str] = {}
    people = [spellings.setdefault(folded(document.author or ""), document.author or "") for document in documents]
    return _by_name(documents, people, wanted, source, advice)


def _by_name(
    documents: Sequence[Document], people: list[str], wanted: str | None, source: object, advice: str
) -> list[Document]:
    counts = Counter(people)
    if wanted is None and len(counts) == 1:
        return list(documents)
    listed = ", ".join(f"{name} ({count})" for name, count in counts.most_common(_MOST_LISTED))
    if wanted is None:
        raise InputError(
            f"{source}: has messages by several people: {listed}. Choose one with "
            f"{option('--author')}{in_terminal(' NAME')}.{advice}"
        )
    matches = [name for name in counts if name.lower() == wanted.lower()] if "@" in wanted else matching(wanted, counts)
    if len(matches) != 1:
        raise InputError(
            f"{source}: {'several people match' if matches else 'no one is called'} {wanted!r}. It has: {listed}."
        )
    return _kept(documents, [person == matches[0] for person in people], OTHER_PEOPLE)


def _kept(documents: Sequence[Document], keep: list[bool], kind: str) -> list[Document]:
    chosen = [document for document, kept in zip(documents, keep, strict=True) if kept]
    others = [document for document, kept in zip(documents, keep, strict=True) if not kept]
    left_out = Counter({kind: sum(len(document.text.split()) for document in others)})
    if not keep[0]:
        left_out.update(documents[0].left_out)
    return noting(chosen, left_out)


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that fit best: exactly, else apart from case and order, else in part."""
    names = list(names)
    return (
        [name for name in names if name == wanted]
        or [name for name in names if name_words(name) and name_words(name) == name_words(wanted)]
        or [name for name in names if same_person(name, wanted)]
    )


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    since: date = date.min
    until: date = date.max

    @classmethod
    def of(cls, since: date | str | None, until: date | str | None) -> "Period":
        period = cls(_as_date(since, option("--since")) or date.min, _as_date(until, option("--until")) or date.max)
        if period.since > period.until:
            raise InputError(
                f"{option('--since')} {period.since} is after {option('--until')} {period.until}. Swap them."
            )
        return period

    def chosen(self, documents: Sequence[Document]) -> list[Document]:
        """Texts that are not messages, such as essays, have no date and stay."""
        dated = list(filter(days_of, documents))
        if self == Period() or not any(isinstance(each, Message) or each.sent for each in documents):
            return list(documents)
        keep = [self._keeps(document) for document in documents]
        if not dated:
            if any(keep):
                return list(documents) if all(keep) else _kept(documents, keep, UNDATED)
            raise InputError(
                f"{documents[0].name}: its messages have no dates to read. {option('--since', 'Drop')} and "
                f"{option('--until')}."
            )
        if not any(map(self._keeps, dated)):
            days = sorted(day for document in dated for day in days_of(document))
            raise InputError(
                f"{dated[0].name}: no message is within the dates given. They run from {days[0]} to {days[-1]}. Change "
                f"{option('--since')} or {option('--until')}."
            )
        return _kept(documents, keep, OTHER_DATES)

    def _keeps(self, document: Document) -> bool:
        days = days_of(document)
        inside = {self.since <= day <= self.until for day in days}
        if len(inside) > 1:
            raise InputError(
                f"{document.place}: does not show whether the day or the month comes first, so one message is of "
                f"{days[0]} or {days[1]}. Give more of its dates, or cut the file and {option('--since', 'drop')} and "
                f"{option('--until')}."
            )
        if not days and isinstance(document, Message) and document.stamp:
            raise InputError(f"{document.place}: {document.stamp[:40]!r} is not a date. Write it as in 2024-03-31.")
        return inside.pop() if days else not isinstance(document, Message)


def _as_date(given: date | str | None, flag: str) -> date | None:
    try:
        return date.fromisoformat(given.isoformat()[:10] if isinstance(given, date) else given) if given else None
    except (ValueError, TypeError) as error:
        raise InputError(f"{flag} {given}: is not a date. Write it as year-month-day, as in 2024-03-31.") from error

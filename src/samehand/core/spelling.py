"""How a message names things. Each way in spells an option in its own manner, by default as a terminal does."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar

from samehand.core.progress import setting

Speller = Callable[[str, str], str]
"""Takes the arguments of `option`, or the name of a `command` and no verb."""

_speller: ContextVar[Speller | None] = ContextVar("speller", default=None)


def spelled_by(speller: Speller | None) -> AbstractContextManager[None]:
    """It holds for the messages that are made meanwhile, so a message that names an option cannot be a constant."""
    return setting(_speller, speller)


def option(flag: str, verb: str = "") -> str:
    """An option's name, after the ``verb`` that says what to do with it: one gives a flag, but sets a field."""
    speller = _speller.get()
    return speller(flag, verb) if speller else f"{verb} {flag}".lstrip()


def command(name: str) -> str:
    """A job's name, for advice to turn to it."""
    speller = _speller.get()
    return speller(name, "") if speller else f"`{name}`"


def first_few(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def in_terminal(words: str, otherwise: str = "") -> str:
    """Words that help only someone who can type a command."""
    return otherwise if _speller.get() else words

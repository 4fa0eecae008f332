"""A case's options, declared once for the functions, the command line and the web routes."""

import shlex
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict

from samehand.api.inputs import CorpusLike, Location, ModelLike
from samehand.methods.own_code import CodeLike


class Unstated(float):
    """A default that can be told from the same number when a caller gives it."""


NO_PRIOR = Unstated(0.5)


class Offer(NamedTuple):
    """How an option is offered outside Python."""

    help: str
    metavar: str | None = None
    given_as: Any = str
    flags: tuple[str, ...] = ()
    """Default: the keyword, with dashes."""
    least: int | None = None
    web: bool = False
    """Whether a request may set it. Never for what names the server's files or spends its cores."""
    recorded: int = 0
    """Its place, from 1, among the options that a report lists as able to change a result."""


class CaseOptions(TypedDict, total=False):
    """The keywords that every job on real texts takes. All are optional.

    Parameters
    ----------
    model : Model or path
        A language's code, such as "en", names a built-in one. Default: the one for the texts' language.
    code : str, class, function or a list of these
        Your own code that the model file names. See `load`.
    reference : Corpus or path
        Other people's texts of the same kind, which become the cohort.
    exclude_authors : list of str
        People to take out of the cohort.
    author : str
        The speaker to take from a chat, mail or a table of messages.
    known_author : str
        The speaker on the known side, if that is another.
    since, until : date or str
        The first and last day of the mail and chat messages to take, as in "2024-03-31".
    keep_all : bool, default False
        Keep quotations, references, page headers and the like.
    language : str, optional
        A language code. Default: detected.
    kind : str, optional
        The kind of text, such as "e-mail". Default: detected.
    encoding : str, optional
        The encoding of text files. Default: detected.
    jobs : int, optional
        Processes to use. Default: all cores.

    Examples
    --------
    >>> options = samehand.CaseOptions(language="en", keep_all=True)
    >>> samehand.verify(Path("essay.txt"), Path("known"), **options).language
    'en'
    """

    model: Annotated[
        ModelLike | Location | None,
        Offer("A model file, or a code such as en. Default: the built-in one.", "FILE", Path, ("--model", "-m")),
    ]
    code: Annotated[CodeLike, Offer("Your own code that the model names, to be imported.", "MODULE:NAME", list[str])]
    reference: Annotated[
        CorpusLike | None, Offer("Other people's texts of the same kind, to compare against.", "CORPUS", Path)
    ]
    exclude_authors: Annotated[
        Sequence[str],
        Offer("Take a person out of the cohort.", "NAME", list[str], ("--exclude-author",), web=True, recorded=1),
    ]
    author: Annotated[str | None, Offer("The speaker or sender to take from messages.", "NAME", web=True, recorded=5)]
    known_author: Annotated[
        str | None, Offer("The speaker on the known side, if another.", "NAME", web=True, recorded=6)
    ]
    since: Annotated[date | str | None, Offer("Take messages from this day on.", "YYYY-MM-DD", web=True, recorded=7)]
    until: Annotated[date | str | None, Offer("Take messages up to this day.", "YYYY-MM-DD", web=True, recorded=8)]
    keep_all: Annotated[
        bool, Offer("Keep quotations, references, page headers and the like.", None, bool, web=True, recorded=2)
    ]
    language: Annotated[str | None, Offer("The texts' language. Default: detected.", "CODE", web=True, recorded=3)]
    kind: Annotated[
        str | None,
        Offer("The kind of text, as `samehand info en` lists them. Default: detected.", "NAME", web=True, recorded=9),
    ]
    encoding: Annotated[
        str | None, Offer("The encoding of text files. Default: detected.", "NAME", web=True, recorded=4)
    ]
    jobs: Annotated[int | None, Offer("Processes to use. Default: all cores.", "N", int, least=1)]


OFFERS: dict[str, Offer] = {name: hint.__metadata__[0] for name, hint in CaseOptions.__annotations__.items()}


def flags_of(name: str) -> tuple[str, ...]:
    return OFFERS[name].flags or (f"--{name.replace('_', '-')}",)


def spelled(options: CaseOptions) -> list[str]:
    """The recorded options, as the command line spells them."""
    words = []
    for name, offer in sorted(OFFERS.items(), key=lambda item: item[1].recorded):
        value: Any = options.get(name)
        if offer.recorded and value:
            flag, several = flags_of(name)[0], offer.given_as == list[str] and not isinstance(value, str)
            for each in value if several else [value]:
                words.append(flag if offer.given_as is bool else f"{flag} {shlex.quote(str(each))}")
    return words


def spelled_analysis(method: str | None, mask_content: bool) -> list[str]:
    """The same for the options that only `verify` takes."""
    return [f"--method {method}"] * bool(method) + ["--mask-content"] * mask_content

"""The jobs on real texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from samehand.api.inputs import CorpusLike, Location, as_corpus, as_language, as_trained
from samehand.api.options import OFFERS, CaseOptions, spelled
from samehand.casework.case import require_authors
from samehand.casework.request import Request
from samehand.core.notices import Notice, skipped_notices
from samehand.core.problems import Corpus, Document, Problem
from samehand.jobs import attribute as attributing
from samehand.jobs import contrast as contrasting
from samehand.jobs import explore as exploring
from samehand.jobs import scan as scanning
from samehand.jobs import screen as screening
from samehand.jobs import verify as verifying
from samehand.jobs.explore.results import Exploration
from samehand.jobs.verify import Verification
from samehand.reading.checks import checked_if_built
from samehand.reading.corpus import OpenReader, merged
from samehand.reading.documents import Reader
from samehand.reading.messages import Period
from samehand.reading.sides import Choice, Side


def verify(questioned: Side, known: Side, *, prior: float = 0.5, **options: Unpack[CaseOptions]) -> Verification:
    """Weigh the evidence that the author of ``known`` wrote ``questioned``.

    Parameters
    ----------
    questioned : str, Path, Document or a list of these
        A str is text, and a Path is a file or folder. Several are pooled as one writer's.
    known : str, Path, Document or a list of these
        Texts by one person.
    prior : float, default 0.5
        The probability of one author before this evidence. It moves ``probability``, never the ratio.
    **options
        See `CaseOptions`.

    Returns
    -------
    Verification
        The likelihood ratio, with its strength, reasons and warnings.

    Examples
    --------
    >>> result = samehand.verify(Path("essay.txt"), known=Path("known"))
    >>> result.supports
    'same'
    """
    job = _Job(options)
    result = verifying.verify(job.side(questioned, "questioned"), job.side(known, "known"), job.request(), prior)
    result.warnings += job.notices()
    return result


def attribute(
    questioned: Side, candidates: CorpusLike, *, prior_none: float | None = None, **options: Unpack[CaseOptions]
) -> attributing.Attribution:
    """Rank the authors of a corpus as the writer of ``questioned``.

    Parameters
    ----------
    questioned : str, Path, Document or a list of these
        A str is text, and a Path is a file or folder. Several are pooled as one writer's.
    candidates : Corpus or path
        Texts by author.
    prior_none : float, optional
        The probability, before this evidence, that none of the candidates wrote it.
    **options
        See `CaseOptions`.

    Returns
    -------
    Attribution
        ``candidates``, best first, each with its ``probability``,
        and ``best``, which is None unless one stands out.

    Examples
    --------
    >>> result = samehand.attribute(Path("essay.txt"), "authors")
    >>> ranked = [(each.author, each.log10_lr) for each in result.candidates]
    """
    job = _Job(options)
    result = attributing.attribute(
        job.side(questioned, "questioned"), job.corpus(candidates), job.request(), prior_none
    )
    result.warnings += job.notices()
    return result


def scan(
    document: Side, known: Side | None = None, *, candidates: CorpusLike | None = None, **options: Unpack[CaseOptions]
) -> scanning.Scan:
    """Follow the evidence along a document.

    Parameters
    ----------
    document : str, Path, Document or a list of these
        The text to follow.
    known : str, Path, Document or a list of these
        Texts by one person. Default: the document is compared with its own parts.
    candidates : Corpus or path, optional
        Texts by author, to say in ``stretches`` who wrote which part.
    **options
        See `CaseOptions`.

    Returns
    -------
    Scan
        ``windows``, each with its ratio, and ``changes`` of hand as offsets in words from 0.

    Examples
    --------
    >>> result = samehand.scan(Path("thesis.docx"))
    >>> course = [(window.start, window.log10_lr) for window in result.windows]
    """
    job = _Job(options)
    sides = job.side(document, "questioned"), job.side(known, "known") if known else []
    writers = None if candidates is None else job.corpus(candidates)
    result = scanning.scan(*sides, job.request(), writers)
    result.warnings += job.notices()
    return result


def screen(
    corpus: CorpusLike,
    known: CorpusLike | Sequence[Corpus | Location] | None = None,
    *,
    name_matches: bool = False,
    flag_rate: float = screening.FLAG_RATE,
    **options: Unpack[CaseOptions],
) -> screening.Screening:
    """Weigh each text of a corpus against its stated author's other texts.

    Parameters
    ----------
    corpus : Corpus or path
        Texts by author.
    known : Corpus, path or a list of these, optional
        Earlier work. Default: each author's other texts in ``corpus``.
    name_matches : bool, default False
        Name another author who is a closer match.
    flag_rate : float, default 0.05
        The share of honest texts that may be flagged.
    **options
        See `CaseOptions`.

    Returns
    -------
    Screening
        ``texts``, most doubtful first. A flag is a reason to look, not a finding.

    Examples
    --------
    >>> result = samehand.screen("this-term", known="last-term")
    >>> flagged = [text.path for text in result.texts if text.flagged]
    """
    job = _Job(options)
    given = [known] if isinstance(known, str | PathLike | Corpus) else list(known or ())
    texts, terms = job.corpus(corpus), [job.corpus([term] if isinstance(term, Problem) else term) for term in given]
    for term in terms:
        require_authors(term)
    return screening.screen(texts, merged(terms) if terms else None, job.request(), name_matches, flag_rate)


def explore(
    corpus: CorpusLike,
    *,
    measure: str = "likeness",
    words: int | None = None,
    culling: float = 0.0,
    sample: int | None = None,
    **options: Unpack[CaseOptions],
) -> Exploration:
    """Measure how alike a corpus's texts are, and group them by probable author. It needs no labels.

    Parameters
    ----------
    corpus : Corpus or path
        The texts.
    measure : str, default "likeness"
        samehand's own likeness, Burrows's Delta, Cosine Delta or min-max. An unknown name lists them.
    words : int, optional
        How many of the commonest words the Deltas and min-max use.
    culling : float, default 0
        Use only the words that this percentage of the texts have.
    sample : int, optional
        Compare samples of this many words.
    **options
        See `CaseOptions`.

    Returns
    -------
    Exploration
        ``texts``, each with its ``group``, their ``distances``, trees and a map.

    Examples
    --------
    >>> result = samehand.explore("authors")
    >>> groups = [(text.path, text.group) for text in result.texts]
    """
    job = _Job(options, OpenReader)
    return exploring.explore(job.corpus(corpus), job.request(), exploring.Choices(measure, words, culling, sample))


def contrast(first: Side, second: Side, **options: Unpack[CaseOptions]) -> contrasting.Contrast:
    """List the words and patterns that one set of texts prefers and avoids.

    Parameters
    ----------
    first, second : str, Path, Document or a list of these
        The two sets.
    **options
        See `CaseOptions`.

    Returns
    -------
    Contrast
        What ``first`` prefers and avoids, with Zeta, keyness, counts and examples.

    Examples
    --------
    >>> result = samehand.contrast(Path("authors/ann"), Path("authors/bob"))
    """
    job = _Job(options, OpenReader)
    folders = [Path(s).resolve().name if isinstance(s, PathLike) and Path(s).is_dir() else "" for s in (first, second)]
    result = contrasting.contrast(job.side(first, "questioned"), job.side(second, "known"), job.request(), folders)
    result.warnings += job.notices()
    return result


@dataclass
class _Job:
    options: CaseOptions
    reading: type[Reader] = Reader

    def __post_init__(self) -> None:
        if unknown := self.options.keys() - OFFERS.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.reader = self.reading(self.options.get("encoding"), self.options.get("keep_all", False))
        period = Period.of(self.options.get("since"), self.options.get("until"))
        self.choice = Choice(self.options.get("author"), self.options.get("known_author"), period)

    def side(self, side: Side, role: str) -> list[Document]:
        return checked_if_built(self.choice.side(side, role, self.reader))

    def corpus(self, corpus: CorpusLike) -> Corpus:
        read = as_corpus(corpus, self.reader)
        return _checked(replace(read, documents=self.choice.dated(list(read.documents))))

    def notices(self) -> list[Notice]:
        return skipped_notices(self.reader.skipped)

    def request(self) -> Request:
        """Call it after the texts are read."""
        self.choice.check()
        reference, language = self.options.get("reference"), self.options.get("language")
        excluded = self.options.get("exclude_authors") or ()
        excluded = [excluded] if isinstance(excluded, str) else excluded
        return Request(
            as_trained(self.options.get("model"), language),
            as_language(language),
            None if reference is None else _checked(as_corpus(reference, self.reader)),
            excluded,
            self.options.get("jobs"),
            spelled(self.options),
            self.options.get("kind") or "",
        )


def _checked(corpus: Corpus) -> Corpus:
    return replace(corpus, documents=checked_if_built(corpus.documents))

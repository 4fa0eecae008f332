"""The jobs on real texts."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeGuard, Unpack

from samehand.api.classes import ClassChoice, ClassScreening, is_class_file
from samehand.api.inputs import CorpusLike, Location
from samehand.api.job import Job
from samehand.api.options import NO_PRIOR, CaseOptions, Unstated
from samehand.core.errors import InputError, unknown_choice
from samehand.core.problems import Corpus
from samehand.core.spelling import in_terminal, option
from samehand.evaluation.scale import posterior
from samehand.jobs import attribute as attributing
from samehand.jobs import concordance as searching
from samehand.jobs import contrast as contrasting
from samehand.jobs import explore as exploring
from samehand.jobs import scan as scanning
from samehand.jobs import screen as screening
from samehand.jobs import verify as verifying
from samehand.jobs.explore.results import Exploration
from samehand.jobs.explore.selection import LEAST_TEXTS, require_count
from samehand.jobs.screen.roll import under_todays_names
from samehand.jobs.shared.case import require_authors
from samehand.jobs.shared.fitting import LEAST_WRITERS
from samehand.jobs.verify import Verification
from samehand.methods import METHODS, make_method
from samehand.methods.base import Method
from samehand.reading.corpus import OpenReader, merged
from samehand.reading.documents import count_texts
from samehand.reading.memory import are_rows, is_frame, is_series, listed
from samehand.reading.sides import Side


def verify(
    questioned: Side,
    known: Side,
    *,
    prior: float = NO_PRIOR,
    suspect: str | None = None,
    method: str | None = None,
    mask_content: bool = False,
    **options: Unpack[CaseOptions],
) -> Verification:
    """Weigh the evidence that the author of ``known`` wrote ``questioned``.

    Parameters
    ----------
    questioned : str, Path, Document or a list of these
        A str is text, and a Path is a file or folder. Several are pooled as one writer's.
    known : str, Path, Document or a list of these
        Texts by one person.
    prior : float, default 0.5
        The probability of one author before this evidence. It moves ``probability``, never the ratio.
    suspect : str, optional
        Who wrote ``known``, so that their texts are left out of a reference. Default: what the files call them.
    method : str, optional
        A method, such as "lambdag" or "impostors", to fit and validate on ``reference`` in place of a model.
    mask_content : bool, default False
        Mask the words that carry the subject. The ratio is then calibrated on ``reference``, which is needed.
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
    posterior(0, prior)
    job, given = Job("verify", options), not isinstance(prior, Unstated)
    job.named += filter(None, [suspect])
    fitted = None if method is None else _method_to_fit(method, job)
    if mask_content:
        _require_maskable(job)
    sides = job.side(questioned, "questioned"), job.side(known, "known")
    request = job.request(prior_given=given, method=fitted, mask_content=bool(mask_content))
    result = verifying.verify(*sides, request, float(prior))
    result.model["content_masked"] = request.content_masked
    result.model["name"] += ", with content words masked" * request.mask_content
    stated = {"suspect": suspect, "method": fitted and fitted.name, "mask_content": bool(mask_content)}
    return job.finished(result, prior=float(prior) if given else None, **{k: v for k, v in stated.items() if v})


def _require_reference(flag: str, job: Job) -> None:
    if job.options.get("reference") is None:
        raise InputError(
            f"{flag} needs other people's texts on which to validate its ratio. {option('--reference', 'Give')} with "
            f"two or more texts by each of at least {LEAST_WRITERS} named writers."
        )


def _require_maskable(job: Job) -> None:
    _require_reference(option("--mask-content"), job)
    if job.model and not job.model.card.built_in:
        raise InputError(
            f"{job.model.card.name}: was trained on unmasked text, so it cannot go with {option('--mask-content')}. "
            + in_terminal(
                "Leave out the model, to use the built-in one or a method that is fitted on the reference.",
                f"{option('--mask-content', 'Drop')}.",
            )
        )


def _method_to_fit(name: str, job: Job) -> Method[Any]:
    """Only samehand's own methods, since a saved result records the name and must never choose code to import."""
    if not isinstance(name, str) or name.strip().lower() not in METHODS:
        raise unknown_choice("method", name, METHODS)
    if job.model:
        fix = in_terminal(
            "Give a method or a model", f"samehand was started with a model, so {option('--method', 'drop')}"
        )
        raise InputError(f"{option('--method')} makes its own model from the reference. {fix}.")
    if job.options.get("kind"):
        raise InputError(f"{option('--method')} takes the kind of text from the reference. {option('--kind', 'Drop')}.")
    _require_reference(option("--method"), job)
    return make_method(name, job.options.get("jobs"), {})


def attribute(
    questioned: Side, candidates: CorpusLike, *, prior_none: float | None = None, **options: Unpack[CaseOptions]
) -> attributing.Attribution:
    """Rank the authors of a corpus as the writer of ``questioned``.

    Parameters
    ----------
    questioned : str, Path, Document or a list of these
        A str is text, and a Path is a file or folder. Several are pooled as one writer's.
    candidates : Corpus or path
        Texts by author, or what `prepare` made of them.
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
    attributing.require_prior(prior_none)
    job = Job("attribute", options)
    texts = job.side(questioned, "questioned"), job.candidates(candidates)
    return job.finished(attributing.attribute(*texts, job.request(), prior_none), prior_none=prior_none)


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
    job = Job("scan", options)
    sides = job.side(document, "questioned", "document"), job.side(known, "known") if _is_given(known) else []
    writers = None if candidates is None else job.corpus(candidates, "candidates")
    return job.finished(scanning.scan(*sides, job.request(), writers))


def screen(
    corpus: CorpusLike,
    known: CorpusLike | None = None,
    *,
    name_matches: bool = False,
    flag_rate: float = screening.FLAG_RATE,
    class_file: Location | None = None,
    assignment: str | None = None,
    **options: Unpack[CaseOptions],
) -> screening.Screening:
    """Weigh each text of a corpus against its stated author's other texts.

    Parameters
    ----------
    corpus : Corpus or path
        Texts by author, or a class file, whose results are then shown.
    known : Corpus, path or a list of these, optional
        Earlier work, or a class file that is to stay as it is. Default: each author's other texts in ``corpus``.
    name_matches : bool, default False
        Name another author who is a closer match.
    flag_rate : float, default 0.05
        The share of honest texts that may be flagged.
    class_file : path, optional
        A class file to check the texts against, and to add them to. It is made if there is none.
    assignment : str, optional
        With a class file: the assignment to add to, or to show.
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
    return screen_if(
        lambda _: None, corpus, known, name_matches, flag_rate, options, ClassChoice(class_file, assignment)
    )


def screen_if(
    check: Callable[[Corpus], None],
    corpus: CorpusLike,
    known: CorpusLike | None,
    name_matches: bool,
    flag_rate: float,
    options: CaseOptions,
    choice: ClassChoice,
) -> screening.Screening:
    """`screen`, unless ``check`` refuses the class as soon as that is read."""
    screening.require_rate(flag_rate)
    job, earlier = Job("screen", options), _terms(known)
    if choice.file or any(map(is_class_file, [corpus, *earlier])):
        return ClassScreening(job, name_matches, flag_rate, check).of_stored(corpus, earlier, choice)
    if choice.assignment is not None:
        raise InputError(f"{option('--assignment')} names an assignment in a class file. {option('--class', 'Give')}.")
    check(texts := job.corpus(corpus, "corpus"))
    terms = [job.corpus(term, "known") for term in earlier]
    for term in terms:
        require_authors(term)
    before = under_todays_names(merged(terms), texts) if terms else None
    result = screening.screen(texts, before, job.request(), name_matches, flag_rate)
    return job.finished(result, name_matches=name_matches, flag_rate=flag_rate)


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
    job, choices = Job("explore", options, OpenReader), exploring.Choices(measure, words, culling, sample)
    if isinstance(corpus, str | PathLike) and Path(corpus).is_dir():
        require_count(str(corpus), max(LEAST_TEXTS, count_texts(Path(corpus))))
    result = exploring.explore(job.corpus(corpus, "corpus"), job.request(), choices)
    return job.finished(result, measure=measure, words=words, culling=culling, sample=sample)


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
    job = Job("contrast", options, OpenReader)
    folders = [Path(s).resolve().name if isinstance(s, PathLike) and Path(s).is_dir() else "" for s in (first, second)]
    sides = job.side(first, "questioned", "first"), job.side(second, "known", "second")
    return job.finished(contrasting.contrast(*sides, job.request(), folders))


def concordance(
    pattern: str, questioned: Side, known: Side, *, read_as: str | None = None, **options: Unpack[CaseOptions]
) -> searching.Concordance:
    """Find every use of a habit, word, phrase or regular expression, in context.

    Parameters
    ----------
    pattern : str
        A habit that `verify` lists for these texts, or your own.
    questioned, known : str, Path, Document or a list of these
        The two sides of the case.
    read_as : {"habit", "phrase", "regex"}, optional
        Default: the first of these that fits.
    **options
        See `CaseOptions`.

    Returns
    -------
    Concordance
        The uses with their files and positions, and counts by side and by reference writer.

    Examples
    --------
    >>> result = samehand.concordance("every", Path("essay.txt"), Path("known"))
    """
    job = Job("concordance", options)
    sides = job.side(questioned, "questioned"), job.side(known, "known")
    result = searching.concordance(pattern, *sides, job.request(), read_as)
    return job.finished(result, pattern=pattern, read_as=read_as)


def _is_given(texts: Side | None) -> TypeGuard[Side]:
    return texts is not None and not (isinstance(texts, str | list | tuple) and not texts)


def _terms(known: Any) -> list[CorpusLike]:
    """A list of corpora, or one corpus, which may itself be a list."""
    if known is None:
        return []
    if isinstance(known, str | PathLike | Corpus | Mapping) or is_frame(known) or is_series(known):
        return [known]
    terms = listed(known, "earlier work")
    is_corpus = (isinstance(term, str | PathLike | Corpus | Mapping) or is_frame(term) for term in terms)
    return terms if all(is_corpus) and not are_rows(terms) else [terms]

"""Every use of a habit, word, phrase or regular expression, in context."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import regex

from samehand.core.arrays import Array
from samehand.core.errors import InputError, unknown_choice
from samehand.core.notices import Notice, cap_of
from samehand.core.outcome import Outcome
from samehand.core.problems import Document, Problem
from samehand.core.results import Population
from samehand.jobs.shared.case import names_of, require_words, texts_of
from samehand.jobs.shared.lines import Line, Sources
from samehand.jobs.shared.reasons import SIDES, Reasons
from samehand.jobs.shared.reasons.groups import Run
from samehand.jobs.shared.references import usable_texts
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.summaries import corpus_summaries, file_summaries, model_summary
from samehand.jobs.shared.weighing import in_pieces
from samehand.reading.files import MOST_CHARACTERS
from samehand.reading.remarks import reading_notices
from samehand.text.language import UNDETERMINED, detect_language
from samehand.text.normalise import normalise
from samehand.text.tokens import count_words, tokenise

READINGS = ("habit", "phrase", "regex")
MOST_LINES_A_SIDE = 5_000
MOST_PATTERN_CHARACTERS = 1_000
_REGEX_SECONDS, _REGEX_SECONDS_A_CHARACTER = 3.0, 2e-6
# The regex package writes out counted repeats when it compiles, which no timeout covers.
_MOST_REPEATS = 100_000
# "[sic]", "A+", "^_^" and "5$" are things that people write.
_PLAINLY_REGEX = re.compile(
    r"\\.|\w\|\w|[^\s(]\[[^\]]+\]|\[[^\]]+\][\w[*+?{]|\[(?:\^|\w-\w|\W+\])|\(\?|\.[*+]|\w\)[*+]|\w\{\d+,?\d*\}"
    r"|^\^[^\W_]|[^\d\s]\$$|[^\W\d][?*+][^\W\d]|\w\([\w|]+\)\?|[a-z]\+$"
)
_HABIT_NAME = re.compile(r'the (word|character|mark|sequence|pattern|layout|letters|characters|ending|beginning) ".+"')
_WRAP = re.compile(r"(?<=\S)[ \t]*(?:\r\n?+|\n)[ \t]*(?=\S)")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
Spans = Iterator[tuple[int, int]]


@dataclass
class Tally:
    name: str
    count: int
    words: int
    rate: float
    """Uses per 1,000 words."""
    texts: int
    texts_with: int
    side: str


@dataclass
class Concordance(Outcome):
    """The uses of one pattern, as `concordance` returns them.

    Attributes
    ----------
    pattern : str
        What was asked for.
    read_as : {"habit", "phrase", "regex"}
        How it was read.
    habit : str or None
        The listed habit that it names.
    counts : dict of str to int
        The uses on the ``questioned`` and the ``known`` side, and in the ``reference`` if there is one.
    by_side, by_file, by_writer : list of Tally
        Counts and rates. The writers are the reference's.
    lines : list of Line
        The uses in their original spelling, up to 5,000 a side.
    more_lines : int
        How many lie past that limit. They are counted all the same.

    Examples
    --------
    >>> samehand.concordance("so", "So be it.", "It is so, and so it stays.").counts
    {'questioned': 1, 'known': 2}
    """

    pattern: str
    read_as: str
    habit: str | None
    counts: dict[str, int]
    by_side: list[Tally]
    by_file: list[Tally]
    by_writer: list[Tally]
    lines: list[Line]
    more_lines: int
    language: str
    population: Population
    files: list[dict[str, Any]]
    warnings: list[Notice]
    model: dict[str, Any] | None
    case: Request = field(repr=False, compare=False)


@dataclass
class _Search:
    read_as: str
    language: str
    sides: tuple[Sequence[Document], Sequence[Document]]
    spans: Callable[[str], Spans]
    read: Callable[[str], str] = str
    habit: str | None = None
    model: dict[str, Any] | None = None
    notices: list[Notice] = field(default_factory=list)


def concordance(
    pattern: str, questioned: list[Document], known: list[Document], request: Request, read_as: str | None = None
) -> Concordance:
    search, every = _search_for(pattern, questioned, known, request, read_as), [*questioned, *known]
    notices = [*reading_notices(every, limits=False), *search.notices]
    lines: list[Line] = []
    by_side, by_file, by_writer = [], [], []
    for side, documents, originals in zip(SIDES, search.sides, (questioned, known), strict=True):
        sources = Sources(side, documents, search.language, search.read, originals)
        line_at = sources.from_written if search.read_as == "regex" else sources.from_analysed
        counts, room = [], MOST_LINES_A_SIDE
        for at, document in enumerate(documents):
            found = search.spans(document.text)
            shown = list(islice(found, room))
            counts.append(len(shown) + sum(1 for _ in found))
            lines += [line_at(at, *span) for span in shown]
            room -= len(shown)
        by_side += _tallies([side] * len(documents), texts_of(documents), counts, side, search)
        by_file += _tallies([d.name for d in documents], texts_of(documents), counts, side, search)
    more = sum(tally.count for tally in by_side) - len(lines)
    if request.reference:
        others = usable_texts(
            request.reference, search.language, request.excluded, texts_of(every), notices, request.named
        )
        counts = [sum(1 for _ in search.spans(text)) for text in others.texts]
        by_side += _tallies(["reference"] * len(counts), others.texts, counts, "reference", search)
        writers = [author or "(not named)" for author in others.authors]
        by_writer = _tallies(writers, others.texts, counts, "reference", search)
        by_writer.sort(key=lambda tally: (-tally.rate, tally.name))
    files = [*file_summaries(questioned, "questioned"), *file_summaries(known, "known")]
    return Concordance(
        pattern=pattern,
        read_as=search.read_as,
        habit=search.habit,
        counts={tally.name: tally.count for tally in by_side},
        by_side=by_side,
        by_file=by_file,
        by_writer=by_writer,
        lines=lines,
        more_lines=more,
        language=search.language,
        population=Population("the reference's writers" if by_writer else "no other writers"),
        files=files + corpus_summaries(request.reference, "reference"),
        warnings=notices,
        model=search.model,
        case=request,
    )


def _tallies(names: list[str], texts: list[str], counts: list[int], side: str, search: _Search) -> list[Tally]:
    sums: dict[str, Counter[str]] = {}
    for name, text, count in zip(names, texts, counts, strict=True):
        words = count_words([search.read(text)], search.language)
        sums.setdefault(name, Counter()).update(count=count, words=words, texts=1, used=int(count > 0))
    return [
        Tally(name, s["count"], s["words"], 1000 * s["count"] / max(1, s["words"]), s["texts"], s["used"], side)
        for name, s in sums.items()
    ]


def _search_for(
    pattern: str, questioned: list[Document], known: list[Document], request: Request, read_as: str | None
) -> _Search:
    if read_as not in (None, *READINGS):
        raise unknown_choice("way to read a pattern", str(read_as), READINGS)
    if not pattern or len(pattern) > MOST_PATTERN_CHARACTERS:
        raise InputError(
            f"The pattern must have 1 to {MOST_PATTERN_CHARACTERS:,} characters. Give a listed habit, a word, a "
            "phrase or a regular expression."
        )
    for side in (questioned, known):
        if sum(len(document.text) for document in side) > MOST_CHARACTERS:
            raise InputError(f"{names_of(side)}: is over the limit of {MOST_CHARACTERS:,} characters. Use a part.")
    named = _HABIT_NAME.match(pattern) if read_as is None else None
    if read_as == "habit" or (read_as is None and not re.search(r"\\\w", pattern)):
        try:
            return _habit(pattern, questioned, known, request)
        except InputError:
            if read_as == "habit" or (named and named[1] not in ("word", "character", "mark", "sequence")):
                raise
    texts = texts_of([*questioned, *known])
    language = request.model.language if request.model else request.language or detect_language(texts)
    if language == UNDETERMINED and request.reference:
        language = detect_language(texts_of(request.reference.documents))
    literal = named or any(pattern.casefold() in text.casefold() for text in texts)
    if read_as == "regex" or (read_as is None and not literal and _PLAINLY_REGEX.search(pattern)):
        return _Search("regex", language, (questioned, known), _regex(pattern))
    return _Search("phrase", language, (questioned, known), _phrase(_quoted(pattern) if named else pattern, language))


def _quoted(name: str) -> str:
    return name[name.index('"') + 1 : name.rindex('"')] if name.count('"') > 1 else name


def _habit(pattern: str, questioned: list[Document], known: list[Document], request: Request) -> _Search:
    """On the texts that `verify` weighs, so that the counts are its own."""
    require_words(questioned, "questioned")
    require_words(known, "known")
    case = request.case(questioned, known, request.language_for(questioned, known))
    sides = texts_of(case.questioned), texts_of(case.known)
    # Validation is slow, and moves the habits only of a user's model, whose pieces may take their length from it.
    every, validate = texts_of(questioned + known), request.model is not None
    model = request.prepare(case.language, every, Problem(*sides), validate=validate).model
    reasons = Reasons.of(model, in_pieces(model, *sides), case.questioned, case.known)
    habits = reasons.habits if case.comparable and cap_of(case.notices) > 0 else []
    # A name copied from a terminal may have direction marks, and one from a word processor curly quotes.
    wanted = normalise(pattern)
    found = [habit for habit in habits if normalise(habit.name) == wanted]
    found += [habit for habit in habits if pattern in (habit.group.name, habit.word, f'"{habit.word}"')]
    if not found:
        listed = "; ".join(habit.name for habit in habits) or "none"
        raise InputError(f"{pattern}: is not a habit listed for these texts and options. Listed: {listed}.")
    vocabulary = reasons.grid.vocabulary

    def spans(text: str) -> Spans:
        read = vocabulary.as_read(text)
        uses = found[0].form.uses(Run([tokenise(read, case.language)]))
        return _token_spans(read, case.language, np.flatnonzero(uses), 1)

    used = case.questioned, case.known
    return _Search(
        "habit", case.language, used, spans, vocabulary.as_read, found[0].name, model_summary(model), case.notices
    )


def _token_spans(text: str, language: str, places: Array, length: int) -> Spans:
    tokens = tokenise(text, language)
    return zip(tokens.starts[places].tolist(), tokens.ends[places + length - 1].tolist(), strict=True)


def _phrase(phrase: str, language: str) -> Callable[[str], Spans]:
    wanted = tokenise(phrase, language).codes
    if not len(wanted):
        raise InputError("The pattern has no word or mark in it. To look for spaces, read it as a regular expression.")

    def spans(text: str) -> Spans:
        codes = tokenise(text, language).codes
        places = np.arange(len(codes) - len(wanted) + 1)
        for at, code in enumerate(wanted):
            places = places[codes[places + at] == code]
        return _token_spans(text, language, places, len(wanted))

    return spans


def _regex(pattern: str) -> Callable[[str], Spans]:
    repeats = np.prod([max(1.0, float(least)) for least in re.findall(r"\{(\d+)", pattern)])
    if repeats > _MOST_REPEATS:
        raise InputError(f"{pattern}: its counted repeats multiply to over {_MOST_REPEATS:,}. Use smaller counts.")
    try:
        compiled = regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
        raise InputError(
            f"{pattern}: is not a valid regular expression ({error}). Mend it, or read it as a phrase."
        ) from error
    left = _REGEX_SECONDS

    def spans(text: str) -> Spans:
        nonlocal left
        # A wrapped line reads as one space, and a straight quote in the pattern stands for a curly one too.
        flowing = _WRAP.sub(" ", text if pattern != pattern.translate(_STRAIGHT) else text.translate(_STRAIGHT))
        wraps = np.array([(0, 0), *((found.end(), len(found[0]) - 1) for found in _WRAP.finditer(text))])
        shifts = np.cumsum(wraps[:, 1])
        left += _REGEX_SECONDS_A_CHARACTER * len(text)
        started = time.monotonic()
        try:
            found = [each.span() for each in compiled.finditer(flowing, timeout=max(left, 0.01)) if each[0]]
        except (TimeoutError, MemoryError) as error:
            raise InputError(
                f"{pattern}: this regular expression takes too long. Avoid a repeat inside a repeat, such as (a+)+."
            ) from error
        left -= time.monotonic() - started
        places = np.array(found, int).reshape(-1, 2)
        places += shifts[np.searchsorted(wraps[:, 0] - shifts, places, side="right") - 1]
        return ((start, end) for start, end in places.tolist())

    return spans

"""Says which candidate wrote which stretch of a document."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document
from samehand.core.spelling import in_terminal, option
from samehand.jobs.scan.blocks import block_offsets
from samehand.jobs.scan.breaks import break_odds
from samehand.jobs.scan.candidates import BLOCK_WORDS, SAMPLE_WORDS, Profiles, Trial
from samehand.jobs.scan.ranges import ChangePoint, change_points
from samehand.jobs.scan.stretches import NO_ONE, Course, Settings, runs_of
from samehand.jobs.shared.candidates import Works, usable_works
from samehand.jobs.shared.case import texts_of
from samehand.models.trained import Trained
from samehand.text.language import length_unit, scaled
from samehand.text.repeats import SHINGLE_WORDS, shingles, shingles_in_order
from samehand.text.tokens import Tokens, count_words

MOST_CANDIDATES = 100
# The share of a trial's stretches that may be wrong. The benchmark reports line-ups on each side of it.
MOST_WRONG = 0.2
# Guesses: when a candidate has little text, and when a text is the document itself.
_AMPLE_WORDS = 5000
_WHOLE_DOCUMENT = 0.95


@dataclass
class Stretch:
    start: int
    end: int
    author: str | None
    probability: float | None = None
    """That this candidate wrote it, and not a writer who is no candidate."""
    closest: str | None = None
    """Whom it is most like, even if that is too little to name them."""


@dataclass
class Share:
    author: str
    words: int
    """Of the document, with those in ``sample_words``."""
    sample_words: int
    known_words: int


@dataclass
class Division:
    stretches: list[Stretch] = field(default_factory=list)
    samples: list[Stretch] = field(default_factory=list)
    shares: list[Share] = field(default_factory=list)
    points: list[ChangePoint] = field(default_factory=list)
    trial: Trial | None = None


def candidates_for(tokens: Tokens, corpus: Corpus, notices: list[Notice]) -> Works:
    language, scanned = tokens.language, shingles(tokens.text, tokens.language)

    def without_the_document(_: str, documents: list[Document]) -> list[Document]:
        whole = [d for d in documents if np.isin(scanned, shingles(d.text, language)).mean() >= _WHOLE_DOCUMENT]
        notices.extend(Notice("duplicate", f"{d.name}: holds the whole document, and was left out.") for d in whole)
        return [document for document in documents if document not in whole]

    least, unit = scaled(SAMPLE_WORDS, language), length_unit(language)
    works = usable_works(corpus, language, least, without_the_document, notices)
    if not 2 <= len(works) <= MOST_CANDIDATES:
        known = in_terminal("KNOWN", option("--known"))
        advice = f"Give one writer's texts as {known} instead." if len(works) < 2 else "Keep the likeliest."
        raise InputError(
            f"{corpus.source}: a scan takes from 2 to {MOST_CANDIDATES} candidates, each with {least} {unit} or more "
            f"in the document's language, and this has {len(works)}. {advice}"
        )
    return works


def divided(tokens: Tokens, works: Works, model: Trained, notices: list[Notice]) -> Division:
    """``notices`` are the job's so far, and are added to."""
    names, texts = list(works), list(map(texts_of, works.values()))
    offsets, profiles = block_offsets(tokens, BLOCK_WORDS), Profiles.fit(texts, model)
    given = _sampled(tokens, offsets, texts)
    # The candidates' texts calibrate this, so the limits on the model's ratios do not apply.
    course = Course(partial(profiles.standing, tokens, offsets), break_odds(tokens, offsets), given)
    parts = course.divide(Settings())
    points = change_points(tokens, course.joins(parts, offsets))
    bounds = pairwise([0, *(point.offset for point in points), tokens.words])
    stretches = [
        Stretch(
            *span,
            None if part.author == NO_ONE else names[part.author],
            course.probability(part),
            names[course.closest(part)],
        )
        for span, part in zip(bounds, parts, strict=True)
    ]
    cut = [Stretch(offsets[start], offsets[end], names[at]) for start, end, at in runs_of(given) if at != NO_ONE]
    samples = [
        replace(sample, start=start, end=end)
        for sample in cut
        for stretch in stretches
        if stretch.author == sample.author
        and (start := max(sample.start, stretch.start)) < (end := min(sample.end, stretch.end))
    ]
    shares = [
        Share(name, _words(stretches, name), _words(samples, name), count_words(own, tokens.language))
        for name, own in zip(names, texts, strict=True)
    ]
    notices += _doubts(shares, profiles, model)
    return Division(stretches, samples, sorted(shares, key=lambda share: -share.words), points, profiles.trial)


def _words(stretches: list[Stretch], author: str) -> int:
    return sum(stretch.end - stretch.start for stretch in stretches if stretch.author == author)


def _sampled(tokens: Tokens, offsets: list[int], texts: list[list[str]]) -> Array:
    """For each block, the one candidate whose texts hold most of it, or NO_ONE."""
    grams = np.pad(shingles_in_order(tokens.text, tokens.language), (0, SHINGLE_WORDS - 1), "edge")
    found = [np.isin(grams, np.concatenate([shingles(text, tokens.language) for text in own])) for own in texts]
    held = np.array([np.add.reduceat(each.astype(int), offsets[:-1]) for each in found]) > np.diff(offsets) / 2
    return np.where(held.sum(axis=0) == 1, held.argmax(axis=0), NO_ONE)


def _doubts(shares: list[Share], profiles: Profiles, model: Trained) -> list[Notice]:
    ample, unit = scaled(_AMPLE_WORDS, model.language), length_unit(model.language)
    notices = []
    if sampled := [share.author for share in shares if share.sample_words]:
        message = (
            f"Passages of the document are among the texts of {', '.join(sampled)}. They are marked as samples, and "
            "taken on trust. Text near a sample shares its subject, which favours that candidate."
        )
        notices.append(Notice("sample_from_document", message))
    if short := [share.author for share in shares if share.known_words < ample]:
        message = f"There are under {ample:,} {unit} by {', '.join(short)}, so their stretches may be missed."
        notices.append(Notice("short_text", message))
    if profiles.trial.wrong > MOST_WRONG * profiles.trial.stretches:
        message = "The candidates' own texts are hard to tell apart. More works by each would help."
        notices.append(Notice("candidates_alike", message))
    return notices

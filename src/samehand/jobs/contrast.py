"""The words and patterns that one set of texts prefers, and those that it avoids. It needs no model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePath
from typing import Any

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.outcome import Outcome
from samehand.core.problems import Document
from samehand.core.results import Population
from samehand.core.spelling import option
from samehand.jobs.shared.case import distinct, names_of, require_words, texts_of
from samehand.jobs.shared.forms import form_of
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.summaries import file_summaries
from samehand.reading.remarks import reading_notices
from samehand.scoring import keyness
from samehand.scoring.keyness import Usage
from samehand.text.forms import Edition, in_form
from samehand.text.language import detect_language, get_language, length_unit, may_agree, plausible_languages, scaled
from samehand.text.phrases import SHAPES, Phrases, capitalised

SIGNIFICANCE = 0.05
LEAST_USES = 5
# Segments are shortened until the smaller set has enough of them. These four are guesses.
_LONGEST_SEGMENT, _SHORTEST_SEGMENT, _ENOUGH_SEGMENTS = 2000, 25, 20
_ENOUGH_WORDS = 2000
# Of each kind, in each direction, by Zeta and by keyness.
MOST_LISTED = 200
_EXAMPLES = 3


@dataclass
class Example:
    path: str
    before: str
    match: str
    after: str


@dataclass
class Use:
    """How one set uses a marker."""

    count: int
    per_10000: float
    segment_share: float
    texts: int


@dataclass
class Marker:
    text: str
    kind: str
    """``word``, ``pattern`` or ``capitalised``."""
    preferred_by: str
    """``first`` or ``second``: the set with the higher rate."""
    first: Use
    second: Use
    zeta: float
    log_ratio: float
    log_likelihood: float
    keyness: float
    p_value: float
    """Corrected for the number tested."""
    examples: list[Example]


@dataclass
class TextSet:
    name: str
    texts: int
    words: int
    segments: int


@dataclass
class Contrast(Outcome):
    first: TextSet
    second: TextSet
    markers: list[Marker]
    """The strongest of those tested, highest keyness first."""
    tested: int
    significant: int
    segment_words: int
    language: str
    population: Population
    files: list[dict[str, Any]]
    warnings: list[Notice]
    case: Request = field(repr=False, compare=False)
    model: None = None


@dataclass
class _Side:
    """One set's uses of the tested features, sorted by feature."""

    documents: list[Document]
    phrases: Phrases
    features: Array
    tokens: Array
    usage: Usage

    def tokens_of(self, feature: int) -> Array:
        start, end = np.searchsorted(self.features, [feature, feature + 1])
        return self.tokens[start:end]

    def use(self, feature: int) -> Use:
        tokens, share = self.tokens_of(feature), float(self.usage.shares[feature])
        texts = len(np.unique(self.phrases.owners[tokens]))
        return Use(len(tokens), 10_000 * len(tokens) / self.usage.words, share, texts)

    def examples(self, feature: int, shape: str) -> list[Example]:
        tokens = self.tokens_of(feature)
        return [
            Example(self.documents[self.phrases.owners[at]].place, *self.phrases.in_context(at, shape))
            for at in np.unique(tokens[np.arange(1, 2 * _EXAMPLES, 2) * len(tokens) // (2 * _EXAMPLES)])
        ]


def contrast(
    first: list[Document], second: list[Document], request: Request, folders: Sequence[str] = ("", "")
) -> Contrast:
    """``folders`` names each set that was given as a folder."""
    every = [*first, *second]
    language = request.model.language if request.model else request.language or detect_language(texts_of(every))
    notices = reading_notices(every, limits=False)
    for documents, role in ((first, "first"), (second, "second")):
        require_words(documents, role, language)
    # Sorted, so that segments do not depend on the order or names of files.
    sets = [sorted(distinct(side, language, notices), key=lambda d: d.text) for side in (first, second)]
    sets = _without_shared(sets, language, notices)
    phrases = [Phrases(texts, language) for texts in _as_read(sets, language, notices)]
    fewest = min(each.words for each in phrases)
    shortest, longest = scaled(_SHORTEST_SEGMENT, language), scaled(_LONGEST_SEGMENT, language)
    segment_words = min(longest, max(shortest, fewest // _ENOUGH_SEGMENTS), fewest)
    sides, shapes, kinds = _count(sets, phrases, segment_words)
    markers, significant = _markers(sides, shapes, kinds)
    ours, theirs = (
        TextSet(name, len(side.documents), side.usage.words, side.usage.segments)
        for name, side in zip(_names(first, second, folders), sides, strict=True)
    )
    notices += _doubts(sets, [ours, theirs], language)
    if request.reference or request.excluded or request.kind:
        unused = f"{option('--reference')}, {option('--exclude-author')} and {option('--kind')}"
        message = f"The sets are compared only with each other, so {unused} change nothing."
        notices.append(Notice("options_unused", message))
    files = [*file_summaries(first, "first"), *file_summaries(second, "second")]
    population = Population("each other, with no model")
    return Contrast(
        ours, theirs, markers, len(kinds), significant, segment_words, language, population, files, notices, request
    )


def _without_shared(sets: list[list[Document]], language: str, notices: list[Notice]) -> list[list[Document]]:
    """A text that is in both sets stays in the smaller, so that one book can be set against its whole folder."""
    smaller, larger = sorted(sets, key=lambda side: sum(len(d.text) for d in side))
    held = set(texts_of(smaller))
    # Two people may well send the same short message.
    shared = [d for d in larger if d.text in held and len(d.text) > 200]
    if not shared:
        return sets
    dropped = set(texts_of(shared))
    rest = [d for d in larger if d.text not in dropped]
    if not rest:
        raise InputError(f"{names_of(shared)}: both sets hold the same texts. Give two different sets.")
    require_words(rest, "remaining", language, " once those in both sets are left out")
    notices.append(Notice("duplicate", f"{names_of(shared)}: is in both sets, and was left out of the larger."))
    return [rest if side is larger else side for side in sets]


def _as_read(sets: list[list[Document]], language: str, notices: list[Notice]) -> list[list[str]]:
    """Without what one set's typist or edition took away, which would otherwise head every list."""
    form, _, said = form_of({"first set": texts_of(sets[0]), "second set": texts_of(sets[1])}, language)
    if form != "written":
        without = "letter case" + " and punctuation" * (form == "bare")
        notices.append(Notice("reduced_form", f"{said} Both were therefore read without {without}."))
    edition = Edition.of(language)
    formed = [[in_form(document.text, form, language) for document in side] for side in sets]
    return [[edition.removed_from(text) if edition else text for text in side] for side in formed]


def _count(sets: list[list[Document]], phrases: list[Phrases], segment_words: int) -> tuple[list[_Side], Array, Array]:
    """The two sides, and each feature's shape and kind."""
    names = capitalised(phrases)
    found: list[list[Array]] = [[], []]
    shapes: list[str] = []
    for shape in SHAPES:
        uses = [each.uses(shape, names) for each in phrases]
        _, index, totals = np.unique(np.concatenate([c for c, _ in uses]), return_inverse=True, return_counts=True)
        common = totals >= LEAST_USES
        numbers = np.cumsum(common) - 1 + len(shapes)
        for own, part, (_, tokens) in zip(found, np.split(index, [len(uses[0][0])]), uses, strict=True):
            own.append(np.array([numbers[part], tokens])[:, common[part]])
        shapes += [shape] * int(common.sum())
    sides, kinds = [], np.full(len(shapes), "pattern", object)
    for documents, each, own in zip(sets, phrases, found, strict=True):
        features, tokens = own[0][:, each.is_word[own[0][1]]]
        kinds[features] = "word"
        kinds[features[np.isin(each.codes[tokens], names)]] = "capitalised"
        features, tokens = np.hstack(own)
        order = np.argsort(features, kind="stable")
        usage = Usage.of(features, each.places[tokens], len(shapes), each.words, segment_words)
        sides.append(_Side(documents, each, features[order], tokens[order], usage))
    return sides, np.array(shapes), kinds


def _markers(sides: list[_Side], shapes: Array, kinds: Array) -> tuple[list[Marker], int]:
    """The strongest features, and how many of all pass the test."""
    usages = sides[0].usage, sides[1].usage
    zetas, keys = keyness.zeta(*usages), keyness.keyness(*usages)
    p_values = keyness.adjusted_p_values(keys)
    figures = np.array([zetas, keyness.log_ratio(*usages), keyness.log_likelihood(*usages), keys, p_values])
    leanings = np.sign(usages[0].counts * usages[1].words - usages[1].counts * usages[0].words)
    markers = []
    for side, role, sign in zip(sides, ("first", "second"), (1, -1), strict=True):
        for kind in ("word", "pattern", "capitalised"):
            among = np.flatnonzero((kinds == kind) & (leanings == sign))
            strongest = [among[np.argsort(-by[among], kind="stable")[:MOST_LISTED]] for by in (sign * zetas, keys)]
            for at in np.union1d(*strongest):
                text = side.phrases.spelled(side.tokens_of(at)[0], shapes[at])
                text = text if kind == "capitalised" else text.lower()
                zeta, ratio, g2, key, p_value = figures[:, at].tolist()
                ours, theirs, examples = sides[0].use(at), sides[1].use(at), side.examples(at, shapes[at])
                markers.append(Marker(text, kind, role, ours, theirs, zeta, ratio, g2, key, p_value, examples))
    return sorted(markers, key=lambda m: (-m.keyness, m.text)), int((p_values < SIGNIFICANCE).sum())


def _names(first: Sequence[Document], second: Sequence[Document], folders: Sequence[str]) -> list[str]:
    """Each set's author, or else its folder or file, or else A and B."""

    def author(side: Sequence[Document]) -> str:
        return (side[0].author or "") if len({document.author for document in side}) == 1 else ""

    def place(side: Sequence[Document]) -> str:
        levels = zip(*(PurePath(document.name).parts for document in side), strict=False)
        parts = [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]
        return parts[-1] if parts and all(document.sha256 for document in side) else ""

    places = [place(first), place(second)]
    given = [folder or found for folder, found in zip(folders, places, strict=True)]
    choices = [author(first), author(second)], given, places
    return next((names for names in choices if all(names) and names[0] != names[1]), ["A", "B"])


def _doubts(sets: list[list[Document]], summaries: list[TextSet], language: str) -> list[Notice]:
    notices, (ours, theirs) = [], (plausible_languages(texts_of(side)) for side in sets)
    if not may_agree(ours, theirs):
        message = (
            f"The first set is in {get_language(ours[0]).name} and the second in {get_language(theirs[0]).name}, so "
            "the lists show the languages and not the writers."
        )
        notices.append(Notice("language_mismatch", message))
    for each in summaries:
        if each.words < scaled(_ENOUGH_WORDS, language):
            message = f"{each.name} has only {each.words:,} {length_unit(language)}, so few differences can show."
            notices.append(Notice("short_text", message))
        elif each.texts == 1:
            message = f"{each.name} is one text, so its subject cannot be told from its writer's habits."
            notices.append(Notice("one_text", message))
    return notices

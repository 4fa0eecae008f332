"""Ranks candidate authors, and can answer none of them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.outcome import Outcome
from samehand.core.problems import Corpus, Document
from samehand.core.results import Population, Words
from samehand.core.spelling import option
from samehand.evaluation.scale import strength, supports
from samehand.jobs.attribute.habits import Habit, separating_habits
from samehand.jobs.attribute.held_out import HeldOut
from samehand.jobs.attribute.lists import Shortlist, whole
from samehand.jobs.attribute.odds import PRIOR_NONE, named
from samehand.jobs.attribute.pieces import cut, piece_words
from samehand.jobs.attribute.prepared import PreparedCorpus
from samehand.jobs.attribute.ranking import (
    Candidates,
    Ranking,
    by_lineup,
    by_search,
    by_whole_cases,
    weighs_whole_cases,
)
from samehand.jobs.attribute.search import Searched
from samehand.jobs.shared.case import (
    pooled_notices,
    require_words,
    texts_of,
    without_form,
)
from samehand.jobs.shared.doubts import length_notices
from samehand.jobs.shared.request import Request, Run
from samehand.jobs.shared.summaries import corpus_summaries, file_summaries, model_summary
from samehand.reading.corpus import named_by_file
from samehand.reading.remarks import reading_notices
from samehand.text.language import get_language, other_language
from samehand.text.tokens import count_words

_MOST_MAPPED = 8


@dataclass
class Candidate:
    author: str
    probability: float
    score: float
    """Closeness in this line-up. 0 is the candidates' average."""
    log10_lr: float
    """For this candidate against none of them."""
    supports: str
    strength: str
    texts: int
    words: int


@dataclass
class Attribution(Outcome):
    candidates: list[Candidate]
    """Best first."""
    best: str | None
    """The first candidate, if their probability reaches ``named_from``."""
    probability_none: float
    prior_none: float
    named_from: float
    held_out: HeldOut
    habits: list[Habit]
    """Those that separate the first two candidates."""
    language: str
    questioned_words: int
    stretch_words: int
    model: dict[str, Any]
    population: Population
    files: list[dict[str, Any]]
    warnings: list[Notice]
    case: Run = field(repr=False, compare=False)
    search: Searched | None = None
    """Where the candidates were so many that only a shortlist was weighed in full."""


def require_prior(prior_none: float | None) -> None:
    if not 0 <= (prior_none or 0) < 1:
        raise InputError(
            f"{option('--prior-none')} is {prior_none}. Give a probability from 0 to below 1, such as {PRIOR_NONE}."
        )


def attribute(
    questioned: list[Document], everyone: Corpus | PreparedCorpus, request: Request, prior_none: float | None = None
) -> Attribution:
    prior_none = PRIOR_NONE if prior_none is None else prior_none
    everyone = named_by_file(everyone) if isinstance(everyone, Corpus) else everyone
    require_words(questioned, "questioned")
    language = _language(questioned, everyone, request)
    require_words(questioned, "questioned", language)
    shortlist = Shortlist.of(everyone, questioned, request, language)
    corpus, request = (shortlist.corpus, replace(request, reference=None)) if shortlist else (whole(everyone), request)
    own = without_form([*questioned, *corpus.documents], language, among=corpus.documents)
    questioned, cleaned = own[: len(questioned)], replace(corpus, documents=own[len(questioned) :])
    candidates = Candidates.of(cleaned, request, language, questioned)
    model, words = candidates.prepared.model, count_words(texts_of(questioned), language)
    sizes = {name: (len(works), count_words(texts_of(works), language)) for name, works in candidates.works.items()}
    size, known_words = piece_words(words, language), [count for _, count in sizes.values()]
    # Among very many, someone always has little text.
    lengths = Words(words, int(np.median(known_words)) if shortlist else min(known_words))
    warnings = [*reading_notices(questioned), *candidates.notices, *length_notices(lengths, language)]
    if shortlist:
        ranking, index = by_search(candidates, questioned, shortlist, prior_none), shortlist.query.index
        sizes = dict(zip(index.names, zip(index.texts, index.words, strict=True), strict=True)) | sizes
    elif weighs_whole_cases(request):
        ranking = by_whole_cases(candidates, questioned, warnings, prior_none)
    else:
        ranking = by_lineup(candidates, questioned, size, prior_none)
    ranked = _in_order(ranking, sizes)
    closest = [each.author for each in ranked if each.author in candidates.works][:_MOST_MAPPED]
    first, second = ([piece for work in candidates.pieces(name, size) for piece in work] for name in closest[:2])
    mapped = {name: texts_of(candidates.works[name]) for name in closest}
    return Attribution(
        candidates=ranked,
        best=ranked[0].author if named(ranking.probabilities, ranking.named_from)[0] >= 0 else None,
        probability_none=float(ranking.probabilities[0, -1]),
        prior_none=prior_none,
        named_from=ranking.named_from,
        held_out=ranking.held_out,
        habits=separating_habits(
            first, second, cut(texts_of(questioned), size, language), model.familiarity.vocabulary
        ),
        language=language,
        questioned_words=words,
        stretch_words=size,
        model=model_summary(model),
        population=candidates.prepared.population
        if request.reference or weighs_whole_cases(request)
        else Population(f"the {len(ranked):,} candidates"),
        files=[
            *file_summaries(questioned, "questioned"),
            *corpus_summaries(corpus, "candidate"),
            *corpus_summaries(request.reference, "reference"),
        ],
        warnings=[*warnings, *ranking.notices, *pooled_notices(questioned)],
        case=Run(model, request, {"Candidates": everyone}, {"": texts_of(questioned), **mapped}),
        search=ranking.search,
    )


def _language(questioned: list[Document], everyone: Corpus | PreparedCorpus, request: Request) -> str:
    if isinstance(everyone, Corpus):
        return request.language_for(questioned, everyone.documents, has_reference=True)
    stated = request.model.language if request.model else request.language
    if (found := stated or other_language(texts_of(questioned), everyone.language)) not in (None, everyone.language):
        raise InputError(
            f"{everyone.source}: was prepared in {get_language(everyone.language).name}, and cannot be searched for a "
            f"text in {get_language(str(found)).name}. Give candidates in that language."
        )
    return everyone.language


def _in_order(ranking: Ranking, sizes: dict[str, tuple[int, int]]) -> list[Candidate]:
    ranked = []
    for at in np.lexsort([-ranking.scores, -ranking.log10_lrs]):
        name, ratio = ranking.names[at], float(ranking.log10_lrs[at])
        figures = (
            float(ranking.probabilities[0, at]),
            float(ranking.scores[at]),
            ratio,
            supports(ratio),
            strength(ratio),
        )
        ranked.append(Candidate(name, *figures, *sizes[name]))
    return ranked

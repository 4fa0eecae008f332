"""Ranks candidate authors, and can answer none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from samehand.core.errors import InputError
from samehand.core.notices import Notice, cap_of
from samehand.core.outcome import Outcome
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population, Words
from samehand.core.spelling import command, option
from samehand.evaluation.scale import strength, supports
from samehand.jobs.attribute.closeness import Lineup, Work, cut, cut_works, piece_words, placed, stages_for
from samehand.jobs.attribute.habits import Habit, separating_habits
from samehand.jobs.attribute.held_out import HeldOut
from samehand.jobs.attribute.odds import PRIOR_NONE, Scale, by_bayes, named, ratios_of, rule_for
from samehand.jobs.shared.candidates import Works, familiar_notices, usable_works
from samehand.jobs.shared.case import (
    LEAST_WORDS,
    Case,
    pooled_notices,
    remove_copied,
    require_words,
    texts_of,
    without_form,
)
from samehand.jobs.shared.doubts import kind_notices, length_notices
from samehand.jobs.shared.forms import form_of
from samehand.jobs.shared.group import models_scorer
from samehand.jobs.shared.population import Prepared
from samehand.jobs.shared.references import OWN_COHORT, as_reference, usable_texts
from samehand.jobs.shared.request import Request, Run
from samehand.jobs.shared.summaries import corpus_summaries, file_summaries, model_summary
from samehand.jobs.shared.weighing import Pieces, in_pieces, weigh_cases
from samehand.reading.corpus import named_by_file
from samehand.reading.remarks import limit_of, reading_notices
from samehand.text.forms import FORMS
from samehand.text.language import scaled
from samehand.text.tokens import count_words

_MOST_MAPPED = 8
_MOST_BACKGROUND_WRITERS, _MOST_BACKGROUND_TEXTS = 30, 4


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


@dataclass
class Candidates:
    """Candidates that are ready to be compared with any number of questioned texts."""

    works: Works
    prepared: Prepared
    request: Request
    notices: list[Notice]

    @classmethod
    def of(cls, corpus: Corpus, request: Request, language: str, questioned: Sequence[Document]) -> Self:
        notices: list[Notice] = []

        def without_copied(author: str, documents: list[Document]) -> list[Document]:
            case = Case(list(questioned), documents, language)
            remove_copied(case, twins_may_be_all=True)
            notices.extend(replace(notice, message=f"{author}: {notice.message}") for notice in case.notices)
            return case.known

        works = usable_works(corpus, language, scaled(LEAST_WORDS, language), without_copied, notices)
        if len(works) < 2:
            said = [*reading_notices(questioned, limits=False), *notices]
            if causes := [n.message for n in said if n.code in ("mixed_languages", "duplicate", "candidate_left_out")]:
                raise InputError(f"{corpus.source}: has fewer than two candidates left. {' '.join(causes[:4])}")
            raise InputError(
                f"{corpus.source}: has fewer than two candidates with enough text in this language. "
                f"For one, use {command('verify')}."
            )
        own = as_reference(corpus, [document for documents in works.values() for document in documents])
        shortest = min(map(texts_of, works.values()), key=lambda texts: (count_words(texts, language), sorted(texts)))
        sample, validate = Problem(texts_of(questioned), shortest), _weighs_whole_cases(request)
        if request.has_only_own_texts(language):
            prepared = request.prepare_on_own(own, language, sample, validate=False)
        else:
            prepared = request.prepare(language, texts_of(questioned), sample, validate=validate, whole_case=True)
        notices += familiar_notices(request.given_model(language), works, request.excluded)
        return cls(works, prepared, request, [*notices, *prepared.notices])

    def weigh(self, questioned: Sequence[str], names: Sequence[str]) -> list[Pieces]:
        """As `verify` does."""
        model = self.prepared.model
        return weigh_cases(model, [in_pieces(model, questioned, texts_of(self.works[name])) for name in names])


def _weighs_whole_cases(request: Request) -> bool:
    """A model of another method has no vectors, so its own ratios rank the candidates."""
    return request.model is not None and request.model.method.scorer is None


def require_prior(prior_none: float | None) -> None:
    if not 0 <= (prior_none or 0) < 1:
        raise InputError(
            f"{option('--prior-none')} is {prior_none}. Give a probability from 0 to below 1, such as {PRIOR_NONE}."
        )


def attribute(
    questioned: list[Document], corpus: Corpus, request: Request, prior_none: float | None = None
) -> Attribution:
    prior_none = PRIOR_NONE if prior_none is None else prior_none
    corpus = named_by_file(corpus)
    require_words(questioned, "questioned")
    language = request.language_for(questioned, corpus.documents, has_reference=True)
    require_words(questioned, "questioned", language)
    own = without_form([*questioned, *corpus.documents], language, among=corpus.documents)
    questioned, cleaned = own[: len(questioned)], replace(corpus, documents=own[len(questioned) :])
    candidates = Candidates.of(cleaned, request, language, questioned)
    model, words = candidates.prepared.model, count_words(texts_of(questioned), language)
    names, size = sorted(candidates.works), piece_words(words, language)
    works = [cut_works(texts_of(candidates.works[name]), size, language, len(names)) for name in names]
    asked = cut(texts_of(questioned), size, language)
    lineup = None if _weighs_whole_cases(request) else _lineup(candidates, works, asked, texts_of(questioned), size)
    weighed = candidates.weigh(texts_of(questioned), [names[lineup.cosines[0].argmax()]] if lineup else names)
    flaws, kinds = reading_notices(questioned), kind_notices(model, weighed)
    # A kind that the model does not know is no harm to a line-up, whose candidates are each other's background.
    kinds = [notice for notice in kinds if not lineup or notice.code == "different_kinds"]
    known_words = [count_words(texts_of(candidates.works[name]), language) for name in names]
    warnings = [*flaws, *candidates.notices, *length_notices(Words(words, min(known_words)), language), *kinds]
    warnings += pooled_notices(questioned)
    if lineup:
        scale = Scale.of(lineup)
        scores, least = scale.scores(lineup.cosines[0]), scale.named_from(prior_none)
        doubts = [*flaws, *kinds, *(notice for notice in warnings if notice is OWN_COHORT)]
        cap = min(cap_of(doubts), limit_of(candidates.works[names[scores.argmax()]]))
        probabilities = scale.probabilities(lineup.cosines, prior_none, cap)
        ratios = ratios_of(scale.probabilities(lineup.cosines, cap=cap)[0])
        held_out = HeldOut.of(lineup, scale, names, prior_none, least)
    else:
        scores, least = np.array([each.score for each in weighed]), rule_for(len(names)).named_from
        caps = np.array([min(cap_of(warnings), limit_of(candidates.works[name])) for name in names])
        ratios = np.clip([each.log10_lr for each in weighed], -caps, caps)
        probabilities, held_out = by_bayes(ratios, prior_none), HeldOut([], 0, 0)
    order, ranked = np.lexsort([-scores, -ratios]), []
    for at in order:
        ratio, texts = float(ratios[at]), len(candidates.works[names[at]])
        figures = float(probabilities[0, at]), float(scores[at]), ratio, supports(ratio), strength(ratio)
        ranked.append(Candidate(names[at], *figures, texts, known_words[at]))
    first, second = ([piece for work in works[at] for piece in work] for at in order[:2])
    closest = {each.author: texts_of(candidates.works[each.author]) for each in ranked[:_MOST_MAPPED]}
    return Attribution(
        candidates=ranked,
        best=ranked[0].author if named(probabilities, least)[0] >= 0 else None,
        probability_none=float(probabilities[0, -1]),
        prior_none=prior_none,
        named_from=least,
        held_out=held_out,
        habits=separating_habits(first, second, asked, model.familiarity.vocabulary),
        language=language,
        questioned_words=words,
        stretch_words=size,
        model=model_summary(model),
        population=Population(f"the {len(names):,} candidates")
        if lineup and not request.reference
        else candidates.prepared.population,
        files=[
            *file_summaries(questioned, "questioned"),
            *corpus_summaries(corpus, "candidate"),
            *corpus_summaries(request.reference, "reference"),
        ],
        warnings=warnings,
        case=Run(model, request, {"Candidates": corpus}, {"": texts_of(questioned), **closest}),
    )


def _lineup(candidates: Candidates, works: list[list[Work]], asked: Work, questioned: list[str], size: int) -> Lineup:
    """Not on the prepared model, whose reference may hold the very works that are to be held out."""
    language = candidates.prepared.model.language
    sides = {"": questioned} | {f"text of {name}": texts_of(own) for name, own in candidates.works.items()}
    form, model = form_of(sides, language)[0], candidates.request.given_model(language)
    form = max(form, model.familiarity.vocabulary.form, key=FORMS.index) if model else form
    stages = stages_for([work for own in works for work in own], language, form, models_scorer(model, language, form))
    writers, others = ([placed(own, stages) for own in some] for some in (works, _background(candidates, size)))
    return Lineup.of(writers, placed([asked], stages), others)


def _background(candidates: Candidates, size: int) -> list[list[Work]]:
    """The reference's named writers, other than the candidates."""
    request, language = candidates.request, candidates.prepared.model.language
    if request.reference is None or candidates.prepared.reference is None:
        return []
    taken = [document.text for own in candidates.works.values() for document in own]
    works = usable_texts(request.reference, language, request.excluded, taken, [], list(candidates.works)).works
    others = sorted(sorted(own)[:_MOST_BACKGROUND_TEXTS] for own in works.values())[:_MOST_BACKGROUND_WRITERS]
    return [[cut([text], size, language, 2) for text in texts] for texts in others]

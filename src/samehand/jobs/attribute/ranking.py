"""Three ways to rank candidates: in a line-up, by a search, or by a model's own ratios."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.notices import Notice, cap_of
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.spelling import command
from samehand.jobs.attribute.closeness import Lineup, scorer_of
from samehand.jobs.attribute.held_out import HeldOut
from samehand.jobs.attribute.lists import Shortlist
from samehand.jobs.attribute.odds import PRIOR_NONE, Scale, by_bayes, from_ratios, ratios_of, rule_for
from samehand.jobs.attribute.pieces import Work, cut, cut_works, pieces_each
from samehand.jobs.attribute.search import Searched, rule
from samehand.jobs.shared.candidates import Works, familiar_notices, usable_works
from samehand.jobs.shared.case import (
    LEAST_WORDS,
    Case,
    remove_copied,
    texts_of,
)
from samehand.jobs.shared.doubts import kind_notices
from samehand.jobs.shared.forms import form_of
from samehand.jobs.shared.group import models_scorer
from samehand.jobs.shared.population import Prepared
from samehand.jobs.shared.references import OWN_COHORT, as_reference, usable_texts
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.weighing import Pieces, in_pieces, weigh_cases
from samehand.reading.remarks import limit_of, reading_notices
from samehand.text.forms import FORMS
from samehand.text.language import scaled
from samehand.text.tokens import count_words

_MOST_BACKGROUND_WRITERS, _MOST_BACKGROUND_TEXTS = 30, 4
# A search among thousands takes a ratio in the thousands to name anyone.
_MOST_LOG10_LR_IN_A_SEARCH = 4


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
        sample, validate = Problem(texts_of(questioned), shortest), weighs_whole_cases(request)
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

    def pieces(self, name: str, size: int) -> list[Work]:
        language = self.prepared.model.language
        return cut_works(texts_of(self.works[name]), size, language, pieces_each(len(self.works)))

    def doubts_among_them(self, questioned: Sequence[Document], first: str) -> tuple[list[Notice], float]:
        """Where the candidates are each other's background: warnings of kind, and the cap on the ratios."""
        kinds = kind_notices(self.prepared.model, self.weigh(texts_of(questioned), [first]))
        # A kind that the model does not know is then no harm.
        kinds = [notice for notice in kinds if notice.code == "different_kinds"]
        doubts = [*reading_notices(questioned), *kinds, *(notice for notice in self.notices if notice is OWN_COHORT)]
        return kinds, min(cap_of(doubts), limit_of(self.works[first]))


def weighs_whole_cases(request: Request) -> bool:
    """A model of another method has no vectors, so its own ratios rank the candidates."""
    return request.model is not None and request.model.method.scorer is None


@dataclass
class Ranking:
    names: list[str]
    scores: Array
    log10_lrs: Array
    probabilities: Array
    """Shape (1, candidates + 1), with none of them last."""
    named_from: float
    notices: list[Notice]
    held_out: HeldOut = field(default_factory=lambda: HeldOut([], 0, 0))
    search: Searched | None = None


def by_lineup(candidates: Candidates, questioned: list[Document], size: int, prior_none: float) -> Ranking:
    names, texts = sorted(candidates.works), texts_of(questioned)
    asked = cut(texts, size, candidates.prepared.model.language)
    lineup = _lineup(candidates, [candidates.pieces(name, size) for name in names], asked, texts, size)
    scale = Scale.of(lineup)
    scores, least = scale.scores(lineup.cosines[0]), scale.named_from(prior_none)
    kinds, cap = candidates.doubts_among_them(questioned, names[scores.argmax()])
    ratios = ratios_of(scale.probabilities(lineup.cosines, cap=cap)[0])
    probabilities = scale.probabilities(lineup.cosines, prior_none, cap)
    return Ranking(
        names, scores, ratios, probabilities, least, kinds, HeldOut.of(lineup, scale, names, prior_none, least)
    )


def by_search(candidates: Candidates, questioned: list[Document], shortlist: Shortlist, prior_none: float) -> Ranking:
    found = shortlist.scores(questioned, candidates.works)
    scores = np.array(list(found.values()))
    kinds, cap = candidates.doubts_among_them(questioned, max(candidates.works, key=found.__getitem__))
    likelihoods = rule().ratios(scores, shortlist.query.index.separation)[None]
    ratios = ratios_of(from_ratios(likelihoods, PRIOR_NONE, cap)[0], _MOST_LOG10_LR_IN_A_SEARCH)
    probabilities, search = (
        from_ratios(likelihoods, prior_none, cap),
        Searched(len(found), len(candidates.works), rule().tests),
    )
    return Ranking(
        list(found), scores, ratios, probabilities, rule().named_from, shortlist.notices + kinds, search=search
    )


def by_whole_cases(
    candidates: Candidates, questioned: list[Document], warnings: list[Notice], prior_none: float
) -> Ranking:
    names = sorted(candidates.works)
    weighed = candidates.weigh(texts_of(questioned), names)
    kinds = kind_notices(candidates.prepared.model, weighed)
    caps = np.array([min(cap_of([*warnings, *kinds]), limit_of(candidates.works[name])) for name in names])
    scores, ratios = (
        np.array([each.score for each in weighed]),
        np.clip([each.log10_lr for each in weighed], -caps, caps),
    )
    return Ranking(names, scores, ratios, by_bayes(ratios, prior_none), rule_for(len(names)).named_from, kinds)


def _lineup(candidates: Candidates, works: list[list[Work]], asked: Work, questioned: list[str], size: int) -> Lineup:
    """Not on the prepared model, whose reference may hold the very works that are to be held out."""
    language = candidates.prepared.model.language
    sides = {"": questioned} | {f"text of {name}": texts_of(own) for name, own in candidates.works.items()}
    form, model = form_of(sides, language)[0], candidates.request.given_model(language)
    form = max(form, model.familiarity.vocabulary.form, key=FORMS.index) if model else form
    scorer = models_scorer(model, language, form) or scorer_of(works, language, form)
    return Lineup.of(scorer, works, [asked], _background(candidates, size))


def _background(candidates: Candidates, size: int) -> list[list[Work]]:
    """The reference's named writers, other than the candidates."""
    request, language = candidates.request, candidates.prepared.model.language
    if request.reference is None or candidates.prepared.reference is None:
        return []
    taken = [document.text for own in candidates.works.values() for document in own]
    works = usable_texts(request.reference, language, request.excluded, taken, [], list(candidates.works)).works
    others = sorted(sorted(own)[:_MOST_BACKGROUND_TEXTS] for own in works.values())[:_MOST_BACKGROUND_WRITERS]
    return [[cut([text], size, language, 2) for text in texts] for texts in others]

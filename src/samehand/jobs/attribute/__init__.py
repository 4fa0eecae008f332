"""Ranks candidate authors, and can answer none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from samehand.casework.case import (
    LEAST_WORDS,
    Case,
    distinct,
    remove_copied,
    require_authors,
    require_words,
    texts_of,
    without_form,
)
from samehand.casework.doubts import kind_notices, length_notices, limited
from samehand.casework.forms import form_of, in_its_form
from samehand.casework.population import ENOUGH_TEXTS, Prepared
from samehand.casework.references import ENOUGH_AUTHORS, as_reference
from samehand.casework.request import Request, Run
from samehand.casework.summaries import corpus_summaries, file_summaries, model_summary
from samehand.casework.weighing import Pieces, longest_pieces, weigh_cases
from samehand.core.errors import InputError
from samehand.core.names import same_person
from samehand.core.notices import Notice, cap_of
from samehand.core.outcome import Outcome
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population, Words
from samehand.evaluation.scale import strength, supports
from samehand.jobs.attribute.habits import Habit, separating_habits
from samehand.jobs.attribute.held_out import HeldOut
from samehand.jobs.attribute.lineup import Lineup, Space, Work, cut, cut_works, piece_words
from samehand.jobs.attribute.odds import PRIOR_NONE, Scale, named
from samehand.models.builtin import builtin_languages, builtin_model
from samehand.models.trained import Trained
from samehand.reading.corpus import named_by_file
from samehand.reading.remarks import corpus_notices, limit_of, reading_notices
from samehand.scorer.vectors import VectorStage
from samehand.text.language import length_unit, other_language, scaled
from samehand.text.passages import equal_windows
from samehand.text.tokens import count_words

# Candidates are compared on stretches as long as the shortest of them has, but no shorter than this.
_LEAST_STRETCH = 500
_MOST_STRETCHES = 30
_MOST_QUESTIONED_PIECES = 6
_MOST_MAPPED = 8
_MOST_BACKGROUND_WRITERS, _MOST_BACKGROUND_TEXTS = 30, 4


@dataclass
class Candidate:
    author: str
    probability: float
    score: float
    """Closeness in this line-up. 0 is the candidates' average."""
    log10_lr: float
    """The model's ratio for this candidate alone, against writers at large."""
    supports: str
    strength: str
    texts: int
    words: int


@dataclass
class Attribution(Outcome):
    candidates: list[Candidate]
    """Best first, by score."""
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

    works: dict[str, list[Document]]
    prepared: Prepared
    request: Request
    notices: list[Notice]

    @classmethod
    def of(cls, corpus: Corpus, request: Request, language: str, questioned: Sequence[Document] = ()) -> Self:
        """Without a reference, the candidates are each other's if there are enough of them."""
        notices = corpus_notices(corpus)
        works = {}
        for author, documents in require_authors(corpus).items():
            case = Case(list(questioned), distinct(documents, language, notices), language)
            if questioned:
                remove_copied(case, twins_may_be_all=True)
            notices += [replace(notice, message=f"{author}: {notice.message}") for notice in case.notices]
            if count_words(texts_of(case.known), language) < (least := scaled(LEAST_WORDS, language)):
                message = f"{author} has under {least} {length_unit(language)}, and was left out."
                notices.append(Notice("candidate_left_out", message))
            elif other_language(texts_of(case.known), language):
                notices.append(
                    Notice("candidate_left_out", f"{author}'s texts are in another language, and were left out.")
                )
            else:
                works[author] = case.known
        if len(works) < 2:
            raise InputError(
                f"{corpus.source}: has fewer than two candidates with enough text in this language. Use `verify`."
            )
        own = as_reference(corpus, [document for documents in works.values() for document in documents])
        inside = _in_cohort(request, language, works)
        # A few candidates would each be much of the cohort, and leaving one out would favour those with most text.
        enough = len(works) >= ENOUGH_AUTHORS and len(own.documents) >= ENOUGH_TEXTS
        has_model = request.model or language in builtin_languages()
        shortest = min(map(texts_of, works.values()), key=lambda texts: (count_words(texts, language), sorted(texts)))
        sample = Problem(texts_of(questioned), shortest) if questioned else None
        if request.reference or (has_model and not enough):
            prepared = request.prepare(language, texts_of(questioned), sample)
        else:
            prepared = request.prepare_on_own(own, language, sample, chooses_features=True)
        if inside:
            message = (
                f"The model learned from texts by {', '.join(inside)}, or by someone of that name, so the "
                "candidates may not be on an equal footing."
            )
            notices.append(Notice("candidate_in_cohort", message))
        return cls(works, prepared, request, [*notices, *prepared.notices])

    def weigh(self, questioned: Sequence[str]) -> tuple[dict[str, Pieces], int]:
        """Each candidate's pieces, and their length: one for all, so that more text is no advantage."""
        model = self.prepared.model
        longest_questioned, longest_known = longest_pieces(model)
        shortest = min(count_words(texts_of(documents), model.language) for documents in self.works.values())
        stretch = min(longest_known, max(scaled(_LEAST_STRETCH, model.language), shortest))
        asked = equal_windows(questioned, longest_questioned, _MOST_QUESTIONED_PIECES, model.language)
        cases = [
            [
                Problem(piece, known)
                for known in equal_windows(texts_of(documents), stretch, _MOST_STRETCHES, model.language)
                for piece in asked
            ]
            for documents in self.works.values()
        ]
        return dict(zip(self.works, weigh_cases(model, cases), strict=True)), stretch


def require_prior(prior_none: float | None) -> None:
    if not 0 <= (prior_none or 0) < 1:
        raise InputError(f"--prior-none is {prior_none}. Give a probability from 0 to below 1, such as {PRIOR_NONE}.")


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
    weighed, stretch = candidates.weigh(texts_of(questioned))
    names, size = sorted(candidates.works), piece_words(words, language)
    works = [cut_works(texts_of(candidates.works[name]), size, language, len(names)) for name in names]
    asked = cut(texts_of(questioned), size, language)
    space = _space(candidates, works, texts_of(questioned))
    background = [space.measure(own) for own in _background(candidates, texts_of(questioned), size)]
    lineup = Lineup.of(space, [space.measure(own) for own in works], space.measure([asked]), background)
    scale, order = Scale.of(lineup), np.argsort(-lineup.cosines[0], kind="stable")
    flaws, kinds = reading_notices(questioned), kind_notices(model, [weighed[names[order[0]]]])
    warnings = [*flaws, *candidates.notices, *length_notices(Words(words, stretch), language), *kinds]
    # A kind that the model does not know is no harm here, since the candidates are each other's background.
    doubts = [*flaws, *(notice for notice in kinds if notice.code == "different_kinds")]
    cap = min(cap_of(doubts), limit_of(candidates.works[names[order[0]]]))
    probabilities, scores = scale.probabilities(lineup.cosines, prior_none, cap), scale.scores(lineup.cosines[0])
    least, ranked = scale.named_from(prior_none), []
    for at in order:
        own = candidates.works[names[at]]
        ratio = float(np.clip(limited(weighed[names[at]].log10_lr, warnings), -limit_of(own), limit_of(own)))
        figures = float(probabilities[0, at]), float(scores[at]), ratio, supports(ratio), strength(ratio)
        ranked.append(Candidate(names[at], *figures, len(own), count_words(texts_of(own), language)))
    if request.reference:
        warnings = [_without_advice(notice) for notice in warnings]
    first, second = ([piece for work in works[at] for piece in work] for at in order[:2])
    closest = {each.author: texts_of(candidates.works[each.author]) for each in ranked[:_MOST_MAPPED]}
    return Attribution(
        candidates=ranked,
        best=ranked[0].author if named(probabilities, least)[0] >= 0 else None,
        probability_none=float(probabilities[0, -1]),
        prior_none=prior_none,
        named_from=least,
        held_out=HeldOut.of(lineup, scale, names, prior_none, least),
        habits=separating_habits(first, second, asked, space.vocabulary),
        language=language,
        questioned_words=words,
        stretch_words=stretch,
        model=model_summary(model),
        population=candidates.prepared.population,
        files=[
            *file_summaries(questioned, "questioned"),
            *corpus_summaries(corpus, "candidate"),
            *corpus_summaries(request.reference, "reference"),
        ],
        warnings=warnings,
        case=Run(model, request, {"Candidates": corpus}, {"": texts_of(questioned), **closest}),
    )


def kind_space(model: Trained) -> VectorStage | None:
    scorer = getattr(model.method.fitted_, "scorer", None)
    return scorer.space if scorer else None


def _space(candidates: Candidates, works: list[list[Work]], questioned: list[str]) -> Space:
    """Not the prepared model's, which may have been fitted to the very works that are to be held out."""
    language = candidates.prepared.model.language
    sides = {"": questioned} | {f"text of {name}": texts_of(own) for name, own in candidates.works.items()}
    form, model = form_of(sides, language)[0], _given_model(candidates.request, language)
    kinds = kind_space(in_its_form(model, sides)[0]) if model else None
    fair = kinds if kinds and kinds.vocabulary.form == form else None
    return Space.of([work for own in works for work in own], language, fair, form)


def _background(candidates: Candidates, questioned: list[str], size: int) -> list[list[Work]]:
    """The reference's named writers, other than the candidates."""
    reference, language = candidates.request.reference, candidates.prepared.model.language
    taken = {*questioned, *(document.text for own in candidates.works.values() for document in own)}
    barred = [*candidates.works, *candidates.request.excluded]
    others = sorted(
        sorted(texts_of(own))[:_MOST_BACKGROUND_TEXTS]
        for name, own in (reference.by_author() if reference else {}).items()
        if taken.isdisjoint(texts_of(own)) and not any(same_person(name, each) for each in barred)
    )[:_MOST_BACKGROUND_WRITERS]
    return [[cut([text], size, language, 2) for text in texts] for texts in others]


def _without_advice(notice: Notice) -> Notice:
    return replace(notice, message=notice.message.partition(" Other people's texts of this kind, as a reference")[0])


def _given_model(request: Request, language: str) -> Trained | None:
    return request.model or (builtin_model(language) if language in builtin_languages() else None)


def _in_cohort(request: Request, language: str, works: dict[str, list[Document]]) -> list[str]:
    model = _given_model(request, language)
    if model is None or (roster := model.method.roster) is None:
        return [name for name in works if model and any(same_person(name, known) for known in model.card.writers)]
    excluded = {group for name in request.excluded for group in roster.groups_named(name)}
    return [
        author
        for author, documents in works.items()
        if {*roster.groups_named(author), *roster.groups_of(texts_of(documents), language).tolist()} - excluded
    ]

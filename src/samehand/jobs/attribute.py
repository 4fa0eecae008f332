"""Ranks candidate authors, and can answer none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from samehand.casework.case import LEAST_WORDS, Case, distinct, remove_copied, require_authors, require_words, texts_of
from samehand.casework.doubts import kind_notices, length_notices, limited
from samehand.casework.population import ENOUGH_TEXTS, Prepared
from samehand.casework.references import ENOUGH_AUTHORS, as_reference
from samehand.casework.request import Request, Run
from samehand.casework.summaries import corpus_summaries, file_summaries, model_summary
from samehand.casework.weighing import Pieces, longest_pieces, weigh_cases
from samehand.core.errors import InputError
from samehand.core.names import same_person
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population, Words
from samehand.evaluation.scale import strength, supports
from samehand.models.builtin import builtin_languages, builtin_model
from samehand.models.trained import Trained
from samehand.reading.remarks import corpus_notices, limit_of, reading_notices
from samehand.text.language import length_unit, other_language, scaled
from samehand.text.passages import equal_windows
from samehand.text.tokens import count_words

# Candidates are compared on stretches as long as the shortest of them has, but no shorter than this.
_LEAST_STRETCH = 500
_MOST_STRETCHES = 30
_MOST_QUESTIONED_PIECES = 6
_MOST_MAPPED = 8
# In log10, before bounds. The first is raised by log10 of the number of candidates, since each is another
# chance of a false match. Chosen on eight other corpora: python -m benchmarks.attribution MODEL --tune
SUPPORT_NEEDED = -0.6
MARGIN_NEEDED = 0.75


@dataclass
class Candidate:
    author: str
    score: float
    log10_lr: float
    supports: str
    strength: str
    texts: int
    words: int


@dataclass
class Attribution:
    candidates: list[Candidate]
    """Best first, by raw score."""
    best: str | None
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
        """Each candidate's pieces, best first, and their length: one for all, so that more text is no advantage."""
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
        weighed = zip(self.works, weigh_cases(model, cases), strict=True)
        return dict(sorted(weighed, key=lambda pair: -pair[1].score)), stretch


def attribute(questioned: list[Document], corpus: Corpus, request: Request) -> Attribution:
    require_words(questioned, "questioned")
    language = request.language_for(questioned, corpus.documents, has_reference=True)
    require_words(questioned, "questioned", language)
    candidates = Candidates.of(corpus, request, language, questioned)
    model, words = candidates.prepared.model, count_words(texts_of(questioned), language)
    weighed, stretch = candidates.weigh(texts_of(questioned))
    first = next(iter(weighed))
    warnings = [
        *reading_notices(questioned),
        *candidates.notices,
        *length_notices(Words(words, stretch), language),
        *kind_notices(model, [weighed[first]]),
    ]
    ranked = []
    for author, pieces in weighed.items():
        cap, texts = limit_of(candidates.works[author]), texts_of(candidates.works[author])
        ratio = float(np.clip(limited(pieces.log10_lr, warnings), -cap, cap))
        ranked.append(
            Candidate(
                author, pieces.score, ratio, supports(ratio), strength(ratio), len(texts), count_words(texts, language)
            )
        )
    if ranked[1].supports == "same":
        message = (
            "More than one candidate gets support, so the ratios partly reflect a genre or period that these texts "
            "share. Go by the order and the margin. A reference of such texts would help."
        )
        warnings.append(Notice("several_supported", message))
    closest = {author: texts_of(candidates.works[author]) for author in list(weighed)[:_MOST_MAPPED]}
    return Attribution(
        candidates=ranked,
        best=first if ranked[0].supports == "same" and stands_out(list(weighed.values())) else None,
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


def stands_out(best_first: Sequence[Pieces]) -> bool:
    support, margin = standing(best_first)
    return support >= SUPPORT_NEEDED and margin >= MARGIN_NEEDED


def standing(best_first: Sequence[Pieces]) -> tuple[float, float]:
    """The first candidate's support, allowing for the number of candidates, and its margin over the next."""
    first, second = (float(pieces.unbounded.mean()) for pieces in best_first[:2])
    return first - float(np.log10(len(best_first))), first - second


def _in_cohort(request: Request, language: str, works: dict[str, list[Document]]) -> list[str]:
    model: Trained | None = request.model or (builtin_model(language) if language in builtin_languages() else None)
    if model is None or (roster := model.method.roster) is None:
        return [name for name in works if model and any(same_person(name, known) for known in model.card.writers)]
    excluded = {group for name in request.excluded for group in roster.groups_named(name)}
    return [
        author
        for author, documents in works.items()
        if {*roster.groups_named(author), *roster.groups_of(texts_of(documents), language).tolist()} - excluded
    ]

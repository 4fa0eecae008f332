"""Chooses the model for a job, and sets it against a user's reference."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.names import same_person
from samehand.core.notices import WEAK_AT_MOST, Notice
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population
from samehand.evaluation.calibration import Calibration, Context
from samehand.evaluation.folds import truth_of
from samehand.evaluation.groups import author_groups
from samehand.evaluation.labelled import draw_from, sample_problems
from samehand.evaluation.record import Calibrated
from samehand.models.builtin import builtin_languages, builtin_model
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained, word_counts
from samehand.reading.remarks import corpus_notices
from samehand.scoring.cohort import Reference
from samehand.text.language import UNDETERMINED, detect_language, get_language
from samehand.text.repeats import RepeatIndex, shingles
from samehand.text.tokens import count_words

# The smallest reference that the built-in calibration was validated on has 40 texts; near that, it holds.
ENOUGH_TEXTS = 30
ENOUGH_AUTHORS = 5
# With no built-in cohort to blend with, anything is better than nothing, down to this.
LEAST_TEXTS = 10
LEAST_REFERENCE_WORDS = 30


@dataclass
class Prepared:
    """A model that is ready to weigh cases."""

    model: Trained
    population: Population
    notices: list[Notice] = field(default_factory=list)


def prepare(
    model: Trained | None,
    language: str,
    reference: Corpus | None = None,
    excluded: Sequence[str] = (),
    own_texts: Sequence[str] = (),
    jobs: int | None = 1,
    *,
    validate: bool = True,
    chooses_features: bool = False,
) -> Prepared:
    """``own_texts`` and their authors are taken out of the reference."""
    borrowed = model is None and reference is not None and language not in builtin_languages()
    model = (model or builtin_model("en" if borrowed else language)).with_jobs(jobs)
    notices = _exclusion_notices(model, reference, excluded)
    texts = _usable_texts(reference, language, excluded, own_texts, notices) if reference else Reference([])
    texts.chooses_features = chooses_features
    small = len(texts.texts) < ENOUGH_TEXTS or 0 < len(set(texts.authors) - {None}) < ENOUGH_AUTHORS
    described = f"{model.card.authors:,} writers of {model.card.trained_on} (the model's own)"
    if reference is None or not (texts.texts or borrowed):
        if reference is not None:
            notices.append(Notice("small_reference", "No text of the reference could be used, so it was ignored."))
        changed = model.method.with_reference(Reference([], excluded=excluded)) if excluded else model.method
        return Prepared(replace(model, method=changed), Population(described), notices)
    source = f"{len(texts.texts)} texts of the reference {Path(reference.source).name}"
    if borrowed:
        model = _in_new_language(model, texts, language, reference.source, notices)
    elif model.method.roster is None:
        message = f"The {model.method.name} method has no cohort, so a reference can only adjust its calibration."
        notices.append(Notice("reference_not_cohort", message))
    else:
        model = _on_reference(model, replace(texts, blend=small, excluded=excluded))
    if small:
        effect = "Read the result with care" if borrowed else "It was blended with the model's own cohort"
        message = (
            f"The reference is too small to stand alone ({len(texts.texts)} texts). {effect}. "
            f"Aim for {ENOUGH_TEXTS} or more texts by {ENOUGH_AUTHORS} or more people."
        )
        notices.append(Notice("small_reference", message))
        source += "" if borrowed else f", blended with {described}"
    validated = _validated_on(model, texts, notices) if validate else None
    rates = validated.calibrated.record.error_rates() if validated else None
    return Prepared(validated or model, Population(source, rates), notices)


def as_reference(corpus: Corpus, documents: Sequence[Document]) -> Corpus:
    """A job's own texts as its reference, without the remarks on them, which the job has made."""
    return Corpus(corpus.source, corpus.form, documents=[replace(d, left_out={}, flaws=()) for d in documents])


def _on_reference(model: Trained, reference: Reference) -> Trained:
    calibrated = model.reference_calibrated if reference.replaces and model.reference_calibrated else model.calibrated
    familiarity = model.familiarity.with_genre(reference.texts, alone=reference.replaces)
    return replace(model, method=model.method.with_reference(reference), calibrated=calibrated, familiarity=familiarity)


def _in_new_language(english: Trained, texts: Reference, language: str, source: str, notices: list[Notice]) -> Trained:
    name = get_language(language).name
    if len(texts.texts) < LEAST_TEXTS:
        raise InputError(
            f"{source}: has {len(texts.texts)} usable texts in {name}. With no built-in model for that language, "
            f"a reference needs at least {LEAST_TEXTS}. Add other people's texts."
        )
    notices.append(
        Notice("borrowed_calibration", f"No built-in model knows {name}, so English's calibration was the start.")
    )
    lent = english.reference_calibrated or english.calibrated
    return replace(
        english,
        method=english.method.with_reference(replace(texts, language=language)),
        card=replace(english.card, name=f"built-in method on {name}", language=language),
        calibrated=Calibrated.bounded(lent.calibration, lent.record, WEAK_AT_MOST),
        familiarity=Familiarity.without_limits(texts.texts, language),
    )


def _validated_on(model: Trained, reference: Reference, notices: list[Notice]) -> Trained | None:
    """The model with its calibration adjusted to the reference's authors, if there are enough of them."""
    works: dict[str, list[str]] = {}
    for text, author in zip(reference.texts, reference.authors, strict=True):
        if author is not None:
            works.setdefault(author, []).append(text)
    if sum(len(set(texts)) > 1 for texts in works.values()) < ENOUGH_AUTHORS:
        message = (
            f"The reference has fewer than {ENOUGH_AUTHORS} named authors with two or more texts, so the "
            "calibration could not be checked on it."
        )
        notices.append(Notice("reference_not_validated", message))
        return None
    return adjusted_to(model, draw_from(works, model.language, seed=0))


def adjusted_to(model: Trained, cases: Sequence[Problem]) -> Trained:
    """The model with its calibration fitted to these cases, validated on them, and bounded by their authors."""
    scores, _, novelty = model.method.judge(cases)
    context, truth = Context(word_counts(cases, model.language), novelty), truth_of(cases)
    pairs = author_groups(cases, model.language).of_problem
    start = replace(model.calibrated.calibration, ceiling=None)

    def fit(rows: Array) -> Calibration:
        return start.adjusted(scores[rows], context.at(rows), truth[rows], len(np.unique(pairs[rows, 1])))

    return replace(model, calibrated=Calibrated.cross_fit(fit, scores, context, truth, pairs))


def _usable_texts(
    corpus: Corpus, language: str, excluded: Sequence[str], own_texts: Sequence[str], notices: list[Notice]
) -> Reference:
    notices += corpus_notices(corpus)
    owned = _texts_of_problems(corpus, language) if corpus.problems else [(d.text, d.author) for d in corpus.documents]
    owned = [(text, who) for text, who in owned if not any(same_person(who or "", name) for name in excluded)]
    index = RepeatIndex.build([shingles(text, language) for text in own_texts])
    inside = {at for at, (text, _) in enumerate(owned) if own_texts and len(index.same_as(shingles(text, language)))}
    authors = {owned[at][1] for at in inside} - {None}
    others = [pair for at, pair in enumerate(owned) if at not in inside and pair[1] not in authors]
    if inside:
        message = f"{len(inside)} of the reference's texts are also in this case, and were left out of the reference"
        notices.append(Notice("case_in_reference", message + (", with their authors' others." if authors else ".")))
    usable = [
        (text, who)
        for text, who in others
        if count_words([text], language) >= LEAST_REFERENCE_WORDS
        and detect_language([text]) in (language, UNDETERMINED)
    ]
    if len(usable) < len(others):
        message = (
            f"{len(others) - len(usable)} reference texts are very short or in another language, and were left out."
        )
        notices.append(Notice("reference_texts_left_out", message))
    return Reference([text for text, _ in usable], [who for _, who in usable])


def _texts_of_problems(corpus: Corpus, language: str) -> list[tuple[str, str | None]]:
    groups = author_groups(sample_problems(corpus.problems, 0, []), language)
    names = {group: name for name, group in groups.names.items()}
    return [(text, names.get(group, f"#{group}")) for text, group in zip(groups.texts, groups.of_text, strict=True)]


def _exclusion_notices(model: Trained, reference: Corpus | None, excluded: Sequence[str]) -> list[Notice]:
    roster = model.method.roster
    names = [*(roster.names if roster else ()), *(reference.by_author() if reference else ())]
    return [
        Notice(
            "author_not_found",
            f"No one called {name!r} is in the cohort or the reference, so no one was left out.",
        )
        for name in excluded
        if not any(same_person(name, known) for known in names)
    ]

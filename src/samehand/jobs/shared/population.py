"""Chooses the model for a job, and sets it against a user's reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from samehand.core.errors import InputError, unknown_choice
from samehand.core.names import same_person
from samehand.core.notices import WEAK_AT_MOST, Notice
from samehand.core.problems import Corpus, Problem
from samehand.core.results import Population
from samehand.core.spelling import option
from samehand.evaluation.calibrated import Calibrated
from samehand.jobs.shared.doubts import old_prose_notices
from samehand.jobs.shared.fitting import fitted_on, require_writers
from samehand.jobs.shared.forms import form_of, in_its_form, left_aside
from samehand.jobs.shared.masking import masked_reference
from samehand.jobs.shared.references import ENOUGH_AUTHORS, LEAST_TEXTS, is_like, usable_texts, validated_on
from samehand.jobs.shared.validation import Trials
from samehand.methods.base import Method
from samehand.models.builtin import any_language_model, builtin_languages, builtin_model
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained
from samehand.scoring.cohort import Reference
from samehand.text.language import get_language

# The built-in calibration was validated on references from 15 texts, and holds well from here.
ENOUGH_TEXTS = 30
LEAST_AS_COHORT = 15
_ONLY_UNLIKE = Notice(
    "reference_unlike",
    "The reference seems to be of another kind than these texts, and beside it they would look alike anyway. "
    "With nothing else to compare them with, the ratio is 1. Give other people's texts of the case's own kind.",
    0,
)


@dataclass
class Prepared:
    """A model that is ready to weigh cases."""

    model: Trained
    population: Population
    notices: list[Notice] = field(default_factory=list)
    reference: Reference | None = None
    """The texts of the user's reference that are in use."""
    trials: Trials | None = None
    """Those behind the model's record, if it was validated on the reference."""


def prepare(
    model: Trained | None,
    language: str,
    reference: Corpus | None = None,
    excluded: Sequence[str] = (),
    own_texts: Sequence[str] = (),
    jobs: int | None = 1,
    *,
    case: Problem | None = None,
    kind: str = "",
    named: Sequence[str] = (),
    masked: bool = False,
    validate: bool = True,
    whole_case: bool = False,
) -> Prepared:
    """``own_texts`` and their authors, and anyone whom the case has ``named``, are taken out of the reference.

    ``case`` decides the form, and tests the reference. If it is ``masked``, the reference is masked too, and must be
    used: a model's own calibration takes masked texts for one writer's (python -m benchmarks.second_opinions).
    """
    borrowed = model is None and reference is not None and language not in builtin_languages()
    model = (model or (any_language_model() if borrowed else builtin_model(language))).with_jobs(jobs)
    notices = [] if borrowed else old_prose_notices(model)
    notices += exclusion_notices(model, reference, excluded)
    texts = usable_texts(reference, language, excluded, own_texts, notices, named) if reference else Reference([])
    texts = replace(texts, excluded=excluded)
    if masked and reference:
        require_writers(texts, language, reference.source, "an analysis with masked content")
        texts = masked_reference(texts, language)
    sides = {"questioned text": case.questioned, "known text": case.known} if case else {}
    if kind:
        kind = kind_named(kind, [model])
        model = model.changed(lambda method: method.with_reference(Reference([], kind=kind)))
    if reference is not None and borrowed:
        model = _in_new_language(model, texts, language, reference.source, sides, notices)
        return _referenced(model, texts, reference, case, notices, validate, whole_case, "")
    alone, remarks = in_its_form(model, sides, kind)
    if excluded:
        alone = alone.changed(lambda method: method.with_reference(Reference([], excluded=excluded)))
    own = f"{alone.method.writers or alone.card.authors:,} writers of {alone.card.trained_on} (the model's own)"
    if reference is not None and _is_enough(alone, texts, notices):
        formed, said = in_its_form(model, sides | {"reference": texts.texts}, kind)
        texts.blend = _is_small(texts) and formed.method.roster is not None
        referenced = _on_reference(formed, texts)
        if texts.blend or case is None or is_like(referenced, texts, case):
            return _referenced(referenced, texts, reference, case, notices + said, validate, whole_case, own)
        message = (
            "The reference seems to be of another kind than these texts, and beside it they would look alike anyway. "
            "It was not used. Give other people's texts of the case's own kind."
        )
        notices.append(Notice("reference_unlike", message))
    if masked:
        raise InputError(
            "The reference seems to be of another kind than these texts, so it cannot calibrate their masked analysis. "
            "Give other people's texts of the case's own kind."
        )
    return Prepared(alone, Population(own), notices + remarks + _own_author_notices(alone, own_texts))


def prepare_fitted(
    method: Method[Any], language: str, texts: Reference, source: str, case: Problem, notices: list[Notice]
) -> Prepared:
    """With a model made from the reference's usable ``texts`` alone."""
    model, trials = fitted_on(method, texts, language, source, case, notices)
    notices += in_its_form(model, {"questioned text": case.questioned, "known text": case.known})[1]
    if not is_like(model, texts, case):
        notices.append(_ONLY_UNLIKE)
    population = Population(_described(texts, source), model.calibrated.record.error_rates())
    return Prepared(model, population, notices, texts, trials)


def _described(texts: Reference, source: str) -> str:
    name = Path(source).name
    return f"{len(texts.texts)} texts of the reference" + f" {name}" * (name != "reference")


def kind_named(given: str, models: Iterable[Trained]) -> str:
    """As the first of the models that knows it spells it."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalpha, name.lower())).removesuffix("s")

    listed: list[str] = []
    for model in models:
        if not model.method.kinds:
            raise InputError(f"{model.card.name}: knows no kinds of text. {option('--kind', 'Leave out')}.")
        if kind := next((name for name in model.method.kinds if letters(name) == letters(given)), None):
            return kind
        listed = listed or model.method.kinds
    raise unknown_choice("kind", given, listed)


def _is_small(reference: Reference) -> bool:
    return len(reference.texts) < ENOUGH_TEXTS or 0 < len(set(reference.authors) - {None}) < ENOUGH_AUTHORS


def _is_enough(model: Trained, reference: Reference, notices: list[Notice]) -> bool:
    """A model with no cohort of its own has nothing to blend a few texts with."""
    few = len(reference.texts) < LEAST_AS_COHORT or 0 < len(set(reference.authors) - {None}) < ENOUGH_AUTHORS
    if reference.texts and not (few and model.method.writers and model.method.roster is None):
        return True
    notices.append(_small_notice(reference, "It was not used"))
    return False


def _small_notice(reference: Reference, effect: str) -> Notice:
    texts, writers = len(reference.texts), len(set(reference.authors) - {None})
    if texts >= ENOUGH_TEXTS:
        fault = f"has too few writers ({writers}, for its {texts:,} usable texts)"
        aim = f"{ENOUGH_AUTHORS} or more people, and check that each text has its right author"
    else:
        by = f", from only {writers} of the {ENOUGH_AUTHORS} writers needed" * (0 < writers < ENOUGH_AUTHORS)
        fault = f"is too small ({texts} usable texts{by})"
        aim = f"{ENOUGH_TEXTS} or more texts by {ENOUGH_AUTHORS} or more people"
    message = f"The reference {fault}. {effect}. Aim for {aim}."
    return Notice("small_reference", message)


def _on_reference(model: Trained, reference: Reference) -> Trained:
    if not model.method.writers:
        return model
    calibrated = model.reference_calibrated if reference.replaces and model.reference_calibrated else model.calibrated
    familiarity = model.familiarity.with_genre(reference.texts, alone=reference.replaces)
    method = model.method.with_reference(reference)
    return replace(model, method=method, calibrated=calibrated, familiarity=familiarity, reduced={})


def _referenced(
    model: Trained,
    texts: Reference,
    corpus: Corpus,
    case: Problem | None,
    notices: list[Notice],
    validate: bool,
    whole_case: bool,
    own: str,
) -> Prepared:
    source = _described(texts, corpus.source)
    if not model.method.writers:
        message = f"The {model.method.name} method has no cohort, so a reference can only adjust its calibration."
        notices.append(Notice("reference_not_cohort", message))
    if _is_small(texts):
        effect = "It was blended with the model's own cohort" if texts.blend else "Read the result with care"
        notices.append(_small_notice(texts, effect))
        source += f", blended with {own}" * texts.blend
    notices += _own_author_notices(model, case.texts if case else ())
    if not validate or not (validated := validated_on(model, texts, case, notices, whole_case=whole_case)):
        return Prepared(model, Population(source), notices, texts)
    model, trials = validated
    return Prepared(model, Population(source, model.calibrated.record.error_rates()), notices, texts, trials)


def _in_new_language(
    shared: Trained,
    texts: Reference,
    language: str,
    source: str,
    sides: dict[str, tuple[str, ...]],
    notices: list[Notice],
) -> Trained:
    name = get_language(language).name
    if len(texts.texts) < LEAST_TEXTS:
        raise InputError(
            f"{source}: has {len(texts.texts)} usable texts in {name}. With no built-in model for that language, "
            f"a reference needs at least {LEAST_TEXTS}. Add other people's texts."
        )
    form, _, said = form_of(sides | {"reference": texts.texts}, language)
    message = f"No built-in model knows {name}, so the calibration was learned on other languages."
    notices += [Notice("borrowed_calibration", message), *([left_aside(form, said)] if form != "written" else [])]
    model = replace(
        shared,
        method=shared.method.with_reference(replace(texts, language=language, form=form)),
        card=replace(shared.card, name=f"built-in method on {name}", language=language),
        calibrated=Calibrated.bounded(shared.calibrated.calibration, shared.calibrated.record, WEAK_AT_MOST),
        familiarity=Familiarity.without_limits(texts.texts, language, form),
    )
    if sides and not is_like(model, texts, Problem(sides["questioned text"], sides["known text"])):
        notices.append(_ONLY_UNLIKE)
    return model


def _own_author_notices(model: Trained, texts: Sequence[str]) -> list[Notice]:
    roster = model.method.roster
    message = (
        "Nearly all of the model's cohort is by this case's own authors, so they could not be left out of it. "
        "The ratio is limited to weak. Give other people's texts as a reference."
    )
    kept = roster is not None and roster.must_keep_own(texts, model.language)
    return [Notice("own_author_in_cohort", message, WEAK_AT_MOST)] * kept


def exclusion_notices(model: Trained | None, reference: Corpus | None, excluded: Sequence[str]) -> list[Notice]:
    roster, notices = model.method.roster if model else None, []
    names = [*(roster.names if roster else ()), *(reference.by_author() if reference else ())]
    for name in excluded:
        if model and any(same_person(name, known) for known in model.card.writers):
            message = (
                f"{name!r} is one of {model.method.writers:,} writers behind the model's averages. It keeps no texts "
                "of theirs apart, so there were none to leave out."
            )
            notices.append(Notice("author_in_averages", message))
        elif not any(same_person(name, known) for known in names):
            message = f"No one called {name!r} is in the cohort or the reference, so no one was left out."
            notices.append(Notice("author_not_found", message))
    return notices

"""Build a built-in model: python -m training.builtin LANGUAGE..."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from samehand.casework.references import MOST_MISFIT, MOST_OFFSET
from samehand.core.names import same_person
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.kinds import MISFIT
from samehand.evaluation.record import Record
from samehand.methods.general import ALONE, WITH_REFERENCE, FittedGeneral, General
from samehand.models.builtin import BUILTIN_FOLDER
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained, save_model
from samehand.text.cache import CACHE
from samehand.text.forms import FORMS, Form, least_form
from samehand.text.repeats import RepeatIndex, fingerprint
from training.cards import write_card
from training.cases import FOLDS, MOST_WORDS, deal_writers, draw_cases
from training.genres import Genre, load_genres
from training.scoring import (
    ALL,
    REFERENCE_SIGNS,
    SIGNS,
    TWO_KINDS_PRIOR_WITH_REFERENCE,
    UNSEEN_IN,
    Scoring,
    Shared,
    fit_across,
    held_out,
    kind_signs,
    load_shared,
    record_of,
)
from training.study import Counted, Study, study
from training.trials import OFFSET, RIGHT, Trials

BUILD_CACHE_BYTES = 4 * 2**30
# Longer texts without case or punctuation are weighed in pieces.
MOST_REDUCED_WORDS = 4000
_FINGERPRINTS_A_TEXT = 5


@dataclass(frozen=True)
class Effort:
    turns: int = 120
    """How often in each genre a writer gives sides for cases. The reduced forms get a third as many."""
    directions: int = 192
    seed: int = 0
    jobs: int | None = None
    forms: Sequence[Form] = FORMS

    def for_language(self, language: str) -> "Effort":
        """A language with few writers supports fewer cases and directions."""
        least = FORMS.index(least_form(language))
        forms = [form for form in FORMS[least:] if form in self.forms or form == FORMS[least]]
        return self if language == "en" else replace(self, turns=self.turns * 2 // 3, directions=36, forms=forms)


@dataclass
class Fitted:
    """A scoring, and the cases that test it with their held-out ratios."""

    scoring: Scoring
    trials: Trials
    record: Record

    def tested(self, calibrated: Calibrated) -> tuple[Trials, Record]:
        """With each ratio inside the bounds that its case would get."""
        bounds = calibrated.bounds(self.trials.context)
        return self.trials, replace(self.record, log10_lrs=self.record.log10_lrs.clip(*bounds))


def studies(genres: Sequence[Genre], effort: Effort) -> dict[str, Study]:
    folds, found = deal_writers(genres), {}
    effort = effort.for_language(genres[0].language)
    for form in effort.forms:
        whole = form == effort.forms[0]
        turns, most = (effort.turns, MOST_WORDS) if whole else (max(24, effort.turns // 3), MOST_REDUCED_WORDS)
        counted = Counted.of(draw_cases(genres, folds, turns, most, effort.seed + 1), form, effort.seed, effort.jobs)
        found[form] = study(counted, folds, effort.directions // (1 if whole else 3), effort.seed, effort.jobs)
    return found


def as_users_get_them(referenced: Trials) -> Trials:
    """A reference of the wrong kind is refused if that shows, so only the others need a calibration."""
    scores = referenced.scores
    passes = (scores[MISFIT] <= MOST_MISFIT) & (scores[OFFSET] <= MOST_OFFSET)
    return referenced.at(passes | (scores[RIGHT] > 0))


def fit_own(own: Study) -> tuple[Fitted, Fitted]:
    """Alone and with a reference, for a language that has genres enough to learn from."""
    parts = [own.alone.at(own.alone.folds != fold) for fold in range(FOLDS)]
    crossings = [fit_across(trials) for trials in (*parts, own.alone)]

    def fitted(trials: Trials, shares: dict[str, float], signs: list[str], **odds: object) -> Fitted:
        across = [each and replace(each, **odds) for each in crossings]
        ratios = held_out(trials, lambda seen, fold: Scoring.fit(seen, shares, signs, across[fold]))
        return Fitted(Scoring.fit(trials, shares, signs, across[-1]), trials, record_of(trials, ratios))

    alone = fitted(own.alone, ALONE, SIGNS + kind_signs(own.alone), unseen_in=UNSEEN_IN)
    return alone, fitted(
        as_users_get_them(own.referenced), WITH_REFERENCE, REFERENCE_SIGNS, prior=TWO_KINDS_PRIOR_WITH_REFERENCE
    )


def assemble(genres: Sequence[Genre], found: dict[str, Study], fits: dict[str, tuple[Fitted, Fitted]]) -> Trained:
    calibrated = {form: [each.scoring.calibrated(each.record) for each in both] for form, both in fits.items()}
    fullest = next(iter(fits))
    tested = {form: list(map(Fitted.tested, both, calibrated[form])) for form, both in fits.items()}
    card = write_card(genres, {form: both[0] for form, both in tested.items()}, tested[fullest][1], MOST_REDUCED_WORDS)
    texts = [text for genre in genres for works in genre.works.values() for text in works]
    seen = RepeatIndex.build([np.sort(fingerprint(text, card.language))[:_FINGERPRINTS_A_TEXT] for text in texts])
    models = {}
    for form, (alone, referenced) in fits.items():
        member = found[form].member
        panel = FittedGeneral(kinds=member, fusion=alone.scoring.fusion, reference_fusion=referenced.scoring.fusion)
        words = member.space.vocabulary
        familiarity = Familiarity.of_words(replace(words, views=words.views[:1], codes=words.codes[:1]))
        models[form] = Trained(
            General().restore(panel), card, calibrated[form][0], familiarity, seen, calibrated[form][1]
        )
    return replace(models.pop(fullest), reduced=models)


def fit_borrowing(own: Study, shared: Shared, unseen: Shared) -> tuple[Fitted, Fitted]:
    """The calibration of all languages, adjusted to this one. ``unseen`` never saw it, and so gives the test."""

    def fitted(trials: Trials, start: Scoring, tested: Scoring) -> Fitted:
        return Fitted(
            start.adjusted(trials), trials, record_of(trials, held_out(trials, lambda seen, _: tested.adjusted(seen)))
        )

    return fitted(own.alone, shared.alone, unseen.alone), fitted(
        as_users_get_them(own.referenced), shared.referenced, unseen.referenced
    )


def finish(genres: Sequence[Genre], found: dict[str, Study]) -> Trained:
    if (language := genres[0].language) == "en":
        return assemble(genres, found, {form: fit_own(own) for form, own in found.items()})
    shared = load_shared()
    unseen = shared.get(language, shared[ALL])
    return assemble(
        genres, found, {form: fit_borrowing(own, shared[ALL][form], unseen[form]) for form, own in found.items()}
    )


def build(genres: Sequence[Genre], effort: Effort) -> Trained:
    return finish(genres, studies(genres, effort))


def load_without(language: str, corpora: Sequence[str], authors: Sequence[str]) -> list[Genre]:
    return [
        genre.without({name for name in genre.works if any(same_person(name, author) for author in authors)})
        for genre in load_genres(language, corpora)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+")
    parser.add_argument("--output", type=Path, default=BUILTIN_FOLDER)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--exclude-corpus", action="append", default=[], metavar="FOLDER")
    parser.add_argument("--exclude-author", action="append", default=[], metavar="NAME")
    arguments = parser.parse_args()
    CACHE.limit = BUILD_CACHE_BYTES
    for language in arguments.languages:
        genres = load_without(language, arguments.exclude_corpus, arguments.exclude_author)
        save_model(model := build(genres, Effort(seed=arguments.seed)), arguments.output / f"{language}.samehand")
        print(f"{language}: AUC {model.card.held_out.auc:.3f}, Cllr {model.card.held_out.cllr:.3f}", flush=True)


if __name__ == "__main__":
    main()

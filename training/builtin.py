"""Build a built-in model: python -m training.builtin LANGUAGE..."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from samehand.core.names import same_person
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.kinds import REFERENCE_SHARE
from samehand.evaluation.record import Record
from samehand.jobs.shared.references import LEAST_SHARE
from samehand.methods.general import ALONE, WITH_REFERENCE, FittedGeneral, General
from samehand.models.builtin import BUILTIN_FOLDER
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained, save_model
from samehand.scorer.pairs import NETWORK_FILE
from samehand.text.repeats import RepeatIndex, fingerprint
from training.cards import write_card
from training.genres import Genre, load_genres
from training.scoring import (
    ALL,
    REFERENCE_SIGNS,
    SIGNS,
    Scoring,
    Shared,
    fit_gate,
    held_out,
    kind_signs,
    load_shared,
    record_of,
)
from training.study import MOST_REDUCED_WORDS, Effort, Study, studies
from training.trials import RIGHT, Trials

_FINGERPRINTS_A_TEXT = 5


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


def studied(language: str, jobs: int | None = None) -> dict[str, Study]:
    """As for the shipped model."""
    return studies(load_genres(language), Effort(jobs=jobs))


def as_users_get_them(referenced: Trials) -> Trials:
    """A reference of the wrong kind is refused if that shows, so only the others need a calibration."""
    return referenced.at((referenced.scores[REFERENCE_SHARE] >= LEAST_SHARE) | (referenced.scores[RIGHT] > 0))


def fit_own(own: Study) -> tuple[Fitted, Fitted]:
    """Alone and with a reference, for a language that has genres enough to learn from."""

    def fitted(trials: Trials, shares: dict[str, float], signs: list[str]) -> Fitted:
        ratios = held_out(trials, lambda seen: Scoring.fit(seen, shares, signs))
        return Fitted(Scoring.fit(trials, shares, signs, fit_gate(trials)), trials, record_of(trials, ratios))

    alone = fitted(own.alone, ALONE, SIGNS + kind_signs(own.alone))
    return alone, fitted(as_users_get_them(own.referenced), WITH_REFERENCE, REFERENCE_SIGNS)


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
        panel = FittedGeneral(scorer=member, fusion=alone.scoring.fusion, reference_fusion=referenced.scoring.fusion)
        words = member.space.vocabulary
        familiarity = Familiarity.of_words(replace(words, views=words.views[:1], codes=words.codes[:1]))
        models[form] = Trained(
            General().restore(panel), card, calibrated[form][0], familiarity, seen, calibrated[form][1]
        )
    return replace(models.pop(fullest), reduced=models)


def fit_borrowing(own: Study, shared: Shared, unseen: Shared) -> tuple[Fitted, Fitted]:
    """The calibration of all languages, adjusted to this one. ``unseen`` never saw it, and so gives the test."""

    def fitted(trials: Trials, start: Scoring, tested: Scoring) -> Fitted:
        return Fitted(start.adjusted(trials), trials, record_of(trials, held_out(trials, tested.adjusted)))

    return fitted(own.alone, shared.alone, unseen.alone), fitted(
        as_users_get_them(own.referenced), shared.referenced, unseen.referenced
    )


def finish(genres: Sequence[Genre], found: dict[str, Study], *, for_testing: bool = False) -> Trained:
    """A model ``for_testing`` borrows a calibration that never saw its language."""
    if (language := genres[0].language) == "en":
        return assemble(genres, found, {form: fit_own(own) for form, own in found.items()})
    shared = load_shared()
    unseen = shared.get(language, shared[ALL])
    lent = unseen if for_testing else shared[ALL]
    return assemble(genres, found, {form: fit_borrowing(own, lent[form], unseen[form]) for form, own in found.items()})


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
    for language in arguments.languages:
        genres = load_without(language, arguments.exclude_corpus, arguments.exclude_author)
        save_model(model := build(genres, Effort(seed=arguments.seed)), arguments.output / f"{language}.samehand")
        if language == "en" and arguments.output == BUILTIN_FOLDER:
            np.savez(NETWORK_FILE, **asdict(model.method.fitted_.scorer.pairs.network))
        print(f"{language}: AUC {model.card.held_out.auc:.3f}, Cllr {model.card.held_out.cllr:.3f}", flush=True)


if __name__ == "__main__":
    main()

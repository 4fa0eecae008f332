"""Learn one calibration for the languages other than English, and build their models: python -m training.shared"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from samehand.core.arrays import sigmoid
from samehand.core.packing import pack
from samehand.core.parallel import parallel_map
from samehand.evaluation.measures import measure
from samehand.methods.general import ALONE, WITH_REFERENCE, FittedGeneral, General
from samehand.methods.general.likeness import LIKENESS
from samehand.models.archive import write_archive
from samehand.models.builtin import BUILTIN_FOLDER, builtin_model
from samehand.models.card import Card
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained, save_model
from samehand.text.forms import FORMS
from samehand.text.language import UNDETERMINED
from samehand.text.repeats import RepeatIndex
from samehand.text.views import Vocabulary
from training.builtin import as_users_get_them, finish, studied
from training.genres import folders_of, languages, load_genres
from training.scoring import ALL, REFERENCE_SIGNS, SHARED_FILE, SIGNS, Scoring, Shared, held_out, record_of
from training.study import MOST_REDUCED_WORDS, tried_on_modern_writing
from training.trials import RIGHT, Trials

_CASES = 8000
# Most of these models are used on the old prose that they know.
_LEFT_OUT_WEIGHT = 1.0


class Tried(NamedTuple):
    """One language's cases in one form."""

    alone: list[Trials]
    unfamiliar: list[Trials]
    """Of genres far from those that the scorer knew, which few languages can try by themselves."""
    referenced: Trials


def _trials(_: None, language: str) -> dict[str, Tried]:
    """English has so many cases that it lends only those that the others are short of."""
    genres, found = load_genres(language), {}
    for form, own in studied(language, jobs=1).items():
        alone, referenced = _named(language, own.alone), _named(language, as_users_get_them(own.referenced))
        modern = tried_on_modern_writing(genres, form) if len(genres) > 2 else []
        unfamiliar = [_named(f"old {language}", each) for each in modern]
        if language == "en":
            found[form] = Tried([], [*unfamiliar, alone.at(alone.left_out)], referenced.at(referenced.across_kinds))
        else:
            found[form] = Tried([alone], unfamiliar, referenced)
    return found


def _named(source: str, trials: Trials) -> Trials:
    return replace(trials, sets=np.char.add(f"{source} ", trials.sets), writers=np.char.add(source, trials.writers))


def _share(every: dict[str, dict[str, Tried]], left_out: str) -> dict[str, Shared]:
    """Only English has writers in two kinds, so the gate is its model's. Its scores have no say in the fusion."""
    english, shared = builtin_model("en"), {}
    for form in every.get(left_out, FORMS):
        lender = english.reduced.get(form, english)
        parts = [own[form] for code, own in every.items() if code != left_out and form in own]
        own = Trials.join([each for part in parts for each in part.alone])
        fusion = Scoring.fit(own, ALONE, SIGNS, None, _LEFT_OUT_WEIGHT).fusion
        alone = Trials.join([own, *(each for part in parts for each in part.unfamiliar)])
        referenced = Trials.join([part.referenced for part in parts])
        shared[form] = Shared(
            Scoring.of_fusion(fusion, alone, SIGNS, lender.calibrated.gate, _LEFT_OUT_WEIGHT),
            Scoring.fit(referenced, WITH_REFERENCE, REFERENCE_SIGNS, lender.reference_calibrated.gate),
        )
    return shared


def any_language(referenced: Trials) -> Trained:
    """For a reference in a language with no model: the fusion and calibration of the cohort's likeness alone."""
    trials = referenced.at(referenced.scores[RIGHT] > 0)
    shares = dict(zip(LIKENESS, (1.0, 3.0), strict=True))
    ratios = held_out(trials, lambda seen: Scoring.fit(seen, shares, []))
    some = np.random.default_rng(0).permutation(len(ratios))[:_CASES]
    scoring, record = Scoring.fit(trials, shares, []), record_of(trials, ratios).at(some)
    calibrated = scoring.calibrated(replace(record, kinds=[], groups=None))
    calibrated.longest = [MOST_REDUCED_WORDS] * 2
    measures = measure(record.truth, sigmoid(calibrated.record.log10_lrs * np.log(10.0, dtype=float)), record.log10_lrs)
    card = Card(
        "built-in method", UNDETERMINED, "other languages", len(some), 0, record.authors, measures, built_in=True
    )
    card.cautions = ["No model knows this language. Its calibration was learned on others, and may not hold for it."]
    familiarity = Familiarity.of_words(Vocabulary(UNDETERMINED, [], np.zeros(0, np.uint64), []))
    method = General().restore(FittedGeneral(reference_fusion=scoring.fusion))
    return Trained(method, card, calibrated, familiarity, RepeatIndex.build([]))


def _save(_: None, language: str) -> None:
    save_model(finish(load_genres(language), studied(language, jobs=1)), BUILTIN_FOLDER / f"{language}.samehand")


def main() -> None:
    # The largest first, so that the workers finish together.
    english, *codes = sorted(languages(), key=lambda code: (-len(folders_of(code)), code))
    tried = parallel_map(_trials, None, [english, *codes], None, "Studying", slow_items=True)
    every, names, arrays = dict(zip([english, *codes], tried, strict=True)), [ALL, *codes], []
    shared = dict(zip(names, parallel_map(_share, every, names, None, "Calibrating", slow_items=True), strict=True))
    write_archive(SHARED_FILE, pack({"shared": shared}, arrays), arrays)
    fullest = Trials.join([next(iter(every[code].values())).referenced for code in codes])
    save_model(any_language(fullest), BUILTIN_FOLDER / f"{UNDETERMINED}.samehand")
    parallel_map(_save, None, codes, None, "Building", slow_items=True)


if __name__ == "__main__":
    # By its name, so that workers can import what they run.
    import training.shared

    training.shared.main()

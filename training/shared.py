"""Learn one calibration across the languages other than English, and build their models: python -m training.shared"""

import pickle
from dataclasses import replace
from pathlib import Path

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
from samehand.text.cache import CACHE
from samehand.text.forms import FORMS
from samehand.text.language import UNDETERMINED
from samehand.text.repeats import RepeatIndex
from samehand.text.views import Vocabulary
from training.builtin import BUILD_CACHE_BYTES, MOST_REDUCED_WORDS, Effort, as_users_get_them, finish, studies
from training.genres import Genre, languages, load_genres
from training.scoring import ALL, REFERENCE_SIGNS, SHARED_FILE, SIGNS, Scoring, Shared, held_out, record_of
from training.study import Study
from training.trials import RIGHT, Trials

STUDIES = Path(__file__).parent.parent / "build" / "studies"
_CASES = 8000


def studied(language: str) -> tuple[list[Genre], dict[str, Study]]:
    """Kept in build/studies. Delete a language's file when its corpora change."""
    if not (path := STUDIES / f"{language}.pickle").exists():
        CACHE.limit = BUILD_CACHE_BYTES
        genres = load_genres(language)
        found = studies(genres, Effort(jobs=1))
        STUDIES.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps((genres, found)))
        CACHE.clear()
    return pickle.loads(path.read_bytes())


def _trials(_: None, language: str) -> dict[str, tuple[Trials, Trials]]:
    def named(trials: Trials) -> Trials:
        return replace(
            trials, sets=np.char.add(f"{language} ", trials.sets), writers=np.char.add(language, trials.writers)
        )

    return {
        form: (named(own.alone), named(as_users_get_them(own.referenced))) for form, own in studied(language)[1].items()
    }


def _some(parts: list[Trials]) -> Trials:
    trials = Trials.join(parts)
    return trials.at(np.random.default_rng(0).permutation(len(trials.truth))[:_CASES])


def _share(every: dict[str, dict[str, tuple[Trials, Trials]]], left_out: str) -> dict[str, Shared]:
    """Only English has writers in two kinds, so that part is its model's."""
    english, shared = builtin_model("en"), {}
    for form in every.get(left_out, FORMS):
        lender = english.reduced.get(form, english)
        alone, referenced = zip(
            *(own[form] for code, own in every.items() if code != left_out and form in own), strict=True
        )
        shared[form] = Shared(
            Scoring.fit(_some(alone), ALONE, SIGNS, lender.calibrated.across),
            Scoring.fit(_some(referenced), WITH_REFERENCE, REFERENCE_SIGNS, lender.reference_calibrated.across),
        )
    return shared


def any_language(referenced: Trials) -> Trained:
    """For a reference in a language with no model: the fusion and calibration of the cohort's likeness alone."""
    trials = referenced.at(referenced.scores[RIGHT] > 0)
    shares = dict(zip(LIKENESS, (1.0, 3.0), strict=True))
    ratios = held_out(trials, lambda seen, _: Scoring.fit(seen, shares, [], None))
    some = np.random.default_rng(0).permutation(len(ratios))[:_CASES]
    scoring, record = Scoring.fit(trials, shares, [], None), record_of(trials, ratios).at(some)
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
    save_model(finish(*studied(language)), BUILTIN_FOLDER / f"{language}.samehand")


def main() -> None:
    codes = [code for code in languages() if code != "en"]
    every = dict(zip(codes, parallel_map(_trials, None, codes, None, "Studying", slow_items=True), strict=True))
    names, arrays = [ALL, *codes], []
    shared = dict(zip(names, parallel_map(_share, every, names, None, "Calibrating", slow_items=True), strict=True))
    write_archive(SHARED_FILE, pack({"shared": shared}, arrays), arrays)
    fullest = Trials.join([next(iter(own.values()))[1] for own in every.values()])
    save_model(any_language(fullest), BUILTIN_FOLDER / f"{UNDETERMINED}.samehand")
    parallel_map(_save, None, codes, None, "Building", slow_items=True)


if __name__ == "__main__":
    # By its name, so that workers can import what they run.
    import training.shared

    training.shared.main()

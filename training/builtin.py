"""Build the built-in models: python -m training.builtin [LANGUAGE...]"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array
from samehand.core.names import same_person
from samehand.core.notices import WEAK_AT_MOST
from samehand.core.problems import Problem
from samehand.evaluation.calibration import Calibration
from samehand.evaluation.record import Calibrated
from samehand.methods.general import LIKENESS, General
from samehand.models.builtin import BUILTIN_FOLDER
from samehand.models.familiarity import Familiarity
from samehand.models.trained import Trained, save_model
from samehand.reading.drawing import Lengths
from samehand.text.cache import CACHE
from training.cards import write_card
from training.genres import GENRES, Genre, load_genres
from training.pool import Pool, gather
from training.trials import COLUMNS, KNOWN, LEFT_OUT, Scoring, Trials, known_trials, reference_trials

CASES_A_LANGUAGE = 2000
MOST_CASES_A_GENRE = 500
LENGTHS = Lengths(questioned=(120, 250, 500, 1000, 2000), known=(250, 500, 1000, 2000, 4000))
BUILD_CACHE_BYTES = 5 * 2**30
# In log10. Scores in an unseen genre can all be off in one direction, so ratios approach 25 at most.
CEILING = 1.4
REFERENCE_CEILING = 2.5


@dataclass
class Study:
    """One language's cases, scored with their genre left out, known, and as the reference."""

    genres: Sequence[Genre]
    pool: Pool
    cases: dict[str, list[Problem]]
    plain: Trials
    referenced: Trials


def study(genres: Sequence[Genre], seed: int, in_all: int = CASES_A_LANGUAGE) -> Study:
    CACHE.limit = BUILD_CACHE_BYTES
    pool = gather(genres, seed)
    count = min(MOST_CASES_A_GENRE, in_all // len(genres))
    cases = {genre.name: genre.cases(count, seed + 1, LENGTHS) for genre in genres}
    plain, referenced = known_trials(pool, pool.genres >= 0, cases, seed), []
    for place, genre in enumerate(genres):
        method = pool.method((pool.genres != place) | (len(genres) == 1))
        if len(genres) > 1:
            plain.append(Trials.run(method, cases[genre.name], genre.name, LEFT_OUT))
        referenced += reference_trials(method, genre, cases[genre.name], seed)
    return Study(genres, pool, cases, Trials.join(plain), Trials.join(referenced))


def build_english(english: Study) -> Trained:
    def fitted(trials: Trials, names: Sequence[str], ceiling: float) -> tuple[Scoring, Array]:
        ratios = np.zeros(len(trials.truth))
        for genre in np.unique(trials.genres):
            inside = trials.genres == genre
            ratios[inside] = Scoring.fit(trials.at(~inside), names, ceiling).unbounded(trials.at(inside))
        return Scoring.fit(trials, names, ceiling), ratios

    plain = fitted(english.plain, COLUMNS, CEILING)
    return _assemble(english, plain, fitted(english.referenced, LIKENESS, REFERENCE_CEILING), np.inf)


def narrow_scoring(english: Study, seed: int) -> Scoring:
    """How English behaves with a cohort of one or two genres, which is all that other languages have."""
    names = [genre.name for genre in english.genres]
    trials = []
    for inside in (["novels"], ["novels", "student essays"], ["news", "horror fiction"]):
        within = np.isin(english.pool.genres, [names.index(name) for name in inside if name in names])
        if within.any():
            method = english.pool.method(within)
            trials += [
                Trials.run(method, own, name, LEFT_OUT) for name, own in english.cases.items() if name not in inside
            ]
            known = {name: own for name, own in english.cases.items() if name in inside}
            trials += known_trials(english.pool, within, known, seed)
    return Scoring.fit(Trials.join(trials), COLUMNS, CEILING)


def build_borrowing(own: Study, narrow: Scoring, referring: Scoring) -> Trained:
    """English's calibration, rescaled and shifted to this language's cases."""

    def fitted(trials: Trials, borrowed: Scoring) -> tuple[Scoring, Array]:
        scores = borrowed.fusion.judge(trials.scores).scores
        pairs = np.unique(trials.authors, return_inverse=True)[1].reshape(-1, 2)
        fit = _adjuster(borrowed.calibration, trials, scores)
        calibrated = Calibrated.cross_fit(fit, scores, trials.context, trials.truth, pairs)
        return Scoring(borrowed.fusion, calibrated.calibration), calibrated.record.log10_lrs

    return _assemble(own, fitted(own.plain, narrow), fitted(own.referenced, referring), WEAK_AT_MOST)


def _adjuster(calibration: Calibration, trials: Trials, scores: Array) -> Callable[[Array], Calibration]:
    def fit(rows: Array) -> Calibration:
        authors = len(np.unique(trials.authors[rows, 1]))
        return calibration.adjusted(scores[rows], trials.context.at(rows), trials.truth[rows], authors)

    return fit


def _assemble(own: Study, plain: tuple[Scoring, Array], referenced: tuple[Scoring, Array], cap: float) -> Trained:
    fitted = own.pool.method(own.pool.genres >= 0)
    method = General().restore(replace(fitted, fusion=plain[0].fusion, reference_fusion=referenced[0].fusion))
    every = Calibrated.bounded(plain[0].calibration, own.plain.record(plain[1]), cap)
    referring = Calibrated.bounded(referenced[0].calibration, own.referenced.record(referenced[1]), cap)
    # A user's genre is seldom one of ours, so results quote the harder condition where there is one.
    hardest = own.plain.conditions == (LEFT_OUT if len(own.genres) > 1 else KNOWN)
    calibrated = Calibrated(every.calibration, every.record.at(hardest))
    trials = Trials.join([own.plain, own.referenced])
    ratios = np.append(every.record.log10_lrs, referring.record.log10_lrs)
    card = write_card(own.genres, trials, ratios, calibrated.record)
    familiarity = Familiarity.fit(list(own.cases.values()), card.language)
    return Trained(method, card, calibrated, familiarity, own.pool.roster.fingerprints, referring)


def load_without(language: str, corpora: Sequence[str], authors: Sequence[str]) -> list[Genre]:
    return [
        genre.without({name for name in genre.works if any(same_person(name, author) for author in authors)})
        for genre in load_genres(language, corpora)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(GENRES))
    parser.add_argument("--output", type=Path, default=BUILTIN_FOLDER)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--exclude-corpus", action="append", default=[], metavar="FOLDER")
    parser.add_argument("--exclude-author", action="append", default=[], metavar="NAME")
    arguments = parser.parse_args()

    def studied(language: str) -> Study:
        return study(load_without(language, arguments.exclude_corpus, arguments.exclude_author), arguments.seed)

    def save(model: Trained) -> None:
        save_model(model, arguments.output / f"{model.language}.samehand")
        print(
            f"{model.language}: AUC {model.card.held_out.auc:.3f}, Cllr {model.card.held_out.cllr:.3f}",
            flush=True,
        )

    english = studied("en")
    model = build_english(english)
    if "en" in arguments.languages:
        save(model)
    if others := [language for language in arguments.languages if language != "en"]:
        narrow = narrow_scoring(english, arguments.seed)
        referring = Scoring(model.method.learned().reference_fusion, model.reference_calibrated.calibration)
        for language in others:
            CACHE.clear()
            save(build_borrowing(studied(language), narrow, referring))


if __name__ == "__main__":
    main()

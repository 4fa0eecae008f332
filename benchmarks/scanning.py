"""Scans of spliced texts, by writers who are not in the model: python -m benchmarks.scanning PART [--tune]

`changes` finds the join of two writers with no other texts, and `candidates` divides a splice among five.
`unmodelled` is `changes` as in a language with no model, where each document is its own cohort.
"""

import argparse
import json
import pickle
from dataclasses import asdict, astuple
from functools import cache, partial
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.exploring_corpora import model_and_works
from benchmarks.measuring import print_table
from benchmarks.models import FOLDER, Quarters
from samehand.core.problems import Corpus, Document
from samehand.evaluation.calibration import elub
from samehand.jobs.scan.blocks import Blocks, block_offsets
from samehand.jobs.scan.breaks import break_odds
from samehand.jobs.scan.candidates import BLOCK_WORDS, Profiles
from samehand.jobs.scan.changes import OWN_COHORT_THRESHOLD, SHARPNESS, THRESHOLD, find_changes, ranges_of
from samehand.jobs.scan.division import MOST_WRONG
from samehand.jobs.scan.stretches import NAMING_FILE, NO_ONE, Course, Naming, Settings, runs_of
from samehand.jobs.shared.references import as_reference
from samehand.jobs.shared.request import Request
from samehand.text.tokens import tokenise
from training.data import data_folder

TUNING = ["de-novels", "fr-novels", "es-novels", "it-novels"]
TEST = [f"en-novels-refcor {quarter}" for quarter in (0, 1, 3)]
UNMODELLED_TUNING, UNMODELLED_TEST = ["en-novels-eltec"], ["en-novels-refcor"]
# Whole books, for a model that has none. A name that ends in "openings" cuts them to the length of the other novels.
BOOKS_TUNING, BOOKS_TEST = ["en-books-gutenberg openings", "en-books-gutenberg"], ["en-books-refcor"]
OPENING_CHARACTERS = 32_000
CASES, UNMODELLED_CASES = 34, 20
CANDIDATE_SETS, BOOK_SETS, SPLICES_A_SET = 3, 9, 6
NEAR_WORDS = 500
RANGES = ["ranges with a join", "median width"]
LOWEST_THRESHOLD = 3


@cache
def english_quarters():
    return Quarters("en")


def writers_of(name):
    """A model, and the works of writers that it lacks. The English models know other novelists."""
    if name in UNMODELLED_TUNING + UNMODELLED_TEST:
        folders = sorted(data_folder().glob(f"authors/{name}/*"))
        works = [[tokenise(path.read_text("utf-8"), "en") for path in sorted(each.iterdir())] for each in folders]
        return None, [long for each in works if (long := [work for work in each if work.words > 5300])]
    if name in TUNING:
        model, works = model_and_works(name)
        texts = list(works.values())
    elif name in BOOKS_TUNING + BOOKS_TEST:
        model, end = (
            english_quarters().lacking("en-books-refcor"),
            OPENING_CHARACTERS if name.endswith("openings") else None,
        )
        # Conrad is in a case that is only reported.
        folders = sorted(each for each in data_folder().glob(f"authors/{name.split()[0]}/*") if each.name != "conrad")
        texts = [[path.read_text("utf-8")[:end] for path in sorted(folder.iterdir())] for folder in folders]
    else:
        corpus, quarter = name.split()
        quarters, folders = english_quarters(), sorted(data_folder().glob(f"authors/{corpus}/*"))
        model = quarters.model(int(quarter))
        texts = [
            [path.read_text("utf-8") for path in sorted(folder.iterdir())]
            for folder in folders
            if quarters.folds.of_writer[folder.name] == int(quarter)
        ]
    return model, [[tokenise(text, model.language) for text in each] for each in texts]


def kept(analyse, name):
    """Delete build/scanning after a change to the analysis."""
    if not (path := FOLDER.parent / "scanning" / f"{analyse.__name__} {name}.pickle").exists():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(analyse(*writers_of(name), np.random.default_rng(0))))
    return pickle.loads(path.read_bytes())


def excerpt(work, least, most, rng):
    words = min(work.words, int(rng.integers(least, most + 1)))
    start = int(rng.integers(work.words - words + 1))
    return work.excerpt(start, start + words), words


def own_model(tokens):
    """As if there were no built-in models."""
    own = as_reference(Corpus("document", "list"), [Document(tokens.text, "document")])
    with (
        patch("samehand.jobs.shared.request.builtin_languages", list),
        patch("samehand.jobs.shared.population.builtin_languages", list),
    ):
        return Request().prepare_on_own(own, tokens.language).model


def plain_cases(model, writers, rng):
    """Splices and single works, each with every ratio that a search down to the lowest threshold asks for."""
    cases = []
    for spliced in [True, False] * (CASES if model else UNMODELLED_CASES):
        works = [writers[at][rng.integers(len(writers[at]))] for at in rng.permutation(len(writers))[: 1 + spliced]]
        # A document that is its own cohort needs 5,000 words.
        least, most = np.array([1500 if model else 3000, 5000]) * (1 if spliced else 2)
        parts = [excerpt(work, least, most, rng) for work in works]
        tokens = tokenise(" ".join(text for text, _ in parts), works[0].language)
        blocks, ratios = Blocks(model or own_model(tokens), tokens), {}

        def weigh(*sides, blocks=blocks, ratios=ratios):
            return ratios.setdefault(sides, blocks.weigh_sides(*sides))

        find_changes(blocks.affinity, weigh, LOWEST_THRESHOLD)
        cases.append((parts[0][1] if spliced else None, blocks.affinity, blocks.offsets, ratios))
    return cases


def plain_row(cases, threshold=THRESHOLD, sharpness=SHARPNESS):
    near, false, held, widths = [], [], [], []
    for join, affinity, offsets, ratios in cases:
        changes = find_changes(affinity, lambda *sides, ratios=ratios: ratios[sides], threshold)
        if join is None:
            false.append(bool(changes))
            continue
        near.append([abs(offsets[change.block] - join) <= NEAR_WORDS for change in changes])
        for earliest, latest in ranges_of(affinity, offsets, changes, sharpness):
            held.append(earliest <= join <= latest)
            widths.append(latest - earliest)
    shares = [list(map(any, near)), [not all(each) for each in near], false, held]
    return [len(near), *(f"{np.mean(each):.1%}" for each in shares), round(np.median(widths))]


def candidate_cases(name):
    """Five parts from works that are held out. In every third splice, two parts are by someone who is no candidate.

    Last come unspliced texts, one by each candidate.
    """
    (model, writers), rng, other_rng = writers_of(name), np.random.default_rng(0), np.random.default_rng(1)
    cases, several = [], [at for at, works in enumerate(writers) if len(works) > 1]
    for _ in range((BOOK_SETS if "books" in name else CANDIDATE_SETS) * (len(several) >= 5)):
        five = rng.permutation(several)[:5].tolist()
        absent = [work for at, works in enumerate(writers) if at not in five for work in works]
        held = [writers[at][rng.integers(len(writers[at]))] for at in five]
        known = [[work.text for work in writers[at] if work is not out] for at, out in zip(five, held, strict=True)]
        profiles = Profiles.fit(known, model)
        for number in range(SPLICES_A_SET * 3 // 2 if absent else SPLICES_A_SET):
            order = rng.permutation(5)
            order[[1, 3]] = NO_ONE if number >= SPLICES_A_SET else order[[1, 3]]
            works = [absent[rng.integers(len(absent))] if at == NO_ONE else held[at] for at in order]
            texts, lengths = zip(*(excerpt(work, 1000, 3000, rng) for work in works), strict=True)
            cases.append(candidate_case(" ".join(texts), np.repeat(order, lengths), profiles))
        cases += [candidate_case(excerpt(held[at], 4000, 6000, other_rng)[0], [at], profiles) for at in range(5)]
    return cases


def candidate_case(text, truth, profiles):
    tokens = tokenise(text, profiles.space.vocabulary.language)
    offsets = block_offsets(tokens, BLOCK_WORDS)
    standing = cache(partial(profiles.standing, tokens, offsets))
    course = Course(
        lambda spans: standing(tuple(spans)), break_odds(tokens, offsets), np.full(len(offsets) - 1, NO_ONE)
    )
    return np.resize(truth, tokens.words), offsets, course, profiles.trial


def candidate_row(cases, settings):
    given, named, held, widths, found, split, alike = [], [], [], [], [], [], []
    for truth, offsets, course, trial in cases:
        parts = course.divide(settings)
        said = np.repeat([part.author for part in parts], [offsets[part.end] - offsets[part.start] for part in parts])
        joins, marked = np.flatnonzero(np.diff(truth)) + 1, course.joins(parts, offsets)
        if NO_ONE in truth:
            named.append((said[truth == NO_ONE] != NO_ONE).mean())
        elif not len(joins):
            split.append([len(parts) > 1, len(set(said) - {NO_ONE}) > 1])
        else:
            given.append([(said == truth).sum(), ((said != truth) & (said != NO_ONE)).sum(), (said == NO_ONE).sum()])
            alike.append(trial.wrong > MOST_WRONG * trial.stretches)
            held += [((earliest <= joins) & (joins <= latest)).any() for _, _, (earliest, latest) in marked]
            widths += [latest - earliest for _, _, (earliest, latest) in marked]
            found += [any(abs(offset - join) <= NEAR_WORDS for offset, _, _ in marked) for join in joins]
    given, alike = np.array(given), np.array(alike)
    shares = [*given.sum(axis=0) / given.sum(), np.mean(named), *np.mean(split, axis=0), np.mean(found), np.mean(held)]
    wrong = [f"{each[:, 1].sum() / max(1, each.sum()):.1%} in {len(each)}" for each in (given[alike], given[~alike])]
    return [len(given), *(f"{share:.1%}" for share in shares), round(np.median(widths)), *wrong]


def fit_naming(cases, writers):
    """A true part's standing with its writer, against a stranger's part's with the closest candidate."""
    standings, named = [], []
    for truth, offsets, course, _ in cases:
        for part in runs_of(truth[offsets[:-1]]):
            standing = course.standing_of(part.start, part.end)
            standings.append(standing.max() if part.author == NO_ONE else standing[part.author])
            named.append(part.author != NO_ONE)
    standings, named = np.array(standings)[:, None], np.array(named)
    fit = LogisticRegression(C=1e4, class_weight="balanced").fit(standings, named)
    most = elub(fit.decision_function(standings) / np.log(10), named, writers)
    slope, intercept = np.round(np.append(fit.coef_, fit.intercept_) / np.log(10), 3).tolist()
    NAMING_FILE.write_text(json.dumps(asdict(Naming(slope, intercept, most))) + "\n", "utf-8")


def print_candidates(tune):
    sets = [TUNING, *zip(BOOKS_TUNING)] if tune else [TEST, BOOKS_TEST]
    found = {names[0]: [case for name in names for case in candidate_cases(name)] for names in sets}
    if tune:
        writers = sum(len(writers_of(name)[1]) for name in [*TUNING, BOOKS_TUNING[-1]])
        fit_naming([case for cases in found.values() for case in cases], writers)
    grid = [Settings(), *(Settings(9, least) for least in (0.6, 0.8) if tune)]
    rows = [[name, str(astuple(each)), *candidate_row(cases, each)] for name, cases in found.items() for each in grid]
    header = ["writers", "settings", "splices", "right", "wrong", "no one", "a stranger's words named"]
    header += ["unspliced with a change", "with two names", "joins found", *RANGES, "wrong if warned", "if not"]
    print_table(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["changes", "candidates", "unmodelled"])
    parser.add_argument("--tune", action="store_true", help="try the settings on other writers")
    arguments = parser.parse_args()
    if arguments.part == "candidates":
        print_candidates(arguments.tune)
        return
    tuning, test = (UNMODELLED_TUNING, UNMODELLED_TEST) if arguments.part == "unmodelled" else (TUNING, TEST)
    cases = [case for name in (tuning if arguments.tune else test) for case in kept(plain_cases, name)]
    base = OWN_COHORT_THRESHOLD if arguments.part == "unmodelled" else THRESHOLD
    tried = [(base, SHARPNESS)]
    if arguments.tune:
        tried = [(at, SHARPNESS) for at in range(LOWEST_THRESHOLD, 11)] + [(base, at) for at in (0.7, 1, 1.5)]
    header = ["threshold", "sharpness", "splices", "joins found", "a change elsewhere", "unspliced with a change"]
    print_table([*header, *RANGES], [[*each, *plain_row(cases, *each)] for each in tried])


if __name__ == "__main__":
    main()

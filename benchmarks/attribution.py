"""Attribution with the author present and absent: python -m benchmarks.attribution [--tune | --speed]

It scores line-ups as `attribute` does, but by matrix and without the limits that warnings set.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

import samehand
from benchmarks.measuring import SAMEHAND, cost_of, print_table
from benchmarks.models import quarters_of
from samehand.core.parallel import parallel_map
from samehand.jobs.attribute import odds
from samehand.jobs.attribute.closeness import Lineup, scorer_of
from samehand.jobs.attribute.pieces import cut, cut_works, piece_words, pieces_each
from samehand.text.tokens import count_words
from training.data import data_folder

TESTS = ["en-novels-refcor", "en-news-c50"]
TUNING = [
    *("de-novels-refcor", "fr-novels-refcor", "pl-novels-eltec", "es-reviews-muchocine"),
    *("en-books-gutenberg-nonfiction", "en-blogs-bac", "en-articles-opensourcecom"),
    *("en-technical-peps", "en-student-ics314"),
]
# Their writers pass for each other. A larger line-up finds that out from its own strangers, and one of two cannot.
TUNING_IN_TWOS = ["en-legal-scotus-majority", "en-speeches-sotu"]
CROSSED_TUNING, CROSSED_TESTS = ["en-student-silshack", "en-student-ics314"], ["en-fanfiction-pan", "en-news-allsides"]
CROSSED_DRAWS = {2: 25, 3: 20}
MOST_TUNING_AUTHORS, MOST_TUNING_WORKS, MOST_TUNING_CHARACTERS = 45, 8, 30_000
MOST_STRANGERS_NAMED = 0.07
DRAWS = {2: 14, 3: 7, 5: 6, 10: 5, 19: 6, 36: 2}
ABSENT_IN_TURNS = 5
NAMING = ["first is right", "right one named", "wrong one named", "absent: someone named"]


def read(name):
    return list(samehand.read_corpus(data_folder() / "authors" / name, keep_all=True).by_author().values())


def scorer_without(name):
    return quarters_of("en").lacking(name).method.scorer if name.startswith("en-") else None


def typical_piece(texts, language):
    return piece_words(int(np.median([count_words([text], language) for text in texts])), language)


def tuning_lineups(name):
    """Line-ups of many sizes, with one or more known works each. Truth is -1 for an absent author."""
    language, rng = name[:2], np.random.default_rng(0)
    writers = [[d.text[:MOST_TUNING_CHARACTERS] for d in works[:MOST_TUNING_WORKS]] for works in read(name)]
    writers = sorted((texts for texts in writers if len(texts) > 2), key=len, reverse=True)[:MOST_TUNING_AUTHORS]
    words = typical_piece([text for texts in writers for text in texts], language)
    writers = [
        works for texts in writers if len(works := cut_works(texts, words, language, pieces_each(len(writers)))) > 1
    ]
    scorer = scorer_without(name) or scorer_of(writers, language, "written")
    sizes = {2: DRAWS[2]} if name in TUNING_IN_TWOS else DRAWS
    for size in (size for size, draws in sizes.items() for _ in range(draws) if size < len(writers)):
        drawn = [[writers[at][w] for w in rng.permutation(len(writers[at]))] for at in rng.permutation(len(writers))]
        most = rng.choice([1, 2, 7], p=[0.25, 0.25, 0.5])
        absent = [work for turn in range(4) for works in drawn[size:] for work in works[turn:][:1]][: max(size, 8)]
        known, present = [works[1:][:most] for works in drawn[:size]], [works[0] for works in drawn[:size]]
        lineup = Lineup.of(scorer, known, present + absent)
        yield odds.Scale.of(lineup), lineup.cosines, np.array([*range(size), *[-1] * len(absent)])


def crossed_lineups(name):
    """Each candidate has one known work, on a subject of their own. Each questioned text is on a rival's subject."""
    genre = quarters_of("en").genre_of(name)
    scorer, rng, answers = scorer_without(name), np.random.default_rng(0), {}
    for writer, texts in genre.works.items():
        for text in filter(genre.subjects.get, texts):
            answers.setdefault(genre.subjects[text], {})[writer] = cut([text], 500, "en")
    for size in (size for size, draws in CROSSED_DRAWS.items() for _ in range(draws)):
        while not (found := crossed_draw(answers, size, rng)):
            pass
        lineup = Lineup.of(scorer, *found)
        yield odds.Scale.of(lineup), lineup.cosines, np.array([*range(size), *[-1] * size])


def crossed_draw(answers, size, rng):
    """The candidates' works, and a text by each of them and by as many strangers. None if too few writers fit."""
    counts = np.array([len(own) - 1 for own in answers.values()])
    subjects = [answers[each] for each in rng.choice(list(answers), size, replace=False, p=counts / counts.sum())]
    pools = [subjects[at].keys() & subjects[at - 1].keys() for at in range(size)] + [own.keys() for own in subjects]
    names = []
    for pool in pools:
        if not (free := sorted(pool - set(names))):
            return None
        names.append(rng.choice(free))
    asked = [subjects[at - 1][names[at]] for at in range(size)] + [subjects[at][names[size + at]] for at in range(size)]
    return [[subjects[at][names[at]]] for at in range(size)], asked


def lineups_for_tuning(_, source):
    lineups_of, name = source
    return list(lineups_of(name))


def fit(lineups):
    signs = np.vstack([scale.signs_of_presence(cosines) for scale, cosines, _ in lineups])
    present = np.concatenate([truth >= 0 for *_, truth in lineups])
    # In each line-up the present and the absent count alike, so the fitted odds are a likelihood ratio.
    shares = np.concatenate([np.where(t >= 0, 1, (t >= 0).sum() / (t < 0).sum()) for *_, t in lineups])
    presence = LogisticRegression(C=3, max_iter=2000).fit(signs[:, :-1], present, sample_weight=shares)
    tables = [scale.signs_of_author(cosines[truth >= 0]) for scale, cosines, truth in lineups]

    def loss(weights):
        return -sum(np.trace(log_softmax(table @ weights, axis=1)) for table in tables)

    author = minimize(loss, [1.0, 1.0], bounds=[(0.1, None)] * 2).x
    return np.append(presence.coef_, presence.intercept_).round(2).tolist(), author.round(2).tolist()


def shares_named(lineups):
    truth = np.concatenate([truth for *_, truth in lineups])
    first = np.concatenate([cosines.argmax(axis=1) for _, cosines, _ in lineups])
    said = np.concatenate(
        [odds.named(scale.probabilities(cosines), scale.named_from()) for scale, cosines, _ in lineups]
    )
    here = truth >= 0
    return (first == truth)[here], (said == truth)[here], ((said != truth) & (said >= 0))[here], said[~here] >= 0


def naming(lineups):
    return [f"{each.mean():.1%} of {len(each)}" for each in shares_named(lineups)]


def reliability(lineups):
    """With the absent weighted to the share that the default prior gives them."""
    truth = np.concatenate([truth for *_, truth in lineups])
    stated = np.concatenate([scale.probabilities(cosines)[:, :-1].max(axis=1) for scale, cosines, _ in lineups])
    right = np.concatenate([cosines.argmax(axis=1) for _, cosines, _ in lineups]) == truth
    shares = np.where(truth < 0, odds.PRIOR_NONE / (truth < 0).sum(), (1 - odds.PRIOR_NONE) / (truth >= 0).sum())
    bins = np.digitize(stated, [0.5, 0.8, 0.95])
    rows = (
        [int(at.sum()), *(f"{np.average(values[at], weights=shares[at]):.0%}" for values in (stated, right))]
        for at in (bins == each for each in np.unique(bins))
    )
    print_table(["texts", "stated for the first", "first is the author"], rows)


def tune():
    sources = {name: (tuning_lineups, name) for name in TUNING + TUNING_IN_TWOS}
    sources |= {f"{name}, crossed": (crossed_lineups, name) for name in CROSSED_TUNING}
    drawn = parallel_map(lineups_for_tuning, None, list(sources.values()), None, "Line-ups", slow_items=True)
    found = dict(zip(sources, drawn, strict=True))
    every = [lineup for lineups in found.values() for lineup in lineups]
    for rule in odds.rules():
        lineups = [each for each in every if odds.rule_for(each[1].shape[1]) is rule]
        rule.presence, rule.author = fit(lineups)
        for rule.named_from in (step / 100 for step in range(50, 100)):
            if shares_named(lineups)[3].mean() <= MOST_STRANGERS_NAMED:
                break
        print_table(
            ["candidates from", "named from", *NAMING], [[rule.least_candidates, rule.named_from, *naming(lineups)]]
        )
    odds.RULES_FILE.write_text(json.dumps(list(map(asdict, odds.rules()))) + "\n", "utf-8")
    print_table(["corpus", *NAMING], ([name, *naming(lineups)] for name, lineups in found.items() if lineups))
    reliability(every)


def tested_lineups(name):
    """The news corpus's own split, or each novelist's first, second and third work in turn."""
    writers, scorer = read(name), scorer_without(name)
    for turn in range(1 if "news" in name else 3):
        asked = [
            [
                d.text
                for at, d in enumerate(works)
                if (Path(d.name).name.startswith("test") if "news" in name else at == turn)
            ]
            for works in writers
        ]
        known = [[d.text for d in works if d.text not in own] for works, own in zip(writers, asked, strict=True)]
        words = typical_piece([text for texts in asked for text in texts], "en")
        candidates = [cut_works(texts, words, "en", pieces_each(len(writers))) for texts in known]
        questioned = [[cut([text], words, "en") for text in texts] for texts in asked]
        lineup = Lineup.of(scorer, candidates, [text for texts in questioned for text in texts])
        yield odds.Scale.of(lineup), lineup.cosines, np.repeat(range(len(writers)), list(map(len, questioned)))
        for gone in range(ABSENT_IN_TURNS):
            rest = [own for at, own in enumerate(candidates) if at % ABSENT_IN_TURNS != gone]
            lineup = Lineup.of(scorer, rest, [text for texts in questioned[gone::ABSENT_IN_TURNS] for text in texts])
            yield odds.Scale.of(lineup), lineup.cosines, np.full(len(lineup.cosines), -1)


def speed():
    corpus = data_folder() / "authors" / "en-news-c50"
    cost = cost_of(*SAMEHAND, "attribute", next(corpus.glob("*/test*")), corpus, "--json")
    files = len(list(corpus.glob("*/*.txt")))
    print(f"50 writers, {files:,} files: {cost.seconds:.1f} s and {cost.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true", help="fit the weights, and try thresholds, on other corpora")
    parser.add_argument("--speed", action="store_true")
    if (arguments := parser.parse_args()).tune or arguments.speed:
        (tune if arguments.tune else speed)()
        return
    for name in TESTS:
        lineups = list(tested_lineups(name))
        print_table(["corpus", *NAMING], [[name, *naming(lineups)]])
        reliability(lineups)
    print_table(["crossed", *NAMING], ([name, *naming(list(crossed_lineups(name)))] for name in CROSSED_TESTS))


if __name__ == "__main__":
    # By its name, so that workers can import what they run.
    import benchmarks.attribution

    benchmarks.attribution.main()

"""Exploring, against Cosine Delta: python -m benchmarks.exploring [fit] [TABLE ...]

`fit` rewrites the rule for grouping, from corpora that no other table uses.
"""

import json
import sys
import tempfile
from dataclasses import asdict
from functools import cache
from pathlib import Path

import numpy as np

import samehand
from benchmarks.classes import essays
from benchmarks.exploring_corpora import TUNING, model_and_works, pieces
from benchmarks.measuring import SAMEHAND, cost_of, print_table
from benchmarks.models import Quarters
from samehand.jobs.explore import Choices, explore
from samehand.jobs.explore.frequencies import commonest_words
from samehand.jobs.explore.groups import cut
from samehand.jobs.explore.kinship import MOST_TEXTS, RULES, Rule, clues, rule_for
from samehand.jobs.explore.likeness import within_corpus
from samehand.jobs.explore.measures import LIKENESS, MEASURES
from samehand.jobs.shared.request import Request
from samehand.methods.general.scorer import Scorer
from training.data import data_folder
from training.genres import seeded

NOVELS = [
    (name, words) for name in ("en-novels-refcor", "de-novels", "fr-novels", "pl-novels") for words in (2000, 4000)
]
DELTA_WORDS = (200, 500, 1000, 2000)
AUTHORS = (1, 1, 2, 2, 3, 4, 5, 8, 12, 30)
CUTS = {"average": np.arange(0.5, 1.2, 0.02), "ward": np.arange(0.7, 2, 0.04)}


def b_cubed(found, authors):
    """F of the texts' mean precision and recall. Bagga and Baldwin (1998)."""
    together, same = found[:, None] == found, authors[:, None] == authors
    precision, recall = (((together & same).sum(axis=1) / each.sum(axis=1)).mean() for each in (together, same))
    return 2 * precision * recall / (precision + recall)


def draws(name, words, rounds, several_pieces=False):
    """Corpora of 1 to 30 writers. A third lose texts at random, so that some writers have only one."""
    found, rng = pieces(name, words), seeded(name, words)
    for authors in AUTHORS * rounds:
        kept = np.isin(found.authors, rng.permutation(np.unique(found.authors))[:authors])
        kept &= (found.turns == 0) | (several_pieces and rng.random() < 0.25)
        kept &= rng.random(len(kept)) < rng.choice([1, 1, 0.5])
        if kept.sum() >= 3:
            yield found, np.sort(rng.permutation(np.flatnonzero(kept))[:MOST_TEXTS])


def tuning_draws(rounds, several_pieces=False):
    return [
        each for name, sizes in TUNING.items() for words in sizes for each in draws(name, words, rounds, several_pieces)
    ]


def own_vectors(counts, vocabulary):
    """As with no model, but on the model's list of features, so that no text is counted again."""
    return Scorer.learned(vocabulary, ["a"], counts, np.arange(len(counts)), 1).space.shrunk_vectors(counts)


def evidence(found, rows, has_space):
    counts = found.counts[rows]
    vectors = found.by_model[rows] if has_space else own_vectors(counts, found.vocabulary)
    return vectors, counts, found.words[rows], found.vocabulary


def delta(found, rows, words, measure="cosine"):
    return MEASURES[measure].distances(commonest_words([found.tallies[at] for at in rows], words, 0)[1])


def fit():
    from scipy.special import expit
    from sklearn.linear_model import LogisticRegression

    rules, drawn = {}, tuning_draws(3, several_pieces=True)
    authors = [found.authors[rows] for found, rows in drawn]
    for name in ("model", "corpus"):
        tables = [np.stack(list(clues(*evidence(*each, name == "model"))), axis=-1, dtype=np.float32) for each in drawn]
        pairs = [np.triu_indices(len(own), 1) for own in authors]
        values = np.concatenate([table[pair] for table, pair in zip(tables, pairs, strict=True)], dtype=float)
        same = np.concatenate([own[first] == own[second] for own, (first, second) in zip(authors, pairs, strict=True)])
        # Each text counts alike, so that large corpora do not swamp small ones.
        shares = np.concatenate([np.full(len(p[0]), 1 / len(own)) for own, p in zip(authors, pairs, strict=True)])
        scales = values.std(axis=0) + (values.std(axis=0) == 0)
        regression = LogisticRegression(C=0.1, fit_intercept=False, solver="newton-cholesky")
        weights = regression.fit(values / scales, same, shares).coef_[0] / scales
        apart = [1 - expit(table @ weights) for table in tables]
        scores = {
            threshold: np.mean([b_cubed(cut(d, 1 - threshold), own) for d, own in zip(apart, authors, strict=True)])
            for threshold in (0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
        }
        print_table([f"{name}: threshold", "B-cubed F"], scores.items())
        rules[name] = asdict(Rule(weights.round(4).tolist(), max(scores, key=scores.get)))
    RULES.write_text(json.dumps(rules) + "\n", "utf-8")


def nearest():
    def row(name, words):
        found, hits = pieces(name, words), []
        for turn in range(2 if words == 2000 else 1):
            rows = np.flatnonzero(found.turns == turn)
            authors = found.authors[rows]
            tables = [MEASURES[LIKENESS].distances(within_corpus(evidence(found, rows, has)[0])) for has in (1, 0)]
            tables += [delta(found, rows, 500, measure) for measure in ("delta", "minmax")]
            tables += [delta(found, rows, size) for size in DELTA_WORDS]
            right = [authors[(table + 9e9 * np.eye(len(rows))).argmin(axis=1)] == authors for table in tables]
            hits.append(np.array(right)[:, (authors[:, None] == authors).sum(axis=1) > 1])
        rates = np.hstack(hits).mean(axis=1).tolist()
        return [name, words, len(set(found.authors)), np.hstack(hits).shape[1], *rates[:4], max(rates[4:])]

    header = ["corpus", "words", "writers", "texts", "likeness", "with no model", "Burrows", "min-max", "best Cosine"]
    print_table(header, (row(*each) for each in NOVELS))


@cache
def best_delta():
    """The number of words, the linkage and the cut that group the tuning novels best."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    scores = {}
    for found, rows in (
        each for n in TUNING if "novels" in n for words in TUNING[n][1:] for each in draws(n, words, 2)
    ):
        for size in DELTA_WORDS:
            distances = squareform(delta(found, rows, size))
            for method, heights in CUTS.items():
                tree = linkage(distances, method)
                for height in heights:
                    score = b_cubed(fcluster(tree, height, "distance"), found.authors[rows])
                    scores[size, method, height] = scores.get((size, method, height), 0) + score
    return max(scores, key=scores.get)


def groups():
    size, method, height = best_delta()
    print(f"Cosine Delta: {size} words, {method} linkage, cut at {height:.2f}\n")
    said, truth, by_writers, table = [], [], {}, []

    def scores(found, rows):
        authors, result = found.authors[rows], []
        for has_space in (True, False):
            rule = rule_for(has_space)
            probabilities = rule.probabilities(*evidence(found, rows, has_space))
            result.append(cut(1 - probabilities, 1 - rule.threshold))
            if has_space:
                pairs = np.triu_indices(len(rows), 1)
                said.extend(probabilities[pairs])
                truth.extend((authors[:, None] == authors)[pairs])
        result = [b_cubed(each, authors) for each in (*result, cut(delta(found, rows, size), height, method))]
        writers = len(set(authors))
        by_writers.setdefault("1" if writers == 1 else "2 to 5" if writers <= 5 else "6 or more", []).append(result)
        return result

    for name, words in [*NOVELS, ("en-news-c50", 500)]:
        found = pieces(name, words)
        whole = scores(found, np.flatnonzero(found.turns == 0))
        table.append([name, words, *whole, *np.mean([scores(*each) for each in draws(name, words, 2)], axis=0)])
    methods = ["samehand", "with no model", "Cosine Delta"]
    print_table(["corpus", "words", *(f"{part}: {each}" for part in ("whole", "drawn") for each in methods)], table)
    print_table(
        ["writers", "corpora", *methods], ([k, len(v), *np.mean(v, axis=0)] for k, v in sorted(by_writers.items()))
    )
    said, truth = np.array(said), np.array(truth)
    bands = [
        (said >= low) & (said < high)
        for low, high in ((0, 0.1), (0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1))
    ]
    print_table(
        ["mean probability", "pairs", "by one author"], ([said[b].mean(), b.sum(), truth[b].mean()] for b in bands)
    )


def prompts():
    """Whether a class's essays group by writer or by task. Twelve students hand in up to four each."""
    rows = []
    for corpus in ("en-student-ics314", "en-student-silshack"):
        writers, model, scores = list(essays(corpus, 4).values()), Quarters("en").lacking(corpus), []
        for first in range(0, 36, 12):
            documents = [essay for own in writers[first : first + 12] for essay in own[:4]]
            result = explore(samehand.Corpus(corpus, "list", documents=documents), Request(model), Choices())
            tasks = {document.name: document.assignment for document in documents}
            found, *labels = map(
                np.array, zip(*((t.group, t.author, tasks[t.path]) for t in result.texts), strict=True)
            )
            scores.append([b_cubed(found, each) for each in labels])
        rows.append([corpus, *np.mean(scores, axis=0)])
    print_table(["corpus", "B-cubed F by writer", "by task"], rows)


def small():
    """What the rule says of groups in small corpora, before `trusted` withholds any of it."""
    rule, found = rule_for(True), []
    for name, words in ((name, words) for name, sizes in TUNING.items() for words in sizes):
        own, rng = pieces(name, words), seeded(name, words)
        for texts, writers in ((n, k) for n in (3, 5, 7, 9, 12, 16) for k in (1, 2, 2, 3, 4, n) * 2):
            kept = np.isin(own.authors, rng.permutation(np.unique(own.authors))[:writers]) & (own.turns == 0)
            if kept.sum() < texts:
                continue
            rows = np.sort(rng.permutation(np.flatnonzero(kept))[:texts])
            said, same = rule.probabilities(*evidence(own, rows, True)), own.authors[rows, None] == own.authors[rows]
            numbers = cut(1 - said, 1 - rule.threshold)
            for number in np.flatnonzero(np.bincount(numbers) > 1):
                pairs = np.triu(np.outer(numbers == number, numbers == number), 1)
                found.append((texts, words < 1000, said[pairs].mean(), same[pairs].mean()))
    texts, short, said, true = np.array(found).T
    print_table(
        ["texts", "under 1,000 words", "said above", "groups", "said", "true"],
        (
            [str(sizes), str(is_short), least, int(chosen.sum()), said[chosen].mean(), true[chosen].mean()]
            for sizes in ((3, 5), (7, 9), (12, 16))
            for is_short in (True, False)
            for least in (0, 0.9)
            if (chosen := np.isin(texts, sizes) & (short == is_short) & (said > least)).any()
        ),
    )


def speed():
    """The corpora have too few books, so each text is a writer's sentences, drawn at random and shuffled."""
    works, rng = list(model_and_works("en-novels-refcor")[1].values()), np.random.default_rng(0)
    sentences = [[each.split() for each in " ".join(own).split(". ")] for own in works]

    def row(texts, words):
        with tempfile.TemporaryDirectory() as folder:
            for at in range(texts):
                own, made = sentences[at % len(works)], []
                while len(made) < words:
                    made += f"{' '.join(rng.permutation(own[rng.integers(len(own))]))}.".split()
                Path(folder, f"W{at % len(works)}_{at}.txt").write_text(" ".join(made[:words]), "utf-8")
            cost = cost_of(*SAMEHAND, "explore", folder, "--json", "--language", "en")
        return [len(json.loads(cost.output)["texts"]), words, cost.seconds, cost.cpu_seconds, round(cost.megabytes)]

    sizes = [(100, 35_000), (100, 3500), (1000, 3500)]
    print_table(["texts", "words", "seconds", "CPU seconds", "MB"], (row(*size) for size in sizes))


def cases():
    model = model_and_works("en-novels-refcor")[0]
    for folder in ("authors/en-essays-federalist", "cases/bronte-sisters", "cases/conrad-ford"):
        root = data_folder() / folder
        documents = [
            samehand.Document(path.read_text("utf-8"), path.name, path.parent.name)
            for path in sorted(root.rglob("*.txt"))
        ]
        result = explore(samehand.Corpus(folder, "list", documents=documents), Request(model), Choices())
        print_table([folder, "labels"], ([each.number, each.authors] for each in result.groups))
        asked = (text for text in result.texts if text.author in ("questioned", "disputed"))
        print_table(["text", "group", "nearest"], ([t.label, t.group, result.texts[t.nearest].label] for t in asked))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (nearest, groups, prompts, small, speed, cases)}
    for name in sys.argv[1:] or tables:
        (tables | {"fit": fit})[name]()

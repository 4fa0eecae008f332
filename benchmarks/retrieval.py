"""Search among many writers: python -m benchmarks.retrieval [--tune | --scale]

Each writer's first text is sought, and their others are known. The model lacks the corpus. --tune fits the rule
for naming on other corpora, and --scale times the commands.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import samehand
from benchmarks.measuring import SAMEHAND, cost_of, print_table
from benchmarks.models import Quarters
from samehand.core.arrays import unit
from samehand.evaluation.logistic import fit_logistic
from samehand.jobs.attribute import odds, search
from samehand.jobs.attribute.index import Index
from training.data import data_folder

TEST = "en-news-allsides"
TUNING = [
    *("en-articles-opensourcecom", "en-blogs-bac", "en-email-rlists", "en-essays-covidworry"),
    *("en-forum-changemyview", "en-forum-usenet", "en-qa-stackexchange-startups"),
]
SIZES, ASKED, MOST_STRANGERS_NAMED = (110, 600), 90, 0.07
ABSENT_TRIALS = 300
QUARTERS = Quarters("en")


def writers_of(corpus, most=None):
    """For each writer with two texts, the one that is sought and the others."""
    folders = sorted((data_folder() / "authors" / corpus).glob("*/"))
    found = ((folder.name, sorted(folder.glob("*.txt"))) for folder in folders)
    some = [(name, paths) for name, paths in found if len(paths) > 1][:most]
    return {f"{corpus} {name}": [path.read_text("utf-8") for path in paths] for name, paths in some}


def searches(writers, model):
    """Each sought text's scores, its author's place, and the corpus's separation. A long one pools several texts."""
    names = list(writers)
    asked = {name: 1 if at % 3 else len(writers[name]) // 2 for at, name in enumerate(names)}
    known = {name: texts[asked[name] :] for name, texts in writers.items()}
    index = Index.of(known, model.method.scorer.space, 1)
    for at in np.random.default_rng(0).permutation(len(index.names))[:ASKED]:
        query = search.Query(index, model.method.scorer, writers[index.names[at]][: asked[index.names[at]]])
        yield query.scores({name: known[name] for name in query.shortlist()}), at, index.separation


def fitted(corpora):
    """No corpus may have more than its share of absent writers named."""
    cases = [case for own in corpora for case in own]

    def loss(weights):
        logits = ((search.signs_of_author(apart) @ weights * scores, at) for scores, at, apart in cases)
        return sum(logsumexp(each) - each[at] for each, at in logits)

    signs = [search.signs_of_presence(each, apart) for own, at, apart in cases for each in (own, np.delete(own, at))]
    truth, penalty = np.tile([True, False], len(cases)), np.diag([0.1] * (len(signs[0]) - 1) + [0])
    weights = minimize(loss, [0, 1]).x, fit_logistic(np.array(signs), truth, penalty)
    rule = search.Rule(0.5, *(each.round(3).tolist() for each in weights), search.Tests(0, 0, 0, 0))
    for rule.named_from in (step / 100 for step in range(50, 100)):
        if all(tested(rule, own).absent_named <= MOST_STRANGERS_NAMED * len(own) for own in corpora):
            break
    return rule


def verdict(rule, scores, separation):
    probabilities = odds.from_ratios(rule.ratios(scores, separation)[None], odds.PRIOR_NONE, np.inf)
    return int(odds.named(probabilities, rule.named_from)[0])


def tested(rule, cases):
    present = [(verdict(rule, scores, apart), at) for scores, at, apart in cases]
    absent = [verdict(rule, np.delete(scores, at), apart) for scores, at, apart in cases]
    right, named = sum(int(who == at) for who, at in present), sum(who >= 0 for who, _ in present)
    return search.Tests(len(cases), right, named - right, sum(who >= 0 for who in absent))


def tuning_cases():
    models = {corpus: QUARTERS.lacking(corpus) for corpus in TUNING}
    found = {
        corpus: [case for size in SIZES for case in searches(writers_of(corpus, size), model)]
        for corpus, model in models.items()
    }
    # Where kinds are mixed, every writer of the text's own kind stands out.
    digest = Counter(model.sha256 for model in models.values()).most_common(1)[0][0]
    together = [corpus for corpus in TUNING if models[corpus].sha256 == digest]
    mixed = {name: own for at, c in enumerate(together) for name, own in writers_of(c, 40 if at else 400).items()}
    return found | {"mixed kinds": list(searches(mixed, models[together[0]]))}


def tune(found):
    rules = {c: fitted([own for other, own in found.items() if other != c]) for c in found}
    tests = {corpus: list(asdict(tested(rules[corpus], found[corpus])).values()) for corpus in found}
    header = ["left out of the fit", "texts", "named rightly", "wrongly", "named when absent"]
    print_table(header, ([corpus, *counts] for corpus, counts in tests.items()))
    rule = fitted(list(found.values()))
    rule.tests = search.Tests(*np.sum(list(tests.values()), axis=0).tolist())
    search.RULE_FILE.write_text(json.dumps(asdict(rule)) + "\n", "utf-8")
    print(rule)


def measures(ranks):
    return [float(np.mean(ranks == 1)), float(np.mean(ranks <= 8)), float(np.mean(1 / ranks))]


def ranks_in(likeness):
    return (likeness >= np.diag(likeness)[:, None]).sum(axis=1)


def baselines(sought, known):
    pooled = ["\n".join(texts) for texts in known]
    for lengths in ((4, 4), (3, 5)):
        grams = TfidfVectorizer(analyzer="char", ngram_range=lengths, sublinear_tf=True, lowercase=False, min_df=2)
        theirs = grams.fit_transform(pooled)
        yield "tf-idf, characters {} to {}".format(*lengths), (grams.transform(sought) @ theirs.T).toarray()
    for words in (500, 2000):
        counter = CountVectorizer(max_features=words, token_pattern=r"[\w'’]+").fit(pooled)
        counts = [counter.transform(texts).toarray() for texts in (sought, pooled)]
        ours, theirs = (rows / rows.sum(axis=1, keepdims=True) for rows in counts)
        ours, theirs = (unit((rows - theirs.mean(axis=0)) / theirs.std(axis=0)) for rows in (ours, theirs))
        yield f"Cosine Delta, {words:,} words", ours @ theirs.T


def without_writer(prepared, name):
    index = prepared.index
    kept = [at for at, other in enumerate(index.names) if other != name]
    lists = {key: [getattr(index, key)[at] for at in kept] for key in ("names", "texts", "words")}
    writers = {other: texts for other, texts in prepared.writers.items() if other != name}
    return replace(prepared, index=replace(index, vectors=index.vectors[kept], **lists), writers=writers)


def accuracy():
    writers, model = writers_of(TEST), samehand.Model(QUARTERS.lacking(TEST))
    sought, known = [texts[0] for texts in writers.values()], {name: texts[1:] for name, texts in writers.items()}
    rows = [[name, *measures(ranks_in(likeness))] for name, likeness in baselines(sought, known.values())]
    ours, theirs = (samehand.embed(texts, model=model, jobs=1) for texts in (sought, list(known.values())))
    rows.append(["embed, by the plain product", *measures(ranks_in(ours @ theirs.T))])
    prepared, ranks, verdicts, stated = samehand.prepare(known, model=model, jobs=1), [], Counter(), []
    for at, (name, text) in enumerate(zip(known, sought, strict=True)):
        try:
            result = samehand.attribute(text, prepared, model=model, jobs=1)
        except samehand.InputError:
            # Such as an interview, which has several speakers. It counts as a miss.
            ranks.append(len(known))
            verdicts["refused"] += 1 / len(known)
            continue
        order = [candidate.author for candidate in result.candidates]
        ranks.append(order.index(name) + 1 if name in order else len(known))
        verdicts["right" if result.best == name else "wrong" if result.best else "no one"] += 1 / len(known)
        stated += [(result.candidates[0].probability, result.best == name)] * bool(result.best)
        if at < ABSENT_TRIALS:
            absent = samehand.attribute(text, without_writer(prepared, name), model=model, jobs=1)
            verdicts["named when absent"] += bool(absent.best) / ABSENT_TRIALS
    rows.append(["attribute", *measures(np.array(ranks))])
    print_table([f"{len(known):,} writers", "recall at 1", "recall at 8", "mean reciprocal rank"], rows)
    print_table([*verdicts, "stated when named", "right when named"], [[*verdicts.values(), *np.mean(stated, axis=0)]])


def made_up(folder, count):
    """Writers whose texts are sentences drawn from real ones. They serve for time and memory alone."""
    real, rng = list(writers_of(TEST).values()), np.random.default_rng(0)
    sentences = [" ".join(texts).split(". ") for texts in real]
    for writer in range(count):
        (own := folder / f"writer-{writer}").mkdir(parents=True)
        words = [word for at in rng.choice(len(real), 2) for word in ". ".join(sentences[at]).split()]
        for work in range(3):
            # Short runs, so that no text is taken for a copy of another.
            runs = (words[start : start + 4] for start in rng.integers(len(words), size=200))
            (own / f"{work}.txt").write_text(" ".join(word for run in runs for word in run), "utf-8")
    return folder


def costs(name, corpus, text, folder):
    saved = folder / f"{corpus.name}.samehand-corpus"
    commands = [("attribute", text, corpus), ("prepare", corpus, "-o", saved), ("attribute", text, saved)]
    found = [cost_of(*SAMEHAND, *command) for command in commands]
    samehand.builtin("en")
    started = time.perf_counter()
    samehand.attribute(text, saved)
    within = f"{time.perf_counter() - started:.2f} s"
    cells = [f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB" for cost in found]
    return [name, *cells, within, f"{saved.stat().st_size >> 20} MB"]


def scale():
    real = data_folder() / "authors" / TEST
    text = min(real.glob("*/*.txt"))
    header = ["writers", "from the files", "prepare", "a query", "a query in a running program", "file"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpora = {"1,069 real": lambda: real, "10,000 made up": lambda: made_up(folder / "many", 10_000)}
        print_table(header, (costs(label, make(), text, folder) for label, make in corpora.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--scale", action="store_true")
    arguments = parser.parse_args()
    tune(tuning_cases()) if arguments.tune else scale() if arguments.scale else accuracy()


if __name__ == "__main__":
    main()

"""Runs one peer on one PAN set, in the peers' own environment. It prints its scores and CPU time as JSON.

The time covers reading features from the test texts and scoring them, after any fitting on the training set.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np


def bitig(others, problems):
    from bitig.corpus import Corpus, Document
    from bitig.features import MFWExtractor
    from bitig.forensic import GeneralImpostors

    def corpus(texts):
        return Corpus([Document(str(number), text) for number, text in enumerate(texts)])

    words = MFWExtractor(n=500, lowercase=True).fit(corpus(others))
    impostors, method = words.transform(corpus(others)), GeneralImpostors(n_iterations=100, seed=0)

    def score(questioned, known):
        sides = {"questioned": words.transform(corpus([questioned])), "known": words.transform(corpus(known))}
        return method.verify(**sides, impostors=impostors).values["score"]

    return score, problems


def faststylometry(others, problems):
    from faststylometry import Corpus, calculate_burrows_delta, tokenise_remove_pronouns_en

    def corpus(texts_by_author):
        made = Corpus()
        for author, texts in texts_by_author.items():
            for number, text in enumerate(texts):
                made.add_book(author, str(number), text)
        made.tokenise(tokenise_remove_pronouns_en)
        return made

    def score(questioned, known):
        candidates = corpus({"known": known} | {f"other {at}": [text] for at, text in enumerate(others[:20])})
        return -float(
            calculate_burrows_delta(candidates, corpus({"asked": [questioned]}), vocab_size=100).loc["known"].iloc[0]
        )

    return score, problems[:60]


def lambdag(others, problems):
    from lambdag import LambdaGMethod

    method = LambdaGMethod("tokens", 10, "kneser_ney", True, True, 30, random_seed=0)
    reference = {str(number): [text] for number, text in enumerate(others[:100])}
    return lambda questioned, known: method.lambdag([(" ".join(known), "k", questioned, "q")], reference)[0], problems[
        :2
    ]


def tfidf(others, problems):
    from sklearn.feature_extraction.text import TfidfVectorizer

    grams = TfidfVectorizer(analyzer="char", ngram_range=(4, 4)).fit(others)

    def score(questioned, known):
        first, second = grams.transform([questioned, " ".join(known)])
        return first.multiply(second).sum()

    return score, problems


def main():
    name, training, test = sys.argv[1:]
    others = sorted({path.read_text("utf-8-sig") for path in Path(training).glob("*/*.txt")})
    problems = [
        (
            (folder / "unknown.txt").read_text("utf-8-sig"),
            [path.read_text("utf-8-sig") for path in sorted(folder.glob("known*"))],
        )
        for folder in sorted(Path(test).iterdir())
        if folder.is_dir()
    ]
    score, problems = {peer.__name__: peer for peer in (bitig, faststylometry, lambdag, tfidf)}[name](others, problems)
    started = time.process_time()
    scores = np.array([score(*problem) for problem in problems], float)
    print(json.dumps({"scores": scores.tolist(), "seconds": time.process_time() - started}))


if __name__ == "__main__":
    main()

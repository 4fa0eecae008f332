"""Attribution against Delta and an SVM, and with the author absent: python -m benchmarks.attribution MODEL

MODEL is an English model built without these corpora:
python -m training.builtin en --exclude-corpus en-news-c50 --exclude-corpus en-novels-refcor --output FOLDER
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import samehand
from benchmarks.measuring import print_table
from samehand import Corpus, Document
from samehand.casework.request import Request
from samehand.core.parallel import parallel_map
from samehand.jobs import attribute
from samehand.jobs.attribute import Candidates, standing
from training.data import data_folder

DELTA_WORDS = 500
TUNING = [
    *("de-novels-refcor", "es-novels-eltec", "fr-novels-refcor", "it-novels-eltec"),
    *("en-blogs-bac", "en-email-enron", "en-speeches-sotu", "en-technical-peps"),
]
MOST_AUTHORS = 60
ABSENT_IN_TURNS = 5
CHOSEN = attribute.SUPPORT_NEEDED, attribute.MARGIN_NEEDED
NAMING = ["present: right one named", "present: wrong one named", "absent: someone named"]

Split = tuple[list[Document], list[Document]]


def splits(name: str) -> list[Split]:
    """The news corpus's own split, or each writer's first, second and third work in turn."""
    works = samehand.read_corpus(data_folder() / "authors" / name, keep_all=True).by_author().values()
    ranked = [(rank, document) for documents in list(works)[:MOST_AUTHORS] for rank, document in enumerate(documents)]
    if "news" in name:
        return [tuple([d for _, d in ranked if Path(d.name).name.startswith(part)] for part in ("train", "test"))]
    return [([d for rank, d in ranked if rank != turn], [d for rank, d in ranked if rank == turn]) for turn in range(3)]


def delta(known: list[Document], questioned: list[Document]) -> list[str]:
    """Burrows (2002), to each author's mean profile."""
    words = CountVectorizer(max_features=DELTA_WORDS, token_pattern=r"\w+").fit([d.text for d in known])
    ours, theirs = (
        words.transform([d.text for d in side]).toarray() / [[len(d.text.split())] for d in side]
        for side in (questioned, known)
    )
    authors = sorted({d.author for d in known})
    profiles = np.array([theirs[[d.author == author for d in known]].mean(axis=0) for author in authors])
    return [authors[(np.abs(profiles - text) / theirs.std(axis=0)).mean(axis=1).argmin()] for text in ours]


def svm(known: list[Document], questioned: list[Document]) -> list[str]:
    grams = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True, lowercase=False, min_df=2)
    fitted = make_pipeline(grams, LinearSVC(random_state=0)).fit([d.text for d in known], [d.author for d in known])
    return list(fitted.predict([d.text for d in questioned]))


def rankings(english: Path, task: tuple[str, list[Document], list[Document]]) -> list[tuple[str, float, float]]:
    """For each questioned text: the first candidate, their support and their margin."""
    language, known, questioned = task
    request = Request(samehand.load(english).trained if language == "en" else None)
    candidates = Candidates.of(Corpus("candidates", "list", documents=known), request, language)
    weighed = (candidates.weigh([document.text])[0] for document in questioned)
    return [(next(iter(ranked)), *standing(list(ranked.values()))) for ranked in weighed]


def run(model: Path, name: str, parts: list[Split]) -> list[tuple[bool, float, float]]:
    found = parallel_map(rankings, model, [(name[:2], *part) for part in parts], None, name, slow_items=True)
    pairs = (
        pair
        for (_, questioned), answers in zip(parts, found, strict=True)
        for pair in zip(questioned, answers, strict=True)
    )
    return [(author == document.author, support, margin) for document, (author, support, margin) in pairs]


def with_authors_absent(split: Split) -> list[Split]:
    """A fifth of the writers at a time are no candidates, and up to three texts by each are asked about."""
    known, questioned = split
    authors = sorted({d.author for d in questioned})
    groups = [authors[turn::ABSENT_IN_TURNS] for turn in range(ABSENT_IN_TURNS)]
    return [
        (
            [d for d in known if d.author not in gone],
            [d for author in gone for d in [d for d in questioned + known if d.author == author][:3]],
        )
        for gone in groups
    ]


def naming(present: list, absent: list, support: float, margin: float) -> list[str]:
    named = [Counter(right for right, s, m in results if s >= support and m >= margin) for results in (present, absent)]
    shares = named[0][True] / len(present), named[0][False] / len(present), named[1][False] / len(absent)
    return [f"{share:.0%}" for share in shares]


def tune(model: Path) -> None:
    present, absent = (
        {name: run(model, name, choose(splits(name)[0])) for name in TUNING}
        for choose in (lambda split: [split], lambda split: with_authors_absent(split)[:2])
    )
    together = [[result for name in TUNING for result in results[name]] for results in (present, absent)]
    grid = [(support, margin) for support in (-1.0, -0.8, -0.6, -0.4) for margin in (0.6, 0.75, 0.9)]
    print_table(["support", "margin", *NAMING], ([*pair, *naming(*together, *pair)] for pair in grid))
    rows = ([name, accuracy(present[name]), *naming(present[name], absent[name], *CHOSEN)] for name in TUNING)
    print_table(["corpus", "first is right", *NAMING], rows)


def accuracy(results: list[tuple[bool, float, float]]) -> float:
    return float(np.mean([right for right, _, _ in results]))


def test_row(model: Path, name: str) -> list[object]:
    parts = splits(name)
    present, absent = run(model, name, parts), run(model, name, with_authors_absent(parts[0]))
    peers = (
        [a == d.author for part in parts for a, d in zip(peer(*part), part[1], strict=True)] for peer in (delta, svm)
    )
    return [
        name,
        len(present),
        accuracy(present),
        *(float(np.mean(p)) for p in peers),
        *naming(present, absent, *CHOSEN),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--tune", action="store_true", help="try the thresholds for naming on other writers")
    arguments = parser.parse_args()
    if arguments.tune:
        tune(arguments.model)
    else:
        header = ["corpus", "texts", "samehand", "Burrows's Delta", "character n-gram SVM", *NAMING]
        print_table(header, (test_row(arguments.model, name) for name in ("en-news-c50", "en-novels-refcor")))


if __name__ == "__main__":
    main()

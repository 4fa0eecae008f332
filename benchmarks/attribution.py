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
from samehand.core.parallel import parallel_map
from samehand.workflows import attribute
from samehand.workflows.attribute import Candidates, standing
from samehand.workflows.verify import Request
from training.data import data_folder

DELTA_WORDS = 500
TUNING = ["fr-novels-refcor", "de-novels-refcor"]
ABSENT_AT_ONCE = 5

Split = tuple[list[Document], list[Document]]


def splits(name: str) -> list[Split]:
    """The news corpus's own split, or each novelist's first, second and third work in turn."""
    works = samehand.read_corpus(data_folder() / "authors" / name, keep_all=True).by_author().values()
    ranked = [(rank, document) for documents in works for rank, document in enumerate(documents)]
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


def rankings(model: Path | None, task: tuple[str, list[Document], list[Document]]) -> list[tuple[str, float, float]]:
    """For each questioned text: the first candidate, their support and their margin."""
    language, known, questioned = task
    request = Request(model and samehand.load(model).trained)
    candidates = Candidates.of(Corpus("candidates", "list", documents=known), request, language)
    weighed = (candidates.weigh([document.text])[0] for document in questioned)
    return [(next(iter(ranked)), *standing(list(ranked.values()))) for ranked in weighed]


def run(model: Path | None, name: str, parts: list[Split]) -> list[tuple[bool, float, float]]:
    found = parallel_map(rankings, model, [(name[:2], *part) for part in parts], None, name, slow_items=True)
    pairs = (
        pair
        for (_, questioned), answers in zip(parts, found, strict=True)
        for pair in zip(questioned, answers, strict=True)
    )
    return [(author == document.author, support, margin) for document, (author, support, margin) in pairs]


def with_authors_absent(split: Split) -> list[Split]:
    known, questioned = split
    groups = [
        {d.author for d in questioned[at : at + ABSENT_AT_ONCE]} for at in range(0, len(questioned), ABSENT_AT_ONCE)
    ]
    return [
        ([d for d in known if d.author not in gone], [d for d in known + questioned if d.author in gone])
        for gone in groups
    ]


def naming(present: list, absent: list, support: float, margin: float) -> list[str]:
    named = [Counter(right for right, s, m in results if s >= support and m >= margin) for results in (present, absent)]
    shares = named[0][True] / len(present), named[0][False] / len(present), named[1][False] / len(absent)
    return [f"{share:.0%}" for share in shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?")
    parser.add_argument("--tune", action="store_true", help="try thresholds on novelists in other languages")
    arguments = parser.parse_args()
    header = ["present: right one named", "present: wrong one named", "absent: someone named"]
    if arguments.tune:
        present = [result for name in TUNING for result in run(None, name, splits(name)[:1])]
        absent = [result for name in TUNING for result in run(None, name, with_authors_absent(splits(name)[0])[:2])]
        grid = [(support, margin) for support in (-0.8, -0.6, -0.4, -0.2) for margin in (0.2, 0.4, 0.6)]
        print(f"First is right in {np.mean([right for right, _, _ in present]):.0%}")
        print_table(["support", "margin", *header], ([*pair, *naming(present, absent, *pair)] for pair in grid))
        return
    rows = []
    for name in ("en-news-c50", "en-novels-refcor"):
        parts = splits(name)
        present = run(arguments.model, name, parts)
        peers = [
            [a == d.author for part in parts for a, d in zip(peer(*part), part[1], strict=True)]
            for peer in (delta, svm)
        ]
        rows.append([name, len(present), *(float(np.mean(rights)) for rights in ([r for r, _, _ in present], *peers))])
    print_table(["corpus", "texts", "samehand", "Burrows's Delta", "character n-gram SVM"], rows)
    absent = run(arguments.model, name, with_authors_absent(parts[0]))
    print_table(header, [naming(present, absent, attribute.SUPPORT_NEEDED, attribute.MARGIN_NEEDED)])


if __name__ == "__main__":
    main()

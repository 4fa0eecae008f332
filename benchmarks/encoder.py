"""Cross-validate a sentence encoder beside samehand's own measures: python -m benchmarks.encoder

It needs sentence-transformers, which samehand does not install.
"""

import samehand
from benchmarks.measuring import print_table
from examples.sentence_encoder import encode
from samehand.evaluation.bootstrap import interval, resampled
from samehand.evaluation.measures import final
from training.data import data_folder


def row(name: str, method: object, corpus: samehand.Corpus) -> list[object]:
    result = samehand.validate(corpus, method, jobs=1)
    low, high = interval(resampled(final, result.record.truth, result.held_out.answers))
    measures = result.measures
    return [name, measures.auc, measures.c_at_1, f"{measures.final:.3f} ({low:.2f}-{high:.2f})", measures.cllr]


def main() -> None:
    corpus = samehand.read_corpus(data_folder() / "pan15" / "english-train")
    methods = {"all-MiniLM-L6-v2": samehand.from_encoder(encode), "similarity": "similarity"}
    header = ["method", "AUC", "c@1", "AUC x c@1 (95% interval)", "Cllr"]
    print_table(header, (row(name, method, corpus) for name, method in methods.items()))


if __name__ == "__main__":
    main()

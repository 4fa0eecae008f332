"""Cross-validate a sentence encoder beside samehand's own measures: python -m benchmarks.encoder

It needs sentence-transformers, which samehand does not install.
"""

import samehand
from benchmarks.measuring import print_table
from examples.sentence_encoder import encode
from samehand.evaluation.bootstrap import interval, resampled
from samehand.evaluation.measures import final
from training.data import data_folder

SETS = ("pan15/english-train", "pan14/english-essays-train")


def row(name: str, method: object, corpora: list[samehand.Corpus]) -> list[object]:
    cells: list[object] = [name]
    for corpus in corpora:
        result = samehand.validate(corpus, method, jobs=1)
        low, high = interval(resampled(final, result.record.truth, result.held_out.answers))
        cells += [result.measures.auc, f"{result.measures.final:.3f} ({low:.2f}-{high:.2f})"]
    return cells


def main() -> None:
    corpora = [samehand.read_corpus(data_folder() / name) for name in SETS]
    methods = {"all-MiniLM-L6-v2": samehand.from_encoder(encode), "similarity": "similarity"}
    header = ["method", *(f"{name}: {measure}" for name in SETS for measure in ("AUC", "AUC x c@1 (95% interval)"))]
    print_table(header, (row(name, method, corpora) for name, method in methods.items()))


if __name__ == "__main__":
    main()

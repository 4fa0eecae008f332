"""Whether ratios from a reference hold for writers outside it: python -m benchmarks.second_opinions [CORPUS ...]

Each analysis is prepared once for a corpus, as `verify` prepares it for one case, and then weighs every case.
The limits that warnings put on a ratio are left out.
"""

import argparse
from collections.abc import Iterator

import numpy as np

from benchmarks.classes import essays
from benchmarks.measuring import print_table
from benchmarks.models import Quarters
from samehand import Corpus, Problem
from samehand.evaluation.drawing import Lengths
from samehand.evaluation.folds import truth_of
from samehand.evaluation.labelled import draw_from
from samehand.evaluation.measures import auc, cllr
from samehand.evaluation.scale import supports
from samehand.jobs.shared.masking import masked_text
from samehand.jobs.shared.request import Request
from samehand.jobs.shared.weighing import in_pieces, weigh_cases
from samehand.methods import make_method
from samehand.models.trained import Trained, word_counts

_REFERENCE_WRITERS, _TESTED_WRITERS, _TEXTS, _CASES = 25, 50, 4, 200
_LENGTHS = Lengths((500,), (1000,), pooled=True)


def analyses(model: Trained, reference: Corpus) -> Iterator[tuple[str, Request, bool]]:
    """Each with whether the cases are to be masked."""
    yield "built-in, no reference", Request(model), False
    yield "built-in, no reference, masked", Request(model), True
    yield "built-in", Request(model, reference=reference), False
    yield "built-in, masked", Request(model, reference=reference, mask_content=True), True
    for name, mask in (("lambdag", False), ("impostors", False), ("impostors", True)):
        request = Request(reference=reference, method=make_method(name, 1, {}), mask_content=mask)
        yield name + ", masked" * mask, request, mask


def rows(corpus: str, model: Trained, seed: int) -> Iterator[list[object]]:
    writers = list(essays(corpus, _TEXTS).items())
    writers = [writers[at] for at in np.random.default_rng(seed).permutation(len(writers))]
    others, tested = writers[:_REFERENCE_WRITERS], writers[_REFERENCE_WRITERS:][:_TESTED_WRITERS]
    reference = Corpus(corpus, "list", documents=[text for _, own in others for text in own[:_TEXTS]])
    plain = draw_from({name: [d.text for d in own[:_TEXTS]] for name, own in tested}, "en", 0, _LENGTHS, _CASES)
    masked = [Problem(*([masked_text(t, "en") for t in side] for side in (p.questioned, p.known))) for p in plain]
    truth, words = truth_of(plain), word_counts(plain, "en")
    typical = np.abs(words - np.median(words, axis=0)).sum(axis=1).argmin()
    for label, request, mask in analyses(model, reference):
        cases = masked if mask else plain
        prepared = request.prepare("en", (), cases[typical], whole_case=True)
        weighed = weigh_cases(prepared.model, [in_pieces(prepared.model, p.questioned, p.known) for p in cases])
        ratios = np.array([each.log10_lr for each in weighed])
        views = np.array(list(map(supports, ratios)))
        wrong = np.mean(views[~truth] == "same"), np.mean(views[truth] == "different")
        stated = prepared.model.calibrated.record.error_rates().cllr if prepared.trials else np.nan
        yield [label, auc(truth, ratios), cllr(truth, ratios), stated, *wrong]


def means(corpus: str, model: Trained, dealings: int) -> Iterator[list[object]]:
    """One reference can hold easier writers than the rest by chance, so the writers are dealt several times."""
    for own in zip(*(rows(corpus, model, seed) for seed in range(dealings)), strict=True):
        figures = np.array([row[1:] for row in own])
        yield [corpus, own[0][0], *figures.mean(axis=0), np.abs(figures[:, 1] - figures[:, 2]).max()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["en-student-ics314", "en-email-enron", "en-blogs-bac"])
    parser.add_argument("--dealings", type=int, default=5)
    arguments, quarters = parser.parse_args(), Quarters("en")
    header = ["corpus", "analysis", "AUC", "Cllr", "Cllr stated", "wrongly one author", "wrongly two", "widest gap"]
    found = (means(name, quarters.lacking(name), arguments.dealings) for name in arguments.corpora)
    print_table(header, (row for own in found for row in own))


if __name__ == "__main__":
    main()

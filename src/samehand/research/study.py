"""The analysis of Bartoli et al.: variants, significance, ablation and addition."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import about
from samehand.core.notices import Notice
from samehand.core.outcome import Result
from samehand.core.problems import Corpus
from samehand.evaluation.measures import auc, c_at_1
from samehand.evaluation.record import Record
from samehand.methods.differential import Differential
from samehand.methods.differential.fitting import Variant
from samehand.research.train import calibrate, training_from
from samehand.research.validate import folds_of, read_folds
from samehand.scoring.training import HeldOut

VARIANTS = [Variant(name, kind) for name in ("forest", "svm", "tree") for kind in ("abs", "rel")]
SIGNIFICANCE = 0.05
_BEST_ADDITIONS = 3


@dataclass
class Row:
    name: str
    groups: list[str]
    c_at_1: float
    auc: float
    final: float


@dataclass
class Contrast:
    """A two-sided Wilcoxon signed-rank test on two variants' absolute errors, paired by problem."""

    better: str
    worse: str
    p: float
    p_bonferroni: float
    significant: bool


@dataclass
class Study(Result):
    n: int
    folds: str
    language: str
    analysed: str
    """The variant whose groups are removed and added."""
    variants: list[Row]
    wilcoxon: list[Contrast]
    ablation: list[Row]
    addition: list[Row]
    combinations: list[Row]
    warnings: list[Notice]
    record: Record = field(repr=False)
    scores: Array = field(repr=False)
    """The analysed variant's held-out ratios and scores."""


def study(corpus: Corpus, method: Differential, folds: int | str, language: str | None) -> Study:
    """Groups are fitted independently, so one table of held-out predictions serves every comparison."""
    scheme = read_folds(folds)
    with about(corpus.source):
        training, warnings = training_from(corpus, language, method.seed)
        plan, dealt = method.plan(training), folds_of(training, scheme, method.seed)
    bagged = [variant for variant in VARIANTS if scheme == "oob" and variant.regressor == "forest"]
    table = plan.held_out([variant for variant in VARIANTS if variant not in bagged], dealt)
    table |= plan.held_out(bagged, None) if bagged else {}
    tested = np.sort(np.concatenate([test for _, test in dealt.splits]))
    truth, every, analysed = training.truth[tested], list(plan.groups), Variant(method.regressor, method.features)

    def answers(groups: Iterable[str], variant: Variant = analysed) -> Array:
        return np.asarray(np.mean([table[variant][group][tested] for group in groups], axis=0).clip(0, 1))

    def row(groups: list[str], name: str = "", variant: Variant = analysed) -> Row:
        found = c_at_1(truth, answers(groups, variant)), auc(truth, answers(groups, variant))
        return Row(name or "+".join(groups), groups, *found, final=found[0] * found[1])

    removed = {name: row([g for g in every if g != name], f"without {name}") for name in every if len(every) > 1}
    key = min(removed, key=lambda name: (removed[name].c_at_1, removed[name].auc), default=every[0])
    added = {name: row([key, name]) for name in every if name != key}
    best = sorted(added, key=lambda name: (-added[name].c_at_1, -added[name].auc))[:_BEST_ADDITIONS]
    mixes = [[key, *chosen] for size in range(2, len(best) + 1) for chosen in combinations(best, size)]
    return Study(
        n=len(truth),
        folds=str(scheme),
        language=training.language,
        analysed=str(analysed),
        variants=[row(every, str(variant), variant) for variant in VARIANTS],
        wilcoxon=contrasts({str(variant): np.abs(answers(every, variant) - truth) for variant in VARIANTS}),
        ablation=list(removed.values()),
        addition=[row([key]), *added.values()],
        combinations=[row(groups) for groups in ([*mixes, best] if mixes else [])],
        warnings=[*warnings, *method.cautions(training), *dealt.notices],
        record=calibrate(training, HeldOut(tested, answers(every), answers(every))).record,
        scores=answers(every),
    )


def contrasts(errors: dict[str, Array]) -> list[Contrast]:
    from scipy.stats import rankdata, wilcoxon

    pairs = list(combinations(errors, 2))
    found = []
    for first, second in pairs:
        gaps = errors[first] - errors[second]
        gaps = gaps[gaps != 0]
        p = float(wilcoxon(gaps).pvalue) if len(gaps) else 1.0
        better, worse = (second, first) if np.sign(gaps) @ rankdata(np.abs(gaps)) > 0 else (first, second)
        corrected = min(1.0, p * len(pairs))
        found.append(Contrast(better, worse, p, corrected, corrected < SIGNIFICANCE))
    return found

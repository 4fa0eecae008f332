"""The report on a study."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from samehand.report import answer
from samehand.report.answer import Answer
from samehand.report.blocks import Blocks, Items, Paragraph, Table
from samehand.report.measures import held_out

if TYPE_CHECKING:
    from samehand.research.study import Row, Study


def _answer(study: "Study") -> Answer:
    def ranked(rows: "list[Row]") -> list[str]:
        return [f"{row.name}: {row.final:.3f}" for row in sorted(rows, key=lambda row: -row.final)]

    best, clear = max(study.variants, key=lambda row: row.final), sum(test.significant for test in study.wilcoxon)
    return Answer(
        f"On {study.n:,} problems, the variant with the highest score was {best.name}. In {clear} of "
        f"{len(study.wilcoxon)} comparisons between variants, the errors differed by more than chance would explain.",
        reasons=[Items("Variants by PAN's final score, where 1 is perfect", ranked(study.variants))],
        advice="Test your choice on other problems, since the best of several flatters itself on these.",
        warnings=study.warnings,
    )


def describe_study(study: "Study") -> Blocks:
    subject = f"The differential method. Plots and results by length are for {study.analysed}, with all groups."
    tests = [
        [test.better, test.worse, f"{test.p:.4f}", f"{test.p_bonferroni:.4f}", "yes" if test.significant else "no"]
        for test in study.wilcoxon
    ]
    return [
        *_answer(study).opening(),
        Paragraph(subject),
        _scores(f"Variants ({study.n} problems, folds: {study.folds})", study.variants, "variant"),
        Table(
            "Wilcoxon tests on absolute errors",
            ["smaller errors", "larger errors", "p", "Bonferroni p", "at 5%"],
            tests,
        ),
        _scores(f"Ablation ({study.analysed})", study.ablation),
        _scores("Addition to the group whose removal hurt most", study.addition),
        _scores("Combinations of the best additions (chosen on these problems, so optimistic)", study.combinations),
        *held_out(study.record, study.scores),
    ]


def _scores(title: str, rows: "list[Row]", first: str = "groups") -> Table:
    return Table(title, [first, "c@1", "AUC", "AUC x c@1"], [[r.name, r.c_at_1, r.auc, r.final] for r in rows])


def study_text(study: "Study", *, details: bool = False) -> str:
    return answer.text(describe_study(study), details=details)


def study_json(study: "Study") -> dict[str, Any]:
    return {key: value for key, value in asdict(study).items() if key not in ("record", "scores")}

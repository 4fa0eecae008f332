"""A study's tables."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from samehand.report import plain
from samehand.report.plain import Table

if TYPE_CHECKING:
    from samehand.research.study import Row, Study


def study_tables(study: "Study") -> dict[str, Table]:
    def scores(first: str, rows: "list[Row]") -> Table:
        return [first, "c@1", "AUC", "AUC x c@1"], [[row.name, row.c_at_1, row.auc, row.final] for row in rows]

    tests: list[list[object]] = [
        [test.better, test.worse, f"{test.p:.4f}", f"{test.p_bonferroni:.4f}", "yes" if test.significant else "no"]
        for test in study.wilcoxon
    ]
    tables = {
        f"Variants ({study.n} problems, folds: {study.folds})": scores("variant", study.variants),
        "Wilcoxon tests on absolute errors": (["smaller errors", "larger errors", "p", "Bonferroni p", "at 5%"], tests),
        f"Ablation ({study.analysed})": scores("groups", study.ablation),
        "Addition to the group whose removal hurt most": scores("groups", study.addition),
        "Combinations of the best additions (chosen on these problems, so optimistic)": scores(
            "groups", study.combinations
        ),
    }
    return {title: table for title, table in tables.items() if table[1]}


def study_text(study: "Study") -> str:
    tables = (f"{title}\n{plain.table(*table)}" for title, table in study_tables(study).items())
    return plain.sections(*tables, plain.warnings(study.warnings))


def study_json(study: "Study") -> dict[str, Any]:
    return {key: value for key, value in asdict(study).items() if key not in ("record", "scores")}

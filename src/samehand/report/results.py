"""Every result's views for a program or a notebook."""

from dataclasses import fields
from html import escape
from pathlib import Path
from typing import Any

from samehand.core.errors import InputError, missing_extra
from samehand.core.output import write_files
from samehand.jobs.attribute import Attribution
from samehand.jobs.concordance import Concordance
from samehand.jobs.contrast import Contrast
from samehand.jobs.explore.results import Exploration
from samehand.jobs.scan import Scan
from samehand.jobs.screen import Screening
from samehand.jobs.verify import Verification
from samehand.reading.answers import read_answers
from samehand.report import measures, plain, repetition, study
from samehand.report.jobs import report_on
from samehand.report.jobs.base import Report, columns
from samehand.report.jobs.verify import report as verification_report
from samehand.report.spreadsheet import Sheet
from samehand.report.statement import Particulars
from samehand.report.wording import count, ratio_text
from samehand.research.predict import Prediction
from samehand.research.rows import Row
from samehand.research.score import Scored
from samehand.research.study import Study
from samehand.research.validate import Validation


def views_of(result: Any) -> Report:
    match result:
        case Validation():
            return Report(
                "Validation report", measures.validation_json(result), lambda: measures.describe_validation(result)
            )
        case Study():
            return Report("Study report", study.study_json(result), lambda: study.describe_study(result))
        case Scored():
            return Report("Scores", measures.scores_json([result], []), lambda: measures.describe_scores([result], []))
        case Prediction():
            return Report("Prediction", measures.prediction_json(result), lambda: measures.describe_prediction(result))
        case repetition.Repetition():
            return Report("Repetition", repetition.json_of(result), lambda: repetition.describe(result))
    return report_on(result)


def table_of(result: Any) -> Sheet:
    match result:
        case Verification():
            header = ["name", "log10_lr", "words", "sha256", "reason"]
            return header, [[exhibit[key] for key in header] for exhibit in result.exhibits]
        case Validation():
            held_out, tested = result.held_out, [result.problems[at] for at in result.held_out.positions]
            figures = zip(tested, held_out.scores, held_out.answers, result.record.log10_lrs, strict=True)
            return ["id", "same", "score", "answer", "log10_lr"], [[p.id, p.same, *rest] for p, *rest in figures]
        case Study():
            return columns(result.variants, "name", "c_at_1", "auc", "final")
        case Scored():
            return list(measures.MEASURE_NAMES), [measures.measures_row(result.measures)]
        case Prediction(path=str(path)):
            return ["id", "answer"], list(map(list, read_answers(Path(path)).items()))
        case Prediction():
            # A DataFrame's rows are known by its index, and a second id would keep the two from being joined.
            header = [each.name for each in fields(Row) if each.name != "id" or result.index is None]
            return header, [[getattr(row, key) for key in header] for row in result.rows]
        case repetition.Repetition():
            return columns(result.differences, "key", "saved", "now")
    return report_on(result).csv or ([], [])


def frame_of(result: Any) -> Any:
    try:
        from pandas import DataFrame
    except ImportError as error:
        raise missing_extra("to_frame", "pandas") from error
    header, rows = table_of(result)
    frame = DataFrame([[None if value == "" else value for value in row] for row in rows], columns=header)
    if isinstance(result, Prediction) and not result.path:
        frame = frame.astype({"log10_lr": float, "raw_score": float})
        return frame if result.index is None else frame.set_axis(result.index)
    return frame


def save(result: Any, path: Path, particulars: dict[str, str]) -> None:
    suffix, is_case = path.suffix.lower(), isinstance(result, Verification)
    if suffix == ".docx" and is_case:
        write_files({path: verification_report(result, Particulars(**particulars)).files["statement.docx"]()})
    elif suffix in (".html", ".htm") and not particulars:
        write_files({path: views_of(result).html()})
    else:
        word = ", or in .docx for a statement, which alone takes particulars" * is_case
        raise InputError(f"{path}: a report's name must end in .html{word}.")


def display(result: Any) -> str:
    """The report goes in a frame, since its styles would change the whole notebook."""
    views = views_of(result)
    finding = escape(plain.harmless(views.json.get("finding") or summary(result)))
    frame = 'title="Report" sandbox="" style="width: 100%; height: 36rem; border: 1px solid #b9c1ca"'
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{finding}</b></p>'
        f'<iframe {frame} srcdoc="{escape(views.html())}"></iframe></div>'
    )


def summary(result: Any) -> str:
    """In one line."""
    warnings = len(getattr(result, "warnings", ()))
    return plain.cell_text(_gist(result) + f"; {count(warnings, 'warning')}" * bool(warnings))


def _gist(result: Any) -> str:
    match result:
        case Verification():
            view = {"same": "one author", "different": "different authors"}.get(result.supports)
            support = f"{result.strength} support for {view}" if view else "supports neither view"
            return f"ratio {ratio_text(result.log10_lr)}, {support}"
        case Attribution():
            first = result.candidates[0]
            return f"names {result.best or f'no one; closest is {first.author}'} ({first.probability:.0%})"
        case Scan():
            changes = count(len(result.changes), "change") if result.can_find_changes else "too short for changes"
            return f"{result.words:,} words, {changes}"
        case Screening():
            flags = f"{result.flags:,} worth a look" if result.can_flag else "none could be flagged"
            return f"{count(len(result.texts), 'text')}, {flags}"
        case Exploration():
            groups = [group for group in result.groups if len(group.texts) > 1]
            alone = len(result.groups) - len(groups)
            return f"{count(len(result.texts), 'text')}, {count(len(groups), 'group')}, {alone:,} in no group"
        case Contrast():
            return f"{result.significant:,} of {result.tested:,} features differ"
        case Concordance():
            return ", ".join(f"{uses:,} {side}" for side, uses in result.counts.items())
        case Validation() | Scored():
            found = result.measures
            return f"n {found.n:,}, AUC {found.auc:.3f}, c@1 {found.c_at_1:.3f}, Cllr {found.cllr:.3f}"
        case Study():
            return f"{count(len(result.variants), 'variant')} on {count(result.n, 'problem')}"
        case Prediction(path=str(path)):
            return f"{count(result.n, 'answer')} in {Path(path).name}"
        case Prediction():
            return count(result.n, "pair") + f", {result.bad_records:,} with no ratio" * bool(result.bad_records)
    return "the same" if result.same else "not the same"

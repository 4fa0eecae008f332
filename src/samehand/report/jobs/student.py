"""A screening as one student may see it. It is built from that student's rows alone, so it names no classmate."""

from dataclasses import asdict, replace

from samehand.core.names import folded
from samehand.core.notices import Notice
from samehand.jobs.screen import Screening
from samehand.report.answer import Answer
from samehand.report.blocks import Block, Blocks, Items, Section
from samehand.report.cautions import GISTS
from samehand.report.jobs import class_file
from samehand.report.jobs.base import LIMITS, Report, cannot_show
from samehand.report.jobs.rows import in_a_sentence, open_row, over_time, percent, student_named
from samehand.report.jobs.screen import NO_FLAG_POSSIBLE, advice, copied_paths, spreadsheet
from samehand.report.wording import brief, count

# Other warnings are about single files, which may be a classmate's.
_ABOUT_THE_WHOLE_CLASS = {"rates_from_model", "only_old_prose", "borrowed_calibration", "unfamiliar_kind"}


def student_report(result: Screening, name: str) -> Report:
    names = {*result.roll.students, *(text.author for text in result.not_checked if text.author)}
    everyone = (result.history or {}).get("students", ())
    meant = {folded(text["named"]): each["name"] for each in everyone for text in each["texts"]}
    student = student_named(meant.get(folded(name), name), sorted(names))
    rows = [at for at, text in enumerate(result.texts) if text.author == student]
    texts = [replace(result.texts[at], closer_match=None, closer_match_log10_lr=None) for at in rows]
    missed = [text for text in result.not_checked if text.author == student]
    copied = copied_paths(result)
    repeats = [text.path for text in texts if text.path in copied] + [t.path for t in missed if t.path in copied]
    flags = sum(text.flagged for text in texts)
    if not texts:
        finding = f"No text by {brief(student)} could be checked."
    elif not result.can_flag:
        finding = NO_FLAG_POSSIBLE.format(count(len(texts), "text"))
    else:
        verb = "is" if 1 in (flags, len(texts)) else "are"
        finding = f"{flags} of {count(len(texts), 'text')} by {brief(student)} {verb} worth a look."
    # It may be the other text that is the copy.
    finding += f" {count(len(repeats), 'text')} largely matched another text." * bool(repeats)
    finding += f" {count(len(missed), 'text')} could not be checked." * bool(missed and texts)
    # Examples from a copied text would quote a classmate.
    opened = [open_row(result, at, examples=result.texts[at].path not in copied) for at in rows]
    json = {"student": student, "finding": finding, "flag_rate": result.flag_rate, "can_flag": result.can_flag}
    json |= {"texts": list(map(asdict, texts))}
    history = [each for each in everyone if each["name"] == student]
    json |= {"history": history[0]["texts"]} if history else {}
    json |= {"not_checked": list(map(asdict, missed)), "opened": list(map(asdict, opened))}

    def answer() -> Answer:
        listed = [in_a_sentence(result, text, "; ".join(text.notes)) for text in texts]
        reasons: list[Block] = [Items("Most doubtful first, with reasons for the first" * (len(texts) > 1), listed)]
        if texts:
            reasons += opened[0].main_reasons(texts[0])
        can_flag = result.can_flag and bool(texts)
        return Answer(
            finding,
            how_often_wrong=f"The check is set to flag up to about {percent(result.flag_rate)} of honest texts."
            * can_flag,
            reasons=reasons,
            advice=advice(flagged=flags > 0, copied=bool(repeats), can_flag=can_flag),
            warnings=[Notice(n.code, GISTS[n.code]) for n in result.warnings if n.code in _ABOUT_THE_WHOLE_CLASS],
        )

    def describe() -> Blocks:
        yield from answer().opening()
        yield from over_time(texts, texts)
        yield Section("Across the assignments", list(map(class_file.history, history)))
        yield Items("Largely the same as another text", repeats)
        yield Items("Not checked", [f"{text.path}: {text.reason}" for text in missed])
        yield Items("Notes", [f"{text.path}: {note}" for text in texts for note in text.notes])
        yield from (Section(row.title, row.describe()) for row in opened)
        yield cannot_show(LIMITS, result.case.model.card.cautions)

    return Report(
        f"Report for {student}", json, describe, spreadsheet(replace(result, texts=texts, not_checked=missed))
    )

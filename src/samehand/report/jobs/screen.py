"""The report on a screening."""

from collections.abc import Sequence
from dataclasses import asdict

from samehand.core.problems import grouped
from samehand.jobs.screen import Checked, Screening
from samehand.jobs.screen.copies import Copy
from samehand.jobs.screen.roll import Roll
from samehand.report.answer import Answer
from samehand.report.blocks import Block, Blocks, Facts, Figure, InTerminal, Items, OnPage, Section, Table
from samehand.report.chatbots import AFTER_A_FLAG
from samehand.report.html import charts
from samehand.report.html.charts import Axis, Chart, Series
from samehand.report.jobs import class_file
from samehand.report.jobs.base import TERMINAL_ROWS, Report, columns, ending, json_of, left_out
from samehand.report.jobs.rows import Opened, in_a_sentence, in_words, open_row, over_time, percent, rows_named
from samehand.report.spreadsheet import Sheet
from samehand.report.wording import brief, count, ratio_text
from samehand.text.language import length_unit

NO_FLAG_POSSIBLE = "None of {} could have been flagged for style, whoever wrote them, so this clears nobody."
_QUOTED_CHARACTERS = 90
_MOST_COPIES_IN_THE_HEADLINE = 2
_MOST_NAMES, _MOST_NAMES_IN_THE_HEADLINE = 40, 3


def report(result: Screening, opened: Sequence[str] = ()) -> Report:
    """``opened`` names the rows whose reasons are wanted. The page also gives those of every flagged row."""
    asked = {at: open_row(result, at) for at in rows_named(result, opened)}
    json = json_of(result, finding=_finding(result))
    if asked:
        json["opened"] = [{"row": at + 1} | asdict(row) for at, row in asked.items()]
    return Report("Screening report", json, lambda: _describe(result, asked), spreadsheet(result))


def advice(*, flagged: bool, copied: bool, can_flag: bool) -> str:
    copies = "Read the repeated texts side by side. " * copied
    if flagged:
        return (
            f"{copies}Talk with the writer of a flagged text, and ask for drafts. A flag is a reason to look and "
            "never proof: another kind of task, an editor or a writing aid can change a style. " + AFTER_A_FLAG
        )
    if can_flag:
        return f"{copies}The style calls for no action. That does not show that the work was written unaided."
    return f"{copies}Check again with more or longer texts by each student."


def _advice(result: Screening) -> str:
    if result.history and not result.texts and result.history["offers"]:
        return "Say which names are one student's. Their texts will then be checked."
    if result.history and not result.texts and not result.copies:
        return "Add the next assignment. It will be checked against these texts, so remove any that you doubt."
    held = " A flagged text is not known writing until you accept it." * bool(result.history and result.flags)
    return advice(flagged=result.flags > 0, copied=bool(result.copies), can_flag=result.can_flag) + held


def _answer(result: Screening, asked: dict[int, Opened]) -> Answer:
    rows = list(asked) or [at for at, text in enumerate(result.texts) if text.flagged]
    notes = _notes(result)
    listed = [
        f"row {at + 1}, {brief(result.texts[at].author)}, {in_a_sentence(result, result.texts[at], notes[at])}"
        for at in rows
    ]
    reasons: list[Block] = [Items("Most doubtful first", listed)]
    if 0 < len(result.checked_now) < len(result.texts):
        now = {text.path: in_words(result, text) for text in result.texts}
        lines = [f"{brief(path)}: {now.get(path, 'not checked')}." for path in result.checked_now]
        reasons.insert(0, Items("Checked now. The other texts keep their earlier results", lines))
    if asked:
        title = "What you opened" + ", with reasons for the first" * (len(rows) > 1)
        reasons = [Items(title, listed), *asked[rows[0]].main_reasons(result.texts[rows[0]])]
    by_chance = (
        f"If every student wrote their own work, about {result.expected_flags:.1f} of these texts would still be "
        f"flagged by chance, and the chance of at least one flag would be {percent(result.chance_of_any_flag)}."
        + " A text by someone else can also pass unflagged."
        * (not result.flags)
    )
    return Answer(
        _finding(result) + (f" {class_file.size(result.history)}" if result.history else ""),
        how_often_wrong=by_chance * result.can_flag,
        reasons=reasons,
        advice=_advice(result),
        warnings=result.warnings,
    )


def _describe(result: Screening, asked: dict[int, Opened]) -> Blocks:
    unit = length_unit(result.language)
    yield from _answer(result, asked).opening()
    yield Facts(_roll(result.roll))
    yield OnPage(lambda: [_ranks(result)])
    yield Items("Copies", [f"{_copy_text(c)} {'; '.join(c.paths + c.earlier_paths)}" for c in result.copies])
    yield Items("Not checked", [f"{text.path}: {text.reason}" for text in result.not_checked])
    shared = [f'{p.authors} authors, {p.words:,} {unit}: "{_first_words(p.text)}"' for p in result.shared_passages]
    yield Items("Passages that several authors share, which were left out", shared)
    yield left_out(result)
    yield InTerminal(Section(row.title, row.describe()) for row in asked.values())
    yield _table(result, asked)
    yield OnPage(lambda: [Section("Each student over time", _students(result))])
    yield from class_file.describe(result.history) if result.history else ()
    yield from ending(result)


def _table(result: Screening, asked: dict[int, Opened]) -> Table:
    def reasons(at: int) -> Blocks:
        if at in asked or result.texts[at].flagged:
            row = asked.get(at) or open_row(result, at)
            yield Section(f"Reasons for row {at + 1}", row.describe(), fold="open" if at in asked else "closed")

    header = ["row", "flag", "author", "text", "ratio", "error rate", length_unit(result.language), "notes"]
    rows = []
    for at, (text, note) in enumerate(zip(result.texts, _notes(result), strict=True), 1):
        figures = ratio_text(text.log10_lr), percent(text.error_rate), f"{text.words:,}"
        notes = "; ".join(filter(None, [text.assignment and f"for {text.assignment}", note]))
        rows.append([at, "look" * text.flagged, text.author, text.path, *figures, notes])
    flagged = [at for at, text in enumerate(result.texts) if text.flagged]
    return Table("Texts, most doubtful first", header, rows, most=TERMINAL_ROWS, flagged=flagged, below=reasons)


def _students(result: Screening) -> Blocks:
    by_student = grouped(result.texts, lambda checked: checked.author)
    return [Section(name, over_time(own, result.texts), fold="closed") for name, own in sorted(by_student.items())]


def spreadsheet(result: Screening) -> Sheet:
    header, checked = columns(result.texts, "author", "path", "log10_lr", "flagged", "words", "known_words")
    copied = copied_paths(result)
    rows: list[list[object]] = [
        [*row, note, in_words(result, t) + "; repeats another text" * (t.path in copied), t.error_rate]
        for row, note, t in zip(checked, _notes(result), result.texts, strict=True)
    ]
    for missed in result.not_checked:
        words = "not checked" + "; repeats another text" * (missed.path in copied)
        rows.append([missed.author or "", missed.path, "", "", "", "", f"not checked: {missed.reason}", words, ""])
    return [*header, "notes", "result", "error_rate"], rows


def copied_paths(result: Screening) -> set[str]:
    return {path for copy in result.copies for path in copy.paths}


def _finding(result: Screening) -> str:
    sentences = [_copy_text(c, _MOST_NAMES_IN_THE_HEADLINE) for c in result.copies[:_MOST_COPIES_IN_THE_HEADLINE]]
    if more := len(result.copies) - len(sentences):
        sentences.append(f"The list of copies has {more:,} more.")
    if not result.texts:
        return " ".join([*sentences, "No text could be checked."])
    if result.can_flag:
        verb, how = "is" if 1 in (result.flags, len(result.texts)) else "are", " for style" * bool(sentences)
        sentences.append(f"{result.flags:,} of {count(len(result.texts), 'text')} {verb} worth a look{how}.")
    else:
        sentences.append(NO_FLAG_POSSIBLE.format(count(len(result.texts), "text")))
    if accepted := _accepted(result):
        sentences.append(f"That leaves out {count(accepted, 'flagged text')} that you accepted.")
    if result.not_checked:
        sentences.append(f"{count(len(result.not_checked), 'text')} could not be checked.")
    return " ".join(sentences)


def _accepted(result: Screening) -> int:
    shown = {text.path for text in result.texts}
    texts = (text for student in (result.history or {}).get("students", ()) for text in student["texts"])
    return sum(text["path"] in shown and text["decision"] == "accepted" and text["check"]["flagged"] for text in texts)


def _copy_text(copy: Copy, most: int = _MOST_NAMES) -> str:
    who, earlier = (_listed(list(map(brief, names)), most) for names in (copy.authors, copy.earlier_authors))
    if copy.kind == "same_hand_in":
        return f"{who} handed in largely the same text."
    if copy.kind == "own_earlier":
        return f"{who} handed in largely the same text as for another assignment."
    return f"{who} handed in a text that largely repeats earlier work by {earlier}."


def _roll(roll: Roll) -> dict[str, str]:
    facts = {
        "Students": f"{len(roll.students):,} ({roll.form}): {_listed(list(roll.students))}",
        "Assignments": _listed([f"{name} ({count(texts, 'text')})" for name, texts in roll.assignments.items()]),
        "No earlier work": _listed(roll.unmatched),
        "Earlier names left over": _listed(roll.left_over),
    }
    return {name: value for name, value in facts.items() if value}


def _listed(names: list[str], most: int = _MOST_NAMES) -> str:
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _notes(result: Screening) -> list[str]:
    def match(text: Checked) -> list[str]:
        if not text.closer_match or text.closer_match_log10_lr is None or result.wrong_name_rate is None:
            return []
        ratio, wrong = ratio_text(text.closer_match_log10_lr), percent(result.wrong_name_rate)
        return [f"closer to {text.closer_match} (ratio {ratio}; {wrong} of unflagged texts would get a name too)"]

    return ["; ".join([*text.notes, *match(text)]) for text in result.texts]


def _first_words(text: str) -> str:
    return text[:_QUOTED_CHARACTERS] + "..." * (len(text) > _QUOTED_CHARACTERS)


def _ranks(result: Screening) -> Figure:
    total, ratios = len(result.texts), [text.log10_lr for text in result.texts]
    ranks = Axis("texts, most doubtful first", 0, total + 1, {1: "1", total: f"{total:,}"})
    series = [
        Series(name, style, [(at, t.log10_lr) for at, t in enumerate(result.texts, 1) if t.flagged == flagged], "dots")
        for name, style, flagged in (("flagged", "different", True), ("not flagged", "same", False))
    ]
    return Figure(Chart("Every text's ratio", ranks, charts.ratio_axis(ratios), series), "Each dot is one text.")

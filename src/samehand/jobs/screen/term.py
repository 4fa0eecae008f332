"""Screens a class file. A text is judged once, against its student's known writing, and what was found stands."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from samehand.core.errors import InputError
from samehand.core.problems import Corpus
from samehand.core.spelling import in_terminal, option
from samehand.evaluation.scale import strength, supports
from samehand.jobs.screen import FLAG_RATE, NO_FLAGS, Checked, Screening, screen
from samehand.jobs.screen.class_file import Check, ClassFile, HandIn
from samehand.jobs.screen.classroom import NOTHING_TO_COMPARE, NotChecked
from samehand.jobs.screen.roll import offer_notices
from samehand.jobs.shared.request import Request

FORM = "class file"


def screen_class(
    kept: ClassFile,
    assignment: str | None,
    request: Request,
    name_matches: bool = False,
    flag_rate: float = FLAG_RATE,
    read: Corpus | None = None,
) -> Screening:
    """One assignment, or the whole class. Texts without a check get one. ``read`` is what was just added."""
    shown = [text for text in kept.texts if assignment in (None, text.assignment)]
    if not shown:
        raise InputError(f"{kept.name}: this class has no texts yet. Add an assignment to it.")
    new = [text for text in shown if text.check is None]
    rate = _rate(new or shown, shown, flag_rate)
    corpus, known = corpus_of(kept, shown), _to_judge_against(kept, new or shown)
    if read:
        corpus = replace(corpus, skipped=read.skipped, skipped_authors=read.skipped_authors, notices=read.notices)
    earlier = None if {text.path for text in known} == {text.path for text in shown} else corpus_of(kept, known)
    result = screen(corpus, earlier, request, name_matches, rate)
    _record(result, new, shown)
    _restore(result, {text.path: text for text in shown})
    how = in_terminal("Say which with `samehand class`, and --same or --different.", "Say which in the class's list.")
    result.warnings += offer_notices(kept.offers(), how)
    result.history, result.checked_now = kept.overview(), [text.path for text in new]
    return result


def corpus_of(kept: ClassFile, texts: Sequence[HandIn]) -> Corpus:
    return Corpus(kept.name, FORM, documents=[text.document(kept.student(text.named)) for text in texts])


def _rate(judged: Sequence[HandIn], shown: Sequence[HandIn], asked: float) -> float:
    """A late hand-in is held to the same rate as its classmates."""
    assignments = {text.assignment for text in judged}
    used = max((t.check.flag_rate for t in shown if t.check and t.assignment in assignments), default=asked)
    if asked not in (used, FLAG_RATE):
        raise InputError(
            f"These texts were checked with {used:.1%} of false flags, and their results stand. "
            f"{option('--flag-rate', 'Drop')}, or {in_terminal('use `samehand class --again`', 'check them again')}."
        )
    return used


def _to_judge_against(kept: ClassFile, judged: Sequence[HandIn]) -> list[HandIn]:
    """Each student's known writing for other assignments or, if there is none, the other texts at hand."""
    assignments, chosen = {text.assignment for text in judged}, []
    for own in kept.students().values():
        usable = [text for text in own if text.check is None or text.check.usable]
        if any(text.check is None for text in own):
            usable = [t for t in usable if t.is_known or (t.check is None and t.decision != "set aside")]
        chosen += [t for t in own if t.is_known and t.assignment not in assignments] or [
            text for text in usable if text.assignment in assignments
        ]
    return chosen


def _record(result: Screening, new: Sequence[HandIn], shown: Sequence[HandIn]) -> None:
    rows, reasons = {row.path: row for row in result.texts}, {text.path: text.reason for text in result.not_checked}
    unchecked = Check(date.today().isoformat(), result.flag_rate)
    for text in new:
        if row := rows.get(text.path):
            figures = {name: getattr(row, name) for name in ("log10_lr", "error_rate", "flagged", "known_words")}
            text.check = replace(unchecked, **figures)
        else:
            text.check = replace(unchecked, reason=reasons[text.path], usable=reasons[text.path] == NOTHING_TO_COMPARE)
    # Of two students with one text, either may have written it, whoever handed it in first.
    now = {text.path for text in new}
    copied = {path for copy in result.copies if now.intersection(copy.paths) for path in copy.paths}
    for text in shown:
        if text.check and text.path in copied:
            text.check.copied = True


def _restore(result: Screening, texts: dict[str, HandIn]) -> None:
    """Put the recorded results in place of those that the class would give today."""
    rows = []
    for row in result.texts:
        text = texts[row.path]
        assert text.check
        if text.check.log10_lr is None:
            result.not_checked.append(NotChecked(row.author, row.path, text.check.reason))
        else:
            rows.append(_as_recorded(row, text, text.check, text.check.log10_lr))
    at_risk = min(len(rows), round(result.expected_flags / result.flag_rate))
    result.texts = sorted(rows, key=lambda row: (not row.flagged, row.error_rate))
    result.flags = sum(row.flagged for row in rows)
    result.can_flag = bool(at_risk or result.flags)
    result.expected_flags = result.flag_rate * at_risk
    result.chance_of_any_flag = 1 - (1 - result.flag_rate) ** at_risk
    result.warnings = [notice for notice in result.warnings if notice is not NO_FLAGS or (rows and not result.flags)]


def _as_recorded(row: Checked, text: HandIn, check: Check, ratio: float) -> Checked:
    decided = [f"{'was flagged, and ' * check.flagged}you marked it as {text.decision} on {text.decided}"]
    flagged = check.flagged and text.decision != "accepted"
    return replace(
        row if flagged else replace(row, closer_match=None, closer_match_log10_lr=None),
        log10_lr=ratio,
        supports=supports(ratio),
        strength=strength(ratio),
        error_rate=check.error_rate,
        known_words=check.known_words,
        flagged=flagged,
        notes=row.notes + decided * bool(text.decision),
    )

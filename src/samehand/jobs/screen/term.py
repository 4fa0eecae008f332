"""Screens a class file. A text is judged once, against its student's known writing, and what was found stands."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from samehand.core.errors import InputError
from samehand.core.problems import Corpus, grouped
from samehand.core.spelling import in_terminal, option
from samehand.evaluation.scale import strength, supports
from samehand.jobs.screen import FLAG_RATE, NO_FLAGS, Checked, Screening, screen
from samehand.jobs.screen.class_file import Check, ClassFile, HandIn
from samehand.jobs.screen.classroom import NOTHING_TO_COMPARE, NotChecked
from samehand.jobs.screen.copies import Copy
from samehand.jobs.screen.roll import offer_notices
from samehand.jobs.shared.request import Request
from samehand.text.tokens import count_words

FORM = "class file"
_NO_REASONS = "its student now has no other known writing, so no reasons can be given"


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
    corpus = corpus_of(kept, shown)
    if read:
        corpus = replace(corpus, skipped=read.skipped, skipped_authors=read.skipped_authors, notices=read.notices)
    unchecked = new
    while True:
        known = _to_judge_against(kept, new or shown)
        paths = {text.path for text in known}
        earlier = None if paths == {text.path for text in shown} else corpus_of(kept, known)
        others = [text for text in kept.texts if text.path not in paths and assignment not in (None, text.assignment)]
        result = screen(corpus, earlier, request, name_matches, rate, corpus_of(kept, others).documents)
        copied_later = [copy for copy in result.copies if _came_first(kept, copy)]
        _record(result, unchecked, shown, [copy for copy in result.copies if copy not in copied_later])
        if not (unchecked := _judged_against_doubted(kept, [text for text in unchecked if text.path in paths])):
            break
        kept.forget_checks(unchecked)
    result.copies = [_without_blame(copy) if copy in copied_later else copy for copy in result.copies]
    _restore(result, {text.path: text for text in shown})
    how = in_terminal("Say which with `samehand class`, and --same or --different.", "Say which in the class's list.")
    result.history, result.checked_now = kept.overview(), [text.path for text in new]
    result.warnings += offer_notices(result.history["offers"], how)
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
        chosen += [text for text in own if text.is_known and text.assignment not in assignments] or [
            text for text in own if text.is_known or (text.check is None and text.decision != "set aside")
        ]
    return chosen


def _judged_against_doubted(kept: ClassFile, texts: Sequence[HandIn]) -> list[HandIn]:
    """Texts that came together served as each other's known writing, before it was clear which would be doubted."""
    again = []
    for own in grouped(texts, lambda text: kept.student(text.named)).values():
        waiting = {text.path: text.check for text in own if text.check and text.is_waiting}
        copied = [path for path, check in waiting.items() if check.copied]
        worst = copied or sorted(waiting, key=lambda path: waiting[path].error_rate)[:1]
        # Of only two that are flagged against each other, either may be the odd one.
        if copied or (waiting and not len(own) == len(waiting) == 2):
            again += [text for text in own if text.path not in worst]
    return again


def _came_first(kept: ClassFile, copy: Copy) -> bool:
    """Whether the classmate's work that a text repeats was added only afterwards."""
    first = next(text.path for text in kept.texts if text.path in copy.paths + copy.earlier_paths)
    return copy.kind == "classmates_earlier" and first in copy.paths


def _without_blame(copy: Copy) -> Copy:
    return Copy("same_hand_in", copy.authors + copy.earlier_authors, copy.paths + copy.earlier_paths, [], [])


def _record(result: Screening, new: Sequence[HandIn], shown: Sequence[HandIn], copies: Sequence[Copy]) -> None:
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
    copied = {path for copy in copies if now.intersection(copy.paths) for path in copy.paths}
    for text in shown:
        if text.check and text.path in copied:
            text.check.copied = True


def _restore(result: Screening, texts: dict[str, HandIn]) -> None:
    """Put the recorded results in place of those that the class would give today."""
    rows, not_checked = [], []
    at_risk = round(result.expected_flags / result.flag_rate)
    for missed in result.not_checked:
        text = texts.get(missed.path)
        if text and text.check and text.check.log10_lr is not None:
            words, about = count_words([text.text], result.language), (None, text.assignment, text.sent)
            bare = Checked(missed.author or "", text.path, 0, 0, False, "", "", words, 0, [_NO_REASONS], *about)
            result.texts.append(bare)
            at_risk += 1
        else:
            not_checked.append(missed)
    for row in result.texts:
        text = texts[row.path]
        assert text.check
        if text.check.log10_lr is None:
            not_checked.append(NotChecked(row.author, row.path, text.check.reason))
        else:
            rows.append(_as_recorded(row, text, text.check, text.check.log10_lr))
    result.not_checked, at_risk = not_checked, min(len(rows), at_risk)
    result.texts = sorted(rows, key=lambda row: (not row.flagged, row.error_rate))
    result.flags = sum(row.flagged for row in rows)
    result.can_flag = bool(at_risk or result.flags)
    result.expected_flags = result.flag_rate * at_risk
    result.chance_of_any_flag = 1 - (1 - result.flag_rate) ** at_risk
    result.warnings = [notice for notice in result.warnings if notice is not NO_FLAGS or (rows and not result.flags)]


def _as_recorded(row: Checked, text: HandIn, check: Check, ratio: float) -> Checked:
    decided = [f"{'was flagged, and ' * check.flagged}was {text.decision} on {text.decided}"]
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

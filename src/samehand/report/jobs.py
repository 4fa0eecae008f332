"""Attributions, scans and screenings: their sentences and tables, for every view."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from samehand.core.notices import Notice
from samehand.jobs.attribute import Attribution
from samehand.jobs.scan import Scan
from samehand.jobs.screen import FLAG_AT, Screening
from samehand.report import plain, wording
from samehand.report.plain import Table
from samehand.report.wording import ratio_text

Result = Attribution | Scan | Screening
_MOST_ROWS_IN_A_TERMINAL = 40
_QUOTED_CHARACTERS = 90


@dataclass
class Summary:
    title: str
    finding: str
    explanation: str
    tables: dict[str, Table]
    csv: Table
    warnings: list[Notice]
    lists: dict[str, list[str]] = field(default_factory=dict)


def summarise(result: Result) -> Summary:
    if isinstance(result, Attribution):
        return _attribution(result)
    return _scan(result) if isinstance(result, Scan) else _screening(result)


def job_json(result: Result) -> dict[str, Any]:
    fields = asdict(replace(result, case=None))
    del fields["case"]
    return fields | {"finding": summarise(result).finding}


def job_text(result: Result) -> str:
    summary = summarise(result)
    tables = [
        f"{title}\n{plain.table(header, rows[:_MOST_ROWS_IN_A_TERMINAL])}"
        + (f"\n... and {len(rows) - _MOST_ROWS_IN_A_TERMINAL:,} more. --csv and --report give them all.")
        * (len(rows) > _MOST_ROWS_IN_A_TERMINAL)
        for title, (header, rows) in summary.tables.items()
        if rows
    ]
    lists = (plain.bullets(title, items) for title, items in summary.lists.items())
    return plain.sections(
        plain.paragraph(summary.finding),
        *tables,
        *lists,
        plain.warnings(summary.warnings),
        plain.paragraph(summary.explanation),
    )


def _support(supports: str, strength: str, yes: str, no: str) -> str:
    return "neither" if supports == "neither" else f"{strength}, {yes if supports == 'same' else no}"


def _columns(items: list[Any], *names: str) -> Table:
    return list(names), [[getattr(item, name) for name in names] for item in items]


def _opening(text: str) -> str:
    return text[:_QUOTED_CHARACTERS] + "..." * (len(text) > _QUOTED_CHARACTERS)


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _attribution(result: Attribution) -> Summary:
    first = result.candidates[0]
    finding = (
        f"The style is closest to {first.author}'s, with {first.strength} support and a clear margin over the others."
        if result.best
        else "No candidate has both enough support and a clear margin, so none is named."
    )
    rows: list[list[object]] = [
        [
            c.author,
            f"{c.score:.2f}",
            ratio_text(c.log10_lr),
            _support(c.supports, c.strength, "for", "against"),
            f"{c.words:,}",
        ]
        for c in result.candidates
    ]
    explanation = (
        f"The author may be none of these. Each candidate was compared on stretches of {result.stretch_words:,} words, "
        f"so having more text is no advantage. {wording.NOT_A_DETECTOR}"
    )
    tables = {"Candidates, closest first": (["author", "score", "ratio", "support", "words"], rows)}
    csv = _columns(result.candidates, "author", "score", "log10_lr", "supports", "strength", "texts", "words")
    return Summary("Attribution report", finding, explanation, tables, csv, result.warnings)


def _scan(result: Scan) -> Summary:
    places = ", ".join(f"{offset:,}" for offset in result.changes)
    finding = (
        f"The style changes near word {places} of {result.words:,}, by more than is usual within one writer's text."
        if result.changes
        else f"No change of hand was found in these {result.words:,} words."
    )
    explanation = (
        "A change of style can also be a change of subject, speaker or genre, or a long quotation. Single windows "
        "stray by chance, so read their run and not one alone. Parts of one document share a subject, which makes "
        f"them look alike. {wording.NOT_A_DETECTOR}"
    )
    rows: list[list[object]] = [
        [f"{w.start:,}", f"{w.end:,}", ratio_text(w.log10_lr), _bar(w.log10_lr)] for w in result.windows
    ]
    tables = {f"Each window against {result.against}": (["from", "to", "ratio", "two authors | one author"], rows)}
    changes = [f'word {point.offset:,}: "...{point.before} || {point.after}..."' for point in result.points]
    csv = _columns(result.windows, "start", "end", "log10_lr")
    return Summary(
        "Scan report", finding, explanation, tables, csv, result.warnings, {"Where the style changes": changes}
    )


def _bar(log10_lr: float) -> str:
    size = min(10, round(abs(log10_lr) * 10))
    return f"{'#' * size * (log10_lr < 0):>12}|{'#' * size * (log10_lr > 0)}"


def _screening(result: Screening) -> Summary:
    finding = (
        f"{result.flags:,} of {_count(len(result.texts), 'text')} {'is' if result.flags == 1 else 'are'} worth a look. "
        f"If every text were by its stated author, about {result.expected_flags:.1f} would be flagged by chance."
    )
    explanation = (
        f"A flag, at a ratio of 1/{10**-FLAG_AT:.0f} or lower, is a reason to look and not a finding. "
        f"{wording.INNOCENT_EXPLANATIONS} {wording.NOT_A_DETECTOR}"
    )
    notes = ["; ".join([*t.notes, *([f"closer to {t.closer_match}"] if t.closer_match else [])]) for t in result.texts]
    rows: list[list[object]] = [
        ["look" * t.flagged, t.author, t.path, ratio_text(t.log10_lr), f"{t.words:,}", note]
        for t, note in zip(result.texts, notes, strict=True)
    ]
    lists = {
        "Not checked": [f"{text.path}: {text.reason}" for text in result.not_checked],
        "Passages that several authors share, which were left out": [
            f'{passage.authors} authors, {passage.words:,} words: "{_opening(passage.text)}"'
            for passage in result.shared_passages
        ],
    }
    header, checked = _columns(result.texts, "author", "path", "log10_lr", "flagged", "words", "known_words")
    unchecked: list[list[object]] = [
        [t.author or "", t.path, "", "", "", "", f"not checked: {t.reason}"] for t in result.not_checked
    ]
    csv = [*header, "notes"], [[*row, note] for row, note in zip(checked, notes, strict=True)] + unchecked
    tables = {"Texts, most doubtful first": (["flag", "author", "text", "ratio", "words", "notes"], rows)}
    return Summary(
        "Screening report",
        finding if result.texts else "No text could be checked.",
        explanation,
        tables,
        csv,
        result.warnings,
        lists,
    )

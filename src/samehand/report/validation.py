"""What stands behind a verification's ratio, in sentences and tables that every view shares."""

from collections.abc import Sequence

from samehand.core.spelling import first_few
from samehand.evaluation.scale import strength, supports
from samehand.jobs.verify import Verification
from samehand.jobs.verify.exhibits import TOO_MUCH_WORK, Part, point_opposite_ways, weighed
from samehand.report.blocks import Blocks, Figure, OnPage, Paragraph, Section, Table
from samehand.report.html import charts
from samehand.report.wording import how_often_wrong, ratio_text
from samehand.text.language import length_unit

_MOST_ROWS_IN_A_TERMINAL = 12
_TOP_OF_LINEUP = 10
_MOST_NAMED = 8


def checks(result: Verification) -> Blocks:
    """The further weighings that apply to this case."""
    if said := exhibits_sentence(result):
        table = _parts_table("Questioned file", result.exhibits, result)
        yield Section("Each questioned file", [Paragraph(said, with_next=True), table])
    if said := _without_known_sentence(result):
        details = OnPage(lambda: [_parts_table("Without known file", result.without_known, result)])
        yield Section("Without each known text", [Paragraph(said, with_next=True), details])
    if said := lineup_sentence(result):
        details = OnPage(lambda: [lineup_table(result)])
        yield Section("Among the reference's writers", [Paragraph(said, with_next=True), details])


def errors(result: Verification, explained: str = "") -> Blocks:
    yield Paragraph(validation_sentence(result))
    yield Paragraph(explained)
    yield Paragraph(f"How often such evidence was wrong: {how_often_wrong(result)}.")


def tippett(result: Verification) -> Figure:
    assert result.case
    chart = charts.tippett(result.case.validation, result.log10_lr)
    return Figure(
        chart,
        "Each curve shows the share of validation cases that got at least a given ratio. The further apart the "
        "curves, the better one author is told from two.",
        f"Tippett plot with curves for {' and for '.join(series.name for series in chart.series)}. "
        f"A vertical line marks this case's likelihood ratio of {ratio_text(result.log10_lr)}.",
    )


def exhibits_sentence(result: Verification) -> str:
    if len(result.exhibits) < 2:
        return ""
    if not (ranked := weighed(result.exhibits)):
        return f"None of the {len(result.exhibits):,} questioned files could be weighed alone."
    found = f"Weighed alone, {_how_many(result.exhibits, 'questioned')} {'give' if len(ranked) > 1 else 'gives'}"
    found += f" {_spread(ranked)}."
    if result.misleading.rate is not None:
        found += f" Together, taken as one person's, all the files give {ratio_text(result.log10_lr)}."
    return found + " They point opposite ways." * point_opposite_ways(ranked) + _bounded(result.exhibits)


def _without_known_sentence(result: Verification) -> str:
    if not result.without_known:
        return ""
    if not (ranked := weighed(result.without_known)):
        return f"The case was not weighed without each known file: {result.without_known[0]['reason']}."
    return (
        f"Leaving out {_how_many(result.without_known, 'known')}, one at a time, gives {_spread(ranked)}, against "
        f"{ratio_text(result.log10_lr)} with all of them.{_bounded(result.without_known)}"
    )


def validation_sentence(result: Verification) -> str:
    if not (found := result.validation):
        return ""
    unit, words = length_unit(result.language), found["words"]
    counted = f"{found['cases']:,} trials ({found['same_author_cases']:,} with one author)"
    lengths = f"a median of {words['questioned']:,} questioned and {words['known']:,} known {unit}"
    if found["source"] == "reference":
        (least, most), (least_known, most_known) = found["words_range"].values()
        opening = (
            f"The method was tried on {counted} among {found['writers']:,} of the reference's writers, with {lengths} "
            f"(from {least:,} to {most:,}, and from {least_known:,} to {most_known:,})."
        )
    else:
        kind = f" ({found['kind']})" if found["kind"] else ""
        opening = (
            f"The method was not validated on this case's own population. Of the model's own held-out cases, the "
            f"nearest{kind} are {counted} among {found['writers']:,} writers, with {lengths}."
        )
    interval = found["cllr_interval"]
    doubt = " (95% interval {:.2f} to {:.2f}, from resampling writers)".format(*interval) if interval else ""
    return (
        f"{opening} Cllr is {found['cllr']:.2f}{doubt}, where 0 is perfect and 1 is no better than giving no answer. "
        f"AUC is {found['auc']:.2f}."
    )


def lineup_sentence(result: Verification) -> str:
    if not (lineup := result.lineup):
        return ""
    unit, words, left_out = length_unit(result.language), lineup["words"], lineup["left_out"]
    part = f"{words['questioned']:,} {unit} of " * (words["questioned"] < result.words.questioned)
    found = (
        f"In a line-up with {lineup['writers'] - 1:,} of the reference's writers, the known writer ranks "
        f"{lineup['rank']:,} of {lineup['writers']:,} for {part}the questioned text. Each was represented by "
        f"{words['known']:,} {unit}, and they are ranked before their ratios are bounded."
    )
    if left_out:
        found += f" Left out for having too little text: {first_few(left_out, _MOST_NAMED)}."
    return found


def lineup_table(result: Verification) -> Table:
    """The best fits, and the known writer wherever they come."""
    entries = result.lineup["entries"] if result.lineup else []
    rows = [
        [entry["rank"], "The known writer" if entry["suspect"] else entry["name"], ratio_text(entry["log10_lr"])]
        for at, entry in enumerate(entries)
        if at < _TOP_OF_LINEUP or entry["suspect"]
    ]
    return Table("", ["Rank", "Writer", "Ratio"], rows)


def _parts_table(title: str, parts: Sequence[Part], result: Verification) -> Table:
    rows = [[part["name"], f"{part['words']:,}", *ratio_cells(part)] for part in parts]
    header = [title, length_unit(result.language).title(), "Ratio", "Support"]
    return Table("", header, rows, most=_MOST_ROWS_IN_A_TERMINAL)


def ratio_cells(part: Part) -> tuple[str, str]:
    if (log10_lr := part["log10_lr"]) is None:
        return "", part["reason"]
    view = {"same": "one author", "different": "different authors"}.get(supports(log10_lr))
    return ratio_text(log10_lr), f"{strength(log10_lr)}, for {view}" if view else "neither way"


def _how_many(parts: Sequence[Part], side: str) -> str:
    count = len(weighed(parts))
    return f"{f'{count:,} of ' * (count < len(parts))}the {len(parts):,} {side} files"


def _spread(ranked: Sequence[Part]) -> str:
    low, high = (ratio_text(ranked[at]["log10_lr"]) for at in (0, -1))
    return f"a ratio of {low}{' each' * (len(ranked) > 1)}" if low == high else f"ratios from {low} to {high}"


def _bounded(parts: Sequence[Part]) -> str:
    skipped = sum(part["reason"] == TOO_MUCH_WORK for part in parts)
    return f" To bound the work, the {skipped:,} shortest were not tried." * bool(skipped)

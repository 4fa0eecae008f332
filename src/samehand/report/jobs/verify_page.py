"""The details of the report on one case."""

from samehand.core.spelling import first_few
from samehand.evaluation.scale import SCALE_NAME, posterior
from samehand.jobs.shared.reasons import SIDES
from samehand.jobs.verify import Verification, WeighedCase
from samehand.report import limits, reasons, record, validation, wording
from samehand.report.blocks import Blocks, Facts, Figure, Paragraph, Quoted, Section, Table, Tagged
from samehand.report.html import charts
from samehand.report.html.texts import ShownSide, shown
from samehand.report.jobs.base import cannot_show

PRIORS = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
_MOST_NAMED = {"questioned": 10, "known": 4}
_SHADING = (
    "Shading shows where the habits lie: ",
    Tagged("pointing to one author", "span", {"class": "shade2"}),
    " or ",
    Tagged("to different authors", "span", {"class": "shade-2"}),
    ". It is relative to this text, and does not show who wrote a sentence.",
)


def names(result: Verification) -> Blocks:
    listed = {role: [file["name"] for file in result.files if file["role"] == role] for role in _MOST_NAMED}
    yield Facts({role.title(): first_few(listed[role], most) for role, most in _MOST_NAMED.items()})


def strength(result: Verification) -> Blocks:
    ratio = Tagged(
        wording.ratio_text(result.log10_lr), "b", {"id": "ratio", "data-log10": repr(float(result.log10_lr))}
    )
    facts = Facts(wording.circumstances(result))
    if not limits.was_compared(result):
        return [Paragraph(("The likelihood ratio is ", ratio, ", since nothing was compared.")), facts]
    meaning = f": {wording.ratio_meaning(result.log10_lr)}. {limits.bound_sentence(result)}"
    scale = charts.scale(result.model["log10_lr_bounds"], (result.supports, result.strength))
    caption = f"The scale is {SCALE_NAME}. Other scales differ. {limits.bounds_sentence(result)}"
    said = Paragraph(("The likelihood ratio is ", ratio, meaning))
    return [Section("How strong the evidence is", [said, Figure(scale, caption), facts])]


def among_cases(result: Verification) -> Blocks:
    if limits.was_compared(result):
        chart = charts.distribution(_case(result).validation, result.log10_lr)
        figure = Figure(chart, "In these cases the true authors were known.")
        yield Section("Where this case falls", [*validation.errors(result), figure, validation.tippett(result)])


def in_context(result: Verification) -> Blocks:
    if not result.evidence:
        return [Paragraph("The texts could not be compared.")]
    return [Section(reasons.IN_CONTEXT, reasons.uses(result.evidence, "open"))]


def ending(result: Verification) -> Blocks:
    weighed = _case(result)
    if limits.was_compared(result):
        title = "From what you believed before to what you might believe now"
        yield Section(title, [Paragraph(limits.NOT_A_PROBABILITY), _posteriors(result)], "together")
    yield cannot_show(limits.limits(result))
    yield record.section(record.facts(result.model, weighed.request, result.prior), result.files)
    why, case = weighed.reasons, weighed.case
    sides = {side.title(): shown(getattr(case, side), why.shading(side) if why else []) for side in SIDES}
    texts = Section("", [Section(name, _texts(side), name.lower()) for name, side in sides.items()], "columns texts")
    yield Section("The texts", [Paragraph(_SHADING * sides["Questioned"].shaded, "soft", with_next=True), texts])


def _case(result: Verification) -> WeighedCase:
    if result.case is None:
        raise ValueError("A report needs the case behind the result.")
    return result.case


def _posteriors(result: Verification) -> Table:
    before, after = ["Chance of one author before"], ["After this evidence"]
    for prior in sorted({*PRIORS, result.prior}):
        style: dict[str, object] = {"class": "chosen"} if prior == result.prior else {}
        before.append(Tagged(f"{100 * prior:g}%", "span", style))
        after.append(Tagged(wording.percent_text(posterior(result.log10_lr, prior)), "span", style))
    return Table("", [], [before, after], style="turned")


def _texts(side: ShownSide) -> Blocks:
    for text in side.texts:
        yield Paragraph(record.file_name(text.name), "soft", with_next=True)
        for paragraph in text.paragraphs:
            shaded = (Tagged(words, "span", {"class": f"shade{shade}"}) for shade, words in paragraph)
            yield Paragraph(Quoted(shaded), "text")
        if text.cut:
            yield Paragraph("The rest is not shown, but was weighed.", "soft")
    if side.more:
        yield Paragraph(f"Texts not shown, but weighed: {side.more}.", "soft")

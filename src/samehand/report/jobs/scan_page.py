"""A scan's band, and the document's own text with its stretches and changes."""

from itertools import pairwise

import numpy as np

from samehand.jobs.scan import Scan
from samehand.jobs.scan.division import Stretch
from samehand.report.blocks import Block, Figure, Paragraph, Quoted, Section, Strong, Tagged
from samehand.report.html.drawing import COLOURS, INK, RULE, SOFT, WIDTH, Drawing, shortened, text_width
from samehand.text.language import length_unit
from samehand.text.normalise import normalise
from samehand.text.tokens import tokenise

NO_ONE = "no one"
_LANE = 24
_KEY = (
    "As it was analysed. ",
    Tagged("Marked text", "mark", {}),
    " is the range of a change, and ",
    Tagged("italic text", "i", {}),
    " a sample that you gave.",
)


def link(words: str, start: int) -> str:
    """To where a stretch starts in the document."""
    return Tagged(words, "a", {"href": f"#word-{start}"})


def _heading(result: Scan, stretch: Stretch) -> str:
    span = f"{length_unit(result.language).capitalize()} {stretch.start:,} to {stretch.end:,}"
    return f"{span}: {stretch.author or NO_ONE}" if result.candidates else span


def _colours(result: Scan) -> dict[str | None, str]:
    return {share.author: COLOURS[at % len(COLOURS)] for at, share in enumerate(result.candidates)} | {None: SOFT}


def band(result: Scan) -> Figure:
    """Each writer has a lane, so that the figure needs no colour to be read."""
    drawing, colours = Drawing("Who wrote which stretch"), _colours(result)
    lanes = [*(share.author for at, share in enumerate(result.candidates) if share.words or at < 8), None]
    labels = [shortened(author or NO_ONE, 24) for author in lanes]
    left, bottom = 16 + max(text_width(label, 12) for label in labels), 8 + _LANE * len(lanes)

    def across(offset: float) -> float:
        return left + (WIDTH - 30 - left) * offset / result.words

    def box(start: int, end: int, y: float, half: float, colour: str, hollow: bool = False) -> None:
        corners = [(across(x), y + up) for x, up in ((start, -half), (end, -half), (end, half), (start, half))]
        drawing.polygon(*corners, colour=colour, hollow=hollow, tip=f"{start:,} to {end:,}")

    for at, (author, label) in enumerate(zip(lanes, labels, strict=True)):
        y = 8 + _LANE * (at + 0.5)
        drawing.text(left - 8, y, label, anchor="end")
        drawing.line((left, y), (across(result.words), y), colour=RULE)
        for stretches, hollow in ((result.stretches, False), (result.samples, True)):
            for stretch in stretches:
                if stretch.author == author:
                    box(stretch.start, stretch.end, y, 8, colours[author], hollow)
    for point in result.points:
        box(point.earliest, point.latest, bottom + 5, 2, INK)
    drawing.line((left, bottom + 12), (across(result.words), bottom + 12))
    step = next(m * 10**power for power in range(9) for m in (1, 2, 5) if m * 10**power * 8 >= result.words)
    for tick in range(0, result.words + 1, step):
        drawing.line((across(tick), bottom + 12), (across(tick), bottom + 16))
        drawing.text(across(tick), bottom + 26, f"{tick:,}", 11, SOFT, "middle")
    drawing.text(
        across(result.words / 2), bottom + 44, f"{length_unit(result.language)} from the start", 12, SOFT, "middle"
    )
    caption = "The black bars on the axis are the 90% ranges of the changes."
    drawn = drawing.finished(bottom + 56)
    drawn.strip = [(_heading(result, s), s.end - s.start, colours[s.author]) for s in result.stretches]
    return Figure(drawn, caption + " Hollow parts are samples that you gave." * bool(result.samples))


def document(result: Scan) -> Section:
    text = "\n\n".join(result.case.texts[""])
    tokens, colours = tokenise(text, result.language), _colours(result)
    # The analysed line has a space for each paragraph break, which is two characters in what is shown.
    shown = normalise(text)
    breaks = np.cumsum([len(paragraph) + 1 for paragraph in shown.split("\n\n")])

    def place(word: int) -> int:
        """An opening quotation mark goes with its word."""
        at = int(tokens.word_starts[word]) if word else 0
        if 0 < at < len(tokens.text) and tokens.text[at - 1] in "\"'(" and tokens.text[at - 2 : at - 1] == " ":
            at -= 1
        return at + int(np.searchsorted(breaks, at, side="right"))

    ranges = [(point.earliest, point.latest) for point in result.points]
    samples = [(sample.start, sample.end) for sample in result.samples]

    def run(start: int, end: int) -> str:
        in_range, is_sample = (any(low <= start < high for low, high in spans) for spans in (ranges, samples))
        return Tagged(shown[place(start) : place(end)], "mark" if in_range else "span", {"class": "sample" * is_sample})

    cuts = sorted({edge for span in ranges + samples for edge in span})
    found: list[Block] = [Paragraph(_KEY, "soft")]
    for stretch, point in zip(result.stretches, [None, *result.points], strict=True):
        change = f" The change lies between {point.earliest:,} and {point.latest:,} (90% range)." if point else ""
        title = Strong(_heading(result, stretch)), Tagged(change, "span", {"class": "soft"})
        edges = [stretch.start, *(cut for cut in cuts if stretch.start < cut < stretch.end), stretch.end]
        target = Tagged("", "span", {"id": f"word-{stretch.start}", "tabindex": -1})
        passage = Paragraph(Quoted([target, *(run(*span) for span in pairwise(edges))]), "passage")
        found.append(Section(title, [passage], "stretch", "open", colours[stretch.author]))
    return Section("The document", found)

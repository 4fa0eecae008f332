"""A scan's band, and the document's own text with its stretches and changes."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from samehand.jobs.scan import Scan
from samehand.report.html.drawing import COLOURS, INK, RULE, SOFT, WIDTH, Drawing, shortened, text_width
from samehand.text.language import length_unit
from samehand.text.normalise import normalise
from samehand.text.tokens import tokenise

NO_ONE = "no one"
_LANE = 24


@dataclass
class Run:
    text: str
    in_range: bool
    is_sample: bool


@dataclass
class Passage:
    heading: str
    change: str
    colour: str
    runs: list[Run] = field(default_factory=list)


def _colours(result: Scan) -> dict[str | None, str]:
    return {share.author: COLOURS[at % len(COLOURS)] for at, share in enumerate(result.candidates)} | {None: SOFT}


def band(result: Scan) -> tuple[str, str, str]:
    """Each writer has a lane, so that the figure needs no colour to be read."""
    title, colours = "Who wrote which stretch", _colours(result)
    lanes = [*(share.author for at, share in enumerate(result.candidates) if share.words or at < 8), None]
    labels = [shortened(author or NO_ONE, 24) for author in lanes]
    left, bottom = 16 + max(text_width(label, 12) for label in labels), 8 + _LANE * len(lanes)
    drawing = Drawing(title)

    def across(offset: float) -> float:
        return left + (WIDTH - 30 - left) * offset / result.words

    def box(start: int, end: int, y: float, half: float, colour: str, hollow: bool = False) -> None:
        corners = [
            (across(start), y - half),
            (across(end), y - half),
            (across(end), y + half),
            (across(start), y + half),
        ]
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
    return title, drawing.svg(bottom + 56), caption + " Hollow parts are samples that you gave." * bool(result.samples)


def passages(result: Scan) -> list[Passage]:
    text = "\n\n".join(result.case.texts[""])
    tokens, colours, unit = tokenise(text, result.language), _colours(result), length_unit(result.language)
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
    cuts, found = sorted({edge for span in ranges + samples for edge in span}), []
    for stretch, point in zip(result.stretches, [None, *result.points], strict=True):
        heading = f"{unit.capitalize()} {stretch.start:,} to {stretch.end:,}"
        heading += f": {stretch.author or NO_ONE}" * bool(result.candidates)
        change = f"The change lies between {point.earliest:,} and {point.latest:,} (90% range)." if point else ""
        edges = [stretch.start, *(cut for cut in cuts if stretch.start < cut < stretch.end), stretch.end]
        runs = [
            Run(shown[place(start) : place(end)], *(any(a <= start < b for a, b in each) for each in (ranges, samples)))
            for start, end in pairwise(edges)
        ]
        found.append(Passage(heading, change, colours[stretch.author], runs))
    return found

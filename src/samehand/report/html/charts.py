"""Small charts as data, which a template draws as SVG."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Literal

import numpy as np

from samehand.core.arrays import Array
from samehand.evaluation.record import Record
from samehand.evaluation.scale import SCALE
from samehand.report.html.drawing import text_width
from samehand.report.wording import ratio_text

_MOST_POINTS = 400
_PHONE_WIDTH = 300
_LETTER_SIZE = 12


@dataclass
class Axis:
    label: str
    low: float
    high: float
    ticks: dict[float, str]

    def share(self, value: float) -> float:
        return min(1, max(0, (value - self.low) / ((self.high - self.low) or 1)))


@dataclass
class Series:
    name: str
    style: str
    """A class in the stylesheet, which gives a colour and a dash, so that colour is never the only sign."""
    points: list[tuple[float, float]]
    kind: Literal["line", "area", "dots"] = "line"
    label: str = ""
    """Drawn in place of each dot."""


@dataclass
class Chart:
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    marks: dict[float, str] = field(default_factory=dict)
    """Labelled vertical lines."""
    width: int = 680
    height: int = 280

    def across(self, x: float) -> float:
        return round(62 + self.x.share(x) * (self.width - 86), 1)

    def up(self, y: float) -> float:
        return round(self.height - 46 - self.y.share(y) * (self.height - 72), 1)

    def path(self, series: Series) -> str:
        return " ".join(f"{self.across(x)},{self.up(y)}" for x, y in series.points)

    def centre(self, x: float, label: str) -> float:
        """Where a label's middle goes: at ``x``, or as near as keeps it in the picture."""
        half = text_width(label, _LETTER_SIZE) / 2 + 4
        return round(min(max(self.across(x), half), self.width - half), 1)

    def for_phone(self) -> "Chart":
        """Drawn again, since shrinking would leave the letters too small, and scrolling would hide the marks."""
        narrow = replace(self, width=_PHONE_WIDTH)
        return replace(narrow, x=replace(self.x, ticks=narrow._spaced(self.x.ticks)), marks=narrow._unclashed())

    def _spaced(self, labels: dict[float, str]) -> dict[float, str]:
        """The labels that have room, from zero outwards."""
        kept: dict[float, str] = {}
        for x in sorted(labels, key=abs):
            if all(
                abs(self.centre(x, labels[x]) - self.centre(other, label))
                > text_width(labels[x] + label, _LETTER_SIZE) / 2 + 4
                for other, label in kept.items()
            ):
                kept[x] = labels[x]
        return kept

    def _unclashed(self) -> dict[float, str]:
        return dict.fromkeys(self.marks, "") | self._spaced(self.marks)


@dataclass
class Scale:
    title: str
    steps: list[tuple[str, str, str]]
    """Each one's side, name and range."""
    here: tuple[str, str]


def scale_steps(reach: float = math.inf) -> list[tuple[str, str, str]]:
    """Each strength of support up to a ratio of ``reach``, with its ratios for one author and for two."""
    return [
        (name, f"{low:,} to {high:,}", f"1/{low:,} to 1/{high:,}")
        if high
        else (name, f"{low:,} or more", f"1/{low:,} or less")
        for (name, low), high in zip_longest(SCALE.items(), list(SCALE.values())[1:])
        if 1 < low <= reach
    ]


def scale(log10_bounds: Iterable[float], here: tuple[str, str]) -> Scale:
    """From the strongest support for two authors to the strongest for one, as far as the model can reach."""
    steps = scale_steps(max(100, *(10 ** abs(bound) for bound in log10_bounds)))
    different = [("different", name, span) for name, _, span in reversed(steps)]
    same = [("same", name, span) for name, span, _ in steps]
    return Scale("The verbal scale", [*different, ("neither", "neither", "1/2 to 2"), *same], here)


def points(xs: Iterable[float], ys: Iterable[float]) -> list[tuple[float, float]]:
    every = [(float(x), float(y)) for x, y in zip(xs, ys, strict=True)]
    return [*every[:-1][:: len(every) // _MOST_POINTS + 1], *every[-1:]]


def share_axis(label: str) -> Axis:
    return Axis(label, 0, 1, {share / 4: f"{share * 25}%" for share in range(5)})


def ratio_axis(log10_lrs: Iterable[float], label: str = "likelihood ratio") -> Axis:
    reach = max([1.0, *map(abs, log10_lrs)]) * 1.08
    ratios = (2, 5, 10) if reach < 1.4 else (3, 10, 30, 100) if reach < 2.2 else [10**power for power in range(1, 7)]
    places = [0.0, *(sign * math.log10(size) for size in ratios for sign in (-1, 1) if math.log10(size) <= reach)]
    return Axis(label, -reach, reach, {place: ratio_text(place) for place in places})


def _kinds(record: Record) -> list[tuple[str, str, Array]]:
    same, different = record.log10_lrs[record.truth], record.log10_lrs[~record.truth]
    return [
        (f"two authors ({len(different):,} cases)", "different", different),
        (f"one author ({len(same):,} cases)", "same", same),
    ]


def distribution(record: Record, log10_lr: float) -> Chart:
    axis = ratio_axis([*record.log10_lrs, log10_lr])
    edges, series = np.linspace(axis.low, axis.high, 22), []
    for name, style, values in _kinds(record):
        shares = np.histogram(values, edges)[0] / len(values)
        series.append(Series(name, style, points(np.repeat(edges, 2), [0, *np.repeat(shares, 2), 0]), "area"))
    top = math.ceil(10 * max(y for each in series for _, y in each.points)) / 10
    heights = Axis("share of cases", 0, top, {share: f"{share:.0%}" for share in (0, top / 2, top)})
    return Chart("Validation cases nearest in length", axis, heights, series, {log10_lr: "this case"})


def roc(record: Record, scores: Array) -> Chart:
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    rates = [
        1 - np.searchsorted(np.sort(scores[kind]), thresholds) / kind.sum() for kind in (~record.truth, record.truth)
    ]
    series = [Series("chance", "guide", [(0, 0), (1, 1)]), Series("raw scores", "same", points(*rates))]
    return _square("ROC curve", "two authors, taken for one", "one author, recognised", series)


def tippett(record: Record, log10_lr: float | None = None) -> Chart:
    """``log10_lr`` is a case to mark."""
    axis, series = ratio_axis([*record.log10_lrs, log10_lr or 0]), []
    marks = {0.0: ""} if log10_lr is None else {log10_lr: f"this case: {ratio_text(log10_lr)}"}
    for name, style, values in _kinds(record):
        steps = np.repeat(np.linspace(1, 0, len(values) + 1), 2)
        series.append(Series(name, style, points([axis.low, *np.repeat(np.sort(values), 2), axis.high], steps)))
    return Chart("Tippett plot", axis, share_axis("cases with at least this ratio"), series, marks)


def calibration(record: Record) -> Chart:
    weights = np.where(record.truth, 1 / record.truth.sum(), 1 / (~record.truth).sum())
    stated = 1 / (1 + 10**-record.log10_lrs)
    bins = np.array_split(np.argsort(stated, kind="stable"), min(10, max(2, len(stated) // 20)))
    found = points(*([np.average(values[at], weights=weights[at]) for at in bins] for values in (stated, record.truth)))
    series = [
        Series("ideal", "guide", [(0, 0), (1, 1)]),
        Series("found", "same", found),
        Series("", "same", found, "dots"),
    ]
    return _square("Calibration", "stated chance of one author", "really one author", series)


def _square(title: str, across: str, up: str, series: list[Series]) -> Chart:
    return Chart(title, share_axis(across), share_axis(up), series, width=340, height=320)

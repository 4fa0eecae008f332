"""A map of texts whose labels never overlap, with the features behind its axes."""

import math
import re

import numpy as np

from samehand.core.arrays import Array
from samehand.jobs.explore.results import Exploration, Loading
from samehand.report.html.drawing import RULE, SOFT, WIDTH, Drawing, Drawn, Mark, shortened, text_width

MOST_NAMED = 150
"""With more texts than this, each is labelled with its number."""
_LEFT, _MARGIN, _CELL, _FEATURES = 44, 50, 3, 5


def map_figure(title: str, result: Exploration, marks: list[Mark], legend: dict[str, Mark]) -> Drawn:
    drawing, texts = Drawing(title), result.texts
    top, width, height = drawing.legend(12, legend) + 2, WIDTH - _LEFT - 4, min(900, 420 + 5 * len(texts))
    right, bottom = _LEFT + width, top + height
    drawing.line((_LEFT, top), (right, top), (right, bottom), (_LEFT, bottom), (_LEFT, top), colour=RULE)
    across, up = result.axes
    drawing.text(_LEFT, bottom + 13, _towards(result, "← {}", across.low), 11)
    drawing.text(right, bottom + 13, _towards(result, "{} →", across.high), 11, anchor="end")
    drawing.text(_LEFT + width / 2, bottom + 31, f"first axis: {across.share:.0%} of the spread", 11, SOFT, "middle")
    drawing.text(_LEFT - 12, bottom, _towards(result, "← {}", up.low, height / 2), 11, turn=-90)
    drawing.text(_LEFT - 12, top, _towards(result, "{} →", up.high, height / 2), 11, anchor="end", turn=-90)
    drawing.text(_LEFT - 31, top + height / 2, f"second axis: {up.share:.0%} of the spread", 11, SOFT, "middle", -90)

    points = np.column_stack([_spread([t.x for t in texts], width), _spread([-t.y for t in texts], height)])
    named = len(texts) <= MOST_NAMED
    labels = [shortened(text.label, 24) if named else str(at) for at, text in enumerate(texts, 1)]
    size = 12 if len(texts) <= 40 else 10 if named else 8
    widths = [text_width(label, size) for label in labels]
    places = place_labels(points, widths, size + 1, width, height)
    origin = np.array([_LEFT, top])
    for at, (x, y) in places.items():
        end = np.array([np.clip(points[at, 0], x, x + widths[at]), y])
        if math.dist(end, points[at]) > 11:
            drawing.line(tuple(points[at] + origin), tuple(end + origin), colour=marks[at].colour, width=0.35)
    for at, (x, y) in places.items():
        # Set against the nearer end of its box, which is wider than the lettering.
        before = x + widths[at] <= points[at, 0]
        drawing.text(
            _LEFT + x + widths[at] * before, top + y, labels[at], size, marks[at].colour, "end" if before else "start"
        )
    for (x, y), mark, text in zip(points + origin, marks, texts, strict=True):
        drawing.mark(x, y, mark, text.label)
    return drawing.finished(bottom + 42)


def place_labels(
    points: Array, widths: list[float], line: float, width: float, height: float
) -> dict[int, tuple[float, float]]:
    """Each label's left end and middle height: the free place nearest its point. One with no room is left out."""
    taken = np.zeros((int(height // _CELL), int(width // _CELL)), np.int32)
    for column, row in (points // _CELL).astype(int):
        taken[max(0, row - 1) : row + 2, max(0, column - 2) : column + 3] = 1
    crowding = [np.sum(np.abs(points - point).max(axis=1) < 60) for point in points]
    places, rows = {}, math.ceil(line / _CELL)
    for at in np.argsort(np.negative(crowding), kind="stable").tolist():
        columns = math.ceil(widths[at] / _CELL) + 1
        sums = np.pad(taken.cumsum(axis=0).cumsum(axis=1), (1, 0))
        blocked = sums[rows:, columns:] - sums[:-rows, columns:] - sums[rows:, :-columns] + sums[:-rows, :-columns]
        lefts, middles = _CELL * np.arange(blocked.shape[1]), _CELL * (np.arange(blocked.shape[0]) + rows / 2)
        x, y = points[at]
        aside = np.minimum(np.abs(lefts - x), np.abs(lefts + widths[at] - x))
        costs = np.where(blocked, np.inf, aside**2 + 2 * (middles[:, None] - y) ** 2)
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        if not blocked[row, column]:
            taken[row : row + rows, column : column + columns] = 1
            places[at] = float(lefts[column]), float(middles[row])
    return places


def _spread(values: list[float], length: float) -> Array:
    """Fills the frame, unless all that differs is rounding."""
    centred = np.array(values) - (min(values) + max(values)) / 2
    return np.asarray(length / 2 + centred * (length - 2 * _MARGIN) / max(float(np.ptp(centred)), 1e-6))


def feature_name(result: Exploration, loading: Loading) -> str:
    """The likeness's features come described, as in 'the word "her"'. The other measures' are bare words."""
    return loading.feature if result.measure == "likeness" else f'"{loading.feature}"'


def _towards(result: Exploration, pattern: str, loadings: list[Loading], room: float = WIDTH / 2 - _LEFT) -> str:
    names = [re.sub(r'^the \w+ (?=")', "", feature_name(result, each)) for each in loadings[:_FEATURES]]
    while text_width(said := pattern.format("more " + " · ".join(names)), 11) > room and names:
        names.pop()
    return said if names else ""

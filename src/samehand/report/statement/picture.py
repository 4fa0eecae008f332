"""A chart of lines as a PNG, which every word processor draws alike."""

import math
from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from samehand.report.html.charts import Chart, Series
from samehand.report.html.drawing import COLOURS, INK, RULE

# Pillow does not smooth lines, so the picture has about 300 pixels to the printed inch.
_SCALE = 3
_LEGEND, _DASH, _GAP = 24, 6, 3
Point = tuple[float, float]


def picture(chart: Chart) -> bytes:
    image = Image.new("RGB", (_SCALE * chart.width, _SCALE * (chart.height + _LEGEND)), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(13 * _SCALE)

    def line(points: Sequence[Point], colour: str, width: float) -> None:
        pen.line([(_SCALE * x, _SCALE * y) for x, y in points], colour, round(_SCALE * width), "curve")

    def text(x: float, y: float, words: str, anchor: str = "mm") -> None:
        pen.text((_SCALE * x, _SCALE * y), words, INK, font, anchor)

    def curve(points: Sequence[Point], series: Series) -> None:
        dashed = series.style == "different"
        for part in _dashes(points) if dashed else [points]:
            line(part, COLOURS[dashed], 2)

    left, right = chart.across(chart.x.low), chart.across(chart.x.high)
    bottom, top = chart.up(chart.y.low), chart.up(chart.y.high)
    for place, label in chart.x.ticks.items():
        line([(chart.across(place), top), (chart.across(place), bottom)], RULE, 0.7)
        text(chart.across(place), bottom + 13, label)
    for place, label in chart.y.ticks.items():
        line([(left, chart.up(place)), (right, chart.up(place))], RULE, 0.7)
        text(left - 6, chart.up(place), label, "rm")
    text((left + right) / 2, bottom + 33, chart.x.label)
    upright = Image.new("RGB", (image.height, 18 * _SCALE), "white")
    ImageDraw.Draw(upright).text(
        (image.height - _SCALE * (top + bottom) / 2, 9 * _SCALE), chart.y.label, INK, font, "mm"
    )
    image.paste(upright.rotate(90, expand=True))
    for at, series in enumerate(chart.series):
        curve([(chart.across(x), chart.up(y)) for x, y in series.points], series)
        x, y = left + 60 + at * (right - left - 60) / len(chart.series), chart.height + _LEGEND / 2
        curve([(x, y), (x + 25, y)], series)
        text(x + 32, y, series.name, "lm")
    for place, label in chart.marks.items():
        line([(chart.across(place), top - 4), (chart.across(place), bottom)], INK, 1.7)
        half = font.getlength(label) / _SCALE / 2
        text(min(chart.across(place), chart.width - half - 2), top - 14, label)
    saved = BytesIO()
    image.save(saved, "PNG", compress_level=3)
    return saved.getvalue()


def _dashes(points: Sequence[Point]) -> list[list[Point]]:
    """The pattern runs on round corners, since a curve's steps are shorter than a dash."""
    dashes: list[list[Point]] = [[]]
    travelled = 0.0
    for (x, y), end in pairwise(points):
        length = math.dist((x, y), end)
        steps = math.ceil(2 * length)
        for step in range(steps):
            travelled += length / steps
            if travelled % (_DASH + _GAP) < _DASH:
                dashes[-1].append((x + (end[0] - x) * step / steps, y + (end[1] - y) * step / steps))
            elif dashes[-1]:
                dashes.append([])
    return [dash for dash in dashes if len(dash) > 1]

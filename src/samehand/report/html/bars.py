"""Two lists of bars, back to back."""

from samehand.report.html.drawing import COLOURS, SOFT, WIDTH, Drawing, Drawn, shortened

_ROW, _TOP, _LABELS, _LONGEST = 18, 38, 135, 225


def opposed_bars(title: str, sides: dict[str, list[tuple[str, float, bool]]], number_format: str) -> Drawn:
    """Each of the two sides has a label, a length and whether to fill it, for every bar."""
    drawing = Drawing(title)
    longest = max((value for bars in sides.values() for _, value, _ in bars), default=0) or 1
    for (name, bars), way, colour in zip(sides.items(), (-1, 1), COLOURS, strict=False):
        outward, inward = ("end", "start") if way < 0 else ("start", "end")
        base = WIDTH / 2 + way * _LABELS
        drawing.text(base, 14, f"{shortened(name, 28)} prefers", 13, colour, outward)
        for row, (label, value, filled) in enumerate(bars):
            y, tip = _TOP + row * _ROW, base + way * _LONGEST * value / longest
            drawing.polygon((base, y - 6), (tip, y - 6), (tip, y + 6), (base, y + 6), colour=colour, hollow=not filled)
            drawing.text(base - way * 6, y, shortened(label, 18), anchor=inward)
            drawing.text(tip + way * 5, y, format(value, number_format), 11, SOFT, outward)
    return drawing.finished(_TOP + _ROW * max(map(len, sides.values())))

"""SVG that needs no stylesheet, so that one figure serves in a report and as a file."""

import math
import re
from dataclasses import dataclass, field
from html import escape
from unicodedata import east_asian_width

from samehand.report.plain import harmless

INK, SOFT, RULE = "#1c2127", "#56606b", "#d5dae0"
WIDTH = 820
# From Okabe and Ito's and Paul Tol's palettes for colour-blind readers: those dark enough for lettering.
COLOURS = ("#0072b2", "#c85200", "#117733", "#aa4499", "#332288", "#8a6d00", "#882255")
# Corners, turn in degrees, and how far every second corner reaches. Six shapes, filled or hollow, and seven colours
# make 84 marks, of which the first twelve differ without colour.
_SHAPES = ((16, 0, 1), (3, 0, 1), (4, 45, 1), (4, 0, 1), (3, 180, 1), (10, 0, 0.45))
_NOT_XML = re.compile("[\n\ufffe\uffff]")


@dataclass(frozen=True)
class Mark:
    colour: str = SOFT
    shape: int | None = None
    """None is a small dot, for a text with no author."""
    hollow: bool = False

    @classmethod
    def number(cls, at: int) -> "Mark":
        return cls(COLOURS[at % len(COLOURS)], at % len(_SHAPES), at // len(_SHAPES) % 2 == 1)


@dataclass
class Drawn:
    """A finished drawing."""

    title: str
    svg: str
    strip: list[tuple[str, int, str]] = field(default_factory=list)
    """What a phone shows in its place, if anything: the name, size and colour of each part of one bar."""


def text_width(text: str, size: float) -> float:
    """A generous estimate, since the reader's font is unknown."""
    return size * sum(1 if east_asian_width(c) in "WF" else 0.74 if c.isupper() else 0.55 for c in harmless(text))


def shortened(text: str, most: int) -> str:
    """Both ends stay, since names often differ only in a last number."""
    return text if len(text) <= most else f"{text[: most - 1 - most // 3]}…{text[-(most // 3) :]}"


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub(" ", harmless(text)))


@dataclass
class Drawing:
    title: str
    parts: list[str] = field(default_factory=list)

    def line(self, *points: tuple[float, float], colour: str = SOFT, width: float = 1, dashed: bool = False) -> None:
        self.parts.append(
            f'<polyline points="{_points(*points)}" fill="none" stroke="{colour}" stroke-width="{width}"'
            + ' stroke-dasharray="4 3"' * dashed
            + "/>"
        )

    def polygon(self, *points: tuple[float, float], colour: str, hollow: bool = False, tip: str = "") -> None:
        self.parts.append(
            f'<polygon points="{_points(*points)}" fill="{"#fff" if hollow else colour}" stroke="{colour}" '
            f'stroke-width="1.3">{f"<title>{_escaped(tip)}</title>" * bool(tip)}</polygon>'
        )

    def mark(self, x: float, y: float, mark: Mark, tip: str = "") -> None:
        corners, turn, inner = _SHAPES[mark.shape or 0]
        radius = 2 if mark.shape is None else 3.4 if corners > 10 else 4.4
        reaches = [radius * (inner if at % 2 else 1) for at in range(corners)]
        angles = [math.radians(turn + 360 * at / corners) for at in range(corners)]
        points = [(x + r * math.sin(a), y - r * math.cos(a)) for r, a in zip(reaches, angles, strict=True)]
        self.polygon(*points, colour=mark.colour, hollow=mark.hollow, tip=tip)

    def text(
        self, x: float, y: float, text: str, size: float = 12, colour: str = INK, anchor: str = "start", turn: int = 0
    ) -> None:
        """``y`` is the middle of the line."""
        self.parts.append(
            f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" text-anchor="{anchor}" '
            f'style="font-size:{size}px;fill:{colour}"'
            + f' transform="rotate({turn} {x:.1f} {y:.1f})"' * bool(turn)
            + f">{_escaped(text)}</text>"
        )

    def legend(self, y: float, marks: dict[str, Mark]) -> float:
        """Returns the height at which it ends."""
        x = 12.0
        for name, mark in marks.items():
            label = shortened(name, 40)
            if x + (width := 26 + text_width(label, 11)) > WIDTH:
                x, y = 12, y + 16
            self.mark(x, y, mark)
            self.text(x + 9, y, label, 11, mark.colour)
            x += width
        return y + 14 * bool(marks)

    def finished(self, height: float) -> Drawn:
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height:.0f}" '
            f'viewBox="0 0 {WIDTH} {height:.0f}" role="img" font-family="Helvetica, Arial, sans-serif">'
            f'<title>{_escaped(self.title)}</title><rect width="100%" height="100%" fill="#fff"/>\n'
            + "\n".join(self.parts)
            + "\n</svg>\n"
        )
        return Drawn(self.title, svg)


def _points(*points: tuple[float, float]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)

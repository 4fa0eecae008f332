"""The short answer with which every report opens, and which is all that a terminal shows unless asked."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import islice

from samehand.core.notices import Notice
from samehand.report import cautions, plain
from samehand.report.blocks import Block, Blocks, InTerminal, Items, Paragraph, Section, Strong, Warnings, chosen

MOST_LINES = 30
_MOST_ITEMS, _FEW_ITEMS = 6, 3


@dataclass
class Answer:
    """In words that a teacher could read to a student."""

    finding: str
    _: KW_ONLY
    how_often_wrong: str = ""
    reasons: Blocks = ()
    """Most telling first. Where room is short, lists are cut and then the last blocks are dropped."""
    advice: str = ""
    warnings: Sequence[Notice] = ()
    style: str = ""

    def opening(self) -> Blocks:
        """The answer as one block, and then the start of the details."""
        for warnings, reasons in self._ever_shorter():
            blocks = self._blocks(warnings, reasons)
            if fits(blocks):
                break
        yield Section("", blocks)
        yield Paragraph("Details", "divide", with_next=True)
        said_in_full = {notice.message for notice in self.warnings} <= set(warnings)
        # A terminal adds their codes, and a page would only repeat them.
        yield InTerminal([Warnings(self.warnings)]) if said_in_full else Warnings(self.warnings)

    def _ever_shorter(self) -> Iterator[tuple[list[str], list[Block]]]:
        """The reasons give way before any warning that bears on the finding does."""
        reasons = list(chosen(self.reasons, on_page=False))
        full, brief = cautions.in_full(self.warnings), cautions.in_brief(self.warnings)
        for most in range(_MOST_ITEMS, _FEW_ITEMS - 1, -1):
            yield full, _cut(reasons, most)
        for most in range(_MOST_ITEMS, 0, -1):
            yield brief, _cut(reasons, most)
        for kept in reversed(range(len(reasons) + 1)):
            yield [" ".join(brief)], _cut(reasons[:kept], 1)
        for kept in reversed(range(len(brief))):
            yield [" ".join([*brief[:kept], f"Read the {len(brief) - kept} other warnings in the details."])], []

    def _blocks(self, warnings: list[str], reasons: list[Block]) -> list[Block]:
        return [
            Paragraph(self.finding, f"finding {self.style}".strip()),
            _labelled("How often this is wrong", self.how_often_wrong),
            Warnings([Notice("", message) for message in warnings if message]),
            *reasons,
            _labelled("What to do next", self.advice),
        ]


def fits(blocks: Blocks) -> bool:
    return plain.height([*blocks, plain.MORE]) <= MOST_LINES


def text(description: Blocks, *, details: bool = False) -> str:
    """For a terminal. A description's first block is its short answer, and the others are made only if wanted."""
    if details:
        return plain.draw(description)
    first, *more = islice(description, 2)
    return plain.draw([first, plain.MORE] if more else [first])


def _labelled(label: str, words: str) -> Paragraph:
    return Paragraph((Strong(f"{label}: "), words) if words else "")


def _cut(blocks: Blocks, most: int) -> list[Block]:
    """With no list longer than ``most``. A list that was cut says so in its title."""
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Section):
            kept.append(replace(block, blocks=_cut(block.blocks, most)))
        elif isinstance(block, Items) and len(block.items) > most:
            kept.append(
                replace(block, title=f"{block.title} ({most} of {len(block.items):,})", items=block.items[:most])
            )
        else:
            kept.append(block)
    return kept

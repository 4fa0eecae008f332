"""A tree of texts, drawn with its root at the left and a line for each text."""

import math

from samehand.report.html.drawing import INK, RULE, SOFT, WIDTH, Drawing, Drawn, Mark, shortened, text_width
from samehand.report.trees import Tree

_LEFT, _LETTERS, _LONGEST_LABEL = 24, 11, 44
# Rows close up until a hundred fit a printed page.
_LOOSEST_ROW, _TIGHTEST_ROW, _PAGE = 18, 11.5, 1000
_FIRM_SUPPORT = 0.9


def tree_figure(
    title: str, tree: Tree, marks: list[Mark], notes: list[str], legend: dict[str, Mark], scale: str = ""
) -> Drawn:
    """``notes`` go in a column after the labels, and ``scale`` names the heights, if they are distances."""
    drawing, leaves = Drawing(title), tree.leaves()
    labels = [shortened(label, _LONGEST_LABEL) for label in tree.labels]
    notes_at = WIDTH - 6 - max(text_width(note, 10) for note in notes)
    right = max(WIDTH / 4, notes_at - 22 - max(text_width(label, _LETTERS) for label in labels))
    row = min(_LOOSEST_ROW, max(_TIGHTEST_ROW, _PAGE / len(leaves)))
    top, highest = drawing.legend(12, legend) + (44 if scale else 10), max(tree.heights) or 1
    bottom = top + row * len(leaves)
    xs = [right - (right - _LEFT) * height / highest for height in tree.heights]
    ys = {leaf: top + row * at for at, leaf in enumerate(leaves)}
    if scale:
        drawing.text((_LEFT + right) / 2, top - 34, scale, 11, SOFT, "middle")
        for tick in _ticks(highest):
            x = right - (right - _LEFT) * tick / highest
            drawing.line((x, top - 10), (x, bottom - row / 2), colour=RULE, width=0.6)
            drawing.text(x, top - 18, f"{tick:g}", 10, SOFT, "middle")
    # A branch has a colour while all its texts have one author.
    owners: list[Mark | None] = list(marks)
    for node in range(len(leaves), len(tree.children)):
        children = tree.children[node]
        ys[node] = (ys[children[0]] + ys[children[-1]]) / 2
        owners.append(owners[children[0]] if len({owners[child] for child in children}) == 1 else None)
        drawing.line(*((xs[node], ys[children[end]]) for end in (0, -1)), colour=(owners[node] or Mark()).colour)
        for child in children:
            support, colour = (tree.supports or {}).get(child), (owners[child] or Mark()).colour
            firm = support is not None and support >= _FIRM_SUPPORT
            drawing.line((xs[node], ys[child]), (xs[child], ys[child]), colour=colour, width=2.2 if firm else 1)
            if support is not None:
                drawing.text(xs[child] - 3, ys[child] - 6, f"{100 * support:.0f}", 10, INK, "end")
    for leaf in leaves:
        drawing.mark(right + 6, ys[leaf], marks[leaf], tree.labels[leaf])
        drawing.text(right + 15, ys[leaf], labels[leaf], _LETTERS, marks[leaf].colour)
        drawing.text(notes_at, ys[leaf], notes[leaf], 10, SOFT)
    return drawing.finished(bottom)


def _ticks(highest: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10(highest / 6))
    step = next(size * power for size in (1, 2, 5, 10) if highest / (size * power) <= 6.01)
    return [step * at for at in range(int(highest / step) + 1)]

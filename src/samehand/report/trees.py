"""Trees of texts, in one form for drawing and for Newick. Nothing recurses, since a tree may be as deep as wide."""

import re
from dataclasses import dataclass
from typing import Self

from samehand.jobs.explore.results import Exploration
from samehand.report.plain import cell_text


@dataclass
class Tree:
    """Nodes are the texts and then the forks, each after its children."""

    labels: list[str]
    children: list[list[int]]
    heights: list[float]
    supports: dict[int, float] | None = None
    """Only a consensus has these, and its heights only count forks."""

    @classmethod
    def dendrogram(cls, result: Exploration) -> Self:
        labels = [text.label for text in result.texts]
        children: list[list[int]] = [[] for _ in labels]
        children += [[join.left, join.right] for join in result.tree]
        return cls(labels, children, [0.0] * len(labels) + [join.height for join in result.tree])

    @classmethod
    def consensus(cls, result: Exploration) -> Self:
        """Its texts keep the dendrogram's order as far as they can."""
        labels = [text.label for text in result.texts]
        rows = {text: row for row, text in enumerate(cls.dendrogram(result).leaves())}
        children: list[list[int]] = [[] for _ in labels]
        heights = [0.0] * len(labels)
        for node, branch in enumerate(result.consensus, len(labels)):
            children.append(sorted(branch.children, key=rows.__getitem__))
            rows[node] = rows[children[-1][0]]
            heights.append(1 + max(heights[child] for child in branch.children))
        supports = {node: branch.support for node, branch in enumerate(result.consensus[:-1], len(labels))}
        return cls(labels, children, heights, supports)

    def leaves(self) -> list[int]:
        order, waiting = [], [len(self.children) - 1]
        while waiting:
            if (node := waiting.pop()) < len(self.labels):
                order.append(node)
            waiting += reversed(self.children[node])
        return order

    def newick(self) -> str:
        """Readers turn an unquoted underscore into a space, and R's ape loses a name with a doubled quote."""
        names = (cell_text(label).replace("'", "\N{RIGHT SINGLE QUOTATION MARK}") for label in self.labels)
        written = {
            at: name if re.fullmatch(r"(?:[^\W_]|[.-])+", name) else f"'{name}'" for at, name in enumerate(names)
        }
        for node in range(len(self.labels), len(self.children)):
            inside = ",".join(
                written.pop(child) + f":{self.heights[node] - self.heights[child]:.6g}" * (self.supports is None)
                for child in self.children[node]
            )
            support = (self.supports or {}).get(node)
            written[node] = f"({inside})" + ("" if support is None else f"{100 * support:.0f}")
        return written[len(self.children) - 1] + ";\n"

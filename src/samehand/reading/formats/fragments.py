"""A document as stretches of text, each the author's own or of a kind that is left out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from samehand.core.errors import InputError

OWN = ""
FURNITURE = "page headers, footers and numbers"
COMMENTS = "comments"
DELETIONS = "tracked deletions"
NOTES = "footnotes"
CODE = "code"
QUOTATIONS = "block quotations"
REPLIES = "quoted replies"
SIGNATURE = "signature"
REFERENCES = "reference list"
BOILERPLATE = "Project Gutenberg boilerplate"
CONTENTS = "table of contents"
FRONT_MATTER = "front matter"
INDENTED = "indented"

BREAK = "\n\n"
MAX_DEPTH = 200
# Past this share of a document, indenting is the layout and does not mark quotations.
MOST_INDENTED_SHARE = 0.4


class Fragment(NamedTuple):
    text: str
    kind: str = OWN


@dataclass(frozen=True)
class TreeRules:
    """How to read one kind of markup."""

    blocks: frozenset[str]
    kind_of: Callable[[Any], str | None]
    """An element's kind, OWN to inherit its parent's, or None if it holds no text."""
    stands_for: dict[str, str]
    """Empty elements that stand for characters."""
    holds_text: Callable[[str], bool] = lambda _: True


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def fragments_of(element: Any, rules: TreeRules, outer: str = OWN, depth: int = 0) -> Iterator[Fragment]:
    if depth > MAX_DEPTH:
        raise InputError(f"is nested more than {MAX_DEPTH} levels deep. Save it as plain text.")
    name = local_name(element)
    own = rules.kind_of(element) if name else None
    if own is None:
        return
    kind, edge = outer or own, Fragment(BREAK if name in rules.blocks else "", outer)
    yield edge
    yield Fragment(rules.stands_for.get(name) or (element.text or "") * rules.holds_text(name), kind)
    for child in element:
        yield from fragments_of(child, rules, kind, depth + 1)
        yield Fragment((child.tail or "") * rules.holds_text(name), kind)
    yield edge


def indented_as_quotations(fragments: list[Fragment]) -> list[Fragment]:
    """Decide what the fragments marked INDENTED are."""
    sizes = {kind: sum(len(f.text) for f in fragments if f.kind == kind) for kind in (OWN, INDENTED)}
    kind = QUOTATIONS if sizes[INDENTED] <= MOST_INDENTED_SHARE * sum(sizes.values()) else OWN
    return [Fragment(fragment.text, kind) if fragment.kind == INDENTED else fragment for fragment in fragments]


def kind_of_style(name: str) -> str:
    """What word processors' paragraph styles say, by their English names, which files store in every locale."""
    name = name.lower().replace("_20_", "").replace(" ", "")
    if "quot" in name or name in ("blocktext", "zitat", "citaat", "cita", "citation"):
        return QUOTATIONS
    if "preformatted" in name or name in ("sourcecode", "code", "codeblock"):
        return CODE
    return REFERENCES if name.startswith("bibliograph") else CONTENTS if name.startswith(("toc", "contents")) else OWN

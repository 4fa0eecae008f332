"""A document as stretches of text, each the author's own or of a kind that is left out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from samehand.core.errors import InputError

Key = TypeVar("Key")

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
BACK_MATTER = "back matter"
CAPTIONS = "captions"
FORM = "a learning platform's heading"
RETWEETS = "retweeted messages"
FORWARDED = "forwarded and quoted messages"
CHAT_NOTICES = "notices and attachments"
OTHER_PEOPLE = "other people's messages"
OTHER_DATES = "messages of other dates"
UNDATED = "messages without a date"
INDENTED = "indented"
UNNAMED = "an unnamed writer"
RECEIPT = "is Blackboard's receipt for a hand-in, with nothing typed into it."

BREAK = "\n\n"
MAX_DEPTH = 200
TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep. Save it as plain text."
# Past this share of a document, indenting is the layout and does not mark quotations.
MOST_INDENTED_SHARE = 0.4
LEAST_QUOTE_INDENT_POINTS = 20
CODE_MARK = re.compile(r"[{}=<>\\|$]|\w[(\[_]\w|\(\)| --?[a-z]")
SENTENCE_END = re.compile(r"[^\W\d][.!?…:][\"'”’»)*_]{0,3}(?:\s|$)")
_STYLES = {
    QUOTATIONS: r".*quot.*|blocktext|zitat|citaat|cita|citation",
    CODE: r".*preformatted.*|sourcecode|code|codeblock",
    REFERENCES: r"(?:endnote)?bibliograph.*",
    CONTENTS: r"(?:toc|contents|tableof|index\d).*",
    CAPTIONS: r"(?:image|table)?caption",
}
_POINTS = {"in": 72, "cm": 28.35, "mm": 2.835, "pt": 1, "pc": 12, "": 1 / 20}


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
    embedded: Callable[[Any], list[Fragment]] = lambda _: []
    """What an element brings in from elsewhere."""


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def fragments_of(element: Any, rules: TreeRules, outer: str = OWN, depth: int = 0) -> Iterator[Fragment]:
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    name = local_name(element)
    own = rules.kind_of(element) if name else None
    if own is None:
        return
    # Indented text may yet prove to be the author's, but a deletion or note inside it is not.
    kind = own or outer if outer == INDENTED else outer or own
    edge = Fragment(BREAK if name in rules.blocks else "", outer)
    yield edge
    for fragment in rules.embedded(element):
        yield Fragment(fragment.text, fragment.kind or kind)
    yield Fragment(rules.stands_for.get(name) or (element.text or "") * rules.holds_text(name), kind)
    for child in element:
        yield from fragments_of(child, rules, kind, depth + 1)
        yield Fragment((child.tail or "") * rules.holds_text(name), kind)
    if edge.text and kind != outer:
        # Or its last word and the next such block's first would be counted as one.
        yield Fragment("\n", kind)
    yield edge


def lengths(texts: Iterable[tuple[Key, str]]) -> Counter[Key]:
    """The number of characters under each key."""
    sizes: Counter[Key] = Counter()
    for key, text in texts:
        sizes[key] += len(text)
    return sizes


def settle_layout(fragments: list[Fragment]) -> list[Fragment]:
    """Indents mark quotations, and a typewriter style marks code, unless that is how the prose itself is laid out."""
    sizes = lengths((kind, text) for text, kind in fragments)
    most = MOST_INDENTED_SHARE * (sizes[OWN] + sizes[INDENTED] + sizes[CODE])
    typed = sizes[CODE] > most and is_prose("".join(text for text, kind in fragments if kind == CODE))
    kinds = {INDENTED: OWN if sizes[INDENTED] > most else QUOTATIONS, CODE: OWN if typed else CODE}
    return [Fragment(text, kinds.get(kind, kind)) for text, kind in fragments]


def is_prose(text: str) -> bool:
    # A guess: code has one of these marks in every few words, and prose hardly any.
    return bool(SENTENCE_END.search(text)) and 15 * len(CODE_MARK.findall(text)) < len(text.split())


def points(length: str) -> float:
    """A length without a unit is in Word's twentieths of a point."""
    found = re.fullmatch(r"(\d{1,9}(?:\.\d*)?)(in|cm|mm|pt|pc|)", length)
    return float(found[1]) * _POINTS[found[2]] if found else 0


def kinds_of_insertions(written: Iterable[tuple[str, str]], creator: str) -> dict[str, str]:
    """The kind of each other writer's tracked insertions. ``written`` has each writer, if tracked, and text."""
    # Whoever typed every word with tracking on is the author, even in a file that someone else made.
    sizes = lengths(written)
    total, creator = sizes.total(), creator.strip().casefold()
    return {
        writer: f"tracked insertions by {' '.join(writer[:60].split())}"
        for writer, size in sizes.items()
        if writer and writer.strip().casefold() != creator and size < total
    }


def kinds_of_styles(names: dict[str, str], parents: dict[str, str]) -> dict[str, str]:
    """A style whose name says nothing has the kind of the style that it is based on."""
    kinds: dict[str, str] = {}
    for style in names:
        chain = []
        while style and style not in kinds:
            chain.append(style)
            kinds[style] = kind_of_style(names.get(style, style))
            style = style if kinds[style] else parents.get(style, "")
        kinds |= dict.fromkeys(chain, kinds.get(style, OWN))
    return kinds


def kind_of_style(name: str) -> str:
    """What word processors' paragraph styles say, by their English names, which files store in every locale."""
    name = name.lower().replace("_20_", "").replace(" ", "")
    return next((kind for kind, names in _STYLES.items() if re.fullmatch(names, name)), OWN)

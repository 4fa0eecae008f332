"""What a description of a result is made of. Blocks hold users' text as it is, and each drawer makes it safe."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, Protocol, Self

from samehand.core.notices import Notice


class Strong(str):
    """In bold."""


class Code(str):
    """In letters of one width."""


class Blank(str):
    """What the reader has still to write: highlighted, in brackets."""


class Break(str):
    """The end of a line."""


class Tagged(str):
    """An element on a page, and plain words elsewhere."""

    tag: str
    attributes: dict[str, object]

    def __new__(cls, text: str, tag: str, attributes: dict[str, object]) -> Self:
        tagged = super().__new__(cls, text)
        tagged.tag, tagged.attributes = tag, attributes
        return tagged


class Quoted(tuple[str, ...]):
    """The parts of a passage, which runs in its own script's direction."""


Text = str | tuple[str, ...]
Rows = Sequence[Sequence[object]]


@dataclass
class Paragraph:
    text: Text
    style: str = ""
    """A hint, such as "finding" or "soft". A drawer ignores those that it does not know."""
    with_next: bool = False


@dataclass
class Items:
    title: str
    items: Sequence[Text]
    aligned: bool = False
    """The items line up by their spaces, so they are never wrapped."""


@dataclass
class Warnings:
    notices: Sequence[Notice]


@dataclass
class Facts:
    pairs: Mapping[str, Text]


@dataclass
class Bars:
    """A table's last column: a bar for each row, from -1 to 1."""

    low: str
    high: str
    sizes: Sequence[float]


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: Rows
    _: KW_ONLY
    style: Literal["", "context", "turned"] = ""
    """On a page, the last two have no header, and their first cells name the rows."""
    most: int | None = None
    """Rows in a terminal."""
    shares: Sequence[float] = ()
    """Of a printed page's width."""
    bars: Bars | None = None
    flagged: Sequence[int] = ()
    below: "Callable[[int], Blocks] | None" = None
    """What a page puts under a row."""


class Picture(Protocol):
    """A chart, a drawing or a scale."""

    title: str


@dataclass
class Figure:
    picture: Picture
    caption: str
    description: str = ""
    """For a reader who cannot see it, where the title is not enough."""


@dataclass
class Section:
    title: Text
    blocks: "Blocks"
    style: str = ""
    fold: Literal["", "open", "closed"] = ""
    colour: str = ""


@dataclass
class OnPage:
    """What only a page or a document has room for. It is made only if it is drawn."""

    make: "Callable[[], Blocks]"


@dataclass
class InTerminal:
    """What stands in for that in a terminal."""

    blocks: "Blocks"


Block = Paragraph | Items | Warnings | Facts | Table | Figure | Section | OnPage | InTerminal
Blocks = Iterable[Block]


def chosen(blocks: Blocks, *, on_page: bool) -> Iterator[Block]:
    """The blocks for a page or for a terminal, without those that are empty."""
    for block in blocks:
        match block:
            case OnPage():
                yield from chosen(block.make() if on_page else (), on_page=on_page)
            case InTerminal():
                yield from chosen(() if on_page else block.blocks, on_page=on_page)
            case Section():
                if inner := list(chosen(block.blocks, on_page=on_page)):
                    yield replace(block, blocks=inner)
            case Paragraph(content) | Items(_, content) | Warnings(content) | Facts(content) | Table(_, _, content):
                if any(content):
                    yield block
            case Figure() if on_page:
                yield block

"""Explains each term of art beside the block of a page that first uses it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from samehand.report import blocks as b
from samehand.report.plain import cell_text

# By name: a pattern for its uses, and its meaning.
TERMS = {
    "Likelihood ratio": (
        r"ratios?",
        "how many times as likely the texts' style is from one writer as from two. Above 1 it points to one writer, "
        "and below 1 to two. It is not the chance that someone wrote a text.",
    ),
    "Reference": (
        r"(a|the|no|your) reference",
        "texts by other people, which show what is usual in this kind of writing.",
    ),
    "Validation": (
        r"validat(ed|ion)|held.out",
        "a test on texts whose writers are known, and which were held out of what the method learned from.",
    ),
    "Calibration": (
        r"calibrat\w+",
        "turning a score into a ratio, by how such scores fell when the writers were known.",
    ),
    "Cllr": (r"Cllr(?! is)", "a measure of error, where 0 is perfect and 1 is no better than giving no answer."),
    "AUC": (r"AUC", "how often a case with one writer scores above a case with two. 1 is always, and 0.5 is chance."),
    "Prior": (r"a prior", "how probable something is thought to be before the style is looked at."),
    "Error rate": (r"ratio error rate", "the share of honest texts that would stand out at least this much."),
    "Window": (r"(single|each) windows?", "a run of consecutive words that is weighed on its own."),
    "90% range": (r"90% ranges?", "the words between which a change should lie nine times in ten, if there is one."),
    "Features": (r"features", "the things that are counted, such as words, runs of letters and punctuation."),
    "Dendrogram": (r"dendrogram", "a tree that joins the most alike texts first."),
    "SHA-256": (r"SHA-256", "a fingerprint of a file, by which anyone can check that they have the same one."),
}


def explained(blocks: b.Blocks) -> list[b.Block]:
    """The short answer stays as short as it is in a terminal, so its terms open the details."""
    listed, left = list(b.chosen(blocks, on_page=True)), dict(TERMS)
    divides = (at for at, block in enumerate(listed, 1) if isinstance(block, b.Paragraph) and block.style == "divide")
    short = listed[: next(divides, 0)]
    return [*short, *_notes(b.Section("", short), left), *_explained(listed[len(short) :], left)]


def _notes(block: b.Block, left: dict[str, tuple[str, str]]) -> list[b.Paragraph]:
    """On those terms of the block that are ``left`` to explain, from which they are taken."""
    words = cell_text(_own_words(block))
    used = [name for name, (uses, _) in left.items() if re.search(rf"\b({uses})\b", words, re.IGNORECASE)]
    return [b.Paragraph((b.Strong(f"{name}: "), left.pop(name)[1]), "soft term") for name in used]


def _explained(blocks: b.Blocks, left: dict[str, tuple[str, str]]) -> Iterator[b.Block]:
    for block in b.chosen(blocks, on_page=True):
        if isinstance(block, b.Section) and block.fold != "closed":
            yield replace(block, blocks=list(_explained(block.blocks, left)))
        elif (notes := _notes(block, left)) and isinstance(block, b.Table):
            # The foot of a long table is too far from its header.
            yield from (b.Section(block.title, notes), replace(block, title=""))
        else:
            yield from (block, *notes)


def _own_words(block: b.Block) -> object:
    """Without the passages and rows that hold a user's text."""
    match block:
        case b.Paragraph(text) if not isinstance(text, b.Quoted):
            return text
        case b.Items(title, items):
            return (title, *(item for item in items if isinstance(item, str)))
        case b.Warnings(notices):
            return tuple(notice.message for notice in notices)
        case b.Facts(pairs):
            return tuple(pairs.items())
        case b.Table(title, header):
            return (title, *header)
        case b.Figure(picture, caption):
            return picture.title, caption
        case b.Section(_, inner, fold=""):
            return tuple(map(_own_words, inner))
    return ""

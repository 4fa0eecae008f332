"""Which texts of a corpus can be explored, and what to call them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from samehand.core.errors import InputError
from samehand.core.notices import Notice, skipped_notices
from samehand.core.problems import Corpus, Document
from samehand.core.progress import track
from samehand.core.spelling import command, option
from samehand.jobs.shared.case import LEAST_WORDS, without_form
from samehand.text.language import get_language, length_unit, other_language, scaled
from samehand.text.repeats import repeated_pairs
from samehand.text.tokens import tokenise

LEAST_TEXTS = 3
# Tables of all pairs grow with the square of this.
MOST_TEXTS = 2000
_MOST_NAMED = 5


def require_texts(corpus: Corpus) -> None:
    if corpus.problems and not corpus.documents:
        raise InputError(f"{corpus.source}: holds verification problems. Give a folder or a table of texts.")
    require_count(corpus.source, len(corpus.documents))


def require_count(source: str, texts: int) -> None:
    if not LEAST_TEXTS <= texts <= MOST_TEXTS:
        fix = f"Add texts, or compare two with {command('verify')}" if texts < LEAST_TEXTS else "Give a part of it"
        raise InputError(
            f"{source}: exploring needs {LEAST_TEXTS} to {MOST_TEXTS:,} texts, and this has {texts:,}. {fix}."
        )


def usable(corpus: Corpus, language: str, sample: int | None) -> tuple[list[Document], list[Notice]]:
    """A sample is taken from the middle of each text, away from prefaces and indexes."""
    kept, skipped, least = [], {}, sample or scaled(LEAST_WORDS, language)
    for document in track(without_form(corpus.documents, language), "Checking texts", len(corpus.documents)):
        tokens = tokenise(document.text, language)
        if tokens.words < least:
            skipped[document.place] = f"it has {tokens.words:,} {length_unit(language)}, and {least:,} are needed."
        elif found := other_language([document.text], language):
            skipped[document.place] = f"it is in {get_language(found).name}."
        elif sample:
            start = (tokens.words - sample) // 2
            kept.append(replace(document, text=tokens.excerpt(start, start + sample)))
        else:
            kept.append(document)
    if len(kept) < LEAST_TEXTS:
        place, why = next(iter(skipped.items()))
        raise InputError(
            f"{corpus.source}: exploring needs {LEAST_TEXTS} texts, and {len(kept)} can be used. {place} cannot: {why} "
            + (
                f"Give a smaller {option('--sample')}."
                if sample
                else f"Add longer texts in {get_language(language).name}."
            )
        )
    return kept, skipped_notices(skipped)


def repeat_notices(documents: Sequence[Document], labels: Sequence[str], language: str) -> list[Notice]:
    # Exact copies are set aside first, since a thousand of them would make half a million pairs.
    first: dict[str, int] = {}
    pairs = [(first[d.text], at) for at, d in enumerate(documents) if first.setdefault(d.text, at) != at]
    places = list(first.values())
    pairs += [(places[one], places[other]) for one, other in repeated_pairs(list(first), language)]
    named = "; ".join(f"{labels[one]} and {labels[other]}" for one, other in pairs[:_MOST_NAMED])
    more = f"; and {len(pairs) - _MOST_NAMED:,} more" * (len(pairs) > _MOST_NAMED)
    message = f"Some texts repeat each other, so they lie together whoever wrote them: {named}{more}. Keep one of each."
    return [Notice("repeated_texts", message)] * bool(pairs)


def labels_of(documents: Sequence[Document]) -> list[str]:
    """Author_Title, as stylo has it, and numbered where that is not enough."""
    names = []
    for document in documents:
        name = PurePath(document.name).stem + ("" if document.line is None else f"_{document.line}")
        author = document.author or ""
        names.append(name if name.casefold().startswith(author.casefold()) else f"{author}_{name}")
    uses, taken, labels = Counter(names), set(names), []
    for name in names:
        label, number = name, 0
        while uses[name] > 1 and label in taken:
            number += 1
            label = f"{name}_{number}"
        taken.add(label)
        labels.append(label)
    return labels

"""Makes a case fit to weigh: no duplicates, no copied passages, one language, enough words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

from samehand.core.errors import InputError
from samehand.core.notices import WEAK_AT_MOST, Notice
from samehand.core.problems import Corpus, Document, grouped
from samehand.core.spelling import first_few
from samehand.reading.files import MOST_CHARACTERS
from samehand.text.language import (
    UNDETERMINED,
    detect_language,
    get_language,
    languages_if_not,
    length_unit,
    may_agree,
    scaled,
)
from samehand.text.repeats import RepeatIndex, shingles, without_repeats
from samehand.text.shared import Shared, recurring_lines
from samehand.text.tokens import count_words

LEAST_WORDS = 50
# On less text than this the language detector is too often wrong to act on.
_WORDS_TO_DETECT = 40
_QUOTED_CHARACTERS = 80
LEAST_SHARERS = 3
# A guess: what is left of a text that several writers share is a name and a heading.
_LEAST_LEFT = 0.1


@dataclass(frozen=True, kw_only=True)
class Cut(Document):
    """A document with spaces in place of the words that it shares with others, or with masks on its content words."""

    whole: Document


def whole_of(document: Document) -> Document:
    return document.whole if isinstance(document, Cut) else document


def as_cut(document: Document, text: str) -> Cut:
    stated = {each.name: getattr(document, each.name) for each in fields(Document)}
    return replace(Cut(**stated, whole=whole_of(document)), text=text)


@dataclass
class Case:
    questioned: list[Document]
    known: list[Document]
    language: str
    notices: list[Notice] = field(default_factory=list)
    comparable: bool = True
    """False when the sides are in different languages."""


def texts_of(documents: Sequence[Document]) -> list[str]:
    return [document.text for document in documents]


def by_file(documents: Sequence[Document]) -> dict[str, list[Document]]:
    """A chat or a mailbox is one file of many documents."""
    return grouped(documents, lambda document: document.name)


def names_of(documents: Sequence[Document]) -> str:
    return first_few(list(by_file(documents)))


def require_words(
    documents: Sequence[Document], side: str, language: str = UNDETERMINED, after: str = "", names: str = ""
) -> None:
    if sum(len(document.text) for document in documents) > MOST_CHARACTERS:
        raise InputError(
            f"{names_of(documents)}: the {side} text is over the limit of {MOST_CHARACTERS:,} characters. Use a part."
        )
    if (words := count_words(texts_of(documents), language)) < scaled(LEAST_WORDS, language):
        if language == UNDETERMINED:
            language = detect_language(texts_of(documents))
        unit = length_unit(language)
        raise InputError(
            f"{names or names_of(documents)}: the {side} text is too short, with {words} {unit} in all{after}. "
            f"At least {scaled(LEAST_WORDS, language)} {unit} are needed, and {scaled(500, language):,} or more are "
            "much better."
        )


def pooled_notices(questioned: Sequence[Document]) -> list[Notice]:
    message = (
        f"{names_of(questioned)}: were weighed together, as one person's writing. If different people may have "
        "written them, give each alone."
    )
    return [Notice("questioned_pooled", message)] * (len(by_file(questioned)) > 1)


def require_authors(corpus: Corpus) -> dict[str, list[Document]]:
    if not (works := corpus.by_author()):
        raise InputError(
            f"{corpus.source}: does not say who wrote its texts. Give one folder an author, Author_Title files, "
            "or a table with an author column."
        )
    return works


def build_case(
    questioned: list[Document], known: list[Document], language: str, elsewhere: Shared | None = None
) -> Case:
    case = Case(questioned, known, language)
    case.questioned, case.known = (distinct(side, language, case.notices) for side in (questioned, known))
    _check_languages(case)
    remove_copied(case, elsewhere)
    after = " once duplicates and passages copied between texts are left out"
    try:
        require_words(case.questioned, "questioned", language, after, names_of(questioned))
        require_words(case.known, "known", language, after, names_of(known))
    except InputError as error:
        ours, theirs = _twins(questioned, known, language), _twins(known, questioned, language)
        if not (ours and theirs):
            raise
        names = " and ".join(dict.fromkeys([names_of(ours), names_of(theirs)]))
        raise InputError(
            f"{names}: the same text, or much of it, is on both sides, so too little "
            "is left to compare. Take it out of the known texts, and give others by that writer."
        ) from error
    return case


def distinct(documents: list[Document], language: str, notices: list[Notice]) -> list[Document]:
    """Without repeats. A short message may well be sent twice, so those stay."""
    long = [d for d in documents if count_words([d.text], language) >= scaled(LEAST_WORDS // 2, language)]
    kept = set(without_repeats(texts_of(long), language))
    repeats = [document for at, document in enumerate(long) if at not in kept]
    if repeats:
        notices.append(Notice("duplicate", f"{names_of(repeats)}: repeats another text, and was counted once."))
    dropped = set(map(id, repeats))
    return [document for document in documents if id(document) not in dropped]


def _check_languages(case: Case) -> None:
    def languages_of(documents: Sequence[Document]) -> list[str]:
        enough = count_words(texts_of(documents), case.language) >= _WORDS_TO_DETECT
        return languages_if_not(case.language, texts_of(documents)) if enough else []

    def name(found: list[str]) -> str:
        return get_language(case.language if case.language in found else found[0]).name

    questioned = languages_of(case.questioned)
    each = [languages_of([document]) for document in case.known]
    foreign = [not may_agree(questioned, found) for found in each]
    agreeing = [d for d, other in zip(case.known, foreign, strict=True) if not other]
    known = each[0] if len(each) == 1 else languages_of(agreeing or case.known)
    if not may_agree(questioned, known):
        case.comparable = False
        message = (
            f"The questioned text ({names_of(case.questioned)}) is in {name(questioned)} and the known texts "
            f"({names_of(case.known)}) are in {name(known)}. Style cannot be compared across languages, so the "
            "ratio is 1."
        )
        case.notices.append(Notice("language_mismatch", message))
        return
    if any(foreign) and not all(foreign):
        names = names_of([d for d, other in zip(case.known, foreign, strict=True) if other])
        case.notices.append(Notice("language_mismatch", f"{names}: is in another language, and was left out."))
        case.known = [d for d, other in zip(case.known, foreign, strict=True) if not other]
    if not may_agree(questioned, [case.language]):
        message = (
            f"The texts seem to be in {name(questioned)}, but were analysed as "
            f"{get_language(case.language).name}. The ratio cannot be relied on, and is limited to weak."
        )
        case.notices.append(Notice("wrong_language", message, WEAK_AT_MOST))


def remove_copied(case: Case, elsewhere: Shared | None = None, *, twins_may_be_all: bool = False) -> None:
    """Passages on both sides, lines in any two texts, and what other writers share ``elsewhere``."""
    language, sides = case.language, (case.questioned, case.known)
    if not case.known:
        return
    shared = Shared.among(list(map(texts_of, sides)), 2, language)
    if len(shared.shingles):
        twins = _twins(case.known, case.questioned, language)
        if twins and (twins_may_be_all or len(twins) < len(case.known)):
            message = (
                f"{names_of(twins)}: is the questioned text itself, or nearly, and was left out of the known texts."
            )
            case.notices.append(Notice("duplicate", message))
            case.known = [document for document in case.known if not any(document is twin for twin in twins)]
            remove_copied(case, elsewhere)
            return
    if len(case.questioned) + len(case.known) > 2:
        shared.lines = recurring_lines([[document.text] for side in sides for document in side], 2)
    shared = shared | elsewhere if elsewhere else shared
    (case.questioned, ours_cut), (case.known, theirs_cut) = (without(shared, side, language) for side in sides)
    if passages := ours_cut or theirs_cut:
        message = (
            f"{count_words(passages, language):,} {length_unit(language)} of the "
            f"{'questioned text' if ours_cut else 'known texts'} are also in other texts, starting "
            f'"{passages[0][:_QUOTED_CHARACTERS]}". That shows a form or copying, and not style, so they were left out.'
        )
        case.notices.append(Notice("copied_passage", message))


def _twins(documents: Sequence[Document], others: Sequence[Document], language: str) -> list[Document]:
    """Those that repeat one of the ``others``."""
    index = RepeatIndex.build([shingles(other.text, language) for other in others])
    long = [d for d in documents if count_words([d.text], language) >= scaled(LEAST_WORDS // 2, language)]
    return [document for document in long if len(index.same_as(shingles(document.text, language)))]


def without(shared: Shared, documents: Sequence[Document], language: str) -> tuple[list[Document], list[str]]:
    """The documents' own words, and the passages that were cut out."""
    own, passages = [], []
    for document in documents:
        text, found = shared.cut_from(document.text, language)
        own.append(as_cut(document, text) if found else document)
        passages += found
    return own, passages


def shared_by_many(documents: Sequence[Document], language: str) -> Shared:
    """An unlabelled text counts as a writer."""
    writers: dict[object, list[str]] = {}
    for document in documents:
        writers.setdefault(document.author or document.text, []).append(document.text)
    return Shared.among(list(writers.values()), LEAST_SHARERS, language)


def without_form(documents: Sequence[Document], language: str, among: Sequence[Document] = ()) -> list[Document]:
    """Without what several writers share. A text that they share nearly whole is a copy, not a form, and stays."""
    cut, _ = without(shared_by_many(among or documents, language), documents, language)
    return [whole_of(each) if is_nearly_gone(each, language) else each for each in cut]


def is_nearly_gone(document: Document, language: str) -> bool:
    return count_words([document.text], language) < _LEAST_LEFT * count_words([whole_of(document).text], language)

"""The candidates of `attribute` and `scan`: whose texts can be used, and whom the model already knows."""

from collections.abc import Callable, Mapping, Sequence

from samehand.core.names import same_person
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document
from samehand.jobs.shared.case import distinct, require_authors, texts_of
from samehand.models.trained import Trained
from samehand.reading.remarks import corpus_notices
from samehand.text.language import length_unit, other_language
from samehand.text.tokens import count_words

Works = dict[str, list[Document]]


def usable_works(
    corpus: Corpus,
    language: str,
    least: int,
    own: Callable[[str, list[Document]], list[Document]],
    notices: list[Notice],
) -> Works:
    """Of each candidate with ``least`` words, once ``own`` has taken out what repeats the questioned text."""
    notices += corpus_notices(corpus)
    works = {}
    for author, documents in sorted(require_authors(corpus).items()):
        kept = own(author, distinct(documents, language, notices))
        if count_words(texts_of(kept), language) < least:
            message = f"{author} has under {least} {length_unit(language)}, and was left out."
            notices.append(Notice("candidate_left_out", message))
        elif other_language(texts_of(kept), language):
            notices.append(Notice("candidate_left_out", f"{author} writes in another language, and was left out."))
        else:
            works[author] = kept
    return works


def familiar_notices(
    model: Trained | None, works: Mapping[str, Sequence[Document]], excluded: Sequence[str] = ()
) -> list[Notice]:
    if model is None:
        return []
    if (roster := model.method.roster) is None:
        known = [name for name in works if any(same_person(name, writer) for writer in model.card.writers)]
    else:
        gone = {group for name in excluded for group in roster.groups_named(name)}
        known = [
            name
            for name, own in works.items()
            if {*roster.groups_named(name), *roster.groups_of(texts_of(own), model.language).tolist()} - gone
        ]
    message = (
        f"The model learned from texts by {', '.join(known)}, or by someone of that name, so the candidates may not "
        "be on an equal footing."
    )
    return [Notice("candidate_in_cohort", message)] if known else []

"""Checks each text of a class against its author's other texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from samehand.core.names import name_words
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Population
from samehand.evaluation.scale import strength, supports
from samehand.models.trained import Trained
from samehand.text.language import UNDETERMINED, detect_language, get_language
from samehand.text.repeats import repeated_pairs
from samehand.text.tokens import count_words
from samehand.workflows.attribute import require_authors
from samehand.workflows.case import LEAST_WORDS, texts_of
from samehand.workflows.doubts import kind_notices, limited
from samehand.workflows.population import ENOUGH_AUTHORS, adjusted_to
from samehand.workflows.problems import skipped_notices
from samehand.workflows.shared_passages import SharedPassage, without_shared
from samehand.workflows.verify import Request, Run, model_summary
from samehand.workflows.weighing import Pieces, in_pieces, longest_pieces, weigh_cases

# A ratio of 1 to 4.
FLAG_AT = -0.6
_MOST_CALIBRATION_TEXTS = 300
_MOST_MATCHED = 50


@dataclass
class Checked:
    author: str
    path: str
    log10_lr: float
    score: float
    flagged: bool
    supports: str
    strength: str
    words: int
    known_words: int
    notes: list[str]
    closer_match: str | None = None


@dataclass
class NotChecked:
    author: str | None
    path: str
    reason: str


@dataclass
class Screening:
    texts: list[Checked]
    """Most doubtful first."""
    not_checked: list[NotChecked]
    flags: int
    expected_flags: float
    """If every text were by its stated author."""
    shared_passages: list[SharedPassage]
    language: str
    model: dict[str, Any]
    population: Population
    warnings: list[Notice]
    case: Any = field(default=None, repr=False, compare=False)


@dataclass
class _Class:
    """The usable texts, and which of them repeat each other."""

    language: str
    current: list[Document]
    earlier: list[Document]
    twins: dict[str, list[Document]] = field(init=False)
    works: dict[str, list[Document]] = field(init=False)

    def __post_init__(self) -> None:
        every = self.current + self.earlier
        self.twins, self.works = defaultdict(list), defaultdict(list)
        for first, second in repeated_pairs(texts_of(every), self.language):
            self.twins[every[first].text].append(every[second])
            self.twins[every[second].text].append(every[first])
        for document in sorted(self.earlier or self.current, key=lambda document: document.text):
            self.works[document.author or ""].append(document)

    def known_for(self, document: Document, author: str, most_words: int) -> list[str]:
        """Whole texts by ``author``, none of which repeats the document or another of them."""
        taken: list[str] = []
        barred, words = {document.text, *texts_of(self.twins[document.text])}, 0
        for other in self.works.get(author, []):
            size = count_words([other.text], self.language)
            if other.text not in barred and (not taken or words + size <= most_words):
                taken.append(other.text)
                barred.update([other.text, *texts_of(self.twins[other.text])])
                words += size
        return taken


def screen(corpus: Corpus, known: Corpus | None, request: Request, name_matches: bool) -> Screening:
    """Texts are pooled whole, never cut, so that each is analysed once."""
    current = [document for documents in require_authors(corpus).values() for document in documents]
    earlier = _renamed(require_authors(known), list(corpus.by_author())) if known else []
    language = request.language_for(current, has_reference=True)
    not_checked = [NotChecked(corpus.skipped_authors.get(path), path, why) for path, why in corpus.skipped.items()]
    warnings = [*corpus.notices, *(known.notices + skipped_notices(known.skipped) if known else [])]
    cleaned, shared = without_shared(current + earlier, language)
    faults = [_fault(document, language) for document in cleaned]
    for at, (document, fault) in enumerate(zip(cleaned, faults, strict=True)):
        if fault and at < len(current):
            not_checked.append(NotChecked(document.author, document.place, fault))
        elif fault:
            warnings += skipped_notices({document.place: fault})
    parts = (zip(cleaned[part], faults[part], strict=True) for part in (slice(len(current)), slice(len(current), None)))
    group = _Class(language, *([document for document, fault in part if not fault] for part in parts))
    own = Corpus(corpus.source, corpus.form, documents=group.current + group.earlier)
    setting = replace(request, reference=request.reference or own, jobs=1).setting(
        language, validate=bool(request.reference)
    )
    model, population, most_known = setting.model, setting.population, longest_pieces(setting.model)[1]
    cases = []
    for document in group.current:
        if (group.earlier or not known) and (texts := group.known_for(document, document.author or "", most_known)):
            cases.append((document, texts))
        else:
            not_checked.append(
                NotChecked(document.author, document.place, "its author has no other text to compare it with.")
            )
    # How often honest texts are flagged must come from cases whose truth is known, and so not from this class.
    honest = model.calibrated.record
    if not request.reference and len({document.author for document, _ in cases}) >= ENOUGH_AUTHORS:
        model = adjusted_to(model, _calibration_cases(cases, group, most_known))
        population = replace(population, error_rates=model.calibrated.record.error_rates())
    weighed = weigh_cases(model, [in_pieces(model, [document.text], texts) for document, texts in cases])
    order = sorted(
        range(len(cases)), key=lambda at: (weighed[at].log10_lr, weighed[at].unbounded.mean(), cases[at][0].text)
    )
    checked = [_checked(*cases[at], weighed[at], model, group) for at in order]
    if name_matches:
        for at, text in zip(order[:_MOST_MATCHED], checked, strict=False):
            text.closer_match = _closer_match(cases[at][0], text.score, model, group) if text.flagged else None
    chances = [
        honest.near(text.words, text.known_words).misleading(max(FLAG_AT, honest.log10_lrs.min())).rate
        for text in checked
    ]
    return Screening(
        texts=checked,
        not_checked=not_checked,
        flags=sum(text.flagged for text in checked),
        expected_flags=float(sum(chances)),
        shared_passages=shared,
        language=language,
        model=model_summary(model),
        population=population,
        warnings=warnings + setting.notices + _bound_notices(model),
        case=Run(model, request, {"Texts": corpus} | ({"Known texts": known} if known else {})),
    )


def _renamed(earlier: dict[str, list[Document]], names: list[str]) -> list[Document]:
    """Last term's texts under this term's spelling of each name."""
    spelling = {name_words(name): name for name in names}
    return [
        replace(document, author=author if author in names else spelling.get(name_words(author), author))
        for author, documents in earlier.items()
        for document in documents
    ]


def _fault(document: Document, language: str) -> str:
    if (words := count_words([document.text], language)) < LEAST_WORDS:
        return f"it has {words} words of its own, and {LEAST_WORDS} are needed."
    found = detect_language([document.text])
    return "" if found in (language, UNDETERMINED) else f"it is in {get_language(found).name}."


def _calibration_cases(cases: Sequence[tuple[Document, list[str]]], group: _Class, most_known: int) -> list[Problem]:
    """Each text against its stated author, taken on trust, and against a classmate."""
    rng, problems = np.random.default_rng(0), []
    authors = sorted({document.author or "" for document, _ in cases})
    by_content = sorted(cases, key=lambda case: case[0].text)
    for document, texts in (by_content[at] for at in rng.permutation(len(cases))[:_MOST_CALIBRATION_TEXTS]):
        author = document.author or ""
        # Neighbours in a ring, so that folds can keep most authors apart.
        other = authors[(authors.index(author) + rng.choice([-2, -1, 1, 2])) % len(authors)]
        if theirs := group.known_for(document, other, most_known):
            for name, known in ((author, texts), (other, theirs[: len(texts)])):
                problems.append(Problem(document.text, known, name == author, authors=(author, name)))
    return problems


def _checked(document: Document, known: list[str], pieces: Pieces, model: Trained, group: _Class) -> Checked:
    doubts = kind_notices(model, pieces.problems)
    ratio = limited(pieces.log10_lr, doubts)
    notes = ["seems to be another kind of text"] * any(doubt.code == "different_kinds" for doubt in doubts)
    if any(twin.author != document.author for twin in group.twins[document.text]):
        notes.append("much of it is also in a text under another name")
    sizes = (count_words(side, model.language) for side in ([document.text], known))
    return Checked(
        document.author or "",
        document.place,
        ratio,
        pieces.score,
        ratio <= FLAG_AT,
        supports(ratio),
        strength(ratio),
        next(sizes),
        next(sizes),
        notes,
    )


def _closer_match(document: Document, own_score: float, model: Trained, group: _Class) -> str | None:
    most_known = longest_pieces(model)[1]
    others = {
        name: texts
        for name in group.works
        if name != document.author and (texts := group.known_for(document, name, most_known))
    }
    weighed = weigh_cases(model, [in_pieces(model, [document.text], texts) for texts in others.values()])
    closer = [
        (pieces.score, name)
        for name, pieces in zip(others, weighed, strict=True)
        if supports(pieces.log10_lr) == "same"
    ]
    return max(closer)[1] if closer and max(closer)[0] > own_score else None


def _bound_notices(model: Trained) -> list[Notice]:
    message = "These texts support no ratio as low as 1/4, so none can be flagged. Their order may still be a guide."
    return [Notice("no_flags_possible", message)] if model.calibrated.calibration.lowest > FLAG_AT else []

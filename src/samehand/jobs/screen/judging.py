"""Gives each text a ratio and an error rate: from the class itself, or from the model where the class is too small."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Document
from samehand.jobs.screen.honest import HonestScores
from samehand.jobs.screen.table import Likenesses, Table
from samehand.jobs.shared.case import distinct, texts_of
from samehand.jobs.shared.doubts import kind_notices, limited
from samehand.jobs.shared.forms import form_of, in_its_form
from samehand.jobs.shared.group import models_scorer
from samehand.jobs.shared.reasons import Reasons
from samehand.jobs.shared.weighing import in_pieces, weigh_cases
from samehand.methods.general.scorer import Scorer
from samehand.models.trained import Trained
from samehand.scoring.cohort import Reference
from samehand.text.forms import FORMS, Form, form_without, lacks
from samehand.text.tokens import count_words

# A text this unlike its author's others is not used as known, whatever rate the user chose.
_DOUBTED_BELOW = 0.05
# In deviations: about what a class adds to the model alone, on the writers used for tuning.
_CLASS_GAIN = 1.2
# A task shows in many classmates' texts. A few very like texts may be the true writer's, and must excuse little.
_MOST_OF_ONE_TEXT = 0.2
# These bound the time. A pair takes about a millisecond in a class, and several by the model.
_MOST_PAIRS, _MOST_EARLIER_PAIRS, _MOST_EARLIER_TEXTS, _MOST_MODEL_PAIRS = 2500, 400, 200, 1500
_CLASSMATES_FOR_A_FORM = 40
_REDUCED = {"caseless": "compared without letter case", "bare": "compared without letter case and punctuation"}


@dataclass
class Judged:
    document: Document
    known: list[str]
    score: float
    log10_lr: float
    error_rate: float
    least_error_rate: float
    """The lowest that this text could have got."""
    place: int
    classmates: int
    rival: str | None
    """The other writer whom it is most like."""
    rival_log10_lr: float
    """Unbounded."""
    notes: list[str]
    reasons: Callable[[], Reasons]


def by_class(
    model: Trained,
    documents: Sequence[Document],
    works: Mapping[str, Sequence[Document]],
    twins: Mapping[str, Sequence[Document]],
    background: Sequence[Document] = (),
) -> list[Judged]:
    """Each document's author has another text in ``works``. ``background`` are other texts of the same kind."""
    every = [*documents, *(work for own in works.values() for work in own), *background]
    barred = {d.text: [twin.text for twin in twins.get(d.text, ())] for d in every}
    names = sorted(works, key=lambda name: sorted(work.text for work in works[name]))
    known = {name: sorted(texts_of(distinct(list(works[name]), model.language, []))) for name in names}
    forms = [_form(model, document, known[document.author or ""]) for document in documents]
    judged: dict[int, Judged] = {}
    for form in set(forms):
        # A few texts in capitals need some classmates read in that way, but not a whole year's.
        writers = {d.author or "" for d, own in zip(documents, forms, strict=True) if own == form}
        if 2 * len(writers) < len(names):
            writers |= set(names[:_CLASSMATES_FOR_A_FORM])
        else:
            writers = {document.author or "" for document in every}
        places = [at for at, document in enumerate(documents) if document.author in writers]
        some, theirs = [documents[at] for at in places], {name: known[name] for name in names if name in writers}
        likenesses = _likenesses(model, form, [document for document in every if document.author in writers])
        twinned = {text: [other for other in barred[text] if other in likenesses.rows] for text in likenesses.rows}
        found = _lined_up(model, likenesses, some, theirs, twinned)
        if rest := _without_doubted(found, theirs):
            found = _lined_up(model, likenesses, some, theirs | rest, twinned)
        notes = [_REDUCED[form]] if form != model.familiarity.vocabulary.form else []
        judged |= {at: replace(each, notes=notes) for at, each in zip(places, found, strict=True) if forms[at] == form}
    return [judged[at] for at in range(len(documents))]


def _form(model: Trained, document: Document, known: list[str]) -> Form:
    needed = form_without(lacks([document.text], model.language) | lacks(known, model.language))
    return max(needed, model.familiarity.vocabulary.form, key=FORMS.index)


def _likenesses(model: Trained, form: Form, documents: Sequence[Document]) -> Likenesses:
    scorer = models_scorer(model, model.language, form)
    return Likenesses(documents, scorer or Scorer.of_texts(list({d.text for d in documents}), model.language, form))


def _without_doubted(found: Sequence[Judged], known: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """One swapped text must not count against its author's others. Of only two, neither can be blamed."""
    doubted = defaultdict(list)
    for each in sorted(found, key=lambda each: each.error_rate):
        own = known[each.document.author or ""]
        if each.error_rate < _DOUBTED_BELOW and not each.document.trusted and each.document.text in own:
            doubted[each.document.author or ""].append(each.document.text)
    return {n: [text for text in known[n] if text != own[0]] for n, own in doubted.items() if len(known[n]) > 2}


def _lined_up(
    model: Trained,
    likenesses: Likenesses,
    documents: Sequence[Document],
    known: Mapping[str, list[str]],
    barred: Mapping[str, Sequence[str]],
) -> list[Judged]:
    names, rows = list(known), np.arange(len(documents))
    stated = np.array([names.index(document.author or "") for document in documents])
    table = Table.of(likenesses, [d.text for d in documents], stated, list(known.values()), barred, _MOST_PAIRS)
    used = [[t for t in known[d.author or ""] if t != d.text and t not in barred[d.text]] for d in documents]
    pairs = zip(documents, used, strict=True)
    words = np.array([[max(count_words(side, model.language), 1) for side in ([d.text], own)] for d, own in pairs])
    own, others = np.nan_to_num(table.scores[rows, stated]), np.nan_to_num(table.scores, nan=-np.inf)
    others[rows, stated] = -np.inf
    places = 1 + (others > own[:, None]).sum(axis=1)
    if together := 2 * sum(d.text in known[d.author or ""] for d in documents) > len(documents):
        own = own - _task_effects(likenesses, documents, stated, own)
    trusted = np.array([bool(document.trusted) for document in documents])
    earlier = _earlier_scores(likenesses, known, barred, {document.text for document in documents})
    honest = HonestScores(own, others[table.usual], words, trusted, _expected_score(model, words), earlier, together)
    # No more than this many writers could have shown to be wrong.
    bound = np.log10(len(names) + 1)
    ratios, rates = honest.log10_lrs(own).clip(-bound, bound), honest.error_rates()
    rivals = honest.log10_lrs(others.max(axis=1).clip(-9))
    return [
        Judged(
            document,
            used[at],
            float(own[at]),
            float(ratios[at]),
            float(rates[at]),
            0.0 if used[at] else 1.0,
            int(places[at]),
            1 + int(np.isfinite(others[at]).sum()),
            names[others[at].argmax()],
            float(rivals[at]),
            [],
            partial(_reasons, likenesses, document, used[at], table.scales[:, at, stated[at]], float(own[at])),
        )
        for at, document in enumerate(documents)
    ]


def _task_effects(likenesses: Likenesses, documents: Sequence[Document], stated: Array, own: Array) -> Array:
    """What classmates' like texts predict of each score. An unusual task lowers the score of all who answer it."""
    places = likenesses.places(texts_of(documents))
    terms = likenesses.table[np.ix_(places, places)] * (own - own.mean())
    return np.asarray(terms.clip(-_MOST_OF_ONE_TEXT, _MOST_OF_ONE_TEXT).sum(axis=1, where=stated[:, None] != stated))


def _earlier_scores(
    likenesses: Likenesses, known: Mapping[str, list[str]], barred: Mapping[str, Sequence[str]], current: set[str]
) -> Array:
    """Each earlier text against its author's others."""
    works = list(known.values())
    cases = [(text, at) for at, own in enumerate(works) for text in own if len(own) > 1 and text not in current]
    cases = cases[:: len(cases) // _MOST_EARLIER_TEXTS + 1]
    if not cases:
        return np.zeros(0)
    stated = np.array([at for _, at in cases])
    table = Table.of(likenesses, [text for text, _ in cases], stated, works, barred, _MOST_EARLIER_PAIRS)
    return np.asarray(table.scores[np.arange(len(cases)), stated])


def _expected_score(model: Trained, words: Array) -> float:
    """The distance between two normal curves that have the model's AUC at these lengths."""
    auc = model.calibrated.record.near(*np.median(words, axis=0).astype(int)).error_rates().auc
    return _CLASS_GAIN + float(2**0.5 * NormalDist().inv_cdf(min(max(auc, 0.6), 0.99)))


def _reasons(likenesses: Likenesses, document: Document, known: list[str], scales: Array, score: float) -> Reasons:
    explanation = likenesses.explanation(document.text, known, scales, score)
    read = likenesses.documents
    others = [each for text, each in sorted(read.items()) if each.author != document.author and text != document.text]
    writers = Reference(texts_of(others), [each.author for each in others])
    # A text that a classmate handed in too must not be shown under the classmate's file.
    own = [read[t] if read[t].author == document.author else each for t, each in zip(known, _named(known), strict=True)]
    return Reasons(explanation, [document], own, writers, "class")


def _named(known: Sequence[str]) -> list[Document]:
    return [Document(text, f"known text {number}") for number, text in enumerate(known, 1)]


def by_model(
    model: Trained, documents: Sequence[Document], known_for: Callable[[Document], Mapping[str, list[str]]]
) -> list[Judged]:
    """The error rate is the share of the model's same-author validation cases, of like length, with a ratio as low."""
    return [_weighed(model, d, known_for(d), max(_MOST_MODEL_PAIRS // len(documents), 4)) for d in documents]


def _weighed(model: Trained, document: Document, works: Mapping[str, list[str]], most_others: int) -> Judged:
    known = works[document.author or ""]
    sides = {"text": [document.text], "known text": known}
    reader, doubts = in_its_form(model, sides)
    notes = [] if reader.method is model.method else [_REDUCED[form_of(sides, model.language)[0]]]
    names = sorted((name for name in works if name != document.author), key=works.__getitem__)[:most_others]
    cases = [in_pieces(reader, [document.text], texts) for texts in (known, *(works[name] for name in names))]
    own, *others = weigh_cases(reader, cases)
    doubts += kind_notices(reader, [own])
    notes += ["seems to be another kind of text"] * any(doubt.code == "different_kinds" for doubt in doubts)
    record = reader.calibrated.record.near(*(count_words(side, model.language) for side in sides.values()))
    same, ratio = record.log10_lrs[record.truth], limited(own.log10_lr, doubts)
    lowest = limited(reader.calibrated.calibration.lowest, doubts)
    # Ratios are stored to about three figures. The text itself counts as one more honest case.
    rate, least = ((1 + int((same <= value + 2e-3).sum())) / (1 + len(same)) for value in (ratio, lowest))
    rival = max(zip(others, names, strict=True), key=lambda pair: pair[0].unbounded.mean(), default=None)
    return Judged(
        document,
        known,
        own.score,
        ratio,
        rate,
        least,
        1 + sum(bool(other.unbounded.mean() > own.unbounded.mean()) for other in others),
        len(cases),
        rival[1] if rival else None,
        limited(rival[0].log10_lr, doubts) if rival else 0.0,
        notes,
        partial(Reasons.of, reader, own.problems, [document], _named(known)),
    )

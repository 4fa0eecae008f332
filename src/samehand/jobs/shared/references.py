"""A user's reference: which of its texts can be used, and what they say of the calibration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.names import same_person
from samehand.core.notices import NEITHER_AT_MOST, Notice
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.spelling import first_few, option
from samehand.evaluation.calibrated import Calibrated
from samehand.evaluation.calibration import Calibration
from samehand.evaluation.drawing import Lengths
from samehand.evaluation.folds import truth_of
from samehand.evaluation.groups import author_groups
from samehand.evaluation.kinds import ADJUSTABLE, REFERENCE_SHARE
from samehand.evaluation.labelled import draw_from, sample_problems
from samehand.jobs.shared.case import without_form
from samehand.jobs.shared.validation import Trials
from samehand.models.trained import Trained, word_counts
from samehand.reading.messages import matching
from samehand.reading.remarks import corpus_notices
from samehand.scoring.cohort import Reference
from samehand.text.language import get_language, length_unit, other_language, scaled
from samehand.text.passages import even_pieces
from samehand.text.repeats import RepeatIndex, shingles
from samehand.text.tokens import count_words

ENOUGH_AUTHORS = 5
LEAST_REFERENCE_WORDS = 30
# With no built-in model, anything is better than nothing, down to this.
LEAST_TEXTS = 10
# Guesses, for a job's own texts when they are cut up to be its cohort.
_PIECE_WORDS, _PIECES = 500, 40
# The reference's share in either side's background. In the English model's validation, this passes 88% of references
# of the case's genre and 3% of the others.
LEAST_SHARE = 0.5
# For a model with no backgrounds: how far both sides may lie from the reference in one direction.
_MOST_OFFSET = 1.5
_MOST_VALIDATED_WORDS = 800_000
# Pieces of a few texts do not show how writers differ: unlimited, about half of the wrong candidates got support.
OWN_COHORT = Notice(
    "own_cohort",
    "With no model or reference, these few texts could be set only against each other. That can order them and show "
    "changes, but supports neither one author nor two, so ratios stay between 1/2 and 2. Ten or more texts by other "
    "people, as a reference, would help.",
    NEITHER_AT_MOST,
)


def as_reference(corpus: Corpus, documents: Sequence[Document]) -> Corpus:
    """A job's own texts as its reference, without the remarks on them, which the job has made."""
    return Corpus(corpus.source, corpus.form, documents=[replace(d, left_out={}, flaws=()) for d in documents])


def cut_into_cohort(own: Corpus, language: str) -> Corpus:
    """A job's own texts, cut up if they are too few to be the cohort for a language with no model."""
    if len(own.documents) >= LEAST_TEXTS:
        return own
    words, piece = count_words((d.text for d in own.documents), language), scaled(_PIECE_WORDS, language)
    if words < LEAST_TEXTS * piece:
        unit = length_unit(language)
        raise InputError(
            f"{own.source}: has {words:,} usable {unit} in {get_language(language).name}, which has no built-in model. "
            f"This job then needs {LEAST_TEXTS} texts of its own, or {LEAST_TEXTS * piece:,} {unit} in all. Add text, "
            f"or {option('--reference', 'give')} with other people's texts. If the language is wrong, "
            f"{option('--language', 'give')}."
        )
    pieces = [
        replace(document, text=text, author=None)
        for document in own.documents
        for (text,) in even_pieces([document.text], max(piece, words // _PIECES), language)
    ]
    return Corpus(own.source, own.form, documents=pieces)


def usable_texts(
    corpus: Corpus,
    language: str,
    excluded: Sequence[str],
    own_texts: Sequence[str],
    notices: list[Notice],
    named: Sequence[str] = (),
) -> Reference:
    notices += corpus_notices(corpus)
    owned = (
        _texts_of_problems(corpus, language)
        if corpus.problems
        else [(d.text, d.author) for d in without_form(corpus.documents, language)]
    )
    owned = [(text, who) for text, who in owned if not any(same_person(who or "", name) for name in excluded)]
    index = RepeatIndex.build([shingles(text, language) for text in own_texts])
    inside = {at for at, (text, _) in enumerate(owned) if own_texts and len(index.same_as(shingles(text, language)))}
    authors = {owned[at][1] for at in inside} - {None}
    writers = sorted({who for _, who in owned if who})
    if suspects := {found[0] for name in named if len(found := matching(name, writers)) == 1} - authors:
        message = f"The case names {' and '.join(sorted(suspects))}, whose texts were left out of the reference."
        notices.append(Notice("suspect_in_reference", message))
    authors |= suspects
    others = [pair for at, pair in enumerate(owned) if at not in inside and pair[1] not in authors]
    if inside:
        message = f"{len(inside)} of the reference's texts are also in this case, and were left out of the reference"
        notices.append(Notice("case_in_reference", message + (", with their authors' others." if authors else ".")))
    usable = [
        (text, who)
        for text, who in others
        if count_words([text], language) >= scaled(LEAST_REFERENCE_WORDS, language)
        and not other_language([text], language)
    ]
    if len(usable) < len(others):
        message = (
            f"{len(others) - len(usable)} reference texts are very short or in another language, and were left out."
        )
        notices.append(Notice("reference_texts_left_out", message))
    given = corpus.by_author().keys()
    if gone := sorted(given - {who for _, who in usable}):
        message = (
            f"The reference names {len(given):,} writers, and {len(given) - len(gone):,} of them could be used. "
            f"Left out: {first_few(gone)}."
        )
        notices.append(Notice("fewer_reference_writers", message))
    return Reference([text for text, _ in usable], [who for _, who in usable])


def _texts_of_problems(corpus: Corpus, language: str) -> list[tuple[str, str | None]]:
    groups = author_groups(sample_problems(corpus.problems, 0, []), language)
    names = {group: name for name, group in groups.names.items()}
    return [(text, names.get(group, f"#{group}")) for text, group in zip(groups.texts, groups.of_text, strict=True)]


def is_like(model: Trained, reference: Reference, case: Problem) -> bool:
    """Whether the case is of the kind of the reference, which ``model`` has as its cohort."""
    if model.method.kinds and REFERENCE_SHARE in (signs := model.judge([case])[1].signs):
        return bool(signs[REFERENCE_SHARE][0] >= LEAST_SHARE)
    return model.familiarity.offset_from(reference.texts, case) <= _MOST_OFFSET


def validated_on(
    model: Trained, reference: Reference, case: Problem | None, notices: list[Notice], *, whole_case: bool = False
) -> tuple[Trained, Trials] | None:
    """The model with its calibration adjusted to the reference's authors, if there are enough of them.

    ``whole_case`` says that the case is all that will be weighed, and not a sample, so the trials match it closely.
    """
    works = reference.works
    if sum(len(set(texts)) > 1 for texts in works.values()) < ENOUGH_AUTHORS:
        message = (
            f"The reference has fewer than {ENOUGH_AUTHORS} named authors with two or more texts, so the "
            "calibration could not be checked on it."
        )
        notices.append(Notice("reference_not_validated", message))
        return None
    if case is None or (model.calibrated.longest is None and not whole_case):
        return adjusted_to(model, draw_from(works, model.language, seed=0))
    longest = model.calibrated.longest or model.calibrated.record.longest
    questioned, known = np.minimum(word_counts([case], model.language)[0], longest).tolist()
    most = max(60, _MOST_VALIDATED_WORDS // (questioned + known))
    cases = draw_from(works, model.language, 0, Lengths((questioned,), (known,), whole_case), most)
    model, trials = adjusted_to(model, cases)
    if whole_case and (tested := model.calibrated.record.authors) < len(works):
        message = (
            f"The error rates count {tested:,} of the {len(works):,} reference writers in use. A writer needs two or "
            "more texts to be tested, and of many writers only a sample is."
        )
        notices.append(Notice("fewer_writers_tested", message))
    return model, trials


def in_this_process(model: Trained) -> Trained:
    """A built-in model scores a reference's texts, which are already counted here, sooner than workers can start."""
    return model.with_jobs(1) if model.card.built_in else model


def adjusted_to(model: Trained, cases: Sequence[Problem]) -> tuple[Trained, Trials]:
    """The model with its calibration fitted to these cases, validated on them, and bounded by their authors."""
    (judged, context), truth, before = in_this_process(model).judge(cases), truth_of(cases), model.calibrated
    pairs = author_groups(cases, model.language).of_problem
    start = replace(before.calibration, ceiling=None)
    members = [name for name in ADJUSTABLE if set(ADJUSTABLE) <= context.signs.keys()]

    def fit(rows: Array) -> Calibration:
        if len(set(truth[rows])) < 2:
            return start
        authors = len(np.unique(pairs[rows, 1]))
        return start.adjusted(judged.scores[rows], context.at(rows), truth[rows], authors, members)

    adjusted = Calibrated.cross_fit(fit, judged.scores, context, truth, pairs, strictly=True)
    return replace(model, calibrated=replace(adjusted, gate=before.gate, longest=before.longest)), Trials(
        cases, judged.scores, pairs
    )

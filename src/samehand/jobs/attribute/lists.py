"""Cuts a long list of candidates down to those who are worth weighing in full."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document
from samehand.core.spelling import first_few, option
from samehand.jobs.attribute.index import Index
from samehand.jobs.attribute.prepared import MOST_WRITERS, PreparedCorpus
from samehand.jobs.attribute.search import MOST_IN_A_LINEUP, Query
from samehand.jobs.shared.candidates import Works
from samehand.jobs.shared.case import require_authors, texts_of
from samehand.jobs.shared.group import models_scorer
from samehand.jobs.shared.request import Request
from samehand.methods.general.scorer import Scorer
from samehand.models.trained import Trained
from samehand.text.forms import FORMS, Form, form_without, lacks

_TEXTS_FOR_A_FORM = 21


def works_of(corpus: Corpus) -> dict[str, list[str]]:
    if len(works := require_authors(corpus)) > MOST_WRITERS:
        raise InputError(f"{corpus.source}: has over the limit of {MOST_WRITERS:,} writers. Search it in parts.")
    return {name: texts_of(own) for name, own in works.items()}


def scorer_for(model: Trained | None, texts: Sequence[str], least: Form = "written") -> Scorer | None:
    """In the form that most of the texts have, or else in a poorer one. None if the model has none."""
    if model is None:
        return None
    some = sorted(texts)[:: len(texts) // _TEXTS_FOR_A_FORM + 1]
    forms = sorted((form_without(lacks([text], model.language)) for text in some), key=FORMS.index)
    form = max(least, model.familiarity.vocabulary.form, *forms[len(forms) // 2 :][:1], key=FORMS.index)
    return models_scorer(model, model.language, form) or model.method.scorer


@dataclass
class Shortlist:
    query: Query
    corpus: Corpus
    """Of the shortlisted writers alone."""
    notices: list[Notice]

    @classmethod
    def of(
        cls, everyone: Corpus | PreparedCorpus, questioned: Sequence[Document], request: Request, language: str
    ) -> Self | None:
        """None if the candidates are few, or if the model has no vectors."""
        names = everyone.writers if isinstance(everyone, PreparedCorpus) else everyone.by_author()
        if len(names) <= MOST_IN_A_LINEUP:
            return None
        model, form = request.given_model(language), form_without(lacks(texts_of(questioned), language))
        if isinstance(everyone, PreparedCorpus):
            scorer, index = scorer_for(model, [], max(form, everyone.index.form, key=FORMS.index)), everyone.index
        else:
            scorer, index = scorer_for(model, texts_of(everyone.documents), form), None
        if scorer is None:
            return None
        notices = [_unused_reference()] * bool(request.reference)
        if index is None or index.stage != scorer.space.digest:
            notices += [_outdated(everyone.source, index.form != scorer.space.vocabulary.form)] if index else []
            index = Index.of(works_of(whole(everyone)), scorer.space, request.jobs)
        if len(index.names) <= MOST_IN_A_LINEUP:
            return None
        if unusable := sorted(names.keys() - index.names):
            message = f"{first_few(unusable)}: were left out, for too little text or another language."
            notices.append(Notice("candidate_left_out", message))
        query = Query(index, scorer, texts_of(questioned))
        if isinstance(everyone, PreparedCorpus):
            return cls(query, everyone.corpus(query.shortlist()), notices)
        return cls(query, replace(everyone, documents=[d for n in query.shortlist() for d in names[n]]), notices)

    def scores(self, questioned: Sequence[Document], works: Works) -> dict[str, float]:
        """From the texts as they are once copies are left out. A writer of whom nothing is left has no score."""
        before, texts = works_of(self.corpus), {name: texts_of(own) for name, own in works.items()}
        same = texts_of(questioned) == self.query.texts
        query = self.query if same else replace(self.query, texts=texts_of(questioned))
        scores: Array = query.scores(texts, [name for name in texts if texts[name] != before[name]])
        named = zip(query.index.names, scores.tolist(), strict=True)
        return {name: score for name, score in named if name in texts or name not in before}


def whole(everyone: Corpus | PreparedCorpus) -> Corpus:
    return everyone.corpus() if isinstance(everyone, PreparedCorpus) else everyone


def _unused_reference() -> Notice:
    return Notice(
        "options_unused", f"{option('--reference')} was not used: so many candidates are their own background."
    )


def _outdated(source: str, by_form: bool) -> Notice:
    why = "for texts with letter case and punctuation" if by_form else "with another model. Prepare it again"
    return Notice("prepared_otherwise", f"{source}: had to be placed afresh, which is slow. It was prepared {why}.")

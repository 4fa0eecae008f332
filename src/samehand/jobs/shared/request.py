"""What a job is asked, and what stands behind its result."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from samehand.core.errors import InputError, about
from samehand.core.problems import Corpus, Document, Problem
from samehand.jobs.shared.case import Case, build_case, names_of, shared_by_many, texts_of
from samehand.jobs.shared.fitting import require_writers
from samehand.jobs.shared.masking import masked, masked_reference, require_maskable
from samehand.jobs.shared.population import Prepared, exclusion_notices, prepare, prepare_fitted
from samehand.jobs.shared.references import OWN_COHORT, cut_into_cohort, usable_texts
from samehand.methods.base import Method
from samehand.models.builtin import builtin_languages, builtin_model, builtin_path, settle_language
from samehand.models.trained import Trained
from samehand.reading.remarks import reading_notices
from samehand.text.shared import Shared


@dataclass
class Request:
    """What every job on real texts may be told."""

    model: Trained | None = None
    language: str | None = None
    reference: Corpus | None = None
    excluded: Sequence[str] = ()
    jobs: int | None = 1
    options: Sequence[str] = ()
    """The options that can change a result, as the command line spells them."""
    kind: str = ""
    prior_given: bool = False
    named: Sequence[str] = ()
    """What the case's files and options call its writers."""
    method: Method[Any] | None = None
    """To fit on the reference, in place of a model."""
    mask_content: bool = False
    _shared: dict[str, Shared] = field(default_factory=dict, init=False, repr=False)

    def case(self, questioned: list[Document], known: list[Document], language: str) -> Case:
        """Also without what the reference's writers share, such as the task's wording."""
        if self.reference and language not in self._shared:
            self._shared[language] = shared_by_many(self.reference.documents, language)
        case = build_case(questioned, known, language, self._shared.get(language))
        if self.masks_texts:
            require_maskable(language)
            case.questioned = [masked(document, language) for document in case.questioned]
            case.known = [masked(document, language) for document in case.known]
        return case

    @property
    def content_masked(self) -> bool:
        return self.mask_content or _masks_by_itself(self.model.method if self.model else self.method)

    @property
    def masks_texts(self) -> bool:
        return self.mask_content and not _masks_by_itself(self.method)

    def language_for(
        self, documents: Sequence[Document], others: Sequence[Document] = (), *, has_reference: bool = False
    ) -> str:
        """``others`` are the job's other texts. ``has_reference`` says that it can do without a built-in model."""
        if self.model:
            return self.model.language
        with about(names_of(documents)):
            language = self.language or settle_language(
                texts_of(documents), texts_of(others), has_reference=self.reference is not None
            )
            if self.reference is None and not has_reference:
                _require_builtin(language, documents)
        return language

    def given_model(self, language: str) -> Trained | None:
        """Before any reference or form changes it."""
        return self.model or (builtin_model(language) if language in builtin_languages() else None)

    def has_only_own_texts(self, language: str) -> bool:
        return self.model is None and self.reference is None and language not in builtin_languages()

    def prepare_on_own(
        self, own: Corpus, language: str, case: Problem | None = None, validate: bool = True
    ) -> Prepared:
        """With the job's own texts as the reference, cut up if there is no model and they are few."""
        cohort = cut_into_cohort(own, language) if self.has_only_own_texts(language) else own
        is_cut = cohort is not own
        prepared = replace(self, reference=cohort).prepare(language, (), case, validate=validate and not is_cut)
        if is_cut or not self.has_only_own_texts(language):
            # The user gave no reference, so its size is not theirs to mend.
            prepared.notices = [notice for notice in prepared.notices if notice.code != "small_reference"]
        prepared.notices += [OWN_COHORT] * is_cut
        return prepared

    def prepare(
        self, language: str, own_texts: Sequence[str] = (), case: Problem | None = None, **choices: bool
    ) -> Prepared:
        if self.method and case:
            return self._fitted(self.method, language, own_texts, case)
        return prepare(
            self.model,
            language,
            self.reference,
            self.excluded,
            own_texts,
            self.jobs,
            case=case,
            kind=self.kind,
            named=self.named,
            masked=self.mask_content,
            **choices,
        )

    def _fitted(self, method: Method[Any], language: str, own_texts: Sequence[str], case: Problem) -> Prepared:
        assert self.reference
        notices = exclusion_notices(None, self.reference, self.excluded)
        texts = usable_texts(self.reference, language, self.excluded, own_texts, notices, self.named)
        require_writers(texts, language, self.reference.source, f"the {method.name} method")
        if self.masks_texts:
            texts = masked_reference(texts, language)
        return prepare_fitted(method, language, texts, self.reference.source, case, notices)


def _require_builtin(language: str, documents: Sequence[Document]) -> None:
    try:
        builtin_path(language)
    except InputError as error:
        mixed = [n.message for n in reading_notices(documents, limits=False) if n.code == "mixed_languages"]
        raise InputError(" ".join([str(error), *mixed])) from error


def _masks_by_itself(method: Method[Any] | None) -> bool:
    """LambdaG reads word classes, so it must be given the real words."""
    return method is not None and method.name == "lambdag"


class Digested(Protocol):
    source: str

    def digest(self) -> str: ...


@dataclass
class Run:
    """What stands behind a job's result, for its report."""

    model: Trained
    request: Request
    corpora: dict[str, Digested] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=dict)
    """To map, by writer, with the questioned text first."""

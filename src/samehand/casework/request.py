"""What a job is asked, and what stands behind its result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from samehand.casework.case import names_of, texts_of
from samehand.casework.population import Prepared, prepare
from samehand.core.errors import about
from samehand.core.problems import Corpus, Document, Problem
from samehand.models.builtin import builtin_path
from samehand.models.trained import Trained
from samehand.text.language import detect_language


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

    def language_for(self, documents: Sequence[Document], *, has_reference: bool = False) -> str:
        if self.model:
            return self.model.language
        language = self.language or detect_language(texts_of(documents))
        if self.reference is None and not has_reference:
            with about(names_of(documents)):
                builtin_path(language)
        return language

    def prepare(
        self, language: str, own_texts: Sequence[str] = (), case: Problem | None = None, **choices: bool
    ) -> Prepared:
        return prepare(
            self.model,
            language,
            self.reference,
            self.excluded,
            own_texts,
            self.jobs,
            case=case,
            kind=self.kind,
            **choices,
        )


@dataclass
class Run:
    """What stands behind a job's result, for its report."""

    model: Trained
    request: Request
    corpora: dict[str, Corpus] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=dict)
    """To map, by writer, with the questioned text first."""

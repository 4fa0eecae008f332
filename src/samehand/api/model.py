"""Model, and the ways to get one."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from samehand.api.inputs import CorpusLike, Location, as_corpus, as_language
from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.results import Verification
from samehand.models.builtin import builtin_model
from samehand.models.card import Card
from samehand.models.trained import Trained, load_model, save_model
from samehand.reading.sides import Side
from samehand.text.language import language_code

if TYPE_CHECKING:
    from samehand.api.cases import CaseOptions


@dataclass(frozen=True)
class Model:
    """A trained and calibrated verifier."""

    trained: Trained

    @property
    def card(self) -> Card:
        return self.trained.card

    @property
    def language(self) -> str:
        return self.trained.language

    @property
    def method(self) -> Any:
        """The fitted estimator, with ``decision_function``, ``predict_proba`` and ``get_params``."""
        return self.trained.method

    def verify(
        self, questioned: Side, known: Side, *, prior: float = 0.5, **options: "Unpack[CaseOptions]"
    ) -> Verification:
        from samehand.api.cases import verify

        options["model"] = self
        return verify(questioned, known, prior=prior, **options)

    def predict(self, problems: CorpusLike) -> Array:
        """Each problem's PAN answer: from 0 to 1, and 0.5 for none."""
        return self.trained.answers(as_corpus(problems).problems)

    def save(self, path: Location) -> None:
        save_model(self.trained, Path(path))

    def __repr__(self) -> str:
        return f"<samehand.Model: {self.card.name}>"


def load(path: Location) -> Model:
    return Model(load_model(Path(path)))


def builtin(language: str) -> Model:
    return Model(builtin_model(language_code(language)))


def as_trained(model: Model | Location | None, language: str | None) -> Trained | None:
    if model is None:
        return None
    trained = (model if isinstance(model, Model) else load(model)).trained
    if as_language(language) not in (None, trained.language):
        raise InputError(f"{trained.card.name}: is a model for {trained.language}, not {language}. Drop --language.")
    return trained

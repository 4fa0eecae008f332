"""Model, and the ways to get one."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from samehand.api.cases import verify
from samehand.api.inputs import CorpusLike, Location, as_corpus
from samehand.api.options import NO_PRIOR, CaseOptions
from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.jobs.shared.ratios import weigh_problems
from samehand.jobs.verify import Verification
from samehand.methods.own_code import CodeLike
from samehand.models.builtin import builtin_model, model_at
from samehand.models.card import Card
from samehand.models.trained import Trained, load_model, save_model
from samehand.reading.sides import Side
from samehand.text.language import language_code


@dataclass(frozen=True)
class Model:
    """A trained and calibrated verifier, from `train`, `load` or `builtin`.

    Attributes
    ----------
    card : Card
        What it was trained on, and its validation.
    language : str
        The code of its language.
    method : estimator
        The fitted method.

    Examples
    --------
    >>> samehand.builtin("en").card.built_in
    True
    """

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
        self, questioned: Side, known: Side, *, prior: float = NO_PRIOR, **options: Unpack[CaseOptions]
    ) -> Verification:
        """Weigh, with this model, the evidence that the author of ``known`` wrote ``questioned``.

        Parameters
        ----------
        questioned : str, Path, Document or a list of these
            A str is text, and a Path is a file or folder. Several are pooled as one writer's.
        known : str, Path, Document or a list of these
            Texts by one person.
        prior : float, default 0.5
            The probability of one author before this evidence. It moves ``probability``, never the ratio.
        **options
            See `CaseOptions`.

        Returns
        -------
        Verification
            The likelihood ratio, with its strength, reasons and warnings.

        Examples
        --------
        >>> samehand.builtin("en").verify(Path("essay.txt"), Path("known")).supports
        'same'
        """
        options["model"] = self
        return verify(questioned, known, prior=prior, **options)

    def predict(self, problems: CorpusLike) -> Array:
        """Each problem's PAN answer.

        Parameters
        ----------
        problems : Corpus, path or list of Problem
            The problems to answer.

        Returns
        -------
        ndarray of shape (problems,)
            From 0 to 1, and 0.5 for no answer.

        Examples
        --------
        >>> texts = [document.text for document in samehand.read_texts(Path("known"))]
        >>> samehand.builtin("en").predict([samehand.Problem(texts[0], texts[1:])]).shape
        (1,)
        """
        if (read := as_corpus(problems)).documents:
            raise InputError(f"{read.source}: holds texts, not problems to answer. Use `validate` on it.")
        return weigh_problems(self.trained, read.problems).answers

    def save(self, path: Location) -> None:
        """Write the model to one file, which holds no pickle and no readable training text.

        Parameters
        ----------
        path : path
            The file, which is replaced atomically.

        Examples
        --------
        >>> samehand.train("greek-train").save("greek.samehand")
        """
        save_model(self.trained, Path(path))

    def __repr__(self) -> str:
        return f"<samehand.Model: {self.card.name}>"


def load(path: Location, *, code: CodeLike = None) -> Model:
    """Read a saved model. Loading runs none of its content.

    Parameters
    ----------
    path : path
        A file from `Model.save` or ``samehand train``, or a built-in model's code, such as "en".
    code : str, class, function or a list of these, optional
        For a model of your own method, its code again: "module:name", or the class or function itself.
        Nothing else is imported.

    Returns
    -------
    Model
        It scores as it did when it was saved.

    Examples
    --------
    >>> result = samehand.load("greek.samehand").verify(Path("essay.txt"), Path("known"))
    """
    return Model(model_at(path, partial(load_model, code=code)))


def builtin(language: str) -> Model:
    """The model that comes with samehand for a language.

    Parameters
    ----------
    language : str
        A code that ``samehand info`` lists.

    Returns
    -------
    Model
        The one that `verify` uses by default.

    Examples
    --------
    >>> samehand.builtin("en").language
    'en'
    """
    return Model(builtin_model(language_code(language)))

"""The public functions, and Model."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from samehand.core.arrays import Array
from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Problem
from samehand.core.results import Verification
from samehand.evaluation.folds import DEFAULT_FOLDS
from samehand.methods import make_method
from samehand.models.builtin import builtin_model
from samehand.models.card import Card
from samehand.models.trained import Trained, load_model, save_model
from samehand.reading import corpus as corpus_reader
from samehand.reading.documents import ReadOptions
from samehand.reading.pairs import PairsFile
from samehand.reading.sides import Side, read_side
from samehand.text.language import language_code
from samehand.workflows import export as exporting
from samehand.workflows import predict as predicting
from samehand.workflows import score as scoring
from samehand.workflows import train as training
from samehand.workflows import validate as validating
from samehand.workflows import verify as verifying
from samehand.workflows.problems import skipped_notices

if TYPE_CHECKING:
    from samehand.workflows.study import Study

Location = str | PathLike[str]
CorpusLike = Corpus | Location | Sequence[Problem]


class CaseOptions(TypedDict, total=False):
    """The keywords that every job on real texts takes."""

    model: "Model | Location | None"
    """Default: the built-in model for the language."""
    reference: CorpusLike | None
    """Other people's texts of the same kind, which become the cohort."""
    exclude_authors: Sequence[str]
    language: str | None
    encoding: str | None
    jobs: int | None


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
        self, questioned: Side, known: Side, *, prior: float = 0.5, **options: Unpack[CaseOptions]
    ) -> Verification:
        options["model"] = self
        return verify(questioned, known, prior=prior, **options)

    def predict(self, problems: CorpusLike) -> Array:
        """Each problem's PAN answer: from 0 to 1, and 0.5 for none."""
        return self.trained.answers(_corpus(problems).problems)

    def save(self, path: Location) -> None:
        save_model(self.trained, Path(path))

    def __repr__(self) -> str:
        return f"<samehand.Model: {self.card.name}>"


def load(path: Location) -> Model:
    return Model(load_model(Path(path)))


def builtin(language: str) -> Model:
    return Model(builtin_model(language_code(language)))


def read_corpus(path: Location, *, encoding: str | None = None) -> Corpus:
    """Read a corpus in any of the forms that samehand recognises."""
    return corpus_reader.read_corpus(Path(path), ReadOptions(encoding))


def verify(questioned: Side, known: Side, *, prior: float = 0.5, **options: Unpack[CaseOptions]) -> Verification:
    """Weigh the evidence that the author of ``known`` wrote ``questioned``.

    Each side is a str of text, the Path of a file or folder, or a list of these.
    """
    skipped: dict[str, str] = {}
    sides = [
        read_side(side, role, _reading(options), skipped)
        for role, side in (("questioned", questioned), ("known", known))
    ]
    result = verifying.verify(sides[0], sides[1], _request(options), prior)
    result.warnings += skipped_notices(skipped)
    return result


def train(
    corpus: CorpusLike,
    method: Any = None,
    *,
    language: str | None = None,
    jobs: int | None = None,
    **settings: object,
) -> Model:
    """Fit a method, by name or as an estimator. Other keywords, such as ``seed``, are its settings."""
    return Model(training.train(_corpus(corpus), make_method(method, jobs, settings), _language(language)))


def predict(
    corpus: CorpusLike,
    output: Location,
    *,
    model: Model | Location | None = None,
    language: str | None = None,
    jobs: int | None = None,
    resume: bool = False,
) -> predicting.Prediction:
    """Write PAN's answer file into the folder ``output``."""
    read = _corpus(corpus)
    trained = _trained(model, language) or builtin_model(_language(language) or predicting.corpus_language(read))
    return predicting.predict(read, trained.with_jobs(1), Path(output), jobs, resume)


def score(answers: Location, truth: Location) -> scoring.Scored:
    """PAN's measures for an answer file. ``truth`` is a truth file or a corpus folder."""
    return scoring.score(Path(answers), Path(truth))


def validate(
    corpus: CorpusLike,
    method: Any = None,
    *,
    model: Model | Location | None = None,
    folds: int | str = DEFAULT_FOLDS,
    language: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    export: Location | None = None,
    **settings: object,
) -> validating.Validation:
    """Cross-validate a method, or test a ``model``. ``export`` is a folder for problems, folds and answers."""
    read = _corpus(corpus)
    if (
        export
        and isinstance(read.problems, PairsFile)
        and read.problems.path.parent.resolve() == Path(export).resolve()
    ):
        raise InputError(f"{export}: holds the corpus, which the export would overwrite. Choose another folder.")
    if (trained := _trained(model, language)) is None:
        chosen = make_method(method, jobs, {"seed": seed, **settings})
        result = validating.cross_validate(read, chosen, folds, _language(language))
    elif method or settings:
        raise InputError("Give either --model, to test a trained model, or --method and --set, to cross-validate.")
    else:
        result = validating.evaluate_model(read, trained.with_jobs(jobs), _language(language), seed)
    if export:
        exporting.export(result, Path(export))
    return result


def study(
    corpus: CorpusLike,
    *,
    folds: int | str = "oob",
    language: str | None = None,
    jobs: int | None = None,
    **settings: object,
) -> "Study":
    """Rerun the analysis of Bartoli et al. on a corpus. Other keywords are settings of ``differential``."""
    from samehand.methods.differential import Differential
    from samehand.workflows.study import study

    method = Differential(groups="all", jobs=jobs).set_params(**settings)
    return study(_corpus(corpus), method, folds, _language(language))


def _language(language: str | None) -> str | None:
    return language_code(language) if language else None


def _corpus(corpus: CorpusLike, reading: ReadOptions | None = None) -> Corpus:
    if isinstance(corpus, str | PathLike):
        return corpus_reader.read_corpus(Path(corpus), reading or ReadOptions())
    return corpus if isinstance(corpus, Corpus) else Corpus("the given problems", "list", problems=corpus)


def _trained(model: Model | Location | None, language: str | None) -> Trained | None:
    if model is None:
        return None
    trained = (model if isinstance(model, Model) else load(model)).trained
    if _language(language) not in (None, trained.language):
        raise InputError(f"{trained.card.name}: is a model for {trained.language}, not {language}. Drop --language.")
    return trained


def _reading(options: CaseOptions) -> ReadOptions:
    return ReadOptions(options.get("encoding"))


def _request(options: CaseOptions) -> verifying.Request:
    if unknown := options.keys() - CaseOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    reference, language, excluded = (
        options.get("reference"),
        options.get("language"),
        options.get("exclude_authors", ()),
    )
    return verifying.Request(
        _trained(options.get("model"), language),
        _language(language),
        None if reference is None else _corpus(reference, _reading(options)),
        [excluded] if isinstance(excluded, str) else excluded,
        options.get("jobs"),
    )

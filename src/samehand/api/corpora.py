"""Training and measuring on corpora."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from samehand.api.inputs import CorpusLike, Location, as_corpus, as_language
from samehand.api.model import Model, as_trained
from samehand.core.errors import InputError
from samehand.evaluation.folds import DEFAULT_FOLDS
from samehand.methods import make_method
from samehand.models.builtin import builtin_model
from samehand.reading.pairs import PairsFile
from samehand.research import export as exporting
from samehand.research import predict as predicting
from samehand.research import score as scoring
from samehand.research import train as training
from samehand.research import validate as validating

if TYPE_CHECKING:
    from samehand.research.study import Study


def train(
    corpus: CorpusLike,
    method: Any = None,
    *,
    language: str | None = None,
    jobs: int | None = None,
    **settings: object,
) -> Model:
    """Fit a method, by name or as an estimator. Other keywords, such as ``seed``, are its settings."""
    return Model(training.train(as_corpus(corpus), make_method(method, jobs, settings), as_language(language)))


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
    read = as_corpus(corpus)
    trained = as_trained(model, language) or builtin_model(as_language(language) or predicting.corpus_language(read))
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
    read = as_corpus(corpus)
    if (
        export
        and isinstance(read.problems, PairsFile)
        and read.problems.path.parent.resolve() == Path(export).resolve()
    ):
        raise InputError(f"{export}: holds the corpus, which the export would overwrite. Choose another folder.")
    if (trained := as_trained(model, language)) is None:
        chosen = make_method(method, jobs, {"seed": seed, **settings})
        result = validating.cross_validate(read, chosen, folds, as_language(language))
    elif method or settings:
        raise InputError("Give either --model, to test a trained model, or --method and --set, to cross-validate.")
    else:
        result = validating.evaluate_model(read, trained.with_jobs(jobs), as_language(language), seed)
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
    from samehand.research.study import study

    method = Differential(groups="all", jobs=jobs).set_params(**settings)
    return study(as_corpus(corpus), method, folds, as_language(language))

"""Training and measuring on corpora."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from samehand.api.inputs import CorpusLike, Location, as_corpus, as_language, as_trained
from samehand.api.model import Model
from samehand.core.errors import InputError
from samehand.core.output import require_writable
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
    """Fit a method, and calibrate it on held-out scores.

    Parameters
    ----------
    corpus : Corpus, path or list of Problem
        Problems with known answers, or texts by author to draw them from.
    method : str or estimator, optional
        A name that ``samehand info`` lists, or an unfitted estimator. Default: ``ensemble``.
    language : str, optional
        A language code. Default: detected.
    jobs : int, optional
        Processes to use. Default: all cores.
    **settings
        The method's settings, such as ``seed``.

    Returns
    -------
    Model
        Ready to use or to save.

    Examples
    --------
    >>> model = samehand.train("greek-train", method="differential", regressor="svm")
    >>> model.save("greek.samehand")
    """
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
    """Write PAN's answer file for a corpus.

    Parameters
    ----------
    corpus : Corpus, path or list of Problem
        The problems to answer.
    output : path
        The folder for ``answers.txt``, or ``answers.jsonl`` if the corpus is a ``pairs.jsonl``.
    model : Model or path, optional
        Default: the built-in model for the language.
    language : str, optional
        A language code. Default: detected.
    jobs : int, optional
        Processes to use. Default: all cores.
    resume : bool, default False
        Continue a run that was stopped.

    Returns
    -------
    Prediction
        The file's ``path``, the number ``n`` of answers, and ``warnings``.

    Examples
    --------
    >>> answers = samehand.predict("greek-test", "out", model="greek.samehand").path
    """
    read = as_corpus(corpus)
    trained = as_trained(model, language) or builtin_model(as_language(language) or predicting.corpus_language(read))
    return predicting.predict(read, trained.with_jobs(1), Path(output), jobs, resume)


def score(answers: Location, truth: Location) -> scoring.Scored:
    """PAN's measures for an answer file.

    Parameters
    ----------
    answers : path
        An answer file. A problem that it lacks counts as 0.5.
    truth : path
        A truth file or a corpus folder.

    Returns
    -------
    Scored
        ``measures``, such as ``auc``, ``c_at_1`` and ``cllr``, and ``warnings``.

    Examples
    --------
    >>> _ = Path("answers.txt").write_text("A 0.9\\nB 0.2")
    >>> _ = Path("truth.txt").write_text("A Y\\nB N")
    >>> samehand.score("answers.txt", "truth.txt").measures.auc
    1.0
    """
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
    """Cross-validate a method, or test a trained model.

    Parameters
    ----------
    corpus : Corpus, path or list of Problem
        Problems with known answers, or texts by author to draw them from.
    method : str or estimator, optional
        A name that ``samehand info`` lists, or an unfitted estimator. Default: ``ensemble``.
    model : Model or path, optional
        A model to test, in place of ``method`` and ``settings``.
    folds : int, "loo" or "oob", default 5
        Folds by author, leave-one-out or out-of-bag.
    language : str, optional
        A language code. Default: detected.
    seed : int, default 0
        Fixes every random choice.
    jobs : int, optional
        Processes to use. Default: all cores.
    export : path, optional
        A folder for the problems, folds and answers.
    **settings
        The method's settings.

    Returns
    -------
    Validation
        Held-out ``measures``, and ``warnings``.

    Examples
    --------
    >>> cllr = samehand.validate("greek-train", "differential", folds=10).measures.cllr
    """
    read = as_corpus(corpus)
    if export:
        if isinstance(read.problems, PairsFile) and read.problems.path.parent.resolve() == Path(export).resolve():
            raise InputError(f"{export}: is the corpus, which the export would overwrite. Choose another folder.")
        require_writable(*(Path(export) / name for name in exporting.FILES))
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
    """Rerun the analysis of Bartoli et al. on a corpus.

    Parameters
    ----------
    corpus : Corpus, path or list of Problem
        Problems with known answers, or texts by author to draw them from.
    folds : int, "loo" or "oob", default "oob"
        Folds by author, leave-one-out or out-of-bag.
    language : str, optional
        A language code. Default: detected.
    jobs : int, optional
        Processes to use. Default: all cores.
    **settings
        Settings of ``differential``.

    Returns
    -------
    Study
        Tables of ``variants``, their ``wilcoxon`` tests, and the ``ablation`` and ``addition`` of feature groups.

    Examples
    --------
    >>> variants = samehand.study("greek-train", folds=5).variants
    """
    from samehand.methods.differential import Differential
    from samehand.research.study import study

    method = Differential(groups="all", jobs=jobs).set_params(**settings)
    return study(as_corpus(corpus), method, folds, as_language(language))

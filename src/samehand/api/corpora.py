"""Training and measuring on corpora."""

from collections.abc import Callable
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from samehand.api.inputs import CorpusLike, Location, as_corpus, as_language, as_trained
from samehand.api.model import Model
from samehand.core.errors import InputError
from samehand.core.output import require_writable
from samehand.core.problems import Corpus
from samehand.evaluation.folds import DEFAULT_FOLDS
from samehand.methods import make_method
from samehand.models.builtin import builtin_model, builtin_path, names_builtin
from samehand.reading.memory import Pair, index_of, is_frame, pairs_in
from samehand.reading.pairs import PairsFile
from samehand.research import export as exporting
from samehand.research import predict as predicting
from samehand.research import score as scoring
from samehand.research import train as training
from samehand.research import validate as validating
from samehand.research.rows import Models
from samehand.text.language import get_language

if TYPE_CHECKING:
    from samehand.research.study import Study

Function = TypeVar("Function", bound=Callable[..., Any])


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


def _taking_a_model_second(function: Function) -> Function:
    """Only a wrapper can tell ``predict(pairs, "en")``, a model, from ``output="en"``, a folder."""

    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        if len(given) == 2 and named.get("model") is None and _is_model(given[1]):
            return function(given[0], **named | {"model": given[1]})
        return function(*given, **named)

    return cast(Function, call)


def _is_model(given: object) -> bool:
    if not isinstance(given, str | PathLike):
        return given is not None
    code = given.lower() if isinstance(given, str) else ""
    if names_builtin(code) or (len(code) == 2 and get_language(code).name != code):
        return True
    return Path(given).is_file() or (Path(given).suffix == ".samehand" and not Path(given).is_dir())


@_taking_a_model_second
def predict(
    corpus: CorpusLike,
    output: Model | Location | None = None,
    *,
    model: Model | Location | None = None,
    language: str | None = None,
    jobs: int | None = None,
    resume: bool = False,
) -> predicting.Prediction:
    """Give each pair the ratio that `verify` would, or write PAN's answer file.

    Parameters
    ----------
    corpus : DataFrame, Corpus, path or list of Problem
        The pairs. A DataFrame, or a list of dictionaries, has the columns ``known`` and ``questioned``, or ``text1``
        and ``text2``, or PAN's ``pair``. The first text is the known one, and a cell may hold a list of texts.
    output : path, optional
        A folder for ``answers.txt``, or ``answers.jsonl`` if the corpus is a ``pairs.jsonl``. A Model, a model's file
        or a language code in this place, without the keyword, is taken as ``model``.
    model : Model, path or language code, optional
        Default: the built-in model for each pair's language or, with a folder, for the corpus's.
    language : str, optional
        A language code. Default: detected.
    jobs : int, optional
        Processes to use. Default: all cores.
    resume : bool, default False
        Continue a run into a folder that was stopped.

    Returns
    -------
    Prediction
        Without a folder, ``rows`` and ``to_frame()`` give each pair's ``log10_lr``, ``supports`` and codes of
        ``warnings``, under a DataFrame's own index. A pair that cannot be weighed has a ``reason``, and no ratio.
        With a folder, it has the file's ``path``. Both have the number ``n`` of pairs, and ``warnings``.

    Examples
    --------
    >>> pairs = [{"known": Path("known"), "questioned": text} for text in (Path("essay.txt"), None)]
    >>> [row.supports or row.reason for row in samehand.predict(pairs).rows]
    ['same', 'The questioned text is missing.']
    >>> answers = samehand.predict("greek-test", "out", model="greek.samehand").path
    """
    if not isinstance(output, str | PathLike | None):
        raise InputError("The output must be a folder. Give one model, as the second argument or as model=.")
    trained, language = as_trained(model, language), as_language(language)
    pairs = _pairs_to_answer(corpus)
    if output is None:
        if resume:
            raise InputError("resume=True continues an answer file. Give its folder as output=.")
        if language and not trained:
            builtin_path(language)
        return predicting.predict_rows(pairs, Models(trained, language), jobs, index_of(corpus))
    read = pairs if isinstance(pairs, Corpus) else predicting.corpus_of(pairs)
    trained = trained or builtin_model(language or predicting.corpus_language(read))
    return predicting.predict(read, trained.with_jobs(1), Path(output), jobs, resume)


def _pairs_to_answer(corpus: Any) -> Corpus | list[Pair]:
    if (pairs := pairs_in(corpus)) is not None:
        return pairs
    if is_frame(corpus) and len(corpus):
        raise InputError(
            f"The table has no pairs of texts, only the columns {', '.join(map(str, list(corpus.columns)[:10]))}. "
            "Call two of them known and questioned, or use `validate` on texts by author."
        )
    return [] if is_frame(corpus) else as_corpus(corpus)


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

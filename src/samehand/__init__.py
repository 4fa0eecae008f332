"""Did the person who wrote these known texts also write this questioned one?"""

from samehand.api import (
    Model,
    attribute,
    builtin,
    load,
    on_cluster,
    predict,
    read_corpus,
    read_texts,
    scan,
    score,
    screen,
    study,
    train,
    validate,
    verify,
)
from samehand.conformance import check_method
from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Document, Problem
from samehand.core.results import Verification
from samehand.core.version import __version__
from samehand.evaluation.folds import AuthorFolds

__all__ = [
    "AuthorFolds",
    "Corpus",
    "Document",
    "InputError",
    "Model",
    "Problem",
    "Verification",
    "__version__",
    "attribute",
    "builtin",
    "check_method",
    "load",
    "on_cluster",
    "predict",
    "read_corpus",
    "read_texts",
    "scan",
    "score",
    "screen",
    "study",
    "train",
    "validate",
    "verify",
]

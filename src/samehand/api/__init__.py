"""The public functions, and Model."""

from samehand.api.cases import CaseOptions, verify
from samehand.api.corpora import predict, score, study, train, validate
from samehand.api.inputs import read_corpus, read_texts
from samehand.api.model import Model, builtin, load

__all__ = [
    "CaseOptions",
    "Model",
    "builtin",
    "load",
    "predict",
    "read_corpus",
    "read_texts",
    "score",
    "study",
    "train",
    "validate",
    "verify",
]

"""The public functions, and Model."""

from samehand.api.cases import CaseOptions, attribute, scan, screen, verify
from samehand.api.corpora import predict, score, study, train, validate
from samehand.api.inputs import read_corpus, read_texts
from samehand.api.model import Model, builtin, load
from samehand.core.cluster import on_cluster

__all__ = [
    "CaseOptions",
    "Model",
    "attribute",
    "builtin",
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

"""The public functions and classes."""

from samehand.api.cases import attribute, concordance, contrast, explore, scan, screen, verify
from samehand.api.corpora import predict, score, study, train, validate
from samehand.api.encoders import from_encoder
from samehand.api.inputs import read_corpus, read_texts
from samehand.api.model import Model, builtin, load
from samehand.api.options import CaseOptions
from samehand.api.vectors import StyleVectors, embed, prepare
from samehand.core.dask_cluster import on_cluster
from samehand.core.errors import InputError
from samehand.core.problems import Corpus, Document, Problem
from samehand.evaluation.folds import AuthorFolds
from samehand.jobs.verify import Verification

__all__ = [
    "AuthorFolds",
    "CaseOptions",
    "Corpus",
    "Document",
    "InputError",
    "Model",
    "Problem",
    "StyleVectors",
    "Verification",
    "attribute",
    "builtin",
    "concordance",
    "contrast",
    "embed",
    "explore",
    "from_encoder",
    "load",
    "on_cluster",
    "predict",
    "prepare",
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

"""Style vectors, and corpora that are prepared for search."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from samehand.api.inputs import CorpusLike, Location, as_corpus, as_language, as_trained
from samehand.api.model import Model
from samehand.core.arrays import Array
from samehand.core.errors import InputError, unknown_choice
from samehand.core.problems import Corpus, Document
from samehand.jobs import embedding
from samehand.jobs.attribute.index import Index
from samehand.jobs.attribute.lists import scorer_for, works_of
from samehand.jobs.attribute.prepared import PreparedCorpus
from samehand.jobs.shared.case import texts_of
from samehand.models.builtin import builtin_model, settle_language
from samehand.models.trained import Trained
from samehand.reading.checks import checked_if_built
from samehand.reading.corpus import named_by_file
from samehand.reading.documents import Reader
from samehand.reading.memory import is_frame, listed, refuse_file_names
from samehand.reading.sides import read_side
from samehand.reading.stamps import Stamps


def embed(
    texts: Any,
    size: int = embedding.SIZE,
    *,
    model: Model | Location | None = None,
    language: str | None = None,
    jobs: int | None = None,
) -> Array:
    """One unit vector for each text. The product of two is higher the more alike their styles are.

    Within one language, a vector does not depend on the other texts. A product is no likelihood ratio.

    Parameters
    ----------
    texts : list, Series or Corpus
        A str is text, a Path is a file or folder, and a list of str is pooled as one writer's.
    size : int, default 2000
        The length of a vector, up to the model's number of features. A short one is the start of a long one, rescaled.
    model : Model or path, optional
        Default: the built-in model for the language.
    language : str, optional
        A language code. Default: detected, and texts in several languages are refused.
    jobs : int, optional
        Processes to use. Default: all cores.

    Returns
    -------
    ndarray of shape (texts, size)
        In float32, and in the order of the texts.

    Examples
    --------
    >>> samehand.embed(sorted(Path("known").iterdir())).shape
    (3, 2000)
    """
    named = _named(texts)
    if not named and model is None and language is None:
        return np.zeros((0, size), np.float32)
    return embedding.embed(list(named.values()), embedding.space_of(model_for(named, model, language)), size, jobs)


def model_for(texts: embedding.Texts, model: Model | Location | None, language: str | None) -> Trained:
    return as_trained(model, language) or builtin_model(as_language(language) or embedding.one_language(texts))


def _named(texts: Any) -> embedding.Texts:
    if isinstance(texts, Mapping) or (is_frame(texts) and texts.shape[1] != 1):
        raise InputError("A vector is made for each text, in order. Give a list of the texts, or their one column.")
    if is_frame(texts):
        texts = texts[texts.columns[0]]
    if isinstance(texts, str | PathLike | Document | Corpus):
        texts = texts.documents if isinstance(texts, Corpus) else [texts]
    items = listed(texts, "texts")
    refuse_file_names(items, "texts")
    named = {f"The text at position {at}": item for at, item in enumerate(items)}
    found = {name: _texts_in(item, name) for name, item in named.items()}
    embedding.require_words(found)
    return found


def _texts_in(item: Any, name: str) -> list[str]:
    if isinstance(item, PathLike):
        return texts_of(read_side(Path(item), "given", Reader(), None))
    parts = list(item) if isinstance(item, Iterable) and not isinstance(item, str | bytes) else [item]
    found = [part.text if isinstance(part, Document) else part for part in parts]
    if not all(isinstance(text, str) for text in found):
        raise InputError(f"{name}: is {item!r:.40}, and not a str, a Path or a list of str. Leave it out.")
    return found


@dataclass(eq=False)
class StyleVectors:
    """`embed` as a scikit-learn transformer. Fitting learns nothing but the language.

    Parameters
    ----------
    size : int, default 2000
        The length of a vector.
    model : Model or path, optional
        Default: the built-in model for the language.
    language : str, optional
        A language code. Default: that of the texts that it is fitted on.
    jobs : int, optional, default 1
        Processes to use. None is all cores.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.svm import LinearSVC
    >>> texts = samehand.read_corpus("authors").documents
    >>> classifier = make_pipeline(samehand.StyleVectors(), LinearSVC()).fit(texts, [text.author for text in texts])
    """

    size: int = embedding.SIZE
    model: Model | Location | None = None
    language: str | None = None
    jobs: int | None = 1

    def fit(self, X: Any, y: object = None) -> Self:
        trained = model_for(_named(X), self.model, self.language)
        embedding.features_for(embedding.space_of(trained), self.size)
        self.language_ = trained.language
        return self

    def transform(self, X: Any) -> Array:
        language = getattr(self, "language_", self.language)
        return embed(X, self.size, model=self.model, language=language, jobs=self.jobs)

    def fit_transform(self, X: Any, y: object = None) -> Array:
        texts = list(_named(X).values())
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return np.array([f"style{at}" for at in range(self.size)], object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: object) -> Self:
        if unknown := settings.keys() - self.get_params():
            raise unknown_choice("setting", min(unknown), self.get_params())
        vars(self).update(settings)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            None, TargetTags(required=False), TransformerTags([]), input_tags=InputTags(two_d_array=False, string=True)
        )


def prepare(
    corpus: CorpusLike,
    *,
    model: Model | Location | None = None,
    language: str | None = None,
    encoding: str | None = None,
    keep_all: bool = False,
    jobs: int | None = None,
) -> PreparedCorpus:
    """Read and place a large set of candidates once, so that `attribute` can search them at once.

    Parameters
    ----------
    corpus : Corpus or path
        Texts by author.
    model : Model or path, optional
        Default: the built-in model for the language.
    language : str, optional
        A language code. Default: detected.
    encoding : str, optional
        The encoding of text files. Default: detected.
    keep_all : bool, default False
        Keep quotations, references, page headers and the like.
    jobs : int, optional
        Processes to use. Default: all cores.

    Returns
    -------
    PreparedCorpus
        Give it to `attribute`, or write it with ``save(path)`` and give that path. It holds the texts.

    Examples
    --------
    >>> samehand.prepare("authors").save("authors.samehand-corpus")
    >>> result = samehand.attribute(Path("essay.txt"), "authors.samehand-corpus")
    """
    trained = as_trained(model, language)
    on_disk = isinstance(corpus, str | PathLike) and Path(corpus).exists()
    # Before the reading, so that a file that changes meanwhile counts as changed.
    stamps = Stamps.of(Path(str(corpus))) if on_disk else Stamps()
    read = named_by_file(as_corpus(corpus, Reader(encoding, keep_all, jobs=jobs)))
    read = replace(read, documents=checked_if_built(read.documents))
    if on_disk:
        stamps.add(map(Path, {document.name for document in read.documents if document.line is None}))
    works = works_of(read)
    trained = trained or builtin_model(as_language(language) or settle_language(texts_of(read.documents)))
    embedding.space_of(trained)
    scorer = scorer_for(trained, texts_of(read.documents))
    assert scorer
    return PreparedCorpus.of(read, trained.language, Index.of(works, scorer.space, jobs), stamps)

"""A method from a user's encoder."""

from collections.abc import Callable
from typing import Any


def from_encoder(function: Callable[[list[str]], Any], **settings: object) -> Any:
    """Make a method of any function from texts to vectors, such as a neural style encoder.

    The score is the cosine of the two sides, normalised against a cohort and calibrated. The method remembers each
    text's vector, so make a new one if the function changes.

    Parameters
    ----------
    function : callable
        From a list of texts to one vector each: a NumPy array, lists, a sparse matrix or torch tensors.
    **settings
        ``words``, the most in a passage (default 150), and ``seed``.

    Returns
    -------
    estimator
        For `train`, `validate` and `check_method`, or for the ensemble's ``members``.

    Examples
    --------
    >>> method = samehand.from_encoder(lambda texts: [[text.count(mark) for mark in ",.;"] for text in texts])
    >>> method.get_params()["words"]
    150
    """
    from samehand.methods.encoder import Encoded, Encoder

    return Encoded(encoder=Encoder(function)).set_params(**settings)

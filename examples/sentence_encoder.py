"""A neural encoder as a method. It needs: pip install sentence-transformers

From this folder: samehand validate CORPUS --method encoder:sentence_encoder:encode
This model was trained to match meaning, so it measures topic far more than style.
"""

from functools import cache

from sentence_transformers import SentenceTransformer


@cache
def network():
    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")


def encode(texts):
    return network().encode(texts, show_progress_bar=False)

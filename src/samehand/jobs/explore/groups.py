"""Groups by probable author, and the texts whose labels disagree with them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.core.arrays import Array
from samehand.core.problems import Document
from samehand.jobs.explore.results import Group, Stray

# In smaller corpora the probabilities are too high, but for the surest of long texts:
# `python -m benchmarks.exploring small`.
FEW_TEXTS, _FEW_SHORT_TEXTS, _SURE = 6, 10, 0.9
_NO_NAME = re.compile(
    r"[\W_]*+(?:(?-i:NA)|n/a|none|null|anon|an[oó]n[iy]m\w*|anoniem|(?:author )?unknown(?: author)?|unattributed"
    r"|uncertain|disputed|questioned|unbekannt|inconnu|desconocido|desconhecido|sconosciuto|onbekend|unsigned)?[\W_]*",
    re.IGNORECASE,
)


def names_someone(label: str | None) -> bool:
    """Texts labelled "unknown" or "?" are not thereby one writer's."""
    return not _NO_NAME.fullmatch(label or "")


def cut(distances: Array, height: float, method: str = "average") -> Array:
    """Each text's group, where groups are joined up to this distance."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    return np.asarray(fcluster(linkage(squareform(distances, checks=False), method), height, "distance"))


def group(probabilities: Array, threshold: float, documents: Sequence[Document]) -> list[Group]:
    """Labels are only counted, once the groups are made."""
    found = cut(1 - probabilities, 1 - threshold)
    members = [np.flatnonzero(found == each).tolist() for each in np.unique(found)]
    members.sort(key=lambda own: (-len(own), min(documents[at].text for at in own)))
    return [
        Group(
            number,
            own,
            dict(Counter(author for at in own if (author := documents[at].author) is not None).most_common()),
            float(probabilities[np.ix_(own, own)][np.triu_indices(len(own), 1)].mean()) if len(own) > 1 else None,
        )
        for number, own in enumerate(members, 1)
    ]


def trusted(groups: Sequence[Group], short: bool) -> list[Group]:
    """Without the probabilities that so few texts cannot support."""
    if sum(len(each.texts) for each in groups) >= (_FEW_SHORT_TEXTS if short else FEW_TEXTS):
        return list(groups)
    return [
        each if not short and (each.probability or 0) > _SURE else replace(each, probability=None) for each in groups
    ]


def strays(groups: Sequence[Group], probabilities: Array, documents: Sequence[Document]) -> list[Stray]:
    """Texts in a group where another label has most texts, and nearer to those than to their own label's others.

    Where two labels simply share a group, neither is the odd one, and the group's ``authors`` say so.
    """
    labels, found = np.array([document.author for document in documents], object), []
    for each in groups:
        named = {label: texts for label, texts in each.authors.items() if names_someone(label)}
        host = next(iter(named), None)
        if host is None or each.probability is None or 2 * named[host] <= sum(named.values()):
            continue
        for at in each.texts:
            if (author := documents[at].author) is None or author == host or author not in named:
                continue
            own = [other for other in np.flatnonzero(labels == author) if other != at]
            theirs = float(probabilities[at, [other for other in each.texts if labels[other] == host]].mean())
            if theirs > max(0.5, probabilities[at, own].mean() if own else 0):
                found.append(Stray(at, documents[at].place, author, host, theirs))
    return sorted(found, key=lambda stray: -stray.probability)

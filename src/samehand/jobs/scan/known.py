"""Questions known texts that seem to be several people's."""

import re
from itertools import combinations
from pathlib import PurePath

from samehand.core.notices import Notice
from samehand.core.problems import Document, Problem
from samehand.core.spelling import option
from samehand.jobs.shared.case import texts_of
from samehand.models.trained import Trained
from samehand.text.passages import even_pieces

# Writers of one genre and period often get weak support for being one person, so pooling needs more. A guess.
_ONE_WRITER = 1.0
_MOST_COMPARED = 5
_COMPARED_WORDS = 5000


def by_seeming_author(known: list[Document]) -> dict[str, list[Document]]:
    """By stated author, subfolder or Author_Title name. Empty unless every text has one, and they differ."""
    paths = [PurePath(document.name).parts for document in known]
    depth = next((at for at, parts in enumerate(zip(*paths, strict=False)) if len(set(parts)) > 1), 0)
    folders = [_prefix(path[depth]) or path[depth] if len(path) > depth + 1 else "" for path in paths]
    prefixes = [_prefix(path[-1]) if path else "" for path in paths]
    for names in ([document.author or "" for document in known], folders, prefixes):
        if all(names) and len(set(names)) > 1 and not all(name[:4].isdigit() for name in names):
            groups: dict[str, list[Document]] = {}
            for name, document in zip(names, known, strict=True):
                groups.setdefault(name, []).append(document)
            return dict(sorted(groups.items()))
    return {}


def _prefix(name: str) -> str:
    return name.split("_")[0] if re.match(r"[^\W\d_]+_\D", name) else ""


def question(known: list[Document], model: Trained) -> Notice | None:
    """A warning if the texts are filed as several people's, and their style does not show them to be one's."""
    groups = by_seeming_author(known)
    sides = [even_pieces(texts_of(each), _COMPARED_WORDS, model.language, 1)[0] for each in groups.values()]
    pairs = [Problem(*pair) for pair in combinations([side for side in sides if side][:_MOST_COMPARED], 2)]
    if not pairs or model.weigh(pairs).unbounded.min() >= _ONE_WRITER:
        return None
    names = ", ".join(list(groups)[:_MOST_COMPARED]) + ", ..." * (len(groups) > _MOST_COMPARED)
    message = (
        f"Are the known texts by several people ({names})? They were not pooled, and were not used. If so, give them "
        f"as {option('--candidates')}. To pool them as one person's, begin the names of those folders or files with "
        f"one word and an underscore: {', '.join(f'Writer_{name}' for name in list(groups)[:2])}."
    )
    return Notice("several_known_authors", message)

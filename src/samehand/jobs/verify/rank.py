"""Where the known writer ranks among a reference's writers, for one questioned text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from samehand.core.notices import Notice
from samehand.core.problems import Problem
from samehand.evaluation.drawing import cut, distinct_works
from samehand.evaluation.scale import supports
from samehand.jobs.shared.doubts import limited
from samehand.jobs.shared.references import ENOUGH_AUTHORS, in_this_process
from samehand.jobs.shared.weighing import longest_pieces
from samehand.models.trained import Trained
from samehand.scoring.cohort import Reference
from samehand.text.tokens import count_words

# These bound the work to a few seconds.
_MOST_WRITERS = 300
_MOST_WORDS = 200_000
# Everyone's sample shrinks by up to a tenth, if that lets more writers in.
_NEARLY = 0.9
_MOST_NAMED = 3


def line_up(
    model: Trained, reference: Reference, questioned: Sequence[str], known: Sequence[str], limits: Sequence[Notice]
) -> dict[str, Any] | None:
    """Everyone is given the same amount of known text. A cohort leaves out the writers of the problem in hand."""
    language = model.language
    works = distinct_works(reference.works, language)
    if len(works) < ENOUGH_AUTHORS:
        return None
    totals = {name: count_words(texts, language) for name, texts in works.items()}
    fullest = sorted(totals, key=lambda name: (-totals[name], works[name]))[:_MOST_WRITERS]
    most_questioned, most_known = longest_pieces(model)
    words = min(
        count_words(known, language), most_known, totals[fullest[len(fullest) // 2]], _MOST_WORDS // len(fullest)
    )
    words = min(words, *(totals[name] for name in fullest if totals[name] >= _NEARLY * words))
    names = [name for name in fullest if totals[name] >= words]

    def sample(texts: Sequence[str], size: int) -> list[str]:
        rng = np.random.default_rng(0)
        return cut([sorted(texts)[at] for at in rng.permutation(len(texts))], size, language, rng)

    asked = sample(questioned, most_questioned) if count_words(questioned, language) > most_questioned else questioned
    problems = [Problem(asked, sample(texts, words)) for texts in (known, *(works[name] for name in names))]
    found = in_this_process(model).weigh(problems)
    entries = [
        {
            # A tie counts against whoever is being ranked.
            "rank": int(np.sum(found.unbounded >= found.unbounded[at])),
            "name": [None, *names][at],
            "suspect": at == 0,
            "log10_lr": limited(found.log10_lrs[at], limits),
            "score": float(found.scores[at]),
        }
        for at in np.argsort(-found.unbounded, kind="stable").tolist()
    ]
    return {
        "rank": next(entry["rank"] for entry in entries if entry["suspect"]),
        "writers": len(entries),
        "words": {"questioned": count_words(asked, language), "known": words},
        "entries": entries,
        "left_out": sorted(totals.keys() - set(names)),
    }


def lineup_notices(lineup: dict[str, Any] | None, log10_lr: float) -> list[Notice]:
    if lineup is None or lineup["rank"] == 1 or supports(log10_lr) != "same":
        return []
    better = [entry["name"] for entry in lineup["entries"][: lineup["rank"]] if not entry["suspect"]]
    names = ", ".join(better[:_MOST_NAMED]) + f" and {len(better) - _MOST_NAMED} more" * (len(better) > _MOST_NAMED)
    message = (
        f"The questioned text fits {len(better)} of the reference's {lineup['writers'] - 1} writers in the line-up "
        f"better than it fits the known writer: {names}. The ratio sets the known writer against such writers in "
        "general, and not against these."
    )
    return [Notice("others_fit_better", message)]

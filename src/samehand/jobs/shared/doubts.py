"""Warnings about a case that has been weighed."""

from collections.abc import Sequence

import numpy as np

from samehand.core.notices import NEITHER_AT_MOST, WEAK_AT_MOST, Notice, cap_of
from samehand.core.problems import Document
from samehand.core.results import Words
from samehand.evaluation.kinds import NOVELTY
from samehand.jobs.shared.case import by_file, names_of, texts_of
from samehand.jobs.shared.weighing import Pieces, in_pieces, weigh_cases
from samehand.models.trained import Trained
from samehand.text.language import get_language, length_unit, scaled
from samehand.text.tokens import count_words

# A round figure. The English card's Cllr is clearly worse under 200 words, and levels off from here.
SHORT_WORDS = 400
# A known text is doubted when the others make it this unlikely to be theirs (about 1 to 5).
_DISAGREES_BELOW = -0.7
_MOST_KNOWN_CHECKED = 12
# In logs: one side is seven times as far from every known genre as the other. A guess.
_ONE_SIDE_STRANGE = 2.0


def old_prose_notices(model: Trained) -> list[Notice]:
    message = (
        f"The {get_language(model.language).name} model learned only from old prose. Its ratios and error rates "
        "may not hold for modern writing."
    )
    return [Notice("only_old_prose", message)] if model.card.only_old_prose else []


def length_notices(words: Words, language: str) -> list[Notice]:
    least, unit = scaled(SHORT_WORDS, language), length_unit(language)
    short = [f"the {side} text has {count} {unit}" for side, count in vars(words).items() if count < least]
    message = f"There is little to go on: {' and '.join(short)}. Style shows poorly under {least} {unit}."
    return [Notice("short_text", message)] if short else []


def kind_notices(model: Trained, weighed: Sequence[Pieces]) -> list[Notice]:
    """About what holds for most of the pieces."""
    calibrated = model.calibrated
    doubts = [model.familiarity.doubts(problem) for pieces in weighed for problem in pieces.problems]
    unfamiliar, mismatched = np.mean(doubts, axis=0) > 0.5
    if model.method.roster is None:
        least, most = (np.median(np.concatenate([each.context.sign(sign) for each in weighed])) for sign in NOVELTY)
        unfamiliar |= least > calibrated.calibration.most_of(NOVELTY[0])
        mismatched |= most - max(least, 0) > _ONE_SIDE_STRANGE
    mismatched |= np.concatenate([calibrated.two_kinds(pieces.context) for pieces in weighed]).mean() > 0.5
    notices = []
    if unfamiliar:
        message = (
            "These texts are of a kind that the model has not seen, and such texts can look alike whoever wrote "
            "them. The ratio is limited. Other people's texts of this kind, as a reference, would help."
        )
        # Past all that was validated, a model with kinds finds any two texts alike.
        notices.append(Notice("unfamiliar_kind", message, NEITHER_AT_MOST if model.method.kinds else WEAK_AT_MOST))
    if mismatched:
        message = (
            "The questioned and known texts seem to be of different kinds, and one person writes differently in "
            "each. The ratio is limited to weak. Known texts of the questioned text's kind would help."
        )
        notices.append(Notice("different_kinds", message, WEAK_AT_MOST))
    return notices


def limited(log10_lr: float, notices: Sequence[Notice]) -> float:
    """Within the caps of the warnings that say validation does not cover the case."""
    return float(np.clip(log10_lr, -cap_of(notices), cap_of(notices)))


def disagreement_notices(model: Trained, known: Sequence[Document]) -> list[Notice]:
    """Weigh each of the longer known files against the rest."""
    files = by_file(known)
    words = {name: count_words(texts_of(parts), model.language) for name, parts in files.items()}
    least = scaled(SHORT_WORDS // 2, model.language)
    checked = [name for name in sorted(files, key=lambda n: -words[n]) if words[name] >= least]
    if len(checked) < 2:
        return []
    checked = checked[:_MOST_KNOWN_CHECKED]
    cases = [
        in_pieces(model, texts_of(files[name]), [d.text for other in checked if other != name for d in files[other]])[
            :2
        ]
        for name in checked
    ]
    odd = [
        files[n][0]
        for n, found in zip(checked, weigh_cases(model, cases), strict=True)
        if found.log10_lr < _DISAGREES_BELOW
    ]
    message = f"{names_of(odd)}: does not read like the other known texts. Check that one person wrote them all."
    return [Notice("known_text_disagrees", message)] if odd else []

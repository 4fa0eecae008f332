"""What a calibration is told of a case besides its score.

Texts of a kind that the model lacks look alike, whoever wrote them, and texts of two kinds look unlike.
"""

import numpy as np

from samehand.core.arrays import Array, sigmoid
from samehand.evaluation.kinds import FAMILIAR, GAP, NOVELTY, share_of
from samehand.scorer.background import Background
from samehand.scorer.profiles import Profiles

# Midway between the usual novelty of a known genre's unseen writers and that of a genre that was left out.
_FAMILIAR_BELOW = 0.3
_LEADING_DIRECTIONS = 8


def signs_of(background: Background, questioned: Profiles, known: Profiles, stated_kind: str) -> dict[str, Array]:
    first, second = questioned.sides, known.sides
    reach, gap = questioned.reach(known), background.gap(first.rates, second.rates)
    novelty = np.sort([questioned.novelty, known.novelty], axis=0)
    familiar = sigmoid(5 * (_FAMILIAR_BELOW - novelty.mean(axis=0)))
    length = np.log(questioned.length(known))
    shares = [background.kind_shares(side.blend) for side in (first, second)]
    registers = questioned.located.shrunk, known.located.shrunk
    signs = {
        "reach": reach,
        "questioned halves": questioned.own_likeness,
        "known halves": known.own_likeness,
        "questioned texts": questioned.own_likeness * questioned.separate,
        "known texts": known.own_likeness * known.separate,
        "several known": known.separate.astype(float),
        "length squared": length**2,
        **dict(zip(NOVELTY, novelty, strict=True)),
        "novelty squared": np.maximum(novelty[0], 0) ** 2,
        "novelty by length": novelty[0] * length,
        "novel reach": novelty[0] * reach,
        FAMILIAR: familiar,
        "reach if familiar": familiar * reach,
        "purity": np.minimum(first.blend.max(axis=1), second.blend.max(axis=1)),
        GAP: gap,
        "gap squared": gap**2,
        "gap by length": gap * length,
        "overlap": np.minimum(*shares).sum(axis=1),
        "register": (registers[0] * registers[1]).sum(axis=1),
        "register gap": np.linalg.norm((registers[0] - registers[1])[:, :_LEADING_DIRECTIONS], axis=1),
    }
    for kind, share in zip(np.unique(background.kinds), (shares[0] + shares[1]).T / 2, strict=True):
        signs[share_of(kind)] = np.full(len(share), float(kind == stated_kind)) if stated_kind else share
        signs[f"{FAMILIAR} {kind}"] = familiar * share**2
    return signs

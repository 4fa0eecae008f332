"""Where a document's own words break off: names, subject and habits all tend to change at a join.

Each passage draws its words from its own rates, which have a Dirichlet prior (Eisenstein and Barzilay 2008).
"""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import Array
from samehand.text.tokens import Tokens

# Chosen on the benchmark's tuning writers. The document's rates weigh as much as this many tokens of a passage.
_PRIOR_TOKENS = 30_000
_PASSAGE_COST = 14.0
# In blocks. It keeps time linear.
_LONGEST_PASSAGE = 60
_SUREST = 1e-9


def passage_fits(codes: Array, bounds: Array) -> Array:
    """By first block and length less one: the log odds for a passage's own rates against the document's."""
    _, types, totals = np.unique(codes, return_inverse=True, return_counts=True)
    earlier = np.empty(len(codes))
    earlier[np.argsort(types, kind="stable")] = np.arange(len(codes)) - np.repeat(np.cumsum(totals) - totals, totals)
    rates, passed = totals[types] / len(codes), np.zeros(len(totals))
    fits = np.full((len(bounds) - 1, _LONGEST_PASSAGE), -np.inf)
    for block, start in enumerate(bounds[:-1]):
        ends = bounds[block + 1 : block + 1 + _LONGEST_PASSAGE]
        span = slice(start, ends[-1])
        repeats = earlier[span] - passed[types[span]]
        odds = (repeats / rates[span] + _PRIOR_TOKENS) / (np.arange(len(repeats)) + _PRIOR_TOKENS)
        fits[block, : len(ends)] = np.cumsum(np.log(odds))[ends - start - 1]
        np.add.at(passed, types[start : ends[0]], 1)
    return fits


def break_chances(fits: Array) -> Array:
    """The chance of a break at each bound of the blocks, over all ways to cut them into passages."""
    count, longest = fits.shape
    before, after = np.full((2, count + longest), -np.inf)
    before[0] = after[count] = 0
    for block in range(count):
        ends = slice(block + 1, block + 1 + longest)
        before[ends] = np.logaddexp(before[ends], before[block] + fits[block])
    for block in reversed(range(count)):
        after[block] = np.logaddexp.reduce(fits[block] + after[block + 1 : block + 1 + longest])
    return np.asarray(np.exp(before + after - after[0])[: count + 1])


def break_odds(tokens: Tokens, offsets: Sequence[int]) -> Array:
    """Natural log odds for a break at each offset."""
    bounds = np.array([0, *np.flatnonzero(tokens.is_word)[list(offsets[1:-1])], len(tokens.codes)])
    chances = break_chances(passage_fits(tokens.codes, bounds) - _PASSAGE_COST).clip(_SUREST, 1 - _SUREST)
    return np.asarray(np.log(chances / (1 - chances)))

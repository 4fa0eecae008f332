"""Feature weights, on counts whose sources of variation are known."""

from types import SimpleNamespace

import numpy as np
import pytest

from samehand.scoring.feature_weights import learn_weights
from samehand.scoring.style_space import surprises

WORDS = 100_000
RATE = 0.01


@pytest.mark.parametrize("works", [2, 6])
def test_weights_follow_the_share_of_variance_that_is_the_authors(works):
    rng, authors = np.random.default_rng(0), np.repeat(np.arange(4000), works)
    genres = authors % 2
    by_author, by_text = rng.normal(size=4000)[authors], rng.normal(size=len(authors))
    # Added to a count's root, whose sampling variance is 1/4. In units of that, the five features vary
    # by author (3), by author and text (2 and 1), by genre (3), by text (3), and by sampling alone.
    effects = np.column_stack(
        [3**0.5 * by_author, 2**0.5 * by_author + by_text, 3**0.5 * (2 * genres - 1), 3**0.5 * by_text, 0 * by_text]
    )
    counts = rng.poisson((np.sqrt(WORDS * RATE) + effects / 2) ** 2)
    counts = np.column_stack([counts, WORDS - counts.sum(axis=1)])
    one_view, shares = SimpleNamespace(size=6, slices=[slice(0, 6)]), np.full(len(authors), 1 / len(authors))
    rates = counts.mean(axis=0) / WORDS
    likeness, _ = learn_weights(surprises(counts, rates), counts, one_view, authors, genres, shares)
    # Squared, a weight is the author's share of all variance plus half the view's mean share.
    floor = np.mean(likeness**2) / 3
    assert likeness[:5] ** 2 - floor == pytest.approx([3 / 4.1, 2 / 4.1, 0, 0, 0], abs=0.05)

"""The learned scorer: its background, its two stages, and a reference as the background."""

from itertools import pairwise

import numpy as np
import pytest

import samehand
from samehand import Problem
from samehand.evaluation.kinds import REFERENCE_SHARE
from samehand.evaluation.measures import auc
from samehand.methods.general.scorer import PAIRS, VECTORS
from samehand.models.builtin import builtin_languages
from samehand.scorer.background import Background
from samehand.scorer.features import WORDS
from samehand.scoring.cohort import Reference
from samehand.text.views import View, Vocabulary
from tests import writers
from tests.conftest import KNOWN, OTHER, SAME


def known_texts():
    return [path.read_text() for path in sorted(KNOWN.iterdir())]


def three_words():
    vocabulary = Vocabulary("en", [View(WORDS, "tokens", 1, 1, 3)], np.zeros(0), [np.arange(3)])
    return Background.fit(vocabulary, np.array([[900, 100, 0], [0, 100, 900]]), ["tales", "news"])


def test_the_background_is_the_blend_that_makes_the_words_likeliest():
    background = three_words()
    counts = 1000 * np.array([[0.25, 0.75], [0.6, 0.4]]) @ background.rates
    assert background.place(counts).blend == pytest.approx(np.array([[0.25, 0.75], [0.6, 0.4]]), abs=0.01)
    assert background.place(counts, hidden=[1]).blend.tolist() == [[1, 0], [1, 0]]


def test_a_references_rates_lean_on_the_usual_ones_by_hand():
    """To 20,000 counts come a tenth more and 2,000, all of the third word."""
    rates = three_words().rates_of(np.array([[15_000.0, 5000, 0]]), np.array([0, 0, 1.0]))
    assert rates[0] == pytest.approx(np.array([15, 5, 4]) / 24)


@pytest.mark.parametrize("referenced", [False, True])
def test_each_stages_terms_add_up_to_its_score(referenced):
    scorer = samehand.builtin("en").method.learned().scorer
    scorer = scorer.revised(Reference([writers.text_by(author, 0) for author in range(20)] * referenced))
    problem = Problem(SAME.read_text(), known_texts())
    scores, terms = scorer.score([problem]), scorer.explain(problem)
    for name in (PAIRS, VECTORS):
        assert terms[name].sum() == pytest.approx(scores[name][0], abs=1e-4)
    assert not terms[PAIRS][scorer.space.vocabulary.count(problem.texts) == 0].any()


@pytest.mark.parametrize("seed", range(5))
def test_the_score_is_the_same_whichever_side_is_questioned(seed):
    rng = np.random.default_rng(seed)
    first, second = (writers.text_by(int(rng.integers(9)), work, int(rng.integers(3, 90))) for work in (0, 1))
    scores = samehand.builtin("en").method.decision_function([Problem(first, second), Problem(second, first)])
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_a_reference_becomes_the_background_of_texts_of_its_kind_alone():
    method = samehand.builtin("en").method
    cases = [Problem(writers.text_by(1, 0), writers.text_by(2, 1)), Problem(OTHER.read_text(), known_texts())]
    alone, given = (
        method.judge(cases, cohort).signs for cohort in (None, [writers.text_by(a, 2) for a in range(9, 39)])
    )
    assert given[REFERENCE_SHARE][0] > 0.9 and given[REFERENCE_SHARE][1] < 0.1
    assert given[PAIRS][0] < alone[PAIRS][0] / 2
    assert given[PAIRS][1] == pytest.approx(alone[PAIRS][1], abs=0.3)


@pytest.mark.parametrize("language", builtin_languages())
def test_every_shipped_model_has_the_shared_network_in_every_form(language):
    model, english = samehand.builtin(language).trained, samehand.builtin("en").method.learned().scorer.pairs.network
    for each in (model, *model.reduced.values()):
        fitted = each.method.learned()
        assert (fitted.scorer.pairs.network.outputs == english.outputs).all()
        assert fitted.fusion.weights[PAIRS] > 0


def test_a_classmate_on_the_known_task_scores_below_the_writer_on_another(data):
    """The shipped model learned from this course. `benchmarks.builtin subjects` measures it without."""
    folders = sorted((data / "authors" / "en-student-ics314").iterdir())
    people = [{path.stem.split("-")[0]: path.read_text("utf-8") for path in sorted(f.iterdir())} for f in folders]
    cases = []
    for writer, classmate in pairwise(people[:80]):
        for task in sorted(writer.keys() & classmate.keys())[:1]:
            own = next((text for other, text in writer.items() if other != task), None)
            cases += [Problem(text, writer[task]) for text in (own, classmate[task])] if own else []
    scores = samehand.builtin("en").method.decision_function(cases)
    assert len(cases) > 60 and auc(np.arange(len(cases)) % 2 == 0, scores) > 0.7

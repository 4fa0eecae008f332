"""The arithmetic of impostors, LambdaG and the style space, against plain or independent versions."""

import numpy as np
import pytest
from lambdag.language_models.kneser_ney import KneserNeyLanguageModel

from samehand import Problem
from samehand.methods import impostors
from samehand.methods.impostors import LineUp
from samehand.methods.lambdag import Grammars, masked_sentences
from samehand.scoring import style_space
from samehand.scoring.cohort import Cohort, CohortTexts, Reference
from samehand.scoring.kneser_ney import END, SentenceTable
from samehand.scoring.steadiness import steadiness_by_feature
from samehand.scoring.style_space import VIEWS, Placed, StyleSpace
from samehand.text.ngrams import code_of
from samehand.text.views import Vocabulary
from tests.conftest import KNOWN, OTHER, SAME
from tests.writers import problems, text_by

AUTHORS = [str(author) for author in range(100, 108) for _ in range(3)]
REFERENCE = Reference([text_by(int(author), work % 3) for work, author in enumerate(AUTHORS)], AUTHORS)


def cohort(views):
    members = CohortTexts.of_reference(REFERENCE, "en")
    return Cohort.count(members, Vocabulary.choose(views, members.texts, "en"))


def sentences_of(stream):
    return [tuple(part[:-1].tolist()) for part in np.split(stream, np.flatnonzero(stream == END) + 1)[:-1]]


def their_log10(training, text, order):
    model = KneserNeyLanguageModel(order=order, discount=0.75)
    for sentence in training:
        model.fit(sentence)
    return np.log10(np.concatenate([model.probabilities(sentence) for sentence in text]))


@pytest.mark.parametrize("order", [2, 3, 10])
def test_kneser_ney_matches_the_lambdag_package(order):
    text, known = (masked_sentences([path.read_text()], "en", np.zeros(0)) for path in (SAME, KNOWN / "letters.txt"))
    sentences = sentences_of(known)
    samples = np.random.default_rng(order).integers(len(sentences), size=(3, 12))
    ours = SentenceTable(known, order).log10_probabilities(samples, SentenceTable(text, order), 0.75)
    theirs = [their_log10([sentences[at] for at in sample], sentences_of(text), order) for sample in samples]
    assert ours == pytest.approx(np.array(theirs), abs=1e-9)


def test_lambda_g_matches_the_package_on_the_same_samples():
    grammars = Grammars.of(CohortTexts.of_reference(REFERENCE, "en"), "en", seed=3)
    grammars.samples = 4
    problem = Problem(OTHER.read_text(), SAME.read_text())
    text, known = (
        sentences_of(masked_sentences(side, "en", grammars.kept)) for side in (problem.questioned, problem.known)
    )
    others, rng = sentences_of(grammars.table.symbols), np.random.default_rng(3)
    samples = [[others[at] for at in rng.choice(len(others), len(known), replace=False)] for _ in range(4)]
    expected = their_log10(known, text, 10).sum() - np.mean([their_log10(sample, text, 10).sum() for sample in samples])
    assert grammars.scores([problem])[0, 0] == pytest.approx(expected)


def test_content_words_are_masked_by_their_tags():
    masked = masked_sentences(["However, the farmer bought a horse."], "en", np.zeros(0))
    assert masked.tolist() == list(
        map(code_of, ["however", ",", "the", "<NOUN>", "<VERB>", "a", "<NOUN>", ".", "</s>"])
    )


@pytest.mark.parametrize(("both_ways", "softness"), [(False, 0), (True, 0), (True, 1), (False, 0.5)])
def test_impostors_match_a_plain_loop(both_ways, softness):
    line_up, cases = LineUp(cohort(impostors.VIEWS), 20, 24, 24, 0, both_ways, softness), problems(4)
    others, _, halves, _, _ = line_up._tables

    def reciprocal_rank(ours, theirs, half):
        match, *rest = (np.minimum(ours, x)[half].sum() / np.maximum(ours, x)[half].sum() for x in (theirs, *others))
        ahead = (
            1 / (1 + np.exp((match - score) / softness / np.std(rest))) if softness else score >= match
            for score in rest
        )
        return 1 / (1 + sum(ahead))

    expected = []
    for sides in zip(*map(line_up._profiles, line_up.cohort.vocabulary.sides(cases)), strict=True):
        there, back = (
            np.mean([reciprocal_rank(*way, half) for half in halves.T.astype(bool)]) for way in (sides, sides[::-1])
        )
        expected.append(np.sqrt(there * back) if both_ways else there)
    assert line_up.scores(cases) == pytest.approx(expected, rel=1e-5)


def test_leaving_an_author_out_equals_a_space_built_without_them():
    space = StyleSpace.fit(cohort(VIEWS))
    smaller = StyleSpace.fit(space.cohort.revised(Reference([], excluded=["103"])), space.embedding)
    kept = space.cohort.roster.groups != space.cohort.roster.names["103"]
    placed = list(map(space.place, space.cohort.vocabulary.sides(problems(2))))
    # The centre moves part of the way to that of the texts that stay.
    centre = style_space._RECENTRING * (space.others[kept].mean(axis=0) - space.others.mean(axis=0))
    moved = [Placed(side.vectors - centre, (side.vectors - centre) @ smaller.others.T) for side in placed]
    found, expected = space.compare(*placed, np.tile(kept, (2, 1))), smaller.compare(*moved, np.ones((2, 21), bool))
    assert found.likeness == pytest.approx(expected.likeness, abs=1e-5)
    assert found.normalised == pytest.approx(expected.normalised, rel=0.02)
    assert space.likeness_by_feature(*placed, found).sum(axis=1) == pytest.approx(found.likeness, abs=1e-5)


@pytest.mark.parametrize("words", [300, 5000])
def test_steadiness_is_zero_for_one_source_at_any_length(words):
    rng = np.random.default_rng(words)
    rates, other = rng.dirichlet(np.ones(100), 2)
    first, second, third = (rng.multinomial(n, p, 300) for n, p in ((words, rates), (2000, rates), (2000, other)))
    assert steadiness_by_feature(first, second, np.ones(1)).sum(axis=1).mean() == pytest.approx(0, abs=0.005)
    assert steadiness_by_feature(first, third, np.ones(1)).sum(axis=1).mean() < -0.05

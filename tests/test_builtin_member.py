"""The ensemble's member from a built-in model, and the validation of few writers."""

from dataclasses import replace

import numpy as np
import pytest

import samehand
from samehand import InputError
from samehand.core import parallel
from samehand.methods.builtin_member import LENT, LENT_PAIRS, BuiltinMember
from samehand.methods.ensemble import Ensemble
from samehand.models import builtin
from samehand.models.trained import save_model
from samehand.text.repeats import RepeatIndex
from tests import writers
from tests.conftest import codes
from tests.test_model_file import rewritten

MEMBERS = "likeness+builtin"


def in_language(problems, language):
    return [replace(problem, language=language) for problem in problems]


@pytest.fixture(scope="module")
def latin(training):
    """The smallest built-in model serves, whatever the texts."""
    return in_language(training[:20], "la")


@pytest.fixture(scope="module")
def model(latin):
    return samehand.train(latin, members=MEMBERS, jobs=1)


@pytest.fixture(scope="module")
def has_seen_them(latin, tmp_path_factory):
    path, texts = tmp_path_factory.mktemp("seen") / "la.samehand", [problem.questioned[0] for problem in latin]
    save_model(replace(builtin.builtin_model("la"), seen=RepeatIndex.of_fingerprints(texts, "la")), path)
    return str(path)


@pytest.mark.parametrize(
    ("language", "settings", "joins"),
    [("la", {}, True), ("tr", {}, False), ("la", {"members": "likeness+steadiness+forest"}, False)],
)
def test_it_joins_by_default_where_the_language_has_a_model(latin, language, settings, joins):
    weights = Ensemble(**settings).fit(in_language(latin[:8], language)).fitted_.fusion.weights
    assert [name in weights for name in LENT] == [joins, joins]


def test_it_cannot_be_the_only_member_where_there_is_none(latin):
    with pytest.raises(InputError, match="no built-in model"):
        Ensemble(members="builtin").fit(in_language(latin[:8], "tr"))


def test_a_saved_ensemble_needs_no_built_in_model(model, unseen, tmp_path, monkeypatch):
    model.save(path := tmp_path / "own.samehand")
    monkeypatch.setattr(builtin, "BUILTIN_FOLDER", tmp_path / "none")
    builtin.builtin_model.cache_clear()
    found = samehand.load(path).method.decision_function(unseen[:3])
    assert np.array_equal(found, model.method.decision_function(unseen[:3]))


def test_a_model_file_cannot_name_a_file_to_read(model, has_seen_them, tmp_path):
    def name_one(manifest, _):
        manifest["settings"]["builtin"] = has_seen_them

    model.save(path := tmp_path / "own.samehand")
    with pytest.raises(InputError, match="damaged"):
        samehand.load(rewritten(path, tmp_path / "changed.samehand", name_one))


def test_the_named_model_must_be_a_scorer_of_the_language(latin, training, has_seen_them, model_file):
    for problems, file in ((training[:8], has_seen_them), (training[:8], model_file), (latin[:8], model_file)):
        with pytest.raises(InputError, match="general method"):
            Ensemble(builtin=file).fit(problems)


def test_scores_of_seen_problems_reach_no_weight_and_no_figure(latin, has_seen_them, monkeypatch):
    def knows_the_answers(_, problems):
        return dict.fromkeys(LENT, np.array([float(answers.get(problem.questioned, 0.5)) for problem in problems]))

    # The labels say nothing of style, so only a leak can predict them.
    shuffled = [replace(problem, same=at % 4 < 2) for at, problem in enumerate(latin)]
    answers = {problem.questioned: problem.same for problem in shuffled}
    monkeypatch.setattr(BuiltinMember, "score", knows_the_answers)
    leaked = samehand.validate(shuffled, members=MEMBERS, folds=2, jobs=1)
    guarded = samehand.validate(shuffled, members=MEMBERS, folds=2, jobs=1, builtin=has_seen_them)
    card = samehand.train(shuffled, members=MEMBERS, jobs=1, builtin=has_seen_them).card
    assert leaked.measures.auc > 0.9 and "seen_by_builtin" not in codes(leaked)
    assert max(guarded.measures.auc, card.held_out.auc) < 0.7
    assert "seen_by_builtin" in codes(guarded) & {notice.code for notice in card.notices}


def test_a_member_that_has_seen_the_training_still_counts_for_new_texts(latin, unseen, has_seen_them):
    model = samehand.train(latin, members=MEMBERS, jobs=1, builtin=has_seen_them)
    assert model.method.explain(unseen[0]).parts[LENT_PAIRS] != 0
    assert "builtin" not in model.trained.settings()


def test_a_test_on_what_only_the_member_has_seen_is_marked(latin, unseen, has_seen_them):
    others = in_language(unseen[:8], "la")
    model = samehand.train(others, members=MEMBERS, jobs=1, builtin=has_seen_them)
    assert "seen_in_training" in codes(samehand.validate(latin[:4], model=model, jobs=1))


def test_many_problems_of_one_writer_are_a_narrow_base(training):
    known = writers.text_by(990, 0)
    one_writer = [samehand.Problem(writers.text_by(990, work), known, True, language="en") for work in range(1, 11)]
    wide, narrow = (samehand.validate(training + more, "similarity", jobs=1) for more in ([], one_writer))
    assert "few_writers" in codes(narrow) - codes(wide)
    assert "too few writers" in narrow.title
    assert np.abs(narrow.record.log10_lrs).max() <= np.log10(25**2 / 115 + 1) < np.abs(wide.record.log10_lrs).max()


def test_workers_get_the_member(latin, monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_WORKERS", 0)
    here, there = (samehand.validate(latin, members="builtin", folds=3, jobs=jobs).held_out.scores for jobs in (1, 2))
    assert there == pytest.approx(here)

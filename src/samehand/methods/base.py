"""The contract that every method keeps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, get_type_hints

import numpy as np

from samehand.core.arrays import Array
from samehand.core.errors import InputError, unknown_choice
from samehand.core.notices import Notice
from samehand.core.parallel import batches, parallel_map
from samehand.core.problems import Problem
from samehand.evaluation.folds import Folds, Split
from samehand.evaluation.measures import NO_ANSWER, final
from samehand.methods.own_code import OwnMember
from samehand.methods.settings import read_setting
from samehand.scoring.cohort import Reference, Roster
from samehand.scoring.explanation import Explanation
from samehand.scoring.training import HeldOut, Judgement, Training

if TYPE_CHECKING:
    from samehand.methods.general.scorer import Scorer

Fitted = TypeVar("Fitted")

BATCH_PROBLEMS = 16
ANSWER_DECIMALS = 6
_CHARACTERS_FOR_A_SLOW_FOLD = 300_000


@dataclass(eq=False, kw_only=True)
class Method(ABC, Generic[Fitted]):
    """A scikit-learn style estimator over a list of problems.

    A method's dataclass fields are its settings. All that it learns is one ``fitted_type`` dataclass of
    numbers and arrays, which is what a model file stores.
    """

    name: ClassVar[str]
    fitted_type: ClassVar[type]
    run_settings: ClassVar[tuple[str, ...]] = ("jobs",)
    """Settings of one run on one machine, which a model file leaves out."""

    seed: int = 0
    jobs: int | None = 1

    @abstractmethod
    def _fit(self, training: Training) -> Fitted:
        """Learn. May set ``held_out_``, if that comes cheaper than refitting."""

    @abstractmethod
    def _judge(self, problems: Sequence[Problem]) -> Judgement:
        """Judge a small batch, each problem as if it were alone."""

    def _with_reference(self, reference: Reference) -> Fitted | None:
        """What was learned, with another cohort. None if the method uses no cohort."""
        return None

    @property
    def roster(self) -> Roster | None:
        """Whose texts are in the cohort. None if the method has no cohort."""
        return None

    @property
    def writers(self) -> int | None:
        """How many other people a case is compared with. None if it is compared with no one."""
        return len(np.unique(self.roster.groups)) if self.roster else None

    @property
    def scorer(self) -> "Scorer | None":
        """The vector and pair stages, for jobs that compare many texts at once. None if it has only whole cases."""
        return None

    @property
    def kinds(self) -> list[str]:
        """The kinds of text that it tells apart."""
        return []

    def affinities(self, texts: Sequence[str], reach: int) -> Array:
        """How alike each two texts are, on any scale. Pairs more than ``reach`` places apart may be left at 0."""
        pairs = [(first, second) for second in range(len(texts)) for first in range(max(0, second - reach), second)]
        matrix = np.zeros((len(texts), len(texts)))
        if pairs:
            matrix[tuple(np.array(pairs).T)] = self.decision_function([Problem(texts[a], texts[b]) for a, b in pairs])
        return matrix + matrix.T

    def explain(self, problem: Problem) -> Explanation:
        return Explanation({self.name: float(self._judge([problem]).scores[0])})

    def cautions(self, training: Training) -> list[Notice]:
        """What a user should know about this method on these problems."""
        return []

    def has_seen(self, problem: Problem) -> bool:
        """Whether a part that was learned elsewhere, before ``fit``, learned from one of the problem's texts."""
        return False

    def out_of_bag(self, training: Training) -> HeldOut:
        raise InputError("--folds oob needs --method differential with its forest. Use a number of folds, or loo.")

    def configuration(self) -> dict[str, Any]:
        """What a search found, in the form that ``--set config=FILE`` reads."""
        raise InputError("has no configuration to export. Only the fine-grained strategy searches for one.")

    def describe(self) -> list[str]:
        """What was learned, in words."""
        return []

    def fit(self, problems: Sequence[Problem] | Training, y: object = None) -> Self:
        for key, kind in self.setting_types().items():
            setattr(self, key, read_setting(key, kind, getattr(self, key)))
        self.held_out_: HeldOut | None = None
        return self.restore(self._fit(problems if isinstance(problems, Training) else Training.of(problems, y)))

    def restore(self, fitted: Fitted) -> Self:
        self.fitted_ = fitted
        self.classes_ = np.array([0, 1])
        return self

    def learned(self) -> Fitted:
        """All that ``fit`` learned, as ``restore`` takes it."""
        return self.fitted_

    def learned_for_file(self) -> Fitted:
        """The same, with what a user's code learned as plain data."""
        return self.learned()

    def own_members(self) -> list[OwnMember]:
        """The fitted parts that run a user's code."""
        return []

    def settings(self) -> dict[str, Any]:
        """As a model file holds them."""
        return {key: value for key, value in self.get_params().items() if key not in self.run_settings}

    def with_reference(self, reference: Reference) -> Self:
        fitted = self._with_reference(reference)
        return self if fitted is None else replace(self).restore(fitted)

    def judge(self, problems: Sequence[Problem], cohort: Sequence[str] | None = None) -> Judgement:
        """Scores and answers. The texts in ``cohort`` replace the cohort that training gave."""
        if not hasattr(self, "fitted_"):
            raise InputError(f"This {self.name} method is not trained yet. Call fit first.")
        method = self if cohort is None else self.with_reference(Reference(list(cohort)))
        blind = list(batches((problem.blind() for problem in problems), BATCH_PROBLEMS))
        if len(blind) <= 1:
            parts = [method._judge(batch) for batch in blind]
        else:
            parts = parallel_map(type(method)._judge, method, blind, self.jobs, "Scoring")
        scores, answers, signs = Judgement.join(parts)
        return Judgement(scores, answers.clip(0, 1).round(ANSWER_DECIMALS), signs)

    def decision_function(self, problems: Sequence[Problem], cohort: Sequence[str] | None = None) -> Array:
        """The raw scores: unbounded, and higher for one author."""
        return self.judge(problems, cohort).scores

    def predict_proba(self, problems: Sequence[Problem], cohort: Sequence[str] | None = None) -> Array:
        """Shape (problems, 2). The second column is the PAN answer, exactly 0.5 for none."""
        answers = self.judge(problems, cohort).answers
        return np.column_stack([1 - answers, answers])

    def predict(self, problems: Sequence[Problem]) -> Array:
        return (self.judge(problems).answers > NO_ANSWER).astype(int)

    def score(self, problems: Sequence[Problem], y: object) -> float:
        """AUC x c@1."""
        return final(np.asarray(y, bool), self.judge(problems).answers)

    def cross_validate(self, training: Training, folds: Folds) -> HeldOut:
        """Refit in every fold. This method itself is left as it is."""
        shared = (self.for_fold(), training)
        large = sum(len(text) for problem in training.problems for text in problem.texts) > _CHARACTERS_FOR_A_SLOW_FOLD
        return HeldOut.gather(
            folds, parallel_map(_run_fold, shared, folds.splits, self.jobs, "Validating", slow_items=large)
        )

    def for_fold(self) -> Self:
        return replace(self, jobs=1)

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0]

    @classmethod
    def setting_types(cls) -> dict[str, Any]:
        hints = get_type_hints(cls)
        return {field.name: hints[field.name] for field in fields(cls)}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: object) -> Self:
        kinds = self.setting_types()
        for key, value in settings.items():
            if key not in kinds:
                raise unknown_choice(f"{self.name} setting", key, kinds)
            setattr(self, key, read_setting(key, kinds[key], value))
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=False),
            classifier_tags=ClassifierTags(multi_class=False),
            input_tags=InputTags(two_d_array=False),
        )


def _run_fold(shared: tuple[Method[Any], Training], split: Split) -> Judgement:
    method, training = shared
    return replace(method).fit(training.subset(split[0])).judge(training.subset(split[1]).problems)

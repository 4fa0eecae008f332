"""Any function from texts to vectors as a method: cosines, normalised against a cohort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import Any, Self

import numpy as np

from samehand.core.arrays import Array, ratio
from samehand.core.errors import InputError
from samehand.core.parallel import batches
from samehand.core.problems import Problem
from samehand.core.progress import report
from samehand.evaluation.folds import Folds
from samehand.evaluation.groups import numbered_texts
from samehand.methods.fused import Fused, Panel
from samehand.methods.own_code import ENCODER_PREFIX, Code, OwnMember, name_of
from samehand.scoring.cohort import CohortTexts, Reference, Roster, revised_rows
from samehand.scoring.cosines import s_norm, unit_rows
from samehand.scoring.fusion import Scores
from samehand.scoring.training import HeldOut, Training
from samehand.text.passages import even_pieces
from samehand.text.tokens import count_words

# Of English, so many words fit the 256 word pieces at which small sentence encoders stop reading.
PASSAGE_WORDS = 150
_PASSAGES_A_CALL = 64
_KEPT_BYTES = 256 * 2**20
_PROBE = "It was late, and the rain had not stopped; we waited by the door."
# Allows for another processor or half precision, and not for another model.
_MOST_DRIFT = 0.02


class Encoder:
    """A user's function, with its results checked and remembered."""

    def __init__(self, function: Callable[[list[str]], Any], code: str = "") -> None:
        if not callable(function):
            raise InputError(f"An encoder is a function from a list of texts to vectors, not {function!r:.60}.")
        self.function, self.code = function, code or name_of(function)
        self._kept: dict[bytes, Array] = {}
        self._size = 0

    def __deepcopy__(self, _: object) -> Self:
        """scikit-learn's clones share the network and what it has encoded."""
        return self

    def __repr__(self) -> str:
        return self.code

    def vectors(self, texts: Sequence[str], words: int, language: str) -> Array:
        """For each text, the sum of its passages' unit vectors, each weighted by its words.

        Texts that are new go to the function together. They are sorted, since a network's last digits depend on what
        else is in its batch, and the order in which they came must not matter.
        """
        keys = {text: sha256(f"{words} {language} {text}".encode(errors="surrogatepass")).digest() for text in texts}
        found = {text: kept for text, key in keys.items() if (kept := self._kept.get(key)) is not None}
        new = sorted(keys.keys() - found.keys())
        passages = ((text, each) for text in new for (each,) in even_pieces([text], words, language))
        sums: dict[str, Array] = {}
        for batch in batches(passages, _PASSAGES_A_CALL):
            rows = _unit(self._encode([passage for _, passage in batch]))
            for (text, passage), row in zip(batch, rows, strict=True):
                sums[text] = sums.get(text, 0) + count_words([passage], language) * row
            if len(new) > _PASSAGES_A_CALL:
                report("Encoding", len(sums), len(new))
        for text in new:
            found[text] = sums.pop(text).astype(np.float32)
            if len(self._kept) * found[text].nbytes > _KEPT_BYTES:
                self._kept.clear()
            self._kept[keys[text]] = found[text]
        return np.array([found[text] for text in texts])

    def unit_vectors(self, texts: Sequence[str], words: int, language: str) -> Array:
        return _unit(self.vectors(texts, words, language))

    def _encode(self, passages: list[str]) -> Array:
        given = self.function(list(passages))
        wanted = f"{self.code} must give one vector of numbers for each text"
        try:
            rows = np.array(_numbers(given), float)
        except (TypeError, ValueError) as error:
            raise InputError(f"{wanted}, all of one length, but gave a {type(given).__name__} ({error}).") from error
        if rows.ndim != 2 or len(rows) != len(passages) or rows.shape[1] < 2:
            fix = "Average the tokens' vectors" if rows.ndim == 3 else "Return shape (texts, 2 or more)"
            raise InputError(f"{wanted}, but gave shape {rows.shape} for a list of {len(passages)}. {fix}.")
        self._size = self._size or rows.shape[1]
        if rows.shape[1] != self._size:
            raise InputError(f"{wanted}, always of one length, but gave {self._size} and then {rows.shape[1]}.")
        if not (finite := np.isfinite(rows).all(axis=1)).all():
            raise InputError(f"{wanted}, but gave NaN or infinity for {passages[finite.argmin()][:40]!r}.")
        return rows


def _numbers(given: Any) -> Any:
    """Without torch or SciPy being imported here."""
    if isinstance(given, list | tuple) and given and hasattr(given[0], "detach"):
        return list(map(_numbers, given))
    if hasattr(given, "detach"):
        return given.detach().cpu().float().numpy()
    return given.toarray() if hasattr(given, "toarray") else given


def _unit(rows: Array) -> Array:
    return ratio(rows, np.linalg.norm(rows, axis=-1, keepdims=True))


@dataclass
class Embedded(OwnMember):
    """The cosine of the two sides about the cohort's mean, as a z-score among their cosines with the cohort."""

    words: int
    language: str
    vectors: Array
    """The cohort, shape (texts, dimensions)."""
    roster: Roster
    probed: Array
    """The vector of a fixed sentence, which shows whether the function has changed."""

    def running(self, encoder: Encoder) -> Self:
        self.encoder = encoder
        return self

    @property
    def source(self) -> Code:
        return self.encoder.function

    def score(self, problems: Sequence[Problem]) -> Scores:
        questioned, known = np.split(self._place([p.questioned for p in problems] + [p.known for p in problems]), 2)
        usable = self.roster.usable(problems, self.language)
        scale, offset = s_norm(questioned @ self._others.T, known @ self._others.T, usable)
        return {self.code: (questioned * known).sum(axis=1) * scale + offset}

    def revised(self, reference: Reference) -> "Embedded":
        new = None
        if reference.texts:
            cohort = CohortTexts.of_reference(reference, self.language)
            new = self.encoder.unit_vectors(cohort.texts, self.words, self.language), cohort.roster
        vectors, roster = revised_rows(self.vectors, self.roster, reference, new)
        return replace(self, vectors=vectors, roster=roster).running(self.encoder)

    def attach(self, code: Any) -> None:
        found = Encoder(code.encoder.function if isinstance(code, Encoded) else code, self.code)
        now = self.running(found).encoder.unit_vectors([_PROBE], self.words, self.language)[0]
        if now.shape != self.probed.shape or np.linalg.norm(now - self.probed) > _MOST_DRIFT:
            raise self.changed_code()

    def describe(self) -> str:
        texts, size = self.vectors.shape
        return f"{super().describe()}, an encoder of {size} dimensions, with a cohort of {texts} texts"

    @cached_property
    def _others(self) -> Array:
        return unit_rows(self.vectors - self.vectors.mean(axis=0))

    def _place(self, sides: list[tuple[str, ...]]) -> Array:
        vectors = iter(self.encoder.vectors([t for side in sides for t in sorted(side)], self.words, self.language))
        sums = [sum(islice(vectors, len(side))) for side in sides]
        return unit_rows(_unit(np.array(sums)) - self.vectors.mean(axis=0))


@dataclass
class FittedEncoded(Panel):
    member: Embedded


@dataclass(eq=False, kw_only=True)
class Encoded(Fused[FittedEncoded]):
    """Cosines of a user's vectors, normalised against a cohort."""

    name = "encoder"
    fitted_type = FittedEncoded
    run_settings = ("jobs", "encoder")

    encoder: Any = None
    words: int = PASSAGE_WORDS

    @property
    def spelling(self) -> str:
        return f"{ENCODER_PREFIX}{self.encoder.code}"

    @property
    def roster(self) -> Roster:
        return self.fitted_.member.roster

    def own_members(self) -> list[OwnMember]:
        return [self.fitted_.member]

    def encode_all(self, training: Training) -> None:
        """In full batches, and before the folds, so that no worker encodes a text again."""
        self.encoder.vectors([_PROBE, *numbered_texts(training.problems)], self.words, training.language)

    def member(self, training: Training) -> Embedded:
        if self.encoder is None:
            raise InputError("A loaded encoder cannot be fitted again. Give its function to from_encoder.")
        self.encode_all(training)
        encoder, cohort, language = self.encoder, training.cohort(), training.language
        vectors = encoder.unit_vectors(cohort.texts, self.words, language)
        probed = encoder.unit_vectors([_PROBE], self.words, language)[0]
        return Embedded(encoder.code, self.words, language, vectors, cohort.roster, probed).running(encoder)

    def member_and_scores(self, training: Training) -> tuple[Embedded, Array]:
        """It learns nothing from the answers, and a problem's own authors leave the cohort, so these are held out."""
        member = self.member(training)
        return member, FittedEncoded(member).score_all(training.problems)[member.code]

    def cross_validate(self, training: Training, folds: Folds) -> HeldOut:
        self.encode_all(training)
        # What is left is quicker than sending a network to workers.
        return Fused.cross_validate(self.for_fold(), training, folds)

    def _fit(self, training: Training) -> FittedEncoded:
        return self._fused(FittedEncoded(self.member(training)), [self.encoder.code], training)

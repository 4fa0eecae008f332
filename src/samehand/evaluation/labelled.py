"""The labelled problems of a corpus, in one language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.core.errors import InputError
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Problem
from samehand.evaluation.drawing import Lengths, deal_authors, distinct_works, draw_problems
from samehand.evaluation.folds import DEFAULT_FOLDS
from samehand.reading.remarks import corpus_notices
from samehand.text.language import UNDETERMINED, plausible_languages

# Training holds its problems in memory, so a larger corpus is sampled down to both of these.
MAX_PROBLEMS = 2000
MAX_CHARACTERS = 20_000_000
_MOST_DRAWN = 400
_DRAWN_PER_TEXT = 3
# Fewer texts than this in a second language are put down to the detector.
_STRAY_SHARE = 0.1


def labelled_problems(corpus: Corpus, language: str | None, seed: int) -> tuple[list[Problem], list[Notice]]:
    """The corpus's own problems, or problems drawn from its authors, and what was left out."""
    notices = corpus_notices(corpus)
    if corpus.documents:
        owned = [(d.author, d.text) for d in corpus.documents if d.author is not None]
        language, kept = choose_language([plausible_languages([text]) for _, text in owned], language, notices)
        works: dict[str, list[str]] = {}
        for author, text in (owned[at] for at in kept):
            works.setdefault(author, []).append(text)
        return draw_from(works, language, seed), notices
    problems = sample_problems(corpus.problems, seed, notices)
    answered = [problem for problem in problems if problem.same is not None]
    if not answered:
        raise InputError(
            "has no problems with known answers. Put truth.txt or truth.jsonl in its folder, or NAME-truth.jsonl "
            "beside NAME.jsonl."
        )
    if left := len(problems) - len(answered):
        notices.append(Notice("no_truth", f"{left} problems have no known answer, and were left out."))
    found = list(map(languages_of, answered))
    language, kept = choose_language(found, language, notices)
    return [replace(answered[at], language=language) for at in kept], notices


def draw_from(
    works: dict[str, list[str]], language: str, seed: int, lengths: Lengths | None = None, most: int = _MOST_DRAWN
) -> list[Problem]:
    rng = np.random.default_rng(seed)
    distinct = distinct_works(works, language)
    count = min(_MOST_DRAWN, most, _DRAWN_PER_TEXT * sum(map(len, distinct.values())))
    return draw_problems(deal_authors(distinct, DEFAULT_FOLDS, rng), count, lengths or Lengths(), language, rng)


def languages_of(problem: Problem) -> list[str]:
    return [problem.language] if problem.language else plausible_languages(problem.texts)


def choose_language(
    plausible: Sequence[Sequence[str]], wanted: str | None, notices: list[Notice]
) -> tuple[str, list[int]]:
    """One language for a corpus, given the languages that each item may be in, and the items to use."""
    votes = Counter(codes[0] for codes in plausible if codes)
    found = [max(codes, key=lambda code: (code == wanted, votes[code]), default=UNDETERMINED) for codes in plausible]
    counts = Counter(code for code in found if code != UNDETERMINED)
    major = [code for code, count in counts.most_common() if count > max(1, _STRAY_SHARE * len(found))]
    if len(major) < 2:
        return wanted or (counts.most_common(1)[0][0] if counts else UNDETERMINED), list(range(len(found)))
    if wanted not in major:
        raise InputError(
            f"mixes languages ({', '.join(f'{code}: {counts[code]}' for code in major)}), and a model serves "
            f"one. Run this once for each, with --language {major[0]} and so on."
        )
    kept = [at for at, code in enumerate(found) if code == wanted]
    notices.append(Notice("other_language", f"{len(found) - len(kept)} items not in {wanted} were left out."))
    return wanted, kept


def sample_problems(problems: Sequence[Problem], seed: int, notices: list[Notice]) -> list[Problem]:
    taken, characters = {}, 0
    for at in np.random.default_rng(seed).permutation(len(problems))[:MAX_PROBLEMS].tolist():
        taken[at] = problems[at]
        if (characters := characters + sum(map(len, taken[at].texts))) > MAX_CHARACTERS:
            break
    if len(taken) < len(problems):
        message = f"To bound memory, a random sample of {len(taken):,} of the {len(problems):,} problems was used."
        notices.append(Notice("sampled", message))
    return [taken[at] for at in sorted(taken)]

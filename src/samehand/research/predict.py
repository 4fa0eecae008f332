"""Answers many problems: as rows in memory, or as a PAN file that a later run can continue."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from samehand.core.errors import InputError, about
from samehand.core.notices import Notice
from samehand.core.outcome import Result
from samehand.core.output import replacing, require_writable, sole_writer, write_files, writing_to
from samehand.core.parallel import Workers, batches
from samehand.core.problems import Corpus, Problem
from samehand.core.progress import report
from samehand.evaluation.labelled import choose_language, languages_of
from samehand.evaluation.measures import NO_ANSWER
from samehand.jobs.shared.doubts import old_prose_notices
from samehand.jobs.shared.ratios import far_too_short, jobs_for, weigh_problems
from samehand.methods.base import BATCH_PROBLEMS
from samehand.models.builtin import settle_language
from samehand.models.trained import Trained
from samehand.reading.answers import answer_line
from samehand.reading.memory import Pair
from samehand.reading.pairs import PairLine, PairsFile
from samehand.research.rows import Models, Row, weigh_rows
from samehand.text.cache import CACHE
from samehand.text.language import get_language, may_agree

_MOST_LISTED = 20
# Even the quickest method takes seconds over this many problems.
_WORTH_WORKERS = 1000
# What a run that was killed leaves beside the answers: those so far, and what they were made from.
_PARTIAL, _ORIGIN = ".partial", ".partial-origin"


@dataclass
class Prediction(Result):
    path: str | None
    """Of the answer file. Without one, the results are in ``rows``."""
    n: int = 0
    bad_records: int = 0
    resumed: int = 0
    warnings: list[Notice] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    index: Any = field(default=None, compare=False)
    """That of the DataFrame from which the rows came."""


def predict_rows(pairs: Corpus | Sequence[Pair], models: Models, jobs: int | None, index: Any) -> Prediction:
    items: Iterable[Pair | PairLine]
    if isinstance(pairs, Corpus):
        _require_problems(pairs)
        items, total = (Pair.of(each) if isinstance(each, Problem) else each for each in _items(pairs)), _total(pairs)
    else:
        items, total = pairs, len(pairs)
    result = Prediction(None, index=index)
    with Workers(models, jobs_for(models.given, jobs), slow_items=total >= _WORTH_WORKERS, joins_in=True) as workers:
        for rows in workers.map(weigh_rows, batches(items, BATCH_PROBLEMS)):
            result.rows += rows
            named = (f"Row {row.id or at}: {row.reason}" if row.reason else "" for at, row in enumerate(rows, result.n))
            _count(result, list(named), "It has no ratio.")
            report("Predicting", result.n, total)
    return result


def corpus_of(pairs: Sequence[Pair]) -> Corpus:
    """For an answer file, where a row that is at fault still needs its line."""
    problems = [Problem((), (), id=pair.id) for pair in pairs]
    for at, pair in enumerate(pairs):
        with suppress(InputError):
            problems[at] = pair.problem()
    return Corpus("the given problems", "list", problems=problems)


def predict(corpus: Corpus, model: Trained, folder: Path, jobs: int | None, resume: bool) -> Prediction:
    """Answers go to a partial file as they come, which replaces the earlier answers only when complete."""
    streamed = isinstance(corpus.problems, PairsFile)
    target = folder / ("answers.jsonl" if streamed else "answers.txt")
    partial, origin = (target.with_name(target.name + ending) for ending in (_PARTIAL, _ORIGIN))
    require_writable(target, origin)
    result = Prediction(str(target), warnings=_language_notices(corpus, model) + old_prose_notices(model))
    signature = _signature(corpus, model)
    with writing_to(target), sole_writer(folder):
        if resume and partial.exists():
            if not origin.exists() or origin.read_text(encoding="utf-8") != signature:
                raise InputError(f"{partial}: was made from another corpus or model. Run without --resume.")
            result.n = result.resumed = _keep_whole_lines(partial)
        else:
            partial.unlink(missing_ok=True)
            write_files({origin: signature})
        total = _total(corpus)
        remaining = (item for number, item in enumerate(_items(corpus)) if number >= result.resumed)
        long = total - result.resumed >= _WORTH_WORKERS
        with (
            Workers(model, jobs_for(model, jobs), slow_items=long, joins_in=True) as workers,
            partial.open("a", encoding="utf-8", newline="\n") as file,
        ):
            for answers in workers.map(_answer, batches(remaining, BATCH_PROBLEMS)):
                file.writelines(answer_line(id, answer, as_json=streamed) for id, answer, _ in answers)
                file.flush()
                _count(result, [fault for _, _, fault in answers], "It was answered 0.5.")
                report("Predicting", result.n, total)
        with replacing(target) as (draft,):
            shutil.copyfile(partial, draft)
        partial.unlink()
        origin.unlink()
    return result


def _items(corpus: Corpus) -> Iterable[Problem | PairLine]:
    return corpus.problems.lines() if isinstance(corpus.problems, PairsFile) else corpus.problems


def _total(corpus: Corpus) -> int:
    return corpus.problems.count_lines() if isinstance(corpus.problems, PairsFile) else len(corpus.problems)


def _readable(corpus: Corpus) -> Iterator[Problem]:
    return (problem for problem, fault in map(_parse, _items(corpus)) if not fault)


def _parse(item: Problem | PairLine) -> tuple[Problem, str]:
    """The problem, or an empty one with its id and the fault."""
    if isinstance(item, Problem):
        return item, "" if item.questioned and item.known else f"Problem {item.id}: needs text, as a str, on each side."
    try:
        return item.parse(), ""
    except InputError as error:
        return Problem((), (), id=item.salvaged_id()), str(error)


def _answer(model: Trained, items: list[Problem | PairLine]) -> list[tuple[str, float, str]]:
    parsed = [(problem, fault or _shortness(model, problem)) for problem, fault in map(_parse, items)]
    answers = iter(weigh_problems(model, [problem for problem, fault in parsed if not fault]).answers.tolist())
    if isinstance(items[0], PairLine):
        # A stream's texts seldom come again, so keeping them would cost memory for nothing.
        CACHE.clear()
    return [(problem.id, NO_ANSWER if fault else next(answers), fault) for problem, fault in parsed]


def _shortness(model: Trained, problem: Problem) -> str:
    return f"Problem {problem.id}: one side is far too short to weigh." if far_too_short(model, problem) else ""


def _count(result: Prediction, faults: list[str], outcome: str) -> None:
    result.n += len(faults)
    for fault in filter(None, faults):
        result.bad_records += 1
        if result.bad_records <= _MOST_LISTED:
            result.warnings.append(Notice("bad_record", f"{fault} {outcome}"))


def _require_problems(corpus: Corpus) -> None:
    if corpus.documents:
        raise InputError(f"{corpus.source}: holds texts, not problems to answer. Use `validate` on it.")


def sample_of(corpus: Corpus) -> list[Problem]:
    """The first few readable problems."""
    _require_problems(corpus)
    sample = next(batches(_readable(corpus), BATCH_PROBLEMS), [])
    if not sample:
        fault = next((fault for _, fault in map(_parse, _items(corpus))), "")
        raise InputError(fault or f"{corpus.source}: is empty. It needs a line for each pair.")
    return sample


def corpus_language(corpus: Corpus) -> str:
    with about(corpus.source):
        found = _languages(corpus)
        language = choose_language(found, None, [])[0]
        if 2 * found.count([language]) >= sum(map(bool, found)):
            return language
        return settle_language([text for problem in sample_of(corpus) for text in problem.texts])


def _languages(corpus: Corpus) -> list[list[str]]:
    """Of each problem or, in a file that may be huge, of the first few."""
    sample = sample_of(corpus)
    problems = sample if isinstance(corpus.problems, PairsFile) else corpus.problems
    return list(map(languages_of, problems))


def _language_notices(corpus: Corpus, model: Trained) -> list[Notice]:
    others = Counter(codes[0] for codes in _languages(corpus) if not may_agree(codes, [model.language]))
    names = ", ".join(get_language(code).name for code, count in others.most_common() if count > 1)
    message = f"The corpus has problems in {names}, but the model is for {get_language(model.language).name}."
    return [Notice("language_mismatch", message)] if names else []


def _signature(corpus: Corpus, model: Trained) -> str:
    """Tells apart runs on other data or with another model, without reading a large corpus twice."""
    problems, sample = corpus.problems, sample_of(corpus)
    size = problems.path.stat().st_size if isinstance(problems, PairsFile) else [p.id for p in problems]
    scores = model.method.decision_function(sample[:4])
    return sha256(json.dumps([size, [p.texts for p in sample], scores.round(6).tolist()]).encode()).hexdigest()


def _keep_whole_lines(partial: Path) -> int:
    """Cut off a line that was only half written, and count the rest."""
    count = size = 0
    with partial.open("r+b") as file:
        for line in file:
            if line.endswith(b"\n"):
                count, size = count + 1, size + len(line)
        file.truncate(size)
    return count

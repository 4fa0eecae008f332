"""The English built-in model, rebuilt without what it is tested on: python -m benchmarks.builtin"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.evidence import BOOKS, TEN, Result, report, report_books, report_pupils, report_subjects
from benchmarks.models import Quarters
from samehand import Corpus, Document, Problem
from samehand.core.parallel import parallel_map
from samehand.evaluation.drawing import Lengths, cut, draw_problems
from samehand.jobs.shared.population import prepare
from samehand.jobs.shared.ratios import weigh_problems
from samehand.jobs.shared.references import is_like
from samehand.models.trained import Trained
from samehand.scoring.cohort import Reference
from samehand.text.forms import in_form, lacks
from training.builtin import studied
from training.cases import two_kinds
from training.chatbots import answers_by_prompt, levelled
from training.data import data_folder
from training.folds import FOLDS
from training.genres import Genre, seeded

SEED = 0
CROSSED_CASES, CASES, FEWER_CASES, FEW_CASES = 600, 400, 160, 60
BOOK_WORDS = 20_000
REFERENCE_TEXTS = 250
FORMS = {
    "as written": str,
    "capitals": str.upper,
    "lower case": str.lower,
    "no case or punctuation": lambda text: in_form(text, "bare", "en"),
}
WRONG_REFERENCES = [
    *(("second-language essays", "newswire"), ("course essays", "newswire"), ("course essays", "magazine articles")),
    *(
        ("crowd workers' essays", "newswire"),
        ("crowd workers' essays", "novels"),
        ("newswire", "crowd workers' essays"),
    ),
    *(("workplace e-mail", "novels"), ("blogs", "Usenet"), ("novels", "Python proposals")),
]


def ratios(model: Trained, cases: Sequence[Problem]) -> np.ndarray:
    return np.concatenate([weigh_problems(model, cases[at : at + 16]).log10_lrs for at in range(0, len(cases), 16)])


def with_reference(model: Trained, genre: Genre, absent: set[str], cases: Sequence[Problem]) -> np.ndarray:
    """As `verify` would, but the reference is validated once for all the cases, at the default lengths."""
    documents = [Document(t, "", name) for name, texts in genre.without(absent).works.items() for t in texts[:8]]
    documents = [replace(d, text=cut([d.text], 6000, "en", seeded("", SEED))[0]) for d in documents[:REFERENCE_TEXTS]]
    prepared = prepare(model, "en", Corpus(genre.name, "list", documents=documents)).model
    reference = Reference([document.text for document in documents])
    fits = [prepared.method.roster is not None and is_like(prepared, reference, case) for case in cases]
    return np.where(fits, ratios(prepared, cases), 0 if all(fits) else ratios(model, cases))


def drawn(quarters: Quarters, genre: Genre, count: int, lengths: Lengths) -> list[Problem]:
    """Two writers meet only within a quarter."""
    blocks = [
        {n: works for n, works in genre.works.items() if quarters.folds.of_writer[n] == fold} for fold in range(FOLDS)
    ]
    return genre.problems or draw_problems(blocks, count, lengths, genre.language, seeded(genre.name, SEED))


def paired(quarters: Quarters, writers: dict, rounds: int) -> list[Problem]:
    """Each writer's text of one kind against their own, and up to three others', of another."""
    rng, cases, lengths = seeded("pairs", SEED), [], Lengths()
    for name, (asked, _) in [*writers.items()] * rounds:
        questioned = cut([asked[rng.integers(len(asked))]], rng.choice(lengths.questioned[1:]), "en", rng)
        others = [
            other
            for other in writers
            if other != name and quarters.folds.of_writer[other] == quarters.folds.of_writer[name]
        ]
        for other in (name, *rng.permutation(others)[:3].tolist()):
            known = cut(
                rng.permutation(np.array(writers[other][1], object)).tolist(), rng.choice(lengths.known), "en", rng
            )
            cases.append(Problem(questioned, known, other == name, authors=(name, other)))
    return cases


def disguised(quarters: Quarters) -> Iterator[tuple[str, Genre, list[Problem]]]:
    essays = quarters.genres["crowd workers' essays"]
    for folder in sorted(path for path in (data_folder() / "cases" / "disguise").iterdir() if path.is_dir()):
        texts = {f"{essays.name}#{path.stem}": path.read_text("utf-8") for path in sorted(folder.iterdir())}
        samples = {n: [t for t in essays.works[n] if t != essays.controls.get(n)] for n in texts if n in essays.works}
        yield folder.name, essays, paired(quarters, {n: ([texts[n]], own) for n, own in samples.items() if own}, 1)


def chat_habits(cases: Sequence[Problem]) -> list[Problem]:
    """The cases in which a side has no capitals."""
    return [case for case in cases if any("capitals" in lacks(side, "en") for side in (case.questioned, case.known))]


def run(tables: Sequence[Callable[[Quarters, int], Iterator[Result]]], folds: Sequence[int]) -> list[Result]:
    quarters = Quarters("en")
    return [result for fold in folds for table in tables for result in table(quarters, fold)]


def books(quarters: Quarters, fold: int) -> Iterator[Result]:
    for genre in (quarters.genres[name] for name in BOOKS):
        if quarters.folds.home(genre) != fold:
            cases = drawn(quarters, genre, FEWER_CASES, Lengths(*[(BOOK_WORDS,)] * 2))
            cases = [case for case in cases if quarters.folds.of_writer[case.authors[1]] == fold]
            yield Result.of("books", genre.name, "known", cases, ratios(quarters.model(fold), cases))


def crossed(genre: Genre, count: int) -> list[Problem]:
    """Whole texts: one is known, the writer's own is on another subject, and a colleague's is on the known one's."""
    rng, cases = seeded(genre.name, SEED), []
    labelled = [(name, text) for name, texts in genre.works.items() for text in texts if text in genre.subjects]
    alike: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for name, text in labelled:
        alike.setdefault((genre.subjects[text], genre.venues[name]), []).append((name, text))
    for name, known in (labelled[at] for at in rng.permutation(len(labelled))):
        subject = genre.subjects[known]
        own = [(name, text) for text in genre.works[name] if genre.subjects.get(text, subject) != subject]
        others = [(other, text) for other, text in alike[subject, genre.venues[name]] if other != name]
        if own and others and len(cases) < count:
            asked = (each[rng.integers(len(each))] for each in (own, others))
            cases += [Problem(text, known, who == name, authors=(who, name)) for who, text in asked]
    return cases


def subjects(quarters: Quarters, fold: int) -> Iterator[Result]:
    for genre in quarters.genres.values():
        if genre.subjects and quarters.folds.home(genre) == fold:
            cases = crossed(genre, CROSSED_CASES)
            yield Result.of("crossed", genre.name, "left out", cases, ratios(quarters.model(fold), cases))


def pupils(quarters: Quarters, fold: int) -> Iterator[Result]:
    """Each pupil has one essay, so every case has two writers."""
    if quarters.folds.home(quarters.genres["pupils' essays"]) != fold:
        return
    rng = seeded("pupils", SEED)
    for condition, tidy in (("as written", str), ("without layout", levelled)):
        answers = [each for each in answers_by_prompt("outfox", "en", tidy).values() if each[1]][:CASES]
        strangers = {
            "a chatbot on the same prompt": [chatbots[rng.integers(len(chatbots))] for _, chatbots in answers],
            "another pupil": [answers[at - 1][0] for at in range(len(answers))],
        }
        for name, asked in strangers.items():
            cases = [
                Problem(text, own, False, authors=(own, own)) for text, (own, _) in zip(asked, answers, strict=True)
            ]
            yield Result.of("pupils", name, condition, cases, ratios(quarters.model(fold), cases))


def tested(quarters: Quarters, fold: int) -> Iterator[Result]:
    model, genres = quarters.model(fold), quarters.genres

    def own(cases: Sequence[Problem], part: int = fold) -> list[Problem]:
        return [case for case in cases if quarters.folds.of_writer[case.authors[1]] == part]

    def unseen(table: str, name: str, genre: Genre, cases: Sequence[Problem]) -> Iterator[Result]:
        left_out = quarters.folds.home(genre) == fold
        if cases := list(cases) if left_out else own(cases):
            yield Result.of(table, name, "left out" if left_out else "known", cases, ratios(model, cases))

    for name, genre in genres.items():
        if genre.chatbots:
            continue
        cases = drawn(quarters, genre, CASES if name in TEN else FEWER_CASES, Lengths())
        yield from unseen("genres", name, genre, cases)
        if genre.about.kind == "chat" and (habits := chat_habits(own(cases))):
            yield Result.of("chat", name, "as written", habits, ratios(model, habits))
            yield Result.of("chat", name, "case ignored", habits, model.reduced["caseless"].weigh(habits).log10_lrs)
        if quarters.folds.home(genre) != fold:
            continue
        for part in range(FOLDS):
            absent, some = quarters.folds.absent(part), own(cases, part)
            if name in TEN and some:
                yield Result.of("genres", name, "reference", some, with_reference(model, genre, absent, some))
        different = [case for case in cases if not case.same][:FEW_CASES]
        for other in (other for own_name, other in WRONG_REFERENCES if own_name == name):
            yield Result.of("references", f"{name}, with {other}", "none", different, ratios(model, different))
            found = with_reference(model, genres[other], set(), different)
            yield Result.of("references", f"{name}, with {other}", "wrong", different, found)
        for form, convert in FORMS.items() if name in TEN else ():
            few = [replace(c, questioned=map(convert, c.questioned), known=map(convert, c.known)) for c in cases[:60]]
            yield Result.of("forms", name, form, few, ratios(model, few))
    for pool in two_kinds(list(genres.values())):
        if not pool.name.startswith("dialogue"):
            cases = paired(quarters, pool.writers, 1 if pool.genre.controls else 6)
            yield from unseen("kinds", pool.name, pool.genre, cases)
    for name, genre, cases in disguised(quarters):
        if quarters.folds.home(genre) == fold:
            yield from unseen("disguise", name, genre, cases)


TABLES = {
    "genres": (tested, report),
    "subjects": (subjects, report_subjects),
    "pupils": (pupils, report_pupils),
    "books": (books, report_books),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; by default all")
    chosen = [TABLES[name] for name in parser.parse_args().tables or TABLES]
    studied("en")
    parts = parallel_map(run, [test for test, _ in chosen], [(0, 1), (2, 3)], None, "Quarters", slow_items=True)
    for _, show in chosen:
        show([result for part in parts for result in part])


if __name__ == "__main__":
    # By its name, so that workers can import what they run.
    import benchmarks.builtin

    benchmarks.builtin.main()

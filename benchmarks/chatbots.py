"""What samehand says of a text that a chatbot wrote, or only polished: python -m benchmarks.chatbots

Each model is a rebuild that lacks the tested people and the tested file. Layout is levelled on both sides. The data has
no two texts by one person beside a chatbot's, so in the first two settings a text's halves stand in for two texts.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.classes import draw, essays
from benchmarks.measuring import print_table
from benchmarks.models import Quarters
from samehand import Document, Problem
from samehand.evaluation.scale import supports
from samehand.jobs.screen import FLAG_RATE
from samehand.jobs.screen.judging import by_class
from samehand.jobs.shared.ratios import weigh_problems
from samehand.models.trained import Trained
from training.chatbots import levelled
from training.data import data_folder

OWN, ANOTHER = "their own", "another person's"
_CLASS, _SWAPS = 25, 3
_LEAST_WORDS = 200
_STUDENTS, _ON_ONE_TASK = "en-student-ics314", 55


@dataclass
class Person:
    known: list[str]
    questioned: dict[str, str]
    """By who wrote it."""


def _rows(name: str) -> list[dict[str, str]]:
    with gzip.open(data_folder() / "machine" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [row | {"text": levelled(row["text"])} for row in map(json.loads, lines)]


def _first(text: str, words: int) -> str:
    return " ".join(text.split()[:words])


def by_halves(name: str, labels: dict[str, str], rng: np.random.Generator) -> list[Person]:
    """The second half is known, since a rewrite may stop before its original does. Each opening is equally long."""
    prompts: dict[str, dict[str, list[str]]] = {}
    for row in _rows(name):
        prompts.setdefault(row["prompt_id"], {}).setdefault(row["how"], []).append(row["text"])
    people = []
    for texts in prompts.values():
        if {"human", *labels} <= texts.keys() and len(words := texts["human"][0].split()) >= _LEAST_WORDS:
            half = len(words) // 2
            others = {label: _first(texts[how][rng.integers(len(texts[how]))], half) for how, label in labels.items()}
            people.append(Person([" ".join(words[half:])], {OWN: " ".join(words[:half]), **others}))
    return people


def students(rng: np.random.Generator) -> list[Person]:
    """Whole essays on one task. The chatbots' are on other subjects, which makes them easier to tell apart."""
    drawn = draw(essays(_STUDENTS, 3), _ON_ONE_TASK, 0, rng)
    chatbots = [row["text"] for row in _rows("biscope") if (row["how"], row["genre"]) == ("written", "student essay")]
    people = []
    for own, at in zip(drawn.handed_in, rng.permutation(len(chatbots)), strict=False):
        texts = levelled(own.text), chatbots[at]
        words = min(len(text.split()) for text in texts)
        questioned = {OWN: _first(texts[0], words), "a chatbot's": _first(texts[1], words)}
        people.append(Person([levelled(work.text) for work in drawn.works[own.author]], questioned))
    return people


def flags(model: Trained, people: list[Person], writer: str, classes: int, rng: np.random.Generator) -> list[bool]:
    """In each class a few hand in such a text, and the others their own."""
    found = []
    for _ in range(classes):
        chosen = {str(at): people[at] for at in rng.permutation(len(people))[:_CLASS]}
        swaps = _CLASS if writer == OWN else _SWAPS
        handed_in = [
            Document(person.questioned[writer if at < swaps else OWN], name, name)
            for at, (name, person) in enumerate(chosen.items())
        ]
        works = {name: [Document(text, name, name) for text in person.known] for name, person in chosen.items()}
        found += [each.error_rate <= FLAG_RATE for each in by_class(model, handed_in, works, {})[:swaps]]
    return found


def rows(setting: str, model: Trained, people: list[Person], classes: int) -> Iterator[list[object]]:
    """A third of the people only lend their own text as another person's, so that no class holds a text twice."""
    rng = np.random.default_rng(0)
    people = [people[at] for at in rng.permutation(len(people))[:300]]
    tested, lenders = people[len(people) // 3 :], people[: len(people) // 3]
    for at, person in enumerate(tested):
        person.questioned[ANOTHER] = lenders[at % len(lenders)].questioned[OWN]
    for writer in tested[0].questioned:
        problems = [Problem(person.questioned[writer], person.known) for person in tested]
        views = np.array([supports(ratio) for ratio in weigh_problems(model, problems).log10_lrs])
        words = int(np.median([len(problem.questioned[0].split()) for problem in problems]))
        flagged = flags(model, tested, writer, classes // 2 if writer == OWN else classes, rng)
        shares = [f"{np.mean(views == view):.0%}" for view in ("same", "neither", "different")]
        yield [setting, writer, len(problems), words, *shares, f"{np.mean(flagged):.0%} of {len(flagged)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=20)
    classes, quarters, rng = parser.parse_args().classes, Quarters("en"), np.random.default_rng(0)
    pupils = by_halves("outfox", {"written": "a chatbot's"}, rng)
    # Some of these originals are in imbd too, so the model must lack that.
    rewrites = by_halves("l2d", {"polished": "theirs, polished", "paraphrased": "theirs, rewritten"}, rng)
    settings = {
        "pupils' essays": (quarters.lacking("machine/outfox"), pupils),
        "news, stories and articles": (quarters.lacking("machine/imbd"), rewrites),
        "whole course essays": (quarters.lacking(_STUDENTS), students(rng)),
    }
    header = ["texts", "questioned text", "cases", "words", "one author", "neither", "two authors", "flagged"]
    print_table(header, (row for name, setting in settings.items() for row in rows(name, *setting, classes)))


if __name__ == "__main__":
    main()

"""The corpora behind the built-in models, as genres: texts by author, and cases drawn from them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from samehand.core.problems import Problem
from samehand.evaluation.groups import author_groups
from samehand.reading.drawing import Lengths, cut, deal_authors, distinct_works, draw_problems
from samehand.reading.pan import read_pan
from samehand.text.repeats import without_repeats
from training.data import data_folder

# The Federalist papers, the blogs (non-commercial terms) and the PAN test sets are in no model.
GENRES = {
    "en": {
        "e-mail": ["authors/en-email-enron"],
        "personal essays": ["authors/en-essays-riddelljuola"],
        "news": ["authors/en-news-c50"],
        "novels": ["authors/en-novels-eltec", "authors/en-novels-refcor"],
        "speeches": ["authors/en-speeches-sotu"],
        "technical proposals": ["authors/en-technical-peps"],
        "student essays": ["pan14/english-essays-train"],
        "horror fiction": ["pan14/english-novels-train"],
        "plays": ["pan15/english-train"],
    },
    "nl": {
        "novels": ["authors/nl-novels-gutenberg"],
        "forum comments": ["authors/nl-forum-redset"],
        "student essays and reviews": [
            "pan14/dutch-essays-train",
            "pan14/dutch-reviews-train",
            "pan15/dutch-train",
        ],
    },
    "es": {
        "older fiction": [
            "authors/es-novels-conha19",
            "authors/es-novels-eltec",
            "authors/es-stories-textbox",
        ],
        "opinion articles": ["pan14/spanish-articles-train", "pan15/spanish-train"],
    },
    "el": {
        "older prose": ["authors/el-prose-gutenberg"],
        "opinion articles": ["pan14/greek-articles-train", "pan15/greek-train"],
    },
    "de": {"older fiction": ["authors/de-novels-eltec", "authors/de-novels-refcor"]},
    "fr": {"older fiction": ["authors/fr-novels-eltec", "authors/fr-novels-refcor", "authors/fr-stories-textbox"]},
    "it": {"older fiction": ["authors/it-novels-eltec", "authors/it-stories-textbox"]},
    "pt": {"older fiction": ["authors/pt-novels-eltec"]},
}
NEVER_IN_A_MODEL = {"james-madison"}
AUTHOR_BLOCKS = 3


@dataclass
class Genre:
    name: str
    language: str
    folders: list[str]
    works: dict[str, list[str]]
    problems: list[Problem]
    """PAN's own problems. Its groups of texts may share authors, so no new pairs are drawn from them."""

    def without(self, authors: Collection[str]) -> "Genre":
        works = {name: texts for name, texts in self.works.items() if name not in authors}
        problems = [problem for problem in self.problems if set(problem.authors) <= works.keys()]
        return replace(self, works=works, problems=problems)

    def rng(self, seed: int) -> np.random.Generator:
        return np.random.default_rng([seed, crc32(self.name.encode())])

    def cases(self, count: int, seed: int, lengths: Lengths) -> list[Problem]:
        rng = self.rng(seed)
        if not self.folders[0].startswith("pan"):
            return draw_problems(deal_authors(self.works, AUTHOR_BLOCKS, rng), count, lengths, self.language, rng)
        order = np.resize(rng.permutation(len(self.problems)), min(count, 3 * len(self.problems)))
        return [
            replace(
                problem,
                questioned=cut(problem.questioned, int(rng.choice(lengths.questioned)), self.language, rng),
                known=cut(problem.known, int(rng.choice(lengths.known)), self.language, rng),
            )
            for problem in (self.problems[at] for at in order)
        ]


def load_genre(name: str, language: str, folders: list[str]) -> Genre:
    if folders[0].startswith("pan"):
        return _pan_genre(name, language, folders)
    works: dict[str, list[str]] = {}
    for folder in folders:
        for author in sorted((data_folder() / folder).iterdir()):
            if author.name not in NEVER_IN_A_MODEL:
                # Private people are numbered, and the numbers mean nothing across corpora.
                label = f"{name}#{author.name}" if re.fullmatch(r"a\d+", author.name) else author.name
                works.setdefault(label, []).extend(path.read_text("utf-8") for path in sorted(author.iterdir()))
    return Genre(name, language, folders, distinct_works(works, language), [])


def load_genres(language: str, exclude_corpora: Collection[str] = ()) -> list[Genre]:
    kept = {
        name: [folder for folder in folders if not {folder, folder.split("/")[1]} & set(exclude_corpora)]
        for name, folders in GENRES[language].items()
    }
    return [load_genre(name, language, folders) for name, folders in kept.items() if folders]


def _pan_genre(name: str, language: str, folders: list[str]) -> Genre:
    problems = [
        replace(problem, questioned=map(_as_typed, problem.questioned), known=map(_as_typed, problem.known))
        for folder in folders
        for problem in read_pan(data_folder() / folder, None).problems
    ]
    groups = author_groups(problems, language)
    works: dict[str, list[str]] = {}
    for at in without_repeats(groups.texts, language):
        works.setdefault(f"{name}#{groups.of_text[at]}", []).append(groups.texts[at])
    named = [
        replace(problem, authors=(f"{name}#{questioned}", f"{name}#{known}"))
        for problem, (questioned, known) in zip(problems, groups.of_problem, strict=True)
    ]
    return Genre(name, language, folders, works, named)


def _as_typed(text: str) -> str:
    """PAN's Dutch texts were tokenised, with spaces around punctuation that no writer puts there."""
    if text.count(" .") <= text.count(".") / 2:
        return text
    text = re.sub(r'" ([^"]{1,300}?) "', r'"\1"', text)
    return re.sub(r" (?=[.,;:!?)])|(?<=\() ", "", text)

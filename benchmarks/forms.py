"""How often one writer's texts, and two writers' texts, share a listed form: python -m benchmarks.forms [--show]

No writer here is in the shipped tables. Most are in the built-in models, which flatters the ratio that the forms
are added to, so only the corpora that no model holds are used to ask whether they would add to it.
"""

import sys
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_predict

import samehand
from samehand.core.errors import InputError
from samehand.core.problems import Document
from samehand.jobs.shared.case import build_case
from samehand.jobs.shared.reasons import SIDES
from samehand.jobs.verify.forms import Forms
from training.forms import is_left_out
from training.genres import Genre, load_genres, seeded

GENRES = {
    "en": ["workplace e-mail", "mailing lists", "text messages", "course essays", "blogs", "statements on one prompt"],
    "es": ["learners' essays"],
    "it": ["school essays"],
}
MOST_WRITERS, MOST_CHARACTERS = 100, 6000
Pair = tuple[bool, list[str], list[str]]


def pairs_of(genre: Genre) -> Iterator[Pair]:
    """Each writer's first text, against their next three, and against three of a stranger's on its subject if any."""
    works = {
        name: [text[:MOST_CHARACTERS] for text in texts]
        for name, texts in genre.works.items()
        if len(texts) > 1 and (genre.about.measure_only or is_left_out(name))
    }
    subjects = {text[:MOST_CHARACTERS]: subject for text, subject in genre.subjects.items()}
    names = seeded(genre.name, 0).permutation(list(works)).tolist()
    for at, name in enumerate(names[:MOST_WRITERS]):
        questioned, *known = works[name][:4]
        strangers = [works[other] for other in names[at + 1 :] + names[:at]]
        theirs = next((t for t in strangers if subjects.get(questioned) in map(subjects.get, t)), strangers[0])
        theirs = sorted(theirs, key=lambda text: subjects.get(text) != subjects.get(questioned))
        yield from [(True, [questioned], known), (False, [questioned], theirs[: len(known)])]


def measure(genre: Genre, show: bool) -> None:
    rows = []
    for same, *sides in pairs_of(genre):
        try:
            questioned, known = ([Document(text, f"{at}") for at, text in enumerate(side)] for side in sides)
            forms = Forms(build_case(questioned, known, genre.language), kind=genre.about.kind)
            weigh = genre.about.measure_only and not show
            ratio = samehand.verify(*sides, language=genre.language).log10_lr if weigh else 0.0
        except InputError:
            continue
        shared, opposite = forms.shared(), forms.opposite()
        shares = [max(each["rarity"]["used_by"], 1) / each["rarity"]["among"] for each in shared]
        rows.append(
            (
                same,
                bool(shared),
                min(shares, default=1) <= 0.01,
                any(min(each[side]["count"] for side in SIDES) > 1 for each in opposite),
                ratio,
                -np.log10(shares).sum(),
                len(opposite),
            )
        )
        if show and (shared or opposite):
            choices = [f"{each['questioned']['form']}/{each['known']['form']}" for each in opposite]
            print("  one" if same else "  two", [f"{each['form']}>{each['usual'] or ''}" for each in shared], choices)
    figures = np.array(rows, float)
    same = figures[:, 0] == 1
    one, two = (100 * figures[chosen, 1:4].mean(axis=0) for chosen in (same, ~same))
    rates = " | ".join(f"{ours:.0f}% / {theirs:.0f}%" for ours, theirs in zip(one, two, strict=True))
    gain = f"{cost(figures[:, 4:5], same):.3f} / {cost(figures[:, 4:], same):.3f}" if figures[:, 4].any() else ""
    print(f"{genre.language} {genre.name} | {same.sum()} / {(~same).sum()} | {rates} | {gain}", flush=True)


def cost(features: np.ndarray, same: np.ndarray) -> float:
    """Cllr in ten folds. The two classes are about equally large."""
    chances = cross_val_predict(LogisticRegression(), features, same, cv=10, method="predict_proba")
    return float(log_loss(same, chances) / np.log(2))


if __name__ == "__main__":
    print("one writer / two | pairs | share a form | one of at most 1% | opposite, twice | Cllr without / with forms")
    for language, wanted in GENRES.items():
        for each in load_genres(language, measuring=True):
            if each.name in wanted:
                measure(each, "--show" in sys.argv)

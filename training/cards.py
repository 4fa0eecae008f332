"""Writes the built-in models' cards."""

from collections.abc import Sequence

import numpy as np

from samehand.core.arrays import sigmoid
from samehand.core.results import ErrorRates
from samehand.evaluation.measures import measure
from samehand.evaluation.record import Record
from samehand.models.card import Card, Source
from samehand.text.forms import lacks
from samehand.text.language import get_language
from training.genres import Genre
from training.trials import RIGHT, Trials

_FORM_NAMES = {"written": "as written", "caseless": "without letter case", "bare": "without case or punctuation"}
_WEAK_CLLR = 0.9
_CASUAL_KINDS = ("chat", "forum posts", "e-mail")
_CASUAL_SHARE = 0.05
_FEW_AUTHORS = 30

Tested = tuple[Trials, Record]


def write_card(genres: Sequence[Genre], forms: dict[str, Tested], referenced: Tested, short: int) -> Card:
    """``short`` is the most words that cases have in every form."""
    trials, record = next(iter(forms.values()))
    hardest = (trials.left_out == trials.left_out.any()) & trials.ordinary
    headline = record.at(hardest)
    tables = {
        "genre, left out of the model": _by_set(trials, record, trials.left_out),
        "genre, known to the model": _by_set(trials, record, ~trials.left_out),
        "genre, as reference": _by_set(*referenced, referenced[0].scores[RIGHT] > 0),
        "questioned words": headline.by_length(),
        f"form, up to {short:,} words": {
            _FORM_NAMES[form]: own.at(tried.ordinary & (tried.words.max(axis=1) <= short)).error_rates()
            for form, (tried, own) in forms.items()
        },
    }
    breakdowns = {title: rows for title, rows in tables.items() if rows}
    weak = [name for name, rates in _by_set(trials, record, hardest).items() if rates.cllr > _WEAK_CLLR]
    language, folders = get_language(genres[0].language), [folder for genre in genres for folder in genre.folders]
    card = Card(
        name=f"built-in {language.name}",
        language=language.code,
        trained_on=", ".join(sorted({folder.kind for folder in folders} - {""})),
        problems=len(headline.truth),
        texts=sum(len(texts) for genre in genres for texts in genre.works.values()),
        authors=headline.authors,
        held_out=measure(headline.truth, sigmoid(headline.log10_lrs * np.log(10)), headline.log10_lrs),
        built_in=True,
        breakdowns=breakdowns,
        writers=sorted({name for genre in genres if genre.about.public for name in genre.works}),
        casual_kinds=_casual_kinds(genres),
        only_old_prose=all(folder.old for folder in folders),
    )
    card.sources = list({f.source: Source(f.source, f.credit, f.terms) for f in folders}.values())
    card.cautions = _cautions(card, len(genres), weak)
    return card


def _by_set(trials: Trials, record: Record, chosen: np.ndarray) -> dict[str, ErrorRates]:
    parts = {str(name): record.at(chosen & (trials.sets == name)) for name in dict.fromkeys(trials.sets)}
    return {name: part.error_rates() for name, part in sorted(parts.items()) if len(set(part.truth)) == 2}


def _casual_kinds(genres: Sequence[Genre]) -> list[str]:
    lacking: dict[str, list[bool]] = {}
    for genre in genres:
        if genre.about.kind not in _CASUAL_KINDS:
            continue
        lacking.setdefault(genre.about.kind, []).extend(
            bool(lacks(w[:1], genre.language)) for w in genre.works.values()
        )
    return sorted(kind for kind, found in lacking.items() if np.mean(found) >= _CASUAL_SHARE)


def _cautions(card: Card, genres: int, weak: list[str]) -> list[str]:
    cautions = {
        "It knows only old prose, and its figures will be too good for modern writing.": card.only_old_prose,
        "It was validated on one genre. On any other, expect more errors than it states.": genres == 1,
        f"Only {card.authors} writers stand behind it, so its bounds are narrow and its figures rough.": (
            card.authors < _FEW_AUTHORS
        ),
        f"It gives little usable evidence (Cllr above {_WEAK_CLLR}) on: {', '.join(weak)}.": bool(weak),
        "Essays on a set topic are the hardest case tried, most of all when crossed: the writer's own text is on "
        "another task, and a classmate's on the known one's. Use other students' essays as a reference.": True,
        "Across two kinds of text it can say little, and it does not always notice that they are two.": True,
        "A writer who disguises their style, or has a tool rewrite it, can pass for someone else.": True,
    }
    return [caution for caution, holds in cautions.items() if holds]

"""Writes the built-in models' cards."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from samehand.core.arrays import Array, sigmoid
from samehand.evaluation.measures import measure
from samehand.evaluation.record import Record
from samehand.models.card import Card, Source
from samehand.text.language import get_language
from training.genres import Genre
from training.trials import KNOWN, LEFT_OUT, REFERENCE, Trials

_SOURCES = tomllib.loads((Path(__file__).parent / "sources.toml").read_text("utf-8"))
_TITLES = {
    LEFT_OUT: "genre, left out of the model",
    KNOWN: "genre, known to the model",
    REFERENCE: "genre, as reference",
}
_WEAK_CLLR = 0.9


def write_card(genres: Sequence[Genre], trials: Trials, log10_lrs: Array, headline: Record) -> Card:
    everything = trials.record(log10_lrs)
    breakdowns = {
        title: {
            genre.name: everything.at((trials.conditions == condition) & (trials.genres == genre.name)).error_rates()
            for genre in genres
        }
        for condition, title in _TITLES.items()
        if condition in trials.conditions
    }
    weak = [name for name, rates in next(iter(breakdowns.values())).items() if rates.cllr > _WEAK_CLLR]
    breakdowns["questioned words"] = headline.by_length()
    language = get_language(genres[0].language)
    return Card(
        name=f"built-in {language.name}",
        language=language.code,
        trained_on=", ".join(genre.name for genre in genres),
        problems=len(headline.truth),
        texts=sum(len(texts) for genre in genres for texts in genre.works.values()),
        authors=headline.authors,
        held_out=measure(headline.truth, sigmoid(headline.log10_lrs * np.log(10)), headline.log10_lrs),
        built_in=True,
        sources=[Source(name, **_SOURCES[name]) for name in _source_names(genres)],
        breakdowns=breakdowns,
        cautions=_cautions(genres, weak),
    )


def _source_names(genres: Sequence[Genre]) -> list[str]:
    folders = (folder.split("/") for genre in genres for folder in genre.folders)
    return list(dict.fromkeys(name if top == "authors" else top for top, name in folders))


def _cautions(genres: Sequence[Genre], weak: list[str]) -> list[str]:
    cautions = []
    if len(genres) == 1:
        cautions.append(
            "It knows only older fiction, from before about 1935, and was validated on nothing else. Its figures "
            "will be too good for modern writing."
        )
    if genres[0].language != "en":
        cautions.append(
            "Its data are few, so the shape of its calibration is borrowed from English, and it gives no ratio "
            "past 10 without a reference labelled by author."
        )
    if weak:
        cautions.append(f"It gives little or no usable evidence (Cllr above {_WEAK_CLLR}) on: {', '.join(weak)}.")
    return [
        *cautions,
        "Student essays on a set topic are the hardest case tried. Use other students' essays as a reference.",
        "It was validated on questioned and known texts of one genre. Across genres, one author can look like two.",
        "Nothing was validated on chat, on second-language writing as such, or on tool-assisted writing.",
    ]

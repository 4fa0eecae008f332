"""A program written against a release works in every later one."""

import json

import pytest

from tests import surface
from tests.conftest import FIXTURES

# Each has a row in the changelog, under "Upgrading".
ANNOUNCED = ["0.1.0, method ensemble: lost default members='likeness+steadiness+forest'"]


def test_every_released_surface_stays():
    releases, current = sorted((FIXTURES / "surface").glob("*.json")), surface.record()
    assert releases
    assert [
        f"{path.stem}, {fault}"
        for path in releases
        for fault in surface.broken(json.loads(path.read_text("utf-8")), current)
    ] == ANNOUNCED


@pytest.mark.parametrize(
    ("later", "fault"),
    [
        (lambda a, b=1, new=0, *, c=2: 0, None),
        (lambda a=0, b=1, c=2: 0, None),
        (lambda a, b=1: 0, "lost keyword c"),
        (lambda a, new=0, b=1, *, c=2: 0, "lost position 1 b"),
        (lambda a, *, b=1, c=2: 0, "lost position 1 b"),
        (lambda a, b=5, *, c=2: 0, "lost default b=1"),
        (lambda a, b=1, *, c=2, new: 0, "now requires new"),
    ],
)
def test_only_additions_are_allowed_in_a_signature(later, fault):
    old, new = ({"f": list(surface.parameters(function))} for function in (lambda a, b=1, *, c=2: 0, later))
    faults = surface.broken(old, new)
    assert f"f: {fault}" in faults if fault else not faults


def test_a_nested_key_counts_and_a_key_that_is_data_does_not():
    old, renamed_genre, renamed_key = (
        {"card": list(surface.shape({"breakdowns": {"genre": {genre: {key: 1}}}}))}
        for genre, key in (("news", "auc"), ("plays", "auc"), ("news", "area"))
    )
    assert surface.broken(old, renamed_genre) == []
    assert surface.broken(old, renamed_key) == ["card: lost [breakdowns][*][*][auc]"]

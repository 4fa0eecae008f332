"""Two texts in one form, such as all capitals, look alike whoever wrote them. So both are read without it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from samehand.core.notices import WEAK_AT_MOST, Notice
from samehand.core.problems import Problem
from samehand.models.trained import Trained
from samehand.text.forms import FORMS, Form, form_without, lacks

_WITHOUT = {"caseless": "letter case", "bare": "letter case and punctuation"}


def form_of(sides: Mapping[str, Sequence[str]], language: str) -> tuple[Form, set[str], str]:
    """The form in which the named sides can be compared, what they lack, and a sentence that says so."""
    lacking = {name: found for name, side in sides.items() if (found := lacks(side, language))}
    said = ", and ".join(f"the {name} has no {' or '.join(sorted(found))}" for name, found in lacking.items())
    every = set().union(*lacking.values())
    return form_without(every), every, f"{said.capitalize()}."


def left_aside(form: Form, said: str) -> Notice:
    message = f"{said} All texts were therefore compared without {_WITHOUT[form]}, by a calibration made for that."
    return Notice("reduced_form", message)


def in_its_form(model: Trained, sides: Mapping[str, Sequence[str]], kind: str = "") -> tuple[Trained, list[Notice]]:
    """The model that reads these sides fairly."""
    form, lacking, said = form_of(sides, model.language)
    if FORMS.index(form) <= FORMS.index(model.familiarity.vocabulary.form):
        return model, []
    if form not in model.reduced:
        message = f"{said} This model cannot allow for that, so the ratio is limited to weak and may mislead."
        return model, [Notice("shared_form", message, WEAK_AT_MOST)]
    reduced = model.reduced[form]
    # Hardly anyone types in capitals, or without both, unless the user says that this is such a kind.
    if "lower case" not in lacking and (len(lacking) == 1 or kind) and model.card.casual_kinds:
        first, *others = sides.values()
        kind = kind or reduced.calibrated.kind(reduced.judge([Problem(first, (others or [first])[0])])[1]) or ""
        if kind in model.card.casual_kinds:
            message = (
                f"{said} In {kind} that is some writers' habit, so it counts. If a program did it, the ratio is wrong."
            )
            return replace(model, reduced={}), [Notice("form_as_habit", message)]
    return reduced, [left_aside(form, said)]

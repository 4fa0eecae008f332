"""Rare forms that both sides use, and choices that they make in opposite ways. Neither moves the ratio."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from samehand.core.problems import Document
from samehand.jobs.shared.case import Case, texts_of, whole_of
from samehand.jobs.shared.lines import Sources
from samehand.jobs.shared.reasons import SIDES
from samehand.jobs.verify.forms.catalogue import Form, catalogue, has_lists
from samehand.jobs.verify.forms.rarity import Others
from samehand.jobs.verify.forms.spellings import odd_hyphen, odd_spelling
from samehand.jobs.verify.forms.table import table_for
from samehand.jobs.verify.forms.uses import Texts
from samehand.scoring.cohort import Reference

MOST_LISTED = 40
# One odd spelling against the usual one may be a slip of the finger, and no choice.
_LEAST_ODD_USES = 2
_NEVER_USUAL = {"abbreviation or text-speak", "missing apostrophe", "misspelling"}


class _Side(Texts):
    def __init__(self, name: str, documents: Sequence[Document], language: str, originals: Sequence[Document]) -> None:
        super().__init__(texts_of(documents), language, [whole_of(document).text for document in documents])
        self.name, self._sources = name, Sources(name, documents, language, originals=originals)

    def writes(self, form: Form) -> bool:
        return self.example(form, self.uses(form)) is not None

    def account(self, form: Form) -> dict[str, Any]:
        """Of a form that it writes."""
        uses = self.uses(form)
        line_at = self._sources.from_written if form.regex else self._sources.from_analysed
        return {"count": len(uses), "example": asdict(line_at(*self.example(form, uses) or uses[0]))}


class Forms:
    """``originals`` are each side's documents as they were read, and ``kind`` is what they were taken for."""

    def __init__(
        self,
        case: Case,
        originals: Sequence[Sequence[Document]] = ((), ()),
        reference: Reference | None = None,
        kind: str | None = None,
    ) -> None:
        self._catalogue, self._table = catalogue(case.language), table_for(case.language)
        self._lexicon = self._table if has_lists(case.language) else None
        self._others = Others(case.language, self._table, reference, kind)
        self._listed = {form.name for form in self._catalogue.marked if not form.regex}
        self._listed |= {choice[-1].name for choice in self._catalogue.choices}
        self._sides = [
            _Side(name, documents, case.language, read)
            for name, documents, read in zip(SIDES, (case.questioned, case.known), originals, strict=True)
        ]

    def shared(self) -> list[dict[str, Any]]:
        """Rarest first."""
        short, long = sorted(self._sides, key=lambda side: sum(map(len, side.texts)))
        odd = self._odd(short.words & long.words, short.hyphenated & long.hyphenated)
        both = [form for form in (*self._catalogue.marked, *odd) if short.writes(form) and long.writes(form)]
        rare = [(share, form) for form in both if (share := self._share_if_rare(form)) is not None]
        # A small reference leaves many ties, which the table breaks.
        rare.sort(key=lambda each: (each[0], self._table.users(each[1].key) if self._table else 0, each[1].key))
        return [
            {**self._about(form), "kind": form.kind, "usual": form.usual}
            | {side.name: side.account(form) for side in self._sides}
            for _, form in rare[:MOST_LISTED]
        ]

    def opposite(self) -> list[dict[str, Any]]:
        """Where neither side ever uses the other's form. Those best attested on both sides come first."""
        found = []
        for choice in (*self._catalogue.choices, *self._unlisted_choices(), *self._national_choice()):
            ours, theirs = ([form for form in choice if side.has(form)] for side in self._sides)
            if ours and theirs and not set(ours) & set(theirs):
                chosen = {
                    side: max(forms, key=lambda form: len(side.uses(form)))
                    for side, forms in zip(self._sides, (ours, theirs), strict=True)
                }
                if all(side.writes(form) for side, form in chosen.items()):
                    found.append(chosen)
        found.sort(
            key=lambda chosen: [-count for count in sorted(len(side.uses(form)) for side, form in chosen.items())]
        )
        return [
            {"kind": next(iter(chosen.values())).kind}
            | {side.name: self._about(form) | side.account(form) for side, form in chosen.items()}
            for chosen in found[:MOST_LISTED]
        ]

    def _odd(self, words: set[str], hyphenated: set[str]) -> list[Form]:
        if not self._lexicon:
            return []
        found = [odd_spelling(word, self._lexicon) for word in sorted(words - self._listed)]
        found += [odd_hyphen(compound, self._lexicon) for compound in sorted(hyphenated - self._listed)]
        return [form for form in found if form]

    def _unlisted_choices(self) -> Iterator[list[Form]]:
        """A hyphen against none, in any language, and an odd spelling against the usual one."""
        for side, other in (self._sides, self._sides[::-1]):
            for compound in sorted(side.hyphenated - self._listed):
                if (closed := compound.replace("-", "")) in other.words:
                    yield [Form(compound, "compound"), Form(closed, "compound")]
            for form in self._odd(side.repeated(_LEAST_ODD_USES) - other.words, set()):
                yield [form, Form(form.usual or "", form.kind)]

    def _national_choice(self) -> Iterator[list[Form]]:
        """Only British spellings against only American ones, where the sides have no such word in common."""
        pairs = [choice for choice in self._catalogue.choices if choice[0].kind == "British spelling"]
        ours, theirs = ([(pair, form) for pair in pairs for form in pair if side.writes(form)] for side in self._sides)
        ways = [{form is pair[0] for pair, form in used} for used in (ours, theirs)]
        if ways in ([{True}, {False}], [{False}, {True}]) and all(
            one is not other for one, _ in ours for other, _ in theirs
        ):
            yield [ours[0][1], theirs[0][1]]

    def _share_if_rare(self, form: Form) -> float | None:
        """A spelling that is the commoner one is no habit, however few write of the thing that it names."""
        if (rarity := self._others.rarity(form)) is None or not self._others.is_rare(form, rarity):
            return None
        usual = (
            self._others.rarity(Form(form.usual, form.kind)) if form.usual and form.kind not in _NEVER_USUAL else None
        )
        return None if usual and usual.share < rarity.share else rarity.share

    def _about(self, form: Form) -> dict[str, Any]:
        rarity = self._others.rarity(form)
        return {
            "form": form.name,
            "rarity": asdict(rarity) if rarity else None,
            "pattern": form.regex or form.name,
            "read_as": "regex" if form.regex else "phrase",
        }

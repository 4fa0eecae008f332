"""How many other writers use a form, and who they are."""

from dataclasses import dataclass

from samehand.jobs.verify.forms.catalogue import Form
from samehand.jobs.verify.forms.table import LEAST_WRITERS, Table
from samehand.jobs.verify.forms.uses import Texts
from samehand.scoring.cohort import Reference

# A guess: the share among fewer writers of a kind is too unsteady to replace the share among all.
_LEAST_OF_A_KIND = 30


@dataclass(frozen=True)
class Rarity:
    used_by: int
    among: int
    source: str
    """It is "reference" or "built-in"."""
    unit: str = "writers"
    """It is "texts" for a reference that does not name all its writers."""
    at_most: bool = False
    """Whether ``used_by`` is only an upper limit."""
    kind: str | None = None
    """Of text, if only its writers were counted."""
    old_prose: bool = False

    @property
    def share(self) -> float:
        return self.used_by / self.among


def in_table(form: Form, table: Table, kind: str | None) -> Rarity:
    """Among the writers of this ``kind`` of text if it is commoner there, so that chat's ways are not rare in chat."""
    users = table.users(form.key)
    overall = Rarity(users or LEAST_WRITERS - 1, table.size(), "built-in", at_most=not users, old_prose=table.old)
    if kind not in table.kinds or table.size(kind) < _LEAST_OF_A_KIND:
        return overall
    alike = Rarity(table.users(form.key, kind), table.size(kind), "built-in", kind=kind)
    return alike if alike.share > overall.share else overall


class Others:
    """A reference's writers if there are any, and otherwise the table's."""

    def __init__(self, language: str, table: Table | None, reference: Reference | None, kind: str | None) -> None:
        self._table, self._kind = table, kind
        self._texts = Texts(reference.texts, language) if reference and reference.texts else None
        self._named = bool(reference and reference.authors and all(reference.authors))
        self._owners = [] if not reference else reference.authors if self._named else range(len(reference.texts))

    def rarity(self, form: Form) -> Rarity | None:
        if self._texts is None:
            return in_table(form, self._table, self._kind) if self._table else None
        users = {self._owners[at] for at, _, _ in self._texts.uses(form)}
        return Rarity(len(users), len(set(self._owners)), "reference", "writers" if self._named else "texts")

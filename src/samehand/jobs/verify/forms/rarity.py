"""How many other writers use a form, and who they are."""

from dataclasses import dataclass

from samehand.jobs.verify.forms.catalogue import Form
from samehand.jobs.verify.forms.table import LEAST_WRITERS, Table
from samehand.jobs.verify.forms.uses import Texts
from samehand.scoring.cohort import Reference

# A guess: the share among fewer writers of a genre is too unsteady to replace the share among all.
_LEAST_OF_A_GENRE = 30
# A guess: what more than one writer in ten does is not worth an examiner's notice.
_MOST_SHARE = 0.1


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
    genre: str | None = None
    """Of the training texts, if only its writers were counted."""
    old_prose: bool = False

    @property
    def share(self) -> float:
        return self.used_by / self.among


def in_table(form: Form, table: Table, kind: str | None) -> Rarity:
    """Among all writers, or in the genre of this ``kind`` that uses it most: text-speak is not rare in texting."""
    users = table.users(form.key)
    unseen = not users and not form.regex
    overall = Rarity(
        LEAST_WRITERS - 1 if unseen else users, table.size, "built-in", at_most=unseen, old_prose=table.old
    )
    genres = zip(
        table.genres, table.kinds, table.users_by_genre(form.key).tolist(), table.writers.tolist(), strict=True
    )
    alike = [
        Rarity(used_by, among, "built-in", genre=genre, old_prose=table.old)
        for genre, its_kind, used_by, among in genres
        if its_kind == kind and among >= _LEAST_OF_A_GENRE and used_by >= LEAST_WRITERS
    ]
    return max([overall, *alike], key=lambda rarity: rarity.share)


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

    def is_rare(self, form: Form, rarity: Rarity) -> bool:
        """Among all the writers counted. What one genre is full of is listed all the same, with that genre's count."""
        overall = (
            self._table.users(form.key) / self._table.size if self._table and self._texts is None else rarity.share
        )
        return overall <= _MOST_SHARE

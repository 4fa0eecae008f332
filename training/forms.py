"""Builds the tables of how many writers use each form: python -m training.forms [LANGUAGE...]"""

import sys
from collections import Counter
from zlib import crc32

import numpy as np

from samehand.jobs.verify.forms.catalogue import catalogue, has_lists
from samehand.jobs.verify.forms.table import FOLDER, LEAST_WRITERS, Table, short_code
from samehand.jobs.verify.forms.uses import Texts
from samehand.text.tokens import tokenise
from training.genres import Genre, languages, load_genres

# So that a novelist has no more chances to use a form than a busy writer of e-mail.
_CHARACTERS_A_WRITER = 30_000
_EDITED = {"articles", "news", "legal writing", "speeches"}


def is_left_out(writer: str) -> bool:
    """One writer in five is kept for `benchmarks.forms`."""
    return crc32(writer.encode()) % 5 == 0


def is_of_writers(genre: Genre) -> bool:
    """PAN's groups of texts may share a writer, and a mixture has no kind."""
    return bool(genre.about.kind) and not genre.problems


def forms_of(texts: list[str], language: str) -> set[str]:
    room, sample = _CHARACTERS_A_WRITER, []
    for text in texts:
        if room > 0:
            sample.append(text[:room])
            room -= len(text)
    found = Texts(sample, language)
    listed = [*catalogue(language).marked, *(choice[-1] for choice in catalogue(language).choices)]
    keys = {form.key for form in listed if found.has(form)}
    return keys | found.words | found.hyphenated if has_lists(language) else keys


def standard_words(genres: list[Genre], language: str) -> set[int]:
    """The short codes of what several writers of edited prose use. Here all their text counts."""
    writers: Counter[int] = Counter()
    for genre in genres:
        if genre.about.old or genre.about.kind in _EDITED:
            for texts in (texts for name, texts in genre.works.items() if texts and not is_left_out(name)):
                tokens = [tokenise(text, language) for text in texts]
                lower = np.concatenate([each.codes[each.kinds == 0] for each in tokens])
                writers.update(np.unique(lower >> np.uint64(32)).tolist())
    return {code for code, count in writers.items() if count >= LEAST_WRITERS}


def build(language: str) -> Table:
    genres = load_genres(language)
    users: dict[str, Counter[str]] = {}
    writers: Counter[str] = Counter()
    old = 0
    for genre in filter(is_of_writers, genres):
        kind = f"older {genre.about.kind}" if genre.about.old else genre.about.kind
        for name, texts in genre.works.items():
            if texts and not is_left_out(name):
                users.setdefault(kind, Counter()).update(forms_of(texts, language))
                writers[kind] += 1
                old += genre.about.old
    standard = standard_words(genres, language) if has_lists(language) else set()
    kept = {key: short_code(key) for key, count in sum(users.values(), Counter()).items() if count >= LEAST_WRITERS}
    codes = np.array(sorted(standard | set(kept.values())), np.uint32)
    places = codes.searchsorted(np.array(list(kept.values()), np.uint32))
    counts = np.zeros((len(users), len(codes)), np.uint16)
    for row, of_kind in zip(counts, users.values(), strict=True):
        row[places] = [of_kind[key] for key in kept]
    is_standard = np.isin(codes, list(standard))
    return Table(codes, counts, is_standard, list(users), np.array(list(writers.values())), old > writers.total() / 2)


if __name__ == "__main__":
    for code in sys.argv[1:] or languages():
        table = build(code)
        table.save(FOLDER / f"{code}.npz")
        print(f"{code}: {table.size():,} writers, {len(table.codes):,} forms", flush=True)

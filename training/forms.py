"""Builds the tables of how many writers use each form: python -m training.forms [LANGUAGE...]"""

import sys
from collections import Counter
from zlib import crc32

import numpy as np

from samehand.jobs.verify.forms.catalogue import catalogue, has_lists
from samehand.jobs.verify.forms.table import FOLDER, LEAST_WRITERS, Table, short_code
from samehand.jobs.verify.forms.uses import Texts
from samehand.text.tokens import Kind, tokenise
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
                lower = np.concatenate([each.codes[each.kinds == Kind.LOWER] for each in tokens])
                writers.update(np.unique(lower >> np.uint64(32)).tolist())
    return {code for code, count in writers.items() if count >= LEAST_WRITERS}


def build(language: str) -> Table:
    genres = load_genres(language)
    counted = [genre.without(list(filter(is_left_out, genre.works))) for genre in filter(is_of_writers, genres)]
    works = [list(filter(None, genre.works.values())) for genre in counted]
    users = [Counter(key for texts in each for key in forms_of(texts, language)) for each in works]
    patterns = {form.key for form in catalogue(language).marked if form.regex}
    kept = [key for key, count in sum(users, Counter[str]()).items() if count >= LEAST_WRITERS or key in patterns]
    standard = standard_words(genres, language) if has_lists(language) else set()
    kept_codes = np.array(list(map(short_code, kept)), np.uint32)
    codes = np.union1d(kept_codes, np.array(list(standard), np.uint32))
    counts = np.zeros((len(users), len(codes)), np.uint16)
    counts[:, codes.searchsorted(kept_codes)] = [[of_genre[key] for key in kept] for of_genre in users]
    writers = np.array(list(map(len, works)))
    return Table(
        codes=codes,
        counts=counts,
        standard=np.isin(codes, list(standard)),
        genres=[genre.name for genre in counted],
        kinds=[genre.about.kind for genre in counted],
        writers=writers,
        old=bool(writers[[genre.about.old for genre in counted]].sum() > writers.sum() / 2),
    )


if __name__ == "__main__":
    for code in sys.argv[1:] or languages():
        table = build(code)
        table.save(FOLDER / f"{code}.npz")
        print(f"{code}: {table.size:,} writers, {len(table.codes):,} forms", flush=True)

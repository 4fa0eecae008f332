"""Works out who wrote each file of a corpus, from folders and file names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from samehand.core.names import folded, name_words
from samehand.core.problems import Document, grouped

# Moodle: "Ada Lovelace_1234_assignsubmission_file_", as a folder or before the file's own name.
_MOODLE = re.compile(r"(?:\d{4,}_)?(.+?)_(\d+)_assignsubmission_")
# Canvas: "lovelaceada_LATE_1234_567890_essay.docx", or "..._1234_text.html" for text typed in.
_CANVAS = re.compile(r"([^\d_][^_]*?(?:_[^\d_]+?)??)(?:_late)?_(\d{2,})_(?:\d{3,}_|text\b|link\b)", re.IGNORECASE)
_CANVAS_ANONYMOUS = re.compile(r"(?:late_)?(anon)_(?:late_)?([^\W_]+)_(?:\d{3,}_|text\b|link\b)", re.IGNORECASE)
# Blackboard: "Essay 1_alovelace_attempt_2025-03-01-10-15-00_essay.docx", beside a receipt that ends at the time.
_BLACKBOARD = re.compile(r"(.+_.+?)_attempt_(\d{4}-\d\d-\d\d)(?:-\d\d){3}")
# What tells apart two files or folders that came with one name.
_COPY_NUMBER = re.compile(r" \(\d{1,2}\)$")
_ANONYMOUS = {"participant", "anon", "anonymous", "deelnemer", "teilnehmer", "participante"}
UNLABELLED = "unlabelled texts"
BY_FOLDER = "one folder an author"
BY_PREFIX = "Author_Title files"
BY_BLACKBOARD = "Blackboard download"
NUMBERED = "the name is shared or hidden, so its number was added; numbers can change between assignments"

Parts = tuple[str, ...]


class Claim(NamedTuple):
    author: str
    number: str = ""
    """A learning platform's number for the person. It may change from one assignment to the next."""
    assignment: Parts = ()
    title: str = ""
    """The rest of the file's name."""
    sent: date | None = None


def _by_pattern(*patterns: re.Pattern[str]) -> Callable[[Parts], Claim | None]:
    def claim(parts: Parts) -> Claim | None:
        for at, part in enumerate(parts):
            if match := next(filter(None, (pattern.match(part) for pattern in patterns)), None):
                title = "/".join([part[match.end() :].removeprefix("file_"), *parts[at + 1 :]]).strip("/")
                return Claim(match[1].replace("_", " "), match[2], parts[:at], title)
        return None

    return claim


def _by_blackboard(parts: Parts) -> Claim | None:
    for at, part in enumerate(parts):
        if match := _BLACKBOARD.match(part):
            task, _, user = match[1].rpartition("_")
            claim = Claim(user, "", (*parts[:at], task))
            with suppress(ValueError):
                claim = claim._replace(sent=date.fromisoformat(match[2]))
            return claim
    return None


def _by_folder(parts: Parts) -> Claim | None:
    return Claim(re.sub(r"(?i)\.zip$", "", parts[0]), title="/".join(parts[1:])) if len(parts) > 1 else None


def _by_prefix(parts: Parts) -> Claim | None:
    author, mark, title = parts[-1].partition("_")
    return Claim(author, title=title) if mark and author and len(parts) == 1 else None


FORMS: dict[str, Callable[[Parts], Claim | None]] = {
    "Moodle download": _by_pattern(_MOODLE),
    BY_BLACKBOARD: _by_blackboard,
    "Canvas download": _by_pattern(_CANVAS_ANONYMOUS, _CANVAS),
    BY_FOLDER: _by_folder,
    BY_PREFIX: _by_prefix,
}


@dataclass
class Layout:
    root: Path
    form: str
    wrappers: set[Parts]
    """The zips and folders around the authors, such as a class or an assignment."""

    def claim(self, name: str) -> Claim | None:
        if self.form not in FORMS or not PurePath(name).is_relative_to(self.root) or PurePath(name) == self.root:
            return None
        parts = PurePath(name).relative_to(self.root).parts
        depth = next((at for at in reversed(range(len(parts))) if parts[:at] in self.wrappers), None)
        if depth is None or not (claim := FORMS[self.form](parts[depth:])):
            return None
        return claim._replace(assignment=parts[:depth] + claim.assignment)


def layout_of(names: Sequence[str], root: Path) -> Layout:
    places = [PurePath(name).relative_to(root).parts for name in dict.fromkeys(names)]
    if (form := _form_of(places)) != BY_FOLDER:
        return Layout(root, form, {()})
    groups = grouped((parts for parts in places if len(parts) > 1), lambda parts: parts[0])
    beside_strays = len(groups) == 1 and any(len(parts) == 1 for parts in places)
    if beside_strays or all(top.lower().endswith(".zip") for top in groups):
        wrappers = {top: common_folder(group) for top, group in groups.items()}
        if len(groups) == 1:
            [(top, wrapper)] = wrappers.items()
            found = layout_within([str(root.joinpath(*parts)) for parts in groups[top]], root, wrapper)
        else:
            inside = [parts[len(wrappers[top]) :] for top, group in groups.items() for parts in group]
            found = Layout(root, _form_of(inside), set(wrappers.values()))
        # A zip may also be one student's. A class has more students than assignments.
        if len({claim.author for claim in filter(None, map(found.claim, names))}) > len(groups):
            return found
    return Layout(root, form, {()})


def layout_within(names: Sequence[str], root: Path, around: Parts) -> Layout:
    """The layout of files that all lie in one folder or zip below ``root``."""
    found = layout_of(names, root.joinpath(*around))
    return Layout(root, found.form, {around + wrapper for wrapper in found.wrappers})


def common_folder(places: Sequence[Parts]) -> Parts:
    levels = zip(*(parts[:-1] for parts in places), strict=False)
    return tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _form_of(places: Sequence[Parts]) -> str:
    """The first form that names two or more authors and fits most of the files."""
    for form, claim in FORMS.items():
        authors = [made.author for made in filter(None, map(claim, places))]
        if 2 * len(authors) >= len(places) and authors and (form != BY_PREFIX or len(set(authors)) > 1):
            return form
    return UNLABELLED


def names_in(document: Document) -> list[str]:
    """What a text's own labels, its file and its folder may call its writer."""
    path = PurePath(document.name)
    claims = (claim(parts) for claim in FORMS.values() for parts in (path.parts[-2:], path.parts[-1:]) if parts)
    found = [document.author or "", getattr(document, "sender", ""), path.stem, *(c.author for c in claims if c)]
    return [name for name in found if any(map(str.isalpha, name))]


def platform_claim(name: str) -> Claim | None:
    """If a learning platform named this file or its folder after a student."""
    claims = (FORMS[form](PurePath(name).parts[-2:]) for form in FORMS if form not in (BY_FOLDER, BY_PREFIX))
    return next((claim for claim in claims if claim and _who(claim) == claim.author), None)


def platform_name(name: str) -> str | None:
    return claim.author if (claim := platform_claim(name)) else None


def receipts(names: Sequence[str]) -> set[str]:
    """Blackboard's notes on attempts that have a file."""
    attempts = {name: match for name in names if (match := _BLACKBOARD.match(name))}
    with_files = {match[0] for name, match in attempts.items() if name[match.end() :].startswith("_")}
    return {name for name in attempts if name.removesuffix(".txt") in with_files}


def _with_whole_usernames(claims: list[Claim | None]) -> list[Claim | None]:
    """Task and username may both hold underscores. The task ends where the names branch most."""
    stems = [(*claim.assignment[-1].split("_"), claim.author) if claim and claim.sent else () for claim in claims]
    branches = Counter(start[:-1] for start in {stem[: at + 1] for stem in stems for at in range(1, len(stem))})

    def split(claim: Claim, stem: Parts) -> Claim:
        end = max(range(1, len(stem)), key=lambda at: (branches[stem[:at]], at))
        return claim._replace(author="_".join(stem[end:]), assignment=(*claim.assignment[:-1], "_".join(stem[:end])))

    return [split(claim, stem) if claim and stem else claim for claim, stem in zip(claims, stems, strict=True)]


def _who(claim: Claim) -> str:
    return claim.number if claim.author.lower() in _ANONYMOUS else claim.author


def _assignments(claims: Sequence[Claim]) -> dict[Claim, str]:
    """From the zip or folder around each text or, failing that, from titles that much of the class shares."""
    places = {
        claim: "/".join(dict.fromkeys(part.removesuffix(".zip") for part in claim.assignment)) for claim in claims
    }
    if len(set(places.values())) > 1:
        return places
    titles = {claim: (claim.title.rpartition(".")[0] or claim.title).casefold() for claim in claims}
    writers = Counter(title for title, _ in {(title, _who(claim)) for claim, title in titles.items()})
    least = max(2, len(set(map(_who, claims))) / 3)
    shared = {claim: title for claim, title in titles.items() if title and writers[title] >= least}
    several_each = len(shared) > 1.5 * len(set(map(_who, shared)))
    return shared if several_each and 2 * len(shared) > len(titles) else places


def assign(documents: Sequence[Document], layout: Layout) -> list[Document]:
    """What a chat or a table gave is kept."""
    claims = [Claim(d.author) if d.author is not None else layout.claim(d.name) for d in documents]
    claims = _with_whole_usernames(claims)
    tasks = _assignments(list(filter(None, claims)))
    numbers: dict[tuple[str, Parts], set[str]] = defaultdict(set)
    for made in filter(None, claims):
        numbers[made.author, made.assignment].add(made.number)
    shared = {author for (author, _), found in numbers.items() if len(found) > 1 or author.lower() in _ANONYMOUS}
    labelled = []
    for document, claim in zip(documents, claims, strict=True):
        if claim:
            task = document.assignment or tasks.get(claim) or None
            document = replace(document, assignment=task, sent=document.sent or claim.sent)
        if claim and claim.number and claim.author in shared:
            labelled.append(replace(document, author=f"{claim.author} {claim.number}", doubt=NUMBERED))
        else:
            labelled.append(replace(document, author=claim.author if claim else None))
    return reconcile(labelled)


def reconcile(documents: Sequence[Document]) -> list[Document]:
    """Join names that differ only in letter case, and mark those that differ by a slip or in word order."""
    spellings: dict[str, str] = {}
    for name in sorted({document.author for document in documents if document.author}):
        spellings.setdefault(folded(name), name)
    alike: dict[str, set[str]] = defaultdict(set)
    keys = {name: _slips(name) for name in spellings.values()}
    for name, slips in keys.items():
        for slip in slips:
            alike[slip].add(name)
    near = {name: set().union(*(alike[slip] for slip in slips)) - {name} for name, slips in keys.items()}
    doubts = {name: sorted(other for other in near[name] if not _other_initials(name, other)) for name in near}

    def settled(document: Document) -> Document:
        if not document.author:
            return document
        name = spellings[folded(document.author)]
        doubt = f"may be the same person as {', '.join(doubts[name][:3])}" if doubts[name] else ""
        return replace(document, author=name, doubt=document.doubt or doubt)

    return list(map(settled, documents))


def _other_initials(first: str, second: str) -> bool:
    """As relatives have: ABronte and CBronte, or "Bronte, A." and "Bronte, C."."""
    ours, theirs = map(_initials, (first, second))
    return bool(ours and theirs) and ours != theirs


def _initials(name: str) -> list[str]:
    parted = "".join(f" {c}" if c.isupper() and not name.isupper() else c for c in name)
    return sorted(word for word in name_words(parted) if len(word) == 1 and word.isalpha())


def _slips(name: str) -> set[str]:
    """The name without order, accents, spaces or a copy's number, and that with each letter dropped in turn."""
    key = "".join(sorted(name_words(_COPY_NUMBER.sub("", name))))[:60]
    return {key, *(key[:at] + key[at + 1 :] for at in range(len(key)) if len(key) > 6 and key.isalpha())}

"""What a request may send, and reading it."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PurePath, PureWindowsPath
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ConfigDict

from samehand.core.errors import InputError
from samehand.core.names import folded
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document
from samehand.core.progress import track
from samehand.reading.archives import Unpacked, is_archive
from samehand.reading.authorship import reconcile
from samehand.reading.corpus import doubt_notices, read_corpus, read_gathered
from samehand.reading.documents import Reader
from samehand.reading.folders import CLUTTER, MAX_FOLDER_DEPTH, is_clutter
from samehand.reading.sides import read_side
from samehand.reading.tables import TABLE_SUFFIXES

MAX_FILES = 5000
_MOST_IN_A_SOURCE = 3


class Upload(BaseModel):
    """A file, given as ``text`` or as ``base64``. Its name may include folders."""

    model_config = ConfigDict(extra="forbid")

    name: str
    text: str | None = None
    base64: str = ""


Uploads = str | Upload | list[str | Upload]


@dataclass
class Received:
    folder: Unpacked
    reader: Reader
    sent_as: dict[Path, str]
    """Each file's name in the request."""

    def chosen(self) -> list[Path]:
        """The files and folders that the user picked, without the clutter that came along."""
        root = self.folder.folder
        tops = list(dict.fromkeys(root / path.relative_to(root).parts[0] for path in self.sent_as))
        if not (wanted := [top for top in tops if not is_clutter(top.name)]):
            return tops
        self.reader.skipped.update({str(top): CLUTTER for top in tops if is_clutter(top.name)})
        return wanted

    def corpus(self) -> Corpus:
        """One zip or table is the corpus. Otherwise the files together are."""
        paths, role = list(self.sent_as), self.folder.archive
        if not paths:
            raise InputError(f"No {role} texts were given.")
        alone = len(paths) == 1 and paths[0].parent == self.folder.folder
        if alone and (is_archive(paths[0]) or paths[0].suffix.lower() in TABLE_SUFFIXES):
            corpus = read_corpus(paths[0], self.reader)
        else:
            corpus = read_gathered(self.folder.folder, self.reader)
            if len(tops := replace(self, reader=Reader()).chosen()) <= _MOST_IN_A_SOURCE:
                corpus.source = str(role / ", ".join(top.name for top in tops))
        notices = [replace(notice, message=self.folder.shown(notice.message)) for notice in corpus.notices]
        return self.folder.renamed_corpus(replace(corpus, problems=list(corpus.problems), notices=notices))


def read_uploaded_side(items: Uploads, role: str, reader: Reader, speaker: str | None) -> list[Document]:
    with received(items, role, reader) as files:
        return files.folder.renamed(read_side(files.chosen(), role, files.reader, speaker))


def read_uploaded_corpus(items: Uploads, role: str, reader: Reader) -> Corpus:
    with received(items, role, reader) as files:
        return files.corpus()


def text_names(documents: Sequence[Document]) -> list[str]:
    """Each document's place in the upload, with its author where the file has several."""
    writers = defaultdict(set)
    for document in documents:
        writers[document.name].add(document.author)
    return [within_upload(d.name) + f" ({d.author or 'no author'})" * (len(writers[d.name]) > 1) for d in documents]


def within_upload(name: str) -> str:
    return "/".join(PurePath(name).parts[1:])


def corrected(corpus: Corpus, authors: Mapping[str, str]) -> Corpus:
    """With the user's word on who wrote what. A text's own name outranks its author's, and each is looked up once."""
    if not authors:
        return corpus
    names, people = text_names(corpus.documents), {folded(name): author for name, author in authors.items()}
    given = [
        " ".join((authors.get(name) or people.get(folded(d.author or ""), "")).split())
        for d, name in zip(corpus.documents, names, strict=True)
    ]
    # Doubts about names that are alike are raised afresh, since a correction of another text can settle them.
    alike = reconcile([replace(d, doubt="") for d in corpus.documents])
    documents = reconcile(
        [
            replace(d, author=author or d.author, doubt="" if author or d.doubt == again.doubt else d.doubt)
            for d, again, author in zip(corpus.documents, alike, given, strict=True)
        ]
    )
    notices = [notice for notice in corpus.notices if notice.code != "doubtful_authors"]
    changes = dict.fromkeys(
        f"{name} was taken as the work of {new.author}" + f", not {old.author}" * bool(old.author)
        if name in authors
        else f"{old.author} was taken as {new.author}"
        for name, old, new, author in zip(names, corpus.documents, documents, given, strict=True)
        if author and old.author != new.author
    )
    if changes:
        notices.append(Notice("authors_corrected", f"{corpus.source}: as you asked, {'; '.join(changes)}."))
    return replace(corpus, documents=documents, notices=notices + doubt_notices(documents))


@contextmanager
def received(items: Uploads, role: str, reader: Reader, refused: dict[str, str] | None = None) -> Iterator[Received]:
    """The files in a private folder that lasts only while they are read.

    A file that cannot be stored is an error, unless there is ``refused`` to note it in.
    """
    listed = items if isinstance(items, list) else [items]
    if len(listed) > MAX_FILES:
        raise InputError(f"{len(listed):,} files were sent as one set, and the limit is {MAX_FILES:,}. Zip them.")
    folder = Unpacked(Path(role), TemporaryDirectory(prefix="samehand-"))
    with folder.temporary, folder.naming(reader.skipped):
        sent_as, typed = {}, set()
        for at, item in enumerate(track(listed, "Receiving", len(listed)), 1):
            upload = Upload(name=f"pasted text {at}.txt", text=item) if isinstance(item, str) else item
            try:
                if upload.text is None:
                    data = base64.b64decode(upload.base64, validate=True)
                else:
                    typed.add(sha256(data := upload.text.encode(errors="replace")).hexdigest())
                sent_as[_write(upload.name, data, folder.folder)] = upload.name
            except (OSError, ValueError) as error:
                reason = "has a name that cannot be used, or is not valid base64. Rename it."
                if refused is None:
                    raise InputError(f"{upload.name[:200]}: {reason}") from error
                refused[upload.name] = reason
        yield Received(folder, replace(reader, within=folder.folder, in_utf8=frozenset(typed)), sent_as)


def _write(name: str, data: bytes, folder: Path) -> Path:
    place = PureWindowsPath(name)
    parts = [part for part in place.parts if part not in ("..", place.anchor)][-MAX_FOLDER_DEPTH:]
    path = wanted = folder.joinpath(*parts or ["unnamed"])
    copy = 1
    while path.exists():
        path = wanted.with_stem(f"{wanted.stem} ({(copy := copy + 1)})")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path

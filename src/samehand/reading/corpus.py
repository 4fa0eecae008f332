"""Recognises a corpus by its content."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from samehand.core.errors import InputError
from samehand.core.names import folded
from samehand.core.notices import Notice
from samehand.core.problems import Corpus, Document
from samehand.core.spelling import in_terminal
from samehand.reading.archives import is_archive
from samehand.reading.authorship import UNLABELLED, Layout, assign, layout_of, receipts, reconcile
from samehand.reading.documents import Reader
from samehand.reading.folders import OWN_OUTPUT, entries
from samehand.reading.formats.fragments import FORM, RECEIPT
from samehand.reading.gathering import gathered_layout
from samehand.reading.pairs import PairsFile, holds_pairs
from samehand.reading.pan import is_pan_folder, read_pan
from samehand.reading.pan_names import find_pairs
from samehand.reading.tables import TABLE_SUFFIXES, Row


class OpenReader(Reader):
    """For jobs that describe texts whoever wrote them: none needs an author, and a play is one text."""

    def _rows(self, rows: list[Row], table: Document) -> Iterator[Document]:
        # On one side of a case, such a row would be pooled with the chosen writer's.
        return super()._rows(rows if self.transcripts else [r._replace(author=r.author or None) for r in rows], table)

    def _turns(self, document: Document) -> list[Document]:
        return super()._turns(document) if self.speaker else [document]


def read_corpus(path: Path, reader: Reader) -> Corpus:
    reader = replace(reader, skipped={})
    return _with_remarks(_from_archive(path, reader) if is_archive(path) else _read(path, reader), reader)


def read_gathered(folder: Path, reader: Reader) -> Corpus:
    """A folder that only holds together the files, folders and zips that someone picked."""
    picked = list(entries(folder).values())
    for path in [folder, *(picked if len(picked) == 1 and picked[0].is_dir() else [])]:
        if find_pairs(path) or is_pan_folder(path):
            return read_corpus(path, reader)
    reader = replace(reader, skipped={})
    return _with_remarks(_from_folder(folder, reader, gathered_layout), reader)


def _with_remarks(corpus: Corpus, reader: Reader) -> Corpus:
    corpus.skipped |= reader.skipped
    if isinstance(reader, OpenReader):
        # An export is seven files, and no text is lost with them.
        corpus.skipped = {n: why for n, why in corpus.skipped.items() if why != OWN_OUTPUT}
    corpus.notices += doubt_notices(corpus.documents)
    return corpus


def doubt_notices(documents: Sequence[Document]) -> list[Notice]:
    doubtful = sorted({document.author or "" for document in documents if document.doubt})
    message = (
        f"These authors may be mixed up: {', '.join(doubtful[:10])}. Check them "
        f"{in_terminal('with `samehand corpus`', 'in the list of files')}."
    )
    return [Notice("doubtful_authors", message)] * bool(doubtful)


def _from_archive(path: Path, reader: Reader) -> Corpus:
    with reader.opened(path) as (unpacked, inner):
        root = unpacked.folder
        # People zip a folder as often as its content.
        while len(inside := list(entries(root).values())) == 1 and _only_wraps(inside[0]):
            root = inside[0]
        corpus = _read(root, inner)
    if isinstance(corpus.problems, PairsFile):
        corpus.problems.keep = unpacked
    else:
        unpacked.temporary.cleanup()
    return replace(unpacked.renamed_corpus(corpus), source=str(path))


def _only_wraps(path: Path) -> bool:
    """A folder that is neither one student's hand-in nor one PAN problem."""
    return path.is_dir() and "_assignsubmission_" not in path.name and "unknown.txt" not in entries(path)


def _read(path: Path, reader: Reader) -> Corpus:
    if not path.is_dir():
        return Corpus(str(path), "PAN pairs", PairsFile(path)) if holds_pairs(path) else _from_file(path, reader)
    if pairs := find_pairs(path):
        return Corpus(str(path), "PAN pairs", PairsFile(pairs))
    if is_pan_folder(path):
        return read_pan(path, reader.encoding)
    return _from_folder(path, reader)


def _from_file(path: Path, reader: Reader) -> Corpus:
    documents = reader.path(path)
    is_table = path.suffix.lower() in TABLE_SUFFIXES
    if not is_table and documents[0].author is None:
        raise InputError(f"{path}: is one text, not a corpus. Give a folder, a zip, or a table with authors.")
    labelled = [document for document in documents if document.author is not None]
    if labelled and not isinstance(reader, OpenReader):
        reader.skipped.update({document.place: "has no author." for document in documents if document.author is None})
        documents = labelled
    form = "chat" if not is_table else "table" if labelled else UNLABELLED
    return Corpus(str(path), form, documents=reconcile(documents))


def _from_folder(folder: Path, reader: Reader, lay_out: Callable[[list[str], Path], Layout] = layout_of) -> Corpus:
    found = reader.folder(folder)
    listed = {document.name for document in found if document.author is not None}
    # A table's row with no author is not the work of the folder that the table lies in.
    rows = [d for d in found if isinstance(reader, OpenReader) and d.line and not d.author and d.name in listed]
    # A table that lies among the files that it lists says whose they are.
    found = [document for document in found if document.author is not None or document.name not in listed]
    # And where it does not say, a file that it lists is still one text.
    found = list({(d.place, d.text) if d.author is None else at: d for at, d in enumerate(found)}.values())
    notes = receipts([*(d.name for d in found if d.author is None and FORM not in d.left_out), *reader.skipped])
    reader.skipped.update(dict.fromkeys(sorted(notes), RECEIPT))
    found = [document for document in found if document.name not in notes]
    loose = [document.name for document in found if document.author is None]
    layout = lay_out(loose, folder)
    form = layout.form if loose else "table"
    documents: list[Document] = []
    for document in assign(found, layout):
        wanted = isinstance(reader, OpenReader) and PurePath(document.name).stem.lower() != "readme"
        if document.author is None and (form != UNLABELLED or listed) and not wanted:
            reader.skipped[document.name] = "nothing says who wrote it. Move it to its author's folder, or rename it."
        else:
            documents.append(document)
    owners = {name: claim.author for name in reader.skipped if (claim := layout.claim(name))}
    form = "table" if form == UNLABELLED and listed else form
    return Corpus(str(folder), form, documents=documents + rows, skipped_authors=owners)


def named_by_file(corpus: Corpus) -> Corpus:
    """Where nothing says who wrote what, each file is one writer's, who is called by its name."""
    if corpus.by_author() or len({document.name for document in corpus.documents}) < 2:
        return corpus
    files = {document.name: PurePath(document.name) for document in corpus.documents}
    stems = Counter(folded(file.stem) for file in files.values())
    # essay.docx and essay.pdf are two files, and so two writers.
    names = {name: file.stem if stems[folded(file.stem)] == 1 else file.name for name, file in files.items()}
    documents = reconcile([replace(document, author=names[document.name]) for document in corpus.documents])
    message = f"{corpus.source}: does not say who wrote its texts, so each file was taken as one candidate."
    return replace(corpus, documents=documents, notices=[*corpus.notices, Notice("one_file_a_candidate", message)])


def merged(corpora: Sequence[Corpus]) -> Corpus:
    """Several terms' work as one corpus. Only a table can say that two terms set the same task."""
    documents: dict[tuple[str, str | None, str], Document] = {}
    for corpus in corpora:
        for document in corpus.documents:
            if corpus.form not in ("table", "list"):
                document = replace(document, assignment="/".join(filter(None, [corpus.source, document.assignment])))
            documents.setdefault((document.place, document.author, document.text), document)
    return Corpus(
        ", ".join(corpus.source for corpus in corpora),
        ", ".join(dict.fromkeys(corpus.form for corpus in corpora)),
        documents=list(documents.values()),
        notices=[notice for corpus in corpora for notice in corpus.notices],
        skipped={name: why for corpus in corpora for name, why in corpus.skipped.items()},
        skipped_authors={name: who for corpus in corpora for name, who in corpus.skipped_authors.items()},
    )

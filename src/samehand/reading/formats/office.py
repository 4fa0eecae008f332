"""Zipped documents, told apart by what they hold."""

from samehand.core.errors import InputError, refusing
from samehand.core.output import STATEMENT_MARK
from samehand.reading.archives import ZIP_DAMAGE
from samehand.reading.formats.epub import CONTAINER, read_epub
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.opendocument import read_odt
from samehand.reading.formats.package import Package
from samehand.reading.formats.unread import UNREAD_SUFFIXES
from samehand.reading.formats.word import main_part, read_word

_PROPERTIES = "docProps/core.xml"
_DAMAGED = "is damaged or cut short. Open it in the program that made it and save it again, or ask for a new copy."
_OTHER_PACKAGES = {
    "ppt/presentation.xml": UNREAD_SUFFIXES[".pptx"],
    "xl/workbook.xml": "is an Excel workbook. Give it the suffix .xlsx to read it as a table.",
    "Index/Document.iwa": UNREAD_SUFFIXES[".pages"],
    "FixedDocSeq.fdseq": UNREAD_SUFFIXES[".xps"],
}


def read_office(data: bytes) -> list[Fragment]:
    with refusing(_DAMAGED, *ZIP_DAMAGE, AttributeError, TypeError):
        package = Package(data)
        for part, reason in _OTHER_PACKAGES.items():
            if part in package:
                raise InputError(reason)
        if _PROPERTIES in package and STATEMENT_MARK.encode() in package.read(_PROPERTIES):
            raise InputError("is a statement that samehand wrote. Give the texts themselves.")
        if CONTAINER in package:
            return read_epub(package)
        if "content.xml" in package:
            return read_odt(package)
        if main_part(package):
            return read_word(package)
        raise InputError("is an archive, but not a Word, OpenDocument or EPUB text. Save its text as .docx or .txt.")

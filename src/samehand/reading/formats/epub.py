"""EPUB books: HTML files, in the order of the spine."""

from samehand.core.errors import InputError
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment
from samehand.reading.formats.markup import declared_text, read_html
from samehand.reading.formats.package import Package, linked_name

CONTAINER = "META-INF/container.xml"
_GUIDE_KINDS = {"toc": f.CONTENTS, "bibliography": f.REFERENCES, "notes": f.NOTES, "index": f.BACK_MATTER}
_GUIDE_KINDS |= dict.fromkeys(["cover", "title-page", "copyright-page", "dedication", "epigraph"], f.FRONT_MATTER)


def read_epub(package: Package) -> list[Fragment]:
    path = package.xml(CONTAINER).find(".//{*}rootfile").get("full-path")
    book = package.xml(path)
    items = {item.get("id"): item for item in book.iter("{*}item")}
    # A link to a place inside a file says nothing about the rest of that file.
    guide = {
        linked_name(path, link.get("href", "")): _GUIDE_KINDS.get(link.get("type"), f.OWN)
        for link in book.iter("{*}reference")
        if "#" not in link.get("href", "")
    }
    ciphers = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    locked = {linked_name("", cipher.get("URI", "")) for cipher in ciphers}
    spine = (items[entry.get("idref")] for entry in book.iter("{*}itemref"))
    pages = (linked_name(path, item.get("href")) for item in spine if "html" in item.get("media-type", "html"))
    found = []
    for name in dict.fromkeys(pages):
        if name in locked:
            raise InputError("is an e-book locked with DRM. Ask for a copy without it.")
        page = read_html(declared_text(package.read(name)))
        found += [Fragment(part.text, guide.get(name) or part.kind) for part in page] + [Fragment(f.BREAK)]
    return found

import io
import random
import textwrap
import zipfile

import pytest

import samehand
from samehand import InputError
from samehand.reading.formats import UNREAD_SUFFIXES, read_decoded, read_document
from samehand.reading.formats.trimming import own_words
from tests.conftest import FIXTURES, KNOWN, OTHER, refusal, run

OWN = "We walked down to the harbour before breakfast, and nobody there had heard of the boat."
MORE = "In 1998 the council closed the slipway, and since then the crews have had to launch from the beach."
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"


def read(data, suffix, keep_all=False):
    fragments = read_document(data if isinstance(data, bytes) else data.encode(), suffix)
    text, left_out = own_words(read_decoded(data, suffix) if fragments is None else fragments, keep_all)
    return " ".join(text.split()), left_out


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def words(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, layout=""):
    return f"<w:p><w:pPr>{layout}</w:pPr>{words(text)}</w:p>"


def docx(body, styles="", chunk=("gone.html", None), space=WORD):
    links = f'<Relationship Id="c" Type="x/aFChunk" Target="/{chunk[0]}"/><Relationship Type="x/header" Target="NULL"/>'
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="{space}" xmlns:r="r"><w:body>{body}</w:body></w:document>',
            "word/styles.xml": f'<w:styles xmlns:w="{space}">{styles}</w:styles>',
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            "docProps/core.xml": "<core><creator>Student</creator></core>",
        }
        | (dict([chunk]) if chunk[1] else {})
    )


def epub(pages, **others):
    items = "".join(f'<item id="{n}" href="page%20{n}.xhtml"/>' for n in reversed(range(len(pages))))
    spine = "".join(f'<itemref idref="{n}"/>' for n in range(len(pages)))
    members = {"META-INF/container.xml": '<c><rootfile full-path="a/b.opf"/></c>', "a/b.opf": f"<p>{items}{spine}</p>"}
    members |= {f"META-INF/{name}.xml": content for name, content in others.items()}
    return zipped(members | {f"a/page {n}.xhtml": page for n, page in enumerate(pages)})


@pytest.mark.parametrize(("space", "indent"), [(WORD, 'w:left="720"'), (STRICT, 'w:start="36pt"')])
def test_word_styles_placeholders_and_dangling_links(space, indent):
    styles = """<w:style w:styleId="a"><w:name w:val="Extract"/><w:basedOn w:val="b"/></w:style>
    <w:style w:styleId="b"><w:name w:val="Quote"/></w:style><w:style w:styleId="c"><w:basedOn w:val="c"/></w:style>"""
    body = paragraph(OWN, '<w:pStyle w:val="c"/>') + paragraph("Not mine", '<w:pStyle w:val="a"/>')
    body += paragraph("Nor this", f"<w:ind {indent}/>")
    body += f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{paragraph('Type here now')}</w:sdt>"
    assert read(docx(body, styles, space=space), ".docx") == (OWN, {"block quotations": 4, "placeholder text": 3})


@pytest.mark.parametrize(
    "chunk",
    [
        ("c.html", f"<p>{MORE}</p>"),
        ("c.txt", MORE),
        ("c.rtf", f"{{\\rtf1 {MORE}}}"),
        ("c.docx", docx(paragraph(MORE))),
        ("c.mht", f"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>{MORE}</p>"),
    ],
    ids=lambda chunk: chunk[0],
)
def test_an_embedded_document_is_read_once_in_its_place(chunk):
    body = '<w:altChunk r:id="c"/>' * 2 + paragraph(OWN)
    assert read(docx(body, chunk=chunk), ".docx") == (f"{MORE} {OWN}", {})


def test_embedding_has_a_limit():
    data = docx(paragraph(OWN))
    for _ in range(4):
        data = docx('<w:altChunk r:id="c"/>', chunk=("c.docx", data))
    with pytest.raises(InputError, match="nested"):
        read(data, ".docx")


def tracked(suffix, own, writer):
    if suffix == ".docx":
        return docx(f'<w:p>{words(own)}<w:ins w:author="{writer}">{words(" Quite so.")}</w:ins></w:p>')
    if suffix == ".rtf":
        tables = rf"{{\*\revtbl{{Unknown;}}{{{writer};}}}}{{\info{{\author Student}}}}"
        return rf"{{\rtf1{tables}{own}{{\revised\revauth1  Quite so.}}}}"
    changes = f'<tracked-changes><r id="1"><insertion><creator>{writer}</creator></insertion></r></tracked-changes>'
    body = f'{changes}<p>{own}<change-start change-id="1"/> Quite so.<change-end change-id="1"/></p>'
    meta = "<m><initial-creator>Student</initial-creator></m>"
    return zipped({"content.xml": f"<d><body><text>{body}</text></body></d>", "meta.xml": meta})


@pytest.mark.parametrize("suffix", [".docx", ".rtf", ".odt"])
def test_only_other_peoples_insertions_are_left_out(suffix):
    assert read(tracked(suffix, OWN, "Tutor"), suffix) == (OWN, {"tracked insertions by Tutor": 2})
    assert read(tracked(suffix, OWN, "Tutor"), suffix, keep_all=True) == (f"{OWN} Quite so.", {})
    assert read(tracked(suffix, OWN, "Student"), suffix) == (f"{OWN} Quite so.", {})
    assert read(tracked(suffix, "", "Typist"), suffix) == ("Quite so.", {})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (rf"\li720 One.\par Two.\par\pard {OWN}", OWN),
        (rf"{{\li720 One.\par}}{OWN}", OWN),
        (rf"\li720\fi-360 Item.\par\pard {OWN}", f"Item. {OWN}"),
        (r'See {\field{\*\fldinst HYPERLINK "http://a.example"}{\fldrslt this}}.', "See this."),
        (r"\trowd\intbl One\cell Two\cell\row", "One Two"),
        (r"A {\v secret }b \v more\v0 c", "A b c"),
        (r"\ansicpg28591 it\'92s", "it’s"),
        (r"\mac caf\'8e", "café"),
        (r"{\fonttbl{\f1\fcharset161 Arial;}}\'e9{\f1\'e1}", "éα"),
        (r"\u-10179?\u-8704? \uc2\u233\'65\'65!", "😀 é!"),
        (r"a{\pict\bin2 }}}b \{c\}", "ab {c}"),
        (r"{\stylesheet{\s1 Quote;}{\s2\sbasedon1 Mine;}}\s2 Theirs\par\pard Ours", "Ours"),
    ],
)
def test_rtf(source, expected):
    assert read(f"{{\\rtf1 {source}}}", ".rtf")[0] == expected


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (".html", '<div class="post tag-signature-dishes has-footnotes tag-quotations">Mine</div>', "Mine"),
        (".html", '<p>Mine</p><div class="a signature">Desk</div><div id="x_Signature">Desk</div>', "Mine"),
        (".html", '<p>Mine</p><p hidden>No</p><p style="color:red; DISPLAY: none">No</p>', "Mine"),
        (".xml", '<TEI><p>har-\n <lb break="no"/>\n bour<lb/>wall<figDesc>A map</figDesc></p></TEI>', "harbour wall"),
        (".xml", '<TEI><p><hi>har</hi>\n<fw>12</fw>\n<pb break="no"/> <fw>Title</fw> bour</p></TEI>', "harbour"),
        (".xml", b'<?xml version="1.0" encoding="iso-8859-1"?><TEI>it\x92s</TEI>', "it’s"),
        (".xml", '<?xml version="1.0" encoding="utf-16"?><TEI>it’s</TEI>'.encode("utf-16"), "it’s"),
        (".txt", '<?xml version="1.0"?><TEI>Mine</TEI>', "Mine"),
        (".md", f"# Boats\n\n\t{OWN}\n\n\t*{MORE}*\n\n\tx = f(y);\n", f"Boats {OWN} {MORE}"),
        (".md", f"    {OWN}\n\n    {MORE}\n", f"{OWN} {MORE}"),
        (".md", f"{OWN}\n\n    Not mine.\n\n\tmake clean\n", OWN),
    ],
)
def test_markup(suffix, source, expected):
    assert read(source, suffix)[0] == expected


def test_epub_follows_the_spine_and_refuses_drm():
    pages = [
        '<html><body epub:type="frontmatter">A title</body></html>',
        f"<html><head><title/><script/></head><body><p>{OWN}</p></body></html>",
        b'<?xml version="1.0" encoding="iso-8859-1"?><html><p>It\x92s gone.</p></html>',
    ]
    assert read(epub(pages), ".epub") == (f"{OWN} It’s gone.", {"front matter": 2})
    with pytest.raises(InputError, match="DRM"):
        read(epub(pages, encryption='<e><CipherReference URI="a/page%201.xhtml"/></e>'), ".epub")


ENTRIES = [
    "Alder, B. (2004). The use of small boats on the coasts of the north and why it ended. Tides, 3, 1-20.",
    "Birch, Carol. Nets and Those Who Mend Them. Quay Press, 1987.",
    "Harbour Office. Report on the state of the walls and the steps that lead to them. Quay Press; 2007.",
    "[4] D. Cedar, “On the drift of sand in a closed basin under a steady wind,” Tides, vol. 2, 1999.",
]


@pytest.mark.parametrize("heading", ["Work Cited", "Works Consulted", "Selected Bibliography", "VI. REFERENCES"])
@pytest.mark.parametrize(("gap", "width"), [("\n\n", 999), ("\n", 999), ("\n\n", 60), ("\n", 72)])
def test_a_reference_list_ends_where_prose_resumes(heading, gap, width):
    chapter = [OWN, heading, *ENTRIES, "Appendix", MORE, "It rained."]
    text, left_out = read(gap.join(textwrap.fill(part, width) for part in chapter * 2), ".txt")
    assert text == " ".join([OWN, "Appendix", MORE, "It rained."] * 2)
    assert list(left_out) == ["reference list"]


def test_dated_prose_under_such_a_heading_is_kept():
    text = f"{OWN}\n\nSources\n\n{MORE}\n\nAlder (2004) says that the last of the boats was sold at the quay in 1999."
    assert read(text, ".txt") == (" ".join(text.split()), {})


@pytest.mark.parametrize(
    ("suffix", "content", "name"),
    [
        (".png", b"\x89PNG\r\n\x1a\n", "a picture"),
        (".heic", b"\0\0\0\x18ftypheic", "a picture"),
        (".gz", b"\x1f\x8b\x08\0", "an archive"),
        (".tex", "% draft\n\\documentclass{article}", "LaTeX"),
        (".srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nHello", "subtitle"),
        (".vtt", "WEBVTT\n\n", "subtitle"),
        (".pptx", zipped({"ppt/presentation.xml": ""}), "presentation"),
    ],
    ids=lambda value: value if str(value).startswith(".") else "",
)
def test_a_format_that_is_not_read_is_named_whatever_its_suffix(suffix, content, name):
    assert name in UNREAD_SUFFIXES[suffix]
    for given in (suffix, ".txt", ""):
        with pytest.raises(InputError, match=name):
            read(content, given)


@pytest.mark.parametrize("text", ["BMW makes cars.", "ID3 tags hold titles.", "I typed \\documentclass{x} once."])
def test_prose_is_not_taken_for_another_format(text):
    assert read(text, ".txt") == (text, {})


def test_a_report_among_the_texts_is_skipped(tmp_path):
    (tmp_path / "own.txt").write_text(OWN)
    run("verify", OTHER, KNOWN, "--report", tmp_path / "result.html")
    assert "is a samehand report" in refusal("text", tmp_path / "result.html")
    assert [document.text for document in samehand.read_texts(tmp_path)] == [OWN]


def test_damaged_rtf_gives_a_text_or_our_own_error():
    source, read_count = (FIXTURES / "essay" / "pandoc.rtf").read_bytes(), 0
    pieces = [b"{", b"}", b"\\", b"\\u-99999 ", b"\\bin9 ", b"\\uc-1 ", b"\\'", b"\\ansicpg7 ", b"\\*", b"\\u55357 "]
    for seed in range(100):
        rng, data = random.Random(seed), bytearray(source)
        for at in rng.sample(range(6, len(data)), 3):
            data[at:at] = rng.choice(pieces)
        try:
            read(bytes(data), ".rtf")[0].encode()
            read_count += 1
        except InputError:
            pass
    assert read_count > 20

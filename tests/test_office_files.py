"""Files that LibreOffice saves, sent through the routes."""

import csv
import shutil
import subprocess

import pytest

from tests.test_web import client, upload  # noqa: F401
from tests.writers import text_by

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")

FORMATS = ["docx", "odt", "rtf", "pdf", "html", "txt"]
BODY = [text_by(1, work, 12).replace("\n", " ") for work in range(10)]
ACCENTED = "The café was naïve about Zoë."
ROWS = [[name, f'{ACCENTED} "Well, no," {text_by(at // 2, at, 8)}'] for at, name in enumerate(["Zoë", "Zoë", "Bob"])]
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {"office": "office", "text": "text", "style": "style", "fo": "xsl-fo-compatible"}.items()
)
DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Quotations" style:family="paragraph">
<style:paragraph-properties fo:margin-left="1.5cm" fo:margin-right="1.5cm"/></style:style></office:styles>
<office:automatic-styles><style:page-layout style:name="page"><style:page-layout-properties fo:page-width="14.8cm"
 fo:page-height="21cm" fo:margin="2cm"/><style:header-style/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">
<style:header><text:p>Runninghead of the essay</text:p></style:header></style:master-page></office:master-styles>
<office:body><office:text><text:h text:outline-level="1">A heading</text:h>
<text:p>{ACCENTED}<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>
<text:note-body><text:p>Footnoted remark on a source.</text:p></text:note-body></text:note> {BODY[0]}</text:p>
<text:p text:style-name="Quotations">Borrowed words stand here, as someone else once wrote them down.</text:p>
{"".join(f"<text:p>{paragraph}</text:p>" for paragraph in BODY[1:])}
</office:text></office:body></office:document>"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    (folder / "essay.fodt").write_text(DOCUMENT, "utf-8")
    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["author", "text"], *ROWS])

    # One start of LibreOffice saves in one format only.
    sources = dict.fromkeys(FORMATS, ("essay.fodt",))
    sources |= {"xlsx": ("--infilter=CSV:44,34,76", "rows.csv"), "csv": ("out/rows.xlsx",)}
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    for suffix, source in sources.items():
        command = [*office, "--convert-to", suffix, "--outdir", "out", *source]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    return {path.suffix[1:]: upload(path.name, path.read_bytes()) for path in (folder / "out").iterdir()}


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_authors_words_are_read_and_weighed_as_if_pasted(client, saved, suffix):  # noqa: F811
    [read] = client.post("/api/files", json={"files": saved[suffix]}).json()["texts"]
    text = " ".join(read["text"].split())
    assert [part for part in [ACCENTED, *BODY] if " ".join(part.split()) not in text] == []
    assert "Runninghead" not in text
    # Plain text and PDF have no mark for a quotation.
    assert "Borrowed" not in text or suffix in ("txt", "pdf")
    found, pasted = (
        client.post("/api/verify", json={"questioned": questioned, "known": text_by(1, 99, 60)}).json()
        for questioned in (saved[suffix], "\n\n".join([ACCENTED, *BODY]))
    )
    assert found["log10_lr"] == pytest.approx(pasted["log10_lr"], abs=0.2)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_saved_sheet_is_a_corpus(client, saved, suffix):  # noqa: F811
    texts = client.post("/api/files", json={"files": saved[suffix], "as": "corpus"}).json()["texts"]
    assert {text["author"]: text["text"].split() for text in texts} == {
        name: " ".join(text for author, text in ROWS if author == name).split() for name in ("Zoë", "Bob")
    }

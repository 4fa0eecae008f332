"""Draws blocks as a Word document with real styles, numbering and fields, in which users' text stays text."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
import regex
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from samehand.core.output import STATEMENT_MARK
from samehand.report.blocks import (
    Blank,
    Blocks,
    Break,
    Code,
    Facts,
    Figure,
    Paragraph,
    Quoted,
    Rows,
    Section,
    Strong,
    Table,
    Text,
    chosen,
)
from samehand.report.html.charts import Chart
from samehand.report.html.drawing import shortened
from samehand.report.plain import cell_text, harmless, isolated, numeric_columns
from samehand.report.statement.picture import picture

# In millimetres: A4 between its margins, and the room for a paragraph's number.
_WIDTH, _INDENT = 160, 11
# About a fifth of a page: the most rows and characters of a table that moves to the next page whole.
_SHORT_ROWS, _SHORT_CHARACTERS = 8, 600
_NOT_XML = re.compile("[\ufffe\uffff]")
_FENCES = re.compile("[\u2067\u2069]")
_LATIN = regex.compile(r"(\p{Latin}(?:\P{L}*+\p{Latin})*+)")
_STARTS_RIGHT_TO_LEFT = regex.compile(r"\P{L}*+[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
# Each paragraph style's size, space before and space after, in points.
_STYLES = {
    "Normal": (11, 0, 6),
    "Title": (20, 0, 10),
    "Heading 1": (14, 16, 6),
    "Heading 2": (11.5, 10, 4),
    "Appendix Heading": (14, 20, 6),
    "Numbered": (11, 6, 6),
    "Indented": (11, 0, 6),
    "Caption": (9.5, 8, 4),
    "Table Text": (9.5, 2, 2),
    "Bibliography": (10, 0, 4),
    "Footer": (9, 0, 0),
}
_PARAGRAPH_STYLES = {"indented": "Indented", "unnumbered": "Normal", "work": "Bibliography"}
_RULES = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="B8BFC7"/>' for side in ("top", "bottom", "insideH"))
_LEVEL = (
    '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="{}"/><w:lvlText w:val="{}"/>'
    f'<w:pPr><w:ind w:left="{Mm(_INDENT).twips}" w:hanging="{Mm(_INDENT).twips}"/></w:pPr></w:lvl>'
)


def draw(title: str, blocks: Blocks, subject: str = "", author: str = "") -> bytes:
    """The bytes of a .docx file."""
    word = _Word(title, subject, author)
    word.add(chosen(blocks, on_page=True))
    return word.saved()


def _legal(text: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], harmless(text))


def _element(tag: str, inside: str = "", **attributes: object) -> Any:
    """Only for the program's own markup."""
    listed = "".join(f' w:{name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')}{listed}>{inside}</w:{tag}>")


class _Word:
    def __init__(self, title: str, subject: str, author: str) -> None:
        self._document: Any = docx.Document()
        self._captions = {"Table": 0, "Figure": 0}
        self._set_styles()
        self._set_numbering()
        self._set_page(subject or title)
        self._set_properties(title, subject, author)
        self._paragraph(title, "Title")

    def add(self, blocks: Blocks, level: int = 1, within: str = "") -> None:
        """A table with no title is captioned with that of the section that it is ``within``."""
        for block in blocks:
            match block:
                case Paragraph(text, style, with_next):
                    self._paragraph(text, _PARAGRAPH_STYLES.get(style, "Numbered"), with_next)
                case Facts(pairs):
                    self._table("", [], [[Strong(name), value] for name, value in pairs.items()], (1, 4))
                case Table(title, header, rows, shares=shares):
                    self._table(title or within, header, rows, shares)
                case Figure(Chart() as chart, caption, description):
                    self._caption("Figure", f"{chart.title}. {caption}")
                    shape = self._document.add_picture(BytesIO(picture(chart)), Mm(_WIDTH))
                    shape._inline.docPr.set("descr", _legal(description or chart.title))
                case Section(title, inner, style, fold):
                    if not fold:
                        self._paragraph(title, "Appendix Heading" if style == "appendix" else f"Heading {level}")
                    self.add(inner, level + 1, "".join(title))
                case _:
                    raise TypeError(f"A statement cannot show this {type(block).__name__}.")

    def _paragraph(self, text: Text, style: str, with_next: bool = False) -> None:
        _fill(self._document.add_paragraph(), (text,) if isinstance(text, str) else text, style, with_next)

    def _table(self, caption: str, header: Sequence[str], rows: Rows, shares: Sequence[float]) -> None:
        """With no header, the first column names the rows."""
        if caption:
            self._caption("Table", caption)
        numeric = numeric_columns(rows) if header else set()
        shares = shares or [_share(name, column) for name, column in zip(header, zip(*rows, strict=True), strict=True)]
        table = self._document.add_table(0, len(shares), "Statement Table")
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Mm(_WIDTH * share / sum(shares))
        every = [[Strong(name) for name in header], *rows] if header else rows
        short = len(every) <= _SHORT_ROWS and sum(len(cell_text(v)) for row in every for v in row) <= _SHORT_CHARACTERS
        for at, values in enumerate(every):
            row, heads = table.add_row(), bool(header) and at == 0
            row._tr.get_or_add_trPr().extend(map(OxmlElement, ["w:cantSplit", *["w:tblHeader"] * heads]))
            # A long table may break, but not within its first three rows or its last two.
            held = at < len(every) - 1 and (short or at in (0, 1, len(every) - 2))
            for place, (cell, value) in enumerate(zip(row._tr.tc_lst, values, strict=True)):
                paragraph = WordParagraph(cell[-1], table)
                parts = value if isinstance(value, tuple) else (value if isinstance(value, str) else cell_text(value),)
                _fill(paragraph, parts, "Table Text", held)
                if place in numeric:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if heads:
                    cell.get_or_add_tcPr().append(_element("shd", val="clear", color="auto", fill="EEF1F4"))

    def saved(self) -> bytes:
        file = BytesIO()
        self._document.save(file)
        return file.getvalue()

    def _caption(self, kind: str, text: str) -> None:
        self._captions[kind] += 1
        paragraph = self._document.add_paragraph()
        _fill(paragraph, [f"{kind} "], "Caption")
        _field(paragraph, f"SEQ {kind} \\* ARABIC", self._captions[kind])
        _fill(paragraph, [f". {text}"], "Caption")

    def _set_styles(self) -> None:
        styles = self._document.styles
        for name, (size, before, after) in _STYLES.items():
            if name in styles:
                style = styles[name]
            else:
                style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name == "Bibliography")
                style.base_style = styles["Heading 1" if "Heading" in name else "Normal"]
                style.quick_style = True
            # The template's theme fonts would overrule the name.
            style.element.get_or_add_rPr()._remove_rFonts()
            style.font.name, style.font.size, style.font.color.rgb = "Calibri", Pt(size), RGBColor(0, 0, 0)
            form = style.paragraph_format
            form.space_before, form.space_after, form.line_spacing = Pt(before), Pt(after), 1.05
            form.widow_control = True
        styles["Caption"].paragraph_format.keep_with_next = True
        styles["Indented"].paragraph_format.left_indent = Mm(_INDENT + 6)
        for name, indent in (("Bibliography", 6), ("Appendix Heading", 0)):
            form = styles[name].paragraph_format
            form.left_indent, form.first_line_indent = Mm(indent), Mm(-indent)
        for language in styles.element.xpath("w:docDefaults//w:lang"):
            language.set(qn("w:val"), "en-GB")
        table = styles.add_style("Statement Table", WD_STYLE_TYPE.TABLE)
        table.base_style = styles["Normal Table"]
        table.element.append(_element("tblPr", f"<w:tblBorders>{_RULES}</w:tblBorders>"))

    def _set_numbering(self) -> None:
        """Sections and paragraphs are numbered by Word, so that the numbers survive editing."""
        numbering, unused = self._document.part.numbering_part.element, 90
        levels = _LEVEL.format(0, "Heading1", "%1") + _LEVEL.format(1, "Numbered", "%1.%2")
        scheme = _element("abstractNum", f'<w:multiLevelType w:val="multilevel"/>{levels}', abstractNumId=unused)
        numbering.find(qn("w:num")).addprevious(scheme)
        used = numbering.add_num(unused).numId
        for name, number, level in (("Heading 1", used, 0), ("Numbered", used, 1), ("Appendix Heading", 0, 0)):
            place = self._document.styles[name].element.get_or_add_pPr().get_or_add_numPr()
            place.get_or_add_ilvl().val, place.get_or_add_numId().val = level, number

    def _set_page(self, label: str) -> None:
        (section,) = self._document.sections
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.left_margin = section.right_margin = Mm((210 - _WIDTH) / 2)
        section.top_margin = section.bottom_margin = Mm(22)
        stops = self._document.styles["Footer"].paragraph_format.tab_stops
        stops.clear_all()
        stops.add_tab_stop(Mm(_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
        (footer,) = section.footer.paragraphs
        _fill(footer, [shortened(label, 60)], "Footer")
        footer.add_run("\tPage ")
        _field(footer, "PAGE", 1)
        footer.add_run(" of ")
        _field(footer, "NUMPAGES", 1)

    def _set_properties(self, title: str, subject: str, author: str) -> None:
        """Nothing stays of the template's own maker, dates, word counts and thumbnail."""
        properties = self._document.core_properties
        properties.title, properties.subject = title, _legal(subject)[:255]
        properties.author = properties.last_modified_by = _legal(author)[:255]
        properties.comments, properties.language, properties.identifier = "", "en-GB", STATEMENT_MARK
        properties.created = properties.modified = datetime.now(UTC)
        links = self._document.part.package.rels
        for key, link in list(links.items()):
            if link.reltype in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES):
                del links[key]
        for mode in self._document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
            mode.set(qn("w:val"), "15")


def _share(name: str, column: Sequence[object]) -> float:
    """Room for the heading's longest word, and for the longest cell up to a point."""
    return 4 + max(min(max(len(cell_text(cell)) for cell in column), 40), len(name) / 2.5, *map(len, name.split()))


def _fill(paragraph: WordParagraph, parts: Sequence[str], style: str, with_next: bool = False) -> None:
    # By its id, since python-docx searches every style for a name.
    paragraph._p.style = style.replace(" ", "")
    if with_next:
        paragraph.paragraph_format.keep_with_next = True
    backward = isinstance(parts, Quoted) and bool(_STARTS_RIGHT_TO_LEFT.match("".join(parts)))
    if backward:
        paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    for part in parts:
        if isinstance(part, Break):
            paragraph.add_run().add_break()
            continue
        text = _legal(f"[{part}]" if isinstance(part, Blank) else part).replace("\n", "\\n")
        # Word draws Unicode's isolates as boxes. A run of its own and a left-to-right mark do their work.
        for at, stretch in enumerate(["", *_LATIN.split(text)] if backward else _FENCES.split(isolated(text))):
            if not stretch and not at:
                continue
            run = paragraph.add_run()
            run._r.add_t("\u200e" * (at > 0 and at % 2 == 0 and not backward) + stretch)
            if at % 2:
                run.font.rtl = True
            if isinstance(part, Blank):
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW
            elif isinstance(part, Strong):
                run.font.bold = run.font.cs_bold = True
            elif isinstance(part, Code):
                run.font.name, run.font.size = "Courier New", Pt(8)


def _field(paragraph: WordParagraph, instruction: str, shown: int) -> None:
    for element in (
        _element("fldChar", fldCharType="begin"),
        _element("instrText", instruction),
        _element("fldChar", fldCharType="separate"),
        _element("t", str(shown)),
        _element("fldChar", fldCharType="end"),
    ):
        paragraph.add_run()._r.append(element)

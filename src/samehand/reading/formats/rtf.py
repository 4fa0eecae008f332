"""Rich Text Format. Libraries give its text without the formatting that says whose words they are."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from samehand.core.errors import InputError, refusing
from samehand.reading.files import code_page, decode_as
from samehand.reading.formats import fragments as f
from samehand.reading.formats.fragments import Fragment

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n\0]+)",
    re.DOTALL,
)
_CHARACTERS = dict.fromkeys(["par", "sect", "page", "cell", "nestcell", "row", "\n", "\r"], f.BREAK)
_CHARACTERS |= dict.fromkeys(["tab", "emspace", "enspace", "qmspace", "column"], " ")
_CHARACTERS |= {"line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "~": "\xa0", "_": "-"}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "zwj": "\u200d", "zwnj": "\u200c"}
_PLACES = {"footnote": f.NOTES, "annotation": f.COMMENTS}
_PLACES |= {part + side: f.FURNITURE for part in ("header", "footer") for side in ("", "l", "r", "f")}
_TABLES = ("stylesheet", "revtbl", "author")
_WITHOUT_PROSE = (
    "fonttbl colortbl info mmath pict object fldinst listtext pntext pn listtable xe tc nonshppict sp NeXTGraphic"
)
_SKIPPED = "skipped"
_PLACES |= {name: name for name in _TABLES} | dict.fromkeys(_WITHOUT_PROSE.split(), _SKIPPED)
# Code pages by \fcharset.
_FONT_PAGES = {0: 1252, 77: 10000, 89: 10007, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254}
_FONT_PAGES |= {163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850}
_UTF_16 = 1200


class _State(NamedTuple):
    """Formatting, under the names of its control words. It lasts until it is reset or its group ends."""

    place: str = f.OWN
    uc: int = 1
    f: int = -1
    v: int = 0
    deleted: int = 0
    revised: int = 0
    revauth: int = 0
    s: int = 0
    sbasedon: int = -1
    li: int = 0
    fi: int = 0
    ls: int = 0


_RESETS = {"pard": ("s", "li", "fi", "ls"), "plain": ("f", "v", "deleted", "revised", "revauth")}
_SETTINGS = frozenset(_State._fields[1:])


def read_rtf(data: bytes) -> list[Fragment]:
    runs = [
        (state, _decode(b"".join(run[2] for run in group), page))
        for (state, page), group in groupby(_runs(data), lambda run: run[:2])
    ]
    tables = {name: [(state, text) for state, text in runs if state.place == name] for name in _TABLES}
    names: dict[str, str] = {}
    for state, text in tables["stylesheet"]:
        names.setdefault(str(state.s), text.partition(";")[0])
    parents = {str(state.s): str(state.sbasedon) for state, _ in tables["stylesheet"] if state.s}
    styles = f.kinds_of_styles(names, parents)
    revisers = dict(enumerate("".join(text for _, text in tables["revtbl"]).split(";")))
    body = [
        (state, text, (revisers.get(state.revauth, "").strip() or f.UNNAMED) if state.revised else "")
        for state, text in runs
        if state.place not in _TABLES and not state.v
    ]
    written = ((writer, "" if state.place or state.deleted else text.strip()) for state, text, writer in body)
    others = f.kinds_of_insertions(written, "".join(text for _, text in tables["author"]))
    found = []
    for state, text, writer in body:
        indented = state.li >= 20 * f.LEAST_QUOTE_INDENT_POINTS and state.fi >= 0 and not state.ls
        kind = state.place or (f.DELETIONS if state.deleted else others.get(writer) or styles.get(str(state.s)))
        found.append(Fragment(text, kind or (f.INDENTED if indented else f.OWN)))
        if f.BREAK in text and found[-1].kind and not state.place:
            found.append(Fragment(f.BREAK))
    return f.settle_layout(found)


def _decode(data: bytes, page: int) -> str:
    with refusing(f"declares an unknown encoding, code page {page}. Save it again as .docx.", LookupError):
        return decode_as(data, code_page(page), "replace")


def _runs(data: bytes) -> Iterator[tuple[_State, int, bytes]]:
    """Each piece of text, with its formatting and code page."""
    state, outer, fonts = _State(), list[_State](), dict[int, int]()
    page, default_font, at, stand_ins, optional, opened = 1252, 0, 0, 0, False, False
    while token := _TOKEN.search(data, at):
        # \* marks a whole group as one to pass over only at that group's start.
        at, starred, optional, opened = token.end(), optional, opened and token["symbol"] == b"*", token[0] == b"{"
        word, number = (token["word"] or token["symbol"] or b"").decode("latin-1"), int(token["number"] or 1)
        if token["brace"] == b"{":
            outer.append(state)
            stand_ins = 0
            if len(outer) > f.MAX_DEPTH:
                raise InputError(f.TOO_DEEP)
        elif token["brace"]:
            if len(outer) > 1:
                ended, state, stand_ins = state, outer.pop(), 0
                if ended.place in (f.NOTES, f.COMMENTS, f.FURNITURE) and ended.place != state.place:
                    yield ended, _UTF_16, f.BREAK.encode("utf-16-le")
            else:
                # Text after a brace too many is still the author's.
                outer.clear()
        elif word in ("", "\\", "{", "}"):
            text = token["text"] or token["symbol"] or bytes.fromhex(token["hex"].decode())
            text, stand_ins = text[stand_ins:], max(0, stand_ins - len(text))
            if text and state.place != _SKIPPED:
                yield state, fonts.get(default_font if state.f < 0 else state.f, page), text
        elif word == "bin":
            at += max(0, number)
        elif word in _PLACES or starred:
            if state.place != _SKIPPED or word == "author":
                state = state._replace(place=_PLACES.get(word, _SKIPPED))
        elif word == "u" or word in _CHARACTERS:
            text = (number % 2**16).to_bytes(2, "little") if word == "u" else _CHARACTERS[word].encode("utf-16-le")
            stand_ins = max(0, state.uc) if word == "u" else 0
            if state.place != _SKIPPED:
                yield state, _UTF_16, text
        elif word in _SETTINGS:
            state = state._replace(**{word: number})  # type: ignore[arg-type]
        elif word in _RESETS:
            state = state._replace(**{name: _State._field_defaults[name] for name in _RESETS[word]})
        elif word == "fcharset" and number in _FONT_PAGES:
            fonts[state.f] = _FONT_PAGES[number]
        elif word == "cpg" and number > 0:
            fonts[state.f] = number
        elif word == "deff":
            default_font = number
        elif word in ("ansicpg", "mac", "pc", "pca"):
            page = {"mac": 10000, "pc": 437, "pca": 850}.get(word, number or 1252)
    if outer:
        raise InputError("is cut short. Open it in a word processor and save it again, or ask for a new copy.")

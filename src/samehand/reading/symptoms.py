"""Signs that a text is not all one person's prose. Each is a pattern, with how common it must be to count."""

from dataclasses import dataclass
from functools import cached_property

import regex

from samehand.core.spelling import in_terminal, option

HEADERS, STAMPS, MARKUP, GARBLED, MIXED_SCRIPT = "mail_headers", "chat_stamps", "markup", "garbled", "mixed_script"
MISREAD, DISGUISED = "encoding_repaired", "lookalike_letters"
_OTHERS = "so some of it may be other people's words. Cut it down to the author's own"
_MESSAGES = {
    HEADERS: f"holds mail headers or quoted mail, such as {{}}, {_OTHERS}.",
    STAMPS: f"holds chat stamps, such as {{}}, {_OTHERS}.",
    MARKUP: "holds markup or code, such as {}, which counts as if it were prose. Remove it, or use a plain copy.",
    GARBLED: "has garbled words, such as {}. Save it again from the original as UTF-8 text, or {give_encoding}.",
    MIXED_SCRIPT: "has words that mix alphabets, such as {}, which hides their style. Use the original text.",
    MISREAD: "was garbled by a wrong encoding or a damaged byte. Its letters were restored, as in {}. "
    "Check them {where}.",
    DISGUISED: "has look-alike letters from another alphabet, or hidden ones, as in {}. The words were restored.",
}


def message_for(code: str, example: str) -> str:
    where = in_terminal("with `samehand text`", "in the list of files")
    return _MESSAGES[code].format(example, give_encoding=option("--encoding", "give"), where=where)


@dataclass(frozen=True)
class Symptom:
    code: str
    pattern: str
    least: int
    share: float
    """Matches for each word. Set so that honest texts seldom reach it: python -m benchmarks.false_alarms"""
    needs: str = ""
    """The inside of a character class, of which each match has one. Counting those first is far quicker."""
    run: int = 1
    """How many of them stand in a row, if they are ASCII."""
    in_text_speak: bool = False
    """Whether people who write text-speak also type this on purpose."""

    def shown_in(self, text: str, characters: str, words: float) -> list[regex.Match[str]]:
        """The matches, if they are common enough. ``characters`` has each of the text's once."""
        least = max(self.least, self.share * words)
        if self.needs and self._most_matches(text, characters) < least:
            return []
        found = list(self._compiled.finditer(text))
        return found if len(found) >= least else []

    def _most_matches(self, text: str, characters: str) -> int:
        present = "".join(self._needed.findall(characters))
        if self.run == 1:
            return sum(map(text.count, present))
        to_nulls = bytes.maketrans(present.encode(), bytes(len(present)))
        return text.encode("ascii", "replace").translate(to_nulls).count(bytes(self.run))

    @cached_property
    def _needed(self) -> regex.Pattern[str]:
        return regex.compile(f"[{self.needs}]+")

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, regex.MULTILINE)


_FIELDS = (
    "From|To|Cc|Sent|Date|Subject|Received|Reply-To|Message-I[Dd]|Content-Type|Von|An|Gesendet|Betreff|Datum|Van|Aan|"
    "Verzonden|Onderwerp|De|Para|Enviado|Enviado el|Enviada em|Asunto|Assunto|Fecha|Data|À|Envoyé|Objet|Da|A|Inviato|"
    "Oggetto|Από|Προς|Στάλθηκε|Θέμα|Ημερομηνία"
)
_FIELD = rf"[ >*]{{0,8}}(?:{_FIELDS})\s?:"
_WROTE = "wrote|writes|schrieb|schreef|escribió|escreveu|a écrit|ha scritto|έγραψε"
_TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?"
_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}"
_NAME = r"[\p{L}+~@][^\s:]{0,25}(?: [^\s:]{1,25}){0,3}"
_LINE = r"^[\u200e\u200f ]{0,4}"
_UNDECODED = r"\ufffd\x80-\x84\x86-\x9f"
_UNPRINTABLE = r"\ue000-\uefff\x01-\x08\x0e-\x1a"
_NEVER_IN_A_WORD = "À-ÖØ-ÞŽŠŒ¢-¬¯±³¶¸¼-¿×÷‚ƒ†‡ˆ‰˜√≈∂─-▓"
_CONSONANTS = "b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ"
_LIKE_LATIN = r"\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}"

_SHORT_FORMS = "u|ur|lol|omg|btw|idk|thx|pl[sz]|wat|wid|dun|tmr|b?c[ou][sz]|haha+|hehe+|[a-z]{1,4}8r?|[24][a-z]{3,5}"
TEXT_SPEAK = Symptom(
    "text_speak", rf"(?i:\b(?:{_SHORT_FORMS})\b(?! \w \w ))|[:;]-?[()DPp](?!\w)|[a-z]\.{{2,}}[a-zA-Z]", 3, 0.01
)
"""Short forms, smileys and dots for spaces. It is no flaw, but it explains what would otherwise look like one."""

SYMPTOMS = (
    Symptom(HEADERS, rf"^(?!A:|An:){_FIELD}.{{1,300}}\n\n?(?!A:){_FIELD}", 1, 0.0002, ":"),
    # The same once its lines have been run together, or in a language that is not listed.
    Symptom(HEADERS, r"\b(?:From|Sent): .{1,200}\b(?:To|Date): .{1,300}\bSubject: ", 1, 0.0002, ":"),
    Symptom(HEADERS, r"^\p{L}{1,15} ?: .{0,80}\w@\w.{1,80}\n(?:\p{L}[\p{L} ]{0,20}: .{1,200}\n){2}", 1, 0.0002, "@"),
    Symptom(HEADERS, rf"(?:\d:\d\d|\w@\w)[^\n]{{0,100}}\s(?:{_WROTE})\b[^\n:]{{0,80}}:", 1, 0.0002, ":"),
    Symptom(HEADERS, r"--- ?(?i:original message|forwarded (?:message|by))|Begin forwarded message:", 1, 0.0002),
    Symptom(HEADERS, r"^>[> ]{0,6}\p{L}.{20}", 5, 0.01, ">"),
    Symptom(STAMPS, rf"{_LINE}[\[(]?(?:{_DATE}[^\n]{{1,10}}?)?{_TIME}[^\n]{{0,16}}?[\])\-–:] {_NAME}: ", 3, 0.003, ":"),
    Symptom(STAMPS, rf"{_LINE}[\[(]?(?:{_DATE}.)?{_TIME}[\])]?\s(?:<[^\s<>]{{1,30}}>|{_NAME}: )", 3, 0.003, ":"),
    Symptom(STAMPS, rf"{_LINE}{_NAME},? [\[(](?:{_DATE},? )?{_TIME}[\])](?::|$)", 3, 0.003, r"\[("),
    Symptom(
        STAMPS, rf"{_LINE}{_NAME}(?: —|,| ) ?(?:(?:{_DATE},?|\p{{L}}+ at) )?\d{{1,2}}:\d\d(?:\s[AP]M)?$", 4, 0.005, ":"
    ),
    Symptom(STAMPS, rf"{_DATE},? {_TIME}(?:\]| -) {_NAME}: ", 3, 0.003, ":"),
    Symptom(
        MARKUP, r"</[a-zA-Z][\w:]{0,20}>|<[a-zA-Z][\w:]{0,20}(?: [\w:-]{1,30}=[\"']| ?/>)|<(?:br|p)>", 4, 0.01, "<"
    ),
    Symptom(MARKUP, r"&(?:[a-zA-Z]{2,7}|#\d{2,5}|#x\w{2,5});", 4, 0.01, "&"),
    Symptom(MARKUP, r"\\(?:[a-zA-Z]{2,20}|'[0-9a-f]{2}|u[0-9a-f]{4}|n)", 5, 0.015, r"\\"),
    Symptom(MARKUP, r"\{\{|\[\[|\[/[a-z]{1,8}\]|\]\(http|\"\w{1,30}\": ?[\"\[{\d]|\d --> \d", 5, 0.015, r"{\[:>("),
    Symptom(
        MARKUP,
        r"(?:[{}]|\);|\w\(\w{0,20}\):?)$|^ {0,20}(?:def \w+\(|#include|[\w.]{1,40} (?:=|<-|:=) \S)",
        6,
        0.015,
        "{}(;#=<",
    ),
    Symptom(GARBLED, f"[{_UNDECODED}]", 1, 0.0002, _UNDECODED),
    Symptom(
        GARBLED,
        rf"[{_UNPRINTABLE}]|\(cid:\d+\)|â€|Ã[\xa0-\xba]|[\uf000-\uf8ff](?=\p{{L}})",
        3,
        0.002,
        rf"{_UNPRINTABLE}:€Ã\uf000-\uf8ff",
    ),
    Symptom(GARBLED, r"=[C-F][0-9A-F](?![0-9A-Za-z]{12})|=20$|=3D|\p{Ll}=\n\p{Ll}", 4, 0.003, "="),
    # A wrong encoding puts symbols and capitals inside words.
    Symptom(GARBLED, rf"[{_NEVER_IN_A_WORD}](?<=\p{{Ll}}.)(?=[a-z])", 4, 0.008, _NEVER_IN_A_WORD),
    Symptom(GARBLED, r"\?(?<=\p{Ll}.)(?=[a-z])", 4, 0.008, "?", in_text_speak=True),
    # A scanner reads letters as digits.
    Symptom(GARBLED, r"(?<=[a-z])[01](?=[a-z]{1,8}\b)(?<=\b[a-zA-Z]{1,8}.)", 8, 0.03, "01", in_text_speak=True),
    # Spaces lost or added between letters, and a font's private codes or base64 for letters.
    Symptom(GARBLED, r" (?:[a-zA-Z] ){5}", 6, 0.02),
    Symptom(GARBLED, r"[A-Za-z]{28}", 6, 0.02, "A-Za-z", run=28),
    Symptom(GARBLED, rf"\b[{_CONSONANTS}]{{5,30}}\b", 12, 0.08, _CONSONANTS, run=5, in_text_speak=True),
    Symptom(MIXED_SCRIPT, f"[{_LIKE_LATIN}](?:(?=[a-z])|(?<=[a-z].))", 4, 0.005, _LIKE_LATIN),
)

"""What the page's menus offer."""

from typing import Any

from samehand import api
from samehand.jobs.explore.measures import MEASURES
from samehand.models.builtin import builtin_languages
from samehand.text.language import get_language

_ENCODINGS = [
    "utf-8",
    "utf-16",
    *(f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258, 874)),
    *(f"iso-8859-{part}" for part in (2, 5, 7, 15)),
    *("macintosh", "koi8-r", "shift_jis", "euc-jp", "euc-kr", "gb18030", "big5"),
]


def choices(model: api.Model | None) -> dict[str, Any]:
    codes = [model.trained.language] if model else builtin_languages()
    return {
        "languages": dict(sorted(((code, get_language(code).name) for code in codes), key=lambda pair: pair[1])),
        "kinds": list((model or api.builtin("en")).trained.method.kinds),
        "encodings": _ENCODINGS,
        "measures": list(MEASURES),
    }

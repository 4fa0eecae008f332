"""Dates as chats and tables spell them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta

Days = tuple[date, ...]
"""The days that a stamp can mean: one, two if the day and the month could be swapped, or none."""

# How each month begins in English, Dutch, German, French, Spanish, Italian and Portuguese.
_MONTHS = "jan|ene|gen feb|f[eé]v m[aä]r|mrt|maa a[pbv]r ma[yig]|mei jun|juin|giu jul|juil|lug aug|ao[uû]|ago se[pt]"
_MONTHS += " o[ck]t|ott|out nov d[eéi][cz]"
_TIME = re.compile(r"\d\d?:\d\d\S*(?: [+-]\d{4})?")
_EXCEL_DAY_0 = date(1899, 12, 30)


def read_days(stamps: Sequence[str], in_order: bool = False) -> list[Days]:
    """Read day first and month first, unless the stamps together rule one way out."""
    readings = [[_day(stamp, month_first) for stamp in stamps] for month_first in (False, True)]
    most = max(sum(map(bool, days)) for days in readings)
    possible = [days for days in readings if sum(map(bool, days)) == most]
    if in_order:
        possible = [days for days in possible if (known := list(filter(None, days))) == sorted(known)] or possible
    return [tuple(dict.fromkeys(filter(None, days))) for days in zip(*possible, strict=True)]


def _day(stamp: str, month_first: bool) -> date | None:
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", stamp):
        return _EXCEL_DAY_0 + timedelta(int(float(stamp)))
    stamp = _TIME.sub("", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", stamp[:60]))
    numbers = re.findall(r"\d+", stamp)
    if len(numbers) == 2:
        # A weekday comes first, and may begin as a month does.
        words = re.findall(r"[^\W\d]{3,}", stamp.lower())
        named = [str(at) for word in words for at, month in enumerate(_MONTHS.split(), 1) if re.match(month, word)]
        numbers[1:1], month_first = named[-1:], False
    with suppress(ValueError, OverflowError):
        day, month, year = map(int, numbers[:3])
        if len(numbers[0]) == 4:
            day, year = year, day
        elif month_first and "." not in stamp[:3]:
            day, month = month, day
        # Thai phones count Buddhist years.
        return date(year + 2000 if year < 100 else year - 543 if year > 2500 else year, month, day)
    return None

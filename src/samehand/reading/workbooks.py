"""The cells of an Excel workbook, as text."""

import io
import warnings
import zipfile

from samehand.core.errors import InputError, refusing
from samehand.reading.files import MAX_FILE_BYTES

MAX_ROWS = 2**20
_TOO_LARGE = f"unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB or {MAX_ROWS:,} rows. Split it up."
_DAMAGED = "is damaged, has a password, or is not an Excel workbook. Open it, and save it as .xlsx or CSV."

Sheet = list[tuple[int, list[str]]]
"""The number and the cells of each row that is not empty."""


def read_sheets(data: bytes) -> dict[str, Sheet]:
    """The visible sheets by name. A formula gives the value that was last saved."""
    # openpyxl has no error of its own for damage, and raises nearly every kind.
    with refusing(_DAMAGED, Exception):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(_TOO_LARGE)
        # openpyxl warns about styles and extensions, which do not touch the text.
        with warnings.catch_warnings(action="ignore"):
            return _sheets(data)


def _sheets(data: bytes) -> dict[str, Sheet]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    sheets: dict[str, Sheet] = {}
    rows_left, characters_left = MAX_ROWS, MAX_FILE_BYTES
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state != "visible":
            continue
        # Some programs state too small a size, which would cut rows off.
        sheet.reset_dimensions()
        rows = sheets[sheet.title] = []
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else unescape(str(value)) for value in values]
            # Cells can share one long string, so the size of the file does not bound this.
            rows_left, characters_left = rows_left - 1, characters_left - len(values) - sum(map(len, cells))
            if min(rows_left, characters_left) < 0:
                raise InputError(_TOO_LARGE)
            if any(map(str.strip, cells)):
                rows.append((number, cells))
    return sheets

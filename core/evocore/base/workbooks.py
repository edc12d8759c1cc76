"""Tables as `.xlsx`, whose cells have types, so that a spreadsheet reads them alike in every language."""

import math
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from numbers import Integral, Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

SHEET_ROWS = 1_048_576
"""Excel's limit. A longer table goes on in further sheets, each under the same header."""
_LONGEST_WHOLE = 10**15
"""Spreadsheets keep 15 digits, and would round a longer seed to another."""
_NARROWEST = 10
_NO_DATE = datetime(1980, 1, 1)
"""That of an undated zip, so that the same table always gives the same bytes."""
_DATE_OF_PARTS = (1980, 1, 31)
"""XlsxWriter's. Excel dates them 1 January 1980, and other programs today."""


def write_workbook(file: BinaryIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Rows pass through a temporary file, so memory does not grow with their number. Raises `OSError`."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory(prefix="evogui-", ignore_cleanup_errors=True) as folder:
        book = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": _NO_DATE})
        try:
            sheet, line = _new_sheet(book, header), 1
            for row in rows:
                if line == SHEET_ROWS:
                    sheet, line = _new_sheet(book, header), 1
                _write_row(sheet, line, row)
                line += 1
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():  # Or Windows could not remove the folder after an interruption.
                sheet.row_data_fh.close()


def is_edited(path: Path) -> bool:
    """Whether it is a workbook that another program has saved."""
    try:
        with zipfile.ZipFile(path) as book:
            return any(part.date_time[:3] != _DATE_OF_PARTS for part in book.infolist())
    except (OSError, zipfile.BadZipFile):
        return False


def _new_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(header):
        sheet.set_column(column, column, max(_NARROWEST, len(name) + 2))
        sheet.write_string(0, column, name, bold)
    return sheet


def _write_row(sheet: Any, line: int, row: Iterable[object]) -> None:
    """Never the library's `write`, which takes some texts for formulas and links."""
    for column, value in enumerate(row):
        if isinstance(value, float):
            if math.isfinite(value):
                sheet.write_number(line, column, value)
            elif math.isinf(value):
                sheet.write_string(line, column, str(value))
        elif isinstance(value, str):
            if value.startswith("<r>") and value.endswith("</r>"):  # The library would copy it in as its own XML.
                sheet.write_rich_string(line, column, value[0], value[1], value[2:])
            elif value:
                sheet.write_string(line, column, value)
        elif isinstance(value, bool):
            sheet.write_boolean(line, column, value)
        elif isinstance(value, int | Integral):
            if abs(int(value)) < _LONGEST_WHOLE:
                sheet.write_number(line, column, value)
            else:
                sheet.write_string(line, column, str(value))
        elif isinstance(value, Real) and math.isfinite(value):
            sheet.write_number(line, column, float(str(value)))  # A float32, with the digits that CSV gives it.
        else:
            sheet.write_string(line, column, str(value))

"""Reading a table of points from CSV or `.xlsx`, as people really save one."""

import csv
import io
import json
import re
import reprlib
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evocore.base.errors import InputError
from evocore.kernels.compiling import Array

MAX_POINTS = 250_000
MAX_FILE_BYTES = 50 * 10**6
_MOST_COLUMNS = 100
_TOP_ROWS = 200
"""The points begin within so many rows."""
_LABEL_NAMES = {"label", "class", "category", "group", "target"}
_GROUPING = r"\s'’"
_NUMBERS = {
    mark: re.compile(
        rf"[+−-]?(([1-9]\d{{0,2}}([{other}{_GROUPING}]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?\s?%?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(f"{other}'’% \xa0\u202f\u2009"))
    for mark, other in (".,", ",.")
}

Cell = str | float
"""Only a workbook has cells that are numbers already."""


class Row(NamedTuple):
    number: int
    cells: list[Cell]


class Columns(NamedTuple):
    x: Array
    y: Array
    labels: list[str]
    """In lower case, so that capitals do not decide which is inside."""
    axes: tuple[str, str]
    spellings: dict[str, str]
    """Each label as the user wrote it."""


def read_points(path: Path) -> Columns:
    """Raises `InputError`."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {str(path)[:300]}: {getattr(error, 'strerror', error)}.") from None
    try:
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB.")
        if path.suffix.lower() in (".xls", ".ods", ".numbers"):
            raise InputError("this kind of workbook cannot be read. Save it as .xlsx or CSV.")
        return _columns(*(_workbook(content) if content.startswith(b"PK\x03\x04") else _text(content)))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _text(content: bytes) -> tuple[list[Row], str]:
    """The rows and their delimiter, which is the one that makes the most of them look like points."""
    text = content.decode(json.detect_encoding(content), "replace")  # Only in a label does a lost letter matter.

    def split(delimiter: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)

    def points_with(delimiter: str) -> int:
        return sum(_is_point(row) for row in _rows(islice(split(delimiter), _TOP_ROWS)))

    try:
        delimiter = max("\t;|, ", key=points_with)
        return _rows(split(delimiter)), delimiter
    except csv.Error as error:
        raise InputError(f"it cannot be read as CSV ({error}). Is a quotation mark left open?") from None


def _workbook(content: bytes) -> tuple[list[Row], str]:
    from openpyxl import load_workbook

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # About styles and extensions, which do not matter here.
            closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            found = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                top = _rows(islice(sheet.values, _TOP_ROWS))
                if sheet.sheet_state == "visible" and any(map(_is_point, top)):
                    found.append(sheet)
            if len(found) > 1:
                raise InputError(f"the sheets {_listed(each.title for each in found)} all hold points. Keep one.")
            return _rows(found[0].values if found else ()), ""
    except InputError:
        raise
    except Exception as error:  # The library lets through whatever its zip and XML readers raise.
        raise InputError(f"it is not an .xlsx workbook, or is damaged ({error}).") from None


def _rows(lines: Iterable[Sequence[object]]) -> list[Row]:
    """All that are not blank."""
    rows = []
    for number, line in enumerate(lines, 1):
        cells = [_cell(value) for value in line]
        if cells.count("") < len(cells):
            rows.append(Row(number, cells))
            if len(rows) > MAX_POINTS + _TOP_ROWS:
                raise InputError(f"it has more than {MAX_POINTS:,} rows.")
    return rows


def _cell(value: object) -> Cell:
    if not isinstance(value, (str, bool)) and isinstance(value, int | float):
        return float(value)
    return "" if value is None else str(value).strip().strip("\ufeff\u200b\x1a")


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or any(pattern.fullmatch(cell) for pattern in _NUMBERS.values())


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _is_remark(row: Row) -> bool:
    return str(row.cells[0]).startswith("#") and not any(map(_is_number, row.cells))


def _is_point(row: Row) -> bool:
    return _filled(row) >= 3 and sum(map(_is_number, row.cells)) >= 2


def _columns(rows: list[Row], delimiter: str) -> Columns:
    first = next((k for k, row in enumerate(rows[:_TOP_ROWS]) if _is_point(row)), None)
    if first is None:
        raise InputError("no row holds two numbers and a label. Each point needs x, y and a label, in three columns.")
    # A faulty first point must not pass for a title.
    while first and any(map(_is_number, rows[first - 1].cells)):
        first -= 1
    header = next((row.cells for row in reversed(rows[:first]) if _filled(row) >= 3), [])
    body = [row for row in rows[first:] if row.cells != header and not _is_remark(row)]
    if len(body) > MAX_POINTS:
        raise InputError(f"it has more than {MAX_POINTS:,} rows.")
    width = len(header or body[0].cells)
    if delimiter and (long := next((row for row in body if any(row.cells[width:])), None)):
        raise InputError(f"row {long.number} has {len(long.cells)} cells, but the table has {width} columns.")
    used = sorted({k for row in body for k, cell in enumerate(row.cells) if cell != ""})
    names = {k: str(header[k]).lstrip("# ") if k < len(header) else "" for k in used}
    if header and len(used) > 3 and not names[used[0]]:
        del names[used[0]]  # The rows' numbers, as pandas and R write them.

    if len(names) > _MOST_COLUMNS:
        raise InputError(f"it has more than {_MOST_COLUMNS} columns.")
    lines, columns = [row.number for row in body], {k: [_at(row, k) for row in body] for k in names}
    across, up, label = _roles(names, columns)
    axes = names[across] or "x", names[up] or "y"
    x, y = _numbers({"x": columns[across], "y": columns[up]}, lines, delimiter)
    return Columns(x, y, _labels(columns[label], lines), axes, _spellings(columns[label]))


def _at(row: Row, column: int) -> Cell:
    return row.cells[column] if column < len(row.cells) else ""


def _kinds(cells: Sequence[Cell]) -> int:
    return len(set(map(_label, set(cells))))


def _roles(names: dict[int, str], columns: dict[int, list[Cell]]) -> tuple[int, int, int]:
    """The columns of x, y and the label: by their names, or else by what they hold, if that leaves no choice."""
    if len(names) < 3:
        raise InputError("each point needs x, y and a label, in three columns.")

    def called(*wanted: str) -> list[int]:
        return [k for k, name in names.items() if name.casefold() in wanted]

    numeric = [
        k for k, cells in columns.items() if 2 * sum(map(_is_number, cells[:_TOP_ROWS])) >= len(cells[:_TOP_ROWS])
    ]
    twofold = [k for k, cells in columns.items() if _kinds(cells[:_TOP_ROWS]) <= 2 == _kinds(cells) and "" not in cells]
    labels = called(*_LABEL_NAMES) or twofold
    if len(names) == 3:
        labels = [max(names, key=lambda k: (k in called(*_LABEL_NAMES), k not in numeric, k in twofold, k))]
    others = [k for k in names if k not in labels and (len(names) == 3 or k in numeric)]
    named = [k for k in called("x") + called("y") if k not in labels]
    axes = named if len(named) == 2 else others
    if (len(axes), len(labels)) != (2, 1):
        listed = f" ({_listed(names.values())})" * any(names.values())
        raise InputError(f"it has {len(names)} columns{listed}. Keep three, or name those to use x, y and label.")
    return axes[0], axes[1], labels[0]


def _numbers(columns: dict[str, list[Cell]], lines: Sequence[int], delimiter: str) -> Array:
    """One decimal mark must suit the whole table. Where both do, as for 1,234, the table must settle it."""
    cells = [cell for column in columns.values() for cell in column]
    texts = [cell for cell in cells if isinstance(cell, str)]
    marks = [mark for mark, pattern in _NUMBERS.items() if all(map(pattern.fullmatch, texts))]

    def complain(cell: str, fault: str) -> InputError:
        axis, row = divmod(cells.index(cell), len(lines))
        found = f"is {reprlib.repr(cell)}, {fault}" if cell else "is missing"
        return InputError(f"in row {lines[row]}, {list(columns)[axis]} {found}.")

    if not marks:
        if (bad := next((cell for cell in texts if not _is_number(cell)), None)) is not None:
            raise complain(bad, "which is not a number")
        misfits = ([cell for cell in texts if not pattern.fullmatch(cell)] for pattern in _NUMBERS.values())
        raise complain(min(misfits, key=len)[0], "but other rows have another decimal mark")
    if len(marks) == 2 and (doubtful := next((cell for cell in texts if "," in cell or "." in cell), None)):
        seen = "," if "," in doubtful else "."
        if seen != delimiter and all(seen in str(cell) for cell in cells):
            marks = [seen]
        elif delimiter != ",":
            raise complain(doubtful, "where the mark may stand for thousands or for decimals. Save the table as .xlsx")
    plain = _PLAIN[marks[0]]
    values = [
        float(cell.translate(plain)) / (100 if cell[-1] == "%" else 1) if isinstance(cell, str) else cell
        for cell in cells
    ]
    return np.reshape(values, (len(columns), -1))


def _labels(cells: Sequence[Cell], lines: Sequence[int]) -> list[str]:
    """Capitals and spaces make no difference, and 1.0 is 1."""
    spelled = {cell: _label(cell) for cell in set(cells)}
    labels = [spelled[cell] for cell in cells]
    counts = Counter(labels)
    if "" in counts:
        raise InputError(f"in row {lines[labels.index('')]}, the label is missing.")
    if garbled := next((label for label in counts if "\ufffd" in label), None):
        raise InputError(
            f"in row {lines[labels.index(garbled)]}, the label {reprlib.repr(garbled)} is not UTF-8. "
            "Save the table as .xlsx or as CSV UTF-8."
        )
    if len(counts) == 1:
        raise InputError(f"every point has the label {reprlib.repr(labels[0])}, but there must be two labels.")
    if len(counts) > 2:
        one, two, third = (name for name, _ in counts.most_common(3))
        raise InputError(
            f"there must be two labels, not {len(counts):,}: beside {_listed([one, two])}, "
            f"row {lines[labels.index(third)]} has {reprlib.repr(third)}."
        )
    return labels


def _spellings(cells: Sequence[Cell]) -> dict[str, str]:
    """The commonest of each label's, whatever the order of the rows."""
    counts = Counter(cells)
    ranked = sorted((count, _written(cell)) for cell, count in counts.items())
    return {written.lower(): written for _, written in ranked}


def _label(cell: Cell) -> str:
    return _written(cell).lower()


def _written(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if re.fullmatch(r"[+−-]?\d+([.,]0*)?", cell):
        return f"{float(cell.translate(_PLAIN[',' if ',' in cell else '.'])):.15g}"
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _listed(names: Iterable[str]) -> str:
    shown = [reprlib.repr(name) for name in islice(names, 9)]
    return ", ".join(shown[:8] + ["…"] * (len(shown) > 8))

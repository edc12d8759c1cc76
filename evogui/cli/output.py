"""What commands print, and the files that they may write."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence

from evocore.base.errors import InputError
from evocore.base.files import check_writable


def print_json(result: object) -> None:
    print(json.dumps(result, allow_nan=False))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[_shown(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _shown(value: object) -> str:
    from evocore.model.text import brief  # pydantic is slow to import.

    value = brief(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6g}"
    return "".join(letter if letter.isprintable() else " " for letter in str(value))  # No escape codes from files.


def check_outputs(outputs: Mapping[str, str | None], keep: str | None = None) -> None:
    """Refuse, before any work, files that cannot be written or that would replace one another or the input `keep`."""
    taken = {} if keep is None else {os.path.realpath(keep): "the input"}
    for option, path in outputs.items():
        if path is not None:
            if (other := taken.setdefault(os.path.realpath(path), option)) != option:
                raise InputError(f"{option} and {other} are the same file, {path}.")
            check_writable(path)

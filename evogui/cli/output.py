"""What commands print, and the files that they may write."""

import json
import math
import re
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence

from evocore.base.errors import InputError
from evocore.base.outputs import check_output, same_file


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
        return "not recorded" if math.isnan(value) else f"{value:.6g}"
    return "".join(letter if letter.isprintable() else " " for letter in str(value))  # No escape codes from files.


def check_outputs(outputs: Mapping[str, str | None], source: str | None, snapshot: str | None = None) -> None:
    """Refuse, before any work, tables and figures that cannot be written or would replace what must stay.

    `outputs` go by their options. `source` is what the command reads, and `snapshot` where it saves the run.
    """
    taken = {name: path for name, path in (("the input", source), ("--out", snapshot)) if path is not None}
    for option, path in outputs.items():
        if path is not None:
            for other, its_path in taken.items():
                if same_file(path, its_path):
                    raise InputError(f"{option} and {other} are the same file, {path}.")
            check_output(path)
            taken[option] = path


def command_line(words: Sequence[str]) -> str:
    """As it must be typed here."""
    if sys.platform == "win32":  # The standard library's quoting there would leave < and > to the shell.
        return " ".join(word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"' for word in words)
    return shlex.join(words)

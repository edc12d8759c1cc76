"""Tidy tables with one header row: a workbook if the name ends in `.xlsx`, and otherwise CSV in UTF-8."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from evocore.base.errors import InputError
from evocore.base.files import AnyPath
from evocore.base.limits import MAX_NAME
from evocore.base.outputs import write_output
from evocore.base.version import VERSION
from evocore.base.workbooks import write_workbook
from evocore.model.experiment import Experiment, Progress, Rows
from evocore.model.frame import Frame
from evocore.model.text import TextValue

FORMATS = ("xlsx", "csv")
_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Stretch:
    """The statistics of consecutive steps, and the cells that follow them in each of those rows."""

    first_step: int
    statistics: Rows
    shared: Sequence[object]


def cell(value: object) -> str:
    """A value as CSV has it: numbers in full, and text behind an apostrophe if it could start a formula."""
    value = _fitting(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return str(value).removesuffix(".0")


def write_table(path: AnyPath, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write any table atomically. Raises `SaveError`."""
    with write_output(path) as file:
        if _is_workbook(path):
            write_workbook(file, header, (map(_fitting, row) for row in rows))
        else:
            lines = [_line(header), *map(_line, rows)]
            file.write(_mark(lines))
            file.writelines(map(str.encode, lines))


def setting_column(name: str, experiment: Experiment[Any]) -> str:
    """A setting's column, which gives way where a statistic has the same name."""
    return f"{name}_setting" if name in experiment.columns else name


def write_history(
    frames: Frame | Sequence[Frame],
    path: AnyPath,
    labels: Sequence[str] | None = None,
    progress: Progress | None = None,
    steps: range | None = None,
) -> None:
    """A row for each step up to the frame's: its statistics, and the seed, settings and version that gave them.

    With `steps`, it is those of them that the history has, even past the frame's own.
    Several frames follow one another, told apart by `labels` in the `branch` column. Raises `SaveError`.
    """
    runs = labelled(frames, labels)
    experiment = runs[0][0].experiment
    settings = [setting_column(name, experiment) for name in experiment.settings_type.model_fields]
    header = ["step", *experiment.columns, "branch", "preset", "seed", "version", *settings]
    spans = [
        range(each.step + 1) if steps is None else range(len(each.history))[steps.start : steps.stop]
        for each, _ in runs
    ]
    stretches = (each for run, span in zip(runs, spans, strict=True) for each in _stretches(*run, span))
    write_steps(path, header, stretches, [label for _, label in runs], sum(map(len, spans)), progress)


def labelled(frames: Frame | Sequence[Frame], labels: Sequence[str] | None) -> list[tuple[Frame, str]]:
    """The runs of one table, each with its label: by default its branch's name. Raises `InputError`."""
    frames = [frames] if isinstance(frames, Frame) else frames
    if len({frame.experiment.name for frame in frames}) > 1:
        raise InputError("One table cannot hold runs of different experiments.")
    return list(zip(frames, labels or [frame.branch for frame in frames], strict=True))


def write_steps(
    path: AnyPath,
    header: Sequence[str],
    stretches: Iterable[Stretch],
    texts: Iterable[str],
    total: int,
    progress: Progress | None = None,
) -> None:
    """Write `total` rows without holding them. `texts` are all that may have accents. Raises `SaveError`."""

    def pieces() -> Iterator[tuple[Iterable[tuple[int, list[float]]], Sequence[object]]]:
        done = 0
        for stretch in stretches:
            for start in range(0, len(stretch.statistics), _ROWS_AT_ONCE):
                rows = stretch.statistics[start : start + _ROWS_AT_ONCE].tolist()
                yield enumerate(rows, stretch.first_step + start), [*map(_fitting, stretch.shared)]
                done += len(rows)
                if progress:
                    progress(done, total)

    with write_output(path) as file:
        if _is_workbook(path):
            write_workbook(file, header, ((step, *row, *shared) for rows, shared in pieces() for step, row in rows))
            return
        file.write(_mark(texts) + _line(header).encode())
        for rows, shared in pieces():
            ending = _line(shared)  # Most of a line, and writing it out afresh would take most of the time.
            numbers = (f"{step},{','.join(map(repr, row))}," for step, row in rows)
            file.write("".join(each.replace(".0,", ",").replace("nan", "") + ending for each in numbers).encode())


def _stretches(frame: Frame, label: str, steps: range) -> Iterator[Stretch]:
    settings, start = frame.first_settings.model_dump(), steps.start
    origin, history = (label, frame.preset, frame.seed, VERSION), frame.history[: steps.stop]
    for step, changes in groupby(frame.changes, attrgetter("step")):
        yield Stretch(start, history[start : step + 1], (*origin, *settings.values()))
        settings |= {change.name: change.value for change in changes}
        start = max(start, step + 1)
    yield Stretch(start, history[start:], (*origin, *settings.values()))


def _fitting(value: object) -> object:
    return value.short if isinstance(value, TextValue) and len(value) > MAX_NAME else value


def _is_workbook(path: AnyPath) -> bool:
    return Path(path).suffix.lower() == ".xlsx"


def _line(values: Iterable[object]) -> str:
    cells, line = [cell(value) for value in values], io.StringIO()
    splits = any(";" in text or "\t" in text for text in cells)  # LibreOffice takes these for separators too.
    csv.writer(line, quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL).writerow(cells)
    return line.getvalue()


def _mark(texts: Iterable[str]) -> bytes:
    """Spreadsheets garble accents without a byte-order mark. It trips up some scripts, so ASCII goes without."""
    return b"" if all(map(str.isascii, texts)) else codecs.BOM_UTF8

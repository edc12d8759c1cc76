"""Tidy CSV: one header row, UTF-8, and text that no spreadsheet takes for a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

from evocore.base.errors import InputError
from evocore.base.files import AnyPath, atomic_write
from evocore.base.limits import MAX_NAME
from evocore.base.version import VERSION
from evocore.model.experiment import Experiment
from evocore.model.frame import Frame
from evocore.model.text import Text


def cell(value: object) -> str:
    """A value as it is written: numbers in full, and text behind an apostrophe if it could start a formula."""
    if isinstance(value, Text) and len(value) > MAX_NAME:
        value = value.short
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return str(value).removesuffix(".0")


def write_table(path: AnyPath, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write any table atomically. Raises `SaveError`."""
    lines = [_line(header), *map(_line, rows)]
    _write_lines(path, lines, texts=lines)


def setting_column(name: str, experiment: Experiment[Any]) -> str:
    """A setting's column, which gives way where a statistic has the same name."""
    return f"{name}_setting" if name in experiment.columns else name


def write_history(frames: Frame | Sequence[Frame], path: AnyPath, labels: Sequence[str] | None = None) -> None:
    """A row for each step up to the frame's: its statistics, and the seed, settings and version that gave them.

    Several frames follow one another, told apart by `labels` in the `branch` column. Raises `SaveError`.
    """
    frames = [frames] if isinstance(frames, Frame) else frames
    experiment = frames[0].experiment
    if any(frame.experiment.name != experiment.name for frame in frames):
        raise InputError("One table cannot hold runs of different experiments.")
    settings = [setting_column(name, experiment) for name in experiment.settings_type.model_fields]
    header = ["step", *experiment.columns, "branch", "preset", "seed", "version", *settings]
    labels = labels or [frame.branch for frame in frames]
    histories = [_history_lines(frame, label) for frame, label in zip(frames, labels, strict=True)]
    _write_lines(path, chain([_line(header)], *histories), texts=labels)


def _history_lines(frame: Frame, label: str) -> Iterator[str]:
    """Most of a line only changes with the settings, and writing it out afresh would take most of the time."""
    changes_at = {step: list(group) for step, group in groupby(frame.changes, attrgetter("step"))}
    settings = frame.first_settings.model_dump()
    origin = (label, frame.preset, frame.seed, VERSION)
    ending = _line((*origin, *settings.values()))
    for step, statistics in enumerate(frame.history[: frame.step + 1]):
        yield f"{step},{','.join(map(repr, statistics.tolist()))},".replace(".0,", ",") + ending
        if step in changes_at:
            settings |= {change.name: change.value for change in changes_at[step]}
            ending = _line((*origin, *settings.values()))


def _line(values: Iterable[object]) -> str:
    cells, line = [cell(value) for value in values], io.StringIO()
    splits = any(";" in text or "\t" in text for text in cells)  # LibreOffice takes these for separators too.
    csv.writer(line, quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL).writerow(cells)
    return line.getvalue()


def _write_lines(path: AnyPath, lines: Iterable[str], texts: Iterable[str]) -> None:
    with atomic_write(path) as file:
        # Spreadsheets garble accents without a byte-order mark. It trips up some scripts, so ASCII goes without.
        if not all(map(str.isascii, texts)):
            file.write(codecs.BOM_UTF8)
        file.writelines(map(str.encode, lines))

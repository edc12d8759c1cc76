"""What a sweep found: its runs, each condition's mean, and the paired effect of each setting."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import product
from pathlib import Path

import numpy as np

from evocore.base.errors import InputError, unknown_name
from evocore.base.files import AnyPath, SaveError, remove
from evocore.base.outputs import unedited_name
from evocore.base.version import VERSION
from evocore.model.estimates import Estimate, estimate
from evocore.model.experiment import Array, Progress, Rows
from evocore.model.settings import Value
from evocore.runs.tables import FORMATS, Stretch, cell, setting_column, write_steps, write_table
from evocore.studies.batch import Result
from evocore.studies.sweep_plan import SweepPlan

Row = dict[str, Value]
VANISHED = "A finished run has vanished from the sweep's folder. Start again to redo it."


class SweepResults:
    """Arrays go by condition and then by seed, with NaN for a run that has not finished.

    One thread may add runs while another reads: a run's numbers are written once, each whole.
    """

    def __init__(self, sweep: SweepPlan) -> None:
        self.sweep = sweep
        self.digests: dict[tuple[int, int], str] = {}
        self.failures: dict[tuple[int, int], str] = {}
        """Both by condition and seed."""
        shape = len(sweep.experiment.columns), len(sweep.conditions), len(sweep.seeds)
        self._last = np.full(shape, np.nan)
        self._curves = np.full((*shape, len(sweep.curve_steps)), np.nan, np.float32)

    def __len__(self) -> int:
        return len(self.digests)

    def add(self, condition: int, seed: int, result: Result | None) -> None:
        if result is None:
            raise InputError(VANISHED)
        place = self.sweep.seeds.index(seed)
        self._curves[:, condition, place] = result["curves"].T
        self._last[:, condition, place] = [result["stats"][name] for name in self.sweep.experiment.columns]
        self.digests[condition, seed] = result["digest"]

    def last(self, statistic: str) -> Array:
        """Its value at each run's last step."""
        values: Array = self._last[self._column(statistic)]
        return values

    def curves(self, statistic: str) -> Array:
        """Its values at the sweep's `curve_steps`."""
        values: Array = self._curves[self._column(statistic)]
        return values

    def mean(self, condition: int, statistic: str) -> Estimate:
        return estimate(self.last(statistic)[condition])

    def effect(self, condition: int, statistic: str, setting: str | None = None) -> Estimate:
        """The difference, seed by seed, from the first value of `setting`: by default the first varied one."""
        last = self.last(statistic)
        control = self.sweep.control(condition, setting or next(iter(self.sweep.vary), ""))
        return estimate(last[condition] - last[control])

    def rows(self) -> Iterator[Row]:
        """A row for each finished run, in the plan's order."""
        sweep = self.sweep
        for (condition, seed), digest in sorted(self.digests.copy().items()):
            last = self._last[:, condition, sweep.seeds.index(seed)].tolist()
            yield {
                **self._varied(condition),
                "seed": seed,
                "digest": digest,
                "step": sweep.first_step + sweep.steps,
                **dict(zip(sweep.experiment.columns, last, strict=True)),
                "preset": sweep.preset,
                "version": VERSION,
                **self._as_columns(sweep.conditions[condition].model_dump()),
            }

    def summary(self) -> Iterator[Row]:
        """A row for each condition and statistic."""
        for condition in range(len(self.sweep.conditions)):
            for statistic in self.sweep.experiment.columns:
                yield {**self._varied(condition), "statistic": statistic, **asdict(self.mean(condition, statistic))}

    def effects(self) -> Iterator[Row]:
        """A row for each condition, setting in which it differs from the first value, and statistic."""
        for setting, values in self.sweep.vary.items():
            for condition in range(len(self.sweep.conditions)):
                if self.sweep.control(condition, setting) != condition:
                    lead = {**self._varied(condition), "against": f"{setting} = {cell(values[0])}"}
                    for statistic in self.sweep.experiment.columns:
                        yield {**lead, "statistic": statistic, **asdict(self.effect(condition, statistic, setting))}

    def write_runs(self, path: AnyPath) -> None:
        _write(path, self.rows())

    def write_every_step(self, path: AnyPath, history: Callable[[int, int], Rows], progress: Progress) -> None:
        """`history` fetches a run's rows by condition and seed, so that only one run's are held at a time."""
        sweep = self.sweep
        shared = {(c, seed): [*self._varied(c).values(), seed, sweep.preset, VERSION] for c, seed in self.digests}
        header = ["step", *sweep.experiment.columns, *self._varied(0), "seed", "preset", "version"]
        stretches = (Stretch(sweep.first_step, history(*run), shared[run]) for run in sorted(shared))
        texts = {value for row in shared.values() for value in row if isinstance(value, str)}
        write_steps(path, header, stretches, texts, len(shared) * (sweep.steps + 1), progress)

    def write_tables(self, folder: Path) -> None:
        """Each table that has any rows, in each format. One that is held open stops no other. Raises `SaveError`."""
        failures = [{**self._varied(c), "seed": seed, "error": text} for (c, seed), text in self.failures.items()]
        found = {"results": self.rows(), "summary": self.summary(), "effects": self.effects()} if self.digests else {}
        tables = {name: list(rows) for name, rows in found.items()} | {"failures": failures}
        problems = []
        for (name, rows), ending in product(tables.items(), FORMATS):
            path = unedited_name(folder / f"{name}.{ending}")
            try:
                if rows:
                    _write(path, rows)
                elif rows is failures:
                    remove(path)
            except SaveError as error:
                problems.append(error)
        if problems:
            raise SaveError(f"{problems[0]} The runs are kept: the same sweep will not repeat them.")

    def _column(self, statistic: str) -> int:
        if statistic not in self.sweep.experiment.columns:
            raise unknown_name("statistic", statistic, self.sweep.experiment.columns)
        return self.sweep.experiment.columns.index(statistic)

    def _varied(self, condition: int) -> Row:
        return self._as_columns(self.sweep.values(condition))

    def _as_columns(self, settings: Mapping[str, Value]) -> Row:
        return {setting_column(name, self.sweep.experiment): value for name, value in settings.items()}


def _write(path: AnyPath, rows: Iterable[Row]) -> None:
    table = list(rows)
    if not table:
        raise InputError("This table has no rows yet.")
    cells = (
        ["" if isinstance(value, float) and math.isnan(value) else value for value in row.values()] for row in table
    )
    write_table(path, list(table[0]), cells)

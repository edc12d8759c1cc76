"""Which runs a sweep consists of."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from evocore.base.errors import InputError, unknown_name
from evocore.base.files import AnyPath
from evocore.base.limits import MAX_SEED, MAX_STEPS, MAX_SWEEP_RUNS, whole_number
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset_of
from evocore.model.experiment import Array, digest
from evocore.model.presets import Preset
from evocore.model.settings import Settings, Value
from evocore.model.text import brief
from evocore.runs.change_log import changed_live
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.reading import read_snapshot
from evocore.runs.sources import DEFAULT_SEED, is_snapshot, read_recipe
from evocore.runs.tables import cell
from evocore.studies.sweep_lists import COMMA_ADVICE, listed_values, may_hold_decimal_comma

CURVE_POINTS = 201


class SweepPlan:
    """A checked plan: making one runs nothing. Raises `InputError`.

    `vary` gives each setting's values as a list, or as typed. A snapshot's population goes on from its present step,
    first with its own seed and then with the following ones.
    """

    def __init__(
        self,
        source: AnyPath | Preset,
        vary: Mapping[str, Collection[object]] | None = None,
        *,
        seeds: int,
        steps: int | None = None,
        settings: Mapping[str, object] | None = None,
        first_seed: int | None = None,
    ) -> None:
        vary, settings = vary or {}, settings or {}
        self.origin: Snapshot | Preset
        if not isinstance(source, Preset) and is_snapshot(source):
            self.origin = _present_of(read_snapshot(source))
            (branch,), chosen = self.origin.branches, preset_of(self.origin)
            self.first_step, usual_seed = branch.step, self.origin.seed
            self._base, self._fixed = branch.log.at(branch.step), dict(settings)
        else:
            chosen, recipe = (source, {}) if isinstance(source, Preset) else read_recipe(source)
            self.origin, self.first_step, usual_seed = chosen, 0, DEFAULT_SEED
            self._base, self._fixed = chosen.settings, {**recipe, **settings}
        self.preset, self.experiment = chosen.name, chosen.experiment
        if steps is None and (steps := chosen.steps - self.first_step) <= 0:
            raise InputError(
                f"{source} is at step {self.first_step}, and its experiment ends at step {chosen.steps}. "
                "Say with --steps how many further steps each run takes."
            )
        self.steps = whole_number("steps", steps, 0, MAX_STEPS - self.first_step)
        seeds = whole_number("seeds", seeds, 1, MAX_SWEEP_RUNS)
        first = whole_number("first seed", usual_seed if first_seed is None else first_seed, 0, MAX_SEED - seeds + 1)
        self.seeds = range(first, first + seeds)

        lists = {name: self._listed(name, values, settings) for name, values in vary.items()}
        self.shape = tuple(len(values) for values in lists.values())
        if (runs := math.prod(self.shape) * seeds) > MAX_SWEEP_RUNS:
            raise InputError(f"A sweep holds at most {MAX_SWEEP_RUNS} runs, and this one would have {runs}.")
        self.doubtful = tuple(
            name
            for name, text in vary.items()
            if isinstance(text, str) and self._base.describe()[name].kind is float and may_hold_decimal_comma(text)
        )
        """The settings whose commas were taken to separate values, but might have been meant as decimal commas."""
        try:
            self.conditions = [self._changed(dict(zip(lists, each, strict=True))) for each in product(*lists.values())]
            """The settings of each combination. The last varied setting changes fastest."""
            self.vary = {name: self._distinct(name, len(values)) for name, values in lists.items()}
        except InputError as error:
            if any(str(error).startswith(name) for name in self.doubtful):
                raise InputError(f"{error} {COMMA_ADVICE}") from None
            raise

    def __len__(self) -> int:
        return len(self.conditions) * len(self.seeds)

    def values(self, condition: int) -> dict[str, Value]:
        return {name: getattr(self.conditions[condition], name) for name in self.vary}

    def label(self, condition: int) -> str:
        parts = (f"{name} = {cell(brief(value))}" for name, value in self.values(condition).items())
        return ", ".join(parts) or self.preset

    def reading(self, setting: str) -> str:
        """How a list was understood, for the user to check."""
        values = [brief(value) for value in self.vary[setting]]
        text = f"{setting} takes {len(values)} value{'s' * (len(values) > 1)}: {'; '.join(map(cell, values))}."
        return f"{text} {COMMA_ADVICE}" if setting in self.doubtful else text

    def control(self, condition: int, setting: str) -> int:
        """The condition that has the first value of `setting`, and is otherwise the same."""
        if setting not in self.vary:
            raise unknown_name("varied setting", setting, self.vary)
        place = list(np.unravel_index(condition, self.shape))
        place[list(self.vary).index(setting)] = np.intp(0)
        return int(np.ravel_multi_index(place, self.shape))

    @property
    def curve_steps(self) -> Array:
        """The steps whose statistics are kept."""
        return kept_steps(self.first_step, self.steps)

    @property
    def description(self) -> dict[str, object]:
        """All that the results depend on."""
        origin = self.origin
        return {
            "preset": self.preset,
            "vary": list(self.vary.items()),
            "seeds": len(self.seeds),
            "first_seed": self.seeds[0],
            "steps": self.steps,
            "settings": self.conditions[0].model_dump(),
            "snapshot": None
            if isinstance(origin, Preset)
            else {"step": self.first_step, "digest": digest(origin.branches[0].state)},
        }

    def start(self, condition: int, seed: int, crew: Crew | None = None) -> Run:
        """One of the runs, before its first step: to watch it, save it or take it further."""
        return start_run(self.origin, self.conditions[condition].model_dump(), seed, crew)

    def _listed(self, name: str, values: Collection[object], fixed: Mapping[str, object]) -> Collection[object]:
        if name not in self._base.describe():
            raise unknown_name("setting", name, self._base.describe())
        if name in fixed:
            raise InputError(f"{name} is both set and varied. Leave out one of the two.")
        if isinstance(values, str):
            return listed_values(name, values, self._base.describe()[name].kind)
        if not isinstance(values, Collection) or not len(values):
            raise InputError(f"{name} needs a list of values to vary over, not {values!r}.")
        return values

    def _changed(self, values: Mapping[str, object]) -> Settings:
        changes = {**self._fixed, **values}
        return changed_live(self._base, changes) if isinstance(self.origin, Snapshot) else self._base.changed(changes)

    def _distinct(self, name: str, count: int) -> tuple[Value, ...]:
        values = tuple(dict.fromkeys(getattr(settings, name) for settings in self.conditions))
        if len(values) < count:
            raise InputError(f"{name} is given the same value twice.")
        return values


def kept_steps(first_step: int, steps: int) -> Array:
    return first_step + np.unique(np.arange(CURVE_POINTS) * steps // (CURVE_POINTS - 1))


def _present_of(snapshot: Snapshot) -> Snapshot:
    """Without other branches, the future, or checkpoints that would only weigh down each job."""
    branch = snapshot.present.offshoot(snapshot.branch)
    ends = {step: branch.checkpoints[step] for step in (0, branch.step)}
    return snapshot.alone().with_branch(replace(branch, checkpoints=ends))


def start_run(origin: Snapshot | Preset, settings: Mapping[str, object], seed: int, crew: Crew | None) -> Run:
    if isinstance(origin, Preset):
        return Run.start(origin, seed, settings, crew)
    if seed != origin.seed:  # The past came from the snapshot's own seed, so this one cannot replay it.
        (branch,) = origin.branches
        origin = replace(origin, seed=seed, branches=(replace(branch, replay_from=branch.step),))
    run = Run(origin, crew)
    run.change(**settings)
    return run

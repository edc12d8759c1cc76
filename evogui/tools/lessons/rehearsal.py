"""Plays a lesson's moves on a run without networks, so that every mistake is found before anything is computed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evocore.base.errors import InputError, unknown_name
from evocore.base.limits import MAX_COMPARED, MAX_SEED, whole_number
from evocore.base.typed_numbers import parse_whole
from evocore.examples import example, examples
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset
from evocore.model.experiment import ArraySpec, Experiment, Rows, State
from evocore.model.settings import Settings
from evocore.runs.run import Run
from evogui.engine.open_runs import OpenRuns
from evogui.tools.lessons.actions import (
    ChangeSettings,
    Compare,
    Move,
    Rewind,
    RunTo,
    Start,
    StartBranch,
    StartPreset,
    Switch,
)
from evogui.tools.lessons.prose import RunNumber
from evogui.tools.lessons.run_numbers import BESIDE_THE_STATISTICS

USUAL_SECONDS = 8
"""How long a stretch of evolution takes to watch, unless the lesson sets a speed."""
NEXT_SEED = "next seed"
_SEED = re.compile(r"seed (\S+)", re.IGNORECASE)


class _Hollow:
    """An experiment in which any number of steps cost nothing."""

    name = title = citation = headline = ""
    settings_type = Settings
    columns: tuple[str, ...] = ()

    def step_name(self, settings: Settings) -> str:
        return "step"

    def step_seconds(self, settings: Settings) -> float:
        return 1e-12

    def layout(self, settings: Settings) -> Mapping[str, ArraySpec]:
        return {}

    def begin(self, settings: Settings, seed: int, crew: Crew) -> tuple[State, Rows]:
        return self.advance({}, settings, seed, -1, 1, crew)

    def advance(
        self, state: State, settings: Settings, seed: int, step: int, count: int, crew: Crew
    ) -> tuple[State, Rows]:
        return {}, np.empty((count, 0))


class Rehearsal:
    """Each method adds a move, or raises `InputError`. Its rules are only those that lessons add to a run's own."""

    def __init__(self, start: Start) -> None:
        self.start = start
        self.moves: list[Move] = []
        self.preset = preset(start.preset if isinstance(start, StartPreset) else example(start.name).preset)
        settings = start.settings if isinstance(start, StartPreset) else example(start.name).settings
        self._run = Run.start(replace(self.preset, experiment=_Hollow()), settings=settings, crew=Crew(1))
        self._run.advance(0 if isinstance(start, StartPreset) else example(start.name).steps)
        self._runs, self._compared = OpenRuns(self._run), Compare()
        self.students = ""
        """The run's name, once it has been handed to the student."""

    @property
    def experiment(self) -> Experiment[Any]:
        return self.preset.experiment

    @property
    def settings(self) -> Settings:
        return self._run.settings

    def check_number(self, number: RunNumber) -> None:
        statistics = (*self.experiment.columns, *BESIDE_THE_STATISTICS)
        if number.statistic not in statistics:
            raise unknown_name("statistic", number.statistic, statistics)
        reached = {branch.name: branch.last_step for branch in self._run.snapshot().branches}
        reached |= {name: example(name).steps for name in self._compared.examples}
        reached |= {label: self._run.step for label, _ in self._compared.seeds}
        if (name := number.branch or self._run.branch) not in reached:
            raise unknown_name("branch or compared run", name, reached)
        if (number.step or 0) > reached[name]:
            raise InputError(f"There is no step {number.step} yet: {name} has only come to {reached[name]}.")

    def hand_over(self, name: str) -> None:
        if not isinstance(self.start, StartPreset):
            raise InputError("A student's run begins with 'preset', not with an example.")
        self.students = self.students or name

    def reseeded(self, seed: int | None) -> StartPreset:
        """The same beginning with another seed."""
        return StartPreset(self.preset.name, seed, self._run.first_settings.effective_differences(self.preset.settings))

    def change(self, name: str, text: str, folder: Path) -> None:
        settings = self.settings.changed({name: text}, folder)
        if not settings.describe()[name].live:
            raise InputError(f"{name} cannot change in mid-run. Set it straight after a 'preset' or 'seed' line.")
        if self._compared.seeds:
            raise InputError("The other seeds would miss this change. Write 'compare: none', and compare after it.")
        if self._run.step < self._run.last_step:
            raise InputError("A change in the past starts a branch. Name it first, with 'branch: NAME'.")
        self._make(ChangeSettings({name: getattr(settings, name)}))

    def run_to(self, step: int, speed: float | None) -> None:
        """Without a speed, the stretch takes about `USUAL_SECONDS`."""
        if step <= self._run.step:
            raise InputError(f"The run is at step {self._run.step} already. To go back, use 'rewind to'.")
        self._check_free_to_move()
        steps = step - self._runs.step
        self._runs.advance(steps)
        self._add(RunTo(step, speed or max(1, float(f"{steps / USUAL_SECONDS:.1g}"))))

    def rewind(self, step: int) -> None:
        if step >= self._run.step:
            raise InputError(f"The run is only at step {self._run.step}. To go on, use 'run to'.")
        self._check_free_to_move()
        self._make(Rewind(step))

    def branch(self, name: str) -> None:
        if name.lower() == "none" or set(name) & set(",{}"):
            raise InputError("In a lesson, a branch's name has no comma or curly bracket, and is not 'none'.")
        self._make(StartBranch(name))

    def switch(self, name: str) -> None:
        self._make(Switch(name))

    def compare(self, names: tuple[str, ...]) -> None:
        own = tuple(name for name in names if name in self._run.branches)
        others = [name for name in names if name not in own]
        seeds = {name: self._other_seed(name) for name in others if name.lower() == NEXT_SEED or _SEED.fullmatch(name)}
        guests = tuple(name for name in others if name not in seeds)
        for name in guests:
            if name not in examples():
                raise unknown_name("branch, seed or example", name, [*self._run.branches, NEXT_SEED, *examples()])
            if preset(example(name).preset).experiment.name != self.experiment.name:
                raise InputError(f"The example {name!r} belongs to another experiment.")
        members = len({*names, self._run.branch})
        if names and not 2 <= members <= MAX_COMPARED:
            raise InputError(f"A comparison has 2 to {MAX_COMPARED} runs, counting the present one, not {members}.")
        Compare(own).apply(self._runs)
        self._compared = Compare(own, guests, tuple(seeds.items()))
        self._add(self._compared)

    def _other_seed(self, name: str) -> int | None:
        if not isinstance(self.start, StartPreset):
            raise InputError("Another seed of an example would take as long as the example did. Begin with 'preset'.")
        if not (match := _SEED.fullmatch(name)):
            return None
        seed = whole_number("The seed", parse_whole(match[1]), 0, MAX_SEED)
        if seed == self.start.seed:
            raise InputError(f"This run has seed {seed} itself. Compare it with another.")
        return seed

    def _make(self, move: ChangeSettings | Rewind | StartBranch | Switch) -> None:
        move.apply(self._runs)
        self._add(move)
        if isinstance(move, StartBranch | Switch):
            self._compared = Compare()

    def _add(self, move: Move) -> None:
        if self.students:
            raise InputError("This run is the student's now. Begin another first, with 'preset' or 'seed'.")
        self.moves.append(move)

    def _check_free_to_move(self) -> None:
        if self._compared.examples:
            raise InputError("A compared example stays where it is. End the comparison first, with 'compare: none'.")

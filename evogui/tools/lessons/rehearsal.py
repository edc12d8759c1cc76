"""Plays a lesson's moves on a run without networks, so that every mistake is found before anything is computed."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evocore.base.errors import InputError, unknown_name
from evocore.base.limits import MAX_COMPARED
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

USUAL_SECONDS = 8
"""How long a stretch of evolution takes to watch, unless the lesson sets a speed."""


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
        self._runs, self._with_examples = OpenRuns(self._run), False

    @property
    def experiment(self) -> Experiment[Any]:
        return self.preset.experiment

    @property
    def settings(self) -> Settings:
        return self._run.settings

    @property
    def branches(self) -> tuple[str, ...]:
        return self._run.branches

    def reseeded(self, seed: int) -> StartPreset:
        """The same beginning with another seed."""
        return StartPreset(self.preset.name, seed, self._run.first_settings.effective_differences(self.preset.settings))

    def change(self, name: str, text: str, folder: Path) -> None:
        settings = self.settings.changed({name: text}, folder)
        if not settings.describe()[name].live:
            raise InputError(f"{name} cannot change in mid-run. Set it straight after a 'preset' or 'seed' line.")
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
        self.moves.append(RunTo(step, speed or max(1, float(f"{steps / USUAL_SECONDS:.1g}"))))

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
        own = tuple(name for name in names if name in self.branches)
        guests = tuple(name for name in names if name not in own)
        for name in guests:
            if name not in examples():
                raise unknown_name("branch or example", name, [*self.branches, *examples()])
            if preset(example(name).preset).experiment.name != self.experiment.name:
                raise InputError(f"The example {name!r} belongs to another experiment.")
        members = len({*names, self._run.branch})
        if names and not 2 <= members <= MAX_COMPARED:
            raise InputError(f"A comparison has 2 to {MAX_COMPARED} runs, counting the present one, not {members}.")
        Compare(own).apply(self._runs)
        self.moves.append(Compare(own, guests))
        self._with_examples = bool(guests)

    def _make(self, move: ChangeSettings | Rewind | StartBranch | Switch) -> None:
        move.apply(self._runs)
        self.moves.append(move)
        self._with_examples &= isinstance(move, ChangeSettings)

    def _check_free_to_move(self) -> None:
        if self._with_examples:
            raise InputError("A compared example stays where it is. End the comparison first, with 'compare: none'.")

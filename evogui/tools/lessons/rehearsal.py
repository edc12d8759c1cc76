"""Follows a lesson's run on paper, so that every mistake is found before anything is computed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from evocore.base.errors import InputError, unknown_name
from evocore.base.limits import MAX_BRANCHES
from evocore.examples import example, examples
from evocore.model.experiment import Experiment
from evocore.model.presets import preset
from evocore.model.settings import Settings
from evocore.runs.branch import branch_name
from evocore.runs.change_log import ChangeLog
from evocore.runs.run import FIRST_BRANCH
from evogui.engine.open_runs import MAX_COMPARED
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


@dataclass
class _Outline:
    """A branch without its populations."""

    log: ChangeLog
    step: int = 0
    last_step: int = 0


class Rehearsal:
    """Each method adds a move, or raises `InputError` if the real run would refuse it."""

    def __init__(self, start: Start) -> None:
        self.start = start
        self.moves: list[Move] = []
        self._compared = Compare()
        if isinstance(start, StartPreset):
            self.preset = preset(start.preset)
            self._present = _Outline(ChangeLog(self.preset.settings.changed(start.settings)))
        else:
            opened = example(start.name)
            self.preset = preset(opened.preset)
            self._present = _Outline(ChangeLog(opened.settings), opened.steps, opened.steps)
        self.branches = {FIRST_BRANCH: self._present}

    @property
    def experiment(self) -> Experiment[Any]:
        return self.preset.experiment

    @property
    def settings(self) -> Settings:
        return self._present.log.at(self._present.step)

    def reseeded(self, seed: int) -> StartPreset:
        """The same beginning with another seed."""
        usable = self._present.log.first.effective_differences(self.preset.settings)
        return StartPreset(self.preset.name, seed, usable)

    def change(self, name: str, text: str) -> None:
        present, settings = self._present, self.settings.changed({name: text})
        if not settings.describe()[name].live:
            raise InputError(f"{name} cannot change in mid-run. Set it straight after a 'preset' or 'seed' line.")
        if present.step < present.last_step:
            raise InputError("A change in the past starts a branch. Name it first, with 'branch: NAME'.")
        present.log = present.log.ending_with(present.step, settings)
        self.moves.append(ChangeSettings({name: getattr(settings, name)}))

    def run_to(self, step: int, speed: float | None) -> None:
        """Without a speed, the stretch takes about `USUAL_SECONDS`."""
        if step <= self._present.step:
            raise InputError(f"The run is at step {self._present.step} already. To go back, use 'rewind to'.")
        moving = self._moving()
        usual = (step - min(branch.step for branch in moving)) / USUAL_SECONDS
        for branch in moving:
            branch.step, branch.last_step = step, max(step, branch.last_step)
        self.moves.append(RunTo(step, speed or max(1, float(f"{usual:.1g}"))))

    def rewind(self, step: int) -> None:
        if step >= self._present.step:
            raise InputError(f"The run is only at step {self._present.step}. To go on, use 'run to'.")
        _seek(self._moving(), step)
        self.moves.append(Rewind(step))

    def branch(self, text: str) -> None:
        name, step = branch_name(text), self._present.step
        if name in self.branches:
            raise InputError(f"There is already a branch called {name!r}. To go to it, use 'switch to'.")
        if name.lower() == "none" or set(name) & set(",{}"):
            raise InputError("In a lesson, a branch's name has no comma or curly bracket, and is not 'none'.")
        if len(self.branches) >= MAX_BRANCHES:
            raise InputError(f"A run holds at most {MAX_BRANCHES} branches.")
        self._present = self.branches[name] = _Outline(self._present.log.before(step + 1), step, step)
        self._compared = Compare()
        self.moves.append(StartBranch(name))

    def switch(self, name: str) -> None:
        if name not in self.branches:
            raise unknown_name("branch", name, self.branches)
        self._present, self._compared = self.branches[name], Compare()
        self.moves.append(Switch(name))

    def compare(self, names: tuple[str, ...]) -> None:
        guests = tuple(name for name in names if name not in self.branches)
        for name in guests:
            if name not in examples():
                raise unknown_name("branch or example", name, [*self.branches, *examples()])
            if preset(example(name).preset).experiment.name != self.experiment.name:
                raise InputError(f"The example {name!r} belongs to another experiment.")
        self._compared = Compare(tuple(name for name in names if name in self.branches), guests)
        members = len(self._own_members()) + len(guests)
        if names and not 2 <= members <= MAX_COMPARED:
            raise InputError(f"A comparison has 2 to {MAX_COMPARED} runs, counting the present one, not {members}.")
        _seek(self._own_members(), self._present.step)
        self.moves.append(self._compared)

    def _own_members(self) -> list[_Outline]:
        chosen = self._compared.branches
        return [branch for name, branch in self.branches.items() if name in chosen or branch is self._present]

    def _moving(self) -> list[_Outline]:
        if self._compared.examples:
            raise InputError("A compared example stays where it is. End the comparison first, with 'compare: none'.")
        return self._own_members()


def _seek(branches: Iterable[_Outline], step: int) -> None:
    for branch in branches:
        branch.step = min(step, branch.last_step)

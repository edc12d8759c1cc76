"""What a lesson can do to a run. This is the whole list: a lesson file can only choose from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from evocore.base.limits import MAX_SEED
from evocore.examples import open_example
from evocore.kernels.crew import Crew
from evocore.model.settings import Value
from evocore.runs.run import Run
from evogui.engine.open_runs import OpenRuns
from evogui.engine.reruns import rerun


@dataclass(frozen=True, eq=False)
class StartPreset:
    preset: str
    seed: int | None = 1
    """None is the student's personal seed."""
    settings: Mapping[str, Value] = field(default_factory=dict)

    def make(self, crew: Crew, personal_seed: int) -> Run:
        return Run.start(self.preset, self.seed_for(personal_seed), self.settings, crew)

    def seed_for(self, personal_seed: int) -> int:
        return personal_seed if self.seed is None else self.seed


@dataclass(frozen=True, eq=False)
class StartExample:
    name: str

    def make(self, crew: Crew, personal_seed: int) -> Run:
        return open_example(self.name, crew)


@dataclass(frozen=True)
class ChangeSettings:
    settings: Mapping[str, Value]

    def apply(self, runs: OpenRuns) -> None:
        runs.run.change(**self.settings)


@dataclass(frozen=True)
class RunTo:
    step: int
    speed: float
    """Steps a second while a class is watching. Infinity is flat out."""


@dataclass(frozen=True)
class Rewind:
    step: int

    def apply(self, runs: OpenRuns) -> None:
        runs.seek(self.step)


@dataclass(frozen=True)
class StartBranch:
    name: str

    def apply(self, runs: OpenRuns) -> None:
        runs.stop_comparing()
        runs.run.fork(self.name)


@dataclass(frozen=True)
class Switch:
    name: str

    def apply(self, runs: OpenRuns) -> None:
        runs.stop_comparing()
        runs.run.switch(self.name)


@dataclass(frozen=True)
class Compare:
    branches: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    seeds: tuple[tuple[str, int | None], ...] = ()
    """Each with its label. None is the one after the run's own."""

    def apply(self, runs: OpenRuns) -> None:
        runs.stop_comparing()
        runs.compare(self.branches)
        for name in self.examples:
            runs.invite(open_example(name, runs.run.crew).snapshot(), name)
        for label, seed in self.seeds:
            other = (runs.run.seed + 1) % (MAX_SEED + 1) if seed is None else seed
            runs.invite(rerun(runs.run.snapshot(), other, runs.run.crew).snapshot(), label)


Start = StartPreset | StartExample
Move = ChangeSettings | RunTo | Rewind | StartBranch | Switch | Compare

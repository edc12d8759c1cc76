"""One branch done again on other seeds: the same first settings, and the same changes at the same steps. No Qt."""

from collections.abc import Iterator
from dataclasses import replace

from evocore.base.limits import MAX_SEED
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset_of
from evocore.model.frame import Frame
from evocore.runs.branch import Branch
from evocore.runs.run import BATCH_SECONDS, Run
from evocore.runs.snapshot import Snapshot

OTHER_SEEDS = 5


def rerun(model: Snapshot, seed: int, crew: Crew) -> Run:
    """`model`'s present branch on another seed, as far as the step on show."""
    branch = model.present
    run = _with_changes(Run.start(preset_of(model), seed, branch.log.first, crew), branch)
    run.advance(branch.step)
    return run


def _with_changes(run: Run, model: Branch) -> Run:
    own = run.snapshot()
    return run if own.present.log is model.log else Run(own.with_branch(replace(own.present, log=model.log)), run.crew)


class Reruns:
    """One thread at a time may use it. After `Cancelled` it goes on from where it was."""

    def __init__(self) -> None:
        self._runs: list[Run] = []

    def follow(self, model: Snapshot, crew: Crew) -> Iterator[list[Frame]]:
        """Bring all of them to the end of `model`'s present branch, abreast, and give their frames on the way."""
        branch = model.present
        while len(self._runs) < OTHER_SEEDS:
            seed = (model.seed + 1 + len(self._runs)) % (MAX_SEED + 1)
            self._runs.append(Run.start(preset_of(model), seed, branch.log.first, crew))
        for place, run in enumerate(self._runs):
            self._runs[place] = _with_changes(run, branch)
            self._runs[place].crew, self._runs[place].memory_budget = crew, 0
        while (step := min(run.step for run in self._runs)) < branch.last_step:
            stride = max(1, int(BATCH_SECONDS / model.experiment.step_seconds(branch.log.at(step))))
            for run in self._runs:
                run.advance(max(0, min(step + stride, branch.last_step) - run.step))
            yield [run.frame() for run in self._runs]
        yield [run.frame() for run in self._runs]

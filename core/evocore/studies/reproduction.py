"""Runs a plan as a resumable batch, and reads its outcomes back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from threading import Event
from typing import Any

import numpy as np

from evocore.base.files import AnyPath
from evocore.kernels.crew import Crew
from evocore.model.presets import preset
from evocore.model.replications import Replication, Replications
from evocore.plasticity.evaluation import evaluate
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import LIFETIME
from evocore.runs.change_log import ChangeLog
from evocore.runs.run import Run
from evocore.studies.batch import BatchFolder, BatchJob, BatchProgress, JobContext, Result, run_batch
from evocore.studies.reproduction_plan import Condition, Plan

_HISTORY_ROWS = 401
_KEPT_ARRAYS = ("architecture", "cost", "genes", "errors_by_age", "circle")
Group = tuple[Condition, ...]
"""The conditions of one job."""


class Reproduction:
    """A plan and the folder that keeps its results. Raises `InputError` for a folder that holds anything else."""

    def __init__(self, plan: Plan, out: AnyPath) -> None:
        self.plan = plan
        self.folder = BatchFolder(out, plan.description())
        self._groups = _grouped(plan.conditions)

    def run(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[BatchProgress], object] | None = None,
        stop: Event | None = None,
    ) -> dict[str, str]:
        """Do what is still missing, one whole replication after another. Returns any failures; see `run_batch`."""
        circles, first = self.plan.circles, self.plan.first_seed
        jobs = [
            BatchJob(_job_id(group, seed), replicate, (group, seed, circles, seed == first), _seconds(group, circles))
            for groups in self._groups.values()
            for seed in self.plan.seeds
            for group in groups
        ]
        return run_batch(jobs, self.folder, workers, scheduler, progress, stop)

    def outcomes(self) -> Replications:
        """Those of each experiment's whole replications."""
        found: dict[str, list[Replication]] = {condition.name: [] for condition in self.plan.conditions}
        for groups in self._groups.values():
            for seed in self.plan.seeds:
                results = {group[0].name: self.folder.result(_job_id(group, seed)) for group in groups}
                if None not in results.values():
                    merged = {key: value for result in results.values() for key, value in (result or {}).items()}
                    for condition in (condition for group in groups for condition in group):
                        found[condition.name].append(_outcome(merged, condition.name, seed))
        return Replications(found)

    def snapshots(self) -> Iterator[tuple[str, bytes]]:
        """The first replication's runs as `.evo` files, by condition."""
        for group in (group for groups in self._groups.values() for group in groups):
            result = self.folder.result(_job_id(group, self.plan.first_seed))
            if result is not None:
                yield from ((condition.name, result[f"{condition.name}:snapshot"]) for condition in group)


def _grouped(conditions: Sequence[Condition]) -> dict[str, list[Group]]:
    """By experiment. Generational schemes that differ in nothing else go together, to share their first stage."""
    groups: dict[str, dict[object, Group]] = {}
    for condition in conditions:
        settings = condition.settings
        generational = isinstance(settings, PlasticitySettings) and settings.scheme != "ss"
        key = (settings.changed({"scheme": "g1"}), condition.steps) if generational else condition.name
        of_experiment = groups.setdefault(condition.experiment, {})
        of_experiment[key] = (*of_experiment.get(key, ()), condition)
    return {experiment: list(found.values()) for experiment, found in groups.items()}


def _job_id(group: Group, seed: int) -> str:
    return f"{group[0].name}-seed-{seed}"


def _seconds(group: Group, circles: int) -> float:
    experiment, settings = preset(group[0].preset).experiment, group[0].settings
    seconds = (group[0].steps + 1) * experiment.step_seconds(settings)
    if isinstance(settings, PlasticitySettings):
        seconds += circles * experiment.step_seconds(settings) * (LIFETIME if settings.scheme == "ss" else 1)
    return seconds * len(group)


def replicate(context: JobContext, group: Group, seed: int, circles: int, with_snapshots: bool) -> Result:
    """The job: one seed's runs of a group, each evaluated if it is of plasticity."""
    result: dict[str, Any] = {}
    shared = _first_stage(group[-1], seed, context) if len(group) > 1 else None
    for place, condition in enumerate(group):
        steps = condition.steps

        def progress(step: int, _total: int = 0, place: int = place, steps: int = steps) -> None:
            context.progress(place * (steps + 1) + step, len(group) * (steps + 1))

        run = _adopted(shared, condition, context.crew) if shared else _started(condition, seed, context.crew)
        run.advance(steps - run.step, progress)
        kept = _kept(run)
        if isinstance(run.settings, PlasticitySettings):
            tested = evaluate(run.state, run.settings, seed, circles, run.crew, lambda *_, at=steps: progress(at))
            kept |= {name: getattr(tested, name) for name in ("mean_by_age", "variance_by_age", "late_counts")}
        if with_snapshots:
            kept["snapshot"] = run.snapshot().to_bytes(compact=True)
        result |= {f"{condition.name}:{name}": value for name, value in kept.items()}
    return result


def _started(condition: Condition, seed: int, crew: Crew) -> Run:
    return Run.start(condition.preset, seed, condition.changes, crew)


def _first_stage(two_stage: Condition, seed: int, context: JobContext) -> Run:
    """A run at the last generation of its first stage. Up to there G1, G1+G1 and G1+G2 agree in every bit."""
    run = _started(two_stage, seed, context.crew)
    while run.step < two_stage.steps and run.stats["stage"] == 1:
        run.advance(1)
        context.progress(0, 1)
    if run.stats["stage"] == 2:
        run.seek(run.step - 1)
    return run


def _adopted(shared: Run, condition: Condition, crew: Crew) -> Run:
    """The run of `condition` that has the past of `shared`."""
    snapshot = shared.snapshot()
    branch = replace(snapshot.branches[0].offshoot(snapshot.branch), log=ChangeLog(condition.settings))
    return Run.restore(replace(snapshot, preset=condition.preset, branches=(branch,)), crew)


def _kept(run: Run) -> dict[str, Any]:
    steps = np.unique(np.linspace(0, run.step, _HISTORY_ROWS).round().astype(np.int64))
    state = {name: run.state[name] for name in _KEPT_ARRAYS if name in run.state}
    return {"digest": run.digest, "stats": run.stats, "steps": steps, "history": run.frame().history[steps], **state}


def _outcome(result: Result, condition: str, seed: int) -> Replication:
    own = {key.partition(":")[2]: value for key, value in result.items() if key.partition(":")[0] == condition}
    arrays = {name: value for name, value in own.items() if isinstance(value, np.ndarray)}
    return Replication(seed, own["digest"], own["stats"], arrays)

"""Every paper's study, run as one resumable batch. docs/reproduction.md has the results."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any, Self

import numpy as np

from evocore.base.errors import InputError, unknown_name
from evocore.base.files import AnyPath
from evocore.base.limits import MAX_SEED, whole_number
from evocore.kernels.crew import Crew
from evocore.model.catalogue import descriptors
from evocore.model.presets import Condition
from evocore.model.replications import AT_START, Replication, Replications
from evocore.model.study import Study
from evocore.runs.change_log import ChangeLog
from evocore.runs.run import Run
from evocore.studies.batch import BatchFolder, BatchJob, BatchProgress, JobContext, Result, run_batch

REPLICATIONS, QUICK_REPLICATIONS = 10, 3
_HISTORY_ROWS = 401
Group = tuple[Condition, ...]
"""The conditions of one job."""


@dataclass(frozen=True)
class Plan:
    """Every condition is run on the same consecutive seeds, so that comparisons are paired."""

    studies: tuple[Study[Any], ...]
    first_seed: int = 1
    replications: int = REPLICATIONS
    only: str = ""
    """The one experiment that was asked for, if not all."""
    assumed: Mapping[str, str] = field(default_factory=dict)
    """Settings that take the place of the presets'. The verdicts are then outside our count."""

    def __post_init__(self) -> None:
        whole_number("seed", self.first_seed, 0, MAX_SEED - self.replications + 1)

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.replications)

    @property
    def conditions(self) -> list[Condition]:
        return [condition for study in self.studies for condition in study.conditions]

    @property
    def reduced(self) -> str:
        """How it falls short of the full plan; empty for that plan itself."""
        fewer = f"{self.replications} replications instead of {REPLICATIONS}" * (self.replications < REPLICATIONS)
        return "; ".join(filter(None, (fewer, *(study.reduced for study in self.studies))))

    def narrowed(self, experiment: str) -> Self:
        """Raises `InputError`."""
        studies = {study.experiment.name: study for study in self.studies}
        if experiment not in studies:
            raise unknown_name("experiment", experiment, studies)
        return replace(self, studies=(studies[experiment],), only=experiment)

    def assuming(self, changes: Mapping[str, str]) -> Self:
        """The studies that have all these settings, under them. Raises `InputError`."""
        known = {name for study in self.studies for name in study.experiment.settings_type.model_fields}
        if strange := changes.keys() - known:
            raise unknown_name("setting", min(strange), known)
        studies = [each for each in self.studies if changes.keys() <= each.experiment.settings_type.model_fields.keys()]
        if not studies:
            raise InputError("These settings belong to different experiments. Try one experiment's at a time.")
        plan = replace(self, studies=tuple(study.assuming(changes) for study in studies), assumed=changes)
        if idle := [name for name in changes if not any(name in each.changes for each in plan.conditions)]:
            raise InputError(f"{idle[0]} has no effect on any run of the reproduction.")
        return plan

    def description(self) -> dict[str, object]:
        """All that the results depend on."""
        conditions = {each.name: {"steps": each.steps, **each.settings.model_dump()} for each in self.conditions}
        scope = {"quick": self.reduced or False, "seed": self.first_seed, "replications": self.replications}
        return {"command": "reproduce", **scope, "conditions": conditions}


def full_plan(seed: int = 1) -> Plan:
    return Plan(tuple(each.study for each in descriptors().values() if each.study), seed)


def quick_plan(seed: int = 1) -> Plan:
    return Plan(tuple(study.quick() for study in full_plan().studies), seed, QUICK_REPLICATIONS)


class Reproduction:
    """A plan and the folder that keeps its results. Raises `InputError` for a folder that holds anything else."""

    def __init__(self, plan: Plan, out: AnyPath) -> None:
        self.plan = plan
        self.folder = BatchFolder(out, plan.description())

    def run(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[BatchProgress], object] | None = None,
        stop: Event | None = None,
    ) -> dict[str, str]:
        """Do what is still missing, one whole replication after another. Returns any failures; see `run_batch`."""
        first = self.plan.first_seed
        jobs = [
            BatchJob(_job_id(group, seed), replicate, (study, group, seed, seed == first), _seconds(study, group))
            for study in self.plan.studies
            for seed in self.plan.seeds
            for group in _groups(study)
        ]
        return run_batch(jobs, self.folder, workers, scheduler, progress, stop)

    def replications(self) -> Replications:
        """For each study, those of the seeds on which all its conditions have run."""
        found: dict[str, list[Replication]] = {condition.name: [] for condition in self.plan.conditions}
        for study in self.plan.studies:
            for seed in self.plan.seeds:
                results = [self.folder.result(_job_id(group, seed)) for group in _groups(study)]
                if None not in results:
                    merged = {key: value for result in results for key, value in (result or {}).items()}
                    for condition in study.conditions:
                        found[condition.name].append(_replication(merged, condition.name, seed))
        return Replications(found)

    def snapshots(self) -> Iterator[tuple[str, bytes]]:
        """The first replication's runs as `.evo` files, by condition."""
        for group in (group for study in self.plan.studies for group in _groups(study)):
            result = self.folder.result(_job_id(group, self.plan.first_seed))
            if result is not None:
                yield from ((condition.name, result[f"{condition.name}:snapshot"]) for condition in group)


def _groups(study: Study[Any]) -> list[Group]:
    groups: dict[object, Group] = {}
    for condition in study.conditions:
        key = study.common_start(condition.settings) or condition.name, condition.steps
        groups[key] = (*groups.get(key, ()), condition)
    return list(groups.values())


def _job_id(group: Group, seed: int) -> str:
    return f"{group[0].name}-seed-{seed}"


def _seconds(study: Study[Any], group: Group) -> float:
    settings = group[0].settings
    return (group[0].steps + 1 + study.measuring_steps(settings)) * study.experiment.step_seconds(settings) * len(group)


def replicate(context: JobContext, study: Study[Any], group: Group, seed: int, with_snapshots: bool) -> Result:
    """The job: one seed's runs of a group."""
    result: dict[str, Any] = {}
    shared = _common_start(study, group[-1], seed, context) if len(group) > 1 else None
    for place, condition in enumerate(group):
        steps = condition.steps

        def progress(step: int, _total: int = 0, place: int = place, steps: int = steps) -> None:
            context.progress(place * (steps + 1) + step, len(group) * (steps + 1))

        run = _adopted(shared, condition, context.crew) if shared else _started(condition, seed, context.crew)
        run.advance(steps - run.step, progress)
        rows = np.unique(np.linspace(0, steps, _HISTORY_ROWS).round().astype(np.int64))
        kept: dict[str, Any] = {
            "digest": run.digest,
            "stats": run.stats,
            "steps": rows,
            "history": run.frame().history[rows],
        }
        kept |= study.measure(run.frame(), run.crew, lambda *_, at=steps: progress(at))
        first = _started(condition, seed, context.crew).frame()
        at_start = study.quick().measure(first, run.crew, lambda *_, at=steps: progress(at))
        kept |= {AT_START + name: array for name, array in at_start.items()}
        if with_snapshots:
            kept["snapshot"] = run.snapshot().to_bytes(compact=True)
        result |= {f"{condition.name}:{name}": value for name, value in kept.items()}
    return result


def _started(condition: Condition, seed: int, crew: Crew) -> Run:
    return Run.start(condition.preset, seed, condition.changes, crew)


def _common_start(study: Study[Any], condition: Condition, seed: int, context: JobContext) -> Run:
    """A run at the last step that its group shares."""
    run = _started(condition, seed, context.crew)
    while run.step < condition.steps and not study.has_parted(run.stats):
        run.advance(1)
        context.progress(0, 1)
    if study.has_parted(run.stats):
        run.seek(run.step - 1)
    return run


def _adopted(shared: Run, condition: Condition, crew: Crew) -> Run:
    """The run of `condition` that has the past of `shared`."""
    snapshot = shared.snapshot()
    branch = replace(snapshot.branches[0].offshoot(snapshot.branch), log=ChangeLog(condition.settings))
    return Run(replace(snapshot, preset=condition.preset.name, branches=(branch,)), crew)


def _replication(result: Result, condition: str, seed: int) -> Replication:
    own = {key.partition(":")[2]: value for key, value in result.items() if key.partition(":")[0] == condition}
    arrays = {name: value for name, value in own.items() if isinstance(value, np.ndarray)}
    return Replication(seed, own["digest"], own["stats"], arrays)

"""Every combination of some settings' values, each run with the same seeds.

>>> sweep = Sweep("what-where-weights", {"weight_mutation_rate": [0.1, 0.01]}, seeds=10, steps=2000)
>>> sweep.run("mutation").effect(1, "error_total")
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Event

import numpy as np

from evocore.base.errors import Cancelled, InputError
from evocore.base.files import AnyPath
from evocore.base.outputs import check_output
from evocore.model.experiment import Rows
from evocore.model.presets import Preset
from evocore.runs.snapshot import Snapshot
from evocore.studies.batch import BatchFolder, BatchJob, BatchProgress, JobContext, Result, run_batch
from evocore.studies.sweep_plan import SweepPlan, kept_steps, start_run
from evocore.studies.sweep_results import VANISHED, SweepResults

_HISTORY = "history"


class Sweep(SweepPlan):
    def run(
        self,
        out: AnyPath,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[BatchProgress, SweepResults], object] | None = None,
        stop: Event | None = None,
        every_step: AnyPath | None = None,
    ) -> SweepResults:
        """Do the runs that the folder `out` lacks, and write the tables there. `run_batch` tells the rest.

        `progress` is also given the results so far. A failed run is listed in the results' `failures`.
        `every_step` names a further table, with a row for each step of each run. Runs that kept too little are redone.
        """
        folder, results = BatchFolder(out, self.description), SweepResults(self)
        if every_step is not None and Path(every_step).parent != folder.path:  # That one may not exist yet.
            check_output(every_step)
        jobs, places, needs = [], {}, frozenset() if every_step is None else frozenset({_HISTORY})
        for condition, settings in enumerate(self.conditions):
            cost, values = self.experiment.step_seconds(settings), settings.model_dump()
            for seed in self.seeds:
                job_id = _job_id(condition, seed)
                jobs.append(
                    BatchJob(job_id, _perform, (self.origin, values, seed, self.steps, bool(needs)), cost, needs)
                )
                places[job_id] = condition, seed

        def collect(now: BatchProgress) -> None:
            for job_id in now.finished[len(results) :]:
                results.add(*places[job_id], folder.result(job_id))
            results.failures = dict(sorted((places[job_id], text) for job_id, text in now.failures.items()))
            if progress:
                progress(now, results)

        run_batch(jobs, folder, workers, scheduler, collect, stop)
        results.write_tables(folder.path)
        if every_step is not None:

            def history(condition: int, seed: int) -> Rows:
                kept = folder.result(_job_id(condition, seed))
                if kept is None:
                    raise InputError(VANISHED)
                return np.asarray(kept[_HISTORY])

            def check(_done: int, _total: int) -> None:
                if stop and stop.is_set():
                    raise Cancelled

            results.write_every_step(every_step, history, check)
        return results


def _job_id(condition: int, seed: int) -> str:
    return f"condition-{condition + 1}-seed-{seed}"


def _perform(
    context: JobContext, origin: Snapshot | Preset, settings: Mapping[str, object], seed: int, steps: int, whole: bool
) -> Result:
    run = start_run(origin, settings, seed, context.crew)
    run.memory_budget = 0  # Nobody rewinds it.
    kept = kept_steps(run.step, steps)
    run.advance(steps, context.progress)
    history = run.frame().history
    result = {"digest": run.digest, "stats": run.stats, "curves": history[kept].astype(np.float32)}
    return result | {_HISTORY: history[kept[0] :]} if whole else result

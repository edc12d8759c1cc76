"""What is kept of each hand-in. It is small whatever the file's size, so that a class of any size fits into memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from evocore.base.limits import MAX_ANSWER, MAX_HAND_IN_BYTES
from evocore.model.catalogue import preset_of
from evocore.model.experiment import Array, Experiment, digest
from evocore.model.settings import Value
from evocore.model.text import TextValue
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.answers import Answer
from evocore.runs.snapshot.reading import refusing, snapshot_in
from evocore.studies.collecting.places import Place
from evocore.studies.collecting.replaying import Outcome, Verification

_EVEN_POINTS, _EARLY_POINTS = 160, 40
"""Of a curve. The early ones are for a logarithmic axis, on which short and long runs show together."""


@dataclass(frozen=True, eq=False)
class Work:
    """A snapshot's present branch, up to the step at which it was saved."""

    author: str
    title: str
    notes: str
    answers: tuple[Answer, ...]
    experiment: Experiment[Any]
    preset: str
    seed: int
    branch: str
    branches: int
    step: int
    last_step: int
    step_name: str
    digest: str
    stats: Mapping[str, float]
    settings: Mapping[str, Value]
    """Those that led to the step and have an effect there. A long text is in its short form."""
    departures: tuple[str, ...]
    """The settings with which it began otherwise than its preset does today."""
    changed: tuple[str, ...]
    """The settings that were changed on the way."""
    curve_steps: Array
    curves: Array
    """The statistics at `curve_steps`."""


@dataclass(frozen=True, eq=False)
class HandIn:
    place: Place
    work: Work | None
    """None if the file could not be read. `check` then says why."""
    check: Verification

    @property
    def verified(self) -> bool:
        return self.check.outcome is Outcome.REPEATS

    def snapshot(self) -> Snapshot:
        """Read the whole file again, to rewind or continue it. Raises `InputError`."""
        with refusing("the hand-in"), self.place.opened() as file:
            return read_hand_in(file)


def read_hand_in(file: BinaryIO) -> Snapshot:
    """Raises `InputError` or `ValidationError`, for `refusing`."""
    return snapshot_in(file, MAX_HAND_IN_BYTES)


def work_of(snapshot: Snapshot) -> Work:
    branch, experiment = snapshot.present, snapshot.experiment
    step, settings = branch.step, branch.log.at(branch.step - 1)
    early = np.geomspace(1, max(step, 1), _EARLY_POINTS).clip(max=step)
    steps = np.sort(np.concatenate([np.linspace(0, step, _EVEN_POINTS), early]).round().astype(np.int64))
    idle, values = settings.unavailable(), settings.model_dump()
    return Work(
        author=snapshot.author,
        title=snapshot.title,
        notes=snapshot.notes[:MAX_ANSWER],
        answers=snapshot.answers,
        experiment=experiment,
        preset=snapshot.preset,
        seed=snapshot.seed,
        branch=branch.name,
        branches=len(snapshot.branches),
        step=step,
        last_step=branch.last_step,
        step_name=experiment.step_name(settings),
        digest=digest(branch.state),
        stats=dict(zip(experiment.columns, branch.history.row(step).tolist(), strict=True)),
        settings={name: _short(getattr(settings, name)) for name in values if name not in idle},
        departures=tuple(branch.log.at(0 if step else -1).effective_differences(preset_of(snapshot).settings)),
        changed=tuple(dict.fromkeys(change.name for change in branch.log.changes if 0 < change.step < step)),
        curve_steps=steps,
        curves=branch.history.between(0, step + 1)[steps],
    )


def _short(value: Value) -> Value:
    return value.short if isinstance(value, TextValue) else value

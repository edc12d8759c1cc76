"""Computing a whole snapshot again from its seed, first settings and logged changes, and saying what came out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from threading import Event

import numpy as np

from evocore.base.errors import Cancelled
from evocore.kernels.crew import Crew
from evocore.model.experiment import Rows, State, digest
from evocore.runs.branch import Branch
from evocore.runs.snapshot import Snapshot

_BATCH_SECONDS = 0.25
"""A replay that goes another way ends within about so long."""


class Outcome(StrEnum):
    NOT_CHECKED = "not checked"
    REPEATS = "repeats"
    DIFFERS = "differs"
    NOT_REPLAYABLE = "not replayable"
    TOO_COSTLY = "too costly"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Verification:
    outcome: Outcome = Outcome.NOT_CHECKED
    detail: str = ""
    """The facts, in a sentence."""


def replayed(snapshot: Snapshot, crew: Crew, most_seconds: float, given_up: Event) -> Verification:
    """Every row of statistics and every stored population of every branch is compared. Raises `Cancelled`."""
    branches = snapshot.branches
    starts = [_common_past(branch, branches[:index]) for index, branch in enumerate(branches)]
    seconds = sum(_seconds(snapshot, branch, start) for branch, start in zip(branches, starts, strict=True))
    if seconds > most_seconds:
        detail = f"A replay would take about {seconds:,.0f} s on one core, and the limit is {most_seconds:,.0f} s."
        return Verification(Outcome.TOO_COSTLY, detail)
    for branch, start in zip(branches, starts, strict=True):
        if found := _first_difference(snapshot, branch, start, crew, given_up):
            step, what = found
            if branch.replay_from and step <= branch.replay_from:
                cause = "its past came from other arithmetic or another seed"
                return Verification(Outcome.NOT_REPLAYABLE, f"The file says of branch “{branch.name}” that {cause}.")
            return Verification(Outcome.DIFFERS, f"At step {step} of branch “{branch.name}”, {what}.")
    return Verification(Outcome.REPEATS)


def _common_past(branch: Branch, earlier: Sequence[Branch]) -> int | None:
    """The last checkpoint up to which an earlier branch has the same changes, statistics and populations."""
    reached = []
    for other in earlier:
        pairs = zip((*branch.log.changes, None), (*other.log.changes, None), strict=False)
        unlike = next((pair for pair in pairs if pair[0] != pair[1]), ())
        end = min([branch.history.shared(other.history) - 1, *(change.step for change in unlike if change)])
        for step in sorted(branch.checkpoints):
            if step > end or other.checkpoints.get(step) is not branch.checkpoints[step]:
                break
            reached.append(step)
    return max(reached, default=None)


def _stops(branch: Branch, start: int | None) -> list[int]:
    return sorted(step for step in {*branch.checkpoints, *branch.log.steps} if step >= (start or 0))


def _seconds(snapshot: Snapshot, branch: Branch, start: int | None) -> float:
    cost = snapshot.experiment.step_seconds
    stretches = sum((end - step) * cost(branch.log.at(step)) for step, end in pairwise(_stops(branch, start)))
    return stretches + cost(branch.log.first) * (start is None)


def _first_difference(
    snapshot: Snapshot, branch: Branch, start: int | None, crew: Crew, given_up: Event
) -> tuple[int, str] | None:
    experiment, seed = snapshot.experiment, snapshot.seed

    def compared(state: State, rows: Rows, end: int) -> tuple[int, str] | None:
        first = end + 1 - len(rows)
        if len(wrong := np.argwhere(branch.history.disagreements(first, rows))):
            row, column = wrong[0].tolist()
            values = f"{branch.history.row(first + row)[column]:.10g} in the file and {rows[row, column]:.10g}"
            return first + row, f"{experiment.columns[column]} is {values} in the replay"
        if end in branch.checkpoints and digest(state) != digest(branch.checkpoints[end]):
            return end, "the file has another population than the replay"
        return None

    state: State
    if start is None:
        state, rows = experiment.begin(branch.log.first, seed, crew)
        if found := compared(state, rows, 0):
            return found
    else:
        state = branch.checkpoints[start]
    for stop, next_stop in pairwise(_stops(branch, start)):
        settings = branch.log.at(stop)
        batch = max(1, int(_BATCH_SECONDS / experiment.step_seconds(settings)))
        for step in range(stop, next_stop, batch):
            if given_up.is_set():
                raise Cancelled
            count = min(batch, next_stop - step)
            state, rows = experiment.advance(state, settings, seed, step, count, crew)
            if found := compared(state, rows, step + count):
                return found
    return None

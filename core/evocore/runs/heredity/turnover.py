"""All that happened at one step, and one individual among its parents and children."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Progress, State
from evocore.model.heredity import SURVIVOR, Genes, Measure, child_counts
from evocore.model.selection import Selection, select_openly
from evocore.runs.heredity.replay import Replay

_FOLLOWING_SECONDS = 2.0
"""About how much replay is spent on looking for the later children of one that lives on."""
_LONGEST_FOLLOWED = 200


class Sifting(NamedTuple):
    """What selection made of one population."""

    cost: Array
    selection: Selection
    selected: Array
    contests: Array

    @property
    def ranking(self) -> Array:
        """Fittest first; and among equals, those who were selected."""
        return np.lexsort((~np.isin(np.arange(len(self.cost)), self.selected), self.cost))


@dataclass(frozen=True, eq=False)
class Turnover:
    """From the population `before` to the one `after`, which is that of `step`."""

    step: int
    step_name: str
    genes: Sequence[Genes]
    measures: Sequence[Measure]
    before: State
    after: State
    unmutated: State
    """The same step with mutation switched off: the same parents, crossing and lives."""
    selection: Selection
    selected: Array
    contests: Array
    """A row each, in their turn: the loser, then the others, and −1 for an empty seat."""
    parents: Array
    ages: Array | None
    """Before the step, where lives last longer than one."""

    @property
    def sifting(self) -> Sifting:
        return Sifting(self.before["cost"], self.selection, self.selected, self.contests)

    @cached_property
    def born(self) -> Array:
        """Which places have a new individual."""
        return np.asarray(self.parents[:, 1] != SURVIVOR)

    @cached_property
    def children(self) -> Array:
        return child_counts(self.parents)

    @cached_property
    def died_of_age(self) -> Array:
        """Those who were selected, and so may still have had children, but did not live on."""
        return np.setdiff1d(self.selected, self.parents[~self.born, 0]) if self.ages is not None else self.selected[:0]

    def parents_of(self, place: int) -> list[int]:
        """One or two, the first parent first."""
        return list(dict.fromkeys(parent for parent in self.parents[place].tolist() if parent >= 0))

    def mutations(self, genes: Genes) -> Array:
        """For each individual after the step, how far mutation moved each gene."""
        return np.subtract(genes.of(self.after), genes.of(self.unmutated), dtype=np.float32)


def turnover(replay: Replay, step: int, crew: Crew, progress: Progress | None = None) -> Turnover:
    """`step` is from 1 to one past the branch's last."""
    part, seed, settings = replay.heredity, replay.seed, replay.branch.log.at(step - 1)
    before = replay.state_at(step - 1, crew, progress)
    after = replay.advance(before, step - 1, step, crew)
    if step <= replay.branch.last_step:
        replay.remember(step, after)
    unmutated, _ = replay.experiment.advance(before, part.without_mutation(settings), seed, step - 1, 1, crew)
    _, selection, selected, contests = _sifting(replay, before, step - 1)
    return Turnover(
        *(step, replay.step_name, replay.genes, replay.measures, before, after, unmutated, selection, selected),
        *(contests, part.parents(before, settings, seed, step - 1), part.ages(before, settings)),
    )


def _sifting(replay: Replay, state: State, step: int) -> Sifting:
    cost, selection = np.array(state["cost"]), replay.heredity.selection(replay.branch.log.at(step))
    return Sifting(cost, selection, *select_openly(cost, selection, replay.seed, step + 1))


class Relative(NamedTuple):
    """An individual at one step, with the sum of its errors there."""

    step: int
    place: int
    error: float


@dataclass(frozen=True, eq=False)
class Family:
    """An individual as it was born, at `own.step`."""

    own: Relative
    state: State
    genes: Sequence[Genes]
    measures: Sequence[Measure]
    step_name: str
    birth: Turnover | None
    """None for one of the first population."""
    parents: Sequence[Relative]
    children: Sequence[Relative]
    """The earliest first, and within a step the fittest."""
    followed_to: int
    """The last step at which it is known to have lived."""
    died: bool
    expected: int
    """If it lives at the branch's last step, the children that the next would bring."""
    last_sifting: Sifting
    """That of the population of `followed_to`."""


def family(replay: Replay, step: int, place: int, crew: Crew, progress: Progress | None = None) -> Family:
    """Of the individual that is in this place at this step."""
    part, log = replay.heredity, replay.branch.log

    def parents_after(step: int) -> Array:
        return part.parents(replay.state_at(step, crew, progress), log.at(step), replay.seed, step)

    def relatives(step: int, state: State, places: Sequence[int]) -> list[Relative]:
        return [Relative(step, each, sum(float(error.of(state)[each]) for error in replay.measures)) for each in places]

    if (ages := part.ages(replay.state_at(step, crew, progress), log.at(step))) is not None:
        step = max(step + 1 - int(ages[place]), 0)
    while step and parents_after(step - 1)[place, 1] == SURVIVOR:
        step -= 1
    birth = turnover(replay, step, crew, progress) if step else None
    state = replay.state_at(step, crew)
    (own,) = relatives(step, state, [place])
    children: list[Relative] = []
    affordable = int(_FOLLOWING_SECONDS / replay.experiment.step_seconds(log.at(step)))
    horizon, expected, died = step + min(max(affordable, 1), _LONGEST_FOLLOWED), 0, False
    while step < horizon and not died:
        pairs = parents_after(step)
        young = np.flatnonzero((pairs == place).any(axis=1) & (pairs[:, 1] != SURVIVOR))
        if step == replay.branch.last_step:
            expected = len(young)
            break
        if len(young):
            later = replay.state_at(step + 1, crew)
            children += relatives(step + 1, later, young[np.argsort(later["cost"][young], kind="stable")].tolist())
        died = bool(pairs[place, 1] != SURVIVOR)
        step += not died
    parents = relatives(own.step - 1, birth.before, birth.parents_of(own.place)) if birth else []
    return Family(
        *(own, state, replay.genes, replay.measures, replay.step_name, birth, parents, children, step, died, expected),
        _sifting(replay, replay.state_at(step, crew), step),
    )

"""Which stored states to keep: they are spaced evenly in the time that it takes to replay from one to the next."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from evocore.model.experiment import Experiment, State
from evocore.runs.branch import Branch
from evocore.runs.frozen_state import FrozenState, state_bytes

MEMORY_BUDGET = 128 * 10**6
MAX_RUNGS = 6
_NEVER_CROWDED_BYTES = 32 * 10**6
"""Less than this is not worth a trip to the disk, whatever the budget."""
_SMALLEST_CHARGE = 64_000
"""Tiny states count as this many bytes, which bounds the bookkeeping too."""
_IRREPLACEABLE = 1e6
"""A stretch that cannot be replayed weighs this many times its cost."""
_GAPS = (0.0, *np.geomspace(1e-6, 1e14, 4094).tolist(), math.inf)
"""The spacings to choose from, in seconds of replay; each is 1% wider than the one before."""

_Chain = list[tuple[int, float]]
"""For each checkpoint of a branch, its state's `id` and the seconds of replay from step 0."""


def capacity(state: State, budget: int) -> int:
    """How many states like this one fit into `budget` bytes."""
    return budget // max(state_bytes(state), _SMALLEST_CHARGE)


def stored_states(branches: Iterable[Branch]) -> int:
    return len({id(state) for branch in branches for state in branch.checkpoints.values()})


def thinned(
    branches: Sequence[Branch],
    experiment: Experiment[Any],
    keep: int,
    harmless_gap: float = 0,
    needed: Iterable[State] = (),
) -> tuple[Branch, ...]:
    """With at most `keep` checkpoints, and without any more that leave under `harmless_gap` seconds of replay.

    A state that branches share counts once. Each branch's landmarks stay, and so does what is `needed`.
    """
    chains = [_chain(branch, experiment) for branch in branches]
    pinned = {*map(id, needed), *(id(state) for branch in branches for state in branch.landmarks)}
    narrowest = bisect_left(_GAPS, True, hi=len(_GAPS) - 1, key=lambda gap: len(_spaced(chains, pinned, gap)) <= keep)
    kept = _spaced(chains, pinned, max(_GAPS[narrowest], harmless_gap))
    return tuple(
        replace(branch, checkpoints={step: state for step, state in branch.checkpoints.items() if id(state) in kept})
        for branch in branches
    )


def within_budget(
    branches: Sequence[Branch],
    experiment: Experiment[Any],
    budget: int,
    in_use: Iterable[State],
    rungs: Iterable[FrozenState],
) -> tuple[Branch, ...]:
    """Thinned to fit, with some room to spare. Landmarks and `rungs` that crowd the memory go to disk."""
    room, size = capacity(branches[0].state, budget), state_bytes(branches[0].state)
    needed = {id(state): state for state in (*(state for branch in branches for state in branch.landmarks), *rungs)}
    resident, busy = [state for state in needed.values() if state.in_memory], set(map(id, in_use))
    if len(resident) * size > _NEVER_CROWDED_BYTES:
        for state in [state for state in resident if id(state) not in busy][: max(0, len(resident) - room * 3 // 4)]:
            state.set_aside()
    on_disk = sum(not state.in_memory for state in needed.values())
    return thinned(branches, experiment, room - room // 8 + on_disk, needed=needed.values())


def ladder(start: int, target: int, nearest: int) -> list[int]:
    """Where a replay leaves rungs, ever closer towards its target, so that going back a little more is quick."""
    return [step for power in reversed(range(MAX_RUNGS)) if (step := target - nearest * 4**power) > start]


def _spaced(chains: Sequence[_Chain], pinned: set[int], gap: float) -> set[int]:
    """The pinned states, and those without which some replay would be longer than `gap`."""
    kept = set(pinned)
    for chain in chains:
        since = 0.0
        for (state, seconds), (_, following) in pairwise(chain):
            if state in kept or following - since > gap:
                kept.add(state)
                since = seconds
    return kept


def _chain(branch: Branch, experiment: Experiment[Any]) -> _Chain:
    chain, seconds = [(id(branch.checkpoints[0]), 0.0)], 0.0
    for start, end in pairwise(sorted(branch.checkpoints)):
        # The cost of a step follows the settings. Sampling it at each checkpoint is close enough.
        cost = (end - start) * experiment.step_seconds(branch.log.at(start))
        seconds += cost * (_IRREPLACEABLE if start < branch.replay_from else 1)
        chain.append((id(branch.checkpoints[end]), seconds))
    return chain

"""Which stored states to keep: they are spaced evenly in the time that it takes to replay from one to the next."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from evocore.model.experiment import Experiment, State
from evocore.runs.branch import Branch

MEMORY_BUDGET = 128 * 10**6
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
    return budget // max(sum(array.nbytes for array in state.values()), _SMALLEST_CHARGE)


def thin(branches: Sequence[Branch], experiment: Experiment[Any], keep: int, harmless_gap: float = 0) -> int:
    """Drop checkpoints until at most `keep` are left, and any more that leave under `harmless_gap` seconds of replay.

    A state that branches share counts once. Each branch's first, present and last stay. Returns how many are left.
    """
    chains = [_chain(branch, experiment) for branch in branches]
    pinned = {id(branch.checkpoints[step]) for branch in branches for step in (0, branch.step, branch.last_step)}
    narrowest = bisect_left(_GAPS, True, hi=len(_GAPS) - 1, key=lambda gap: len(_spaced(chains, pinned, gap)) <= keep)
    kept = _spaced(chains, pinned, max(_GAPS[narrowest], harmless_gap))
    for branch in branches:
        branch.checkpoints = {step: state for step, state in branch.checkpoints.items() if id(state) in kept}
    return len(kept)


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

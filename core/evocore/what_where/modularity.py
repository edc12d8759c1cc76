"""What kind a hidden unit is, and how modular a network, from its links to the outputs alone.

`links` says which exist: (..., unit, task, choice). Where links follow the genes, so do the kinds.
"""

import math

import numpy as np

from evocore.kernels.compiling import Array
from evocore.model.experiment import State
from evocore.what_where.task import BOTH, CHOICES, OUTPUTS, WHAT, WHERE

MAJORITY = 4
"""A unit belongs to a task if it has more than so many times as many links to it as to the other."""


def inherited_links(architecture: Array) -> Array:
    feeds = np.stack([architecture != WHERE, architecture != WHAT], axis=-1)
    return np.repeat(feeds[..., None], CHOICES, axis=-1)


def unit_kinds(links: Array) -> Array:
    what, where = np.moveaxis(links.sum(axis=-1), -1, 0)
    return np.select([what > MAJORITY * where, where > MAJORITY * what], [WHAT, WHERE], BOTH).astype(np.int8)


def grown_kinds(state: State) -> Array:
    """Each individual's units as they were scored, at the end of any life."""
    return unit_kinds(state["links"]) if "links" in state else state["architecture"]


def modularity(links: Array) -> Array:
    """For each network, 1 if no unit feeds both tasks, and 0 on average if its links are all there or fell at random.

    Of a unit's pairs of links, some lead to different tasks. It scores 1 less their share, as a multiple of the share
    that chance gives. A network has the mean score of its units that have a pair.
    """
    what, where = np.moveaxis(links.sum(axis=-1), -1, 0)
    pairs = (what + where) * (what + where - 1) // 2
    scores = np.where(pairs, 1 - what * where * (OUTPUTS - 1) / np.maximum(pairs * CHOICES, 1), 0)
    sums = [math.fsum(row) for row in scores.reshape(-1, scores.shape[-1]).tolist()]  # The same bits on every CPU.
    means: Array = np.reshape(sums, scores.shape[:-1]) / np.maximum(np.count_nonzero(pairs, axis=-1), 1)
    return means

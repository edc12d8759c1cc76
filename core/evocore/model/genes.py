"""Genes that say how a network learns, and the s(t) that two of them define. Both experiments use them.

They are base-10 logarithms, because the good values lie many orders of magnitude apart. A table of `ranges` has
a row per gene: the first population's lowest and highest value, then the limits that mutation cannot cross.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from evocore.kernels.compiling import Array, helper, kernel
from evocore.kernels.maths import exp, exp10
from evocore.kernels.streams import draw, gaussian, uniform


def with_first_ranges(ranges: Array, firsts: Mapping[int, tuple[float, float]]) -> Array:
    changed = ranges.copy()
    for gene, first in firsts.items():
        changed[gene, :2] = first
    return changed


@helper
def draw_genes(genes: Array, ranges: Array, key: int) -> None:
    for k in range(len(genes)):
        genes[k] = ranges[k, 0] + uniform(key, k) * (ranges[k, 1] - ranges[k, 0])


@helper
def inherit_genes(
    child: Array, mother: Array, father: Array, ranges: Array, rate: float, size: float, key: int
) -> None:
    """Each gene comes from the range between the parents', and may then take a Gaussian step."""
    for k in range(len(child)):
        gene = mother[k] + uniform(key, 3 * k) * (father[k] - mother[k])
        if uniform(key, 3 * k + 1) < rate:
            gene += size * gaussian(draw(key, 3 * k + 2))
        child[k] = min(max(gene, ranges[k, 2]), ranges[k, 3])


@helper
def geometric_mean(genes: Array, gene: int) -> float:
    total = 0.0
    for individual in range(len(genes)):
        total += genes[individual, gene]
    return exp10(total / len(genes))


@helper
def plasticity(beta: float, tau: float, age: int) -> float:
    """s(t) = β + (1 − β)·exp(−t/τ), from plain values."""
    return beta + (1.0 - beta) * exp(-age / tau)


def plasticity_curves(beta: ArrayLike, tau: ArrayLike, ages: ArrayLike) -> Array:
    """s(t) for drawing, a row per individual. It needs no compiling, and its last bits depend on the machine."""
    floor, time_constant = np.reshape(beta, (-1, 1)), np.reshape(tau, (-1, 1))
    curves: Array = floor + (1 - floor) * np.exp(-np.asarray(ages, float) / time_constant)
    return curves


@kernel
def plain_values(genes: Array) -> Array:
    """A table of genes as the values that they stand for."""
    values = np.empty(genes.shape)
    for individual in range(len(genes)):
        for k in range(genes.shape[1]):
            values[individual, k] = exp10(genes[individual, k])
    return values

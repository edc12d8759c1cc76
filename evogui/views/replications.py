"""Curves of several replications as layers of a chart."""

import numpy as np

from evogui.plots.data import Array, Band, Layer, Line


def mean_in_band(x: Array, curves: Array, colour: str, log: bool = False, dashed: bool = False) -> list[Layer]:
    """The mean of the rows of `curves` in a band of one standard deviation; with `log`, both of their logarithms."""
    values = np.log(curves) if log else curves
    mean, deviation = values.mean(axis=0), values.std(axis=0, ddof=1)
    low, middle, high = (np.exp(edge) if log else edge for edge in (mean - deviation, mean, mean + deviation))
    return [Band(x, low, high, colour, 0.16), Line(x, middle, colour, 1.8, dashed)]

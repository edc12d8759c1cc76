"""The length of a life, a network's layout, and its genes."""

import numpy as np

PAPER_UNITS, MOST_UNITS = 20, 64
"""Hidden units."""
MOST_EVOLVED_UNITS = 40
"""Our choice of the most allowed where their number evolves: twice what the paper calls plenty."""
PATTERNS_PER_YEAR = 1200
LIFETIME = 60
LATE_YEARS = 10
"""The paper judges trained networks at ages 51 to 60."""
TOLERANCE = 0.2

# A network is one row: for each hidden unit its x weight, y weight, bias and output weight; then the output bias.
# One with fewer units than the row has room for has zeros in place of the last.
PER_UNIT = 4

# Genes are base-10 logarithms: the first population's range, then the limits that mutation cannot cross.
# The first rates spread widely: from a narrow start, most populations stay on a local optimum for hundreds of steps.
# No first range may hold a claim's answer: momentum and decay begin far from negligible, and half of all s(t) rise.
_GENE_RANGES = {
    **dict.fromkeys(("eta_ih", "eta_hb", "eta_ho", "eta_ob"), (-3, 3, -10, 10)),
    **dict.fromkeys(("range_ih", "range_hb", "range_ho", "range_ob"), (-1, 1.3, -10, 10)),
    "momentum": (-1, -0.1, -10, 0.5),
    "decay": (-6, -4, -14, -3),
    "beta": (-1, 1, -8, 4),
    "tau": (0, 1.7, -2, 4),
}
GENES = tuple(_GENE_RANGES)
GENE_RANGES = np.array(list(_GENE_RANGES.values()), np.float64)
ETA, RANGE, MOMENTUM, DECAY, BETA, TAU = map(GENES.index, ("eta_ih", "range_ih", "momentum", "decay", "beta", "tau"))
HEAD_START = {MOMENTUM: (-3, -0.5), DECAY: (-9, -5), BETA: (-2, 0)}
"""First ranges that do hold those answers."""
IH, HB, HO, OB = range(4)
"""Offsets from `ETA` and from `RANGE`."""
SIZE = len(GENES)
"""Where the number of hidden units evolves, it is one more gene."""

NOT_LIVED = -1
"""In a table of errors by age: the network is not that old yet."""

"""`python tests/search/sturdiness.py` prints in what share of the trials each claim is met, and on what it hangs.

It hangs on the assumption whose ranks go best with those of its slack, unless chance could have done as well with any
of them one time in twenty. The shares for that assumption are by its choices, or by the halves of its range.
"""

import numpy as np
from plan import SEARCHES, OneOf
from scipy import stats
from trials import recorded

_CHANCE = 0.05


def _groups(span, values):
    if isinstance(span, OneOf):
        return {str(choice).lower(): np.array([value == choice for value in values]) for choice in span}
    middle = span.at(0.5)
    return {f"under {middle:.2g}" if middle < 99 else f"under {middle}": np.less(values, middle)} | {
        "above": np.greater_equal(values, middle)
    }


def _by_chance(span, values, slacks):
    if np.ptp(slacks) == 0:
        return 1.0
    if isinstance(span, OneOf):
        return stats.kruskal(*(slacks[group] for group in _groups(span, values).values())).pvalue
    return stats.spearmanr(values, slacks).pvalue


def hangs_on(search, trials, claim):
    slacks = np.array([trial.slack(claim) for trial in trials])
    values = {name: [trial.values[name] for trial in trials] for name in search.ranges}
    chance, name = min((_by_chance(span, values[name], slacks), name) for name, span in search.ranges.items())
    if chance * len(search.ranges) > _CHANCE:
        return ""
    groups = _groups(search.ranges[name], values[name])
    return f"`{name}`: " + ", ".join(f"{label} {(slacks[group] > 0).mean():.0%}" for label, group in groups.items())


def rows():
    for experiment, search in SEARCHES.items():
        trials = recorded(experiment)
        for claim in trials[0].slacks:
            share = np.mean([trial.slack(claim) > 0 for trial in trials])
            yield claim, f"{share:.0%}", hangs_on(search, trials, claim)


if __name__ == "__main__":
    for row in rows():
        print("|", " | ".join(row), "|")

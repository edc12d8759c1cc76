"""`python tests/search/sturdiness.py` prints in what share of the trials each claim is met, and on what it hangs.

It hangs on the assumption whose ranks go best with those of its slack, if chance would do as well with any of them less
than one time in twenty. It perhaps does, if that holds for this one alone. Shares are by choice, or by half of a range,
and must differ by 15 points.
"""

import numpy as np
from plan import SEARCHES, OneOf
from scipy import stats
from trials import recorded

_CHANCE, _LEAST_GAP = 0.05, 0.15
_UNLEARNED = ("table-1", "mutation-", "fixed-")
_OF_LEARNING = {"learning_rate", "epochs", "biases", "generations"}


def _groups(span, values):
    if isinstance(span, OneOf):
        return {"at " + str(choice).lower().removesuffix(".0"): np.array(values) == choice for choice in span}
    lower = np.less(values, span.at(0.5))
    return {f"under {span.at(0.5):g}": lower, "over": ~lower}


def _by_chance(span, values, slacks):
    if isinstance(span, OneOf):
        return stats.kruskal(*(slacks[group] for group in _groups(span, values).values())).pvalue
    return stats.spearmanr(values, slacks).pvalue


def hangs_on(search, trials, claim):
    slacks = np.array([trial.slack(claim) for trial in trials])
    names = [name for name in search.ranges if not (claim.startswith(_UNLEARNED) and name in _OF_LEARNING)]
    values = {name: [trial.values[name] for trial in trials] for name in names}
    chance, name = min((_by_chance(search.ranges[name], values[name], slacks), name) for name in names)
    shares = {label: (slacks[group] > 0).mean() for label, group in _groups(search.ranges[name], values[name]).items()}
    if chance > _CHANCE or np.ptp(list(shares.values())) < _LEAST_GAP:
        return ""
    listed = ", ".join(f"{share:.0%} {label}" for label, share in shares.items())
    return f"{'Perhaps ' * bool(chance * len(names) > _CHANCE)}`{name}`: {listed}"


def rows():
    for experiment, search in SEARCHES.items():
        trials = recorded(experiment)
        for claim in trials[0].slacks:
            share = np.mean([trial.slack(claim) > 0 for trial in trials])
            yield claim, f"{share:.0%}", hangs_on(search, trials, claim)


if __name__ == "__main__":
    for row in rows():
        print("|", " | ".join(row), "|")

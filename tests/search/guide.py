"""`python tests/search/guide.py EXPERIMENT` shows what the trials say of the guiding claims, and of no other.

Each check's slack is regressed on all assumptions. An effect is the change from one end of a range to the other.
"""

import sys

import numpy as np
from plan import SEARCHES, OneOf
from trials import recorded


def terms(search, values):
    """From −½ to ½ over each range; a choice is set against the first."""
    found = {}
    for name, span in search.ranges.items():
        if isinstance(span, OneOf):
            found |= {f"{name}={choice}": (values[name] == choice) - 0.5 for choice in span[1:]}
        else:
            scale = np.log if span.log else float
            found[name] = (scale(values[name]) - scale(span.low)) / (scale(span.high) - scale(span.low)) - 0.5
    return found


def main(experiment):
    search, trials = SEARCHES[experiment], recorded(experiment)
    names = list(terms(search, trials[0].values))
    design = np.array([[1, *terms(search, trial.values).values()] for trial in trials])
    for claim in sorted(search.guiding):
        print(f"\n{claim}: met in {sum(trial.slack(claim) > 0 for trial in trials)} of {len(trials)}")
        for check in trials[0].slacks[claim]:
            slacks = np.arcsinh([trial.slacks[claim][check] for trial in trials])  # Tames the failed runs.
            effects = np.linalg.lstsq(design, slacks)[0]
            noise = np.linalg.norm(slacks - design @ effects) / np.sqrt(len(trials) - len(effects))
            errors = noise * np.sqrt(np.diag(np.linalg.pinv(design.T @ design)))
            rows = zip(names, effects[1:], errors[1:], strict=True)
            listed = ", ".join(f"{name} {size:+.2f} ± {error:.2f}" for name, size, error in rows if abs(size) > error)
            print(f"  {check}: {slacks.mean():+.2f}, noise {noise:.2f}. {listed}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""What the rules for links cost, and how well lesions bear out the kinds that links give to units.

python tests/benchmarks/link_rules.py [--brief]

`--brief` leaves out the lesions. The exit status is 1 if a step costs more than three of `what-where-learning`.
"""

import sys
from time import thread_time

import numpy as np

from evocore import Crew, Run
from evocore.what_where.inspection import Network
from evocore.what_where.task import WHAT, WHERE
from evogui.cli.output import print_table

MOST_SLOWER = 3
PLAIN = "what-where-learning", {}
RULED = {
    "development": ("what-where-development", {}),
    "constraints, ranges": ("what-where-constraints", {}),
    "constraints, signs": ("what-where-constraints", {"link_rule": "signs"}),
    "pruning": ("what-where-pruning", {}),
}


def costs():
    """Milliseconds of CPU time a step: the best of three turns each."""
    runs = {name: Run.start(preset, 1, more, Crew(1)) for name, (preset, more) in {"learning": PLAIN, **RULED}.items()}
    times = dict.fromkeys(runs, np.inf)
    for _ in range(3):
        for name, run in runs.items():
            started = thread_time()
            run.advance()
            times[name] = min(times[name], 1000 * (thread_time() - started))
    return times


def lesions(preset):
    """Every unit of 24 networks on each of ten seeds, lesioned alone."""
    frames = [Run.start(preset, seed, {"population": 24}, Crew(1)).frame() for seed in range(1, 11)]
    networks = [Network.of(frame, index) for frame in frames for index in range(24)]
    kinds = np.concatenate([each.architecture for each in networks])
    harm = np.array([each.lesioned([unit]).errors - each.errors for each in networks for unit in range(each.units)])
    for kind, name in enumerate(("What", "Where", "Both")):
        own = harm[kinds == kind]
        yield preset, name, len(own), *own.mean(axis=0).tolist(), float(np.mean(own[:, WHAT] > own[:, WHERE]))


if __name__ == "__main__":
    times = costs()
    ratios = {name: time / times["learning"] for name, time in times.items()}
    rows = [(name, times[name], ratios[name], MOST_SLOWER) for name in times]
    print_table([("one core", "ms a step", "beside learning", "at most"), *rows])
    if "--brief" not in sys.argv:
        print()
        header = "lesions", "kind", "units", "What error gains", "Where error gains", "share that harm What more"
        print_table([header, *lesions("what-where-development"), *lesions("what-where-pruning")])
    sys.exit(max(ratios.values()) > MOST_SLOWER)

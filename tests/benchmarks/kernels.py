"""Whole steps through the public API, beside the peers on the same work.

python tests/benchmarks/kernels.py [--native] [--brief] [ratios] [threads] [populations] [sizes] [without_fma]

Everyone is held to AVX2, unless `--native` lets them use all that this CPU has. `--brief` takes a few minutes: it
leaves out plasticity's Python peers, all threads but those of SS, the populations and the sizes.
It needs the `benchmark` extra and a C compiler. The exit status is 1 if a target is missed or a peer disagrees.
"""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from multiprocessing import get_context
from time import perf_counter, process_time, thread_time
from unittest.mock import patch

import numpy as np
from instructions import held_to_avx2, numba_for, numpy_extensions

from evocore import Crew, Run
from evocore.examples import open_example
from evocore.kernels.lanes import LANES
from evocore.model.catalogue import preset, presets
from evocore.plasticity.lives import live_years, newborn
from evocore.plasticity.task import ETA, LIFETIME, MOMENTUM
from evocore.what_where.task import PAPER_UNITS, WEIGHTS_PER_UNIT, parameter_count
from evogui.cli.output import print_table

BRIEF = "--brief" in sys.argv
ROUNDS = 3
AGREEMENT = 0.1
"""Peers draw other random numbers, so their errors may be this share away from ours."""
ONLY_NEVER_SLOWER = ("what-where-weights", "what-where-fixed")
NOISE = 0.95
"""Two timings of the very same work can differ by this much."""
OVER_C_EVOLVED, OVER_C_OTHERWISE, OVER_WEIGHTS, OVER_LEARNING = (2.3, 2.3, 6.8, 12) if LANES == 16 else (3, 2, 6, 12)
"""With AVX-512, the targets are what the first version reached."""
WITHOUT_FMA, MOST_SLOWER = "goldmont-plus", 10


@contextmanager
def one_core():
    """Threads that a peer's library starts in here stay on that core too."""
    if not hasattr(os, "sched_setaffinity"):
        sys.exit("Holding the peers to one core needs Linux.")
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    yield
    os.sched_setaffinity(0, allowed)


def race(entrants, rounds=ROUNDS, clock=process_time):
    """Each one's best time and last result. They take turns, so that a slow spell of the machine hits them all."""
    times, results = dict.fromkeys(entrants, np.inf), {}
    for _ in range(rounds):
        for name, work in entrants.items():
            for _repeat in range(3):
                started = clock()
                results[name] = work()
                times[name] = min(times[name], clock() - started)
                if clock() - started > 0.5:
                    break
    return times, results


def stepper(run, steps, threads=1):
    """Takes the same steps from the run's present each time, with selection, statistics and checkpoints."""
    snapshot, crew = run.snapshot(), Crew(threads)

    def work():
        again = Run(snapshot, crew)
        again.advance(steps)
        return again.stats[again.experiment.headline]

    return work


def verdict(met):
    return "ok" if met else "MISSED"


def against(title, steps, ours, peers, target, our_error, target_of_c=None, rounds=ROUNDS):
    times, errors = race({"evogui": ours, **peers}, rounds)
    yield title, "evogui", 1000 * times["evogui"] / steps, our_error, "", "", ""
    builds = [name for name in peers if name.startswith("C,")]
    for name in [name for name in peers if name not in builds] + sorted(builds, key=times.get)[:1]:
        ratio, wanted = times[name] / times["evogui"], target_of_c if name in builds else target
        agrees = abs(errors[name] / our_error - 1) < AGREEMENT
        outcome = verdict(ratio >= (wanted or 0)) if agrees else "DISAGREES"
        yield "", name, 1000 * times[name] / steps, float(errors[name]), ratio, wanted or "", outcome


def typical(errors):
    """The median life's. A few lives fail by chance, and would decide the mean."""
    return np.median(errors.mean(axis=1))


def plasticity_race(title, run, ours, years, steps, target, target_of_c):
    from peers.plasticity import PYTHON_PEERS, c_builds

    networks = newborn(run.state["genes"], run.state["life"], run.settings)
    plain, weights = 10**networks.genes, networks.weights.copy()
    origin = run.settings.origin
    world = networks.circle - [origin, origin, 0], np.full(len(plain), origin)
    traits = np.column_stack([plain[:, ETA : ETA + 4], plain[:, MOMENTUM:], *world]).astype(np.float32)

    def lives(peer):
        return [typical(peer(weights, traits, years)) for _ in range(steps)][-1]

    peers = {name: partial(lives, peer) for name, peer in (({} if BRIEF else PYTHON_PEERS) | c_builds()).items()}
    error = typical(live_years(networks, years, Crew(1)))
    return against(title, steps, ours, peers, target, error, target_of_c, 2)


def ratios():
    yield "one core", "", "ms a step", "error", "ours is faster by", "target", ""
    with one_core(), np.errstate(all="ignore"):
        from peers.what_where import EVOLVERS, LEARNERS

        for title, name in (("evolved", "plasticity-g1"), ("evolved without s(t)", "plasticity-g1-constant")):
            run = open_example(name)
            yield from plasticity_race(f"plasticity, {title}", run, stepper(run, 1), LIFETIME, 1, 10, OVER_C_EVOLVED)
        first = partial(Run.start, "plasticity-g1", crew=Crew(1))
        yield from plasticity_race("plasticity, first generation", first(), first, LIFETIME, 1, 7, OVER_C_OTHERWISE)
        run = open_example("plasticity-ss")
        yield from plasticity_race("plasticity, SS", run, stepper(run, 30), 1, 30, 7, OVER_C_OTHERWISE)

        run = open_example("what-where-weights")
        genes, weights = run.state["architecture"], run.state["weights"]
        evolvers = {name: lambda peer=peer: peer(genes.copy(), weights.copy(), 1000) for name, peer in EVOLVERS.items()}
        usual = run.frame().column("error_total")[-1000:].mean()
        yield from against("What/Where weights", 1000, stepper(run, 1000), evolvers, OVER_WEIGHTS, usual)

        run = open_example("what-where-learning")
        genes, epochs, reach = run.state["architecture"], run.settings.epochs, run.settings.initial_range
        weights = (
            np.random.default_rng(1)
            .uniform(-reach, reach, (len(genes), parameter_count(PAPER_UNITS)))
            .astype(np.float32)
        )
        weights[:, WEIGHTS_PER_UNIT * PAPER_UNITS :] *= run.settings.biases
        learners = {name: partial(peer, genes, weights, epochs) for name, peer in LEARNERS.items()}
        yield from against("What/Where learning", 1, stepper(run, 1), learners, OVER_LEARNING, run.stats["error_total"])


def steps_for(run, seconds=0.2):
    return max(1, round(seconds / run.experiment.step_seconds(run.settings)))


def side_by_side(first, second):
    """Work that shares nothing shows what this machine's second core is worth."""
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(first)
        second()
        other.result()


def threads():
    yield "two threads", "ms a step on one", "on two", "faster by", "two separate runs gain", "target", ""
    for name in ["plasticity-ss"] if BRIEF else presets():
        run = open_example(name) if preset(name).has_example else Run.start(name)
        steps, target = steps_for(run), NOISE if name in ONLY_NEVER_SLOWER else 1.8
        entrants = {count: stepper(run, steps, count) for count in (1, 2)}
        entrants["apart"] = partial(side_by_side, stepper(run, steps), stepper(run, steps))
        one, two, apart = race(entrants, 20 if BRIEF else 5, perf_counter)[0].values()
        yield (
            name,
            1000 * one / steps,
            1000 * two / steps,
            one / two,
            2 * one / apart,
            target,
            verdict(one / two >= target),
        )


def populations():
    yield "cost per individual", "population", "beside the default's", "target", ""
    for name in ("what-where-weights", "what-where-learning", "plasticity-g1", "plasticity-ss"):
        targets, usual = {20: 2, 37: 1.5, 2000: 1.2}, preset(name).settings.population
        runs = {size: Run.start(name, settings={"population": size}) for size in (usual, *targets)}
        for run in runs.values():
            run.advance(steps_for(run))
        times = race({size: stepper(run, steps_for(run)) for size, run in runs.items()})[0]
        costs = {size: times[size] / steps_for(run) / size for size, run in runs.items()}
        for size, target in targets.items():
            yield name, size, costs[size] / costs[usual], target, verdict(costs[size] / costs[usual] <= target)


def sizes():
    yield "cost per weight", "hidden units", "beside 18 units", "target", ""
    for name in ("what-where-weights", "what-where-learning"):
        runs = {units: Run.start(name, settings={"hidden_units": units}) for units in (PAPER_UNITS, 36, 64)}
        times = race({units: stepper(run, steps_for(run)) for units, run in runs.items()})[0]
        costs = {units: times[units] / steps_for(run) / parameter_count(units) for units, run in runs.items()}
        for units in (36, 64):
            yield name, units, (ratio := costs[units] / costs[PAPER_UNITS]), 1.25, verdict(ratio <= 1.25)


@cache
def _stepper_of(name):
    run = open_example(name)
    steps = steps_for(run, 0.02)
    return steps, stepper(run, steps)


def _take_steps(name):
    """Milliseconds of this thread's CPU time a step, and the result."""
    steps, work = _stepper_of(name)
    started, result = thread_time(), work()
    return 1000 * (thread_time() - started) / steps, result


def without_fma():
    yield "one core", "ms a step with FMA", "without FMA", "slower by", "at most", ""
    with ExitStack() as stack:
        pools = [stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for _ in range(2)]
        for pool, variables in zip(pools, ({}, numba_for(WITHOUT_FMA)), strict=True):
            with patch.dict(os.environ, variables):
                pool.submit(int).result()  # The process starts with its first job.
        for name in ("what-where-weights", "what-where-learning", "plasticity-g1", "plasticity-ss"):
            turns = [[pool.submit(_take_steps, name).result() for pool in pools] for _ in range(ROUNDS)]
            (fast, result), (slow, other_result) = map(min, zip(*turns, strict=True))
            outcome = verdict(slow / fast <= MOST_SLOWER) if result == other_result else "DISAGREES"
            yield name, fast, slow, slow / fast, MOST_SLOWER, outcome


if __name__ == "__main__":
    words = sys.argv[1:]
    if not {"--native", "--held"} & set(words):
        if not {"AVX2", "X86_V3"} & set(numpy_extensions()):
            sys.exit("This CPU has no AVX2. Use --native.")
        held = os.environ | held_to_avx2(numpy_extensions())
        sys.exit(subprocess.call([sys.executable, __file__, "--held", *words], env=held))
    print(f"{os.environ.get('NUMBA_CPU_NAME', 'native')}: {LANES} lanes; NumPy uses", *numpy_extensions(), end="\n\n")
    parts, outcomes = {part.__name__: part for part in (ratios, threads, populations, sizes, without_fma)}, set()
    usual = ("ratios", "threads", "without_fma") if BRIEF else parts
    for chosen in [word for word in words if word not in ("--native", "--brief", "--held")] or usual:
        rows = [[f"{cell:.3g}" if isinstance(cell, float) else cell for cell in row] for row in parts[chosen]()]
        print_table(rows)
        print(flush=True)
        outcomes |= {row[-1] for row in rows}
    sys.exit(bool(outcomes & {"MISSED", "DISAGREES"}))

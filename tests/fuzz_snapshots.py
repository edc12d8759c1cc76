"""`python tests/fuzz_snapshots.py SECONDS [FIRST_SEED]` feeds the snapshot reader damaged files.

Each must be refused with an `InputError`, or else rewind, advance, save and reopen. It prints the seeds that fail.
"""

import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import count

from contract.cases import PRESETS
from evocore import InputError, Run, read_snapshot
from evocore.runs.snapshot import ComparedRuns
from snapshot_edits import corrupt_bytes, corrupt_content, sample_run


def verdict(data):
    try:
        run = Run(read_snapshot(data))
    except InputError:
        return "refused"
    if max(run.experiment.step_seconds(run.frame(name).settings) for name in run.branches) > 0.1:
        return "opened"
    for name in run.branches:
        run.switch(name)
        with suppress(InputError):  # The replay may disagree with the history.
            run.seek(1)
        run.seek(run.last_step)
        run.advance()
    assert Run(read_snapshot(run.snapshot().to_bytes())).digest == run.digest
    return "ran"


def compared(run):
    run.comparison = ComparedRuns(run.branches, (("guest", run.snapshot()),), together=False)
    return run.snapshot().to_bytes()


def fuzz(seconds, first_seed=0):
    samples = [compared(sample_run(preset)) for preset in PRESETS]
    tally, end = Counter(), time.monotonic() + seconds
    for seed in count(first_seed):
        if time.monotonic() > end:
            return tally
        chooser = random.Random(seed)
        data = chooser.choice((corrupt_bytes, corrupt_content))(chooser.choice(samples), chooser)
        try:
            tally[verdict(data)] += 1
        except Exception:
            tally["failed"] += 1
            print(f"Seed {seed}: {traceback.format_exc(limit=-2)}", flush=True)


if __name__ == "__main__":
    tally = fuzz(*map(int, sys.argv[1:]))
    print(dict(tally))
    sys.exit(tally["failed"] > 0)

"""`python tests/fuzz_snapshots.py SECONDS [FIRST_SEED]` feeds the readers damaged files. It prints failing seeds.

For half the time it is snapshots: each must be refused with an `InputError`, or else rewind, advance, save and reopen.
Then it is zips of hand-ins, beside a sound file: they must be collected, replayed, tabulated and laid out as plots.
"""

import io
import random
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

from contract.cases import PRESETS
from evocore import InputError, Run, collect, read_snapshot
from evocore.runs.snapshot import ComparedRuns
from evogui.report.class_plots import PoolPicture, answers_plot, curves_plot, outcomes_plot, pools_of
from evogui.theme import LIGHT
from generated_class import zipped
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
    return hunt(seconds, first_seed, lambda chooser: verdict(damaged(samples, chooser)))


def damaged(samples, chooser):
    return chooser.choice((corrupt_bytes, corrupt_content))(chooser.choice(samples), chooser)


def fuzz_classes(seconds, first_seed=0):
    samples = [sample_run(preset).snapshot().to_bytes() for preset in ("what-where-weights", "plasticity-ss")]

    def bundle(chooser, depth):
        members = [(f"{name}/é.evo", damaged(samples, chooser)) for name in "ab"] + [("c.txt", b"text")]
        members += [("d.zip", bundle(chooser, depth - 1))] if depth else []
        data = zipped(io.BytesIO(), members, chooser.choice((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))).getvalue()
        return corrupt_bytes(data, chooser) if chooser.random() < 0.6 else data

    def trial(chooser):
        (folder / "class.zip").write_bytes(bundle(chooser, 1))
        results = collect([folder / "class.zip", folder / "sound.evo"], verify=True, most_seconds=0.1)
        assert [each.verified for each in results.hand_ins if each.place.parts == ("sound.evo",)] == [True]
        details = [each.check.detail for each in results.hand_ins]
        assert not any("went wrong" in detail or "no room" in detail for detail in details), details
        results.write_runs(folder / f"results.{chooser.choice(('csv', 'xlsx'))}")
        results.write_answers(folder / "answers.csv")
        for pool in pools_of(results):
            picture = PoolPicture(pool, chooser.choice(pool.experiment.columns), chooser.choice(list(pool.factors)))
            curves_plot(picture, LIGHT), outcomes_plot(picture, LIGHT)
        for question in results.questions:
            answers_plot(question, LIGHT)
        return f"{len(results.works)} read"

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sound.evo").write_bytes(samples[0])
        return hunt(seconds, first_seed, trial)


def hunt(seconds, first_seed, trial):
    tally, end = Counter(), time.monotonic() + seconds
    for seed in count(first_seed):
        if time.monotonic() > end:
            return tally
        try:
            tally[trial(random.Random(seed))] += 1
        except Exception:
            tally["failed"] += 1
            print(f"Seed {seed}: {traceback.format_exc(limit=-2)}", flush=True)


if __name__ == "__main__":
    seconds, *first = map(int, sys.argv[1:])
    tally = fuzz(seconds / 2, *first) + fuzz_classes(seconds / 2, *first)
    print(dict(tally))
    sys.exit(tally["failed"] > 0)

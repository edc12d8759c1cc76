"""`evogui run`."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from evocore.base.errors import Cancelled, InputError
from evocore.base.files import check_writable
from evogui.cli import options
from evogui.cli.interrupts import INTERRUPTED, Interrupts
from evogui.cli.output import check_outputs, print_json, print_table
from evogui.cli.progress import progress_bar

if TYPE_CHECKING:
    from evocore.runs.run import Run


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    options.add_seed(parser)
    options.add_steps(parser, "how many further steps to take (default: to the end of the preset's experiment)")
    options.add_set(parser)
    options.add_threads(parser)
    parser.add_argument("--out", metavar="FILE.evo", help="save the run, even after Ctrl-C")
    help = "write a row of statistics for each step: a workbook if FILE ends in .xlsx, and otherwise CSV"
    parser.add_argument("--csv", "--table", metavar="FILE", help=help)
    options.add_json(parser)


def execute(arguments: argparse.Namespace) -> int:
    settings = options.assignments("--set", arguments.set)
    _check_files(arguments)
    with Interrupts() as interrupts:
        from evocore import Crew, open_source, write_history

        with Crew(arguments.threads) as crew:
            # Until the first population exists there is nothing to save, so it takes a second Ctrl-C to give up.
            run = interrupts.watch(
                lambda: open_source(arguments.source, arguments.seed, settings, crew),
                crew.cancel,
                patience=int(arguments.out is not None),
            )
            steps = _steps_left(run) if arguments.steps is None else arguments.steps
            target = run.step + steps
            seconds = interrupts.watch(lambda: _advance(run, steps), crew.cancel)
        try:
            if arguments.out:
                run.save(arguments.out)
            if arguments.csv:
                write_history(run.frame(), arguments.csv)
        finally:
            _report(run, seconds, arguments.json)
    if run.step < target:
        saved = f" `evogui run {arguments.out}` continues from there." if arguments.out else ""
        print(f"evogui: Interrupted at step {run.step}.{saved}", file=sys.stderr)
        return INTERRUPTED
    return 0


def _check_files(arguments: argparse.Namespace) -> None:
    if arguments.out is not None and Path(arguments.out).suffix.lower() != ".evo":
        raise InputError(f"--out writes a snapshot, so the name must end in .evo, not {arguments.out!r}.")
    if arguments.out is not None:
        check_writable(arguments.out)
    source = arguments.source if os.path.isfile(arguments.source) else None  # noqa: PTH113
    check_outputs({"--csv": arguments.csv}, source, arguments.out)


def _steps_left(run: "Run") -> int:
    from evocore.model.catalogue import preset_of

    length = preset_of(run).steps
    if run.step >= length:
        print(f"evogui: The experiment ends at step {length}. Use --steps to go further.", file=sys.stderr)
    return max(0, length - run.step)


def _advance(run: "Run", steps: int) -> float:
    """Returns the seconds that stepping took, less any spent compiling or loading kernels."""
    from evocore.kernels.compile_watch import Stopwatch

    if not steps:
        return 0.0
    with progress_bar(run.preset, f"{run.frame().step_name}s") as show:
        run.check_steps(steps)
        show(0, steps)
        with Stopwatch() as stopwatch, suppress(Cancelled):
            run.advance(steps, show)
        return stopwatch.seconds


def _report(run: "Run", seconds: float, as_json: bool) -> None:
    from evocore.model.catalogue import preset_of

    origin = {"preset": run.preset, "seed": run.seed, "step": run.step, "branch": run.branch}
    if as_json:
        results = {"settings": run.settings.model_dump(), "stats": run.stats, "digest": run.digest, "seconds": seconds}
        print_json(origin | results)
    else:
        changed = [
            (f"--set {name}", value) for name, value in run.settings.differences(preset_of(run).settings).items()
        ]
        print_table([*origin.items(), *changed, *run.stats.items(), ("digest", run.digest), ("seconds", seconds)])

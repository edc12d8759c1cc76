"""`evogui run`."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from evocore.base.errors import Cancelled, InputError
from evocore.base.files import SaveError, check_writable, make_folder
from evocore.base.outputs import free_name
from evogui.cli import options
from evogui.cli.interrupts import INTERRUPTED, Interrupts
from evogui.cli.output import check_outputs, command_line
from evogui.cli.progress import progress_bar

if TYPE_CHECKING:
    from evocore.runs.run import Run

_QUIET_SECONDS = 1.0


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
        from evocore import Crew, open_source
        from evogui.cli.run_report import report

        with Crew(arguments.threads) as crew:
            # Until the first population exists there is nothing to save, so it takes a second Ctrl-C to give up.
            run = interrupts.watch(
                lambda: open_source(arguments.source, arguments.seed, settings, crew),
                crew.cancel,
                patience=int(arguments.out is not None),
            )
            steps = _steps_left(run, bool(settings)) if arguments.steps is None else arguments.steps
            target = run.step + steps
            seconds = interrupts.watch(lambda: _advance(run, steps), crew.cancel)
        try:
            _write(run, arguments, interrupts)
        finally:
            report(run, seconds, arguments.json)
    if run.step < target:
        saved = f" `{_continuation(arguments, target - run.step)}` continues from there." if arguments.out else ""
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


def _steps_left(run: "Run", expected: bool) -> int:
    """`expected` says that the command asks for something that only steps could show."""
    from evocore.model.catalogue import preset_of

    length = preset_of(run).steps
    if run.step >= length:
        message = f"The experiment ends at step {length}. Use --steps to go further."
        if expected:
            raise InputError(message)
        print(f"evogui: {message}", file=sys.stderr)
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


def _write(run: "Run", arguments: argparse.Namespace, interrupts: Interrupts) -> None:
    """The files were writable at the start. If one no longer is, the run is kept elsewhere."""
    saved = False
    try:
        if arguments.out:
            run.save(arguments.out)
            saved = True
        if arguments.csv:
            _write_table(run, arguments.csv, interrupts if saved else None)
    except SaveError as error:
        if saved:
            raise
        raise SaveError(f"{error} {_rescue(run, Path(arguments.out or arguments.csv))}") from error


def _write_table(run: "Run", path: str, interrupts: Interrupts | None) -> None:
    """A long table takes minutes, so a further interrupt may give it up."""
    from evocore import write_history

    before, began = interrupts.count if interrupts else 0, perf_counter()
    with progress_bar("writing", "rows") as show:

        def progress(done: int, total: int) -> None:
            if perf_counter() - began > _QUIET_SECONDS:
                show(done, total)
                if interrupts and interrupts.count > before:
                    raise Cancelled

        write_history(run.frame(), path, progress=progress)


def _rescue(run: "Run", wanted: Path) -> str:
    from evogui.services.preferences import data_folder

    for folder in (wanted.parent, data_folder()):
        with suppress(SaveError):
            make_folder(folder)
            run.save(path := free_name(folder / f"{run.preset}-seed-{run.seed}-rescued.evo"))
            return f"The run is saved in {path} instead."
    return "The run could not be saved anywhere else either."


def _continuation(arguments: argparse.Namespace, steps: int) -> str:
    """The command that finishes what this one began."""
    carried = {"--out": arguments.out, "--csv": arguments.csv, "--threads": arguments.threads}
    given = [word for option, value in carried.items() if value is not None for word in (option, str(value))]
    return command_line(["evogui", "run", arguments.out, "--steps", str(steps), *given])

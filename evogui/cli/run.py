"""`evogui run`."""

import argparse
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from evocore.base.errors import Cancelled, InputError
from evocore.base.outputs import same_file
from evogui.cli import options
from evogui.cli.interrupts import INTERRUPTED, Interrupts
from evogui.cli.output import command_line
from evogui.cli.progress import progress_bar
from evogui.cli.run_files import check_names, check_replaceable, write_files

if TYPE_CHECKING:
    from evocore.kernels.crew import Crew
    from evocore.runs.run import Run
    from evocore.runs.threshold import Threshold


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    options.add_seed(parser, "the seed of a new run (default: the author's personal seed, or 1)")
    parser.add_argument("--author", metavar="NAME", help="the name to save in the run")
    options.add_steps(parser, "how many further steps to take (default: to the end of the preset's experiment)")
    help = 'stop sooner, at the first step where a statistic passes a value, like "error_where<20"'
    parser.add_argument("--until", metavar="CONDITION", help=help)
    options.add_set(parser)
    options.add_threads(parser)
    parser.add_argument("--out", metavar="FILE.evo", help="save the run, even after Ctrl-C")
    help = "write a row of statistics for each step: a workbook if FILE ends in .xlsx, and otherwise CSV"
    parser.add_argument("--csv", "--table", metavar="FILE", help=help)
    help = "let --out replace a snapshot with branches, a title, notes or answers that this run does not continue"
    parser.add_argument("--force", action="store_true", help=help)
    options.add_json(parser)


def execute(arguments: argparse.Namespace) -> int:
    settings = options.assignments("--set", arguments.set)
    check_names(arguments)
    with Interrupts() as interrupts:
        from evocore import Crew
        from evocore.runs.threshold import Threshold
        from evogui.cli.run_report import report

        with Crew(arguments.threads) as crew:
            # Until the first population exists there is nothing to save, so it takes a second Ctrl-C to give up.
            run = interrupts.watch(
                lambda: _opened(arguments, settings, crew),
                crew.cancel,
                patience=int(arguments.out is not None),
            )
            until = None if arguments.until is None else Threshold.parse(arguments.until, run.experiment)
            expected = bool(settings or (until and not run.meets(until)))
            steps = _steps_left(run, expected) if arguments.steps is None else arguments.steps
            target = run.step + steps
            check_replaceable(run, arguments, target)
            for name, caution in run.settings.cautions().items():
                print(f"evogui: {name}: {caution}", file=sys.stderr)
            seconds = interrupts.watch(lambda: _advance(run, steps, until), crew.cancel)
        met = None if until is None else run.meets(until)
        try:
            write_files(run, arguments, interrupts)
        finally:
            report(run, seconds, met, arguments.json)
    if run.step < target and not met:
        saved = f" `{_continuation(arguments, target - run.step)}` continues from there." if arguments.out else ""
        print(f"evogui: Interrupted at step {run.step}.{saved}", file=sys.stderr)
        return INTERRUPTED
    if until and not met:
        print(f"evogui: {until} was not reached by step {run.step}.", file=sys.stderr)
    return 0


def _opened(arguments: argparse.Namespace, settings: dict[str, str], crew: "Crew") -> "Run":
    from evocore.runs.authors import author_name, identity, personal_seed
    from evocore.runs.sources import is_snapshot, open_source

    author, seed = author_name(arguments.author or ""), arguments.seed
    if author and seed is None and not is_snapshot(arguments.source):
        seed = personal_seed(author)
    run = open_source(arguments.source, seed, settings, crew)
    if arguments.author is not None:
        if identity(run.author) not in ("", identity(author)) and run.answers:
            if arguments.out and same_file(arguments.out, arguments.source) and not arguments.force:
                raise InputError(f"{arguments.out} holds the answers of {run.author}. Give --out another name.")
            print(f"evogui: The answers of {run.author} do not pass to another author.", file=sys.stderr)
            run.answers = ()
        run.author = author
    return run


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


def _advance(run: "Run", steps: int, until: "Threshold | None") -> float:
    """Returns the seconds that stepping took, less any spent compiling or loading kernels."""
    from evocore.kernels.compile_watch import Stopwatch

    if not steps:
        return 0.0
    with progress_bar(run.preset, f"{run.frame().step_name}s") as show:
        run.check_steps(steps)
        show(0, steps)
        with Stopwatch() as stopwatch, suppress(Cancelled):
            run.advance(steps, show, until=until)
        return stopwatch.seconds


def _continuation(arguments: argparse.Namespace, steps: int) -> str:
    """The command that finishes what this one began."""
    carried = {
        "--until": arguments.until,
        "--out": arguments.out,
        "--csv": arguments.csv,
        "--threads": arguments.threads,
    }
    given = [word for option, value in carried.items() if value is not None for word in (option, str(value))]
    return command_line(["evogui", "run", arguments.out, "--steps", str(steps), *given])

"""`evogui sweep`."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NoReturn

from evocore.base.errors import Cancelled, unknown_name
from evocore.base.outputs import unedited_name
from evogui.cli import options
from evogui.cli.interrupts import INTERRUPTED, Interrupts
from evogui.cli.output import print_table

if TYPE_CHECKING:
    from evocore.studies.batch import BatchProgress
    from evocore.studies.sweep import Sweep
    from evocore.studies.sweep_results import SweepResults

SOME_FAILED = 1
_FAILURES_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_source(parser)
    help = "a setting and its values, or a range FROM:TO:STEP; the first is the control; may be repeated"
    parser.add_argument("--vary", action="append", default=[], metavar="KEY=A,B,C", help=help)
    help = "how many runs of each combination; all combinations share the seeds"
    parser.add_argument("--seeds", type=options.whole(), required=True, metavar="N", help=help)
    help = "the first seed (default: 1, or a snapshot's own)"
    parser.add_argument("--first-seed", type=options.whole(), metavar="N", help=help)
    options.add_steps(parser, "how many steps each run takes (default: to the end of the preset's experiment)")
    options.add_set(parser)
    help = "a statistic to print and draw (default: the error); may be repeated"
    parser.add_argument("--show", action="append", default=[], metavar="STATISTIC", help=help)
    help = "a new or empty folder for the results, or that of the same sweep, to resume it"
    parser.add_argument("--out", required=True, metavar="DIR", help=help)
    help = "also write every step's statistics, to steps.csv or steps.xlsx"
    parser.add_argument("--every-step", nargs="?", const="csv", choices=("csv", "xlsx"), help=help)
    options.add_workers(parser)


def execute(arguments: argparse.Namespace) -> int:
    vary, settings = options.assignments("--vary", arguments.vary), options.assignments("--set", arguments.set)

    from evocore.studies.sweep import Sweep

    sweep = Sweep(
        arguments.source,
        vary,
        seeds=arguments.seeds,
        steps=arguments.steps,
        settings=settings,
        first_seed=arguments.first_seed,
    )
    statistics = list(dict.fromkeys(arguments.show)) or [sweep.experiment.headline]
    for name in statistics:
        if name not in sweep.experiment.columns:
            raise unknown_name("statistic", name, sweep.experiment.columns)
    out, stop = Path(arguments.out), Event()
    every_step = arguments.every_step and unedited_name(out / f"steps.{arguments.every_step}")
    try:
        with Interrupts() as interrupts, batch_bar(sweep.preset, _readings(sweep)) as show:
            results = interrupts.watch(
                lambda: sweep.run(
                    out, arguments.workers, arguments.scheduler, lambda now, _: show(now), stop, every_step
                ),
                stop.set,
            )
    except Cancelled:
        print("evogui: Interrupted. Finished runs are kept, and the same command resumes.", file=sys.stderr)
        return INTERRUPTED
    if len(results):
        from evogui.report.sweep_figure import save_sweep_figure

        for name in ("figure.svg", "figure.png"):
            save_sweep_figure(results, out / name, statistics)
        _print_summary(results, statistics)
        print(f"The tables and the figure are in {out}.")
    return _report_failures(results, out)


@contextmanager
def batch_bar(description: str, preamble: str = "") -> Iterator[Callable[["BatchProgress"], None]]:
    """Yields the `progress` of a batch. Nothing is printed before its first call, so a refusal stands alone."""
    from tqdm import tqdm

    bars: list[tqdm[NoReturn]] = []

    def show(progress: "BatchProgress") -> None:
        if not bars:
            print(preamble, end="", file=sys.stderr)
            layout, interval = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}", 0.1 if sys.stderr.isatty() else 5
            bars.append(
                tqdm(
                    desc=description,
                    total=1,
                    initial=progress.share,
                    postfix=str(progress),
                    bar_format=layout,
                    mininterval=interval,
                    miniters=0,
                )
            )
        bars[0].set_postfix_str(str(progress), refresh=False)
        bars[0].n = progress.share
        bars[0].update(0)

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()


def _readings(sweep: "Sweep") -> str:
    """How each list was read, and what a value puts out of reach."""
    from evocore.model.text import brief

    cautions = {
        f"{name} = {brief(getattr(settings, name))}: {caution}": None
        for settings in sweep.conditions
        for name, caution in settings.cautions().items()
    }
    return "".join(f"{line}\n" for line in (*map(sweep.reading, sweep.vary), *cautions))


def _print_summary(results: "SweepResults", statistics: Sequence[str]) -> None:
    from evogui.report.sweep_summary import summary_table

    for statistic in statistics:
        print(f"{statistic} at step {results.sweep.first_step + results.sweep.steps}")
        print_table(summary_table(results, statistic))
        print()


def _report_failures(results: "SweepResults", out: Path) -> int:
    if not results.failures:
        return 0
    for (condition, seed), message in list(results.failures.items())[:_FAILURES_SHOWN]:
        print(f"evogui: {results.sweep.label(condition)}, seed {seed}, failed: {message}", file=sys.stderr)
    print(
        f"evogui: {len(results.failures)} of {len(results.sweep)} runs failed; see {out / 'failures.csv'}. "
        "The same command tries them again.",
        file=sys.stderr,
    )
    return SOME_FAILED

"""`evogui evaluate`."""

import argparse

from evogui.cli import options
from evogui.cli.interrupts import Interrupts
from evogui.cli.output import print_json, print_table
from evogui.cli.progress import progress_bar


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snapshot", metavar="SNAPSHOT", help="a .evo file of a plasticity run")
    help = "how many new lives each network gets (default: 100)"
    parser.add_argument("--circles", type=options.whole(), default=100, metavar="N", help=help)
    help = "change what there is to learn, like points=mine.csv, boundary=ring or change_age=30; may be repeated"
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=help)
    options.add_threads(parser)
    options.add_json(parser)


def execute(arguments: argparse.Namespace) -> None:
    from evocore import Crew, Run, evaluate

    world = options.assignments("--set", arguments.set)
    with Crew(arguments.threads) as crew:
        run = Run.load(arguments.snapshot, crew)
        with Interrupts() as interrupts, progress_bar("evaluating", "lives") as show:
            result = interrupts.watch(lambda: evaluate(run, arguments.circles, show, world), crew.cancel)
    summary = {
        "preset": run.preset,
        "seed": run.seed,
        "step": run.step,
        "circles": result.circles,
        "late_mean": result.late_mean,
        "late_over_100": result.late_over_100,
        "diverged": result.diverged,
    }
    if arguments.json:
        print_json(summary | {name: curve.tolist() for name, curve in result.curves.items()})
    else:
        print_table(summary.items())

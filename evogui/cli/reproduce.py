"""`evogui reproduce`."""

import argparse
import sys
from threading import Event

from evocore.base.errors import Cancelled
from evogui.cli import options
from evogui.cli.interrupts import INTERRUPTED, Interrupts
from evogui.cli.output import print_table
from evogui.cli.sweep import SOME_FAILED, batch_bar


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="a reduced version, of under ten minutes on two cores")
    options.add_seed(parser, "the first replication's seed; the others count up from it (default: 1)")
    parser.add_argument("--only", metavar="EXPERIMENT", help="just the paper of this experiment")
    options.add_set(parser)
    help = "a new or empty folder for the report, or that of the same reproduction, to resume it"
    parser.add_argument("--out", required=True, metavar="DIR", help=help)
    options.add_workers(parser)
    help = "run nothing, and write the report from the replications that are finished"
    parser.add_argument("--report-only", action="store_true", help=help)


def execute(arguments: argparse.Namespace) -> int:
    from evocore.studies.reproduction import Reproduction, full_plan, quick_plan

    plan = (quick_plan if arguments.quick else full_plan)(1 if arguments.seed is None else arguments.seed)
    if arguments.only is not None:
        plan = plan.narrowed(arguments.only)
    plan = plan.assuming(options.assignments("--set", arguments.set))
    reproduction, stop = Reproduction(plan, arguments.out), Event()
    failures: dict[str, str] = {}
    if not arguments.report_only:
        try:
            with (
                Interrupts() as interrupts,
                batch_bar("Quick reproduction" if plan.reduced else "Reproduction") as show,
            ):
                failures = interrupts.watch(
                    lambda: reproduction.run(arguments.workers, arguments.scheduler, show, stop), stop.set
                )
        except Cancelled:
            advice = "The same command resumes; with --report-only it reports on what is finished."
            print(f"evogui: Interrupted. {advice}", file=sys.stderr)
            return INTERRUPTED
    for job, message in failures.items():
        print(f"evogui: {job} failed, and the same command tries it again: {message}", file=sys.stderr)

    from evogui.report.writing import tally, write_report

    claims = write_report(reproduction)
    print_table((claim.id, claim.verdict) for claim in claims)
    print(f"\n{tally(claims)}")
    if plan.reduced:
        print(f"This is the quick version: {plan.reduced}.")
    print(f"The report is {reproduction.folder.path / 'report.html'}.")
    return SOME_FAILED if failures else 0

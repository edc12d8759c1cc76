"""`evogui collect`."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from evocore.base.errors import Cancelled, unknown_name
from evocore.base.files import make_folder, remove
from evocore.base.limits import USUAL_REPLAY_SECONDS
from evocore.base.outputs import check_output
from evogui.cli import options
from evogui.cli.interrupts import INTERRUPTED, Interrupts
from evogui.cli.output import print_table
from evogui.cli.progress import progress_bar

if TYPE_CHECKING:
    from evocore.kernels.crew import Crew
    from evocore.studies.collecting.hand_ins import HandIn
    from evocore.studies.collecting.results import ClassResults
    from evogui.report.class_plots import PoolPicture

_FIGURES = ("figure.svg", "figure.png")
_OTHERS_NAMED = 3


def configure(parser: argparse.ArgumentParser) -> None:
    help = "snapshots, and folders or zips that hold them at any depth"
    parser.add_argument("sources", nargs="+", metavar="FOLDER_OR_FILE", help=help)
    help = "replay each run from its seed and logged changes, and compare it with the file"
    parser.add_argument("--verify", action="store_true", help=help)
    help = f"list a file instead if its replay would take longer on one core (default: {USUAL_REPLAY_SECONDS})"
    parser.add_argument("--most-seconds", type=options.whole(0, 10**9), metavar="N", help=help)
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the tables and the figure")
    parser.add_argument("--show", metavar="STATISTIC", help="what the figure shows (default: the error)")
    help = "a setting, preset or step, to draw the outcome against (default: that in which most runs differ)"
    parser.add_argument("--against", metavar="SETTING", help=help)
    options.add_threads(parser)


def execute(arguments: argparse.Namespace) -> int:
    out = Path(arguments.out)
    with Interrupts() as interrupts:
        from evocore.kernels.crew import Crew
        from evocore.studies.collecting.gathering import collect

        with Crew(arguments.threads) as crew:
            results = interrupts.watch(lambda: collect(arguments.sources, crew=crew), crew.cancel)
            _pictures(results, arguments)
            make_folder(out)
            for name in ("results.csv", "answers.csv", "predictions.csv", "measurements.csv", *_FIGURES):
                check_output(out / name)
            if arguments.verify:
                results = interrupts.watch(lambda: _verified(results, arguments, crew), crew.cancel)
        renamed = results.write(out)
        _draw(_pictures(results, arguments), out)
    _report(results, out)
    for edited, new in renamed.items():
        print(f"{edited} has been edited, so it stays as it was. The new table is {new}.")
    if arguments.verify and interrupts.count:
        print("evogui: Interrupted. The runs that were not replayed are marked as not checked.", file=sys.stderr)
        return INTERRUPTED
    return 0


def _verified(results: "ClassResults", arguments: argparse.Namespace, crew: "Crew") -> "ClassResults":
    """What was replayed before an interrupt is kept."""
    from evocore.studies.collecting.gathering import gather
    from evocore.studies.collecting.hand_ins import HandIn

    most_seconds, replayed = USUAL_REPLAY_SECONDS if arguments.most_seconds is None else arguments.most_seconds, []
    with progress_bar("replaying", "files") as show, suppress(Cancelled):
        show(0, len(results.hand_ins))
        for each in gather(arguments.sources, crew, most_seconds=most_seconds):
            if isinstance(each, HandIn):
                replayed.append(each)
                show(len(replayed), len(results.hand_ins))
    return results.updated(replayed)


def _pictures(results: "ClassResults", arguments: argparse.Namespace) -> list["PoolPicture"]:
    """One for each experiment. Where one lacks what was asked for, it shows what it would by default."""
    from evogui.report.class_plots import PoolPicture, pools_of

    pools = pools_of(results, by_preset=False)
    statistics = [name for pool in pools for name in pool.experiment.columns]
    factors = [name for pool in pools for name in pool.factors]
    for kind, wanted, known in (("statistic", arguments.show, statistics), ("setting", arguments.against, factors)):
        if pools and wanted is not None and wanted not in known:
            raise unknown_name(kind, wanted, known)
    return [
        PoolPicture(
            pool,
            arguments.show if arguments.show in pool.experiment.columns else pool.experiment.headline,
            arguments.against if arguments.against in pool.factors else next(iter(pool.factors)),
        )
        for pool in pools
    ]


def _draw(pictures: list["PoolPicture"], out: Path) -> None:
    from evogui.report.class_figure import save_class_figure

    for name in _FIGURES:
        if pictures:
            save_class_figure(pictures, out / name)
        else:
            remove(out / name)  # An earlier one would pass for that of these tables.


def _report(results: "ClassResults", out: Path) -> None:
    def named(each: "HandIn") -> str:
        return "/".join(each.place.parts)

    remarks = [(named(each), each.check.outcome, each.check.detail) for each in results.hand_ins if each.check.detail]
    groups = {alike[0]: alike for alike in results.twins.values()}.values()
    twins = [
        (named(each), "identical", f"Group {number}: {len(alike)} hand-ins have this population.")
        for number, alike in enumerate(groups, 1)
        for each in alike
    ]
    print_table([*remarks, *twins])
    if others := results.other_files:
        names = ", ".join(place.name for place in others[:_OTHERS_NAMED]) + ", …" * (len(others) > _OTHERS_NAMED)
        print_table([[f"Other files, listed in other-files.csv: {len(others)} ({names})."]])
    print(results.summary())
    print(f"The tables{' and the figure' * bool(results.works)} are in {out}.")

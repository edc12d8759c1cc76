"""`evogui export`."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from evocore.base.errors import InputError, unknown_name
from evocore.base.limits import MAX_COMPARED, MAX_STEPS, whole_number
from evogui.cli import options
from evogui.cli.interrupts import Interrupts
from evogui.cli.output import check_outputs
from evogui.cli.progress import progress_bar

if TYPE_CHECKING:
    from evocore.runs.snapshot import Snapshot

_PICTURES = (".svg", ".pdf", ".png", ".gif")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snapshot", metavar="SNAPSHOT", help="a .evo file")
    help = "a figure (.svg, .pdf, .png), a .gif, a table (.xlsx, .csv) or one network (.json, .npz)"
    parser.add_argument("--out", required=True, metavar="FILE", help=help)
    help = "draw this view, or all; may be repeated (default: those that the window opens with)"
    parser.add_argument("--view", action="append", metavar="KEY", help=help)
    help = "add another branch of the snapshot, or another .evo file; may be repeated"
    company = parser.add_mutually_exclusive_group()
    company.add_argument("--compare", action="append", default=[], metavar="BRANCH_OR_FILE", help=help)
    company.add_argument("--alone", action="store_true", help="leave out a comparison that the window saved")
    help = "the individual that a figure shows, or that .json or .npz holds (default: 1, the fittest)"
    parser.add_argument("--rank", type=options.whole(), metavar="N", help=help)
    help = "give the table a row for each individual, instead of each step"
    parser.add_argument("--population", action="store_true", help=help)
    help = "begin time plots, a GIF or a table at this step (default: 0)"
    parser.add_argument("--from", dest="from_step", type=options.whole(0, MAX_STEPS), metavar="STEP", help=help)
    help = "end them with this step (default: the last)"
    parser.add_argument("--to", dest="to_step", type=options.whole(0, MAX_STEPS), metavar="STEP", help=help)
    parser.add_argument("--dark", action="store_true", help="draw on a dark background")


def execute(arguments: argparse.Namespace) -> None:
    check_outputs({"--out": arguments.out}, arguments.snapshot)

    from evocore import Crew, read_snapshot
    from evogui.export import export
    from evogui.theme import theme

    first, ending = read_snapshot(arguments.snapshot), Path(arguments.out).suffix.lower()
    sources, labels, title = [first, *(_compared(first, name) for name in arguments.compare)], None, ""
    if ending in _PICTURES and not (arguments.compare or arguments.alone) and len(saved := _on_show(first)) > 1:
        sources, labels, title = list(saved.values()), list(saved), first.title
    work = partial(
        export,
        sources,
        arguments.out,
        view="all" if arguments.view == ["all"] else arguments.view,
        labels=labels,
        selected=None if arguments.rank is None else _ranked(sources[0], arguments.rank, ending),
        population=arguments.population,
        from_step=arguments.from_step,
        to_step=arguments.to_step,
        theme=theme(dark=True) if arguments.dark else None,
        title=title,
    )
    unit = "frames" if ending == ".gif" else "rows"
    with Crew() as crew, Interrupts() as interrupts, progress_bar("exporting", unit) as show:
        interrupts.watch(lambda: work(crew=crew, progress=show), crew.cancel)


def _on_show(snapshot: "Snapshot") -> dict[str, "Snapshot"]:
    """What the window compared when it saved, by label."""
    guests = dict(snapshot.comparison.guests)
    others = [name for name in snapshot.comparison.branches if name != snapshot.branch]
    chosen = [snapshot.branch, *others][: MAX_COMPARED - len(guests)]
    return {
        each.name: replace(snapshot, branch=each.name) for each in snapshot.branches if each.name in chosen
    } | guests


def _ranked(snapshot: "Snapshot", rank: int, ending: str) -> int:
    from evocore import Crew, Run

    if ending in (".gif", ".xlsx", ".csv"):
        raise InputError("--rank chooses the individual of a figure, or of a .json or .npz file.")
    ranking = Run(snapshot, Crew(1)).frame().ranking
    return int(ranking[whole_number("--rank", rank, 1, len(ranking)) - 1])


def _compared(first: "Snapshot", name: str) -> "Snapshot":
    from evocore import read_snapshot

    branches = [branch.name for branch in first.branches]
    if name in branches:
        return replace(first, branch=name)
    if Path(name).suffix.lower() != ".evo":
        raise unknown_name("branch", name, branches)
    return read_snapshot(name)

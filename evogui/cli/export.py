"""`evogui export`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from evocore.base.errors import unknown_name
from evogui.cli.interrupts import Interrupts
from evogui.cli.output import check_outputs
from evogui.cli.progress import progress_bar

if TYPE_CHECKING:
    from evocore.runs.snapshot import Snapshot


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snapshot", metavar="SNAPSHOT", help="a .evo file")
    parser.add_argument("--out", required=True, metavar="FILE", help="ending in .svg, .pdf, .png, .gif, .xlsx or .csv")
    help = "draw this view, or all; may be repeated (default: those that the window opens with)"
    parser.add_argument("--view", action="append", metavar="KEY", help=help)
    help = "add another branch of the snapshot, or another .evo file; may be repeated"
    parser.add_argument("--compare", action="append", default=[], metavar="BRANCH_OR_FILE", help=help)
    parser.add_argument("--dark", action="store_true", help="draw on a dark background")


def execute(arguments: argparse.Namespace) -> None:
    check_outputs({"--out": arguments.out}, arguments.snapshot)

    from evocore import Crew, read_snapshot
    from evogui.export import export
    from evogui.theme import theme

    first = read_snapshot(arguments.snapshot)
    sources = [first, *(_compared(first, name) for name in arguments.compare)]
    view = "all" if arguments.view == ["all"] else arguments.view
    colours = theme(dark=True) if arguments.dark else None
    unit = "frames" if Path(arguments.out).suffix.lower() == ".gif" else "rows"
    with Crew() as crew, Interrupts() as interrupts, progress_bar("exporting", unit) as show:
        interrupts.watch(
            lambda: export(sources, arguments.out, view=view, theme=colours, crew=crew, progress=show), crew.cancel
        )


def _compared(first: "Snapshot", name: str) -> "Snapshot":
    from evocore import read_snapshot

    branches = [branch.name for branch in first.branches]
    if name in branches:
        return replace(first, branch=name)
    if Path(name).suffix.lower() != ".evo":
        raise unknown_name("branch", name, branches)
    return read_snapshot(name)

"""What `evogui run` writes: it destroys nobody's work, and its own is never lost."""

import argparse
import os
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from evocore.base.errors import Cancelled, InputError
from evocore.base.files import SaveError, check_writable, make_folder
from evocore.base.outputs import SNAPSHOT_ENDING, free_name, holds_snapshot
from evogui.cli.interrupts import Interrupts
from evogui.cli.output import check_outputs
from evogui.cli.progress import progress_bar

if TYPE_CHECKING:
    from evocore.runs.run import Run

_QUIET_SECONDS = 1.0


def check_names(arguments: argparse.Namespace) -> None:
    """All that can be refused before there is a run."""
    if arguments.out is not None:
        if Path(arguments.out).suffix.lower() != SNAPSHOT_ENDING:
            raise InputError(f"--out writes a snapshot, so the name must end in .evo, not {arguments.out!r}.")
        check_writable(arguments.out)
    source = arguments.source if os.path.isfile(arguments.source) else None  # noqa: PTH113
    check_outputs({"--csv": arguments.csv}, source, arguments.out)


def check_replaceable(run: "Run", arguments: argparse.Namespace, reaching: int = 0) -> None:
    """Raise `SaveError` if `--out` holds work that the run lacks, even once it has come to the step `reaching`."""
    from evocore.runs.snapshot.overwriting import relation_to_file

    if arguments.out is None or arguments.force or not holds_snapshot(arguments.out):
        return
    advice = "Choose another name, or replace it with --force."
    try:
        relation = relation_to_file(run.snapshot(), arguments.out, reaching)
    except InputError as error:
        raise SaveError(f"{error} It may hold someone's work. {advice}") from None
    if relation.holds and not relation.continuation:
        raise SaveError(
            f"{arguments.out} holds {' and '.join(relation.holds)}, and this run does not continue it. {advice}"
        )


def write_files(run: "Run", arguments: argparse.Namespace, interrupts: Interrupts) -> None:
    """They could be written at the start. If one no longer can, the run is kept elsewhere."""
    saved = False
    try:
        if arguments.out:
            check_replaceable(run, arguments)  # A window may have saved there meanwhile.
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

"""The `evogui` command.

Each command is a module here with `configure(parser)` and `execute(arguments)`, which may return an exit status.
They import numba and Qt only inside `execute`, so that help and refusals are instant.
"""

import errno
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from evocore.base.errors import Cancelled, InputError
from evocore.base.files import SaveError
from evocore.base.log import log_file, logging_to_file
from evogui.cli.interrupts import INTERRUPTED
from evogui.cli.options import Parser
from evogui.cli.terminal import terminal

BAD_INPUT = 2
COMMANDS = {
    "presets": "List the experiments that are ready to run.",
    "run": "Evolve a population without a window.",
    "evaluate": "Test a plasticity population on fresh circles.",
    "sweep": "Run every combination of some settings over several seeds.",
    "reproduce": "Repeat both papers' experiments and write a report.",
    "export": "Write a snapshot as a figure, a GIF or a table, or one of its networks as arrays.",
    "lesson": "Check a lesson file for mistakes, or try it on many seeds.",
    "collect": "Gather a class's snapshots into tables and a figure.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    os.environ.pop("MPLBACKEND", None)  # A notebook names one that matplotlib may refuse here. Figures need none.
    with logging_to_file(), terminal() as out:
        status = _explained(list(sys.argv[1:] if argv is None else argv))
        out.flush()
        if out.error and out.error.errno == errno.ENOSPC:  # Otherwise the reader, such as `head`, has seen enough.
            print(f"evogui: Cannot print the result: {out.error.strerror}.", file=sys.stderr)
    return status or int(out.error is not None)


def _explained(words: list[str]) -> int:
    try:
        return _dispatch(words.copy())
    except (InputError, SaveError) as error:
        print(f"evogui: {error}", file=sys.stderr)
        return BAD_INPUT
    except (KeyboardInterrupt, Cancelled):
        print("evogui: Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except MemoryError:
        print("evogui: Out of memory. Try a smaller population or fewer steps.", file=sys.stderr)
        return 1
    except Exception as error:
        logging.getLogger(__name__).exception("Unexpected error in: evogui %s", " ".join(words))
        details = log_file() if os.path.isfile(log_file()) else "the lines above"  # noqa: PTH113
        print(f"evogui: Something went wrong: {error!r}. To report it, send {details}.", file=sys.stderr)
        return 1


def _dispatch(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = Parser(f"evogui {name}", COMMANDS[name])
    else:
        name = "window"
        commands = "\n".join(f"  {command:<12}{summary}" for command, summary in COMMANDS.items())
        epilog = f"commands, which need no display (evogui COMMAND --help says more):\n{commands}"
        parser = Parser("evogui", "Watch neural networks evolve. Without a command, this opens the window.", epilog)
    command = import_module(f"evogui.cli.{name}")
    command.configure(parser)
    return command.execute(parser.parse_args(words)) or 0

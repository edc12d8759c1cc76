"""`evogui-window.exe`: the command for a double-click, where there is no console to complain in."""

import io
from collections.abc import Sequence
from contextlib import redirect_stderr

from evogui import cli


def main(argv: Sequence[str] | None = None) -> int:
    with redirect_stderr(io.StringIO()) as complaints:
        status = cli.main(argv)
    if status in (1, cli.BAD_INPUT) and (reason := complaints.getvalue().rpartition("evogui: ")[2].strip()):
        from evogui.window.opening import refuse

        refuse(reason)
    return status

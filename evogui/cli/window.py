"""`evogui` without a command: the window."""

import argparse
import gc
import os
from pathlib import Path

from evocore.base.errors import InputError, unknown_name
from evogui.cli import COMMANDS, options
from evogui.cli.output import check_outputs


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from evocore.base.version import VERSION

        print(f"evogui {VERSION}")
        parser.exit()


def _snapshot(text: str) -> str:
    if text in COMMANDS:
        raise argparse.ArgumentTypeError(f"the command {text} must come before any option")
    if not Path(text).suffix and not os.path.exists(text):  # noqa: PTH110  (Path.exists raises on a long name.)
        hint = "A preset is opened with --preset NAME."
        raise argparse.ArgumentTypeError(f"{unknown_name('file or command', text, COMMANDS)} {hint}")
    return text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snapshot", nargs="?", type=_snapshot, metavar="SNAPSHOT", help="a .evo or .toml file to open")
    parser.add_argument("--preset", metavar="NAME", help="the experiment to start (evogui presets lists them)")
    options.add_seed(parser)
    parser.add_argument("--play", action="store_true", help="start evolving at once")
    parser.add_argument("--projector", action="store_true", help="full screen, with large type and bold marks")
    options.add_steps(parser, "take this many steps first")
    parser.add_argument("--screenshot", metavar="FILE.png", help="then save a picture of the window and quit")
    parser.add_argument("--manual", nargs="?", const="window", metavar="PAGE", help="open the manual too")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.snapshot is not None:
        if arguments.preset is not None:
            raise InputError(f"{arguments.snapshot} brings its own preset, so leave out --preset.")
        if arguments.seed is not None and Path(arguments.snapshot).suffix.lower() != ".toml":
            raise InputError(f"{arguments.snapshot} brings its own seed, so leave out --seed.")
    if arguments.screenshot is not None:
        if Path(arguments.screenshot).suffix.lower() != ".png":
            raise InputError(f"--screenshot writes PNG, so the name must end in .png, not {arguments.screenshot!r}.")
        check_outputs({"--screenshot": arguments.screenshot}, arguments.snapshot)

    gc.disable()  # Imports leave no garbage to find, and the window collects for itself.
    from evogui.window.launch import launch

    return launch(
        snapshot=arguments.snapshot,
        preset=arguments.preset,
        seed=arguments.seed,
        play=arguments.play,
        projector=arguments.projector,
        steps=arguments.steps,
        screenshot=arguments.screenshot,
        manual=arguments.manual,
    )

"""`evogui presets`."""

import argparse
from typing import TYPE_CHECKING

from evogui.cli import options
from evogui.cli.output import print_json, print_table

if TYPE_CHECKING:
    from evocore.model.presets import Preset


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="list this preset's settings instead")
    options.add_json(parser)


def execute(arguments: argparse.Namespace) -> None:
    from evocore.model.catalogue import preset, presets

    if arguments.name is not None:
        chosen = preset(arguments.name)
        print_json(_described(chosen)) if arguments.json else _print_settings(chosen)
    elif arguments.json:
        print_json([_described(each) for each in presets().values()])
    else:
        print_table((each.name, each.description) for each in presets().values())


def _described(preset: "Preset") -> dict[str, object]:
    return {
        "name": preset.name,
        "title": preset.title,
        "description": preset.description,
        "experiment": preset.experiment.name,
        "steps": preset.steps,
        "settings": preset.settings.model_dump(),
    }


def _print_settings(preset: "Preset") -> None:
    from evocore.model.settings import allowed

    settings = preset.settings
    print(f"{preset.title}: {preset.steps} {preset.experiment.step_name(settings)}s. {preset.description}\n")
    rows = [
        (name, getattr(settings, name), "assumed" if info.paper is None else info.paper, info.live, allowed(info))
        for name, info in settings.describe().items()
        if name not in settings.unavailable()
    ]
    print_table([("setting", "value", "paper", "live", "allowed"), *rows])

"""The parser, and the options that several commands share."""

import argparse
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from evocore.base.errors import InputError, unknown_name
from evocore.base.limits import MAX_SEED, MAX_STEPS
from evocore.base.typed_numbers import parse_whole


class _Once(argparse.Action):
    """argparse would silently keep only the last of two values."""

    given = False

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if self.given:
            raise InputError(f"{option_string} is given twice.")
        self.given = True
        setattr(namespace, self.dest, values)


class Parser(argparse.ArgumentParser):
    """Parses one command line, and raises `InputError` instead of printing the usage."""

    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, description=description, epilog=epilog, formatter_class=formatter, allow_abbrev=False)
        self.register("action", None, _Once)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        for word in args[: args.index("--")] if "--" in args else args:
            if word.startswith("--") and (option := word.partition("=")[0]) not in self._option_string_actions:
                raise unknown_name("option", option, self._option_string_actions)
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:].rstrip('.')}. See {self.prog} --help.")


def whole(low: int | None = None, high: int | None = None) -> Callable[[str], int]:
    """An argument's `type`: a whole number, such as `10000` or `1e4`. Without limits, its user checks the range."""

    def read(text: str) -> int:
        try:
            value = parse_whole(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        if low is not None and high is not None and not low <= value <= high:
            raise argparse.ArgumentTypeError(f"it must be from {low} to {high}, not {text}")
        return value

    return read


def assignments(option: str, texts: Iterable[str]) -> dict[str, str]:
    """The `KEY=VALUE` texts given with `option`, by key."""
    values: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise InputError(f"{option} takes KEY=VALUE without spaces, like population=50, not {text!r}.")
        if key in values:
            raise InputError(f"{option} gives {key} twice.")
        values[key] = value
    return values


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a preset's name, a TOML file of settings or a .evo snapshot")


def add_seed(parser: argparse.ArgumentParser, help: str = "the seed of a new run (default: 1)") -> None:
    parser.add_argument("--seed", type=whole(0, MAX_SEED), metavar="N", help=help)


def add_steps(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--steps", type=whole(0, MAX_STEPS), metavar="N", help=help)


def add_set(parser: argparse.ArgumentParser) -> None:
    """Read it with `assignments("--set", arguments.set)`."""
    help = "change a setting; may be repeated (evogui presets NAME lists them)"
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=help)


def add_threads(parser: argparse.ArgumentParser) -> None:
    help = "how many cores to use (default: all); results do not depend on it"
    parser.add_argument("--threads", type=whole(), metavar="N", help=help)


def add_workers(parser: argparse.ArgumentParser) -> None:
    """`--workers` and `--scheduler`, of which only one may be given."""
    where = parser.add_mutually_exclusive_group()
    help = "how many runs to compute at once, on threads (default: one for each core)"
    where.add_argument("--workers", type=whole(), metavar="N", help=help)
    where.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask scheduler's workers instead")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")

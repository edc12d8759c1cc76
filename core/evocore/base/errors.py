"""The errors that callers are expected to handle."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something a user typed or opened is wrong. The message names the cause and is fit to show as it is."""


class Cancelled(Exception):
    """The crew was cancelled, and the unfinished step was dropped."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped name, pointing to the nearest right one."""
    names = list(dict.fromkeys(known))
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    advice = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(names)}."
    return InputError(f"Unknown {kind} {name!r}. {advice}")

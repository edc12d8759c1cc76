"""How large a job may be. Each limit is far above real use; past it the refusal comes before any work."""

from numbers import Integral

from evocore.base.errors import InputError

MAX_SEED = 2**63 - 1
MAX_STEPS = 5_000_000
MAX_BRANCHES = 100
MAX_COMPARED = 4
MAX_CHANGES = 30_000
"""Over all the branches of a run."""
MAX_NAME = 200
MAX_NOTES = 100_000
MAX_ANSWERS = 500
MAX_QUESTION = 2000
MAX_ANSWER = 10_000
MAX_ANSWERS_TEXT = 200_000
"""Characters, over all the answers of a snapshot and their questions."""
MAX_SWEEP_RUNS = 10_000
MAX_CLASS_FILES = 20_000
MAX_HAND_IN_BYTES = 300 * 10**6
"""Unpacked. A larger snapshot is listed, and can be opened by itself."""
USUAL_REPLAY_SECONDS = 600
"""For verifying one hand-in, as its experiment estimates them on one core."""
MAX_SETTINGS_BYTES = 10**6
MAX_TEXT_BYTES = 32 * 10**6
"""For all the different texts that the settings of a run have held."""
MAX_HISTORY_BYTES = 2 * 10**9
MAX_POPULATIONS_BYTES = 6 * 10**9
"""For the present and the last of every branch."""
MAX_SNAPSHOT_BYTES = 16 * 10**9
"""Enough for a run at all the limits above, and those compared with it."""


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as a plain int, or an `InputError` if it is anything but a whole number in range."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def short_text(name: str, text: str, most: int) -> str:
    """`text`, or an `InputError` if a file could not hold it."""
    if len(text) > most:
        raise InputError(f"{name} must be at most {most} characters long, not {len(text)}.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{name} holds a broken character.") from None
    return text

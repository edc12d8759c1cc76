"""Lists of values as people type them, where a comma may separate two values or be a decimal comma."""

import re
from itertools import pairwise

from evocore.base.errors import InputError

COMMA_ADVICE = "Commas separate values. Write decimals with a point (0.05,0.1), or use semicolons (0,05;0,1)."


def split_values(name: str, text: str, numbers: bool = True) -> list[str]:
    """Semicolons separate the values if there are any, and otherwise commas do. Raises `InputError`."""
    values = [part.strip() for part in (text.strip().removesuffix(";").split(";") if ";" in text else text.split(","))]
    if not all(values):
        raise InputError(f"{name}: a value is missing in {text!r}.")
    if numbers and ";" not in text and any(re.match(r"0\d", value) for value in values[1:]):
        raise InputError(f"{name}: {text!r} seems to have a comma inside a number. {COMMA_ADVICE}")
    return values


def may_hold_decimal_comma(text: str) -> bool:
    """Whether a list of fractional values that was split at its commas, like `0,5`, could be read another way."""
    if ";" in text or "." in text:
        return False
    return any(left.strip().isdigit() and right[:1].isdigit() for left, right in pairwise(text.split(",")))

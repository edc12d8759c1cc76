"""Lists of values as people type them, where a comma may separate two values or be a decimal comma."""

import re
from decimal import Decimal
from itertools import pairwise

from evocore.base.errors import InputError
from evocore.base.limits import MAX_SWEEP_RUNS
from evocore.base.typed_numbers import parse_exact, parse_whole

COMMA_ADVICE = "Commas separate values. Write decimals with a point (0.05,0.1), or use semicolons (0,05;0,1)."
_RANGE_ADVICE = "Write a range as FROM:TO:STEP, like 0:1:0.25, or with a factor, like 0.001:1:x10"
_ONE_RANGE = re.compile(r"[^:,]*(,\d[^:,]*)?:[^:,]*,\d[^:,]*:[^:,]*(,\d[^:,]*)?")
"""A comma in a range's middle number can only be a decimal comma."""
_TIMES = ("x", "X", "×", "*")


def listed_values(name: str, text: str, kind: type) -> list[str]:
    """The values of a setting of that kind, with its ranges written out. Raises `InputError`."""
    if kind not in (int, float) or ":" not in text:
        return split_values(name, text, kind in (int, float))
    parts = [text] if ";" not in text and _ONE_RANGE.fullmatch(text) else split_values(name, text)
    values: list[str] = []
    try:
        if kind is float and len(parts) > 1 and may_hold_decimal_comma(text):
            raise InputError(f"its commas could be read in two ways. {COMMA_ADVICE.removesuffix('.')}")
        for part in parts:
            if ":" in part:  # The control may be named first, and need not be left out of the range.
                taken = set(map(parse_exact, values))
                values += [f"{value:f}" for value in _range(part, kind is int) if value not in taken]
            else:
                values.append(part)
            if len(values) > MAX_SWEEP_RUNS:
                raise InputError(f"it has more than {MAX_SWEEP_RUNS} values")
    except InputError as error:
        raise InputError(f"{name}: cannot read {text!r}: {error}.") from None
    return values


def _range(text: str, whole: bool) -> list[Decimal]:
    """In decimal arithmetic, so that each value is the very one that typing it gives. Both ends belong to it."""

    def read(number: str) -> Decimal:
        return Decimal(parse_whole(number)) if whole else parse_exact(number)

    parts = [part.strip() for part in text.split(":")]
    if whole and len(parts) == 2:
        parts.append("1")
    if len(parts) != 3:
        raise InputError(f"a range has three numbers. {_RANGE_ADVICE}")
    first, last, by_factor = read(parts[0]), read(parts[1]), parts[2].startswith(_TIMES)
    low, high = sorted((first, last))
    if by_factor:
        step = parse_exact(parts[2][1:])
        if low <= 0 or step <= 0:
            raise InputError("a range with a factor needs numbers above 0")
    else:
        step = read(parts[2])
    values = [first]
    while len(values) <= MAX_SWEEP_RUNS:
        if by_factor:
            following = values[-1] * step if (step > 1) == (last > first) else values[-1] / step
        else:
            following = values[-1] + step.copy_sign(last - first)
        if following == values[-1] or not low <= following <= high:
            break
        values.append(following)
    if len(values) == 1:  # Such as FROM:STEP:TO, which other programs take.
        raise InputError(f"its step does not lead from {parts[0]} towards {parts[1]}. {_RANGE_ADVICE}")
    return [value.normalize() for value in values]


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
    if ";" in text or "." in text or _ONE_RANGE.fullmatch(text):
        return False
    return any(left.strip().isdigit() and right[:1].isdigit() for left, right in pairwise(text.split(",")))

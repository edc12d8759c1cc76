"""Numbers as people type them, read alike in every locale."""

import re
from decimal import Decimal

from evocore.base.errors import InputError

_NUMBER = re.compile(r"(?P<value>[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?0*\d{1,2})?)\s*(?P<percent>%?)")
_LONGEST = 100
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+")


def parse_exact(text: str, examples: str = "0.05, 0,05, 5% or 5e-2") -> Decimal:
    """The number as it is written, before any rounding to binary."""
    if len(text) > _LONGEST:
        raise InputError(f"a number has at most {_LONGEST} characters, not {len(text)}")
    match = _NUMBER.fullmatch(text.strip().replace("−", "-"))
    if match is None:
        raise InputError(f"{text!r} is not a number; write it like {examples}")
    value = Decimal(match["value"].replace(",", "."))
    return value / 100 if match["percent"] else value


def parse_number(text: str) -> float:
    """Read `0.05`, `0,05`, `5%` and `5e-2` as the very same float."""
    return float(parse_exact(text)) + 0.0  # No negative zero.


def parse_whole(text: str) -> int:
    """Read a whole number. `1,000` and `1.000` are refused: each is one in some countries and a thousand in others."""
    if _GROUPED.fullmatch(text.strip()):
        raise InputError(f"{text!r} is ambiguous; write it without a separator, like {re.sub('[.,]', '', text)}")
    value = parse_exact(text, "20 or 1000")
    if value != value.to_integral_value():
        raise InputError(f"{text!r} is not a whole number")
    return int(value)

"""A value that a statistic is to pass, such as `error_where<20`."""

import operator
import re
import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from evocore.base.errors import InputError, unknown_name
from evocore.base.typed_numbers import parse_number
from evocore.model.experiment import Experiment, Rows

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_FORM = re.compile(r"([^<>=]+)([<>]=?)([^<>=]+)")


@dataclass(frozen=True)
class Threshold:
    statistic: str
    relation: str
    """One of <, <=, > and >=."""
    value: float

    @staticmethod
    def parse(text: str, experiment: Experiment[Any]) -> "Threshold":
        """Read it as a user typed it. Raises `InputError`."""
        match = _FORM.fullmatch(text.replace("≤", "<=").replace("≥", ">=").strip().strip("'\"“”"))
        if match is None:
            raise InputError(
                f"{reprlib.repr(text)} does not say when to stop. Write a statistic, one of < <= > >=, and a number, "
                f'like "{experiment.headline}<20".'
            )
        statistic = match[1].strip().lower().replace("-", "_")
        try:
            threshold = Threshold(statistic, match[2], parse_number(match[3].strip()))
        except InputError as error:
            raise InputError(f"When to stop: {error}.") from None
        threshold._column(experiment)
        return threshold

    def __str__(self) -> str:
        return f"{self.statistic} {self.relation} {self.value!r}".removesuffix(".0")

    def first(self, rows: Rows, experiment: Experiment[Any]) -> int | None:
        """The index of the first row that qualifies."""
        passing = np.flatnonzero(_RELATIONS[self.relation](rows[:, self._column(experiment)], self.value))
        return int(passing[0]) if len(passing) else None

    def _column(self, experiment: Experiment[Any]) -> int:
        if self.statistic not in experiment.columns:
            raise unknown_name("statistic", self.statistic[:100], experiment.columns)
        return experiment.columns.index(self.statistic)

"""Mistakes in a lesson file, each tied to its line."""

from collections.abc import Iterator
from contextlib import contextmanager

from evocore.base.errors import InputError


class LessonError(InputError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line = line


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Blame this line for any `InputError`."""
    try:
        yield
    except InputError as error:
        raise LessonError(line, str(error).removesuffix(".") + "." * (not str(error).endswith("?"))) from None

"""What one run may hold. It is checked as the run grows, so whatever has been made can be saved and opened."""

from collections.abc import Sequence

from evocore.base.errors import InputError
from evocore.base.limits import MAX_BRANCHES, MAX_CHANGES, MAX_HISTORY_BYTES, MAX_POPULATIONS_BYTES, MAX_TEXT_BYTES
from evocore.runs.branch import Branch
from evocore.runs.frozen_state import state_bytes
from evocore.runs.history import distinct_rows


def check_another_branch(branches: Sequence[Branch]) -> None:
    # Each may come to need a present and a last population of its own.
    most = min(MAX_BRANCHES, MAX_POPULATIONS_BYTES // max(1, 2 * state_bytes(branches[0].state)))
    if len(branches) >= most:
        kind = "A run" if most == MAX_BRANCHES else "A run with a population this large"
        raise InputError(f"{kind} holds at most {most} branches. Delete one first.")


def check_changes(branches: Sequence[Branch]) -> None:
    if sum(len(branch.log.changes) for branch in branches) > MAX_CHANGES:
        raise InputError(f"A run logs at most {MAX_CHANGES} changes. Delete a branch or start a new run.")


def check_texts(branches: Sequence[Branch]) -> None:
    values = {*branches[0].log.first.model_dump().values()}
    values.update(change.value for branch in branches for change in branch.log.changes)
    try:
        size = sum(len(value.encode()) for value in values if isinstance(value, str))
    except UnicodeEncodeError:
        raise InputError("A setting holds a broken character.") from None
    if size > MAX_TEXT_BYTES:
        raise InputError(
            f"The settings of a run hold at most {MAX_TEXT_BYTES / 1e6:g} MB of text, counting their earlier values. "
            "Delete a branch or start a new run."
        )


def check_more_steps(branches: Sequence[Branch], steps: int, columns: int) -> None:
    most = MAX_HISTORY_BYTES // max(1, 8 * columns)
    histories = [branch.history for branch in branches]
    if steps and sum(map(len, histories)) + steps > most and distinct_rows(histories) + steps > most:
        raise InputError(f"The branches of this run hold at most {most} steps between them. Delete one first.")

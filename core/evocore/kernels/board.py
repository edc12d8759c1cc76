"""How the threads of a crew share out work inside a kernel.

A task is a block of networks, and its work may come in several legs. Any free thread takes the next leg of any
block that nobody holds, so seven blocks keep two threads busy to the end.

Work may also come in rounds, with an interval before and after each, such as selection, that one thread does alone.
No thread leads, and none waits for one that holds nothing, so a single thread can finish it all.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic

from evocore.kernels.compiling import Array, helper
from evocore.kernels.numba_internals import element_address

CANCELLED, CURSOR, INTERVALS, PROGRESS = range(4)
"""A board's cells. From `INTERVALS` on, each task has twice its finished legs, plus one while it is held."""
INTERVAL, NOTHING = INTERVALS - PROGRESS, -2
"""In place of a task."""
_PATIENCE = 300_000
"""How many cells a thread reads in vain, for about a third of a millisecond, before it offers its core to others."""


def _compare_and_swap(_: Any, board: Any, cell: Any, old: Any, new: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        outcome = builder.cmpxchg(
            element_address(context, builder, board, *values[:2]), values[2], values[3], "seq_cst"
        )
        return builder.extract_value(outcome, 1)

    return types.boolean(board, types.int64, types.int64, types.int64), emit


def _atomic_load(_: Any, board: Any, cell: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load_atomic(element_address(context, builder, board, *values[:2]), "seq_cst", 8)

    return types.int64(board, types.int64), emit


_swap, _read = intrinsic(_compare_and_swap), intrinsic(_atomic_load)


@helper
def claim(board: Array, tasks: int, legs: int) -> tuple[int, int]:
    """A task and its next leg, to `release` when done; or `NOTHING` when this thread is no longer needed."""
    task = board[CURSOR]  # Only a hint, so races on it do no harm.
    for _ in range(0 if _read(board, CANCELLED) else tasks):
        task = task if task < tasks else 0
        progress = _read(board, PROGRESS + task)
        if progress < 2 * legs and _hold(board, task, progress):
            board[CURSOR] = task + 1
            return task, progress // 2
        task += 1
    return NOTHING, 0


@helper
def claim_in_rounds(board: Array, tasks: int, legs: int, rounds: int) -> tuple[int, int]:
    """Like `claim`, with `legs` in each round, numbered on through all of them. It may be `INTERVAL` and its number.

    It is also `NOTHING` after a long wait, and `Crew.share_rounds` then calls the kernel again.
    """
    for _ in range(1 + _PATIENCE // tasks):
        progress = _read(board, INTERVALS)
        begun = progress // 2
        if begun > rounds or _read(board, CANCELLED):
            break
        task, leg = claim(board, tasks, begun * legs)
        if task != NOTHING:
            return task, leg
        if _all_finished(board, tasks, begun * legs) and _hold(board, INTERVAL, progress):
            return INTERVAL, begun
    return NOTHING, 0


@helper
def release(board: Array, task: int, leg: int) -> None:
    _swap(board, PROGRESS + task, 2 * leg + 1, 2 * leg + 2)


@helper
def _hold(board: Array, task: int, progress: int) -> bool:
    return progress % 2 == 0 and _swap(board, PROGRESS + task, progress, progress + 1)


@helper
def _all_finished(board: Array, tasks: int, legs: int) -> bool:
    for task in range(tasks):  # noqa: SIM110  (numba has no generators here.)
        if _read(board, PROGRESS + task) < 2 * legs:
            return False
    return True

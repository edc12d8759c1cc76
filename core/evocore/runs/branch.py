"""One line of a run's history."""

from dataclasses import dataclass, field, replace
from itertools import count

from evocore.base.errors import InputError
from evocore.base.limits import MAX_NAME, short_text
from evocore.model.experiment import State
from evocore.runs.change_log import ChangeLog
from evocore.runs.history import History

_lineages = count(1)


@dataclass(eq=False)
class Branch:
    name: str
    log: ChangeLog
    history: History
    checkpoints: dict[int, State]
    """By step; always 0, `step` and `last_step`. Branches hold the very same objects for their common past."""
    step: int = 0
    replay_from: int = 0
    """Earlier steps came from other arithmetic, so replaying them would not repeat the history."""
    lineage: int = field(init=False, default_factory=_lineages.__next__)

    @property
    def last_step(self) -> int:
        return len(self.history.rows) - 1

    @property
    def state(self) -> State:
        return self.checkpoints[self.step]

    def copy(self) -> "Branch":
        """An independent twin, which shares the read-only arrays."""
        return replace(self, history=History(self.history.rows), checkpoints=dict(self.checkpoints))

    def offshoot(self, name: str) -> "Branch":
        """A new branch with this one's past and present, and no future."""
        return Branch(
            name,
            self.log.before(self.step + 1),
            History(self.history.rows[: self.step + 1]),
            {step: state for step, state in self.checkpoints.items() if step <= self.step},
            self.step,
            min(self.replay_from, self.step),
        )


def branch_name(text: str) -> str:
    """`text` without the spaces around it, or an `InputError` if it cannot name a branch."""
    name = short_text("A branch's name", text.strip(), MAX_NAME)
    if len(name.splitlines()) != 1:
        raise InputError("A branch's name must be one line of text.")
    return name


def frozen(state: State) -> State:
    for array in state.values():
        array.flags.writeable = False
    return state

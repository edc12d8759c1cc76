"""One line of a run's history."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from evocore.base.errors import InputError
from evocore.base.limits import MAX_NAME, short_text
from evocore.runs.change_log import ChangeLog
from evocore.runs.frozen_state import FrozenState
from evocore.runs.history import History

new_lineage = count(1).__next__


@dataclass(frozen=True, eq=False)
class Branch:
    name: str
    log: ChangeLog
    history: History
    checkpoints: Mapping[int, FrozenState]
    """By step; always 0, `step` and `last_step`. Branches hold the very same objects for their common past."""
    step: int = 0
    replay_from: int = 0
    """Earlier steps came from other arithmetic, so replaying them would not repeat the history."""
    lineage: int = field(default_factory=new_lineage)

    @property
    def last_step(self) -> int:
        return len(self.history) - 1

    @property
    def state(self) -> FrozenState:
        return self.checkpoints[self.step]

    @property
    def landmarks(self) -> tuple[FrozenState, ...]:
        """The checkpoints that it cannot do without."""
        return self.checkpoints[0], self.state, self.checkpoints[self.last_step]

    def nearest_checkpoint(self, step: int) -> int:
        return min(self.checkpoints, key=lambda stored: (abs(stored - step), stored))

    def offshoot(self, name: str) -> "Branch":
        """A new branch with this one's past and present, and no future."""
        return Branch(
            name,
            self.log.before(self.step + 1),
            self.history.cut(self.step + 1),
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

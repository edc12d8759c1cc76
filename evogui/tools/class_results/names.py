"""What the Class page calls each hand-in, and what it leaves out while names are hidden."""

import hashlib
import re
from dataclasses import replace

from evocore.runs.authors import one_line
from evocore.runs.snapshot import ComparedRuns, Snapshot
from evocore.studies.collecting.hand_ins import HandIn
from evocore.studies.collecting.results import ClassResults


class Names:
    def __init__(self, results: ClassResults, hidden: bool) -> None:
        self.hidden = hidden
        self._numbers = {each.place: number for number, each in enumerate(sorted(results.hand_ins, key=_lot), 1)}

    def of(self, hand_in: HandIn) -> str:
        if self.hidden:
            return f"Hand-in {self._numbers.get(hand_in.place, 0)}"
        return (hand_in.work and hand_in.work.author) or one_line(hand_in.place.name)

    def file_of(self, hand_in: HandIn) -> str:
        """Unlike an author, it tells any two apart."""
        parts = hand_in.place.parts
        return self.of(hand_in) if self.hidden else one_line("/".join(parts[1:] or parts))

    def quoted(self, hand_in: HandIn, text: str) -> str:
        """Students sign their answers."""
        words = re.findall(r"\w{2,}", hand_in.work.author) if self.hidden and hand_in.work else ()
        return re.sub(rf"\b({'|'.join(words)})\b", "…", text, flags=re.IGNORECASE) if words else text

    def shown(self, hand_in: HandIn, snapshot: Snapshot) -> Snapshot:
        """The run for the window. It always has an author, so that it is never taken for the teacher's own."""
        if not self.hidden:
            return replace(snapshot, author=snapshot.author or "an unnamed student")
        names = {branch.name: f"Branch {number}" for number, branch in enumerate(snapshot.branches, 1)}
        return Snapshot(
            snapshot.preset,
            snapshot.experiment,
            snapshot.seed,
            tuple(replace(branch, name=names[branch.name]) for branch in snapshot.branches),
            names[snapshot.branch],
            comparison=ComparedRuns(tuple(names[name] for name in snapshot.comparison.branches)),
            author=self.of(hand_in),
        )


def _lot(hand_in: HandIn) -> bytes:
    """The order of the alphabet would give names away."""
    return hashlib.sha256(repr(hand_in.place.parts).encode()).digest()

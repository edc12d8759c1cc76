"""What the Class page calls each hand-in, and what it leaves out while names are hidden."""

import hashlib
import re
import unicodedata
from dataclasses import replace

from evocore.runs.authors import one_line, unaccented
from evocore.runs.snapshot import ComparedRuns, Snapshot
from evocore.studies.collecting.hand_ins import HandIn
from evocore.studies.collecting.results import ClassResults

_WORD, _SEED = re.compile(r"\w{2,}"), re.compile(r"\d{9}")


class Names:
    def __init__(self, results: ClassResults, hidden: bool) -> None:
        self.hidden = hidden
        self._numbers = {each.place: number for number, each in enumerate(sorted(results.hand_ins, key=_lot), 1)}
        self._everyones = {word for work in results.works.values() for word in _words(work.author)}

    def order(self, hand_in: HandIn) -> int:
        """Among rows that sort alike, which would otherwise stand in the order of their names."""
        return self._numbers[hand_in.place] * self.hidden

    def of(self, hand_in: HandIn) -> str:
        if self.hidden:
            return f"Hand-in {self._numbers.get(hand_in.place, 0)}"
        return (hand_in.work and hand_in.work.author) or one_line(hand_in.place.name)

    def file_of(self, hand_in: HandIn) -> str:
        """Unlike an author, it tells any two apart."""
        parts = hand_in.place.parts
        return self.of(hand_in) if self.hidden else one_line("/".join(parts[1:] or parts))

    def quoted(self, hand_in: HandIn, text: str) -> str:
        """Students sign their answers, quote their seeds and name their neighbours. "Will" is a name, "will" not."""
        own = _words(hand_in.work.author) if hand_in.work else set()

        def blanked(found: re.Match[str]) -> str:
            word, plain = found[0], unaccented(found[0])
            telling = plain in own or (plain in self._everyones and not word.islower()) or _SEED.fullmatch(word)
            return "…" if telling else word

        return _WORD.sub(blanked, unicodedata.normalize("NFC", text)) if self.hidden else text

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


def _words(name: str) -> set[str]:
    """A short number is more likely a result than part of a name."""
    return {unaccented(word) for word in _WORD.findall(name) if not word.isdigit() or len(word) > 4}


def _lot(hand_in: HandIn) -> bytes:
    """The order of the alphabet would give names away."""
    return hashlib.sha256(repr(hand_in.place.parts).encode()).digest()

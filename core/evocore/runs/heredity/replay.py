"""Going through a branch's past again, with a diary, without touching the run."""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evocore.base.errors import InputError
from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Progress, Rows, State
from evocore.model.heredity import Diary
from evocore.model.settings import Settings
from evocore.runs.checkpoints import capacity
from evocore.runs.heredity.parents import heredity_of
from evocore.runs.snapshot import Snapshot

DIARY_BYTES = 64 * 10**6
"""For the passage in hand. States that are kept on the way to it may take half as much."""
_BATCH_SECONDS = 0.05
_MOST_PIECES = 32


class Wanted(NamedTuple):
    """The arrays of the state to keep at every step, and those to keep at each multiple of `stride`."""

    always: Collection[str] = ()
    sometimes: Collection[str] = ()
    stride: int = 2**62


class Passage(NamedTuple):
    """The steps after `start`, with a row of `parents` each. `arrays` begin with one more row, for `start` itself."""

    start: int
    parents: Array
    arrays: dict[str, Array]
    samples: dict[int, State]


class Replay:
    """Of a snapshot's present branch. Raises `InputError` if the experiment has no heredity."""

    def __init__(self, snapshot: Snapshot, earlier: "Replay | None" = None) -> None:
        """It takes over the states that an `earlier` replay visited, if that was of the same branch."""
        self.experiment, self.seed = snapshot.experiment, snapshot.seed
        self.heredity = heredity_of(snapshot.experiment)
        self.branch = snapshot.present
        self.genes = self.heredity.genes(self.branch.log.first)
        self.measures = self.heredity.measures(self.branch.log.first)
        self.population = len(self.branch.state["cost"])
        self.step_name = self.experiment.step_name(self.branch.log.first)
        same = earlier and earlier.branch.lineage == self.branch.lineage
        self.visited: dict[int, State] = earlier.visited if earlier and same else {}
        """A few states near the last one asked for. The dict is replaced, never changed, so threads may share it."""

    def state_at(self, step: int, crew: Crew, progress: Progress | None = None) -> State:
        known = self.visited | dict(self.branch.checkpoints)
        first = at = max(each for each in known if each <= step)
        state = known[at]
        while at < step:  # Going half of the way each time leaves states from which a walk backwards is quick.
            end = min((at + step + 1) // 2, self._batch_end(at, step))
            state, at = self.advance(state, at, end, crew), end
            self.remember(at, state)
            if progress:
                progress(at - first, step - first)
        return state

    def remember(self, step: int, state: State) -> None:
        states = self.visited | {step: state}
        nearest = sorted(states, key=lambda each: abs(each - step))[: capacity(state, DIARY_BYTES // 2)]
        self.visited = {each: states[each] for each in nearest}

    def advance(self, state: State, start: int, end: int, crew: Crew) -> State:
        """Within one entry of the change log."""
        self.check_replayable(start)
        state, rows = self.experiment.advance(state, self.branch.log.at(start), self.seed, start, end - start, crew)
        self._check_rows(start, rows)
        return state

    def forwards(
        self,
        state: State,
        start: int,
        end: int,
        wanted: Wanted,
        crew: Crew,
        altered: Callable[[Settings], Settings] | None = None,
    ) -> Iterator[Passage]:
        """In short passages. With `altered` settings, it is what would have happened instead."""
        self.check_replayable(start)
        longest = max(1, self._longest(state, wanted) // 16)
        while start < end:
            stop = min(self._batch_end(start, end), start + longest, start + wanted.stride - start % wanted.stride)
            settings = self.branch.log.at(start)
            passage = self._blank(state, start, stop, wanted)
            state, rows = self._fill(passage, state, altered(settings) if altered else settings, crew)
            if not altered:
                self._check_rows(start, rows)
            if stop % wanted.stride == 0:
                passage.samples[stop] = {name: state[name] for name in wanted.sometimes}
            yield passage
            start = stop

    def backwards(self, end: int, wanted: Wanted, crew: Crew, progress: Progress | None = None) -> Iterator[Passage]:
        """All steps up to `end`, the last passage first. Each is replayed once, unless checkpoints are far apart."""
        self.check_replayable(0)
        known = self.visited | dict(self.branch.checkpoints)
        done, total = 0, end

        def report(steps: int) -> None:
            nonlocal done
            done += steps
            if progress:
                progress(done, total)

        def between(state: State, start: int, stop: int) -> Iterator[Passage]:
            nonlocal total
            needed = -(-(stop - start) // self._longest(state, wanted))
            if needed == 1:
                passages = []
                for passage in self.forwards(state, start, stop, wanted, crew):
                    passages.append(passage)
                    report(len(passage.parents))
                yield from reversed(passages)
                return
            pieces = min(needed, _MOST_PIECES, max(2, capacity(state, DIARY_BYTES // 2)))
            edges = [start + (stop - start) * piece // pieces for piece in range(pieces + 1)]
            states, total = [state], total + edges[-2] - start
            for first, last in pairwise(edges[:-1]):
                states.append(self._skip(states[-1], first, last, crew, report))
            while states:
                yield from between(states.pop(), edges[len(states)], edges[len(states) + 1])

        for start, stop in reversed(list(pairwise([*sorted(step for step in known if step < end), end]))):
            yield from between(known[start], start, stop)

    def check_replayable(self, start: int) -> None:
        if start < self.branch.replay_from:
            raise _other_arithmetic(self.branch.replay_from)

    def _check_rows(self, start: int, rows: Rows) -> None:
        if not self.branch.history.agrees(start + 1, rows[: max(0, self.branch.last_step - start)]):
            raise _other_arithmetic(start + len(rows))

    def _skip(self, state: State, start: int, end: int, crew: Crew, report: Callable[[int], None]) -> State:
        while start < end:
            stop = self._batch_end(start, end)
            state = self.advance(state, start, stop, crew)
            report(stop - start)
            start = stop
        return state

    def _batch_end(self, start: int, end: int) -> int:
        batch = max(1, int(_BATCH_SECONDS / self.experiment.step_seconds(self.branch.log.at(start))))
        return min(end, start + batch, self.branch.log.next_change(start) or end)

    def _longest(self, state: State, wanted: Wanted) -> int:
        """How many steps fit into the diary's budget."""
        always, sometimes = (sum(state[name].nbytes for name in names) for names in wanted[:2])
        return max(1, int(DIARY_BYTES / (8 * self.population + always + sometimes / wanted.stride)))

    def _blank(self, state: State, start: int, end: int, wanted: Wanted) -> Passage:
        arrays = {name: np.repeat(state[name][None], end - start + 1, axis=0) for name in wanted.always}
        return Passage(start, np.empty((end - start, self.population, 2), np.int32), arrays, {})

    def _fill(self, passage: Passage, state: State, settings: Settings, crew: Crew) -> tuple[State, Rows]:
        crew.check()
        diary = Diary(passage.parents, {name: array[1:] for name, array in passage.arrays.items()})
        if result := self.heredity.advance_with_diary(state, settings, self.seed, passage.start, crew, diary):
            return result
        rows = []
        for page, step in enumerate(range(passage.start, passage.start + len(diary.parents))):
            diary.parents[page] = self.heredity.parents(state, settings, self.seed, step)
            state, row = self.experiment.advance(state, settings, self.seed, step, 1, crew)
            rows.append(row)
            for name, array in diary.arrays.items():
                array[page] = state[name]
        return state, np.concatenate(rows)


def _other_arithmetic(step: int) -> InputError:
    return InputError(
        f"Who descends from whom is found by replay, and the steps before {step} cannot be replayed, because they were "
        "computed with other arithmetic."
    )

"""A whole class's hand-ins, and the tables that are made of them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, median

from evocore.base.files import AnyPath, make_folder
from evocore.base.outputs import unedited_name
from evocore.runs.snapshot.answers import Answer, count_given, natural_order
from evocore.runs.tables import FORMATS, write_table
from evocore.studies.collecting.hand_ins import HandIn, Work
from evocore.studies.collecting.places import Place
from evocore.studies.collecting.replaying import Outcome

_FIRST_COLUMNS = ("file", "author", "title", "preset", "seed", "step", "digest", "verified", "same_as")
_CHECK_COLUMNS = ("identical", "check", "detail")
_REPLAYED = (Outcome.REPEATS, Outcome.DIFFERS, Outcome.NOT_REPLAYABLE)
_MORE_COLUMNS = (
    *("folder", "same_as_folder", "experiment", "branch", "branches", "last_step"),
    *("departures", "changed", "answers", "notes"),
)


@dataclass(frozen=True, eq=False)
class Question:
    """Lessons of one title that word a question differently have asked two questions."""

    lesson: str
    key: str
    text: str
    kind: str
    answers: Sequence[tuple[HandIn, Answer]]

    @property
    def tally(self) -> list[tuple[str, bool | None, int]]:
        """Each different answer, whether it was right, and how many hand-ins have it; the commonest first."""
        counts = Counter((answer.text, answer.right) for _, answer in self.answers)
        return sorted(((*given, count) for given, count in counts.items()), key=lambda each: (-each[2], each[0]))

    @property
    def values(self) -> list[float]:
        """The numbers that were measured."""
        return [value for _, answer in self.answers if (value := measured(answer)) is not None]


def measured(answer: Answer) -> float | None:
    """None unless a lesson measured it, and it is a number that can be drawn."""
    with suppress(ValueError):
        if answer.kind == "measured" and ((size := abs(float(answer.text))) == 0 or 1e-100 < size < 1e100):
            return float(answer.text)
    return None


class ClassResults:
    def __init__(self, hand_ins: Iterable[HandIn], other_files: Iterable[Place] = ()) -> None:
        self.hand_ins = sorted(hand_ins, key=lambda each: each.place.order)
        """In order of name, those that could not be read included."""
        self.other_files = sorted(other_files, key=lambda place: place.parts)
        """Those that are no snapshots and were not meant to be, such as figures and essays."""

    def updated(self, fresh: Iterable[HandIn]) -> "ClassResults":
        """With these in the place of those that were read from the same files."""
        return ClassResults({each.place: each for each in (*self.hand_ins, *fresh)}.values(), self.other_files)

    @cached_property
    def works(self) -> dict[HandIn, Work]:
        """Of those that could be read."""
        return {each: each.work for each in self.hand_ins if each.work}

    @property
    def replayed(self) -> list[HandIn]:
        return [each for each in self.hand_ins if each.check.outcome in _REPLAYED]

    @cached_property
    def twins(self) -> dict[HandIn, list[HandIn]]:
        """For each that shares its population, all who have it. Nothing tells which of them came first."""
        alike: dict[str, list[HandIn]] = {}
        for each, work in self.works.items():
            alike.setdefault(work.digest, []).append(each)
        return {each: alike[work.digest] for each, work in self.works.items() if len(alike[work.digest]) > 1}

    @cached_property
    def same_as(self) -> dict[HandIn, HandIn]:
        """For each whose population an earlier one has too, the first of those."""
        return {each: alike[0] for each, alike in self.twins.items() if alike[0] is not each}

    @cached_property
    def questions(self) -> list[Question]:
        asked: dict[tuple[str, str, str, str], list[tuple[HandIn, Answer]]] = {}
        for each, work in self.works.items():
            for answer in work.answers:
                asked.setdefault((*answer.place, answer.question, answer.kind), []).append((each, answer))
        return [Question(*key, asked[key]) for key in sorted(asked, key=lambda key: [*map(natural_order, key)])]

    def summary(self) -> str:
        """Such as "60 hand-ins: 58 replay exactly, 1 differs, 1 unreadable. 2 are identical to another"."""
        counts, total = Counter(each.check.outcome for each in self.hand_ins), len(self.hand_ins)
        verbs = {Outcome.REPEATS: ("replays exactly", "replay exactly"), Outcome.DIFFERS: ("differs", "differ")}
        if not self.replayed:
            del counts[Outcome.NOT_CHECKED]
        outcomes = [f"{n} {verbs[each][n > 1] if each in verbs else each}" for each in Outcome if (n := counts[each])]
        twins = f" {len(self.twins)} are identical to another." * bool(self.twins)
        return f"{total} hand-in{'s' * (total > 1)}{': ' * bool(outcomes)}{', '.join(outcomes)}.{twins}"

    def write(self, folder: AnyPath) -> dict[str, str]:
        """Every table, as CSV and as a workbook. Raises `SaveError`.

        A workbook that someone has edited stays. Returns the names of those, each with that of the new one.
        """
        make_folder(Path(folder))
        writers = {"results": self.write_runs, "answers": self.write_answers, "predictions": self.write_predictions}
        writers["measurements"] = self.write_measurements
        written = {}
        for name, write in writers.items():
            for ending in FORMATS:
                path = unedited_name(usual := Path(folder, f"{name}.{ending}"))
                write(path)
                written[usual.name] = path.name
        self.write_other_files(Path(folder, "other-files.csv"))
        return {usual: name for usual, name in written.items() if name != usual}

    def write_other_files(self, path: AnyPath) -> None:
        write_table(path, ("file", "folder"), ((place.name, place.folder) for place in self.other_files))

    def write_runs(self, path: AnyPath) -> None:
        """A row for each hand-in. A cell is empty where its experiment has no such statistic or setting."""
        experiments = {work.experiment.name: work.experiment for work in self.works.values()}.values()
        statistics = list(dict.fromkeys(name for each in experiments for name in each.columns))
        settings = list(dict.fromkeys(name for each in experiments for name in each.settings_type.model_fields))
        taken = (*_FIRST_COLUMNS, *_CHECK_COLUMNS, *statistics, *_MORE_COLUMNS)

        def rows() -> Iterator[list[object]]:
            for each in self.hand_ins:
                facts, work = self._facts(each), each.work
                stats, values = (work.stats, work.settings) if work else ({}, {})
                yield [
                    *(facts.get(name, "") for name in (*_FIRST_COLUMNS, *_CHECK_COLUMNS)),
                    *("" if math.isnan(value := stats.get(name, math.nan)) else value for name in statistics),
                    *(facts.get(name, "") for name in _MORE_COLUMNS),
                    *(values.get(name, "") for name in settings),
                ]

        write_table(path, [*taken, *(f"{name}_setting" if name in taken else name for name in settings)], rows())

    def write_answers(self, path: AnyPath) -> None:
        """A row for each answer, question by question."""
        header = ("lesson", "key", "question", "kind", "author", "answer", "right", "file", "folder")
        rows = (
            (
                *(question.lesson, question.key, question.text, question.kind, self.works[each].author),
                answer.text if (value := measured(answer)) is None else value,
                *("" if answer.right is None else answer.right, each.place.name, each.place.folder),
            )
            for question in self.questions
            for each, answer in question.answers
        )
        write_table(path, header, rows)

    def write_predictions(self, path: AnyPath) -> None:
        """A row for each option that somebody chose."""
        rows = (
            (question.lesson, question.key, question.text, text, "" if right is None else right, count)
            for question in self.questions
            if question.kind == "prediction"
            for text, right, count in question.tally
        )
        write_table(path, ("lesson", "key", "question", "prediction", "right", "count"), rows)

    def write_measurements(self, path: AnyPath) -> None:
        """A row for each number that a lesson read from the students' runs."""
        rows = (
            (each.lesson, each.key, each.text, len(values), median(values), fmean(values), min(values), max(values))
            for each in self.questions
            if (values := each.values)
        )
        write_table(path, ("lesson", "key", "measured", "count", "median", "mean", "lowest", "highest"), rows)

    def _facts(self, each: HandIn) -> dict[str, object]:
        facts: dict[str, object] = {"file": each.place.name, "folder": each.place.folder, "verified": each.verified}
        facts |= {"check": each.check.outcome.value, "detail": each.check.detail}
        facts["identical"] = len(self.twins[each]) if each in self.twins else ""
        if twin := self.same_as.get(each):
            facts |= {"same_as": twin.place.name, "same_as_folder": twin.place.folder}
        if work := each.work:
            facts |= vars(work) | {"experiment": work.experiment.name, "answers": count_given(work.answers)}
            facts |= {"departures": " ".join(work.departures), "changed": " ".join(work.changed)}
        return facts

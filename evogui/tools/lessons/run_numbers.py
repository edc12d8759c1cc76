"""The numbers that a lesson's text takes from the run, on its own seed or on many."""

import math
from collections.abc import Iterator
from dataclasses import replace

from evocore.base.limits import MAX_SEED
from evocore.kernels.crew import Crew
from evocore.runs.snapshot import Snapshot
from evogui.engine.open_runs import OpenRuns
from evogui.tools.lessons.actions import Compare, RunTo, StartPreset
from evogui.tools.lessons.lesson import HalfStep, Lesson
from evogui.tools.lessons.prose import Prose, RunNumber

BESIDE_THE_STATISTICS = ("step", "seed")


def values_for(text: Prose, snapshot: Snapshot) -> dict[RunNumber, float]:
    """Another branch is read at the present step, or at its last, and a compared run where it stands.

    What the user has deleted is left out.
    """
    now, columns = snapshot.present.step, snapshot.experiment.columns
    sources = {label: (guest.seed, guest.present, guest.present.step) for label, guest in snapshot.comparison.guests}
    sources |= {branch.name: (snapshot.seed, branch, min(now, branch.last_step)) for branch in snapshot.branches}
    values = {}
    for _, number in text.numbers():
        if source := sources.get(number.branch or snapshot.branch):
            seed, branch, step = source
            if (step := step if number.step is None else number.step) <= branch.last_step:
                row = dict(zip(columns, branch.history.row(step).tolist(), strict=True))
                values[number] = (row | {"step": step, "seed": seed})[number.statistic]
    return {number: value for number, value in values.items() if math.isfinite(value)}


def spoken(number: RunNumber, value: float) -> str:
    """As one would read it out: 12,000 and 31.2 and 0.000045."""
    if number.statistic in BESIDE_THE_STATISTICS:
        return f"{value:,}" if number.statistic == "step" else str(value)
    if abs(value) >= 100 or value == round(value):
        return f"{float(f'{value:.3g}'):,.0f}"
    if abs(value) >= 0.995:
        return f"{value:.1f}"
    return f"{float(f'{value:.2g}'):.12f}".rstrip("0").removesuffix(".")


def on_another_seed(lesson: Lesson, shift: int, crew: Crew) -> Iterator[tuple[HalfStep, RunNumber, float]]:
    """Play the lesson without a window, every seed `shift` higher, and give the statistics that it quotes.

    A personal seed counts as 1. Examples and the student's own runs are passed over.
    """
    start, runs, made = None, None, 0
    for step in lesson.steps:
        for half_step in step.half_steps:
            texts = [text for text in step.texts_of(half_step) if any(map(_is_statistic, text.numbers()))]
            if not texts or not isinstance(half_step.start, StartPreset) or half_step.students:
                continue
            if runs is None or half_step.start is not start:
                start, made = half_step.start, 0
                seed = _shifted(start.seed_for(1), shift)
                runs = OpenRuns(replace(start, seed=seed).make(crew, seed))
            for move in half_step.moves[made:]:
                if isinstance(move, RunTo):
                    runs.advance(move.step - runs.step)
                elif isinstance(move, Compare):
                    seeds = tuple((label, own if own is None else _shifted(own, shift)) for label, own in move.seeds)
                    replace(move, seeds=seeds).apply(runs)
                else:
                    move.apply(runs)
            made, snapshot = len(half_step.moves), runs.status().snapshot
            for text in texts:
                for number, value in values_for(text, snapshot).items():
                    if number.statistic not in BESIDE_THE_STATISTICS:
                        yield half_step, number, value


def _shifted(seed: int, shift: int) -> int:
    return (seed + shift) % (MAX_SEED + 1)


def _is_statistic(found: tuple[int, RunNumber]) -> bool:
    return found[1].statistic not in BESIDE_THE_STATISTICS

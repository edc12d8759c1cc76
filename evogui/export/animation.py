"""The evolution so far, as a GIF."""

import math
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from evocore.base.limits import MAX_STEPS
from evocore.base.outputs import write_output
from evocore.model.frame import Frame
from evocore.runs.run import Run
from evogui.export.sheets import provenance, sheet_of
from evogui.plots.figure import sheet_pixels
from evogui.views.captions import position
from evogui.views.scene import Choices, Scene, View

MOST_PICTURES = 48
PIXELS_WIDE = 1280
_PICTURE_MS, _LAST_MS = 160, 2500


def save_animation(
    runs: Sequence[Run],
    path: Path,
    scene: Scene,
    stretch: range | None,
    views: Sequence[View],
    choices: Mapping[str, Choices],
    labels: Sequence[str],
    title: str,
    progress: Callable[[int, int], object] | None,
) -> None:
    """Over the stretch, or from step 0 to where each run stands.

    This moves the runs. Raises `SaveError` and `Cancelled`.
    """
    ends = [run.frame() for run in runs]
    if stretch:  # It may reach into a future that a rewind has kept.
        ends = [
            replace(end, step=end.last_step) if run.replayable else end for run, end in zip(runs, ends, strict=True)
        ]
    last = min(max(end.step for end in ends), stretch[-1] if stretch else MAX_STEPS)
    steps = picture_steps(last, min(stretch[0], last) if stretch else 0)
    pictures = []
    for done, (step, gap) in enumerate(zip(steps, np.diff(steps, append=steps[-1]).tolist(), strict=True)):
        runs[0].crew.check()
        if progress:
            progress(done, len(steps))
        shown = _step_near(runs, ends, step, gap // 3 if done else 0)
        frames = [_frame_at(run, end, shown) for run, end in zip(runs, ends, strict=True)]
        heading = f"{title or ends[0].experiment.title}, {position(max(frames, key=lambda frame: frame.step))}"
        sheet = sheet_of(replace(scene, frames=frames), views, labels, heading, choices)
        picture = Image.fromarray(sheet_pixels(sheet, 72 * PIXELS_WIDE / sheet.size[0]))
        pictures.append(picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
    durations = [_PICTURE_MS] * (len(pictures) - 1) + [_LAST_MS]
    comment = provenance(ends, labels)
    with write_output(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0, comment=comment
        )
    if progress:
        progress(len(steps), len(steps))


def picture_steps(last: int, first: int = 0) -> list[int]:
    """Closest at the start of a run, where most happens; evenly spaced in a later stretch."""
    return sorted(
        {
            first + round((last - first) * share ** (1 if first else 2))
            for share in np.linspace(0, 1, MOST_PICTURES).tolist()
        }
    )


def _step_near(runs: Sequence[Run], ends: Sequence[Frame], step: int, slack: int) -> int:
    """One step for all the runs: of those within `slack`, the one that takes the least replaying."""
    stored = [run.checkpoints for run in runs]

    def replaying(candidate: int) -> float:
        total = 0.0
        for run, end, steps in zip(runs, ends, stored, strict=True):
            wanted = min(candidate, end.step)
            if more := wanted - steps[bisect_right(steps, wanted) - 1]:
                total += more if run.replayable else math.inf
        return total

    last = max(end.step for end in ends)
    candidates = sorted({step, *(each for each in chain(*stored) if each <= last)}, key=lambda each: abs(each - step))
    best = min((each for each in candidates if abs(each - step) <= slack), key=replaying)
    return next(each for each in (best, *candidates) if replaying(each) < math.inf)


def _frame_at(run: Run, end: Frame, step: int) -> Frame:
    """A run that ends sooner stays at its end, which its legend says."""
    run.seek(min(step, end.step))
    changes = tuple(change for change in end.changes if change.step < end.step)
    return replace(run.frame(), history=end.history[: end.step + 1], changes=changes)

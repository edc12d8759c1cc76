"""The evolution so far, as a GIF."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from evocore.base.outputs import write_output
from evocore.model.frame import Frame
from evocore.runs.run import Run
from evogui.export.sheets import provenance, sheet_of
from evogui.plots.figure import sheet_pixels
from evogui.theme import Theme
from evogui.views.captions import position
from evogui.views.scene import Scene, View

MOST_PICTURES = 48
PIXELS_WIDE = 1280
_PICTURE_MS, _LAST_MS = 160, 2500


def save_animation(
    runs: Sequence[Run],
    path: Path,
    views: Sequence[View],
    labels: Sequence[str],
    theme: Theme,
    title: str,
    progress: Callable[[int, int], object] | None,
) -> None:
    """From step 0 to where each run stands. This moves the runs. Raises `SaveError` and `Cancelled`."""
    ends = [run.frame() for run in runs]
    steps = picture_steps(max(end.step for end in ends))
    pictures = []
    for done, (step, gap) in enumerate(zip(steps, np.diff(steps, append=steps[-1]).tolist(), strict=True)):
        runs[0].crew.check()
        if progress:
            progress(done, len(steps))
        shown = _step_near(runs, ends, step, gap // 3)
        frames = [_frame_at(run, end, shown) for run, end in zip(runs, ends, strict=True)]
        heading = f"{title or ends[0].experiment.title}, {position(max(frames, key=lambda frame: frame.step))}"
        sheet = sheet_of(Scene(frames, theme), views, labels, heading)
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


def picture_steps(last: int) -> list[int]:
    """Closest at the start, where most happens."""
    return sorted({round(last * share**2) for share in np.linspace(0, 1, MOST_PICTURES).tolist()})


def _step_near(runs: Sequence[Run], ends: Sequence[Frame], step: int, slack: int) -> int:
    """One step for all the runs. One that they all store will do within `slack`, since replaying may take long."""
    stored = [
        {each for each in run.checkpoints if each < end.step} | {end.step} for run, end in zip(runs, ends, strict=True)
    ]

    def nearest(among: Collection[int]) -> int:
        shared = [
            candidate
            for candidate in set().union(*stored)
            if all(candidate >= ends[place].step or candidate in stored[place] for place in among)
        ]
        return min(shared, key=lambda candidate: (abs(candidate - step), candidate))

    if abs((quick := nearest(range(len(runs)))) - step) <= slack:
        return quick
    bound = [place for place, run in enumerate(runs) if not run.replayable]
    return nearest(bound) if bound else step


def _frame_at(run: Run, end: Frame, step: int) -> Frame:
    """A run that ends sooner stays at its end, which its legend says."""
    run.seek(min(step, end.step))
    changes = tuple(change for change in end.changes if change.step < end.step)
    return replace(run.frame(), history=end.history[: end.step + 1], changes=changes)

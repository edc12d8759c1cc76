"""The evolution so far, as a GIF."""

from collections.abc import Callable, Sequence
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
        frames = [_frame_near(run, end, step, gap // 3) for run, end in zip(runs, ends, strict=True)]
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


def _frame_near(run: Run, end: Frame, step: int, slack: int) -> Frame:
    """A stored population will do if it is within `slack` steps, since replaying may take long."""
    step = min(step, end.step)
    stored = min(run.nearest_checkpoint(step), end.step)
    run.seek(stored if abs(stored - step) <= slack or not run.replayable else step)
    changes = tuple(change for change in end.changes if change.step < end.step)
    return replace(run.frame(), history=end.history[: end.step + 1], changes=changes)

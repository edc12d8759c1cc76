"""The numbers that a lesson's text takes from the run."""

from evocore.model.frame import Frame
from evocore.runs.snapshot import Snapshot
from evogui.tools.lessons.prose import Prose, RunNumber

BESIDE_THE_STATISTICS = ("step", "seed")


def numbers_for(text: Prose, frame: Frame, snapshot: Snapshot) -> dict[RunNumber, str]:
    """Another branch is read at the present step, or at its last. One that the user has deleted is left out."""
    histories = {branch.name: branch.history for branch in snapshot.branches}
    written = {}
    for _, number in text.numbers():
        if (history := histories.get(number.branch or frame.branch)) is not None:
            step = min(frame.step, len(history) - 1)
            numbers = dict(zip(frame.experiment.columns, map(_rounded, history.row(step).tolist()), strict=True))
            written[number] = (numbers | {"step": f"{step:,}", "seed": str(frame.seed)})[number.statistic]
    return written


def _rounded(value: float) -> str:
    """As one would read it out: 12,000 and 31.2 and 0.000045."""
    if value >= 100 or value == round(value):
        return f"{float(f'{value:.3g}'):,.0f}"
    if value >= 0.095:
        return f"{value:.1f}"
    return f"{float(f'{value:.2g}'):.12f}".rstrip("0").removesuffix(".")

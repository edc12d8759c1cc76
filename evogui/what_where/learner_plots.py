"""The learning curves of one network."""

from collections.abc import Sequence

from evocore.what_where.learner import Schooling
from evocore.what_where.task import WHAT, WHERE
from evogui.plots.data import Axis, Chart, Key, Layer, Line, Marks, Plot, Rule
from evogui.plots.scales import number, round_up
from evogui.theme import Theme
from evogui.what_where import kinds


def epoch_axis(epochs: int) -> Axis:
    return Axis("epoch", 0, max(epochs, 1), whole=True, root=True)


def learning_plot(lives: Sequence[Schooling], moment: int, epochs: int, note: str, theme: Theme) -> Plot:
    """The last of `lives` is the one on show, and an earlier one is dashed."""
    shown = lives[-1]
    layers: list[Layer] = [Rule(shown.epochs[moment], theme.muted, dashed=False)]
    legend = []
    for task in (WHAT, WHERE):
        name, colour = kinds.NAMES[task], kinds.colours(theme)[task]
        layers += [
            Line(life.epochs, life.errors[:, task], colour, 1.5, True, f"{name}, evolved") for life in lives[:-1]
        ]
        layers += [
            Line(shown.epochs, shown.errors[:, task], colour, 2.5, label=name),
            Marks(shown.epochs[moment], shown.errors[moment, task], colour, kinds.SHAPES[task], 0.9),
        ]
        legend.append(Key(f"{name} {number(float(shown.errors[moment, task]))}", colour, kinds.SHAPES[task]))
    if len(lives) > 1:
        legend.append(Key("evolved", theme.muted, "dashed"))
    top = round_up(max(1, *(float(life.errors.max()) for life in lives)))
    x = epoch_axis(epochs)
    return Plot("Learning", [[Chart(x, Axis("error", 0, top, root=True), layers, name="curves")]], legend, note)

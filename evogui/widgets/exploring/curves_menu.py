"""The menu of a view's time charts: which curves they show, on what axes, and how far they are zoomed."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from evogui.plots.data import Plot
from evogui.views.plotting import kin_of
from evogui.views.presentation import statistic_of
from evogui.views.scene import Choices, Scene
from evogui.widgets.actions import add
from evogui.widgets.basic import literal
from evogui.widgets.exploring.time_link import TimeLink


def toggled(choices: Choices, names: Collection[str], shown: bool) -> Choices:
    """With these curves shown or hidden. One that was added is taken away again instead."""
    if shown:
        return replace(choices, hidden=choices.hidden.difference(names))
    added = tuple(column for column in choices.added if column not in names)
    return replace(choices, hidden=choices.hidden | set(names).difference(choices.added), added=added)


def fill_curves(menu: QMenu, scene: Scene, plot: Plot, choose: Callable[[Choices], object]) -> None:
    """Statistics that fit on an axis already there are listed with the curves, and all others in a submenu."""
    experiment, choices = scene.frame.experiment, scene.choices
    curves = {curve.name: curve for curve in plot.curves}
    for name, curve in curves.items():
        words = statistic_of(experiment, name).name if name == curve.column else curve.label
        add(menu, _caption(words), partial(choose, toggled(choices, [name], curve.hidden)), checked=not curve.hidden)
    near = {column for curve in curves.values() for column in kin_of(scene, curve.column)}
    more = QMenu("Add a statistic", menu)
    for column in experiment.columns:
        if column not in curves:
            adding = partial(choose, replace(choices, added=(*choices.added, column)))
            add(
                menu if column in near else more, _caption(statistic_of(experiment, column).name), adding, checked=False
            )
    menu.addMenu(more).setVisible(not more.isEmpty())
    menu.addSeparator()
    axes = {statistic_of(experiment, chart.curves[0].column).quantity: chart for chart in plot.charts if chart.curves}
    for quantity, chart in axes.items():
        log = {**choices.log, **dict.fromkeys(kin_of(scene, chart.curves[0].column), not chart.y.log)}
        add(
            menu,
            literal(f"Logarithmic axis: {quantity}"),
            partial(choose, replace(choices, log=log)),
            checked=chart.y.log,
        )
    add(menu, "Usual curves and axes", partial(choose, Choices()), enabled=choices != Choices())


def fill_zoom(menu: QMenu, link: TimeLink) -> None:
    add(menu, "Zoom &in on time\t+", link.zoom_in, help="Or drag across a time plot, scroll on it, or pinch.")
    add(menu, "Zoom &out\t−", link.zoom_out, enabled=link.span is not None)
    add(menu, "Show all s&teps\t0", link.show_all, help="Or double-click a time plot.", enabled=link.span is not None)


def _caption(words: str) -> str:
    return literal(words[:1].upper() + words[1:])

"""Views arranged on a sheet, with a record of where they came from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from evocore.base.errors import InputError, unknown_name
from evocore.base.version import VERSION
from evocore.model.frame import Frame
from evogui.plots.data import Plot
from evogui.plots.sheet import Sheet
from evogui.views.captions import caption, comparison_legend, position
from evogui.views.plotting import plot_of
from evogui.views.presentation import available_views, opening_views, presentation_of, view_named, wants_row
from evogui.views.scene import Choices, Scene, View

_MARGINS = 2.4
"""The ems of a sheet's height that are not for plots, but for a title and a legend."""


def chosen_views(scene: Scene, keys: str | Sequence[str] | None) -> list[View]:
    """Raises `InputError`."""
    if keys is None:
        return opening_views(scene)
    available = available_views(scene)
    if keys == "all":
        return available
    if not keys:
        raise InputError("Name at least one view.")
    return [view_named(key, available) for key in dict.fromkeys([keys] if isinstance(keys, str) else keys)]


def checked_choices(scene: Scene, choices: Mapping[str, Choices]) -> Mapping[str, Choices]:
    """Raises `InputError` for a view or a statistic that the experiment does not have."""
    experiment = scene.frame.experiment
    for key, each in choices.items():
        view_named(key, presentation_of(experiment).views)
        for column in (*each.added, *each.log):
            if column not in experiment.columns:
                raise unknown_name("statistic", column, experiment.columns)
    return choices


def sheet_of(
    scene: Scene, views: Sequence[View], labels: Sequence[str], title: str, choices: Mapping[str, Choices]
) -> Sheet:
    """One view fills a 16:9 slide, and so do up to four. More make the sheet longer."""
    wide = int(wants_row(scene, views[0]) or len(views) % 2 == 1)
    rows = [views[:wide]] * wide + [views[start : start + 2] for start in range(wide, len(views), 2)]
    width, em = (640, 12.5 * scene.theme.scale) if len(views) == 1 else (960, 10.5 * scene.theme.scale)
    height = width * 9 / 16 * (1 if len(views) == 1 else 0.1 + 0.45 * len(rows))
    if not title and len(views) > 1:
        title = scene.frame.experiment.title + f", {position(scene.frame)}" * (not scene.comparing)
    legend = comparison_legend(scene.frames, labels, scene.theme)
    row_ems = (height / em - _MARGINS - 2.5 * bool(title) - 0.7 * len(legend)) / len(rows)

    def drawn(view: View, across: int) -> Plot:
        own = choices.get(view.key, Choices())
        plot = plot_of(view, replace(scene, room=(width / em / across - 0.6, row_ems), choices=own))
        return replace(plot, legend=[key for key in plot.legend if not key.hidden])

    plots = [[drawn(view, len(row)) for view in row] for row in rows]
    seeds = f" Other seeds: {', '.join(str(each.seed) for each in scene.other_seeds)}." * bool(scene.other_seeds)
    return Sheet(plots, scene.theme, title, legend, caption(scene.frames) + seeds, (width, height), em)


def provenance(frames: Sequence[Frame], labels: Sequence[str]) -> str:
    """For a file's metadata: as JSON, all that it takes to make the runs again."""
    runs = [
        {
            "label": label,
            "preset": frame.preset,
            "seed": frame.seed,
            "step": frame.step,
            "settings": frame.first_settings.model_dump(),
            "changes": [asdict(change) for change in frame.changes],
        }
        for frame, label in zip(frames, labels, strict=True)
    ]
    return json.dumps({"program": "evogui", "version": VERSION, "runs": runs})

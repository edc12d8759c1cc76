"""Figures, animations and tables of runs, for the command line and the File menu alike. No Qt and no display."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evocore.base.errors import InputError
from evocore.base.files import AnyPath
from evocore.base.limits import MAX_STEPS, whole_number
from evocore.base.outputs import check_output
from evocore.kernels.crew import Crew
from evocore.model.frame import Frame
from evocore.runs import tables
from evocore.runs.individuals import NETWORK_FORMATS, write_network, write_population
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot
from evogui.export.animation import save_animation
from evogui.export.sheets import checked_choices, chosen_views, provenance, sheet_of
from evogui.plots import figure
from evogui.theme import LIGHT, Theme
from evogui.views.captions import labels_of
from evogui.views.scene import LETTERS, Choices, Scene
from evogui.views.time_charts import whole_span

FORMATS = (*figure.FORMATS, "gif", *tables.FORMATS, *NETWORK_FORMATS)
Source = Snapshot | Frame


def export(
    sources: Run | Source | Sequence[Run | Source],
    path: AnyPath,
    *,
    view: str | Sequence[str] | None = None,
    labels: Sequence[str] | None = None,
    selected: int | None = None,
    population: bool = False,
    from_step: int | None = None,
    to_step: int | None = None,
    choices: Mapping[str, Choices] | None = None,
    other_seeds: Sequence[Frame] = (),
    theme: Theme | None = None,
    title: str = "",
    crew: Crew | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write one run, or up to four compared, in the format of the path's ending. Any thread may call this.

    `view` is a key, a list of keys or "all"; by default the views that the window opens with.
    `selected` is the individual that a figure shows, or that `.json` and `.npz` hold; by default the fittest.
    A table has a row for each step or, with `population`, for each individual. A GIF always follows the fittest,
    and needs snapshots, since it replays them.
    `from_step` and `to_step` cut time plots, a GIF and a table's rows to a stretch, which holds both. `choices` has
    the curves and axes of views, by key. `other_seeds` are a band in time plots, and more rows in a table.
    Raises `InputError`, `SaveError` and `Cancelled`.
    """
    path, given = Path(path), sources if isinstance(sources, Sequence) else [sources]
    sources = [source.snapshot() if isinstance(source, Run) else source for source in given]
    ending = path.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise InputError(f"Cannot export to {path.name!r}: the name must end in one of .{', .'.join(FORMATS)}.")
    if population and ending not in tables.FORMATS:
        raise InputError(f"The population is a table, so the name must end in .xlsx or .csv, not {path.name!r}.")
    check_output(path)
    crew = crew or Crew(1)

    def report(done: int, total: int) -> None:
        crew.check()
        if progress:
            progress(done, total)

    runs = [Run(source, crew) for source in sources if isinstance(source, Snapshot)]
    restored = iter(runs)
    frames = [source if isinstance(source, Frame) else next(restored).frame() for source in sources]
    scene, labels = Scene(frames, theme or LIGHT, other_seeds=other_seeds), labels_of(frames, labels)
    steps = _steps(scene, from_step, to_step)
    if steps:
        if population or ending in NETWORK_FORMATS:
            raise InputError(f"{'The population' if population else 'A network'} is of one step, not of a stretch.")
        scene = replace(scene, span=(steps[0], max(steps[-1], steps[0] + 1)))
    if ending in NETWORK_FORMATS:
        if view is not None or theme is not None or scene.comparing:
            raise InputError(f"A .{ending} file holds one network, so it takes no view, theme or comparison.")
        write_network(scene.frame, path, selected, crew)
        return
    if ending in tables.FORMATS:
        if view is not None or theme is not None:
            raise InputError("A table holds all the numbers, so it takes no view and no theme.")
        if len(set(labels)) < len(labels):  # They are all that tells the runs' rows apart.
            labels = [f"{label} ({letter})" for label, letter in zip(labels, LETTERS, strict=False)]
        if population:
            write_population(frames, path, labels)
        else:
            seeds = [replace(each, step=min(each.step, scene.frame.step)) for each in other_seeds]
            names = [*labels, *(f"seed {each.seed}" for each in seeds)]
            tables.write_history([*frames, *seeds], path, names, report, steps)
        return
    views, title = chosen_views(scene, view), title or (runs[0].title if len(runs) == len(sources) == 1 else "")
    choices = checked_choices(scene, choices or {})
    if ending == "gif":
        if len(runs) < len(sources):
            raise InputError("A GIF replays its runs, so it needs snapshots rather than frames.")
        save_animation(runs, path, scene, steps, views, choices, labels, title, progress)
        return
    if selected is not None:
        scene = replace(scene, chosen=whole_number("selected", selected, 0, len(scene.frame.ranking) - 1))
    figure.save_figure(sheet_of(scene, views, labels, title, choices), path, provenance(frames, labels))


def _steps(scene: Scene, first: int | None, last: int | None) -> range | None:
    """The stretch that was asked for, if any. It ends with the time axis at the latest. Raises `InputError`."""
    if first is None and last is None:
        return None
    name, end = scene.frame.step_name, max(frame.last_step for frame in scene.frames)
    first = 0 if first is None else whole_number("The first step", first, 0, MAX_STEPS)
    if first > end:
        raise InputError(f"The stretch begins at {name} {first:,}, but the run ends at {end:,}.")
    last = end if last is None else whole_number("The last step", last, 0, MAX_STEPS)
    if last < first:
        raise InputError(f"The stretch ends at {name} {last:,}, before it begins at {first:,}.")
    return range(first, min(last, whole_span(scene)[1]) + 1)

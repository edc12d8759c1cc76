"""Which views each experiment has. No Qt."""

from collections.abc import Sequence
from importlib import import_module

from evocore.base.errors import unknown_name
from evogui.views.scene import Scene, View

VIEW_MODULES = {
    "what-where": "evogui.what_where.views",
    "plasticity": "evogui.plasticity.views",
}
"""By experiment, the module whose `VIEWS` lists them. It is imported when first needed."""


def views_of(experiment: str) -> Sequence[View]:
    views: Sequence[View] = import_module(VIEW_MODULES[experiment]).VIEWS
    return views


def available_views(scene: Scene) -> list[View]:
    """Those that make sense for any of the scene's runs."""
    views = views_of(scene.frame.experiment.name)
    return [view for view in views if any(view.applies(frame.settings) for frame in scene.frames)]


def view_named(key: str, views: Sequence[View]) -> View:
    """Raises `InputError`."""
    by_key = {view.key: view for view in views}
    if key not in by_key:
        raise unknown_name("view", key, by_key)
    return by_key[key]


def opening_views(scene: Scene) -> list[View]:
    """Four; or three on a projector, and where the first needs a whole row."""
    views = [view for view in available_views(scene) if view.priority]
    count = 3 if scene.theme.scale > 1 or wants_row(scene, views[0]) else 4
    first = sorted(views, key=lambda view: -view.priority)[:count]
    return [view for view in views if view in first]


def wants_row(scene: Scene, view: View) -> bool:
    return scene.comparing and view.side_by_side

"""Line icons on a 24 by 24 grid, drawn in the theme's colours."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

PIXELS = 96
_SHAPES = {
    "play": '<path d="M7 4.5v15l12.5-7.5z" fill="currentColor"/>',
    "pause": '<path d="M7 5h2.5v14H7zM14.5 5H17v14h-2.5z" fill="currentColor"/>',
    "step": '<path d="M6 5.5v13l9-6.5zM19 5v14"/>',
    "restart": '<path d="M4.5 13a7.8 7.8 0 1 0 1.7-6L4 9.5M4 4v5.5h5.5"/>',
    "dice": '<rect x="4" y="4" width="16" height="16" rx="3.5"/>'
    '<path d="M8.5 8.5h.01M15.5 8.5h.01M12 12h.01M8.5 15.5h.01M15.5 15.5h.01" stroke-width="2.6"/>',
    "sliders": '<path d="M4 7.5h3M12 7.5h8M4 16.5h8M17 16.5h3"/>'
    '<circle cx="9.5" cy="7.5" r="2.5"/><circle cx="14.5" cy="16.5" r="2.5"/>',
    "projector": '<rect x="3" y="4" width="18" height="12" rx="2"/><path d="M12 16v4M8 20h8"/>',
    "explore": '<circle cx="12" cy="12" r="9"/><path d="M15.5 8.5l-2 5-5 2 2-5z"/>',
    "branch": '<circle cx="7" cy="5.5" r="2.2"/><circle cx="7" cy="18.5" r="2.2"/>'
    '<circle cx="17" cy="7.5" r="2.2"/><path d="M7 8v8M17 10c0 4-10 2-10 6"/>',
    "compare": '<rect x="3" y="5" width="7" height="14" rx="2"/><rect x="14" y="5" width="7" height="14" rx="2"/>',
    "band": '<path d="M3 4c5 0 8 8 18 8v8C11 20 8 11 3 11z" fill="currentColor" fill-opacity=".3" stroke="none"/>'
    '<path d="M3 7.5c5 0 8 8.5 18 8.5"/>',
    "freeze": '<path d="M7 3.5h10a1 1 0 0 1 1 1v16l-6-4.5-6 4.5v-16a1 1 0 0 1 1-1z"/>',
    "close": '<path d="M6.5 6.5l11 11M17.5 6.5l-11 11"/>',
    "back": '<path d="M19 12H5M11 6l-6 6 6 6"/>',
    "folded": '<path d="M9.5 6l6 6-6 6"/>',
    "unfolded": '<path d="M6 9.5l6 6 6-6"/>',
    "forward": '<path d="M5 12h14M13 6l6 6-6 6"/>',
    "question": '<circle cx="12" cy="12" r="9"/><path d="M9.3 9.6a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 1.9M12 17h.01"/>',
    "more": '<path d="M5.5 12h.01M12 12h.01M18.5 12h.01" stroke-width="3"/>',
}


def resource(name: str) -> str:
    """The path of a picture in `evodata`, written as a style sheet needs it."""
    return str(files("evodata") / name).replace("\\", "/")


@cache
def icon(name: str, colour: str) -> QIcon:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><g color="{colour}" fill="none" '
        f'stroke="{colour}" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round">'
        f"{_SHAPES[name]}</g></svg>"
    )
    picture = QPixmap(PIXELS, PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return QIcon(picture)

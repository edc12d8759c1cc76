"""Shows a lesson's text. Its formulas and pictures are painted here, and reach Qt as data and never as an address."""

import math
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QApplication

from evogui.tools.lessons.formulas import outline
from evogui.tools.lessons.pictures import Picture
from evogui.tools.lessons.prose import Prose, RunNumber
from evogui.widgets.basic import Label
from evogui.widgets.pictures import png

PICTURE_EMS = 12
"""A picture is at most so high, so that it shrinks with the type until the step fits."""
_FORMULA_SCALE = 0.95
_DETAIL = 100


class Typeset(NamedTuple):
    """How the text is set, in pixels."""

    size: int
    width: int
    colour: str
    pixel_ratio: float


class ProseLabel(Label):
    def __init__(self, role: str = "") -> None:
        super().__init__(role=role, wrap=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)

    def show_prose(self, prose: Prose | None, numbers: Mapping[Prose, Mapping[RunNumber, str]], how: Typeset) -> None:
        self.setText(prose.html(numbers.get(prose), lambda insert: _tag(insert, how)) if prose else "")
        self.setAccessibleName(prose.plain(numbers.get(prose, {})) if prose else "")
        self.setVisible(bool(self.text()))


@lru_cache(maxsize=64)
def _tag(insert: str | Picture, how: Typeset) -> str:
    image = _formula(insert, how) if isinstance(insert, str) else _picture(insert, how)
    width, height = (round(side / how.pixel_ratio) for side in (image.width(), image.height()))
    data = b64encode(png(image)).decode()
    return f'<img src="data:image/png;base64,{data}" width="{width}" height="{height}" style="vertical-align: bottom">'


def _picture(picture: Picture, how: Typeset) -> QImage:
    image = QImage(picture.rgb, picture.width, picture.height, 3 * picture.width, QImage.Format.Format_RGB888)
    room = QSize(how.width, PICTURE_EMS * how.size) * how.pixel_ratio
    size = image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    return image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation).copy()


def _formula(source: str, how: Typeset) -> QImage:
    """On the text's baseline, and smaller than the text only if it would not fit on a line."""
    from matplotlib.transforms import Affine2D

    drawn, path = outline(source), QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for corners in drawn.to_polygons(Affine2D().scale(_DETAIL)):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in np.asarray(corners).tolist()]))
    left, bottom, right, top = drawn.get_extents().extents
    em = min(_FORMULA_SCALE * how.size, (how.width - 3) / max(right - left, 1))
    font, ratio = QApplication.font(), how.pixel_ratio
    font.setPixelSize(how.size)
    # Qt puts the image's foot at the line's. So a formula that reaches deeper than the text does is lifted.
    above, below = max(math.ceil(top * em), 0) + 1, max(QFontMetrics(font).descent(), math.ceil(-bottom * em))
    width = math.ceil((right - left) * em) + 2
    image = QImage(QSize(width, above + below) * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        painter.translate(1 - left * em, above)
        painter.scale(em / _DETAIL, -em / _DETAIL)
        painter.fillPath(path, QColor(how.colour))
    return image

"""Pictures of widgets as PNG."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QPixmap


def png(picture: QPixmap | QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    picture.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())

"""The icon in each system's format, and the installer's two pictures."""

from importlib.resources import files
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIZE = 1024
SIDE_PANEL = "#1c212a"


def draw(folder: Path) -> None:
    drawn = QImage(SIZE, SIZE, QImage.Format.Format_RGBA8888)
    drawn.fill(Qt.GlobalColor.transparent)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(files("evodata") / "icon.svg")).render(painter)
    icon = Image.frombytes("RGBA", (SIZE, SIZE), bytes(drawn.constBits()))
    icon.save(folder / "icon.ico")
    icon.save(folder / "icon.icns")
    icon.resize((256, 256)).save(folder / "icon.png")

    # The names and sizes are those of WiX's dialogs.
    page, banner = Image.new("RGB", (493, 312), "white"), Image.new("RGB", (493, 58), "white")
    page.paste(SIDE_PANEL, (0, 0, 164, 312))
    large, small = icon.resize((140, 140)), icon.resize((48, 48))
    page.paste(large, (12, 40), large)
    banner.paste(small, (438, 5), small)
    page.save(folder / "dlgbmp.bmp")
    banner.save(folder / "bannrbmp.bmp")

"""The pictures of a lesson. They come from its own folder and nowhere else, and are decoded as it is read."""

import warnings
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from evocore.base.errors import InputError
from evocore.base.files import open_limited

FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
MAX_PICTURES = 30
MAX_PICTURE_BYTES = 20 * 10**6
MAX_PIXELS = 50 * 10**6
KEPT_SIDE = 1200
"""No panel shows more pixels than this."""


@dataclass(frozen=True, eq=False)
class Picture:
    width: int
    height: int
    rgb: bytes


class Album:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pictures: dict[Path, Picture] = {}

    def picture(self, address: str) -> Picture:
        """Raises `InputError`."""
        path = self._inside(unquote(address))
        if path not in self._pictures:
            if len(self._pictures) == MAX_PICTURES:
                raise InputError(f"A lesson has at most {MAX_PICTURES} pictures.")
            self._pictures[path] = _read(path)
        return self._pictures[path]

    def _inside(self, name: str) -> Path:
        """The name is judged before the disk is asked, since Windows would look up a network path."""
        written, folder = PureWindowsPath(name), self._folder.resolve()
        if written.parts and name.isprintable() and not (written.anchor or ":" in name or ".." in written.parts):
            try:
                path = folder.joinpath(*written.parts).resolve()
            except (OSError, RuntimeError):  # Links that lead in a circle.
                raise InputError(f"Cannot find the picture {name!r}.") from None
            if path.is_relative_to(folder):
                return path
        raise InputError(f"A picture must lie in the lesson's own folder, or one inside it, and {name!r} does not.")


def _read(path: Path) -> Picture:
    """Upright, and on white, so that a drawing in black can be seen in the dark theme too."""
    from PIL import Image, ImageOps

    with open_limited(path, MAX_PICTURE_BYTES) as file, warnings.catch_warnings(action="ignore"):
        try:
            opened = Image.open(file, formats=FORMATS)
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            opened.draft(None, (KEPT_SIDE, KEPT_SIDE))
            upright = ImageOps.exif_transpose(opened)
            if upright.mode.startswith("I"):  # Converting 16-bit greys would clip them to white.
                upright = upright.point(lambda value: value / 256)
            image = upright.convert("RGBA")
        except Image.DecompressionBombError:
            raise InputError(f"{path.name} has more than {MAX_PIXELS // 10**6} million pixels.") from None
        except (OSError, ValueError, SyntaxError, EOFError):
            raise InputError(f"{path.name} is damaged, or is no PNG, JPEG, GIF or WebP picture.") from None
    image.thumbnail((KEPT_SIDE, KEPT_SIDE))
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return Picture(*flat.size, flat.tobytes())

"""What the system must provide before Qt can open a window. Qt itself would fail without saying what to install.

`python -m evogui.display` prints the Debian packages that are missing.
"""

import ctypes
import os
import sys
from importlib import import_module

from evocore.base.errors import InputError

BASE_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
FONTS = "fonts-dejavu-core"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(x11: bool) -> list[str]:
    needed = BASE_LIBRARIES | (X11_LIBRARIES if x11 else {})
    packages = [package for library, package in needed.items() if not _loads(library)]
    return [*packages, FONTS] if "libfontconfig1" in packages else packages


def _platform() -> str | None:
    """The Qt platform plug-in that will be tried first."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    return "xcb" if os.environ.get("DISPLAY") else None


def _check_windows_libraries() -> None:
    try:
        import_module("PySide6.QtCore")
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        raise InputError(
            f"Qt cannot start ({error}). From version 6.10 it needs Windows' own icuuc.dll, and Anaconda puts another "
            'in its way. Use the installer or a Python from python.org, or: pip install "PySide6-Essentials<6.10"'
        ) from None


def prepare_display(screen_needed: bool) -> None:
    """Raise `InputError` unless Qt can start. Where no screen is needed and there is none, draw off screen."""
    if sys.platform == "win32":
        _check_windows_libraries()
    if sys.platform != "linux":
        return
    if _platform() is None:
        if screen_needed:
            raise InputError(
                "There is no display to open the window on (DISPLAY is not set). Start it from a desktop, use "
                "`ssh -X`, or install the package xvfb and use `xvfb-run`. `evogui run` needs no display."
            )
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if missing := missing_packages(x11=_platform() == "xcb"):
        raise InputError(
            f"Qt needs system libraries that are missing. On Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )


if __name__ == "__main__":
    print(*missing_packages(x11=True))

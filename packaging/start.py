"""What the downloads' programs run. It first undoes three of PyInstaller's settings."""

import os
import sys

from platformdirs import user_cache_path

from evogui import cli
from evogui.cli import desktop

# In PyInstaller's temporary folder, matplotlib would list the computer's fonts again at every launch.
os.environ["MPLCONFIGDIR"] = str(user_cache_path("evogui", appauthor=False) / "matplotlib")
if sys.platform == "linux":  # A browser or file manager that we open must not load our libraries.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    del os.environ["QT_PLUGIN_PATH"]

sys.exit(desktop.main() if sys.executable.endswith("evogui-window.exe") else cli.main())

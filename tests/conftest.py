import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":  # Off screen, Qt finds no fonts there by itself.
    os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%WINDIR%\Fonts")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Where the window keeps its preferences, shelf and autosaves, so that no test touches the user's own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EVOGUI_HOME", str(folder))
    return folder

import gc
import threading

import pytest
from PySide6.QtCore import QEvent

from evogui.window.main_window import MainWindow
from evogui.window.opening import application, collect_garbage_here
from gui.driving import Driver


@pytest.fixture(scope="session")
def prepared_app(qapp):
    app = application()
    collect_garbage_here()
    return app


@pytest.fixture
def open_window(prepared_app, qtbot):
    """Opens shown windows that have no run yet. Afterwards it closes them, and fails if a thread outlives them."""
    before, windows = set(threading.enumerate()), []

    def open_one(threads=1):
        windows.append(MainWindow(threads))
        windows[-1].resize(1280, 720)
        with qtbot.waitActive(windows[-1]):
            windows[-1].show()
            windows[-1].activateWindow()
        return windows[-1]

    yield open_one
    for window in windows:
        window.close_without_asking()
        window.deleteLater()
    prepared_app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert [thread.name for thread in set(threading.enumerate()) - before if thread.name.startswith("evo")] == []


@pytest.fixture
def window(open_window, qtbot):
    """Paused at step 0 of what-where-weights, seed 1."""
    opened = open_window()
    Driver(opened, qtbot).start("what-where-weights")
    return opened


@pytest.fixture
def drive(window, qtbot):
    return Driver(window, qtbot)

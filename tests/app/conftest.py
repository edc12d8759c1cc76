import gc
import threading

import pytest
from PySide6.QtCore import QEvent

from app.driving import Driver
from evocore import Crew, Run
from evogui.window.main_window import MainWindow
from evogui.window.opening import application, prepare_drawing


@pytest.fixture(scope="session")
def prepared_app(qapp):
    app = application()
    prepare_drawing()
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


@pytest.fixture(scope="session")
def what_where():
    """Forty generations, with one change. Tests must not move it."""
    run = Run.start("what-where-weights", crew=Crew(1))
    run.advance(25)
    run.change(architecture_mutation_rate=0.01)
    run.advance(15)
    return run.snapshot()


@pytest.fixture(scope="session")
def plasticity():
    run = Run.start("plasticity-g1", settings={"population": 16}, crew=Crew(1))
    run.advance(6)
    return run.snapshot()


@pytest.fixture
def run(what_where):
    return Run(what_where, Crew(1))


@pytest.fixture
def frame(run):
    return run.frame()


@pytest.fixture
def plastic_frame(plasticity):
    return Run(plasticity, Crew(1)).frame()

"""From the command line's wishes to a window that runs."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from types import TracebackType
from typing import Any

from PySide6.QtCore import QEvent, QMessageLogContext, QSize, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from evocore.base.files import AnyPath, atomic_write
from evocore.kernels.compile_watch import stop_compiling
from evocore.kernels.crew import Crew
from evocore.kernels.processor import lacks_fma
from evocore.model.experiment import Experiment
from evocore.model.frame import Frame
from evocore.runs.run import Run
from evogui.services.descriptor import app_descriptor
from evogui.services.preferences import read_preferences, remember
from evogui.services.stamp import Stamp
from evogui.widgets import dialogs
from evogui.widgets.pictures import png
from evogui.window.idling import collect_garbage_here, ending_on_signals
from evogui.window.main_window import MainWindow

SPARE_STEP_SECONDS = 0.25
"""A dearer step is not taken just to compile its kernels."""
SWITCH_SECONDS = 0.00003
"""How long the worker waits for the GIL between two kernels. Python's usual 5 ms would often leave it idle."""
FIRST_PAINT_MS = 100
USUAL_SIZE = QSize(1440, 860)
FRAME_ROOM = QSize(20, 80)
"""For borders and a title bar, whose real size is known only once the window is on the screen."""
WHY_SLOW = (
    "Evolution is over ten times slower on this computer, because its processor has no fused multiply-add (FMA) "
    "instruction. The results are exactly the same. A smaller population runs faster."
)


@dataclass(frozen=True)
class Opening:
    experiment: Experiment[Any]
    make_run: Callable[[Crew], Run]
    saved_in: Stamp | None
    play: bool
    projector: bool
    steps: int
    screenshot: AnyPath | None
    chosen_seed: int | None = None
    manual: str | None = None
    """The page to show, over the window."""

    @property
    def undirected(self) -> bool:
        """Nothing in particular was asked for."""
        return not (self.saved_in or self.play or self.steps or self.screenshot or self.manual)


class _Application(QApplication):
    file_opened = Signal(Path)
    """The Finder hands a file over this way, to a new or a running app, instead of on the command line."""

    def __init__(self) -> None:
        # Cocoa reports the command line's files too, and Qt drops those that it finds among its arguments.
        super().__init__(["evogui", *(word for word in sys.argv[1:] if not word.startswith("-"))])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def application() -> QApplication:
    """The application, set up to stay smooth beside a worker."""
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else _connect_to_display()
    app.setApplicationName("evogui")
    app.setStyle("Fusion")
    app.setCursorFlashTime(0)  # Blinking would wake a paused window for as long as a field has the keyboard.
    app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)  # macOS would skip buttons.
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.disable()  # A Qt object that is collected on another thread can deadlock the two.
    return app


def prepare_drawing() -> None:
    """pyqtgraph is slow to import, so the window comes up first.

    It must be on this thread: PySide builds its classes on first use, and crashes if another is using Qt meanwhile.
    """
    import_module("pyqtgraph")
    collect_garbage_here()


def prepare_stepping(window: MainWindow) -> None:
    """Take a step of each preset as it is first shown, and drop it: its kernels then compile before Play is pressed."""
    seen: set[str] = set()

    def try_a_step(frame: Frame[Any]) -> None:
        if frame.preset not in seen and frame.experiment.step_seconds(frame.settings) < SPARE_STEP_SECONDS:
            seen.add(frame.preset)
            step = partial(frame.experiment.advance, frame.state, frame.settings, frame.seed, frame.step, 1)
            window.jobs.start("", lambda crew, _: step(crew), failed=lambda _: None)  # Play will report it.

    window.session.frame_changed.connect(try_a_step)


def _connect_to_display() -> QApplication:
    """Qt aborts the process if it cannot. Its last words are the only chance to end with a plain message instead."""
    complaints: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        complaints.append(" ".join(message.split()).rstrip("."))
        if kind == QtMsgType.QtFatalMsg:
            advice = "Start evogui from a desktop or under `xvfb-run`; `evogui run` needs no display"
            print(f"evogui: The window cannot open: {complaints[0]}. {advice}.", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(listen)
    app = _Application()
    qInstallMessageHandler(None)
    return app


def print_unless_unsupported(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def fit_to(window: QWidget, room: QSize) -> None:
    """On a small screen the window manager, which knows its own frame, is left to fill it."""
    window.resize(USUAL_SIZE.boundedTo(room - FRAME_ROOM))
    if window.size() != USUAL_SIZE:
        window.setWindowState(Qt.WindowState.WindowMaximized)


def refuse(reason: str) -> None:
    """Say why there will be no window, and wait until that has been read."""
    application()
    dialogs.warning(None, reason).exec()


def show_window(opening: Opening) -> int:
    app, window = application(), MainWindow()
    errors: list[BaseException] = []

    def report(error: BaseException) -> None:
        if opening.screenshot is None and isinstance(error, Exception):
            window.show_error(error)
        else:  # Nobody is there to read a message.
            errors.append(error)
            app.exit()

    def report_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if opening.screenshot is None:
            sys.__excepthook__(kind, error, trace)
        report(error)

    if opening.screenshot is None:
        window.autosave.offer_leftovers()
        prepare_stepping(window)
        if lacks_fma() and not read_preferences().told_why_slow:
            window.notices.offer(WHY_SLOW, {})
            remember(told_why_slow=True)
    else:
        window.session.failed.connect(report)
    window.closing.connect(stop_compiling)
    window.closing.connect(app.exit)
    if isinstance(app, _Application):
        app.file_opened.connect(window.open_file)
    window.workspace.welcome.introduction = app_descriptor(opening.experiment).introduction
    if opening.undirected and not read_preferences().introduced:
        window.workspace.introduce()
    app.commitDataRequest.connect(window.prepare_for_logout)
    fit_to(window, window.screen().availableSize())
    if opening.projector:
        window.appearance.set_projector(True)
    if app.platformName() == "offscreen":  # Its pretended screen is tiny, and it complains of each hint about size.
        qInstallMessageHandler(print_unless_unsupported)
        window.showNormal()
        window.resize(USUAL_SIZE)
    window.show()
    if opening.manual:
        window.menus.help.show_manual(opening.manual)
    QTimer.singleShot(FIRST_PAINT_MS, prepare_drawing)
    window.session.replace(opening.make_run, "Preparing the first population…", lambda: _begin(window, opening))
    with ExitStack() as afterwards:
        afterwards.callback(stop_compiling, False)
        afterwards.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = report_uncaught
        afterwards.enter_context(ending_on_signals(app))
        status = app.exec()
        window.close_without_asking(keep_autosave=opening.screenshot is None)
    if errors:
        raise errors[0]
    return status


def _begin(window: MainWindow, opening: Opening) -> None:
    session = window.session

    def arrived() -> None:
        if opening.screenshot is not None:
            with atomic_write(opening.screenshot) as file:
                file.write(png((window.menus.help.manual or window).grab()))
            window.close_without_asking()
        elif opening.play:
            session.play()

    assert session.frame is not None
    window.worksheet.chosen_seed = opening.chosen_seed
    if opening.screenshot is None and not opening.projector:
        window.worksheet.greet(window.restarts.offer_personal_seed)
    if opening.saved_in and opening.screenshot is None:
        window.document.opened(opening.saved_in)
    if opening.steps or opening.play or opening.screenshot is not None:
        session.run_to(session.frame.step + opening.steps, arrived, flat_out=True)
